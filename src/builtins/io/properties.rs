//! What can be asked about a stream, and moving about in one.

use std::io::{self, Seek, SeekFrom};

use crate::streams::{AtEnd, Device, Direction, Position, StreamId};
use crate::term::{Atom, Cell, Error, Fallible, Heap, as_size};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("is_stream(+Term)", "Term is an open stream, or the alias of one.", |m, a| Ok(m.any_stream(a[0]).is_ok())),
    det("at_end_of_stream", "The current input has nothing left to read.", |m, _| at_end(m, None)),
    det("at_end_of_stream(+Stream)", "Stream has nothing left to read.", |m, a| at_end(m, Some(a[0]))),
    det("line_count(+Stream, -Line)", "Line is the number of the line that Stream has reached.", |m, a| count(m, a, |at| at.line_ends + 1)),
    det("line_position(+Stream, -Column)", "Column is how far along its line Stream is, from 0.", |m, a| count(m, a, |at| at.column)),
    det("character_count(+Stream, -Count)", "Count characters have passed through Stream.", |m, a| count(m, a, |at| at.characters)),
    det("set_stream_position(+Stream, +Position)", "Goes back to a position that stream_property/2 gave.", set_position),
    det("seek(+Stream, +Offset, +From, -Place)", "Moves to Place, which is Offset bytes from `bof`, `current` or `eof`.", seek),
    det("byte_count(+Stream, -Count)", "Count bytes have passed through Stream.", |m, a| byte_offset(m, m.any_stream(a[0])?).and_then(|count| m.unify(a[1], Cell::packed(count)))),
    det("prompt(-Old, +New)", "Changes the prompt that a terminal shows when the program reads.", prompt),
    det("prompt1(+Prompt)", "Changes the prompt for the next line only.", prompt1),
    det("$streams(-Streams)", "Streams are all that are open.", all_streams),
    det("$stream_properties(+Stream, -Properties)", "Properties are all that Stream has.", properties),
];

const POSITION: &str = "$stream_position";

fn at_end(machine: &mut Machine, stream: Option<Cell>) -> Fallible<bool> {
    let id = machine.stream(stream, Direction::Input)?;
    Ok(machine.peek_char(id)?.is_none())
}

fn count(
    machine: &mut Machine,
    arguments: &Arguments,
    pick: fn(&Position) -> usize,
) -> Fallible<bool> {
    let id = machine.any_stream(arguments[0])?;
    let count = pick(machine.world.streams.position(id));
    machine.unify(arguments[1], Cell::count(count))
}

pub fn position_term(heap: &mut Heap, at: Position) -> Cell {
    heap.term(POSITION, &[at.characters, at.line_ends + 1, at.column, at.bytes].map(Cell::count))
}

fn read_position(heap: &Heap, term: Cell) -> Option<Position> {
    let counts = heap.unwrap(term, Atom::new(POSITION))?;
    let [characters, line, column, bytes] =
        counts.map(|count| usize::try_from(count.as_small()?).ok());
    let line_ends = line?.checked_sub(1)?;
    Some(Position { characters: characters?, line_ends, column: column?, bytes: bytes? })
}

fn set_position(machine: &mut Machine, &[stream, position, ..]: &Arguments) -> Fallible<bool> {
    if position.is_variable() {
        return Err(Error::Instantiation);
    }
    let id = machine.any_stream(stream)?;
    let position =
        read_position(&machine.heap, position).ok_or(Error::Domain("stream_position", position))?;
    let own = machine.world.streams.get(id);
    // A position counts characters and UTF-8, which tells no other writer where to go.
    let is_counted = own.direction() == Direction::Input
        || !own.encoding.has_dos_lines && (own.encoding.is_utf8() || own.encoding.is_bytewise());
    if !own.can_reposition || !is_counted {
        return Err(Error::Permission("reposition", "stream", stream));
    }
    machine.reposition(id, position).map(|()| true)
}

/// How far into its file a stream has come.
pub fn byte_offset(machine: &mut Machine, id: StreamId) -> Fallible<u64> {
    let counted = machine.world.streams.position(id).bytes as u64;
    let stream = machine.world.streams.get(id);
    let offset = match &mut stream.device {
        Device::Reader(reader) => reader.offset(&stream.pending, stream.encoding),
        Device::Writer(file) => file.stream_position(),
        _ => Ok(counted),
    };
    offset.map_err(|error| machine.stream_error("seek", id, error))
}

pub fn move_to(machine: &mut Machine, id: StreamId, place: SeekFrom) -> Fallible<u64> {
    let stream = machine.world.streams.get(id);
    let moved = match &mut stream.device {
        Device::Reader(reader) => reader.seek(place),
        Device::Writer(file) => file.seek(place),
        _ => Err(io::ErrorKind::NotSeekable.into()),
    };
    if moved.is_ok() {
        stream.pending.clear();
        stream.forget_end();
    }
    moved.map_err(|error| machine.stream_error("seek", id, error))
}

fn seek(machine: &mut Machine, &[stream, offset, from, place, ..]: &Arguments) -> Fallible<bool> {
    let (id, distance) = (machine.any_stream(stream)?, machine.integer(offset)?);
    let after = |start: u64| start.checked_add_signed(distance).map(SeekFrom::Start);
    let wanted = match machine.atom(from)?.text() {
        "bof" => after(0),
        "current" => after(byte_offset(machine, id)?),
        "eof" => Some(SeekFrom::End(distance)),
        _ => return Err(Error::Domain("seek_method", from)),
    };
    let reached = move_to(machine, id, wanted.ok_or(Error::Domain("position", offset))?)?;
    let (position, count) = (machine.world.streams.position(id), as_size(reached as i64));
    (position.characters, position.bytes) = (count, count);
    machine.unify(place, Cell::packed(reached))
}

fn prompt(machine: &mut Machine, &[old, new, ..]: &Arguments) -> Fallible<bool> {
    if !machine.heap.unify(old, Cell::atom(machine.world.streams.prompt)) {
        return Ok(false);
    }
    machine.world.streams.prompt = machine.atom(machine.heap.deref(new))?;
    Ok(true)
}

fn prompt1(machine: &mut Machine, &[prompt, ..]: &Arguments) -> Fallible<bool> {
    machine.world.streams.next_prompt = Some(Atom::new(&machine.text(prompt)?));
    Ok(true)
}

fn all_streams(machine: &mut Machine, &[streams, ..]: &Arguments) -> Fallible<bool> {
    let ids: Vec<StreamId> = machine.world.streams.ids().collect();
    let handles: Vec<Cell> = ids.into_iter().map(|id| machine.stream_handle(id)).collect();
    let list = machine.heap.list(handles);
    machine.unify(streams, list)
}

/// `not`, `at` or `past`. Asking never waits for the keyboard.
fn end_of_stream(machine: &mut Machine, id: StreamId) -> Fallible<&'static str> {
    let is_strict = machine.heap.dialect.checks_strictly();
    let stream = machine.world.streams.get(id);
    Ok(match stream.device {
        Device::Keyboard => "not",
        _ if stream.ends_read > 0 && (is_strict || stream.at_end == AtEnd::Error) => "past",
        _ => machine.peek_char(id)?.map_or("at", |_| "not"),
    })
}

fn properties(machine: &mut Machine, &[stream, properties, ..]: &Arguments) -> Fallible<bool> {
    let id = machine.any_stream(stream)?;
    let is_strict = machine.heap.dialect.checks_strictly();
    let is_input = machine.world.streams.get(id).direction() == Direction::Input;
    let end = is_input.then(|| end_of_stream(machine, id)).transpose()?;
    let position = position_term(&mut machine.heap, *machine.world.streams.position(id));
    let aliases = machine.world.streams.aliases.iter().filter(|entry| entry.1 == id);
    let aliases: Vec<Atom> = aliases.map(|entry| entry.0).collect();
    let (stream, heap) = (machine.world.streams.get(id), &mut machine.heap);
    let at_end = match stream.at_end {
        AtEnd::Code => "eof_code",
        AtEnd::Error => "error",
        AtEnd::Reset => "reset",
    };
    let mut word = |name, value| heap.term(name, &[Cell::named(value)]);
    let mut all = Vec::from_iter(stream.file_name.map(|name| word("file_name", name.text())));
    all.extend([word("mode", stream.mode), Cell::named(stream.direction().name())]);
    all.extend(aliases.iter().map(|alias| word("alias", alias.text())));
    all.extend(end.map(|end| word("end_of_stream", end)));
    all.extend([
        word("eof_action", at_end),
        word("reposition", if stream.can_reposition { "true" } else { "false" }),
        word("type", if stream.is_binary { "binary" } else { "text" }),
        word("encoding", stream.encoding.charset.name()),
    ]);
    if !is_strict {
        all.extend([
            word("buffer", if stream.flushes_at_once { "false" } else { "full" }),
            word("newline", if stream.encoding.has_dos_lines { "dos" } else { "posix" }),
        ]);
        all.extend(stream.is_terminal.then(|| word("tty", "true")));
        let had_mark = matches!(&stream.device, Device::Reader(reader) if reader.had_mark);
        all.extend(had_mark.then(|| word("bom", "true")));
    }
    all.push(heap.term("position", &[position]));
    let list = heap.list(all);
    machine.unify(properties, list)
}
