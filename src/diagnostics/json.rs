//! A diagnostic as editors get it. `docs/errors.md` promises these keys.

use serde::Serialize;

use super::diagnostic::{Code, Diagnostic, Severity};
use crate::source::Place;

#[derive(Serialize)]
pub struct Json<'a> {
    #[serde(flatten)]
    range: Range<'a>,
    severity: Severity,
    code: Code,
    message: &'a str,
    hints: Vec<String>,
    edits: Vec<JsonEdit<'a>>,
}

#[derive(Serialize, Default)]
struct Range<'a> {
    file: Option<&'a str>,
    line: Option<usize>,
    column: Option<usize>,
    end_line: Option<usize>,
    end_column: Option<usize>,
}

#[derive(Serialize)]
struct JsonEdit<'a> {
    #[serde(flatten)]
    range: Range<'a>,
    text: &'a str,
}

fn range(place: &Place) -> Range<'_> {
    let position = |offset| Some(place.file.line_and_column(offset)).unzip();
    let ((line, column), (end_line, end_column)) =
        (position(place.span.start), position(place.span.end));
    Range { file: Some(&place.file.name), line, column, end_line, end_column }
}

impl Diagnostic {
    /// The labels, notes and helps, for a reader who sees only the first place.
    pub fn hints(&self) -> Vec<String> {
        let others = self.labels.iter().skip(1).filter(|label| !label.1.is_empty());
        (self.labels.first().map(|label| label.1.clone()).into_iter())
            .chain(others.map(|(place, label)| format!("{}: {label}", place.file_and_line())))
            .chain(self.notes.iter().chain(&self.helps).cloned())
            .filter(|hint| !hint.is_empty())
            .collect()
    }

    pub fn to_json(&self) -> Json<'_> {
        let edits = self.edits.iter();
        Json {
            range: self.place().map(range).unwrap_or_default(),
            severity: self.severity,
            code: self.code,
            message: &self.title,
            hints: self.hints(),
            edits: edits
                .map(|edit| JsonEdit { range: range(&edit.place), text: &edit.text })
                .collect(),
        }
    }
}
