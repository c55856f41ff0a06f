//! A Prolog interpreter for people who learn and teach Prolog.
//!
//! Make a [`Machine`], consult a program's text, and iterate over a query's [`Answers`].
//! A [`Term`] can also be parsed on its own.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod analysis;
mod api;
mod builtins;
mod cli;
mod compile;
mod debug;
mod diagnostics;
mod host;
mod load;
mod machine;
mod mark;
mod prolog;
mod session;
mod source;
mod streams;
mod syntax;
mod term;
mod terminal;
mod transcript;
mod world;

pub use api::{Answer, Answers, Error, Machine, Term, Value};
/// The `tarologic` binary's entry point. It is no part of the interface.
#[doc(hidden)]
pub use cli::main;
