//! Constraints that look values up: an item of a list, and a row of a table.

use crate::builtins::fd::domain::Interval;
use crate::builtins::fd::int::Int;
use crate::builtins::fd::narrowing::shifted;
use crate::builtins::fd::store::{Narrowed, Store, require};
use crate::term::Cell;

impl Store<'_> {
    /// Keeps the values of `term` that one of `sources` can take.
    fn keep_any_of(&mut self, term: Cell, sources: &[Cell]) -> Narrowed {
        if let Some(own) = self.span(term).filter(|own| own.mask != 0) {
            let add = |all: u64, &source: &Cell| {
                let span = self.span(source).filter(|span| span.mask != 0)?;
                Some(all | shifted(span.mask, span.min - own.min))
            };
            if let Some(mask) = sources.iter().try_fold(0, add) {
                return self.keep(term, own.min, mask);
            }
        }
        let mut intervals: Vec<Interval> = Vec::with_capacity(sources.len());
        for &source in sources {
            match self.has_holes(source) {
                true => intervals.extend_from_slice(self.domain(source).intervals()),
                false => intervals.push(self.bounds(source)),
            }
        }
        self.restrict(term, &intervals.into_iter().collect())
    }

    pub(super) fn element(&mut self, propagator: Cell) -> Narrowed {
        let [index, items, value] = self.arguments(propagator);
        let count = self.heap().slots(items).len();
        self.clamp(index, 1, count as i64)?;
        if let Some(Int::Small(number)) = self.value(index) {
            self.retire(propagator);
            return self.equate(self.heap().argument(items, number as usize - 1), value);
        }
        let mut candidates = Vec::new();
        for number in self.domain(index).values().filter_map(|number| number.as_small()) {
            let item = self.heap().argument(items, number as usize - 1);
            match self.equality(item, self.deref(value)) {
                Some(false) => self.remove(index, number)?,
                _ => candidates.push(item),
            }
        }
        self.keep_any_of(value, &candidates)
    }

    pub(super) fn tuple(&mut self, propagator: Cell) -> Narrowed {
        let [items, rows] = self.arguments(propagator);
        let (items, mut rows) = (self.items(items), self.heap().list_items(rows).0);
        let count = rows.len();
        rows.retain(|&row| {
            self.heap().arguments(row).zip(&items).all(|(value, &item)| self.allows(item, value))
        });
        require(!rows.is_empty())?;
        if items.iter().filter(|item| item.is_variable()).nth(1).is_none() {
            self.retire(propagator);
        } else if rows.len() < count {
            let (slot, heap) = (self.slots(propagator).start + 1, &mut self.machine.heap);
            let remaining = heap.list(rows.iter().copied());
            heap.assign(slot, remaining);
        }
        let mut column = Vec::with_capacity(rows.len());
        for (position, &item) in items.iter().enumerate().filter(|(_, item)| item.is_variable()) {
            column.clear();
            column.extend(rows.iter().map(|&row| self.heap().argument(row, position)));
            self.keep_any_of(item, &column)?;
        }
        Ok(())
    }
}
