//! The query loop, its answers, and the consoles that it runs on.

mod pipe;

use std::rc::Rc;

pub use pipe::Pipe;

use crate::explain::ConsoleReporter;
use crate::machine::{Machine, SharedConsole};
use crate::term::Dialect;

/// A machine with every built-in, whose messages go to the console.
pub fn new_machine(console: SharedConsole, dialect: Dialect) -> Machine {
    let tables = [&crate::builtins::tables(), crate::explain::debug::TABLES].concat();
    Machine::new(&tables, console, Rc::new(ConsoleReporter), dialect)
}
