//! The machine that runs compiled clauses, and everything that it keeps between queries.

mod arguments;
mod arithmetic;
mod backtrace;
mod bags;
mod bodies;
mod builtin;
mod calls;
mod chains;
mod code;
mod collect;
mod continuation;
mod counting;
pub mod database;
mod exceptions;
mod intercept;
pub mod library;
mod limits;
mod link;
mod memory;
mod query;
mod run;
mod search;
mod stacks;
mod steps;
mod structures;
mod switch;
mod wake;

use std::rc::Rc;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

pub use backtrace::{Activation, Backtrace};
pub use builtin::{Arguments, Builtin, det, instruction};
pub use continuation::Frame;
pub use limits::{Limits, MAX_MEMORY};
pub use query::{Progress, Query, Unfinished};

use crate::compile::Address;
use crate::host::Host;
use crate::term::{Atom, Cell, Dialect, Heap, atoms};
use database::Database;
use stacks::Stacks;

// The layout is fixed, with the registers first, so that the run loop reaches them without an offset.
#[repr(C)]
pub struct Machine<W: 'static> {
    /// The arguments of the current call, and the variables of the running clause.
    registers: [Cell; 256],
    pub heap: Heap,
    stacks: Stacks,
    position: Position,
    pub limits: Limits,
    pub database: Database,
    code: code::Code<W>,
    bodies: bodies::Bodies,
    pub builtins: Vec<&'static Builtin<W>>,
    interception: intercept::Interception,
    /// The module of the clause that called the running built-in.
    pub context_module: Atom,
    /// Where the last error that no `catch/3` of the user's caught was raised, or where the last
    /// query was stopped.
    pub backtrace: Option<Backtrace>,
    /// For each global variable, a reference to the heap cell that holds its value.
    pub globals: FxHashMap<Atom, Cell>,
    pub random: Xoshiro256PlusPlus,
    pub host: Rc<dyn Host>,
    /// Hears that an exception, or the end of a query, has gone back to the choice point at this index.
    pub on_unwinding: fn(&mut Machine<W>, usize),
    /// What the built-ins work on besides terms and clauses. The machine never looks inside.
    pub world: W,
}

/// How far the machine has come in the code.
#[derive(Default)]
struct Position {
    /// Where to go on, while the run loop is not running.
    pc: Address,
    /// The last `Execute` instruction.
    call_site: Address,
    /// How many choice points there were when the current predicate was called.
    entry_mark: usize,
    /// Whether the running chains look for woken goals.
    is_watchful: bool,
    /// Why the run loop is about to stop.
    exit: Option<run::Exit>,
}

impl<W> Machine<W> {
    pub fn new(
        builtins: Vec<&'static Builtin<W>>,
        dialect: Dialect,
        host: Rc<dyn Host>,
        world: W,
    ) -> Machine<W> {
        let mut database = Database::new(&builtins);
        Machine {
            registers: [Cell::NIL; 256],
            heap: Heap::new(dialect),
            stacks: Stacks::default(),
            position: Position::default(),
            limits: Limits::new(host.clone()),
            code: code::Code::new(&mut database),
            database,
            bodies: bodies::Bodies::default(),
            builtins,
            interception: intercept::Interception::Off,
            context_module: atoms::USER,
            backtrace: None,
            globals: FxHashMap::default(),
            random: Xoshiro256PlusPlus::seed_from_u64(host.entropy()),
            host,
            on_unwinding: |_, _| {},
            world,
        }
    }

    /// Makes every later random choice repeatable.
    pub fn seed(&mut self, seed: u64) {
        self.random = Xoshiro256PlusPlus::seed_from_u64(seed);
    }

    /// Unifies two terms, in the form that a built-in returns.
    #[inline]
    pub fn unify(&mut self, left: Cell, right: Cell) -> crate::term::Fallible<bool> {
        Ok(self.heap.unify(left, right))
    }
}
