//! Strings steps into chains, and adds or leaves out those that depend on what came before.

use std::cell::Cell as Mutable;

use super::Machine;
use super::run::{Chain, Exit, Onward, Step, make_step};
use crate::compile::{Address, Instruction, LINK, PredicateId};

/// How many steps there may be for each instruction, before branches stop copying.
const MAX_COPIES: usize = 8;

/// What is known at a point in a chain.
#[derive(Clone, Copy)]
pub(super) struct Course {
    /// How many more steps there may be. It bounds the native stack where calls stay calls.
    length: u8,
    /// No choice point has been made since the call, so a cut has nothing to do.
    is_only_clause: bool,
}

impl Course {
    pub const START: Course = Course { length: 64, is_only_clause: false };

    /// Each side of a branch has its own copy of what follows, so a branch counts as many steps.
    pub fn forked(self) -> Course {
        Course { length: self.length.saturating_sub(6), ..self }
    }
}

/// What follows a step. A call or a return can be compiled into the step itself.
pub(super) enum Sequel<W: 'static> {
    Call(Address, PredicateId),
    Return,
    Chain(Chain<W>),
}

impl<W> Sequel<W> {
    pub fn into_chain(self) -> Chain<W> {
        match self {
            Sequel::Call(at, predicate) => Box::new(call_step(at, predicate)),
            Sequel::Return => Box::new(return_step()),
            Sequel::Chain(chain) => chain,
        }
    }
}

pub(super) fn call_step<W: 'static>(at: Address, predicate: PredicateId) -> impl Step<W> {
    let target = Mutable::new(LINK);
    make_step!((), (), |m, pace, _| {
        if target.get() == LINK || m.limits.fuel == 1 {
            pace.slow_down()?;
            target.set(m.database.predicate(predicate).entry);
        }
        (m.position.call_site, m.position.entry_mark) = (at, m.stacks.choices.len());
        m.limits.fuel -= 1;
        if m.limits.fuel == 0 {
            return Err(m.leave(at, Exit::CheckLimits));
        }
        Onward::Loop(target.get())
    })
}

pub(super) fn return_step<W: 'static>() -> impl Step<W> {
    make_step!((), (), |m, pace, _| Onward::Loop(m.newest_header(pace)?.1))
}

impl<W> Machine<W> {
    /// Makes the steps from the instruction at `at`.
    pub(super) fn chain(&self, at: Address, course: Course) -> Chain<W> {
        self.sequel(at, course).into_chain()
    }

    /// Many branches in a row have very many paths, so past a point they go through the loop.
    pub(super) fn branch_chain(&self, at: Address, course: Course) -> Chain<W> {
        let has_room = self.code.step_count.get() < MAX_COPIES * self.code.instructions.len();
        self.chain(at, if has_room { course } else { Course { length: 0, ..course } })
    }

    fn sequel(&self, at: Address, course: Course) -> Sequel<W> {
        use Instruction::*;
        let instruction = &self.code.instructions[at as usize];
        let Some(length) = course.length.checked_sub(1) else {
            return Sequel::Chain(Box::new(make_step!((), (), |_m, _, _| Onward::Loop(at))));
        };
        self.code.step_count.update(|count| count + 1);
        let is_only_clause = match instruction {
            Switch { .. } | Trust { arity: 1.., .. } => !self.position.is_watchful,
            Try { .. } | Retry { .. } | Branch { .. } | Builtin { .. } => false,
            _ => course.is_only_clause,
        };
        let onward = Course { length, is_only_clause };
        let next = instruction.successor(at).map(|address| self.sequel(address, onward));
        let next = next.unwrap_or(Sequel::Chain(Box::new(())));
        let sequel = match *instruction {
            Execute { predicate, .. } => Sequel::Call(at, predicate),
            Proceed => Sequel::Return,
            Jump { .. } | Fail => next,
            NeckCut if is_only_clause => next,
            _ => Sequel::Chain(self.step(instruction.clone(), at, onward, next)),
        };
        if !self.position.is_watchful || self.code.live_at(at).is_none() {
            return sequel;
        }
        // Woken goals can run here.
        Sequel::Chain(Box::new(make_step!(sequel.into_chain(), (), |m, pace, _| {
            if !m.heap.woken.is_empty() {
                pace.slow_down()?;
                return Err(m.leave(at, Exit::Wake));
            }
            Onward::Next
        })))
    }
}
