//! What can be said about a file while it is read, one clause at a time. Consulting and
//! `check` share it, so it has to cost next to nothing for a clause that is in order.

mod arithmetic;
mod bodies;
mod heads;
mod layout;
mod singletons;

use std::rc::Rc;

use super::diagnostic::{Diagnostic, Place, Severity, counted, indicator, line_around};
use super::names::slip;
use super::written::Written;
use super::{goals, repair};
use crate::machine::SourceFile;
use crate::machine::database::is_protected;
use crate::syntax::{Ending, Lexer, Span, Syntax, SyntaxError, TokenKind, Tree};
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
    /// The last three runs of clauses of one predicate, newest last.
    runs: [Option<Run>; 3],
    /// A bit for each argument that is a number in any clause of the newest run.
    numbered: u64,
    redefined: Vec<Functor>,
    features: Vec<String>,
    errors: usize,
    warnings: usize,
    searched: usize,
}

#[derive(Clone, Copy)]
struct Run {
    functor: Functor,
    first_head: Span,
    is_single: bool,
}

impl Review {
    pub fn new(file: Rc<SourceFile>) -> Review {
        Review {
            file,
            skipped: Vec::new(),
            is_expanded: false,
            checks_singletons: true,
            explained: Span::default(),
            runs: [None; 3],
            numbered: 0,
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

    pub fn has_several_messages(&self) -> bool {
        self.errors + self.warnings > 1
    }

    pub fn shows(&self, severity: Severity) -> bool {
        MOST_SHOWN >= if severity == Severity::Error { self.errors } else { self.warnings }
    }

    /// The mistake in a clause that could not be read, and where to go on.
    pub fn unreadable(
        &mut self,
        clause: Span,
        error: SyntaxError,
        syntax: &Syntax,
    ) -> (Option<Diagnostic>, usize) {
        let is_spent = self.searched > SEARCH_BYTES + 2 * self.file.text.len();
        if self.is_explained(clause.start) || is_spent && !self.shows(Severity::Error) {
            return (None, clause.end);
        }
        let line = line_around(&self.file.text, clause.start);
        self.searched += (clause.end - clause.start).max(line.end - line.start).max(1000);
        let mistake = repair::diagnose(&self.file, clause, error, syntax, Ending::FullStop);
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
            if let Some(diagnostic) = heads::misshapen(clause, head)
                .or_else(|| self.redefinition(clause, head))
                .or_else(|| bodies::not_callable(clause))
            {
                let start = clause.span().start;
                if matches!(diagnostic.code, "not-a-clause" | "not-a-goal") {
                    let names = layout::head_names(&file.text[..clause.span().end], start, syntax);
                    self.skipped.extend(names.into_iter().map(|name| (name, head.place())));
                }
                self.explained = Span { start: start.saturating_sub(1), end: clause.span().end };
                return Some(diagnostic);
            }
            self.note_head(clause, head);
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
        if let Some(diagnostic) = layout::late_full_stop(clause, &goals) {
            let name = goals.last()?.functor.name();
            self.skipped.extend(diagnostic.labels.first().map(|label| (name, label.0.clone())));
            return Some(diagnostic);
        }
        let singletons = || singletons::find(clause).filter(|_| self.checks_singletons);
        bodies::find(clause, &goals)
            .or_else(|| singletons().filter(|found| found.code != "singleton"))
            .or_else(|| arithmetic::find(clause, &goals, self.numbered))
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

    /// For a clause that is apart from its predicate: the one clause in between, if that
    /// looks as if it was meant to belong too.
    pub fn stray_clause(&self) -> Option<Diagnostic> {
        let [Some(before), Some(stray), Some(after)] = self.runs else { return None };
        let (name, meant) = (stray.functor.name().text(), after.functor.name().text());
        let is_fact = self.file.text[stray.first_head.end..].starts_with('.');
        let label = if name == meant && is_fact {
            format!("the others have {}", counted(after.functor.arity(), "argument"))
        } else {
            let is_series = name.contains(|mark: char| mark.is_ascii_digit()) || name.len() < 5;
            let is_slip = slip(name, meant).is_some_and(|distance| distance < 2) && !is_series;
            (is_slip && stray.functor.arity() == after.functor.arity())
                .then(|| format!("did you mean `{meant}`?"))?
        };
        let title = format!(
            "this clause of `{}` stands among those of `{}`",
            indicator(stray.functor),
            indicator(after.functor)
        );
        let diagnostic = Diagnostic::warning("scattered", title)
            .at(Place::new(&self.file, stray.first_head), label);
        (before.functor == after.functor && stray.is_single).then_some(diagnostic)
    }

    fn note_head(&mut self, clause: Written, head: Written) {
        match (&mut self.runs[2], clause.predicate()) {
            (Some(run), Some(functor)) if run.functor == functor => run.is_single = false,
            (_, functor) => {
                let run = functor.map(|functor| Run {
                    functor,
                    first_head: head.span(),
                    is_single: true,
                });
                (self.runs, self.numbered) = ([self.runs[1], self.runs[2], run], 0);
            }
        }
        for (index, argument) in head.arguments().take(64).enumerate() {
            self.numbered |= u64::from(argument.is_number()) << index;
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
