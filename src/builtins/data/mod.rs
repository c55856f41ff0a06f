//! Global variables, attributes, random numbers and what else the library needs from Rust.

pub mod attributes;
mod globals;
mod integers;
mod lists;
mod ordered;
mod random;
mod solutions;

use crate::world::Builtin;

pub const TABLES: &[&[Builtin]] = &[
    attributes::BUILTINS,
    globals::BUILTINS,
    integers::BUILTINS,
    lists::BUILTINS,
    ordered::BUILTINS,
    random::BUILTINS,
    solutions::BUILTINS,
];
