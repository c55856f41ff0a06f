//! The answers of a table that may still get more.
//!
//! An answer is a row of stored terms: a value for each variable of the call. In a moded table the
//! last of them is the best value so far for the others, which are its key.

use std::rc::Rc;

use super::index::Index;
use crate::term::Cell;

pub struct Answers {
    /// The rows, end to end. One that a better answer has replaced starts with [`Cell::NONE`].
    cells: Vec<Cell>,
    width: usize,
    key_width: usize,
    /// The current row for each key.
    index: Index,
    /// No consumer has yet been given a row that starts here or later.
    unread: usize,
}

impl Answers {
    pub fn new(width: usize, is_moded: bool) -> Answers {
        let key_width = width - usize::from(is_moded);
        Answers { cells: Vec::new(), width, key_width, index: Index::default(), unread: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// The row that has this key.
    #[inline]
    pub fn find(&mut self, key: &[Cell]) -> Option<&[Cell]> {
        let start = self.index.find(&self.cells, key)?.start as usize;
        Some(&self.cells[start..][..self.width])
    }

    /// Adds rows, each in place of any with the same key, and tells whether that changed anything.
    #[inline]
    pub fn put_all(&mut self, rows: &[Cell]) -> bool {
        rows.chunks_exact(self.width).fold(false, |is_changed, row| self.put(row) | is_changed)
    }

    #[inline(always)]
    fn put(&mut self, row: &[Cell]) -> bool {
        let Answers { ref mut cells, ref mut index, width, key_width, unread } = *self;
        let (key, end) = (&row[..key_width], cells.len());
        match index.find(cells, key) {
            None => index.insert(cells, width, key),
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
                found.start = end as u32;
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
        let has_replaced = index.count() * width < cells.len();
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
        size_of_val(self.cells.as_slice()) + self.index.bytes()
    }
}
