//! Atoms, strings and characters.

mod conversion;

use crate::machine::Builtin;

pub const TABLES: &[&[Builtin]] = &[conversion::BUILTINS];
