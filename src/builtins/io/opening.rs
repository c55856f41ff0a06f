//! Opening and closing streams, and choosing the current ones.

use std::io::BufWriter;

use super::configuring::configure;
use super::files::file_name;
use super::options::settings;
use crate::host::Mode;
use crate::streams::Direction::{self, Input, Output};
use crate::streams::{Device, FileReader, Protocol, Stream, USER_OUTPUT};
use crate::term::{Atom, Cell, Error, Fallible};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("open(+File, +Mode, -Stream)", "Opens File to read, write, append or update.", |m, a| open(m, a, Cell::NIL)),
    det("open(+File, +Mode, -Stream, +Options)", "Opens File, with options such as alias(Name) and type(binary).", |m, a| open(m, a, a[3])),
    det("open_string(+Text, -Stream)", "Stream reads from Text.", open_string),
    det("open_null_stream(-Stream)", "Stream discards what is written to it.", |m, a| add(m, a[0], Stream::new(Device::Null))),
    det("close(+Stream)", "Closes Stream.", |m, a| close(m, a[0], Cell::NIL)),
    det("close(+Stream, +Options)", "Closes Stream. With force(true), lost output is no error.", |m, a| close(m, a[0], a[1])),
    det("current_input(?Stream)", "Stream is the one that read/1 and its like use.", |m, a| current(m, a[0], Input)),
    det("current_output(?Stream)", "Stream is the one that write/1 and its like use.", |m, a| current(m, a[0], Output)),
    det("set_input(+Stream)", "Makes Stream the current input.", |m, a| m.stream(Some(a[0]), Input).map(|id| m.world.streams.input = id).map(|()| true)),
    det("set_output(+Stream)", "Makes Stream the current output.", |m, a| m.stream(Some(a[0]), Output).map(|id| m.world.streams.output = id).map(|()| true)),
    det("flush_output", "Sends on any output that is waiting.", |m, _| flush(m, None)),
    det("flush_output(+Stream)", "Sends on any output that is waiting in Stream.", |m, a| flush(m, Some(a[0]))),
    det("ttyflush", "Sends on any output that is waiting for the terminal.", |m, _| m.flush_stream(USER_OUTPUT).map(|()| true)),
    det("protocol(+File)", "Empties File, and copies to it all that is typed and printed from now on.", |m, a| protocol(m, a[0], Mode::Write)),
    det("protocola(+File)", "As protocol/1, after what File already holds.", |m, a| protocol(m, a[0], Mode::Append)),
    det("noprotocol", "Closes the file of protocol/1.", |m, _| no_protocol(m)),
    det("protocolling(-File)", "protocol/1 is copying to File.", |m, a| m.world.streams.protocol.as_ref().map(|kept| Cell::named(&kept.name)).map_or(Ok(false), |name| m.unify(a[0], name))),
];

fn add(machine: &mut Machine, handle: Cell, stream: Stream) -> Fallible<bool> {
    machine.reserve(machine.world.streams.bytes)?;
    let id = machine.world.streams.add(stream);
    let added = machine.stream_handle(id);
    machine.unify(handle, added)
}

fn open(
    machine: &mut Machine,
    &[file, mode, handle, ..]: &Arguments,
    options: Cell,
) -> Fallible<bool> {
    let is_strict = machine.heap.dialect.checks_strictly();
    if file.is_variable() {
        return Err(Error::Instantiation);
    }
    let mode_name = machine.atom(mode)?.text();
    let settings = settings(machine, options, "stream_option")?;
    if !handle.is_variable() {
        return Err(Error::Formal(machine.heap.term("uninstantiation_error", &[handle])));
    }
    let name = match is_strict {
        true => file.as_atom().ok_or(Error::Domain("source_sink", file))?.text().into(),
        false => file_name(machine, file)?,
    };
    let how = match mode_name {
        "read" => Mode::Read,
        "write" => Mode::Write,
        "append" => Mode::Append,
        "update" => Mode::Update,
        _ => return Err(Error::Domain("io_mode", mode)),
    };

    // Every option is checked before the file is touched, so that a bad one empties nothing.
    let mut stream = Stream::new(Device::Null);
    (stream.mode, stream.file_name) = (mode_name, Some(Atom::new(&name)));
    stream.can_reposition = true;
    let (mut aliases, mut mark) = (Vec::new(), None);
    for setting in &settings {
        if setting.name == "alias" {
            let alias = setting.value.as_atom().ok_or_else(|| setting.invalid())?;
            if machine.world.streams.aliased(alias).is_some() {
                let culprit = machine.heap.term("alias", &[setting.value]);
                return Err(Error::Permission("open", "source_sink", culprit));
            }
            aliases.push(alias);
        } else if setting.name == "bom" {
            mark = Some(setting.flag()?);
        } else {
            configure(&mut stream, setting)?;
        }
    }
    let last = |name| settings.iter().rfind(|setting| setting.name == name);
    if let Some(encoding) = last("encoding").filter(|_| stream.is_binary)
        && encoding.word() != "octet"
    {
        return Err(encoding.bad_word());
    }
    let found = machine.host.inspect(name.as_ref()).ok();
    // A mark in the middle of a file would be read as text.
    let starts_file = how == Mode::Write || found.as_ref().is_none_or(|found| found.bytes == 0);
    let writes_mark =
        mark == Some(true) && how != Mode::Read && starts_file && !stream.encoding.is_bytewise();

    let opened = (machine.host.open(name.as_ref(), how))
        .map_err(|error| machine.file_error("open", "source_sink", file, &error))?;
    stream.device = match how {
        Mode::Read => {
            let mut reader = FileReader::new(opened, found.is_some_and(|found| found.is_file));
            reader.heeds_mark = mark != Some(false);
            Device::Reader(Box::new(reader))
        }
        _ => Device::Writer(BufWriter::new(opened)),
    };
    let id = machine.world.streams.add(stream);
    if writes_mark {
        machine.write_to(id, "\u{feff}")?;
        let position = machine.world.streams.position(id);
        (position.characters, position.column) = (0, 0);
    }
    aliases.iter().for_each(|&alias| machine.world.streams.set_alias(alias, id));
    let added = match aliases.first() {
        Some(&alias) if !is_strict => Cell::atom(alias),
        _ => machine.stream_handle(id),
    };
    machine.unify(handle, added)
}

fn open_string(machine: &mut Machine, &[text, handle, ..]: &Arguments) -> Fallible<bool> {
    let mut stream = Stream::new(Device::Text);
    stream.pending.push_str(&machine.text(text)?);
    add(machine, handle, stream)
}

fn close(machine: &mut Machine, stream: Cell, options: Cell) -> Fallible<bool> {
    let mut is_forced = false;
    for setting in settings(machine, options, "close_option")? {
        match setting.name {
            "force" => is_forced = setting.flag()?,
            _ => return Err(setting.unsupported()),
        }
    }
    let id = machine.any_stream(stream)?;
    let flushed = machine.flush_stream(id);
    machine.world.streams.remove(id);
    if is_forced { Ok(true) } else { flushed.map(|()| true) }
}

fn current(machine: &mut Machine, stream: Cell, direction: Direction) -> Fallible<bool> {
    let id = machine.stream(None, direction)?;
    if stream.is_variable() {
        let handle = machine.stream_handle(id);
        return machine.unify(stream, handle);
    }
    let named = machine.any_stream(stream);
    if machine.heap.dialect.checks_strictly() && (named.is_err() || !stream.is_compound()) {
        return Err(Error::Domain("stream", stream));
    }
    Ok(named? == id)
}

fn flush(machine: &mut Machine, stream: Option<Cell>) -> Fallible<bool> {
    let id = machine.stream(stream, Output)?;
    machine.flush_stream(id).map(|()| true)
}

fn protocol(machine: &mut Machine, file: Cell, mode: Mode) -> Fallible<bool> {
    let name = file_name(machine, file)?;
    no_protocol(machine)?;
    let opened = (machine.host.open(name.as_ref(), mode))
        .map_err(|error| machine.file_error("open", "source_sink", file, &error))?;
    machine.world.streams.protocol = Some(Protocol::new(name, opened));
    Ok(true)
}

fn no_protocol(machine: &mut Machine) -> Fallible<bool> {
    let Some(protocol) = machine.world.streams.protocol.take() else { return Ok(true) };
    let name = Cell::named(&protocol.name);
    protocol
        .close()
        .map(|()| true)
        .map_err(|error| machine.file_error("write", "file", name, &error))
}
