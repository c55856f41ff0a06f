//! Text that can be read, but not as its layout shows that it was meant.

use std::rc::Rc;

use super::heads::is_declaration;

use crate::diagnostics::calls::Call;
use crate::diagnostics::diagnostic::uncapitalised;
use crate::diagnostics::diagnostic::{Code, Diagnostic, Severity, ends_with};
use crate::machine::database::is_protected;
use crate::source::{Parsed, Place, SourceFile, Written, column, starts_line};
use crate::syntax::{Lexer, Span, Syntax, Token, TokenKind, Tree};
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
    let diagnostic = Diagnostic::warning(Code::LostLineBreaks, title)
        .at(Place::character(file, start), "a comment runs to the end of its line")
        .note("the whole file is on one line, so its line breaks were probably lost in copying")
        .help("copy it again, or add a line break after each comment");
    let is_cut_off = !text[..start].trim_end().ends_with('.') && start > 0 && clauses > 0;
    (clauses >= 2 || is_cut_off).then_some(diagnostic)
}

/// The names that start the clauses in some broken text.
pub fn head_names(text: &str, start: usize, syntax: &Syntax) -> Vec<Atom> {
    let is_directive = text[start..].starts_with(":-");
    let tokens = Lexer::new(text, start, syntax.dialect);
    let heads = tokens.filter(|token| {
        is_directive || token.span.start == start || column(text, token.span.start) == 0
    });
    let name = |token: Token| match token.kind {
        TokenKind::Name(name) | TokenKind::QuotedName(name) => Some(name),
        TokenKind::Variable => Some(Atom::new(&uncapitalised(token.span.of(text)))),
        _ => None,
    };
    heads.filter_map(name).collect()
}

/// The start of a file, which is as much as a lint may search.
pub fn searched(file: &SourceFile) -> &str {
    &file.text[..file.text.floor_char_boundary(1 << 16)]
}

/// A full stop where a comma or `:-` was meant. Also returns the goals that it cut off.
pub fn early_full_stop(clause: Written, syntax: &Syntax) -> Option<(Diagnostic, Span)> {
    let (file, text) = (clause.file, &clause.file.text);
    let tokens = |offset| Lexer::new(text, offset, syntax.dialect);
    let stop_after = |offset| tokens(offset).find(|token| token.kind == TokenKind::End);
    let stop = stop_after(clause.span().end)?.span;
    let Token { kind, span: first } = tokens(stop.end).next()?;
    let is_further_in = |offset| column(text, offset) > clause.column();
    let is_indented = is_further_in(first.start);
    let has_singleton = || named(clause.tree).any(|name| is_single(clause.tree, name));
    if !(is_indented || clause.is_rule() && has_singleton()) {
        return None;
    }
    let next = Parsed::read(file, first.start, syntax);
    let is_early = match &next {
        None => kind == TokenKind::Name(atoms::SEMICOLON),
        Some(next) => is_cut_off(clause, next.root(), is_indented),
    };
    if !is_early {
        return None;
    }
    let end_after = |offset| stop_after(offset).map_or(text.len(), |token| token.span.end);
    let mut end = end_after(first.start);
    let mut later_stops = Vec::new();
    // Every line of the body may have been given a full stop.
    while let Some(later) = tokens(end).next().map(|token| token.span.start)
        && is_further_in(later)
        && starts_line(text, later)
        && Parsed::read(file, later, syntax).is_some_and(|goal| goal.root().body().is_none())
    {
        later_stops.push(Place::character(file, end - 1));
        end = end_after(later);
    }
    let meant = match (clause.body(), &next) {
        (_, None) => "",
        (Some(_), _) => ",",
        (None, _) => " :-",
    };
    let is_refused =
        next.as_ref().is_none_or(|next| next.root().functor().is_none_or(is_protected));
    let severity = if is_refused { Severity::Error } else { Severity::Warning };
    let diagnostic =
        Diagnostic::new(severity, Code::FullStop, "this full stop ends the rule too early")
            .replacing(Place::new(file, stop), meant)
            .at(next.map(|next| next.root().place()), "so this is read as a clause of its own");
    let diagnostic = later_stops.into_iter().fold(diagnostic, |found, stop| found.edit(stop, ","));
    Some((diagnostic, Span { start: first.start, end }))
}

fn named(tree: &Tree) -> impl Iterator<Item = Atom> {
    let names = tree.variables.iter().take(50).map(|variable| variable.0);
    names.filter(|name| !name.text().starts_with('_'))
}

fn is_single(tree: &Tree, name: Atom) -> bool {
    tree.variables.contains(&(name, 1))
}

/// Whether the term after a clause looks like the rest of its body.
fn is_cut_off(clause: Written, next: Written, is_indented: bool) -> bool {
    if next.body().is_some() || is_declaration(next) {
        return false;
    }
    let is_goal =
        next.functor().is_some_and(is_protected) || matches!(next.key().0, "writeln" | "format");
    let is_shared = named(clause.tree)
        .any(|name| is_single(next.tree, name) && (is_indented || is_single(clause.tree, name)));
    let is_sibling = next.functor() == clause.predicate();
    // As in `go :- greet. play.`, laid out as one body, where `play` has a rule of its own.
    let is_step = || {
        let starts_rule = |line: &str| {
            line.strip_prefix(next.text()).is_some_and(|rest| rest.trim_start().starts_with(":-"))
        };
        let last = clause.body().and_then(|body| body.items().pop());
        last.is_some_and(|last| last.column() == next.column())
            && searched(clause.file).lines().any(starts_rule)
    };
    is_goal && (is_indented || is_shared)
        || is_shared && (!is_sibling || is_indented && clause.is_rule())
        || is_indented && !is_sibling && next.is_atom() && is_step()
}

/// A comma that pulls the fact below into a rule.
pub fn late_full_stop(clause: Written, goals: &[Call]) -> Option<Diagnostic> {
    let [.., previous, last] = goals else { return None };
    let (text, head) = (&clause.file.text, clause.head()?);
    let gap = Span { start: previous.term.span().end, end: last.term.span().start }.of(text);
    let is_flush = |goal: &Call| goal.term.column() <= head.column();
    let is_apart =
        gap.contains("\n\n") || last.term.functor() == head.functor() && last.functor.arity() > 0;
    let is_shared = |variable| head.mentions(variable) || previous.term.mentions(variable);
    let is_fact = gap.starts_with([',', ';'])
        && gap.contains('\n')
        && is_apart
        && is_flush(last)
        && !is_protected(last.functor)
        && !goals.iter().rev().skip(1).any(is_flush)
        && !last.term.variables().any(is_shared);
    is_fact.then(|| {
        Diagnostic::warning(Code::FullStop, ends_with(&gap[..1]))
            .replacing(previous.term.operator_before(last.term), ".")
            .at(last.term.place(), "so this is read as one more goal of the rule")
    })
}
