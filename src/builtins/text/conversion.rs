//! Converting between atoms, numbers, strings and lists of characters.

use crate::syntax::TextAs::{self, Atom, Chars, Codes};
use crate::syntax::{skip_layout, try_number_text};
use crate::term::{Cell, Error, Fallible, Number};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("atom_chars(?Atom, ?Chars)", "Chars is the list of the characters of Atom.", |m, a| atom_list(m, a, Chars)),
    det("atom_codes(?Atom, ?Codes)", "Codes is the list of the character codes of Atom.", |m, a| atom_list(m, a, Codes)),
    det("char_code(?Char, ?Code)", "Code is the Unicode number of the character Char.", char_code),
    det("number_chars(?Number, ?Chars)", "Chars spell Number. Any other text is a syntax error.", |m, a| number_list(m, a, Chars)),
    det("number_codes(?Number, ?Codes)", "Codes spell Number. Any other text is a syntax error.", |m, a| number_list(m, a, Codes)),
    det("atom_number(?Atom, ?Number)", "Atom spells Number. Fails if Atom is not a number.", atom_number),
    det("number_string(?Number, ?String)", "String spells Number. Fails if String is not a number.", number_string),
    det("name(?Atomic, ?Codes)", "Codes spell Atomic, which is a number if it can be and otherwise an atom.", name),
    det("atom_string(?Atom, ?String)", "Atom and String have the same text.", |m, a| convert(m, (a[0], Atom), (a[1], TextAs::String), "atom")),
    det("string_to_atom(?String, ?Atom)", "String and Atom have the same text.", |m, a| convert(m, (a[0], TextAs::String), (a[1], Atom), "text")),
    det("string_chars(?String, ?Chars)", "Chars is the list of the characters of String.", |m, a| string_list(m, a, Chars)),
    det("string_codes(?String, ?Codes)", "Codes is the list of the character codes of String.", |m, a| string_list(m, a, Codes)),
    det("string_to_list(?String, ?Codes)", "The old name of string_codes/2.", |m, a| string_list(m, a, Codes)),
    det("text_to_string(+Text, -String)", "String has the text of an atom, a string, or a list of characters or codes.", text_to_string),
];

/// The text of a list. The standard allows only the one kind of element.
fn spelled_by(machine: &Machine, list: Cell, kind: TextAs) -> Fallible<String> {
    if !machine.heap.dialect.checks_strictly() {
        return machine.list_text(list);
    }
    let read = if kind == Chars { Machine::character } else { Machine::character_code };
    machine.partial_list(list)?;
    // A wrong element is reported even if another is unbound.
    for item in machine.heap.list_items(list).0.into_iter().filter(|item| !item.is_variable()) {
        read(machine, item)?;
    }
    machine.list_text(list)
}

fn atom_list(machine: &mut Machine, &[atom, list, ..]: &Arguments, kind: TextAs) -> Fallible<bool> {
    let Some(text) = machine.optional_text(atom, Atom, "atom")? else {
        return machine.unify_text(atom, &spelled_by(machine, list, kind)?, Atom);
    };
    match machine.heap.dialect.checks_strictly().then(|| spelled_by(machine, list, kind)) {
        None | Some(Ok(_) | Err(Error::Instantiation)) => machine.unify_text(list, &text, kind),
        Some(Err(error)) => Err(error),
    }
}

fn string_list(
    machine: &mut Machine,
    &[string, list, ..]: &Arguments,
    kind: TextAs,
) -> Fallible<bool> {
    match string.is_variable() {
        true => machine.unify_text(string, &machine.list_text(list)?, TextAs::String),
        false => machine.unify_text(list, &machine.text(string)?, kind),
    }
}

/// Gives the second argument the text of the first, or else the first that of the second.
fn convert(
    machine: &mut Machine,
    first: (Cell, TextAs),
    second: (Cell, TextAs),
    expected: &'static str,
) -> Fallible<bool> {
    let (from, to) = if first.0.is_variable() { (second, first) } else { (first, second) };
    let text = machine.text(from.0).map_err(|error| match error {
        Error::Type("text", culprit) => Error::Type(expected, culprit),
        other => other,
    })?;
    machine.unify_text(to.0, &text, to.1)
}

fn text_to_string(machine: &mut Machine, &[text, string, ..]: &Arguments) -> Fallible<bool> {
    if machine.heap.as_number(text).is_some() {
        return Err(Error::Type("text", text));
    }
    machine.unify_text(string, &machine.text(text)?, TextAs::String)
}

fn char_code(machine: &mut Machine, &[character, code, ..]: &Arguments) -> Fallible<bool> {
    if !character.is_variable() {
        let known = machine.character(character)?;
        if code.is_variable() {
            return machine.unify(code, Cell::count(known as usize));
        }
    }
    machine.integer(code)?;
    let known = machine.character_code(code)?;
    machine.unify(character, Cell::atom(crate::term::Atom::from_char(known)))
}

fn spell_number(machine: &mut Machine, number: Cell, text: Cell, kind: TextAs) -> Fallible<bool> {
    let value = machine.heap.as_number(number).ok_or_else(|| Error::expected("number", number))?;
    let digits = try_number_text(&value, &mut || machine.limits.check_clock())?;
    machine.unify_text(text, &digits, kind)
}

fn unify_number(machine: &mut Machine, term: Cell, number: Option<Number>) -> Fallible<bool> {
    let Some(number) = number else { return Ok(false) };
    let number = machine.heap.number(&number);
    machine.unify(term, number)
}

fn number_list(
    machine: &mut Machine,
    &[number, list, ..]: &Arguments,
    kind: TextAs,
) -> Fallible<bool> {
    let dialect = machine.heap.dialect;
    if dialect.checks_strictly()
        && !number.is_variable()
        && machine.heap.as_number(number).is_none()
    {
        return Err(Error::Type("number", number));
    }
    let text = match spelled_by(machine, list, kind) {
        Err(Error::Instantiation) => return spell_number(machine, number, list, kind),
        text => text?,
    };
    let start =
        if dialect.has_comments_in_numbers() { skip_layout(&text) } else { text.trim_start() };
    match machine.read_number(start)? {
        None => {
            Err(Error::Formal(machine.heap.term("syntax_error", &[Cell::named("illegal_number")])))
        }
        value => unify_number(machine, number, value),
    }
}

fn atom_number(machine: &mut Machine, &[atom, number, ..]: &Arguments) -> Fallible<bool> {
    if machine.heap.as_number(atom).is_some() {
        return Err(Error::Type("atom", atom));
    }
    match machine.optional_text(atom, TextAs::String, "atom")? {
        Some(text) => {
            let value = machine.read_number(&text)?;
            unify_number(machine, number, value)
        }
        None => spell_number(machine, number, atom, Atom),
    }
}

fn number_string(machine: &mut Machine, &[number, string, ..]: &Arguments) -> Fallible<bool> {
    if string.is_variable() {
        return spell_number(machine, number, string, TextAs::String);
    }
    let value = machine.read_number(&machine.list_text(string)?)?;
    unify_number(machine, number, value)
}

fn name(machine: &mut Machine, &[atomic, codes, ..]: &Arguments) -> Fallible<bool> {
    if !atomic.is_variable() {
        return machine.unify_text(codes, &machine.atomic_text(atomic, "atomic")?, Codes);
    }
    let text = machine.list_text(codes)?;
    match machine.read_number(&text)? {
        None => machine.unify_text(atomic, &text, Atom),
        number => unify_number(machine, atomic, number),
    }
}
