//! Text that can be read, but not as its layout shows that it was meant.

use std::rc::Rc;

use super::heads::is_declaration;
use super::token_at;
use crate::explain::diagnostic::{Diagnostic, Place, Severity, column, starts_line, uncapitalised};
use crate::explain::goals::Goal;
use crate::explain::written::{Parsed, Written};
use crate::machine::SourceFile;
use crate::machine::database::is_protected;
use crate::syntax::{Lexer, Span, Syntax, TokenKind, Tree};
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
pub fn operator_between(left: Written, right: Written) -> Place {
    let gap = Span { start: left.span().end, end: right.span().start };
    let inside = gap
        .of(&left.file.text)
        .trim_start_matches(|mark: char| mark == ')' || mark.is_whitespace());
    let word = inside.split([' ', '\n', '\t', '%', '(']).next().unwrap_or_default();
    let start = gap.end - inside.len();
    Place::new(left.file, Span { start, end: start + word.len() })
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
    let is_single = |tree: &Tree, name: Atom| tree.variables.contains(&(name, 1));
    let named = || {
        clause
            .tree
            .variables
            .iter()
            .take(50)
            .map(|variable| variable.0)
            .filter(|name| !name.text().starts_with('_'))
    };
    if !(is_indented || clause.is_rule() && named().any(|name| is_single(clause.tree, name))) {
        return None;
    }
    let next = Parsed::read(file, first.start, syntax);
    let is_cut_off = match next.as_ref().map(Parsed::root) {
        None => kind == TokenKind::Name(atoms::SEMICOLON),
        Some(next) if next.body().is_some() || is_declaration(next) => false,
        Some(next) => {
            let is_goal = next.functor().is_some_and(is_protected)
                || matches!(next.key().0, "writeln" | "format");
            let is_shared = named().any(|name| {
                is_single(next.tree, name) && (is_indented || is_single(clause.tree, name))
            });
            let is_sibling =
                next.functor() == clause.predicate() && !(is_indented && clause.is_rule());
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
    if !gap.starts_with([',', ';'])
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
    let diagnostic = Diagnostic::warning(
        "full-stop",
        format!("this clause ends with `{}` instead of a full stop", &gap[..1]),
    )
    .at(operator_between(previous.term, last.term), "write `.` here")
    .at(last.term.place(), "so this is read as one more goal of the rule");
    Some(diagnostic)
}
