//! Mistakes around `;`.

use crate::diagnostics::diagnostic::{Code, Diagnostic};
use crate::source::{Place, Written, starts_line};
use crate::syntax::Span;

/// These lints compare each variable with every `;`, so they pass over longer clauses.
const MOST_NODES: usize = 600;

/// The disjunctions that give a clause its shape, which leaves out those in data.
fn disjunctions(clause: Written<'_>) -> Vec<Written<'_>> {
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(clause.body()));
    while let Some(term) = pending.pop() {
        if matches!(term.key(), ("," | ";" | "|" | "->" | "*->", 2) | ("\\+" | "{}", 1)) {
            found.extend(Some(term).filter(|term| matches!(term.key().0, ";" | "|")));
            pending.extend(term.arguments());
        }
    }
    found
}

fn are_parted(disjunctions: &[Written], one: Written, other: Written) -> bool {
    disjunctions.iter().any(|either| {
        let (left, right) = (either.argument(0), either.argument(1));
        left.contains(one) && right.contains(other) || left.contains(other) && right.contains(one)
    })
}

/// Whether two parts of a clause are in different branches, so that no proof meets both.
pub fn are_alternatives(one: Written, other: Written) -> bool {
    are_parted(&disjunctions(one.root()), one, other)
}

/// As in `( X > 0 -> Sign = plus ; Sign = minus ), write(Sgn)`, where `Sign` goes nowhere.
pub fn lone_variable(clause: Written) -> Option<Diagnostic> {
    let disjunctions = disjunctions(clause);
    if disjunctions.is_empty() || !clause.is_rule() || clause.tree.nodes.len() > MOST_NODES {
        return None;
    }
    let named = Vec::from_iter(
        clause.variables().filter(|one| one.uses() > 1 && !one.text().starts_with('_')),
    );
    let others = |one: Written| {
        named
            .iter()
            .filter(move |other| other.is_same_variable(one) && other.id != one.id)
            .collect::<Vec<_>>()
    };
    let &lone = named
        .iter()
        .find(|&&one| others(one).iter().all(|&&other| are_parted(&disjunctions, one, other)))?;
    let name = lone.brief();
    let found =
        Diagnostic::warning(Code::Singleton, format!("`{name}` appears only once in this branch"))
            .at(lone.place(), "nothing before or after it has this variable")
            .at(others(lone).first().map(|other| other.place()), "this one is in another branch")
            .note("only one branch of a `;` is used at a time, so values do not pass between them");
    Some(found.help(format!(
        "if `{name}` is a result, add it to the head; if any value will do, write `_`"
    )))
}

/// A `;` inside one line of a body that has a goal on each line, with no brackets around it.
pub fn loose_semicolon(clause: Written) -> Option<Diagnostic> {
    let body = clause.body().filter(|body| body.key() == (";", 2) && clause.is_rule())?;
    let (text, mark) = (&clause.file.text, body.operator());
    let is_bracketed = text[clause.argument(0).span().end..body.span().start].contains('(');
    let (left, right) = (body.argument(0).items(), body.argument(1).items());
    let is_on_its_line = |goal: &&Written| {
        let (goal, mark) = (goal.span(), mark.span);
        !text[goal.start.min(mark.start)..goal.end.max(mark.end)].contains('\n')
    };
    let (first, last) = (left.iter().find(is_on_its_line)?, right.iter().rfind(is_on_its_line)?);
    let outside = left.iter().chain(&right).find(|goal| !is_on_its_line(goal))?;
    let is_plain =
        !left.iter().chain(&right).any(|goal| matches!(goal.key().0, "->" | "*->" | ";" | "!"));
    // A line that holds just one goal on each side reads as one choice.
    let is_one_choice = left.last()?.id == first.id
        && right.first()?.id == last.id
        && starts_line(text, first.span().start);
    let line = Span { start: first.span().start, end: last.span().end };
    let is_balanced = line.of(text).matches('(').count() == line.of(text).matches(')').count();
    (!is_bracketed
        && is_plain
        && is_one_choice
        && is_balanced
        && !text[first.span().end..mark.span.start].contains(')'))
    .then(|| {
        Diagnostic::warning(
            Code::Precedence,
            "this `;` splits the whole body in two, not just its own line",
        )
        .at(mark, "`,` binds more tightly than `;`")
        .at(outside.place(), "so this goal belongs to only one of the two alternatives")
        .help("to choose between the goals of this line, put `(` and `)` around them")
        .edit(Place::new(clause.file, line), format!("( {} )", line.of(text)))
    })
}
