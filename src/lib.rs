//! A Prolog interpreter for people who learn and teach Prolog.
//!
//! Make a [`Machine`], consult a program's text, and iterate over a query's [`Answers`].
//! A [`Term`] can also be parsed on its own.

#![forbid(unsafe_code)]
#![warn(missing_docs)]
#![cfg_attr(not(test), deny(clippy::disallowed_methods))]
// Much of the crate is there for the command line alone.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analysis;
mod api;
mod bignum;
mod builtins;
#[cfg(feature = "cli")]
#[allow(clippy::disallowed_methods)]
mod cli;
mod compile;
mod debug;
mod diagnostics;
#[allow(clippy::disallowed_methods)]
mod host;
mod load;
#[cfg(feature = "lsp")]
#[allow(clippy::disallowed_methods)]
mod lsp;
mod machine;
#[cfg(feature = "cli")]
#[allow(clippy::disallowed_methods)]
mod mark;
mod prolog;
mod session;
mod source;
mod streams;
mod syntax;
mod term;
#[cfg(feature = "cli")]
#[allow(clippy::disallowed_methods)]
mod terminal;
mod transcript;
#[cfg(feature = "web")]
mod web;
mod world;

pub use api::{Answer, Answers, Error, Machine, Term, Value};
/// The `tarologic` binary's entry point. It is no part of the interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
