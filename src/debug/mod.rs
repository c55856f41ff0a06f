//! The tools that watch a program run. `library/observe.pl` is the one solver that they observe.
//! Their observers are Prolog too; here are the steps that those are built from, and the drawing.

mod failure;
mod goals;
mod instance;
mod outline;
mod ports;
mod proof;
mod spying;
mod why;

use crate::world::Builtin;
pub use spying::prompt_label;

pub const TABLES: &[&[Builtin]] =
    &[goals::BUILTINS, ports::BUILTINS, spying::BUILTINS, why::BUILTINS];
