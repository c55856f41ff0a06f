//! Terms stored away from the heap: clauses, solutions of `findall/3`, and thrown balls.
//!
//! A record has the heap's layout, with addresses counted from its own start. So
//! loading one is a single pass that adds an offset.

use rustc_hash::FxHashMap;

use super::atom::count_holders;
use super::heap::slots_in;
use super::{Cell, Heap, Revisits, Tag, Trailed};

/// Whether a copy of an attributed variable is attributed too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attributes {
    Keep,
    Drop,
}

/// A stored term. Its first cell is the term itself.
#[derive(Debug)]
pub struct Record(Box<[Cell]>);

impl Clone for Record {
    fn clone(&self) -> Record {
        Record::new(&self.0)
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        count_holders(&self.0, -1);
    }
}

impl Record {
    fn new(cells: &[Cell]) -> Record {
        count_holders(cells, 1);
        Record(cells.into())
    }

    pub fn cells(&self) -> &[Cell] {
        &self.0
    }

    /// The argument positions, from 0, that lead from the whole term to the cell at `slot`.
    pub fn path_to(&self, slot: usize) -> Option<Vec<usize>> {
        let mut parents = vec![None; self.0.len()];
        for (holder, &cell) in self.0.iter().enumerate().filter(|(_, cell)| cell.is_compound()) {
            for (position, child) in slots_in(&self.0, cell).enumerate() {
                parents[child].get_or_insert((holder, position));
            }
        }
        let mut path = Vec::new();
        let mut slot = slot;
        while slot != 0 {
            let (holder, position) = (*parents.get(slot)?)?;
            path.push(position);
            slot = holder;
        }
        path.reverse();
        Some(path)
    }
}

impl Heap {
    pub fn record(&mut self, term: Cell, attributes: Attributes) -> Record {
        let mut cells = Vec::with_capacity(16);
        self.append_copies(&[term], attributes, &mut cells);
        Record::new(&cells)
    }

    /// Puts a fresh copy of a stored term on the heap.
    #[inline]
    pub fn load(&mut self, record: &Record) -> Cell {
        self.load_cells(&record.0)
    }

    /// Loads cells written by [`Heap::append_copies`], and returns the first.
    #[inline]
    pub fn load_cells(&mut self, cells: &[Cell]) -> Cell {
        let base = self.top();
        self.cells.extend(cells.iter().map(|cell| cell.moved(base)));
        self.cells[base]
    }

    /// A copy with new variables.
    pub fn copy(&mut self, term: Cell, attributes: Attributes) -> Cell {
        let mut cells = Vec::with_capacity(32);
        self.append_copies(&[term], attributes, &mut cells);
        self.load_cells(&cells)
    }

    /// Appends copies of `terms` to `out`: first a cell for each, then what those point to.
    pub fn append_copies(&mut self, terms: &[Cell], attributes: Attributes, out: &mut Vec<Cell>) {
        let (start, trail) = (out.len(), self.trail.len());
        out.extend_from_slice(terms);
        // Keeping shared subterms shared is slower, so it is done only for a term that proves to
        // need it: one with cycles, with much sharing, or with attributes, which change in place.
        if !self.copy_breadth_first(out, start, attributes, None) {
            self.undo_to(trail);
            out.truncate(start);
            out.extend_from_slice(terms);
            self.copy_breadth_first(out, start, attributes, Some(FxHashMap::default()));
        }
        self.undo_to(trail);
    }

    /// Replaces each heap cell in `out[start..]` by its copy, appending what it points to.
    #[inline(always)]
    fn copy_breadth_first(
        &mut self,
        out: &mut Vec<Cell>,
        start: usize,
        attributes: Attributes,
        mut shared: Option<FxHashMap<Cell, Cell>>,
    ) -> bool {
        let (mut scan, mut revisits) = (start, Revisits::new(self));
        while let Some(&cell) = out.get(scan) {
            if !cell.is_pointer() && cell != Cell::NONE && cell.as_forward().is_none() {
                scan += 1;
                continue;
            }
            let cell = self.deref(cell);
            let end = Cell::pointer(cell.tag(), out.len());
            out[scan] = match cell.tag() {
                Tag::Int | Tag::Header => cell,
                Tag::Atom if cell == Cell::NONE => Cell::pointer(Tag::Attributed, scan),
                Tag::Atom => cell.as_forward().map_or(cell, Cell::variable),
                Tag::Attributed if attributes == Attributes::Keep => {
                    if shared.is_none() {
                        return false;
                    }
                    self.forward(cell, out.len());
                    // The new variable's own cell is finished when the scan reaches it.
                    out.extend([Cell::NONE, self.cells[cell.address() + 1]]);
                    end
                }
                Tag::Variable | Tag::Attributed => {
                    self.forward(cell, scan);
                    Cell::variable(scan)
                }
                Tag::Boxed | Tag::List | Tag::Structure => {
                    let copy = match &mut shared {
                        Some(copies) => *copies.entry(cell).or_insert(end),
                        None if revisits.is_repeat(cell, cell, self.slots(cell).len()) => {
                            return false;
                        }
                        None => end,
                    };
                    if copy == end {
                        out.extend_from_slice(&self.cells[cell.address()..self.slots(cell).end]);
                    }
                    copy
                }
            };
            scan += 1;
        }
        true
    }

    fn forward(&mut self, variable: Cell, index: usize) {
        let address = variable.address();
        self.cells[address] = Cell::forward(index);
        self.trail.push(Trailed { address, old: variable });
    }
}
