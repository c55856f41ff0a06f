//! Shows messages while files load, and remembers them for the errors that follow.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::diagnostic::{Diagnostic, Severity};
use super::lints::Review;
use super::loading;
use crate::machine::database::Definition;
use crate::source::{FileId, Place, Source};
use crate::syntax::{Syntax, Tree};
use crate::term::{Atom, Cell, Functor, atoms};
use crate::world::{Event, Machine, Reporter};

/// Writes a message for each event to the console's standard error.
pub struct ConsoleReporter;

#[derive(Default)]
pub struct Session {
    pub colour: bool,
    pub has_explained_false: bool,
    errors: usize,
    reviews: FxHashMap<FileId, Review>,
}

impl Session {
    /// Where a clause with this name could not be read.
    pub fn skipped(&self, name: Atom) -> Option<Place> {
        let found = self.reviews.iter().filter_map(|(file, review)| {
            Some((file, review.skipped.iter().find(|skipped| skipped.0 == name)?))
        });
        found.max_by_key(|found| found.0).map(|(_, skipped)| skipped.1.clone())
    }

    /// The warning that pointed into a goal when it was loaded.
    pub fn warning_about(&self, goal: &Place) -> Option<&Diagnostic> {
        let review = self.reviews.values().find(|review| Rc::ptr_eq(&review.file, &goal.file))?;
        let inside = goal.span.start..goal.span.end;
        let mut warnings = review.warnings_shown.iter();
        warnings.find(|warning| warning.place().is_some_and(|at| inside.contains(&at.span.start)))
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

impl Reporter for ConsoleReporter {
    fn report(&self, machine: &mut Machine, event: Event) -> Option<usize> {
        match event {
            Event::Opened { file } => opened(machine, file),
            Event::ClauseRead { file, tree } => clause_read(machine, file, tree),
            Event::Message(message) => reported(machine, message),
            Event::SyntaxError { file, clause, error } => {
                let (found, resume) = with_review(machine, file, |review, _, syntax| {
                    review.unreadable(clause, error, syntax)
                });
                machine.state::<Session>().errors += usize::from(found.is_none());
                show(machine, Some(file), found);
                return Some(resume);
            }
        }
        None
    }
}

fn with_review<T>(
    machine: &mut Machine,
    file: FileId,
    work: impl FnOnce(&mut Review, &Machine, &Syntax) -> T,
) -> T {
    let mut reviews = std::mem::take(&mut machine.state::<Session>().reviews);
    let new = || Review::new(machine.world.files[file as usize].clone());
    let result = work(reviews.entry(file).or_insert_with(new), machine, &machine.world.syntax);
    machine.state::<Session>().reviews = reviews;
    result
}

fn opened(machine: &mut Machine, file: FileId) {
    // What was wrong with an older copy of the file no longer matters.
    let text = machine.world.files[file as usize].clone();
    machine.state::<Session>().reviews.retain(|_, review| review.file.name != text.name);
    let is_expanded =
        match machine.database.resolve(atoms::USER, Functor::named("term_expansion", 2)) {
            Definition::Clauses(id) => machine.database.predicate(id).clause_count() > 0,
            _ => false,
        };
    let found = with_review(machine, file, |review, _, syntax| {
        review.is_expanded = is_expanded;
        review.whole_file(syntax)
    });
    show(machine, Some(file), found);
}

fn clause_read(machine: &mut Machine, file: FileId, tree: &Tree) {
    let found = with_review(machine, file, |review, machine, syntax| {
        let found = review.clause(machine, tree, syntax)?;
        // A directive is about to run, and then gets an error for the same mistake.
        let will_raise = review.written(tree).directive().is_some() && found.foretells_error();
        (!will_raise).then_some(found)
    });
    show(machine, Some(file), found);
}

/// The argument of `'$report'/1`, whose last argument is its source.
fn reported(machine: &mut Machine, message: Cell) {
    let last = machine.heap.arguments(message).last();
    let source = last.and_then(|last| Source::from_term(&machine.heap, last));
    let name = machine.heap.functor(message).map_or("", |functor| functor.name().text());
    let is_error =
        !matches!(name, "scattered" | "redefined" | "directive_failed" | "guessed_encoding");
    let severity = if is_error { Severity::Error } else { Severity::Warning };
    let first = machine.heap.arguments(message).nth(1).filter(|_| name == "scattered");
    let apart_from = first.and_then(|first| Source::from_term(&machine.heap, first));
    let session = machine.state::<Session>();
    let mut stray = None;
    if let Some(source) = source
        && let Some(review) = session.reviews.get(&source.file)
    {
        let is_knock_on =
            apart_from.is_some_and(|first| review.has_cut_off_goals(first.offset as usize));
        if is_knock_on || review.is_explained(source.offset as usize) || !review.shows(severity) {
            session.errors += usize::from(is_error);
            return;
        }
        stray = review.stray_clause().filter(|_| name == "scattered");
    }
    let found = stray.unwrap_or_else(|| loading::describe(machine, message, source));
    show(machine, source.map(|source| source.file), Some(found));
}

fn show(machine: &mut Machine, file: Option<FileId>, found: Option<Diagnostic>) {
    let Some(found) = found else { return };
    let session = machine.state::<Session>();
    session.errors += usize::from(found.severity == Severity::Error && found.code != "message");
    let (shown, needs_gap) = match file.and_then(|file| session.reviews.get_mut(&file)) {
        Some(review) => (review.admit(found), review.has_several_messages()),
        None => (Some(found), false),
    };
    if let Some(shown) = shown {
        let gap = if needs_gap { "\n" } else { "" };
        let text = format!("{gap}{}", shown.render(session.colour));
        machine.world.streams.console.borrow_mut().write_error(&text);
    }
}
