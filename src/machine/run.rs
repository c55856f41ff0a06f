//! How code runs. Whatever changes code, or is rare, happens in `query` instead.
//!
//! When an address is first reached, its instruction is turned into a *step*: a closure that is made
//! for just that kind of operands. A step owns the one that follows it, and calls it last of all,
//! which compiles to a plain jump. Such a *chain* ends at a call, a return or a failure, by giving an
//! address back to the loop here. `chains` strings steps together, and `steps` says what each does.

use std::cell::OnceCell;
use std::marker::PhantomData;
use std::rc::Rc;

use super::Machine;
use super::chains::Course;
use super::database::Clause;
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
    /// A searched predicate has earned code that selects its clauses.
    Settle(PredicateId),
    /// A search found a clause that has no code yet.
    Compile(Rc<Clause>),
    /// Likewise for the clause of a body that was built at run time.
    CompileBody(Rc<Clause>),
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
        machine.backtrack()
    }
}

/// Where a step goes on.
pub(super) enum Onward<'a, W: 'static> {
    Next,
    Fork(&'a dyn Step<W>),
    Loop(Address),
}

/// Makes a step of the one after it, its forks, and what it does. That is lent the forks.
macro_rules! make_step {
    ($next:expr, $forks:expr, |$m:ident, $pace:pat_param, $lent:pat_param| $onward:expr) => {
        $crate::machine::run::Parts::new(
            $next,
            $forks,
            #[inline(always)]
            move |$m, $pace, $lent| Ok($onward),
        )
    };
}
pub(super) use make_step;

pub(super) struct Parts<W, N, F, A>(N, F, A, PhantomData<W>);

impl<W: 'static, N: Step<W>, F, A> Parts<W, N, F, A>
where
    A: for<'a> Fn(&mut Machine<W>, Pace, &'a F) -> Paced<Onward<'a, W>>,
{
    pub fn new(next: N, forks: F, action: A) -> Self {
        Parts(next, forks, action, PhantomData)
    }

    #[inline(always)]
    fn run_at(&self, pace: Pace, machine: &mut Machine<W>) -> Address {
        let act: for<'a> fn(&'a Self, &mut Machine<W>) -> Paced<Onward<'a, W>> =
            if pace == Pace::Hasty { Self::act::<true> } else { Self::act::<false> };
        match act(self, machine) {
            Ok(Onward::Next) => self.0.run(machine),
            Ok(Onward::Fork(other)) => other.run(machine),
            Ok(Onward::Loop(address)) => address,
            Err(Detour::SlowDown) if pace == Pace::Hasty => {
                std::hint::cold_path();
                self.run_carefully(machine)
            }
            Err(Detour::Leave) => Address::MAX,
            Err(_) => machine.backtrack(),
        }
    }

    /// Called through a pointer, so that it is optimised on its own before it is inlined. Only then
    /// does the compiler know that a store to the heap cannot change the machine's fields.
    #[inline]
    fn act<const IS_HASTY: bool>(&self, machine: &mut Machine<W>) -> Paced<Onward<'_, W>> {
        self.2(machine, if IS_HASTY { Pace::Hasty } else { Pace::Careful }, &self.1)
    }

    #[inline(never)]
    fn run_carefully(&self, machine: &mut Machine<W>) -> Address {
        self.run_at(Pace::Careful, machine)
    }
}

impl<W: 'static, N: Step<W>, F, A> Step<W> for Parts<W, N, F, A>
where
    A: for<'a> Fn(&mut Machine<W>, Pace, &'a F) -> Paced<Onward<'a, W>>,
{
    #[inline(always)]
    fn run(&self, machine: &mut Machine<W>) -> Address {
        self.run_at(if SPARES_CODE { Pace::Careful } else { Pace::Hasty }, machine)
    }
}

/// One side of a branch, whose chain is made when it is first taken.
pub(super) struct Fork<W: 'static> {
    chain: OnceCell<Chain<W>>,
    start: Address,
    course: Course,
}

impl<W> Fork<W> {
    pub fn new(start: Address, course: Course) -> Fork<W> {
        Fork { chain: OnceCell::new(), start, course: course.forked() }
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
        &**self.chain.get_or_init(|| machine.branch_chain(self.start, self.course))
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
            chain.get_or_init(|| {
                self.code.started.push(pc);
                self.chain(pc, Course::START)
            });
            pc = self.run_chains(&chains, pc);
        }
        self.code.chains[kind] = chains;
        self.position.exit.take().expect("a step that leaves has given its reason")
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
    pub(super) fn leave(&mut self, at: Address, exit: impl Into<Exit>) -> Detour {
        (self.position.pc, self.position.exit) = (at, Some(exit.into()));
        Detour::Leave
    }
}
