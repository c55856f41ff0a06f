//! The one loader: finding files, reading their clauses, and modules.

mod files;
mod imports;
mod loader;
mod matching;
mod meta;
mod modules;
mod operators;
mod reading;

pub use files::{newly_changed_files, stand_in};
pub use imports::may_define;
pub use loader::{claim, qualified, unread};
pub use matching::{spell_out_head, store};
pub use meta::called_arguments;
pub use operators::{define_operator, operators_of, with_operators_of};
pub use reading::{has_expansions, is_for_loader};

use crate::world::Builtin;

pub const TABLES: &[&[Builtin]] =
    &[files::BUILTINS, imports::BUILTINS, meta::BUILTINS, modules::BUILTINS, reading::BUILTINS];
