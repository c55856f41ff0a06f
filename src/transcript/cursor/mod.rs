//! Follows a running program through the text of one example: what it prints must stand at the
//! cursor, and what it reads is taken from there.

mod input;
mod replies;

pub use input::{END_OF_INPUT, INPUT_PROMPT};
pub use replies::reply_at;

use rustc_hash::FxHashMap;

use super::body::{Body, plain_spaces};
use super::chatter::{Kind, port_line};
use super::shown::Ending;
use crate::syntax::is_alphanumeric;

/// Where the dialogue first parted from the transcript.
pub struct Difference {
    /// Up to here the two texts are the same.
    pub after: usize,
    pub line: usize,
    pub how: String,
}

#[derive(Default)]
pub struct Cursor {
    pub body: Body,
    pub at: usize,
    /// The dialogue as it really went. Wherever it agrees, it is the transcript's own text.
    pub actual: String,
    pub difference: Option<Difference>,
    /// An empty line where the program reads is typed input.
    pub types_empty_lines: bool,
    pub passed_empty_line: bool,
    /// Input could not be found, or output was dropped, so `actual` must not be written down.
    pub is_incomplete: bool,
    pub lines_printed: usize,
    pub lines_matched: usize,
    /// How many replies have been compared.
    pub replies: usize,
    /// The program's output has been matched with text that reads as an answer.
    pub printed_an_answer: bool,
    /// The output line that is not finished yet.
    pending: String,
    /// The lines printed since the two last agreed, and the last of them.
    unmatched: (usize, String),
    pending_error: String,
    /// Each line of the example, and whether it has been written to standard error.
    lines: FxHashMap<String, bool>,
    has_warned: bool,
    pub has_reported_error: bool,
    /// The last answer has been passed, so what is left is prose.
    pub has_ended: bool,
}

impl Cursor {
    pub fn new(body: Body, types_empty_lines: bool) -> Cursor {
        let lines = body.text.lines().map(|line| (line.trim_start().to_owned(), false)).collect();
        Cursor { body, lines, types_empty_lines, ..Cursor::default() }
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
            if self.pending_error.len() <= self.body.text.len() {
                self.pending_error.push_str(part);
            }
            if part.ends_with('\n') {
                self.end_error_line();
            }
        }
    }

    fn end_error_line(&mut self) {
        let line = plain_spaces(&std::mem::take(&mut self.pending_error));
        self.has_warned |= !line.is_empty();
        self.has_reported_error |= line.to_lowercase().starts_with("error");
        if let Some(is_reported) = self.lines.get_mut(line.trim_start()) {
            *is_reported = true;
        }
    }

    pub fn end_line(&mut self) {
        self.end_error_line();
        let line = plain_spaces(&std::mem::take(&mut self.pending));
        if line.is_empty() || port_line(&line).is_some() && !self.body.has_trace {
            return;
        }
        self.lines_printed += 1;
        let is_whole = |end: usize| {
            let rest = self.body.line_from(end);
            rest.is_empty()
                || self.body.loose && rest.starts_with(' ')
                // Some top levels answer on the line that the output left open.
                || self.body.reader().answer(end + rest.len() - rest.trim_start().len()).is_some_and(|shown| {
                    self.body.text[shown.ending_at].starts_with('.') || shown.ending == Ending::More
                })
        };
        let found = self
            .places()
            .find_map(|place| self.printed_at(place, &line).filter(|&end| is_whole(end)));
        match found {
            Some(end) => {
                let text = line.trim_start();
                let is_last = self.body.last_text.is_none_or(|last| last <= end);
                let is_reply = self.body.after_label(text) == text && self.body.starts_reply(text);
                self.printed_an_answer |= is_reply
                    && (is_last || text.ends_with(['.', ';']) || text.starts_with("ERROR"));
                self.lines_matched += 1;
                self.accept(end);
            }
            None => {
                self.differ("the output differs");
                self.add_line(&line);
                self.unmatched = (self.unmatched.0 + 1, line);
            }
        }
    }

    /// Where the dialogue may go on: here, or after any lines that can be passed over.
    pub fn places(&self) -> impl Iterator<Item = usize> + '_ {
        let mut is_open = true;
        self.body.lines_from(self.at).map_while(move |(place, kind)| {
            std::mem::replace(&mut is_open, self.can_pass(place, kind)).then_some(place)
        })
    }

    /// The next text that cannot be passed over.
    pub fn next_text(&self) -> Option<usize> {
        let mut lines = self.body.lines_from(self.at);
        lines.find(|&(place, kind)| !self.can_pass(place, kind)).map(|line| line.0)
    }

    fn can_pass(&self, place: usize, kind: Kind) -> bool {
        match kind {
            Kind::Blank | Kind::Chatter => true,
            Kind::Warning => self.has_warned,
            Kind::Error if self.has_reported_error => true,
            Kind::Error | Kind::Text => {
                self.lines.get(self.body.line_from(place).trim_start()) == Some(&true)
            }
        }
    }

    /// Where a line of output ends in the transcript, if it stands at `place`.
    fn printed_at(&self, place: usize, line: &str) -> Option<usize> {
        let body = &self.body;
        let text = &body.text[place..];
        let has_no_margin = body.loose
            || body.in_comment && body.last_answer.is_none()
            || place != body.row(place).at.start
            || body.row_index(place) == 0;
        let rest = match (port_line(text), port_line(line)) {
            (Some((port, text)), Some((same, line))) if port == same => {
                after_same(text, line, body.loose)
            }
            _ if has_no_margin => {
                after_same(text.trim_start_matches(' '), line.trim_start(), body.loose)
            }
            _ => after_same(text, line, false),
        };
        // SWI-Prolog prompts for the end of a line that it already has.
        let rest = rest.or_else(|| after_same(text.strip_prefix("|: ")?, line, body.loose))?;
        Some(body.text.len() - rest.len())
    }

    /// Whether all that was printed since the last move was found.
    pub fn is_in_step(&self) -> bool {
        self.unmatched.0 == 0
    }

    /// Moves on over text that agrees.
    pub fn accept(&mut self, end: usize) {
        self.actual.push_str(&self.body.text[self.at..end]);
        self.skip_to(end);
    }

    /// Moves on over text that does not.
    pub fn skip_to(&mut self, end: usize) {
        (self.at, self.unmatched) = (end, Default::default());
    }

    pub fn add_line(&mut self, line: &str) {
        self.actual.extend(["\n", line]);
    }

    pub fn differ(&mut self, how: &str) {
        if self.difference.is_none() {
            let line = self
                .body
                .row(self.next_text().filter(|_| !self.has_ended).unwrap_or(self.at))
                .number;
            self.difference = Some(Difference { after: self.at, line, how: how.to_owned() });
        }
    }
}

/// What is left of `text` after `printed`, if it starts with that. Variables such as `_123` may
/// be renamed, and with `loose` any white space stands for any other.
fn after_same<'a>(mut text: &'a str, mut printed: &str, loose: bool) -> Option<&'a str> {
    let (mut ours, mut theirs) = (FxHashMap::default(), FxHashMap::default());
    let mut is_in_word = false;
    while let Some(next) = printed.chars().next() {
        if !is_in_word && let (Some(our), Some(their)) = (variable(printed), variable(text)) {
            if *ours.entry(our).or_insert(their) != their
                || *theirs.entry(their).or_insert(our) != our
            {
                return None;
            }
            (printed, text) = (&printed[our.len()..], &text[their.len()..]);
        } else if loose && next == ' ' && text.starts_with(char::is_whitespace) {
            (printed, text, is_in_word) = (printed.trim_start(), text.trim_start(), false);
        } else {
            (printed, text) = (&printed[next.len_utf8()..], text.strip_prefix(next)?);
            is_in_word = is_alphanumeric(next);
        }
    }
    Some(text)
}

/// The name that a system made up for a variable, such as `_123` or `_G123`, at the start of the text.
fn variable(text: &str) -> Option<&str> {
    let name = text.strip_prefix('_')?;
    let number = name.strip_prefix(['G', 'L']).unwrap_or(name);
    let rest = number.trim_start_matches(|digit: char| digit.is_ascii_digit());
    (rest.len() < number.len() && !rest.starts_with(char::is_alphabetic))
        .then(|| &text[..text.len() - rest.len()])
}
