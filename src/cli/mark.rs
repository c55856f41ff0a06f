//! Marks submissions against a key.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs, thread};

use clap::ValueHint;
use indicatif::ProgressBar;

use super::choices::parse_size;
use super::transcripts::saving::{Destinations, real_path};
use super::transcripts::{TranscriptFile, parse_seconds};
use super::{FAILURE, SUCCESS, WRONG_USAGE, cannot, complain, console_failed};
use crate::diagnostics::printable;
use crate::host::shown;
use crate::mark::class::Collector;
use crate::mark::reports::{self, ClassMarks};
use crate::mark::{self, MarkingKey, Paper, Submission};

/// The hidden subcommand that runs one submission.
pub const WORKER: &str = "mark-worker";

static TIMEOUT: LazyLock<String> = LazyLock::new(|| mark::TIMEOUT.as_secs().to_string());
static STACK_LIMIT: LazyLock<String> = LazyLock::new(|| format!("{}m", mark::STACK_LIMIT >> 20));

#[derive(clap::Args)]
pub struct Arguments {
    /// Queries with their right answers, or a file of plunit tests
    #[arg(value_hint = ValueHint::FilePath)]
    key: PathBuf,
    /// For each student, a program, or a folder or zip of programs
    #[arg(required_unless_present = "class", value_name = "SUBMISSION", value_hint = ValueHint::AnyPath)]
    submissions: Vec<PathBuf>,
    /// A whole class, as a folder or a zip from Moodle, Canvas or GitHub Classroom
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    class: Vec<PathBuf>,
    /// Write the marks as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the marks as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a report for each student into this folder
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    feedback: Option<PathBuf>,
    /// Write Gradescope's results.json for one submission
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    /// The processor time for each query, and for loading each file
    #[arg(long, value_name = "SECONDS", default_value = TIMEOUT.as_str(), value_parser = parse_seconds)]
    timeout: Duration,
    /// How many submissions run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The most memory for each submission
    #[arg(long, value_name = "SIZE", default_value = STACK_LIMIT.as_str(), value_parser = parse_size)]
    stack_limit: usize,
    /// Treat all white space alike
    #[arg(long)]
    loose: bool,
}

/// Returns the exit status.
pub fn run(arguments: Arguments) -> i32 {
    mark(&arguments).unwrap_or_else(|message| complain(&message))
}

pub fn work() -> i32 {
    mark::work().map_or(WRONG_USAGE, |()| SUCCESS)
}

fn mark(arguments: &Arguments) -> Result<i32, String> {
    let mut key = read_key(arguments)?;
    let recorded = key.paper.opening.consult.iter();
    let named = key.named_files().chain(recorded).map(|name| key.file(name));
    let mut collector = Collector::default();
    collector.secrets =
        [arguments.key.clone()].into_iter().chain(named).map(|path| real_path(&path)).collect();
    let outputs = [&arguments.csv, &arguments.junit, &arguments.gradescope, &arguments.feedback];
    collector.outputs = outputs.into_iter().flatten().map(|path| real_path(path)).collect();
    let submissions = collect(arguments, &mut collector)?;
    let feedback = claim_reports(arguments, &collector.secrets, &submissions)?;
    for warning in mark::survey(&mut key)? {
        _ = writeln!(io::stderr(), "warning: {}", printable(&warning));
    }
    if key.questions().is_empty() {
        let name = &key.paper.name;
        complain(&format!(
            "nothing was checked: no query of {name} both shows its answer or output and calls what a submission defines"
        ));
    }

    let cannot_start = |error| format!("cannot start a process for a submission: {error}");
    let program = env::current_exe().map_err(cannot_start)?;
    let worker = || {
        let mut command = Command::new(&program);
        command.arg(WORKER);
        command
    };
    let jobs =
        arguments.jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from);
    let bar = ProgressBar::new(submissions.len() as u64);
    let sheets = mark::mark_all(&key, &submissions, jobs, &worker, &|| bar.inc(1));
    bar.finish_and_clear();
    let sheets = sheets.map_err(cannot_start)?;

    let marks = ClassMarks::new(&key, &sheets);
    let mut status = SUCCESS;
    let mut save = |path: &Path, report: io::Result<Vec<u8>>| {
        if let Err(error) = report.and_then(|bytes| fs::write(path, bytes)) {
            status = complain(&cannot("write", path, &error));
        }
    };
    let printed = io::stdout().write_all(marks.table().as_bytes());
    arguments.csv.iter().for_each(|path| save(path, marks.csv()));
    arguments.junit.iter().for_each(|path| save(path, marks.junit()));
    arguments.gradescope.iter().for_each(|path| save(path, marks.gradescope()));
    for (path, sheet) in feedback.iter().zip(&sheets) {
        let folder = arguments.feedback.as_ref().map_or(Ok(()), fs::create_dir_all);
        save(path, folder.map(|()| marks.feedback(sheet).into_bytes()));
    }
    let is_success = marks.are_all_full() || arguments.gradescope.is_some();
    let printed = printed.map_or_else(|error| console_failed(&error), |()| SUCCESS);
    Ok(status.max(printed).max(if is_success { SUCCESS } else { FAILURE }))
}

fn read_key(arguments: &Arguments) -> Result<MarkingKey, String> {
    let TranscriptFile { path, text, kind, transcript } =
        TranscriptFile::read(&arguments.key, arguments.loose)?;
    let mut opening = transcript.directions.opening.clone();
    (opening.games, opening.stack_limit) = (false, Some(arguments.stack_limit));
    // The same work must get the same mark twice.
    opening.seed.get_or_insert(0);
    let folder = real_path(&path.with_file_name(".")).into();
    let Arguments { loose, timeout, .. } = *arguments;
    let name = shown(&path);
    Ok(MarkingKey {
        paper: Paper {
            name,
            folder,
            text,
            kind,
            loose,
            opening,
            timeout,
            surveyed: Default::default(),
        },
        transcript,
    })
}

fn collect(arguments: &Arguments, collector: &mut Collector) -> Result<Vec<Submission>, String> {
    let mut submissions = Vec::new();
    for path in &arguments.submissions {
        submissions.push(collector.submission(path).map_err(|error| cannot("read", path, &error))?);
    }
    for path in &arguments.class {
        let class = collector.class(path).map_err(|error| cannot("read", path, &error))?;
        if class.is_empty() {
            return Err(format!("{} holds no submission", path.display()));
        }
        submissions.extend(class);
    }
    if arguments.gradescope.is_some() && submissions.len() > 1 {
        return Err(format!(
            "--gradescope takes one submission, not {}: name their folder",
            submissions.len()
        ));
    }
    Ok(submissions)
}

/// Checks where every report goes before any work is done. Returns the paths of the feedback.
fn claim_reports(
    arguments: &Arguments,
    secrets: &[PathBuf],
    submissions: &[Submission],
) -> Result<Vec<PathBuf>, String> {
    let handed = submissions
        .iter()
        .flat_map(|submission| &submission.files)
        .map(|file| PathBuf::from(&file.real));
    let named = arguments.submissions.iter().chain(&arguments.class).map(|path| real_path(path));
    let mut destinations =
        Destinations::new(handed.chain(named).chain(secrets.iter().cloned()).collect());
    for (path, opening) in [
        (&arguments.csv, reports::CSV_OPENING),
        (&arguments.junit, reports::JUNIT_OPENING),
        (&arguments.gradescope, reports::GRADESCOPE_OPENING),
    ] {
        path.as_ref().map_or(Ok(()), |path| destinations.claim(path, opening))?;
    }
    let Some(folder) = &arguments.feedback else { return Ok(Vec::new()) };
    if folder.exists() && !folder.is_dir() {
        return Err(format!(
            "{} is not a folder, and so is not a place for the marks",
            folder.display()
        ));
    }
    let paths = reports::feedback_names(submissions).into_iter().map(|name| folder.join(name));
    paths.map(|path| destinations.claim(&path, reports::FEEDBACK_OPENING).map(|()| path)).collect()
}
