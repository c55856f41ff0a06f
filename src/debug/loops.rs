//! Tells what a query was doing when it was interrupted or ran out of memory, and why it may
//! never have ended. `library/mistakes/loops.pl` finds that out in a replica.

use std::time::Duration;

use super::goals::own_predicate;
use super::instance::{Instance, quote, short_place};
use super::replica;
use super::wording::{diagnostic, equations};
use crate::diagnostics::runtime::memory_limit_note;
use crate::diagnostics::{Diagnostic, Severity, printable, rendered};
use crate::machine::Activation;
use crate::source::{Parsed, Place, SourceFile};
use crate::term::{Atom, Cell, Functor, Record, atoms};
use crate::world::Machine;

/// How long the prompt may be kept waiting after Ctrl-C. A loop is usually found in a third of this,
/// except by a slow build.
const PATIENCE: Duration = match cfg!(any(debug_assertions, target_family = "wasm")) {
    true => Duration::MAX,
    false => Duration::from_millis(300),
};

/// What to say after Ctrl-C. `query` is the text that was running.
pub fn explain_interrupt(machine: &mut Machine, query: &str) -> String {
    let running = running_goal(machine).map(|goal| format!("% It was running {goal}\n"));
    let cause = explain_loop(machine, Some(query), Severity::Note, PATIENCE);
    let cause = cause.map(|cause| rendered(machine, &cause));
    format!(
        "% Interrupted.\n{}{}",
        printable(&running.unwrap_or_default()),
        cause.unwrap_or_default()
    )
}

/// The message for a ball, if it tells of a lack of memory that a loop is shown to have caused.
pub fn explain_overflow(
    machine: &mut Machine,
    ball: &Record,
    query: Option<&str>,
) -> Option<String> {
    let ball = machine.heap.load(ball);
    let [formal, _] = machine.heap.unwrap(ball, atoms::ERROR)?;
    let resource = machine.heap.unwrap(formal, Atom::new("resource_error"));
    resource.filter(|&resource| resource == [Cell::named("memory")])?;
    let cause = explain_loop(machine, query, Severity::Error, Duration::MAX)?;
    let found = Diagnostic { title: format!("out of memory: {}", cause.title), ..cause };
    Some(rendered(machine, &found.note(memory_limit_note(machine))))
}

/// Such as `go(y, z) at graph.pl:9`, for the query that was stopped last.
fn running_goal(machine: &mut Machine) -> Option<String> {
    machine.context_module = atoms::USER;
    let backtrace = machine.backtrace.as_ref()?;
    let newest = backtrace.activations.first().and_then(|newest| goal_at(machine, newest));
    let call = backtrace.call.as_ref().map(|call| machine.heap.load(call));
    // The call may be one that the library makes for the user's goal.
    let is_users = |&call: &Cell| match &newest {
        Some((functor, ..)) => *functor == machine.heap.functor(call),
        None => own_predicate(machine, call).is_some(),
    };
    let called = call.filter(is_users).map(|call| Instance::default().show(machine, call));
    match newest {
        Some((_, text, place)) => {
            Some(format!("{} at {}", called.unwrap_or(text), short_place(&place)))
        }
        None => called,
    }
}

/// The name, the text and the place of the goal that a clause had reached.
fn goal_at(machine: &Machine, activation: &Activation) -> Option<(Option<Functor>, String, Place)> {
    let instance = Instance::reached(machine, activation.clause.source?, activation.goal.clone()?);
    let goal = instance.goal()?;
    let added = if goal.root().is_grammar_rule() { 2 } else { 0 };
    let functor = goal.functor().map(|own| Functor::new(own.name(), own.arity() + added));
    Some((functor, quote(goal), goal.place()))
}

/// The cycle of goals, or the runaway argument, in which the query that was stopped last is caught.
fn explain_loop(
    machine: &mut Machine,
    query: Option<&str>,
    severity: Severity,
    most_time: Duration,
) -> Option<Diagnostic> {
    let Machine { backtrace, heap, database, world, .. } = machine;
    let backtrace = backtrace.as_ref()?;
    let name = |running: &Activation| database.predicate(running.clause.predicate).functor;
    let running: Vec<Cell> =
        backtrace.activations.iter().map(|at| heap.indicator(name(at))).collect();
    let running = heap.list(running);
    let call = backtrace.call.as_ref().map_or(Cell::named("true"), |call| heap.load(call));
    let query = query.and_then(|text| Parsed::read(&SourceFile::typed(text), 0, &world.syntax));
    let (query, names) = query.map_or((call, Vec::new()), |query| query.tree.build_named(heap));
    let (names, finding) = (equations(machine, &names), machine.heap.new_variable());
    let goal = machine.heap.term("$explain_stop", &[query, names, call, running, finding]);
    let finding = replica::run(machine, [Cell::NIL, goal, finding], most_time).ok()??;
    diagnostic(machine, finding, severity)
}
