//! Walks over the subterms of one term.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::cycles::Revisits;
use super::{Cell, Heap};

const FEW: usize = 8;

impl Heap {
    /// Visits subterms depth first, from the left. A subterm that is shared or cyclic is
    /// visited at least once, and the walk always ends.
    pub fn walk<B>(&self, term: Cell, mut visit: impl FnMut(Cell) -> ControlFlow<B>) -> Option<B> {
        let mut revisits = Revisits::new(self);
        let mut pending = Vec::new();
        let mut next = Some(self.deref(term));
        while let Some(term) = next {
            if let ControlFlow::Break(result) = visit(term) {
                return Some(result);
            }
            if term.is_compound() && !revisits.is_repeat(term, term, self.slots(term).len()) {
                pending.extend(self.arguments(term).rev());
            }
            next = pending.pop();
        }
        None
    }

    /// Whether some subterm passes the test.
    pub fn contains(&self, term: Cell, mut test: impl FnMut(Cell) -> bool) -> bool {
        let visit = |inner| match test(inner) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        self.walk(term, visit).is_some()
    }

    /// The term's variables, each once, in order of appearance.
    pub fn variables(&self, term: Cell) -> Vec<Cell> {
        let mut seen = FxHashSet::default();
        let mut variables = Vec::new();
        self.walk(term, |inner| {
            // A few are quicker to search than to hash.
            if inner.is_variable()
                && !variables[..variables.len().min(FEW)].contains(&inner)
                && (variables.len() < FEW || seen.insert(inner))
            {
                variables.push(inner);
            }
            ControlFlow::<()>::Continue(())
        });
        variables
    }
}
