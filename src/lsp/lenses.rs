//! Code lenses that run the examples in comments and the plunit tests, and what came of them.

use std::collections::BTreeMap;
use std::io;
use std::sync::mpsc::Sender;

use lsp_server::{ErrorCode, RequestId, ResponseError};
use lsp_types::{
    CodeLens, Command, Diagnostic, DiagnosticSeverity, ExecuteCommandParams, MessageType,
    NumberOrString, Position, Range, Url,
};
use serde_json::{Value, json};

use super::program::Page;
use super::worker::{Job, Worker};
use super::workspace::{View, Workspace};
use super::{Event, Reply, error, transport};
use crate::source::line_around;
use crate::syntax::Span;
use crate::term::Dialect;
use crate::transcript::{FileKind, Finding, Grade, Transcript};

/// Its arguments are a document, and then a line from 0 unless all are to run.
pub const RUN: &str = "tarologic.run";

struct Run {
    worker: Worker,
    uri: Url,
    /// The place of each example and test that was asked for, by its line from 1.
    ranges: BTreeMap<usize, Range>,
}

/// The runs since the last edit.
#[derive(Default)]
pub struct Results {
    running: BTreeMap<RequestId, Run>,
    /// By document, and then by line from 1.
    found: BTreeMap<Url, BTreeMap<usize, (Grade, Diagnostic)>>,
}

impl Results {
    /// Any edit can change any result.
    pub fn clear(&mut self) {
        if !self.running.is_empty() {
            let message = "The program changed while it ran. Run it again.";
            transport::show(MessageType::INFO, message.into());
        }
        *self = Results::default();
    }

    pub fn cancel(&mut self, request: &RequestId) {
        self.running.remove(request);
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = (&Url, &Diagnostic)> {
        self.found
            .iter()
            .flat_map(|(uri, lines)| lines.values().map(move |result| (uri, &result.1)))
    }

    /// Keeps a run's results, and returns them as the reply to its request.
    pub fn record(&mut self, request: &RequestId, output: &[u8]) -> Reply<Value> {
        let run = self.running.remove(request).ok_or_else(cancelled)?;
        let report = run.worker.report(output, run.ranges.keys().copied()).map_err(cannot_run)?;
        let (lines, mut reply) = (self.found.entry(run.uri).or_default(), Vec::new());
        for (line, range) in run.ranges {
            // One line can hold several tests, and the worst result stands for them.
            let findings =
                report.findings.iter().filter(|found| found.0 == line).map(|found| &found.1);
            let worst =
                findings.max_by_key(|found| (found.has_failed(), found.grade != Grade::Passed));
            let missing = Finding::plain(Grade::Failed, line, "the program did not load this test");
            let finding = worst.unwrap_or(&missing);
            let diagnostic = describe(finding, range, &report.load_errors);
            reply.push(diagnostic.clone());
            lines.insert(line, (finding.grade, diagnostic));
        }
        transport::result(reply)
    }
}

pub fn cancelled() -> ResponseError {
    error(ErrorCode::RequestCanceled, "the run was stopped")
}

fn cannot_run(cause: io::Error) -> ResponseError {
    error(ErrorCode::RequestFailed, format!("cannot run the program: {cause}"))
}

fn describe(finding: &Finding, range: Range, load_errors: &str) -> Diagnostic {
    let Finding { reason, diff, .. } = finding;
    let (severity, code, mut message) = match finding.grade {
        Grade::Passed => (DiagnosticSeverity::HINT, "passed", "passed".into()),
        Grade::NotChecked => (
            DiagnosticSeverity::INFORMATION,
            "not-checked",
            format!("not checked: {reason}\n{diff}"),
        ),
        _ => (DiagnosticSeverity::ERROR, "failed", format!("{reason}\n{diff}")),
    };
    if finding.has_failed() && !load_errors.is_empty() {
        message += &format!("Loading the program gave:\n{load_errors}");
    }
    let (code, source) = (NumberOrString::String(code.into()), Some("tarologic".into()));
    Diagnostic::new(
        range,
        Some(severity),
        Some(code),
        source,
        message.trim_end().into(),
        None,
        None,
    )
}

/// The lines, from 1, of a file's examples and of its tests.
fn runnable(view: &View) -> [Vec<usize>; 2] {
    let page = view.page();
    let Ok(transcript) = Transcript::find(&page.file.text, FileKind::Prolog, false) else {
        return Default::default();
    };
    let examples = transcript.examples.iter().filter(|example| example.query != "halt.");
    let tests = view.program.tests.iter().filter(|test| test.file == page.file.name);
    let mut lines: [Vec<usize>; 2] =
        [examples.map(|example| example.line).collect(), tests.map(|test| test.line).collect()];
    lines.iter_mut().for_each(Vec::dedup);
    lines
}

fn whole_line(page: &Page, line: usize) -> Range {
    let start = page.offset(Position::new(line as u32 - 1, 0));
    page.range(Span { start, end: line_around(&page.file.text, start).end })
}

pub fn lenses(workspace: &mut Workspace, results: &Results, uri: &Url) -> Option<Vec<CodeLens>> {
    let view = workspace.view(uri)?;
    let lens = |line, title: String, arguments| CodeLens {
        range: whole_line(view.page(), line),
        command: Some(Command::new(title, RUN.into(), Some(arguments))),
        data: None,
    };
    let mut all = Vec::new();
    for (lines, noun) in runnable(&view).into_iter().zip(["example", "test"]) {
        for line in lines {
            let result = match results.found.get(uri).and_then(|lines| lines.get(&line)) {
                None => "",
                Some((Grade::Passed, _)) => " (passed)",
                Some((Grade::NotChecked, _)) => " (not checked)",
                Some(_) => " (failed)",
            };
            all.push(lens(line, format!("Run {noun}{result}"), vec![json!(uri), json!(line - 1)]));
        }
    }
    all.sort_by_key(|lens| lens.range.start);
    if let [first, _, ..] = all.as_slice() {
        let line = first.range.start.line as usize + 1;
        all.insert(1, lens(line, "Run all".into(), vec![json!(uri)]));
    }
    Some(all)
}

/// Starts a run. Its request is answered when it ends, and the server goes on meanwhile.
pub fn start(
    workspace: &mut Workspace,
    results: &mut Results,
    request: RequestId,
    asked: ExecuteCommandParams,
    events: Sender<Event>,
) -> Reply<()> {
    let wrong = |message: &str| error(ErrorCode::InvalidParams, message);
    if asked.command != RUN {
        return Err(wrong(&format!("there is no command `{}`", asked.command)));
    }
    let mut arguments = asked.arguments.into_iter();
    let uri: Url = transport::parameters(arguments.next().unwrap_or_default())?;
    let only: Option<usize> = transport::parameters(arguments.next().unwrap_or_default())?;
    let view = workspace.view(&uri).ok_or_else(|| wrong("the file cannot be read"))?;
    let (page, mut lines) = (view.page(), runnable(&view));
    lines
        .iter_mut()
        .for_each(|lines| lines.retain(|line| only.is_none_or(|only| only == line - 1)));
    let ranges =
        BTreeMap::from_iter(lines.concat().into_iter().map(|line| (line, whole_line(page, line))));
    if ranges.is_empty() {
        return Err(wrong("there is no example or test to run there"));
    }
    let [examples, tests] = lines;
    let job = Job {
        path: page.path.clone(),
        text: page.file.text.clone(),
        consulted: workspace.program_from(&page.path).roots.clone(),
        folder: workspace.extent_of(&page.path),
        loaded: view.program.pages.iter().map(|page| page.path.clone()).collect(),
        unsaved: workspace.documents().map(|open| (open.path.clone(), open.text.clone())).collect(),
        iso: workspace.options.dialect == Dialect::Iso,
        games: workspace.options.has_games,
        examples,
        tests,
    };
    let id = request.clone();
    let worker = Worker::start(&job, move |output| _ = events.send(Event::Ran(id, output)));
    results.running.insert(request, Run { worker: worker.map_err(cannot_run)?, uri, ranges });
    Ok(())
}
