//! Linear constraints: `X + Y = Z`, and sums of any length with coefficients.

use super::Rule;
use crate::builtins::fd::int::Int;
use crate::builtins::fd::narrowing::{OpenSpan, Span};
use crate::builtins::fd::store::{Narrowed, Store, require};
use crate::term::{Cell, Tag};

/// What is known of a sum whose products all fit in a machine word.
struct Extremes {
    /// How far the total is above the least that the sum can be.
    above_least: i128,
    /// How far it is below the most.
    below_most: i128,
    /// The greatest difference that one unknown can make.
    widest: u64,
}

impl Store<'_> {
    /// [`Store::alias`], with a quick way for a value.
    #[inline]
    pub fn equate(&mut self, x: Cell, y: Cell) -> Narrowed {
        match (self.deref(x).as_small(), self.deref(y).as_small()) {
            (Some(_), _) if self.deref(y).is(Tag::Variable) => self.unify(x, y),
            (_, Some(_)) if self.deref(x).is(Tag::Variable) => self.unify(x, y),
            (Some(value), _) => self.clamp(y, value, value),
            (_, Some(value)) => self.clamp(x, value, value),
            _ => self.alias(x, y),
        }
    }

    /// With three unknowns it narrows bounds. With two, holes carry over too, whenever a bound moves.
    pub(super) fn plus(&mut self, propagator: Cell) -> Narrowed {
        let [x, y, z] = self.arguments(propagator);
        let (x, y) = if x.is_variable() { (x, y) } else { (y, x) };
        if y == Cell::ZERO || x == Cell::ZERO {
            self.retire(propagator);
            return self.equate(if y == Cell::ZERO { x } else { y }, z);
        }
        if x.is_variable() && x == y {
            self.retire(propagator);
            return self.post(Rule::Times, &[Cell::count(2), x, z]);
        }
        if z.is_variable() && (x == z || y == z) {
            self.retire(propagator);
            return self.clamp(if x == z { y } else { x }, 0, 0);
        }
        match (self.span(x), self.span(y), self.span(z)) {
            (Some(a), Some(b), Some(c)) => self.plus_small(propagator, [x, y, z], [a, b, c]),
            (None, Some(b), None) if b.is_fixed() => {
                match [x, z].map(|term| self.open_span(term)) {
                    [Some(a), Some(c)] => self.shift_open([(x, a), (z, c)], b.min),
                    _ => self.plus_generally(propagator, [x, y, z]),
                }
            }
            _ => self.plus_generally(propagator, [x, y, z]),
        }
    }

    /// `X + offset = Z` over open domains, of which a recursion that counts makes a long chain.
    fn shift_open(&mut self, [x, z]: [(Cell, OpenSpan); 2], offset: i64) -> Narrowed {
        for ((term, [min, max]), (_, other), offset) in [(z, x, offset), (x, z, -offset)] {
            let [low, high] = other.map(|bound| bound.map(|bound| bound + offset));
            if low > min || high.is_some_and(|high| max.is_none_or(|max| high < max)) {
                self.confine(
                    term,
                    &low.map_or(Int::Inf, Int::Small),
                    &high.map_or(Int::Sup, Int::Small),
                )?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn plus_small(
        &mut self,
        propagator: Cell,
        [x, y, z]: [Cell; 3],
        [a, b, c]: [Span; 3],
    ) -> Narrowed {
        if b.is_fixed() && (a.is_fixed() || c.is_fixed()) {
            self.retire(propagator);
            let (unknown, value) =
                if a.is_fixed() { (z, a.min + b.min) } else { (x, c.min - b.min) };
            return self.clamp(unknown, value, value);
        }
        if b.is_fixed() && a.mask != 0 && c.mask != 0 {
            self.keep(z, a.min + b.min, a.mask)?;
            return self.keep(x, c.min - b.min, c.mask);
        }
        if c.is_fixed() && a.mask != 0 && b.mask != 0 {
            self.keep(y, c.min - a.min - 63, a.mask.reverse_bits())?;
            return self.keep(x, c.min - b.min - 63, b.mask.reverse_bits());
        }
        if (b.is_fixed() || c.is_fixed()) && [x, y, z].iter().any(|&term| self.has_holes(term)) {
            return self.plus_generally(propagator, [x, y, z]);
        }
        let limits = [
            (z, c, a.min + b.min, a.max + b.max),
            (x, a, c.min - b.max, c.max - b.min),
            (y, b, c.min - a.max, c.max - a.min),
        ];
        for (term, own, low, high) in limits {
            if own.min < low || own.max > high {
                self.clamp(term, low, high)?;
            }
        }
        Ok(())
    }

    fn plus_generally(&mut self, propagator: Cell, [x, y, z]: [Cell; 3]) -> Narrowed {
        let (a, b, c) = (self.bounds(x), self.bounds(y), self.bounds(z));
        let limits = [
            (z, &c, &a.0 + &b.0, &a.1 + &b.1),
            (x, &a, &c.0 - &b.1, &c.1 - &b.0),
            (y, &b, &c.0 - &a.1, &c.1 - &a.0),
        ];
        for (term, (min, max), low, high) in &limits {
            if min < low || max > high {
                self.confine(*term, low, high)?;
            }
        }
        let fixed = [&a, &b, &c].map(|(min, max)| min == max);
        match fixed {
            [true, true, _] | [_, true, true] => self.retire(propagator),
            _ if [x, y, z].iter().all(|&term| !self.has_holes(term)) => {}
            [_, true, _] => {
                self.restrict(z, &self.domain(x).map(|low, high| (low + &b.0, high + &b.0)))?;
                self.restrict(x, &self.domain(z).map(|low, high| (low - &b.0, high - &b.0)))?;
            }
            [_, _, true] => {
                for (from, to) in [(x, y), (y, x)] {
                    self.restrict(
                        to,
                        &self.domain(from).map(|low, high| (&c.0 - high, &c.0 - low)),
                    )?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn sum_equals(&mut self, propagator: Cell) -> Narrowed {
        self.narrow_sum(propagator, true)
    }

    pub(super) fn sum_at_most(&mut self, propagator: Cell) -> Narrowed {
        self.narrow_sum(propagator, false)
    }

    /// Also lists the unknowns in the agenda.
    #[inline(always)]
    fn measure_sum(&mut self, propagator: Cell) -> Option<Extremes> {
        let slots = self.slots(propagator);
        let total = i128::from(self.heap().cells[slots.start].as_small()?);
        let mut extremes = Extremes { above_least: total, below_most: -total, widest: 0 };
        self.agenda.unknowns.clear();
        for slot in (slots.start + 1..slots.end).step_by(2) {
            let product = &self.heap().cells[slot..slot + 2];
            let (factor, term) = (product[0].as_small()?, self.deref(product[1]));
            let span = self.span(term)?;
            let (one, other) = (span.min.checked_mul(factor)?, span.max.checked_mul(factor)?);
            extremes.above_least -= i128::from(one.min(other));
            extremes.below_most += i128::from(one.max(other));
            if !span.is_fixed() {
                extremes.widest = extremes.widest.max(one.abs_diff(other));
                self.agenda.unknowns.push((term, factor, span.min, span.max));
            }
        }
        Some(extremes)
    }

    #[inline(always)]
    fn narrow_sum(&mut self, propagator: Cell, is_equation: bool) -> Narrowed {
        let Some(Extremes { above_least, below_most, widest }) = self.measure_sum(propagator)
        else {
            return self.narrow_sum_generally(propagator, is_equation);
        };
        require(above_least >= 0 && (below_most >= 0 || !is_equation))?;
        match self.agenda.unknowns[..] {
            _ if below_most <= 0 && !is_equation => self.retire(propagator),
            [(x, a @ (1 | -1), x_min, x_max), (y, b @ (1 | -1), y_min, y_max)] if is_equation => {
                let least = (a * x_min).min(a * x_max) + (b * y_min).min(b * y_max);
                self.retire(propagator);
                return self.post_unit_pair(
                    (a, x),
                    (b, y),
                    &Int::Small(least + above_least as i64),
                );
            }
            _ => {}
        }
        let room = |slack: i128| u64::try_from(slack).unwrap_or(u64::MAX);
        let (rise, fall) =
            (room(above_least), if is_equation { room(below_most) } else { u64::MAX });
        if widest <= rise.min(fall) {
            return Ok(());
        }
        for index in 0..self.agenda.unknowns.len() {
            let (term, factor, min, max) = self.agenda.unknowns[index];
            let (weight, width) = (factor.unsigned_abs(), max.abs_diff(min));
            if weight * width > rise.min(fall) {
                let (up, down) = if factor > 0 { (rise, fall) } else { (fall, rise) };
                let steps =
                    |room: u64| if weight == 1 { room } else { room / weight }.min(width) as i64;
                self.clamp(term, max - steps(down), min + steps(up))?;
            }
        }
        Ok(())
    }

    /// The products of a sum that are still unknown, and what they must add up to.
    pub fn read_sum(&self, propagator: Cell) -> (Vec<(Int, Cell)>, Int) {
        let cells = &self.heap().cells[self.slots(propagator)];
        let (mut unknowns, mut total) = (Vec::new(), self.constant(cells[0]));
        for product in cells[1..].chunks_exact(2) {
            let factor = self.constant(product[0]);
            match self.value(product[1]) {
                Some(value) => total = &total - &(&factor * &value),
                None => unknowns.push((factor, self.deref(product[1]))),
            }
        }
        (unknowns, total)
    }

    /// The least that a product can be.
    pub fn least(&self, (factor, term): &(Int, Cell)) -> Int {
        let (min, max) = self.bounds(*term);
        factor * if factor.sign() > 0 { &min } else { &max }
    }

    #[inline(never)]
    fn narrow_sum_generally(&mut self, propagator: Cell, is_equation: bool) -> Narrowed {
        let (unknowns, total) = self.read_sum(propagator);
        if let [(Int::Small(a @ (1 | -1)), x), (Int::Small(b @ (1 | -1)), y)] = unknowns[..]
            && is_equation
        {
            self.retire(propagator);
            return self.post_unit_pair((a, x), (b, y), &total);
        }
        if unknowns.len() <= 1 {
            self.retire(propagator);
        }
        self.keep_sum_at_most(&unknowns, &total)?;
        if is_equation {
            let negated: Vec<_> = unknowns.iter().map(|(factor, term)| (-factor, *term)).collect();
            self.keep_sum_at_most(&negated, &-&total)?;
        }
        Ok(())
    }

    pub fn keep_sum_at_most(&mut self, products: &[(Int, Cell)], limit: &Int) -> Narrowed {
        let leasts: Vec<Int> = products.iter().map(|product| self.least(product)).collect();
        let open = leasts.iter().filter(|least| !least.is_finite()).count();
        let finite = leasts.iter().filter(|least| least.is_finite());
        let slack = finite.fold(limit.clone(), |slack, least| &slack - least);
        require(open > 0 || slack.sign() >= 0)?;
        for ((factor, term), least) in products.iter().zip(&leasts) {
            // A product is bounded above only if all the others are bounded below.
            let most = match (open, least.is_finite()) {
                (0, _) => &slack + least,
                (1, false) => slack.clone(),
                _ => continue,
            };
            match factor.sign() > 0 {
                true => self.confine(*term, &Int::Inf, &most.div_floor(factor))?,
                false => self.confine(*term, &most.div_ceil(factor), &Int::Sup)?,
            }
        }
        Ok(())
    }

    pub(super) fn sum_differs(&mut self, propagator: Cell) -> Narrowed {
        let terms = self.heap().cells[self.slots(propagator)].iter().step_by(2);
        if terms.filter(|&&term| self.deref(term).is_variable()).nth(1).is_some() {
            return Ok(());
        }
        let (unknowns, total) = self.read_sum(propagator);
        self.retire(propagator);
        match &unknowns[..] {
            [] => require(total != Int::ZERO),
            [(factor, term), ..] if total.modulo(factor) == Int::ZERO => {
                self.exclude(*term, &total.div_floor(factor))
            }
            _ => Ok(()),
        }
    }
}
