//! Turns errors and warnings into messages that name the real mistake.

mod check;
pub mod debug;
mod diagnostic;
mod goals;
mod lints;
mod loading;
mod names;
mod recursion;
mod render;
mod repair;
mod runtime;
#[cfg(test)]
mod tests;
mod written;

use rustc_hash::FxHashMap;

pub use check::check;
pub use diagnostic::Severity;
pub use render::printable;

use crate::machine::database::Definition;
use crate::machine::{Event, FileId, Machine, Reporter, Source};
use crate::syntax::{Ending, Span, SyntaxError, read_term};
use crate::term::{Atom, Functor, Record, atoms};
use diagnostic::{Diagnostic, Place};
use lints::Review;
use written::{Parsed, typed};

/// Writes a message for each event to the console's standard error.
pub struct ConsoleReporter;

#[derive(Default)]
struct Session {
    colour: bool,
    errors: usize,
    reviews: FxHashMap<FileId, Review>,
    has_explained_false: bool,
}

impl Session {
    /// Where a clause with this name could not be read.
    fn skipped(&self, name: Atom) -> Option<Place> {
        let found = self.reviews.iter().filter_map(|(file, review)| {
            Some((file, review.skipped.iter().find(|skipped| skipped.0 == name)?))
        });
        found.max_by_key(|found| found.0).map(|(_, skipped)| skipped.1.clone())
    }
}

impl Reporter for ConsoleReporter {
    fn report(&self, machine: &mut Machine, event: Event) -> Option<usize> {
        let mut session = std::mem::take(machine.state::<Session>());
        let (file, diagnostic, resume) = match event {
            Event::Opened { file } => {
                let text = &machine.files[file as usize];
                // What was wrong with an older copy of the file no longer matters.
                session.reviews.retain(|_, review| review.file.name != text.name);
                let review = session.reviews.entry(file).or_insert(Review::new(text.clone()));
                let expansion =
                    machine.database.resolve(atoms::USER, Functor::named("term_expansion", 2));
                review.is_expanded = matches!(expansion, Definition::Clauses(id) if machine.database.predicate(id).clause_count() > 0);
                (Some(file), review.whole_file(&machine.syntax), None)
            }
            Event::SyntaxError { file, clause, error } => {
                let review = || Review::new(machine.files[file as usize].clone());
                let review = session.reviews.entry(file).or_insert_with(review);
                let (diagnostic, resume) = review.unreadable(clause, error, &machine.syntax);
                session.errors += usize::from(diagnostic.is_none());
                (Some(file), diagnostic, Some(resume))
            }
            Event::ClauseRead { file, tree } => {
                let review = session.reviews.get_mut(&file);
                (Some(file), review.and_then(|review| review.clause(tree, &machine.syntax)), None)
            }
            Event::Message(message) => {
                let last = machine.heap.arguments(message).last();
                let source = last.and_then(|last| Source::from_term(&machine.heap, last));
                let review = source.and_then(|source| session.reviews.get(&source.file));
                let name =
                    machine.heap.functor(message).map_or("", |functor| functor.name().text());
                let is_error = !matches!(
                    name,
                    "scattered" | "redefined" | "directive_failed" | "windows_1252"
                );
                let severity = if is_error { Severity::Error } else { Severity::Warning };
                let is_quiet = review.zip(source).is_some_and(|(review, source)| {
                    review.is_explained(source.offset as usize) || !review.shows(severity)
                });
                session.errors += usize::from(is_quiet && is_error);
                let stray = review.filter(|_| name == "scattered").and_then(Review::stray_clause);
                *machine.state() = session;
                let diagnostic = (!is_quiet)
                    .then(|| stray.unwrap_or_else(|| loading::describe(machine, message, source)));
                session = std::mem::take(machine.state());
                (source.map(|source| source.file), diagnostic, None)
            }
        };
        if let Some(diagnostic) = diagnostic {
            session.errors +=
                usize::from(diagnostic.severity == Severity::Error && diagnostic.code != "message");
            let (shown, needs_gap) = match file.and_then(|file| session.reviews.get_mut(&file)) {
                Some(review) => (review.admit(diagnostic), review.has_several_messages()),
                None => (Some(diagnostic), false),
            };
            if let Some(shown) = shown {
                let text = format!(
                    "{}{}",
                    if needs_gap { "\n" } else { "" },
                    shown.render(session.colour)
                );
                machine.streams.console.borrow_mut().write_error(&text);
            }
        }
        *machine.state() = session;
        resume
    }
}

/// Messages are plain until this is called.
pub fn use_colour(machine: &mut Machine) {
    machine.state::<Session>().colour = true;
}

/// How many errors loading has reported so far.
pub fn load_errors(machine: &mut Machine) -> usize {
    machine.state::<Session>().errors
}

/// The message for an exception that ended a query. `query` is its text, if it was typed.
pub fn uncaught(machine: &mut Machine, ball: &Record, query: Option<&str>) -> String {
    let ball = machine.heap.load(ball);
    let text = query.and_then(|query| Parsed::read(&typed(query.trim()), 0, &machine.syntax));
    let diagnostic = runtime::explain(machine, ball, runtime::Origin { text, place: None });
    diagnostic.render(machine.state::<Session>().colour)
}

/// The message for a query that cannot be read.
pub fn unreadable_query(machine: &mut Machine, query: &str, error: SyntaxError) -> String {
    let file = typed(query);
    let read = read_term(&file.text, 0, &machine.syntax, Ending::Optional);
    let span = read.map_or(Span::default(), |read| read.span);
    let mistake = repair::diagnose(&file, span, error, &machine.syntax, Ending::Optional);
    mistake.diagnostic.render(machine.state::<Session>().colour)
}

/// A note for a query that has just said `false`, if a learner would be misled.
/// `answers` is how many it gave before that.
pub fn note_on_failure(machine: &mut Machine, query: &str, answers: usize) -> Option<String> {
    let title = if answers > 0 {
        if std::mem::replace(&mut machine.state::<Session>().has_explained_false, true) {
            return None;
        }
        "the query succeeded: this `false` only says that there are no more answers".into()
    } else {
        let query = Parsed::read(&typed(query), 0, &machine.syntax)?;
        let goal = query.root();
        let ("=" | "==" | "is", 2) = goal.key() else { return None };
        let is_sum = |side: written::Written| {
            side.subterms().all(|term| term.is_number() || lints::is_operation(term))
        };
        let (left, right) = (goal.argument(0), goal.argument(1));
        let is_computed = left.is_number() && (right.is_number() || goal.key().0 == "is");
        if is_computed || !is_sum(left) || !is_sum(right) {
            return None;
        }
        format!(
            "`{}` does not compute both sides; to compare values, write `{} =:= {}`",
            goal.key().0,
            left.brief(),
            right.brief()
        )
    };
    Some(Diagnostic::new(Severity::Note, "false", title).render(machine.state::<Session>().colour))
}
