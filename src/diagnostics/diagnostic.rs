//! One message about one mistake, before it is laid out.

use serde::Serialize;

use crate::source::{Place, brief};

pub const NO_FULL_STOP: &str = "this clause has no full stop";

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// The kind of mistake. `docs/errors.md` describes each, and editors rely on their names.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    Syntax,
    FullStop,
    LostLineBreaks,
    Encoding,
    NotAClause,
    NotAGoal,
    Directive,
    BuiltIn,
    Scattered,
    Redefined,
    Import,
    Singleton,
    MisspeltVariable,
    CapitalisedConstant,
    Reassignment,
    EqualsForIs,
    ListPattern,
    Precedence,
    Arguments,
    Unbound,
    Arithmetic,
    UnknownProcedure,
    NotDynamic,
    LeftRecursion,
    NoBaseCase,
    /// With the feature's name, since a file is told of each only once.
    Unsupported(#[serde(skip)] &'static str),
    TooMany,
    Exception,
    Memory,
    Loop,
    Logic,
    False,
    Games,
    Changed,
    Message,
    Test,
    Tabling,
    Constraint,
}

/// Replaces the text at a place.
#[derive(Clone)]
pub struct Edit {
    pub place: Place,
    pub text: String,
}

#[derive(Clone)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub title: String,
    /// The first is where the mistake is.
    pub labels: Vec<(Place, String)>,
    pub notes: Vec<String>,
    pub helps: Vec<String>,
    /// One fix: applied together, they remove the mistake. There are none if the fix is in doubt.
    pub edits: Vec<Edit>,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: Code, title: impl Into<String>) -> Diagnostic {
        let title = title.into();
        Diagnostic {
            severity,
            code,
            title,
            labels: vec![],
            notes: vec![],
            helps: vec![],
            edits: vec![],
        }
    }

    pub fn error(code: Code, title: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, code, title)
    }

    pub fn warning(code: Code, title: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Warning, code, title)
    }

    /// Where the mistake is.
    pub fn place(&self) -> Option<&Place> {
        self.labels.first().map(|label| &label.0)
    }

    /// Whether this is a warning about a goal that is likely to raise an error when it runs.
    pub fn foretells_error(&self) -> bool {
        self.severity == Severity::Warning
            && matches!(
                self.code,
                Code::Unbound | Code::Arguments | Code::NotAGoal | Code::LeftRecursion
            )
    }

    pub fn at(mut self, place: impl Into<Option<Place>>, label: impl Into<String>) -> Diagnostic {
        self.labels.extend(place.into().map(|place| (place, label.into())));
        self
    }

    pub fn edit(mut self, place: Place, text: impl Into<String>) -> Diagnostic {
        self.edits.push(Edit { place, text: text.into() });
        self
    }

    /// Marks a place, and offers to put a text there.
    pub fn replacing(self, place: Place, text: &str) -> Diagnostic {
        let label = match text.trim() {
            "" => "remove this".into(),
            new if place.span.start == place.span.end => format!("add `{new}` here"),
            new => format!("write `{}` here", brief(new)),
        };
        self.at(place.clone(), label).edit(place, text)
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
