//! The one check, made every few thousand calls, that serves Ctrl-C, the limits and the collectors.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::TryRecvError;
use std::time::Duration;

use super::Machine;
use super::memory::{MIN_ATOM_GROWTH_BYTES, MIN_GROWTH_CELLS};
use super::stacks::read_header;
use crate::host::Host;
use crate::term::{Cell, Error, Fallible, Stop};

/// Code is reclaimed once this many instructions have been installed.
const MIN_CODE_GROWTH: usize = 1 << 14;
/// What clean-ups may still take after the time is up.
const GRACE: Duration = Duration::from_millis(100);

/// The highest that the memory limit can be set. A browser gives 4 GiB in all, and that must also
/// hold a built-in's working copies, and the holes that growing areas leave.
pub const MAX_MEMORY: usize = if cfg!(target_family = "wasm") { 256 << 20 } else { usize::MAX / 2 };
const DEFAULT_MEMORY: usize = if cfg!(target_family = "wasm") { MAX_MEMORY } else { 1 << 30 };

pub struct Limits {
    /// The most bytes for stacks, heap, clauses and atoms together.
    pub memory: usize,
    /// When, on the host's stopwatch, the running query stops with [`Stop::TimeLimit`].
    deadline: Option<Duration>,
    /// When, by the host's calendar clock, to throw `time_limit_exceeded`, which a program can catch.
    pub alarm: Option<Duration>,
    /// The count of inferences at which to throw `inference_limit_exceeded`.
    pub most_calls: u64,
    /// Set from anywhere to stop the query with [`Stop::Interrupt`].
    pub interrupt: Arc<AtomicBool>,
    pub calls_between_checks: u32,
    /// Collect after this many calls, however little garbage there is. It tests the collector.
    pub forced_collection: Option<u32>,
    /// The heap size at which to collect.
    pub(super) collect_at: usize,
    /// The size of the atom table at which to collect that.
    pub(super) collect_atoms_at: usize,
    /// Bytes put outside the heap since the last check.
    pub(super) stored: usize,
    calls: u64,
    /// Calls left until the limits are next checked.
    pub(super) fuel: u32,
    /// The exception that is being unwound is a lack of memory.
    pub(super) has_overflowed: bool,
    host: Rc<dyn Host>,
    /// The memory of clauses and atoms when it last ran out.
    pub(super) lasting_at_overflow: usize,
}

impl Limits {
    pub(super) fn new(host: Rc<dyn Host>) -> Limits {
        let forced = host.variable("TAROLOGIC_COLLECT_EVERY").filter(|_| cfg!(debug_assertions));
        Limits {
            memory: DEFAULT_MEMORY,
            deadline: None,
            alarm: None,
            interrupt: host.interrupt(),
            calls_between_checks: 4096,
            forced_collection: forced.and_then(|calls| calls.parse().ok()),
            collect_at: MIN_GROWTH_CELLS,
            collect_atoms_at: MIN_ATOM_GROWTH_BYTES,
            most_calls: u64::MAX,
            stored: 0,
            calls: 1,
            fuel: 1,
            has_overflowed: false,
            lasting_at_overflow: 0,
            host,
        }
    }

    /// Raises Ctrl-C, or a time limit that has passed.
    pub fn check_clock(&self) -> Fallible<()> {
        if self.interrupt.load(Ordering::Relaxed) {
            Err(Error::Stop(Stop::Interrupt))
        } else if self.deadline.is_some_and(|deadline| self.host.stopwatch() > deadline) {
            Err(Error::Stop(Stop::TimeLimit))
        } else if self.alarm.is_some_and(|alarm| self.host.now() > alarm) {
            Err(Error::Ball(Cell::named("time_limit_exceeded")))
        } else {
            Ok(())
        }
    }

    pub fn time_left(&self) -> Duration {
        self.deadline.map_or(Duration::MAX, |end| end.saturating_sub(self.host.stopwatch()))
    }

    /// Notes that an error is being thrown, so that its cause does not also stop the clean-ups.
    pub(super) fn acknowledge(&mut self, error: &Error) {
        match error {
            Error::Stop(Stop::Interrupt) => self.interrupt.store(false, Ordering::Relaxed),
            Error::Stop(Stop::TimeLimit) => {
                self.deadline = self.deadline.map(|_| self.host.stopwatch() + GRACE);
            }
            Error::Ball(ball)
                if self.alarm.is_some() && *ball == Cell::named("time_limit_exceeded") =>
            {
                self.alarm.take_if(|alarm| self.host.now() > *alarm);
            }
            Error::Resource(_) => self.has_overflowed = true,
            _ => {}
        }
    }

    /// Does work that cannot itself be interrupted. If it is long, the host does it aside, so that the
    /// waiting can be.
    #[inline]
    pub fn compute<T: Send + 'static>(
        &self,
        is_long: bool,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Fallible<T> {
        if !is_long {
            return Ok(work());
        }
        let (sender, receiver) = std::sync::mpsc::channel();
        self.host.run_aside(Box::new(move || _ = sender.send(work())));
        loop {
            match receiver.try_recv() {
                Ok(result) => return Ok(result),
                Err(TryRecvError::Disconnected) => return Err(Error::Resource("memory")),
                Err(TryRecvError::Empty) => self.check_clock()?,
            }
            self.host.sleep(Duration::from_micros(200));
        }
    }
}

impl<W> Machine<W> {
    /// How many calls have been made, not counting built-ins that run inline.
    pub fn inferences(&self) -> u64 {
        self.limits.calls - u64::from(self.limits.fuel)
    }

    /// Makes the next call check the limits.
    pub fn check_limits_soon(&mut self) {
        self.refuel(1);
    }

    /// Does so only if the heap is due for collection, or an interrupt is waiting.
    #[inline(always)]
    pub(super) fn check_limits_if_due(&mut self) {
        if self.heap.top() > self.limits.collect_at || self.limits.interrupt.load(Ordering::Relaxed)
        {
            self.check_limits_soon();
        }
    }

    fn refuel(&mut self, fuel: u32) {
        self.limits.calls = self.inferences() + u64::from(fuel);
        self.limits.fuel = fuel;
    }

    /// Runs at a call, when only its arguments are in the registers.
    pub(super) fn check_limits(&mut self) -> Fallible<()> {
        // The call is made again, so it must not count twice or stop here again.
        self.limits.calls -= 1;
        let allowed = self.limits.most_calls.saturating_sub(self.inferences());
        let usual =
            self.limits.forced_collection.unwrap_or(self.limits.calls_between_checks).max(1);
        self.refuel(1 + allowed.clamp(1, usual.into()) as u32);
        if allowed == 0 {
            self.limits.most_calls = u64::MAX;
            return Err(Error::Ball(Cell::named("inference_limit_exceeded")));
        }
        if self.database.links_are_stale {
            self.refresh_links();
        }
        self.check_clock()?;
        if self.code.installed > MIN_CODE_GROWTH + self.code.block_count() + self.stack_top() {
            self.reclaim_code();
        }
        self.check_memory(self.database.predicate(self.last_called()).functor.arity())
    }

    pub fn check_clock(&self) -> Fallible<()> {
        self.limits.check_clock()
    }

    /// Stops whatever is running once this much more time has passed.
    pub fn set_time_limit(&mut self, limit: Option<Duration>) {
        self.limits.deadline = limit.and_then(|limit| self.host.stopwatch().checked_add(limit));
    }

    fn reclaim_code(&mut self) {
        // Any integer on the stack might be a frame's header. Mistaking one only keeps some code.
        let integers =
            self.stacks.cells[..self.stack_top()].iter().filter(|cell| cell.as_small().is_some());
        let in_use = (integers.map(|&header| read_header(header).1))
            .chain(self.stacks.choices.iter().map(|choice| choice.alternative))
            .chain([self.position.pc]);
        self.code.reclaim(in_use);
    }
}
