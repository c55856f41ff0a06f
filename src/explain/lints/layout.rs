//! Text that can be read, but not as its layout shows that it was meant.

use std::rc::Rc;

use super::token_at;
use crate::explain::diagnostic::{Diagnostic, Place, Severity, column, starts_line, uncapitalised};
use crate::explain::goals::Goal;
use crate::explain::written::{Parsed, Written};
use crate::machine::SourceFile;
use crate::machine::database::is_protected;
use crate::syntax::{Lexer, Shape, Span, Syntax, TokenKind};
use crate::term::{Atom, atoms};

/// A file of one line, in which the first `%` hides clauses.
pub fn lost_line_breaks(file: &Rc<SourceFile>, syntax: &Syntax) -> Option<Diagnostic> {
    let text = file.text.trim_end();
    if text.trim_start().contains('\n') || !text.contains('%') {
        return None;
    }
    let mut ends =
        std::iter::once(0).chain(Lexer::new(text, 0, syntax.dialect).map(|token| token.span.end));
    let comment = ends.find_map(|end| text[end..].trim_start().strip_prefix('%'))?;
    let start = text.len() - comment.len() - 1;
    let clauses = comment.matches(").").count().max(2 * comment.matches(":-").count());
    let title = "this `%` turns the rest of the program into a comment";
    let diagnostic = Diagnostic::warning("lost-line-breaks", title)
        .at(
            Place::new(file, Span { start, end: start + 1 }),
            "a comment runs to the end of its line",
        )
        .note("the whole file is on one line, so its line breaks were probably lost in copying")
        .help("copy it again, or add a line break after each comment");
    let is_cut_off = !text[..start].trim_end().ends_with('.') && start > 0 && clauses > 0;
    (clauses >= 2 || is_cut_off).then_some(diagnostic)
}

/// The names that start the clauses in some broken text.
pub fn head_names(text: &str, start: usize, syntax: &Syntax) -> Vec<Atom> {
    let is_directive = text[start..].starts_with(":-");
    let tokens = Lexer::new(text, start, syntax.dialect).take(1000);
    let heads = tokens.filter(|token| {
        is_directive || token.span.start == start || column(text, token.span.start) == 0
    });
    let name = |token: crate::syntax::Token| match token.kind {
        TokenKind::Name(name) | TokenKind::QuotedName(name) => Some(name),
        TokenKind::Variable => Some(Atom::new(&uncapitalised(token.span.of(text)))),
        _ => None,
    };
    heads.filter_map(name).collect()
}

/// The operator between two operands, without the layout and brackets around it.
fn operator_between(left: Written, right: Written) -> Place {
    let gap = Span { start: left.span().end, end: right.span().start };
    let inside = gap
        .of(&left.file.text)
        .trim_start_matches(|mark: char| mark == ')' || mark.is_whitespace());
    let word = inside.split([' ', '\n', '\t', '%', '(']).next().unwrap_or_default();
    let start = gap.end - inside.len();
    Place::new(left.file, Span { start, end: start + word.len() })
}

fn is_declaration(goal: Written) -> bool {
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

/// A term that is no clause, or that defines something its author never meant to.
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
    let mut place = operator_between(left, right);
    let is_next_clause = starts_line(text, right.span().start)
        && column(text, right.span().start) <= column(text, left.span().start);
    let is_same_predicate =
        right.items().first().is_some_and(|next| next.functor() == left.functor());
    let say = |title: String, place: Place, label: &str| {
        Some(Diagnostic::new(severity, "not-a-clause", title).at(place, label))
    };
    match joined.key().0 {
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
        mark => {
            let is_split = mark == ":" && right.text().starts_with('-');
            if is_split {
                place.span.end = right.span().start + 1;
            }
            let written = place.span.of(text);
            let title = format!("a rule's \"if\" is written `:-` in Prolog, not `{written}`");
            say(title, place, "write `:-` here").filter(|_| left.functor().is_some())
        }
    }
}

/// A full stop where a comma or `:-` was meant. Also returns the goals that it cut off.
pub fn early_full_stop(clause: Written, syntax: &Syntax) -> Option<(Diagnostic, Span)> {
    let (file, text) = (clause.file, &clause.file.text);
    let stop_after = |offset| {
        Lexer::new(text, offset, syntax.dialect).find(|token| token.kind == TokenKind::End)
    };
    let stop = stop_after(clause.span().end)?.span;
    let (kind, first) = token_at(text, stop.end, syntax)?;
    let is_further_in = |offset| column(text, offset) > column(text, clause.span().start);
    let is_indented = is_further_in(first.start);
    let is_single = |tree: &crate::syntax::Tree, name: Atom| tree.variables.contains(&(name, 1));
    let named = || {
        clause
            .tree
            .variables
            .iter()
            .take(50)
            .map(|variable| variable.0)
            .filter(|name| !name.text().starts_with('_'))
    };
    if !is_indented && !(clause.is_rule() && named().any(|name| is_single(clause.tree, name))) {
        return None;
    }
    let next = Parsed::read(file, first.start, syntax);
    let is_cut_off = match next.as_ref().map(Parsed::root) {
        None => kind == TokenKind::Name(atoms::SEMICOLON),
        Some(next) if next.body().is_some() => false,
        Some(next) => {
            let is_goal = next.functor().is_some_and(is_protected)
                || matches!(next.key().0, "writeln" | "format");
            let is_shared = named().any(|name| {
                is_single(next.tree, name) && (is_indented || is_single(clause.tree, name))
            });
            let is_sibling = next.functor() == clause.predicate()
                && !(is_indented && starts_line(text, first.start) && clause.is_rule());
            is_goal && (is_indented || is_shared) || is_shared && !is_sibling
        }
    };
    if !is_cut_off {
        return None;
    }
    let mut end = stop_after(first.start).map_or(text.len(), |token| token.span.end);
    // Every line of the body may have been given a full stop.
    while let Some((_, later)) = token_at(text, end, syntax)
        && is_further_in(later.start)
        && starts_line(text, later.start)
        && Parsed::read(file, later.start, syntax).is_some_and(|goal| goal.root().body().is_none())
    {
        end = stop_after(later.start).map_or(text.len(), |token| token.span.end);
    }
    let label = match (clause.body(), &next) {
        (_, None) => "remove it",
        (Some(_), _) => "write `,` here",
        (None, _) => "write `:-` here",
    };
    let is_refused =
        next.as_ref().is_none_or(|next| next.root().functor().is_none_or(is_protected));
    let severity = if is_refused { Severity::Error } else { Severity::Warning };
    let diagnostic =
        Diagnostic::new(severity, "full-stop", "this full stop ends the rule too early")
            .at(Place::new(file, stop), label)
            .at(next.map(|next| next.root().place()), "so this is read as a clause of its own");
    Some((diagnostic, Span { start: first.start, end }))
}

/// A comma that pulls the fact below into a rule.
pub fn late_full_stop(clause: Written, goals: &[Goal]) -> Option<Diagnostic> {
    let [.., previous, last] = goals else { return None };
    let (text, head) = (&clause.file.text, clause.head()?);
    let gap = Span { start: previous.term.span().end, end: last.term.span().start }.of(text);
    let is_flush =
        |goal: &Goal| column(text, goal.term.span().start) <= column(text, head.span().start);
    let is_apart =
        gap.contains("\n\n") || last.term.functor() == head.functor() && last.functor.arity() > 0;
    if !gap.starts_with(',')
        || !gap.contains('\n')
        || !is_apart
        || !is_flush(last)
        || is_protected(last.functor)
        || goals.iter().rev().skip(1).any(is_flush)
    {
        return None;
    }
    if last
        .term
        .variables()
        .any(|variable| head.mentions(variable) || previous.term.mentions(variable))
    {
        return None;
    }
    let diagnostic =
        Diagnostic::warning("full-stop", "this clause ends with `,` instead of a full stop")
            .at(operator_between(previous.term, last.term), "write `.` here")
            .at(last.term.place(), "so this is read as one more goal of the rule");
    Some(diagnostic)
}
