//! Tells what Prolog systems say of their own accord from what a program prints.

use super::script::{INPUT_MARK, OUTPUT_MARK};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum RowKind {
    Blank,
    /// Output, input, an answer or prose.
    Text,
    /// Marked with `|>`.
    Output,
    /// A `%` line: a comment, unless it is printed.
    Remark,
    /// A system's own line, which may be passed over.
    Aside,
    /// May be passed over if the query wrote to standard error.
    Warning,
    /// Needs an error.
    Error,
}

impl RowKind {
    /// Whether the query must account for such a line.
    pub fn is_checked(self) -> bool {
        !matches!(self, RowKind::Blank | RowKind::Remark | RowKind::Aside)
    }
}

const CHATTER: &[&str] = &[
    "% Execution aborted",
    "% Execution Aborted",
    "% Interrupted",
    "% Spy point ",
    "% The debugger ",
    "% consulting ",
    "Welcome to SWI-Prolog",
    "SWI-Prolog comes with",
    "Please run ?- license",
    "Please visit http",
    "For online help and background",
    "For built-in help",
    "For help, use ?-",
    "GNU Prolog ",
    "SICStus ",
    "Action (h for help)",
    "Action (; for next",
    "Correct to: ",
    "The debugger will ",
    "The debugger is ",
    "{consulting ",
    "{compiling ",
    "{The debugger ",
    "{trace}",
    "{debug}",
];

/// Each is a pair of phrases that one line holds.
const PROGRESS: &[(&str, &str)] = &[
    ("compiling ", " for byte code"),
    (" compiled, ", " lines read"),
    (" compiled ", " sec, "),
    (" consulted", " msec "),
    (" inferences, ", " CPU in "),
    (".pl", " consulted"),
    (".pl:", ": warning: "),
];

const PORTS: [&str; 5] = ["Call: ", "Exit: ", "Redo: ", "Fail: ", "Exception: "];

/// Classifies lines in order, since a message runs on over several.
#[derive(Default)]
pub struct Classifier {
    message: Option<RowKind>,
    /// The message has begun to quote source text.
    has_snippet: bool,
    /// The latest line went on with a message.
    pub has_continued: bool,
}

impl Classifier {
    pub fn kind(&mut self, line: &str) -> RowKind {
        let text = line.trim_start();
        if text.is_empty() {
            return RowKind::Blank;
        }
        if let Some(kind) = self.message.filter(|&kind| self.continues(kind, line)) {
            self.has_continued = true;
            return kind;
        }
        let lower = text.to_lowercase();
        let kind = if text.starts_with(OUTPUT_MARK) {
            RowKind::Output
        } else if starts_error(text) {
            RowKind::Error
        } else if lower.starts_with("warning:") || lower.starts_with("{warning") {
            if has_line_number(text) { RowKind::Aside } else { RowKind::Warning }
        } else if is_chatter(text) {
            RowKind::Aside
        } else if text.starts_with('%') {
            RowKind::Remark
        } else {
            RowKind::Text
        };
        let is_message = kind == RowKind::Error || lower.starts_with("warning:");
        *self = Classifier { message: is_message.then_some(kind), ..Classifier::default() };
        kind
    }

    fn continues(&mut self, kind: RowKind, line: &str) -> bool {
        let text = line.trim_start();
        self.has_snippet |= text.starts_with("--> ") || text == "|";
        let gutter = text.trim_start_matches(|digit: char| digit.is_ascii_digit()).trim_start();
        self.has_snippet
            && (gutter.starts_with(['|', '-', '+', '~'])
                || text.starts_with("...")
                || text.starts_with(":::"))
            && !text.starts_with(INPUT_MARK)
            && !text.starts_with(OUTPUT_MARK)
            || ["= ", "help: ", "note: "].iter().any(|start| text.starts_with(start))
            || kind == RowKind::Error && text.starts_with("! ")
            || kind != RowKind::Error && text.starts_with("Warning:")
            || kind != RowKind::Warning && line.starts_with("    ")
    }
}

fn is_chatter(text: &str) -> bool {
    let numbered = text.trim_start_matches(|next: char| next.is_ascii_digit() || next == ' ');
    CHATTER.iter().any(|start| text.starts_with(start))
        || PROGRESS.iter().any(|(first, second)| text.contains(first) && text.contains(second))
        // The tracers of GNU Prolog and SICStus put their numbers first.
        || numbered.len() < text.len() && PORTS.iter().any(|port| numbered.starts_with(port))
}

fn has_line_number(text: &str) -> bool {
    text.contains(['/', '.']) && text.split(':').skip(2).any(|part| part.parse::<u32>().is_ok())
}

/// Whether the text starts as an error message does, be it one that a person wrote from memory.
pub fn starts_error(text: &str) -> bool {
    let starts =
        |word: &str| text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    starts("error:") || starts("uncaught exception") || starts_system_error(text)
}

/// Whether it starts exactly as the error messages of some Prolog system do.
pub fn starts_system_error(text: &str) -> bool {
    let line = || text.chars().take_while(|&next| next != '\n').take(40).collect::<String>();
    text.starts_with("error:")
        || text.starts_with("uncaught exception")
        || text.strip_prefix("ERROR").is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        || text.starts_with("! ") && line().contains(" error")
        || text.starts_with('{') && line().contains("ERROR")
}

/// The text after the depth, in a line of the tracer such as `Call: (10) p(X) ? creep`.
/// Returns the port too.
pub fn port_line(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches([' ', '^', '*']);
    let port = PORTS.iter().find(|port| line.starts_with(**port))?;
    let depth = line[port.len()..].strip_prefix('(')?;
    Some((port, depth.trim_start_matches(|digit: char| digit.is_ascii_digit()).strip_prefix(')')?))
}
