//! Diagnostics, and their fixes.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io;

use lsp_types::notification::PublishDiagnostics;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, DiagnosticRelatedInformation,
    DiagnosticSeverity, NumberOrString, PublishDiagnosticsParams, Range, Url, WorkspaceEdit,
};

use super::lenses::Results;
use super::program::Program;
use super::workspace::Workspace;
use super::{Reply, transport};
use crate::diagnostics::{Diagnostic, Severity};
use crate::source::brief;

type Problems = BTreeMap<Url, Vec<lsp_types::Diagnostic>>;

/// Keeps the client's diagnostics up to date.
#[derive(Default)]
pub struct Publisher {
    /// Something has happened that may change them.
    pub is_stale: bool,
    shown: Problems,
    expected: BTreeSet<Url>,
}

impl Publisher {
    /// Has a document's diagnostics sent next time, even if they are the same.
    pub fn expect(&mut self, uri: Url) {
        self.expected.insert(uri);
    }

    pub fn publish(&mut self, workspace: &mut Workspace, results: &Results) -> io::Result<()> {
        if !std::mem::take(&mut self.is_stale) {
            return Ok(());
        }
        let mut current = find(workspace);
        for (uri, result) in results.diagnostics() {
            current.entry(uri.clone()).or_default().push(result.clone());
        }
        let mut due = std::mem::take(&mut self.expected);
        let has_changed = |uri: &&Url| current.get(uri) != self.shown.get(uri);
        due.extend(current.keys().chain(self.shown.keys()).filter(has_changed).cloned());
        for uri in due {
            let version =
                workspace.documents().find(|open| open.uri == uri).map(|open| open.version);
            let diagnostics = current.get(&uri).cloned().unwrap_or_default();
            let news = PublishDiagnosticsParams { uri, diagnostics, version };
            transport::notify::<PublishDiagnostics>(news)?;
        }
        self.shown = current;
        Ok(())
    }
}

/// The mistakes in the open documents, and in the other files of their programs.
fn find(workspace: &mut Workspace) -> Problems {
    let open =
        Vec::from_iter(workspace.documents().map(|open| (open.uri.clone(), open.path.clone())));
    let mut all = Problems::new();
    for (uri, path) in open {
        let program = workspace.program_of(&path);
        let mut own = Problems::new();
        for found in &program.index.analysis.diagnostics {
            let page = found.place().and_then(|place| program.page_of(place));
            // What has no place is shown at the top of the file that the program starts from.
            let owner = match page {
                Some(page) if page.path == path => &uri,
                Some(page) if workspace.document_at(&page.path).is_none() => &page.uri,
                None if program.roots.contains(&path) => &uri,
                _ => continue,
            };
            own.entry(owner.clone()).or_default().push(convert(&program, found));
        }
        all.extend(own);
    }
    all
}

fn convert(program: &Program, found: &Diagnostic) -> lsp_types::Diagnostic {
    let location = found.place().and_then(|place| program.location(place));
    let label = found.labels.first().map(|label| &label.1);
    let parts = [&found.title].into_iter().chain(label).chain(&found.notes).chain(&found.helps);
    let related = found.labels.iter().skip(1).filter(|label| !label.1.is_empty());
    let related = Vec::from_iter(related.filter_map(|(place, message)| {
        let location = program.location(place)?;
        Some(DiagnosticRelatedInformation { location, message: message.clone() })
    }));
    let code = serde_json::to_value(found.code).ok();
    lsp_types::Diagnostic {
        range: location.map(|location| location.range).unwrap_or_default(),
        severity: Some(match found.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note => DiagnosticSeverity::INFORMATION,
        }),
        code: code.and_then(|code| Some(NumberOrString::String(code.as_str()?.into()))),
        source: Some("tarologic".into()),
        message: Vec::from_iter(parts.map(String::as_str).filter(|part| !part.is_empty()))
            .join("\n"),
        related_information: Some(related).filter(|related| !related.is_empty()),
        ..Default::default()
    }
}

/// The fix of each mistake on the lines that are asked about.
pub fn fixes(
    workspace: &mut Workspace,
    asked: CodeActionParams,
) -> Reply<Option<CodeActionResponse>> {
    let is_wanted = asked.context.only.is_none_or(|kinds| {
        kinds.contains(&CodeActionKind::QUICKFIX) || kinds.contains(&CodeActionKind::EMPTY)
    });
    let Some(view) = workspace.view(&asked.text_document.uri).filter(|_| is_wanted) else {
        return Ok(None);
    };
    let (program, page) = (&view.program, view.page());
    let meets = |range: Range| {
        range.start.line <= asked.range.end.line && asked.range.start.line <= range.end.line
    };
    let is_asked = |found: &&Diagnostic| {
        found
            .place()
            .is_some_and(|place| place.file.path == page.file.path && meets(page.range(place.span)))
    };
    let asked_about = program.index.analysis.diagnostics.iter().filter(is_asked);
    Ok(Some(asked_about.filter_map(|found| Some(fix(program, found)?.into())).collect()))
}

fn fix(program: &Program, found: &Diagnostic) -> Option<CodeAction> {
    let mut changes: HashMap<Url, Vec<_>> = HashMap::new();
    for edit in &found.edits {
        let page = program.page_of(&edit.place)?;
        changes.entry(page.uri.clone()).or_default().push(page.edit(edit.place.span, &edit.text));
    }
    let title = match found.edits.as_slice() {
        [] => return None,
        [only] => match (only.place.span.of(&only.place.file.text).trim(), only.text.trim()) {
            ("", "") => format!("Fix: {}", found.title),
            ("", new) => format!("Add `{}`", brief(new)),
            (old, "") => format!("Remove `{}`", brief(old)),
            (old, new) => format!("Change `{}` to `{}`", brief(old), brief(new)),
        },
        _ => format!("Fix: {}", found.title),
    };
    Some(CodeAction {
        title,
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![convert(program, found)]),
        edit: Some(WorkspaceEdit::new(changes)),
        is_preferred: Some(true),
        ..CodeAction::default()
    })
}
