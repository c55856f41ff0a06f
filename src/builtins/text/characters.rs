//! Classes of characters, upper and lower case, and white space.

use crate::syntax::{TextAs, is_alphanumeric, is_symbol, starts_name, starts_variable};
use crate::term::{Atom, Cell, Error, Fallible};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("upcase_atom(+Text, -Atom)", "Atom is Text in upper case.", |m, a| change_case(m, a, to_upper, str::to_ascii_uppercase, TextAs::Atom)),
    det("downcase_atom(+Text, -Atom)", "Atom is Text in lower case.", |m, a| change_case(m, a, to_lower, str::to_ascii_lowercase, TextAs::Atom)),
    det("string_upper(+Text, -String)", "String is Text in upper case.", |m, a| change_case(m, a, to_upper, str::to_ascii_uppercase, TextAs::String)),
    det("string_lower(+Text, -String)", "String is Text in lower case.", |m, a| change_case(m, a, to_lower, str::to_ascii_lowercase, TextAs::String)),
    det("$normalize_space(+Text, +Kind, ?Result)", "Result is Text with its words one space apart.", normalize_space),
    det("$has_type(+Kind, +Character, +Type)", "char_type/2 or code_type/2, given both arguments.", has_type),
    det("$types(-Types)", "Lists every type of character, with unbound arguments.", types),
    det("$next_of_type(+Kind, +Type, +From, -Character, -Next)", "The first character of Type from the code From on. Next is the code of the second, or [].", next_of_type),
];

#[derive(Clone, Copy)]
enum Class {
    Test(fn(char) -> bool),
    /// Its argument is another character.
    Partner(fn(char) -> Option<char>),
    /// Its argument is the value of a digit in this base.
    Weight(u32),
    EndOfFile,
}
use Class::{EndOfFile, Partner, Test, Weight};

/// In the order in which they are enumerated.
const CLASSES: &[(&str, Class)] = &[
    ("alnum", Test(char::is_alphanumeric)),
    ("alpha", Test(char::is_alphabetic)),
    ("csym", Test(|c| c.is_alphanumeric() || c == '_')),
    ("csymf", Test(|c| c.is_alphabetic() || c == '_')),
    ("prolog_var_start", Test(starts_variable)),
    ("prolog_atom_start", Test(starts_name)),
    ("prolog_identifier_continue", Test(is_alphanumeric)),
    ("prolog_symbol", Test(is_symbol)),
    ("decimal", Test(|c| c.is_ascii_digit())),
    ("decimal", Weight(10)),
    ("ascii", Test(|c| c.is_ascii())),
    ("white", Test(|c| c == ' ' || c == '\t')),
    ("cntrl", Test(char::is_control)),
    ("digit", Test(|c| c.is_ascii_digit())),
    ("print", Test(|c| !c.is_control())),
    ("space", Test(is_space)),
    ("graph", Test(is_graphic)),
    ("upper", Test(char::is_uppercase)),
    ("lower", Test(char::is_lowercase)),
    ("punct", Test(|c| is_graphic(c) && !c.is_alphanumeric())),
    ("end_of_file", EndOfFile),
    ("end_of_line", Test(|c| matches!(c, '\n'..='\r'))),
    ("newline", Test(|c| c == '\n')),
    ("period", Test(|c| ".!?".contains(c))),
    ("quote", Test(|c| "'\"`".contains(c))),
    ("upper", Partner(|c| c.is_uppercase().then(|| to_lower(c)))),
    ("lower", Partner(|c| c.is_lowercase().then(|| to_upper(c)))),
    ("to_lower", Partner(|c| Some(to_upper(c)))),
    ("to_upper", Partner(|c| Some(to_lower(c)))),
    ("paren", Partner(|c| ")]}".chars().nth("([{".find(c)?))),
    ("digit", Weight(10)),
    ("xdigit", Weight(16)),
];

/// A space that must not break a line does not part words.
fn is_space(character: char) -> bool {
    character.is_whitespace() && !matches!(character, '\u{85}' | '\u{a0}' | '\u{2007}' | '\u{202f}')
}

fn is_graphic(character: char) -> bool {
    !character.is_control() && !is_space(character)
}

/// A character keeps its case if the other takes several characters, as `ß` does.
fn only(mut changed: impl ExactSizeIterator<Item = char>) -> Option<char> {
    changed.next().filter(|_| changed.len() == 0)
}

fn to_upper(character: char) -> char {
    only(character.to_uppercase()).unwrap_or(character)
}

pub(super) fn to_lower(character: char) -> char {
    only(character.to_lowercase()).unwrap_or(character)
}

fn change_case(
    machine: &mut Machine,
    &[text, result, ..]: &Arguments,
    change: fn(char) -> char,
    change_ascii: fn(&str) -> String,
    kind: TextAs,
) -> Fallible<bool> {
    let text = machine.atomic_text(text, "atomic")?;
    let changed =
        if text.is_ascii() { change_ascii(&text) } else { text.chars().map(change).collect() };
    machine.unify_text(result, &changed, kind)
}

fn normalize_space(machine: &mut Machine, &[text, kind, result, ..]: &Arguments) -> Fallible<bool> {
    let text = machine.text(text)?;
    let words: Vec<&str> = text.split(is_space).filter(|word| !word.is_empty()).collect();
    let kind = TextAs::named(machine.atom(kind)?.text()).unwrap_or(TextAs::String);
    machine.unify_text(result, &words.join(" "), kind)
}

fn class_of(machine: &Machine, kind: Cell) -> Fallible<Class> {
    let functor = machine.heap.functor(kind).ok_or_else(|| Error::expected("char_type", kind))?;
    let (name, arity) = (functor.name().text(), functor.arity());
    // The first letter tells most names apart, without a call to compare them.
    let is_named = |own: &str| own.as_bytes().first() == name.as_bytes().first() && own == name;
    let found = CLASSES.iter().find(|entry| entry.1.arity() == arity && is_named(entry.0));
    found.map(|entry| entry.1).ok_or(Error::Type("char_type", kind))
}

impl Class {
    fn arity(self) -> usize {
        usize::from(matches!(self, Partner(_) | Weight(_)))
    }
}

/// A character in any form, or `None` for the end of a file.
fn any_character(machine: &Machine, term: Cell) -> Fallible<Option<char>> {
    if let Some(character) = term.as_atom().and_then(Atom::as_char) {
        return Ok(Some(character));
    }
    match term.as_small() {
        Some(-1) => Ok(None),
        Some(_) => machine.character_code(term).map(Some),
        None => {
            let text = machine.atomic_text(term, "character")?;
            match text.parse() {
                Ok(character) => Ok(Some(character)),
                Err(_) if text == "end_of_file" => Ok(None),
                Err(_) => Err(Error::Type("character", term)),
            }
        }
    }
}

/// `form` is the atom `chars` or `codes`.
fn character_as(form: Cell, character: Option<char>) -> Cell {
    match (form.as_atom().is_some_and(|form| form.text() == "chars"), character) {
        (true, Some(character)) => Cell::atom(Atom::from_char(character)),
        (false, Some(character)) => Cell::count(character as usize),
        (true, None) => Cell::named("end_of_file"),
        (false, None) => Cell::small(-1).unwrap_or(Cell::ZERO),
    }
}

/// A test for the characters of a type. An unbound argument of the type allows any value.
fn matcher(
    machine: &Machine,
    class: Class,
    kind: Cell,
) -> Fallible<impl Fn(Option<char>) -> bool + use<>> {
    let given = machine.heap.arguments(kind).next().filter(|argument| !argument.is_variable());
    let partner = match (class, given) {
        (Partner(_), Some(given)) => any_character(machine, given)?,
        _ => None,
    };
    // Given its argument, `to_lower(A)` holds of the lower case of A, whichever case A has.
    let converted = match machine.heap.functor(kind).map(|functor| functor.name().text()) {
        Some("to_lower") => partner.map(to_lower),
        Some("to_upper") => partner.map(to_upper),
        _ => None,
    };
    Ok(move |character: Option<char>| match (class, character) {
        (class, None) => matches!(class, EndOfFile),
        _ if converted.is_some() => character == converted,
        (Test(test), Some(character)) => test(character),
        (Partner(find), Some(character)) => {
            find(character).is_some_and(|found| given.is_none() || partner == Some(found))
        }
        (Weight(base), Some(character)) => (character.to_digit(base))
            .is_some_and(|weight| given.is_none_or(|given| given == Cell::count(weight as usize))),
        (EndOfFile, Some(_)) => false,
    })
}

fn has_type(machine: &mut Machine, &[form, character, kind, ..]: &Arguments) -> Fallible<bool> {
    let character = any_character(machine, character)?;
    let class = class_of(machine, kind)?;
    if let Test(test) = class {
        return Ok(character.is_some_and(test));
    }
    if !matcher(machine, class, kind)?(character) {
        return Ok(false);
    }
    let unbound = machine.heap.arguments(kind).find(|argument| argument.is_variable());
    let (Some(argument), Some(character)) = (unbound, character) else { return Ok(true) };
    let value = match class {
        Partner(find) => character_as(form, find(character)),
        _ => Cell::count(character.to_digit(16).unwrap_or(0) as usize),
    };
    machine.unify(argument, value)
}

fn types(machine: &mut Machine, &[list, ..]: &Arguments) -> Fallible<bool> {
    let heap = &mut machine.heap;
    let mut types = Vec::new();
    for (name, class) in CLASSES {
        let arguments: Vec<Cell> = (0..class.arity()).map(|_| heap.new_variable()).collect();
        types.push(heap.term(name, &arguments));
    }
    let types = heap.list(types);
    machine.unify(list, types)
}

fn next_of_type(
    machine: &mut Machine,
    &[form, kind, from, character, next, ..]: &Arguments,
) -> Fallible<bool> {
    let class = class_of(machine, kind)?;
    let last = match class {
        EndOfFile => {
            let end = character_as(form, None);
            return Ok(machine.heap.unify(character, end) && machine.heap.unify(next, Cell::NIL));
        }
        Weight(_) => '\x7f',
        _ => char::MAX,
    };
    let matches = matcher(machine, class, kind)?;
    let mut found = (machine.character_code(from)?..=last).filter(|&found| matches(Some(found)));
    let Some(first) = found.next() else { return Ok(false) };
    let second = found.next().map_or(Cell::NIL, |second| Cell::count(second as usize));
    Ok(machine.heap.unify(character, character_as(form, Some(first)))
        && machine.heap.unify(next, second))
}
