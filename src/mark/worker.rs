//! The process that runs one submission, and what it and its parent tell each other.
//!
//! The key and the job arrive on standard input, and findings leave on standard output. The
//! submission can reach neither: its console is the key, and its files are the sandbox's.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::Submission;
use super::choosing::choose;
use super::key::{CheckKind, KeyCheck, MarkingKey, PredicateName};
use super::sitting::Sitting;
use super::watchdog::{self, allow};
use crate::syntax::Syntax;
use crate::transcript::{Finding, Grade};

/// How the messages about a feature that is left out describe it.
const UNSUPPORTED: &str = "not support";

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub submission: Submission,
    /// The checks not to run.
    pub skipped: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
pub enum WorkerNews {
    Loaded { messages: String, is_hidden: bool },
    Problem(String),
    Started(usize),
    Finished(usize, Finding),
}

fn tell(progress: &WorkerNews) -> io::Result<()> {
    io::stdout().write_all(format!("{}\n", serde_json::to_string(progress)?).as_bytes())
}

pub fn work() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let (paper, job) = input.split_once('\n').ok_or(io::ErrorKind::InvalidData)?;
    let key = MarkingKey::new(serde_json::from_str(paper)?).map_err(io::Error::other)?;
    let job: Job = serde_json::from_str(job)?;
    watchdog::start();
    let notations = key.paper.surveyed.notations.iter();
    let syntaxes: Vec<Syntax> =
        notations.map(|notation| notation.syntax(key.paper.opening.iso)).collect();
    let indexes: Vec<usize> =
        (0..key.checks().len()).filter(|index| !job.skipped.contains(index)).collect();
    let questions = indexes.chunk_by(|&before, &next| key.rules(next).continues(key.rules(before)));
    for question in questions {
        sit(&key, &job.submission, question, &syntaxes)?;
    }
    Ok(())
}

/// Runs some checks on a freshly loaded submission.
fn sit(
    key: &MarkingKey,
    submission: &Submission,
    question: &[usize],
    syntaxes: &[Syntax],
) -> io::Result<()> {
    let (rules, surveyed) = (key.rules(question[0]), &key.paper.surveyed);
    allow(key.paper.timeout);
    let (chosen, problems) = choose(submission, rules, surveyed);
    problems.iter().try_for_each(|problem| tell(&WorkerNews::Problem(problem.clone())))?;
    if chosen.is_empty() {
        let reason = submission.problems.iter().chain(&problems).next().map_or("", String::as_str);
        let finding =
            |index: usize| Finding::plain(Grade::Failed, key.checks()[index].line, reason);
        return question
            .iter()
            .try_for_each(|&index| tell(&WorkerNews::Finished(index, finding(index))));
    }
    let (host, mut setup) = Sitting::prepare(key, rules, &submission.files, &chosen);
    setup.exercises = Some(surveyed.exercises.iter().map(PredicateName::functor).collect());
    let loading_time = setup.loading_time();
    allow(loading_time);
    let mut sitting = Sitting::start(key, host, setup);
    let messages = sitting.runner.messages();
    if messages.contains(UNSUPPORTED) {
        tell(&WorkerNews::Problem("it uses a feature that is not supported".into()))?;
    } else if !sitting.runner.is_loaded {
        tell(&WorkerNews::Problem(format!("an error while loading: {}", first_error(&messages))))?;
    }
    tell(&WorkerNews::Loaded {
        messages,
        is_hidden: question.iter().all(|&index| key.is_hidden(index)),
    })?;
    if let Some(notation) = surveyed.tests {
        sitting.load_tests(Some(&syntaxes[notation]));
    }
    for &index in question {
        let check = &key.checks()[index];
        allow(if check.earns_marks { key.paper.timeout } else { loading_time });
        tell(&WorkerNews::Started(index))?;
        let finding = sitting.sit(check, syntaxes);
        let quotes_differ = sitting.runner.machine.world.syntax.double_quotes
            != syntaxes[check.notations[0]].double_quotes;
        if let Some(problem) = problem(check, &finding, quotes_differ) {
            tell(&WorkerNews::Problem(problem))?;
        }
        tell(&WorkerNews::Finished(index, finding))?;
    }
    Ok(())
}

fn first_error(messages: &str) -> &str {
    messages.lines().find_map(|line| line.strip_prefix("error: ")).unwrap_or_default()
}

/// Why a finding may not be the whole truth about a submission.
fn problem(check: &KeyCheck, finding: &Finding, quotes_differ: bool) -> Option<String> {
    let is_unchecked = finding.grade == Grade::NotChecked;
    let has_gone_wrong =
        finding.has_failed() || is_unchecked && check.should_succeed && !finding.has_succeeded;
    let is_test = matches!(check.subject, CheckKind::Test(_));
    Some(match finding.unmarked_input {
        _ if !has_gone_wrong => return None,
        _ if finding.diff.contains(UNSUPPORTED) || finding.reason.contains(UNSUPPORTED) => {
            "it uses a feature that is not supported".into()
        }
        _ if !check.earns_marks && is_test => return None,
        _ if !check.earns_marks => format!("the set-up on line {} fails", check.line),
        Some(line) => format!("it reads line {line} of the key, which is not marked as input"),
        None if quotes_differ && check.title.contains('"') => {
            "it sets the flag double_quotes otherwise than the key".into()
        }
        None => return None,
    })
}
