//! Calling built-ins, and goals that are only known at run time.

use super::builtin::Function;
use super::run::{Exit, Next};
use super::{Arguments, Machine, code};
use crate::compile::{LINK, MAX_PREDICATE_ARITY, Register, is_control};
use crate::term::{Atom, Cell, Error, Fallible, Functor, atoms};

impl<W> Machine<W> {
    #[inline(always)]
    pub(super) fn call_builtin(
        &mut self,
        function: Function<W>,
        module: Atom,
        registers: &[Register],
    ) -> Fallible<bool> {
        let mut arguments: Arguments = [Cell::ZERO; _];
        for (argument, &register) in arguments.iter_mut().zip(registers) {
            *argument = self.term(register);
        }
        self.context_module = module;
        let result = function(self, &arguments);
        // One built-in can take as long, and as much room, as thousands of calls.
        self.check_limits_if_due();
        if self.database.links_are_stale {
            self.check_limits_soon();
        }
        result
    }

    /// `call/N`: moves the goal's arguments into the registers, before the extra ones.
    #[inline(never)]
    pub(super) fn call_goal(&mut self, extra: u8, module: Option<Atom>) -> Next {
        let module = module.map_or_else(|| self.atom(self.term(1)), Ok)?;
        let (module, goal) = self.heap.strip_module(module, self.term(0));
        let own = self.callable(goal)?;
        let (count, extra) = (own.arity(), usize::from(extra));
        if count + extra > MAX_PREDICATE_ARITY {
            return Err(Error::Representation("max_procedure_arity").into());
        }
        if extra > 0 && count != 1 {
            self.registers.copy_within(1..=extra, count);
        }
        for (register, slot) in self.registers.iter_mut().zip(self.heap.slots(goal)) {
            *register = self.heap.cells[slot];
        }
        let functor = Functor::new(own.name(), count + extra);
        if is_control(functor) {
            let body = match extra {
                0 => goal,
                _ => self.heap.compound(own.name(), &self.registers[..2]),
            };
            return self.call_body(body, module);
        }
        if functor == Functor::new(atoms::COLON, 2) {
            return self.call_qualified();
        }
        let predicate = self.database.predicate_id(module, functor);
        match self.database.predicate(predicate).entry {
            LINK => Err(Exit::Link(predicate)),
            entry => Ok(entry),
        }
    }

    #[inline(never)]
    pub(super) fn qualify(&mut self, argument: Register, module: Atom) {
        let term = self.term(argument);
        if self.heap.unwrap::<2>(term, atoms::COLON).is_none() {
            let qualified = self.heap.compound(atoms::COLON, &[Cell::atom(module), term]);
            self.set(argument, qualified);
        }
    }

    /// Calls `Module:Goal` from the first two registers, which `strip_module` could not split.
    #[cold]
    fn call_qualified(&mut self) -> Next {
        let module = self.atom(self.term(0))?;
        let goal = self.term(1);
        if self.heap.unwrap::<2>(goal, atoms::COLON).is_some() && self.heap.is_cyclic(goal) {
            return Err(Error::Representation("acyclic_term").into());
        }
        self.registers[0] = self.heap.compound(atoms::COLON, &[Cell::atom(module), goal]);
        Ok(code::CALL)
    }

    /// Sets up `'$interpret'/3` for a prepared body, whose cuts reach back to the current call.
    pub(super) fn interpret(&mut self, body: Cell, module: Atom) -> crate::compile::Address {
        let arguments = [body, Cell::atom(module), Cell::count(self.position.entry_mark)];
        self.registers[..3].copy_from_slice(&arguments);
        code::INTERPRET
    }
}
