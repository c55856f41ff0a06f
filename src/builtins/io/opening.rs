//! Opening and closing streams, and choosing the current ones.

use std::io::BufWriter;

use super::files::file_name;
use super::options::{Setting, settings};
use crate::host::Mode;
use crate::streams::Direction::{self, Input, Output};
use crate::streams::{AtEnd, Device, Encoding, FileReader, Stream, USER_OUTPUT};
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
    det("set_stream(+Stream, +Option)", "Changes a stream's alias, type, encoding, buffer or eof_action.", set_stream),
    det("current_input(?Stream)", "Stream is the one that read/1 and its like use.", |m, a| current(m, a[0], Input)),
    det("current_output(?Stream)", "Stream is the one that write/1 and its like use.", |m, a| current(m, a[0], Output)),
    det("set_input(+Stream)", "Makes Stream the current input.", |m, a| m.stream(Some(a[0]), Input).map(|id| m.world.streams.input = id).map(|()| true)),
    det("set_output(+Stream)", "Makes Stream the current output.", |m, a| m.stream(Some(a[0]), Output).map(|id| m.world.streams.output = id).map(|()| true)),
    det("flush_output", "Sends on any output that is waiting.", |m, _| flush(m, None)),
    det("flush_output(+Stream)", "Sends on any output that is waiting in Stream.", |m, a| flush(m, Some(a[0]))),
    det("ttyflush", "Sends on any output that is waiting for the terminal.", |m, _| m.flush_stream(USER_OUTPUT).map(|()| true)),
    det("$open_memory(-Stream)", "Stream keeps what is written to it.", |m, a| add(m, a[0], Stream::new(Device::Memory(String::new())))),
    det("$memory_text(+Stream, -String)", "String is what a memory stream has kept.", memory_text),
];

fn add(machine: &mut Machine, handle: Cell, stream: Stream) -> Fallible<bool> {
    // Captured output is always closed again, and must work even after a leak.
    if !matches!(stream.device, Device::Memory(_)) {
        machine.reserve(machine.world.streams.bytes)?;
    }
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
    let mut aliases = Vec::new();
    for setting in &settings {
        if setting.name == "alias" {
            let alias = setting.value.as_atom().ok_or_else(|| setting.invalid())?;
            if machine.world.streams.aliased(alias).is_some() {
                let culprit = machine.heap.term("alias", &[setting.value]);
                return Err(Error::Permission("open", "source_sink", culprit));
            }
            aliases.push(alias);
        } else if !configure(&mut stream, setting)? {
            setting.unknown()?;
        }
    }

    let opened = (machine.host.open(name.as_ref(), how))
        .map_err(|error| machine.file_error("open", "source_sink", file, &error))?;
    stream.device = match how {
        Mode::Read => Device::Reader(FileReader::new(opened)),
        _ => Device::Writer(BufWriter::new(opened)),
    };
    let id = machine.world.streams.add(stream);
    aliases.iter().for_each(|&alias| machine.world.streams.set_alias(alias, id));
    let added = match aliases.first() {
        Some(&alias) if !is_strict => Cell::atom(alias),
        _ => machine.stream_handle(id),
    };
    machine.unify(handle, added)
}

/// Applies an option of `open/4` or `set_stream/2`, and tells whether it is one.
fn configure(stream: &mut Stream, setting: &Setting) -> Fallible<bool> {
    match (setting.name, setting.word()) {
        ("type", "text") => stream.is_binary = false,
        ("type", "binary") => (stream.is_binary, stream.encoding) = (true, Encoding::Latin1),
        ("type", _) => return Err(setting.invalid()),
        ("eof_action", "eof_code") => stream.at_end = AtEnd::Code,
        ("eof_action", "error") => stream.at_end = AtEnd::Error,
        ("eof_action", "reset") => stream.at_end = AtEnd::Reset,
        ("encoding", "utf8" | "text" | "default") => stream.encoding = Encoding::Utf8,
        ("encoding", "iso_latin_1" | "octet" | "ascii") => stream.encoding = Encoding::Latin1,
        ("buffer", word @ ("full" | "line" | "false")) => stream.flushes_at_once = word != "full",
        ("eof_action" | "encoding" | "buffer", _) => return Err(setting.bad_word()),
        ("reposition", _) => stream.can_reposition = setting.flag()?,
        _ => return Ok(false),
    }
    Ok(true)
}

fn set_stream(machine: &mut Machine, &[stream, option, ..]: &Arguments) -> Fallible<bool> {
    let id = machine.any_stream(stream)?;
    let setting = Setting::read(machine, option, "stream_attribute")?;
    match setting.name {
        "alias" => machine.world.streams.set_alias(machine.atom(setting.value)?, id),
        "line_position" => {
            machine.world.streams.position(id).column = machine.natural(setting.value)?
        }
        // These tune a terminal or a platform, and change nothing here.
        "tty" | "newline" | "close_on_abort" | "buffer_size" => {}
        _ if configure(machine.world.streams.get(id), &setting)? => {}
        _ => return Err(setting.not_in_domain()),
    }
    Ok(true)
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
            _ => setting.unknown()?,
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

fn memory_text(machine: &mut Machine, &[stream, string, ..]: &Arguments) -> Fallible<bool> {
    let id = machine.any_stream(stream)?;
    let Device::Memory(text) = &machine.world.streams.get(id).device else { return Ok(false) };
    let text = machine.heap.string(text);
    machine.unify(string, text)
}
