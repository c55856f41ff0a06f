//! Modules, their exports and imports, and the games, which are modules that give way.

use super::loader::{load, qualified, report_at, unload};
use crate::compile::{PredicateId, is_system_module};
use crate::machine::database::Definition;
use crate::prolog::{Import, is_library};
use crate::source::Source;
use crate::syntax::TextAs;
use crate::term::{Atom, Cell, Error, Fallible};
use crate::world::{Arguments, Builtin, Event, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$start_module(+Module)", "Sends the rest of the file's clauses to Module.", start_module),
    det("$set_source_module(+Module)", "Sends the next clauses to Module, which the file does not declare as its own.", set_source_module),
    det("$export(:Indicator)", "Adds a predicate to its module's exports.", export),
    det("$exports(+Module, -Indicators)", "Lists a module's exports.", exports),
    det("$check_exports(+Module, +Source)", "Reports each export that has no definition.", check_exports),
    det("$import(:Indicator, +Into, +Name)", "Lets the module Into call a predicate, as Name.", import),
    det("$open_library(+Name)", "Brings in a library's operators, and its predicates if they wait for that. Fails if there is none.", open_library),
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
    Ok(true)
}

fn set_source_module(machine: &mut Machine, &[name, ..]: &Arguments) -> Fallible<bool> {
    load(machine)?.module = machine.atom(name)?;
    Ok(true)
}

fn predicate_named(machine: &mut Machine, indicator: Cell) -> Fallible<PredicateId> {
    let (module, indicator) = qualified(machine, indicator);
    let functor = machine.read_indicator(indicator)?;
    Ok(machine.database.predicate_id(module, functor))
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

fn import(machine: &mut Machine, &[indicator, into, name, ..]: &Arguments) -> Fallible<bool> {
    let origin = predicate_named(machine, indicator)?;
    machine.database.import(machine.atom(into)?, machine.atom(name)?, origin);
    Ok(true)
}

fn open_library(machine: &mut Machine, &[name, ..]: &Arguments) -> Fallible<bool> {
    let name = machine.atom(name)?.text();
    if let Some(import) = Import::named(name) {
        machine.world.syntax.operators.define_rows(import.operators);
        machine.database.offer(import);
    }
    Ok(is_library(name))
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
