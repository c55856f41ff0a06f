//! Atoms, strings and characters.

mod arguments;
mod characters;
mod conversion;
mod joining;
mod positions;

use crate::machine::Builtin;

pub const TABLES: &[&[Builtin]] =
    &[characters::BUILTINS, conversion::BUILTINS, joining::BUILTINS, positions::BUILTINS];
