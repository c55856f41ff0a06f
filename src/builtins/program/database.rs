//! Adding, reading and removing clauses.

use std::rc::Rc;

use crate::compile::{Instruction, Purpose};
use crate::load::{claim, may_define, store};
use crate::machine::database::{Clause, End, Origin, is_protected};
use crate::term::{Atom, Cell, Error, Fallible, atoms};
use crate::world::{Arguments, Builtin, Machine, det, instruction};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("assertz(:Clause)", "Adds Clause after the others of its predicate.", |m, a| assert(m, a[0], End::Back).map(|_| true)),
    det("assert(:Clause)", "The old name of assertz/1.", |m, a| assert(m, a[0], End::Back).map(|_| true)),
    det("asserta(:Clause)", "Adds Clause before the others of its predicate.", |m, a| assert(m, a[0], End::Front).map(|_| true)),
    instruction("clause(:Head, ?Body)", "`Head :- Body` is a clause. A fact has the body `true`.", |module, _| Instruction::Inspect { purpose: Purpose::Clause, module }),
    instruction("retract(:Clause)", "Removes a clause that unifies with Clause, and the next on backtracking.", |module, _| Instruction::Inspect { purpose: Purpose::Retract, module }),
    instruction("$clause(:Head, ?Body, -Origin)", "As clause/2, for any predicate of the user's. Origin is the body's module, `:`, and the source or `none`.", |module, _| Instruction::Inspect { purpose: Purpose::Source, module }),
    det("retractall(:Head)", "Removes every clause whose head unifies with Head. An unknown predicate becomes dynamic.", retract_all),
    det("abolish(:Indicator)", "Removes the predicate Name/Arity, with all its clauses and declarations.", abolish),
    det("dynamic(:Indicators)", "Lets the program change the clauses of these predicates.", |m, a| declare(m, a[0], Declaration::Dynamic)),
    det("discontiguous(:Indicators)", "Lets the clauses of these predicates lie apart in a file.", |m, a| declare(m, a[0], Declaration::Discontiguous)),
    det("multifile(:Indicators)", "Lets several files add clauses to these predicates.", |m, a| declare(m, a[0], Declaration::Multifile)),
];

pub fn assert(machine: &mut Machine, clause: Cell, end: End) -> Fallible<Rc<Clause>> {
    machine.reserve_copy(clause)?;
    machine.drop_finished_searches();
    let before = machine.database.bytes;
    let added = store(machine, machine.context_module, clause, end, Origin::Asserted)?;
    machine.note_stored(machine.database.bytes.saturating_sub(before));
    Ok(added)
}

fn retract_all(machine: &mut Machine, &[head, ..]: &Arguments) -> Fallible<bool> {
    let (module, head) = machine.in_module(head);
    let functor = machine.callable(head)?;
    machine.drop_finished_searches();
    let Machine { heap, database, .. } = machine;
    let id = database.modifiable(heap, module, functor)?;
    let mut found = database.find(id, heap, &heap.cells[heap.slots(head)]);
    let mut matching = Vec::new();
    while let Some(clause) = found.take_next() {
        let top = heap.top();
        let [stored, _] = clause.load(heap);
        if heap.tentatively(|heap| heap.unify(head, stored)) {
            matching.push(clause);
        }
        heap.cells.truncate(top);
    }
    // While a cursor holds the list of clauses, it cannot be trimmed in place.
    drop(found);
    matching.iter().for_each(|clause| database.erase(clause));
    Ok(true)
}

fn abolish(machine: &mut Machine, &[indicator, ..]: &Arguments) -> Fallible<bool> {
    let (module, indicator) = machine.in_module(indicator);
    if let Some([_, arity]) = machine.heap.unwrap(indicator, atoms::SLASH)
        && arity.as_small().is_some_and(|arity| arity < 0)
    {
        return Err(Error::Domain("not_less_than_zero", arity));
    }
    let functor = machine.read_indicator(indicator)?;
    let id = machine.database.defined_in(module, functor);
    let is_static = id.is_some_and(|id| !machine.database.predicate(id).is_dynamic());
    if is_protected(functor) || is_static && machine.heap.dialect.checks_strictly() {
        return Err(Error::Permission("modify", "static_procedure", indicator));
    }
    id.into_iter().for_each(|id| machine.database.abolish(id));
    Ok(true)
}

#[derive(Clone, Copy)]
enum Declaration {
    Dynamic,
    Discontiguous,
    Multifile,
}

/// Takes one indicator, a list or a conjunction, with a module or `as Options` at any level.
fn declare(machine: &mut Machine, indicators: Cell, declaration: Declaration) -> Fallible<bool> {
    if machine.heap.is_cyclic(indicators) {
        return Err(Error::Representation("acyclic_term"));
    }
    let mut pending = vec![(machine.context_module, indicators)];
    while let Some((module, term)) = pending.pop() {
        let heap = &machine.heap;
        let (module, term) = heap.strip_module(module, term);
        if let Some((first, rest)) =
            heap.as_cons(term).or(heap.unwrap(term, atoms::COMMA).map(Into::into))
        {
            pending.extend([(module, rest), (module, first)]);
        } else if let Some([inner, _]) = heap.unwrap(term, Atom::new("as")) {
            pending.push((module, inner));
        } else if term != Cell::NIL {
            let functor = machine.read_indicator(term)?;
            if !may_define(machine, module, functor) {
                continue;
            }
            let Machine { heap, database, .. } = machine;
            let id = match declaration {
                Declaration::Dynamic => database.make_dynamic(heap, module, functor)?,
                _ => database.declare(heap, module, functor)?,
            };
            let predicate = database.predicate_mut(id);
            predicate.is_discontiguous |= matches!(declaration, Declaration::Discontiguous);
            predicate.is_multifile |= matches!(declaration, Declaration::Multifile);
            claim(machine, id);
        }
    }
    Ok(true)
}
