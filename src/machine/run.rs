//! How code runs. Whatever changes code, or is rare, happens in `query` instead.
//!
//! When an address is first reached, its instruction is turned into a *step*: a closure that is made
//! for just that kind of operands. A step owns the one that follows it, and calls it last of all,
//! which compiles to a plain jump. Such a *chain* ends at a call, a return or a failure, by giving an
//! address back to the loop here. `chains` strings steps together, and `steps` says what each does.

use std::cell::OnceCell;

use super::Machine;
use super::chains::Course;
use crate::compile::{Address, PredicateId, Service};
use crate::term::{Detour, Error, Pace, Paced};

/// A browser gets one copy of each step. More would gain too little to be worth their download.
pub(super) const SPARES_CODE: bool = cfg!(target_family = "wasm");

/// Why the run loop stopped. `pc` is then the instruction that it stopped at.
pub(super) enum Exit {
    Service(Service),
    /// The fuel ran out at a call.
    CheckLimits,
    /// A goal built at run time calls a predicate that is not linked.
    Link(PredicateId),
    /// A search found a clause that has no code yet.
    Compile(std::rc::Rc<super::database::Clause>),
    /// Woken goals must run before the goal at `pc`, or the loop must start watching for them.
    Wake,
    Throw(Error),
}

/// Where to go next, or why to leave the loop.
pub(super) type Next = Result<Address, Exit>;

impl From<Error> for Exit {
    fn from(error: Error) -> Exit {
        Exit::Throw(error)
    }
}

pub(super) trait Step<W> {
    fn run(&self, machine: &mut Machine<W>) -> Address;
}

pub(super) type Chain<W> = Box<dyn Step<W>>;

/// The chains that have been made, by their first address.
pub(super) type Chains<W> = Vec<OnceCell<Chain<W>>>;

impl<W> Step<W> for Chain<W> {
    #[inline(always)]
    fn run(&self, machine: &mut Machine<W>) -> Address {
        (**self).run(machine)
    }
}

/// The step that backtracks.
impl<W> Step<W> for () {
    fn run(&self, machine: &mut Machine<W>) -> Address {
        machine.fail()
    }
}

/// Where a step goes on.
pub(super) enum Onward<'a, W: 'static> {
    Next,
    Fork(&'a dyn Step<W>),
    Loop(Address),
}

/// What a step does. It is lent the step's forks.
pub(super) trait Action<W: 'static, F>:
    for<'a> Fn(&mut Machine<W>, Pace, &'a F) -> Paced<Onward<'a, W>>
{
}

impl<W: 'static, F, A> Action<W, F> for A where
    A: for<'a> Fn(&mut Machine<W>, Pace, &'a F) -> Paced<Onward<'a, W>>
{
}

#[inline(always)]
pub(super) fn make_step<W: 'static, F>(
    next: impl Step<W>,
    forks: F,
    action: impl for<'a> Fn(&mut Machine<W>, Pace, &'a F) -> Paced<Onward<'a, W>>,
) -> impl Step<W> {
    (next, forks, action)
}

impl<W: 'static, N: Step<W>, F, A: Action<W, F>> Step<W> for (N, F, A) {
    #[inline(always)]
    fn run(&self, machine: &mut Machine<W>) -> Address {
        perform(self, machine, if SPARES_CODE { Pace::Careful } else { Pace::Hasty })
    }
}

#[inline(always)]
fn perform<W: 'static, N: Step<W>, F, A: Action<W, F>>(
    step: &(N, F, A),
    machine: &mut Machine<W>,
    pace: Pace,
) -> Address {
    match step.2(machine, pace, &step.1) {
        Ok(Onward::Next) => step.0.run(machine),
        Ok(Onward::Fork(other)) => other.run(machine),
        Ok(Onward::Loop(address)) => address,
        Err(Detour::SlowDown) if pace == Pace::Hasty => {
            std::hint::cold_path();
            perform_carefully(step, machine)
        }
        Err(_) => machine.fail(),
    }
}

#[inline(never)]
fn perform_carefully<W: 'static, N: Step<W>, F, A: Action<W, F>>(
    step: &(N, F, A),
    machine: &mut Machine<W>,
) -> Address {
    perform(step, machine, Pace::Careful)
}

/// One side of a branch, whose chain is made when it is first taken.
pub(super) struct Fork<W: 'static> {
    chain: OnceCell<Chain<W>>,
    start: Address,
    course: Course,
}

impl<W> Fork<W> {
    pub fn new(start: Address, course: Course) -> Fork<W> {
        Fork { chain: OnceCell::new(), start, course }
    }

    #[inline(always)]
    pub fn take(&self, machine: &Machine<W>, pace: Pace) -> Paced<Onward<'_, W>> {
        if let Some(chain) = self.chain.get() {
            return Ok(Onward::Fork(&**chain));
        }
        pace.slow_down()?;
        Ok(Onward::Fork(self.open(machine)))
    }

    #[cold]
    #[inline(never)]
    fn open(&self, machine: &Machine<W>) -> &dyn Step<W> {
        &**self.chain.get_or_init(|| machine.chain(self.start, self.course))
    }
}

impl<W> Machine<W> {
    /// Runs from `self.position.pc`. Chains that look for woken goals are kept apart, so programs
    /// without coroutines do not pay for them.
    #[inline(never)]
    pub(super) fn run(&mut self) -> Exit {
        self.position.is_watchful = self.must_watch();
        let kind = usize::from(self.position.is_watchful);
        let mut chains = std::mem::take(&mut self.code.chains[kind]);
        chains.resize_with(self.code.instructions.len(), OnceCell::new);
        let mut pc = self.position.pc;
        while let Some(chain) = chains.get(pc as usize) {
            chain.get_or_init(|| self.chain(pc, Course::START));
            pc = self.run_chains(&chains, pc);
        }
        self.code.chains[kind] = chains;
        self.position.exit.take().expect("only `leave` gives an address outside the code")
    }

    /// Returns the first address that has no chain.
    #[inline(never)]
    fn run_chains(&mut self, chains: &[OnceCell<Chain<W>>], mut pc: Address) -> Address {
        while let Some(chain) = chains.get(pc as usize).and_then(OnceCell::get) {
            // A predicate that calls itself need not wait for its chain to be looked up.
            let start = pc;
            while pc == start {
                pc = chain.run(self);
            }
        }
        pc
    }

    /// Ends the loop at the instruction `at`.
    #[cold]
    #[inline(never)]
    pub(super) fn leave(&mut self, at: Address, exit: Exit) -> Address {
        (self.position.pc, self.position.exit) = (at, Some(exit));
        Address::MAX
    }
}
