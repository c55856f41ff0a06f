//! The functions `abs`, `min` and `max`, and any function whose arguments are known.

use crate::builtins::fd::domain::Domain;
use crate::builtins::fd::int::Int;
use crate::builtins::fd::store::{Narrowed, Store, require};
use crate::term::Cell;
use crate::term::arithmetic::Binary;

impl Store<'_> {
    /// The value of a function of two integers. It fails where there is none, as for `1 // 0`.
    pub fn apply(&mut self, function: Binary, x: Cell, y: Cell) -> Narrowed<Cell> {
        if let (Some(x), Some(y)) = (x.as_small(), y.as_small())
            && let Some(value) = function.apply_small(x, y)
        {
            return Ok(self.machine.heap.integer(value));
        }
        let (x, y) = (self.admit(x)?, self.admit(y)?);
        require(match function {
            Binary::Quotient | Binary::Div | Binary::Mod | Binary::Rem => y != Cell::ZERO,
            Binary::IntegerPower => {
                self.constant(y).sign() >= 0 || self.constant(x).abs() == Int::ONE
            }
            _ => true,
        })?;
        let expression = self.machine.heap.term(function.name(), &[x, y]);
        self.evaluate(expression)
    }

    pub fn evaluate(&mut self, expression: Cell) -> Narrowed<Cell> {
        let value = self.machine.evaluate_to_cell(expression);
        self.checked(value)
    }

    /// Finishes a function whose two arguments are known.
    pub(super) fn conclude(
        &mut self,
        propagator: Cell,
        function: Binary,
        [x, y, z]: [Cell; 3],
    ) -> Narrowed {
        self.retire(propagator);
        let value = self.apply(function, x, y)?;
        self.equate(z, value)
    }

    pub(super) fn evaluates(&mut self, propagator: Cell) -> Narrowed {
        let [expression, z] = self.arguments(propagator);
        if self.heap().arguments(expression).any(|operand| self.value(operand).is_none()) {
            return Ok(());
        }
        self.retire(propagator);
        let value = self.evaluate(expression)?;
        self.equate(z, value)
    }

    pub(super) fn absolute(&mut self, propagator: Cell) -> Narrowed {
        let [x, z] = self.arguments(propagator);
        if let Some(value) = self.value(x) {
            self.retire(propagator);
            return self.fix(z, &value.abs());
        }
        let own = self.domain(x);
        let natural = Domain::between(Int::ZERO, Int::Sup);
        self.restrict(z, &own.union(&own.negated()).intersection(&natural))?;
        if self.value(z).is_some() {
            self.retire(propagator);
        }
        let sizes = self.domain(z);
        self.restrict(x, &sizes.union(&sizes.negated()))
    }

    pub(super) fn minimum(&mut self, propagator: Cell) -> Narrowed {
        self.extreme(propagator, Binary::Min)
    }

    pub(super) fn maximum(&mut self, propagator: Cell) -> Narrowed {
        self.extreme(propagator, Binary::Max)
    }

    /// Two other propagators keep the result on the right side of each argument.
    fn extreme(&mut self, propagator: Cell, function: Binary) -> Narrowed {
        let [x, y, z] = self.arguments(propagator);
        if !x.is_variable() && !y.is_variable() {
            return self.conclude(propagator, function, [x, y, z]);
        }
        let (known, other) = if x.is_variable() { (y, x) } else { (x, y) };
        if !known.is_variable() && !z.is_variable() {
            self.retire(propagator);
            return if self.value(known) == self.value(z) { Ok(()) } else { self.equate(other, z) };
        }
        let (left, right) = (self.bounds(x), self.bounds(y));
        if let Some(value) = self.value(known) {
            let (min, max) = self.bounds(other);
            if if function == Binary::Max { value < min } else { value > max } {
                self.retire(propagator);
                return self.equate(other, z);
            }
        }
        self.confine(z, &left.0.min(right.0), &left.1.max(right.1))
    }
}
