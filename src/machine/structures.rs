//! The steps that build terms and take them apart.

use super::Machine;
use crate::compile::{Argument, Register};
use crate::term::{Cell, Functor, Kind, Pace, Paced, Tag, require};

/// A compound term that is being built or taken apart. It is a list cell if it has no header.
#[derive(Clone, Copy)]
pub(super) struct Shape<'a> {
    pub header: Option<Functor>,
    pub arguments: &'a [Argument],
    /// Where the step is made for two arguments: a bit for each that is new.
    pub fresh: Option<u8>,
}

impl Shape<'_> {
    /// Visits each argument's index and register, and tells whether it is new.
    #[inline(always)]
    fn each(self, mut visit: impl FnMut(usize, Register, bool) -> Paced) -> Paced {
        if let Some(fresh) = self.fresh {
            visit(0, self.arguments[0].register, fresh & 1 != 0)?;
            return visit(1, self.arguments[1].register, fresh & 2 != 0);
        }
        for index in 0..self.arguments.len() {
            visit(index, self.arguments[index].register, self.arguments[index].is_fresh)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn tag(self) -> Tag {
        if self.header.is_some() { Tag::Structure } else { Tag::List }
    }
}

impl<W> Machine<W> {
    #[inline(always)]
    pub(super) fn get(&self, register: Register) -> Cell {
        self.registers[usize::from(register)]
    }

    /// The register's term, dereferenced.
    #[inline(always)]
    pub(super) fn term(&self, register: Register) -> Cell {
        self.heap.deref(self.get(register))
    }

    #[inline(always)]
    pub(super) fn set(&mut self, register: Register, value: Cell) {
        self.registers[usize::from(register)] = value;
    }

    /// The register's value, or the unbound variable that it leads to.
    #[inline(always)]
    pub(super) fn value(&self, pace: Pace, register: Register) -> Paced<Result<Cell, Cell>> {
        self.heap.follow(pace, self.get(register))
    }

    /// [`Machine::term`], at any pace.
    #[inline(always)]
    pub(super) fn term_at(&self, pace: Pace, register: Register) -> Paced<Cell> {
        self.value(pace, register).map(|(Ok(term) | Err(term))| term)
    }

    #[inline(always)]
    pub(super) fn kind_at(&self, pace: Pace, register: Register) -> Paced<Kind> {
        let term = self.term_at(pace, register)?;
        if term.is(Tag::Boxed) {
            pace.slow_down()?;
        }
        Ok(self.heap.kind(term))
    }

    #[inline(always)]
    pub(super) fn put_variable(&mut self, pace: Pace, to: Register) -> Paced {
        let variable = Cell::variable(self.heap.top());
        pace.push(&mut self.heap.cells, variable).map(|()| self.set(to, variable))
    }

    #[inline(always)]
    pub(super) fn get_constant(&mut self, pace: Pace, from: Register, constant: Cell) -> Paced {
        match self.value(pace, from)? {
            Ok(value) => require(value == constant),
            Err(variable) => self.heap.bind_at(pace, variable, constant),
        }
    }

    /// Builds a term, and binds the variable to it if there is one.
    #[inline(always)]
    pub(super) fn put_compound(
        &mut self,
        pace: Pace,
        shape: Shape,
        variable: Option<Cell>,
    ) -> Paced<Cell> {
        let (top, first) = (self.heap.top(), usize::from(shape.header.is_some()));
        // After this check, the compiler drops those of the pushes.
        if pace == Pace::Hasty && top + first + shape.arguments.len() > self.heap.cells.capacity() {
            pace.slow_down()?;
        }
        let term = Cell::pointer(shape.tag(), top);
        if let Some(variable) = variable {
            self.heap.bind_at(pace, variable, term)?;
        }
        if let Some(header) = shape.header {
            pace.push(&mut self.heap.cells, header.cell())?;
        }
        shape.each(
            #[inline(always)]
            |index, register, is_fresh| {
                if is_fresh {
                    self.set(register, Cell::variable(top + first + index));
                }
                pace.push(&mut self.heap.cells, self.registers[usize::from(register)])
            },
        )?;
        Ok(term)
    }

    #[inline(always)]
    pub(super) fn get_compound(&mut self, pace: Pace, from: Register, shape: Shape) -> Paced {
        let mut term = self.get(from);
        if !term.is(shape.tag()) {
            match self.heap.follow(pace, term)? {
                Ok(value) => term = require(value.is(shape.tag())).map(|()| value)?,
                Err(variable) => return self.put_compound(pace, shape, Some(variable)).map(drop),
            }
        }
        if let Some(header) = shape.header {
            require(header.cell() == self.heap.cell(pace, term.address())?)?;
        }
        let first = term.address() + usize::from(shape.header.is_some());
        // No register is set until the step can no longer be started again.
        shape.each(
            #[inline(always)]
            |index, register, is_fresh| match is_fresh {
                true => Ok(()),
                false => self.heap.unify_at(
                    pace,
                    self.get(register),
                    self.heap.cell(pace, first + index)?,
                ),
            },
        )?;
        let cells = pace.sure(self.heap.cells.get(first..first + shape.arguments.len()))?;
        shape.each(
            #[inline(always)]
            |index, register, is_fresh| {
                if is_fresh {
                    self.registers[usize::from(register)] = cells[index];
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    pub(super) fn load_argument(
        &mut self,
        pace: Pace,
        to: Register,
        position: Register,
        from: Register,
    ) -> Paced<bool> {
        let (position, term) = (self.term_at(pace, position)?, self.term_at(pace, from)?);
        let (first, arity) = match position.is(Tag::Int) {
            true if term.is(Tag::Structure) => {
                (term.address() + 1, self.heap.cell(pace, term.address())?.as_header().arity())
            }
            true if term.is(Tag::List) => (term.address(), 2),
            _ => return Ok(false),
        };
        let index = position.unpacked().wrapping_sub(1);
        require(index < arity as u64)?;
        self.set(to, self.heap.cell(pace, first + index as usize)?);
        Ok(true)
    }

    #[inline(always)]
    pub(super) fn load_functor(
        &mut self,
        pace: Pace,
        name: Register,
        arity: Register,
        from: Register,
    ) -> Paced<bool> {
        let Ok(term) = self.value(pace, from)? else { return Ok(false) };
        let functor = term.is_compound().then(|| self.heap.functor(term)).flatten();
        self.set(name, functor.map_or(term, |functor| Cell::atom(functor.name())));
        self.set(arity, Cell::count(functor.map_or(0, Functor::arity)));
        Ok(true)
    }

    #[inline(always)]
    pub(super) fn are_identical(
        &mut self,
        pace: Pace,
        left: Register,
        right: Register,
    ) -> Paced<bool> {
        let (left, right) = (self.term_at(pace, left)?, self.term_at(pace, right)?);
        if left == right || !left.has_parts() || !right.has_parts() {
            return Ok(left == right);
        }
        pace.slow_down()?;
        Ok(self.heap.compare(left, right).is_eq())
    }
}
