//! The answers of a table that may still get more.
//!
//! An answer is a row of stored terms: a value for each variable of the call. In a moded table the
//! last of them is the best value so far for the others, which are its key.

use std::hint::black_box;
use std::rc::Rc;

use hashbrown::HashTable;

use super::terms::hash_of;
use crate::term::Cell;

/// An index of no more rows than this is likely to be in the processor's cache.
const CACHED_ROWS: usize = 20_000;

pub struct Answers {
    /// The rows, end to end. One that a better answer has replaced starts with [`Cell::NONE`].
    cells: Vec<Cell>,
    width: usize,
    key_width: usize,
    /// The current row for each key.
    index: HashTable<Indexed>,
    /// No consumer has yet been given a row that starts here or later.
    unread: usize,
}

#[derive(Clone, Copy)]
struct Indexed {
    start: u32,
    /// With this at hand, the index can grow without reading any row.
    hash: u32,
}

/// The index uses both ends of a hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// Whether `cells` starts with `key`. Keys are too short for a call of `memcmp` to pay.
#[inline(always)]
fn same_cells(cells: &[Cell], key: &[Cell]) -> bool {
    cells.iter().zip(key).all(|(one, other)| one == other)
}

impl Answers {
    pub fn new(width: usize, is_moded: bool) -> Answers {
        let key_width = width - usize::from(is_moded);
        Answers { cells: Vec::new(), width, key_width, index: HashTable::new(), unread: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// The row that has this key.
    #[inline]
    pub fn find(&self, key: &[Cell]) -> Option<&[Cell]> {
        let row = |found: &Indexed| &self.cells[found.start as usize..][..self.width];
        let hash = widened(hash_of(key) as u32);
        self.index.find(hash, |found| same_cells(row(found), key)).map(row)
    }

    /// Adds rows, each in place of any with the same key, and tells whether that changed anything.
    #[inline]
    pub fn put_all(&mut self, rows: &[Cell]) -> bool {
        // Looking them all up first lets the processor wait for their memory side by side.
        if self.index.len() > CACHED_ROWS {
            rows.chunks_exact(self.width).for_each(|row| _ = black_box(self.find(&row[..self.key_width])));
        }
        rows.chunks_exact(self.width).fold(false, |is_changed, row| self.put(row) | is_changed)
    }

    #[inline(always)]
    fn put(&mut self, row: &[Cell]) -> bool {
        let Answers { ref mut cells, ref mut index, width, key_width, unread } = *self;
        let key = &row[..key_width];
        let new = Indexed { start: cells.len() as u32, hash: hash_of(key) as u32 };
        let is_same = |found: &Indexed| same_cells(&cells[found.start as usize..], key);
        match index.find_mut(widened(new.hash), is_same) {
            None => _ = index.insert_unique(widened(new.hash), new, |other| widened(other.hash)),
            Some(_) if key_width == width => return false,
            Some(found) => {
                let old = &mut cells[found.start as usize..][..width];
                if old[key_width] == row[key_width] {
                    return false;
                }
                if found.start as usize >= unread {
                    old[key_width] = row[key_width];
                    return true;
                }
                // Consumers that have seen the old row must come across the new one.
                old[0] = Cell::NONE;
                *found = new;
            }
        }
        row.iter().for_each(|&cell| cells.push(cell));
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
        let Answers { mut cells, width, index, .. } = self;
        let has_replaced = index.len() * width < cells.len();
        drop(index);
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
        size_of_val(self.cells.as_slice()) + self.index.capacity() * (size_of::<Indexed>() + 1)
    }
}
