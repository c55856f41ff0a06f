//! The loop: read a query, run it, and print what came of it.

use std::cell::RefCell;
use std::io;
use std::sync::atomic::Ordering;

use super::input::{next_query, skip_rest_of_line};
use super::query::without_prompt;
use super::{Answer, Frontend, Outcome, run_query};
use crate::explain;
use crate::machine::Machine;
use crate::syntax::is_symbol;
use crate::term::Stop;

/// Answers queries until `halt` or the end of the input, and returns the status asked for.
/// `frontend` is the machine's own console. `gives_notes` adds advice for beginners.
pub fn converse(
    machine: &mut Machine,
    frontend: &RefCell<dyn Frontend>,
    gives_notes: bool,
) -> io::Result<i32> {
    let mut dialogue = Dialogue { machine, frontend, gives_notes };
    loop {
        dialogue.machine.streams.reset();
        let Some(query) = next_query(dialogue.machine, frontend, "?- ")? else { return Ok(0) };
        if let Some(status) = dialogue.reply(without_prompt(&query))? {
            return Ok(status);
        }
    }
}

struct Dialogue<'a> {
    machine: &'a mut Machine,
    frontend: &'a RefCell<dyn Frontend>,
    gives_notes: bool,
}

impl Dialogue<'_> {
    /// Returns the exit status, if the query halted.
    fn reply(&mut self, query: &str) -> io::Result<Option<i32>> {
        let Dialogue { machine, frontend, .. } = self;
        frontend.borrow_mut().begin_query(query);
        machine.limits.interrupt.store(false, Ordering::Relaxed);
        machine.streams.column = 0;
        let (mut answers, mut shown) = (0, Ok(false));
        let outcome = run_query(machine, query, &mut |machine, answer| {
            answers += 1;
            shown = show(machine, frontend, answer);
            matches!(shown, Ok(true))
        });
        shown?;
        if let Outcome::Stopped(Stop::Halt(status)) = outcome {
            return Ok(Some(status));
        }
        start_line(machine, frontend)?;
        let message = match outcome {
            Outcome::Failed => {
                frontend.borrow_mut().write("false.\n")?;
                self.gives_notes
                    .then(|| explain::note_on_failure(machine, query, answers))
                    .flatten()
            }
            Outcome::Stopped(Stop::Abort) => Some("% Execution aborted.\n".into()),
            Outcome::Stopped(Stop::TimeLimit) => Some("% Time limit exceeded.\n".into()),
            Outcome::Stopped(_) => Some("% Interrupted.\n".into()),
            _ => outcome.message(machine, Some(query)),
        };
        let mut frontend = frontend.borrow_mut();
        if let Some(message) = message {
            frontend.write_error(&message);
        }
        frontend.write("\n").map(|()| None)
    }
}

/// Prints an answer, and tells whether the next is wanted.
fn show(
    machine: &mut Machine,
    frontend: &RefCell<dyn Frontend>,
    answer: &Answer,
) -> io::Result<bool> {
    let text = answer.text(machine);
    start_line(machine, frontend)?;
    let mut frontend = frontend.borrow_mut();
    frontend.write(&text)?;
    if answer.may_have_more || text.ends_with(is_symbol) {
        frontend.write(" ")?;
    }
    skip_rest_of_line(&mut machine.streams.typed);
    let wants_more = answer.may_have_more && frontend.wants_more(&mut machine.streams.typed)?;
    frontend.write(if wants_more { ";\n" } else { ".\n" })?;
    Ok(wants_more)
}

/// Ends a line that the program left unfinished.
fn start_line(machine: &mut Machine, frontend: &RefCell<dyn Frontend>) -> io::Result<()> {
    match std::mem::take(&mut machine.streams.column) {
        0 => Ok(()),
        _ => frontend.borrow_mut().write("\n"),
    }
}
