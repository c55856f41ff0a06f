//! Reads an arithmetic expression as a weighted sum. Each part that is not linear gets a variable
//! of its own, and a propagator that ties the variable to it.

use super::domain::Domain;
use super::fixpoint::STEPS_BETWEEN_CHECKS;
use super::int::Int;
use super::propagators::Rule;
use super::store::{Narrowed, Store};
use crate::term::arithmetic::{Binary, Unary};
use crate::term::{Cell, Error, Tag, atoms};

/// The sum of a constant and of variables, each times a coefficient.
pub struct Sum {
    pub products: Vec<(Int, Cell)>,
    pub constant: Int,
}

impl Sum {
    pub fn constant(constant: Int) -> Sum {
        Sum { products: Vec::new(), constant }
    }

    pub fn of(term: Cell) -> Sum {
        Sum { products: vec![(Int::ONE, term)], constant: Int::ZERO }
    }

    pub fn plus(mut self, mut other: Sum) -> Sum {
        // Always moving the shorter list keeps a long chain of additions linear, however it nests.
        if self.products.len() < other.products.len() {
            std::mem::swap(&mut self, &mut other);
        }
        self.products.append(&mut other.products);
        self.constant = &self.constant + &other.constant;
        self
    }

    pub fn times(mut self, factor: &Int) -> Sum {
        self.products.iter_mut().for_each(|product| product.0 = &product.0 * factor);
        self.constant = &self.constant * factor;
        self
    }

    pub fn minus(self, other: Sum) -> Sum {
        self.plus(other.times(&Int::Small(-1)))
    }
}

enum Task {
    Read(Cell),
    Unary(Unary),
    Binary(Binary),
    /// `rdiv`, which has a value only where the division leaves nothing over.
    ExactQuotient,
}

impl Store<'_> {
    /// The sum that an expression stands for, and whether the expression was linear.
    pub fn read_expression(&mut self, expression: Cell) -> Narrowed<(Sum, bool)> {
        let (mut tasks, mut sums) = (vec![Task::Read(expression)], Vec::new());
        let (mut is_linear, mut steps) = (true, 0_u64);
        while let Some(task) = tasks.pop() {
            steps += 1;
            if steps.is_multiple_of(STEPS_BETWEEN_CHECKS) {
                self.check_reading(expression, tasks.len(), steps)?;
            }
            let mut pop = || sums.pop().unwrap_or(Sum::constant(Int::ZERO));
            let sum = match task {
                Task::Read(term) => match self.read_part(self.deref(term), &mut tasks)? {
                    Some(sum) => sum,
                    None => continue,
                },
                Task::Unary(Unary::Negate) => pop().times(&Int::Small(-1)),
                Task::Unary(function) => {
                    is_linear = false;
                    let operand = self.name_sum(pop())?;
                    let result = self.define_unary(function, operand)?;
                    self.sum_of(result)
                }
                Task::Binary(function) => {
                    let (right, left) = (pop(), pop());
                    self.combine(function, left, right, &mut is_linear)?
                }
                Task::ExactQuotient => {
                    is_linear = false;
                    let (divisor, dividend) = (self.name_sum(pop())?, self.name_sum(pop())?);
                    let result = self.new_variable()?;
                    self.remove(divisor, 0)?;
                    self.post(Rule::Times, &[result, divisor, dividend])?;
                    Sum::of(result)
                }
            };
            sums.push(sum);
        }
        Ok((sums.pop().unwrap_or(Sum::constant(Int::ZERO)), is_linear))
    }

    /// A cyclic expression never ends, and one that shares its parts can be astronomically long.
    #[cold]
    fn check_reading(&mut self, expression: Cell, open: usize, steps: u64) -> Narrowed {
        if open > 2 * self.heap().top() {
            return self.checked(Err(Error::Domain("clpfd_expression", expression)));
        }
        let bytes = usize::try_from(steps).unwrap_or(usize::MAX).saturating_mul(size_of::<Int>());
        self.checked(self.machine.reserve(bytes))?;
        self.check_limits()
    }

    fn sum_of(&self, term: Cell) -> Sum {
        self.value(term).map_or_else(|| Sum::of(term), Sum::constant)
    }

    /// The sum for a variable or an integer. Anything else becomes more tasks.
    fn read_part(&mut self, term: Cell, tasks: &mut Vec<Task>) -> Narrowed<Option<Sum>> {
        use Binary::*;
        if self.is_simple(term) {
            return self.admit(term).map(|term| Some(self.sum_of(term)));
        }
        let functor = term.is(Tag::Structure).then(|| self.heap().header(term));
        let task = functor.and_then(|functor| match (functor.name(), functor.arity()) {
            (atoms::PLUS, 2) => Some(Task::Binary(Add)),
            (atoms::STAR, 2) => Some(Task::Binary(Multiply)),
            (name, 2) => match Binary::named(name) {
                Some(
                    function @ (Subtract | Quotient | Div | Mod | Rem | Min | Max | IntegerPower
                    | And | Or | Xor | ShiftLeft | ShiftRight),
                ) => Some(Task::Binary(function)),
                _ => (name.text() == "rdiv").then_some(Task::ExactQuotient),
            },
            (name, 1) => match Unary::named(name) {
                Some(
                    function @ (Unary::Negate
                    | Unary::Abs
                    | Unary::Not
                    | Unary::Msb
                    | Unary::Lsb
                    | Unary::Popcount),
                ) => Some(Task::Unary(function)),
                _ => matches!(name.text(), "#" | "?").then_some(Task::Read(term)),
            },
            _ => None,
        });
        match task {
            None => return self.checked(Err(Error::Domain("clpfd_expression", term))),
            Some(Task::Read(wrapper)) => {
                let wrapped = self.admit(self.heap().argument(wrapper, 0))?;
                return Ok(Some(self.sum_of(wrapped)));
            }
            Some(task) => tasks.push(task),
        }
        tasks.extend(self.heap().arguments(term).rev().map(Task::Read));
        Ok(None)
    }

    fn combine(
        &mut self,
        function: Binary,
        left: Sum,
        right: Sum,
        is_linear: &mut bool,
    ) -> Narrowed<Sum> {
        let known = [&left, &right].map(|sum| sum.products.is_empty());
        Ok(match (function, known) {
            (Binary::Add, _) => left.plus(right),
            (Binary::Subtract, _) => left.minus(right),
            (Binary::Multiply, [true, false]) => right.times(&left.constant),
            (Binary::Multiply, [false, true]) => left.times(&right.constant),
            _ => {
                *is_linear &= known == [true, true];
                let (x, y) = (self.name_sum(left)?, self.name_sum(right)?);
                let result = self.define_binary(function, self.deref(x), self.deref(y))?;
                self.sum_of(result)
            }
        })
    }

    fn define_unary(&mut self, function: Unary, x: Cell) -> Narrowed<Cell> {
        if function == Unary::Abs {
            if let Some(value) = self.value(x) {
                return Ok(self.integer(&value.abs()));
            }
            let result = self.new_variable()?;
            return self.post(Rule::Abs, &[x, result]).map(|()| result);
        }
        self.define_bitwise(function.name(), &[x])
    }

    fn define_binary(&mut self, function: Binary, x: Cell, y: Cell) -> Narrowed<Cell> {
        if !x.is_variable() && !y.is_variable() {
            return self.apply(function, x, y);
        }
        if function == Binary::ShiftLeft && self.value(y).is_some_and(|bits| bits.sign() >= 0) {
            let factor = self.apply(function, Cell::count(1), y)?;
            return self.define_binary(Binary::Multiply, x, factor);
        }
        let Some(rule) = Rule::named(function.name()) else {
            return self.define_bitwise(function.name(), &[x, y]);
        };
        let result = self.new_variable()?;
        match rule {
            Rule::Quotient | Rule::Div | Rule::Mod | Rule::Rem => self.remove(y, 0)?,
            Rule::Min => [x, y]
                .into_iter()
                .try_for_each(|own| self.post(Rule::AtMost, &[result, own, Cell::ZERO]))?,
            Rule::Max => [x, y]
                .into_iter()
                .try_for_each(|own| self.post(Rule::AtMost, &[own, result, Cell::ZERO]))?,
            _ => {}
        }
        self.post(rule, &[x, y, result]).map(|()| result)
    }

    fn define_bitwise(&mut self, name: &str, operands: &[Cell]) -> Narrowed<Cell> {
        let expression = self.machine.heap.term(name, operands);
        if operands.iter().all(|&operand| self.value(operand).is_some()) {
            return self.evaluate(expression);
        }
        let result = self.new_variable()?;
        self.post_watching(
            Rule::Evaluates,
            &[expression, result],
            &[operands, &[result]].concat(),
        )?;
        Ok(result)
    }

    /// A variable or an integer that equals a sum.
    pub fn name_sum(&mut self, sum: Sum) -> Narrowed<Cell> {
        let sum = self.simplified(sum);
        match &sum.products[..] {
            [] => Ok(self.integer(&sum.constant)),
            &[(Int::Small(1), term)] if sum.constant == Int::ZERO => Ok(term),
            _ => {
                let result = self.new_variable()?;
                self.define_sum(sum, result).map(|()| result)
            }
        }
    }

    /// Makes `result` equal to a sum, with the simplest propagator that says so.
    pub fn define_sum(&mut self, sum: Sum, result: Cell) -> Narrowed {
        let sum = self.simplified(sum);
        let (sign, size) = (sum.constant.sign(), self.integer(&sum.constant.abs()));
        match (&sum.products[..], sign) {
            (&[(Int::Small(1), x)], 0) => self.equate(x, result),
            (&[(Int::Small(1), x)], 1) => self.post(Rule::Plus, &[x, size, result]),
            (&[(Int::Small(1), x)], _) => self.post(Rule::Plus, &[result, size, x]),
            ([(factor, x)], 0) => {
                let factor = self.integer(factor);
                self.post(Rule::Times, &[*x, factor, result])
            }
            (&[(Int::Small(1), x), (Int::Small(1), y)], 0) => {
                self.post(Rule::Plus, &[x, y, result])
            }
            (
                &[(Int::Small(1), x), (Int::Small(-1), y)]
                | &[(Int::Small(-1), y), (Int::Small(1), x)],
                0,
            ) => self.post(Rule::Plus, &[result, y, x]),
            _ => {
                let result = self.admit(result)?;
                self.post_equation(sum.minus(Sum::of(result)))
            }
        }
    }

    /// The same sum with each variable once, the oldest first, and nothing known among them.
    pub fn simplified(&self, Sum { mut products, mut constant }: Sum) -> Sum {
        products.retain_mut(|(factor, term)| {
            *term = self.deref(*term);
            self.value(*term).map(|value| constant = &constant + &(&value * factor)).is_none()
        });
        products.sort_by_cached_key(|product| product.1.address());
        products.dedup_by(|next, kept| {
            if next.1 == kept.1 {
                kept.0 = &kept.0 + &next.0;
            }
            next.1 == kept.1
        });
        products.retain(|product| product.0 != Int::ZERO);
        Sum { products, constant }
    }

    /// A variable or an integer that equals an expression.
    pub fn name_expression(&mut self, expression: Cell) -> Narrowed<Cell> {
        if self.is_simple(expression) {
            return self.admit(expression);
        }
        let (sum, _) = self.read_expression(expression)?;
        self.name_sum(sum)
    }

    /// A new variable that can take any value of a domain.
    pub fn variable_in(&mut self, domain: &Domain) -> Narrowed<Cell> {
        let variable = self.new_variable()?;
        self.restrict(variable, domain).map(|()| variable)
    }

    /// Whether a dereferenced term is a variable or an integer.
    #[inline]
    pub fn is_simple(&self, term: Cell) -> bool {
        term.is_variable() || self.heap().kind(term) == crate::term::Kind::Integer
    }
}
