//! Control, terms, comparison and the other parts of the language itself.

mod compare;
mod control;
mod settings;
mod sorting;
mod terms;
mod types;

use crate::world::Builtin;

pub const TABLES: &[&[Builtin]] = &[
    compare::BUILTINS,
    control::BUILTINS,
    settings::BUILTINS,
    sorting::BUILTINS,
    terms::BUILTINS,
    types::BUILTINS,
];
