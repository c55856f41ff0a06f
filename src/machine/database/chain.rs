//! An ordered list of clauses that can change while calls are reading it.
//!
//! An erased clause stays in place, for the readers that started earlier. When many have
//! gathered, the chain moves to a clean copy and leaves the old list to those readers.

use std::cell::{Cell as Mutable, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use super::Clause;
use super::clause::Outline;

/// So few erased clauses are not worth a copy.
const TOLERATED_DEAD: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Front,
    Back,
}

#[derive(Default)]
pub(super) enum Chain {
    #[default]
    Empty,
    /// Most chains in a hash index hold one clause, and need no list.
    One(Rc<Clause>),
    Many(Rc<RefCell<List>>),
}

pub(super) struct List {
    entries: VecDeque<Entry>,
    /// How many clauses have been added in front. It keeps a reader's position steady.
    shift: usize,
    dead: usize,
    /// When a clause was last erased. A reader that started since then sees none of the erased.
    last_death: u64,
}

struct Entry {
    clause: Rc<Clause>,
    /// Once it is erased: how many entries from here on are known to be, so that the used part of a
    /// queue or a stack is passed in one step.
    erased_run: Mutable<usize>,
}

impl Entry {
    fn new(clause: Rc<Clause>) -> Entry {
        Entry { clause, erased_run: Mutable::new(1) }
    }
}

impl Chain {
    fn of(clauses: Vec<Rc<Clause>>) -> Chain {
        let entries = clauses.into_iter().map(Entry::new).collect();
        Chain::Many(Rc::new(RefCell::new(List { entries, shift: 0, dead: 0, last_death: 0 })))
    }

    #[inline]
    pub fn live_count(&self) -> usize {
        match self {
            Chain::Empty => 0,
            Chain::One(_) => 1,
            Chain::Many(list) => {
                let list = list.borrow();
                list.entries.len() - list.dead
            }
        }
    }

    pub fn live(&self) -> Vec<Rc<Clause>> {
        match self {
            Chain::Empty => Vec::new(),
            Chain::One(clause) => vec![clause.clone()],
            Chain::Many(list) => list
                .borrow()
                .entries
                .iter()
                .map(|entry| &entry.clause)
                .filter(|clause| !clause.is_erased())
                .cloned()
                .collect(),
        }
    }

    pub fn push(&mut self, clause: Rc<Clause>, end: End) {
        if let Chain::One(_) = self {
            *self = Chain::of(self.live());
        }
        let Chain::Many(shared) = self else { return *self = Chain::One(clause) };
        let mut list = shared.borrow_mut();
        if Rc::strong_count(shared) == 1 {
            list.trim();
        }
        match end {
            End::Back => list.entries.push_back(Entry::new(clause)),
            End::Front => {
                list.entries.push_front(Entry::new(clause));
                list.shift += 1;
            }
        }
    }

    /// Takes note that one of its clauses has just been erased.
    pub fn note_erased(&mut self, clause: &Clause) {
        let Chain::Many(shared) = self else { return *self = Chain::Empty };
        let mut list = shared.borrow_mut();
        list.dead += 1;
        list.last_death = clause.death.get();
        let (dead, live) = (list.dead, list.entries.len() - list.dead);
        drop(list);
        if live == 0 {
            *self = Chain::Empty;
        } else if dead > TOLERATED_DEAD + live {
            *self = Chain::of(self.live());
        }
    }

    #[inline(always)]
    pub fn reader(&self, filter: Filter) -> Reader {
        match self {
            Chain::Empty => Reader::default(),
            Chain::One(clause) => {
                Reader { next: filter.accepts(clause).then(|| clause.clone()), ..Reader::default() }
            }
            Chain::Many(shared) => {
                let list = shared.borrow();
                let position = list.shift.wrapping_neg();
                let mut reader = Reader { next: None, list: Some(shared.clone()), position };
                reader.advance(filter);
                reader
            }
        }
    }
}

impl List {
    /// Drops erased clauses from both ends. No reader may hold the list.
    fn trim(&mut self) {
        while self.entries.front().is_some_and(|entry| entry.clause.is_erased()) {
            self.entries.pop_front();
            self.dead -= 1;
        }
        while self.entries.back().is_some_and(|entry| entry.clause.is_erased()) {
            self.entries.pop_back();
            self.dead -= 1;
        }
    }

    /// The index of the first entry that is not erased, after the erased one at `start`.
    fn skip_erased(&self, start: usize) -> usize {
        let mut end = start;
        while let Some(entry) = self.entries.get(end).filter(|entry| entry.clause.is_erased()) {
            end += entry.erased_run.get();
        }
        self.entries[start].erased_run.set(end - start);
        end
    }
}

/// Which clauses a call may see and could match.
#[derive(Clone, Copy)]
pub(super) struct Filter {
    pub generation: u64,
    pub outline: Outline,
}

impl Filter {
    #[inline(always)]
    fn accepts(self, clause: &Clause) -> bool {
        clause.outline.may_match(self.outline) && clause.is_alive_in(self.generation)
    }
}

/// A place in a chain. It looks one clause ahead, so the last match leaves no choice point.
#[derive(Default)]
pub(super) struct Reader {
    pub next: Option<Rc<Clause>>,
    list: Option<Rc<RefCell<List>>>,
    position: usize,
}

impl Reader {
    /// Finds the following match, and returns the one that was next.
    #[inline(always)]
    pub fn advance(&mut self, filter: Filter) -> Option<Rc<Clause>> {
        let following = self.following(filter);
        std::mem::replace(&mut self.next, following)
    }

    #[inline(always)]
    fn following(&mut self, filter: Filter) -> Option<Rc<Clause>> {
        let list = self.list.as_ref()?.borrow();
        let mut index = self.position.wrapping_add(list.shift);
        loop {
            let clause = &list.entries.get(index)?.clause;
            if filter.accepts(clause) {
                self.position = (index + 1).wrapping_sub(list.shift);
                return Some(clause.clone());
            }
            let is_gone = clause.is_erased() && filter.generation >= list.last_death;
            index = if is_gone { list.skip_erased(index) } else { index + 1 };
        }
    }
}
