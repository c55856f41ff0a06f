//! Finds a row of an incomplete table by its key.
//!
//! Looking a key up in a large hash table mostly waits for memory. But answers tend to come in
//! runs that agree in one column, as the paths from one node do. So a large index is split by that
//! column, and a run then stays within one small part.

use hashbrown::HashTable;

use super::terms::hash_of;
use crate::term::Cell;

/// An index of no more rows than this is likely to be in the processor's cache.
const CACHED_ROWS: usize = 20_000;
const PARTS: usize = 2048;

#[derive(Default)]
pub struct Index {
    /// It is empty once the index has been split.
    whole: HashTable<Indexed>,
    parts: Vec<HashTable<Indexed>>,
    column: usize,
    count: usize,
}

#[derive(Clone, Copy)]
pub struct Indexed {
    /// Where the row starts among the table's cells.
    pub start: u32,
    /// With this at hand, the index can grow without reading any row.
    hash: u32,
}

/// A hash table uses both ends of a hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Index {
    pub fn count(&self) -> usize {
        self.count
    }

    /// The entry of the row among `cells` that starts with `key`.
    #[inline(always)]
    pub fn find(&mut self, cells: &[Cell], key: &[Cell]) -> Option<&mut Indexed> {
        let hash = hash_of(key) as u32;
        // Keys are too short for a call of `memcmp` to pay.
        let has_key = |start| cells[start..].iter().zip(key).all(|(one, other)| one == other);
        self.part(key)
            .find_mut(widened(hash), |found| found.hash == hash && has_key(found.start as usize))
    }

    /// Notes that a row with a new key will start at the end of `cells`, whose rows have this width.
    #[inline(always)]
    pub fn insert(&mut self, cells: &[Cell], width: usize, key: &[Cell]) {
        if self.count == CACHED_ROWS && key.len() > 1 {
            self.split(cells, width, key.len());
        }
        self.count += 1;
        self.place(Indexed { start: cells.len() as u32, hash: hash_of(key) as u32 }, key);
    }

    #[inline(always)]
    fn place(&mut self, entry: Indexed, key: &[Cell]) {
        self.part(key).insert_unique(widened(entry.hash), entry, |other| widened(other.hash));
    }

    #[inline(always)]
    fn part(&mut self, key: &[Cell]) -> &mut HashTable<Indexed> {
        match self.parts.is_empty() {
            true => &mut self.whole,
            false => &mut self.parts[hash_of(&key[self.column..][..1]) as usize % PARTS],
        }
    }

    #[cold]
    fn split(&mut self, cells: &[Cell], width: usize, key_width: usize) {
        // The newest rows tell best how the next will come.
        let rows = || cells.rchunks_exact(width).take(CACHED_ROWS / 8);
        let changes = |&column: &usize| {
            rows().zip(rows().skip(1)).filter(|(one, next)| one[column] != next[column]).count()
        };
        self.column = (0..key_width).min_by_key(changes).unwrap_or(0);
        self.parts.resize_with(PARTS, HashTable::new);
        for entry in std::mem::take(&mut self.whole) {
            self.place(entry, &cells[entry.start as usize..]);
        }
    }

    /// An estimate, since a hash table is about half full.
    #[inline]
    pub fn bytes(&self) -> usize {
        2 * self.count * size_of::<Indexed>() + size_of_val(self.parts.as_slice())
    }
}
