//! Shows messages while files load, and remembers them for the errors that follow.

use std::any::Any;
use std::cell::{Cell as Mutable, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use super::diagnostic::{Code, Diagnostic, Severity};
use super::lints::Review;
use super::loading;
use crate::source::{FileId, Place, Source};
use crate::term::{Atom, Cell};
use crate::world::{Event, Machine, Reporter};

/// Words each event, and writes it to the console's standard error.
#[derive(Default)]
pub struct Messages {
    is_styled: Mutable<bool>,
    pub(super) has_explained_false: Mutable<bool>,
    errors: Mutable<usize>,
    /// Whether any error, and any warning, has been shown. A program's own messages count too.
    has_shown: [Mutable<bool>; 2],
    /// Clauses are not reviewed. That spares each start-up a quarter of its work, on the bundled games.
    pub trusts_clauses: Mutable<bool>,
    /// One for the newest copy of each text.
    pub reviews: RefCell<BTreeMap<FileId, Review>>,
    /// A rehearsal's messages are kept here, and not written.
    pub kept: RefCell<Vec<Diagnostic>>,
}

/// Messages are plain until this is called.
pub fn use_colour(machine: &mut Machine) {
    Messages::of(machine).is_styled.set(true);
}

/// How many errors loading has reported so far.
pub fn load_errors(machine: &mut Machine) -> usize {
    Messages::of(machine).errors.get()
}

/// Whether a message of this severity has been shown, by loading or by `print_message/2`.
pub fn has_shown(machine: &Machine, severity: Severity) -> bool {
    Messages::of(machine).has_shown.get(severity as usize).is_some_and(Mutable::get)
}

/// A message as this machine shows them, with or without colour.
pub fn rendered(machine: &Machine, diagnostic: &Diagnostic) -> String {
    diagnostic.render(Messages::of(machine).is_styled.get())
}

impl Reporter for Messages {
    fn report(&self, machine: &mut Machine, event: Event) -> Option<usize> {
        match event {
            Event::Opened { file } => self.opened(machine, file),
            Event::Message(message) => self.reported(machine, message),
            Event::ClauseRead { .. } if self.trusts_clauses.get() => {}
            Event::ClauseRead { file, tree } => {
                let found = self.reviews.borrow_mut().get_mut(&file)?.clause(machine, tree);
                self.show(machine, Some(file), found?);
            }
            Event::SyntaxError { file, clause, error } => {
                let (found, resume) =
                    self.reviews.borrow_mut().get_mut(&file)?.unreadable(machine, clause, error);
                match found {
                    Some(found) => self.show(machine, Some(file), found),
                    None => self.count_error(),
                }
                return Some(resume);
            }
        }
        None
    }
}

impl Messages {
    /// The reporter that the machine was made with.
    pub fn of(machine: &Machine) -> Rc<Messages> {
        let reporter: Rc<dyn Any> = machine.world.reporter.clone();
        reporter.downcast().unwrap_or_default()
    }

    /// Where a clause with this name could not be read.
    pub fn skipped(&self, name: Atom) -> Option<Place> {
        let reviews = self.reviews.borrow();
        let mut skipped = reviews.values().rev().flat_map(|review| &review.skipped);
        skipped.find(|skipped| skipped.0 == name).map(|skipped| skipped.1.clone())
    }

    /// The warning that pointed into a goal when it was loaded.
    pub fn warning_about(&self, goal: &Place) -> Option<Diagnostic> {
        let reviews = self.reviews.borrow();
        let review = reviews.values().find(|review| Rc::ptr_eq(&review.file, &goal.file))?;
        let inside = goal.span.start..goal.span.end;
        let is_inside = |place: &Place| inside.contains(&place.span.start);
        review.warnings_shown.iter().find(|found| found.place().is_some_and(is_inside)).cloned()
    }

    fn count_error(&self) {
        self.errors.update(|count| count + 1);
    }

    fn opened(&self, machine: &Machine, file: FileId) {
        let mut review = Review::new(machine.world.files[file as usize].clone());
        let found = review.whole_file(machine);
        let mut reviews = self.reviews.borrow_mut();
        // What was wrong with an older copy of the file no longer matters.
        let (name, path) = (&review.file.name, &review.file.path);
        reviews.retain(|_, old| old.file.path != *path || path.is_none() && old.file.name != *name);
        reviews.insert(file, review);
        drop(reviews);
        found.into_iter().for_each(|found| self.show(machine, Some(file), found));
    }

    /// The argument of `'$report'/1`, whose last argument is its source.
    fn reported(&self, machine: &mut Machine, message: Cell) {
        let last = machine.heap.arguments(message).last();
        let source = last.and_then(|last| Source::from_term(&machine.heap, last));
        let name = machine.heap.functor(message).map_or("", |functor| functor.name().text());
        let mut stray = None;
        if let Some(source) = source
            && let Some(review) = self.reviews.borrow_mut().get_mut(&source.file)
        {
            match name {
                "unseen_clauses" => return review.has_unseen_clauses = true,
                "undecided_branch" => return review.has_unread_branch = true,
                "unsupported" => review.has_unseen_clauses = true,
                _ => {}
            }
            let first = machine.heap.arguments(message).nth(1).filter(|_| name == "scattered");
            let first = first.and_then(|first| Source::from_term(&machine.heap, first));
            let is_knock_on = first.is_some_and(|at| review.has_cut_off_goals(at.offset as usize));
            let severity = loading::severity_of(name);
            if is_knock_on || review.is_explained(source.offset as usize) || !review.shows(severity)
            {
                return self
                    .errors
                    .update(|count| count + usize::from(severity == Severity::Error));
            }
            stray = first.and_then(|_| review.stray_clause());
        }
        let found = stray.unwrap_or_else(|| loading::describe(machine, message, source));
        self.show(machine, source.map(|source| source.file), found);
    }

    /// Shows a message, unless its file has had too many.
    pub fn show(&self, machine: &Machine, file: Option<FileId>, found: Diagnostic) {
        self.has_shown.get(found.severity as usize).inspect(|shown| shown.set(true));
        if found.severity == Severity::Error && found.code != Code::Message {
            self.count_error();
        }
        let mut reviews = self.reviews.borrow_mut();
        let (shown, needs_gap) = match file.and_then(|file| reviews.get_mut(&file)) {
            Some(review) => (review.admit(found), review.has_several_messages()),
            None => (Some(found), false),
        };
        if machine.world.ledger.is_rehearsal {
            self.kept.borrow_mut().extend(shown);
        } else if let Some(shown) = shown {
            let gap = if needs_gap { "\n" } else { "" };
            let text = format!("{gap}{}", shown.render(self.is_styled.get()));
            machine.world.streams.copy_to_protocol(&text);
            machine.world.streams.console.borrow_mut().write_error(&text);
        }
    }
}
