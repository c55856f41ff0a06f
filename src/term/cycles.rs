//! Cyclic terms: noticing them without slowing the common case, and unrolling them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cell, Heap, Tag};

/// A walk notes where it is once in this many steps.
const STEPS_BETWEEN_SAMPLES: usize = 128;
/// A walk is wasteful once it has met each of the places that it noted this often, on average.
const TOLERATED_VISITS: usize = 4;

/// Stops a walk from going round a cycle, or from visiting shared subterms exponentially often.
///
/// Remembering every step would slow all walks, and few need it. So a walk only takes samples,
/// until those show that it keeps coming back to the same places.
pub struct Revisits {
    until_sample: usize,
    /// A walk over a plain tree takes no more steps than the heap has cells.
    most_samples: usize,
    samples: usize,
    is_wasteful: bool,
    seen: Option<Box<FxHashSet<(Cell, Cell)>>>,
}

impl Revisits {
    #[inline(always)]
    pub fn new(heap: &Heap) -> Revisits {
        Revisits {
            until_sample: 2 * STEPS_BETWEEN_SAMPLES,
            most_samples: heap.top() / STEPS_BETWEEN_SAMPLES,
            samples: 0,
            is_wasteful: false,
            seen: None,
        }
    }

    /// Whether a pair of terms, which takes `steps` to look at, can be skipped as seen before.
    #[inline(always)]
    pub fn is_repeat(&mut self, left: Cell, right: Cell, steps: usize) -> bool {
        self.until_sample = self.until_sample.saturating_sub(steps);
        self.until_sample == 0 && self.remember(left, right)
    }

    /// Whether the term has proved to be cyclic, or to have much sharing.
    pub fn is_wasteful(&self) -> bool {
        self.is_wasteful
    }

    #[cold]
    fn remember(&mut self, left: Cell, right: Cell) -> bool {
        let seen = self.seen.get_or_insert_default();
        let is_known = !seen.insert((left, right));
        self.samples += 1;
        self.is_wasteful |=
            is_known && self.samples > self.most_samples.min(TOLERATED_VISITS * seen.len());
        self.until_sample = if self.is_wasteful { 0 } else { STEPS_BETWEEN_SAMPLES };
        is_known && self.is_wasteful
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
        let mut revisits = Revisits::new(self);
        let mut pending = Vec::new();
        let mut next = Some(term);
        while let Some(term) = next.take().or_else(|| pending.pop()) {
            if revisits.is_repeat(term, term, self.slots(term).len()) {
                return false;
            }
            for inner in self.arguments(term).rev().filter(|cell| cell.is_compound()) {
                pending.extend(next.replace(inner));
            }
        }
        true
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
        let tag = if term.is(Tag::List) { Tag::List } else { Tag::Structure };
        let copy = Cell::pointer(tag, self.top());
        self.cells.extend_from_within(term.address()..self.slots(term).end);
        slots.extend(self.slots(copy));
        copy
    }
}
