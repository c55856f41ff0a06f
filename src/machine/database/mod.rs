//! The predicates of every module, and their clauses.

mod chain;
mod clause;
mod copy;
mod index;
mod names;
mod predicate;
mod protected;

use std::rc::{Rc, Weak};

use rustc_hash::{FxHashMap, FxHashSet};

pub use chain::End;
pub use clause::{Clause, INTERPRETED_CALLS, Reach};
pub use index::{Cursor, Found};
pub use predicate::Predicate;
pub use protected::is_protected;

use super::Builtin;
use super::library::ready_exports;
use crate::compile::{LINK, MAX_PREDICATE_ARITY, PredicateId, Rewriter};
use crate::compile::{is_system_module, prepare_body};

use crate::source::Source;
use crate::term::{Atom, Attributes, Cell, Error, Fallible, Functor, Heap, atoms};

/// What a name means in a module.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Definition {
    /// A predicate that has clauses or has been declared.
    Clauses(PredicateId),
    /// An index into the machine's built-ins.
    Builtin(u16),
    /// An export of this file of the library, which may not be loaded yet.
    Library(usize),
    None,
}

/// How a clause comes to be added.
#[derive(Clone, Copy)]
pub enum Origin {
    /// Only a dynamic predicate takes it, and a new predicate becomes dynamic.
    Asserted,
    Loaded(Option<Source>),
}

pub struct Database {
    /// The flag `unknown` is `fail` rather than `error`.
    pub unknown_fails: bool,
    pub rewriter: Rewriter,
    pub(super) may_hold_attributes: bool,
    /// For each built-in, whether a clause can run it without a call.
    runs_inline: Vec<bool>,
    /// An estimate of the memory that predicates and clauses hold.
    pub bytes: usize,
    /// Some call may be linked to the wrong code. The next call relinks them all.
    pub links_are_stale: bool,
    /// The bundled games' modules. The user may take their names, and cannot change their library.
    pub games: Vec<Atom>,
    /// Some clause was compiled for a built-in that the user has since replaced.
    pub(super) code_is_stale: bool,
    pub(super) loaded_libraries: FxHashSet<usize>,
    predicates: Vec<Predicate>,
    /// Those that have an entry, so that unlinking need not visit the rest.
    pub(super) linked: Vec<PredicateId>,
    ids: FxHashMap<(Atom, Functor), PredicateId>,
    /// What the system provides.
    exports: FxHashMap<Functor, Definition>,
    /// The exports that the user's compiled clauses rely on.
    relied_on: FxHashSet<Functor>,
    /// The clauses that have been given a number, which is their birth.
    numbered: FxHashMap<u64, Weak<Clause>>,
    /// Counts changes. A call sees the clauses that were alive when it started.
    generation: u64,
}

impl Database {
    pub fn new<W>(builtins: &[&Builtin<W>]) -> Database {
        let mut exports = ready_exports();
        for (builtin, index) in builtins.iter().zip(0..) {
            exports.insert(builtin.functor(), Definition::Builtin(index));
        }
        Database {
            unknown_fails: false,
            rewriter: |_, _, body| body,
            may_hold_attributes: false,
            runs_inline: builtins.iter().map(|row| row.instruction.is_none()).collect(),
            bytes: 0,
            links_are_stale: false,
            games: Vec::new(),
            code_is_stale: false,
            loaded_libraries: FxHashSet::default(),
            predicates: Vec::new(),
            linked: Vec::new(),
            ids: FxHashMap::default(),
            exports,
            relied_on: FxHashSet::default(),
            numbered: FxHashMap::default(),
            generation: 0,
        }
    }

    /// Every name that a module has defined or called, oldest first.
    pub fn predicates(&self) -> impl Iterator<Item = (PredicateId, &Predicate)> {
        (0..).zip(&self.predicates)
    }

    /// The names of every module that is not the system's.
    pub fn user_predicates(&self) -> Vec<PredicateId> {
        self.predicates()
            .filter(|(_, predicate)| !is_system_module(predicate.module))
            .map(|(id, _)| id)
            .collect()
    }

    #[inline(always)]
    pub fn predicate(&self, id: PredicateId) -> &Predicate {
        &self.predicates[id as usize]
    }

    pub fn predicate_mut(&mut self, id: PredicateId) -> &mut Predicate {
        &mut self.predicates[id as usize]
    }

    /// The module's own record of a name, made if need be. It need not be defined.
    #[inline]
    pub fn predicate_id(&mut self, module: Atom, functor: Functor) -> PredicateId {
        let known = self.ids.get(&(module, functor)).copied();
        known.unwrap_or_else(|| self.new_predicate(module, functor))
    }

    #[cold]
    fn new_predicate(&mut self, module: Atom, functor: Functor) -> PredicateId {
        let id = self.predicates.len() as PredicateId;
        self.predicates.push(Predicate::new(module, functor));
        self.ids.insert((module, functor), id);
        self.bytes += size_of::<Predicate>() + 32;
        id
    }

    /// Makes a predicate exist in `module`, with no clauses if it is new.
    pub fn declare(
        &mut self,
        heap: &mut Heap,
        module: Atom,
        functor: Functor,
    ) -> Fallible<PredicateId> {
        if functor.arity() > MAX_PREDICATE_ARITY {
            return Err(Error::Representation("max_procedure_arity"));
        }
        let id = self.predicate_id(module, functor);
        if !self.predicate(id).is_defined && !is_system_module(module) {
            if is_protected(functor) {
                return Err(static_procedure(heap, functor));
            }
            self.note_new_meaning(functor);
            self.links_are_stale |= self.predicate(id).entry != LINK;
        }
        self.predicate_mut(id).is_defined = true;
        Ok(id)
    }

    /// Declares a predicate dynamic, keeping any clauses that it has.
    pub fn make_dynamic(
        &mut self,
        heap: &mut Heap,
        module: Atom,
        functor: Functor,
    ) -> Fallible<PredicateId> {
        let id = self.declare(heap, module, functor)?;
        self.note_change(id);
        self.predicate_mut(id).is_dynamic = true;
        Ok(id)
    }

    /// The dynamic predicate that `assertz/1` or `retractall/1` means, made if there is none.
    #[inline]
    pub fn modifiable(
        &mut self,
        heap: &mut Heap,
        module: Atom,
        functor: Functor,
    ) -> Fallible<PredicateId> {
        match self.defined_in(module, functor) {
            Some(id) if self.predicate(id).is_dynamic => Ok(id),
            Some(id) if self.predicate(id).clause_count() > 0 && !self.belongs_to_game(id) => {
                let culprit = Database::culprit(heap, self.predicate(id).module, functor);
                Err(Error::Permission("modify", "static_procedure", culprit))
            }
            _ => self.make_dynamic(heap, module, functor),
        }
    }

    /// The code that selects a predicate's clauses is built for exactly those clauses.
    #[inline]
    fn note_change(&mut self, id: PredicateId) {
        let predicate = &mut self.predicates[id as usize];
        predicate.settling.restart();
        if !predicate.is_dynamic && predicate.code != LINK {
            predicate.code = LINK;
            self.links_are_stale = true;
        }
    }

    /// Adds a fact or a rule.
    pub fn add(
        &mut self,
        heap: &mut Heap,
        module: Atom,
        term: Cell,
        end: End,
        origin: Origin,
    ) -> Fallible<Rc<Clause>> {
        let truth = Cell::atom(atoms::TRUE);
        let (body_module, term) = heap.strip_module(module, term);
        let [head, body] = heap.unwrap(term, atoms::NECK).unwrap_or([term, truth]);
        let (module, head) = heap.strip_module(body_module, head);
        let functor = heap.functor(head).ok_or_else(|| Error::expected("callable", head))?;
        // `foo()` is another way to write `foo`.
        let head = if functor.arity() == 0 { Cell::atom(functor.name()) } else { head };
        let is_rule = body != truth;
        let term = match is_rule {
            true => {
                prepare_body(heap, body).map(|body| heap.compound(atoms::NECK, &[head, body]))?
            }
            false => head,
        };
        let (id, source) = match origin {
            Origin::Asserted => (self.modifiable(heap, module, functor)?, None),
            Origin::Loaded(source) => (self.declare(heap, module, functor)?, source),
        };
        // The library keeps recorded terms and solutions in clauses, and those keep their constraints.
        let keeps_attributes = heap.has_attributes && is_system_module(module);
        self.may_hold_attributes |= keeps_attributes;
        let term =
            heap.record(term, if keeps_attributes { Attributes::Keep } else { Attributes::Drop });
        let birth = self.generation + 1;
        Ok(self.insert(Clause::new(term, is_rule, id, body_module, source, birth, end), end))
    }

    /// Takes a clause that is born in the next generation.
    #[inline]
    fn insert(&mut self, clause: Clause, end: End) -> Rc<Clause> {
        let (id, clause) = (clause.predicate, Rc::new(clause));
        self.generation += 1;
        self.bytes += clause.bytes();
        self.note_change(id);
        self.predicate_mut(id).clauses.push(Rc::clone(&clause), end);
        clause
    }

    /// A number by which the clause can be found until it is erased.
    pub fn number_for(&mut self, clause: &Rc<Clause>) -> u64 {
        if self.numbered.len() == self.numbered.capacity() {
            self.numbered.retain(|_, clause| clause.strong_count() > 0);
            self.numbered.reserve(self.numbered.len());
        }
        self.numbered.insert(clause.order.unsigned_abs(), Rc::downgrade(clause));
        clause.order.unsigned_abs()
    }

    pub fn numbered(&self, number: u64) -> Option<Rc<Clause>> {
        self.numbered.get(&number)?.upgrade().filter(|clause| !clause.is_erased())
    }

    /// Makes a clause the last of its predicate, unless it has been erased.
    pub fn move_to_back(&mut self, clause: &Clause) {
        if !clause.is_erased() {
            self.erase(clause);
            let Clause { is_rule, predicate, module, source, .. } = *clause;
            let (term, birth) = (clause.term.clone(), self.generation + 1);
            self.insert(
                Clause::new(term, is_rule, predicate, module, source, birth, End::Back),
                End::Back,
            );
        }
    }

    /// Removes a clause. Calls that have already started still see it.
    pub fn erase(&mut self, clause: &Clause) {
        if !clause.is_erased() {
            self.generation += 1;
            clause.death.set(self.generation);
            self.bytes -= clause.bytes();
            self.note_change(clause.predicate);
            self.predicate_mut(clause.predicate).clauses.note_erased(clause);
        }
    }

    /// Removes a predicate's clauses and declarations, so that calling it is an error again.
    pub fn abolish(&mut self, id: PredicateId) {
        self.predicate(id).clauses().iter().for_each(|clause| self.erase(clause));
        let predicate = self.predicate_mut(id);
        let Predicate { module, functor, is_exported, .. } = *predicate;
        *predicate = Predicate { is_exported, ..Predicate::new(module, functor) };
        self.links_are_stale = true;
    }

    /// The clauses, alive now, whose heads may match these arguments.
    #[inline(always)]
    pub fn find(&mut self, id: PredicateId, heap: &Heap, arguments: &[Cell]) -> Found {
        self.predicates[id as usize].clauses.find(
            &heap.cells,
            arguments,
            Reach::Head,
            self.generation,
        )
    }

    /// Those that are worth running. A dynamic predicate shares its indexes with `retract/1`.
    #[inline(always)]
    pub(super) fn find_to_call(
        &mut self,
        id: PredicateId,
        heap: &Heap,
        arguments: &[Cell],
    ) -> Found {
        let predicate = &mut self.predicates[id as usize];
        let reach = if predicate.is_dynamic { Reach::Head } else { Reach::Body };
        predicate.clauses.find(&heap.cells, arguments, reach, self.generation)
    }

    pub(super) fn unlink_predicates(&mut self) {
        self.linked.drain(..).for_each(|id| self.predicates[id as usize].entry = LINK);
        if self.code_is_stale {
            for predicate in &mut self.predicates {
                predicate.code = LINK;
                predicate.settling.restart();
            }
        }
        (self.links_are_stale, self.code_is_stale) = (false, false);
    }
}

fn static_procedure(heap: &mut Heap, functor: Functor) -> Error {
    Error::Permission("modify", "static_procedure", heap.indicator(functor))
}
