//! Goals that cannot do what they seem to.

use super::arguments;
use super::heads::lower_case_label;
use super::layout::searched;
use crate::diagnostics::calls::Call;
use crate::diagnostics::diagnostic::{Code, Diagnostic};
use crate::source::Written;
use crate::syntax::{Shape, is_alphanumeric};

/// The leaves of a body's control constructs, whether or not they can be called.
fn steps(clause: Written<'_>) -> impl Iterator<Item = Written<'_>> {
    let mut pending = Vec::from_iter(clause.body().filter(|_| !clause.is_grammar_rule()));
    std::iter::from_fn(move || {
        loop {
            match pending.pop()? {
                term if matches!(term.key(), ("," | ";" | "->", 2)) => {
                    pending.extend(term.arguments().rev())
                }
                term => return Some(term),
            }
        }
    })
}

/// A number or a string in the place of a goal. Such a clause cannot be added.
pub fn not_callable(clause: Written) -> Option<Diagnostic> {
    let step =
        steps(clause).find(|step| matches!(step.shape(), Shape::Number(_) | Shape::Text(..)))?;
    let before = &clause.file.text[..step.span().start];
    let label = match before.strip_suffix(',') {
        _ if !step.is_number() => format!("to print it, write `write({})`", step.brief()),
        Some(whole) if whole.ends_with(|last: char| last.is_ascii_digit()) => {
            "a decimal fraction is written with a point, as in `1.5`".into()
        }
        _ => "a result is given back through an argument".into(),
    };
    let title = format!("`{}` is not a goal", step.brief());
    Some(Diagnostic::error(Code::NotAGoal, title).at(step.place(), label))
}

pub fn find(clause: Written, goals: &[Call]) -> Option<Diagnostic> {
    let whole = || goals.iter().filter(|goal| goal.is_whole());
    variable_goal(clause)
        .or_else(|| small_letters(clause))
        .or_else(|| small_tail(clause))
        .or_else(|| {
            whole().find_map(|goal| arguments::find(goal.term)).filter(|_| !expects_errors(clause))
        })
        .or_else(|| whole().take(100).find_map(|goal| wrong_tail(clause, goal.term)))
}

/// A clause that catches errors, or is a unit test, may make one on purpose.
fn expects_errors(clause: Written) -> bool {
    clause.subterms().any(|term| matches!(term.key(), ("catch", 3) | ("throws" | "error", 1)))
}

/// As in `ok :- True.`
fn variable_goal(clause: Written) -> Option<Diagnostic> {
    let step = steps(clause).find(|step| step.uses() == 1)?;
    let title = format!("`{}` is a variable with no value, so it cannot be run", step.brief());
    (!step.text().starts_with('_')).then(|| {
        Diagnostic::warning(Code::NotAGoal, title).at(step.place(), lower_case_label(step))
    })
}

/// As in `mortal(x) :- man(x).`
fn small_letters(clause: Written) -> Option<Diagnostic> {
    let (head, body) =
        (clause.head()?, clause.body().filter(|_| clause.tree.variables.is_empty())?);
    let is_parameter = |letter: Written| {
        matches!(letter.key(), ("x" | "y" | "z", 0))
            && body.subterms().any(|term| term.key() == letter.key())
    };
    let first = head.arguments().next().filter(|_| head.arguments().take(9).all(is_parameter))?;
    // `x` is a name where a fact has it, as it is in noughts and crosses.
    let shows_name = |line: &str| {
        let has = |wanted| line.split(|mark| !is_alphanumeric(mark)).any(|word| word == wanted);
        let is_fact = line.starts_with(char::is_lowercase) && !line.contains(":-");
        has("o") || is_fact && has(first.text())
    };
    let title = format!("`{}` is a constant, so this rule is about nothing else", first.text());
    let label =
        format!("a variable starts with a capital letter: `{}`", first.text().to_uppercase());
    let letters = clause
        .subterms()
        .filter(|term| term.is_atom() && head.arguments().any(|own| own.key() == term.key()));
    let found = Diagnostic::warning(Code::MisspeltVariable, title).at(first.place(), label);
    let capitalise = |found: Diagnostic, letter: Written| {
        found.edit(letter.place(), letter.text().to_uppercase())
    };
    (!searched(clause.file).lines().any(shows_name)).then(|| letters.fold(found, capitalise))
}

/// As in `first([h|t], h).`
pub fn small_tail(clause: Written) -> Option<Diagnostic> {
    let is_pattern = |cell: &Written| {
        let names_tail = |tail: &str| {
            matches!(tail, "t" | "tail" | "r" | "rest" | "xs" | "ys" | "ts" | "l" | "list")
        };
        cell.is_list_cell() && cell.argument(1).is_atom() && names_tail(cell.argument(1).text())
    };
    let cell =
        clause.head().filter(|head| head.text().contains('|'))?.subterms().find(is_pattern)?;
    let is_meant =
        |term: &Written| term.is_atom() && cell.arguments().any(|part| part.key() == term.key());
    let capitalised = |term: Written| match term.text().split_at_checked(1) {
        Some((first, rest)) => first.to_uppercase() + rest,
        None => term.text().into(),
    };
    let title =
        format!("`{}` is a constant, so this pattern matches no list", cell.argument(1).text());
    let label =
        format!("a variable starts with a capital letter: `{}`", capitalised(cell.argument(1)));
    let found =
        Diagnostic::warning(Code::MisspeltVariable, title).at(cell.argument(1).place(), label);
    Some(
        clause
            .subterms()
            .filter(is_meant)
            .fold(found, |found, term| found.edit(term.place(), capitalised(term))),
    )
}

/// A recursion over a list that is written `[H, T]` or `(H|T)`, or that passes on `[T]`.
fn wrong_tail(clause: Written, goal: Written) -> Option<Diagnostic> {
    let head = clause.head().filter(|head| head.functor() == goal.functor())?;
    let calls = || clause.argument(1).subterms().filter(|term| term.functor() == head.functor());
    let holds_only = |list: Written, variable: Written| {
        list.is_list_cell()
            && list.argument(1).key() == ("[]", 0)
            && list.argument(0).is_same_variable(variable)
    };
    // `[Operator, Operand]` may be a node of a tree.
    let is_tail = |name: &str| {
        name.starts_with(['T', 'R'])
            || name.ends_with('s')
            || searched(clause.file).contains(&format!("{}([]", head.key().0))
    };
    let pairs = head.arguments().zip(goal.arguments()).take(9);
    pairs.filter(|(outer, _)| outer.is_list_cell() || outer.key() == ("|", 2)).find_map(
        |(outer, inner)| {
            let (first, rest) = (outer.argument(0), outer.argument(1));
            let is_tree = || {
                first.variable().is_none()
                    || calls().flat_map(Written::arguments).any(|term| term.is_same_variable(first))
            };
            let right = || format!("write `[{}|{}]`", first.brief(), inner.brief());
            let warn = |title| Diagnostic::warning(Code::ListPattern, title);
            if !outer.is_list_cell() {
                (rest.is_same_variable(inner) && !is_tree())
                    .then(|| warn("a list goes in square brackets").at(outer.place(), right()))
            } else if holds_only(rest, inner)
                && !is_tree()
                && calls().count() == 1
                && is_tail(inner.text())
            {
                let label = right() + " for a first element and the rest";
                Some(
                    warn("this pattern matches only a list of exactly two elements")
                        .at(outer.place(), label)
                        .edit(outer.place(), format!("[{}|{}]", first.text(), inner.text())),
                )
            } else if holds_only(inner, rest) {
                let label = format!("`{0}` is a list already, so write `{0}`", rest.brief());
                Some(
                    warn("this wraps the rest of the list in another list")
                        .at(inner.place(), label)
                        .edit(inner.place(), rest.text()),
                )
            } else {
                None
            }
        },
    )
}
