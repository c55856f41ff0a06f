//! The process that runs examples and tests for a code lens, in `mark`'s sandbox and under its limits.
//! A job arrives on standard input, and a report leaves on standard output.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::disk::files_in;
use crate::host::{Host, Sandbox, System};
use crate::mark::watchdog::{self, OUT_OF_TIME};
use crate::mark::{STACK_LIMIT, TIMEOUT};
use crate::transcript::{FileKind, Finding, Grade, Replay, Runner, Setup, TOO_SLOW, Transcript};

/// The hidden subcommand that calls [`work`].
pub const WORKER: &str = "lsp-worker";

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub path: PathBuf,
    /// The file's text, in which the examples are.
    pub text: String,
    /// The files that are consulted, with `path` last.
    pub consulted: Vec<PathBuf>,
    /// The program can read what is in this folder, to this depth, and the files that it loads.
    pub folder: (PathBuf, usize),
    pub loaded: Vec<PathBuf>,
    pub unsaved: Vec<(PathBuf, String)>,
    pub iso: bool,
    pub games: bool,
    /// The lines of the examples to report on, and of the tests.
    pub examples: Vec<usize>,
    pub tests: Vec<usize>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    /// Each with the line of its example or test.
    pub findings: Vec<(usize, Finding)>,
    pub load_errors: String,
}

/// A process that is doing a job. Dropping it ends the process.
pub struct Worker(Child);

impl Worker {
    /// When the process ends, `on_end` is given its output, on another thread.
    pub fn start(job: &Job, on_end: impl FnOnce(Vec<u8>) + Send + 'static) -> io::Result<Worker> {
        let input = serde_json::to_vec(job)?;
        let mut command = Command::new(std::env::current_exe()?);
        command.arg(WORKER).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn()?;
        let (to_child, from_child) = (child.stdin.take(), child.stdout.take());
        std::thread::spawn(move || {
            let mut output = Vec::new();
            // If these fail the worker has died, which its status tells.
            _ = to_child.map(|mut pipe| pipe.write_all(&input));
            _ = from_child.map(|mut pipe| pipe.read_to_end(&mut output));
            on_end(output);
        });
        Ok(Worker(child))
    }

    /// What came of the examples and tests on these lines.
    pub fn report(
        mut self,
        output: &[u8],
        lines: impl Iterator<Item = usize>,
    ) -> io::Result<Report> {
        let (grade, reason) = match self.0.wait()?.code() {
            Some(0) => return Ok(serde_json::from_slice(output)?),
            Some(OUT_OF_TIME) => (Grade::TimedOut, TOO_SLOW),
            _ => (Grade::Failed, "the program ends the interpreter"),
        };
        let findings = lines.map(|line| (line, Finding::plain(grade, line, reason))).collect();
        Ok(Report { findings, ..Report::default() })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub fn work() -> io::Result<()> {
    let job: Job = serde_json::from_reader(io::stdin().lock())?;
    let mut transcript = Transcript::find(&job.text, FileKind::Prolog, false)
        .map_err(|(_, cause)| io::Error::other(cause))?;
    // An example may rely on what those before it have done.
    transcript.examples.retain(|example| job.examples.last() >= Some(&example.line));
    let (host, setup) = (sandbox(&job), setup(&job, &transcript));
    watchdog::start();
    let mut report = Report::default();
    if !job.examples.is_empty() {
        let steps = transcript.examples.len() as u32;
        watchdog::allow(setup.loading_time() + setup.timeout * steps);
        let (host, setup, path) = (host.clone(), setup.clone(), &job.path);
        let replayed = Replay {
            host,
            transcript: &transcript,
            path,
            setup,
            uses_model: false,
            has_tests: false,
        }
        .run();
        let asked = replayed.checked.into_iter().filter(|done| job.examples.contains(&done.line));
        report.findings.extend(asked.map(|done| (done.line, done.finding)));
        report.load_errors =
            if replayed.has_load_errors { replayed.messages } else { String::new() };
    }
    if !job.tests.is_empty() {
        watchdog::allow(setup.loading_time());
        let mut runner = Runner::start(host, setup);
        report.load_errors = if runner.is_loaded { String::new() } else { runner.messages() };
        for test in runner.tests() {
            let file = &runner.machine.world.files[test.source.file as usize];
            if file.path.as_ref() == Some(&job.path) && job.tests.contains(&test.line) {
                watchdog::allow(TIMEOUT);
                let rules = transcript.directions.at(test.line);
                report.findings.push((test.line, runner.run_test(&test, rules)));
            }
        }
    }
    io::stdout().write_all(&serde_json::to_vec(&report)?)
}

fn sandbox(job: &Job) -> Rc<dyn Host> {
    let sandbox = Sandbox::new(Rc::new(System), job.path.parent().unwrap_or(Path::new("/")));
    for path in files_in(&job.folder.0, job.folder.1).chain(job.loaded.iter().cloned()) {
        sandbox.put_copy(&path, &path);
    }
    job.unsaved.iter().for_each(|(path, text)| sandbox.put_bytes(path, text.clone().into()));
    Rc::new(sandbox)
}

fn setup(job: &Job, transcript: &Transcript) -> Setup {
    let mut opening = transcript.directions.opening.clone();
    opening.iso |= job.iso;
    opening.games |= job.games;
    opening.stack_limit = Some(STACK_LIMIT);
    let named = std::mem::take(&mut opening.consult).into_iter();
    let files = named.map(PathBuf::from).chain(job.consulted.iter().cloned()).collect();
    Setup { opening, files, timeout: TIMEOUT, ..Setup::default() }
}
