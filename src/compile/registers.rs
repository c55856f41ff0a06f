//! Which register holds which variable, at one point in a clause.

use std::ops::BitOr;

use super::{Instruction, NIL_REGISTER, Register, SCRATCH_REGISTER};

/// A variable's number within its clause.
pub type Variable = u8;

/// A set of variables, or of registers.
#[derive(Clone, Copy, Default)]
pub struct Set([u64; 4]);

impl Set {
    pub fn contains(self, member: u8) -> bool {
        self.0[usize::from(member / 64)] >> (member % 64) & 1 != 0
    }

    pub fn insert(&mut self, member: u8) {
        self.0[usize::from(member / 64)] |= 1 << (member % 64);
    }

    pub fn remove(&mut self, member: u8) {
        self.0[usize::from(member / 64)] &= !(1 << (member % 64));
    }
}

impl BitOr for Set {
    type Output = Set;

    fn bitor(self, other: Set) -> Set {
        Set(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

#[derive(Clone, Default)]
pub struct Registers {
    /// The variables that have a value, each in a register of its own.
    pub homes: Vec<(Variable, Register)>,
    busy: Set,
    /// Where the next call wants its variables, so that they can be made there.
    pub wishes: Vec<(Variable, Register)>,
    /// Registers below this are kept for the next call's arguments.
    pub reserved: Register,
}

fn look_up(pairs: &[(Variable, Register)], variable: Variable) -> Option<Register> {
    pairs.iter().find(|pair| pair.0 == variable).map(|pair| pair.1)
}

impl Registers {
    pub fn home(&self, variable: Variable) -> Option<Register> {
        look_up(&self.homes, variable)
    }

    pub fn wish(&self, variable: Variable) -> Option<Register> {
        look_up(&self.wishes, variable)
    }

    pub fn is_free(&self, register: Register) -> bool {
        register < NIL_REGISTER && !self.busy.contains(register)
    }

    /// Takes a free register, the wished one if possible. `None` means that they have run out.
    pub fn take(&mut self, wish: Option<Register>) -> Option<Register> {
        let mut candidates = wish.into_iter().chain(self.reserved..NIL_REGISTER);
        let register = candidates.find(|&register| self.is_free(register))?;
        self.busy.insert(register);
        Some(register)
    }

    pub fn free(&mut self, register: Register) {
        self.busy.remove(register);
    }

    pub fn settle(&mut self, variable: Variable, register: Register) {
        self.busy.insert(register);
        self.homes.push((variable, register));
    }

    pub fn forget(&mut self, variable: Variable) {
        if let Some(index) = self.homes.iter().position(|home| home.0 == variable) {
            self.busy.remove(self.homes.remove(index).1);
        }
    }

    /// Frees every register but those of the `live` variables.
    pub fn retain(&mut self, live: Set) {
        self.homes.retain(|home| live.contains(home.0));
        self.busy = Set::default();
        for &(_, register) in &self.homes {
            self.busy.insert(register);
        }
    }
}

/// The instruction that performs the moves `(to, from)` as if all at once.
pub fn parallel_moves(mut moves: Vec<(Register, Register)>) -> Option<Instruction> {
    let mut ordered = Vec::new();
    moves.retain(|(to, from)| to != from);
    while let Some(&(blocked, _)) = moves.first() {
        match moves.iter().position(|&(to, _)| moves.iter().all(|other| other.1 != to)) {
            Some(ready) => ordered.push(moves.remove(ready)),
            None => {
                ordered.push((SCRATCH_REGISTER, blocked));
                for other in moves.iter_mut().filter(|other| other.1 == blocked) {
                    other.1 = SCRATCH_REGISTER;
                }
            }
        }
    }
    (!ordered.is_empty()).then(|| Instruction::Move(ordered.into()))
}
