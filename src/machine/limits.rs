//! The one check, made every few thousand calls, that serves Ctrl-C, the limits and the collectors.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::Machine;
use super::stacks::read_header;
use crate::compile::Instruction;
use crate::term::{Atom, Cell, Error, Fallible, Stop};

const CALLS_BETWEEN_CHECKS: u32 = 4096;
/// The least that the heap grows between collections. It is small, to stay in the cache.
const MIN_GROWTH_CELLS: usize = 1 << 18;
/// Code is reclaimed once this many instructions have been installed.
const MIN_CODE_GROWTH: usize = 1 << 14;
/// What clean-ups may still take after the time is up.
const GRACE: Duration = Duration::from_millis(100);
/// What queries may still use once clauses and atoms alone have filled the memory.
const RESERVE_BYTES: usize = 8 << 20;
/// How much clauses and atoms may grow again after filling it, so that the prompt still works.
const SLACK_BYTES: usize = 256 << 10;

pub struct Limits {
    /// The most bytes for stacks, heap, clauses and atoms together.
    pub memory: usize,
    /// When the running query stops with [`Stop::TimeLimit`].
    pub deadline: Option<Instant>,
    /// When to throw `time_limit_exceeded`, which a program can catch.
    pub alarm: Option<Instant>,
    /// Set from anywhere, a signal handler included, to stop the query with [`Stop::Interrupt`].
    pub interrupt: Arc<AtomicBool>,
    /// Collect after this many calls, however little garbage there is. It tests the collector.
    pub forced_collection: Option<u32>,
    /// The heap size at which to collect.
    collect_at: usize,
    /// Bytes put outside the heap since the last check.
    stored: usize,
    calls: u64,
    /// The memory of clauses and atoms when it last ran out.
    lasting_at_overflow: usize,
}

impl Default for Limits {
    fn default() -> Limits {
        let forced =
            std::env::var("TAROLOGIC_COLLECT_EVERY").ok().filter(|_| cfg!(debug_assertions));
        Limits {
            memory: 1 << 30,
            deadline: None,
            alarm: None,
            interrupt: Arc::default(),
            forced_collection: forced.and_then(|calls| calls.parse().ok()),
            collect_at: MIN_GROWTH_CELLS,
            stored: 0,
            calls: 1,
            lasting_at_overflow: 0,
        }
    }
}

impl Limits {
    #[inline(always)]
    pub(super) fn is_due(&self, heap_top: usize) -> bool {
        heap_top > self.collect_at || self.interrupt.load(Ordering::Relaxed)
    }
}

impl Machine {
    /// How many calls have been made, not counting built-ins that run inline.
    pub fn inferences(&self) -> u64 {
        self.limits.calls - u64::from(self.fuel)
    }

    /// Counts bytes put outside the heap, so that a few large terms cannot slip past the limit.
    #[inline]
    pub fn note_stored(&mut self, bytes: usize) {
        self.limits.stored += bytes;
        if self.limits.stored > MIN_GROWTH_CELLS * size_of::<Cell>() {
            self.check_limits_soon();
        }
    }

    /// Makes the next call check the limits.
    pub fn check_limits_soon(&mut self) {
        self.refuel(1);
    }

    /// Makes the next call collect the heap's garbage.
    pub fn collect_soon(&mut self) {
        self.limits.collect_at = 0;
        self.check_limits_soon();
    }

    fn refuel(&mut self, fuel: u32) {
        self.limits.calls = self.inferences() + u64::from(fuel);
        self.fuel = fuel;
    }

    /// The bytes that count toward the memory limit.
    pub fn memory_used(&self) -> usize {
        self.working_memory() + self.lasting_memory()
    }

    fn working_memory(&self) -> usize {
        self.collectable_memory()
            + self.stack_top() * size_of::<Cell>()
            + size_of_val(self.choices.as_slice())
            + size_of_val(self.searches.as_slice())
            + self.bags.last().map_or(0, |bag| bag.total_bytes())
    }

    fn collectable_memory(&self) -> usize {
        size_of_val(self.heap.cells.as_slice()) + size_of_val(self.heap.trail.as_slice())
    }

    /// The part of the memory that backtracking does not give back.
    fn lasting_memory(&self) -> usize {
        self.database.bytes
            + Atom::table_bytes()
            + self.code.instructions.len() * size_of::<Instruction>()
    }

    /// How many bytes the stacks and the heap may hold.
    fn working_room(&self) -> usize {
        let limit = self.limits.memory;
        limit.saturating_sub(self.lasting_memory()).max(RESERVE_BYTES.min(limit))
    }

    /// Refuses at once a term or text of `bytes` that could never fit. A built-in asks before
    /// it builds something whose size the user chose.
    pub fn reserve(&self, bytes: usize) -> Fallible<()> {
        let fits = bytes.saturating_add(self.lasting_memory())
            <= self.limits.memory.saturating_add(RESERVE_BYTES);
        if fits { Ok(()) } else { Err(Error::Resource("memory")) }
    }

    /// Runs at a call, when only its `arity` arguments are in the registers.
    pub(super) fn check_limits(&mut self, arity: usize) -> Fallible<()> {
        // The call is made again, so it must not count twice or stop here again.
        self.limits.calls -= 1;
        self.refuel(1 + self.limits.forced_collection.unwrap_or(CALLS_BETWEEN_CHECKS).max(1));
        self.limits.stored = 0;
        if self.database.links_are_stale {
            self.refresh_links();
        }
        if self.limits.interrupt.swap(false, Ordering::Relaxed) {
            return Err(Error::Stop(Stop::Interrupt));
        }
        if self.limits.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            self.limits.deadline = Some(Instant::now() + GRACE);
            return Err(Error::Stop(Stop::TimeLimit));
        }
        if self.limits.alarm.take_if(|alarm| Instant::now() > *alarm).is_some() {
            return Err(Error::Ball(Cell::named("time_limit_exceeded")));
        }
        if self.code.installed > MIN_CODE_GROWTH + self.code.block_count() + self.stack_top() {
            self.reclaim_code();
        }
        if self.lasting_memory()
            > self.limits.memory.max(self.limits.lasting_at_overflow + SLACK_BYTES)
        {
            return Err(Error::Resource("memory"));
        }
        self.collect_if_due(arity)
    }

    fn collect_if_due(&mut self, arity: usize) -> Fallible<()> {
        // Forcing a collection of a large heap every few calls would never end.
        let is_forced =
            self.limits.forced_collection.is_some() && self.heap.top() + self.stack_top() < 20_000;
        let room = self.working_room();
        if !is_forced && self.working_memory() <= room && self.heap.top() <= self.limits.collect_at
        {
            return Ok(());
        }
        // Going on with almost no room would mean collecting all the time.
        let most = room - room / 8;
        if self.working_memory() - self.collectable_memory() <= most {
            self.collect_garbage(arity);
            self.plan_next_collection();
        }
        if self.working_memory() > most { Err(Error::Resource("memory")) } else { Ok(()) }
    }

    /// The work of a collection grows with what is live, so the pause between them does too.
    fn plan_next_collection(&mut self) {
        let live = self.heap.top() + self.stack_top() + self.heap.trail.len();
        self.limits.collect_at = self.heap.top() + MIN_GROWTH_CELLS.max(3 * live);
    }

    fn reclaim_code(&mut self) {
        // Any integer on the stack might be a frame's header. Mistaking one only keeps some code.
        let integers =
            self.stack[..self.stack_top()].iter().filter(|cell| cell.as_small().is_some());
        let in_use = (integers.map(|&header| read_header(header).1))
            .chain(self.choices.iter().map(|choice| choice.alternative))
            .chain([self.pc]);
        self.code.reclaim(in_use);
    }

    /// Gives memory back to the system after an overflow has been unwound.
    pub(super) fn release_memory(&mut self) {
        self.limits.lasting_at_overflow = self.lasting_memory();
        self.drop_finished_searches();
        self.stack.truncate(self.stack_top());
        self.stack.shrink_to_fit();
        self.make_room(self.stack_top());
        self.heap.cells.shrink_to_fit();
        self.heap.trail.shrink_to_fit();
        self.choices.shrink_to_fit();
        self.searches.shrink_to_fit();
        self.plan_next_collection();
    }
}
