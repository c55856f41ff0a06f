//! Running a goal and asking for its answers one at a time.

use super::run::Exit;
use super::{Machine, code};
use crate::compile::{Address, FAIL, Service};
use crate::term::{Cell, Fallible, Record, Stop, atoms};

/// A goal that has been started. Queries nest: a newer one must finish before an older goes on.
pub struct Query {
    /// The index of the choice point that everything in the query sits on.
    base: usize,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Fresh,
    Answered,
    Ended,
}

/// Why a goal neither succeeded nor failed.
#[derive(Debug)]
pub enum Unfinished {
    /// The ball. [`Machine::backtrace`] tells where it was thrown.
    Exception(Record),
    Stopped(Stop),
}

impl<W> Machine<W> {
    /// Starts a goal in the module `user`. Running it moves terms about, so afterwards every
    /// cell held outside the machine is void: reach the goal's variables through `keep`.
    pub fn start(&mut self, goal: Cell, keep: Cell) -> Query {
        if self.choices.is_empty() {
            self.has_attributes &= !self.globals.is_empty();
            self.heap.trail.clear();
        }
        self.frame = 0;
        self.make_room(self.stack_top());
        self.push_choice_with(&[goal, keep], code::EXHAUSTED);
        Query { base: self.choices.len() - 1, state: State::Fresh }
    }

    /// The term that was given to [`Machine::start`] to keep, with the current answer's bindings.
    pub fn kept(&self, query: &Query) -> Cell {
        self.saved::<1>(query.base)[0]
    }

    /// Looks for the first answer, or the next.
    pub fn next_answer(&mut self, query: &mut Query) -> Result<bool, Unfinished> {
        self.pc = match query.state {
            State::Ended => return Ok(false),
            State::Answered => FAIL,
            State::Fresh => {
                // The query's choice point would keep all that the goal's variables ever reach.
                let slot = self.choices[query.base].stack_top - 2;
                self.registers[0] = std::mem::replace(&mut self.stack[slot], Cell::NIL);
                self.push_terms(&[], code::SOLVED);
                code::CALL
            }
        };
        self.check_limits_soon();
        let result = self.solve();
        query.state = if matches!(result, Ok(true)) { State::Answered } else { State::Ended };
        result
    }

    /// Whether asking for another answer has anything left to try.
    pub fn may_have_more(&self, query: &Query) -> bool {
        self.choices.len() > query.base + 1
    }

    /// Ends a query and undoes its bindings. Clean-ups that were still waiting run now.
    pub fn finish(&mut self, query: Query) {
        let mut cleanups = Cell::atom(atoms::TRUE);
        for goal in self.take_cleanups(query.base).into_iter().rev() {
            cleanups = self.heap.compound(atoms::COMMA, &[goal, cleanups]);
        }
        if cleanups.is_compound() {
            // Nobody is left to hear how a clean-up ended.
            _ = self.once(cleanups);
        }
        self.keep_choices(query.base + 1);
        self.backtrack();
        self.keep_choices(query.base);
        self.drop_finished_searches();
        self.frame = 0;
    }

    /// Runs a goal for its effects, and tells whether it succeeded.
    pub fn once(&mut self, goal: Cell) -> Result<bool, Unfinished> {
        let mut query = self.start(goal, Cell::NIL);
        let result = self.next_answer(&mut query);
        self.finish(query);
        result
    }

    /// Runs the loop, and does for it whatever it leaves to be done.
    fn solve(&mut self) -> Result<bool, Unfinished> {
        loop {
            let code = std::mem::take(&mut self.code.instructions);
            let exit = match self.must_watch() {
                true => self.run::<true>(&code),
                false => self.run::<false>(&code),
            };
            self.code.instructions = code;
            let next = match exit {
                Exit::Service(Service::Solved) => return Ok(true),
                Exit::Service(Service::Exhausted) => return Ok(false),
                Exit::Service(Service::Uncaught) => {
                    return self.unfinished.take().map_or(Ok(false), Err);
                }
                Exit::Service(Service::Link) => self.link_call_site(),
                Exit::Service(Service::InterpretClause) => self.interpret_clause(),
                Exit::Service(Service::Resume) => Ok(self.resume()),
                Exit::Service(Service::CleanUp) => Ok(self.clean_up_after_failure()),
                Exit::CheckLimits(arity) => self.check_limits(arity.into()).map(|()| self.pc),
                Exit::Link(predicate) => self.link(predicate),
                Exit::Compile(clause) => Ok(self.clause_code(&clause)),
                Exit::Wake => Ok(self.wake()),
                Exit::Throw(error) => Err(error),
            };
            self.pc = next.unwrap_or_else(|error| self.throw(error));
        }
    }

    fn interpret_clause(&mut self) -> Fallible<Address> {
        let Some((_, block)) = self.code.block_at(self.pc) else { return Ok(FAIL) };
        let clause = block.clause.clone();
        self.check_limits_soon();
        Ok(self.match_arguments(&clause).map_or(FAIL, |body| self.interpret(body, clause.module)))
    }
}
