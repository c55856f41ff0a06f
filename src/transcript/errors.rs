//! Whether the error that a transcript shows is the one that a query raised.

use super::compare::same_term;
use crate::term::{Atom, Cell};
use crate::world::Machine;

const UNKNOWN_PROCEDURE: &str = "existence_error";
const SYNTAX_ERROR: &str = "syntax_error";

/// The phrases by which Prolog systems name a kind of error, besides the kind's own name.
const KINDS: &[(&str, &[&str])] = &[
    (SYNTAX_ERROR, &["syntax error"]),
    (
        UNKNOWN_PROCEDURE,
        &["existence error", "unknown procedure", "undefined procedure", "does not exist"],
    ),
    ("instantiation_error", &["instantiation error", "not sufficiently instantiated"]),
    ("type_error", &["type error", "is not a function"]),
    ("domain_error", &["domain error"]),
    ("permission_error", &["permission error", "no permission to"]),
    ("evaluation_error", &["evaluation error"]),
    ("representation_error", &["representation error", "cannot represent"]),
    (
        "resource_error",
        &["resource error", "stack limit", "out of local stack", "out of global stack"],
    ),
];

pub struct Raised<'a> {
    /// `None` if the query could not be read.
    pub ball: Option<Cell>,
    /// What the top level says about it.
    pub message: &'a str,
}

impl Raised<'_> {
    /// Whether a predicate, a file or an operator is missing, as when no program was loaded.
    pub fn is_about_something_missing(&self, machine: &Machine) -> bool {
        let heap = &machine.heap;
        self.ball.is_none_or(|ball| {
            let parts = heap.unwrap::<2>(heap.deref(ball), Atom::new("error"));
            let formal =
                parts.and_then(|parts| heap.unwrap::<2>(parts[0], Atom::new(UNKNOWN_PROCEDURE)));
            formal.is_some_and(|[what, _]| {
                ["procedure", "source_sink"].map(Cell::named).contains(&what)
            })
        })
    }
}

/// `shown` is the first line of a message. With `is_marking`, a missing predicate never passes
/// for an error that the line does not name: an empty submission must score nothing.
pub fn same_error(machine: &mut Machine, shown: &str, raised: &Raised, is_marking: bool) -> bool {
    if shown.starts_with("error: ") {
        let headline = raised.message.lines().find(|line| line.starts_with("error: "));
        return headline.is_some_and(|headline| unnamed(headline).eq(unnamed(shown)));
    }
    let heap = &machine.heap;
    let formal = raised.ball.map(|ball| {
        heap.unwrap::<2>(heap.deref(ball), Atom::new("error")).map_or(ball, |parts| parts[0])
    });
    let kind = match formal {
        Some(formal) => {
            heap.functor(heap.deref(formal)).map_or("", |functor| functor.name().text())
        }
        None => SYNTAX_ERROR,
    };
    let lower = shown.to_lowercase();
    let position = |(name, phrases): &(&str, &[&str])| {
        phrases.iter().chain([name]).filter_map(|phrase| lower.find(phrase)).min()
    };
    let named = KINDS.iter().filter_map(|kind| Some((position(kind)?, kind.0))).min();
    let Some((_, named)) = named else { return !(is_marking && kind == UNKNOWN_PROCEDURE) };
    let term =
        shown.strip_prefix("ERROR: ").filter(|term| term.starts_with(named) && term.ends_with(')'));
    match term.zip(formal).and_then(|(term, formal)| same_term(machine, term, formal)) {
        Some(is_same) => is_same || kind == SYNTAX_ERROR && named == kind,
        None => named == kind,
    }
}

/// A headline without the names of variables, which differ from one right program to the next.
fn unnamed(headline: &str) -> impl Iterator<Item = &str> {
    let is_variable = |text: &str| {
        text.starts_with(|first: char| first.is_uppercase() || first == '_')
            && text.chars().all(crate::syntax::is_alphanumeric)
    };
    headline.trim_end().split('`').map(move |text| if is_variable(text) { "_" } else { text })
}
