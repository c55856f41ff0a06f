//! Operators that the text needs and does not have, and those that it uses against their type.

use super::Broken;
use crate::diagnostics::Diagnostic;
use crate::diagnostics::slips::{missing_import, unsupported};
use crate::prolog::Import;
use crate::source::{Place, brief};
use crate::syntax::{Fixity, Operators, TokenKind, operator_rows};
use crate::term::Atom;
use crate::world::unsupported_feature;

/// These go before every other diagnosis, since the text may be right for another set of operators.
pub(super) fn find(broken: &Broken) -> Option<Diagnostic> {
    let found = [library_operator, dict, misused, undeclared_in_data];
    found.into_iter().find_map(|propose| propose(broken))
}

/// As in `X #= 1` or `X in 0..9`, where no library has been imported.
fn library_operator(broken: &Broken) -> Option<Diagnostic> {
    let line = (broken.at..broken.tokens.len()).take(8);
    let line =
        Vec::from_iter(line.take_while(|&index| index == broken.at || !broken.starts_line(index)));
    let has_range = line.iter().any(|&index| broken.word(index).starts_with(".."));
    let index = line.into_iter().find(|&index| match broken.word(index) {
        "in" | "ins" => index == broken.at && has_range && index > 0,
        word => word.len() > 1 && word.starts_with('#') && !word.starts_with("##") && index > 0,
    })?;
    let word = broken.word(index);
    if broken.syntax.operators.is_operator(Atom::new(word)) {
        return None;
    }
    let has_word =
        |import: &&Import| operator_rows(import.operators).any(|row| row.0.text() == word);
    let found = match Import::supported().find(has_word) {
        Some(import) => missing_import(import, word, Place::new(broken.file, broken.span(0))),
        None => unsupported(unsupported_feature(if word == "in" { "ins" } else { word })?),
    };
    Some(found.at(Place::new(broken.file, broken.span(index)), ""))
}

/// As in `_{age: 3}` or `Person.age`.
fn dict(broken: &Broken) -> Option<Diagnostic> {
    let at = Some(broken.at).filter(|&at| broken.touches_previous(at))?;
    let found = unsupported("dicts").at(Place::new(broken.file, broken.span(at)), "");
    if broken.word(at) == "{" && broken.word(at + 2) == ":" {
        return Some(found);
    }
    let is_known = broken.token(at - 1).kind == TokenKind::Variable
        && (0..at - 1).any(|index| broken.word(index) == broken.word(at - 1));
    let is_key = broken.word(at) == "."
        && broken.touches_previous(at + 1)
        && broken.is_name(at + 1)
        && broken.is_word(at + 1);
    (is_known && is_key).then(|| {
        let access = brief(broken.span(at - 1).to(broken.span(at + 1)).of(broken.text));
        let found = found.note(format!("SWI-Prolog reads `{access}` as a key of a dict"));
        found.help("if this `.` is a slip, write a comma, or a full stop and a space")
    })
}

/// As in `glue a`, after `:- op(300, xfx, glue).`
fn misused(broken: &Broken) -> Option<Diagnostic> {
    let previous = broken.at.checked_sub(1)?;
    let TokenKind::Name(name) = broken.token(previous).kind else { return None };
    let operators = &broken.syntax.operators;
    let operator = operators.get(name, Fixity::Infix).or(operators.get(name, Fixity::Postfix))?;
    let is_mistake =
        matches!(broken.word_before(previous), "" | "(" | "[" | "," | ":-" | ";" | "->")
            && broken.is_word(broken.at)
            && operators.get(name, Fixity::Prefix).is_none()
            && !Operators::standard(broken.syntax.dialect).is_operator(name);
    is_mistake.then(|| {
        let (word, kind) = (brief(broken.word(previous)), operator.specifier.name());
        let title =
            format!("`{word}` is an operator of type `{kind}`, so it needs a term on its left");
        let help = format!(
            "to write it in front of a term, declare `:- op({}, fy, {word}).`",
            operator.priority
        );
        broken.error(title, broken.span(previous), "").help(help)
    })
}

/// As in `rule(if wet then slippery)`, where the words are data and no habit from another language.
fn undeclared_in_data(broken: &Broken) -> Option<Diagnostic> {
    let previous = broken.at.checked_sub(1)?;
    let word = broken.word(previous);
    let is_data = !broken.is_in_body() && !broken.open_brackets().is_empty();
    (is_data && matches!(word, "if" | "not") && !broken.starts_line(broken.at)).then(|| {
        let help =
            format!("write `{word}(...)`, or declare it above with `:- op(800, fy, {word}).`");
        let title = format!("`{word}` is not an operator, so it cannot stand in front of a term");
        broken.error(title, broken.span(previous), "").help(help)
    })
}
