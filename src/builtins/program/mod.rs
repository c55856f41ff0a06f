//! The clause database, modules and loading.

mod database;
mod files;
mod loader;
mod modules;
mod reading;
mod references;
mod reflection;

pub use loader::unread;

use crate::machine::Builtin;

pub const TABLES: &[&[Builtin]] = &[
    database::BUILTINS,
    files::BUILTINS,
    modules::BUILTINS,
    reading::BUILTINS,
    references::BUILTINS,
    reflection::BUILTINS,
];
