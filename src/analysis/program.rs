//! The rules of a loaded program, and what they may add to it once they run.

use rustc_hash::FxHashSet;

use crate::diagnostics::Messages;
use crate::diagnostics::calls::{self, Call};
use crate::diagnostics::lints::{Review, head_names};
use crate::machine::database::{Definition, Predicate};
use crate::source::{FileId, Parsed, Written};
use crate::term::{Atom, Functor};
use crate::world::Machine;

pub struct Program<'a> {
    pub machine: &'a Machine,
    /// The rules and directives in which to look for mistakes.
    pub rules: Vec<(FileId, Parsed)>,
    /// Predicates that may have no clause yet: the program asserts them, or asks whether they exist.
    pub excused: FxHashSet<Functor>,
    /// Predicates that a rule declares dynamic when it runs.
    pub declared: FxHashSet<Functor>,
    /// The names of clauses that were not read, or not as they were meant.
    pub unread: FxHashSet<Atom>,
    /// Names that appear inside facts, from which a program could build clauses.
    pub data: FxHashSet<Atom>,
    /// Clauses may come from somewhere that cannot be seen.
    pub is_open: bool,
    pub allows_unknown: bool,
}

/// The clauses and directives of a text that were read as they were meant.
pub fn clauses(review: &Review) -> impl Iterator<Item = Parsed> {
    review.sound.iter().filter_map(|&start| Parsed::again(&review.file, start as usize))
}

/// The games and typed clauses are in no file, and a file may have been unloaded.
pub fn is_loaded_file(machine: &Machine, file: FileId) -> bool {
    let ledger = &machine.world.ledger;
    ledger.owners.get(&file).is_some_and(|&unit| !ledger.units[unit].stamps.is_empty())
}

impl<'a> Program<'a> {
    pub fn read(machine: &'a Machine) -> Program<'a> {
        let mut program = Program {
            machine,
            rules: Vec::new(),
            excused: FxHashSet::default(),
            declared: FxHashSet::default(),
            unread: FxHashSet::default(),
            data: FxHashSet::default(),
            is_open: false,
            allows_unknown: machine.database.unknown_fails,
        };
        for (&file, review) in Messages::of(machine).reviews.borrow().iter() {
            if !is_loaded_file(machine, file) {
                continue;
            }
            program.note_gaps(review);
            for clause in clauses(review) {
                program.note(clause.root());
                if clause.root().body().is_some() {
                    program.rules.push((file, clause));
                }
            }
        }
        program
    }

    /// The program's own predicate that a module means by a name.
    pub fn predicate(&self, module: Atom, functor: Functor) -> Option<&'a Predicate> {
        match self.machine.database.resolve(module, functor) {
            Definition::Clauses(id) => Some(self.machine.database.predicate(id)),
            _ => None,
        }
    }

    fn note_gaps(&mut self, review: &Review) {
        self.is_open |= review.has_unseen_clauses;
        self.unread.extend(review.skipped.iter().map(|skipped| skipped.0));
        if review.has_unread_branch {
            let (lines, syntax) = (review.file.text.lines(), &self.machine.world.syntax);
            self.unread.extend(
                lines.flat_map(|line| head_names(line.trim_start(), 0, syntax).into_iter().take(1)),
            );
        }
    }

    fn note(&mut self, clause: Written) {
        let Some(body) = clause.body() else {
            let compounds = clause.subterms().skip(1).filter(|term| term.arguments().len() > 0);
            return self.data.extend(compounds.filter_map(Written::functor).map(Functor::name));
        };
        calls::of_clause(self.machine, clause).into_iter().for_each(|call| self.note_call(call));
        // A goal may also be built as a term, and be called later.
        for term in body.subterms() {
            if let ("assert" | "asserta" | "assertz", 1 | 2) | ("retractall", 1) = term.key() {
                let predicate = term.argument(0).without_module().predicate();
                self.is_open |= predicate.is_none() && term.key().0 != "retractall";
                self.excused.extend(predicate);
            }
        }
    }

    fn note_call(&mut self, call: Call) {
        let first = || call.term.argument(0);
        let named = || first().subterms().filter_map(Written::indicated);
        match call.key() {
            (name, _) if !call.is_whole() => self.is_open |= name.starts_with("assert"),
            ("dynamic" | "thread_local", 1) => {
                self.declared.extend(named());
                self.excused.extend(named());
                self.is_open |= first().variables().next().is_some();
            }
            ("current_predicate", 1) => self.excused.extend(named()),
            ("predicate_property", 2) | ("catch", 3) => {
                self.excused.extend(first().without_module().functor());
            }
            ("set_prolog_flag", 2) if first().key() == ("unknown", 0) => {
                self.allows_unknown |= call.term.argument(1).key() != ("error", 0);
            }
            ("unknown", 2) => self.allows_unknown = true,
            // A rehearsal has read these files, but a real load has not reached them yet.
            (
                "consult" | "reconsult" | "ensure_loaded" | "load_files" | "use_module" | "[|]",
                _,
            ) => {
                self.is_open |=
                    !self.machine.world.ledger.is_rehearsal && call.term.root().is_rule();
            }
            _ => {}
        }
    }
}
