//! The clause database, and what a program can find out about itself.

mod database;
mod references;
mod reflection;

use crate::world::Builtin;

pub const TABLES: &[&[Builtin]] = &[database::BUILTINS, references::BUILTINS, reflection::BUILTINS];
