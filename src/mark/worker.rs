//! The process that runs one submission, and what it and its parent tell each other.
//!
//! The key arrives on standard input and verdicts leave on standard output. The submission can
//! reach neither: its console is the transcript, and the sandbox opens no device.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, from_value, json};

use crate::session::Settings;
use crate::term::Dialect;
use crate::transcript::outcome::{Outcome, Verdict};
use crate::transcript::session::Session;
use crate::transcript::{Format, Setup, Transcript};

const FORMATS: [Format; 3] = [Format::Plain, Format::Prolog, Format::Markdown];
const VERDICTS: [Verdict; 4] =
    [Verdict::Passed, Verdict::Failed, Verdict::TimedOut, Verdict::NotChecked];

#[derive(Clone)]
pub struct Job {
    pub format: Format,
    pub loose: bool,
    pub setup: Setup,
    /// The examples not to run, counted from 0.
    pub skipped: Vec<usize>,
}

impl Job {
    pub(super) fn to_json(&self, key: &str) -> String {
        let Setup { settings, files, goals, timeout, submission, .. } = &self.setup;
        let files: Vec<_> = files.iter().map(|file| file.as_os_str()).collect();
        let job = json!({
            "key": key, "format": self.format as usize, "loose": self.loose, "skipped": self.skipped,
            "iso": settings.dialect == Dialect::Iso, "seed": settings.seed, "memory": settings.stack_limit,
            "files": files, "goals": goals, "timeout": timeout.as_secs_f64(),
            "submission": submission.as_deref().map(Path::as_os_str),
        });
        job.to_string()
    }

    fn from_json(job: &Value) -> Option<Job> {
        let count = |value: &Value| value.as_u64().map(|count| count as usize);
        let path = |value: &Value| from_value::<OsString>(value.clone()).ok().map(PathBuf::from);
        let dialect = if job["iso"].as_bool()? { Dialect::Iso } else { Dialect::Swi };
        let setup = Setup {
            settings: Settings {
                dialect,
                seed: job["seed"].as_u64(),
                stack_limit: count(&job["memory"]),
            },
            files: job["files"].as_array()?.iter().map(path).collect::<Option<_>>()?,
            goals: from_value(job["goals"].clone()).ok()?,
            timeout: Duration::try_from_secs_f64(job["timeout"].as_f64()?).ok()?,
            submission: Some(path(&job["submission"])?),
            ..Setup::default()
        };
        let skipped = job["skipped"].as_array()?.iter().filter_map(count).collect();
        Some(Job {
            format: *FORMATS.get(count(&job["format"])?)?,
            loose: job["loose"].as_bool()?,
            setup,
            skipped,
        })
    }
}

pub(super) enum Message {
    /// With what loading reported.
    Loaded(String),
    Played(Outcome),
}

impl Message {
    fn send(&self) -> io::Result<()> {
        let message = match self {
            Message::Loaded(text) => json!(text),
            Message::Played(outcome) => {
                json!([outcome.verdict as usize, outcome.line, outcome.reason, outcome.diff])
            }
        };
        writeln!(io::stdout(), "{message}")
    }

    pub fn from_json(line: &str) -> Option<Message> {
        if let Ok(text) = serde_json::from_str(line) {
            return Some(Message::Loaded(text));
        }
        let (verdict, line, reason, diff): (usize, usize, String, String) =
            serde_json::from_str(line).ok()?;
        Some(Message::Played(Outcome {
            diff,
            ..Outcome::plain(*VERDICTS.get(verdict)?, line, &reason)
        }))
    }
}

pub fn work() -> io::Result<()> {
    let json: Value = serde_json::from_reader(io::stdin().lock())?;
    let (job, key) =
        Job::from_json(&json).zip(json["key"].as_str()).ok_or(io::ErrorKind::InvalidData)?;
    // A program finds its own data files by their bare names.
    if let Some(folder) = job.setup.files.first().and_then(|file| file.parent()) {
        std::env::set_current_dir(folder)?;
    }
    let transcript = Transcript::find(key, job.format, job.loose);
    let mut session = Session::start(&transcript, &job.setup);
    Message::Loaded(session.messages()).send()?;
    for (index, example) in transcript.examples().enumerate() {
        if !job.skipped.contains(&index) {
            Message::Played(session.play(example)).send()?;
        }
    }
    std::mem::forget(session);
    Ok(())
}
