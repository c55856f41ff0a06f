//! Runs propagators until none has anything left to do.
//!
//! A propagator is the term `'$clpfd'(Rule, IsQueued, Argument, ...)`. Its rule is overwritten,
//! until backtracking, once it can prune no more. `IsQueued` is 0 between built-ins.

use super::propagators::Rule;
use super::store::{Event, Narrowed, Store};
use crate::term::{Cell, Functor, Tag};

/// How many propagators run between two looks at Ctrl-C and the limits.
pub const STEPS_BETWEEN_CHECKS: u64 = 1024;

/// Where a propagator's own arguments start, counted from its header.
const FIRST_ARGUMENT: usize = 3;

impl Store<'_> {
    /// Makes a propagator that watches those of its arguments that are variables, and runs soon.
    pub fn post(&mut self, rule: Rule, arguments: &[Cell]) -> Narrowed {
        self.post_watching(rule, arguments, arguments).map(drop)
    }

    pub fn new_propagator(&mut self, rule: Rule, arguments: &[Cell]) -> Cell {
        let heap = &mut self.machine.heap;
        let header = Functor::new(self.name, FIRST_ARGUMENT - 1 + arguments.len());
        let propagator = header.at(heap.top());
        heap.cells.extend_from_slice(&[header.cell(), Cell::count(rule as usize), Cell::ZERO]);
        for &argument in arguments {
            heap.cells.push(heap.deref(argument));
        }
        propagator
    }

    pub fn post_watching(
        &mut self,
        rule: Rule,
        arguments: &[Cell],
        watched: &[Cell],
    ) -> Narrowed<Cell> {
        for &term in watched {
            self.admit(term)?;
        }
        let propagator = self.new_propagator(rule, arguments);
        for &term in watched {
            rule.events().iter().for_each(|&event| self.watch(term, event, propagator));
        }
        self.enqueue(propagator);
        Ok(propagator)
    }

    #[inline(always)]
    pub fn rule(&self, propagator: Cell) -> Rule {
        Rule::numbered(self.heap().cells[propagator.address() + 1].as_count())
    }

    #[inline(always)]
    pub fn set_rule(&mut self, propagator: Cell, rule: Rule) {
        self.machine.heap.assign(propagator.address() + 1, Cell::count(rule as usize));
    }

    /// Stops a propagator whose constraint holds whatever values are chosen.
    #[inline(always)]
    pub fn retire(&mut self, propagator: Cell) {
        self.set_rule(propagator, Rule::Retired);
    }

    pub fn is_alive(&self, propagator: Cell) -> bool {
        self.rule(propagator) != Rule::Retired
    }

    /// The addresses of a propagator's own arguments.
    #[inline(always)]
    pub fn slots(&self, propagator: Cell) -> std::ops::Range<usize> {
        propagator.address() + FIRST_ARGUMENT..self.heap().slots(propagator).end
    }

    /// A propagator's first arguments, dereferenced.
    #[inline(always)]
    pub fn arguments<const N: usize>(&self, propagator: Cell) -> [Cell; N] {
        let mut arguments = [Cell::NIL; N];
        let first = propagator.address() + FIRST_ARGUMENT;
        for (argument, &cell) in arguments.iter_mut().zip(&self.heap().cells[first..first + N]) {
            *argument = self.deref(cell);
        }
        arguments
    }

    /// The arguments of a structure, which is how a propagator holds a list.
    pub fn items(&self, structure: Cell) -> Vec<Cell> {
        self.heap().arguments(structure).collect()
    }

    /// How many watchers a variable has. As in SWI-Prolog, those that have retired count too.
    pub fn degree(&self, term: Cell) -> usize {
        let Some(place) = self.place(self.deref(term)) else { return 0 };
        let length = |event| self.heap().skip_list(self.watchers(place.state, event)).0;
        Event::ALL.into_iter().map(length).sum()
    }

    /// The propagators of a variable that can still prune, each once, newest first for each event.
    pub fn propagators(&self, term: Cell) -> Vec<Cell> {
        let Some(place) = self.place(self.deref(term)) else { return Vec::new() };
        let listed = |event| self.heap().list_items(self.watchers(place.state, event)).0;
        let mut seen = rustc_hash::FxHashSet::default();
        let all = Event::ALL.into_iter().flat_map(listed);
        let can_prune = |propagator| match self.rule(propagator) {
            // These have done their work once either variable is known, but do not retire.
            Rule::Differs | Rule::DistanceDiffers => {
                self.arguments::<2>(propagator).iter().all(|term| term.is_variable())
            }
            rule => rule != Rule::Retired,
        };
        all.filter(|&propagator| can_prune(propagator) && seen.insert(propagator)).collect()
    }

    #[inline(always)]
    pub fn enqueue(&mut self, propagator: Cell) {
        let address = propagator.address();
        if let [rule, is_queued] = &mut self.machine.heap.cells[address + 1..address + 3]
            && *rule != Cell::ZERO
            && *is_queued == Cell::ZERO
        {
            *is_queued = Cell::count(1);
            self.agenda.queues[Rule::numbered(rule.as_count()).cost()].push_back(propagator);
        }
    }

    #[inline(always)]
    pub fn wake(&mut self, mut watchers: Cell) {
        while watchers.is(Tag::List) {
            let cell = &self.heap().cells[watchers.address()..watchers.address() + 2];
            let propagator = cell[0];
            watchers = cell[1];
            self.enqueue(propagator);
        }
    }

    #[inline(always)]
    fn set_queued(&mut self, propagator: Cell, is_queued: bool) {
        self.machine.heap.cells[propagator.address() + 2] = Cell::count(is_queued.into());
    }

    pub fn propagate(&mut self) -> Narrowed {
        loop {
            while let Some((mut watchers, value)) = self.agenda.fixed.pop() {
                while watchers.is(Tag::List) {
                    let cell = &self.heap().cells[watchers.address()..watchers.address() + 2];
                    let propagator = cell[0];
                    watchers = cell[1];
                    self.react(propagator, value)?;
                }
            }
            let Some(propagator) =
                self.agenda.queues.iter_mut().find_map(|queue| queue.pop_front())
            else {
                return Ok(());
            };
            // A propagator's own changes wake it again, unless one run does all that it can do.
            let rule = self.rule(propagator);
            self.set_queued(propagator, rule.is_idempotent());
            let narrowed = self.run(rule, propagator);
            if rule.is_idempotent() {
                self.set_queued(propagator, false);
            }
            narrowed?;
            self.agenda.steps += 1;
            if self.agenda.steps.is_multiple_of(STEPS_BETWEEN_CHECKS) {
                self.check_limits()?;
            }
        }
    }

    #[cold]
    pub fn check_limits(&mut self) -> Narrowed {
        let bytes = size_of_val(self.heap().cells.as_slice());
        let within_limits =
            self.machine.limits.check_clock().and_then(|()| self.machine.reserve(bytes));
        self.checked(within_limits)
    }

    #[inline]
    pub fn clear_agenda(&mut self) {
        while let Some(propagator) =
            self.agenda.queues.iter_mut().find_map(|queue| queue.pop_back())
        {
            self.set_queued(propagator, false);
        }
        self.agenda.fixed.clear();
        self.agenda.steps = 0;
        if !self.agenda.changes.is_empty() {
            self.agenda.changes.clear();
            // Clearing takes time in proportion to the room, so little of it is kept.
            self.agenda.changes.shrink_to(16);
        }
    }
}
