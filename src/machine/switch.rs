//! The step that picks clauses by the key of an argument.

use std::array::from_fn;

use super::chains::Course;
use super::run::{Chain, Fork, make_step};
use crate::compile::{Address, FAIL, Register};
use crate::term::{Cell, Tag};

/// Comparing with so few keys in turn beats hashing, because the processor can guess the outcome.
const MAX_COMPARED: usize = 10;

/// `usual` is where to go for a variable, for a list cell, and for a key that has no case.
pub(super) fn step<W: 'static>(
    from: Register,
    usual: [Address; 3],
    cases: &[(Cell, Address)],
    course: Course,
) -> Chain<W> {
    let usual = usual.map(|target| Fork::new(target, course));
    let fork = |(key, target)| (key, Fork::new(target, course));
    let padded = |index| fork(cases.get(index).copied().unwrap_or((Cell::NONE, FAIL)));
    match cases.len() {
        ..=1 => choose(from, usual, from_fn::<_, 1, _>(padded)),
        2..=4 => choose(from, usual, from_fn::<_, 4, _>(padded)),
        5..=MAX_COMPARED => choose(from, usual, from_fn::<_, MAX_COMPARED, _>(padded)),
        count => {
            let mut table = vec![(Cell::NONE, FAIL); (2 * count).next_power_of_two()];
            for &case in cases {
                let mut slot = case.0.short_hash() % table.len();
                while table[slot].0 != Cell::NONE {
                    slot = (slot + 1) % table.len();
                }
                table[slot] = case;
            }
            choose(from, usual, Vec::from_iter(table.into_iter().map(fork)))
        }
    }
}

/// Many cases are a hash table. An unused case has the key [`Cell::NONE`].
fn choose<W: 'static>(
    from: Register,
    usual: [Fork<W>; 3],
    cases: impl AsRef<[(Cell, Fork<W>)]> + 'static,
) -> Chain<W> {
    Box::new(make_step!((), (usual, cases), |m, pace, ([unbound, list, otherwise], cases)| {
        let (mut wanted, cases) = (m.get(from), cases.as_ref());
        if wanted.is_variable() {
            let Ok(value) = m.heap.follow(pace, wanted)? else { return unbound.take(m, pace) };
            wanted = value;
            m.set(from, value);
        }
        if wanted.is(Tag::List) {
            return list.take(m, pace);
        } else if wanted.is_pointer() {
            wanted = m.heap.cell(pace, wanted.address())?;
        }
        let is_hashed = cases.len() > MAX_COMPARED;
        let first = if is_hashed { wanted.short_hash() } else { 0 };
        for slot in first..first + cases.len() {
            match pace.sure(cases.get(if is_hashed { slot & (cases.len() - 1) } else { slot }))? {
                (key, fork) if *key == wanted => return fork.take(m, pace),
                (Cell::NONE, _) if is_hashed => break,
                _ => {}
            }
        }
        otherwise.take(m, pace)?
    }))
}
