//! References to clauses, written `'$clause'(Number)`.

use std::rc::{Rc, Weak};

use super::database::assert;
use crate::load::qualified;
use crate::machine::database::{Clause, Definition, End};
use crate::term::{Atom, Cell, Error, Fallible, atoms};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("assertz(:Clause, -Reference)", "As assertz/1, with a Reference for erase/1 and clause/3.", |m, a| add(m, a, End::Back)),
    det("assert(:Clause, -Reference)", "The old name of assertz/2.", |m, a| add(m, a, End::Back)),
    det("asserta(:Clause, -Reference)", "As asserta/1, with a Reference for erase/1 and clause/3.", |m, a| add(m, a, End::Front)),
    det("$references(:Head, -References)", "Lists the clauses that may match Head.", references),
    det("$referenced(+Reference, -Clause)", "Clause is `Head :- Body`, unless it has been erased.", referenced),
    det("$erase_clause(+Reference)", "Removes a clause.", erase),
];

fn reference_to(machine: &mut Machine, clause: &Rc<Clause>) -> Cell {
    let known = &mut machine.world.references;
    if known.len() == known.capacity() {
        known.retain(|_, clause| clause.strong_count() > 0);
        known.reserve(known.len());
    }
    known.insert(clause.birth(), Rc::downgrade(clause));
    let number = machine.heap.integer(clause.birth() as i64);
    machine.heap.term("$clause", &[number])
}

fn clause_at(machine: &mut Machine, reference: Cell) -> Fallible<Option<Rc<Clause>>> {
    let number =
        machine.heap.unwrap(reference, Atom::new("$clause")).and_then(|[number]| number.as_small());
    let number = number.ok_or_else(|| Error::expected("db_reference", reference))?;
    let clause = machine.world.references.get(&(number as u64)).and_then(Weak::upgrade);
    Ok(clause.filter(|clause| !clause.is_erased()))
}

fn add(machine: &mut Machine, &[clause, reference, ..]: &Arguments, end: End) -> Fallible<bool> {
    if !reference.is_variable() {
        return Err(Error::Formal(machine.heap.term("uninstantiation_error", &[reference])));
    }
    let clause = assert(machine, clause, end)?;
    let made = reference_to(machine, &clause);
    machine.unify(reference, made)
}

fn references(machine: &mut Machine, &[head, list, ..]: &Arguments) -> Fallible<bool> {
    let (module, head) = qualified(machine, head);
    let Definition::Clauses(id) = machine.database.resolve(module, machine.callable(head)?) else {
        return Ok(false);
    };
    let Machine { heap, database, .. } = machine;
    let mut found = database.find(id, heap, &heap.cells[heap.slots(head)]);
    let clauses = std::iter::from_fn(|| found.take_next());
    let references: Vec<Cell> = clauses.map(|clause| reference_to(machine, &clause)).collect();
    let references = machine.heap.list(references);
    machine.unify(list, references)
}

fn referenced(machine: &mut Machine, &[reference, term, ..]: &Arguments) -> Fallible<bool> {
    let Some(clause) = clause_at(machine, reference)? else { return Ok(false) };
    let parts = clause.load(&mut machine.heap);
    let rule = machine.heap.compound(atoms::NECK, &parts);
    machine.unify(term, rule)
}

fn erase(machine: &mut Machine, &[reference, ..]: &Arguments) -> Fallible<bool> {
    let Some(clause) = clause_at(machine, reference)? else { return Ok(false) };
    let predicate = machine.database.predicate(clause.predicate);
    if !predicate.is_dynamic() {
        return Err(Error::Permission(
            "clause",
            "static_procedure",
            machine.heap.indicator(predicate.functor),
        ));
    }
    machine.drop_finished_searches();
    machine.database.erase(&clause);
    Ok(true)
}
