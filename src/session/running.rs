//! Runs one query, a step at a time. The prompt, transcripts, the Rust interface and the browser
//! all come through here.

use super::Answer;
use crate::diagnostics;
use crate::machine::{Progress, Query, Unfinished};
use crate::streams::USER_OUTPUT;
use crate::syntax::{Ending, Problem, Span, SyntaxError, Tree, read_term};
use crate::term::{Atom, Cell, Error, Record, Stop, Wait, atoms};
use crate::world::Machine;

/// A query that is being answered. Resume it until it has ended, and start nothing else on its
/// machine while it waits.
pub struct Session {
    /// `None` once it has ended.
    query: Option<Query>,
    /// An answer was shown and no other is wanted, so running out of answers is no failure.
    is_satisfied: bool,
}

/// Why [`Session::resume`] returned.
pub enum Step {
    /// Resume for the next one, or call [`Session::decline`] first.
    Answer(Answer),
    /// The program is reading, and the console has nothing yet. Resume once it has.
    WantsInput,
    /// It has run for a while, and gives its driver a turn.
    Paused,
    Ended(Outcome),
}

/// How a query ended.
#[derive(Debug)]
pub enum Outcome {
    /// With an answer, after which none was left or none was wanted.
    Answered,
    /// With no answer, or no further one.
    Failed,
    Unreadable(SyntaxError),
    Exception(Record),
    Stopped(Stop),
}

impl Outcome {
    /// The message for an error. `query` is the text that was run, if there was one.
    pub fn message(&self, machine: &mut Machine, query: Option<&str>) -> Option<String> {
        let query = query.map(without_prompt);
        match self {
            Outcome::Unreadable(error) => {
                Some(diagnostics::unreadable_query(machine, query.unwrap_or_default(), *error))
            }
            Outcome::Exception(ball) => crate::debug::explain_overflow(machine, ball, query)
                .or_else(|| Some(diagnostics::uncaught(machine, ball, query))),
            _ => None,
        }
    }
}

impl Session {
    /// Starts on the text of a query, whose full stop may be missing.
    pub fn ask(machine: &mut Machine, text: &str) -> Result<Session, SyntaxError> {
        Ok(Session::ask_parsed(machine, &parse(machine, text)?))
    }

    pub fn ask_parsed(machine: &mut Machine, tree: &Tree) -> Session {
        let (mut goal, variables) = tree.build_named(&mut machine.heap);
        if goal == Cell::NIL || machine.heap.as_cons(goal).is_some() {
            let handler = machine.heap.term("$list_query", &[goal]);
            goal = machine.in_system(handler);
        }
        Session::start(machine, goal, &variables)
    }

    /// Starts on a goal that runs where the library's private predicates are visible.
    pub fn in_system(machine: &mut Machine, name: &str, arguments: &[Cell]) -> Session {
        let goal = machine.heap.term(name, arguments);
        let goal = machine.in_system(goal);
        Session::start(machine, goal, &[])
    }

    /// Starts on a goal in `user`, with these named variables.
    /// The machine keeps `[Shown|Bindings]`, where each binding is `Name = Variable`.
    pub fn start(machine: &mut Machine, goal: Cell, variables: &[(Atom, Cell)]) -> Session {
        let heap = &mut machine.heap;
        let equation = |&(name, value): &(Atom, Cell)| {
            heap.compound(atoms::EQUALS, &[Cell::atom(name), value])
        };
        let bindings: Vec<Cell> = variables.iter().map(equation).collect();
        let (bindings, shown) = (heap.list(bindings), heap.new_variable());
        let (goal, kept) =
            (heap.term("$answer", &[goal, bindings, shown]), heap.cons(shown, bindings));
        let goal = machine.in_system(goal);
        Session { query: Some(machine.start(goal, kept)), is_satisfied: false }
    }

    pub fn resume(&mut self, machine: &mut Machine) -> Step {
        let Some(query) = &mut self.query else { return Step::Ended(Outcome::Failed) };
        let outcome = match machine.resume(query) {
            Ok(Progress::Answered) => {
                let answer = read_answer(machine, query);
                if !answer.may_have_more {
                    self.decline();
                }
                return Step::Answer(answer);
            }
            Ok(Progress::Waiting(Wait::Input)) => return Step::WantsInput,
            Ok(Progress::Waiting(Wait::Pause)) => {
                // Output is sent on at each pause, so that a program that is killed has lost none.
                if let Err(Error::Stop(stop)) = machine.flush_stream(USER_OUTPUT) {
                    query.stop(stop);
                }
                return Step::Paused;
            }
            Ok(Progress::Exhausted) if self.is_satisfied => Outcome::Answered,
            Ok(Progress::Exhausted) => Outcome::Failed,
            Err(unfinished) => {
                machine.world.streams.return_to_console();
                match unfinished {
                    Unfinished::Exception(ball) => Outcome::Exception(ball),
                    Unfinished::Stopped(stop) => Outcome::Stopped(stop),
                }
            }
        };
        self.query.take().into_iter().for_each(|query| machine.finish(query));
        Step::Ended(outcome)
    }

    /// Wants no further answer. Resuming then runs what clean-ups are left, and ends.
    pub fn decline(&mut self) {
        self.is_satisfied = true;
        self.query.iter_mut().for_each(Query::abandon);
    }

    /// Has the query stop where it is when it is resumed, as Ctrl-C does with [`Stop::Interrupt`].
    pub fn stop(&mut self, stop: Stop) {
        self.query.iter_mut().for_each(|query| query.stop(stop));
    }

    /// Resumes until an answer or the end, on a console that waits for its input.
    pub fn next_answer(&mut self, machine: &mut Machine) -> Result<Answer, Outcome> {
        loop {
            match self.resume(machine) {
                Step::Answer(answer) => return Ok(answer),
                Step::WantsInput => self.stop(Stop::Abort),
                Step::Paused => {}
                Step::Ended(outcome) => return Err(outcome),
            }
        }
    }

    /// Runs to the end, for as long as `wants_more` says so after each answer.
    pub fn run(
        mut self,
        machine: &mut Machine,
        wants_more: &mut dyn FnMut(&mut Machine, &Answer) -> bool,
    ) -> Outcome {
        loop {
            match self.next_answer(machine) {
                Ok(answer) if wants_more(machine, &answer) => {}
                Ok(_) => self.decline(),
                Err(outcome) => return outcome,
            }
        }
    }

    /// Runs to the first answer, and no further.
    pub fn once(self, machine: &mut Machine) -> Outcome {
        self.run(machine, &mut |_, _| false)
    }
}

/// As [`Session::run`], from the text of a query.
pub fn run_query(
    machine: &mut Machine,
    text: &str,
    wants_more: &mut dyn FnMut(&mut Machine, &Answer) -> bool,
) -> Outcome {
    Session::ask(machine, text)
        .map_or_else(Outcome::Unreadable, |session| session.run(machine, wants_more))
}

/// Drops any `?-`, `| ?-` or `1 ?-` that was pasted in front of a query.
pub fn without_prompt(text: &str) -> &str {
    let is_before_prompt = |next: char| matches!(next, '|' | ' ' | '0'..='9');
    let mut text = text.trim_start();
    while let Some(rest) = text.trim_start_matches(is_before_prompt).strip_prefix("?-") {
        text = rest.trim_start();
    }
    text
}

/// Whether the program's `prompt_term/2` takes this text as it is, with no full stop.
pub(super) fn is_prompt_term(machine: &mut Machine, text: &str) -> bool {
    parse(machine, text).is_ok_and(|tree| {
        let arguments = [tree.build(&mut machine.heap).0, machine.heap.new_variable()];
        let question = Session::in_system(machine, "$prompt_goal", &arguments);
        matches!(question.once(machine), Outcome::Answered)
    })
}

fn parse(machine: &Machine, text: &str) -> Result<Tree, SyntaxError> {
    let nothing = SyntaxError { problem: Problem::TermExpected, span: Span::default() };
    let read = read_term(without_prompt(text), 0, &machine.world.syntax, Ending::Optional);
    read.ok_or(nothing)?.result
}

fn read_answer(machine: &mut Machine, query: &Query) -> Answer {
    let heap = &machine.heap;
    let shown = heap.argument(machine.kept(query), 0);
    let [bindings, goals] = [0, 1].map(|side| heap.list_items(heap.argument(shown, side)).0);
    let binding =
        |equation| Some((heap.argument(equation, 0).as_atom()?, heap.argument(equation, 1)));
    Answer {
        bindings: bindings.into_iter().filter_map(binding).collect(),
        residual_goals: goals.into_iter().map(|goal| unqualified(machine, goal)).collect(),
        may_have_more: machine.may_have_more(query),
    }
}

/// Drops `user:` from a goal's arguments, as in `freeze(X, user:Goal)`.
fn unqualified(machine: &mut Machine, goal: Cell) -> Cell {
    let heap = &mut machine.heap;
    let Some(functor) = heap.functor(goal).filter(|_| goal.is_compound()) else { return goal };
    let bare = |argument| match heap.unwrap(argument, atoms::COLON) {
        Some([module, inner]) if module == Cell::atom(atoms::USER) => inner,
        _ => argument,
    };
    let arguments: Vec<Cell> = heap.arguments(goal).map(bare).collect();
    heap.compound(functor.name(), &arguments)
}
