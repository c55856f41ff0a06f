//! Replays transcripts.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Parser, ValueHint};

use super::{FAILURE, SUCCESS, WRONG_USAGE, console_failed, parse_size};
use crate::machine::{find_source, read_text};
use crate::term::Dialect;
use crate::toplevel::Settings;
use crate::transcript::{self, Format, Replay, Setup, Transcript, Verdict, printable};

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

// The options that a transcript can also give itself, on a `% replay:` line.
#[derive(Parser, Default)]
#[command(no_binary_name = true, disable_help_flag = true, about = None, long_about = None)]
pub(super) struct Start {
    /// Load FILE first. May be given several times
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    consult: Vec<PathBuf>,
    /// Run GOAL before the first query. May be given several times
    #[arg(short, long = "goal", value_name = "GOAL")]
    goals: Vec<String>,
    /// Keep the games loaded beside the programs
    #[arg(long)]
    games: bool,
    /// Make every random choice repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Follow the ISO standard where SWI-Prolog departs from it
    #[arg(long)]
    iso: bool,
    /// The most memory for stacks, clauses and atoms together [default: 1g]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    stack_limit: Option<usize>,
}

impl Start {
    /// These options, and then those of the transcript at `path`.
    pub(super) fn setup(&self, path: &Path, transcript: &Transcript) -> Result<Setup, String> {
        let own = Start::try_parse_from(&transcript.options).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.lines().next().unwrap_or_default().trim_start_matches("error: ");
            format!("the `replay:` line of {} is wrong: {cause}", path.display())
        })?;
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        let files = match self.consult.is_empty() {
            true => own.consult.iter().map(|file| folder.join(file)).collect(),
            false => self.consult.clone(),
        };
        let settings = Settings {
            dialect: if self.iso || own.iso { Dialect::Iso } else { Dialect::Swi },
            seed: self.seed.or(own.seed),
            stack_limit: self.stack_limit.or(own.stack_limit),
        };
        let goals = [own.goals, self.goals.clone()].concat();
        Ok(Setup {
            settings,
            keeps_games: self.games || own.games,
            files,
            goals,
            folder,
            ..Setup::default()
        })
    }
}

pub(super) fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "expected seconds, from 0.001 to 1000000".into())
}

/// A file that has been read.
pub(super) struct Document {
    pub path: PathBuf,
    pub text: String,
    pub format: Format,
    pub transcript: Transcript,
}

impl Document {
    pub(super) fn read(path: &Path, loose: bool) -> Result<Document, String> {
        let text = read_text(path).map_err(|error| cannot("read", path, &error))?.text;
        let format = Format::of(path).unwrap_or(Format::Plain);
        Ok(Document {
            path: path.to_owned(),
            transcript: Transcript::find(&text, format, loose),
            text,
            format,
        })
    }
}

pub(super) fn cannot(verb: &str, path: &Path, error: &io::Error) -> String {
    format!("cannot {verb} {}: {error}", path.display())
}

/// Reports an error, and returns the exit status.
pub(super) fn complain(message: &str) -> i32 {
    _ = writeln!(io::stderr(), "error: {}", printable(message));
    WRONG_USAGE
}

/// The transcripts and programs in a folder and its subfolders, in order, but for hidden ones.
pub(super) fn files_in(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        let entries = fs::read_dir(&folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        for entry in entries.map_err(|error| cannot("read", &folder, &error))? {
            let path = entry.path();
            if entry.file_name().to_string_lossy().starts_with('.') {
                continue;
            } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(path);
            } else if path.is_file() && Format::of(&path).is_some() {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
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
        let found = find_source(&file.to_string_lossy(), Path::new(""));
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
    let edits: Vec<_> = outcomes.iter().flat_map(|(_, outcome)| outcome.edits.clone()).collect();
    if updates
        && !edits.is_empty()
        && let Err(error) = transcript::update(path, text, &edits)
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
