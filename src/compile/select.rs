//! The code that picks the clauses of a small static predicate.
//!
//! It switches on the first bound argument that tells clauses apart, then on a second, and
//! tries what is left in order. So the last clause that can match leaves no choice point.

use rustc_hash::FxHashMap;

use super::{Address, FAIL, Instruction, Register};
use crate::term::{Cell, Tag};

/// How many switches a call passes through at most, not counting those on unbound arguments.
const MAX_SWITCHES: usize = 2;
/// Later arguments are not switched on.
const MAX_POSITION: usize = 8;

pub struct Candidate {
    pub code: Address,
    /// See [`commits_on_first_key`].
    pub commits: bool,
    /// For each argument: an atom, a small integer, a header, a list pointer to address 0,
    /// or `None` for a variable.
    pub keys: Vec<Option<Cell>>,
}

/// Whether a clause is sure to reach its cut once its first argument's key is known to match,
/// as `solve((A, B)) :- !, ...` is. The clauses after it then need no choice point.
pub fn commits_on_first_key(code: &[Instruction]) -> bool {
    let matches_key = match code[0] {
        Instruction::GetConstant { from: 0, .. } | Instruction::SplitList { from: 0, .. } => true,
        Instruction::GetPair { from: 0, fresh, .. } => fresh == 0b11,
        Instruction::GetStructure { from: 0, fresh, header, .. } => {
            fresh.count_ones() as usize == header.arity()
        }
        _ => false,
    };
    matches_key && code[1] == Instruction::NeckCut
}

/// Where a switch's table starts looking for a key.
#[inline(always)]
pub fn case_slot(key: Cell) -> usize {
    ((key.bits() as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as usize
}

/// Builds the code piece by piece through `install`, and returns its entry.
pub fn selection_code(
    clauses: &[Candidate],
    arity: usize,
    install: &mut dyn FnMut(Vec<Instruction>) -> Address,
) -> Address {
    let mut builder = Builder { clauses, arity, install, built: FxHashMap::default() };
    builder.select((0..clauses.len()).collect(), 0, MAX_SWITCHES)
}

struct Builder<'a> {
    clauses: &'a [Candidate],
    arity: usize,
    install: &'a mut dyn FnMut(Vec<Instruction>) -> Address,
    built: FxHashMap<(Vec<usize>, Option<usize>), Address>,
}

impl Builder<'_> {
    /// Code for some of the clauses, which switches only on arguments from `first` on.
    fn select(&mut self, members: Vec<usize>, first: usize, switches: usize) -> Address {
        match members[..] {
            [] => return FAIL,
            [only] => return self.clauses[only].code,
            _ => {}
        }
        let mut positions = first..self.arity.min(MAX_POSITION);
        let position = positions.find(|&at| switches > 0 && self.is_worth_a_switch(&members, at));
        let piece = (members, position);
        if let Some(&address) = self.built.get(&piece) {
            return address;
        }
        let code = match position {
            Some(position) => self.switch(&piece.0, position, switches),
            None => self.try_each(&piece.0),
        };
        let address = (self.install)(code);
        self.built.insert(piece, address);
        address
    }

    fn keys(&self, members: &[usize], position: usize) -> Vec<Cell> {
        let mut keys = Vec::new();
        for key in members.iter().filter_map(|&member| self.clauses[member].keys[position]) {
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        keys
    }

    /// One compound term in a later argument is usually an output, or the list that all walk.
    fn is_worth_a_switch(&self, members: &[usize], position: usize) -> bool {
        match self.keys(members, position)[..] {
            [] => false,
            [key] => position == 0 || matches!(key.tag(), Tag::Int | Tag::Atom),
            _ => true,
        }
    }

    fn switch(&mut self, members: &[usize], position: usize, switches: usize) -> Vec<Instruction> {
        let list_key = Cell::pointer(Tag::List, 0);
        let keys = self.keys(members, position);
        let unbound = self.select(members.to_vec(), position + 1, switches);
        let mut code_for = |key: Cell| {
            let clauses = self.clauses;
            let matches =
                |member: &usize| clauses[*member].keys[position].is_none_or(|own| own == key);
            let mut chosen: Vec<usize> = members.iter().copied().filter(matches).collect();
            let last = chosen.iter().position(|&member| position == 0 && clauses[member].commits);
            chosen.truncate(last.map_or(usize::MAX, |last| last + 1));
            self.select(chosen, position + 1, switches - 1)
        };
        let size = (2 * keys.len()).next_power_of_two();
        let empty = Instruction::Case { target: code_for(Cell::NONE), key: Cell::NONE };
        let mut table = vec![empty; size];
        for &key in keys.iter().filter(|&&key| key != list_key) {
            let mut slot = case_slot(key) % size;
            while table[slot] != empty {
                slot = (slot + 1) % size;
            }
            table[slot] = Instruction::Case { target: code_for(key), key };
        }
        let (from, mask) = (position as Register, (size - 1) as u16);
        table.insert(0, Instruction::Switch { from, mask, unbound, list: code_for(list_key) });
        table
    }

    fn try_each(&self, members: &[usize]) -> Vec<Instruction> {
        let arity = self.arity as u8;
        let instruction = |(index, &member): (usize, &usize)| {
            let target = self.clauses[member].code;
            match index {
                0 => Instruction::Try { arity, target },
                _ if index + 1 < members.len() => Instruction::Retry { arity, target },
                _ => Instruction::Trust { arity, target },
            }
        };
        members.iter().enumerate().map(instruction).collect()
    }
}
