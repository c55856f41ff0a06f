//! Finds which values each variable takes in some assignment that uses no value too often or
//! too seldom. This is Régin's filtering, done with sets of bits in place of a graph.
//!
//! One assignment is found first. A variable can take another value if those that it would
//! displace can move on, either round to the value that it leaves or to one that has room.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

/// A set of values, which are numbered from 0.
pub trait Set: Clone + Default + PartialEq {
    fn has(&self, value: usize) -> bool;
    fn add(&mut self, value: usize);
    fn discard(&mut self, value: usize);
    fn add_all(&mut self, other: &Self);
    fn keep_only(&mut self, other: &Self);
    fn first_in(&self, other: &Self) -> Option<usize>;
}

impl Set for u64 {
    fn has(&self, value: usize) -> bool {
        self >> value & 1 == 1
    }
    fn add(&mut self, value: usize) {
        *self |= 1 << value;
    }
    fn discard(&mut self, value: usize) {
        *self &= !(1 << value);
    }
    fn add_all(&mut self, other: &u64) {
        *self |= other;
    }
    fn keep_only(&mut self, other: &u64) {
        *self &= other;
    }
    fn first_in(&self, other: &u64) -> Option<usize> {
        (self & other != 0).then(|| (self & other).trailing_zeros() as usize)
    }
}

impl Set for UBig {
    fn has(&self, value: usize) -> bool {
        self.bit(value)
    }
    fn add(&mut self, value: usize) {
        self.set_bit(value);
    }
    fn discard(&mut self, value: usize) {
        self.clear_bit(value);
    }
    fn add_all(&mut self, other: &UBig) {
        *self |= other;
    }
    fn keep_only(&mut self, other: &UBig) {
        *self &= other;
    }
    fn first_in(&self, other: &UBig) -> Option<usize> {
        (self & other).trailing_zeros()
    }
}

/// The value of a variable that has none yet.
const UNASSIGNED: usize = usize::MAX;

/// How many variables a value may have.
pub trait Quotas {
    fn least(&self, value: usize) -> usize;
    fn most(&self, value: usize) -> usize;
}

/// Each value may be used once, or not at all.
pub struct AtMostOnce;

impl Quotas for AtMostOnce {
    fn least(&self, _: usize) -> usize {
        0
    }
    fn most(&self, _: usize) -> usize {
        1
    }
}

impl Quotas for Vec<(usize, usize)> {
    fn least(&self, value: usize) -> usize {
        self[value].0
    }
    fn most(&self, value: usize) -> usize {
        self[value].1
    }
}

struct Assignment<'a, S> {
    domains: &'a [S],
    values: Vec<usize>,
    loads: Vec<usize>,
    /// The values that can take another variable.
    roomy: S,
}

impl<S: Set> Assignment<'_, S> {
    /// Gives values to as many more variables as these capacities allow.
    fn fill(&mut self, capacity: impl Fn(usize) -> usize) {
        self.roomy = S::default();
        for (value, _) in
            self.loads.iter().enumerate().filter(|&(value, &load)| load < capacity(value))
        {
            self.roomy.add(value);
        }
        for variable in 0..self.values.len() {
            if self.values[variable] == UNASSIGNED
                && let Some(value) = self.assign(variable)
            {
                self.loads[value] += 1;
                if self.loads[value] == capacity(value) {
                    self.roomy.discard(value);
                }
            }
        }
    }

    /// Finds a value for `start`, moving others along if need be. Returns the value that gains.
    fn assign(&mut self, start: usize) -> Option<usize> {
        if let Some(value) = self.domains[start].first_in(&self.roomy) {
            self.values[start] = value;
            return Some(value);
        }
        // Each variable that could be displaced, with the position of the one that wants its value.
        let mut displaced = Vec::with_capacity(self.values.len());
        displaced.push((start, 0));
        let (mut wanted, mut next) = (S::default(), 0);
        while let Some(&(variable, _)) = displaced.get(next) {
            let domain = &self.domains[variable];
            if let Some(gainer) = domain.first_in(&self.roomy) {
                let mut value = gainer;
                while value != UNASSIGNED {
                    value = std::mem::replace(&mut self.values[displaced[next].0], value);
                    next = displaced[next].1;
                }
                return Some(gainer);
            }
            for (holder, &value) in self.values.iter().enumerate() {
                if value != UNASSIGNED && domain.has(value) && !wanted.has(value) {
                    displaced.push((holder, next));
                }
            }
            wanted.add_all(domain);
            next += 1;
        }
        None
    }
}

/// Removes from `domains` what no assignment uses, and returns the values that some assignment
/// leaves room in. It returns `None` if there is no assignment.
pub fn filter<S: Set>(domains: &mut [S], value_count: usize, quotas: &impl Quotas) -> Option<S> {
    let (values, loads) = (vec![UNASSIGNED; domains.len()], vec![0; value_count]);
    let mut assignment = Assignment { domains, values, loads, roomy: S::default() };
    if (0..value_count).any(|value| quotas.least(value) > 0) {
        assignment.fill(|value| quotas.least(value));
        (assignment.roomy == S::default()).then_some(())?;
    }
    assignment.fill(|value| quotas.most(value));
    let Assignment { values, loads, roomy, .. } = assignment;
    if values.contains(&UNASSIGNED) {
        return None;
    }

    // For each variable, the values at which a chain of moves that starts with it can end.
    let mut reach = domains.to_vec();
    for (through, &value) in values.iter().enumerate() {
        let onward = reach[through].clone();
        reach.iter_mut().filter(|ends| ends.has(value)).for_each(|ends| ends.add_all(&onward));
    }
    let (mut can_gain, mut can_lose) = (roomy.clone(), S::default());
    for (ends, &value) in reach.iter().zip(&values) {
        if ends.first_in(&roomy).is_some() {
            can_gain.add(value);
        }
        if loads[value] > quotas.least(value) {
            can_lose.add_all(ends);
        }
    }
    for (domain, &own) in domains.iter_mut().zip(&values) {
        let mut allowed = if can_lose.has(own) { can_gain.clone() } else { S::default() };
        for (_, &value) in reach.iter().zip(&values).filter(|(ends, _)| ends.has(own)) {
            allowed.add(value);
        }
        domain.keep_only(&allowed);
    }
    Some(can_gain)
}
