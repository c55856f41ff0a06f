//! Reads and narrows the domain of a variable.
//!
//! [`Store::restrict`] can do it all. The others are quick ways for domains of small integers.

use super::domain::{Domain, Interval};
use super::int::Int;
use super::store::{Failed, Narrowed, Place, Store, require};
use crate::term::{Cell, Functor, Tag};

/// How many values the bit mask in one cell can stand for.
const MASK_BITS: i64 = 61;

/// A domain whose bounds each fit in a cell, so that adding a few of them cannot overflow.
#[derive(Clone, Copy)]
pub struct Span {
    pub min: i64,
    pub max: i64,
    /// Bit `n` stands for `min + n`. It is 0 if the domain is too wide for a mask.
    pub mask: u64,
}

/// The bounds of a domain with no holes. Each fits in a cell, or is missing.
pub type OpenSpan = [Option<i64>; 2];

impl Span {
    #[inline(always)]
    pub fn is_fixed(self) -> bool {
        self.min == self.max
    }
}

/// Moves a mask's bits up, or down if `distance` is negative.
#[inline(always)]
pub fn shifted(mask: u64, distance: i64) -> u64 {
    match distance {
        0..64 => mask << distance,
        -63..0 => mask >> -distance,
        _ => 0,
    }
}

/// The bits from `low` to `high`, which lie within a mask.
#[inline(always)]
fn run_of_bits(low: i64, high: i64) -> u64 {
    (2 << high) - (1 << low)
}

/// For a value that is known to fit.
#[inline(always)]
fn small(value: i64) -> Cell {
    Cell::from_bits(value << 3)
}

impl Place {
    #[inline(always)]
    fn span(&self) -> Option<Span> {
        let mask = if self.holes.is(Tag::Int) { self.holes.bits() as u64 >> 3 } else { 0 };
        Some(Span { min: self.min.as_small()?, max: self.max.as_small()?, mask })
    }
}

impl Store<'_> {
    #[inline(always)]
    pub fn span(&self, term: Cell) -> Option<Span> {
        let term = self.deref(term);
        match term.as_small() {
            Some(value) => Some(Span { min: value, max: value, mask: 1 }),
            None => self.place(term)?.span(),
        }
    }

    #[inline(always)]
    pub fn open_span(&self, term: Cell) -> Option<OpenSpan> {
        let place = self.place(self.deref(term)).filter(|place| place.holes == Cell::NIL)?;
        let bounds = [place.min, place.max];
        bounds.iter().all(|bound| !bound.is_pointer()).then(|| bounds.map(Cell::as_small))
    }

    #[inline]
    pub fn bounds(&self, term: Cell) -> Interval {
        let term = self.deref(term);
        let (min, max) = self.place(term).map_or((term, term), |place| (place.min, place.max));
        let read = |bound: Cell, open: Int| match bound.as_small() {
            Some(value) => Int::Small(value),
            None if bound == Cell::NIL => open,
            None => Int::read(self.heap(), bound).unwrap_or(open),
        };
        (read(min, Int::Inf), read(max, Int::Sup))
    }

    pub fn domain(&self, term: Cell) -> Domain {
        let term = self.deref(term);
        let place = self.place(term);
        self.decode(place.map_or([term, term, Cell::NIL], |at| [at.min, at.max, at.holes]))
    }

    /// The domain that the first three arguments of a state describe.
    pub fn decode(&self, [min, max, holes]: [Cell; 3]) -> Domain {
        if let (Some(base), Tag::Int) = (min.as_small(), holes.tag()) {
            let mut mask = holes.bits() as u64 >> 3;
            let next_run = || {
                let low = i64::from((mask != 0).then(|| mask.trailing_zeros())?);
                let high = low + i64::from((mask >> low).trailing_ones()) - 1;
                mask &= !run_of_bits(low, high);
                Some((Int::Small(base + low), Int::Small(base + high)))
            };
            return std::iter::from_fn(next_run).collect();
        }
        let heap = self.heap();
        let mut edges = std::iter::once(min).chain(heap.arguments(holes)).chain([max]);
        let mut edge = |open: Int| Some(Int::read(heap, edges.next()?).unwrap_or(open));
        std::iter::from_fn(|| edge(Int::Inf).zip(edge(Int::Sup))).collect()
    }

    /// The values on either side of each gap of a wide domain.
    #[inline(always)]
    fn edges(&self, place: &Place) -> &[Cell] {
        &self.heap().cells[self.heap().slots(place.holes)]
    }

    #[inline]
    pub fn has_holes(&self, term: Cell) -> bool {
        self.place(self.deref(term)).is_some_and(|place| match place.span() {
            Some(Span { mask: mask @ 1.., .. }) => !(mask + 1).is_power_of_two(),
            _ => place.holes != Cell::NIL,
        })
    }

    pub fn size(&self, term: Cell) -> Int {
        match self.place(self.deref(term)).and_then(|place| Some((place, place.span()?))) {
            Some((place, Span { min, max, mask: 0 })) => {
                let gap = |edges: &[Cell]| (edges[1].bits() >> 3) - (edges[0].bits() >> 3) - 1;
                Int::Small(max - min + 1 - self.edges(&place).chunks_exact(2).map(gap).sum::<i64>())
            }
            Some((_, span)) => Int::Small(span.mask.count_ones().into()),
            None => self.domain(term).size(),
        }
    }

    /// Whether a term can still take the value of an integer.
    #[inline]
    pub fn allows(&self, term: Cell, integer: Cell) -> bool {
        let term = self.deref(term);
        if term.is(Tag::Int) {
            return term == integer;
        }
        if let (Some(place), Some(value)) = (self.place(term), integer.as_small())
            && let Some(span) = place.span()
        {
            return (span.min..=span.max).contains(&value)
                && match span.mask {
                    0 => edges_below(self.edges(&place), value).is_multiple_of(2),
                    mask => mask >> (value - span.min) & 1 == 1,
                };
        }
        self.value(integer).is_none_or(|value| self.domain(term).contains(&value))
    }

    /// Keeps the values from `low` to `high`.
    #[inline]
    pub fn clamp(&mut self, term: Cell, low: i64, high: i64) -> Narrowed {
        let term = self.deref(term);
        if let Some(value) = term.as_small() {
            return require(low <= value && value <= high);
        }
        let Some((place, span)) = self.place(term).and_then(|at| Some((at, at.span()?))) else {
            return self.confine(term, &Int::Small(low), &Int::Small(high));
        };
        let (low, high) = (low.max(span.min), high.min(span.max));
        match span.mask {
            _ if low > high => Err(Failed),
            _ if (low, high) == (span.min, span.max) => Ok(()),
            0 => self.clamp_wide(&place, low, high),
            mask => {
                self.set_mask(&place, span.min, mask & run_of_bits(low - span.min, high - span.min))
            }
        }
    }

    /// [`Store::clamp`] for any bounds.
    pub fn confine(&mut self, term: Cell, low: &Int, high: &Int) -> Narrowed {
        let saturated = |bound: &Int| match bound {
            Int::Small(value) => *value,
            _ => bound.sign() * i64::MAX,
        };
        if self.span(term).is_some() {
            return self.clamp(term, saturated(low), saturated(high));
        }
        let term = self.admit(term)?;
        let (min, max) = self.bounds(term);
        match self.place(term) {
            _ if *low <= min && max <= *high => Ok(()),
            Some(place) if place.holes == Cell::NIL => {
                let (min, max) = (min.max(low.clone()), max.min(high.clone()));
                require(min <= max && min != Int::Sup && max != Int::Inf)?;
                self.replace(&place, &[(min, max)])
            }
            _ => self.restrict(term, &Domain::between(low.clone(), high.clone())),
        }
    }

    pub fn fix(&mut self, term: Cell, value: &Int) -> Narrowed {
        self.confine(term, value, value)
    }

    #[inline(always)]
    pub fn remove(&mut self, term: Cell, value: i64) -> Narrowed {
        let term = self.deref(term);
        if let Some(own) = term.as_small() {
            return require(own != value);
        }
        let Some((place, span)) = self.place(term).and_then(|at| Some((at, at.span()?))) else {
            return self.remove_generally(term, Int::Small(value));
        };
        match span.mask {
            _ if value < span.min || value > span.max => Ok(()),
            0 => self.remove_wide(&place, span, value),
            mask if mask >> (value - span.min) & 1 == 0 => Ok(()),
            mask => self.set_mask(&place, span.min, mask ^ 1 << (value - span.min)),
        }
    }

    /// [`Store::remove`] for any integer.
    pub fn exclude(&mut self, term: Cell, value: &Int) -> Narrowed {
        match value {
            Int::Small(value) => self.remove(term, *value),
            _ => self.remove_generally(term, value.clone()),
        }
    }

    #[cold]
    fn remove_generally(&mut self, term: Cell, value: Int) -> Narrowed {
        self.restrict(term, &Domain::only(value).complement())
    }

    /// Keeps the values `base + n` for each bit `n` of a mask. The term's own span has a mask.
    #[inline]
    pub fn keep(&mut self, term: Cell, base: i64, mask: u64) -> Narrowed {
        let term = self.deref(term);
        let Some((place, span)) = self.place(term).and_then(|at| Some((at, at.span()?))) else {
            return require(term.as_small().is_some_and(|own| shifted(mask, base - own) & 1 == 1));
        };
        let kept = span.mask & shifted(mask, base - span.min);
        if kept == span.mask { Ok(()) } else { self.set_mask(&place, span.min, kept) }
    }

    fn set_mask(&mut self, place: &Place, base: i64, mask: u64) -> Narrowed {
        require(mask != 0)?;
        let min = small(base + i64::from(mask.trailing_zeros()));
        let max = small(base + i64::from(mask.ilog2()));
        if min == max {
            self.settle(place, min);
        } else {
            self.write(place, [min, max, small((mask >> mask.trailing_zeros()) as i64)]);
            self.announce(place.state, min != place.min || max != place.max);
        }
        Ok(())
    }

    fn clamp_wide(&mut self, place: &Place, mut low: i64, mut high: i64) -> Narrowed {
        let edges = self.edges(place);
        let (mut first, mut end) = (edges_below(edges, low), edges_below(edges, high));
        if first % 2 == 1 {
            (low, first) = (edges[first].bits() >> 3, first + 1);
        }
        if end % 2 == 1 {
            (high, end) = (edges[end - 1].bits() >> 3, end - 1);
        }
        require(low <= high)?;
        if high - low < MASK_BITS {
            let gap = |edges: &[Cell]| {
                run_of_bits((edges[0].bits() >> 3) + 1 - low, (edges[1].bits() >> 3) - 1 - low)
            };
            let gaps: u64 = edges[first..end].chunks_exact(2).map(gap).sum();
            return self.set_mask(place, low, run_of_bits(0, high - low) ^ gaps);
        }
        let holes = match end - first {
            0 => Cell::NIL,
            count if count == edges.len() => place.holes,
            _ => self.spliced(place, first..end, &[], 0..0),
        };
        self.write(place, [small(low), small(high), holes]);
        if !self.is_creeping(place.variable, &Int::Small(low), &Int::Small(high))? {
            self.announce(place.state, true);
        }
        Ok(())
    }

    fn remove_wide(&mut self, place: &Place, span: Span, value: i64) -> Narrowed {
        if value == span.min || value == span.max {
            let (low, high) =
                if value == span.min { (value + 1, span.max) } else { (span.min, value - 1) };
            return self.clamp_wide(place, low, high);
        }
        let edges = self.edges(place);
        let (index, count) = (edges_below(edges, value), edges.len());
        if index % 2 == 1 {
            return Ok(());
        }
        // Where the value is itself the edge of a gap, that gap grows.
        let starts_run = index > 0 && edges[index - 1] == small(value);
        let ends_run = index < count && edges[index] == small(value);
        let around = [small(value - 1), small(value + 1)];
        let (before, after) = (usize::from(starts_run), usize::from(ends_run));
        let holes = self.spliced(
            place,
            0..index - before,
            &around[before..2 - after],
            index + after..count,
        );
        self.write(place, [place.min, place.max, holes]);
        self.announce(place.state, false);
        Ok(())
    }

    /// New holes, made of two parts of the old edges with other edges between them.
    fn spliced(
        &mut self,
        place: &Place,
        front: std::ops::Range<usize>,
        middle: &[Cell],
        back: std::ops::Range<usize>,
    ) -> Cell {
        let header = Functor::new(self.name, front.len() + middle.len() + back.len());
        let heap = &mut self.machine.heap;
        let (old, new) = (heap.slots(place.holes).start, heap.top());
        heap.cells.push(header.cell());
        heap.cells.extend_from_within(old + front.start..old + front.end);
        heap.cells.extend_from_slice(middle);
        heap.cells.extend_from_within(old + back.start..old + back.end);
        header.at(new)
    }

    /// Keeps the values that are in `allowed`.
    pub fn restrict(&mut self, term: Cell, allowed: &Domain) -> Narrowed {
        let term = self.admit(term)?;
        let old = self.domain(term);
        let new = old.intersection(allowed);
        require(!new.is_empty())?;
        match self.place(term) {
            Some(place) if new != old => self.replace(&place, new.intervals()),
            _ => Ok(()),
        }
    }

    /// Gives a variable a smaller domain, in whichever form suits it.
    fn replace(&mut self, place: &Place, intervals: &[Interval]) -> Narrowed {
        let ([(min, _), ..], [.., (_, max)]) = (intervals, intervals) else { return Err(Failed) };
        if let (Some(low), Some(high)) = (min.as_small(), max.as_small())
            && high - low < MASK_BITS
        {
            let offset = |edge: &Int| edge.as_small().map_or(0, |value| value - low);
            let runs = intervals.iter().map(|run| run_of_bits(offset(&run.0), offset(&run.1)));
            return self.set_mask(place, low, runs.sum());
        }
        if min == max {
            let value = self.integer(min);
            self.settle(place, value);
            return Ok(());
        }
        let moves_bound = self.bounds(place.variable) != (min.clone(), max.clone());
        let mut encode = |edge: &Int| if edge.is_finite() { self.integer(edge) } else { Cell::NIL };
        let (low, high) = (encode(min), encode(max));
        let gaps = intervals.windows(2).flat_map(|pair| [&pair[0].1, &pair[1].0]);
        let edges: Vec<Cell> = gaps.map(encode).collect();
        let holes = match edges[..] {
            [] => Cell::NIL,
            _ => self.machine.heap.compound(self.name, &edges),
        };
        self.write(place, [low, high, holes]);
        if !self.is_creeping(place.variable, min, max)? {
            self.announce(place.state, moves_bound);
        }
        Ok(())
    }
}

/// How many edges lie below a value. The count is odd if the value is in a gap.
fn edges_below(edges: &[Cell], value: i64) -> usize {
    let index = edges.partition_point(|edge| edge.bits() >> 3 < value);
    index + usize::from(index % 2 == 1 && edges[index] == small(value))
}
