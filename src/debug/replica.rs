//! Runs a goal in a replica, a throw-away copy of the machine, so that it has no side effects. It has
//! the same clauses and global variables, but no files and no input, and its output goes nowhere.

use std::cell::{Cell as Mutable, RefCell};
use std::io;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::diagnostics::Messages;
use crate::host::{Entry, File, Host, Mode};
use crate::machine::Unfinished;
use crate::machine::database::{End, Origin};
use crate::source::Source;
use crate::streams::Console;
use crate::term::{Atom, Attributes, Cell, Error, Fallible, Stop, atoms};
use crate::world::{Arguments, Builtin, Machine, World, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$in_replica(+Changes, +Goal, ?Result)", "Runs Goal once in a copy where each `Source-Clauses` replaces a clause, and binds only Result.", in_replica),
];

/// A larger database takes too long to copy.
const MAX_DATABASE_BYTES: usize = 32 << 20;
/// What a replica may use besides its database.
const MEMORY: usize = 64 << 20;
/// The Prolog code that runs there counts its steps. This ends a loop inside the library,
/// and is longer for a build that is not optimised.
const TIME: Duration = Duration::from_secs(if cfg!(debug_assertions) { 30 } else { 2 });
/// The search for a mistake itself runs in a replica, and starts one for each repair.
const MAX_NESTING: usize = 2;

/// All that a replica has around it. It notes when the program wants something from outside,
/// since the run then no longer shows what the real one would do.
#[derive(Clone)]
struct Enclosure {
    real: Rc<dyn Host>,
    has_refused: Rc<Mutable<bool>>,
}

impl Enclosure {
    fn refuse<T>(&self) -> io::Result<T> {
        self.has_refused.set(true);
        Err(io::ErrorKind::PermissionDenied.into())
    }
}

impl Host for Enclosure {
    fn now(&self) -> Duration {
        self.real.now()
    }

    fn stopwatch(&self) -> Duration {
        self.real.cpu_time()
    }

    /// Nothing could stop such work once it had started.
    fn run_aside(&self, _: Box<dyn FnOnce() + Send>) {
        self.has_refused.set(true);
    }

    fn interrupt(&self) -> Arc<AtomicBool> {
        self.real.interrupt()
    }

    fn open(&self, _: &Path, _: Mode) -> io::Result<Box<dyn File>> {
        self.refuse()
    }

    fn inspect(&self, _: &Path) -> io::Result<Entry> {
        self.refuse()
    }
}

impl Console for Enclosure {
    fn read_line(&mut self, _: &str) -> io::Result<Option<String>> {
        self.refuse()
    }
}

fn in_replica(machine: &mut Machine, &[changes, goal, result, ..]: &Arguments) -> Fallible<bool> {
    match run(machine, [changes, goal, result], machine.limits.time_left())? {
        Some(found) => machine.unify(result, found),
        None => Ok(false),
    }
}

/// A copy of `result` as the first answer of `goal` leaves it. The goal runs in the system's module.
pub fn run(
    machine: &mut Machine,
    [changes, goal, result]: [Cell; 3],
    most_time: Duration,
) -> Fallible<Option<Cell>> {
    let nesting = machine.world.debugger.replica_nesting;
    if nesting == MAX_NESTING || machine.database.bytes > MAX_DATABASE_BYTES {
        return Ok(None);
    }
    let enclosure = Enclosure { real: machine.host.clone(), has_refused: Rc::default() };
    let mut copy = copy_of(machine, &enclosure);
    let goal = after_setting_globals(machine, goal);
    let parts = machine.heap.term("parts", &[changes, goal, result]);
    let parts = copy.heap.load(&machine.heap.record(parts, Attributes::Keep));
    let [changes, goal, result] = [0, 1, 2].map(|index| copy.heap.argument(parts, index));
    if apply(&mut copy, changes).is_none() {
        return Ok(None);
    }
    // The outer one of two has the time for several inner ones.
    copy.set_time_limit(Some(most_time.min(TIME * (MAX_NESTING - nesting) as u32)));
    let goal = copy.in_system(goal);
    let mut query = copy.start(goal, result);
    match copy.next_answer(&mut query) {
        Ok(true) if !enclosure.has_refused.get() => {
            let found = copy.heap.record(copy.kept(&query), Attributes::Drop);
            Ok(Some(machine.heap.load(&found)))
        }
        Err(Unfinished::Stopped(Stop::Interrupt)) => Err(Error::Stop(Stop::Interrupt)),
        _ => Ok(None),
    }
}

fn copy_of(machine: &Machine, enclosure: &Enclosure) -> Box<Machine> {
    let (real, dialect) = (&machine.world, machine.heap.dialect);
    let console = Rc::new(RefCell::new(enclosure.clone()));
    let mut world = World::new(enclosure, console, Rc::new(Messages::default()), dialect);
    world.syntax = real.syntax.clone();
    world.files = real.files.clone();
    world.flags = real.flags.clone();
    world.numbers_given = real.numbers_given;
    world.ledger.meta_predicates = real.ledger.meta_predicates.clone();
    world.tables.declarations = real.tables.declarations.clone();
    world.debugger.replica_nesting = real.debugger.replica_nesting + 1;
    let mut copy =
        Machine::new(machine.builtins.clone(), dialect, Rc::new(enclosure.clone()), world);
    copy.database = machine.database.copy();
    copy.random = machine.random.clone();
    copy.limits.memory = copy.database.bytes + Atom::table_bytes() + MEMORY;
    Box::new(copy)
}

fn after_setting_globals(machine: &mut Machine, mut goal: Cell) -> Cell {
    let Machine { heap, globals, .. } = machine;
    for (&name, holder) in globals.iter().filter(|global| !global.0.text().starts_with('$')) {
        let value = heap.at(holder.address());
        if value != Cell::NONE {
            let setting = heap.term("nb_setval", &[Cell::atom(name), value]);
            goal = heap.compound(atoms::COMMA, &[setting, goal]);
        }
    }
    goal
}

/// Puts the new clauses where the old one stood.
fn apply(machine: &mut Machine, changes: Cell) -> Option<()> {
    let Machine { heap, database, .. } = machine;
    for change in heap.list_items(changes).0 {
        let source = Some(Source::from_term(heap, heap.argument(change, 0))?);
        let siblings = (database.predicates().map(|(_, predicate)| predicate.clauses()))
            .find(|clauses| clauses.iter().any(|clause| clause.source == source))?;
        let mut from_old = siblings.iter().skip_while(|clause| clause.source != source);
        let old = from_old.next()?;
        database.erase(old);
        for new in heap.list_items(heap.argument(change, 1)).0 {
            database.add(heap, old.module, new, End::Back, Origin::Loaded(source)).ok()?;
        }
        from_old.for_each(|later| database.move_to_back(later));
    }
    Some(())
}
