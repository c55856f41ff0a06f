//! Replays transcripts.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueHint;

use super::transcripts::{Document, Start, files_in, parse_seconds, saving};
use super::{FAILURE, SUCCESS, cannot, complain, console_failed};
use crate::diagnostics::printable;
use crate::source::find_source;
use crate::transcript::{self, Format, Replay, Verdict};

#[derive(clap::Args)]
pub struct Arguments {
    /// Transcripts, programs with examples in their comments, Markdown pages, or folders of them
    #[arg(required = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    start: Start,
    /// Treat all white space alike
    #[arg(long)]
    loose: bool,
    /// Rewrite the expected text with what happens now
    #[arg(long)]
    update: bool,
    /// The time limit for each query
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = parse_seconds)]
    timeout: Duration,
}

#[derive(Default)]
struct Totals {
    passed: usize,
    failed: usize,
    updated: usize,
    not_checked: usize,
    status: i32,
}

/// Returns the exit status.
pub fn run(arguments: Arguments) -> i32 {
    let mut totals = Totals::default();
    let (documents, programs) = gather(&arguments, &mut totals.status);
    if totals.status != SUCCESS && documents.is_empty() {
        return totals.status;
    }
    for document in &documents {
        let report =
            replay(document, &programs, &arguments, &mut totals).unwrap_or_else(|message| {
                totals.status = complain(&message);
                String::new()
            });
        if let Err(error) = write!(io::stdout(), "{}", printable(&report)) {
            return console_failed(&error).max(FAILURE);
        }
    }
    let Totals { passed, failed, updated, not_checked, status } = totals;
    let mut summary = format!("{passed} passed");
    for (count, what) in [(failed, "failed"), (updated, "updated"), (not_checked, "not checked")] {
        if count > 0 {
            summary += &format!(", {count} {what}");
        }
    }
    let is_empty = passed + failed + updated == 0;
    if is_empty {
        summary += "\nNothing was checked: no `?- ` query is followed by its answer or its output.";
    }
    let written = writeln!(io::stdout(), "{summary}")
        .map_or_else(|error| console_failed(&error), |()| SUCCESS);
    status.max(written).max(if is_empty || failed > 0 { FAILURE } else { SUCCESS })
}

/// The files that hold examples, and the programs that were named but hold none.
fn gather(arguments: &Arguments, status: &mut i32) -> (Vec<Document>, Vec<PathBuf>) {
    let (mut documents, mut programs) = (Vec::new(), Vec::new());
    for path in &arguments.paths {
        let found = if path.is_dir() { files_in(path) } else { Ok(vec![path.clone()]) };
        for file in found.map_err(|message| *status = complain(&message)).unwrap_or_default() {
            match Document::read(&file, arguments.loose) {
                Ok(document) if document.transcript.examples().next().is_some() => {
                    documents.push(document)
                }
                Ok(document) if document.format == Format::Prolog && file == *path => {
                    programs.push(file)
                }
                Ok(_) => {}
                Err(message) => *status = complain(&message),
            }
        }
    }
    (documents, programs)
}

/// Returns what there is to say about one file.
fn replay(
    document: &Document,
    programs: &[PathBuf],
    arguments: &Arguments,
    totals: &mut Totals,
) -> Result<String, String> {
    let Document { path, text, format, transcript } = document;
    let mut setup = arguments.start.setup(path, transcript)?;
    (setup.timeout, setup.fills_in) = (arguments.timeout, arguments.update);
    for file in &mut setup.files {
        let found = find_source(&crate::host::System, &file.to_string_lossy(), Path::new(""));
        *file = found
            .ok_or_else(|| format!("cannot read {}: there is no such file", file.display()))?;
    }
    setup.files.extend_from_slice(if *format == Format::Prolog {
        std::slice::from_ref(path)
    } else {
        programs
    });

    let Replay { outcomes, messages, is_loaded } = transcript::replay(transcript, &setup);
    _ = write!(io::stderr(), "{}", printable(&messages));
    totals.status = totals.status.max(if is_loaded { SUCCESS } else { FAILURE });
    // What a program does when it has not loaded is not worth writing down.
    let mut updates = arguments.update && is_loaded;
    let lacking = outcomes.iter().find(|(_, outcome)| outcome.lacks_program);
    if let Some((example, _)) = lacking.filter(|_| updates) {
        updates = false;
        complain(&format!(
            "{} is left as it is, since the query on line {} needs a program that is not loaded: \
             name it with --consult FILE, or give --games",
            path.display(),
            example.line
        ));
        totals.status = totals.status.max(FAILURE);
    }
    let edits: Vec<_> = outcomes.iter().flat_map(|(_, outcome)| outcome.edits.clone()).collect();
    if updates
        && !edits.is_empty()
        && let Err(error) = saving::update(path, text, &edits)
    {
        (updates, totals.status) = (false, complain(&cannot("update", path, &error)));
    }
    let (name, mut report) = (path.display().to_string(), String::new());
    for (example, outcome) in outcomes {
        let (line, query) = (example.line, example.title());
        if updates && !outcome.edits.is_empty() {
            totals.updated += 1;
            report += &format!("{name}:{line}: updated: ?- {query}\n{}", outcome.diff);
        } else if outcome.verdict == Verdict::NotChecked {
            totals.not_checked += 1;
            report += &format!("{name}:{line}: not checked: ?- {query} ({})\n", outcome.reason);
        } else if outcome.has_failed() {
            totals.failed += 1;
            report += &outcome.describe(&name, &query);
        } else {
            totals.passed += 1;
        }
    }
    Ok(report)
}
