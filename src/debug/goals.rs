//! What kind of predicate a goal calls, and how to call it without being intercepted.

use crate::compile::{PredicateId, is_system_module};
use crate::machine::database::Definition;
use crate::prolog::LIBRARY;
use crate::term::{Attributes, Cell, Fallible, atoms};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$goal_kind(+Goal, -Kind)", "Kind is clauses(Head) or `tabled` for the user's, `meta` if Goal takes goals or clauses, or else `plain`.", goal_kind),
    det("$library_of(+Goal, -Name)", "Goal calls a predicate of this file of the library.", library_of),
    det("$compound_global(+Name, -Value)", "The global variable exists, and holds a compound term.", compound_global),
    det("$cell_count(+Term, -Count)", "Count tells how much memory a copy of Term takes.", cell_count),
    det("$pass(+Goal)", "Lets the call of Goal that follows run as usual.", pass),
    det("$intercept(+Boolean)", "Sends the user's calls to '$trace'/1, or no longer.", intercept),
    det("$pause_interception", "Lets all calls run as usual, and fails if they did already.", |m, _| Ok(m.pause_interception())),
];

/// What `Module:Goal` calls.
fn definition(machine: &Machine, goal: Cell) -> Definition {
    let (module, goal) = machine.in_module(goal);
    let functor = machine.heap.functor(goal);
    functor.map_or(Definition::None, |functor| machine.database.resolve(module, functor))
}

/// The predicate that a goal calls, if it is the user's.
pub fn own_predicate(machine: &Machine, goal: Cell) -> Option<PredicateId> {
    let Definition::Clauses(id) = definition(machine, goal) else { return None };
    (!is_system_module(machine.database.predicate(id).module)).then_some(id)
}

/// Whether a goal calls a predicate of the system's that has a `:` argument.
pub fn is_meta(machine: &mut Machine, goal: Cell) -> bool {
    match (definition(machine, goal), machine.heap.functor(machine.in_module(goal).1)) {
        (Definition::Builtin(index), _) => {
            machine.builtins[usize::from(index)].signature.contains(':')
        }
        (Definition::Library(file), Some(functor)) => {
            let id = machine.load_library_predicate(file, functor);
            !machine.database.predicate(id).meta_arguments.is_empty()
        }
        _ => false,
    }
}

fn goal_kind(machine: &mut Machine, &[goal, kind, ..]: &Arguments) -> Fallible<bool> {
    let found = match own_predicate(machine, goal) {
        Some(id) if machine.database.predicate(id).redirect.is_some() => Cell::named("tabled"),
        Some(id) => {
            let head = head_for(machine, id, goal);
            machine.heap.term("clauses", &[head])
        }
        None => Cell::named(if is_meta(machine, goal) { "meta" } else { "plain" }),
    };
    machine.unify(kind, found)
}

/// The goal as its clauses receive it: a meta-predicate is told the caller's module.
fn head_for(machine: &mut Machine, id: PredicateId, goal: Cell) -> Cell {
    let (module, mut head) = machine.in_module(goal);
    let predicate = machine.database.predicate(id);
    if !predicate.meta_arguments.is_empty() {
        let mut arguments: Vec<Cell> = machine.heap.arguments(head).collect();
        for &position in &predicate.meta_arguments {
            let argument = &mut arguments[usize::from(position)];
            let (module, plain) = machine.heap.strip_module(module, *argument);
            *argument = machine.heap.compound(atoms::COLON, &[Cell::atom(module), plain]);
        }
        head = machine.heap.compound(predicate.functor.name(), &arguments);
    }
    machine.heap.compound(atoms::COLON, &[Cell::atom(module), head])
}

/// The name of the library's file that defines what a goal calls.
pub fn library(machine: &Machine, goal: Cell) -> Option<&'static str> {
    let Definition::Library(file) = definition(machine, goal) else { return None };
    Some(LIBRARY[file].name)
}

fn library_of(machine: &mut Machine, &[goal, name, ..]: &Arguments) -> Fallible<bool> {
    library(machine, goal).map_or(Ok(false), |found| machine.unify(name, Cell::named(found)))
}

fn compound_global(machine: &mut Machine, &[name, value, ..]: &Arguments) -> Fallible<bool> {
    let holder = machine.globals.get(&machine.atom(name)?);
    let held = holder.map(|holder| machine.heap.at(holder.address()));
    held.filter(|held| held.is_compound()).map_or(Ok(false), |held| machine.unify(value, held))
}

fn cell_count(machine: &mut Machine, &[term, count, ..]: &Arguments) -> Fallible<bool> {
    let cells = machine.heap.record(term, Attributes::Drop).cells().len();
    machine.unify(count, Cell::count(cells))
}

fn pass(machine: &mut Machine, &[goal, ..]: &Arguments) -> Fallible<bool> {
    let (module, goal) = machine.in_module(goal);
    if let Some(functor) = machine.heap.functor(goal) {
        machine.pass_next_call(module, functor);
    }
    Ok(true)
}

fn intercept(machine: &mut Machine, &[is_on, ..]: &Arguments) -> Fallible<bool> {
    machine.intercept_calls(is_on == Cell::atom(atoms::TRUE));
    Ok(true)
}
