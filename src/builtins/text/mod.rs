//! Atoms, strings and characters.

mod characters;
mod conversion;
mod joining;
mod positions;

use crate::world::Builtin;

pub const TABLES: &[&[Builtin]] =
    &[characters::BUILTINS, conversion::BUILTINS, joining::BUILTINS, positions::BUILTINS];
