//! One message about one mistake, before it is laid out.

use std::rc::Rc;

use crate::source::SourceFile;
use crate::syntax::{Span, quoted_atom};
use crate::term::Functor;

pub const NO_FULL_STOP: &str = "this clause has no full stop";

/// The most characters of a name or a value that a sentence quotes.
const MAX_QUOTED: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone)]
pub struct Place {
    pub file: Rc<SourceFile>,
    pub span: Span,
}

#[derive(Clone)]
pub struct Diagnostic {
    pub severity: Severity,
    /// The kind of mistake. Editors see it, so it is one of those in `docs/errors.md`.
    pub code: &'static str,
    pub title: String,
    /// The first is where the mistake is.
    pub labels: Vec<(Place, String)>,
    pub notes: Vec<String>,
    pub helps: Vec<String>,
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

    /// Such as `family.pl:12`.
    pub fn file_and_line(&self) -> String {
        format!("{}:{}", self.file.name, self.file.line_at(self.span.start))
    }
}

impl Diagnostic {
    pub fn new(severity: Severity, code: &'static str, title: impl Into<String>) -> Diagnostic {
        let title = title.into();
        Diagnostic { severity, code, title, labels: vec![], notes: vec![], helps: vec![] }
    }

    pub fn error(code: &'static str, title: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, code, title)
    }

    pub fn warning(code: &'static str, title: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Warning, code, title)
    }

    /// Where the mistake is.
    pub fn place(&self) -> Option<&Place> {
        self.labels.first().map(|label| &label.0)
    }

    /// Whether this is a warning about a goal that is likely to raise an error when it runs.
    pub fn foretells_error(&self) -> bool {
        self.severity == Severity::Warning
            && matches!(self.code, "unbound" | "arguments" | "not-a-goal" | "left-recursion")
    }

    pub fn at(mut self, place: impl Into<Option<Place>>, label: impl Into<String>) -> Diagnostic {
        self.labels.extend(place.into().map(|place| (place, label.into())));
        self
    }

    pub fn note(mut self, text: impl Into<String>) -> Diagnostic {
        self.notes.push(text.into());
        self
    }

    pub fn help(mut self, text: impl Into<String>) -> Diagnostic {
        self.helps.push(text.into());
        self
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

/// Such as `parent/2`.
pub fn indicator(functor: Functor) -> String {
    format!("{}/{}", brief(&quoted_atom(functor.name())), functor.arity())
}

/// Such as "`A`, `B` and `C`".
pub fn listed(items: &[impl AsRef<str>], conjunction: &str) -> String {
    const MOST: usize = 6;
    let mut items: Vec<String> = match items.len() {
        0..=MOST => items.iter().map(|item| format!("`{}`", brief(item.as_ref()))).collect(),
        _ => return format!("{} {conjunction} others", listed(&items[..MOST], ",")),
    };
    let last = items.pop().unwrap_or_default();
    match conjunction {
        _ if items.is_empty() => last,
        "," => format!("{}, {last}", items.join(", ")),
        _ => format!("{} {conjunction} {last}", items.join(", ")),
    }
}

/// The title for a clause whose last character is `mark`.
pub fn ends_with(mark: &str) -> String {
    format!("this clause ends with `{mark}` instead of a full stop")
}

/// Such as "1 argument" or "2 arguments".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The name with a small first letter.
pub fn uncapitalised(name: &str) -> String {
    let mut characters = name.trim_start_matches('_').chars();
    characters.next().into_iter().flat_map(char::to_lowercase).chain(characters).collect()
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
