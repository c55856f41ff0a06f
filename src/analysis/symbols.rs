//! Where each of a program's predicates is defined and mentioned: what an editor needs for an
//! outline, for hover, for jumping to a definition and for renaming.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::Analysis;
use super::program::{clauses, is_loaded_file};
use crate::diagnostics::{Messages, calls};
use crate::machine::database::Definition;
use crate::source::{Place, Written};
use crate::term::{Atom, Functor};
use crate::world::Machine;

pub struct Symbol {
    /// Where the predicate is defined, or else the first module that calls it.
    pub module: Atom,
    pub functor: Functor,
    /// It is built in, or belongs to the library.
    pub is_system: bool,
    /// Its clauses, in order. A predicate that is only declared or asserted has none.
    pub clauses: Vec<SymbolClause>,
    /// Its name in calls, in `Name/Arity`, and in the clauses that goals assert or look at.
    pub references: Vec<Place>,
}

pub struct SymbolClause {
    /// The name in the head.
    pub name: Place,
    /// All of the clause but its full stop.
    pub whole: Place,
    pub is_grammar_rule: bool,
}

impl Symbol {
    /// Every place that a rename changes.
    pub fn names(&self) -> impl Iterator<Item = &Place> {
        self.clauses.iter().map(|clause| &clause.name).chain(&self.references)
    }
}

impl Analysis {
    /// Every predicate that the texts define or mention, in the order of first appearance.
    pub fn symbols(&self) -> Vec<Symbol> {
        let mut table =
            Table { machine: &self.machine, symbols: Vec::new(), indexes: FxHashMap::default() };
        for (&file, review) in Messages::of(&self.machine).reviews.borrow().iter() {
            if is_loaded_file(&self.machine, file) {
                clauses(review).for_each(|clause| table.note(clause.root()));
            }
        }
        table.symbols
    }
}

struct Table<'a> {
    machine: &'a Machine,
    symbols: Vec<Symbol>,
    /// The system's predicates have no module here.
    indexes: FxHashMap<(Option<Atom>, Functor), usize>,
}

impl Table<'_> {
    fn symbol(&mut self, module: Atom, functor: Functor) -> &mut Symbol {
        let home = match self.machine.database.resolve(module, functor) {
            Definition::Clauses(id) => Some(self.machine.database.predicate(id).module),
            Definition::None => Some(module),
            _ => None,
        };
        let index = match self.indexes.entry((home, functor)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let (module, is_system) = (home.unwrap_or(module), home.is_none());
                self.symbols.push(Symbol {
                    module,
                    functor,
                    is_system,
                    clauses: vec![],
                    references: vec![],
                });
                *new.insert(self.symbols.len() - 1)
            }
        };
        &mut self.symbols[index]
    }

    fn refer(&mut self, module: Atom, functor: Functor, term: Written) {
        self.symbol(module, functor).references.push(term.name());
    }

    fn note(&mut self, clause: Written) {
        if let Some((head, functor)) = clause.head().zip(clause.predicate()) {
            let is_grammar_rule = clause.is_grammar_rule();
            let found = SymbolClause { name: head.name(), whole: clause.place(), is_grammar_rule };
            self.symbol(head.module_within(clause.module()), functor).clauses.push(found);
        }
        for call in calls::of_clause(self.machine, clause) {
            if !call.term.is_list_cell() {
                self.refer(call.module, call.functor, call.term);
            }
            if call.is_whole() && self.symbol(call.module, call.functor).clauses.is_empty() {
                self.note_arguments(call.module, call.term);
            }
        }
    }

    /// The predicates that a built-in is told about.
    fn note_arguments(&mut self, module: Atom, goal: Written) {
        match goal.key() {
            ("assert" | "asserta" | "assertz" | "retract" | "retractall" | "clause", 1..) => {
                let clause = goal.argument(0).without_module();
                if let Some((head, functor)) = clause.head().zip(clause.predicate()) {
                    self.refer(head.module_within(module), functor, head);
                }
                for call in calls::of_clause(self.machine, clause) {
                    self.refer(call.module, call.functor, call.term);
                }
            }
            ("meta_predicate" | "table", 1) => {
                for head in goal.argument(0).items().into_iter().map(Written::without_module) {
                    let named = head.indicated().map(|functor| (functor, head.argument(0)));
                    if let Some((functor, term)) = named.or(head.functor().zip(Some(head))) {
                        self.refer(head.module_within(module), functor, term);
                    }
                }
            }
            (name, _) if TAKE_INDICATORS.contains(&name) => {
                for term in goal.subterms() {
                    if let Some(functor) = term.indicated() {
                        let name = term.argument(0).without_module();
                        self.refer(term.module_within(module), functor, name);
                    }
                }
            }
            _ => {}
        }
    }
}

#[rustfmt::skip]
const TAKE_INDICATORS: &[&str] = &[
    "abolish", "current_predicate", "discontiguous", "dynamic", "export", "listing", "module",
    "multifile", "nospy", "reexport", "spy", "thread_local", "use_module",
];
