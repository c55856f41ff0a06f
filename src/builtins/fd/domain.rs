//! Sets of integers while they are being computed with, away from the heap.

use super::int::Int;
use crate::term::{Atom, Cell, Error, Fallible, Heap};

/// The least and the greatest of a run of integers.
pub type Interval = (Int, Int);

/// Intervals in ascending order, none of them empty, with a gap between each and the next.
#[derive(Clone, PartialEq, Debug, Default)]
pub struct Domain(Vec<Interval>);

/// The union of intervals in any order, empty ones included.
impl FromIterator<Interval> for Domain {
    fn from_iter<I: IntoIterator<Item = Interval>>(intervals: I) -> Domain {
        let mut intervals: Vec<Interval> = intervals.into_iter().collect();
        intervals.retain(|(low, high)| low <= high && *low != Int::Sup && *high != Int::Inf);
        intervals.sort_unstable_by(|left, right| left.0.cmp(&right.0));
        intervals.dedup_by(|next, kept| {
            let touches = next.0 <= &kept.1 + 1;
            if touches && next.1 > kept.1 {
                kept.1 = next.1.clone();
            }
            touches
        });
        Domain(intervals)
    }
}

impl Domain {
    pub fn between(low: Int, high: Int) -> Domain {
        Domain::from_iter([(low, high)])
    }

    pub fn only(value: Int) -> Domain {
        Domain(vec![(value.clone(), value)])
    }

    pub fn intervals(&self) -> &[Interval] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn size(&self) -> Int {
        self.0.iter().fold(Int::ZERO, |size, (low, high)| &(&size + &(high - low)) + 1)
    }

    pub fn contains(&self, value: &Int) -> bool {
        let index = self.0.partition_point(|(_, high)| high < value);
        self.0.get(index).is_some_and(|(low, _)| low <= value)
    }

    /// The values of a finite domain, in ascending order.
    pub fn values(&self) -> impl Iterator<Item = Int> + '_ {
        self.0.iter().flat_map(|(low, high)| {
            std::iter::successors(Some(low.clone()), move |value| (value < high).then(|| value + 1))
        })
    }

    pub fn intersection(&self, other: &Domain) -> Domain {
        let (mut left, mut right, mut common) = (self.intervals(), other.intervals(), Vec::new());
        while let (Some(first), Some(second)) = (left.first(), right.first()) {
            let (low, high) = ((&first.0).max(&second.0), (&first.1).min(&second.1));
            if low <= high {
                common.push((low.clone(), high.clone()));
            }
            if first.1 < second.1 { left = &left[1..] } else { right = &right[1..] }
        }
        Domain(common)
    }

    pub fn union(&self, other: &Domain) -> Domain {
        self.0.iter().chain(&other.0).cloned().collect()
    }

    pub fn complement(&self) -> Domain {
        let lows = std::iter::once(Int::Inf).chain(self.0.iter().map(|(_, high)| high + 1));
        let highs = self.0.iter().map(|(low, _)| low - 1).chain([Int::Sup]);
        lows.zip(highs).collect()
    }

    /// The union of each interval's image.
    pub fn map(&self, image: impl Fn(&Int, &Int) -> Interval) -> Domain {
        self.0.iter().map(|(low, high)| image(low, high)).collect()
    }

    pub fn negated(&self) -> Domain {
        Domain(self.0.iter().rev().map(|(low, high)| (-high, -low)).collect())
    }

    /// Reads integers and `Low..High`, joined by `\/`.
    pub fn read(heap: &Heap, term: Cell) -> Fallible<Domain> {
        if heap.contains(term, Cell::is_variable) {
            return Err(Error::Instantiation);
        }
        let (union, range) = (Atom::new("\\/"), Atom::new(".."));
        let bound = |cell: Cell, open: &str, infinity: Int| {
            Int::read(heap, cell).or_else(|| (cell == Cell::named(open)).then_some(infinity))
        };
        let interval = |part: Cell| match heap.unwrap(part, range) {
            Some([low, high]) => bound(low, "inf", Int::Inf).zip(bound(high, "sup", Int::Sup)),
            None => Int::read(heap, part).map(|value| (value.clone(), value)),
        };
        let malformed = || Error::Domain("clpfd_domain", term);
        let (mut pending, mut intervals) = (vec![term], Vec::new());
        while let Some(part) = pending.pop() {
            match heap.unwrap::<2>(part, union) {
                // Only a cyclic term has more parts than the heap has cells.
                _ if pending.len() + intervals.len() > heap.top() => return Err(malformed()),
                Some(parts) => pending.extend(parts),
                None => intervals.push(interval(part).ok_or_else(malformed)?),
            }
        }
        Ok(intervals.into_iter().collect())
    }

    /// The domain as `in/2` takes it. An empty one is `1..0`.
    pub fn term(&self, heap: &mut Heap) -> Cell {
        let mut whole = None;
        for (low, high) in &self.0 {
            let ends = [low.term(heap), high.term(heap)];
            let part = if low == high { ends[0] } else { heap.term("..", &ends) };
            whole = Some(whole.map_or(part, |before| heap.term("\\/", &[before, part])));
        }
        whole.unwrap_or_else(|| heap.term("..", &[Cell::count(1), Cell::ZERO]))
    }
}
