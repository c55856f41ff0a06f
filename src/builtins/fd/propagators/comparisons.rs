//! Constraints that compare two variables.

use crate::builtins::fd::domain::Domain;
use crate::builtins::fd::int::Int;
use crate::builtins::fd::store::{Narrowed, Store, require};
use crate::term::{Cell, atoms};

impl Store<'_> {
    /// The value of an argument that is always an integer.
    pub(super) fn constant(&self, term: Cell) -> Int {
        self.value(term).unwrap_or(Int::ZERO)
    }

    #[inline(always)]
    pub(super) fn differs(&mut self, propagator: Cell) -> Narrowed {
        let [x, y, offset] = self.arguments(propagator);
        // It is not worth retiring the propagator: its one other waking costs less than that.
        match (x.as_small(), y.as_small(), offset.as_small()) {
            (Some(x), _, Some(offset)) => self.remove(y, x - offset),
            (_, Some(y), Some(offset)) => self.remove(x, y + offset),
            _ => self.keep_different(propagator, x, y, &self.constant(offset)),
        }
    }

    /// Keeps `x` from being `y + offset`.
    pub(super) fn keep_different(
        &mut self,
        propagator: Cell,
        x: Cell,
        y: Cell,
        offset: &Int,
    ) -> Narrowed {
        match (self.value(x), self.value(y)) {
            (Some(x), _) => self.exclude(y, &(&x - offset))?,
            (_, Some(y)) => self.exclude(x, &(&y + offset))?,
            _ if x == y => require(*offset != Int::ZERO)?,
            _ if *offset == Int::ZERO && self.equality(x, y) == Some(false) => {}
            _ => return Ok(()),
        }
        self.retire(propagator);
        Ok(())
    }

    #[inline]
    pub(super) fn at_most(&mut self, propagator: Cell) -> Narrowed {
        let [x, y, offset] = self.arguments(propagator);
        self.keep_at_most(propagator, x, y, offset)
    }

    /// Keeps `x` at most `y + offset`.
    #[inline]
    pub(super) fn keep_at_most(
        &mut self,
        propagator: Cell,
        x: Cell,
        y: Cell,
        offset: Cell,
    ) -> Narrowed {
        let is_entailed = if x == y {
            require(self.constant(offset).sign() >= 0).map(|()| true)?
        } else if let (Some(left), Some(right), Some(offset)) =
            (self.span(x), self.span(y), offset.as_small())
        {
            if left.max > right.max + offset {
                self.clamp(x, left.min, right.max + offset)?;
            }
            if right.min < left.min - offset {
                self.clamp(y, left.min - offset, right.max)?;
            }
            left.max <= right.min + offset || left.is_fixed() || right.is_fixed()
        } else {
            let (left, right, offset) = (self.bounds(x), self.bounds(y), self.constant(offset));
            self.confine(x, &Int::Inf, &(&right.1 + &offset))?;
            self.confine(y, &(&left.0 - &offset), &Int::Sup)?;
            self.bounds(x).1 <= &self.bounds(y).0 + &offset
        };
        if is_entailed {
            self.retire(propagator);
        }
        Ok(())
    }

    pub(super) fn distance_differs(&mut self, propagator: Cell) -> Narrowed {
        let [x, y, distance] = self.arguments(propagator);
        let (known, other) = if x.is_variable() { (y, x) } else { (x, y) };
        if let (Some(known), Some(distance)) = (known.as_small(), distance.as_small()) {
            self.remove(other, known - distance)?;
            return self.remove(other, known + distance);
        }
        let Some(known) = self.value(known) else {
            return require(x != y || distance != Cell::ZERO);
        };
        self.exclude(other, &(&known - &self.constant(distance)))?;
        self.exclude(other, &(&known + &self.constant(distance)))
    }

    pub(super) fn distance_at_least(&mut self, propagator: Cell) -> Narrowed {
        let [x, y, distance] = self.arguments(propagator);
        require(x != y)?;
        let (known, other) = if x.is_variable() { (y, x) } else { (x, y) };
        let Some(centre) = self.value(known) else { return Ok(()) };
        let reach = &self.constant(distance) - 1;
        self.retire(propagator);
        self.restrict(other, &Domain::between(&centre - &reach, &centre + &reach).complement())
    }

    /// Whether two dereferenced terms are equal, if their bounds or a value already decide it.
    #[inline]
    pub(super) fn equality(&self, x: Cell, y: Cell) -> Option<bool> {
        let may_meet = match (x.is_variable(), y.is_variable()) {
            _ if x == y => return Some(true),
            (false, false) => return Some(self.value(x) == self.value(y)),
            (true, false) => self.allows(x, y),
            (false, true) => self.allows(y, x),
            (true, true) => {
                let (left, right) = (self.bounds(x), self.bounds(y));
                left.0 <= right.1 && right.0 <= left.1
            }
        };
        (!may_meet).then_some(false)
    }

    pub(super) fn compares(&mut self, propagator: Cell) -> Narrowed {
        let [x, y, order] = self.arguments(propagator);
        let (left, right) = (self.bounds(x), self.bounds(y));
        let found = match self.equality(x, y) {
            Some(true) => atoms::EQUALS,
            _ if left.1 < right.0 => atoms::LESS,
            _ if left.0 > right.1 => atoms::GREATER,
            _ => return Ok(()),
        };
        self.retire(propagator);
        self.unify(order, Cell::atom(found))
    }

    pub(super) fn precedes(&mut self, propagator: Cell) -> Narrowed {
        let [firsts, seconds] = self.arguments(propagator);
        let mut pairs = self.heap().arguments(firsts).zip(self.heap().arguments(seconds));
        let deciding = pairs.find(|&(x, y)| x.is_variable() || self.equality(x, y) != Some(true));
        drop(pairs);
        if let Some((x, y)) = deciding {
            self.confine(x, &Int::Inf, &self.bounds(y).1)?;
            self.confine(y, &self.bounds(x).0, &Int::Sup)?;
        }
        if deciding.is_none_or(|(x, y)| self.bounds(x).1 < self.bounds(y).0) {
            self.retire(propagator);
        }
        Ok(())
    }
}
