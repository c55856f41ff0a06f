//! The machine that runs compiled clauses, and everything that it keeps between queries.

mod arguments;
mod arithmetic;
mod backtrace;
mod bags;
mod builtin;
mod calls;
mod code;
mod collect;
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
mod structures;
mod wake;

use std::rc::Rc;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

pub use backtrace::{Activation, Backtrace};
pub use builtin::{Arguments, Builtin, det, instruction};
pub use limits::Limits;
pub use query::{Query, Unfinished};

use crate::compile::Address;
use crate::host::Host;
use crate::term::{Atom, Cell, Dialect, Heap, atoms};
use database::Database;
use stacks::Choice;

// Fixed layout, with the registers first, so that the run loop reaches them without an offset.
#[repr(C)]
pub struct Machine<W: 'static> {
    registers: [Cell; 256],
    pub heap: Heap,
    pub database: Database,
    pub limits: Limits,
    /// The module of the clause that called the running built-in.
    pub context_module: Atom,
    /// Where the last error that no `catch/3` of the user's caught was raised.
    pub backtrace: Option<Backtrace>,
    pub random: Xoshiro256PlusPlus,
    /// For each global variable, a reference to the heap cell that holds its value.
    pub globals: FxHashMap<Atom, Cell>,

    /// Frames, and the arguments that choice points have saved. Every cell is a valid term.
    stack: Vec<Cell>,
    /// Just past the newest frame.
    frame: usize,
    /// The stack below this belongs to choice points.
    protected: usize,
    choices: Vec<Choice>,
    /// Backtracking keeps the heap below this. A choice point learns so when it becomes the newest.
    lasting_top: usize,
    /// How many choice points there were when the current predicate was called.
    entry_mark: usize,
    /// One more than the index of the newest clean-up's choice point, or 0.
    cleanup_level: usize,
    /// The next argument of the structure being read, or 0 if it is being built.
    next_argument: usize,
    /// Where to go on, while the run loop is not running.
    pc: Address,
    /// The last `Execute` instruction.
    call_site: Address,
    /// Calls left until the limits are next checked.
    fuel: u32,
    /// Whether any attributed variable may exist.
    has_attributes: bool,
    interception: intercept::Interception,

    code: code::Code,
    functions: Vec<builtin::Function<W>>,
    pub builtins: Vec<&'static Builtin<W>>,
    searches: Vec<search::Search>,
    bags: Vec<bags::Bag>,
    unfinished: Option<Unfinished>,
    pub host: Rc<dyn Host>,
    /// What the built-ins work on besides terms and clauses. The machine never looks inside.
    pub world: W,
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
            heap: Heap::new(dialect),
            limits: Limits::new(&*host),
            context_module: atoms::USER,
            backtrace: None,
            random: Xoshiro256PlusPlus::seed_from_u64(host.entropy()),
            globals: FxHashMap::default(),
            registers: [Cell::NIL; 256],
            stack: Vec::new(),
            frame: 0,
            protected: 0,
            choices: Vec::new(),
            lasting_top: 0,
            entry_mark: 0,
            cleanup_level: 0,
            next_argument: 0,
            pc: 0,
            call_site: 0,
            fuel: 1,
            has_attributes: false,
            interception: intercept::Interception::Off,
            code: code::Code::new(&mut database),
            functions: builtins.iter().map(|builtin| builtin.function()).collect(),
            searches: Vec::new(),
            bags: Vec::new(),
            unfinished: None,
            builtins,
            host,
            world,
            database,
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
