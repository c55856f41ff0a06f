//! Streams, files and the system outside.

mod output;

use crate::machine::Builtin;

pub const TABLES: &[&[Builtin]] = &[output::BUILTINS];
