//! The clause database, modules and loading.

mod database;
mod loading;

use crate::machine::Builtin;

pub const TABLES: &[&[Builtin]] = &[database::BUILTINS, loading::BUILTINS];
