//! Modules, their exports and imports, and the games, which are modules that give way.

use std::path::Path;

use super::imports::predicate_named;
use super::loader::{load, report_at, unload};
use super::operators::{define_operator, enter_scope};
use crate::compile::{PredicateId, is_system_module};
use crate::machine::database::Definition;
use crate::prolog::{Import, is_library};
use crate::source::Source;
use crate::syntax::{TextAs, operator_rows};
use crate::term::{Atom, Cell, Error, Fallible};
use crate::world::{Arguments, Builtin, Event, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$start_module(+Module)", "Sends the rest of the file's clauses to Module.", start_module),
    det("$set_source_module(+Module)", "Sends the next clauses to Module, which the file does not declare as its own.", set_source_module),
    det("$export(:Indicator)", "Adds a predicate to its module's exports.", export),
    det("$exports(+Module, -Indicators)", "Lists a module's exports.", exports),
    det("$check_exports(+Module, +Source)", "Reports each export that has no definition.", check_exports),
    det("$claim_module(?Module)", "Raises an error if another file is this module. An unnamed one is called after its file.", claim_module),
    det("context_module(-Module)", "Module is the one that the calling clause belongs to.", |m, a| m.unify(a[0], Cell::atom(m.context_module))),
    det("$is_library(+Name)", "The library is built in.", |machine, a| Ok(is_library(machine.atom(a[0])?.text()))),
    det("$open_library(+Name, +Into)", "Brings in a library's operators, and its predicates if they wait for that.", open_library),
    det("$mark_game(+Name, +Mode)", "Makes a text that has been loaded give way to the user's files.", mark_game),
];

fn start_module(machine: &mut Machine, &[name, ..]: &Arguments) -> Fallible<bool> {
    let module = machine.atom(name)?;
    if is_system_module(module) {
        return Err(Error::Permission("create", "module", name));
    }
    let default = TextAs::named(machine.heap.dialect.double_quotes()).unwrap_or(TextAs::Codes);
    let outside = std::mem::replace(&mut machine.world.syntax.double_quotes, default);
    let load = load(machine)?;
    load.double_quotes.get_or_insert(outside);
    load.module = module;
    let unit = load.unit;
    machine.world.ledger.units[unit].module = Some(module);
    enter_scope(machine, module);
    Ok(true)
}

fn set_source_module(machine: &mut Machine, &[name, ..]: &Arguments) -> Fallible<bool> {
    load(machine)?.module = machine.atom(name)?;
    Ok(true)
}

fn export(machine: &mut Machine, &[indicator, ..]: &Arguments) -> Fallible<bool> {
    let id = predicate_named(machine, indicator)?;
    machine.database.predicate_mut(id).is_exported = true;
    Ok(true)
}

fn exported(machine: &Machine, module: Atom) -> Vec<PredicateId> {
    let all = machine.database.predicates();
    all.filter(|(_, predicate)| predicate.is_exported && predicate.module == module)
        .map(|(id, _)| id)
        .collect()
}

fn exports(machine: &mut Machine, &[module, list, ..]: &Arguments) -> Fallible<bool> {
    let indicators: Vec<Cell> = (exported(machine, machine.atom(module)?).into_iter())
        .map(|id| machine.heap.indicator(machine.database.predicate(id).functor))
        .collect();
    let indicators = machine.heap.list(indicators);
    machine.unify(list, indicators)
}

fn check_exports(machine: &mut Machine, &[module, source, ..]: &Arguments) -> Fallible<bool> {
    let (module, source) = (machine.atom(module)?, Source::from_term(&machine.heap, source));
    for id in exported(machine, module) {
        let functor = machine.database.predicate(id).functor;
        if machine.database.resolve(module, functor) == Definition::None {
            let indicator = machine.heap.indicator(functor);
            report_at(machine, "undefined_export", &[indicator], source);
        }
    }
    Ok(true)
}

fn open_library(machine: &mut Machine, &[name, into, ..]: &Arguments) -> Fallible<bool> {
    if let Some(import) = Import::named(machine.atom(name)?.text()) {
        for (name, operator) in operator_rows(import.operators) {
            define_operator(machine, into.as_atom(), name, operator);
        }
        machine.database.offer(import);
    }
    Ok(true)
}

fn claim_module(machine: &mut Machine, &[name, ..]: &Arguments) -> Fallible<bool> {
    let own = load(machine)?.unit;
    let units = &machine.world.ledger.units;
    let stem = || Path::new(units[own].key?.text()).file_stem()?.to_str().map(Atom::new);
    let Some(module) = name.as_atom().or_else(|| stem().filter(|_| name.is_variable())) else {
        return Ok(true);
    };
    match (0..units.len()).find(|&unit| unit != own && units[unit].module == Some(module)) {
        // The user's own copy of a game takes its place.
        Some(other) if machine.database.games.contains(&module) => _ = unload(machine, other),
        Some(other) => {
            let cause = format!(
                "{} is that module already",
                units[other].key.map_or("another file", Atom::text)
            );
            let parts = [Cell::named("redefine"), Cell::named("module"), Cell::atom(module)];
            return Err(Error::Because(
                machine.heap.term("permission_error", &parts),
                Atom::new(&cause),
            ));
        }
        None => {}
    }
    machine.unify(name, Cell::atom(module))
}

fn mark_game(machine: &mut Machine, &[name, mode, ..]: &Arguments) -> Fallible<bool> {
    let name = machine.atom(name)?;
    let ledger = &mut machine.world.ledger;
    let Some(unit) = ledger.unit_named(name) else { return Ok(false) };
    if mode == Cell::named("step_aside") {
        ledger.stepping_aside.push(unit);
    }
    let module = ledger.units[unit].module;
    machine.database.games.extend(module);
    Ok(true)
}

/// Removes every trace of the games that were to step aside.
pub fn remove_games(machine: &mut Machine) {
    let games = std::mem::take(&mut machine.world.ledger.stepping_aside);
    for &unit in &games {
        let module = machine.world.ledger.units[unit].module;
        unload(machine, unit);
        for id in machine.database.user_predicates() {
            if Some(machine.database.predicate(id).module) == module {
                machine.database.abolish(id);
            }
        }
    }
    if !games.is_empty() {
        machine.database.games.clear();
        machine.report(Event::Message(Cell::named("games_stepped_aside")));
    }
}
