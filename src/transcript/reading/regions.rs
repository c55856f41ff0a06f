//! The parts of a file that may hold dialogue: all of it, its comments, or its code blocks.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::syntax::{Lexer, Problem, TokenKind, comment_end};
use crate::term::Dialect;

/// What surrounds a line of dialogue.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Framing {
    None,
    LineComment,
    BlockComment,
}

/// A line without its comment marks.
#[derive(Clone, Copy)]
pub struct FileLine<'a> {
    /// From 1.
    pub number: usize,
    /// The offset of `text` in the file.
    pub start: usize,
    pub text: &'a str,
    pub framing: Framing,
}

/// Lines that follow one another. No example runs on from one region into the next.
pub type Region<'a> = Vec<FileLine<'a>>;

/// A Markdown code block.
pub struct CodeBlock<'a> {
    /// The words after the opening fence.
    tags: String,
    pub lines: Region<'a>,
}

impl CodeBlock<'_> {
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.split([' ', ',']).any(|given| given.eq_ignore_ascii_case(tag))
    }
}

/// Blanks, and the characters of no width that editors and web pages leave behind.
pub fn is_unseen(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

impl<'a> FileLine<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn part(&self, range: Range<usize>) -> FileLine<'a> {
        FileLine { start: self.start + range.start, text: &self.text[range], ..*self }
    }

    pub fn from(&self, offset: usize) -> FileLine<'a> {
        self.part(offset..self.text.len())
    }

    /// The end of this line, given as a suffix of its text.
    pub fn tail(&self, rest: &str) -> FileLine<'a> {
        self.from(self.text.len() - rest.len())
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

pub fn lines(text: &str) -> Region<'_> {
    let mut start = 0;
    let line = |(text, number)| {
        let line = FileLine { number, start, text, framing: Framing::None };
        start = line.end() + 1;
        line
    };
    text.split('\n').zip(1..).map(line).collect()
}

/// The comments of the program that `lines` hold. Those with no code between them are one region,
/// since editors leave empty lines out when they comment a selection.
pub fn comments<'a>(lines: &[FileLine<'a>]) -> Vec<Region<'a>> {
    let (mut regions, mut region) = (Vec::new(), Region::new());
    // `depth` counts the block comments that are open, since they nest.
    let (mut depth, mut opened) = (0, 0);
    for &whole in lines {
        if let Some(inside) = boxed(whole).filter(|_| depth == 0) {
            region.push(inside);
            continue;
        }
        let mut line = whole;
        if depth == 0 && line.is_blank() {
            region.push(line);
        }
        while depth > 0 || !line.is_blank() {
            if depth > 0 {
                let end = comment_end(line.text, &mut depth, Dialect::Swi);
                let inside = line.part(0..end.unwrap_or(line.text.len()));
                region.push(FileLine { framing: Framing::BlockComment, ..inside });
                let Some(end) = end else { break };
                strip_stars(&mut region[opened..]);
                region.push(line.part(end + 2..end + 2));
                line = line.from(end + 2);
                continue;
            }
            let (code, comment) = line.text.split_at(code_length(line.text));
            if !code.trim().is_empty() {
                regions.push(std::mem::take(&mut region));
            }
            let Some(inside) = comment.strip_prefix("/*") else {
                // Emacs marks what Prolog answered with `%@`.
                let inside = comment.strip_prefix("%@").unwrap_or(comment.trim_start_matches('%'));
                let inside = FileLine { framing: Framing::LineComment, ..line.tail(inside) };
                region.extend((!comment.is_empty()).then_some(inside));
                break;
            };
            (depth, opened, line) = (1, region.len(), line.tail(inside));
        }
    }
    regions.push(region);
    regions
}

/// The inside of a `/* */` comment that is a whole line. A run of them is one comment.
fn boxed(line: FileLine) -> Option<FileLine> {
    let rest = line.tail(line.text.trim_start().strip_prefix("/*")?);
    let end = comment_end(rest.text, &mut 1, Dialect::Swi)?;
    let inside = FileLine { framing: Framing::BlockComment, ..rest.part(0..end) };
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
fn strip_stars(block: &mut [FileLine]) {
    for mark in ['*', '%'] {
        let is_marked =
            |line: &FileLine| line.is_blank() || line.text.trim_start().starts_with(mark);
        let is_lone_output = block[0].text.contains("?-")
            && block[1..].iter().any(|line| line.text.starts_with(mark));
        if block.len() > 1 && !is_lone_output && block[1..].iter().all(is_marked) {
            for line in block.iter_mut().filter(|line| is_marked(line)) {
                *line = line.tail(line.text.trim_start().trim_start_matches(mark));
            }
        }
    }
}

/// The code blocks of a Markdown page, whose lines are `lines`.
pub fn code_blocks<'a>(page: &str, lines: &[FileLine<'a>]) -> Vec<CodeBlock<'a>> {
    let (mut blocks, mut is_in_block) = (Vec::new(), false);
    for (event, range) in Parser::new(page).into_offset_iter() {
        match (event, blocks.last_mut()) {
            (Event::Start(Tag::CodeBlock(kind)), _) => {
                let tags = if let CodeBlockKind::Fenced(tags) = kind {
                    tags.to_string()
                } else {
                    String::new()
                };
                blocks.push(CodeBlock { tags, lines: Vec::new() });
                is_in_block = true;
            }
            (Event::Text(_), Some(block)) if is_in_block && !range.is_empty() => {
                let first = lines.partition_point(|line| line.end() < range.start);
                let inside = lines[first..].iter().take_while(|line| line.start < range.end);
                block
                    .lines
                    .extend(inside.map(|line| line.from(range.start.saturating_sub(line.start))));
            }
            (Event::End(_), _) => is_in_block = false,
            _ => {}
        }
    }
    blocks
}
