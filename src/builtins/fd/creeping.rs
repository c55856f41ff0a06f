//! Keeps propagation from creeping along a huge domain, as `X #> Y, Y #> X` would.
//!
//! A variable that is narrowed again and again, and is still huge, stops waking its propagators
//! until the next goal. That loses pruning but no soundness, since a value always wakes them.

use rustc_hash::FxHashMap;

use super::fixpoint::STEPS_BETWEEN_CHECKS;
use super::int::Int;
use super::propagators::Rule;
use super::store::{Narrowed, Store, require};
use crate::term::Cell;

/// A domain of up to this many values may be emptied one value at a time.
const MAX_PATIENT_SIZE: i64 = 1 << 20;
/// How many changes of a larger finite domain are passed on.
const FINITE_CHANGES: u32 = 256;
/// How many changes of an infinite domain are passed on.
const INFINITE_CHANGES: u32 = 16;
/// How many variables the search for a contradiction looks at.
const MAX_CYCLE_VARIABLES: usize = 100;

/// The first variable is at most the second plus the offset.
type Difference = (Cell, Cell, Int);

impl Store<'_> {
    /// Counts a change to a domain that is too wide for a mask, and tells whether to hush it up.
    #[inline]
    pub fn is_creeping(&mut self, variable: Cell, min: &Int, max: &Int) -> Narrowed<bool> {
        let allowed = match (min, max) {
            // A bound that is squared at each step must stop well before it fills the memory.
            (Int::Big(_), Int::Sup) | (Int::Inf, Int::Big(_)) => 2,
            (Int::Inf, _) | (_, Int::Sup) => INFINITE_CHANGES,
            _ if self.agenda.steps < STEPS_BETWEEN_CHECKS => return Ok(false),
            _ if max - min < Int::Small(MAX_PATIENT_SIZE) => return Ok(false),
            _ => FINITE_CHANGES,
        };
        let changes = self.agenda.changes.entry(variable).or_default();
        *changes += 1;
        let changes = *changes;
        if changes == allowed + 1 {
            require(!has_negative_cycle(&self.differences_near(variable)))?;
        }
        Ok(changes > allowed)
    }

    /// What the linear constraints say about differences between the variables that are moving.
    fn differences_near(&self, start: Cell) -> Vec<Difference> {
        let (mut variables, mut differences, mut next) = (vec![start], Vec::new(), 0);
        while let Some(&variable) = variables.get(next) {
            for propagator in self.propagators(variable) {
                for (terms, limit) in self.inequalities(propagator) {
                    for difference in self.differences(variable, &terms, &limit) {
                        let other = difference.1;
                        if variables.len() < MAX_CYCLE_VARIABLES && !variables.contains(&other) {
                            variables.push(other);
                        }
                        differences.push(difference);
                    }
                }
            }
            next += 1;
        }
        differences
    }

    /// The sums that a propagator keeps at or below a limit.
    fn inequalities(&self, propagator: Cell) -> Vec<(Vec<(Int, Cell)>, Int)> {
        let rule = self.rule(propagator);
        let signed = |signs: [i64; 3]| {
            signs.map(Int::Small).into_iter().zip(self.arguments::<3>(propagator))
        };
        let (terms, limit) = match rule {
            Rule::AtMost => (signed([1, -1, -1]).collect(), Int::ZERO),
            Rule::Plus => (signed([1, 1, -1]).collect(), Int::ZERO),
            Rule::SumAtMost | Rule::SumEquals => self.read_sum(propagator),
            _ => return Vec::new(),
        };
        let negated = (terms.iter().map(|(factor, term)| (-factor, *term)).collect(), -&limit);
        let is_equation = matches!(rule, Rule::Plus | Rule::SumEquals);
        std::iter::once((terms, limit)).chain(is_equation.then_some(negated)).collect()
    }

    /// How far `variable` can exceed each other one that moves, with the rest of a sum at its least.
    fn differences(&self, variable: Cell, terms: &[(Int, Cell)], limit: &Int) -> Vec<Difference> {
        let Some(own) = terms.iter().position(|term| term.1 == variable && term.0.sign() > 0)
        else {
            return Vec::new();
        };
        let factor = &terms[own].0;
        let opposite = (0..terms.len()).filter(|&other| {
            terms[other].0 == -factor && self.agenda.changes.contains_key(&terms[other].1)
        });
        let difference = |other: usize| {
            let rest = (0..terms.len()).filter(|&index| index != own && index != other);
            let least = rest.fold(Int::ZERO, |sum, index| &sum + &self.least(&terms[index]));
            (variable, terms[other].1, (limit - &least).div_floor(factor))
        };
        opposite.map(difference).filter(|difference| difference.2.is_finite()).collect()
    }
}

/// Bellman and Ford's test: without such a cycle, the shortest paths settle.
fn has_negative_cycle(differences: &[Difference]) -> bool {
    let mut distances: FxHashMap<Cell, Int> =
        differences.iter().flat_map(|&(x, y, _)| [(x, Int::ZERO), (y, Int::ZERO)]).collect();
    (0..=distances.len()).all(|_| {
        let mut has_changed = false;
        for (x, y, offset) in differences {
            let through = &distances[y] + offset;
            if through < distances[x] {
                distances.insert(*x, through);
                has_changed = true;
            }
        }
        has_changed
    })
}
