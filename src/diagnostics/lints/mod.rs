//! What can be said about a file while it is read, one clause at a time. Consulting and
//! `check` share it, so it has to cost next to nothing for a clause that is in order.

mod arguments;
mod bodies;
mod branches;
mod heads;
mod layout;
mod runs;
mod singletons;
mod sums;
mod unbound;

use std::rc::Rc;

use super::diagnostic::{Code, Diagnostic, Severity};
use super::recursion::FirstCalls;
use super::{calls, repair};
use crate::machine::database::{Definition, is_protected};
use crate::source::{Place, SourceFile, Written, line_around};
use crate::syntax::{Ending, Span, Syntax, SyntaxError, Tree};
use crate::term::{Atom, Functor, atoms};
use crate::world::Machine;
use runs::Runs;

pub use arguments::STRING_FOR_GRAMMAR;
pub use heads::redefinition;
pub use layout::head_names;
pub use sums::reassignment;
pub use unbound::add_cause;

/// How many errors, and how many warnings, one file may show.
pub const MOST_SHOWN: usize = 20;
/// How many bytes of broken clauses are searched for mistakes, beyond twice the file's size.
const SEARCH_BYTES: usize = 1 << 20;

pub struct Review {
    pub file: Rc<SourceFile>,
    /// The names of the clauses that could not be read, and their mistakes.
    pub skipped: Vec<(Atom, Place)>,
    /// Where each clause or directive starts that was read as it was meant.
    pub sound: Vec<u32>,
    pub has_rules: bool,
    /// The program has clauses that were not read: they are missing, or are made while it runs.
    pub has_unseen_clauses: bool,
    /// A rehearsal could not tell which branch of an `:- if` is loaded.
    pub has_unread_branch: bool,
    /// The program rewrites its clauses, so they need not look like clauses.
    is_expanded: bool,
    pub warnings_shown: Vec<Diagnostic>,
    follows_directive: bool,
    checks_singletons: bool,
    /// Text whose mistake has been told, and about which nothing more is to be said.
    explained: Span,
    /// Where the last goals start that a full stop cut off from their rule.
    cut_off: Option<usize>,
    runs: Runs,
    first_calls: FirstCalls,
    redefined: Vec<Functor>,
    features: Vec<&'static str>,
    errors: usize,
    warnings: usize,
    searched: usize,
}

impl Review {
    pub fn new(file: Rc<SourceFile>) -> Review {
        Review {
            file,
            skipped: Vec::new(),
            sound: Vec::new(),
            has_rules: false,
            has_unseen_clauses: false,
            has_unread_branch: false,
            is_expanded: false,
            warnings_shown: Vec::new(),
            follows_directive: false,
            checks_singletons: true,
            explained: Span::default(),
            cut_off: None,
            runs: Runs::default(),
            first_calls: FirstCalls::default(),
            redefined: Vec::new(),
            features: Vec::new(),
            errors: 0,
            warnings: 0,
            searched: 0,
        }
    }

    pub fn whole_file(&mut self, machine: &Machine) -> Option<Diagnostic> {
        self.is_expanded = rewrites_terms(machine);
        let diagnostic = layout::lost_line_breaks(&self.file, &machine.world.syntax)?;
        self.has_unseen_clauses = true;
        self.explained = Span { start: 0, end: self.file.text.len() };
        Some(diagnostic)
    }

    pub fn is_explained(&self, offset: usize) -> bool {
        (self.explained.start..self.explained.end).contains(&offset)
    }

    /// Whether goals have been read as clauses at or after an offset.
    pub fn has_cut_off_goals(&self, since: usize) -> bool {
        self.cut_off.is_some_and(|start| start >= since)
    }

    /// Counts a diagnostic, and returns what to show for it.
    pub fn admit(&mut self, diagnostic: Diagnostic) -> Option<Diagnostic> {
        if let Code::Unsupported(feature) = diagnostic.code {
            if self.features.contains(&feature) {
                return None;
            }
            self.features.push(feature);
        }
        let (count, kind) = match diagnostic.severity {
            Severity::Error => (&mut self.errors, "errors"),
            _ => (&mut self.warnings, "warnings"),
        };
        *count += 1;
        if *count == MOST_SHOWN + 1 {
            let name = &self.file.name;
            let title =
                format!("{name} has more than {MOST_SHOWN} {kind}, and the rest are not shown");
            return Some(Diagnostic::new(Severity::Note, Code::TooMany, title));
        }
        let shown = (*count <= MOST_SHOWN).then_some(diagnostic)?;
        if shown.severity == Severity::Warning {
            self.warnings_shown.push(shown.clone());
        }
        Some(shown)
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
        machine: &Machine,
        clause: Span,
        error: SyntaxError,
    ) -> (Option<Diagnostic>, usize) {
        let syntax = &machine.world.syntax;
        let is_spent = self.searched > SEARCH_BYTES + 2 * self.file.text.len();
        if self.is_explained(clause.start) || is_spent && !self.shows(Severity::Error) {
            return (None, clause.end);
        }
        let line = line_around(&self.file.text, clause.start);
        self.searched += (clause.end - clause.start).max(line.end - line.start).max(1000);
        let mistake = repair::diagnose(&self.file, clause, error, syntax, Ending::FullStop);
        let resume = if is_spent { clause.end } else { mistake.resume };
        let place = mistake.diagnostic.place().cloned();
        let near = self.file.text.floor_char_boundary(resume.min(clause.start + 8000));
        for name in layout::head_names(&self.file.text[..near], clause.start, syntax) {
            self.skipped.extend(place.clone().map(|place| (name, place)));
        }
        (Some(mistake.diagnostic), resume)
    }

    /// The likeliest mistake in a clause that could be read.
    pub fn clause(&mut self, machine: &Machine, tree: &Tree) -> Option<Diagnostic> {
        let file = self.file.clone();
        let clause = Written { file: &file, tree, id: tree.root() };
        let found = self.likeliest(machine, clause);
        let start = machine.world.ledger.loads.last()?.current?.offset;
        if !self.is_explained(clause.span().start) {
            self.sound.push(start);
            self.has_rules |= clause.is_rule();
        }
        // A directive that is about to run then gets an error for the same mistake.
        let will_run = clause.directive().is_some() && !machine.world.ledger.is_rehearsal;
        found.filter(|found| !(will_run && found.foretells_error()))
    }

    fn likeliest(&mut self, machine: &Machine, clause: Written) -> Option<Diagnostic> {
        let (tree, syntax) = (clause.tree, &machine.world.syntax);
        if self.is_explained(clause.span().start) {
            return None;
        }
        if let Some(directive) = clause.directive() {
            self.note_directive(directive);
            if let Some(diagnostic) = heads::missing_arity(directive) {
                self.leave_out(clause, syntax);
                return Some(diagnostic);
            }
        } else if self.follows_directive {
            // The directive may have loaded a file that rewrites clauses.
            self.is_expanded |= rewrites_terms(machine);
        }
        self.follows_directive = clause.directive().is_some();
        let mut left_recursion = None;
        if let Some(head) = clause.head().filter(|_| !self.is_expanded) {
            if let Some(diagnostic) = self.refusal(clause, head, syntax) {
                return Some(diagnostic);
            }
            self.runs.note(clause, head);
            left_recursion = self.first_calls.note(machine, clause);
            self.is_expanded = head.key().0 == "term_expansion";
        }
        if tree.variables.is_empty() && clause.body().is_none() {
            return bodies::small_tail(clause);
        }
        if let Some((diagnostic, rest)) = layout::early_full_stop(clause, syntax) {
            self.explained = rest;
            self.cut_off = Some(rest.start);
            return Some(diagnostic);
        }
        if !self.shows(Severity::Warning) {
            return None;
        }
        let goals = calls::of_clause(machine, clause);
        if let Some(diagnostic) = layout::late_full_stop(clause, &goals) {
            let name = goals.last()?.functor.name();
            self.skipped.extend(diagnostic.place().map(|place| (name, place.clone())));
            return Some(diagnostic);
        }
        let singletons = || singletons::find(clause).filter(|_| self.checks_singletons);
        bodies::find(clause, &goals)
            .or_else(|| singletons().filter(|found| found.code != Code::Singleton))
            .or_else(|| sums::find(clause, &goals, self.runs.numbered))
            .or(left_recursion)
            .or_else(singletons)
            .or_else(|| branches::loose_semicolon(clause))
            .or_else(|| branches::lone_variable(clause).filter(|_| self.checks_singletons))
    }

    /// Why a term is not the clause that it was meant to be. Nothing more is said about it.
    fn refusal(&mut self, clause: Written, head: Written, syntax: &Syntax) -> Option<Diagnostic> {
        let diagnostic = heads::misshapen(clause, head)
            .or_else(|| self.redefinition(clause, head))
            .or_else(|| bodies::not_callable(clause))?;
        self.leave_out(clause, syntax);
        Some(diagnostic)
    }

    /// Notes the names that a mistaken clause was meant to define or declare.
    fn leave_out(&mut self, clause: Written, syntax: &Syntax) {
        let Span { start, end } = clause.span();
        let declared = clause.subterms().filter_map(Written::indicated).map(Functor::name);
        let heads = layout::head_names(&clause.file.text[..end], start, syntax);
        let place = clause.head().unwrap_or(clause).place();
        self.skipped.extend(heads.into_iter().chain(declared).map(|name| (name, place.clone())));
        self.has_unseen_clauses |=
            matches!(clause.key().0, "consult" | "ensure_loaded" | "use_module");
        self.explained = Span { start: start.saturating_sub(1), end };
    }

    fn redefinition(&mut self, clause: Written, head: Written) -> Option<Diagnostic> {
        let functor = clause.predicate().filter(|&functor| is_protected(functor))?;
        if self.redefined.contains(&functor) {
            return None;
        }
        self.redefined.push(functor);
        Some(redefinition(functor, Some(head.place())))
    }

    fn note_directive(&mut self, directive: Written) {
        if directive.key() == ("no_style_check", 1) {
            self.checks_singletons &=
                !matches!(directive.argument(0).key().0, "all" | "single_var");
        }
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

    /// A better message for the newest clause, if it is apart from its predicate.
    pub fn stray_clause(&self) -> Option<Diagnostic> {
        self.runs.stray_clause(&self.file)
    }
}

fn rewrites_terms(machine: &Machine) -> bool {
    let module = machine.world.ledger.loads.last().map_or(atoms::USER, |load| load.module);
    [2, 4].into_iter().any(|arity| {
        matches!(machine.database.resolve(module, Functor::named("term_expansion", arity)),
            Definition::Clauses(id) if machine.database.predicate(id).clause_count() > 0)
    })
}
