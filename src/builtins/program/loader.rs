//! What has been consulted, and what is being consulted now.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::SystemTime;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compile::PredicateId;
use crate::machine::database::Clause;
use crate::machine::{Event, FileId, Machine, Source, SourceFile};
use crate::syntax::TextAs;
use crate::term::{Atom, Cell, Error, Fallible, Functor, atoms};

/// An index into [`Loader::units`].
pub type UnitId = usize;

/// A file or a named text, with all that it includes. Loading it again replaces its clauses.
pub struct Unit {
    /// The absolute path or the text's name. Each `[user]` is a new unit, and has none.
    pub key: Option<Atom>,
    /// The module that first asked for it.
    pub asker: Atom,
    /// The module that it declares.
    pub module: Option<Atom>,
    /// Its files, and when each had last been changed.
    pub stamps: Vec<(PathBuf, Option<SystemTime>)>,
}

/// A unit that is being read.
pub struct Load {
    pub unit: UnitId,
    /// Where its clauses go.
    pub module: Atom,
    /// The next place to read in the text, and in each that includes it. The innermost is last.
    pub places: Vec<Source>,
    /// The term that was read last.
    pub current: Option<Source>,
    /// When the texts run out, more is read from the console.
    pub is_typed: bool,
    pub checks_scattering: bool,
    pub previous: Option<PredicateId>,
    /// The first clause of each predicate so far, or `None` once it has been reported as scattered.
    pub seen: FxHashMap<PredicateId, Option<Source>>,
    pub refused: FxHashSet<Functor>,
    pub unsupported: Vec<&'static str>,
    /// Clauses from elsewhere that came after those that this load replaces.
    followers: Vec<Rc<Clause>>,
    /// The flag's value outside, if this is a module. As in SWI-Prolog, other files set it for good.
    pub double_quotes: Option<TextAs>,
}

#[derive(Default)]
pub struct Loader {
    pub units: Vec<Unit>,
    pub loads: Vec<Load>,
    pub owners: FxHashMap<FileId, UnitId>,
    /// The unit that defined each predicate. Another that has clauses for it replaces them all.
    pub homes: FxHashMap<PredicateId, UnitId>,
    /// Where the last load stopped, if it was cut short.
    unread: Option<Source>,
    /// The games that go when a file is consulted.
    pub stepping_aside: Vec<UnitId>,
}

impl Loader {
    pub fn unit_named(&self, key: Atom) -> Option<UnitId> {
        self.units.iter().position(|unit| unit.key == Some(key))
    }

    pub fn owner(&self, clause: &Clause) -> Option<UnitId> {
        self.owners.get(&clause.source?.file).copied()
    }
}

/// The innermost load.
pub fn load(machine: &mut Machine) -> Fallible<&mut Load> {
    let loads = &mut machine.state::<Loader>().loads;
    loads.last_mut().ok_or_else(|| Error::Existence("source_sink", Cell::named("loading")))
}

/// Makes a predicate belong to the unit that is being loaded, if it belongs to none.
pub fn claim(machine: &mut Machine, id: PredicateId) {
    let loader = machine.state::<Loader>();
    if let Some(load) = loader.loads.last() {
        loader.homes.entry(id).or_insert(load.unit);
    }
}

/// Starts a load with nothing to read yet, and removes what the unit held before.
pub fn begin(machine: &mut Machine, key: Option<Atom>, module: Atom) -> UnitId {
    let known = key.and_then(|key| machine.state::<Loader>().unit_named(key));
    let followers = known.map(|unit| unload(machine, unit)).unwrap_or_default();
    let loader = machine.state::<Loader>();
    let unit = known.unwrap_or_else(|| {
        loader.units.push(Unit { key, asker: module, module: None, stamps: Vec::new() });
        loader.units.len() - 1
    });
    loader.loads.push(Load {
        unit,
        module,
        places: Vec::new(),
        current: None,
        is_typed: key.is_none(),
        checks_scattering: true,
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
    let file = machine.files.len() as FileId;
    machine.files.push(Rc::new(text));
    let load = load(machine)?;
    load.places.push(Source { file, offset: 0 });
    let unit = load.unit;
    machine.state::<Loader>().owners.insert(file, unit);
    machine.report(Event::Opened { file });
    Ok(file)
}

/// Ends the innermost load, however it went.
pub fn end(machine: &mut Machine) {
    let Some(load) = machine.state::<Loader>().loads.pop() else { return };
    machine.state::<Loader>().unread = load.places.first().copied();
    machine.syntax.double_quotes = load.double_quotes.unwrap_or(machine.syntax.double_quotes);
    load.followers.iter().for_each(|clause| machine.database.move_to_back(clause));
}

/// Where the last load stopped, if a directive halted or was stopped. It tells only once.
pub fn unread(machine: &mut Machine) -> Option<Source> {
    machine.state::<Loader>().unread.take()
}

/// Removes a unit's clauses. Returns the other clauses that came after them in their predicates.
pub fn unload(machine: &mut Machine, unit: UnitId) -> Vec<Rc<Clause>> {
    let loader = machine.state::<Loader>();
    loader.units[unit].stamps.clear();
    let module = loader.units[unit].module.take();
    let mut followers = Vec::new();
    for id in machine.database.user_predicates() {
        let clauses = machine.database.predicate(id).clauses();
        let loader = machine.state::<Loader>();
        let is_own = |clause: &Rc<Clause>| loader.owner(clause) == Some(unit);
        let (own, later): (Vec<_>, Vec<_>) =
            clauses.into_iter().skip_while(|clause| !is_own(clause)).partition(is_own);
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
