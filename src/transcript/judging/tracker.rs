//! Follows a running program through the script of one example. What it prints must be the next
//! text, what it reads is taken from there, and so are the replies that its answers must equal.

use rustc_hash::{FxHashMap, FxHashSet};

use super::equality::is_near;
use crate::syntax::is_alphanumeric;
use crate::transcript::reading::chatter::{RowKind, port_line};
use crate::transcript::reading::script::{Authority, OUTPUT_MARK, Script, plain_spaces};
use crate::transcript::reading::shown::AnswerEnding;
use crate::transcript::reading::{ScriptRoles, as_output};

/// Where the dialogue first parted from the script.
pub struct Difference {
    /// Up to here the two texts are the same.
    pub after: usize,
    pub line: usize,
    pub how: String,
}

#[derive(Default)]
pub struct Tracker {
    pub script: Script,
    pub is_bare: bool,
    pub ignores_output: bool,
    pub tolerance: Option<f64>,
    /// How far the script has been followed.
    pub at: usize,
    /// The dialogue as it really went. Wherever it agrees, it is the script's own text.
    pub actual: String,
    pub difference: Option<Difference>,
    /// What the script's lines have turned out to be.
    pub found: ScriptRoles,
    /// Input could not be found, or output was dropped, so `actual` must not be written down.
    pub is_incomplete: bool,
    pub lines_printed: usize,
    pub typing: super::typing::Typing,
    /// The output line that is not finished yet.
    pub(super) pending: String,
    /// The lines printed since the two last agreed, and the last of them.
    pub(super) unmatched: (usize, String),
    has_traced: bool,
    pending_error: String,
    /// The lines of the script that have not been written to standard error.
    unreported: FxHashSet<String>,
    has_warned: bool,
    pub has_reported_error: bool,
}

impl Tracker {
    pub fn new(script: Script) -> Tracker {
        let unreported = script.text.lines().map(|line| line.trim_start().to_owned()).collect();
        Tracker { is_bare: script.is_bare(), script, unreported, ..Tracker::default() }
    }

    pub fn print(&mut self, text: &str) {
        for part in text.split_inclusive('\n') {
            self.pending.push_str(part);
            if part.ends_with('\n') {
                self.end_line();
            }
        }
    }

    /// Standard error may be shown or left out.
    pub fn print_error(&mut self, text: &str) {
        for part in text.split_inclusive('\n') {
            if self.pending_error.len() <= self.script.text.len() {
                self.pending_error.push_str(part);
            }
            if part.ends_with('\n') {
                self.end_error_line();
            }
        }
    }

    pub(super) fn end_error_line(&mut self) {
        let line = plain_spaces(&std::mem::take(&mut self.pending_error));
        self.has_warned |= !line.is_empty();
        self.has_reported_error |= line.to_lowercase().starts_with("error");
        self.unreported.remove(line.trim_start());
    }

    pub fn end_line(&mut self) {
        self.end_error_line();
        let line = plain_spaces(&std::mem::take(&mut self.pending));
        let is_trace = port_line(&line).is_some();
        if line.is_empty() || is_trace && !self.script.has_trace {
            return;
        }
        self.has_traced |= is_trace;
        self.lines_printed += 1;
        let script = &self.script;
        let is_whole = |&(_, end): &(usize, usize)| {
            let rest = script.line_from(end);
            // Some top levels answer on the line that the output left open.
            let answer = || script.answer(end + rest.len() - rest.trim_start().len());
            rest.is_empty()
                || script.loose && rest.starts_with(' ')
                || answer().is_some_and(|shown| {
                    script.text[shown.ending].starts_with('.') || shown.sequel == AnswerEnding::More
                })
        };
        let printed = |place| Some((place, self.printed_at(place, &line)?));
        let found = self.places().filter_map(printed).find(is_whole);
        if let Some((place, end)) = found {
            self.found.printed.push(place);
            self.accept(end);
        } else {
            let is_reply = self.next_text().is_some_and(|place| script.line_from(place) == line);
            self.differ_in_output(match is_reply {
                true => "the program prints what should be its answer",
                false => "the output differs",
            });
            self.add_line(&as_output(&line));
            self.unmatched = (self.unmatched.0 + 1, line);
        }
        self.typing.has_printed_since = true;
    }

    /// Where the dialogue may go on: here, or after any lines that can be passed over.
    pub fn places(&self) -> impl Iterator<Item = usize> + '_ {
        let mut is_open = true;
        self.script.lines_from(self.at).map_while(move |(place, kind)| {
            std::mem::replace(&mut is_open, self.can_pass(place, kind)).then_some(place)
        })
    }

    /// The next text that cannot be passed over.
    pub fn next_text(&self) -> Option<usize> {
        let mut lines = self.script.lines_from(self.at);
        lines.find(|&(place, kind)| !self.can_pass(place, kind)).map(|line| line.0)
    }

    /// The next text, unless it is in another comment.
    pub fn next_text_in_comment(&self) -> Option<usize> {
        self.next_text().filter(|&place| !self.script.has_gap(self.at, place))
    }

    fn can_pass(&self, place: usize, kind: RowKind) -> bool {
        let line = self.script.line_from(place).trim_start();
        let is_reported =
            || place == self.script.row(place).at.start && !self.unreported.contains(line);
        match kind {
            RowKind::Blank | RowKind::Remark | RowKind::Aside => true,
            RowKind::Warning => self.has_warned,
            RowKind::Error if self.has_reported_error => true,
            RowKind::Error | RowKind::Text | RowKind::Output => {
                is_reported()
                    || self.script.was_traced && !self.has_traced && port_line(line).is_some()
            }
        }
    }

    /// Where some output ends in the script, if it stands at `place`.
    pub(super) fn printed_at(&self, place: usize, line: &str) -> Option<usize> {
        let script = &self.script;
        let text = &script.text[place..];
        let has_no_margin = script.loose
            || script.in_comment && script.last_reply.is_none()
            || place != script.row(place).at.start
            || script.row_index(place) == 0;
        let same = |text, line| self.after_same(text, line);
        let after_mark = |mark| text.trim_start_matches(' ').strip_prefix(mark)?.strip_prefix(' ');
        let rest = match (port_line(text), port_line(line)) {
            (Some((port, text)), Some((other, line))) if port == other => same(text, line),
            _ if has_no_margin => same(text.trim_start_matches(' '), line.trim_start()),
            _ => same(text, line),
        };
        // SWI-Prolog prompts once more for the end of a line that it already has.
        let is_after_input = !self.typing.has_printed_since && !self.found.inputs.is_empty();
        let rest = (rest.or_else(|| same(after_mark(OUTPUT_MARK)?, line)))
            .or_else(|| same(after_mark("|:").filter(|_| is_after_input)?, line))?;
        // No output can stand for input or for a reply.
        let covered = place..script.text.len() - rest.len();
        let mut others = script.roles.inputs.iter().chain(&script.roles.replies);
        (!others.any(|start| covered.contains(start))).then_some(covered.end)
    }

    /// What is left of `text` after `printed`, if it starts with that. Variables such as `_123` may
    /// be renamed, and in a loose script any white space stands for any other.
    fn after_same<'a>(&self, mut text: &'a str, mut printed: &str) -> Option<&'a str> {
        let (mut ours, mut theirs) = (FxHashMap::default(), FxHashMap::default());
        let mut is_in_word = false;
        while let Some(next) = printed.chars().next() {
            let both = |find: fn(&str) -> Option<&str>| {
                find(printed).filter(|_| !is_in_word).and_then(|our| Some((our, find(text)?)))
            };
            if let Some((our, their)) = both(variable) {
                if *ours.entry(our).or_insert(their) != their
                    || *theirs.entry(their).or_insert(our) != our
                {
                    return None;
                }
                (printed, text) = (&printed[our.len()..], &text[their.len()..]);
            } else if self.tolerance.is_some()
                && let Some((our, their)) = both(number)
            {
                is_near(our.parse().ok().zip(their.parse().ok()), self.tolerance).then_some(())?;
                (printed, text, is_in_word) = (&printed[our.len()..], &text[their.len()..], true);
            } else if self.script.loose && next == ' ' && text.starts_with(char::is_whitespace) {
                (printed, text, is_in_word) = (printed.trim_start(), text.trim_start(), false);
            } else {
                (printed, text) = (&printed[next.len_utf8()..], text.strip_prefix(next)?);
                is_in_word = is_alphanumeric(next);
            }
        }
        Some(text)
    }

    /// Where a reply starts, if the line at `place` holds one.
    pub fn reply_at(&self, place: usize) -> Option<usize> {
        // A reply after a prompt looks like input, so only the last line is taken for one.
        let script = &self.script;
        let may_be_prompted = script.last_text == Some(place) || script.last_reply.is_none();
        script.reply_at(place, may_be_prompted || script.authority == Authority::Model)
    }

    /// Where the first reply after an offset starts.
    pub fn reply_after(&self, offset: usize) -> Option<usize> {
        self.script.lines_from(offset).find_map(|line| self.reply_at(line.0))
    }

    /// Moves to the next reply. Text on the way there is missing output.
    pub fn move_to_reply(&mut self) -> Option<usize> {
        let script = &self.script;
        let near = || self.places().filter_map(|place| self.reply_at(place));
        let near =
            near().find(|&start| !script.starts_error(&script.text[start..])).or(near().next());
        let start = near.or_else(|| self.reply_after(self.at))?;
        self.found.replies.push(start);
        if near.is_some() && self.is_in_step() {
            self.accept(start);
        } else {
            let label = script.text[script.row(start).at.start.max(self.at)..start].to_owned();
            self.differ_in_output("some text is missing");
            self.add_line(&label);
            self.skip_to(start);
        }
        Some(start)
    }

    /// Passes the reply at an offset, and all that follow from it.
    pub fn skip_replies(&mut self, start: usize) {
        let mut start = Some(start);
        while let Some((end, has_more)) = start.map(|start| self.script.reply_end(start)) {
            self.skip_to(end);
            start = self.reply_after(end).filter(|_| has_more);
        }
    }

    /// Whether all that was printed since the last move was found.
    pub fn is_in_step(&self) -> bool {
        self.unmatched.0 == 0
    }

    /// Moves on over text that agrees.
    pub fn accept(&mut self, end: usize) {
        self.actual.push_str(&self.script.text[self.at..end]);
        self.skip_to(end);
    }

    /// Moves on over text that does not.
    pub fn skip_to(&mut self, end: usize) {
        (self.at, self.unmatched) = (end, Default::default());
    }

    pub fn add_line(&mut self, line: &str) {
        self.actual.extend(["\n", line]);
    }

    /// Notes a difference at the next text.
    pub fn differ(&mut self, how: &str) {
        if self.difference.is_none() {
            self.differ_at(self.next_text().unwrap_or(self.at), how);
        }
    }

    pub fn differ_at(&mut self, place: usize, how: &str) {
        let line = self.script.row(place).number;
        self.difference.get_or_insert_with(|| Difference {
            after: self.at,
            line,
            how: how.to_owned(),
        });
    }

    pub fn differ_in_output(&mut self, how: &str) {
        if !self.ignores_output {
            self.differ(how);
        }
    }
}

/// The name that a system made up for a variable, such as `_123` or `_G123`, at the start of the text.
fn variable(text: &str) -> Option<&str> {
    let name = text.strip_prefix('_')?;
    let number = name.strip_prefix(['G', 'L']).unwrap_or(name);
    let rest = number.trim_start_matches(|digit: char| digit.is_ascii_digit());
    (rest.len() < number.len() && !rest.starts_with(char::is_alphabetic))
        .then(|| &text[..text.len() - rest.len()])
}

/// The number at the start of the text.
fn number(text: &str) -> Option<&str> {
    text.strip_prefix('-').unwrap_or(text).strip_prefix(|digit: char| digit.is_ascii_digit())?;
    nom::number::complete::recognize_float::<_, ()>(text)
        .ok()
        .map(|(_, number)| number.trim_end_matches('.'))
}
