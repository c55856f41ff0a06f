//! The built-ins that are written in Rust, one file for each topic.
//!
//! A name that starts with `$` is visible only to the library.

mod data;
mod fd;
mod io;
mod language;
mod program;
mod tabling;
mod text;

pub use fd::add_shortcuts;

use crate::world::Builtin;

/// Every topic's table.
pub fn tables() -> Vec<&'static [Builtin]> {
    [
        language::TABLES,
        crate::load::TABLES,
        program::TABLES,
        text::TABLES,
        io::TABLES,
        data::TABLES,
        fd::TABLES,
        tabling::TABLES,
    ]
    .concat()
}
