//! A stretch of a text, and the lines and columns around it.

use std::rc::Rc;

use super::SourceFile;
use crate::syntax::Span;

/// The most characters of a name or a value that a sentence quotes.
const MAX_QUOTED: usize = 60;

#[derive(Clone)]
pub struct Place {
    pub file: Rc<SourceFile>,
    pub span: Span,
}

impl Place {
    /// Clamps the span to whole characters of the text.
    pub fn new(file: &Rc<SourceFile>, span: Span) -> Place {
        let start = file.text.floor_char_boundary(span.start);
        let end = file.text.ceil_char_boundary(span.end.clamp(start, file.text.len()));
        Place { file: file.clone(), span: Span { start, end } }
    }

    /// The character at an offset.
    pub fn character(file: &Rc<SourceFile>, start: usize) -> Place {
        Place::new(file, Span { start, end: start + 1 })
    }

    /// The point just before it.
    pub fn start(&self) -> Place {
        Place::new(&self.file, Span { start: self.span.start, end: self.span.start })
    }

    /// Such as `family.pl:12`.
    pub fn file_and_line(&self) -> String {
        format!("{}:{}", self.file.name, self.file.line_at(self.span.start))
    }
}

/// Text on one line, cut to a length that a sentence can hold.
pub fn brief(text: &str) -> String {
    let start = &text[..text.floor_char_boundary(16 * MAX_QUOTED)];
    let lines: Vec<&str> = start.lines().map(str::trim).collect();
    let line = lines.join(" ");
    match line.char_indices().nth(MAX_QUOTED) {
        Some((cut, _)) => format!("{}...", &line[..cut]),
        None => line,
    }
}

/// The line that holds an offset, without its line break.
pub fn line_around(text: &str, offset: usize) -> Span {
    let start = text[..offset].rfind('\n').map_or(0, |found| found + 1);
    Span { start, end: text[offset..].find('\n').map_or(text.len(), |found| offset + found) }
}

/// How far an offset is from the start of its line. It stops counting on a very long line.
pub fn column(text: &str, offset: usize) -> usize {
    let before = text.as_bytes()[..offset].iter().rev().take(200);
    before.take_while(|&&byte| byte != b'\n').map(|&byte| if byte == b'\t' { 4 } else { 1 }).sum()
}

/// Whether only blanks come before an offset on its line.
pub fn starts_line(text: &str, offset: usize) -> bool {
    let before = text[..offset].trim_end_matches([' ', '\t', '\u{a0}']);
    before.is_empty() || before.ends_with('\n')
}
