//! Evaluates terms: a quick path for small integers, and one general evaluator behind it.

use rand::RngExt;

use super::Machine;
use crate::compile::{Address, Comparison, Register};
use crate::term::arithmetic::{Binary, Constant, Fault, Unary, power_modulo};
use crate::term::{Atom, Cell, Error, Fallible, Functor, Number, Pace, Paced, Tag, atoms};

/// How many functions the quick path applies before it leaves a term to the general evaluator.
const QUICK_STEPS: u32 = 2000;

/// Shared subterms can make one expression take for ever, so the evaluator watches the clock.
const STEPS_BETWEEN_CHECKS: u64 = 1024;

enum Task {
    Evaluate(Cell),
    Unary(Unary),
    Binary(Binary),
    Random,
    PowerModulo,
}

#[inline(always)]
fn are_small(left: Cell, right: Cell) -> bool {
    Cell::from_bits(left.bits() | right.bits()).is(Tag::Int)
}

/// Knows the commonest functions without reading their names.
#[inline(always)]
fn binary_named(name: Atom) -> Option<Binary> {
    match name {
        atoms::PLUS => Some(Binary::Add),
        atoms::MINUS => Some(Binary::Subtract),
        atoms::STAR => Some(Binary::Multiply),
        _ => Binary::named(name),
    }
}

fn function_of_floats(function: Binary, x: f64, y: f64) -> Option<f64> {
    match function {
        Binary::Add => Some(x + y),
        Binary::Subtract => Some(x - y),
        Binary::Multiply => Some(x * y),
        Binary::Divide => Some(x / y),
        _ => None,
    }
}

impl<W> Machine<W> {
    /// The values of two terms, if both are small integers.
    #[inline(always)]
    pub(super) fn small_pair(
        &self,
        pace: Pace,
        [left, right]: [Cell; 2],
    ) -> Paced<Option<(Cell, Cell)>> {
        let Some(left) = self.small(pace, left)? else { return Ok(None) };
        Ok(self.small(pace, right)?.map(|right| (left, right)))
    }

    #[inline(always)]
    fn small(&self, pace: Pace, term: Cell) -> Paced<Option<Cell>> {
        if term.is(Tag::Int) {
            return Ok(Some(term));
        }
        Ok(self.heap.follow(pace, term)?.ok().filter(|value| value.is(Tag::Int)))
    }

    /// The values of two floats, or of a float and a small integer.
    #[inline(always)]
    fn float_pair(&self, left: Cell, right: Cell) -> Option<(f64, f64)> {
        let (left, right) = (self.heap.deref(left), self.heap.deref(right));
        let value = |term: Cell| self.heap.as_float(term).or_else(|| Some(term.as_small()? as f64));
        value(left).zip(value(right)).filter(|_| !are_small(left, right))
    }

    #[inline(always)]
    pub(super) fn apply(
        &mut self,
        pace: Pace,
        at: Address,
        function: Binary,
        to: Register,
        [left, right]: [Cell; 2],
    ) -> Paced {
        let quick = match self.small_pair(pace, [left, right])? {
            None => None,
            Some((x, y)) => match function {
                Binary::Add => x.bits().checked_add(y.bits()).map(Cell::from_bits),
                Binary::Subtract => x.bits().checked_sub(y.bits()).map(Cell::from_bits),
                Binary::Multiply => x.bits().checked_mul(y.bits() >> 3).map(Cell::from_bits),
                _ => function.apply_small(x.bits() >> 3, y.bits() >> 3).and_then(Cell::small),
            },
        };
        self.registers[usize::from(to)] = match quick {
            Some(value) => value,
            None => {
                pace.slow_down()?;
                self.apply_generally(function, left, right)
                    .map_err(|error| self.leave(at, error))?
            }
        };
        Ok(())
    }

    #[inline(always)]
    pub(super) fn compare(
        &mut self,
        pace: Pace,
        at: Address,
        test: Comparison,
        pair: [Cell; 2],
    ) -> Paced<bool> {
        if let Some((x, y)) = self.small_pair(pace, pair)? {
            return Ok(test.accepts_integers(x.bits(), y.bits()));
        }
        pace.slow_down()?;
        self.holds(test, pair[0], pair[1]).map_err(|error| self.leave(at, error))
    }

    #[inline(never)]
    fn apply_generally(&mut self, function: Binary, left: Cell, right: Cell) -> Fallible<Cell> {
        if let Some((x, y)) = self.float_pair(left, right)
            && let Some(value) =
                function_of_floats(function, x, y).filter(|value| value.is_finite())
        {
            return Ok(self.heap.float(value));
        }
        let (left, right) = (self.heap.deref(left), self.heap.deref(right));
        let in_place = match function {
            Binary::Add => self.heap.add_big(left, right),
            Binary::Multiply => {
                self.heap.scale_big(left, right).or_else(|| self.heap.scale_big(right, left))
            }
            _ => None,
        };
        if let Some(value) = in_place.or_else(|| self.heap.combine_big(function, left, right)) {
            self.check_limits_if_due();
            return Ok(value);
        }
        let (x, y) = (self.evaluate(left)?, self.evaluate(right)?);
        let value = self.apply_to_numbers(function, x, y)?;
        Ok(self.store(&value))
    }

    fn apply_to_numbers(&mut self, function: Binary, x: Number, y: Number) -> Fallible<Number> {
        let dialect = self.heap.dialect;
        let is_long = x.is_huge() && y.is_huge();
        let value = self.limits.compute(is_long, move || function.apply(x, y, dialect))?;
        if is_long || value.as_ref().is_ok_and(Number::is_huge) {
            self.check_clock()?;
        }
        value.map_err(|fault| self.error_for(fault, function.name(), 2))
    }

    #[inline(never)]
    pub(super) fn apply_unary(&mut self, function: Unary, term: Cell) -> Fallible<Cell> {
        let value = function.apply(self.evaluate(term)?, self.heap.dialect);
        let value = value.map_err(|fault| self.error_for(fault, function.name(), 1))?;
        Ok(self.store(&value))
    }

    /// Whether an arithmetic comparison of two terms holds.
    #[inline(never)]
    pub fn holds(&mut self, test: Comparison, left: Cell, right: Cell) -> Fallible<bool> {
        if let Ok(Some((x, y))) = self.small_pair(Pace::Careful, [left, right]) {
            return Ok(test.accepts_integers(x.bits(), y.bits()));
        }
        if let Some(order) = self.heap.compare_big(self.heap.deref(left), self.heap.deref(right)) {
            return Ok(test.accepts(Some(order)));
        }
        Ok(test.accepts(self.evaluate(left)?.compare(&self.evaluate(right)?)))
    }

    #[inline(never)]
    pub fn evaluate_to_cell(&mut self, term: Cell) -> Fallible<Cell> {
        if term.is(Tag::Int) {
            return Ok(term);
        }
        let value = self.evaluate(term)?;
        Ok(self.store(&value))
    }

    #[inline(always)]
    fn store(&mut self, value: &Number) -> Cell {
        if matches!(value, Number::Big(_)) {
            self.check_limits_if_due();
        }
        self.heap.number(value)
    }

    /// As in SWI-Prolog, only an error in the operands names the function.
    #[cold]
    fn error_for(&mut self, fault: Fault, name: &str, arity: usize) -> Error {
        let error = match fault {
            Fault::Type(expected, found) => Error::Type(expected, self.heap.number(&found)),
            Fault::Domain(domain, found) => Error::Domain(domain, self.heap.number(&found)),
            Fault::Evaluation(reason @ "zero_divisor") => Error::Evaluation(reason),
            Fault::Evaluation(reason) => return Error::Evaluation(reason),
            Fault::TooLarge => return Error::Resource("integer_size"),
        };
        Error::InFunction(Functor::named(name, arity), Box::new(error))
    }

    /// The value of an expression, which need not be dereferenced.
    #[inline]
    pub fn evaluate(&mut self, term: Cell) -> Fallible<Number> {
        let term = self.heap.deref(term);
        match self.heap.as_number(term) {
            Some(number) => Ok(number),
            None => match self.evaluate_small(term, &mut { QUICK_STEPS }) {
                Some(value) => Ok(Number::Int(value)),
                None => self.evaluate_generally(term),
            },
        }
    }

    fn evaluate_small(&self, term: Cell, steps: &mut u32) -> Option<i64> {
        if !term.is(Tag::Structure) {
            return term.as_small();
        }
        *steps = steps.checked_sub(1)?;
        let header = Some(self.heap.header(term)).filter(|header| header.arity() == 2)?;
        let function = binary_named(header.name())?;
        let mut operand = |index| self.evaluate_small(self.heap.argument(term, index), steps);
        function.apply_small(operand(0)?, operand(1)?)
    }

    fn evaluate_generally(&mut self, term: Cell) -> Fallible<Number> {
        let (mut tasks, mut values) = (Vec::with_capacity(16), Vec::with_capacity(8));
        tasks.push(Task::Evaluate(term));
        for step in 1_u64.. {
            let Some(task) = tasks.pop() else { break };
            if step % STEPS_BETWEEN_CHECKS == 0 {
                self.check_clock()?;
            }
            // Only a cyclic term can have more operations open than the heap has cells.
            if tasks.len() > 2 * self.heap.top() {
                return Err(Error::Type("expression", term));
            }
            let mut pop = || values.pop().unwrap_or(Number::Int(0));
            let dialect = self.heap.dialect;
            let value = match task {
                Task::Evaluate(term) => match self.expand(term, &mut tasks)? {
                    Some(value) => value,
                    None => continue,
                },
                Task::Unary(function) => (function.apply(pop(), dialect))
                    .map_err(|fault| self.error_for(fault, function.name(), 1))?,
                Task::Binary(function) => {
                    let (right, left) = (pop(), pop());
                    self.apply_to_numbers(function, left, right)?
                }
                Task::PowerModulo => {
                    let (modulus, exponent, base) = (pop(), pop(), pop());
                    let is_long = modulus.to_float().is_infinite();
                    let value =
                        self.limits.compute(is_long, || power_modulo([base, exponent, modulus]))?;
                    value.map_err(|fault| self.error_for(fault, "powm", 3))?
                }
                Task::Random => self.random_below(&pop())?,
            };
            values.push(value);
        }
        Ok(values.pop().unwrap_or(Number::Int(0)))
    }

    /// Returns the value of a leaf, or schedules a function and its operands.
    fn expand(&mut self, term: Cell, tasks: &mut Vec<Task>) -> Fallible<Option<Number>> {
        if let Some(number) = self.heap.as_number(term) {
            return Ok(Some(number));
        }
        let Some(functor) = self.heap.functor(term).filter(|_| !term.is(Tag::List)) else {
            return self.character_value(term).map(Some);
        };
        let name = functor.name();
        let task = match functor.arity() {
            0 => match self.constant(functor) {
                Some(value) => return Ok(Some(value)),
                None => None,
            },
            1 if name.text() == "random" => Some(Task::Random),
            1 => Unary::named(name).map(Task::Unary),
            3 if name.text() == "powm" => Some(Task::PowerModulo),
            2 => binary_named(name).map(Task::Binary),
            _ => None,
        };
        tasks.push(task.ok_or_else(|| Error::Type("evaluable", self.heap.indicator(functor)))?);
        tasks.extend(self.heap.arguments(term).rev().map(Task::Evaluate));
        Ok(None)
    }

    /// `"a"`, `[a]` and `[97]` all stand for 97.
    fn character_value(&mut self, term: Cell) -> Fallible<Number> {
        let code = |character: char| Number::Int(character as i64);
        let value = match (self.heap.as_cons(term), self.heap.as_string(term)) {
            (Some((only, Cell::NIL)), _) if only.is_variable() => return Err(Error::Instantiation),
            (Some((only, Cell::NIL)), _) => match only.as_atom() {
                Some(atom) => atom.as_char().map(code),
                None => self.heap.as_number(only),
            },
            (_, Some(text)) => text.parse().ok().map(code),
            _ => None,
        };
        value.ok_or_else(|| Error::expected("[]", term))
    }

    fn constant(&mut self, functor: Functor) -> Option<Number> {
        match functor.name().text() {
            "random" | "random_float" => {
                Some(Number::Float(self.random.sample(rand::distr::Open01)))
            }
            "cputime" => Some(Number::Float(self.host.cpu_time().as_secs_f64())),
            "realtime" => Some(Number::Int(self.host.now().as_secs() as i64)),
            _ => Constant::named(functor.name()).map(Constant::value),
        }
    }

    fn random_below(&mut self, limit: &Number) -> Fallible<Number> {
        match limit {
            Number::Int(limit @ 1..) => Ok(Number::Int(self.random.random_range(0..*limit))),
            Number::Big(limit) if *limit > dashu_int::IBig::ZERO => {
                // Eight spare bytes make the bias of the remainder negligible.
                let mut bytes = vec![0; limit.to_le_bytes().len() + 8];
                self.random.fill(&mut bytes[..]);
                Ok(Number::from(
                    dashu_int::IBig::from(dashu_int::UBig::from_le_bytes(&bytes)) % limit,
                ))
            }
            Number::Float(_) => Err(Error::Type("integer", self.heap.number(limit))),
            _ => Err(Error::Domain("not_less_than_one", self.heap.number(limit))),
        }
    }
}
