//! Marks submissions against a key, each in a process of its own.
//!
//! `survey` runs the model on the key once, and writes down all that a key leaves in doubt. The
//! result goes to a `worker` for each submission, where `sitting` loads the files that `choosing`
//! picks, and checks them. `class` finds the submissions, and `reports` shows the marks.

mod choosing;
pub mod class;
mod key;
pub mod reports;
mod sitting;
mod survey;
pub mod watchdog;
mod worker;

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

pub use class::Submission;
pub use key::{MarkingKey, Paper};
pub use survey::survey;
use watchdog::OUT_OF_TIME;
pub use worker::work;
use worker::{Job, WorkerNews};

use crate::transcript::{Finding, Grade, TOO_SLOW};

/// What came of one submission.
pub struct Sheet {
    pub name: String,
    pub id: String,
    /// What loading reported, and whether it was for a hidden question.
    messages: Vec<(String, bool)>,
    /// Why the marks need a person's eye.
    problems: Vec<String>,
    /// One for each of [`MarkingKey::checks`].
    findings: Vec<Finding>,
}

/// The limits of each query and of each program, unless others are asked for.
pub const TIMEOUT: Duration = Duration::from_secs(5);
pub const STACK_LIMIT: usize = 256 << 20;

/// Starts workers, and waits for one to end when the system has no room for another.
struct Workers<'a> {
    command: &'a (dyn Fn() -> Command + Sync),
    running: AtomicUsize,
    starting: Mutex<()>,
}

impl Workers<'_> {
    fn start(&self) -> io::Result<Child> {
        let _alone = self.starting.lock();
        loop {
            let others = self.running.load(Ordering::SeqCst);
            match (self.command)()
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
            {
                Err(_) if others > 0 => thread::sleep(Duration::from_millis(5)),
                started => {
                    return started.inspect(|_| _ = self.running.fetch_add(1, Ordering::SeqCst));
                }
            }
        }
    }

    /// Gives a worker its input, hears all that it says, and returns its exit status.
    fn run(&self, input: &str, mut hear: impl FnMut(WorkerNews)) -> io::Result<Option<i32>> {
        let mut child = self.start()?;
        _ = child.stdin.take().map(|mut pipe| pipe.write_all(input.as_bytes()));
        let lines = child
            .stdout
            .take()
            .into_iter()
            .flat_map(|pipe| BufReader::new(pipe).lines().map_while(Result::ok));
        lines.filter_map(|line| serde_json::from_str(&line).ok()).for_each(&mut hear);
        let status = child.wait();
        drop(child);
        self.running.fetch_sub(1, Ordering::SeqCst);
        Ok(status?.code())
    }
}

/// ClassMarks `jobs` submissions at a time. `command` makes the command that runs [`work`].
pub fn mark_all(
    key: &MarkingKey,
    submissions: &[Submission],
    jobs: usize,
    command: &(dyn Fn() -> Command + Sync),
    on_progress: &(dyn Fn() + Sync),
) -> io::Result<Vec<Sheet>> {
    let paper = serde_json::to_string(&key.paper)?;
    let workers = Workers { command, running: AtomicUsize::new(0), starting: Mutex::new(()) };
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let indexes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let turns = indexes
            .map_while(|index| Some((index, mark(key, &paper, submissions.get(index)?, &workers))));
        turns.inspect(|_| on_progress()).collect::<Vec<_>>()
    };
    let mut sheets: Vec<_> = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, take_turns).ok();
        let threads: Vec<_> = (1..jobs.min(submissions.len())).map_while(spawn).collect();
        let own = take_turns();
        let others = threads.into_iter().flat_map(|thread| {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        others.chain(own).collect()
    });
    sheets.sort_by_key(|(index, _)| *index);
    sheets.into_iter().map(|(_, sheet)| sheet).collect()
}

fn mark(
    key: &MarkingKey,
    paper: &str,
    submission: &Submission,
    workers: &Workers,
) -> io::Result<Sheet> {
    let checks = key.checks();
    let mut findings: Vec<Option<Finding>> = vec![None; checks.len()];
    let (mut messages, mut problems) = (Vec::new(), submission.problems.clone());
    let mut job = Job { submission: submission.clone(), skipped: Vec::new() };
    // A query that kills its worker is left out, and a new worker runs all the others.
    while findings.iter().any(Option::is_none) {
        let (mut started, mut done) = (None, None);
        let status =
            workers.run(&format!("{paper}\n{}", serde_json::to_string(&job)?), |progress| {
                match progress {
                    WorkerNews::Loaded { messages: text, is_hidden } => {
                        messages.push((text, is_hidden))
                    }
                    WorkerNews::Problem(problem) => problems.push(problem),
                    WorkerNews::Started(index) => started = Some(index),
                    WorkerNews::Finished(index, finding) => {
                        job.skipped.extend((finding.grade == Grade::TimedOut).then_some(index));
                        (started, done) = (None, Some(index));
                        findings[index].get_or_insert(finding);
                    }
                }
            })?;
        let mut left = (done.map_or(0, |index| index + 1)..checks.len())
            .filter(|index| !job.skipped.contains(index));
        let Some(next) = left.next() else { break };
        let (grade, reason) = match (status == Some(OUT_OF_TIME), started.is_some()) {
            (true, true) => (Grade::TimedOut, TOO_SLOW),
            (true, false) => (Grade::Failed, "loading does not finish within the time limit"),
            (false, true) => (Grade::Failed, "the query ends the interpreter"),
            (false, false) => (Grade::Failed, "loading ends the interpreter"),
        };
        problems.extend((grade == Grade::Failed).then(|| reason.to_owned()));
        let others = left
            .take_while(|&index| started.is_none() && key.rules(index).continues(key.rules(next)));
        for index in others.chain([next]).collect::<Vec<_>>() {
            findings[index]
                .get_or_insert_with(|| Finding::plain(grade, checks[index].line, reason));
            job.skipped.push(index);
        }
    }
    let mut seen = rustc_hash::FxHashSet::default();
    problems.retain(|problem| seen.insert(problem.clone()));
    let findings = findings.into_iter().map(Option::unwrap_or_default).collect();
    Ok(Sheet {
        name: submission.name.clone(),
        id: submission.id.clone(),
        messages,
        problems,
        findings,
    })
}
