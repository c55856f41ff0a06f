//! Making a predicate tabled, and forgetting its tables.
//!
//! A tabled predicate keeps its own name and clauses, so `listing/1` and messages need not know.
//! Its calls are redirected to a *wrapper*, which reaches the clauses through an *alias*. Both have
//! the predicate's name, in hidden modules.

use crate::load::qualified;
use crate::machine::database::{End, Origin, is_protected};
use crate::term::{Attributes, Cell, Error, Fallible, Tag};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("abolish_all_tables", "Forgets every answer that tabled predicates have found.", abolish_all),
    det("$declare_table(:Head, +Declaration, +Wrapper, +AliasModule)", "Sends the calls of Head to the clause Wrapper.", declare),
    det("$undeclare_table(:Head)", "Lets the calls of Head go to its clauses again.", undeclare),
    det("$table_declaration(:Head, -Declaration)", "What table/1 was told, if Head is tabled.", declaration),
    det("$tabled_calls(-Pairs)", "Lists Table-Call for each table.", tabled_calls),
    det("$abolish_tables(+Tables)", "Forgets tables that have just been listed.", abolish_listed),
];

fn abolish_all(machine: &mut Machine, _: &Arguments) -> Fallible<bool> {
    machine.abolish_all_tables();
    Ok(true)
}

fn declare(
    machine: &mut Machine,
    &[head, declaration, clause, alias_module, ..]: &Arguments,
) -> Fallible<bool> {
    let (module, head) = qualified(machine, head);
    let (functor, alias_module) = (machine.callable(head)?, machine.atom(alias_module)?);
    if is_protected(functor) {
        return Err(Error::Permission(
            "modify",
            "static_procedure",
            machine.heap.indicator(functor),
        ));
    }
    let (wrapper_module, clause) = qualified(machine, clause);
    let Machine { database, heap, world, .. } = machine;
    let alias = database.declare(heap, alias_module, functor)?;
    let wrapper = database.predicate_id(wrapper_module, functor);
    database.abolish(wrapper);
    database.add(heap, wrapper_module, clause, End::Back, Origin::Loaded(None))?;
    let tabled = database.predicate_id(module, functor);
    database.predicate_mut(tabled).redirect = Some(wrapper);
    database.predicate_mut(alias).redirect = Some(tabled);
    database.links_are_stale = true;
    world.tables.declarations.insert(tabled, heap.record(declaration, Attributes::Drop));
    Ok(true)
}

fn undeclare(machine: &mut Machine, &[head, ..]: &Arguments) -> Fallible<bool> {
    let (module, head) = qualified(machine, head);
    let id = machine.database.predicate_id(module, machine.callable(head)?);
    machine.database.predicate_mut(id).redirect = None;
    machine.database.links_are_stale = true;
    machine.world.tables.declarations.remove(&id);
    Ok(true)
}

fn declaration(machine: &mut Machine, &[head, declaration, ..]: &Arguments) -> Fallible<bool> {
    let (module, head) = qualified(machine, head);
    let id = machine.database.predicate_id(module, machine.callable(head)?);
    let is_tabled = machine.database.predicate(id).redirect.is_some();
    let found = machine.world.tables.declarations.get(&id).filter(|_| is_tabled);
    let found = found.map(|record| machine.heap.load(record));
    Ok(found.is_some_and(|found| machine.heap.unify(declaration, found)))
}

fn tabled_calls(machine: &mut Machine, &[list, ..]: &Arguments) -> Fallible<bool> {
    let Machine { heap, world, .. } = machine;
    let mut calls: Vec<Cell> = world.tables.entries.keys().copied().collect();
    calls.sort_by_cached_key(|call| call.address());
    for call in &mut calls {
        let loaded = world.tables.terms.load(heap, &[*call]);
        *call = heap.term("-", &[Cell::count(call.address()), heap.at(loaded)]);
    }
    let pairs = heap.list(calls);
    machine.unify(list, pairs)
}

fn abolish_listed(machine: &mut Machine, &[list, ..]: &Arguments) -> Fallible<bool> {
    for table in machine.list(list)? {
        machine.world.tables.abolish(Cell::pointer(Tag::Structure, table.as_count()));
    }
    machine.release_table_terms();
    Ok(true)
}
