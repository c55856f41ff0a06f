//! Emits arithmetic and tests, which run in registers and build no terms.

use super::emit::Emitter;
use super::goals::Test;
use super::registers::Set;
use super::terms::Operand;
use super::{FAIL, Instruction, Register};
use crate::term::arithmetic::{Binary, Unary};
use crate::term::{Cell, Kind};

/// An operation whose operands are in place, and that only lacks a register for its result.
enum Operation {
    Evaluate(Operand),
    Unary(Unary, Operand),
    Binary(Binary, Operand, Operand),
    WithConstant(Binary, Operand, i64),
}

impl Emitter<'_> {
    /// `later` is what remains live after the goal.
    pub fn is(&mut self, result: Cell, expression: Cell, later: Set) -> Option<()> {
        if matches!(self.heap.kind(expression), Kind::Integer | Kind::Float) {
            return self.unify(result, expression);
        }
        let operation = self.operation(expression)?;
        let target = self.fresh_variable(result);
        // The last instruction writes only if it succeeds, so it may reuse a dead register.
        if target.is_some() {
            self.registers.retain(later);
        }
        let value =
            self.finish(operation, target.and_then(|target| self.registers.wish(target)))?;
        self.match_term(result, value)
    }

    /// Emits a test that backtracks if it fails, unless its label is patched.
    pub fn test(&mut self, test: Test) -> Option<()> {
        let otherwise = FAIL;
        let instruction = match test {
            Test::Compare(test, left, right) if let Some(value) = right.as_small() => {
                let left = self.operand(left)?.register;
                Instruction::CompareConstant { test, left, otherwise, value }
            }
            Test::Compare(test, left, right) => {
                let (left, right) = (self.operand(left)?.register, self.operand(right)?.register);
                Instruction::Compare { test, left, right, otherwise }
            }
            Test::Kind(kinds, term) => {
                Instruction::TestKind { kinds, from: self.value(term, None)?.register, otherwise }
            }
            Test::Identical(expected, left, right) => {
                let left = self.value(left, None)?.register;
                let right = self.value(right, None)?.register;
                Instruction::TestIdentical { expected, left, right, otherwise }
            }
            Test::Order(test, left, right) => {
                let left = self.value(left, None)?.register;
                let right = self.value(right, None)?.register;
                Instruction::TestOrder { test, left, right, otherwise }
            }
        };
        self.code.push(instruction);
        Some(())
    }

    /// A register with the expression's value, or with a term that the next instruction evaluates.
    fn operand(&mut self, expression: Cell) -> Option<Operand> {
        match self.operation(expression)? {
            Operation::Evaluate(term) => Some(term),
            operation => self.finish(operation, None),
        }
    }

    fn operation(&mut self, expression: Cell) -> Option<Operation> {
        let name = self.heap.functor(expression).map(|functor| functor.name());
        let arguments: Vec<Cell> = self.heap.arguments(expression).collect();
        Some(
            match (arguments.as_slice(), name.and_then(Unary::named), name.and_then(Binary::named))
            {
                (&[only], Some(function), _) => Operation::Unary(function, self.operand(only)?),
                (&[left, right], _, Some(function)) => match (left.as_small(), right.as_small()) {
                    (_, Some(value)) => {
                        Operation::WithConstant(function, self.operand(left)?, value)
                    }
                    (Some(value), _) if matches!(function, Binary::Add | Binary::Multiply) => {
                        Operation::WithConstant(function, self.operand(right)?, value)
                    }
                    _ => Operation::Binary(function, self.operand(left)?, self.operand(right)?),
                },
                _ => Operation::Evaluate(self.value(expression, None)?),
            },
        )
    }

    fn finish(&mut self, operation: Operation, wish: Option<Register>) -> Option<Operand> {
        match operation {
            Operation::Evaluate(only)
            | Operation::Unary(_, only)
            | Operation::WithConstant(_, only, _) => self.release(only),
            Operation::Binary(_, left, right) => {
                [left, right].into_iter().for_each(|o| self.release(o))
            }
        }
        let result = self.temporary(wish)?;
        let to = result.register;
        self.code.push(match operation {
            Operation::Evaluate(from) => Instruction::Evaluate { to, from: from.register },
            Operation::Unary(function, from) => {
                Instruction::ApplyUnary { function, to, from: from.register }
            }
            Operation::Binary(function, left, right) => Instruction::ApplyBinary {
                function,
                to,
                left: left.register,
                right: right.register,
            },
            Operation::WithConstant(function, left, value) => {
                Instruction::ApplyConstant { function, to, left: left.register, value }
            }
        });
        Some(result)
    }
}
