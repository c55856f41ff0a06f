//! The options of `open/4` and `set_stream/2`. Each takes effect, or is refused by name.

use std::io::SeekFrom;

use super::options::Setting;
use super::properties::{byte_offset, move_to};
use crate::streams::{AtEnd, Charset, Device, Position, Stream, USER_ERROR};
use crate::term::{Atom, Error, Fallible};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("set_stream(+Stream, +Option)", "Changes a stream's alias, type, encoding, newline, buffer or eof_action.", set_stream),
];

/// Applies an option that both predicates have.
pub fn configure(stream: &mut Stream, setting: &Setting) -> Fallible<()> {
    match (setting.name, setting.word()) {
        ("type", "text") if stream.is_binary => {
            (stream.is_binary, stream.encoding.charset) = (false, Charset::Detected);
        }
        ("type", "text") => {}
        ("type", "binary") => (stream.is_binary, stream.encoding.charset) = (true, Charset::Octet),
        ("type", _) => return Err(setting.invalid()),
        ("eof_action", "eof_code") => stream.at_end = AtEnd::Code,
        ("eof_action", "error") => stream.at_end = AtEnd::Error,
        ("eof_action", "reset") => stream.at_end = AtEnd::Reset,
        ("encoding", name) => {
            stream.encoding.charset = Charset::named(name).ok_or_else(|| setting.bad_word())?;
        }
        ("newline", "posix") => stream.encoding.has_dos_lines = false,
        ("newline", "dos") => stream.encoding.has_dos_lines = true,
        ("newline", "detect") if stream.mode == "read" => stream.encoding.has_dos_lines = true,
        ("buffer", word @ ("full" | "line" | "false")) => stream.flushes_at_once = word != "full",
        ("eof_action" | "newline" | "buffer", _) => return Err(setting.bad_word()),
        ("reposition", _) => stream.can_reposition = setting.flag()?,
        // This is how every stream behaves.
        ("close_on_abort", "false")
        | ("close_on_exec", "true")
        | ("lock", "none")
        | ("locale", "default")
        | ("timeout", "infinite")
        | ("representation_errors" | "write_errors", "error") => {}
        // Neither changes what is read or written, since no stream takes a lock.
        ("buffer_size" | "wait", _) => {}
        _ => return Err(setting.unsupported()),
    }
    // Line ends mean nothing among bytes.
    stream.encoding.has_dos_lines &= !stream.is_binary;
    Ok(())
}

fn set_stream(machine: &mut Machine, &[stream, option, ..]: &Arguments) -> Fallible<bool> {
    let id = machine.any_stream(stream)?;
    let setting = Setting::read(machine, option, "stream_attribute")?;
    match setting.name {
        "alias" => machine.world.streams.set_alias(machine.atom(setting.value)?, id),
        "line_position" => {
            machine.world.streams.position(id).column = machine.natural(setting.value)?
        }
        "record_position" if setting.flag()? => {
            let position = machine.world.streams.position(id);
            *position = Position { line_ends: 0, column: 0, ..*position };
        }
        "file_name" => {
            machine.world.streams.get(id).file_name = Some(Atom::new(&machine.text(setting.value)?))
        }
        "tty" => machine.world.streams.get(id).is_terminal = setting.flag()?,
        "type" | "encoding" | "newline" => {
            let own = machine.world.streams.get(id);
            let mut trial = Stream::new(Device::Null);
            (trial.mode, trial.is_binary, trial.encoding) = (own.mode, own.is_binary, own.encoding);
            configure(&mut trial, &setting)?;
            let is_file = matches!(own.device, Device::Reader(_) | Device::Writer(_));
            let is_plain = trial.encoding.is_utf8() && !trial.encoding.has_dos_lines;
            // The console and text in memory hold characters, which no encoding can change.
            if !is_file && !is_plain && setting.name != "type" {
                return Err(match id {
                    ..=USER_ERROR => setting.unsupported(),
                    _ => Error::Permission("encoding", "stream", stream),
                });
            }
            // What was read ahead under the old encoding is read again.
            if trial.encoding != own.encoding
                && matches!(&own.device, Device::Reader(reader) if !reader.is_untouched())
            {
                let offset = byte_offset(machine, id)?;
                move_to(machine, id, SeekFrom::Start(offset))?;
            }
            let own = machine.world.streams.get(id);
            (own.is_binary, own.encoding) = (trial.is_binary, trial.encoding);
        }
        _ => configure(machine.world.streams.get(id), &setting)?,
    }
    Ok(true)
}
