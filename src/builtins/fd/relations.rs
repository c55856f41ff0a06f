//! Posts a comparison of two expressions.
//!
//! The choice of propagators follows SWI-Prolog's, since it shows in residual goals.

use super::domain::Domain;
use super::expressions::Sum;
use super::int::Int;
use super::propagators::Rule;
use super::store::{Narrowed, Store, require};
use crate::term::{Atom, Cell, atoms};

/// How the left side compares with the right.
#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Equal,
    Different,
    AtMost,
    Below,
}

impl Store<'_> {
    pub fn relate(&mut self, relation: Relation, left: Cell, right: Cell) -> Narrowed {
        if relation == Relation::Equal {
            return self.equate_expressions(left, right);
        }
        let gap = i64::from(relation == Relation::Below);
        match (self.value(left), self.value(right), relation == Relation::Different) {
            (Some(value), _, true) if self.is_simple(right) => return self.exclude(right, &value),
            (_, Some(value), true) if self.is_simple(left) => return self.exclude(left, &value),
            (Some(low), _, false) if self.is_simple(right) => {
                return self.confine(right, &(&low + gap), &Int::Sup);
            }
            (_, Some(high), false) if self.is_simple(left) => {
                return self.confine(left, &Int::Inf, &(&high - gap));
            }
            _ => {}
        }
        if let Some((rule, x, y, distance)) = self.as_distance(relation, left, right) {
            let distance = self.integer(&distance);
            return self.post(rule, &[x, y, distance]);
        }
        let (left, right) = (self.read_expression(left)?.0, self.read_expression(right)?.0);
        let difference = self.simplified(left.minus(right));
        if relation != Relation::Different
            && let [(Int::Small(a @ (1 | -1)), x), (Int::Small(b), y)] = difference.products[..]
            && a == b
        {
            let limit = &-&difference.constant - gap;
            let allowed = Domain::between(Int::Inf, limit);
            let total = self.variable_in(&if a > 0 { allowed } else { allowed.negated() })?;
            return self.post(Rule::Plus, &[x, y, total]);
        }
        self.compare_with_zero(relation, difference)
    }

    /// The two arguments of a term with this name, if each is a variable or an integer.
    fn simple_operands(&self, term: Cell, name: Atom) -> Option<[Cell; 2]> {
        self.heap().unwrap(term, name).filter(|both| both.iter().all(|&part| self.is_simple(part)))
    }

    /// Recognises `abs(X - Y)` compared with a positive integer, in the ways that have a rule.
    fn as_distance(
        &self,
        relation: Relation,
        left: Cell,
        right: Cell,
    ) -> Option<(Rule, Cell, Cell, Int)> {
        let (rule, size, distance) = match (relation, self.value(left)) {
            (Relation::Different, None) => (Rule::DistanceDiffers, left, self.value(right)?),
            (Relation::Different, Some(value)) => (Rule::DistanceDiffers, right, value),
            (_, value) => {
                (Rule::DistanceAtLeast, right, &value? + i64::from(relation == Relation::Below))
            }
        };
        let functor = self.heap().functor(size).filter(|functor| functor.arity() == 1)?;
        let [x, y] = self.simple_operands(self.heap().argument(size, 0), atoms::MINUS)?;
        (functor.name().text() == "abs" && distance.sign() > 0).then_some((rule, x, y, distance))
    }

    fn equate_expressions(&mut self, left: Cell, right: Cell) -> Narrowed {
        let (result, expression) = match (self.is_simple(left), self.is_simple(right)) {
            (true, true) => return self.equate(left, right),
            (true, false) => (left, right),
            (false, true) => (right, left),
            (false, false) => {
                let (left, right) = (self.read_expression(left)?, self.read_expression(right)?);
                if left.1 && right.1 {
                    return self.post_equation(left.0.minus(right.0));
                }
                let result = self.name_sum(left.0)?;
                return self.define_sum(right.0, result);
            }
        };
        if let Some([x, y]) = self.simple_operands(expression, atoms::PLUS) {
            return self.post_plus(x, y, result);
        } else if let Some([x, y]) = self.simple_operands(expression, atoms::MINUS) {
            return self.post_plus(result, y, x);
        } else if let Some([x, y]) = self.simple_operands(expression, atoms::STAR) {
            return self.post(Rule::Times, &[x, y, result]);
        }
        if let Some([x]) =
            self.heap().unwrap(expression, atoms::MINUS).filter(|[x]| x.is_variable())
        {
            let minus_one = self.integer(&Int::Small(-1));
            return self.post(Rule::Times, &[minus_one, x, result]);
        }
        match self.read_expression(expression)? {
            (sum, false) => self.define_sum(sum, result),
            (sum, true) if sum.products.is_empty() => {
                let value = self.integer(&sum.constant);
                self.equate(result, value)
            }
            (sum, true) => {
                let own = Sum::of(self.admit(result)?);
                self.post_equation(if result == left { own.minus(sum) } else { sum.minus(own) })
            }
        }
    }

    /// Makes `x + y` equal `z`, without a propagator if two of them are known.
    fn post_plus(&mut self, x: Cell, y: Cell, z: Cell) -> Narrowed {
        let (unknown, value) = match (x.as_small(), y.as_small(), z.as_small()) {
            (Some(x), Some(y), _) => (z, x + y),
            (Some(x), _, Some(z)) => (y, z - x),
            (_, Some(y), Some(z)) => (x, z - y),
            _ => return self.post(Rule::Plus, &[x, y, z]),
        };
        let value = self.machine.heap.integer(value);
        self.equate(unknown, value)
    }

    pub fn compare_with_zero(&mut self, relation: Relation, mut sum: Sum) -> Narrowed {
        if relation == Relation::Equal {
            return self.post_equation(sum);
        }
        sum.constant = &sum.constant + i64::from(relation == Relation::Below);
        let Sum { products, constant } = self.simplified(sum);
        let (total, is_order) = (-&constant, relation != Relation::Different);
        match products[..] {
            [] | [_] if is_order => self.keep_sum_at_most(&products, &total),
            [] => require(total != Int::ZERO),
            [(Int::Small(1), x), (Int::Small(-1), y)]
            | [(Int::Small(-1), y), (Int::Small(1), x)] => {
                let swaps = !is_order && total.sign() < 0;
                let (x, y, offset) = if swaps { (y, x, constant) } else { (x, y, total) };
                let offset = self.integer(&offset);
                self.post(if is_order { Rule::AtMost } else { Rule::Differs }, &[x, y, offset])
            }
            _ => self.post_sum(
                if is_order { Rule::SumAtMost } else { Rule::SumDiffers },
                &products,
                &total,
            ),
        }
    }

    /// Makes a sum equal to zero.
    pub fn post_equation(&mut self, sum: Sum) -> Narrowed {
        let Sum { mut products, constant } = self.simplified(sum);
        let Some(divisor) = products.iter().map(|product| product.0.abs()).reduce(|x, y| x.gcd(&y))
        else {
            return require(constant == Int::ZERO);
        };
        require(constant.modulo(&divisor) == Int::ZERO)?;
        let total = -&constant.div_floor(&divisor);
        products.iter_mut().for_each(|product| product.0 = product.0.div_floor(&divisor));
        match &products[..] {
            [(sign, x)] => self.fix(*x, &(&total * sign)),
            &[(Int::Small(a @ (1 | -1)), x), (Int::Small(b @ (1 | -1)), y)] => {
                self.post_unit_pair((a, x), (b, y), &total)
            }
            [(factor, x), (sign @ Int::Small(1 | -1), y)]
            | [(sign @ Int::Small(1 | -1), y), (factor, x)]
                if total == Int::ZERO =>
            {
                let factor = self.integer(&-&(factor * sign));
                self.post(Rule::Times, &[factor, *x, *y])
            }
            _ => self.post_sum(Rule::SumEquals, &products, &total),
        }
    }

    /// Makes two variables, each with the sign 1 or -1, add up to a total.
    pub fn post_unit_pair(
        &mut self,
        (a, x): (i64, Cell),
        (b, y): (i64, Cell),
        total: &Int,
    ) -> Narrowed {
        let constant = self.integer(&if a < 0 && b < 0 { -total } else { total.clone() });
        match (a > 0, b > 0) {
            (true, false) => self.post(Rule::Plus, &[constant, y, x]),
            (false, true) => self.post(Rule::Plus, &[constant, x, y]),
            _ => self.post(Rule::Plus, &[x, y, constant]),
        }
    }

    fn post_sum(&mut self, rule: Rule, products: &[(Int, Cell)], total: &Int) -> Narrowed {
        let mut arguments = vec![self.integer(total)];
        for (factor, term) in products {
            arguments.extend([self.integer(factor), *term]);
        }
        self.post(rule, &arguments)
    }
}
