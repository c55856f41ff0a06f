//! What came of one example, and how its text differs from what happened.

use std::fmt::Write;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, TextDiff, capture_diff_slices_deadline};

use super::body::Row;
use super::chatter::Kind;
use super::cursor::Cursor;
use super::update::Edit;

pub const TOO_SLOW: &str = "the query does not finish within the time limit";

const MAX_LINES_SHOWN: usize = 40;
const MAX_LINE_WIDTH: usize = 240;
/// After this, a diff settles for being right without being short.
const DIFF_TIME: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Verdict {
    Passed,
    Failed,
    TimedOut,
    NotChecked,
}

#[derive(Clone)]
pub struct Outcome {
    pub verdict: Verdict,
    /// Where the first difference is.
    pub line: usize,
    pub reason: String,
    /// The lines that differ, expected against actual.
    pub diff: String,
    /// What would make the transcript agree, if that can be told.
    pub edits: Vec<Edit>,
    /// An empty line was passed over that may have been typed.
    pub passed_empty_line: bool,
    /// The edits would write down that the program is missing.
    pub lacks_program: bool,
}

/// Rows of the transcript, and the lines that came in their place.
struct Hunk<'a> {
    /// The last row before them that agrees.
    anchor: usize,
    expected: Vec<usize>,
    actual: Vec<&'a str>,
}

impl Outcome {
    pub fn plain(verdict: Verdict, line: usize, reason: &str) -> Outcome {
        let reason = reason.to_owned();
        Outcome {
            verdict,
            line,
            reason,
            diff: String::new(),
            edits: Vec::new(),
            passed_empty_line: false,
            lacks_program: false,
        }
    }

    /// `is_whole` says that the query ran to its end, so that its dialogue can be written down.
    pub fn new(verdict: Verdict, cursor: &Cursor, is_whole: bool) -> Outcome {
        let body = &cursor.body;
        let mut outcome = Outcome::plain(verdict, body.rows[0].number, "");
        outcome.passed_empty_line = cursor.passed_empty_line;
        let is_bare = body.last_text.is_none();
        if verdict == Verdict::Passed || verdict == Verdict::NotChecked && !is_bare {
            return outcome;
        }
        let row = body.row(cursor.at);
        let actual = [&cursor.actual, &body.text[cursor.at..row.at.end]].concat();
        let hunks = hunks(cursor, &actual);
        // In a comment, nothing but its likeness to the output tells expected text from prose.
        let may_be_prose = body.in_comment && body.last_answer.is_none() && !is_bare && {
            let expected = &body.text[..row.at.end];
            TextDiff::configure().timeout(DIFF_TIME).diff_chars(expected, &actual).ratio() < 0.5
        };
        if is_whole && !cursor.is_incomplete && !may_be_prose {
            outcome.edits = hunks.iter().flat_map(|hunk| edits(cursor, hunk)).collect();
        }
        if let Some(difference) = &cursor.difference {
            (outcome.line, outcome.reason) = (difference.line, difference.how.clone());
            outcome.diff = match body.loose {
                true => loose_diff(
                    &body.text[difference.after..row.at.end],
                    &actual[difference.after.min(actual.len())..],
                ),
                false => diff(cursor, &hunks),
            };
        }
        outcome
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.verdict, Verdict::Failed | Verdict::TimedOut)
    }

    /// The failure of `query`, in a transcript called `name`.
    pub fn describe(&self, name: &str, query: &str) -> String {
        format!("{name}:{}: {}\n    ?- {}\n{}", self.line, self.reason, shortened(query), self.diff)
    }
}

fn hunks<'a>(cursor: &Cursor, actual: &'a str) -> Vec<Hunk<'a>> {
    let body = &cursor.body;
    let text = |row: usize| &body.text[body.rows[row].at.clone()];
    let (first, actual) = actual.split_once('\n').unwrap_or((actual, ""));
    let rows: Vec<usize> =
        (1..=body.row_index(cursor.at)).filter(|&row| body.rows[row].kind != Kind::Blank).collect();
    let old: Vec<&str> = rows.iter().map(|&row| text(row)).collect();
    let new: Vec<&str> =
        actual.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let mut hunks = Vec::new();
    if first.trim_end() != text(0) && !(first.is_empty() && body.rows[0].kind == Kind::Chatter) {
        hunks.push(Hunk { anchor: 0, expected: vec![0], actual: vec![first] });
    }
    for operation in
        capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(Instant::now() + DIFF_TIME))
    {
        let (tag, old, actual) = operation.as_tag_tuple();
        let anchor = old.start.checked_sub(1).map_or(0, |before| rows[before]);
        let is_checked = |&row: &usize| body.rows[row].kind != Kind::Chatter;
        let expected: Vec<usize> = rows[old].iter().copied().filter(is_checked).collect();
        if tag != DiffTag::Equal && expected.len() + actual.len() > 0 {
            hunks.push(Hunk { anchor, expected, actual: new[actual].to_vec() });
        }
    }
    hunks
}

fn edits(cursor: &Cursor, hunk: &Hunk) -> Vec<Edit> {
    let rows: &[Row] = &cursor.body.rows;
    let mut lines = hunk.actual.iter();
    let replace = |&row: &usize| match lines.next() {
        Some(line) => Edit { range: rows[row].source.clone(), text: (*line).to_owned() },
        None => Edit { range: rows[row - 1].line_end..rows[row].line_end, text: String::new() },
    };
    let mut edits: Vec<Edit> = hunk.expected.iter().map(replace).collect();
    let end = rows[hunk.expected.last().copied().unwrap_or(hunk.anchor)].line_end;
    let text: String = lines.flat_map(|line| ["\n", &cursor.body.margin, line]).collect();
    edits.extend((!text.is_empty()).then_some(Edit { range: end..end, text }));
    edits
}

fn diff(cursor: &Cursor, hunks: &[Hunk]) -> String {
    let text = |&row: &usize| &cursor.body.text[cursor.body.rows[row].at.clone()];
    let mut diff = String::new();
    let mut room = MAX_LINES_SHOWN;
    for hunk in hunks {
        if room == 0 {
            return diff + "    ...\n";
        }
        let expected: Vec<&str> = hunk.expected.iter().map(text).collect();
        write_side(&mut diff, "expected:", &expected);
        write_side(&mut diff, "actual:", &hunk.actual);
        room = room.saturating_sub(2 + expected.len() + hunk.actual.len());
    }
    diff
}

/// Without line breaks to go by, shows how each text goes on from the first difference.
fn loose_diff(expected: &str, actual: &str) -> String {
    let mut diff = String::new();
    for (label, text) in [("expected:", expected), ("actual:", actual)] {
        let words = text.split_whitespace().take(MAX_LINE_WIDTH).collect::<Vec<_>>().join(" ");
        write_side(&mut diff, label, &[&words]);
    }
    diff
}

fn write_side(diff: &mut String, mut label: &str, lines: &[&str]) {
    let lines = if lines.iter().all(|line| line.is_empty()) { &["(nothing)"] } else { lines };
    let more = (lines.len() > MAX_LINES_SHOWN / 2).then_some(&"...");
    for line in lines.iter().take(MAX_LINES_SHOWN / 2).chain(more) {
        _ = writeln!(diff, "    {:9} {}", std::mem::take(&mut label), shortened(line));
    }
}

fn shortened(line: &str) -> String {
    match line.char_indices().nth(MAX_LINE_WIDTH) {
        Some((end, _)) => format!("{} ...", &line[..end]),
        None => line.to_owned(),
    }
}
