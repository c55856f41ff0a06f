//! Starting and ending a load, and removing what an earlier one added.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::operators::{enter_scope, scope};
use crate::compile::PredicateId;
use crate::machine::database::Clause;
use crate::source::{FileId, Source, SourceFile};
use crate::term::{Atom, Cell, Error, Fallible, atoms};
use crate::world::{Event, Machine};
use crate::world::{Load, Unit, UnitId};

/// The innermost load.
pub fn load(machine: &mut Machine) -> Fallible<&mut Load> {
    let loads = &mut machine.world.ledger.loads;
    loads.last_mut().ok_or_else(|| Error::Existence("source_sink", Cell::named("loading")))
}

/// Makes a predicate belong to the unit that is being loaded, if it belongs to none.
pub fn claim(machine: &mut Machine, id: PredicateId) {
    let ledger = &mut machine.world.ledger;
    if let Some(load) = ledger.loads.last() {
        ledger.homes.entry(id).or_insert(load.unit);
    }
}

/// Starts a load with nothing to read yet, and removes what the unit held before.
pub fn begin(machine: &mut Machine, key: Option<Atom>, module: Atom) -> UnitId {
    machine.abolish_all_tables();
    let known = key.and_then(|key| machine.world.ledger.unit_named(key));
    let followers = known.map(|unit| unload(machine, unit)).unwrap_or_default();
    let outer_scope = scope(machine);
    // A file that is loaded into the module being read goes on with its operators.
    if machine.world.ledger.loads.last().is_none_or(|load| load.module != module) {
        enter_scope(machine, module);
    }
    let ledger = &mut machine.world.ledger;
    if known.is_some() {
        ledger.reloaded.get_or_insert(machine.world.files.len() as FileId);
    }
    let unit = known.unwrap_or_else(|| {
        ledger.units.push(Unit { key, asker: module, module: None, stamps: Vec::new() });
        ledger.units.len() - 1
    });
    ledger.loads.push(Load {
        unit,
        outer_scope,
        module,
        places: Vec::new(),
        current: None,
        is_typed: key.is_none(),
        checks_scattering: true,
        is_aside: false,
        previous: None,
        seen: FxHashMap::default(),
        refused: FxHashSet::default(),
        unsupported: Vec::new(),
        followers,
        double_quotes: None,
    });
    unit
}

/// Makes a text the next to be read.
pub fn enter(machine: &mut Machine, text: SourceFile) -> Fallible<FileId> {
    machine.reserve(text.text.len())?;
    // Texts are kept for messages, so consulting in an endless loop must reach the limit.
    machine.database.bytes += text.text.len();
    let file = machine.world.files.len() as FileId;
    machine.world.files.push(Rc::new(text));
    let load = load(machine)?;
    load.places.push(Source { file, offset: 0 });
    let unit = load.unit;
    machine.world.ledger.owners.insert(file, unit);
    machine.report(Event::Opened { file });
    Ok(file)
}

/// Ends the innermost load, however it went.
pub fn end(machine: &mut Machine) {
    let Some(load) = machine.world.ledger.loads.pop() else { return };
    enter_scope(machine, load.outer_scope);
    machine.world.ledger.unread = load.places.first().copied();
    machine.world.syntax.double_quotes =
        load.double_quotes.unwrap_or(machine.world.syntax.double_quotes);
    load.followers.iter().for_each(|clause| machine.database.move_to_back(clause));
    // A directive may have filled a table before all the clauses had been read.
    machine.abolish_all_tables();
}

/// Where the last load stopped, if a directive halted or was stopped. It tells only once.
pub fn unread(machine: &mut Machine) -> Option<Source> {
    machine.world.ledger.unread.take()
}

/// Removes a unit's clauses. Returns the other clauses that came after them in their predicates.
pub fn unload(machine: &mut Machine, unit: UnitId) -> Vec<Rc<Clause>> {
    let ledger = &mut machine.world.ledger;
    ledger.units[unit].stamps.clear();
    let module = ledger.units[unit].module.take();
    ledger.local_operators.retain(|other, _| Some(*other) != module);
    let mut followers = Vec::new();
    for id in machine.database.user_predicates() {
        let clauses = machine.database.predicate(id).clauses();
        let ledger = &mut machine.world.ledger;
        let is_own = |clause: &Rc<Clause>| ledger.owner(clause) == Some(unit);
        let (mut own, later): (Vec<_>, Vec<_>) =
            clauses.into_iter().skip_while(|clause| !is_own(clause)).partition(is_own);
        if !own.is_empty() && later.len() == 1 {
            own.extend(ledger.last_resorts.remove(&id));
        }
        own.iter().for_each(|clause| machine.database.erase(clause));
        let predicate = machine.database.predicate_mut(id);
        predicate.is_exported &= Some(predicate.module) != module;
        if predicate.is_dynamic() || predicate.is_multifile {
            followers.extend(later);
        } else if !own.is_empty() {
            machine.database.abolish(id);
        }
    }
    followers
}

/// Reports `name(arguments..., Source)`.
pub fn report_at(machine: &mut Machine, name: &str, arguments: &[Cell], source: Option<Source>) {
    let source = Source::optional_term(source, &mut machine.heap);
    let message = machine.heap.term(name, &[arguments, &[source]].concat());
    machine.report(Event::Message(message));
}

/// Splits an argument that the library received as `Module:Term`.
pub fn qualified(machine: &Machine, term: Cell) -> (Atom, Cell) {
    machine.heap.strip_module(atoms::USER, term)
}
