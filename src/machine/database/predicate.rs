//! One name in one module.

use std::rc::Rc;

use super::Clause;
use super::index::IndexedClauses;
use crate::compile::{Address, LINK, PredicateId, Register};
use crate::term::{Atom, Functor};

/// The code that selects among more clauses takes too long to build.
const MAX_SETTLED_CLAUSES: usize = 1000;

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
    pub(in crate::machine) settling: Settling,
    pub(super) import: Option<PredicateId>,
    pub(super) is_defined: bool,
    pub(super) is_dynamic: bool,
    pub(super) clauses: IndexedClauses,
}

/// A searched predicate that is called often and left unchanged gets code like a small static one.
#[derive(Clone, Copy, Default)]
pub(in crate::machine) struct Settling {
    pub code: Option<Address>,
    /// The calls since it last changed.
    pub calls: u64,
    /// How often it has settled. Such code is never freed, so each time takes four times the calls.
    pub times: u32,
}

impl Settling {
    pub(super) fn restart(&mut self) {
        (self.code, self.calls) = (None, 0);
    }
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
            settling: Settling::default(),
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

    /// Counts a search, and tells whether the searches have now cost about as much as code would.
    #[inline(always)]
    pub(in crate::machine) fn has_settled(&mut self) -> bool {
        self.settling.calls += 1;
        self.settling.calls.is_multiple_of(256) && {
            let count = self.clause_count();
            let calls = self.settling.calls >> (2 * self.settling.times);
            (1..=MAX_SETTLED_CLAUSES).contains(&count) && calls >= (count * (count + 255)) as u64
        }
    }

    /// The clauses that are alive, in order.
    pub fn clauses(&self) -> Vec<Rc<Clause>> {
        self.clauses.all.live()
    }
}
