//! Lists of options, such as `[quoted(true)]`.

use crate::term::{Atom, Cell, Error, Fallible, atoms};
use crate::world::Machine;

pub struct Setting {
    pub name: &'static str,
    pub value: Cell,
    term: Cell,
    /// What a domain error calls this family of options.
    domain: &'static str,
    is_strict: bool,
}

pub fn settings(machine: &Machine, list: Cell, domain: &'static str) -> Fallible<Vec<Setting>> {
    machine.list(list)?.into_iter().map(|term| Setting::read(machine, term, domain)).collect()
}

impl Setting {
    pub fn read(machine: &Machine, term: Cell, domain: &'static str) -> Fallible<Setting> {
        let heap = &machine.heap;
        let is_strict = heap.dialect.checks_strictly();
        let (name, value) = match (heap.functor(term), heap.unwrap(term, atoms::EQUALS)) {
            (Some(functor), _) if functor.arity() == 1 => (functor.name(), heap.argument(term, 0)),
            (_, Some([name, value])) if !is_strict => (machine.atom(name)?, value),
            (Some(functor), _) if functor.arity() == 0 && !is_strict => {
                (functor.name(), Cell::atom(atoms::TRUE))
            }
            _ if is_strict && !term.is_variable() => return Err(Error::Domain(domain, term)),
            _ => return Err(Error::expected("option", term)),
        };
        Ok(Setting { name: name.text(), value, term, domain, is_strict })
    }

    pub fn invalid(&self) -> Error {
        if self.value.is_variable() { Error::Instantiation } else { self.unsupported() }
    }

    /// The error for an option that would have no effect, which must never pass in silence.
    pub fn unsupported(&self) -> Error {
        match self.term.is_compound() {
            true => Error::Domain(self.domain, self.term),
            false => Error::Type("option", self.term),
        }
    }

    /// The error for a bad value: the standard's, or else SWI-Prolog's `lenient` one.
    pub fn refuse(&self, lenient: Error) -> Error {
        if self.is_strict || self.value.is_variable() { self.invalid() } else { lenient }
    }

    /// The value's text, which is empty unless it is an atom.
    pub fn word(&self) -> &'static str {
        self.value.as_atom().map_or("", Atom::text)
    }

    pub fn flag(&self) -> Fallible<bool> {
        match self.word() {
            "true" => Ok(true),
            "false" => Ok(false),
            word @ ("on" | "off") if !self.is_strict => Ok(word == "on"),
            _ => Err(self.refuse(Error::Type("bool", self.value))),
        }
    }

    /// The error for a value that is not one of this option's words.
    pub fn bad_word(&self) -> Error {
        self.refuse(Error::Domain(self.name, self.value))
    }
}
