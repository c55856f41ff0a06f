//! Reads text from a built-in's arguments, whatever kind of term holds it.

use std::borrow::Cow;

use crate::syntax::{Ending, Read, TextAs, WriteOptions, integer_value, parse_number};
use crate::syntax::{try_number_text, try_read_term, try_write_term};
use crate::term::{Atom, Cell, Error, Fallible, Number, Tag};
use crate::world::Machine;

/// A lasting atom lends its text for ever; any other term's is a copy.
pub type Text = Cow<'static, str>;

impl Machine {
    /// The text of an atom, string, number, or list of codes or characters. `[]` is empty.
    pub fn text(&self, term: Cell) -> Fallible<Text> {
        match term == Cell::NIL || term.is(Tag::List) {
            true => self.list_text(term).map(Cow::Owned),
            false => self.atomic_text(term, "text"),
        }
    }

    /// The text of an atom, string or number. `expected` is the type that an error names.
    pub fn atomic_text(&self, term: Cell, expected: &'static str) -> Fallible<Text> {
        if term == Cell::NIL && !self.heap.dialect.has_empty_list_as_atom() {
            return Err(Error::Type(expected, term));
        }
        if let Some(text) = term.passing_text() {
            return Ok(Cow::Owned(text.to_string()));
        } else if let Some(atom) = term.as_atom() {
            return Ok(Cow::Borrowed(atom.text()));
        }
        let text = match self.heap.as_number(term) {
            Some(number) => try_number_text(&number, &mut || self.limits.check_clock())?,
            None => self.heap.as_string(term).ok_or_else(|| Error::expected(expected, term))?,
        };
        Ok(Cow::Owned(text))
    }

    /// The text of a string, or of a list of codes or of characters.
    pub fn list_text(&self, term: Cell) -> Fallible<String> {
        if let Some(text) = self.heap.as_string(term) {
            return Ok(text);
        }
        if let Some(text) = self.short_list_text(term) {
            return Ok(text);
        }
        let items = self.list(term)?;
        let has_chars = items.first().and_then(|first| first.as_atom()?.as_char()).is_some();
        let read = if has_chars { Machine::character } else { Machine::character_code };
        items.into_iter().map(|item| read(self, item)).collect()
    }

    /// The text of a list in one pass. `None` leaves an odd or very long list to the careful way.
    fn short_list_text(&self, mut list: Cell) -> Option<String> {
        let has_codes = self.heap.as_cons(list)?.0.as_small().is_some();
        let mut text = String::with_capacity(64);
        while let Some((item, rest)) = self.heap.as_cons(list).filter(|_| text.len() < 1 << 16) {
            text.push(match has_codes {
                true => char::from_u32(item.as_small()?.try_into().ok()?)?,
                false => item.as_atom()?.as_char()?,
            });
            list = rest;
        }
        (list == Cell::NIL).then_some(text)
    }

    /// What a program writes for a term. Ctrl-C and time limits are noticed on the way.
    pub fn term_text(&mut self, term: Cell, options: &WriteOptions) -> Fallible<String> {
        let check = &mut || self.limits.check_clock();
        try_write_term(&mut self.heap, term, &self.world.syntax, options, check)
    }

    /// Reads a term for a program. Ctrl-C and time limits are noticed inside a huge integer.
    pub fn read_term(&self, text: &str, offset: usize, ending: Ending) -> Fallible<Option<Read>> {
        let convert = |digits, radix| self.long_integer(digits, radix);
        try_read_term(text, offset, &self.world.syntax, ending, &convert)
    }

    /// Likewise reads a whole text as a number.
    pub fn read_number(&self, text: &str) -> Fallible<Option<Number>> {
        parse_number(text, self.heap.dialect, &|digits, radix| self.long_integer(digits, radix))
    }

    fn long_integer(&self, digits: String, radix: u32) -> Fallible<Option<Number>> {
        self.limits.compute(true, move || integer_value(&digits, radix))
    }

    /// An atom of one character.
    pub fn character(&self, term: Cell) -> Fallible<char> {
        term.as_atom().and_then(Atom::as_char).ok_or_else(|| Error::expected("character", term))
    }

    pub fn character_code(&self, term: Cell) -> Fallible<char> {
        let character = term.as_small().and_then(|code| char::from_u32(code.try_into().ok()?));
        match character {
            Some(character) => Ok(character),
            None if self.heap.dialect.checks_strictly() => {
                self.integer(term).and(Err(Error::Representation("character_code")))
            }
            None => Err(Error::expected("character_code", term)),
        }
    }

    /// Builds text as an atom, a string or a list, within the memory limit.
    pub fn new_text(&mut self, text: &str, kind: TextAs) -> Fallible<Cell> {
        match kind {
            // The check at the next call is soon enough for a few cells.
            TextAs::Codes | TextAs::Chars | TextAs::String if text.len() < 256 => {}
            TextAs::Atom if text.len() == 1 => {
                return Ok(Cell::atom(Atom::from_char(text.as_bytes()[0].into())));
            }
            TextAs::Codes | TextAs::Chars => self.reserve_heap(text.len().saturating_mul(2))?,
            TextAs::String => self.reserve_heap(text.len() / 5)?,
            TextAs::Atom if text == "[]" => {}
            TextAs::Atom => {
                self.reserve(text.len())?;
                self.note_stored(text.len());
                return Ok(Cell::passing_atom(text));
            }
        }
        Ok(kind.build(text, &mut self.heap))
    }

    /// Binds a variable to text of the given kind. A term that has a value already need only
    /// spell the same, so `"12"` matches `'12'` and `12`.
    pub fn unify_text(&mut self, term: Cell, text: &str, kind: TextAs) -> Fallible<bool> {
        let term = self.heap.deref(term);
        if !(term.is_variable() || self.heap.dialect.checks_strictly())
            && let Ok(given) = self.text(term)
        {
            return Ok(given == text);
        }
        let built = self.new_text(text, kind)?;
        self.unify(term, built)
    }

    /// As [`Machine::atomic_text`], for an argument that the standard requires to be an atom.
    pub fn atom_text(&self, term: Cell, expected: &'static str) -> Fallible<Text> {
        match self.heap.dialect.checks_strictly() {
            true => Ok(Cow::Borrowed(self.atom(term)?.text())),
            false => self.atomic_text(term, expected),
        }
    }

    /// The text of an argument that must be atomic if it has a value. Only an argument of
    /// the `Atom` kind is held to the standard.
    pub fn optional_text(
        &self,
        term: Cell,
        kind: TextAs,
        expected: &'static str,
    ) -> Fallible<Option<Text>> {
        match kind {
            _ if term.is_variable() => Ok(None),
            TextAs::Atom => self.atom_text(term, expected).map(Some),
            _ => self.atomic_text(term, expected).map(Some),
        }
    }
}
