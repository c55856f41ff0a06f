//! Turns errors and warnings into messages that name the real mistake.
//!
//! `repair` explains text that cannot be read, `lints` a clause that can, `check` a whole
//! program, and `runtime` an exception. Each makes a `Diagnostic`, which `render` lays out.

pub mod calls;
pub mod diagnostic;
pub mod lints;
pub mod loading;
pub mod names;
mod queries;
mod recursion;
mod render;
mod repair;
mod reporter;
pub mod runtime;
mod unit_tests;
pub mod unknown;

pub use diagnostic::Severity;
pub use queries::{note_on_failure, uncaught, unreadable_query};
pub use render::printable;
pub use reporter::{ConsoleReporter, load_errors, use_colour};
pub use unit_tests::{describe_test, test_name};
