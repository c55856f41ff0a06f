//! The code that picks the clauses of a small static predicate.
//!
//! It switches on the first bound argument that tells clauses apart, then on a second, and
//! tries what is left in order. So the last clause that can match leaves no choice point.
//! Nor does a first clause whose guard shows that it will fail, or that it will cut.

use rustc_hash::FxHashMap;

use super::{Address, Commits, FAIL, Guard, Instruction, Register};
use crate::term::{Cell, Tag};

/// How many switches a call passes through at most, not counting those on unbound arguments.
const MAX_SWITCHES: usize = 2;
/// Later arguments are not switched on.
const MAX_POSITION: usize = 8;

pub struct Candidate {
    pub code: Address,
    pub guard: Option<Guard>,
    pub commits: Commits,
    /// For each argument: an atom, a small integer, a header, a list pointer to address 0,
    /// or `None` for a variable.
    pub keys: Vec<Option<Cell>>,
}

/// Builds the code piece by piece through `install`, and returns its entry.
pub fn selection_code(
    clauses: &[Candidate],
    arity: usize,
    install: &mut dyn FnMut(Vec<Instruction>) -> Address,
) -> Address {
    let mut builder = Builder { clauses, arity, install, built: FxHashMap::default() };
    let members: Vec<usize> = (0..clauses.len()).collect();
    builder.select(&members, Progress { first: 0, switches: MAX_SWITCHES, is_first_bound: false })
}

struct Builder<'a> {
    clauses: &'a [Candidate],
    arity: usize,
    install: &'a mut dyn FnMut(Vec<Instruction>) -> Address,
    built: FxHashMap<(Vec<usize>, Progress), Address>,
}

/// What the switches that a call has passed through have left to do, and have found out.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Progress {
    /// Earlier arguments have been considered.
    first: usize,
    switches: usize,
    is_first_bound: bool,
}

impl Builder<'_> {
    /// Code for some of the clauses.
    fn select(&mut self, members: &[usize], progress: Progress) -> Address {
        match members {
            [] => return FAIL,
            &[only] => return self.clauses[only].code,
            _ => {}
        }
        let piece = (members.to_vec(), progress);
        if let Some(&address) = self.built.get(&piece) {
            return address;
        }
        let mut positions = progress.first..self.arity.min(MAX_POSITION);
        let position =
            positions.find(|&at| progress.switches > 0 && self.is_worth_a_switch(members, at));
        let code = match position {
            Some(position) => self.switch(members, position, progress),
            None => self.try_each(members),
        };
        let mut address = (self.install)(code);
        if position != Some(0) {
            address = self.shortcuts(members, progress, address);
        }
        self.built.insert(piece, address);
        address
    }

    /// Puts tests before the `usual` code that skip the first clause, or commit to it.
    fn shortcuts(&mut self, members: &[usize], progress: Progress, usual: Address) -> Address {
        let Candidate { code: target, guard, commits, ref keys } = self.clauses[members[0]];
        let is_key_known = progress.is_first_bound || keys.first().is_none_or(Option::is_none);
        let commits = if is_key_known { commits } else { Commits::Unknown };
        let otherwise = guard.map_or(FAIL, |_| self.select(&members[1..], progress));
        // A comparison of anything but integers might raise an error, which is the clause's to raise.
        let integers = |left, right| Instruction::TestSmall { left, right, otherwise: usual };
        let mut code = match guard {
            None => Vec::new(),
            Some(Guard::Kind(kinds, from)) if commits == Commits::Always => {
                vec![Instruction::TestKind { kinds, from, otherwise }]
            }
            // Matching the head may yet bind a variable.
            Some(Guard::Kind(kinds, from)) => {
                let test = Instruction::TestKind { kinds: kinds.or_variable(), from, otherwise };
                return (self.install)(vec![test, Instruction::Jump { target: usual }]);
            }
            Some(Guard::Compare(test, left, right)) => {
                let comparison = Instruction::Compare { test, left, right, otherwise };
                vec![integers(left, right), comparison]
            }
            Some(Guard::CompareConstant(test, left, value)) => {
                let comparison = Instruction::CompareConstant { test, left, otherwise, value };
                vec![integers(left, left), comparison]
            }
        };
        code.push(match commits {
            Commits::Always => Instruction::Jump { target },
            Commits::IfFree(from) => Instruction::TestFree { from, target, otherwise: usual },
            Commits::Unknown => Instruction::Jump { target: usual },
        });
        match code[..] {
            [Instruction::Jump { target }] => target,
            _ => (self.install)(code),
        }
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

    fn switch(
        &mut self,
        members: &[usize],
        position: usize,
        progress: Progress,
    ) -> Vec<Instruction> {
        let list_key = Cell::pointer(Tag::List, 0);
        let keys = self.keys(members, position);
        let unbound = self.select(members, Progress { first: position + 1, ..progress });
        let is_first_bound = progress.is_first_bound || position == 0;
        let bound =
            Progress { first: position + 1, switches: progress.switches - 1, is_first_bound };
        let mut code_for = |key: Cell| {
            let clauses = self.clauses;
            let matches =
                |member: &usize| clauses[*member].keys[position].is_none_or(|own| own == key);
            let mut chosen: Vec<usize> = members.iter().copied().filter(matches).collect();
            let is_last = |clause: &Candidate| {
                is_first_bound && clause.guard.is_none() && clause.commits == Commits::Always
            };
            let last = chosen.iter().position(|&member| is_last(&clauses[member]));
            chosen.truncate(last.map_or(usize::MAX, |last| last + 1));
            self.select(&chosen, bound)
        };
        let (list, otherwise) = (code_for(list_key), code_for(Cell::NONE));
        let others = keys.into_iter().filter(|&key| key != list_key);
        let cases = others.map(|key| (key, code_for(key))).collect();
        vec![Instruction::Switch { from: position as Register, unbound, list, cases, otherwise }]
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
