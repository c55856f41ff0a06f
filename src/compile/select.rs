//! The code that picks the clauses of a small predicate.
//!
//! It switches on each bound argument that tells clauses apart, and inside compound terms of one
//! name, and tries what is left in order. So the last clause that can match leaves no choice point.
//! Nor does a first clause whose guard shows that it will fail, or that it will cut.

use std::borrow::Cow;
use std::cell::Cell as Mutable;

use rustc_hash::FxHashMap;

use super::{Address, Argument, Commits, FAIL, Guard, Instruction, MAX_PREDICATE_ARITY, Register};
use crate::term::{Cell, Tag, deref_in, slots_in, top_key};

/// Later arguments are not switched on, and a wider or deeper term is not opened.
pub const MAX_POSITION: usize = 8;
const MAX_DEPTH: usize = 6;
/// The pieces of the code can multiply. Once they have chosen among so many clauses in all, a call is
/// switched on only a few bound terms unless many clauses are left, and in the end on none.
const LARGE_SIZE: usize = 2000;
const MAX_SIZE: usize = 50_000;
const FEW_SWITCHES: usize = 2;
/// A hash index is quicker than trying more clauses than this in turn.
pub const MAX_LOOK_ALIKES: usize = 10;

pub struct Candidate<'a> {
    pub code: Address,
    pub guard: Option<Guard>,
    pub commits: Commits,
    /// The clause's record, and the terms there that the arguments of a call must match.
    pub cells: &'a [Cell],
    pub arguments: Cow<'a, [Cell]>,
}

impl Candidate<'_> {
    /// What the head has at the end of a path of argument positions, or `None` for a variable.
    fn key(&self, path: &[usize]) -> Option<Cell> {
        let mut term = *self.arguments.get(path[0])?;
        for &position in &path[1..] {
            term = self.cells[slots_in(self.cells, deref_in(self.cells, term)).nth(position)?];
        }
        top_key(self.cells, term)
    }
}

/// Builds the code piece by piece through `install`, and returns its entry, with the most
/// clauses that it tries in turn because a limit kept it from telling them apart.
pub fn selection_code(
    clauses: &[Candidate],
    arity: usize,
    install: &mut dyn FnMut(Vec<Instruction>) -> Address,
) -> (Address, usize) {
    let (built, look_alikes) = Default::default();
    let mut builder = Builder { clauses, arity, install, built, size: 0, look_alikes };
    let members: Vec<usize> = (0..clauses.len()).collect();
    let place = |position| Place { register: position, path: vec![position] };
    let places = (0..arity.min(MAX_POSITION)).map(place).collect();
    let progress = Progress { places, spare: arity, switches: FEW_SWITCHES, is_first_bound: false };
    (builder.select(&members, progress), builder.look_alikes.get())
}

struct Builder<'a> {
    clauses: &'a [Candidate<'a>],
    arity: usize,
    install: &'a mut dyn FnMut(Vec<Instruction>) -> Address,
    built: FxHashMap<(Vec<usize>, Progress), Address>,
    size: usize,
    look_alikes: Mutable<usize>,
}

/// An argument, or a term inside one.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Place {
    register: usize,
    path: Vec<usize>,
}

/// What the switches that a call has passed through have left to do, and have found out.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Progress {
    /// What is yet to be considered, in order.
    places: Vec<Place>,
    /// The first register that holds nothing.
    spare: usize,
    switches: usize,
    is_first_bound: bool,
}

impl Builder<'_> {
    /// Code for some of the clauses.
    fn select(&mut self, members: &[usize], mut progress: Progress) -> Address {
        match members {
            [] => return FAIL,
            &[only] => return self.clauses[only].code,
            _ => {}
        }
        let is_useful = |place: &Place| {
            self.is_worth_a_switch(members, &place.path) && self.may_switch(members, &progress)
        };
        let passed = progress.places.iter().take_while(|place| !is_useful(place)).count();
        progress.places.drain(..passed);
        let piece = (members.to_vec(), progress.clone());
        if let Some(&address) = self.built.get(&piece) {
            return address;
        }
        self.size += members.len();
        let place = progress.places.first();
        let code = match place {
            Some(_) => self.switch(members, progress.clone()),
            None => self.try_each(members),
        };
        let mut address = (self.install)(code);
        let is_later_argument = |place: &Place| (1..self.arity).contains(&place.register);
        // Shortcuts leave room for the switches, which matter more.
        if place.is_none_or(is_later_argument) && self.size <= MAX_SIZE / 2 {
            address = self.shortcuts(members, &progress, address);
        }
        self.built.insert(piece, address);
        address
    }

    /// Whether a switch that is worth making can be afforded.
    fn may_switch(&self, members: &[usize], progress: &Progress) -> bool {
        let may =
            progress.switches > 0 || self.size < LARGE_SIZE || members.len() > MAX_LOOK_ALIKES;
        if !may {
            self.leave_alike(members.len());
        }
        may
    }

    fn leave_alike(&self, count: usize) {
        self.look_alikes.update(|most| most.max(count));
    }

    /// Puts tests before the `usual` code that skip the first clause, or commit to it.
    fn shortcuts(&mut self, members: &[usize], progress: &Progress, usual: Address) -> Address {
        let Candidate { code: target, guard, commits, .. } = self.clauses[members[0]];
        let is_key_known = progress.is_first_bound || self.clauses[members[0]].key(&[0]).is_none();
        let commits = if is_key_known { commits } else { Commits::Unknown };
        let otherwise = guard.map_or(FAIL, |_| self.select(&members[1..], progress.clone()));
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

    fn keys(&self, members: &[usize], path: &[usize]) -> Vec<Cell> {
        let mut keys = Vec::new();
        for key in members.iter().filter_map(|&member| self.clauses[member].key(path)) {
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        keys
    }

    /// One compound term in a later argument is usually an output, or the list that all walk.
    fn is_worth_a_switch(&self, members: &[usize], path: &[usize]) -> bool {
        match self.keys(members, path)[..] {
            [] => false,
            [key] if path != [0] && !key.is(Tag::Int) && !key.is(Tag::Atom) => {
                self.parts(members, path, key).is_some()
            }
            _ => true,
        }
    }

    /// The paths to the arguments of a term with this key, if it is worth opening.
    fn parts(&self, members: &[usize], path: &[usize], key: Cell) -> Option<Vec<Vec<usize>>> {
        let arity = match key.tag() {
            Tag::List => 2,
            Tag::Header if key.as_header().at(0).is(Tag::Structure) => key.as_header().arity(),
            _ => return None,
        };
        let alike = members.iter().filter(|&&member| self.clauses[member].key(path) == Some(key));
        let count = Some(alike.count()).filter(|&count| count > 1)?;
        let parts = Vec::from_iter((0..arity).map(|position| [path, &[position]].concat()));
        if path.len() == MAX_DEPTH || arity > MAX_POSITION {
            if parts.iter().any(|part| !self.keys(members, part).is_empty()) {
                self.leave_alike(count);
            }
            return None;
        }
        parts.iter().any(|part| self.is_worth_a_switch(members, part)).then_some(parts)
    }

    /// A switch on the first of the places.
    fn switch(&mut self, members: &[usize], mut progress: Progress) -> Vec<Instruction> {
        let place = progress.places.remove(0);
        let (list_key, keys) = (Cell::pointer(Tag::List, 0), self.keys(members, &place.path));
        let mut bound = progress.clone();
        bound.is_first_bound |= place.register == 0;
        bound.switches = bound.switches.saturating_sub(1);
        let mut code_for = |key| self.case(members, &place, key, bound.clone());
        let (list, otherwise) = (code_for(list_key), code_for(Cell::NONE));
        let others = keys.into_iter().filter(|&key| key != list_key);
        let cases = others.map(|key| (key, code_for(key))).collect();
        let (from, unbound) = (place.register as Register, self.select(members, progress));
        vec![Instruction::Switch { from, unbound, list, cases, otherwise }]
    }

    /// Code for a call that has this key at this place.
    fn case(
        &mut self,
        members: &[usize],
        place: &Place,
        key: Cell,
        mut progress: Progress,
    ) -> Address {
        if self.size > MAX_SIZE {
            self.leave_alike(members.len());
            let code = self.try_each(members);
            return (self.install)(code);
        }
        let clauses = self.clauses;
        let matches =
            |&member: &usize| clauses[member].key(&place.path).is_none_or(|own| own == key);
        let mut chosen: Vec<usize> = members.iter().copied().filter(matches).collect();
        let is_last = |clause: &Candidate| {
            progress.is_first_bound && clause.guard.is_none() && clause.commits == Commits::Always
        };
        let last = chosen.iter().position(|&member| is_last(&clauses[member]));
        chosen.truncate(last.map_or(usize::MAX, |last| last + 1));

        let fits = |paths: &Vec<_>| {
            progress.spare + paths.len() <= MAX_PREDICATE_ARITY
                && self.may_switch(&chosen, &progress)
        };
        let Some(paths) = self.parts(&chosen, &place.path, key).filter(fits) else {
            return self.select(&chosen, progress);
        };
        let registers = progress.spare..progress.spare + paths.len();
        let fresh = |register| Argument { register: register as Register, is_fresh: true };
        let open = Instruction::GetCompound {
            from: place.register as Register,
            header: key.is(Tag::Header).then(|| key.as_header()),
            arguments: registers.clone().map(fresh).collect(),
        };
        progress.spare = registers.end;
        let parts = registers.zip(paths).map(|(register, path)| Place { register, path });
        progress.places.splice(..0, parts);
        let target = self.select(&chosen, progress);
        (self.install)(vec![open, Instruction::Jump { target }])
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
