//! Turns errors and warnings into messages that name the real mistake.
//!
//! `repair` explains text that cannot be read, `lints` a clause that can, and `runtime` an
//! exception. Each makes a [`Diagnostic`], which `render` lays out for people and `json` for editors.

pub mod calls;
pub mod diagnostic;
mod json;
pub mod lints;
mod loading;
mod queries;
mod recursion;
mod render;
mod repair;
mod reporter;
pub mod runtime;
pub mod slips;
mod unit_tests;
pub mod unknown;

pub use diagnostic::{Code, Diagnostic, Severity};
pub use queries::{note_on_changed_files, note_on_failure, uncaught, unreadable_query};
pub use render::printable;
pub use reporter::{Messages, has_shown, load_errors, rendered, use_colour};
pub use unit_tests::{describe_test, test_name};
