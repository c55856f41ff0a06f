//! A row in a table of built-ins. Linking, `help/1` and the reference page all read these rows.

use super::Machine;
use crate::compile::Instruction;
use crate::term::{Atom, Cell, Fallible, Functor};

/// A built-in's arguments, dereferenced. Those beyond its arity mean nothing.
pub type Arguments = [Cell; 8];

pub(super) type Function<W> = fn(&mut Machine<W>, &Arguments) -> Fallible<bool>;

pub struct Builtin<W: 'static> {
    /// The name and modes, such as `atom_length(+Atom, ?Length)`, never in operator form.
    pub signature: &'static str,
    pub help: &'static str,
    pub(super) function: Function<W>,
    /// For one that is an instruction instead, makes that from the calling module and the arity.
    pub(super) instruction: Option<fn(Atom, usize) -> Instruction>,
}

/// A built-in that succeeds at most once. The collector never runs while it does.
pub const fn det<W>(
    signature: &'static str,
    help: &'static str,
    function: Function<W>,
) -> Builtin<W> {
    Builtin { signature, help, function, instruction: None }
}

/// A built-in that is one instruction of the machine.
pub const fn instruction<W>(
    signature: &'static str,
    help: &'static str,
    make: fn(Atom, usize) -> Instruction,
) -> Builtin<W> {
    Builtin { signature, help, function: |_, _| Ok(false), instruction: Some(make) }
}

impl<W> Builtin<W> {
    pub fn functor(&self) -> Functor {
        crate::syntax::read_signature(self.signature).0
    }
}
