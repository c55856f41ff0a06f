//! Rules that call themselves before anything has changed.

use super::diagnostic::{Diagnostic, Severity, indicator};
use super::goals::{self, Goal};
use super::written::Written;

/// A rule's first goal, if the rule hands it only variables, or parts of the head as they are.
pub fn first_call(clause: Written<'_>) -> Option<Goal<'_>> {
    let head = clause.head()?;
    let goal = *goals::of_clause(clause).first()?;
    let passes_on = |argument: Written| {
        argument.variable().is_some()
            || head.arguments().any(|other| other.text() == argument.text())
    };
    let is_kept = |parameter: Written| {
        parameter.variable().is_some()
            || goal.term.arguments().any(|other| other.text() == parameter.text())
    };
    let mut leftmost = clause.body()?;
    while matches!(leftmost.key(), ("," | ";" | "->", 2)) {
        leftmost = leftmost.argument(0);
    }
    let is_unguarded = leftmost.id == goal.term.id && head.arguments().len() < 100;
    (is_unguarded && goal.term.arguments().all(passes_on) && head.arguments().all(is_kept))
        .then_some(goal)
}

/// Explains a rule whose first goal, `goal`, leads straight back to it.
pub fn left_recursion(severity: Severity, clause: Written, goal: Goal) -> Diagnostic {
    let name = clause.predicate().map(indicator).unwrap_or_default();
    let is_direct = clause.predicate() == Some(goal.functor);
    let label = match is_direct {
        true => "this call comes first, with nothing made smaller".into(),
        false => format!("this call comes first, and leads straight back to `{name}`"),
    };
    let next = goals::of_clause(clause).into_iter().nth(1);
    let help = match next {
        _ if clause.is_grammar_rule() => {
            "make the rule read something before it calls itself".into()
        }
        Some(next) if next.functor != goal.functor && next.expressions().is_empty() => {
            format!("take a step first: put a goal such as `{}` before the call", next.term.brief())
        }
        _ => "give the facts a name of their own, and let the rule start by calling them".into(),
    };
    Diagnostic::new(
        severity,
        "left-recursion",
        format!("`{name}` calls itself for ever (left recursion)"),
    )
    .at(goal.term.place(), label)
    .help(help)
}
