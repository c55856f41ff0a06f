//! What is wrong with a program, and where its predicates are defined and used.
//!
//! The loader reads the program in a rehearsal, which obeys only the directives that shape a
//! program and runs none of its code. It reports what it always reports. This folder adds the
//! mistakes that show only once every clause is in.

mod base_cases;
mod program;
#[cfg_attr(not(test), allow(dead_code, reason = "only editors ask for symbols"))]
pub mod symbols;
#[cfg(test)]
mod tests;
mod undefined;

use crate::diagnostics::{Diagnostic, Messages, Severity};
use crate::load::stand_in;
use crate::source::{FileId, Text};
use crate::term::{Cell, Fallible};
use crate::world::{Arguments, Builtin, Machine, det};
use program::Program;

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$review_since(+File)", "Warns of what `check` would add, in the texts from this number on.", review_since),
];

pub struct Analysis {
    /// By file, in the order of loading, and then by place.
    pub diagnostics: Vec<Diagnostic>,
    machine: Machine,
    /// The texts before this one were in the machine already.
    first: FileId,
}

/// Looks at texts as one program, in the order in which they would be consulted. Each stands in for
/// the file of its name, and other files come through the machine's host. The machine should be new,
/// or hold only what the program may take for granted.
pub fn analyse(mut machine: Machine, texts: Vec<Text>) -> Analysis {
    let first = machine.world.files.len() as FileId;
    machine.world.ledger.is_rehearsal = true;
    let paths: Vec<Cell> = texts.into_iter().map(|text| stand_in(&mut machine, text)).collect();
    let paths = machine.heap.list(paths);
    let goal = machine.heap.term("$rehearse_files", &[paths]);
    let goal = machine.in_system(goal);
    let messages = Messages::of(&machine);
    // The goal reports its own errors, and is cut short only by the caller's limits.
    if matches!(machine.once(goal), Ok(true)) {
        for (file, found) in mistakes(&machine, first) {
            messages.show(&machine, Some(file), found);
        }
    }
    let mut diagnostics = messages.kept.take();
    let files = &machine.world.files;
    diagnostics.sort_by_cached_key(|found| {
        let order = |name: &str| files.iter().position(|file| file.name == name);
        found.place().map_or((Some(usize::MAX), 0), |at| (order(&at.file.name), at.span.start))
    });
    Analysis { diagnostics, machine, first }
}

/// The mistakes that only the whole program shows, in the texts from `first` on.
fn mistakes(machine: &Machine, first: FileId) -> Vec<(FileId, Diagnostic)> {
    let program = Program::read(machine, first);
    [base_cases::missing(&program), undefined::find(&program)].concat()
}

fn review_since(machine: &mut Machine, &[first, ..]: &Arguments) -> Fallible<bool> {
    for (file, found) in mistakes(machine, machine.natural(first)? as FileId) {
        // The program has loaded, and may never reach the mistake.
        let warning = Diagnostic { severity: Severity::Warning, ..found };
        Messages::of(machine).show(machine, Some(file), warning);
    }
    Ok(true)
}
