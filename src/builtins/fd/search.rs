//! The steps of labelling. Its choice points are made in Prolog.

use super::int::Int;
use super::store::Store;
use crate::term::Cell;

/// How `labeling/2` picks the next variable. The library passes the number.
#[derive(Clone, Copy)]
pub enum Selection {
    Leftmost,
    SmallestDomain,
    /// Among the smallest domains, the one with the most constraints.
    MostConstrained,
    LowestMin,
    HighestMax,
}

impl Selection {
    pub fn numbered(number: Cell) -> Selection {
        use Selection::*;
        let all = [Leftmost, SmallestDomain, MostConstrained, LowestMin, HighestMax];
        all.get(number.as_count()).copied().unwrap_or(Leftmost)
    }
}

impl Store<'_> {
    /// The list from its first variable on, and the variable to label next, if any is left.
    pub fn select(&self, selection: Selection, mut list: Cell) -> Option<(Cell, Cell)> {
        let heap = self.heap();
        let first = loop {
            match heap.as_cons(list)? {
                (item, _) if item.is_variable() => break item,
                (_, rest) => list = rest,
            }
        };
        let cells = std::iter::successors(heap.as_cons(list), |&(_, rest)| heap.as_cons(rest));
        let variables = cells.map(|(item, _)| item).filter(|item| item.is_variable());
        let best = match selection {
            Selection::Leftmost => None,
            Selection::SmallestDomain => self.first_of_smallest(variables),
            Selection::MostConstrained => {
                let least = self.size(self.first_of_smallest(variables.clone())?);
                let smallest = variables.filter(|&item| self.size(item) == least);
                smallest.min_by_key(|&item| std::cmp::Reverse(self.degree(item)))
            }
            Selection::LowestMin => variables.min_by_key(|&item| self.bounds(item).0),
            Selection::HighestMax => variables.min_by_key(|&item| -&self.bounds(item).1),
        };
        Some((list, best.unwrap_or(first)))
    }

    fn first_of_smallest(&self, variables: impl Iterator<Item = Cell>) -> Option<Cell> {
        let (mut best, mut least) = (None, Int::Sup);
        for variable in variables {
            let size = self.size(variable);
            if size == Int::Small(2) {
                return Some(variable);
            } else if size < least {
                (best, least) = (Some(variable), size);
            }
        }
        best
    }
}
