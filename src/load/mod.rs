//! The one loader: finding files, reading their clauses, and modules.

mod files;
mod loader;
mod meta;
mod modules;
mod reading;

pub use files::stand_in;
pub use loader::{claim, qualified, unread};
pub use meta::called_arguments;
pub use reading::{has_expansions, is_for_loader};

use crate::world::Builtin;

pub const TABLES: &[&[Builtin]] =
    &[files::BUILTINS, meta::BUILTINS, modules::BUILTINS, reading::BUILTINS];
