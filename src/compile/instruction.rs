//! The instruction set. An instruction that cannot do what it says backtracks.

use std::cmp::Ordering;
use std::rc::Rc;

use crate::term::arithmetic::{Binary, Unary};
use crate::term::{Atom, Cell, Functor, Kind};

/// Arguments arrive in registers 0, 1, 2 and so on.
pub type Register = u8;
pub type Address = u32;
pub type PredicateId = u32;

/// Always holds `[]`.
pub const NIL_REGISTER: Register = 254;
/// Holds nothing for longer than one move.
pub const SCRATCH_REGISTER: Register = 255;
pub const MAX_PREDICATE_ARITY: usize = 250;

/// Jumping here backtracks.
pub const FAIL: Address = 0;
/// The target of a call that has not been linked yet.
pub const LINK: Address = 1;

/// An argument of a compound term that is being built or taken apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Argument {
    pub register: Register,
    /// It is a new variable, whose register is to be set rather than read.
    pub is_fresh: bool,
}

/// A compound term with no `header` is a list cell.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Instruction {
    /// Copies registers, as `(to, from)`, one after the other.
    Move(Box<[(Register, Register)]>),
    /// Loads an atom or a small integer.
    PutConstant { to: Register, value: Cell },
    /// Makes a variable.
    PutVariable { to: Register },
    /// Builds a compound term.
    PutCompound { to: Register, header: Option<Functor>, arguments: Box<[Argument]> },
    /// Builds a term that has no variables, from the cells of its record.
    PutGround { to: Register, cells: Rc<[Cell]> },

    /// Unifies a register with an atom or a small integer.
    GetConstant { from: Register, value: Cell },
    /// Unifies two registers.
    GetValue { from: Register, other: Register },
    /// Unifies a register with a compound term, taking it apart or building it. No argument reads
    /// what an earlier one sets.
    GetCompound { from: Register, header: Option<Functor>, arguments: Box<[Argument]> },

    /// Loads an argument of a term. Jumps unless that is compound and the position is a small integer.
    LoadArgument { to: Register, position: Register, from: Register, otherwise: Address },
    /// Loads the name and the arity of a term. Jumps if that is a variable.
    LoadFunctor { name: Register, arity: Register, from: Register, otherwise: Address },

    /// Evaluates a term.
    Evaluate { to: Register, from: Register },
    /// Evaluates a term and applies a function.
    ApplyUnary { function: Unary, to: Register, from: Register },
    /// Evaluates two terms and applies a function.
    ApplyBinary { function: Binary, to: Register, left: Register, right: Register },
    /// Evaluates a term and applies a function whose second argument is a small integer.
    ApplyConstant { function: Binary, to: Register, left: Register, value: i64 },

    /// Evaluates and compares two terms, and jumps unless the test holds.
    Compare { test: Comparison, left: Register, right: Register, otherwise: Address },
    /// Likewise, against a small integer.
    CompareConstant { test: Comparison, left: Register, otherwise: Address, value: i64 },
    /// Jumps unless the term is of one of the kinds.
    TestKind { kinds: Kinds, from: Register, otherwise: Address },
    /// Jumps if the term has a value, and that has another key: see [`top_key`](crate::term::top_key).
    TestKey { from: Register, otherwise: Address, key: Cell },
    /// Jumps unless both terms are small integers, which it leaves dereferenced for the
    /// comparison of them that follows.
    TestSmall { left: Register, right: Register, otherwise: Address },
    /// Goes to `target` if the term is a variable with no attributes, and elsewhere if not.
    TestFree { from: Register, target: Address, otherwise: Address },
    /// Jumps unless `==` gives the expected result.
    TestIdentical { expected: bool, left: Register, right: Register, otherwise: Address },
    /// Compares two terms in the standard order, and jumps unless the test holds.
    TestOrder { test: Comparison, left: Register, right: Register, otherwise: Address },

    /// Saves the live registers and where to resume.
    PushFrame { saved: Box<[Register]>, resume: Address },
    /// Restores the newest frame's values into registers, and drops it.
    PopFrame { saved: Box<[Register]> },
    /// Goes to a predicate. It is the only place where the collector runs and limits are checked.
    Execute { arity: u8, predicate: PredicateId },
    /// Resumes where the newest frame says.
    Proceed,
    /// Runs a built-in written in Rust.
    Builtin { index: u16, module: Atom, arguments: Box<[Register]> },
    /// Goes to an address.
    Jump { target: Address },
    /// Backtracks.
    Fail,

    /// Makes a choice point out of the newest frame, for the other side of a disjunction.
    Branch { alternative: Address },
    /// Loads the number of choice points.
    Mark { to: Register },
    /// Loads the number of choice points that there were when the predicate was called.
    MarkEntry { to: Register },
    /// Removes the choice points made since a mark.
    Cut { mark: Register },
    /// Removes the choice points made since the predicate was called, before any other call.
    NeckCut,

    /// Picks clauses by an argument's key: see [`top_key`](crate::term::top_key).
    Switch {
        from: Register,
        unbound: Address,
        list: Address,
        cases: Box<[(Cell, Address)]>,
        otherwise: Address,
    },
    /// Makes a choice point that resumes at the next instruction, and goes to a clause.
    Try { arity: u8, target: Address },
    /// Restores the arguments, moves the choice point on, and goes to a clause.
    Retry { arity: u8, target: Address },
    /// Restores the arguments, removes the choice point, and goes to the last clause.
    Trust { arity: u8, target: Address },
    /// Runs the matching clauses of a dynamic or large predicate, found in its indexes.
    Search { predicate: PredicateId },
    /// Finds clauses by their text, for `clause/2` and `retract/1`.
    Inspect { purpose: Purpose, module: Atom },
    /// Goes on with a search after backtracking.
    NextClause,

    /// Binds the variable in register 2 to each small integer from register 0 up to register 1.
    Count,
    /// Goes on counting after backtracking.
    NextCount,

    /// Calls the goal in register 0, with more arguments. With no module, register 1 holds that.
    CallGoal { extra: u8, module: Option<Atom> },
    /// Puts `module:` before an argument of a meta-predicate, unless it has a module.
    Qualify { argument: Register, module: Atom },
    /// Hands the call to the tracer, unless the tracer is making it. Only linked in while tracing.
    Intercept { predicate: PredicateId },
    /// Leaves the run loop for something rare.
    Leave(Service),
}

/// What a search does with each clause.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Purpose {
    Call,
    Clause,
    /// Like `Clause`, for any clause of the user's, and tells where it was written.
    Source,
    /// Like `Clause`, and tells the number by which it can be found again.
    Reference,
    Retract,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Service {
    /// Find the code of the predicate being called.
    Link,
    /// Run a clause that is too large to compile.
    InterpretClause,
    /// Go back to the clause that woken goals interrupted.
    Resume,
    /// Run the clean-up of a goal that has failed.
    CleanUp,
    /// The query has an answer.
    Solved,
    /// The query has no more answers.
    Exhausted,
    /// Go on with the exception that a clean-up held up.
    Rethrow,
    /// The query ended in an exception.
    Uncaught,
}

impl Instruction {
    /// Where the instruction at `at` goes on if all is well, unless only the run can tell.
    pub fn successor(&self, at: Address) -> Option<Address> {
        use Instruction::*;
        match *self {
            Jump { target } | TestFree { target, .. } => Some(target),
            Try { target, .. } | Retry { target, .. } | Trust { target, .. } => Some(target),
            Execute { .. } | Proceed | Fail | Switch { .. } | CallGoal { .. } => None,
            Search { .. } | Inspect { .. } | NextClause | Count | NextCount => None,
            Intercept { .. } | Leave(_) => None,
            _ => Some(at + 1),
        }
    }

    /// The place within the same clause that the instruction refers to.
    pub fn label(&mut self) -> Option<&mut Address> {
        match self {
            Instruction::Compare { otherwise: label, .. }
            | Instruction::CompareConstant { otherwise: label, .. }
            | Instruction::LoadArgument { otherwise: label, .. }
            | Instruction::LoadFunctor { otherwise: label, .. }
            | Instruction::TestKind { otherwise: label, .. }
            | Instruction::TestKey { otherwise: label, .. }
            | Instruction::TestIdentical { otherwise: label, .. }
            | Instruction::TestOrder { otherwise: label, .. }
            | Instruction::PushFrame { resume: label, .. }
            | Instruction::Jump { target: label }
            | Instruction::Branch { alternative: label, .. }
            | Instruction::Trust { target: label, .. } => Some(label),
            _ => None,
        }
    }
}

/// The outcomes that an arithmetic test accepts: bits for less, equal, greater and unordered.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Comparison(u8);

impl Comparison {
    pub const LESS: Comparison = Comparison(1);
    pub const AT_MOST: Comparison = Comparison(3);
    pub const GREATER: Comparison = Comparison(4);
    pub const UNEQUAL: Comparison = Comparison(13);
    const ALL: [(&str, u8); 6] =
        [("<", 1), ("=:=", 2), ("=<", 3), (">", 4), (">=", 6), ("=\\=", 13)];

    pub fn named(name: &str) -> Option<Comparison> {
        Comparison::ALL.iter().find(|test| test.0 == name).map(|test| Comparison(test.1))
    }

    pub fn name(self) -> &'static str {
        Comparison::ALL.iter().find(|test| test.1 == self.0).map_or("", |test| test.0)
    }

    #[inline(always)]
    pub fn accepts_integers(self, x: i64, y: i64) -> bool {
        self.0 & 1 != 0 && x < y || self.0 & 2 != 0 && x == y || self.0 & 4 != 0 && x > y
    }

    #[inline(always)]
    pub fn accepts(self, order: Option<Ordering>) -> bool {
        self.0 >> order.map_or(3, |order| order as i8 + 1) & 1 != 0
    }
}

/// A set of kinds of term.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Kinds(u8);

impl Kinds {
    pub const VARIABLE: Kinds = Kinds(1 << Kind::Variable as u8);
    pub const VALUE: Kinds = Kinds(!Kinds::VARIABLE.0);

    pub fn or_variable(self) -> Kinds {
        Kinds(self.0 | 1 << Kind::Variable as u8)
    }

    /// The kinds that a type test such as `atomic/1` accepts.
    pub fn named(name: &str) -> Option<Kinds> {
        let kinds: &[Kind] = match name {
            "var" => return Some(Kinds::VARIABLE),
            "nonvar" => return Some(Kinds::VALUE),
            "integer" => &[Kind::Integer],
            "float" => &[Kind::Float],
            "number" => &[Kind::Integer, Kind::Float],
            "string" => &[Kind::String],
            "atom" => &[Kind::Atom],
            "atomic" => &[Kind::Integer, Kind::Float, Kind::String, Kind::EmptyList, Kind::Atom],
            "compound" => &[Kind::Compound],
            "callable" => &[Kind::Atom, Kind::Compound],
            _ => return None,
        };
        Some(Kinds(kinds.iter().map(|&kind| 1 << kind as u8).sum()))
    }

    pub fn or(self, other: Kinds) -> Kinds {
        Kinds(self.0 | other.0)
    }

    #[inline(always)]
    pub fn contains(self, kind: Kind) -> bool {
        self.0 >> kind as u8 & 1 != 0
    }
}
