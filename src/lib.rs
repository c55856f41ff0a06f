//! A Prolog interpreter for people who learn and teach Prolog.
//!
//! Make a [`Machine`], consult a program's text, and iterate over a query's [`Answers`].
//! A [`Term`] can also be parsed on its own.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod api;
mod builtins;
mod cli;
mod compile;
mod explain;
mod machine;
mod prolog;
mod syntax;
mod term;
mod toplevel;
mod transcript;

pub use api::{Answer, Answers, Error, Machine, Term, Value};
/// The `tarologic` binary's entry point. It is no part of the interface.
#[doc(hidden)]
pub use cli::main;
