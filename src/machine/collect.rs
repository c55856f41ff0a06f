//! The heap's garbage collector. It marks live cells and slides them down, keeping their
//! order, so choice points still cut the heap into older and newer parts.

use rustc_hash::FxHashSet;

use super::Machine;
use crate::term::{Cell, Heap, Tag, Trailed};

/// One bit for each heap cell.
struct Marks {
    words: Vec<u64>,
    /// Cells that are marked, but whose contents are not yet.
    pending: Vec<Cell>,
}

impl Marks {
    #[inline(always)]
    fn contains(&self, address: usize) -> bool {
        self.words[address / 64] >> (address % 64) & 1 != 0
    }

    /// Marks a cell, and tells whether it was unmarked.
    #[inline(always)]
    fn insert(&mut self, address: usize) -> bool {
        let (word, bit) = (&mut self.words[address / 64], 1 << (address % 64));
        let is_new = *word & bit == 0;
        *word |= bit;
        is_new
    }

    fn mark_from(&mut self, heap: &Heap, root: Cell) {
        let mut next = Some(root).filter(|root| root.is_pointer());
        while let Some(term) = next {
            let address = term.address();
            let slots = match term.tag() {
                Tag::Variable => address..address + 1,
                Tag::Attributed | Tag::List => address..address + 2,
                Tag::Structure | Tag::Boxed if self.insert(address) => heap.slots(term),
                _ => 0..0,
            };
            // The last argument waits longest, so a long list keeps this stack short.
            next = None;
            for slot in slots.rev() {
                let cell = heap.cells[slot];
                if self.insert(slot) && cell.is_pointer() && cell != Cell::variable(slot) {
                    self.pending.extend(next.replace(cell));
                }
            }
            next = next.or_else(|| self.pending.pop());
        }
    }
}

/// Where each marked cell goes.
struct Relocation {
    /// Each word of marks, with the number of marks before it.
    words: Vec<(u64, usize)>,
}

impl Relocation {
    fn new(marks: &Marks) -> Relocation {
        let mut total = 0;
        let count = |&word: &u64| {
            let before = total;
            total += word.count_ones() as usize;
            (word, before)
        };
        Relocation { words: marks.words.iter().map(count).collect() }
    }

    /// The number of marked cells below `address`.
    #[inline(always)]
    fn address(&self, address: usize) -> usize {
        let (word, before) = self.words[address / 64];
        match word {
            u64::MAX => before + address % 64,
            _ => before + (word & ((1 << (address % 64)) - 1)).count_ones() as usize,
        }
    }

    #[inline(always)]
    fn cell(&self, cell: Cell) -> Cell {
        if cell.is_pointer() {
            Cell::pointer(cell.tag(), self.address(cell.address()))
        } else {
            cell
        }
    }

    fn slide(&self, cells: &mut Vec<Cell>) {
        let mut to = 0;
        for (index, &(mut word, _)) in self.words.iter().enumerate() {
            while word != 0 {
                cells[to] = self.cell(cells[index * 64 + word.trailing_zeros() as usize]);
                to += 1;
                word &= word - 1;
            }
        }
        cells.truncate(to);
    }
}

impl<W> Machine<W> {
    /// Collects at a call, when only its `arity` arguments are in the registers.
    pub(super) fn collect_garbage(&mut self, arity: usize) {
        let lasting_top = std::mem::take(&mut self.stacks.lasting_top);
        self.stacks
            .choices
            .iter_mut()
            .for_each(|choice| choice.heap_top = choice.heap_top.max(lasting_top));
        // A cut leaves entries for cells that backtracking will discard anyway.
        // And of many assignments to one cell, a choice point needs only the first.
        let mut assigned = FxHashSet::default();
        self.filter_trail(|entry, choice, heap_top| {
            entry.address < heap_top
                && (entry.old == Cell::variable(entry.address)
                    || assigned.insert((choice, entry.address)))
        });
        let mut marks = Marks { words: vec![0; self.heap.top() / 64 + 1], pending: Vec::new() };
        marks.insert(0);
        self.each_root(arity, |heap, root| marks.mark_from(heap, *root));
        // What an assignment overwrote comes back on backtracking.
        for entry in
            self.heap.trail.iter().filter(|entry| entry.old != Cell::variable(entry.address))
        {
            marks.mark_from(&self.heap, entry.old);
        }
        self.filter_trail(|entry, _, _| marks.contains(entry.address));

        let relocation = Relocation::new(&marks);
        relocation.slide(&mut self.heap.cells);
        self.each_root(arity, |_, root| *root = relocation.cell(*root));
        for entry in &mut self.heap.trail {
            entry.address = relocation.address(entry.address);
            entry.old = relocation.cell(entry.old);
        }
        for choice in &mut self.stacks.choices {
            choice.heap_top = relocation.address(choice.heap_top);
        }
        self.keep_choices(self.stacks.choices.len());
    }

    fn each_root(&mut self, arity: usize, mut visit: impl FnMut(&Heap, &mut Cell)) {
        let stack_top = self.stack_top();
        let mut woken = std::mem::take(&mut self.heap.woken);
        (self.stacks.cells[..stack_top].iter_mut())
            .chain(&mut self.registers[..arity])
            .chain(self.globals.values_mut())
            .chain(woken.iter_mut().flat_map(|(attributes, value)| [attributes, value]))
            .for_each(|root| visit(&self.heap, root));
        self.heap.woken = woken;
    }

    /// Keeps the entries that `keep` accepts, given each one, the index of the choice point that
    /// would undo it, and the heap's size there.
    fn filter_trail(&mut self, mut keep: impl FnMut(Trailed, usize, usize) -> bool) {
        let trail = &mut self.heap.trail;
        let mut kept = 0;
        for index in 0..self.stacks.choices.len() {
            let end =
                self.stacks.choices.get(index + 1).map_or(trail.len(), |newer| newer.trail_top);
            let choice = &mut self.stacks.choices[index];
            for entry in std::mem::replace(&mut choice.trail_top, kept)..end {
                if keep(trail[entry], index, choice.heap_top) {
                    trail[kept] = trail[entry];
                    kept += 1;
                }
            }
        }
        trail.truncate(kept);
    }
}
