//! What a running program has around it besides terms and clauses: its streams, its operators,
//! the texts that it was loaded from, and the lasting state of the built-ins.

mod agenda;
pub mod debugger;
mod ledger;
mod report;
mod stream_input;
mod stream_terms;
pub mod tables;
mod text;
mod unsupported;

use std::rc::Rc;
use std::time::Duration;

pub use agenda::Agenda;
pub use ledger::{Called, Ledger, Load, Unit, UnitId};
pub use report::{Event, Reporter};
use rustc_hash::FxHashMap;
pub use text::Text;
pub use unsupported::{is_in_swi_prolog, unsupported_feature, unsupported_library};

use crate::host::Host;
pub use crate::machine::{Arguments, det, instruction};
use crate::source::SourceFile;
use crate::streams::{SharedConsole, Streams};
use crate::syntax::{Syntax, WriteOptions, write_term};
use crate::term::{Atom, Cell, Dialect, Record};

/// The machine as every built-in and tool meets it.
pub type Machine = crate::machine::Machine<World>;
pub type Builtin = crate::machine::Builtin<World>;

/// No field may hold a [`Cell`] that points into the heap, since the collector does not look here.
pub struct World {
    pub syntax: Syntax,
    pub streams: Streams,
    /// Every text that has been consulted, indexed by `FileId`.
    pub files: Vec<Rc<SourceFile>>,
    pub ledger: Ledger,
    pub tables: tables::Tables,
    pub clocks: Clocks,
    /// Made when the first constraint is posted.
    pub agenda: Option<Box<Agenda>>,
    pub debugger: debugger::Debugger,
    /// The values of `flag/3`, by an atom, a small integer or a compound term's header.
    pub flags: FxHashMap<Cell, Record>,
    /// How many numbers `'$unique_number'/1` has given out.
    pub numbers_given: usize,
    /// Where each character starts in the long atoms that were last indexed, so that a loop over
    /// one takes linear time. An atom that is all ASCII needs no table.
    pub indexed_atoms: Vec<(Atom, Option<Rc<[usize]>>)>,
    /// `halt/1` has named the exit status, so errors while loading do not change it.
    pub has_chosen_status: bool,
    /// The `max_depth` of the flag `answer_write_options`. With 0, answers are shown whole.
    pub answer_depth: usize,
    pub reporter: Rc<dyn Reporter>,
}

#[derive(Default)]
pub struct Clocks {
    /// When the machine was made, which `statistics/2` counts from.
    pub started: Duration,
    /// The readings last given for the keys that also tell the time since then.
    pub last_readings: [u64; 3],
    /// The alarms of the enclosing calls of `call_with_time_limit/2`.
    pub outer_alarms: Vec<Option<Duration>>,
}

impl World {
    pub fn new(
        host: &dyn Host,
        console: SharedConsole,
        reporter: Rc<dyn Reporter>,
        dialect: Dialect,
    ) -> World {
        World {
            syntax: Syntax::new(dialect),
            streams: Streams::new(console),
            files: Vec::new(),
            ledger: Ledger::default(),
            tables: tables::Tables::default(),
            clocks: Clocks { started: host.now(), ..Clocks::default() },
            agenda: None,
            debugger: Default::default(),
            flags: FxHashMap::default(),
            numbers_given: 0,
            indexed_atoms: Vec::new(),
            has_chosen_status: false,
            answer_depth: 0,
            reporter,
        }
    }
}

impl Machine {
    /// The text of a term for a message, which is cut short if it is too long to make.
    pub fn show(&mut self, term: Cell, options: &WriteOptions) -> String {
        write_term(&mut self.heap, term, &self.world.syntax, options)
    }

    pub fn report(&mut self, event: Event) -> Option<usize> {
        Rc::clone(&self.world.reporter).report(self, event)
    }
}
