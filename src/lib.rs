//! A Prolog interpreter for people who learn and teach Prolog.

#![forbid(unsafe_code)]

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

#[doc(hidden)]
pub use cli::main;
