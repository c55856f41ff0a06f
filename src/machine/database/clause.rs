//! A stored clause, and the keys by which its head is told from others.

use std::borrow::Cow;
use std::cell::Cell as Mutable;
use std::ops::Range;

use super::End;
use crate::compile::{Address, FAIL, PredicateId, foresee_arguments};
use crate::source::Source;
use crate::term::{Atom, Cell, Heap, Record, atoms, deref_in, slots_in, top_key};

/// What is built at run time is often called only once, and compiling costs as much as many calls.
pub const INTERPRETED_CALLS: u8 = 8;
/// How many subterms a deep key looks at.
const DEEP_KEY_TERMS: usize = 64;
/// How many subterms of one argument a call tries an index on.
const MAX_INNER_PARTS: usize = 10;

pub struct Clause {
    /// `Head :- Body` for a rule, and just the head for a fact.
    pub term: Record,
    pub is_rule: bool,
    pub predicate: PredicateId,
    /// Where its body runs.
    pub module: Atom,
    pub source: Option<Source>,
    /// [`FAIL`] until it is compiled.
    pub(in crate::machine) code: Mutable<Address>,
    /// Its place among the predicate's clauses: its birth, negated if it was added in front.
    pub(super) order: i64,
    pub(super) death: Mutable<u64>,
    pub(super) outline: Outline,
    is_constant_fact: bool,
    /// How many more calls are interpreted before it is compiled.
    new_calls: Mutable<u8>,
}

impl Clause {
    pub(super) fn new(
        term: Record,
        is_rule: bool,
        predicate: PredicateId,
        module: Atom,
        source: Option<Source>,
        birth: u64,
        end: End,
    ) -> Clause {
        let cells = term.cells();
        let arguments = &cells[argument_slots(cells, is_rule)];
        Clause {
            outline: Outline::of(cells, arguments),
            is_constant_fact: !is_rule && arguments.iter().all(|cell| !cell.is_pointer()),
            order: if end == End::Front { -(birth as i64) } else { birth as i64 },
            new_calls: Mutable::new(if source.is_none() { INTERPRETED_CALLS } else { 0 }),
            death: Mutable::new(u64::MAX),
            code: Mutable::new(FAIL),
            term,
            is_rule,
            predicate,
            module,
            source,
        }
    }

    /// Counts a call of a rule that has no code, and tells whether it is too soon to compile it.
    pub(in crate::machine) fn is_still_new(&self) -> bool {
        self.new_calls.replace(self.new_calls.get().saturating_sub(1)) > 0
    }

    pub fn is_erased(&self) -> bool {
        self.death.get() != u64::MAX
    }

    #[inline(always)]
    pub(super) fn is_alive_in(&self, generation: u64) -> bool {
        self.order.unsigned_abs() <= generation && generation < self.death.get()
    }

    /// With the allocator's headers, its place in its predicate, and a place in one index.
    pub(super) fn bytes(&self) -> usize {
        size_of::<Clause>() + size_of_val(self.term.cells()) + 96
    }

    /// Puts a fresh copy on the heap, and returns its head and body.
    #[inline(always)]
    pub fn load(&self, heap: &mut Heap) -> [Cell; 2] {
        let term = heap.load(&self.term);
        match self.is_rule {
            true => [heap.argument(term, 0), heap.argument(term, 1)],
            false => [term, Cell::atom(atoms::TRUE)],
        }
    }

    #[inline(always)]
    fn arguments(&self) -> &[Cell] {
        &self.term.cells()[argument_slots(self.term.cells(), self.is_rule)]
    }

    /// What the arguments of a call must match, if the clause is to be of any use.
    #[inline]
    pub(in crate::machine) fn patterns(&self, reach: Reach) -> Cow<'_, [Cell]> {
        match reach == Reach::Body && self.is_rule {
            true => foresee_arguments(self.term.cells()).into(),
            false => self.arguments().into(),
        }
    }

    /// The arguments of a fact that has only atoms and small integers.
    #[inline(always)]
    pub(in crate::machine) fn constant_arguments(&self) -> Option<&[Cell]> {
        self.is_constant_fact.then(|| self.arguments())
    }

    pub(super) fn key(&self, keying: Keying) -> Option<Cell> {
        keying.key(self.term.cells(), &self.patterns(keying.reach))
    }
}

#[inline(always)]
fn argument_slots(cells: &[Cell], is_rule: bool) -> Range<usize> {
    // A rule's record starts with its root, the header of `:-`, and then the head.
    slots_in(cells, cells[if is_rule { 2 } else { 0 }])
}

fn mix(hash: Cell, key: Cell) -> Cell {
    Cell::from_bits((hash.bits().rotate_left(23) ^ key.bits()).wrapping_mul(0x2545_F491_4F6C_DD1D))
}

/// A hash of a term's first subterms, or `None` if one of them is a variable.
fn deep_key(cells: &[Cell], term: Cell) -> Option<Cell> {
    let mut queue = [term; DEEP_KEY_TERMS];
    let (mut read, mut written, mut hash) = (0, 1, Cell::ZERO);
    while read < written {
        let term = deref_in(cells, queue[read]);
        hash = mix(hash, top_key(cells, term)?);
        for slot in slots_in(cells, term).take(DEEP_KEY_TERMS - written) {
            queue[written] = cells[slot];
            written += 1;
        }
        read += 1;
    }
    Some(hash)
}

/// What an index is keyed on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Keying {
    pub position: usize,
    pub part: Part,
    pub reach: Reach,
}

/// How much of a rule tells what its arguments are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Head,
    /// The unifications that start its body too. That is wrong for `clause/2`, which runs no body.
    Body,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Top,
    /// All of the argument, to tell `state(1,2)` from `state(2,1)`.
    Whole,
    /// The top of one subterm, for when the rest has variables, as in `[dog|Rest]`. The way there
    /// is a series of argument positions, counted from 1, in four bits each and lowest first.
    Inside(u32),
    /// The tops of several arguments, such as a row and a column. Each has a bit, the first lowest.
    Tops(u8),
}

impl Keying {
    #[inline(always)]
    pub fn key(self, cells: &[Cell], arguments: &[Cell]) -> Option<Cell> {
        let term = arguments[self.position];
        match self.part {
            Part::Top => top_key(cells, term),
            Part::Whole => deep_key(cells, term),
            Part::Inside(path) => top_key(cells, subterm(cells, term, path)),
            Part::Tops(chosen) => {
                let mut terms = (0..u8::BITS as usize).filter(|at| chosen >> at & 1 == 1);
                terms.try_fold(Cell::ZERO, |hash, at| {
                    Some(mix(hash, top_key(cells, arguments[at])?))
                })
            }
        }
    }
}

/// Follows a path as far as the term goes.
fn subterm(cells: &[Cell], mut term: Cell, mut path: u32) -> Cell {
    while path != 0
        && let Some(slot) = slots_in(cells, deref_in(cells, term)).nth(path as usize % 16 - 1)
    {
        (term, path) = (cells[slot], path / 16);
    }
    term
}

/// The parts of a call's argument that an index could be keyed on, shallowest first.
pub(super) fn inner_parts(cells: &[Cell], term: Cell) -> impl Iterator<Item = Part> {
    let (mut found, mut read, mut written) = ([(0_u32, term); MAX_INNER_PARTS + 1], 0, 1);
    while let Some(&(path, term)) = found[..written].get(read) {
        let digits = (u32::BITS - path.leading_zeros()).next_multiple_of(4);
        for (slot, place) in slots_in(cells, deref_in(cells, term)).zip(1..16) {
            if written < found.len() && digits < u32::BITS && top_key(cells, cells[slot]).is_some()
            {
                found[written] = (path | place << digits, cells[slot]);
                written += 1;
            }
        }
        read += 1;
    }
    found.into_iter().take(written).skip(1).map(|(path, _)| Part::Inside(path))
}

/// A 16-bit hash of each of the first four arguments, and of the first four inside the first.
/// It rules out most clauses in one step.
#[derive(Clone, Copy)]
pub(super) struct Outline([Hashes; 2]);

#[derive(Clone, Copy)]
struct Hashes {
    bits: u64,
    /// Zero bits where a term is a variable.
    known: u64,
}

impl Hashes {
    #[inline(always)]
    fn of(cells: &[Cell], terms: &[Cell]) -> Hashes {
        let mut hashes = Hashes { bits: 0, known: 0 };
        for (index, &term) in terms.iter().take(4).enumerate() {
            if let Some(key) = top_key(cells, term) {
                hashes.bits |= (key.short_hash() as u64) << (16 * index);
                hashes.known |= 0xffff << (16 * index);
            }
        }
        hashes
    }

    #[inline(always)]
    fn clashes(self, other: Hashes) -> u64 {
        (self.bits ^ other.bits) & self.known & other.known
    }
}

impl Outline {
    #[inline(always)]
    pub fn of(cells: &[Cell], arguments: &[Cell]) -> Outline {
        let inside =
            arguments.first().map_or(0..0, |&first| slots_in(cells, deref_in(cells, first)));
        Outline([Hashes::of(cells, arguments), Hashes::of(cells, &cells[inside])])
    }

    #[inline(always)]
    pub fn may_match(self, other: Outline) -> bool {
        self.0[0].clashes(other.0[0]) | self.0[1].clashes(other.0[1]) == 0
    }
}
