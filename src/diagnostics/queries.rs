//! Messages about a query.

use super::diagnostic::{Code, Diagnostic, Severity, listed};
use super::reporter::{Messages, rendered};
use super::{lints, repair, runtime};
use crate::source::{Parsed, SourceFile, Written};
use crate::syntax::{Ending, Span, SyntaxError, read_term};
use crate::term::Record;
use crate::world::Machine;

/// The message for an exception that ended a query. `query` is its text, if it was typed.
pub fn uncaught(machine: &mut Machine, ball: &Record, query: Option<&str>) -> String {
    let ball = machine.heap.load(ball);
    let text = query
        .and_then(|query| Parsed::read(&SourceFile::typed(query.trim()), 0, &machine.world.syntax));
    let diagnostic = runtime::explain(machine, ball, runtime::Origin { text, place: None });
    rendered(machine, &diagnostic)
}

/// The message for a query that cannot be read.
pub fn unreadable_query(machine: &mut Machine, query: &str, error: SyntaxError) -> String {
    let file = SourceFile::typed(query);
    let read = read_term(&file.text, 0, &machine.world.syntax, Ending::Optional);
    let span = read.map_or(Span::default(), |read| read.span);
    let mistake = repair::diagnose(&file, span, error, &machine.world.syntax, Ending::Optional);
    rendered(machine, &mistake.diagnostic)
}

/// A note for a query that has just said `false`, if a learner would be misled.
/// `answers` is how many it gave before that.
pub fn note_on_failure(machine: &mut Machine, query: &str, answers: usize) -> Option<String> {
    let note = if answers == 0 {
        let query = Parsed::read(&SourceFile::typed(query), 0, &machine.world.syntax)?;
        let reassignment = || query.root().items().into_iter().find_map(lints::reassignment);
        let found = uncomputed_comparison(query.root()).or_else(reassignment)?;
        Diagnostic { severity: Severity::Note, labels: Vec::new(), ..found }
    } else if Messages::of(machine).has_explained_false.replace(true) {
        return None;
    } else {
        let title = "the query succeeded: this `false` only says that there are no more answers";
        Diagnostic::new(Severity::Note, Code::False, title)
            .help("to stop at an answer, press Enter instead of `;`, or write `once(Goal)`")
    };
    Some(rendered(machine, &note))
}

/// A note for the prompt, if a loaded file has changed on disk since the last such note.
pub fn note_on_changed_files(machine: &mut Machine) -> Option<String> {
    let paths = crate::load::newly_changed_files(machine);
    let names = Vec::from_iter(
        paths.iter().filter_map(|path| path.file_name()).map(|name| name.to_string_lossy()),
    );
    let verb = match names.len() {
        0 => return None,
        1 => "has changed since it was",
        _ => "have changed since they were",
    };
    let title = format!("{} {verb} loaded; `make.` loads the new text", listed(&names, "and"));
    Some(rendered(machine, &Diagnostic::new(Severity::Note, Code::Changed, title)))
}

/// As in `3 = 1 + 2`.
fn uncomputed_comparison(goal: Written) -> Option<Diagnostic> {
    let (name @ ("=" | "==" | "is"), 2) = goal.key() else { return None };
    let is_sum =
        |side: Written| side.subterms().all(|term| term.is_number() || term.is_operation());
    let (left, right) = (goal.argument(0), goal.argument(1));
    let is_computed = left.is_number() && (right.is_number() || name == "is");
    let fix = format!("{} =:= {}", left.brief(), right.brief());
    let title = format!("`{name}` does not compute both sides; to compare values, write `{fix}`");
    (!is_computed && is_sum(left) && is_sum(right)).then(|| Diagnostic::warning(Code::False, title))
}
