//! Constraints on how often values occur: all different, a circuit, and given counts.

use dashu_int::UBig;

use super::matching::{AtMostOnce, Set, filter};
use crate::builtins::fd::domain::Domain;
use crate::builtins::fd::int::Int;
use crate::builtins::fd::narrowing::Span;
use crate::builtins::fd::store::{Failed, Narrowed, Store, require};
use crate::term::Cell;

/// Whether node 0 reaches every node, and every node reaches it.
fn is_strongly_connected<S: Set>(successors: &[S]) -> bool {
    let reaches_all = |has_edge: &dyn Fn(usize, usize) -> bool| {
        let (mut reached, mut left) = (vec![0], (1..successors.len()).collect::<Vec<usize>>());
        while let Some(from) = reached.pop() {
            reached.extend(left.extract_if(.., |to| has_edge(from, *to)));
        }
        left.is_empty()
    };
    reaches_all(&|from, to| successors[from].has(to))
        && reaches_all(&|to, from| successors[from].has(to))
}

impl Store<'_> {
    /// One item has got this value, so no other may have it.
    pub(super) fn take(&mut self, propagator: Cell, value: Cell) -> Narrowed {
        let [items] = self.arguments(propagator);
        let Some(small) = value.as_small() else { return self.take_big(items, value) };
        let mut holders = 0;
        for slot in self.heap().slots(items) {
            match self.heap().at(slot) {
                item if item.is_variable() => self.remove(item, small)?,
                item => holders += usize::from(item == value),
            }
        }
        require(holders <= 1)
    }

    #[cold]
    fn take_big(&mut self, items: Cell, value: Cell) -> Narrowed {
        let (mut items, value) = (self.items(items), self.constant(value));
        if let Some(holder) =
            items.iter().position(|&item| self.value(item).as_ref() == Some(&value))
        {
            items.swap_remove(holder);
        }
        items.into_iter().try_for_each(|item| self.exclude(item, &value))
    }

    /// Catches up with the items that had values before the propagator could hear of it.
    pub fn all_different(&mut self, propagator: Cell) -> Narrowed {
        let [items] = self.arguments(propagator);
        let mut known = self.items(items).into_iter().filter(|item| !item.is_variable());
        known.try_for_each(|value| self.take(propagator, value))
    }

    /// The values of known items have already been taken from the others.
    pub(super) fn all_distinct(&mut self, propagator: Cell) -> Narrowed {
        let [items] = self.arguments(propagator);
        let mut unknowns = self.items(items);
        unknowns.retain(|item| item.is_variable());
        if unknowns.len() < 2 {
            return Ok(());
        }
        let Some((base, width, mut masks)) = self.aligned_masks(&unknowns) else {
            return self.all_distinct_generally(&unknowns);
        };
        filter(&mut masks, width, &AtMostOnce).ok_or(Failed)?;
        unknowns.into_iter().zip(masks).try_for_each(|(item, mask)| self.keep(item, base, mask))
    }

    /// The least value of any item, the number of values from there on, and each domain as a mask.
    fn aligned_masks(&self, items: &[Cell]) -> Option<(i64, usize, Vec<u64>)> {
        let mut spans: Vec<Span> = Vec::with_capacity(items.len());
        for &item in items {
            spans.push(self.span(item).filter(|span| span.mask != 0)?);
        }
        let base = spans.iter().map(|span| span.min).min()?;
        let width =
            spans.iter().map(|span| span.max - base + 1).max().filter(|&width| width <= 64)?;
        Some((
            base,
            width as usize,
            spans.iter().map(|span| span.mask << (span.min - base)).collect(),
        ))
    }

    fn all_distinct_generally(&mut self, unknowns: &[Cell]) -> Narrowed {
        self.check_limits()?;
        // An item with a value for everyone can always give way, so it need not be matched.
        let plenty = Int::Small(unknowns.len() as i64);
        let (tight, loose): (Vec<Cell>, Vec<Cell>) =
            unknowns.iter().partition(|&&item| self.size(item) < plenty);
        let domains: Vec<Domain> = tight.iter().map(|&item| self.domain(item)).collect();
        let all: Domain = domains.iter().flat_map(Domain::intervals).cloned().collect();
        let values: Vec<Int> = all.values().collect();
        let numbered = |domain: &Domain| {
            let position = |value: &Int| values.partition_point(|other| other < value);
            let run = |(low, high): &(Int, Int)| {
                UBig::ones(position(high) + 1 - position(low)) << position(low)
            };
            domain.intervals().iter().fold(UBig::ZERO, |set, interval| set | run(interval))
        };
        let before: Vec<UBig> = domains.iter().map(numbered).collect();
        let mut after = before.clone();
        let spare = filter(&mut after, values.len(), &AtMostOnce).ok_or(Failed)?;
        let lost =
            tight.into_iter().zip(before.iter().zip(&after).map(|(before, after)| before ^ after));
        let needed = UBig::ones(values.len()) ^ spare;
        for (item, mut lost) in lost.chain(loose.into_iter().map(|item| (item, needed.clone()))) {
            while let Some(index) = lost.trailing_zeros() {
                lost.discard(index);
                self.exclude(item, &values[index])?;
            }
        }
        Ok(())
    }

    pub(super) fn circuit(&mut self, propagator: Cell) -> Narrowed {
        self.all_distinct(propagator)?;
        let [items] = self.arguments(propagator);
        let items = self.items(items);
        let successors = |&item: &Cell| {
            let mut nodes = UBig::ZERO;
            let numbers = self
                .domain(item)
                .intersection(&Domain::between(Int::ONE, Int::Small(items.len() as i64)));
            numbers
                .values()
                .filter_map(|number| number.as_small())
                .for_each(|number| nodes.add(number as usize - 1));
            nodes
        };
        require(match self.aligned_masks(&items) {
            Some((1, _, masks)) if items.len() <= 64 => is_strongly_connected(&masks),
            _ => is_strongly_connected(&items.iter().map(successors).collect::<Vec<UBig>>()),
        })
    }

    pub(super) fn cardinality(&mut self, propagator: Cell) -> Narrowed {
        let [items, keys, counts, is_thorough] = self.arguments(propagator);
        let [items, keys, counts] = [items, keys, counts].map(|structure| self.items(structure));
        match keys.len() {
            ..=64 => self.count_keys::<u64>(&items, &keys, &counts, is_thorough != Cell::ZERO),
            _ => self.count_keys::<UBig>(&items, &keys, &counts, is_thorough != Cell::ZERO),
        }
    }

    fn count_keys<S: Set>(
        &mut self,
        items: &[Cell],
        keys: &[Cell],
        counts: &[Cell],
        is_thorough: bool,
    ) -> Narrowed {
        let (mut sets, mut quotas) = (vec![S::default(); items.len()], Vec::new());
        let mut forced = Vec::new();
        for (index, (&key, &count)) in keys.iter().zip(counts).enumerate() {
            let (mut certain, mut possible) = (0, 0);
            for (&item, set) in
                items.iter().zip(&mut sets).filter(|(item, _)| self.allows(**item, key))
            {
                set.add(index);
                possible += 1;
                certain += i64::from(!item.is_variable());
            }
            self.clamp(count, certain, possible)?;
            let Span { min, max, .. } = self.span(count).ok_or(Failed)?;
            quotas.push((min as usize, max as usize));
            if certain < possible && (max == certain || min == possible) {
                forced.push((index, min == possible));
            }
        }
        let mut kept = sets.clone();
        if is_thorough {
            filter(&mut kept, keys.len(), &quotas).ok_or(Failed)?;
        }
        for ((&item, before), after) in items.iter().zip(&sets).zip(&kept) {
            for &(index, is_taken) in
                forced.iter().filter(|(index, _)| item.is_variable() && before.has(*index))
            {
                let key = self.constant(keys[index]);
                if is_taken { self.fix(item, &key)? } else { self.exclude(item, &key)? }
            }
            for index in (0..keys.len()).filter(|&index| before.has(index) && !after.has(index)) {
                self.exclude(item, &self.constant(keys[index]))?;
            }
        }
        Ok(())
    }
}
