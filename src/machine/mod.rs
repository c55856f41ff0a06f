//! The machine that runs compiled clauses, and everything that it keeps between queries.

mod arguments;
mod arithmetic;
mod backtrace;
mod bags;
mod builtin;
mod calls;
mod code;
mod collect;
mod console;
pub mod database;
mod encodings;
mod exceptions;
mod intercept;
pub mod library;
mod limits;
mod link;
mod memory;
mod query;
mod report;
mod run;
mod search;
mod sources;
mod stacks;
pub mod streams;
mod structures;
mod unsupported;
mod wake;

use std::any::{Any, TypeId};
use std::rc::Rc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rustc_hash::FxHashMap;

pub use backtrace::{Activation, Backtrace};
pub use builtin::{Arguments, Builtin, det, instruction};
pub use console::{Console, SharedConsole};
pub use encodings::*;
pub use limits::Limits;
pub use query::{Query, Unfinished};
pub use report::{Event, Reporter};
pub use sources::{FileId, Source, SourceFile, find_source, source_candidates};
pub use unsupported::unsupported_feature;

use crate::compile::Address;
use crate::syntax::{Syntax, WriteOptions, write_term};
use crate::term::{Atom, Cell, Dialect, Heap, atoms};
use database::Database;
use stacks::Choice;
use streams::Streams;

/// A small term with shared parts can stand for an astronomically long text.
const MAX_REPEATED_SUBTERMS: usize = 20_000_000;

// Fixed layout, with the registers first, so that the run loop reaches them without an offset.
#[repr(C)]
pub struct Machine {
    registers: [Cell; 256],
    pub heap: Heap,
    pub database: Database,
    pub syntax: Syntax,
    pub streams: Streams,
    pub limits: Limits,
    /// Every text that has been consulted, indexed by [`FileId`].
    pub files: Vec<Rc<SourceFile>>,
    /// The module of the clause that called the running built-in.
    pub context_module: Atom,
    /// The flag `unknown` is `fail` rather than `error`.
    pub unknown_fails: bool,
    /// `halt/1` has named the exit status, so errors while loading do not change it.
    pub has_chosen_status: bool,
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
    functions: Vec<builtin::Function>,
    searches: Vec<search::Search>,
    bags: Vec<bags::Bag>,
    unfinished: Option<Unfinished>,
    reporter: Rc<dyn Reporter>,
    states: FxHashMap<TypeId, Box<dyn Any>>,
}

impl Machine {
    pub fn new(
        builtins: &[&'static [Builtin]],
        console: SharedConsole,
        reporter: Rc<dyn Reporter>,
        dialect: Dialect,
    ) -> Machine {
        let builtins: Vec<&'static Builtin> = builtins.iter().copied().flatten().collect();
        let mut database = Database::new(builtins);
        Machine {
            heap: Heap::new(dialect),
            syntax: Syntax::new(dialect),
            streams: Streams::new(console),
            limits: Limits::default(),
            files: Vec::new(),
            context_module: atoms::USER,
            unknown_fails: false,
            has_chosen_status: false,
            backtrace: None,
            random: Xoshiro256PlusPlus::seed_from_u64(rand::rng().random()),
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
            functions: database.builtins.iter().map(|builtin| builtin.function()).collect(),
            searches: Vec::new(),
            bags: Vec::new(),
            unfinished: None,
            reporter,
            states: FxHashMap::default(),
            database,
        }
    }

    /// Makes every later random choice repeatable.
    pub fn seed(&mut self, seed: u64) {
        self.random = Xoshiro256PlusPlus::seed_from_u64(seed);
    }

    /// The machine's one value of type `T`, so that a topic keeps its state in its own file.
    /// It must hold no [`Cell`] that points into the heap: store a `Record` instead.
    pub fn state<T: Default + 'static>(&mut self) -> &mut T {
        let state = self.states.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        state.downcast_mut().expect("states are keyed by their type")
    }

    /// Unifies two terms, in the form that a built-in returns.
    #[inline]
    pub fn unify(&mut self, left: Cell, right: Cell) -> crate::term::Fallible<bool> {
        Ok(self.heap.unify(left, right))
    }

    /// The text of a term, under the current operators. If it is too long to make, the text is
    /// `...` and the running built-in ends in an error.
    pub fn show(&mut self, term: Cell, options: &WriteOptions) -> String {
        if options.max_depth == 0
            && self.heap.unfolds_beyond(self.heap.deref(term), MAX_REPEATED_SUBTERMS)
        {
            self.schedule_resource_error("text_size");
            return "...".into();
        }
        write_term(&mut self.heap, term, &self.syntax, options)
    }

    pub fn report(&mut self, event: Event) -> Option<usize> {
        Rc::clone(&self.reporter).report(self, event)
    }
}
