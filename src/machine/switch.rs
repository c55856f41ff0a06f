//! Picks the code for a term's key.

use super::Machine;
use super::chains::Course;
use super::run::{Fork, Onward};
use crate::compile::{Address, FAIL, Register};
use crate::term::{Cell, Pace, Paced, Tag};

/// Comparing with so few keys in turn beats hashing, because the processor can guess the outcome.
pub(super) const MAX_COMPARED_KEYS: usize = 10;

/// Where a switch goes for each kind of term.
pub(super) struct Cases<W: 'static, K> {
    pub unbound: Fork<W>,
    pub list: Fork<W>,
    pub otherwise: Fork<W>,
    pub keyed: K,
}

pub(super) type Case<W> = (Cell, Fork<W>);

/// Lays cases out in a hash table that is at most half full. An empty slot has the key [`Cell::NONE`].
pub(super) fn hashed<W>(keyed: &[(Cell, Address)], course: Course) -> Vec<Case<W>> {
    let mut table = vec![(Cell::NONE, FAIL); (2 * keyed.len()).next_power_of_two()];
    for &case in keyed {
        let mut slot = case.0.short_hash() % table.len();
        while table[slot].0 != Cell::NONE {
            slot = (slot + 1) % table.len();
        }
        table[slot] = case;
    }
    table.into_iter().map(|(key, target)| (key, Fork::new(target, course))).collect()
}

impl<W> Machine<W> {
    #[inline(always)]
    pub(super) fn switch<'a>(
        &mut self,
        pace: Pace,
        from: Register,
        cases: &'a Cases<W, impl AsRef<[Case<W>]>>,
    ) -> Paced<Onward<'a, W>> {
        let (mut wanted, keyed) = (self.get(from), cases.keyed.as_ref());
        if wanted.is_variable() {
            let Ok(value) = self.heap.follow(pace, wanted)? else {
                return cases.unbound.take(self, pace);
            };
            wanted = value;
            self.set(from, value);
        }
        if wanted.is(Tag::List) {
            return cases.list.take(self, pace);
        } else if wanted.is_pointer() {
            wanted = self.heap.cell(pace, wanted.address())?;
        }
        if keyed.len() <= MAX_COMPARED_KEYS {
            for (key, fork) in keyed {
                if *key == wanted {
                    return fork.take(self, pace);
                }
            }
            return cases.otherwise.take(self, pace);
        }
        let mut slot = wanted.short_hash();
        loop {
            match keyed.get(slot & (keyed.len() - 1)) {
                Some((key, fork)) if *key == wanted => return fork.take(self, pace),
                Some((key, _)) if *key != Cell::NONE => slot += 1,
                _ => return cases.otherwise.take(self, pace),
            }
        }
    }
}
