//! What was running when an error was raised, kept for the message that explains it.

use std::rc::Rc;

use super::database::Clause;
use super::stacks::read_header;
use super::{Machine, code};
use crate::compile::{Address, Instruction};
use crate::term::{Attributes, Cell, Record};

/// How many of the user's clauses a backtrace holds at most.
const MAX_ACTIVATIONS: usize = 64;
/// How many frames are searched for them.
const MAX_FRAMES: usize = 1_000_000;
/// How many subterms of each argument of an interrupted call are kept.
const SHOWN_SUBTERMS: usize = 60;

pub struct Backtrace {
    /// The built-in that raised the error, with its arguments as they were. Arithmetic
    /// that was compiled inline has none: see [`Activation::values`].
    pub goal: Option<Record>,
    /// The call that was about to be made when a limit or an interrupt ended the query, with
    /// `...` in place of what lies deep in its arguments.
    pub call: Option<Record>,
    /// Innermost first, without the library's. A clause that has made its last call is gone.
    pub activations: Vec<Activation>,
}

/// A clause that was running.
pub struct Activation {
    pub clause: Rc<Clause>,
    /// The argument positions that lead from the clause to the goal that it had reached.
    pub goal: Option<Vec<usize>>,
    /// If that goal raised the error itself, without a call: the path to an occurrence of
    /// each live variable, and its value. A variable of the goal that is missing is new.
    pub values: Option<Vec<(Vec<usize>, Record)>>,
}

impl<W> Machine<W> {
    pub(super) fn capture_backtrace(&mut self, with_values: bool) -> Backtrace {
        let is_inline =
            self.running_builtin().is_some() && self.code.block_at(self.position.pc).is_some();
        let current = if is_inline { self.position.pc } else { self.position.call_site };
        let mut activations = Vec::from_iter(self.activation(current, is_inline && with_values));
        let mut frame = self.stacks.frame;
        // Whatever called a catch that reports has no part in the error.
        let reporting =
            self.stacks.choices.iter().rfind(|choice| choice.alternative == code::REPORTING_CATCH);
        let outside = reporting.map_or(0, |choice| choice.frame as usize);
        for depth in 0..MAX_FRAMES {
            if frame <= outside || activations.len() == MAX_ACTIVATIONS {
                break;
            }
            let (previous, resume) = read_header(self.stacks.cells[frame - 1]);
            // The newest frame may be the one that the current call pushed.
            if depth > 0 || resume != current + 1 {
                activations.extend(self.activation(resume, false));
            }
            frame = previous;
        }
        Backtrace {
            goal: self.builtin_goal().filter(|_| with_values),
            call: self.pending_call(),
            activations,
        }
    }

    fn pending_call(&mut self) -> Option<Record> {
        let Instruction::Execute { arity, predicate, .. } =
            self.code.instructions[self.position.pc as usize]
        else {
            return None;
        };
        let name = self.database.predicate(predicate).functor.name();
        let arguments: Vec<Cell> =
            (0..arity).map(|at| self.shortened(self.term(at), &mut { SHOWN_SUBTERMS })).collect();
        let goal = self.heap.term(name.text(), &arguments);
        Some(self.heap.record(goal, Attributes::Drop))
    }

    fn shortened(&mut self, term: Cell, room: &mut usize) -> Cell {
        let Some(functor) = self.heap.functor(term).filter(|_| term.is_compound()) else {
            return term;
        };
        let Some(left) = room.checked_sub(functor.arity()) else { return Cell::named("...") };
        *room = left;
        let arguments: Vec<Cell> =
            self.heap.slots(term).map(|slot| self.shortened(self.heap.at(slot), room)).collect();
        self.heap.compound(functor.name(), &arguments)
    }

    fn activation(&mut self, address: Address, with_values: bool) -> Option<Activation> {
        let clause = self.code.block_at(address)?.1.clause.clone();
        if crate::compile::is_system_module(clause.module) {
            return None;
        }
        let site = self.code.site_at(address).cloned();
        let path_to = |slot: u32| clause.term.path_to(slot as usize);
        let goal = site.as_ref().and_then(|site| path_to(site.goal?));
        let values = site.filter(|_| with_values).map(|site| {
            let value = |&(slot, register): &(u32, u8)| {
                Some((path_to(slot)?, self.heap.record(self.get(register), Attributes::Drop)))
            };
            site.variables.iter().filter_map(value).collect()
        });
        Some(Activation { clause, goal, values })
    }

    fn builtin_goal(&mut self) -> Option<Record> {
        let Instruction::Builtin { arguments, .. } =
            &self.code.instructions[self.position.pc as usize]
        else {
            return None;
        };
        let arguments: Vec<Cell> = arguments.iter().map(|&at| self.get(at)).collect();
        let goal = self.heap.term(self.running_builtin()?.name().text(), &arguments);
        Some(self.heap.record(goal, Attributes::Drop))
    }
}
