//! Cyclic terms: noticing them without slowing the common case, and unrolling them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cell, Heap, Tag};

/// Stops a walk from going round a cycle, or from visiting shared subterms exponentially often.
///
/// A walk over a plain tree takes fewer steps than the heap has cells, so only a longer
/// walk pays for remembering where it has been.
pub(super) struct Revisits {
    free_steps: usize,
    seen: Option<Box<FxHashSet<(Cell, Cell)>>>,
}

impl Revisits {
    #[inline(always)]
    pub fn after(free_steps: usize) -> Revisits {
        Revisits { free_steps, seen: None }
    }

    #[inline(always)]
    pub fn is_repeat(&mut self, left: Cell, right: Cell, steps: usize) -> bool {
        self.free_steps = self.free_steps.saturating_sub(steps);
        self.free_steps == 0 && self.remember(left, right)
    }

    #[cold]
    fn remember(&mut self, left: Cell, right: Cell) -> bool {
        !self.seen.get_or_insert_default().insert((left, right))
    }
}

impl Heap {
    pub fn is_cyclic(&self, term: Cell) -> bool {
        !self.cycle_starts(term).is_empty()
    }

    /// The compound terms that contain themselves, as a depth-first walk meets them again.
    fn cycle_starts(&self, term: Cell) -> Vec<Cell> {
        if !term.is_compound() || self.is_small_tree(term) {
            return Vec::new();
        }
        let mut starts = Vec::new();
        let mut is_open = FxHashMap::default();
        let mut pending = vec![(term, false)];
        while let Some((term, leaving)) = pending.pop() {
            match is_open.get(&term) {
                _ if leaving => _ = is_open.insert(term, false),
                Some(true) => {
                    starts.push(term);
                    is_open.insert(term, false);
                }
                Some(false) => {}
                None => {
                    is_open.insert(term, true);
                    pending.push((term, true));
                    let inner = self.arguments(term).rev().filter(|cell| cell.is_compound());
                    pending.extend(inner.map(|cell| (cell, false)));
                }
            }
        }
        starts
    }

    /// A quick check that remembers almost nothing. `false` may also mean much sharing.
    fn is_small_tree(&self, term: Cell) -> bool {
        let mut steps = 0;
        let mut pending = Vec::new();
        // Each term is compared with its ancestor at the last depth that is a power of two.
        let mut next = Some((term, 1_usize, Cell::NONE));
        while let Some((term, depth, ancestor)) = next.take().or_else(|| pending.pop()) {
            steps += self.slots(term).len();
            if steps > self.top() || term == ancestor {
                return false;
            }
            let ancestor = if depth.is_power_of_two() { term } else { ancestor };
            for inner in self.arguments(term).rev().filter(|cell| cell.is_compound()) {
                pending.extend(next.replace((inner, depth + 1, ancestor)));
            }
        }
        true
    }

    /// Whether sharing makes an acyclic term longer than the heap by `excess` subterms, written out.
    pub fn unfolds_beyond(&self, term: Cell, excess: usize) -> bool {
        if !term.is_compound() || self.is_small_tree(term) || self.is_cyclic(term) {
            return false;
        }
        let mut pending = vec![term];
        (0..self.top() + excess)
            .all(|_| pending.pop().map(|term| pending.extend(self.arguments(term))).is_some())
    }

    /// Cuts every cycle with a new variable. Returns the acyclic term, and the equations
    /// `(variable, value)` that would tie it up again. Other variables stay shared.
    pub fn unroll_cycles(&mut self, term: Cell) -> (Cell, Vec<(Cell, Cell)>) {
        let starts = self.cycle_starts(term);
        if starts.is_empty() {
            return (term, Vec::new());
        }
        let mut copies = FxHashMap::default();
        let mut pending = Vec::new();
        let mut equations = Vec::new();
        for start in starts {
            let variable = self.new_variable();
            copies.insert(start, variable);
            equations.push((variable, self.copy_top(start, &mut pending)));
        }
        let root = self.top();
        self.cells.push(term);
        pending.push(root);
        while let Some(slot) = pending.pop() {
            let inner = self.at(slot);
            self.cells[slot] = match inner.is_compound() {
                true => *copies.entry(inner).or_insert_with(|| self.copy_top(inner, &mut pending)),
                false => inner,
            };
        }
        (self.at(root), equations)
    }

    /// Copies a compound term's own cells, and notes the copy's argument slots.
    fn copy_top(&mut self, term: Cell, slots: &mut Vec<usize>) -> Cell {
        let tag = if term.tag() == Tag::List { Tag::List } else { Tag::Structure };
        let copy = Cell::pointer(tag, self.top());
        self.cells.extend_from_within(term.address()..self.slots(term).end);
        slots.extend(self.slots(copy));
        copy
    }
}
