//! Replays a key against many submissions, each in a process of its own.

mod reports;
mod worker;

use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

pub use reports::{csv, junit, table};
pub use worker::{Job, work};

use crate::transcript::find::Example;
use crate::transcript::outcome::{Outcome, TOO_SLOW, Verdict};
use crate::transcript::session::MAX_STOPS;
use crate::transcript::{Setup, Transcript};
use worker::Message;

/// How long past its own time limit a worker may be silent before it is killed.
const PATIENCE: Duration = Duration::from_secs(2);

/// The teacher's transcript.
pub struct Key {
    pub name: String,
    pub text: String,
    pub transcript: Transcript,
    pub job: Job,
}

impl Key {
    /// The examples that earn a mark.
    pub fn questions(&self) -> impl Iterator<Item = &Example> {
        self.transcript.examples().filter(|example| example.is_marked())
    }
}

pub struct Submission {
    /// As the teacher wrote it.
    pub name: String,
    /// Absolute.
    pub path: PathBuf,
    /// The programs to load, or why there are none.
    pub files: Result<Vec<PathBuf>, String>,
}

pub struct Sheet {
    pub name: String,
    /// What loading reported.
    pub messages: String,
    /// One for each of [`Key::questions`].
    outcomes: Vec<Outcome>,
}

impl Sheet {
    pub fn passed(&self) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.verdict == Verdict::Passed).count()
    }

    pub fn is_perfect(&self) -> bool {
        self.passed() == self.outcomes.len()
    }
}

/// Marks `jobs` submissions at a time. `worker` makes the command that runs [`work`].
pub fn mark_all(
    key: &Key,
    submissions: &[Submission],
    jobs: usize,
    worker: &(impl Fn() -> Command + Sync),
    on_progress: &(impl Fn() + Sync),
) -> io::Result<Vec<Sheet>> {
    let waiting = Mutex::new(submissions.iter().enumerate());
    let (sender, marked) = mpsc::channel();
    thread::scope(|scope| {
        for _ in 0..jobs.min(submissions.len()) {
            scope.spawn(|| {
                while let Some((index, submission)) =
                    waiting.lock().ok().and_then(|mut waiting| waiting.next())
                {
                    _ = sender.send((index, mark(key, submission, worker)));
                    on_progress();
                }
            });
        }
    });
    let mut sheets: Vec<_> = marked.try_iter().collect();
    sheets.sort_by_key(|(index, _)| *index);
    sheets.into_iter().map(|(_, sheet)| sheet).collect()
}

fn mark(key: &Key, submission: &Submission, worker: impl Fn() -> Command) -> io::Result<Sheet> {
    let examples: Vec<&Example> = key.transcript.examples().collect();
    let mut outcomes: Vec<Option<Outcome>> = vec![None; examples.len()];
    let mut messages = String::new();
    let mut obstacle = submission.files.as_ref().err().cloned();
    let mut job = key.job.clone();
    job.setup = Setup {
        files: submission.files.clone().unwrap_or_default(),
        submission: Some(submission.path.clone()),
        ..job.setup
    };
    // A query that kills its worker is left out, and a new worker runs all the others.
    while obstacle.is_none() && outcomes.iter().any(Option::is_none) {
        let mut process = Process::start(worker(), job.to_json(&key.text))?;
        let steps = job.setup.files.len() * (1 + MAX_STOPS) + job.setup.goals.len();
        match process.next(job.setup.timeout.saturating_mul(steps as u32)) {
            Ok(Message::Loaded(text)) => messages = text,
            Err(Verdict::TimedOut) => {
                obstacle = Some("loading does not finish within the time limit".into())
            }
            _ => obstacle = Some("loading ends the interpreter".into()),
        }
        for (index, example) in examples.iter().enumerate().filter(|_| obstacle.is_none()) {
            if job.skipped.contains(&index) {
                continue;
            }
            let played = process.play(example, job.setup.timeout);
            let is_alive = played.is_ok();
            let (Ok(outcome) | Err(outcome)) = played;
            if !is_alive || outcome.verdict == Verdict::TimedOut {
                job.skipped.push(index);
            }
            outcomes[index].get_or_insert(outcome);
            if !is_alive {
                break;
            }
        }
    }
    let reason = obstacle.unwrap_or_default();
    let marked = examples.iter().zip(outcomes).filter(|(example, _)| example.is_marked());
    let outcomes = marked.map(|(example, outcome)| {
        outcome.unwrap_or_else(|| Outcome::plain(Verdict::Failed, example.line, &reason))
    });
    Ok(Sheet { name: submission.name.clone(), messages, outcomes: outcomes.collect() })
}

/// A worker, which is killed when it is dropped.
struct Process {
    child: Child,
    lines: mpsc::Receiver<String>,
}

impl Process {
    fn start(mut command: Command, job: String) -> io::Result<Process> {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (sender, lines) = mpsc::channel();
        if let Some((mut input, output)) = child.stdin.take().zip(child.stdout.take()) {
            thread::spawn(move || {
                _ = input.write_all(job.as_bytes());
                drop(input);
                BufReader::new(output)
                    .lines()
                    .map_while(Result::ok)
                    .try_for_each(|line| sender.send(line))
            });
        }
        Ok(Process { child, lines })
    }

    /// What came of the next example. It is an `Err` if the worker is lost with it.
    fn play(&mut self, example: &Example, limit: Duration) -> Result<Outcome, Outcome> {
        let (verdict, reason) = match self.next(limit) {
            Ok(Message::Played(outcome)) => return Ok(outcome),
            Err(Verdict::TimedOut) => (Verdict::TimedOut, TOO_SLOW),
            _ => (Verdict::Failed, "the query ends the interpreter"),
        };
        Err(Outcome::plain(verdict, example.line, reason))
    }

    /// The next message, or the verdict on a worker that hangs or has died.
    fn next(&mut self, limit: Duration) -> Result<Message, Verdict> {
        match self.lines.recv_timeout(limit.saturating_add(PATIENCE)) {
            Ok(line) => Message::from_json(&line).ok_or(Verdict::Failed),
            Err(RecvTimeoutError::Timeout) => Err(Verdict::TimedOut),
            Err(RecvTimeoutError::Disconnected) => Err(Verdict::Failed),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
