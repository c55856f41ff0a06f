//! Explains the errors that only tabled predicates raise.

use super::callers::Caller;
use super::{Raised, read_functor, show};
use crate::diagnostics::diagnostic::{Code, Diagnostic};
use crate::source::Place;
use crate::syntax::indicator;
use crate::term::{Cell, Functor};
use crate::world::Machine;
use crate::world::tables::Growth;

/// How many calls of a loop a message names.
const MOST_CALLS: usize = 6;

/// The tabled predicate whose call raised the error, if it is about one.
pub(super) fn culprit(machine: &Machine, raised: &Raised) -> Option<Functor> {
    let call = match raised.kind {
        "recursion_through" => machine.heap.as_cons(raised.last())?.0,
        _ => Some(raised.last()).filter(|_| raised.is("type_error", "free_of_attvar"))?,
    };
    machine.heap.functor(call)
}

/// The message for `recursion_through(Construct, Calls)`, or for a misuse of a tabled predicate.
pub(super) fn explain(
    machine: &mut Machine,
    raised: &Raised,
    place: Option<Place>,
) -> Option<Diagnostic> {
    let error = |title: String| Diagnostic::error(Code::Tabling, title);
    let culprit = show(machine, raised.last());
    Some(match (raised.kind, raised.word(0)) {
        ("recursion_through", _) => recursion(machine, *raised.parts.first()?, raised.last(), place)?,
        ("type_error", "free_of_attvar") => {
            error(format!("a table cannot hold `{culprit}`, which has a constrained variable"))
                .at(place, "")
                .help("post the constraint after the tabled call, or give the variable a value first")
        }
        ("permission_error", "tnot") => {
            error(format!("`tnot/1` needs a tabled predicate, and `{culprit}` is not one"))
                .at(place, "")
                .help(format!("write `:- table {culprit}.`, or use `\\+`"))
        }
        ("domain_error", "tabled_mode") => error(format!("`{culprit}` is not a mode of a table"))
            .at(place, "")
            .help("the modes are `_`, `min`, `max`, `first`, `last`, `sum`, `lattice(Join/3)` and `po(Order/2)`"),
        ("domain_error", "table_option") => {
            let title = format!("Tarologic does not support tables that are `{culprit}`");
            Diagnostic::error(Code::Unsupported("table options"), title)
                .at(place, "")
                .help("leave the option out; after changing the facts, call `abolish_all_tables/0`")
        }
        _ => return None,
    })
}

fn recursion(
    machine: &mut Machine,
    construct: Cell,
    calls: Cell,
    place: Option<Place>,
) -> Option<Diagnostic> {
    let calls = machine.heap.list_items(calls).0;
    let mut named = |call: Cell| format!("`{}`", show(machine, call));
    let owner = named(*calls.last()?);
    let mut chain: Vec<String> = calls.iter().take(MOST_CALLS).map(|&call| named(call)).collect();
    if calls.len() > MOST_CALLS {
        chain[MOST_CALLS - 1] = format!("others, and in the end {owner}");
    }
    let chain = chain.join(", which needs ");
    let functor = read_functor(machine, construct);
    let is_negation = |name: &str| matches!(name, "\\+" | "not" | "tnot" | "not_exists");
    let found = if functor.is_some_and(|functor| is_negation(functor.name().text())) {
        Diagnostic::error(Code::Tabling, format!("{owner} depends on itself through negation"))
            .note(format!("{owner} needs the negation of {chain}"))
            .help(
                "a goal can be negated only if its answers do not depend on the negation; \
                Tarologic has no well-founded semantics",
            )
    } else {
        let name = match construct.is_compound() {
            true => format!("`{}`", show(machine, construct)),
            false => "a woken goal".into(),
        };
        Diagnostic::error(Code::Tabling, format!("{owner} depends on itself through {name}"))
            .note(format!("inside {name}, {owner} needs {chain}"))
            .help("that cannot wait for answers which come later; make the recursive call outside it, \
                or keep a best value with a mode such as `min`")
    };
    Some(found.at(place, "the loop closes here"))
}

/// The message for running out of memory, if the tables took most of it.
pub(super) fn overflow(machine: &mut Machine, sites: &[Caller]) -> Option<Diagnostic> {
    let error = |title: String| Diagnostic::error(Code::Memory, format!("out of memory: {title}"));
    let mut blamed = None;
    let tables = &mut machine.world.tables;
    let found = match tables.abandoned_growth.take() {
        Some(Growth::Answers(call)) => {
            let call = machine.heap.load(&call);
            blamed = machine.heap.functor(call);
            let call = show(machine, call);
            error(format!("the table of `{call}` keeps getting new answers")).help(
                "a table gives no answer until it has them all, so they must be finite; \
                to keep only the best, give it a mode such as `min`",
            )
        }
        Some(Growth::Calls(functor)) => {
            blamed = Some(functor);
            error(format!("`{}` keeps being called with new arguments", indicator(functor))).help(
                "a table ends a recursion only when a call repeats, \
                so leave out any argument that keeps growing, such as a count or a path",
            )
        }
        None if tables.bytes() > machine.limits.memory / 2 => {
            error("the tables have filled it".into()).help("`abolish_all_tables/0` empties them")
        }
        None => return None,
    };
    // Where exactly the memory ran out is chance, so the oldest call of the predicate is shown.
    let site = sites.iter().rfind(|site| site.functor == blamed).or(sites.last());
    Some(found.at(site.map(|site| site.goal().place()), "this was running"))
}
