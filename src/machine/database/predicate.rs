//! One name in one module.

use std::rc::Rc;

use super::Clause;
use super::index::IndexedClauses;
use crate::compile::{Address, LINK, PredicateId, Register};
use crate::term::{Atom, Functor};

pub struct Predicate {
    pub module: Atom,
    pub functor: Functor,
    pub is_discontiguous: bool,
    pub is_multifile: bool,
    pub is_exported: bool,
    /// The arguments that get the caller's module put before them. Changing them makes links stale.
    pub meta_arguments: Vec<Register>,
    /// The predicate whose clauses a call runs in place of this one's. Tabling wraps a predicate
    /// so, and leaves it its name and clauses. Changing it makes links stale.
    pub redirect: Option<PredicateId>,
    /// Where a call of this name from this module goes.
    pub(in crate::machine) entry: Address,
    /// The code that selects among its own clauses.
    pub(in crate::machine) code: Address,
    pub(super) import: Option<PredicateId>,
    pub(super) is_defined: bool,
    pub(super) is_dynamic: bool,
    pub(super) clauses: IndexedClauses,
}

impl Predicate {
    pub(super) fn new(module: Atom, functor: Functor) -> Predicate {
        Predicate {
            module,
            functor,
            is_discontiguous: false,
            is_multifile: false,
            is_exported: false,
            meta_arguments: Vec::new(),
            redirect: None,
            entry: LINK,
            code: LINK,
            import: None,
            is_defined: false,
            is_dynamic: false,
            clauses: IndexedClauses::default(),
        }
    }

    /// Whether it has been given clauses or declared, and not just called.
    pub fn is_defined(&self) -> bool {
        self.is_defined
    }

    pub fn is_dynamic(&self) -> bool {
        self.is_dynamic
    }

    pub fn clause_count(&self) -> usize {
        self.clauses.all.live_count()
    }

    /// The clauses that are alive, in order.
    pub fn clauses(&self) -> Vec<Rc<Clause>> {
        self.clauses.all.live()
    }
}
