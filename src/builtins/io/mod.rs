//! Streams, files and the system outside.

mod characters;
mod clock;
mod configuring;
mod dates;
mod files;
mod format;
mod opening;
mod options;
mod properties;
mod reading;
mod writing;

use crate::world::Builtin;

pub const TABLES: &[&[Builtin]] = &[
    writing::BUILTINS,
    format::BUILTINS,
    reading::BUILTINS,
    characters::BUILTINS,
    opening::BUILTINS,
    configuring::BUILTINS,
    properties::BUILTINS,
    files::BUILTINS,
    clock::BUILTINS,
    dates::BUILTINS,
];
