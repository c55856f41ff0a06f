//! Constraints whose truth is a variable that is 0 or 1, and the connectives between those.

use crate::builtins::fd::domain::Domain;
use crate::builtins::fd::int::Int;
use crate::builtins::fd::store::{Narrowed, Store, require};
use crate::term::Cell;

const TRUE: Cell = Cell::count(1);

impl Store<'_> {
    #[inline]
    fn decide(&mut self, propagator: Cell, truth: Cell, holds: bool) -> Narrowed {
        self.retire(propagator);
        self.remove(truth, i64::from(!holds))
    }

    pub(super) fn is_equal(&mut self, propagator: Cell) -> Narrowed {
        self.reflect_equality(propagator, true)
    }

    pub(super) fn is_different(&mut self, propagator: Cell) -> Narrowed {
        self.reflect_equality(propagator, false)
    }

    #[inline]
    fn reflect_equality(&mut self, propagator: Cell, if_equal: bool) -> Narrowed {
        let [x, y, truth] = self.arguments(propagator);
        if truth.is_variable() {
            let Some(is_equal) = self.equality(x, y) else { return Ok(()) };
            self.decide(propagator, truth, is_equal == if_equal)
        } else if (truth == TRUE) == if_equal {
            self.retire(propagator);
            self.equate(x, y)
        } else {
            self.keep_different(propagator, x, y, &Int::ZERO)
        }
    }

    pub(super) fn is_at_least(&mut self, propagator: Cell) -> Narrowed {
        let [x, y, truth] = self.arguments(propagator);
        if truth == TRUE {
            return self.keep_at_most(propagator, y, x, Cell::ZERO);
        } else if !truth.is_variable() {
            let minus_one = self.machine.heap.integer(-1);
            return self.keep_at_most(propagator, x, y, minus_one);
        }
        let (always, never) = match (self.span(x), self.span(y)) {
            (Some(left), Some(right)) => (left.min >= right.max, left.max < right.min),
            _ => {
                let (left, right) = (self.bounds(x), self.bounds(y));
                (left.0 >= right.1, left.1 < right.0)
            }
        };
        if always || never || x == y { self.decide(propagator, truth, !never) } else { Ok(()) }
    }

    pub(super) fn is_in(&mut self, propagator: Cell) -> Narrowed {
        let [x, set, truth] = self.arguments(propagator);
        let set = self.checked(Domain::read(self.heap(), set))?;
        if !truth.is_variable() {
            self.retire(propagator);
            return self.restrict(x, &if truth == TRUE { set } else { set.complement() });
        }
        let own = self.domain(x);
        match own.intersection(&set) {
            common if common.is_empty() => self.decide(propagator, truth, false),
            common if common == own => self.decide(propagator, truth, true),
            _ => Ok(()),
        }
    }

    pub(super) fn connective(&mut self, propagator: Cell) -> Narrowed {
        /// For P and for Q, the rows of a truth table in which it is 1.
        const ROWS: [usize; 2] = [0b1100, 0b1010];
        let [p, q, truth, table] = self.arguments(propagator);
        let columns = [(p, ROWS[0]), (q, ROWS[1]), (truth, table.as_count())];
        let rows = columns.iter().fold(0b1111, |rows, &(term, ones)| match term {
            TRUE => rows & ones,
            Cell::ZERO => rows & !ones,
            _ => rows,
        });
        let mut open = [(p, 0); 3];
        let mut count = 0;
        for (term, ones) in columns {
            match rows & ones {
                0 => self.remove(term, 1)?,
                ones if ones == rows => self.remove(term, 0)?,
                ones => (open[count], count) = ((term, ones), count + 1),
            }
        }
        require(rows != 0)?;
        match open[..count] {
            [(first, ones), (second, same)] if ones == same => {
                self.retire(propagator);
                return self.alias(first, second);
            }
            _ if rows.count_ones() == 1 << count => self.retire(propagator),
            _ => {}
        }
        Ok(())
    }
}
