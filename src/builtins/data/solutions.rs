//! The steps that `library/solutions.pl` and `library/aggregate.pl` are built from.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::term::{Atom, Attributes, Cell, Error, Fallible, atoms};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$unmark(+Marked, -Goal, -Bound)", "Goal is the Module:Goal inside Marked, and Bound lists what stood before each `^`.", unmark),
    det("$other_variables(+Term, +Known, -Others)", "Others lists the variables of Term that are not in Known.", other_variables),
    det("$count(+Counter, -Count)", "Adds one to `count(N)`, for good.", count),
    det("$unique_number(-Number)", "Number has not been given before.", unique_number),
    det("$variant_hash(@Term, -Hash)", "Hash is the same for all variants of Term.", variant_hash),
];

fn unmark(machine: &mut Machine, &[marked, goal, bound, ..]: &Arguments) -> Fallible<bool> {
    let (heap, caret) = (&mut machine.heap, Atom::new("^"));
    let (mut module, mut term) = heap.strip_module(atoms::USER, marked);
    let mut marks = Vec::new();
    while let Some([mark, inner]) = heap.unwrap(term, caret) {
        if marks.len() > heap.top() {
            return Err(Error::Representation("acyclic_term"));
        }
        marks.push(mark);
        (module, term) = heap.strip_module(module, inner);
    }
    let plain = heap.compound(atoms::COLON, &[Cell::atom(module), term]);
    let marks = heap.list(marks);
    Ok(heap.unify(goal, plain) && heap.unify(bound, marks))
}

fn other_variables(machine: &mut Machine, &[term, known, list, ..]: &Arguments) -> Fallible<bool> {
    machine.reserve_variables(term).and(machine.reserve_variables(known))?;
    let heap = &mut machine.heap;
    let others = heap.tentatively(|heap| {
        heap.variables(known).into_iter().for_each(|variable| heap.bind(variable, Cell::NIL));
        heap.variables(term)
    });
    let others = heap.list(others);
    machine.unify(list, others)
}

fn count(machine: &mut Machine, &[counter, count, ..]: &Arguments) -> Fallible<bool> {
    let slot = machine.heap.slots(counter).next().ok_or(Error::Type("compound", counter))?;
    let next = Cell::count(machine.natural(machine.heap.at(slot))? + 1);
    machine.heap.cells[slot] = next;
    machine.unify(count, next)
}

fn unique_number(machine: &mut Machine, &[number, ..]: &Arguments) -> Fallible<bool> {
    machine.world.numbers_given += 1;
    let next = Cell::count(machine.world.numbers_given);
    machine.unify(number, next)
}

/// A record numbers its variables by where they first occur, so variants have the same cells.
fn variant_hash(machine: &mut Machine, &[term, hash, ..]: &Arguments) -> Fallible<bool> {
    machine.reserve_copy(term)?;
    let record = machine.heap.record(term, Attributes::Drop);
    machine.unify(hash, Cell::count(FxBuildHasher.hash_one(record.cells()) as u32 as usize))
}
