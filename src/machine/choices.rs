//! Trying a predicate's clauses in turn.

use super::Machine;
use super::stacks::Choice;
use crate::compile::{Address, FAIL};
use crate::term::{Cell, Pace, Paced};

pub(super) const MAX_TRIAL_ARITY: u8 = 8;

/// A choice point that is put off while a clause's head and first tests run, since most clauses
/// fail there or cut soon after.
pub(super) struct Trial {
    /// [`FAIL`] if no clause is on trial.
    pub alternative: Address,
    arity: u8,
    trail_top: usize,
    /// The heap's boundary before the trial, which has its own.
    old_boundary: usize,
    arguments: [Cell; 256],
}

impl Default for Trial {
    fn default() -> Trial {
        Trial {
            alternative: FAIL,
            arity: 0,
            trail_top: 0,
            old_boundary: 0,
            arguments: [Cell::NIL; _],
        }
    }
}

impl<W> Machine<W> {
    #[inline(always)]
    pub(super) fn start_trial(&mut self, arity: u8, width: usize, alternative: Address) {
        let trial = &mut self.stacks.trial;
        (trial.alternative, trial.arity, trial.trail_top) =
            (alternative, arity, self.heap.trail.len());
        trial.old_boundary = std::mem::replace(&mut self.heap.boundary, self.heap.cells.len());
        trial.arguments[..width].copy_from_slice(&self.registers[..width]);
    }

    #[inline(always)]
    pub(super) fn end_trial(&mut self) {
        if self.stacks.trial.alternative != FAIL {
            self.stacks.trial.alternative = FAIL;
            self.heap.boundary = self.stacks.trial.old_boundary;
        }
    }

    /// Makes the choice point that a trial has put off.
    #[inline(always)]
    pub(super) fn settle_trial(&mut self, pace: Pace) -> Paced {
        let Trial { alternative, arity, trail_top, .. } = self.stacks.trial;
        if alternative != FAIL {
            let top = self.stack_top() as u32 as usize;
            let (stack_top, frame) = (top + usize::from(arity), self.stacks.frame as u32);
            self.need_room(pace, stack_top)?;
            let slots =
                pace.sure(self.stacks.cells.get_mut(top..top + MAX_TRIAL_ARITY as usize))?;
            slots[..4].copy_from_slice(&self.stacks.trial.arguments[..4]);
            if arity > 4 {
                slots[4..]
                    .copy_from_slice(&self.stacks.trial.arguments[4..MAX_TRIAL_ARITY as usize]);
            }
            let heap_top = self.heap.boundary;
            pace.push(
                &mut self.stacks.choices,
                Choice { alternative, frame, stack_top, heap_top, trail_top },
            )?;
            (self.stacks.protected, self.stacks.trial.alternative) = (stack_top, FAIL);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn retry(
        &mut self,
        pace: Pace,
        arity: u8,
        width: usize,
        alternative: Address,
    ) -> Paced {
        if self.stacks.trial.alternative != FAIL {
            self.registers[..width].copy_from_slice(&self.stacks.trial.arguments[..width]);
            self.stacks.trial.alternative = alternative;
        } else {
            self.restore_arguments(pace, arity, width)?;
            pace.sure(self.stacks.choices.last_mut())?.alternative = alternative;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn trust(&mut self, pace: Pace, arity: u8, width: usize) -> Paced {
        if self.stacks.trial.alternative != FAIL {
            self.registers[..width].copy_from_slice(&self.stacks.trial.arguments[..width]);
            self.end_trial();
        } else {
            self.restore_arguments(pace, arity, width)?;
            self.keep_choices(self.position.entry_mark);
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn fail(&mut self) -> Address {
        let Trial { alternative, trail_top, .. } = self.stacks.trial;
        if alternative == FAIL {
            self.heap.woken.clear();
            return self.backtrack();
        }
        self.heap.undo_to(trail_top);
        self.heap.cells.truncate(self.heap.boundary);
        alternative
    }
}
