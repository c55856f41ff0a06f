//! Arguments that a built-in is sure to refuse.

use crate::diagnostics::diagnostic::{Code, Diagnostic, counted};
use crate::diagnostics::slips::ONE_AT_A_TIME;
use crate::source::{Place, Written};
use crate::syntax::{Shape, TextAs};

pub fn find(goal: Written) -> Option<Diagnostic> {
    match goal.key() {
        ("write" | "writeln" | "print", 2) => text_for_stream(goal),
        ("assert" | "asserta" | "assertz", 2) => bare_rule(goal),
        ("format", 1..) => values_without_list(goal).or_else(|| wrong_count(goal)),
        ("phrase", 2 | 3) => string_for_grammar(goal.argument(1)),
        _ => None,
    }
}

/// As in `write('Total: ', X)`.
fn text_for_stream(goal: Written) -> Option<Diagnostic> {
    let stream = goal.argument(0);
    let is_text = stream.text().starts_with('"')
        || stream.text().starts_with('\'') && stream.text().contains([' ', ':', '=']);
    is_text.then(|| {
        let title = format!("with two arguments, `{}` takes a stream first", goal.key().0);
        Diagnostic::warning(Code::Arguments, title)
            .at(stream.place(), "this is not a stream")
            .help(ONE_AT_A_TIME)
    })
}

/// As in `assertz(a :- b, c)`.
fn bare_rule(goal: Written) -> Option<Diagnostic> {
    (goal.argument(0).is_rule() && goal.argument(1).variable().is_none()).then(|| {
        Diagnostic::warning(Code::Arguments, "a rule that is asserted needs brackets of its own")
            .at(goal.argument(1).place(), "this is read as a second argument")
            .help(format!("write `{}((Head :- Goal, Goal))`", goal.key().0))
    })
}

/// How many values a format prints, if it is written out and has only directives that are known.
fn values_wanted(format: Written) -> Option<usize> {
    let text = match format.shape() {
        Shape::Text(_, text) => text,
        Shape::Atom(name) => name.text(),
        _ => return None,
    };
    let (mut wanted, mut characters) = (0, text.chars());
    while characters.any(|character| character == '~') {
        let mut directive = characters.find(|character| !character.is_ascii_digit())?;
        if directive == '`' {
            directive = characters.nth(1)?;
        } else if directive == '*' {
            wanted += 1;
            directive = characters.next()?;
        }
        wanted += match directive {
            'W' => 2,
            _ if "acdDefgiIkpqrRsw@".contains(directive) => 1,
            _ if "nNt|+~".contains(directive) => 0,
            _ => return None,
        };
    }
    Some(wanted)
}

/// As in `format("~w and ~w", X, Y)`.
fn values_without_list(goal: Written) -> Option<Diagnostic> {
    let count = goal.arguments().len() - 1;
    values_wanted(goal.argument(0)).filter(|&wanted| count > 1 && wanted == count)?;
    let span = goal.argument(1).span().to(goal.argument(count).span());
    let (place, list) = (Place::new(goal.file, span), format!("[{}]", span.of(&goal.file.text)));
    Some(
        Diagnostic::warning(Code::Arguments, "the values that `format` prints go in one list")
            .replacing(place, &list),
    )
}

/// As in `format("~w is ~w", [X])`.
fn wrong_count(goal: Written) -> Option<Diagnostic> {
    let (format, values) = match goal.arguments().len() {
        1 => (goal.argument(0), None),
        count @ (2 | 3) => (goal.argument(count - 2), Some(goal.argument(count - 1))),
        _ => return None,
    };
    let cells = Vec::from_iter(std::iter::successors(values, |cell| {
        cell.is_list_cell().then(|| cell.argument(1))
    }));
    let given = match cells.last().map(|end| end.shape()) {
        None => 0,
        Some(Shape::Variable(_) | Shape::Text(TextAs::Codes | TextAs::Chars, _)) => return None,
        _ if cells.last()?.key() == ("[]", 0) => cells.len() - 1,
        _ if cells.len() == 1 && values?.key() != (":", 2) => 1,
        _ => return None,
    };
    let wanted = values_wanted(format).filter(|&wanted| wanted != given)?;
    let title = format!("this format prints {}, but is given {given}", counted(wanted, "value"));
    let help = match values.filter(|values| values.key() == (",", 2)) {
        Some(_) => "the values go in square brackets: `[X, Y]`",
        None => "each `~w`, `~a` or `~d` takes the next element of the list",
    };
    Some(Diagnostic::warning(Code::Arguments, title).at(format.place(), "").help(help))
}

/// As in `phrase(greeting, "hello")`.
fn string_for_grammar(input: Written) -> Option<Diagnostic> {
    let Shape::Text(TextAs::String, text) = input.shape() else { return None };
    let found = Diagnostic::warning(
        Code::Arguments,
        "a grammar reads a list, and text in double quotes is a string",
    )
    .at(input.place(), "")
    .help(STRING_FOR_GRAMMAR);
    let inside = input.text().trim_matches('"');
    let has_words = text.contains(' ') || text.contains(['`', '"']);
    Some(if has_words { found } else { found.edit(input.place(), format!("`{inside}`")) })
}

pub const STRING_FOR_GRAMMAR: &str = "for a grammar of characters, put the text in back quotes or \
    use `string_codes/2`; for a grammar of words, write a list such as `[the, cat]`";
