//! Runs the text of one query. Every console comes through here, transcripts included.

use super::Answer;
use crate::diagnostics;
use crate::machine::database::Definition;
use crate::machine::{Query, Unfinished};
use crate::syntax::{Ending, Problem, Span, SyntaxError, Tree, read_term};
use crate::term::{Atom, Attributes, Cell, Functor, Record, Stop, atoms};
use crate::world::Machine;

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
    pub fn of(result: Result<bool, Unfinished>) -> Outcome {
        match result {
            Ok(true) => Outcome::Answered,
            Ok(false) => Outcome::Failed,
            Err(Unfinished::Exception(ball)) => Outcome::Exception(ball),
            Err(Unfinished::Stopped(stop)) => Outcome::Stopped(stop),
        }
    }

    /// The message for an error. `query` is the text that was run, if there was one.
    pub fn message(&self, machine: &mut Machine, query: Option<&str>) -> Option<String> {
        let query = query.map(without_prompt);
        match self {
            Outcome::Unreadable(error) => {
                Some(diagnostics::unreadable_query(machine, query.unwrap_or_default(), *error))
            }
            Outcome::Exception(ball) => Some(diagnostics::uncaught(machine, ball, query)),
            _ => None,
        }
    }
}

/// Runs a query, whose full stop may be missing. `on_answer` tells whether to look for the next.
pub fn run_query(
    machine: &mut Machine,
    text: &str,
    on_answer: &mut dyn FnMut(&mut Machine, &Answer) -> bool,
) -> Outcome {
    let tree = match parse(machine, text) {
        Ok(tree) => tree,
        Err(error) => return Outcome::Unreadable(error),
    };
    let (mut goal, mut variables) = tree.build_named(&mut machine.heap);
    if is_list(machine, goal) {
        (goal, variables) = match ask_prompt_hook(machine, &tree) {
            Ok(Some(goal)) => (goal, Vec::new()),
            Ok(None) => consult_list(machine, &tree),
            Err(unfinished) => return Outcome::of(Err(unfinished)),
        };
    }
    let (names, cells): (Vec<Atom>, Vec<Cell>) = variables.into_iter().unzip();
    let values = machine.heap.list(cells);
    let mut query = machine.start(goal, values);
    let result = loop {
        match next_answer(machine, &mut query, &names) {
            Ok(Some(answer)) if on_answer(machine, &answer) && answer.may_have_more => {}
            last => break last.map(|answer| answer.is_some()),
        }
    };
    machine.finish(query);
    if result.is_err() {
        machine.world.streams.return_to_console();
    }
    Outcome::of(result)
}

/// Drops any `?-`, `| ?-` or `1 ?-` that was pasted in front of a query.
pub(super) fn without_prompt(text: &str) -> &str {
    let is_before_prompt = |next: char| matches!(next, '|' | ' ' | '0'..='9');
    let mut text = text.trim_start();
    while let Some(rest) = text.trim_start_matches(is_before_prompt).strip_prefix("?-") {
        text = rest.trim_start();
    }
    text
}

/// Whether the program's `prompt_term/2` takes this text as it is, with no full stop.
pub(super) fn is_prompt_term(machine: &mut Machine, text: &str) -> bool {
    parse(machine, text).is_ok_and(|tree| matches!(ask_prompt_hook(machine, &tree), Ok(Some(_))))
}

fn parse(machine: &Machine, text: &str) -> Result<Tree, SyntaxError> {
    let nothing = SyntaxError { problem: Problem::TermExpected, span: Span::default() };
    let read = read_term(without_prompt(text), 0, &machine.world.syntax, Ending::Optional);
    read.ok_or(nothing)?.result
}

fn is_list(machine: &Machine, term: Cell) -> bool {
    term == Cell::NIL || machine.heap.as_cons(term).is_some()
}

/// The goal that the program wants run in place of a list.
fn ask_prompt_hook(machine: &mut Machine, list: &Tree) -> Result<Option<Cell>, Unfinished> {
    let hook = Functor::named("prompt_term", 2);
    if machine.database.resolve(atoms::USER, hook) == Definition::None {
        return Ok(None);
    }
    let (term, goal) = (list.build(&mut machine.heap).0, machine.heap.new_variable());
    let question = machine.heap.compound(hook.name(), &[term, goal]);
    solve_for(machine, question, goal)
}

fn consult_list(machine: &mut Machine, list: &Tree) -> (Cell, Vec<(Atom, Cell)>) {
    let (files, variables) = list.build_named(&mut machine.heap);
    let files = machine.heap.compound(atoms::COLON, &[Cell::atom(atoms::USER), files]);
    let goal = machine.heap.term("consult", &[files]);
    (machine.in_system(goal), variables)
}

fn next_answer(
    machine: &mut Machine,
    query: &mut Query,
    names: &[Atom],
) -> Result<Option<Answer>, Unfinished> {
    if !machine.next_answer(query)? {
        return Ok(None);
    }
    let may_have_more = machine.may_have_more(query);
    let (mut values, mut goals) = (machine.kept(query), Cell::NIL);
    if machine.heap.contains(values, |term| machine.heap.attributes(term).is_some()) {
        let [copy, residue] = [(); 2].map(|()| machine.heap.new_variable());
        let goal = machine.heap.term("copy_term", &[values, copy, residue]);
        let (goal, both) = (machine.in_system(goal), machine.heap.cons(copy, residue));
        let both = solve_for(machine, goal, both)?.and_then(|both| machine.heap.as_cons(both));
        (values, goals) = both.unwrap_or((machine.kept(query), Cell::NIL));
    }
    let values = machine.heap.list_items(machine.heap.deref(values)).0;
    let bindings = names.iter().copied().zip(values).collect();
    let goals = machine.heap.list_items(goals).0;
    let residual_goals = goals.into_iter().map(|goal| unqualified(machine, goal)).collect();
    Ok(Some(Answer { bindings, residual_goals, may_have_more }))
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

/// A copy of `template` as the goal's first answer leaves it.
fn solve_for(
    machine: &mut Machine,
    goal: Cell,
    template: Cell,
) -> Result<Option<Cell>, Unfinished> {
    let mut query = machine.start(goal, template);
    let found = machine.next_answer(&mut query);
    let record = machine.heap.record(machine.kept(&query), Attributes::Drop);
    machine.finish(query);
    Ok(found?.then(|| machine.heap.load(&record)))
}
