//! The answers of a table that may still get more.
//!
//! An answer is a row of stored terms: a value for each variable of the call. In a moded table the
//! last of them is the best value so far for the others, which are its key.

use std::rc::Rc;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::terms::hash_of;
use crate::term::Cell;

pub struct Answers {
    /// The rows, end to end. One that a better answer has replaced starts with [`Cell::NONE`].
    cells: Vec<Cell>,
    width: usize,
    key_width: usize,
    /// Where the current row for each key starts.
    starts: HashTable<u32>,
    /// No consumer has yet been given a row that starts here or later.
    unread: usize,
}

impl Answers {
    pub fn new(width: usize, is_moded: bool) -> Answers {
        let key_width = width - usize::from(is_moded);
        Answers { cells: Vec::new(), width, key_width, starts: HashTable::new(), unread: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// The row that has this key.
    pub fn find(&self, key: &[Cell]) -> Option<&[Cell]> {
        let row = |start: u32| &self.cells[start as usize..][..self.width];
        self.starts
            .find(hash_of(key), |&start| row(start).starts_with(key))
            .map(|&start| row(start))
    }

    /// Adds a row in place of any with the same key, and tells whether that changed anything.
    #[inline]
    pub fn put(&mut self, row: &[Cell]) -> bool {
        let Answers { ref mut cells, ref mut starts, width, key_width, unread } = *self;
        let key_at = |&start: &u32| &cells[start as usize..][..key_width];
        let key = &row[..key_width];
        let is_same = |start: &u32| key_at(start).iter().zip(key).all(|(old, new)| old == new);
        let end = cells.len() as u32;
        match starts.entry(hash_of(key), is_same, |start| hash_of(key_at(start))) {
            Entry::Vacant(entry) => _ = entry.insert(end),
            Entry::Occupied(mut entry) => {
                let start = *entry.get() as usize;
                let old = &mut cells[start..][..width];
                if key_width == width || old == row {
                    return false;
                }
                if start >= unread {
                    old.copy_from_slice(row);
                    return true;
                }
                // Consumers that have seen the old row must come across the new one.
                old[0] = Cell::NONE;
                *entry.get_mut() = end;
            }
        }
        cells.extend_from_slice(row);
        true
    }

    /// Moves a consumer's position past any replaced rows, and tells whether a row is there.
    #[inline]
    pub fn seek(&self, position: &mut usize) -> bool {
        while self.cells.get(*position) == Some(&Cell::NONE) {
            *position += self.width;
        }
        *position < self.cells.len()
    }

    /// The row that [`Answers::seek`] has found. The position moves past it.
    #[inline]
    pub fn take(&mut self, position: &mut usize) -> &[Cell] {
        *position += self.width;
        self.unread = self.unread.max(*position);
        &self.cells[*position - self.width..*position]
    }

    /// The current rows, end to end.
    pub fn finish(self) -> Rc<[Cell]> {
        let Answers { mut cells, width, starts, .. } = self;
        let has_replaced = starts.len() * width < cells.len();
        drop(starts);
        if has_replaced {
            cells =
                cells.chunks(width).filter(|row| row[0] != Cell::NONE).flatten().copied().collect();
        }
        cells.into()
    }

    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        size_of_val(self.cells.as_slice()) + self.starts.capacity() * (size_of::<u32>() + 1)
    }
}
