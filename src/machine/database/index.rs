//! A predicate's clauses, with hash indexes built when a call first could use them.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::chain::{Chain, Filter, Reader};
use super::clause::{Keying, Outline, Part, Reach, inner_parts};
use super::{Clause, End};
use crate::term::{Cell, deref_in};

/// So few clauses are quicker to scan than to look up.
const SHORT_SCAN: usize = 8;
/// Arguments can be combined in very many ways, so a predicate with more indexes tries no new way.
const MAX_INDEXES: usize = 24;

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
    /// The clauses that have this key, and those that have none.
    #[inline(always)]
    fn chains(&self, key: Cell) -> [&Chain; 2] {
        [self.keyed.get(&key).unwrap_or(&Chain::Empty), &self.unkeyed]
    }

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
    pub fn find(
        &mut self,
        heap: &[Cell],
        arguments: &[Cell],
        reach: Reach,
        generation: u64,
    ) -> Found {
        // The index that served last time nearly always serves again.
        if let Some(index) = self.indexes.first()
            && index.keying.reach == reach
            && let Some(key) = index.keying.key(heap, arguments)
            && let chains = index.chains(key)
            && count(chains) <= SHORT_SCAN
        {
            return Found::among(chains, heap, arguments, generation);
        }
        let is_long = self.all.live_count() > SHORT_SCAN;
        let key = is_long.then(|| self.choose_index(heap, arguments, reach)).flatten();
        let chains = key.map_or([&self.all, &Chain::Empty], |key| self.indexes[0].chains(key));
        Found::among(chains, heap, arguments, generation)
    }

    /// Tries each bound argument, then all of them together, and then their parts, until one leaves
    /// few clauses. Puts the best index first, and returns the key to look up there.
    #[inline(never)]
    fn choose_index(&mut self, heap: &[Cell], arguments: &[Cell], reach: Reach) -> Option<Cell> {
        let mut best: Option<(usize, usize, Cell)> = None;
        let mut is_enough = |position, part| {
            let keying = Keying { position, part, reach };
            let Some(key) = keying.key(heap, arguments) else { return false };
            let Some(number) = self.index_for(keying) else { return false };
            let count = count(self.indexes[number].chains(key));
            if best.is_none_or(|(fewest, ..)| count < fewest) {
                best = Some((count, number, key));
            }
            count <= SHORT_SCAN
        };
        let terms = || arguments.iter().map(|&argument| deref_in(heap, argument)).enumerate();
        let bound = || terms().filter(|(_, term)| !term.is_variable());
        let tops = bound().fold(0, |tops, (at, _)| tops | 1_u8.unbounded_shl(at as u32));
        _ = bound().any(|(at, term)| {
            is_enough(at, Part::Top) || term.is_pointer() && is_enough(at, Part::Whole)
        }) || tops.count_ones() > 1 && is_enough(0, Part::Tops(tops))
            || (bound().filter(|(_, term)| term.is_compound()))
                .any(|(at, term)| inner_parts(heap, term).any(|part| is_enough(at, part)));
        let (_, number, key) = best?;
        self.indexes.swap(0, number);
        Some(key)
    }

    fn index_for(&mut self, keying: Keying) -> Option<usize> {
        self.indexes.iter().position(|index| index.keying == keying).or_else(|| {
            if matches!(keying.part, Part::Tops(_)) && self.indexes.len() >= MAX_INDEXES {
                return None;
            }
            let mut index = Index { keying, keyed: FxHashMap::default(), unkeyed: Chain::Empty };
            self.all.live().iter().for_each(|clause| index.push(clause, End::Back));
            self.indexes.push(index);
            Some(self.indexes.len() - 1)
        })
    }
}

#[inline(always)]
fn count([keyed, unkeyed]: [&Chain; 2]) -> usize {
    keyed.live_count() + unkeyed.live_count()
}

/// The clauses that may match a call.
pub enum Found {
    AtMostOne(Option<Rc<Clause>>),
    Several(Cursor),
}

impl Found {
    #[inline(always)]
    fn among(chains: [&Chain; 2], heap: &[Cell], arguments: &[Cell], generation: u64) -> Found {
        match chains {
            [Chain::Empty, Chain::Empty] => Found::AtMostOne(None),
            [Chain::One(only), Chain::Empty] => Found::AtMostOne(Some(only.clone())),
            [keyed, unkeyed] => {
                let filter = Filter { generation, outline: Outline::of(heap, arguments) };
                Found::Several(Cursor {
                    filter,
                    readers: [keyed.reader(filter), unkeyed.reader(filter)],
                })
            }
        }
    }

    pub fn take_next(&mut self) -> Option<Rc<Clause>> {
        match self {
            Found::Several(cursor) => cursor.take_next(),
            Found::AtMostOne(only) => only.take(),
        }
    }
}

/// The clauses that one call has yet to try: those with its key and those with none, merged.
pub struct Cursor {
    filter: Filter,
    readers: [Reader; 2],
}

impl Cursor {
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
