//! References to clauses, written `'$clause'(Number)`.

use std::rc::Rc;

use super::database::assert;
use crate::compile::{Instruction, Purpose};
use crate::machine::database::{Clause, End};
use crate::term::{Atom, Cell, Error, Fallible, atoms};
use crate::world::{Arguments, Builtin, Machine, det, instruction};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("assertz(:Clause, -Reference)", "As assertz/1, with a Reference for erase/1 and clause/3.", |m, a| add(m, a, End::Back)),
    det("assert(:Clause, -Reference)", "The old name of assertz/2.", |m, a| add(m, a, End::Back)),
    det("asserta(:Clause, -Reference)", "As asserta/1, with a Reference for erase/1 and clause/3.", |m, a| add(m, a, End::Front)),
    instruction("$clause_number(:Head, ?Body, -Number)", "As clause/2, with the Number of a reference to the clause.", |module, _| Instruction::Inspect { purpose: Purpose::Reference, module }),
    det("$referenced(+Reference, -Clause)", "Clause is `Head :- Body`, unless it has been erased.", referenced),
    det("$erase_clause(+Reference)", "Removes a clause.", erase),
];

fn clause_at(machine: &mut Machine, reference: Cell) -> Fallible<Option<Rc<Clause>>> {
    let number =
        machine.heap.unwrap(reference, Atom::new("$clause")).and_then(|[number]| number.as_small());
    let number = number.ok_or_else(|| Error::expected("db_reference", reference))?;
    Ok(machine.database.numbered(number as u64))
}

fn add(machine: &mut Machine, &[clause, reference, ..]: &Arguments, end: End) -> Fallible<bool> {
    if !reference.is_variable() {
        return Err(Error::Formal(machine.heap.term("uninstantiation_error", &[reference])));
    }
    let clause = assert(machine, clause, end)?;
    let number = machine.heap.integer(machine.database.number_for(&clause) as i64);
    let made = machine.heap.term("$clause", &[number]);
    machine.unify(reference, made)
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
