//! Finding a call's table, filling it, and reading it once it is complete.
//!
//! A call's *pattern* is a structure that holds its variables. An answer is a value for each.

use std::rc::Rc;

use super::consumers::wait_for;
use crate::term::{Attributes, Cell, Error, Fallible, atoms};
use crate::world::tables::{Answers, Entry, Growth, Reader, Refusal, Tables};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$find_table(+Call, +Moded, -Pattern, -Reading)", "Moded is `[]`, or a list of the moded value. Reading is `true` if the table is new, and otherwise as for '$end_table'/2.", find_table),
    det("$add_answer(+Pattern)", "Gives an answer to the running clause's table. Succeeds if the table can have no other.", add_answer),
    det("$best_so_far(+Pattern, -Value)", "The moded value that the table has for this key.", best_so_far),
    det("$improve_answer(+Pattern, +Value)", "Gives a key a new moded value, and fails.", improve_answer),
    det("$end_table(+Pattern, -Reading)", "Ends an evaluation. Reading is `[]` if the only answer has been given, or a reader's number for several. Fails if there is none, or none yet.", end_table),
    det("$read_answer(+Reader, ?Pattern)", "Gives the next answer of a complete table. With the last, it removes the endless choice.", read_answer),
    det("$push_endless_choice", "Makes the calling clause succeed again each time that it is backtracked into.", push_endless_choice),
];

/// Stores the terms at these addresses as the encoder's row. They are parts of `whole`.
#[inline(always)]
fn encode(machine: &mut Machine, slots: impl Iterator<Item = usize>, whole: Cell) -> Fallible<()> {
    let Tables { terms, encoder, .. } = &mut machine.world.tables;
    encoder
        .store(terms, &mut machine.heap, slots)
        .map_err(|refusal| refused(machine, refusal, whole))
}

#[cold]
fn refused(machine: &mut Machine, refusal: Refusal, whole: Cell) -> Error {
    let culprit = match machine.heap.unwrap(whole, atoms::COLON) {
        Some([_, call]) => call,
        None => {
            let values: Vec<Cell> = machine.heap.arguments(whole).collect();
            machine.heap.list(values)
        }
    };
    match refusal {
        Refusal::Attributed => Error::Type("free_of_attvar", culprit),
        Refusal::Cyclic => Error::Type("acyclic_term", culprit),
    }
}

/// Puts a term on the heap, since the encoder reads terms by their addresses.
fn slot_for(machine: &mut Machine, term: Cell) -> usize {
    machine.heap.cells.push(term);
    machine.heap.top() - 1
}

fn find_table(
    machine: &mut Machine,
    &[call, moded, pattern, reading, ..]: &Arguments,
) -> Fallible<bool> {
    let slot = slot_for(machine, call);
    encode(machine, [slot].into_iter(), call)?;
    let choices = machine.choice_count();
    let Tables { encoder, entries, schedule, .. } = &mut machine.world.tables;
    let (call, values) = (encoder.row[0], &mut encoder.variables);
    values.extend(machine.heap.as_cons(moded).map(|(value, _)| value));
    let is_ground = values.is_empty();
    // Rows of no cells could not be counted.
    values.extend(is_ground.then_some(Cell::NIL));
    let built = machine.heap.compound(atoms::TRUE, values);
    machine.heap.unify(pattern, built);
    if let Some(entry) = entries.get(&call).cloned() {
        return deliver(machine, entry, built, reading);
    }
    entries.insert(call, Entry::Incomplete(schedule.tables.len()));
    schedule.begin(call, Answers::new(values.len(), moded != Cell::NIL), is_ground, choices);
    machine.on_unwinding = abandon;
    machine.count_tables();
    machine.unify(reading, Cell::atom(atoms::TRUE))
}

/// An exception, or the end of the query, leaves no table with only some of its answers.
fn abandon(machine: &mut Machine, choices: usize) {
    if !machine.world.tables.schedule.has_evaluation_above(choices) {
        return;
    }
    let has_overflowed = machine.world.tables.bytes() > machine.limits.memory / 2;
    machine.world.tables.abandoned_growth = has_overflowed.then(|| growth(machine)).flatten();
    let Tables { entries, schedule, .. } = &mut machine.world.tables;
    schedule.abandon(choices, |table| _ = entries.remove(&table.call));
    // The terms of an endless table would otherwise leave no room for anything else.
    if has_overflowed { machine.abolish_all_tables() } else { machine.release_table_terms() }
}

/// Whether the unfinished tables are large or many.
fn growth(machine: &mut Machine) -> Option<Growth> {
    let Machine { heap, world, .. } = machine;
    let Tables { terms, entries, schedule, .. } = &world.tables;
    let fullest = schedule.tables.iter().max_by_key(|table| table.answers.cells().len())?;
    let slot = terms.load(heap, &[fullest.call]);
    let call = heap.argument(heap.at(slot), 1);
    match fullest.answers.cells().len() > entries.len() {
        true => Some(Growth::Answers(heap.record(call, Attributes::Drop))),
        false => heap.functor(call).map(Growth::Calls),
    }
}

fn add_answer(machine: &mut Machine, &[pattern, ..]: &Arguments) -> Fallible<bool> {
    encode(machine, machine.heap.slots(pattern), pattern)?;
    let Tables { encoder, schedule, .. } = &mut machine.world.tables;
    let is_ground = schedule.producer().is_some_and(|table| schedule.tables[table].is_ground);
    if schedule.add_answer(&encoder.row, is_ground) {
        machine.count_tables();
    }
    Ok(is_ground)
}

fn key_slots(machine: &Machine, pattern: Cell) -> std::ops::Range<usize> {
    let slots = machine.heap.slots(pattern);
    slots.start..slots.end - 1
}

fn best_so_far(machine: &mut Machine, &[pattern, value, ..]: &Arguments) -> Fallible<bool> {
    let key = key_slots(machine, pattern);
    encode(machine, key.clone(), pattern)?;
    let Machine { heap, world, .. } = machine;
    let Tables { terms, encoder, schedule, .. } = &mut world.tables;
    let table = schedule.producer().map(|table| &mut schedule.tables[table]);
    let Some(row) = table.and_then(|table| table.answers.find(&encoder.row)) else {
        return Ok(false);
    };
    let best = row[key.len()];
    if !best.is_pointer() {
        return Ok(heap.unify(value, best));
    }
    // The value may share variables with the key.
    let start = terms.load(heap, row);
    let olds = start..start + key.len();
    let best = heap.cells[olds.end];
    Ok(key.zip(olds).all(|(new, old)| heap.unify(heap.cells[new], heap.cells[old]))
        && heap.unify(value, best))
}

fn improve_answer(machine: &mut Machine, &[pattern, value, ..]: &Arguments) -> Fallible<bool> {
    let slots = key_slots(machine, pattern).chain([slot_for(machine, value)]);
    encode(machine, slots, pattern)?;
    let Tables { encoder, schedule, .. } = &mut machine.world.tables;
    schedule.add_answer(&encoder.row, true);
    machine.count_tables();
    Ok(false)
}

fn end_table(machine: &mut Machine, &[pattern, reading, ..]: &Arguments) -> Fallible<bool> {
    let Some(entry) = machine.world.tables.end_evaluation() else { return Ok(false) };
    machine.count_tables();
    deliver(machine, entry, pattern, reading)
}

/// Gives a call the answers of its table, or has it wait for them.
fn deliver(machine: &mut Machine, entry: Entry, pattern: Cell, reading: Cell) -> Fallible<bool> {
    match entry {
        Entry::Complete(rows) => Ok(start_reading(machine, rows, pattern, reading)),
        Entry::Incomplete(table) if machine.world.tables.schedule.tables[table].is_settled() => {
            machine.unify(reading, Cell::NIL)
        }
        Entry::Incomplete(table) => wait_for(machine, table, pattern).map(|()| false),
    }
}

fn start_reading(machine: &mut Machine, rows: Rc<[Cell]>, pattern: Cell, reading: Cell) -> bool {
    let choice = machine.choice_count();
    let Machine { heap, world, .. } = machine;
    let tables = &mut world.tables;
    match rows.len() / heap.slots(pattern).len() {
        0 => false,
        1 => tables.terms.unify(heap, pattern, &rows) && heap.unify(reading, Cell::NIL),
        _ => {
            tables.drop_finished_readers(choice);
            tables.readers.push(Reader { choice, rows, position: 0, old_terms: None });
            heap.unify(reading, Cell::count(tables.readers.len() - 1))
        }
    }
}

fn push_endless_choice(machine: &mut Machine, _: &Arguments) -> Fallible<bool> {
    machine.push_endless_choice();
    Ok(true)
}

fn read_answer(machine: &mut Machine, &[number, pattern, ..]: &Arguments) -> Fallible<bool> {
    let Machine { heap, world, .. } = machine;
    let Tables { terms, readers, .. } = &mut world.tables;
    let Reader { choice, ref rows, ref mut position, ref old_terms } = readers[number.as_count()];
    let row = &rows[*position..][..heap.header(pattern).arity()];
    *position += row.len();
    let is_unified = old_terms.as_deref().unwrap_or(terms).unify(heap, pattern, row);
    if *position == rows.len() {
        readers.truncate(number.as_count());
        machine.soft_cut(choice);
    }
    Ok(is_unified)
}
