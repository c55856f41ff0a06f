//! Sends the user's calls to the observed solver. It is done by relinking, so it costs nothing when off.

use super::database::{Definition, Predicate};
use super::{Machine, code};
use crate::compile::{Address, Instruction, PredicateId, is_system_module};
use crate::term::{Atom, Cell, Functor, atoms};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Interception {
    Off,
    On,
    /// On, but the next call is the solver's own.
    PassNext,
    /// Linked as if on, but every call passes.
    Paused,
}

/// `call/N` is left alone, since the machine itself uses it. The goal that it calls is not.
fn is_intercepted(module: Atom, functor: Functor) -> bool {
    !is_system_module(module) && functor.name() != atoms::CALL
}

impl<W> Machine<W> {
    /// While this is on, each call from a module of the user's runs `'$trace'(Module:Goal)`
    /// instead. What a compiled clause does inline is not a call.
    pub fn intercept_calls(&mut self, is_on: bool) {
        self.database.links_are_stale |= is_on == (self.interception == Interception::Off);
        self.interception = if is_on { Interception::On } else { Interception::Off };
    }

    /// Lets the next call, which must be of this name, run as usual.
    pub fn pass_next_call(&mut self, module: Atom, functor: Functor) {
        // A pass that its own call does not use up would go to some later one.
        if self.interception == Interception::On
            && is_intercepted(module, functor)
            && self.database.resolve(module, functor) != Definition::None
        {
            self.interception = Interception::PassNext;
        }
    }

    /// Lets all calls run as usual, without the cost of relinking. Tells whether they did not.
    pub fn pause_interception(&mut self) -> bool {
        let was_on = self.interception == Interception::On;
        if was_on {
            self.interception = Interception::Paused;
        }
        was_on
    }

    pub(super) fn intercepted(&mut self, predicate: PredicateId, target: Address) -> Address {
        let Predicate { module, functor, .. } = *self.database.predicate(predicate);
        if self.interception == Interception::Off || !is_intercepted(module, functor) {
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
