//! Global variables, attributes, random numbers and what else the library needs from Rust.

use crate::machine::Builtin;

pub const TABLES: &[&[Builtin]] = &[];
