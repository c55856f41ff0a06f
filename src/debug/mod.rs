//! The tools that watch a program run. `library/observe.pl` is the one solver that they observe.
//! Their observers are Prolog too; here are the steps that those are built from, and the drawing.

mod failure;
mod goals;
mod instance;
mod loops;
mod outline;
mod ports;
mod proof;
mod replica;
mod spying;
mod tree;
mod why;
mod wording;

use crate::world::Builtin;
pub use loops::{explain_interrupt, explain_overflow};
pub use spying::prompt_label;

pub const TABLES: &[&[Builtin]] = &[
    goals::BUILTINS,
    ports::BUILTINS,
    spying::BUILTINS,
    why::BUILTINS,
    replica::BUILTINS,
    tree::BUILTINS,
    wording::BUILTINS,
];
