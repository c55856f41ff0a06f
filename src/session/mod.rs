//! The query loop, its answers, and the consoles that it runs on.

mod answer;
pub mod articles;
pub mod catalogue;
mod dialogue;
mod help;
pub mod input;
pub mod lookup;
mod running;
mod setup;
#[cfg(test)]
mod tests;
pub mod unit_tests;

use std::io;

pub use answer::Answer;
pub use dialogue::converse;
#[cfg(any(test, feature = "web"))]
pub use running::Step;
pub use running::{Outcome, Session, run_query};
pub use setup::{
    Games, Settings, consult, consult_text, load_games, new_machine, run_goal, run_main,
    set_arguments,
};
#[cfg(feature = "web")]
pub use {running::without_prompt, setup::start_consulting};

use crate::streams::Console;
use crate::streams::Pending;
use crate::world::Machine;

/// A console that queries are typed on. What the top level prints goes through [`Console::write`].
pub trait Frontend: Console {
    /// The next line or lines of a query, ending in `\n`, or `None` at the end of the input.
    /// `unfinished` is what has been typed of the query so far.
    fn read_query_line(
        &mut self,
        machine: &Machine,
        prompt: &str,
        unfinished: &str,
    ) -> io::Result<Option<String>>;

    /// Whether to look for another answer. Input that turns out not to be the reply goes to `typed`.
    fn wants_more(&mut self, typed: &mut Pending) -> io::Result<bool>;

    /// Whether the queries come from a script, and not from a person.
    fn is_piped(&self) -> bool {
        false
    }

    /// Hears of each whole query, just before it runs.
    fn begin_query(&mut self, _query: &str) {}

    /// Ends any line that the program left unfinished, after writing `column` characters of it.
    fn start_line(&mut self, column: usize) -> io::Result<()> {
        if column == 0 { Ok(()) } else { self.write("\n") }
    }
}
