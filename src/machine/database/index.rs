//! A predicate's clauses, with hash indexes built when a call first could use them.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::chain::{Chain, Filter, Reader};
use super::clause::{Keying, Outline, Part, inner_parts};
use super::{Clause, End};
use crate::term::{Cell, deref_in};

/// So few clauses are quicker to scan than to look up.
const SHORT_SCAN: usize = 8;

#[derive(Default)]
pub(super) struct IndexedClauses {
    pub all: Chain,
    indexes: Vec<Index>,
}

struct Index {
    keying: Keying,
    keyed: FxHashMap<Cell, Chain>,
    /// The clauses that have a variable there, and so match any key.
    unkeyed: Chain,
}

impl Index {
    fn push(&mut self, clause: &Rc<Clause>, end: End) {
        let chain = match clause.key(self.keying) {
            Some(key) => self.keyed.entry(key).or_default(),
            None => &mut self.unkeyed,
        };
        chain.push(clause.clone(), end);
    }

    fn note_erased(&mut self, clause: &Clause) {
        let Some(key) = clause.key(self.keying) else { return self.unkeyed.note_erased(clause) };
        if let Entry::Occupied(mut entry) = self.keyed.entry(key) {
            entry.get_mut().note_erased(clause);
            if matches!(entry.get(), Chain::Empty) {
                entry.remove();
            }
        }
    }
}

impl IndexedClauses {
    pub fn push(&mut self, clause: Rc<Clause>, end: End) {
        self.indexes.iter_mut().for_each(|index| index.push(&clause, end));
        self.all.push(clause, end);
    }

    pub fn note_erased(&mut self, clause: &Clause) {
        self.all.note_erased(clause);
        if matches!(self.all, Chain::Empty) {
            self.indexes.clear();
        }
        self.indexes.iter_mut().for_each(|index| index.note_erased(clause));
    }

    #[inline(always)]
    pub fn cursor(&mut self, heap: &[Cell], arguments: &[Cell], generation: u64) -> Cursor {
        let filter = Filter { generation, outline: Outline::of(heap, arguments) };
        if self.all.live_count() > SHORT_SCAN
            && let Some(cursor) = self.indexed_cursor(heap, arguments, filter)
        {
            return cursor;
        }
        Cursor { filter, readers: [self.all.reader(filter), Reader::default()] }
    }

    /// Tries each bound argument, and then their parts, until one leaves few clauses. Takes the best.
    fn indexed_cursor(
        &mut self,
        heap: &[Cell],
        arguments: &[Cell],
        filter: Filter,
    ) -> Option<Cursor> {
        let mut best: Option<(usize, usize, Cell)> = None;
        let mut is_enough = |position, part| {
            let keying = Keying { position, part };
            let Some(key) = keying.key(heap, arguments) else { return false };
            let number = self.index_for(keying);
            let index = &self.indexes[number];
            let count =
                index.keyed.get(&key).map_or(0, Chain::live_count) + index.unkeyed.live_count();
            if best.is_none_or(|(fewest, ..)| count < fewest) {
                best = Some((count, number, key));
            }
            count <= SHORT_SCAN
        };
        let terms = || arguments.iter().map(|&argument| deref_in(heap, argument)).enumerate();
        _ = terms().any(|(at, term)| {
            !term.is_variable()
                && (is_enough(at, Part::Top) || term.is_pointer() && is_enough(at, Part::Whole))
        }) || (terms().filter(|(_, term)| term.is_compound()))
            .any(|(at, term)| inner_parts(heap, term).any(|part| is_enough(at, part)));
        let (_, number, key) = best?;
        let index = &self.indexes[number];
        Some(Cursor::over(index.keyed.get(&key).unwrap_or(&Chain::Empty), &index.unkeyed, filter))
    }

    fn index_for(&mut self, keying: Keying) -> usize {
        self.indexes.iter().position(|index| index.keying == keying).unwrap_or_else(|| {
            let mut index = Index { keying, keyed: FxHashMap::default(), unkeyed: Chain::Empty };
            self.all.live().iter().for_each(|clause| index.push(clause, End::Back));
            self.indexes.push(index);
            self.indexes.len() - 1
        })
    }
}

/// The clauses that one call has yet to try: those with its key and those with none, merged.
pub struct Cursor {
    filter: Filter,
    readers: [Reader; 2],
}

impl Cursor {
    #[inline(always)]
    fn over(keyed: &Chain, unkeyed: &Chain, filter: Filter) -> Cursor {
        Cursor { filter, readers: [keyed.reader(filter), unkeyed.reader(filter)] }
    }

    #[inline(always)]
    pub fn has_more(&self) -> bool {
        self.readers.iter().any(|reader| reader.next.is_some())
    }

    #[inline(always)]
    pub fn take_next(&mut self) -> Option<Rc<Clause>> {
        let order = |reader: &Reader| reader.next.as_ref().map_or(i64::MAX, |clause| clause.order);
        let earliest = usize::from(order(&self.readers[1]) < order(&self.readers[0]));
        self.readers[earliest].advance(self.filter)
    }
}
