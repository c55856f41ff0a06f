//! The text that follows a query, freed of its margin and sorted into kinds of line.

use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::chatter::{Classifier, RowKind, port_line, starts_error, starts_system_error};
use super::regions::{FileLine, Framing};
use super::shown::{AnswerEnding, is_equation};
use crate::diagnostics::printable;

pub const INPUT_MARK: &str = "|:";
pub const OUTPUT_MARK: &str = "|>";
const TAB_WIDTH: usize = 8;

/// A label before an answer is made of these words, as in `Expected result:` and `should be`.
const LABEL_WORDS: &str = "actual answer be expect expected give gives output response result \
    return returns should yields";

#[derive(Clone)]
pub struct ScriptRow {
    pub number: usize,
    pub kind: RowKind,
    /// Its place in [`Script::text`].
    pub at: Range<usize>,
    /// Its place in the file.
    pub source: Range<usize>,
    /// Where the blanks after it end in the file.
    pub line_end: usize,
    pub framing: Framing,
}

/// What a program made of a script, as offsets in its text. Those of the model settle every doubt
/// about a key.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ScriptRoles {
    pub printed: Vec<usize>,
    pub inputs: Vec<usize>,
    pub replies: Vec<usize>,
    /// The answers that are shown with `...`, as the program gave them.
    pub in_full: Vec<(usize, String)>,
}

/// What tells output, input and replies apart where the text leaves a doubt.
#[derive(Clone, Copy, PartialEq, Default)]
pub enum Authority {
    /// The program that is running. It is its author's own.
    #[default]
    Program,
    /// The rules for a key with no model.
    Rules,
    Model,
}

#[derive(Clone, Default)]
pub struct Script {
    /// The first line is what follows the query on its own line.
    pub text: String,
    pub rows: Vec<ScriptRow>,
    /// What stands before a line in the file: before the last answer, and before the query.
    pub margins: Vec<(Framing, String)>,
    /// The query's.
    pub variables: FxHashSet<String>,
    pub has_every_variable: bool,
    pub loose: bool,
    pub in_comment: bool,
    /// The prompt says that the debugger was on.
    pub was_traced: bool,
    pub has_trace: bool,
    /// The next query is on the line after its last.
    pub runs_into_query: bool,
    /// Where the last line that starts a reply begins. A reply is an answer, a failure or an error.
    pub last_reply: Option<usize>,
    /// Where the last line that must be accounted for begins.
    pub last_text: Option<usize>,
    pub authority: Authority,
    /// The model's. Without one, only the replies that no output may stand for are listed.
    pub roles: ScriptRoles,
}

impl Script {
    pub fn new(variables: Vec<String>, prompt: FileLine, loose: bool) -> Script {
        Script {
            variables: variables.into_iter().collect(),
            loose,
            in_comment: prompt.framing != Framing::None,
            was_traced: ["[trace]", "[debug]"]
                .iter()
                .any(|mode| prompt.text.trim_start().starts_with(mode)),
            ..Script::default()
        }
    }

    /// Takes the `trailing` end of the query's last line, and the lines after it.
    pub fn fill(
        &mut self,
        source: &str,
        query: &str,
        prompt: FileLine,
        trailing: FileLine,
        lines: &[FileLine],
    ) {
        // An answer starts in the first column, so it shows how wide the margin is.
        let answer = lines.iter().rev().find(|line| self.starts_reply(line.text.trim_start()));
        let indent =
            |line: &FileLine| line.text.chars().take_while(|next| next.is_whitespace()).count();
        let margin = |line: &FileLine| (line.framing, margin(source, dedent(*line, indent(line))));
        self.margins = answer.into_iter().chain([&prompt]).map(margin).collect();
        let indent = indent(answer.unwrap_or(&prompt));
        let may_be_ruled_off = self.in_comment && answer.is_none() && indent > 0;
        let lines = if may_be_ruled_off { before_rule(lines) } else { lines };

        let mut classifier = Classifier::default();
        let trailing = trailing.tail(trailing.text.trim_start());
        let aside = trailing.text.trim_start_matches(['%', ' ']);
        let is_reply = match aside == trailing.text {
            true => self.starts_reply(aside) || is_equation(aside),
            false => self.starts_reply(aside) && answer.is_none(),
        };
        let kind = match classifier.kind(trailing.text) {
            RowKind::Text | RowKind::Remark if is_reply => RowKind::Text,
            RowKind::Text if self.loose => RowKind::Text,
            RowKind::Text | RowKind::Remark => RowKind::Aside,
            kind => kind,
        };
        self.push(trailing, kind);
        // Emacs shows a query once more. But `X = 1.` is also the answer to `X = 1.`
        let may_echo = match self.starts_reply(query) {
            true => answer.is_some_and(|answer| answer.number > lines[0].number),
            false => lines.iter().skip(1).any(|line| !line.is_blank()),
        };
        for (index, line) in lines.iter().map(|&line| dedent(line, indent)).enumerate() {
            let text = plain_spaces(line.text);
            let is_echo =
                index == 0 && may_echo && text.split_whitespace().eq(query.split_whitespace());
            let is_label = text.ends_with(':') && self.after_label(text.trim_start()).is_empty();
            match classifier.kind(&text) {
                RowKind::Text if is_echo || is_label && self.in_comment => {
                    self.push(line, RowKind::Remark)
                }
                kind => self.push(line, kind),
            }
        }
        self.find_ends();
    }

    fn push(&mut self, line: FileLine, kind: RowKind) {
        if !self.rows.is_empty() {
            self.text.push('\n');
        }
        let (start, text) = (self.text.len(), plain_spaces(line.text));
        self.has_trace |= port_line(&text).is_some();
        self.text.push_str(&text);
        self.rows.push(ScriptRow {
            number: line.number,
            kind,
            at: start..self.text.len(),
            source: line.start..line.start + line.text.trim_end().len(),
            line_end: line.end(),
            framing: line.framing,
        });
    }

    /// The same text, read as a key is. `roles` are the model's, if there is one.
    pub fn as_key(&self, roles: Option<&ScriptRoles>) -> Script {
        let mut key = self.clone();
        key.authority = if roles.is_some() { Authority::Model } else { Authority::Rules };
        key.roles = roles.cloned().unwrap_or_default();
        let mut is_in_error = false;
        for row in &mut key.rows {
            is_in_error = row.kind == RowKind::Error
                && (is_in_error || starts_system_error(self.text[row.at.clone()].trim_start()));
            let is_output = match roles {
                Some(roles) => roles.printed.iter().any(|place| row.at.contains(place)),
                None if row.kind == RowKind::Remark => {
                    !self.in_comment && self.last_reply.is_some_and(|last| last > row.at.start)
                }
                None => row.kind == RowKind::Error && !is_in_error,
            };
            if is_output && row.kind != RowKind::Output {
                row.kind = RowKind::Text;
            }
        }
        key.find_ends();
        key
    }

    fn find_ends(&mut self) {
        let texts = || self.lines_from(0).filter(|line| line.1.is_checked()).map(|line| line.0);
        let replies: Vec<(usize, usize)> =
            texts().filter_map(|place| Some((place, self.reply_at(place, false)?))).collect();
        (self.last_text, self.last_reply) = (texts().last(), replies.last().map(|reply| reply.0));
        if self.authority == Authority::Model {
            return;
        }
        let is_firm = |&&(place, start): &&(usize, usize)| {
            let line = self.line_from(start);
            // A program's own `Error: no such card` is no reply until a query raises an error.
            let is_closing = match starts_error(line) {
                true => {
                    line.starts_with("ERROR")
                        || starts_system_error(line) && Some(place) == self.last_text
                }
                false => Some(place) == self.last_text || line.ends_with(['.', ';']),
            };
            let asks_for_more =
                || self.answer(start).is_some_and(|shown| self.text[shown.ending].ends_with(';'));
            self.line_from(place).trim_start() == line
                && (Some(place) == self.last_reply && is_closing && !self.loose
                    || self.authority == Authority::Rules && asks_for_more())
        };
        self.roles.replies = replies.iter().filter(is_firm).map(|reply| reply.1).collect();
    }

    /// Whether there is nothing to check: no line but remarks and input.
    pub fn is_bare(&self) -> bool {
        let is_input = |place| self.line_from(place).trim_start().starts_with(INPUT_MARK);
        let is_prompted_reply =
            self.last_text.is_some_and(|last| self.reply_at(last, true).is_some());
        self.lines_from(0).all(|(place, kind)| !kind.is_checked() || is_input(place))
            && !is_prompted_reply
    }

    /// Whether an answer, a failure or an error starts the text.
    pub fn starts_reply(&self, text: &str) -> bool {
        let text = self.after_label(text);
        self.starts_error(text) || self.starts_answer(text)
    }

    pub fn starts_error(&self, text: &str) -> bool {
        if self.authority == Authority::Rules {
            starts_system_error(text)
        } else {
            starts_error(text)
        }
    }

    /// Where a reply starts, if the line at `place` holds one. SWI-Prolog can leave a prompt before
    /// its last, which `may_be_prompted` allows for.
    pub fn reply_at(&self, place: usize, may_be_prompted: bool) -> Option<usize> {
        let line = self.line_from(place);
        let mut text = line.trim_start();
        if place == 0 {
            text = text.trim_start_matches(['%', ' ']);
        }
        text = text.strip_prefix("|: ").filter(|_| may_be_prompted).unwrap_or(text);
        let start = place + line.len() - self.after_label(text).len();
        let is_reply = match self.authority {
            Authority::Model => self.roles.replies.contains(&start),
            _ => self.row(place).kind.is_checked() && self.starts_reply(text),
        };
        is_reply.then_some(start)
    }

    /// Where the reply that starts at an offset ends, and whether another is asked for.
    pub fn reply_end(&self, start: usize) -> (usize, bool) {
        if let Some(shown) = self.answer(start) {
            return (shown.ending.end, shown.sequel == AnswerEnding::More);
        }
        let later = self.lines_from(start).skip(1).take_while(|line| line.1 == RowKind::Error);
        (self.row(later.last().map_or(start, |line| line.0)).at.end, false)
    }

    /// Skips what may stand before a reply: an arrow, or a label such as `Result:`.
    pub fn after_label<'a>(&self, text: &'a str) -> &'a str {
        let arrow =
            ["-->", "==>", "->", "=>", ">>", "→"].iter().find_map(|arrow| text.strip_prefix(arrow));
        // `> yes.` may be a program's prompt and its input.
        if let Some(rest) = arrow.or(text.strip_prefix("> ").filter(|rest| is_equation(rest))) {
            return rest.trim_start();
        }
        let is_listed = |word: &&str| {
            LABEL_WORDS
                .split(' ')
                .any(|known| known.eq_ignore_ascii_case(word.trim_end_matches([' ', ':'])))
        };
        let length = text.split_inclusive([' ', ':']).take_while(is_listed).map(str::len).sum();
        let (label, rest) = text.split_at(length);
        let is_label =
            self.in_comment || label.ends_with(':') && self.authority != Authority::Rules;
        if is_label && !self.starts_answer(text) { rest.trim_start() } else { text }
    }

    /// The index of the row that holds an offset.
    pub fn row_index(&self, offset: usize) -> usize {
        self.rows.partition_point(|row| row.at.start <= offset).saturating_sub(1)
    }

    pub fn row(&self, offset: usize) -> &ScriptRow {
        &self.rows[self.row_index(offset)]
    }

    /// Whether one comment ends and another starts between two offsets.
    pub fn has_gap(&self, from: usize, to: usize) -> bool {
        let rows = &self.rows[self.row_index(from)..=self.row_index(to)];
        rows.iter().any(|row| row.framing != rows[0].framing)
    }

    /// The text from an offset to the end of its line.
    pub fn line_from(&self, offset: usize) -> &str {
        self.text.get(offset..self.row(offset).at.end).unwrap_or_default()
    }

    /// Each line from an offset on that is not blank: where its text starts, and its kind.
    pub fn lines_from(&self, offset: usize) -> impl Iterator<Item = (usize, RowKind)> + '_ {
        self.rows[self.row_index(offset)..].iter().filter_map(move |row| {
            if offset <= row.at.start {
                return (row.kind != RowKind::Blank).then_some((row.at.start, row.kind));
            }
            let rest = self.line_from(offset).trim_start();
            let kind = if rest.starts_with('%') { RowKind::Aside } else { row.kind };
            (!rest.is_empty()).then_some((row.at.end - rest.len(), kind))
        })
    }
}

/// The lines up to one such as `%------`, which stands in the margin and so is no output.
fn before_rule<'a, 'b>(lines: &'a [FileLine<'b>]) -> &'a [FileLine<'b>] {
    let in_margin = |line: &FileLine| line.text.starts_with(|first: char| !first.is_whitespace());
    let is_rule = |line: &FileLine| {
        let text = line.text.trim_end();
        text.len() > 3 && text.chars().all(|next| "-=*#_~%".contains(next))
    };
    // Output that was pasted with no margin may start with a rule too.
    let has_margin = lines.iter().all(|line| is_rule(line) || !in_margin(line));
    &lines[..lines.iter().position(is_rule).filter(|_| has_margin).unwrap_or(lines.len())]
}

fn dedent(line: FileLine, width: usize) -> FileLine {
    let blanks = line.text.chars().take(width).take_while(|next| next.is_whitespace());
    line.from(blanks.map(char::len_utf8).sum())
}

/// What to put before a new line, so that it stands like `model`.
fn margin(source: &str, model: FileLine) -> String {
    const WIDEST: usize = 200;
    let before = source[..model.start].chars().rev().take(WIDEST).take_while(|&next| next != '\n');
    let before: String = before.collect::<Vec<char>>().into_iter().rev().collect();
    let is_marks = |next: char| next.is_whitespace() || "%*@>".contains(next);
    match model.framing {
        _ if before.chars().all(is_marks) => before,
        Framing::LineComment => "% ".to_owned(),
        Framing::BlockComment => " ".repeat(before.chars().count()),
        Framing::None => String::new(),
    }
}

/// The text without the codes that set a terminal's colours.
pub fn uncoloured(text: &str) -> String {
    let mut parts = text.split("\x1b[");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part
            .trim_start_matches(|next: char| next.is_ascii_digit() || next == ';')
            .strip_prefix('m')
        {
            Some(rest) => plain.push_str(rest),
            None => plain.extend(["\x1b[", part]),
        }
    }
    plain
}

/// A line as it is copied from a screen: with plain spaces, none at the end, no colours, and
/// symbols for control characters.
pub fn plain_spaces(line: &str) -> String {
    let mut plain = String::with_capacity(line.len());
    let mut column = 0;
    for next in uncoloured(line).trim_end().chars() {
        let width = if next == '\t' { TAB_WIDTH - column % TAB_WIDTH } else { 1 };
        match next {
            _ if next.is_whitespace() => plain.extend(std::iter::repeat_n(' ', width)),
            '\0'..' ' => plain.push_str(&printable(&next.to_string())),
            _ => plain.push(next),
        }
        column += width;
    }
    plain
}
