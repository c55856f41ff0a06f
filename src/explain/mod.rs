//! Turns errors and warnings into messages that name the real mistake.
//!
//! `repair` explains text that cannot be read, `lints` a clause that can, `check` a whole
//! program, and `runtime` an exception. Each makes a `Diagnostic`, which `render` lays out.

mod check;
pub mod debug;
mod diagnostic;
mod goals;
mod lints;
mod loading;
mod names;
mod queries;
mod recursion;
mod render;
mod repair;
mod reporter;
mod runtime;
#[cfg(test)]
mod tests;
mod unknown;
mod written;

pub use check::check;
pub use diagnostic::Severity;
pub use queries::{note_on_failure, uncaught, unreadable_query};
pub use render::printable;
pub use reporter::{ConsoleReporter, load_errors, use_colour};
