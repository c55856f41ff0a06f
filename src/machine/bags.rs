//! Where `findall/3` keeps solutions while it backtracks.

use super::Machine;
use crate::term::{Attributes, Cell, Tag};

const FIRST_CAPACITY: usize = 32;

/// The solutions so far, laid out as a stored list that only lacks its end.
pub(super) struct Bag {
    pub cells: Vec<Cell>,
    /// The cell that will hold the rest of the list.
    open_tail: usize,
    outer_bytes: usize,
    /// How many choice points there were when it was opened.
    pub choices: usize,
}

impl Bag {
    /// Its size, with that of the bags that it is nested in.
    pub fn total_bytes(&self) -> usize {
        self.outer_bytes
            + size_of::<Bag>()
            + size_of::<Cell>() * self.cells.len().max(FIRST_CAPACITY)
    }
}

impl<W> Machine<W> {
    /// Starts a bag, and returns its number.
    pub fn open_bag(&mut self) -> usize {
        let mut cells = Vec::with_capacity(FIRST_CAPACITY);
        cells.push(Cell::NIL);
        let outer_bytes = self.stacks.bags.last().map_or(0, Bag::total_bytes);
        self.stacks.bags.push(Bag {
            cells,
            open_tail: 0,
            outer_bytes,
            choices: self.stacks.choices.len(),
        });
        self.stacks.bags.len() - 1
    }

    pub fn add_to_bag(&mut self, bag: usize, solution: Cell) {
        let Some(Bag { cells, open_tail, .. }) = self.stacks.bags.get_mut(bag) else { return };
        let start = cells.len();
        cells[*open_tail] = Cell::pointer(Tag::List, start);
        *open_tail = start + 1;
        self.heap.append_copies(&[solution, Cell::NIL], Attributes::Keep, cells);
        let added = size_of_val(&cells[start..]);
        self.note_stored(added);
    }

    /// Ends a bag, and returns its solutions as a list that ends in `tail`.
    pub fn close_bag(&mut self, bag: usize, tail: Cell) -> Cell {
        let Some(bag) = self.stacks.bags.drain(bag.min(self.stacks.bags.len())..).next() else {
            return tail;
        };
        let base = self.heap.top();
        self.heap.load_cells(&bag.cells);
        self.heap.cells[base + bag.open_tail] = tail;
        self.heap.at(base)
    }
}
