//! The code area: where instructions are installed, traced back to clauses, and reclaimed.

use std::cell::Cell as Mutable;
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::database::{Clause, Database};
use super::run::Chains;
use crate::compile::{Address, Compiled, FAIL, FrameShape, Instruction, Live, Service, Site};
use crate::term::{Functor, atoms};

// The code area starts with one instruction at each of these addresses, after FAIL and LINK.
pub const PROCEED: Address = 2;
pub const SOLVED: Address = 3;
pub const EXHAUSTED: Address = 4;
/// The alternative of a `catch/3`.
pub const CATCH: Address = 5;
/// The alternative of a catch whose handler reports the error, and so wants a backtrace.
pub const REPORTING_CATCH: Address = 6;
/// The alternative of a choice point that `*->` has given up.
pub const DISCARDED: Address = 7;
pub const CLEAN_UP: Address = 8;
pub const NEXT_CLAUSE: Address = 9;
pub const RESUME: Address = 10;
pub const UNCAUGHT: Address = 11;
pub const CALL: Address = 12;
pub const INTERPRET: Address = 13;
pub const WAKE: Address = 14;
pub const TRACE: Address = 15;
pub const RETHROW: Address = 16;
pub const NEXT_COUNT: Address = 17;
pub const COUNT: Address = 18;

/// The code of one clause.
pub struct Block {
    pub clause: Rc<Clause>,
    length: usize,
    sites: Vec<Site>,
    pub frames: Vec<FrameShape>,
    /// Selection code refers to it, so it stays even when the clause goes.
    is_pinned: bool,
}

pub struct Code<W: 'static> {
    pub instructions: Vec<Instruction>,
    /// What has run of them, without and with watching for woken goals. Chains hold copies of
    /// instructions and links, so all are dropped when one of those may have changed.
    pub(super) chains: [Chains<W>; 2],
    /// The addresses that have a chain of either kind.
    pub(super) started: Vec<Address>,
    pub(super) step_count: Mutable<usize>,
    blocks: BTreeMap<Address, Block>,
    /// Reclaimed blocks, by length.
    free: FxHashMap<usize, Vec<Address>>,
    stubs: FxHashMap<Vec<Instruction>, Address>,
    /// Instructions installed for clauses since the last reclaiming.
    pub installed: usize,
    /// For each address, the live variables if a site starts there.
    live: Vec<Option<Live>>,
}

impl<W> Code<W> {
    pub fn new(database: &mut Database) -> Code<W> {
        let mut execute = |module, name, arity: u8| {
            let predicate = database.predicate_id(module, Functor::named(name, arity.into()));
            Instruction::Execute { arity, predicate }
        };
        let drop_choice = || Instruction::Trust { arity: 0, target: FAIL };
        let live = |address| match address {
            PROCEED => Some([].into()),
            CALL => Some([(0, 0)].into()),
            _ => None,
        };
        Code {
            instructions: vec![
                Instruction::Fail,
                Instruction::Leave(Service::Link),
                Instruction::Proceed,
                Instruction::Leave(Service::Solved),
                Instruction::Leave(Service::Exhausted),
                drop_choice(),
                drop_choice(),
                drop_choice(),
                Instruction::Leave(Service::CleanUp),
                Instruction::NextClause,
                Instruction::Leave(Service::Resume),
                Instruction::Leave(Service::Uncaught),
                execute(atoms::USER, "call", 1),
                execute(atoms::SYSTEM, "$interpret", 3),
                execute(atoms::SYSTEM, "$wake", 1),
                execute(atoms::SYSTEM, "$trace", 1),
                Instruction::Leave(Service::Rethrow),
                Instruction::NextCount,
                execute(atoms::SYSTEM, "$between", 3),
            ],
            chains: Default::default(),
            started: Vec::new(),
            step_count: Mutable::new(0),
            blocks: BTreeMap::new(),
            free: FxHashMap::default(),
            stubs: FxHashMap::default(),
            installed: 0,
            live: (0..=CALL).map(live).collect(),
        }
    }

    /// Installs code that belongs to no clause, or finds the same code installed before.
    pub fn install_stub(&mut self, stub: Vec<Instruction>) -> Address {
        *self.stubs.entry(stub).or_insert_with_key(|stub| {
            self.instructions.extend_from_slice(stub);
            (self.instructions.len() - stub.len()) as Address
        })
    }

    pub fn install_clause(&mut self, clause: &Rc<Clause>, compiled: Compiled) -> Address {
        let Compiled { mut instructions, sites, frames } = compiled;
        let length = instructions.len();
        let start = self.free.get_mut(&length).and_then(Vec::pop).unwrap_or_else(|| {
            self.instructions.resize(self.instructions.len() + length, Instruction::Fail);
            (self.instructions.len() - length) as Address
        });
        for label in instructions.iter_mut().filter_map(Instruction::label) {
            *label += if *label == FAIL { 0 } else { start };
        }
        self.instructions[start as usize..][..length].swap_with_slice(&mut instructions);
        self.live.resize(self.instructions.len(), None);
        let live = &mut self.live[start as usize..][..length];
        live.fill(None);
        sites.iter().for_each(|site| live[site.offset as usize] = Some(site.variables.clone()));
        self.blocks.insert(
            start,
            Block { clause: clause.clone(), length, sites, frames, is_pinned: false },
        );
        self.installed += length;
        clause.code.set(start);
        start
    }

    pub fn pin(&mut self, start: Address) {
        self.blocks.entry(start).and_modify(|block| block.is_pinned = true);
    }

    /// The clause whose code includes `address`, and where that code starts.
    pub fn block_at(&self, address: Address) -> Option<(Address, &Block)> {
        let (&start, block) = self.blocks.range(..=address).next_back()?;
        (((address - start) as usize) < block.length).then_some((start, block))
    }

    /// The site of the goal whose code includes `address`.
    pub fn site_at(&self, address: Address) -> Option<&Site> {
        let (start, block) = self.block_at(address)?;
        block.sites[..block.sites.partition_point(|site| start + site.offset <= address)].last()
    }

    /// The live variables, if a site starts right at `address`.
    #[inline(always)]
    pub fn live_at(&self, address: Address) -> Option<&Live> {
        self.live.get(address as usize)?.as_ref()
    }

    pub fn drop_chains(&mut self) {
        for start in self.started.drain(..) {
            self.chains
                .iter_mut()
                .flat_map(|chains| chains.get_mut(start as usize))
                .for_each(|chain| _ = chain.take());
        }
        self.step_count.set(0);
    }

    /// Makes every clause compile again when it next runs. Running code goes on as it is.
    pub fn forget_compilations(&mut self) {
        self.blocks.values().for_each(|block| block.clause.code.set(FAIL));
    }

    /// Frees the code of erased clauses, unless one of the addresses `in_use` lies in it.
    pub fn reclaim(&mut self, in_use: impl Iterator<Item = Address>) {
        let running: FxHashSet<Address> =
            in_use.filter_map(|address| Some(self.block_at(address)?.0)).collect();
        self.blocks.retain(|start, block| {
            let is_dead = block.clause.is_erased() && !block.is_pinned && !running.contains(start);
            if is_dead {
                block.clause.code.set(FAIL);
                self.free.entry(block.length).or_default().push(*start);
            }
            !is_dead
        });
        self.installed = 0;
        self.drop_chains();
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }
}
