//! Turns errors and warnings into messages that name the real mistake.

pub mod debug;

use crate::machine::{Event, Machine, Reporter};
use crate::syntax::WriteOptions;
use crate::term::Record;

/// Writes each event to the console's standard error.
pub struct ConsoleReporter;

impl Reporter for ConsoleReporter {
    fn report(&self, machine: &mut Machine, event: Event) -> Option<usize> {
        let text = match event {
            Event::ClauseRead { .. } | Event::Opened { .. } => return None,
            Event::SyntaxError { file, error, .. } => {
                let file = &machine.files[file as usize];
                format!("{}:{}: {:?}", file.name, file.line_at(error.span.start), error.problem)
            }
            Event::Message(term) => machine.show(term, &WriteOptions::quoted()),
        };
        machine.state::<Session>().errors += 1;
        machine.streams.console.borrow_mut().write_error(&format!("error: {text}\n"));
        None
    }
}

/// The message for an exception that ended a query. `query` is its text, if it was typed.
pub fn uncaught(machine: &mut Machine, ball: &Record, _query: Option<&str>) -> String {
    let ball = machine.heap.load(ball);
    format!("error: {}\n", machine.show(ball, &WriteOptions::quoted()))
}

/// The message for a query that cannot be read.
pub fn unreadable_query(_: &mut Machine, query: &str, error: crate::syntax::SyntaxError) -> String {
    format!("error: {:?} in {query}\n", error.problem)
}

#[derive(Default)]
struct Session {
    colour: bool,
    errors: usize,
}

/// Messages are plain until this is called.
pub fn use_colour(machine: &mut Machine) {
    machine.state::<Session>().colour = true;
}

/// How many errors loading has reported so far.
pub fn load_errors(machine: &mut Machine) -> usize {
    machine.state::<Session>().errors
}

/// A note for a query that has just said `false`, if a learner would be misled.
/// `answers` is how many it gave before that.
pub fn note_on_failure(_: &mut Machine, _query: &str, _answers: usize) -> Option<String> {
    None
}
