//! Variables that appear only once in their clause.

use super::layout::searched;
use crate::diagnostics::diagnostic::{Code, Diagnostic, listed, uncapitalised};
use crate::diagnostics::slips::slip;
use crate::source::Written;
use crate::syntax::is_alphanumeric;

/// How many of a clause's variables are compared with each other.
const MOST_COMPARED: usize = 40;
/// Words that usually name a variable, even when a program also has them as constants.
const VARIABLE_WORDS: &str = "head tail rest list acc result item elem element state goal any \
    anything anyone something someone person name value key tree left right node path board \
    player num number var term";

pub fn find(clause: Written) -> Option<Diagnostic> {
    let is_single = |index: usize| {
        let (name, uses) = clause.tree.variables[index];
        uses == 1 && !name.text().starts_with('_')
    };
    if !(0..clause.tree.variables.len()).any(is_single) {
        return None;
    }
    let singles = clause.variables().filter(|term| term.variable().is_some_and(is_single));
    let singles: Vec<Written> = singles.take(MOST_COMPARED).collect();
    let names = || {
        let all = singles.iter().filter_map(|&single| capitalised(clause, single)).take(6);
        all.reduce(|mut first, other| {
            first.edits.extend_from_slice(&other.edits);
            first.at(other.place().cloned(), "and so is this")
        })
    };
    (singles.iter().rev().find_map(|&single| misspelt(clause, single)))
        .or_else(|| singles.iter().find_map(|&single| lower_case(clause, single)))
        .or_else(names)
        // In a directive, a variable that appears once is how an answer is asked for.
        .or_else(|| clause.head().and_then(|_| unexplained(&singles)))
}

fn unexplained(singles: &[Written]) -> Option<Diagnostic> {
    let names: Vec<&str> = singles.iter().map(|single| single.text()).collect();
    let (noun, verb) =
        if names.len() == 1 { ("variable", "appears") } else { ("variables", "appear") };
    let title = format!("the {noun} {} {verb} only once in this clause", listed(&names, "and"));
    let first = singles.first()?.brief();
    let diagnostic = Diagnostic::warning(Code::Singleton, title)
        .note("such a singleton matches anything, and passes its value to nothing")
        .help(format!("if that is meant, write `_` or `_{first}`; if not, check its spelling"));
    let is_fact = singles[0].root().body().is_none() && is_stub(singles[0].root());
    let diagnostic = match is_fact && first.len() > 2 {
        true => diagnostic.help("if a name is meant, start it with a lower-case letter"),
        false => diagnostic,
    };
    // Two that appear once may well be meant as one.
    let diagnostic = match singles {
        [only] if !is_fact => diagnostic.edit(only.place().start(), "_"),
        _ => diagnostic,
    };
    Some(singles.iter().take(6).fold(diagnostic, |found, single| found.at(single.place(), "")))
}

fn misspelt(clause: Written, single: Written) -> Option<Diagnostic> {
    // `L1` and `L2`, `Xs` and `Ys`, or `Row` and `Rows` differ on purpose.
    let stem = |name: &str| {
        name.trim_end_matches(|last: char| last.is_ascii_digit() || last == 's').to_owned()
    };
    let name = single.text();
    let is_series = |other: &str| {
        let differing = name.chars().zip(other.chars()).filter(|pair| pair.0 != pair.1);
        stem(other) == stem(name)
            || name.len() == other.len()
                && !name.eq_ignore_ascii_case(other)
                && differing.into_iter().all(|pair| pair.0.is_uppercase() && pair.1.is_uppercase())
    };
    let scored = clause.variables().take(10 * MOST_COMPARED).filter_map(|other| {
        let distance =
            slip(name, other.text()).filter(|&distance| distance < 2 || name.len() > 8)?;
        (!other.text().starts_with('_') && !is_series(other.text()))
            .then_some(((distance, other.uses()), other))
    });
    let other = scored.min_by_key(|scored| scored.0)?.1;
    let title =
        format!("`{name}` appears only once, and looks like a misspelling of `{}`", other.text());
    let diagnostic = Diagnostic::warning(Code::MisspeltVariable, title)
        .at(single.place(), format!("did you mean `{}`?", other.text()))
        .at(other.place(), "this is a different variable")
        .edit(single.place(), other.text());
    Some(diagnostic)
}

/// As in `happy(X) :- rich(x).`
fn lower_case(clause: Written, single: Written) -> Option<Diagnostic> {
    let small = uncapitalised(single.text());
    let mut arguments = clause
        .subterms()
        .filter(|term| !matches!(term.key().0, ":-" | "-->" | "," | ";" | "->"))
        .flat_map(Written::arguments);
    let constant = arguments.find(|term| term.is_atom() && term.text() == small)?;
    let title = format!("`{small}` is a constant, not the variable `{}`", single.brief());
    let diagnostic = Diagnostic::warning(Code::MisspeltVariable, title)
        .at(constant.place(), "a variable starts with a capital letter")
        .at(single.place(), "this appears only once")
        .edit(constant.place(), single.text());
    clause.is_rule().then_some(diagnostic)
}

/// As in `area(Width, Height, Result).`, the only clause of a predicate that is still to be written.
fn is_stub(fact: Written) -> bool {
    let start = format!("{}(", fact.key().0);
    fact.arguments().all(|argument| argument.variable().is_some())
        && searched(fact.file).lines().filter(|line| line.starts_with(&start)).count() == 1
}

/// As in `likes(Bob, jam).` or `write(Hello)`.
fn capitalised(clause: Written, single: Written) -> Option<Diagnostic> {
    let (name, small) = (single.brief(), uncapitalised(single.text()));
    let parent =
        clause.subterms().find(|term| term.arguments().any(|argument| argument.id == single.id))?;
    let is_word = small.chars().count() > 2
        && name.chars().any(char::is_lowercase)
        && !small.ends_with(|last: char| last.is_ascii_digit());
    let text = &clause.file.text;
    let is_constant_elsewhere = || {
        text.match_indices(small.as_str()).take(200).any(|(at, _)| {
            let (before, after) = (text[..at].trim_end_matches(' '), &text[at + small.len()..]);
            before.ends_with(['(', ',', '['])
                && !after.starts_with(is_alphanumeric)
                && after.starts_with([')', ',', ']'])
        })
    };
    let is_plain_fact = parent.id == clause.id
        && clause.body().is_none()
        && parent.arguments().all(|argument| {
            argument.arguments().len() == 0
                && argument.key().0 != "[]"
                && !argument.text().starts_with('_')
        })
        && clause.tree.variables.iter().all(|variable| variable.1 == 1)
        && !is_stub(clause);
    let is_printed = matches!(parent.key(), ("write" | "writeln" | "print", 1));
    let is_usual = VARIABLE_WORDS.split(' ').any(|word| word == small);
    if !is_word || is_usual || !(is_plain_fact || is_printed || is_constant_elsewhere()) {
        return None;
    }
    let title =
        format!("`{name}` starts with a capital letter, so it is a variable and not a name");
    let label = match is_printed {
        true => format!("it has no value; write `'{name}'` to print the word"),
        false => format!("it matches anything; write `{small}` or `'{name}'` for a name"),
    };
    let right = if is_printed { format!("'{}'", single.text()) } else { small.clone() };
    let help = format!("if a variable that appears only once is meant, write `_{name}`");
    Some(
        Diagnostic::warning(Code::CapitalisedConstant, title)
            .at(single.place(), label)
            .help(help)
            .edit(single.place(), right),
    )
}
