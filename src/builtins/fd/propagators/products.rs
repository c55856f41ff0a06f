//! Products and powers.

use super::Rule;
use crate::builtins::fd::domain::{Domain, Interval};
use crate::builtins::fd::int::Int;
use crate::builtins::fd::store::{Narrowed, Store};
use crate::term::Cell;
use crate::term::arithmetic::Binary;

/// The least interval that holds all of these. It is empty if there are none.
pub(super) fn hull(intervals: impl IntoIterator<Item = Interval>) -> Interval {
    let widen = |all: Interval, one: Interval| (all.0.min(one.0), all.1.max(one.1));
    intervals.into_iter().fold((Int::Sup, Int::Inf), widen)
}

/// The negative and the positive part of an interval, where it has them.
pub(super) fn signed_parts((min, max): &Interval) -> impl Iterator<Item = Interval> + use<> {
    let negative = (min.clone(), max.clone().min(Int::Small(-1)));
    let positive = (min.clone().max(Int::ONE), max.clone());
    [negative, positive].into_iter().filter(|(low, high)| low <= high)
}

fn corners<'a>(x: &'a Interval, y: &'a Interval) -> [(&'a Int, &'a Int); 4] {
    [(&x.0, &y.0), (&x.0, &y.1), (&x.1, &y.0), (&x.1, &y.1)]
}

/// The factors that give one of the products with one of the cofactors, which have one sign.
fn factors(products: &Interval, cofactors: &Interval) -> Interval {
    hull(corners(products, cofactors).map(|(z, y)| (z.div_ceil(y), z.div_floor(y))))
}

/// An odd function, given its values for numbers that are not negative.
fn mirrored(x: &Int, if_positive: impl Fn(&Int) -> Int, if_negative: impl Fn(&Int) -> Int) -> Int {
    if x.sign() < 0 { -&if_negative(&-x) } else { if_positive(x) }
}

impl Store<'_> {
    pub(super) fn times(&mut self, propagator: Cell) -> Narrowed {
        let [x, y, z] = self.arguments(propagator);
        let (x, y) = if x.is_variable() { (x, y) } else { (y, x) };
        if !x.is_variable() {
            return self.conclude(propagator, Binary::Multiply, [x, y, z]);
        }
        if let Some(factor) = self.value(y) {
            return self.scale(propagator, x, &factor, z);
        }
        if x == y {
            self.retire(propagator);
            return self.post(Rule::Power, &[x, Cell::count(2), z]);
        }
        let products = corners(&self.bounds(x), &self.bounds(y)).map(|(x, y)| x * y);
        let (low, high) = hull(products.map(|product| (product.clone(), product)));
        self.confine(z, &low, &high)?;
        let may_be_zero = self.allows(z, Cell::ZERO);
        if !may_be_zero {
            self.remove(x, 0)?;
            self.remove(y, 0)?;
        }
        for (factor, cofactor) in [(x, y), (y, x)] {
            if !(may_be_zero && self.allows(cofactor, Cell::ZERO)) {
                let products = self.bounds(z);
                let parts = signed_parts(&self.bounds(cofactor));
                let (low, high) = hull(parts.map(|part| factors(&products, &part)));
                self.confine(factor, &low, &high)?;
            }
        }
        Ok(())
    }

    /// Keeps `z` at `x` times a known factor. Holes carry over, but none are made between multiples.
    fn scale(&mut self, propagator: Cell, x: Cell, factor: &Int, z: Cell) -> Narrowed {
        if *factor == Int::ONE {
            self.retire(propagator);
            return self.equate(x, z);
        }
        if *factor == Int::ZERO || x == z {
            self.retire(propagator);
            return self.clamp(z, 0, 0);
        }
        let multiples = |low: &Int, high: &Int| {
            let (one, other) = (low * factor, high * factor);
            if one <= other { (one, other) } else { (other, one) }
        };
        self.project(z, x, |low, high| {
            let (least, most) = if factor.sign() > 0 { (low, high) } else { (high, low) };
            (least.div_ceil(factor), most.div_floor(factor))
        })?;
        self.project(x, z, multiples)
    }

    /// Keeps `to` within the images of the intervals of `from`.
    pub(super) fn project(
        &mut self,
        from: Cell,
        to: Cell,
        image: impl Fn(&Int, &Int) -> Interval,
    ) -> Narrowed {
        if self.has_holes(from) {
            return self.restrict(to, &self.domain(from).map(image));
        }
        let (min, max) = self.bounds(from);
        let (low, high) = image(&min, &max);
        self.confine(to, &low, &high)
    }

    pub(super) fn power(&mut self, propagator: Cell) -> Narrowed {
        let [x, y, z] = self.arguments(propagator);
        match (self.value(x), self.value(y)) {
            (Some(_), Some(_)) => self.conclude(propagator, Binary::IntegerPower, [x, y, z]),
            (Some(Int::Small(1)), _) | (_, Some(Int::Small(0))) => {
                self.retire(propagator);
                self.clamp(z, 1, 1)
            }
            (_, Some(Int::Small(1))) => {
                self.retire(propagator);
                self.equate(x, z)
            }
            (_, Some(exponent)) if exponent.sign() < 0 => {
                self.clamp(x, -1, 1).and_then(|()| self.remove(x, 0))
            }
            (_, Some(exponent)) => self.fixed_power(propagator, x, &exponent, z),
            _ => self.unknown_power(x, y, z),
        }
    }

    /// The exponent is above 1.
    fn fixed_power(&mut self, propagator: Cell, x: Cell, exponent: &Int, z: Cell) -> Narrowed {
        let power_above = |base: &Int| base.power(exponent);
        let power_below =
            |base: &Int| Some(base.power(exponent)).filter(Int::is_finite).unwrap_or(base.clone());
        let root_below = |power: &Int| power.root(exponent);
        let root_above = |power: &Int| {
            if power.sign() == 0 { Int::ZERO } else { &(power - 1).root(exponent) + 1 }
        };
        if exponent.is_odd() {
            let (min, max) = self.bounds(z);
            let (low, high) =
                (mirrored(&min, root_above, root_below), mirrored(&max, root_below, root_above));
            self.confine(x, &low, &high)?;
            let (min, max) = self.bounds(x);
            let (low, high) = (
                mirrored(&min, power_below, power_above),
                mirrored(&max, power_above, power_below),
            );
            return self.confine(z, &low, &high);
        }
        self.confine(z, &Int::ZERO, &Int::Sup)?;
        let (min, max) = self.bounds(z);
        let (low, high) = (root_above(&min), root_below(&max));
        if min == max {
            self.retire(propagator);
            let roots = Domain::between(low, high);
            return self.restrict(x, &roots.union(&roots.negated()));
        }
        if min.sign() > 0 {
            self.remove(x, 0)?;
        }
        self.confine(x, &if self.bounds(x).0.sign() >= 0 { low } else { -&high }, &high)?;
        let (min, max) = self.bounds(x);
        let nearest = min.clone().max(-&max).max(Int::ZERO);
        self.confine(z, &power_below(&nearest), &power_above(&min.abs().max(max.abs())))
    }

    /// Only a base above 1 says much about an unknown exponent.
    fn unknown_power(&mut self, x: Cell, y: Cell, z: Cell) -> Narrowed {
        let base = self.bounds(x);
        if base.0 <= Int::ONE {
            return Ok(());
        }
        self.confine(y, &Int::ZERO, &Int::Sup)?;
        let exponent = self.bounds(y);
        let least = Some(base.0.power(&exponent.0)).filter(Int::is_finite).unwrap_or(Int::ONE);
        self.confine(z, &least, &base.1.power(&exponent.1))?;
        let (min, max) = self.bounds(z);
        let is_forced_up = base.1.is_finite() && min > Int::ONE;
        let low = if is_forced_up { &(&min - 1).logarithm(&base.1) + 1 } else { Int::ZERO };
        self.confine(y, &low, &max.logarithm(&base.0))
    }
}
