//! Lengths of texts, and the parts at given positions.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use crate::syntax::TextAs;
use crate::term::{Atom, Cell, Error, Fallible, Heap, Kind, as_size, atoms};
use crate::world::Text;
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("atom_length(+Atom, ?Length)", "Length is the number of characters in Atom.", atom_length),
    det("string_length(+Text, ?Length)", "Length is the number of characters in Text.", text_length),
    det("sub_atom_icasechk(+Atom, ?Start, +Part)", "Part, in lower case, is in Atom at Start, whatever the case of Atom.", sub_atom_icasechk),
    det("$text_part(+Kind, +Text, ?Before, ?Length, ?After, ?Part, -Left)", "sub_atom/5 if it has at most one answer, and Left is []. If not, Left says what to enumerate.", text_part),
    det("$slice(+Kind, +Text, +Before, +Length, ?Part)", "sub_atom/5 for a place that is known to lie within Text.", slice),
    det("$occurrences(+Text, +Part, +From, -Starts, -Next)", "Starts are the next few places of Part from From on. There may be more from Next on, unless it is [].", next_occurrences),
    det("$text_code(+Index, +Text, ?Code)", "string_code/3 with its index given.", text_code),
];

/// Shorter texts are measured afresh each time.
const LONG_BYTES: usize = 128;

/// A text whose characters can be reached by position in constant time.
#[derive(Clone)]
enum Indexed {
    Ascii(Text),
    /// With the offset at which each character starts, and the last ends.
    Wide(Text, Rc<[usize]>),
    /// A string, left where it is, and its length.
    OnHeap(Cell, usize),
}

impl Indexed {
    fn offsets(text: &str) -> Option<Rc<[usize]>> {
        let starts = text.char_indices().map(|(offset, _)| offset);
        (!text.is_ascii()).then(|| starts.chain([text.len()]).collect())
    }

    fn new(text: Text) -> Indexed {
        Indexed::with(Indexed::offsets(&text), text)
    }

    fn with(offsets: Option<Rc<[usize]>>, text: Text) -> Indexed {
        match offsets {
            Some(offsets) => Indexed::Wide(text, offsets),
            None => Indexed::Ascii(text),
        }
    }

    /// `read` gives the term's text, or the error for a term that has none.
    fn of(
        machine: &mut Machine,
        term: Cell,
        read: impl Fn(&Machine, Cell) -> Fallible<Text>,
    ) -> Fallible<Indexed> {
        if let Some(length) = machine.heap.string_length(term) {
            return Ok(Indexed::OnHeap(term, length));
        }
        let text = read(machine, term)?;
        let Some(atom) = (text.len() > LONG_BYTES).then(|| term.as_atom()).flatten() else {
            return Ok(Indexed::new(text));
        };
        let recent = &mut machine.world.indexed_atoms;
        if let Some((_, offsets)) = recent.iter().find(|entry| entry.0 == atom) {
            return Ok(Indexed::with(offsets.clone(), text));
        }
        recent.truncate(3);
        recent.insert(0, (atom, Indexed::offsets(&text)));
        Ok(Indexed::with(recent[0].1.clone(), text))
    }

    fn length(&self) -> usize {
        match self {
            Indexed::Ascii(text) => text.len(),
            Indexed::Wide(_, offsets) => offsets.len() - 1,
            Indexed::OnHeap(_, length) => *length,
        }
    }

    fn part(&self, heap: &Heap, range: Range<usize>) -> Option<Cow<'_, str>> {
        (range.start <= range.end && range.end <= self.length()).then(|| match self {
            Indexed::Ascii(text) => text[range].into(),
            Indexed::Wide(text, offsets) => text[offsets[range.start]..offsets[range.end]].into(),
            Indexed::OnHeap(string, _) => heap.string_part(*string, range).into(),
        })
    }

    /// The character at an index that lies within the text.
    fn character(&self, heap: &Heap, index: usize) -> char {
        match self {
            Indexed::Ascii(text) => char::from(text.as_bytes()[index]),
            Indexed::Wide(text, offsets) => {
                text[offsets[index]..].chars().next().unwrap_or_default()
            }
            Indexed::OnHeap(string, _) => heap.string_character(*string, index),
        }
    }

    /// The positions in `starts` at which `part` starts, overlapping ones included.
    fn occurrences(&self, heap: &Heap, part: &str, starts: Range<usize>) -> Vec<usize> {
        let starts = starts.start..starts.end.min(self.length() + 1);
        let Some(first) = part.chars().next() else { return starts.collect() };
        let end = (starts.end - 1 + part.chars().count()).min(self.length());
        let text = self.part(heap, starts.start..end).unwrap_or_default();
        let find = |from: usize| Some(from + text[from..].find(part)?);
        let (mut counted, mut position) = (0, starts.start);
        std::iter::successors(find(0), |&found| find(found + first.len_utf8()))
            .map(|offset| {
                position += text[std::mem::replace(&mut counted, offset)..offset].chars().count();
                position
            })
            .collect()
    }
}

/// Uses the text of an atom that is short and all ASCII, which needs no index.
#[inline(always)]
fn with_plain_atom<T>(term: Cell, using: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    let passing = term.passing_text();
    let text = match &passing {
        Some(text) => text,
        None => term.as_atom().filter(|_| term != Cell::NIL)?.text(),
    };
    if text.len() <= LONG_BYTES && text.is_ascii() { using(text) } else { None }
}

fn atom_length(
    machine: &mut Machine,
    arguments @ &[atom, length, ..]: &Arguments,
) -> Fallible<bool> {
    if length.is_variable()
        && let Some(count) = with_plain_atom(atom, |text| Some(text.len()))
    {
        return machine.unify(length, Cell::count(count));
    }
    if !machine.heap.dialect.checks_strictly() {
        return text_length(machine, arguments);
    }
    let whole = Indexed::of(machine, atom, |machine, atom| machine.atom_text(atom, "atom"))?;
    position(machine, length)?;
    machine.unify(length, Cell::count(whole.length()))
}

fn text_length(machine: &mut Machine, &[text, length, ..]: &Arguments) -> Fallible<bool> {
    let whole = Indexed::of(machine, text, Machine::text)?;
    if !matches!(machine.heap.kind(length), Kind::Variable | Kind::Integer) {
        return Err(Error::Type("integer", length));
    }
    machine.unify(length, Cell::count(whole.length()))
}

/// A count of characters, if it is known.
fn position(machine: &Machine, term: Cell) -> Fallible<Option<usize>> {
    if term.is_variable() {
        return Ok(None);
    }
    match term.as_small().map_or_else(|| machine.integer(term), Ok)? {
        count @ 0.. => Ok(Some(as_size(count))),
        _ => Err(Error::Domain("not_less_than_zero", term)),
    }
}

fn text_code(machine: &mut Machine, &[index, text, code, ..]: &Arguments) -> Fallible<bool> {
    let Some(end @ 1..) = position(machine, index)? else { return Ok(false) };
    let whole = Indexed::of(machine, text, Machine::text)?;
    let found = (end <= whole.length()).then(|| whole.character(&machine.heap, end - 1));
    found.map_or(Ok(false), |found| machine.unify(code, Cell::count(found as usize)))
}

fn any_text(machine: &Machine, term: Cell) -> Fallible<Text> {
    machine.atomic_text(term, "text")
}

fn slice(
    machine: &mut Machine,
    &[kind, text, before, length, part, ..]: &Arguments,
) -> Fallible<bool> {
    let kind = if kind == Cell::atom(atoms::ATOM) { TextAs::Atom } else { TextAs::String };
    let (start, end) = (before.as_count(), before.as_count() + length.as_count());
    if (kind, end) == (TextAs::Atom, start + 1)
        && part.is_variable()
        && let Some(only) = with_plain_atom(text, |whole| whole.as_bytes().get(start).copied())
    {
        return machine.unify(part, Cell::atom(Atom::from_char(only.into())));
    }
    let unify = |whole: &str| Some(machine.unify_text(part, whole.get(start..end)?, kind));
    if let Some(outcome) = with_plain_atom(text, unify) {
        return outcome;
    }
    let whole = Indexed::of(machine, text, any_text)?;
    if end == start + 1 && end <= whole.length() {
        let character = whole.character(&machine.heap, start);
        return machine.unify_text(part, character.encode_utf8(&mut [0; 4]), kind);
    }
    let found = whole.part(&machine.heap, start..end);
    found.map_or(Ok(false), |found| machine.unify_text(part, &found, kind))
}

/// Looks through ever longer stretches, so that a first match costs no more than its distance.
fn next_occurrences(
    machine: &mut Machine,
    &[text, part, from, starts, next, ..]: &Arguments,
) -> Fallible<bool> {
    let (whole, part) = (Indexed::of(machine, text, any_text)?, any_text(machine, part)?);
    let (mut from, mut stretch) = (machine.natural(from)?, LONG_BYTES + part.len());
    let mut found = Vec::new();
    while found.is_empty() && from <= whole.length() {
        found = whole.occurrences(&machine.heap, &part, from..from + stretch);
        (from, stretch) = (from + stretch, stretch * 2);
    }
    let found = machine.heap.list(found.into_iter().map(Cell::count));
    let rest = if from > whole.length() { Cell::NIL } else { Cell::count(from) };
    Ok(machine.heap.unify(starts, found) && machine.heap.unify(next, rest))
}

fn text_part(
    machine: &mut Machine,
    &[kind, text, before, length, after, part, left, ..]: &Arguments,
) -> Fallible<bool> {
    let expected = machine.atom(kind)?.text();
    let kind = if expected == "atom" { TextAs::Atom } else { TextAs::String };
    let whole = Indexed::of(machine, text, |machine, text| {
        machine.optional_text(text, kind, expected)?.ok_or(Error::Instantiation)
    })?;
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
            let choices = match sought.map(|sought| sought.chars().count()) {
                Some(size) => machine.heap.term("search", &[size, total].map(Cell::count)),
                None => machine.heap.term("any", &[Cell::count(total)]),
            };
            return machine.unify(left, choices);
        }
    };
    let Some(range) = range else { return Ok(false) };
    let Some(found) = whole.part(&machine.heap, range.clone()) else { return Ok(false) };
    let counts = [(before, range.start), (length, range.len()), (after, total - range.end)];
    Ok(counts.into_iter().all(|(term, count)| machine.heap.unify(term, Cell::count(count)))
        && machine.heap.unify(left, Cell::NIL)
        && sought
            .map_or_else(|| machine.unify_text(part, &found, kind), |text| Ok(text == found))?)
}

fn sub_atom_icasechk(
    machine: &mut Machine,
    &[atom, start, part, ..]: &Arguments,
) -> Fallible<bool> {
    let (exact, part, wanted) =
        (machine.text(atom)?, machine.text(part)?, position(machine, start)?);
    let folded = exact.chars().map(super::characters::to_lower).collect();
    let first = [exact, folded]
        .into_iter()
        .flat_map(|text| Indexed::new(text).occurrences(&machine.heap, &part, 0..usize::MAX))
        .filter(|&found| wanted.is_none_or(|wanted| wanted == found))
        .min();
    first.map_or(Ok(false), |found| machine.unify(start, Cell::count(found)))
}
