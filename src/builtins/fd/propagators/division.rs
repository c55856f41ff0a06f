//! Quotients and remainders. A divisor's domain has lost 0 before any of these is posted.

use super::products::{hull, signed_parts};
use crate::builtins::fd::domain::Interval;
use crate::builtins::fd::int::Int;
use crate::builtins::fd::store::{Narrowed, Store};
use crate::term::Cell;
use crate::term::arithmetic::Binary;

fn negated((min, max): &Interval) -> Interval {
    (-max, -min)
}

/// The quotients of the dividends by the divisors, which have one sign.
fn quotients(dividends: &Interval, divisors: &Interval, truncates: bool) -> Interval {
    if divisors.0.sign() < 0 {
        return quotients(&negated(dividends), &negated(divisors), truncates);
    }
    let divide = if truncates { Int::div_truncate } else { Int::div_floor };
    hull([&divisors.0, &divisors.1].map(|y| (divide(&dividends.0, y), divide(&dividends.1, y))))
}

/// The dividends that give one of the quotients with one of the divisors, which have one sign.
fn dividends((low, high): &Interval, divisors: &Interval, truncates: bool) -> Interval {
    if divisors.0.sign() < 0 {
        return negated(&dividends(&(low.clone(), high.clone()), &negated(divisors), truncates));
    }
    hull([&divisors.0, &divisors.1].map(|y| {
        let least = if truncates && low.sign() <= 0 { &(&(low - 1) * y) + 1 } else { low * y };
        let most = if truncates && high.sign() < 0 { high * y } else { &(&(high + 1) * y) - 1 };
        (least, most)
    }))
}

impl Store<'_> {
    pub(super) fn quotient(&mut self, propagator: Cell) -> Narrowed {
        self.divide(propagator, Binary::Quotient)
    }

    pub(super) fn div(&mut self, propagator: Cell) -> Narrowed {
        self.divide(propagator, Binary::Div)
    }

    fn divide(&mut self, propagator: Cell, function: Binary) -> Narrowed {
        let [x, y, z] = self.arguments(propagator);
        if !x.is_variable() && !y.is_variable() {
            return self.conclude(propagator, function, [x, y, z]);
        }
        if y == Cell::count(1) {
            self.retire(propagator);
            return self.equate(x, z);
        }
        let (divisors, truncates) = (self.bounds(y), function == Binary::Quotient);
        let through = |map: fn(&Interval, &Interval, bool) -> Interval, from: Interval| {
            hull(signed_parts(&divisors).map(|part| map(&from, &part, truncates)))
        };
        if !y.is_variable() {
            if !z.is_variable() {
                self.retire(propagator);
            }
            self.project(x, z, |low, high| through(quotients, (low.clone(), high.clone())))?;
            return self.project(z, x, |low, high| through(dividends, (low.clone(), high.clone())));
        }
        let (low, high) = through(quotients, self.bounds(x));
        self.confine(z, &low, &high)?;
        let (low, high) = through(dividends, self.bounds(z));
        self.confine(x, &low, &high)?;
        let (dividend, quotient) = (self.bounds(x), self.bounds(z));
        if dividend.0.sign() >= 0 && quotient.0.sign() > 0 {
            let least = &dividend.0.div_floor(&(&quotient.1 + 1)) + 1;
            self.confine(y, &least, &dividend.1.div_floor(&quotient.0))?;
        }
        Ok(())
    }

    pub(super) fn modulo(&mut self, propagator: Cell) -> Narrowed {
        let [x, y, z] = self.arguments(propagator);
        if !x.is_variable() && !y.is_variable() {
            return self.conclude(propagator, Binary::Mod, [x, y, z]);
        }
        let (dividend, divisor) = (self.bounds(x), self.bounds(y));
        let (mut low, mut high) =
            ((&divisor.0 + 1).min(Int::ZERO), (&divisor.1 - 1).max(Int::ZERO));
        if dividend.0.sign() >= 0 {
            high = high.min(dividend.1.clone());
        }
        if dividend.1.sign() <= 0 {
            low = low.max(dividend.0.clone());
        }
        self.confine(z, &low, &high)?;
        let rest = self.bounds(z);
        if rest.0.sign() > 0 {
            self.confine(y, &(&rest.0 + 1), &Int::Sup)?;
        } else if rest.1.sign() < 0 {
            self.confine(y, &Int::Inf, &(&rest.1 - 1))?;
        }
        self.align(x, y, z)
    }

    pub(super) fn remainder(&mut self, propagator: Cell) -> Narrowed {
        let [x, y, z] = self.arguments(propagator);
        if !x.is_variable() && !y.is_variable() {
            return self.conclude(propagator, Binary::Rem, [x, y, z]);
        }
        let (dividend, divisor) = (self.bounds(x), self.bounds(y));
        let most = &divisor.0.abs().max(divisor.1.abs()) - 1;
        let low = dividend.0.min(Int::ZERO).max(-&most);
        self.confine(z, &low, &dividend.1.max(Int::ZERO).min(most))?;
        let rest = self.bounds(z);
        if rest.0.sign() > 0 {
            self.confine(x, &rest.0, &Int::Sup)?;
        } else if rest.1.sign() < 0 {
            self.confine(x, &Int::Inf, &rest.1)?;
        }
        self.align(x, y, z)
    }

    /// Once the divisor is known, moves the dividend's bounds to where their remainders can fit.
    fn align(&mut self, x: Cell, y: Cell, z: Cell) -> Narrowed {
        let Some(period) = self.value(y).map(|divisor| divisor.abs()) else { return Ok(()) };
        let ((min, max), (least, most)) = (self.bounds(x), self.bounds(z));
        let fits =
            |bound: &Int| !bound.is_finite() || (bound - &least).modulo(&period) <= &most - &least;
        let low = if fits(&min) { min } else { &min + &(&least - &min).modulo(&period) };
        let high = if fits(&max) { max } else { &max - &(&max - &most).modulo(&period) };
        if low.sign() >= 0 && least.sign() >= 0 && low.div_floor(&period) == high.div_floor(&period)
        {
            self.confine(z, &low.modulo(&period), &high.modulo(&period))?;
        }
        self.confine(x, &low, &high)
    }
}
