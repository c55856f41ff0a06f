//! The steps that `library/tabling.pl` is built from.

mod consumers;
mod declaring;
mod evaluation;

use crate::world::Builtin;

pub const TABLES: &[&[Builtin]] = &[declaring::BUILTINS, evaluation::BUILTINS, consumers::BUILTINS];
