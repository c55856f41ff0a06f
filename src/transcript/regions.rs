//! The parts of a file that may hold dialogue: all of it, its comments, or its code blocks.

use std::ops::Range;

use crate::syntax::{Lexer, Problem, TokenKind, comment_end};
use crate::term::Dialect;

/// What surrounds a line of dialogue.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Frame {
    None,
    LineComment,
    BlockComment,
}

/// A line without its comment marks.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    /// The offset of `text` in the file.
    pub start: usize,
    pub text: &'a str,
    pub frame: Frame,
}

/// Lines that follow one another. No example runs on from one region into the next.
pub type Region<'a> = Vec<Line<'a>>;

/// A Markdown code block.
pub struct Block<'a> {
    /// The words after the opening fence.
    pub tags: Vec<&'a str>,
    pub lines: Region<'a>,
}

impl<'a> Line<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn part(&self, range: Range<usize>) -> Line<'a> {
        Line { start: self.start + range.start, text: &self.text[range], ..*self }
    }

    pub fn from(&self, offset: usize) -> Line<'a> {
        self.part(offset..self.text.len())
    }

    /// The end of this line, given as a suffix of its text.
    pub fn tail(&self, rest: &str) -> Line<'a> {
        self.from(self.text.len() - rest.len())
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

pub fn lines(text: &str) -> Region<'_> {
    let mut start = 0;
    let line = |(text, number)| {
        let line = Line { number, start, text, frame: Frame::None };
        start = line.end() + 1;
        line
    };
    text.split('\n').zip(1..).map(line).collect()
}

/// The comments of the program that `lines` hold. `%` lines with only empty lines between
/// them are one region, since editors leave empty lines out when they comment a selection.
pub fn comments<'a>(lines: &[Line<'a>]) -> Vec<Region<'a>> {
    let mut regions = vec![Region::new()];
    let mut add = |line: Option<Line<'a>>| match (line, regions.last_mut()) {
        (Some(line), Some(region)) => region.push(line),
        (None, Some(region)) if region.is_empty() => {}
        _ => regions.push(Region::new()),
    };
    // `depth` counts the block comments that are open, since they nest.
    let (mut depth, mut is_in_box) = (0, false);
    for &whole in lines {
        let boxed = boxed(whole).filter(|_| depth == 0);
        if std::mem::replace(&mut is_in_box, boxed.is_some()) != is_in_box {
            add(None);
        }
        if boxed.is_some() {
            add(boxed);
            continue;
        }
        let mut line = whole;
        if depth == 0 && line.is_blank() {
            add(Some(line));
        }
        while depth > 0 || !line.is_blank() {
            if depth > 0 {
                let end = comment_end(line.text, &mut depth, Dialect::Swi);
                let inside = line.part(0..end.unwrap_or(line.text.len()));
                add(Some(Line { frame: Frame::BlockComment, ..inside }));
                let Some(end) = end else { break };
                add(None);
                line = line.from(end + 2);
                continue;
            }
            let (code, comment) = line.text.split_at(code_length(line.text));
            if !code.trim().is_empty() || !comment.starts_with('%') {
                add(None);
            }
            let Some(inside) = comment.strip_prefix("/*") else {
                // Emacs marks what Prolog answered with `%@`.
                let inside = comment.strip_prefix("%@").unwrap_or(comment.trim_start_matches('%'));
                let inside = Line { frame: Frame::LineComment, ..line.tail(inside) };
                add((!comment.is_empty()).then_some(inside));
                break;
            };
            (depth, line) = (1, line.tail(inside));
        }
    }
    regions.iter_mut().for_each(|region| strip_stars(region));
    regions
}

/// The inside of a `/* */` comment that is a whole line. A run of them is one comment.
fn boxed(line: Line) -> Option<Line> {
    let rest = line.tail(line.text.trim_start().strip_prefix("/*")?);
    let end = comment_end(rest.text, &mut 1, Dialect::Swi)?;
    let inside = Line { frame: Frame::BlockComment, ..rest.part(0..end) };
    rest.from(end + 2).is_blank().then_some(inside)
}

/// How much of a line comes before its first comment. Each line is read alone, so that one
/// stray quote cannot hide the rest of a file.
fn code_length(line: &str) -> usize {
    let mut lexer = Lexer::new(line, 0, Dialect::Swi);
    loop {
        let rest = line[lexer.offset()..].trim_start();
        if rest.starts_with('%') || rest.starts_with("/*") {
            return line.len() - rest.len();
        }
        if lexer.next().is_none_or(|token| token.kind == TokenKind::Bad(Problem::UnclosedQuote)) {
            return line.len();
        }
    }
}

/// Removes the column of `*` or `%` that runs down the side of some block comments.
fn strip_stars(region: &mut [Line]) {
    for mark in ['*', '%'] {
        let is_marked = |line: &Line| line.is_blank() || line.text.trim_start().starts_with(mark);
        let block = region.iter().take_while(|line| line.frame == Frame::BlockComment).count();
        let is_lone_output = region.first().is_some_and(|first| first.text.contains("?-"))
            && region[1..].iter().any(|line| line.text.starts_with(mark));
        if block > 1 && !is_lone_output && region[1..block].iter().all(is_marked) {
            for line in region[..block].iter_mut().filter(|line| is_marked(line)) {
                *line = line.tail(line.text.trim_start().trim_start_matches(mark));
            }
        }
    }
}

/// The fenced and the indented code blocks of a Markdown page.
pub fn code_blocks<'a>(lines: &[Line<'a>]) -> Vec<Block<'a>> {
    let is_indented = |line: &Line| line.text.starts_with("    ") || line.text.starts_with('\t');
    let mut blocks = Vec::new();
    let mut rest = lines;
    while let [first, after @ ..] = rest {
        rest = after;
        if let Some((opening, tags)) = fence(first.text) {
            let closes = |line: &Line| {
                fence(line.text)
                    .is_some_and(|(mark, tags)| mark.starts_with(opening) && tags.is_empty())
            };
            let length = after.iter().position(closes).unwrap_or(after.len());
            let tags = tags.split([' ', ',']).collect();
            blocks.push(Block { tags, lines: after[..length].to_vec() });
            rest = after.get(length + 1..).unwrap_or_default();
        } else if is_indented(first) {
            let goes_on =
                |line: &&Line| (is_indented(line) || line.is_blank()) && fence(line.text).is_none();
            let length = after.iter().take_while(goes_on).count();
            blocks.push(Block { tags: Vec::new(), lines: [&[*first], &after[..length]].concat() });
            rest = &after[length..];
        }
    }
    blocks
}

/// A line of three or more backticks or tildes: those, and the text after them.
fn fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    let mark = line.chars().next().filter(|mark| "`~".contains(*mark))?;
    let (marks, tags) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (marks.len() >= 3 && !tags.contains('`')).then_some((marks, tags.trim()))
}
