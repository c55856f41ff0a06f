//! Emits disjunctions and if-then-else, and makes their branches agree on registers where they join.

use super::emit::{Emitter, FallsThrough, Sequel};
use super::goals::{Action, Goal};
use super::registers::{Registers, Set, Variable, parallel_moves};
use super::{FAIL, Instruction};
use crate::term::top_key;

impl Emitter<'_> {
    pub fn either(
        &mut self,
        first: &[Goal],
        second: &[Goal],
        rest: &[Goal],
        after: Sequel,
    ) -> Option<FallsThrough> {
        let shared = self.needs(first) | self.needs(second);
        let shortcut = self.shortcut(first);
        let before = self.registers.clone();
        let frame = self.push_frame(self.needs(second) | after.needs);
        let branch = self.code.len();
        self.code.push(Instruction::Branch { alternative: FAIL });
        let join = self.first_branch(first, shared, after)?;
        self.patch(branch);
        self.code.push(Instruction::Trust { arity: 0, target: self.here() + 1 });
        self.plan_for(second);
        if shortcut.is_some() {
            // Both ways into the second branch must leave the variables in the same registers.
            self.registers.wishes = before.homes;
        }
        self.pop_frame(&frame)?;
        shortcut.into_iter().for_each(|test| self.patch(test));
        self.second_branch(second, shared, join, rest, after)
    }

    /// For a branch that starts with `X = Term`, emits a test that can skip it without
    /// making a choice point, and returns where that test is.
    fn shortcut(&mut self, branch: &[Goal]) -> Option<usize> {
        let Action::Unify(variable, value) = branch.first()?.action else { return None };
        let from = self.registers.home(*self.numbers.get(&variable)?)?;
        let key = top_key(&self.heap.cells, value)?;
        self.code.push(Instruction::TestKey { from, otherwise: FAIL, key });
        Some(self.code.len() - 1)
    }

    pub fn choose(
        &mut self,
        tests: &[Goal],
        then: &[Goal],
        otherwise: &[Goal],
        rest: &[Goal],
        after: Sequel,
    ) -> Option<FallsThrough> {
        let shared = self.needs(tests) | self.needs(then) | self.needs(otherwise);
        let before = self.registers.clone();
        let start = self.code.len();
        self.sequence(tests, Sequel { needs: shared | after.needs, is_return: false })?;
        let end = self.code.len();
        let join = self.first_branch(then, shared, after)?;
        (start..end).for_each(|index| self.patch(index));
        self.registers = before;
        self.second_branch(otherwise, shared, join, rest, after)
    }

    /// Emits a branch. If it can end, returns its jump to the join and its registers there.
    fn first_branch(
        &mut self,
        goals: &[Goal],
        shared: Set,
        after: Sequel,
    ) -> Option<Option<(usize, Registers)>> {
        if !self.branch(goals, shared, after)? {
            return Some(None);
        }
        self.code.push(Instruction::Jump { target: FAIL });
        Some(Some((self.code.len() - 1, self.registers.clone())))
    }

    fn second_branch(
        &mut self,
        goals: &[Goal],
        shared: Set,
        join: Option<(usize, Registers)>,
        rest: &[Goal],
        after: Sequel,
    ) -> Option<FallsThrough> {
        let falls_through = self.branch(goals, shared, after)?;
        let is_joined = join.is_some();
        if let Some((jump, layout)) = join {
            if falls_through {
                let homes = layout.homes.iter();
                let moves = homes.map(|&(variable, to)| Some((to, self.registers.home(variable)?)));
                self.code.extend(parallel_moves(moves.collect::<Option<_>>()?));
            }
            self.patch(jump);
            self.registers = layout;
        }
        self.plan_for(rest);
        Some(falls_through || is_joined)
    }

    /// Emits a branch that ends with a value for each `shared` variable that is needed later.
    fn branch(&mut self, goals: &[Goal], shared: Set, after: Sequel) -> Option<FallsThrough> {
        self.plan_for(goals);
        if !self.sequence(goals, after)? {
            return Some(false);
        }
        self.registers.retain(after.needs);
        for variable in 0..self.variables.len() as Variable {
            let is_needed = shared.contains(variable) && after.needs.contains(variable);
            if is_needed && self.registers.home(variable).is_none() {
                let to = self.make_home(variable, None)?;
                self.code.push(Instruction::PutVariable { to });
            }
        }
        Some(true)
    }
}
