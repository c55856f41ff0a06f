//! What is wrong with a program, and where its predicates are defined and used.
//!
//! The loader reads the program in a rehearsal, which obeys only the directives that shape a
//! program and runs none of its code. It reports what it always reports. This folder adds the
//! mistakes that show only once every clause is in.

mod base_cases;
mod program;
pub mod symbols;
#[cfg(test)]
mod tests;
mod undefined;

use crate::diagnostics::lints::MOST_SHOWN;
use crate::diagnostics::{Diagnostic, Messages, Severity};
use crate::load::stand_in;
use crate::source::{FileId, Text};
use crate::term::{Cell, Fallible};
use crate::world::{Arguments, Builtin, Machine, det};
use program::Program;

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$review_reloaded", "After a file was loaded again, warns of what `check` would add.", review_reloaded),
];

pub struct Analysis {
    /// By file, in the order of loading, and then by place.
    pub diagnostics: Vec<Diagnostic>,
    /// It holds the program as the rehearsal loaded it.
    pub machine: Machine,
}

/// Looks at texts as one program, in the order in which they would be consulted. Each stands in for
/// the file of its name, and other files come through the machine's host. The machine should be new,
/// or hold only what the program may take for granted.
pub fn analyse(mut machine: Machine, texts: Vec<Text>) -> Analysis {
    machine.world.ledger.is_rehearsal = true;
    let paths: Vec<Cell> = texts.into_iter().map(|text| stand_in(&mut machine, text)).collect();
    let paths = machine.heap.list(paths);
    let goal = machine.heap.term("$rehearse_files", &[paths]);
    let goal = machine.in_system(goal);
    let messages = Messages::of(&machine);
    // The goal reports its own errors, and is cut short only by the caller's limits.
    if matches!(machine.once(goal), Ok(true)) {
        for (file, found) in mistakes(&machine) {
            messages.show(&machine, Some(file), found);
        }
    }
    let mut diagnostics = messages.kept.take();
    let files = &machine.world.files;
    diagnostics.sort_by_cached_key(|found| {
        let order = |name: &str| files.iter().position(|file| file.name == name);
        found.place().map_or((Some(usize::MAX), 0), |at| (order(&at.file.name), at.span.start))
    });
    Analysis { diagnostics, machine }
}

/// The mistakes that only the whole program shows.
fn mistakes(machine: &Machine) -> Vec<(FileId, Diagnostic)> {
    let program = Program::read(machine);
    [base_cases::missing(&program), undefined::find(&program)].concat()
}

fn review_reloaded(machine: &mut Machine, _: &Arguments) -> Fallible<bool> {
    let (messages, ledger) = (Messages::of(machine), &mut machine.world.ledger);
    let is_over = ledger.loads.is_empty() && !ledger.is_rehearsal;
    let Some(first) = ledger.reloaded.take_if(|_| is_over) else { return Ok(true) };
    // A program that keeps loading its saved facts should not pay for this.
    if messages.reviews.borrow().range(first..).any(|(_, review)| review.has_rules) {
        for (_, found) in mistakes(machine).into_iter().take(MOST_SHOWN) {
            // The program has loaded, and may never reach the mistake.
            messages.show(machine, None, Diagnostic { severity: Severity::Warning, ..found });
        }
    }
    Ok(true)
}
