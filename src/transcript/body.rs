//! The text that follows a query, freed of its margin and sorted into kinds of line.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::chatter::{Classifier, Kind, port_line, starts_error};
use super::regions::{Frame, Line};
use super::shown::{Reader, is_equation};

const TAB_WIDTH: usize = 8;

/// Words that people put before an answer in a comment.
const LABELS: &[&str] = &[
    "expected output",
    "expected answer",
    "expected result",
    "expected",
    "answer",
    "output",
    "result",
    "response",
    "returns",
    "gives",
    "yields",
    "should be",
    "should give",
    "should return",
];

#[derive(Clone)]
pub struct Row {
    pub number: usize,
    pub kind: Kind,
    /// Its place in [`Body::text`].
    pub at: Range<usize>,
    /// Its place in the file.
    pub source: Range<usize>,
    /// Where the blanks after it end in the file.
    pub line_end: usize,
    /// An empty line between two comments.
    pub is_gap: bool,
}

#[derive(Clone, Default)]
pub struct Body {
    /// The first line is what follows the query on its own line.
    pub text: String,
    pub rows: Vec<Row>,
    /// What stands before each line in the file.
    pub margin: String,
    pub variables: FxHashSet<String>,
    pub loose: bool,
    pub in_comment: bool,
    pub has_trace: bool,
    /// Where the last line that starts an answer or an error begins.
    pub last_answer: Option<usize>,
    /// Where the last line that must be accounted for begins.
    pub last_text: Option<usize>,
}

impl Body {
    pub fn new(
        source: &str,
        variables: Vec<String>,
        prompt: Line,
        trailing: Line,
        lines: &[Line],
        loose: bool,
    ) -> Body {
        let in_comment = prompt.frame != Frame::None;
        let mut body = Body {
            variables: variables.into_iter().collect(),
            loose,
            in_comment,
            ..Body::default()
        };
        // An answer starts in the first column, so it shows how wide the margin is.
        let is_answer =
            |line: &&Line| !line.is_blank() && body.starts_reply(line.text.trim_start());
        let answer = lines.iter().rev().find(is_answer);
        let model = answer.unwrap_or(&prompt);
        let indent = model.text.chars().take_while(|next| next.is_whitespace()).count();
        body.margin = margin(source, dedent(*model, indent));

        let may_be_ruled_off = in_comment && answer.is_none() && indent > 0;
        let lines = if may_be_ruled_off { before_rule(lines) } else { lines };

        let mut classifier = Classifier::default();
        let trailing = trailing.tail(trailing.text.trim_start());
        let aside = trailing.text.trim_start_matches(['%', ' ']);
        let is_reply = body.starts_reply(aside) || is_equation(aside) && aside == trailing.text;
        let kind = match classifier.kind(trailing.text) {
            Kind::Text | Kind::Chatter
                if is_reply && (answer.is_none() || aside == trailing.text) =>
            {
                Kind::Text
            }
            Kind::Text if !loose => Kind::Chatter,
            kind => kind,
        };
        body.push(trailing, kind);
        for line in lines.iter().map(|&line| dedent(line, indent)) {
            let text = plain_spaces(line.text);
            let kind = classifier.kind(&text);
            let is_label = kind == Kind::Text
                && text.ends_with(':')
                && body.after_label(text.trim_start()).is_empty();
            body.push(line, if is_label { Kind::Chatter } else { kind });
        }
        body
    }

    fn push(&mut self, line: Line, kind: Kind) {
        if !self.rows.is_empty() {
            self.text.push('\n');
        }
        let (start, text) = (self.text.len(), plain_spaces(line.text));
        if matches!(kind, Kind::Text | Kind::Error | Kind::Warning) {
            self.last_text = Some(start);
            let is_aside = self.rows.is_empty() && text.starts_with('%');
            if is_aside || self.starts_reply(text.trim_start()) {
                self.last_answer = Some(start);
            }
        }
        self.has_trace |= port_line(&text).is_some();
        self.text.push_str(&text);
        let source = line.start..line.start + line.text.trim_end().len();
        self.rows.push(Row {
            number: line.number,
            kind,
            at: start..self.text.len(),
            source,
            line_end: line.end(),
            is_gap: self.in_comment && line.frame == Frame::None,
        });
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader { text: &self.text, variables: &self.variables, loose: self.loose }
    }

    /// Whether an answer or an error starts the text.
    pub fn starts_reply(&self, text: &str) -> bool {
        let text = self.after_label(text);
        starts_error(text) || self.reader().starts_answer(text)
    }

    /// Skips what may stand before an answer: `=>`, `Result:`, or a prompt that nobody answered.
    pub fn after_label<'a>(&self, text: &'a str) -> &'a str {
        let word = |label: &&str| {
            let rest = text
                .get(label.len()..)
                .filter(|_| text[..label.len()].eq_ignore_ascii_case(label))?;
            rest.strip_prefix([':', ' ']).filter(|_| self.in_comment)
        };
        let arrow =
            ["-->", "==>", "->", "=>", ">>", "→"].iter().find_map(|arrow| text.strip_prefix(arrow));
        // `> yes.` may be a program's prompt and its input.
        let arrow = arrow.or(text.strip_prefix("> ").filter(|rest| is_equation(rest)));
        arrow.or_else(|| LABELS.iter().find_map(word)).unwrap_or(text).trim_start_matches(' ')
    }

    /// The index of the row that holds an offset.
    pub fn row_index(&self, offset: usize) -> usize {
        self.rows.partition_point(|row| row.at.start <= offset).saturating_sub(1)
    }

    pub fn row(&self, offset: usize) -> &Row {
        &self.rows[self.row_index(offset)]
    }

    /// The text from an offset to the end of its line.
    pub fn line_from(&self, offset: usize) -> &str {
        self.text.get(offset..self.row(offset).at.end).unwrap_or_default()
    }

    /// Each line from an offset on that is not blank: where its text starts, and its kind.
    pub fn lines_from(&self, offset: usize) -> impl Iterator<Item = (usize, Kind)> + '_ {
        self.rows[self.row_index(offset)..].iter().filter_map(move |row| {
            if offset <= row.at.start {
                return (row.kind != Kind::Blank).then_some((row.at.start, row.kind));
            }
            let rest = self.line_from(offset).trim_start();
            let kind = if rest.starts_with('%') { Kind::Chatter } else { row.kind };
            (!rest.is_empty()).then_some((row.at.end - rest.len(), kind))
        })
    }
}

/// The lines up to one such as `%------`, which stands in the margin and so is no output.
fn before_rule<'a, 'b>(lines: &'a [Line<'b>]) -> &'a [Line<'b>] {
    let in_margin = |line: &Line| line.text.starts_with(|first: char| !first.is_whitespace());
    let is_rule = |line: &Line| {
        let text = line.text.trim_end();
        text.len() > 3 && text.chars().all(|next| "-=*#_~%".contains(next))
    };
    // Output that was pasted with no margin may start with a rule too.
    let has_margin = lines.iter().all(|line| is_rule(line) || !in_margin(line));
    &lines[..lines.iter().position(is_rule).filter(|_| has_margin).unwrap_or(lines.len())]
}

fn dedent(line: Line, width: usize) -> Line {
    let blanks = line.text.chars().take(width).take_while(|next| next.is_whitespace());
    line.from(blanks.map(char::len_utf8).sum())
}

/// What to put before a new line, so that it stands like `model`.
fn margin(source: &str, model: Line) -> String {
    const WIDEST: usize = 200;
    let before = source[..model.start].chars().rev().take(WIDEST).take_while(|&next| next != '\n');
    let before: String = before.collect::<Vec<char>>().into_iter().rev().collect();
    let is_marks = |next: char| next.is_whitespace() || "%*@".contains(next);
    match model.frame {
        _ if before.chars().all(is_marks) => before,
        Frame::LineComment => "% ".to_owned(),
        Frame::BlockComment => " ".repeat(before.chars().count()),
        Frame::None => String::new(),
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

/// A line as it is copied from a screen: with plain spaces, none at the end, and no colours.
pub fn plain_spaces(line: &str) -> String {
    let mut plain = String::with_capacity(line.len());
    let mut column = 0;
    for next in uncoloured(line).trim_end().chars() {
        let width = if next == '\t' { TAB_WIDTH - column % TAB_WIDTH } else { 1 };
        plain.extend(std::iter::repeat_n(if next.is_whitespace() { ' ' } else { next }, width));
        column += width;
    }
    plain
}
