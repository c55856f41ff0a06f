//! What can be said about a file while it is read, one clause at a time. Consulting and
//! `check` share it, so it has to cost next to nothing for a clause that is in order.

mod arithmetic;
mod layout;
mod singletons;

use std::rc::Rc;

use super::diagnostic::{Diagnostic, Place, Severity, indicator};
use super::written::Written;
use super::{goals, repair};
use crate::machine::SourceFile;
use crate::machine::database::is_protected;
use crate::syntax::{Ending, Lexer, Span, Syntax, TokenKind, Tree};
use crate::term::{Atom, Functor};

pub use arithmetic::{is_operation, unbound};

/// How many errors, and how many warnings, one file may show.
const MOST_SHOWN: usize = 20;
/// How many bytes of broken clauses are searched for mistakes, beyond twice the file's size.
const SEARCH_BYTES: usize = 1 << 20;

pub struct Review {
    pub file: Rc<SourceFile>,
    /// The names of the clauses that could not be read, and their mistakes.
    pub skipped: Vec<(Atom, Place)>,
    /// The program rewrites its clauses, so they need not look like clauses.
    pub is_expanded: bool,
    pub checks_singletons: bool,
    /// Text whose mistake has been told, and about which nothing more is to be said.
    explained: Span,
    /// The last predicate, and the arguments that are numbers in any of its clauses.
    numbered: (Option<Functor>, u64),
    redefined: Vec<Functor>,
    features: Vec<String>,
    errors: usize,
    warnings: usize,
    searched: usize,
}

impl Review {
    pub fn new(file: Rc<SourceFile>) -> Review {
        Review {
            file,
            skipped: Vec::new(),
            is_expanded: false,
            checks_singletons: true,
            explained: Span::default(),
            numbered: (None, 0),
            redefined: Vec::new(),
            features: Vec::new(),
            errors: 0,
            warnings: 0,
            searched: 0,
        }
    }

    pub fn whole_file(&mut self, syntax: &Syntax) -> Option<Diagnostic> {
        let diagnostic = layout::lost_line_breaks(&self.file, syntax)?;
        self.explained = Span { start: 0, end: self.file.text.len() };
        Some(diagnostic)
    }

    pub fn is_explained(&self, offset: usize) -> bool {
        (self.explained.start..self.explained.end).contains(&offset)
    }

    /// Counts a diagnostic, and returns what to show for it.
    pub fn admit(&mut self, diagnostic: Diagnostic) -> Option<Diagnostic> {
        if diagnostic.code == "unsupported" {
            if self.features.contains(&diagnostic.title) {
                return None;
            }
            self.features.push(diagnostic.title.clone());
        }
        let (count, kind) = match diagnostic.severity {
            Severity::Error => (&mut self.errors, "errors"),
            _ => (&mut self.warnings, "warnings"),
        };
        *count += 1;
        if *count == MOST_SHOWN + 1 {
            let title = format!(
                "{} has more than {MOST_SHOWN} {kind}, and the rest are not shown",
                self.file.name
            );
            return Some(Diagnostic::new(Severity::Note, "too-many", title));
        }
        (*count <= MOST_SHOWN).then_some(diagnostic)
    }

    pub fn shows(&self, severity: Severity) -> bool {
        MOST_SHOWN >= if severity == Severity::Error { self.errors } else { self.warnings }
    }

    /// The mistake in a clause that could not be read, and where to go on.
    pub fn unreadable(&mut self, clause: Span, syntax: &Syntax) -> (Option<Diagnostic>, usize) {
        // Each mistake is charged for the text after it that its repairs are tried on.
        self.searched += (clause.end - clause.start).max(1000);
        let is_spent = self.searched > SEARCH_BYTES + 2 * self.file.text.len();
        if self.is_explained(clause.start) || is_spent && !self.shows(Severity::Error) {
            return (None, clause.end);
        }
        let mistake = repair::diagnose(&self.file, clause, syntax, Ending::FullStop);
        let resume = if is_spent { clause.end } else { mistake.resume };
        let place = mistake.diagnostic.labels.first().map(|label| label.0.clone());
        for name in layout::head_names(&self.file.text[..resume], clause.start, syntax) {
            self.skipped.extend(place.clone().map(|place| (name, place)));
        }
        (Some(mistake.diagnostic), resume)
    }

    /// The likeliest mistake in a clause that could be read.
    pub fn clause(&mut self, tree: &Tree, syntax: &Syntax) -> Option<Diagnostic> {
        let file = self.file.clone();
        let clause = Written { file: &file, tree, id: tree.root() };
        if self.is_explained(clause.span().start) {
            return None;
        }
        if let Some(directive) = clause.directive() {
            self.note_style(directive);
        }
        if !self.is_expanded
            && let Some(head) = clause.head()
        {
            if let Some(diagnostic) =
                layout::misshapen(clause, head).or_else(|| self.redefinition(clause, head))
            {
                let start = clause.span().start;
                self.explained = Span { start: start.saturating_sub(1), end: clause.span().end };
                return Some(diagnostic);
            }
            self.note_numbers(head);
            self.is_expanded = head.key() == ("term_expansion", 2);
        }
        if tree.variables.is_empty() && clause.body().is_none() {
            return None;
        }
        if let Some((diagnostic, rest)) = layout::early_full_stop(clause, syntax) {
            self.explained = rest;
            return Some(diagnostic);
        }
        if !self.shows(Severity::Warning) {
            return None;
        }
        let goals = goals::of_clause(clause);
        let singletons = || singletons::find(clause).filter(|_| self.checks_singletons);
        layout::late_full_stop(clause, &goals)
            .or_else(|| singletons().filter(|found| found.code != "singleton"))
            .or_else(|| arithmetic::find(clause, &goals, self.numbered.1))
            .or_else(singletons)
    }

    fn redefinition(&mut self, clause: Written, head: Written) -> Option<Diagnostic> {
        let functor = clause.predicate().filter(|&functor| is_protected(functor))?;
        if self.redefined.contains(&functor) {
            return None;
        }
        self.redefined.push(functor);
        Some(redefinition(functor, Some(head.place())))
    }

    fn note_style(&mut self, directive: Written) {
        for goal in directive.items().into_iter().filter(|goal| goal.key() == ("style_check", 1)) {
            for option in goal.argument(0).items() {
                if let (sign @ ("+" | "-"), 1) = option.key()
                    && option.argument(0).key() == ("singleton", 0)
                {
                    self.checks_singletons = sign == "+";
                }
            }
        }
    }

    fn note_numbers(&mut self, head: Written) {
        if self.numbered.0 != head.functor() {
            self.numbered = (head.functor(), 0);
        }
        for (index, argument) in head.arguments().take(64).enumerate() {
            self.numbered.1 |= u64::from(argument.is_number()) << index;
        }
    }
}

pub fn redefinition(functor: Functor, place: Option<Place>) -> Diagnostic {
    let name = functor.name().text();
    let label = match name.starts_with(char::is_alphabetic) {
        true => format!("give yours another name, such as `my_{name}`"),
        false => String::new(),
    };
    let title = format!("`{}` is built in, and cannot be redefined", indicator(functor));
    Diagnostic::error("built-in", title)
        .at(place, label)
        .note("its clauses in this file are left out")
}

/// The first token at or after an offset.
fn token_at(text: &str, offset: usize, syntax: &Syntax) -> Option<(TokenKind, Span)> {
    Lexer::new(text, offset, syntax.dialect).next().map(|token| (token.kind, token.span))
}
