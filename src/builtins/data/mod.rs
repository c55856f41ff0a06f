//! Global variables, attributes, random numbers and what else the library needs from Rust.

mod lists;
mod random;

use crate::machine::Builtin;

pub const TABLES: &[&[Builtin]] = &[lists::BUILTINS, random::BUILTINS];
