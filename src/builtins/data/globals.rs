//! Values that outlive backtracking: global variables and flags.

use crate::term::{Attributes, Cell, Error, Fallible, Kind, Record, Tag};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("nb_setval(+Name, +Value)", "Gives the global variable a copy of Value, for good.", nb_setval),
    det("b_setval(+Name, +Value)", "Gives the global variable this Value, until backtracking.", b_setval),
    det("nb_getval(+Name, -Value)", "Value is the value of the global variable.", getval),
    det("b_getval(+Name, -Value)", "The same as nb_getval/2.", getval),
    det("nb_delete(+Name)", "Removes the global variable.", nb_delete),
    det("$global_names(-Names)", "Names lists the global variables that have a value.", global_names),
    det("get_flag(+Key, -Value)", "Value is what flag/3 holds under Key, which is 0 at first.", get_flag),
    det("set_flag(+Key, +Value)", "Sets what flag/3 holds under Key to a number or an atom.", set_flag),
    det("$flag_keys(-Keys)", "Keys lists the flags that have been set.", flag_keys),
    det("$key(+Term, -Key)", "Key is what counts of Term as a key: its name and arity.", key_of),
];

/// The address of the cell that holds a global variable's value, or [`Cell::NONE`]. The next cell
/// is `[]` until `b_setval/2` has been used on it.
fn slot(machine: &mut Machine, name: Cell) -> Fallible<usize> {
    let name = machine.atom(name)?;
    if let Some(&holder) = machine.globals.get(&name) {
        return Ok(holder.address());
    }
    let template = machine.heap.cons(Cell::NIL, Cell::NIL);
    let holder = machine.lasting_copy(template);
    machine.heap.cells[holder.address()] = Cell::NONE;
    machine.globals.insert(name, holder);
    Ok(holder.address())
}

fn nb_setval(machine: &mut Machine, &[name, value, ..]: &Arguments) -> Fallible<bool> {
    machine.reserve_copy(value)?;
    let mut slot = slot(machine, name)?;
    if machine.heap.cells[slot + 1] != Cell::NIL {
        // Backtracking would put an older value back in this cell, so the variable moves to another.
        machine.globals.remove(&machine.atom(name)?);
        slot = self::slot(machine, name)?;
    }
    machine.heap.cells[slot] = machine.lasting_copy(value);
    Ok(true)
}

fn b_setval(machine: &mut Machine, &[name, value, ..]: &Arguments) -> Fallible<bool> {
    let slot = slot(machine, name)?;
    machine.heap.assign(slot, value);
    machine.heap.cells[slot + 1] = Cell::ZERO;
    Ok(true)
}

fn getval(machine: &mut Machine, &[name, value, ..]: &Arguments) -> Fallible<bool> {
    let holder = machine.globals.get(&machine.atom(name)?);
    match holder.map_or(Cell::NONE, |holder| machine.heap.at(holder.address())) {
        Cell::NONE => Err(Error::Existence("variable", name)),
        held => machine.unify(value, held),
    }
}

fn nb_delete(machine: &mut Machine, &[name, ..]: &Arguments) -> Fallible<bool> {
    machine.globals.remove(&machine.atom(name)?);
    Ok(true)
}

fn global_names(machine: &mut Machine, &[list, ..]: &Arguments) -> Fallible<bool> {
    let names: Vec<Cell> = (machine.globals.iter())
        .filter(|(_, holder)| machine.heap.at(holder.address()) != Cell::NONE)
        .map(|(&name, _)| Cell::atom(name))
        .collect();
    let names = machine.heap.list(names);
    machine.unify(list, names)
}

/// An atom, a small integer, or the header of a compound term.
fn key(machine: &Machine, term: Cell) -> Fallible<Cell> {
    match (term.tag(), machine.heap.functor(term)) {
        (Tag::Int | Tag::Atom, _) => Ok(term),
        (_, Some(functor)) => Ok(functor.cell()),
        _ => Err(Error::expected("key", term)),
    }
}

fn key_term(machine: &mut Machine, key: Cell) -> Cell {
    if key.is(Tag::Header) { machine.heap.skeleton(key.as_header()) } else { key }
}

fn key_of(machine: &mut Machine, &[term, result, ..]: &Arguments) -> Fallible<bool> {
    let general = key_term(machine, key(machine, term)?);
    machine.unify(result, general)
}

fn get_flag(machine: &mut Machine, &[name, value, ..]: &Arguments) -> Fallible<bool> {
    let key = key(machine, name)?;
    let stored = machine.world.flags.get(&key).cloned();
    let held = stored.map_or(Cell::ZERO, |record| machine.heap.load(&record));
    machine.unify(value, held)
}

fn set_flag(machine: &mut Machine, &[name, value, ..]: &Arguments) -> Fallible<bool> {
    let key = key(machine, name)?;
    if matches!(machine.heap.kind(value), Kind::Variable | Kind::Compound | Kind::String) {
        return Err(Error::expected("flag_value", value));
    }
    let record = machine.heap.record(value, Attributes::Drop);
    let flags = &mut machine.world.flags;
    let is_new = flags.insert(key, record).is_none();
    let bytes = 2 * flags.capacity() * size_of::<(Cell, Record)>();
    if is_new {
        machine.reserve(bytes)?;
    }
    Ok(true)
}

fn flag_keys(machine: &mut Machine, &[list, ..]: &Arguments) -> Fallible<bool> {
    let keys: Vec<Cell> = machine.world.flags.keys().copied().collect();
    let terms: Vec<Cell> = keys.into_iter().map(|key| key_term(machine, key)).collect();
    let terms = machine.heap.list(terms);
    machine.unify(list, terms)
}
