//! The step that picks clauses by the key of an argument.

use std::array::from_fn;

use super::Machine;
use super::chains::Course;
use super::run::{Chain, Fork, Onward, SPARES_CODE, make_step};
use crate::compile::{Address, FAIL, Instruction, Register};
use crate::term::{Cell, Tag, top_key};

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

impl<W> Machine<W> {
    /// If the code for a list cell starts by taking it apart, does that ahead of the `switch`.
    pub(super) fn open_list(
        &self,
        from: Register,
        list: Address,
        course: Course,
        switch: Chain<W>,
    ) -> Chain<W> {
        let Instruction::GetCompound { from: opened, header: None, arguments } =
            &self.code.instructions[list as usize]
        else {
            return switch;
        };
        if SPARES_CODE || *opened != from || arguments.iter().any(|argument| !argument.is_fresh) {
            return switch;
        }
        let [head, tail] = [0, 1].map(|index| arguments[index].register);
        Box::new(make_step!(
            self.branch_chain(list + 1, course.forked()),
            switch,
            |m, pace, switch| {
                let term = m.term_at(pace, from)?;
                if !term.is(Tag::List) {
                    return Ok(Onward::Fork(&**switch));
                }
                let cells = pace.sure(m.heap.cells.get(term.address()..term.address() + 2))?;
                [m.registers[usize::from(head)], m.registers[usize::from(tail)]] =
                    [cells[0], cells[1]];
                Onward::Next
            }
        ))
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
            wanted = match wanted.is(Tag::Boxed) {
                true => {
                    pace.slow_down().and_then(|()| pace.sure(top_key(&m.heap.cells, wanted)))?
                }
                false => m.heap.cell(pace, wanted.address())?,
            };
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
