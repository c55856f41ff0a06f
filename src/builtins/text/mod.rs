//! Atoms, strings and characters.

mod characters;
mod conversion;
mod joining;
mod patterns;
mod positions;

use crate::world::Builtin;

pub const TABLES: &[&[Builtin]] = &[
    characters::BUILTINS,
    conversion::BUILTINS,
    joining::BUILTINS,
    patterns::BUILTINS,
    positions::BUILTINS,
];
