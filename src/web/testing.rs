//! Checks a program's examples and unit tests, as `tarologic replay` does.

use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::browser::{Browser, Worker};
use super::json;
use crate::source::read_text;
use crate::transcript::{Checked, FileKind, Grade, Replay, Setup, Transcript};

/// For each example or test.
const TIME_LIMIT: Duration = Duration::from_secs(10);

#[derive(Serialize)]
struct TestResult {
    /// Zero if it is about the program as a whole.
    line: usize,
    grade: &'static str,
    title: String,
    detail: String,
}

#[wasm_bindgen]
pub fn test(worker: Worker, files: &str, name: &str) -> Result<String, JsError> {
    let (host, path) = (Browser::new(&worker, files)?, Path::new(name));
    let text = read_text(&*host, path)?.text;
    let failure = |line, title: &str, detail| TestResult {
        line,
        grade: "failed",
        title: title.into(),
        detail,
    };
    let transcript = match Transcript::find(&text, FileKind::Prolog, false) {
        Ok(transcript) => transcript,
        Err((line, cause)) => {
            return Ok(json(&[failure(line, "the examples cannot be read", cause)]));
        }
    };
    let opening = transcript.directions.opening.clone();
    let files = opening.consult.iter().map(Into::into).chain([name.into()]).collect();
    let setup = Setup { opening, files, timeout: TIME_LIMIT, ..Setup::default() };
    let has_tests = FileKind::Prolog.has_tests(&text);
    let replayed =
        Replay { host, transcript: &transcript, path, setup, uses_model: false, has_tests }.run();
    let unloaded = replayed
        .has_load_errors
        .then(|| failure(0, "the program does not load cleanly", replayed.messages));
    let results = unloaded.into_iter().chain(replayed.checked.into_iter().map(TestResult::from));
    Ok(json(&results.collect::<Vec<_>>()))
}

impl From<Checked> for TestResult {
    fn from(Checked { line, title, finding }: Checked) -> TestResult {
        let grade = match finding.grade {
            Grade::Passed => "passed",
            Grade::NotChecked => "skipped",
            Grade::Failed | Grade::TimedOut => "failed",
        };
        let detail = format!("{}\n{}", finding.reason, finding.diff).trim_end().into();
        TestResult { line, grade, title, detail }
    }
}
