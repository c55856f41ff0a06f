//! Arithmetic that is written as if variables could change, or as if it were computed by itself.

use crate::explain::diagnostic::Diagnostic;
use crate::explain::goals::Goal;
use crate::explain::written::Written;
use crate::syntax::Shape;

/// Some lints compare each goal with the rest of its clause, so they pass over longer ones.
const MOST_NODES: usize = 2000;

/// `numbered` has a bit for each argument that is a number in an earlier clause.
pub fn find(clause: Written, goals: &[Goal], numbered: u64) -> Option<Diagnostic> {
    if clause.tree.nodes.len() > MOST_NODES {
        return None;
    }
    goals.iter().filter(|goal| goal.is_whole() && !goal.is_nested).find_map(|&goal| {
        reassignment(goal.term)
            .or_else(|| backwards(goal.term))
            .or_else(|| too_early(clause, goals, goal))
            .or_else(|| compares_new(clause, goal.term))
            .or_else(|| equals_for_is(clause, goals, goal.term, numbered))
            .or_else(|| uncomputed_argument(clause, goal.term, numbered))
    })
}

pub fn is_operation(term: Written) -> bool {
    matches!(term.key(), ("+" | "-" | "*" | "/" | "//" | "mod", 2))
}

fn is_same_variable(one: Written, other: Written) -> bool {
    one.variable().is_some() && one.variable() == other.variable()
}

fn reassignment(goal: Written) -> Option<Diagnostic> {
    let ("is" | "=", 2) = goal.key() else { return None };
    let (target, value) = (goal.argument(0), goal.argument(1));
    // `X = 1 + X` may be meant as a cyclic term.
    let is_update = matches!(value.key(), ("+" | "-" | "*", 2))
        && (goal.key().0 == "is" || is_same_variable(value.argument(0), target))
        && value.arguments().any(|operand| is_same_variable(operand, target))
        && value.arguments().all(|operand| operand.text() != "0");
    let name = target.brief();
    is_update.then(|| {
        Diagnostic::warning("reassignment", format!("`{name}` cannot be given a new value"))
            .at(goal.place(), format!("this asks whether `{name}` equals `{}`", value.brief()))
            .help(format!(
                "a variable keeps its first value, so use a new one: `{name}1 is {}`",
                value.brief()
            ))
    })
}

fn backwards(goal: Written) -> Option<Diagnostic> {
    let ("is", 2) = goal.key() else { return None };
    let (target, value) = (goal.argument(0), goal.argument(1));
    let (left, right) = (target.brief(), value.brief());
    let label = match target.shape() {
        Shape::Atom(_) => "a variable starts with a capital letter".into(),
        Shape::Compound(..) if value.variable().is_some() => {
            format!("write `{right} is {left}`, or compare with `=:=`")
        }
        Shape::Compound(..) => format!("to compare two values, write `{left} =:= {right}`"),
        _ => return None,
    };
    let title = "this goal always fails, because `is` computes only its right side";
    Some(Diagnostic::warning("arithmetic", title).at(target.place(), label))
}

fn is_new(clause: Written, goal: Written, variable: Written) -> bool {
    let first = clause.variables().find(|other| is_same_variable(*other, variable));
    first.is_some_and(|first| goal.contains(first))
}

/// As in `Y == X * 2` or `X \= Y`, where `Y` first appears.
fn compares_new(clause: Written, goal: Written) -> Option<Diagnostic> {
    let (name @ ("==" | "\\="), 2) = goal.key() else { return None };
    let is_used_later = |variable: Written| {
        variable.variable().is_some_and(|index| clause.tree.variables[index].1 > 1)
    };
    let variable =
        goal.arguments().find(|&side| is_used_later(side) && is_new(clause, goal, side))?;
    let help = match name {
        "==" => "`==` only compares: `=` gives a variable a value, and `is` computes one",
        _ => "move the test after the goals that give it a value, or use `dif/2`",
    };
    let title = format!("this test always fails, because `{}` has no value yet", variable.brief());
    let is_one_side = !is_same_variable(goal.argument(0), goal.argument(1));
    is_one_side.then(|| Diagnostic::warning("unbound", title).at(variable.place(), "").help(help))
}

/// A variable that is computed with, or compared, where it first appears.
fn too_early(clause: Written, goals: &[Goal], goal: Goal) -> Option<Diagnostic> {
    let variable = goal
        .expressions()
        .into_iter()
        .flat_map(Written::variables)
        .find(|&variable| is_new(clause, goal.term, variable))?;
    let diagnostic =
        Diagnostic::warning("unbound", format!("`{}` has no value yet", variable.brief()));
    Some(unbound(
        diagnostic.at(variable.place(), "arithmetic needs its value here"),
        clause,
        goals,
        goal.term,
        variable,
    ))
}

/// Adds where a variable that `goal` needs was meant to get its value.
pub fn unbound(
    diagnostic: Diagnostic,
    clause: Written,
    goals: &[Goal],
    goal: Written,
    variable: Written,
) -> Diagnostic {
    let name = variable.brief();
    let is_source = |later: &&Goal| {
        later.term.span().start >= goal.span().end
            && later.term.mentions(variable)
            && !later.expressions().into_iter().any(|expression| expression.mentions(variable))
            && !matches!(later.key().0, "write" | "writeln" | "print" | "format")
    };
    let head = clause.head().filter(|_| clause.is_rule());
    let in_head =
        head.and_then(|head| head.variables().find(|other| is_same_variable(*other, variable)));
    let target = Some(goal).filter(|goal| goal.key() == ("is", 2)).map(|goal| goal.argument(0));
    let is_reversed = target.is_some() && goal.argument(1).id == variable.id;
    if goal.key() == ("=:=", 2)
        && goal.argument(0).id == variable.id
        && !goals.iter().any(|later| is_source(&later))
    {
        return diagnostic.help(format!(
            "`=:=` only compares; to compute `{name}`, write `{name} is {}`",
            goal.argument(1).brief()
        ));
    }
    match (goals.iter().find(is_source), in_head) {
        (Some(later), _) => diagnostic
            .at(
                later.term.place(),
                format!("`{name}` can get a value only here, which is too late"),
            )
            .help(format!(
                "goals run in order, so move `{}` after `{}`",
                goal.brief(),
                later.term.brief()
            )),
        (None, Some(parameter)) => {
            let diagnostic = diagnostic.at(parameter.place(), "the caller gave it no value");
            match target {
                Some(target) if is_reversed => diagnostic
                    .help(format!("the result goes on the left: `{name} is {}`", target.brief())),
                Some(_) => {
                    diagnostic.note("`is` computes its right side, and cannot solve for an unknown")
                }
                None => diagnostic,
            }
        }
        (None, None) => {
            let is_earlier = |other: &&Goal| {
                other.term.span().end <= goal.span().start && other.term.mentions(variable)
            };
            match goals.iter().rfind(is_earlier) {
                Some(earlier) => diagnostic.at(
                    earlier.term.place(),
                    format!("this succeeded, but gave `{name}` no value"),
                ),
                None => diagnostic.help(format!("an earlier goal has to give `{name}` a value")),
            }
        }
    }
}

/// As in `len([_|T], N) :- len(T, M), N = M + 1.` Programs that build formulas stay quiet.
fn equals_for_is(
    clause: Written,
    goals: &[Goal],
    goal: Written,
    numbered: u64,
) -> Option<Diagnostic> {
    let ("=", 2) = goal.key() else { return None };
    let (target, value, head) = (goal.argument(0), goal.argument(1), clause.head()?);
    let is_leaf = |operand: Written| operand.is_number() || operand.variable().is_some();
    if !is_operation(value) || !value.subterms().all(|term| is_leaf(term) || is_operation(term)) {
        return None;
    }
    let expressions = || goals.iter().flat_map(|goal| goal.expressions());
    if target.is_number() && !matches!(value.key().0, "-" | "/") {
        let label = format!("to compare values, write `{} =:= {}`", target.brief(), value.brief());
        return Some(
            Diagnostic::warning("equals-for-is", "`=` does not compute arithmetic")
                .at(goal.place(), label),
        );
    }
    if target.variable().is_none() || expressions().any(|expression| expression.mentions(target)) {
        return None;
    }
    let is_step = value.arguments().any(Written::is_number);
    let walks_list =
        head.arguments().any(Written::is_list_cell) && matches!(value.key().0, "+" | "*");
    let recursions = goals.iter().filter(|goal| goal.term.functor() == head.functor());
    let is_carried = recursions.flat_map(|goal| head.arguments().zip(goal.term.arguments())).any(
        |(outer, inner)| {
            let is_operand =
                |term| value.arguments().any(|operand| is_same_variable(operand, term));
            is_same_variable(outer, target) && is_operand(inner)
                || is_same_variable(inner, target) && is_operand(outer)
        },
    );
    let is_numeric = value
        .variables()
        .any(|operand| expressions().any(|expression| expression.mentions(operand)));
    let takes_formula =
        head.arguments().any(|argument| argument.arguments().len() > 0 && !argument.is_list_cell());
    let is_formula = takes_formula && !(is_step && matches!(value.key().0, "+" | "-"));
    // `X - Y` and `X / Y` are often pairs.
    let is_sum = matches!(value.key().0, "+" | "*");
    let is_general =
        numbered == 0 && head.arguments().all(|argument| argument.variable().is_some());
    let is_counted = |operand: Written| {
        let counts =
            |goal: &&Goal| matches!(goal.term.key(), ("length" | "sum_list" | "sumlist", 2));
        goals.iter().filter(counts).any(|goal| is_same_variable(goal.term.argument(1), operand))
    };
    let only_tests =
        goals.iter().all(|other| other.term.id == goal.id || !other.expressions().is_empty());
    let is_plain_sum = head.mentions(target)
        && !takes_formula
        && (is_sum && only_tests && (is_step || is_general)
            || value.key().0 != "-" && value.arguments().all(is_counted));
    (is_carried && (is_step || walks_list || is_numeric) && !is_formula || is_plain_sum).then(
        || {
            Diagnostic::warning("equals-for-is", "`=` does not compute arithmetic")
                .at(
                    goal.place(),
                    format!(
                        "this makes `{}` the term `{}`, not its value",
                        target.brief(),
                        value.brief()
                    ),
                )
                .help(format!("write `{} is {}`", target.brief(), value.brief()))
        },
    )
}

/// As in `fact(N - 1, F)`, which never matches `fact(0, 1)`.
fn uncomputed_argument(clause: Written, goal: Written, numbered: u64) -> Option<Diagnostic> {
    let head = clause.head().filter(|head| head.functor() == goal.functor())?;
    let is_step = |term: Written, from: Written| {
        matches!(term.key(), ("+" | "-", 2))
            && is_same_variable(term.argument(0), from)
            && term.argument(1).is_number()
    };
    let pairs = head.arguments().zip(goal.arguments()).take(64).enumerate();
    let step =
        pairs.filter(|(index, _)| numbered >> index & 1 == 1).find_map(|(_, (outer, inner))| {
            is_step(inner, outer).then_some(inner).or(is_step(outer, inner).then_some(outer))
        })?;
    let (text, name) = (step.brief(), step.argument(0).brief());
    let diagnostic =
        Diagnostic::warning("equals-for-is", "arithmetic in an argument is not computed")
            .at(step.place(), format!("this stays the term `{text}`, and never matches a number"))
            .help(format!("compute it with `{name}1 is {text}`, and write `{name}1` here"));
    Some(diagnostic)
}
