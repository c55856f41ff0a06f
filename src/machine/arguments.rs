//! Reads a built-in's arguments, raising the standard errors for those that do not fit.

use super::Machine;
use crate::compile::MAX_PREDICATE_ARITY;
use crate::term::{Atom, Cell, Error, Fallible, Functor, Kind, Number, as_size, atoms};

impl Error {
    /// The error for a term that is not of the expected type, or has no value yet.
    pub fn expected(kind: &'static str, found: Cell) -> Error {
        if found.is_variable() { Error::Instantiation } else { Error::Type(kind, found) }
    }
}

impl<W> Machine<W> {
    pub fn atom(&self, term: Cell) -> Fallible<Atom> {
        term.as_atom().ok_or_else(|| Error::expected("atom", term))
    }

    pub fn integer(&self, term: Cell) -> Fallible<i64> {
        match self.heap.as_number(term) {
            Some(Number::Int(value)) => Ok(value),
            Some(Number::Big(_)) => Err(Error::Representation("int64_t")),
            _ => Err(Error::expected("integer", term)),
        }
    }

    /// An integer that is not negative.
    pub fn natural(&self, term: Cell) -> Fallible<usize> {
        match self.integer(term)? {
            count @ 0.. => Ok(as_size(count)),
            _ if self.heap.dialect.checks_strictly() => {
                Err(Error::Domain("not_less_than_zero", term))
            }
            _ => Err(Error::Type("not_less_than_zero", term)),
        }
    }

    /// The name and arity of an atom or a compound term.
    pub fn callable(&self, term: Cell) -> Fallible<Functor> {
        self.heap.functor(term).ok_or_else(|| Error::expected("callable", term))
    }

    /// The elements of a proper list.
    pub fn list(&self, term: Cell) -> Fallible<Vec<Cell>> {
        match self.heap.skip_list(term) {
            (length, Cell::NIL) => {
                // Whoever asks is about to make something as large as the list again.
                self.reserve(length.saturating_mul(4 * size_of::<Cell>()))?;
                Ok(self.heap.first_items(term, length).collect())
            }
            (_, tail) if self.heap.kind(tail) == Kind::Variable => Err(Error::Instantiation),
            _ => Err(Error::Type("list", term)),
        }
    }

    /// Checks that a term is a list, or could become one.
    pub fn partial_list(&self, term: Cell) -> Fallible<()> {
        let tail = self.heap.skip_list(term).1;
        if tail == Cell::NIL || tail.is_variable() {
            Ok(())
        } else {
            Err(Error::Type("list", term))
        }
    }

    /// Makes a goal run where the `$` predicates are visible and the user's are not.
    pub fn in_system(&mut self, goal: Cell) -> Cell {
        self.heap.compound(atoms::COLON, &[Cell::atom(atoms::SYSTEM), goal])
    }

    /// Reads `Name/Arity`, or `Name//Arity` for a grammar rule.
    pub fn read_indicator(&self, term: Cell) -> Fallible<Functor> {
        let parts = |name, more| Some((self.heap.unwrap(term, Atom::new(name))?, more));
        let ([name, arity], more) = (parts("/", 0).or_else(|| parts("//", 2)))
            .ok_or_else(|| Error::expected("predicate_indicator", term))?;
        if name.is_variable() {
            return Err(Error::Instantiation);
        }
        match self.natural(arity)? + more {
            arity @ ..=MAX_PREDICATE_ARITY => Ok(Functor::new(self.atom(name)?, arity)),
            _ => Err(Error::Representation("max_procedure_arity")),
        }
    }

    /// Splits `Module:Term`. Without a prefix, the module is the caller's.
    pub fn in_module(&self, term: Cell) -> (Atom, Cell) {
        self.heap.strip_module(self.context_module, term)
    }
}
