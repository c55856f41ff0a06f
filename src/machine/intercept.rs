//! Sends the user's calls to the tracer. It is done by relinking, so it costs nothing when off.

use super::{Machine, code};
use crate::compile::{Address, Instruction, PredicateId, is_system_module};
use crate::term::{Cell, atoms};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Interception {
    Off,
    On,
    /// On, but the next call is the tracer's own.
    PassNext,
    /// Linked as if on, but every call passes.
    Paused,
}

impl Machine {
    /// While this is on, each call from a module of the user's runs `'$trace'(Module:Goal)`
    /// instead. What a compiled clause does inline is not a call.
    pub fn intercept_calls(&mut self, is_on: bool) {
        self.database.links_are_stale |= is_on == (self.interception == Interception::Off);
        self.interception = if is_on { Interception::On } else { Interception::Off };
    }

    /// Lets the next call that would be intercepted run as usual.
    pub fn pass_next_call(&mut self) {
        if self.interception == Interception::On {
            self.interception = Interception::PassNext;
        }
    }

    /// Lets all calls run as usual, or no longer, without the cost of relinking.
    pub fn pause_interception(&mut self, is_paused: bool) {
        if self.interception != Interception::Off {
            self.interception = if is_paused { Interception::Paused } else { Interception::On };
        }
    }

    pub(super) fn intercepted(&mut self, predicate: PredicateId, target: Address) -> Address {
        let module = self.database.predicate(predicate).module;
        if self.interception == Interception::Off || is_system_module(module) {
            return target;
        }
        self.code
            .install_stub(vec![Instruction::Intercept { predicate }, Instruction::Jump { target }])
    }

    #[cold]
    pub(super) fn intercept(&mut self, id: PredicateId, usual: Address) -> Address {
        match self.interception {
            Interception::Off | Interception::Paused => {}
            Interception::PassNext => self.interception = Interception::On,
            Interception::On => {
                let predicate = self.database.predicate(id);
                let arguments = &self.registers[..predicate.functor.arity()];
                let goal = self.heap.term(predicate.functor.name().text(), arguments);
                let module = Cell::atom(predicate.module);
                self.registers[0] = self.heap.compound(atoms::COLON, &[module, goal]);
                return code::TRACE;
            }
        }
        usual
    }
}
