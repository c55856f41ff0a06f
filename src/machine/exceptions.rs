//! `catch/3` and `throw/1`.
//!
//! A catch is a choice point that holds the catcher, the recovery goal, and a variable that
//! is bound while its goal has exited. Backtracking into the goal unbinds it again.

use super::{Machine, Unfinished, code};
use crate::compile::{Address, FAIL, Instruction, Purpose};
use crate::term::{Attributes, Cell, Error, Functor, Stop, atoms};

impl<W> Machine<W> {
    /// With `reports`, an error that this catch takes leaves a backtrace, as an uncaught one does.
    pub fn push_catch(&mut self, catcher: Cell, recovery: Cell, exited: Cell, reports: bool) {
        let alternative = if reports { code::REPORTING_CATCH } else { code::CATCH };
        self.push_choice_with(&[catcher, recovery, exited], alternative);
    }

    pub fn exit_catch(&mut self, exited: Cell) {
        let newest = self.stacks.choices.len() - 1;
        if self.is_catch(newest) && self.saved(newest) == [exited] {
            self.keep_choices(newest);
        } else {
            self.heap.unify(exited, Cell::NIL);
        }
    }

    pub(super) fn is_catch(&self, index: usize) -> bool {
        matches!(self.stacks.choices[index].alternative, code::CATCH | code::REPORTING_CATCH)
    }

    /// Whether a choice point is a catch whose goal is still running, or the query's own.
    fn is_handler(&self, index: usize) -> bool {
        match self.is_catch(index) {
            true => self.saved::<1>(index)[0].is_variable(),
            false => self.stacks.choices[index].alternative == code::EXHAUSTED,
        }
    }

    fn handler_below(&self, limit: usize) -> usize {
        (0..limit).rfind(|&index| self.is_handler(index)).unwrap_or(0)
    }

    /// Unwinds to whatever handles the error, and returns where to go on.
    pub(super) fn throw(&mut self, error: Error) -> Address {
        self.limits.acknowledge(&error);
        let is_overflow = matches!(error, Error::Resource(_));
        let thrown = match self.ball_for(error) {
            Ok(ball) => {
                if !self.user_will_catch(ball) {
                    self.backtrace = Some(self.capture_backtrace(!is_overflow));
                }
                Unfinished::Exception(self.heap.record(ball, Attributes::Keep))
            }
            Err(stop) => {
                self.backtrace = Some(self.capture_backtrace(false));
                Unfinished::Stopped(stop)
            }
        };
        self.unwind(thrown)
    }

    /// Goes on unwinding after a clean-up. Its frame tells which exception was waiting.
    pub(super) fn rethrow(&mut self) -> Address {
        let index = self.stacks.cells[self.stacks.frame - 2].as_count();
        let thrown = self.stacks.unwinding.drain(index..).next();
        thrown.map_or(FAIL, |thrown| self.unwind(thrown))
    }

    /// Backtracks to each clean-up and each running catch in turn, newest first.
    fn unwind(&mut self, thrown: Unfinished) -> Address {
        let mut index = self.stacks.choices.len();
        let next = loop {
            let is_cleanup = |index| index + 1 == self.stacks.cleanup_level;
            index = (0..index).rfind(|&at| is_cleanup(at) || self.is_handler(at)).unwrap_or(0);
            let is_cleanup = is_cleanup(index);
            self.keep_choices(index + 1);
            self.backtrack();
            self.abandon_above(index);
            if is_cleanup {
                // The exception that is being thrown outranks any that the clean-up raises.
                let parts = [self.pop_cleanup(), self.heap.new_variable(), Cell::atom(atoms::TRUE)];
                let guarded = self.heap.term("catch", &parts);
                self.registers[0] = self.in_system(guarded);
                self.push_terms(&[Cell::count(self.stacks.unwinding.len())], code::RETHROW);
                self.stacks.unwinding.push(thrown);
                return code::CALL;
            }
            if !self.is_catch(index) {
                self.stacks.unwinding.push(thrown);
                break code::UNCAUGHT;
            }
            let [catcher, recovery, _] = self.saved(index);
            if let Unfinished::Exception(ball) = &thrown
                && let ball = self.heap.load(ball)
                && self.heap.unify(catcher, ball)
            {
                self.keep_choices(index);
                self.registers[0] = recovery;
                break code::CALL;
            }
        };
        if std::mem::take(&mut self.limits.has_overflowed) {
            self.release_memory();
        }
        next
    }

    /// Drops the unfinished work that began after the choice point at `index` was made.
    pub(super) fn abandon_above(&mut self, index: usize) {
        while self.stacks.bags.pop_if(|bag| bag.choices > index).is_some() {}
        (self.on_unwinding)(self, index);
    }

    /// Judged before unwinding, when a catcher may be more bound than it will be.
    fn user_will_catch(&mut self, ball: Cell) -> bool {
        let mut handler = self.handler_below(self.stacks.choices.len());
        while self.stacks.choices[handler].alternative == code::CATCH {
            let [catcher, _, _] = self.saved(handler);
            if self.heap.tentatively(|heap| heap.unify(catcher, ball)) {
                return true;
            }
            handler = self.handler_below(handler);
        }
        false
    }

    fn ball_for(&mut self, error: Error) -> Result<Cell, Stop> {
        let name = Cell::named;
        let cause =
            if let Error::Because(_, cause) = error { Some(Cell::atom(cause)) } else { None };
        let formal = match error {
            Error::Stop(stop) => return Err(stop),
            Error::Wait(_) => return Err(Stop::Abort),
            Error::Ball(ball) => return Ok(ball),
            Error::Formal(formal) | Error::Because(formal, _) => formal,
            Error::Instantiation => name("instantiation_error"),
            Error::Type(kind, found) => self.heap.term("type_error", &[name(kind), found]),
            Error::Domain(domain, found) => self.heap.term("domain_error", &[name(domain), found]),
            Error::Existence(kind, found) => {
                self.heap.term("existence_error", &[name(kind), found])
            }
            Error::Permission(action, kind, found) => {
                self.heap.term("permission_error", &[name(action), name(kind), found])
            }
            Error::Representation(limit) => self.heap.term("representation_error", &[name(limit)]),
            Error::Evaluation(reason) => self.heap.term("evaluation_error", &[name(reason)]),
            Error::Resource(resource) => self.heap.term("resource_error", &[name(resource)]),
            Error::InFunction(function, error) => {
                let formal = self.ball_for(*error).map(|ball| self.heap.argument(ball, 0))?;
                let parts = [self.heap.indicator(function), self.heap.new_variable()];
                let context = self.heap.term("context", &parts);
                return Ok(self.heap.compound(atoms::ERROR, &[formal, context]));
            }
        };
        let culprit = self.public_culprit().map(|functor| {
            let indicator = self.heap.indicator(functor);
            self.heap.compound(atoms::COLON, &[name("system"), indicator])
        });
        let context = match [culprit, cause] {
            [None, None] => self.heap.new_variable(),
            parts => {
                let parts = parts.map(|part| part.unwrap_or_else(|| self.heap.new_variable()));
                self.heap.term("context", &parts)
            }
        };
        Ok(self.heap.compound(atoms::ERROR, &[formal, context]))
    }

    /// The running built-in or, if that is a private step, the library predicate that it serves.
    fn public_culprit(&self) -> Option<Functor> {
        let is_public = |functor: &Functor| {
            !functor.name().text().starts_with('$') && self.database.export(*functor).is_some()
        };
        let enclosing = || {
            let clause = &self.code.block_at(self.position.pc)?.1.clause;
            Some(self.database.predicate(clause.predicate).functor).filter(is_public)
        };
        Some(self.running_builtin()?).filter(is_public).or_else(enclosing)
    }

    /// The built-in that the instruction at `pc` stands for.
    pub(super) fn running_builtin(&self) -> Option<Functor> {
        use Instruction::*;
        Some(match self.code.instructions[self.position.pc as usize] {
            Builtin { index, .. } => self.builtins[usize::from(index)].functor(),
            Compare { test, .. } | CompareConstant { test, .. } => Functor::named(test.name(), 2),
            Evaluate { .. } | ApplyUnary { .. } | ApplyBinary { .. } | ApplyConstant { .. } => {
                Functor::named("is", 2)
            }
            Inspect { purpose: Purpose::Retract, .. } => Functor::named("retract", 1),
            Inspect { .. } => Functor::named("clause", 2),
            _ => return None,
        })
    }
}
