//! Running a goal and asking for its answers one at a time.

use super::run::Exit;
use super::{Machine, code};
use crate::compile::{Address, FAIL, Service};
use crate::term::{Cell, Error, Fallible, Record, Stop, Wait, atoms};

/// A goal that has been started. Queries nest: a newer one must finish before an older goes on,
/// and none may start while an older one is waiting.
pub struct Query {
    /// The index of the choice point that everything in the query sits on.
    base: usize,
    /// Where it goes on when it is resumed.
    next: Next,
}

enum Next {
    Start,
    At(Address),
    /// Cuts all that is left, which runs the clean-ups, and fails.
    Abandon,
    Raise(Stop),
    Nowhere,
}

/// How far a query has come.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Progress {
    Answered,
    Exhausted,
    Waiting(Wait),
}

/// Why a goal neither succeeded nor failed.
#[derive(Debug)]
pub enum Unfinished {
    /// The ball. [`Machine::backtrace`] tells where it was thrown.
    Exception(Record),
    Stopped(Stop),
}

impl Query {
    /// Gives up the further answers. Resuming it then runs only its clean-ups.
    pub fn abandon(&mut self) {
        self.redirect(Next::Abandon);
    }

    /// Has it stop where it is, as soon as it is resumed.
    pub fn stop(&mut self, stop: Stop) {
        self.redirect(Next::Raise(stop));
    }

    fn redirect(&mut self, next: Next) {
        self.next = if matches!(self.next, Next::At(_)) { next } else { Next::Nowhere };
    }
}

impl<W> Machine<W> {
    /// Starts a goal in the module `user`. Running it moves terms about, so afterwards every
    /// cell held outside the machine is void: reach the goal's variables through `keep`.
    pub fn start(&mut self, goal: Cell, keep: Cell) -> Query {
        if self.stacks.choices.is_empty() {
            self.heap.has_attributes &=
                !self.globals.is_empty() || self.database.may_hold_attributes;
            self.stacks.unwinding.clear();
            self.heap.trail.clear();
        }
        self.stacks.frame = 0;
        self.make_room(self.stack_top());
        self.push_choice_with(&[goal, keep], code::EXHAUSTED);
        Query { base: self.stacks.choices.len() - 1, next: Next::Start }
    }

    /// The term that was given to [`Machine::start`] to keep, with the current answer's bindings.
    pub fn kept(&self, query: &Query) -> Cell {
        self.saved::<1>(query.base)[0]
    }

    /// As [`Machine::kept`], for the query that is running.
    pub fn kept_by_running_query(&self) -> Option<Cell> {
        let mut choices = self.stacks.choices.iter();
        Some(self.saved::<1>(choices.rposition(|choice| choice.alternative == code::EXHAUSTED)?)[0])
    }

    /// Runs until the next answer, the end, or a reason to wait.
    pub fn resume(&mut self, query: &mut Query) -> Result<Progress, Unfinished> {
        self.position.pc = match std::mem::replace(&mut query.next, Next::Nowhere) {
            Next::Nowhere => return Ok(Progress::Exhausted),
            Next::At(address) => address,
            Next::Raise(stop) => self.throw(Error::Stop(stop)),
            Next::Abandon if self.stacks.cleanup_level <= query.base => {
                return Ok(Progress::Exhausted);
            }
            Next::Abandon => {
                self.position.entry_mark = query.base + 1;
                self.push_terms(&[], FAIL);
                self.interpret(Cell::atom(atoms::CUT), atoms::SYSTEM)
            }
            Next::Start => {
                // The query's choice point would keep all that the goal's variables ever reach.
                let slot = self.stacks.choices[query.base].stack_top - 2;
                self.registers[0] = std::mem::replace(&mut self.stacks.cells[slot], Cell::NIL);
                self.push_terms(&[], code::SOLVED);
                self.check_limits_soon();
                code::CALL
            }
        };
        let progress = self.solve()?;
        query.next = match progress {
            Progress::Answered => {
                self.check_limits_soon();
                Next::At(FAIL)
            }
            Progress::Waiting(_) => Next::At(self.position.pc),
            Progress::Exhausted => Next::Nowhere,
        };
        Ok(progress)
    }

    /// As [`Machine::resume`], for a caller that cannot wait. A wish for input aborts the query.
    pub fn next_answer(&mut self, query: &mut Query) -> Result<bool, Unfinished> {
        loop {
            match self.resume(query)? {
                Progress::Waiting(Wait::Pause) => {}
                Progress::Waiting(Wait::Input) => query.stop(Stop::Abort),
                progress => return Ok(progress == Progress::Answered),
            }
        }
    }

    /// Whether asking for another answer has anything left to try.
    pub fn may_have_more(&self, query: &Query) -> bool {
        self.stacks.choices.len() > query.base + 1
    }

    /// Ends a query and undoes its bindings. Clean-ups that were still waiting run now.
    pub fn finish(&mut self, mut query: Query) {
        query.abandon();
        // Nobody is left to hear how a clean-up ended.
        _ = self.next_answer(&mut query);
        self.abandon_above(query.base);
        self.keep_choices(query.base + 1);
        self.backtrack();
        self.keep_choices(query.base);
        self.drop_finished_searches();
        self.stacks.frame = 0;
    }

    /// Runs a goal for its effects, and tells whether it succeeded.
    pub fn once(&mut self, goal: Cell) -> Result<bool, Unfinished> {
        let mut query = self.start(goal, Cell::NIL);
        let result = self.next_answer(&mut query);
        self.finish(query);
        result
    }

    /// Runs the loop, and does for it whatever it leaves to be done.
    fn solve(&mut self) -> Result<Progress, Unfinished> {
        loop {
            let next = match self.run() {
                Exit::Service(Service::Solved) => return Ok(Progress::Answered),
                Exit::Service(Service::Exhausted) => return Ok(Progress::Exhausted),
                Exit::Service(Service::Uncaught) => {
                    return self.stacks.unwinding.pop().map_or(Ok(Progress::Exhausted), Err);
                }
                Exit::Service(Service::Rethrow) => Ok(self.rethrow()),
                Exit::Service(Service::Link) => self.link(self.last_called()),
                Exit::Service(Service::InterpretClause) => self.interpret_clause(),
                Exit::Service(Service::Resume) => Ok(self.resume_clause()),
                Exit::Service(Service::CleanUp) => Ok(self.clean_up_after_failure()),
                Exit::CheckLimits => self.check_limits().and(Err(Error::Wait(Wait::Pause))),
                Exit::Link(predicate) => self.link(predicate),
                Exit::Settle(predicate) => Ok(self.settle(predicate)),
                Exit::Compile(clause) => Ok(self.clause_code(&clause)),
                Exit::CompileBody(clause) => Ok(self.compile_body(&clause)),
                Exit::Wake => Ok(self.wake()),
                Exit::Throw(error) => Err(error),
            };
            self.position.pc = match next {
                Ok(address) => address,
                Err(Error::Wait(reason)) => return Ok(Progress::Waiting(reason)),
                Err(error) => self.throw(error),
            };
        }
    }

    fn interpret_clause(&mut self) -> Fallible<Address> {
        let Some((_, block)) = self.code.block_at(self.position.pc) else { return Ok(FAIL) };
        let clause = block.clause.clone();
        self.check_limits_soon();
        Ok(self.interpret_rule(&clause))
    }
}
