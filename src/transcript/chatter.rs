//! Tells what Prolog systems say of their own accord from what a program prints.

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    Blank,
    /// Output, input, an answer or prose.
    Text,
    /// May be passed over.
    Chatter,
    /// May be passed over if the query wrote to standard error.
    Warning,
    /// Needs an error.
    Error,
}

const CHATTER: &[&str] = &[
    "%",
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
    "The debugger ",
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
    message: Option<Kind>,
    /// The message has begun to quote source text.
    has_snippet: bool,
}

impl Classifier {
    pub fn kind(&mut self, line: &str) -> Kind {
        let text = line.trim_start();
        if text.is_empty() {
            return Kind::Blank;
        }
        if let Some(kind) = self.message.filter(|&kind| self.continues(kind, line)) {
            return kind;
        }
        let lower = text.to_lowercase();
        let kind = if starts_error(text) {
            Kind::Error
        } else if lower.starts_with("warning:") || lower.starts_with("{warning") {
            if has_line_number(text) { Kind::Chatter } else { Kind::Warning }
        } else if is_chatter(text) {
            Kind::Chatter
        } else {
            Kind::Text
        };
        let is_message = kind == Kind::Error || lower.starts_with("warning:");
        *self = Classifier { message: is_message.then_some(kind), has_snippet: false };
        kind
    }

    fn continues(&mut self, kind: Kind, line: &str) -> bool {
        let text = line.trim_start();
        self.has_snippet |= text.starts_with("--> ") || text == "|";
        let gutter = text.trim_start_matches(|digit: char| digit.is_ascii_digit()).trim_start();
        self.has_snippet
            && (gutter.starts_with(['|', '-', '+', '~'])
                || text.starts_with("...")
                || text.starts_with(":::"))
            && !text.starts_with("|:")
            || ["= ", "help: ", "note: "].iter().any(|start| text.starts_with(start))
            || kind == Kind::Error && text.starts_with("! ")
            || kind != Kind::Error && text.starts_with("Warning:")
            || kind != Kind::Warning && line.starts_with("    ")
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

/// Whether the text starts as some system's error message does.
pub fn starts_error(text: &str) -> bool {
    let line: String = text.chars().take_while(|&next| next != '\n').take(40).collect();
    let lower = line.to_lowercase();
    lower.starts_with("error:")
        || lower.starts_with("uncaught exception")
        || line.strip_prefix("ERROR").is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        || lower.starts_with("! ") && lower.contains(" error")
        || line.starts_with('{') && line.contains("ERROR")
}

/// The text after the depth, in a line of the tracer such as `Call: (10) p(X) ? creep`.
/// Returns the port too.
pub fn port_line(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches([' ', '^', '*']);
    let port = PORTS.iter().find(|port| line.starts_with(**port))?;
    let depth = line[port.len()..].strip_prefix('(')?;
    Some((port, depth.trim_start_matches(|digit: char| digit.is_ascii_digit()).strip_prefix(')')?))
}
