//! What came of one example, and how its text differs from what happened.

use std::fmt::Write;

use serde::{Deserialize, Serialize};
use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::{DiffOp, DiffTag, diff_ratio};

use super::Judge;
use crate::transcript::Rewrite;
use crate::transcript::reading::chatter::RowKind;
use crate::transcript::reading::script::{Authority, Script};
use crate::transcript::reading::{ScriptRoles, is_unseen};

pub const TOO_SLOW: &str = "the query does not finish within the time limit";

const MAX_LINES_SHOWN: usize = 40;
const MAX_LINE_WIDTH: usize = 240;
/// Two texts with more pairs of items than this are not searched for what they share.
const MAX_DIFF_PAIRS: usize = 4_000_000;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
pub enum Grade {
    Passed,
    #[default]
    Failed,
    TimedOut,
    NotChecked,
}

/// Why an example should be run again in another way.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    /// An empty line was passed over that may have been typed.
    EmptyLine,
    /// There is no end to its answers, so only the first few are to be written down.
    Endless,
    /// Its answers can be rewritten only in their order.
    Unordered,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Finding {
    pub grade: Grade,
    /// Where the first difference is.
    pub line: usize,
    pub reason: String,
    /// The lines that differ, expected against actual.
    pub diff: String,
    /// Whatever the text says, the query gave an answer or halted, and raised no error.
    pub has_succeeded: bool,
    /// A line of a key that the program wanted to read, and that is not marked as input.
    pub unmarked_input: Option<usize>,
    /// What would make the transcript agree, if that can be told.
    #[serde(skip)]
    pub rewrites: Vec<Rewrite>,
    /// The rewrites would only write down that the program is missing.
    #[serde(skip)]
    pub lacks_program: bool,
    #[serde(skip)]
    pub doubt: Option<Doubt>,
    #[serde(skip)]
    pub roles: ScriptRoles,
}

/// Rows of the script, and the lines that came in their place.
struct Hunk<'a> {
    /// The last row before them that agrees.
    anchor: usize,
    expected: Vec<usize>,
    actual: Vec<&'a str>,
}

impl Finding {
    pub fn plain(grade: Grade, line: usize, reason: &str) -> Finding {
        Finding { grade, line, reason: reason.to_owned(), ..Finding::default() }
    }

    /// `is_whole` says that the query ran to its end, so that its dialogue can be written down.
    pub(super) fn new(grade: Grade, judge: &Judge, is_whole: bool) -> Finding {
        let (tracker, script) = (&judge.tracker, &judge.tracker.script);
        let mut finding = Finding::plain(grade, script.rows[0].number, "");
        if grade == Grade::Passed || grade == Grade::NotChecked && !tracker.is_bare {
            return finding;
        }
        let end = script.row(tracker.at).at.end;
        let (expected, actual) =
            (&script.text[..end], [&tracker.actual, &script.text[tracker.at..end]].concat());
        let hunks = hunks(script, tracker.at, &actual);
        // In a comment, nothing but its likeness to the output tells expected text from prose.
        let may_be_prose = script.in_comment
            && script.last_reply.is_none()
            && !tracker.is_bare
            && (expected.len().saturating_mul(actual.len()) > MAX_DIFF_PAIRS
                || likeness(expected, &actual) < 0.5);
        if is_whole && !tracker.is_incomplete && !may_be_prose && judge.pool.is_none() {
            finding.rewrites = hunks.iter().flat_map(|hunk| rewrites(script, hunk)).collect();
        }
        let Some(difference) = &tracker.difference else { return finding };
        (finding.line, finding.reason) = (difference.line, difference.how.clone());
        let mut sides: Vec<[Vec<&str>; 2]> = Vec::new();
        let text = |&row: &usize| &script.text[script.rows[row].at.clone()];
        // In a key that was pasted, the later lines of a message quote the model's source.
        let is_shown = |&&row: &&usize| {
            let kind = script.rows[row].kind;
            script.authority == Authority::Program
                || !matches!(kind, RowKind::Error | RowKind::Warning)
                || row == 0
                || script.rows[row - 1].kind != kind
        };
        // Without line breaks to go by, each text is shown as it goes on from the first difference.
        let flat = [expected, &actual].map(|text| {
            let words = text
                .get(difference.after..)
                .filter(|_| script.loose)
                .unwrap_or_default()
                .split_whitespace();
            words.take(MAX_LINE_WIDTH).collect::<Vec<_>>().join(" ")
        });
        match &judge.pool {
            Some(pool) if is_whole && difference.how.contains("answer") => sides.push(pool.sides()),
            _ if script.loose => sides.push([vec![&flat[0]], vec![&flat[1]]]),
            _ => sides.extend(hunks.iter().map(|hunk| {
                [hunk.expected.iter().filter(is_shown).map(text).collect(), hunk.actual.clone()]
            })),
        }
        finding.diff = diff(&sides);
        finding
    }

    /// Makes a line of input the cause of the failure, in place of all that followed from it.
    pub(super) fn blame_input(&mut self, script: &Script, input: usize, reason: &str) {
        (self.line, self.reason) = (script.row(input).number, reason.to_owned());
        self.diff.clear();
        write_side(&mut self.diff, "input:", &[script.line_from(input)]);
        self.rewrites.clear();
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.grade, Grade::Failed | Grade::TimedOut)
    }

    /// The failure of what `title` names, in a file called `name`.
    pub fn describe(&self, name: &str, title: &str) -> String {
        format!("{name}:{}: {}\n    {}\n{}", self.line, self.reason, shortened(title), self.diff)
    }
}

fn hunks<'a>(script: &Script, at: usize, actual: &'a str) -> Vec<Hunk<'a>> {
    let text = |row: usize| &script.text[script.rows[row].at.clone()];
    let (first, actual) = actual.split_once('\n').unwrap_or((actual, ""));
    let rows: Vec<usize> =
        (1..=script.row_index(at)).filter(|&row| script.rows[row].kind != RowKind::Blank).collect();
    let old: Vec<&str> = rows.iter().map(|&row| text(row)).collect();
    let new: Vec<&str> =
        actual.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let mut hunks = Vec::new();
    if first.trim_end() != text(0) && !(first.is_empty() && script.rows[0].kind == RowKind::Aside) {
        hunks.push(Hunk { anchor: 0, expected: vec![0], actual: vec![first] });
    }
    let same = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
    let operations = match old.len().saturating_mul(new.len()) <= MAX_DIFF_PAIRS
        && new.len() <= MAX_DIFF_PAIRS.isqrt()
    {
        true => differences(&old, &new).iter().map(|step| step.as_tag_tuple()).collect(),
        false => vec![(DiffTag::Replace, same..old.len(), same..new.len())],
    };
    for (tag, old, actual) in operations {
        let anchor = old.start.checked_sub(1).map_or(0, |before| rows[before]);
        let expected: Vec<usize> =
            rows[old].iter().copied().filter(|&row| script.rows[row].kind.is_checked()).collect();
        if tag != DiffTag::Equal && expected.len() + actual.len() > 0 {
            hunks.push(Hunk { anchor, expected, actual: new[actual].to_vec() });
        }
    }
    hunks
}

/// The library's shorter calls would put all of its algorithms into the playground's download.
fn differences(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let mut steps = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff_deadline_raw(&mut steps, old, 0..old.len(), new, 0..new.len(), None);
    steps.into_inner().into_inner().into_ops()
}

/// The share of their characters that two texts have in common.
fn likeness(old: &str, new: &str) -> f32 {
    let [old, new] = [old, new].map(|text| text.split_inclusive(|_| true).collect::<Vec<_>>());
    diff_ratio(&differences(&old, &new), old.len(), new.len())
}

fn rewrites(script: &Script, hunk: &Hunk) -> Vec<Rewrite> {
    let rows = &script.rows;
    let mut lines = hunk.actual.iter();
    let replace = |&row: &usize| match lines.next() {
        None if rows[row - 1].framing == rows[row].framing => {
            Rewrite { range: rows[row - 1].line_end..rows[row].line_end, text: String::new() }
        }
        line => Rewrite {
            range: rows[row].source.clone(),
            text: line.map_or("", |line| line).to_owned(),
        },
    };
    let mut rewrites: Vec<Rewrite> = hunk.expected.iter().map(replace).collect();
    let last = &rows[hunk.expected.last().copied().unwrap_or(hunk.anchor)];
    let margin = script
        .margins
        .iter()
        .find(|margin| margin.0 == last.framing)
        .map_or("", |margin| &margin.1);
    let text: String = lines.flat_map(|line| ["\n", margin, line]).collect();
    rewrites.extend(
        (!text.is_empty()).then_some(Rewrite { range: last.line_end..last.line_end, text }),
    );
    rewrites
}

fn diff(sides: &[[Vec<&str>; 2]]) -> String {
    let mut diff = String::new();
    let mut room = MAX_LINES_SHOWN;
    for [expected, actual] in sides {
        if room == 0 {
            return diff + "    ...\n";
        }
        write_side(&mut diff, "expected:", expected);
        write_side(&mut diff, "actual:", actual);
        if let Some(note) =
            expected.iter().zip(actual).find_map(|(expected, actual)| look_alike(expected, actual))
        {
            write_side(&mut diff, "note:", &[&note]);
        }
        room = room.saturating_sub(2 + expected.len() + actual.len());
    }
    diff
}

/// Names the characters at which two lines part, if the eye could miss it.
fn look_alike(expected: &str, actual: &str) -> Option<String> {
    let same =
        expected.chars().zip(actual.chars()).take_while(|(left, right)| left == right).count();
    let is_accent = |next: &char| ('\u{300}'..'\u{370}').contains(next);
    let [left, right] = [expected, actual]
        .map(|line| line.chars().filter(|next| !is_accent(next) && !is_unseen(*next)));
    let is_alike =
        |(left, right): (char, char)| left == right || !(left.is_ascii() && right.is_ascii());
    if left.clone().count() != right.clone().count() || !left.zip(right).all(is_alike) {
        return None;
    }
    let letters = [expected, actual].map(|line| {
        let mut rest = line.chars().skip(same);
        rest.next().into_iter().chain(rest.take_while(is_accent)).collect::<String>()
    });
    let cause = match letters.concat() {
        both if both.is_ascii() => return None,
        both if both.chars().any(|next| is_accent(&next)) => {
            " (an accent can be composed with its letter, or decomposed)"
        }
        both if both.contains(['‘', '’', '“', '”']) => {
            " (curly quotes are not quotes to Prolog)"
        }
        _ => "",
    };
    let [expected, actual] = letters.map(|letter| match letter.is_empty() {
        true => "nothing".to_owned(),
        false => letter
            .chars()
            .map(|next| format!("U+{:04X}", next as u32))
            .collect::<Vec<_>>()
            .join(" "),
    });
    Some(format!("column {} has {actual} in place of {expected}{cause}", same + 1))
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
