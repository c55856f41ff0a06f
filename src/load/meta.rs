//! Which arguments of a predicate are goals.
//!
//! A program says so with `meta_predicate/1`. The system says so in its signatures, where a `:`
//! marks an argument that is given the caller's module, and the rest tells what it holds:
//!
//! | Written | Holds |
//! |---|---|
//! | `:Goal`, or any name not listed here | a goal |
//! | `:Goal/2` | a goal that is called with two more arguments |
//! | `:Goal/N` | a goal that gets a number of arguments which the signature cannot tell |
//! | `:Grammar` | the body of a grammar rule |
//! | `:Clause`, and the other [`DATA`] | nothing that is called |

use std::sync::OnceLock;

use super::loader::qualified;
use crate::compile::Register;
use crate::machine::database::Definition;
use crate::prolog::LIBRARY;
use crate::syntax::{read_signature, signatures};
use crate::term::{Atom, Cell, Error, Fallible, Functor};
use crate::world::{Arguments, Builtin, Called, Machine, det};

const DATA: &[&str] = &[
    "Arguments",
    "Clause",
    "File",
    "Files",
    "Head",
    "Heads",
    "Indicator",
    "Indicators",
    "Name",
    "Options",
    "Predicates",
    "Term",
    "What",
];

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$declare_meta(:Head)", "Takes one head of meta_predicate/1.", declare),
    det("$takes_module(:Head)", "One of the arguments is given the caller's module.", takes_module),
    det("$called_arguments(:Head, -Pairs)", "Lists Position-Added, from 1, for the goals among the arguments. Added is a number or `//`.", list),
];

type Roles = Vec<(usize, Called)>;

/// The positions, from 0, of the arguments that a predicate calls, as a module sees it.
pub fn called_arguments(machine: &Machine, module: Atom, functor: Functor) -> Roles {
    static IN_FILE: [OnceLock<Vec<&str>>; LIBRARY.len()] = [const { OnceLock::new() }; _];
    if functor.arity() == 2 && matches!(functor.name().text(), "," | ";" | "->" | "*->") {
        return vec![(0, Called::Goal(0)), (1, Called::Goal(0))];
    }
    match machine.database.resolve(module, functor) {
        Definition::Clauses(id) if !machine.database.predicate(id).meta_arguments.is_empty() => {
            let declared = machine.world.ledger.meta_predicates.get(&id);
            declared.cloned().unwrap_or_default()
        }
        Definition::Builtin(index) => roles(machine.builtins[usize::from(index)].signature),
        Definition::Library(file) => {
            let with_goals =
                || signatures(LIBRARY[file].text).filter(|line| !roles(line).is_empty());
            let mut lines = IN_FILE[file].get_or_init(|| with_goals().collect()).iter();
            let is_own = |line: &&&str| {
                line.contains(functor.name().text()) && read_signature(line).0 == functor
            };
            lines.find(is_own).map_or(Vec::new(), |line| roles(line))
        }
        _ => Vec::new(),
    }
}

fn roles(signature: &str) -> Roles {
    let modes = signature.split(['(', ')']).nth(1).unwrap_or_default().split(',');
    let role = |(position, mode): (usize, &str)| {
        let name = mode.trim().strip_prefix(':').filter(|name| !DATA.contains(name))?;
        let called = match name.split_once('/') {
            Some((_, added)) => Called::Goal(added.parse().ok()?),
            None if name == "Grammar" => Called::Grammar,
            None => Called::Goal(0),
        };
        Some((position, called))
    };
    modes.enumerate().filter_map(role).collect()
}

fn declare(machine: &mut Machine, &[head, ..]: &Arguments) -> Fallible<bool> {
    let (module, head) = qualified(machine, head);
    let functor = machine.callable(head)?;
    let indicator = machine.heap.indicator(functor);
    let id = machine.database.predicate_id(module, machine.read_indicator(indicator)?);
    let (mut with_module, mut called) = (Vec::new(), Vec::new());
    for (position, mark) in machine.heap.arguments(head).enumerate() {
        match (mark.as_small(), mark.as_atom().map_or("", Atom::text)) {
            (Some(added @ 0..=9), _) => called.push((position, Called::Goal(added as usize))),
            (_, "^") => called.push((position, Called::Goal(0))),
            (_, "//") => called.push((position, Called::Grammar)),
            (_, ":") => {}
            (_, "+" | "-" | "?" | "*" | "@" | "++" | "--") => continue,
            _ => return Err(Error::Domain("meta_argument_specifier", mark)),
        }
        with_module.push(position as Register);
    }
    machine.world.ledger.meta_predicates.insert(id, called);
    machine.database.predicate_mut(id).meta_arguments = with_module;
    machine.database.links_are_stale = true;
    Ok(true)
}

fn takes_module(machine: &mut Machine, &[head, ..]: &Arguments) -> Fallible<bool> {
    let (module, head) = machine.in_module(head);
    let functor = machine.callable(head)?;
    let id = match machine.database.resolve(module, functor) {
        Definition::Clauses(id) => id,
        Definition::Library(file) => machine.load_library_predicate(file, functor),
        Definition::Builtin(index) => {
            return Ok(!read_signature(machine.builtins[usize::from(index)].signature)
                .1
                .is_empty());
        }
        Definition::None => return Ok(false),
    };
    Ok(!machine.database.predicate(id).meta_arguments.is_empty())
}

fn list(machine: &mut Machine, &[head, pairs, ..]: &Arguments) -> Fallible<bool> {
    let (module, head) = machine.in_module(head);
    let functor = machine.callable(head)?;
    let mut found = Vec::new();
    for (position, called) in called_arguments(machine, module, functor) {
        let added = match called {
            Called::Goal(added) => Cell::count(added),
            Called::Grammar => Cell::named("//"),
        };
        found.push(machine.heap.term("-", &[Cell::count(position + 1), added]));
    }
    let found = machine.heap.list(found);
    machine.unify(pairs, found)
}
