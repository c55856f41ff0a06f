//! Reading and writing one character or byte.

use crate::streams::{Device, Direction, StreamId, USER_ERROR, USER_INPUT};
use crate::term::{Atom, Cell, Error, Fallible, Kind};
use crate::world::{Arguments, Builtin, Machine, det};
use Unit::{Byte, Char, Code};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("get_char(-Char)", "Reads a character, or gives end_of_file.", |m, a| get(m, None, a[0], Char)),
    det("get_char(+Stream, -Char)", "Reads a character from Stream.", |m, a| get(m, Some(a[0]), a[1], Char)),
    det("get_code(-Code)", "Reads a character's code, or gives -1.", |m, a| get(m, None, a[0], Code)),
    det("get_code(+Stream, -Code)", "Reads a character's code from Stream.", |m, a| get(m, Some(a[0]), a[1], Code)),
    det("get_byte(-Byte)", "Reads a byte, or gives -1.", |m, a| get(m, None, a[0], Byte)),
    det("get_byte(+Stream, -Byte)", "Reads a byte from Stream.", |m, a| get(m, Some(a[0]), a[1], Byte)),
    det("peek_char(-Char)", "Char is the next character, which stays unread.", |m, a| peek(m, None, a[0], Char)),
    det("peek_char(+Stream, -Char)", "Char is the next character of Stream.", |m, a| peek(m, Some(a[0]), a[1], Char)),
    det("peek_code(-Code)", "Code is that of the next character, which stays unread.", |m, a| peek(m, None, a[0], Code)),
    det("peek_code(+Stream, -Code)", "Code is that of the next character of Stream.", |m, a| peek(m, Some(a[0]), a[1], Code)),
    det("peek_byte(-Byte)", "Byte is the next byte, which stays unread.", |m, a| peek(m, None, a[0], Byte)),
    det("peek_byte(+Stream, -Byte)", "Byte is the next byte of Stream.", |m, a| peek(m, Some(a[0]), a[1], Byte)),
    det("put_char(+Char)", "Writes a character.", |m, a| put(m, None, a[0], Char)),
    det("put_char(+Stream, +Char)", "Writes a character to Stream.", |m, a| put(m, Some(a[0]), a[1], Char)),
    det("put_code(+Code)", "Writes the character with this code.", |m, a| put(m, None, a[0], Code)),
    det("put_code(+Stream, +Code)", "Writes the character with this code to Stream.", |m, a| put(m, Some(a[0]), a[1], Code)),
    det("put_byte(+Byte)", "Writes a byte.", |m, a| put(m, None, a[0], Byte)),
    det("put_byte(+Stream, +Byte)", "Writes a byte to Stream.", |m, a| put(m, Some(a[0]), a[1], Byte)),
    det("get0(-Code)", "The old name of get_code/1.", |m, a| get(m, None, a[0], Code)),
    det("get0(+Stream, -Code)", "The old name of get_code/2.", |m, a| get(m, Some(a[0]), a[1], Code)),
    det("put(+Code)", "The old name of put_code/1.", |m, a| put(m, None, a[0], Code)),
    det("put(+Stream, +Code)", "The old name of put_code/2.", |m, a| put(m, Some(a[0]), a[1], Code)),
    det("skip(+Char)", "Reads up to and including Char.", |m, a| skip(m, None, a[0])),
    det("skip(+Stream, +Char)", "Reads Stream up to and including Char.", |m, a| skip(m, Some(a[0]), a[1])),
    det("get_single_char(-Code)", "Reads one key, without waiting for Enter on a terminal.", get_single_char),
];

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Char,
    Code,
    Byte,
}

/// A stream that carries bytes, or text. Only the standard refuses text on a binary stream.
pub fn typed_stream(
    machine: &mut Machine,
    term: Option<Cell>,
    direction: Direction,
    wants_bytes: bool,
) -> Fallible<StreamId> {
    let id = machine.stream(term, direction)?;
    let is_strict = machine.heap.dialect.checks_strictly();
    if !is_strict && !wants_bytes {
        return Ok(id);
    }
    let stream = machine.world.streams.get(id);
    if stream.is_binary == wants_bytes || !is_strict && matches!(stream.device, Device::Text) {
        return Ok(id);
    }
    let culprit = match term {
        Some(term) => term,
        None if is_strict => machine.stream_handle(id),
        None => Cell::named(&format!("current_{}", direction.name())),
    };
    let kind = if wants_bytes { "text_stream" } else { "binary_stream" };
    Err(Error::Permission(direction.name(), kind, culprit))
}

fn input(
    machine: &mut Machine,
    stream: Option<Cell>,
    item: Cell,
    unit: Unit,
) -> Fallible<StreamId> {
    if machine.heap.dialect.checks_strictly() && !item.is_variable() {
        let is_char = |atom: Atom| atom.as_char().is_some() || atom.text() == "end_of_file";
        match (unit, item.as_small()) {
            (Char, _) if item.as_atom().is_some_and(is_char) => {}
            (Char, _) => return Err(Error::Type("in_character", item)),
            (Byte, Some(-1..=255)) | (Code, Some(-1..=0x10FFFF)) => {}
            (Byte, _) => return Err(Error::Type("in_byte", item)),
            (Code, _) => {
                return machine.integer(item).and(Err(Error::Representation("in_character_code")));
            }
        }
    }
    typed_stream(machine, stream, Direction::Input, unit == Byte)
}

/// The console carries characters, and only those of ASCII are also bytes.
fn check_byte(machine: &mut Machine, id: StreamId, next: Option<char>, unit: Unit) -> Fallible<()> {
    if unit == Byte && id <= USER_ERROR && next.is_some_and(|next| !next.is_ascii()) {
        let direction = machine.world.streams.get(id).direction().name();
        return Err(Error::Permission(direction, "text_stream", machine.stream_culprit(id)));
    }
    Ok(())
}

fn unify_item(machine: &mut Machine, item: Cell, next: Option<char>, unit: Unit) -> Fallible<bool> {
    let value = match (unit, next) {
        (Char, Some(character)) => Cell::atom(Atom::from_char(character)),
        (Char, None) => Cell::named("end_of_file"),
        _ => machine.heap.integer(next.map_or(-1, |character| character as i64)),
    };
    machine.unify(item, value)
}

fn get(machine: &mut Machine, stream: Option<Cell>, item: Cell, unit: Unit) -> Fallible<bool> {
    let id = input(machine, stream, item, unit)?;
    let next = machine.get_char(id)?;
    check_byte(machine, id, next, unit)?;
    unify_item(machine, item, next, unit)
}

fn peek(machine: &mut Machine, stream: Option<Cell>, item: Cell, unit: Unit) -> Fallible<bool> {
    let id = input(machine, stream, item, unit)?;
    machine.check_not_past_end(id)?;
    let next = machine.peek_char(id)?;
    unify_item(machine, item, next, unit)
}

pub fn char_of_code(code: Cell) -> Option<char> {
    char::from_u32(code.as_small()?.try_into().ok()?)
}

/// A character given as a code or as text, as SWI-Prolog allows everywhere.
fn any_character(machine: &mut Machine, item: Cell) -> Fallible<char> {
    let found = match machine.heap.kind(item) {
        Kind::Integer | Kind::Float | Kind::Variable => char_of_code(item),
        _ => machine.text(item).ok().and_then(|text| text.parse().ok()),
    };
    found.ok_or_else(|| Error::expected("character", item))
}

fn put(machine: &mut Machine, stream: Option<Cell>, item: Cell, unit: Unit) -> Fallible<bool> {
    let character = match unit {
        Byte => (char_of_code(item).filter(|&byte| byte <= '\u{FF}'))
            .ok_or_else(|| Error::expected("byte", item))?,
        _ if !machine.heap.dialect.checks_strictly() => any_character(machine, item)?,
        Char => machine.character(item)?,
        Code => machine.character_code(item)?,
    };
    let id = typed_stream(machine, stream, Direction::Output, unit == Byte)?;
    check_byte(machine, id, Some(character), unit)?;
    machine.write_to(id, character.encode_utf8(&mut [0; 4])).map(|()| true)
}

fn skip(machine: &mut Machine, stream: Option<Cell>, last: Cell) -> Fallible<bool> {
    let id = machine.stream(stream, Direction::Input)?;
    let last = any_character(machine, last)?;
    machine.take_through(id, |character| character == last).map(|_| true)
}

/// Where only whole lines can be read, the key is the line's first character that is not blank.
fn get_single_char(machine: &mut Machine, &[code, ..]: &Arguments) -> Fallible<bool> {
    let pressed = machine.world.streams.console.borrow_mut().read_key()?;
    let key = match pressed {
        Some(key) => Some(key),
        None => (machine.take_through(USER_INPUT, |character| character == '\n')?.chars())
            .find(|character| !matches!(character, ' ' | '\t')),
    };
    unify_item(machine, code, key, Code)
}
