//! The work that constraint propagation has yet to do.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::term::{Atom, Cell};

/// It is empty between built-ins, and is kept only so that its room can be used again.
pub struct Agenda {
    /// The module of a constrained variable's attribute.
    pub attribute: Atom,
    /// The name of a link in a chain of attributes.
    pub link: Atom,
    /// For each variable that got a value, the propagators that waited for it, and the value.
    pub fixed: Vec<(Cell, Cell)>,
    /// The propagators that must run, in one queue for each cost, cheapest first.
    pub queues: [VecDeque<Cell>; 3],
    /// How many propagators have run.
    pub steps: u64,
    /// How often each variable with a huge domain has been narrowed.
    pub changes: FxHashMap<Cell, u32>,
    /// The variable, coefficient and bounds of each unknown in the sum that is being narrowed.
    pub unknowns: Vec<(Cell, i64, i64, i64)>,
}

impl Agenda {
    #[cold]
    pub fn new(attribute: &str) -> Box<Agenda> {
        Box::new(Agenda {
            attribute: Atom::new(attribute),
            link: Atom::new("att"),
            fixed: Vec::new(),
            queues: Default::default(),
            steps: 0,
            changes: FxHashMap::default(),
            unknowns: Vec::new(),
        })
    }
}
