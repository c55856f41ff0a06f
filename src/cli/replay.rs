//! Replays transcripts.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use clap::ValueHint;

use super::choices::Choices;
use super::transcripts::{TranscriptFile, files_in, opening, parse_seconds, path_from, saving};
use super::{FAILURE, SUCCESS, cannot, complain, console_failed};
use crate::diagnostics::printable;
use crate::host::{System, shown};
use crate::source::find_source;
use crate::transcript::{
    Checked, FileKind, Grade, Opening, Replay, Replayed, Rewrite, RunPurpose, Setup, directions,
    keeps_code,
};

#[derive(clap::Args)]
pub struct Arguments {
    /// Transcripts, programs with examples or unit tests, Markdown pages, or folders of them
    #[arg(required = true, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Load FILE first. May be given several times
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    consult: Vec<PathBuf>,
    /// Run GOAL before the first query. May be given several times
    #[arg(short, long = "goal", value_name = "GOAL")]
    goals: Vec<String>,
    #[command(flatten)]
    choices: Choices,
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
    let (files, programs) = gather(&arguments, &mut totals.status);
    if totals.status != SUCCESS && files.is_empty() {
        return totals.status;
    }
    for file in &files {
        let report = replay(file, &programs, &arguments, &mut totals).unwrap_or_else(|message| {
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

/// The files that hold examples or tests, and the programs that were named but hold none.
fn gather(arguments: &Arguments, status: &mut i32) -> (Vec<TranscriptFile>, Vec<PathBuf>) {
    let (mut files, mut programs) = (Vec::new(), Vec::new());
    for path in &arguments.paths {
        let found = if path.is_dir() { files_in(path) } else { Ok(vec![path.clone()]) };
        for name in found.map_err(|message| *status = complain(&message)).unwrap_or_default() {
            match TranscriptFile::read(&name, arguments.loose) {
                Ok(file) if !file.transcript.examples.is_empty() || file.has_tests() => {
                    files.push(file)
                }
                Ok(file) if file.kind == FileKind::Prolog && name == *path => programs.push(name),
                Ok(_) => {}
                Err(message) => *status = complain(&message),
            }
        }
    }
    (files, programs)
}

/// How to run one file: by the command line's options, and by its own where those are silent.
fn plan<'a>(
    file: &'a TranscriptFile,
    programs: &[PathBuf],
    arguments: &Arguments,
) -> Result<Replay<'a>, String> {
    let TranscriptFile { path, kind, transcript, .. } = file;
    let (own, given) = (&transcript.directions.opening, opening(&arguments.choices));
    let is_key = transcript.directions.all().any(|rules| !rules.model.is_empty());
    let new_goals = arguments.goals.iter().filter(|goal| !own.goals.contains(goal));
    let opening = Opening {
        // What is written down, and what is marked, must come out the same next time.
        seed: given.seed.or(own.seed).or((arguments.update || is_key).then_some(0)),
        iso: given.iso || own.iso,
        games: given.games || own.games,
        stack_limit: given.stack_limit.or(own.stack_limit),
        goals: own.goals.iter().chain(new_goals).cloned().collect(),
        consult: Vec::new(),
    };
    let named: Vec<PathBuf> = match arguments.consult.is_empty() {
        true => own.consult.iter().map(|name| path.with_file_name(name)).collect(),
        false => arguments.consult.clone(),
    };
    let find = |file: &PathBuf| {
        find_source(&System, &file.to_string_lossy(), Path::new(""))
            .ok_or_else(|| format!("cannot read {}: there is no such file", file.display()))
    };
    let mut files = named.iter().map(find).collect::<Result<Vec<_>, _>>()?;
    let is_tests = path.extension().is_some_and(|extension| extension == "plt");
    files.extend(programs.iter().filter(|_| *kind != FileKind::Prolog || is_tests).cloned());
    let uses_model = is_key && files.is_empty();
    // As load_test_files/1 has it, `a3.plt` holds the tests of `a3.pl`.
    let tested = path.with_extension("pl");
    files.extend((is_tests && files.is_empty() && !is_key && tested.is_file()).then_some(tested));
    files.extend((*kind == FileKind::Prolog).then(|| path.clone()));
    let purpose = if arguments.update { RunPurpose::Update } else { RunPurpose::Check };
    let setup = Setup { opening, files, timeout: arguments.timeout, purpose, ..Setup::default() };
    Ok(Replay {
        host: Rc::new(System),
        transcript,
        path,
        setup,
        uses_model,
        has_tests: file.has_tests(),
    })
}

/// Returns what there is to say about one file.
fn replay(
    file: &TranscriptFile,
    programs: &[PathBuf],
    arguments: &Arguments,
    totals: &mut Totals,
) -> Result<String, String> {
    let plan = plan(file, programs, arguments)?;
    let mut replayed = plan.run();
    _ = write!(io::stderr(), "{}", printable(&replayed.messages));
    totals.status = totals.status.max(if replayed.has_load_errors { FAILURE } else { SUCCESS });
    // What a program does when it has not loaded is not worth writing down.
    let is_updated = arguments.update
        && !replayed.has_load_errors
        && update(file, &plan, &mut replayed, &mut totals.status);
    let (name, mut report) = (shown(&file.path), String::new());
    for Checked { line, title, finding } in replayed.checked {
        if is_updated && !finding.rewrites.is_empty() {
            totals.updated += 1;
            report += &format!("{name}:{line}: updated: {title}\n{}", finding.diff);
        } else if finding.grade == Grade::NotChecked {
            totals.not_checked += 1;
            report += &format!("{name}:{line}: not checked: {title} ({})\n", finding.reason);
        } else if finding.has_failed() {
            totals.failed += 1;
            report += &finding.describe(&name, &title);
        } else {
            totals.passed += 1;
        }
    }
    Ok(report)
}

/// Writes down what happened, and tells whether it could.
fn update(file: &TranscriptFile, plan: &Replay, replayed: &mut Replayed, status: &mut i32) -> bool {
    if let Some(lacking) = replayed.checked.iter().find(|checked| checked.finding.lacks_program) {
        complain(&format!(
            "{} is left as it is, since the query on line {} calls what is not loaded: \
             name the program with --consult FILE, or give --games",
            file.path.display(),
            lacking.line
        ));
        *status = FAILURE.max(*status);
        return false;
    }
    let mut rewrites = Vec::from_iter(header(file, plan, replayed));
    for Checked { finding, .. } in &mut replayed.checked {
        if file.kind == FileKind::Prolog && !keeps_code(&file.text, &finding.rewrites) {
            finding.rewrites.clear();
        }
        rewrites.extend(finding.rewrites.iter().cloned());
    }
    let saved = if rewrites.is_empty() {
        Ok(())
    } else {
        saving::update(&file.path, &file.text, &rewrites)
    };
    saved.map_err(|error| *status = complain(&cannot("update", &file.path, &error))).is_ok()
}

/// The lines that name the model and the options which the answers depend on, where the file does not yet.
fn header(file: &TranscriptFile, plan: &Replay, replayed: &Replayed) -> Option<Rewrite> {
    let (own, used) = (&file.transcript.directions.opening, &plan.setup.opening);
    let has_model = file.transcript.directions.all().any(|rules| !rules.model.is_empty());
    let is_key = file.kind != FileKind::Prolog
        && replayed.used_program
        && (has_model || !plan.setup.files.is_empty());
    let model = plan
        .setup
        .files
        .iter()
        .filter(|_| is_key && !has_model)
        .map(|model| path_from(&file.path, model));
    let opening = Opening {
        seed: used.seed.filter(|_| used.seed != own.seed && (is_key || replayed.used_seed)),
        iso: is_key && used.iso && !own.iso,
        goals: used.goals[own.goals.len()..].iter().filter(|_| is_key).cloned().collect(),
        ..Opening::default()
    };
    let text =
        directions::header(&opening, &model.collect::<Vec<_>>(), file.kind == FileKind::Markdown);
    let start = if file.text.starts_with("#!") { file.text.find('\n')? + 1 } else { 0 };
    (!text.is_empty()).then_some(Rewrite { range: start..start, text })
}
