//! Lengths of texts, and the parts at given positions.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use super::arguments::Text;
use crate::machine::{Arguments, Builtin, Machine, det};
use crate::syntax::TextAs;
use crate::term::{Atom, Cell, Error, Fallible, Kind};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("atom_length(+Atom, ?Length)", "Length is the number of characters in Atom.", atom_length),
    det("string_length(+Text, ?Length)", "Length is the number of characters in Text.", text_length),
    det("sub_atom_icasechk(+Atom, ?Start, +Part)", "Part, in lower case, is in Atom at Start, whatever the case of Atom.", sub_atom_icasechk),
    det("$text_part(+Kind, +Text, ?Before, ?Length, ?After, ?Part, -Left)", "sub_atom/5 if it has at most one answer, and Left is []. If not, Left says what to enumerate.", text_part),
    det("$text_code(+Index, +Text, ?Code)", "string_code/3 with its index given.", text_code),
];

/// Shorter texts are measured afresh each time.
const LONG_BYTES: usize = 128;

/// A text whose characters can be reached by position in constant time.
#[derive(Clone)]
struct Indexed {
    text: Text,
    /// Where each character starts, and where the last ends. ASCII needs no such table.
    offsets: Option<Rc<[usize]>>,
}

/// The long atoms that were last indexed, so that a loop over one takes linear time.
#[derive(Default)]
struct Recent(Vec<(Atom, Indexed)>);

impl Indexed {
    fn new(text: Text) -> Indexed {
        let offsets =
            || text.char_indices().map(|(offset, _)| offset).chain([text.len()]).collect();
        Indexed { offsets: (!text.is_ascii()).then(offsets), text }
    }

    fn of(machine: &mut Machine, term: Cell, text: Text) -> Indexed {
        let Some(atom) = term.as_atom().filter(|_| text.len() > LONG_BYTES) else {
            return Indexed::new(text);
        };
        let Recent(recent) = machine.state();
        if let Some((_, indexed)) = recent.iter().find(|entry| entry.0 == atom) {
            return indexed.clone();
        }
        recent.truncate(3);
        recent.insert(0, (atom, Indexed::new(text)));
        recent[0].1.clone()
    }

    fn length(&self) -> usize {
        self.offsets.as_ref().map_or(self.text.len(), |offsets| offsets.len() - 1)
    }

    fn part(&self, range: Range<usize>) -> Option<&str> {
        match &self.offsets {
            None => self.text.get(range),
            Some(offsets) => self.text.get(*offsets.get(range.start)?..*offsets.get(range.end)?),
        }
    }

    /// Every position at which `part` starts, overlapping ones included.
    fn occurrences(&self, part: &str) -> Vec<Cell> {
        let position = |offset| match &self.offsets {
            None => offset,
            Some(offsets) => offsets.partition_point(|&start| start < offset),
        };
        let step = part.chars().next().map_or(1, char::len_utf8);
        if part.is_empty() {
            return (0..=self.length()).map(Cell::count).collect();
        }
        let find = |from: usize| Some(from + self.text[from..].find(part)?);
        let offsets = std::iter::successors(find(0), |&found| find(found + step));
        offsets.map(|offset| Cell::count(position(offset))).collect()
    }
}

fn atom_length(machine: &mut Machine, &[atom, length, ..]: &Arguments) -> Fallible<bool> {
    if !machine.heap.dialect.checks_strictly() {
        return measure(machine, atom, machine.text(atom)?, length);
    }
    let text = machine.atom(atom)?.text();
    position(machine, length)?;
    measure(machine, atom, Cow::Borrowed(text), length)
}

fn text_length(machine: &mut Machine, &[text, length, ..]: &Arguments) -> Fallible<bool> {
    measure(machine, text, machine.text(text)?, length)
}

fn measure(machine: &mut Machine, term: Cell, text: Text, length: Cell) -> Fallible<bool> {
    if !matches!(machine.heap.kind(length), Kind::Variable | Kind::Integer) {
        return Err(Error::Type("integer", length));
    }
    let count = Indexed::of(machine, term, text).length();
    machine.unify(length, Cell::count(count))
}

/// A count of characters, if it is known.
fn position(machine: &Machine, term: Cell) -> Fallible<Option<usize>> {
    if term.is_variable() {
        return Ok(None);
    }
    let count = machine.integer(term)?.try_into();
    count.map(Some).map_err(|_| Error::Domain("not_less_than_zero", term))
}

fn text_code(machine: &mut Machine, &[index, text, code, ..]: &Arguments) -> Fallible<bool> {
    let Some(end @ 1..) = position(machine, index)? else { return Ok(false) };
    let whole = Indexed::of(machine, text, machine.text(text)?);
    let found = whole.part(end - 1..end).and_then(|part| part.chars().next());
    found.map_or(Ok(false), |found| machine.unify(code, Cell::count(found as usize)))
}

fn text_part(
    machine: &mut Machine,
    &[kind, text, before, length, after, part, left, ..]: &Arguments,
) -> Fallible<bool> {
    let expected = machine.atom(kind)?.text();
    let kind = TextAs::named(expected).unwrap_or(TextAs::Atom);
    let whole = machine.optional_text(text, kind, expected)?.ok_or(Error::Instantiation)?;
    let whole = Indexed::of(machine, text, whole);
    let sought = machine.optional_text(part, kind, expected)?;
    let size = position(machine, length)?.or(sought.as_ref().map(|text| text.chars().count()));
    let total = whole.length();
    let range = match (position(machine, before)?, size, position(machine, after)?) {
        (Some(start), Some(size), _) => Some(start..start + size),
        (Some(start), None, Some(rest)) => total.checked_sub(rest).map(|end| start..end),
        (None, Some(size), Some(rest)) => {
            total.checked_sub(size + rest).map(|start| start..start + size)
        }
        _ => {
            let choices = choices(machine, text, &whole, sought.as_deref());
            return machine.unify(left, choices);
        }
    };
    let Some(range) = range else { return Ok(false) };
    let Some(found) = whole.part(range.clone()) else { return Ok(false) };
    let counts = [(before, range.start), (length, range.len()), (after, total - range.end)];
    Ok(counts.into_iter().all(|(term, count)| machine.heap.unify(term, Cell::count(count)))
        && machine.heap.unify(left, Cell::NIL)
        && sought
            .map_or_else(|| machine.unify_text(part, found, kind), |text| Ok(text == found))?)
}

/// `found(Starts, Length, Total)` for a known part, and otherwise `any(Text, Total)`.
fn choices(machine: &mut Machine, text: Cell, whole: &Indexed, sought: Option<&str>) -> Cell {
    let total = Cell::count(whole.length());
    let Some(sought) = sought else {
        // A string would be copied off the heap again for every answer.
        let text = if whole.text.len() > LONG_BYTES { Cell::named(&whole.text) } else { text };
        return machine.heap.term("any", &[text, total]);
    };
    let starts = machine.heap.list(whole.occurrences(sought));
    machine.heap.term("found", &[starts, Cell::count(sought.chars().count()), total])
}

fn sub_atom_icasechk(
    machine: &mut Machine,
    &[atom, start, part, ..]: &Arguments,
) -> Fallible<bool> {
    let folded = machine.text(atom)?.chars().map(super::characters::to_lower).collect();
    let (exact, folded) = (Indexed::new(machine.text(atom)?), Indexed::new(Cow::Owned(folded)));
    let part = machine.text(part)?;
    let wanted = position(machine, start)?;
    let starts = [exact, folded].into_iter().flat_map(|whole| whole.occurrences(&part));
    let starts = starts.filter(|found| wanted.is_none_or(|wanted| wanted == found.address()));
    starts
        .min_by_key(|found| found.address())
        .map_or(Ok(false), |found| machine.unify(start, found))
}
