//! The one loader: finding files, reading their clauses, and modules.

mod files;
mod loader;
mod modules;
mod reading;

pub use loader::{claim, qualified, unread};

use crate::world::Builtin;

pub const TABLES: &[&[Builtin]] = &[files::BUILTINS, modules::BUILTINS, reading::BUILTINS];
