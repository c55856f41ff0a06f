//! Variables that are used before they have a value.

use super::branches::are_alternatives;
use crate::diagnostics::calls::Call;
use crate::diagnostics::diagnostic::{Code, Diagnostic};
use crate::source::Written;

/// As in `Y == X * 2` or `X \= Y`, where `Y` first appears.
pub fn compared(goal: Written) -> Option<Diagnostic> {
    let (name @ ("==" | "\\="), 2) = goal.key() else { return None };
    let variable = goal.arguments().find(|&side| side.uses() > 1 && goal.introduces(side))?;
    let help = match name {
        "==" => "`==` only compares: `=` gives a variable a value, and `is` computes one",
        _ => "move the test after the goals that give it a value, or use `dif/2`",
    };
    let title = format!("this test always fails, because `{}` has no value yet", variable.brief());
    let is_one_side = !goal.argument(0).is_same_variable(goal.argument(1));
    is_one_side
        .then(|| Diagnostic::warning(Code::Unbound, title).at(variable.place(), "").help(help))
}

/// A variable that is computed with where it first appears.
pub fn computed(goals: &[Call], goal: Call) -> Option<Diagnostic> {
    let mut variables = goal.expressions().into_iter().flat_map(Written::variables);
    let variable = variables.find(|&variable| goal.term.introduces(variable))?;
    let title = format!("`{}` has no value yet", variable.brief());
    let found = Diagnostic::warning(Code::Unbound, title)
        .at(variable.place(), "arithmetic needs its value here");
    Some(add_cause(found, goals, goal.term, variable))
}

/// Adds where a variable that `goal` needs was meant to get its value.
pub fn add_cause(
    found: Diagnostic,
    goals: &[Call],
    goal: Written,
    variable: Written,
) -> Diagnostic {
    let name = variable.brief();
    let mut users = goals.iter().filter(|other| other.term.mentions(variable));
    let is_source = |later: &&Call| {
        later.term.span().start >= goal.span().end
            && !later.computes_with(variable)
            && !are_alternatives(goal, later.term)
            && !matches!(later.key().0, "write" | "writeln" | "print" | "format")
    };
    if let Some(later) = users.clone().find(is_source).map(|later| later.term) {
        let label = format!("`{name}` can get a value only here, which is too late");
        let help =
            format!("goals run in order, so move `{}` after `{}`", goal.brief(), later.brief());
        return found.at(later.place(), label).help(help);
    }
    if goal.key() == ("=:=", 2) && goal.argument(0).id == variable.id {
        let fix = format!("{name} is {}", goal.argument(1).brief());
        return found.help(format!("`=:=` only compares; to compute `{name}`, write `{fix}`"));
    }
    let head = goal.root().head().filter(|_| goal.root().is_rule());
    let mut parameters = head.into_iter().flat_map(Written::variables);
    if let Some(parameter) = parameters.find(|other| other.is_same_variable(variable)) {
        let found = found.at(parameter.place(), "the caller gave it no value");
        return match goal.key() {
            ("is", 2) if goal.argument(1).id == variable.id => {
                let value = goal.argument(0).brief();
                found.help(format!("the result goes on the left: `{name} is {value}`"))
            }
            ("is", 2) => {
                found.note("`is` computes its right side, and cannot solve for an unknown")
            }
            ("<" | ">" | "=<" | ">=", 2) => found.help(format!(
                "a comparison only tests, and cannot produce values: \
                generate `{name}` first with `between/3`, or use `#{}` of library(clpfd)",
                goal.key().0
            )),
            _ => found,
        };
    }
    match users.rfind(|other| {
        other.term.span().end <= goal.span().start && !are_alternatives(goal, other.term)
    }) {
        Some(earlier) => {
            found.at(earlier.term.place(), format!("this succeeded, but gave `{name}` no value"))
        }
        None => found.help(format!("an earlier goal has to give `{name}` a value")),
    }
}
