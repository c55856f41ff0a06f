//! The terms in tables, each stored once.
//!
//! A compound term is stored as on the heap, but only if no equal one is there already, and its
//! variables are numbered in the order that they appear. So two terms are variants exactly when
//! they are stored as the same cell, and the many suffixes of a grammar's input share one list.

use std::hash::Hasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxHashMap, FxHasher};

use crate::term::{Cell, Heap, Tag, slots_in};

#[derive(Default)]
pub struct Terms {
    /// Pointers count from the start of these. A variable holds its number in place of an address.
    cells: Vec<Cell>,
    /// A pointer to each compound term and each box.
    nodes: HashTable<Cell>,
}

/// Why a term cannot go in a table.
pub enum Refusal {
    Attributed,
    Cyclic,
}

/// Stores terms. It is kept between uses only for the room in its vectors.
#[derive(Default)]
pub struct Encoder {
    /// The stored form of each term that was given.
    pub row: Vec<Cell>,
    /// Their variables on the heap, by number.
    pub variables: Vec<Cell>,
    unfinished: Vec<Unfinished>,
}

/// A compound term whose arguments are being stored.
struct Unfinished {
    term: Cell,
    slots: Range<usize>,
    /// Where its cells start in [`Encoder::row`].
    start: usize,
}

#[inline]
pub fn hash_of(cells: &[Cell]) -> u64 {
    let mut hasher = FxHasher::default();
    cells.iter().for_each(|cell| hasher.write_i64(cell.bits()));
    hasher.finish()
}

/// The cells that a pointer points to, with their header if they have one.
#[inline]
fn node_in(cells: &[Cell], pointer: Cell) -> &[Cell] {
    &cells[pointer.address()..slots_in(cells, pointer).end]
}

impl Terms {
    #[inline(always)]
    fn intern(&mut self, tag: Tag, node: &[Cell]) -> Cell {
        let Terms { cells, nodes } = self;
        let hash = hash_of(node);
        let is_same = |&known: &Cell| known.is(tag) && node_in(cells, known) == node;
        if let Some(&known) = nodes.find(hash, is_same) {
            return known;
        }
        let pointer = Cell::pointer(tag, cells.len());
        cells.extend_from_slice(node);
        nodes.insert_unique(hash, pointer, |&other| hash_of(node_in(cells, other)));
        pointer
    }

    /// Stores list cells for stored heads, in front of a stored tail.
    #[inline]
    fn prepend(&mut self, heads: &[Cell], tail: Cell) -> Cell {
        heads.iter().rfold(tail, |tail, &head| {
            // A list is stored from its end, so its next cell is often the next node. Any other
            // node starts with a header, which no head equals.
            let next = if tail.is(Tag::List) { tail.address() + 2 } else { usize::MAX };
            match self.cells.get(next..) {
                Some(&[one, other, ..]) if (one, other) == (head, tail) => {
                    Cell::pointer(Tag::List, next)
                }
                _ => self.intern(Tag::List, &[head, tail]),
            }
        })
    }

    /// Builds a row of stored terms on the heap with new variables, and returns where it starts.
    pub fn load(&self, heap: &mut Heap, row: &[Cell]) -> usize {
        let start = heap.top();
        heap.cells.extend_from_slice(row);
        let mut variables: Vec<Option<Cell>> = Vec::new();
        let mut copies = FxHashMap::default();
        let mut scan = start;
        while let Some(&cell) = heap.cells.get(scan) {
            if cell.is_variable() {
                variables.resize(variables.len().max(cell.address() + 1), None);
                heap.cells[scan] = *variables[cell.address()].get_or_insert(Cell::variable(scan));
            } else if cell.is_pointer() {
                let new = Cell::pointer(cell.tag(), heap.top());
                // A copy that outgrows the whole store repeats its parts, so they are then shared.
                let is_large = heap.top() - start > self.cells.len();
                let copy = if is_large { *copies.entry(cell).or_insert(new) } else { new };
                heap.cells[scan] = copy;
                if copy == new {
                    heap.cells.extend(node_in(&self.cells, cell).iter().copied());
                }
            }
            scan += 1;
        }
        start
    }

    /// Unifies the arguments of `pattern` with a row of stored terms.
    #[inline(always)]
    pub fn unify(&self, heap: &mut Heap, pattern: Cell, row: &[Cell]) -> bool {
        for (slot, &stored) in (pattern.address() + 1..).zip(row) {
            let variable = heap.at(slot);
            if stored.is_pointer() || !variable.is(Tag::Variable) {
                return self.unify_loaded(heap, pattern, row);
            }
            heap.bind(variable, stored);
        }
        true
    }

    #[inline(never)]
    fn unify_loaded(&self, heap: &mut Heap, pattern: Cell, row: &[Cell]) -> bool {
        let start = self.load(heap, row);
        heap.slots(pattern)
            .zip(start..)
            .all(|(slot, copy)| heap.unify(heap.cells[slot], heap.cells[copy]))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.cells.as_slice()) + self.nodes.allocation_size()
    }
}

impl Encoder {
    /// Stores the terms at these heap addresses, numbering their variables together.
    #[inline(always)]
    pub fn store(
        &mut self,
        terms: &mut Terms,
        heap: &mut Heap,
        mut slots: impl Iterator<Item = usize>,
    ) -> Result<(), Refusal> {
        self.row.clear();
        self.variables.clear();
        let result = slots.try_for_each(|slot| match heap.at(slot) {
            constant if !constant.is_pointer() && !constant.is(Tag::Header) => {
                self.row.push(lasting(constant));
                Ok(())
            }
            term => self.store_one(terms, heap, term),
        });
        self.variables.iter().for_each(|&variable| heap.cells[variable.address()] = variable);
        result
    }

    /// Meanwhile each variable that has been met holds its number, tagged as a header.
    #[inline(never)]
    fn store_one(&mut self, terms: &mut Terms, heap: &mut Heap, root: Cell) -> Result<(), Refusal> {
        let Encoder { row, variables, unfinished } = self;
        unfinished.clear();
        // After more steps than the heap has cells, the term must be cyclic or repeat its parts.
        let mut free_steps = heap.top();
        let mut stored: Option<FxHashMap<Cell, Cell>> = None;
        let mut term = root;
        loop {
            match term.tag() {
                Tag::Int | Tag::Atom => row.push(lasting(term)),
                Tag::Header => row.push(Cell::variable(term.address())),
                Tag::Attributed => return Err(Refusal::Attributed),
                Tag::Variable => {
                    heap.cells[term.address()] = Cell::pointer(Tag::Header, variables.len());
                    row.push(Cell::variable(variables.len()));
                    variables.push(term);
                }
                Tag::Boxed => row.push(terms.intern(Tag::Boxed, node_in(&heap.cells, term))),
                _ if let Some(&known) = stored.as_ref().and_then(|map| map.get(&term)) => {
                    row.push(known)
                }
                Tag::List | Tag::Structure => {
                    let (start, mut last) = (row.len(), term);
                    // The constants at the front of a list are taken in one go.
                    while let Some((head, tail)) = heap.as_cons(last)
                        && matches!((head.tag(), tail.tag()), (Tag::Int | Tag::Atom, Tag::List))
                        && free_steps > 1
                    {
                        row.push(lasting(head));
                        (last, free_steps) = (tail, free_steps - 1);
                    }
                    if free_steps == 1 {
                        if heap.is_cyclic(root) {
                            return Err(Refusal::Cyclic);
                        }
                        stored = Some(FxHashMap::default());
                    }
                    free_steps = free_steps.saturating_sub(1);
                    row.extend(term.is(Tag::Structure).then(|| heap.header(term).cell()));
                    unfinished.push(Unfinished { term, slots: heap.slots(last), start });
                }
            }
            term = loop {
                let Some(parent) = unfinished.last_mut() else { return Ok(()) };
                if let Some(slot) = parent.slots.next() {
                    break heap.at(slot);
                }
                let node = match row[parent.start..] {
                    [ref heads @ .., tail] if parent.term.is(Tag::List) => {
                        terms.prepend(heads, tail)
                    }
                    ref cells => terms.intern(Tag::Structure, cells),
                };
                row.truncate(parent.start);
                row.push(node);
                if let Some(stored) = &mut stored {
                    stored.insert(parent.term, node);
                }
                unfinished.pop();
            };
        }
    }
}

/// The collector of atoms does not look in the tables, so an atom that goes there must last.
#[inline(always)]
fn lasting(constant: Cell) -> Cell {
    constant.as_atom().map_or(constant, Cell::atom)
}
