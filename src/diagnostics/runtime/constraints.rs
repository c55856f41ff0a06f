//! Explains the errors that only constraints raise.

use super::callers::Caller;
use super::{Raised, show};
use crate::diagnostics::diagnostic::{Code, Diagnostic};
use crate::source::{Place, Written};
use crate::term::{Atom, Cell, atoms};
use crate::world::Machine;

pub(super) fn explain(
    machine: &mut Machine,
    raised: &Raised,
    site: Option<&Caller>,
    place: Option<Place>,
) -> Option<Diagnostic> {
    if let Some(unbounded) = machine.heap.unwrap(raised.cause, Atom::new("unbounded")) {
        return cannot_label(machine, unbounded, site, place);
    }
    let (what, help) = match (raised.kind, raised.word(0)) {
        ("domain_error", "clpfd_expression") => (
            "an integer expression",
            match machine.heap.unwrap::<2>(raised.last(), atoms::SLASH) {
                Some(_) => {
                    "constraints are over integers: divide with `//`, or multiply the other side"
                }
                None => {
                    "constraints take integers, variables and `+ - * // div mod rem ^ abs min max`"
                }
            },
        ),
        ("domain_error", "clpfd_domain") => (
            "a domain",
            "write `Low..High` with two integers; work out an expression first, as in `Top #= N - 1`",
        ),
        ("domain_error", "clpfd_reifiable_expression") => (
            "a constraint that has a truth value",
            "connectives such as `#\\/` join comparisons such as `#=`, `in/2`, and variables that are 0 or 1",
        ),
        _ => return None,
    };
    let title = format!("`{}` is not {what}", show(machine, raised.last()));
    Some(Diagnostic::error(Code::Constraint, title).at(place, "").help(help))
}

/// The item at a position of a list that is written in a goal, or that the clause equates with it.
fn written_item<'a>(list: Written<'a>, position: usize) -> Option<Written<'a>> {
    let definitions =
        list.root().subterms().filter_map(|term| match term.unwrap(atoms::EQUALS)? {
            [name, value] | [value, name] if name.is_same_variable(list) => Some(value),
            _ => None,
        });
    let mut rest = std::iter::once(list).chain(definitions).find(|term| term.is_list_cell())?;
    for _ in 1..position {
        rest = Some(rest.argument(1)).filter(|tail| tail.is_list_cell())?;
    }
    Some(rest.argument(0))
}

fn cannot_label(
    machine: &mut Machine,
    [position, min, max]: [Cell; 3],
    site: Option<&Caller>,
    place: Option<Place>,
) -> Option<Diagnostic> {
    let position = usize::try_from(position.as_small()?).ok()?;
    let goal = site.map(|site| site.goal().without_module());
    let (item, list) = match goal.map(|goal| (goal, goal.key())) {
        Some((goal, ("indomain", 1))) => (Some(goal.argument(0)), None),
        Some((goal, ("label", arity @ 1) | ("labeling", arity @ 2))) => {
            (written_item(goal.argument(arity - 1), position), Some(goal.argument(arity - 1)))
        }
        _ => (None, None),
    };
    let item = item.filter(|item| item.text() != "_");
    let (subject, constraint) = match (item, list) {
        (Some(item), _) => (format!("`{}`", item.brief()), format!("{} in", item.brief())),
        (_, Some(list)) => {
            (format!("item {position} of `{}`", list.brief()), format!("{} ins", list.brief()))
        }
        _ => (format!("item {position} of the list"), "Xs ins".into()),
    };
    let lacking = match (min.as_atom(), max.as_atom()) {
        (Some(_), Some(_)) => "no bounds",
        (Some(_), None) => "no lower bound",
        _ => "no upper bound",
    };
    let (low, high) = match (min.as_small(), max.as_small()) {
        (Some(low), _) => (low, (low + 100).max(100) / 100 * 100),
        (_, Some(high @ 1..)) => (0, high),
        (_, Some(high)) => (high - 100, high),
        _ => (0, 9),
    };
    let known = format!("its domain is `{}..{}`", show(machine, min), show(machine, max));
    let found = Diagnostic::error(
        Code::Constraint,
        format!("{subject} cannot be labelled: it has {lacking}"),
    );
    let space = if high < 0 { " " } else { "" };
    Some(found.at(item.or(list).map(Written::place).or(place), known).help(format!(
        "give it a finite domain first, such as `{constraint} {low}..{space}{high}`"
    )))
}
