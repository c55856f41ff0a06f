//! Terms that are no clauses, or that define something their author never meant to.

use super::layout::operator_between;
use crate::explain::diagnostic::{Diagnostic, Place, Severity, column, starts_line, uncapitalised};
use crate::explain::written::Written;
use crate::machine::database::is_protected;
use crate::syntax::{Shape, Span};
use crate::term::atoms;

pub fn is_declaration(goal: Written) -> bool {
    let first = || goal.argument(0);
    match goal.key() {
        ("dynamic" | "discontiguous" | "initialization" | "multifile" | "ensure_loaded", 1) => true,
        ("use_module" | "set_prolog_flag", 1 | 2) | ("initialization", 2) => true,
        ("op", 3) => first().is_number(),
        ("table", 1) => first().key() == ("/", 2),
        ("consult", 1) => first().text().contains(".pl"),
        ("module", 2) => {
            goal.argument(1).is_list_cell() && goal.argument(1).argument(0).key() == ("/", 2)
        }
        _ => false,
    }
}

pub fn misshapen(clause: Written, head: Written) -> Option<Diagnostic> {
    let error = |title: &str| Diagnostic::error("not-a-clause", title);
    let is_refused = head.functor().is_none_or(is_protected);
    let severity = if is_refused { Severity::Error } else { Severity::Warning };
    let text = &clause.file.text;
    if let Some([_, body]) = clause.unwrap(atoms::NECK) {
        let neck = operator_between(clause.argument(0), body).span.start;
        if is_declaration(body) && column(text, neck) == 0 && head.tree.variables.is_empty() {
            let end = Span { start: head.span().end, end: head.span().end };
            let diagnostic = Diagnostic::warning("full-stop", "this clause has no full stop");
            return Some(
                diagnostic
                    .at(Place::new(clause.file, end), "add `.` here")
                    .note("without it, the directive below becomes its body"),
            );
        }
    } else if !clause.is_rule() {
        let is_command = matches!(
            head.key(),
            ("write" | "writeln" | "format" | "assert" | "assertz" | "asserta" | "retractall", 1)
                | ("nl" | "halt", 0)
        );
        let first = head.unwrap(atoms::COMMA).map_or(head, |[first, _]| first);
        if is_declaration(first) || is_command && head.tree.variables.is_empty() {
            let title = "this directive has no `:-`, so it is read as a fact and does not run";
            let label = format!("write `:- {}.`", clause.brief());
            return Some(Diagnostic::new(severity, "directive", title).at(head.place(), label));
        }
        if matches!(head.key(), ("true" | "false", 0))
            || head.key() == ("=", 2) && head.argument(0).variable().is_some()
        {
            let help = "if it is an answer that Prolog gave, put `%` in front of it; a value is stored as a fact, such as `limit(10).`";
            return Some(error("this is not a fact or a rule").at(head.place(), "").help(help));
        }
    }
    let is_joined = |term: Written| match term.key() {
        (":", 2) => matches!(term.argument(0).shape(), Shape::Compound(..)),
        ("," | ";" | "|" | "->" | "=" | "is", 2) => true,
        (":=" | "-", 2) => !clause.is_rule() && (is_refused || term.text().contains('\n')),
        _ => false,
    };
    let is_infix =
        |term: &Written| is_joined(*term) && term.span().start + 1 >= term.argument(0).span().start;
    let spine = std::iter::successors(Some(head).filter(is_infix), |term| {
        Some(term.argument(0)).filter(is_infix)
    });
    if let Some(joined) = spine.last() {
        return wrong_neck(clause, joined, severity);
    }
    match head.shape() {
        Shape::Variable(_) => Some(
            error(&format!("`{}` is a variable, so it cannot start a clause", head.brief())).at(
                head.place(),
                format!(
                    "a name starts with a lower-case letter, as in `{}`",
                    uncapitalised(&head.brief())
                ),
            ),
        ),
        Shape::Number(_) | Shape::Text(..) => Some(
            error(&format!("`{}` is not a fact or a rule", head.brief()))
                .at(head.place(), "if it is a comment, put `%` in front of it"),
        ),
        _ if head.key() == ("\\+", 1) => Some(
            error("a clause cannot say that something is false")
                .at(head.place(), "leave it out: whatever cannot be proved counts as false"),
        ),
        _ => None,
    }
}

/// A clause whose first term is followed by an operator other than `:-`.
fn wrong_neck(clause: Written, joined: Written, severity: Severity) -> Option<Diagnostic> {
    let (left, right) = (joined.argument(0), joined.argument(1));
    let text = &clause.file.text;
    let place = operator_between(left, right);
    let is_next_clause = starts_line(text, right.span().start)
        && column(text, right.span().start) <= column(text, left.span().start);
    let is_same_predicate =
        right.items().first().is_some_and(|next| next.functor() == left.functor());
    let say = |title: String, place: Place, label: &str| {
        Some(Diagnostic::new(severity, "not-a-clause", title).at(place, label))
    };
    let misspelt_neck = |mut place: Place| {
        if right.text().starts_with('-') {
            place.span.end = right.span().start + 1;
        }
        let title =
            format!("a rule's \"if\" is written `:-` in Prolog, not `{}`", place.span.of(text));
        say(title, place, "write `:-` here")
    };
    match joined.key().0 {
        ";" if right.text().starts_with('-') => misspelt_neck(place),
        "=" if clause.key() == (",", 2) && left.functor().is_some() => misspelt_neck(place),
        mark @ ("," | ";") if is_next_clause || is_same_predicate && !clause.is_rule() => say(
            format!("this clause ends with `{mark}` instead of a full stop"),
            place,
            "write `.` here",
        ),
        "," | ";" | "|" if clause.is_rule() => say(
            "a rule can have only one head".into(),
            place,
            "write a rule of its own for each conclusion",
        ),
        "," | ";" | "|" => {
            say("these goals belong to no rule".into(), joined.place(), "").map(|found| {
                found.help("a rule is `head :- goal, goal.` and a directive is `:- goal, goal.`")
            })
        }
        "=" | "is" => {
            say("a predicate cannot be defined by an equation".into(), place, "").map(|found| {
                found
                    .help("give it an argument for its result, as in `double(X, Y) :- Y is 2 * X.`")
            })
        }
        "->" => say("`->` does not make a rule".into(), place, "").map(|found| {
            found.help(
                "a rule is `conclusion :- condition.` and a grammar rule is `phrase --> parts.`",
            )
        }),
        _ => misspelt_neck(place).filter(|_| left.functor().is_some()),
    }
}
