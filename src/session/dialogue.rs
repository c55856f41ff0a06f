//! The loop: read a query, run it, and print what came of it.

use std::cell::RefCell;
use std::io;
use std::sync::atomic::Ordering;

use super::input::{next_query, skip_rest_of_line};
use super::running::without_prompt;
use super::{Answer, Frontend, Outcome, run_query};
use crate::diagnostics;
use crate::host::CANCELLED;
use crate::syntax::is_symbol;
use crate::term::Stop;
use crate::world::Machine;

/// Answers queries until `halt` or the end of the input, and returns the status asked for.
/// `frontend` is the machine's own console. `gives_notes` adds advice for beginners.
pub fn converse(
    machine: &mut Machine,
    frontend: &RefCell<dyn Frontend>,
    gives_notes: bool,
) -> io::Result<i32> {
    let mut was_interrupted = false;
    loop {
        machine.world.streams.reset();
        machine.limits.interrupt.store(false, Ordering::Relaxed);
        let prompt = format!("{}?- ", crate::debug::prompt_label(machine));
        let query = match next_query(machine, frontend, &prompt) {
            Ok(Some(query)) => query,
            // A script of queries whose last one was stopped has been cut short.
            Ok(None) if was_interrupted && frontend.borrow().is_piped() => {
                return Err(CANCELLED.into());
            }
            Ok(None) => return Ok(0),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {
                machine.world.streams.typed.clear();
                continue;
            }
            Err(error) => return Err(error),
        };
        let query = without_prompt(&query);
        machine.world.streams.copy_to_protocol(&format!("{prompt}{}\n", query.trim()));
        let (outcome, answers) = show_answers(machine, frontend, query)?;
        was_interrupted = matches!(outcome, Outcome::Stopped(Stop::Interrupt));
        let message = match outcome {
            Outcome::Stopped(Stop::Halt(status)) => return Ok(status),
            Outcome::Failed if !gives_notes => None,
            _ => outcome.last_word(machine, query, answers),
        };
        let verdict = if matches!(outcome, Outcome::Failed) { "false.\n" } else { "" };
        copy_line(machine, &format!("{verdict}{}\n", message.as_deref().unwrap_or_default()));
        let mut frontend = frontend.borrow_mut();
        frontend.start_line(machine.world.streams.column)?;
        if matches!(outcome, Outcome::Failed) {
            frontend.write("false.\n")?;
        }
        // After the query, so that one which loads the file again gets no note.
        for message in message.into_iter().chain(diagnostics::note_on_changed_files(machine)) {
            frontend.write_error(&message);
        }
        frontend.write("\n")?;
    }
}

impl Outcome {
    /// What a prompt says when `query` has ended in this way, after showing so many answers.
    pub fn last_word(&self, machine: &mut Machine, query: &str, answers: usize) -> Option<String> {
        match self {
            // The line break follows the `^C` that a terminal shows.
            Outcome::Stopped(Stop::Interrupt) => {
                Some(format!("\n{}", crate::debug::explain_interrupt(machine, query)))
            }
            Outcome::Stopped(Stop::Abort) => Some("% Execution aborted.\n".into()),
            Outcome::Stopped(Stop::TimeLimit) => Some("% Time limit exceeded.\n".into()),
            Outcome::Failed => diagnostics::note_on_failure(machine, query, answers),
            _ => self.message(machine, Some(query)),
        }
    }
}

/// Runs a query for as long as answers are wanted. Also returns how many were shown.
fn show_answers(
    machine: &mut Machine,
    frontend: &RefCell<dyn Frontend>,
    query: &str,
) -> io::Result<(Outcome, usize)> {
    frontend.borrow_mut().begin_query(query);
    machine.limits.interrupt.store(false, Ordering::Relaxed);
    machine.world.streams.column = 0;
    let (mut answers, mut shown) = (0, Ok(false));
    let outcome = run_query(machine, query, &mut |machine, answer| {
        answers += 1;
        shown = show(machine, frontend, answer);
        matches!(shown, Ok(true))
    });
    shown.map(|_| (outcome, answers))
}

/// Prints an answer, and tells whether the next is wanted.
fn show(
    machine: &mut Machine,
    frontend: &RefCell<dyn Frontend>,
    answer: &Answer,
) -> io::Result<bool> {
    let text = answer.text(machine);
    copy_line(machine, &text);
    let mut frontend = frontend.borrow_mut();
    frontend.start_line(std::mem::take(&mut machine.world.streams.column))?;
    frontend.write(&text)?;
    if answer.may_have_more || text.ends_with(is_symbol) {
        frontend.write(" ")?;
    }
    skip_rest_of_line(&mut machine.world.streams.typed);
    let wants_more = answer.may_have_more
        && match frontend.wants_more(&mut machine.world.streams.typed) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => false,
            reply => reply?,
        };
    frontend.write(if wants_more { ";\n" } else { ".\n" })?;
    machine.world.streams.copy_to_protocol(if wants_more { " ;\n" } else { ".\n" });
    Ok(wants_more)
}

/// Adds text to the file of `protocol/1`, at the start of a line.
fn copy_line(machine: &Machine, text: &str) {
    let streams = &machine.world.streams;
    if streams.column > 0 {
        streams.copy_to_protocol("\n");
    }
    streams.copy_to_protocol(text);
}
