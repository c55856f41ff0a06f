//! Marks submissions against a transcript.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use clap::ValueHint;
use indicatif::ProgressBar;

use super::choices::parse_size;
use super::transcripts::saving::Destinations;
use super::transcripts::{Document, Start, files_in, parse_seconds};
use super::{FAILURE, SUCCESS, WRONG_USAGE, cannot, complain, console_failed};
use crate::mark::{self, Job, Key, Sheet, Submission};
use crate::transcript::Format;

/// The hidden subcommand that runs one submission.
pub const WORKER: &str = "mark-worker";

#[derive(clap::Args)]
pub struct Arguments {
    /// The key: queries with their right answers
    #[arg(value_hint = ValueHint::FilePath)]
    transcript: PathBuf,
    /// For each student, a program or a folder of programs
    #[arg(required = true, value_name = "SUBMISSION", value_hint = ValueHint::AnyPath)]
    submissions: Vec<PathBuf>,
    /// Write the marks as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the marks as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// The time limit for each query, and for loading each file
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = parse_seconds)]
    timeout: Duration,
    /// How many submissions run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The most memory for each submission
    #[arg(long, value_name = "SIZE", default_value = "256m", value_parser = parse_size)]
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
    let key = read_key(arguments)?;
    if key.questions().next().is_none() {
        complain(&format!(
            "nothing was checked: no query of {} is followed by its answer or its output",
            key.name
        ));
        return Ok(FAILURE);
    }
    let key_path = arguments.transcript.canonicalize().unwrap_or_default();
    let submissions = arguments.submissions.iter().map(|path| submission(path, &key_path));
    let submissions = submissions.collect::<Result<Vec<_>, _>>()?;
    let inputs = arguments.submissions.iter().chain([&arguments.transcript]);
    let mut destinations =
        Destinations::new(inputs.chain(&key.job.setup.files).map(PathBuf::as_path));
    let junit = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites";
    for (path, opening) in [(&arguments.csv, "submission,passed,"), (&arguments.junit, junit)] {
        path.as_ref().map_or(Ok(()), |path| destinations.claim(path, opening))?;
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

    let printed = io::stdout().write_all(mark::table(&key, &sheets).as_bytes());
    let mut status = printed.map_or_else(|error| console_failed(&error), |()| SUCCESS);
    type Report = fn(&Key, &[Sheet]) -> io::Result<Vec<u8>>;
    for (path, report) in [(&arguments.csv, mark::csv as Report), (&arguments.junit, mark::junit)] {
        if let Some(path) = path
            && let Err(error) = report(&key, &sheets).and_then(|bytes| fs::write(path, bytes))
        {
            status = complain(&cannot("write", path, &error));
        }
    }
    Ok(status.max(if sheets.iter().all(Sheet::is_perfect) { SUCCESS } else { FAILURE }))
}

fn read_key(arguments: &Arguments) -> Result<Key, String> {
    let Document { path, text, format, transcript } =
        Document::read(&arguments.transcript, arguments.loose)?;
    let mut setup = Start::default().setup(&path, &transcript)?;
    setup.timeout = arguments.timeout;
    setup.settings.stack_limit = Some(arguments.stack_limit);
    // The same work must get the same mark twice.
    setup.settings.seed.get_or_insert(0);
    let job = Job { format, loose: arguments.loose, setup, skipped: Vec::new() };
    Ok(Key { name: path.display().to_string(), text, transcript, job })
}

fn submission(given: &Path, key: &Path) -> Result<Submission, String> {
    let name = given.display().to_string();
    let Ok(path) = given.canonicalize() else {
        // A broken link is one student's mistake, and a wrong name is the teacher's.
        given.symlink_metadata().map_err(|error| cannot("read", given, &error))?;
        return Ok(Submission {
            name,
            path: given.to_owned(),
            files: Err("the link leads nowhere".into()),
        });
    };
    let files = if key.starts_with(&path) {
        Err("the submission holds the key".into())
    } else if path.is_dir() {
        programs_in(&path)
    } else {
        Ok(vec![path.clone()])
    };
    Ok(Submission { name, path, files })
}

/// The programs nearest the top of a folder. Those below them are theirs to load.
fn programs_in(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let mut files = files_in(folder)?;
    files.retain(|file| Format::of(file) == Some(Format::Prolog));
    let depth = files.iter().map(|file| file.components().count()).min();
    files.retain(|file| Some(file.components().count()) == depth);
    if files.is_empty() { Err("the folder holds no Prolog file".into()) } else { Ok(files) }
}
