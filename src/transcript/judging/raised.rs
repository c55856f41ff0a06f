//! Whether the error that a transcript shows is the one that a query raised.

use super::equality::{Leeway, same_term};
use crate::syntax::{WriteOptions, is_alphanumeric};
use crate::term::{Atom, Cell};
use crate::world::Machine;

const EXISTENCE_ERROR: &str = "existence_error";
const SYNTAX_ERROR: &str = "syntax_error";
const RESOURCE_ERROR: &str = "resource_error";
const UNCAUGHT: &str = "ERROR: Unhandled exception: ";

/// The phrases by which Prolog systems name a kind of error, besides the kind's own name.
const KINDS: &[(&str, &[&str])] = &[
    (SYNTAX_ERROR, &["syntax error"]),
    (
        EXISTENCE_ERROR,
        &["existence error", "unknown procedure", "undefined procedure", "does not exist"],
    ),
    ("instantiation_error", &["instantiation error", "not sufficiently instantiated"]),
    ("type_error", &["type error", "is not a function"]),
    ("domain_error", &["domain error"]),
    ("permission_error", &["permission error", "no permission to"]),
    ("evaluation_error", &["evaluation error"]),
    ("representation_error", &["representation error", "cannot represent"]),
    (
        RESOURCE_ERROR,
        &["resource error", "stack limit", "out of local stack", "out of global stack"],
    ),
];

pub struct QueryError {
    /// `None` if the query could not be read.
    ball: Option<Cell>,
    /// The first argument of `error/2`.
    formal: Option<Cell>,
    kind: String,
    /// What is missing, after an existence error.
    missing: Option<Cell>,
    /// What the top level says about it.
    pub message: String,
}

impl QueryError {
    pub fn new(machine: &Machine, ball: Option<Cell>, message: String) -> QueryError {
        let heap = &machine.heap;
        let formal =
            ball.and_then(|ball| Some(heap.unwrap::<2>(heap.deref(ball), Atom::new("error"))?[0]));
        let name =
            |term| heap.functor(heap.deref(term)).map(|functor| functor.name().text().to_owned());
        let kind =
            formal.or(ball).map_or(SYNTAX_ERROR.into(), |term| name(term).unwrap_or_default());
        let missing = formal
            .and_then(|formal| Some(heap.unwrap::<2>(formal, Atom::new(EXISTENCE_ERROR))?[0]));
        QueryError { ball, formal, kind, missing, message }
    }

    fn is_unknown_procedure(&self) -> bool {
        self.missing == Some(Cell::named("procedure"))
    }

    /// Whether a predicate, a file or an operator is missing, as when no program was loaded.
    pub fn lacks_program(&self) -> bool {
        self.ball.is_none()
            || self.is_unknown_procedure()
            || self.missing == Some(Cell::named("source_sink"))
    }

    pub fn is_out_of_memory(&self) -> bool {
        self.kind == RESOURCE_ERROR
    }

    pub fn is_about_input(&self) -> bool {
        self.ball.is_some() && self.kind == SYNTAX_ERROR
    }

    /// The line that stands for it in a key. It quotes no source, and any right program passes it.
    pub fn key_line(&self, machine: &mut Machine) -> String {
        let mut show = |term| machine.show(term, &WriteOptions::quoted());
        match (KINDS.iter().find(|known| known.0 == self.kind), self.formal, self.ball) {
            (Some((_, phrases)), ..) => format!("ERROR: {}", phrases[0]),
            (None, Some(formal), _) => format!("{UNCAUGHT}error({}, ...)", show(formal)),
            (None, None, ball) => format!("{UNCAUGHT}{}", ball.map(show).unwrap_or_default()),
        }
    }

    /// `shown` is the first line of a message. With `is_marking`, an accident passes only a line
    /// that names it: a missing predicate, a query that cannot be read, or a full memory.
    pub fn is_shown_by(
        &self,
        machine: &mut Machine,
        shown: &str,
        leeway: &Leeway,
        is_marking: bool,
    ) -> bool {
        if shown.starts_with("error: ") {
            let headline = self.message.lines().find(|line| line.starts_with("error: "));
            return headline.is_some_and(|headline| unnamed(headline).eq(unnamed(shown)));
        }
        let thrown =
            shown.strip_prefix(UNCAUGHT).map(|text| text.trim_start_matches("Unknown message: "));
        if let Some(is_same) =
            thrown.zip(self.ball).and_then(|(text, ball)| same_term(machine, text, ball, leeway))
        {
            return is_same;
        }
        let lower = shown.to_lowercase();
        if is_marking && self.is_unknown_procedure() && !lower.contains("procedure") {
            return false;
        }
        let position = |(name, phrases): &(&str, &[&str])| {
            phrases.iter().chain([name]).filter_map(|phrase| lower.find(phrase)).min()
        };
        let named = KINDS.iter().filter_map(|kind| Some((position(kind)?, kind.0))).min();
        let Some((_, named)) = named else {
            return !(is_marking && (self.ball.is_none() || self.is_out_of_memory()));
        };
        let term = shown
            .strip_prefix("ERROR: ")
            .filter(|term| term.starts_with(named) && term.ends_with(')'));
        let real = self.formal.or(self.ball).filter(|_| named != SYNTAX_ERROR);
        let is_same =
            term.zip(real).and_then(|(term, real)| same_term(machine, term, real, leeway));
        is_same.unwrap_or(named == self.kind)
    }
}

/// A headline without the names of variables, which differ from one right program to the next.
fn unnamed(headline: &str) -> impl Iterator<Item = &str> {
    let is_variable = |text: &str| {
        text.starts_with(|first: char| first.is_uppercase() || first == '_')
            && text.chars().all(is_alphanumeric)
    };
    headline.trim_end().split('`').map(move |text| if is_variable(text) { "_" } else { text })
}
