//! Finds the mistake behind a syntax error, by proposing small repairs and trying them.

mod brackets;
mod habits;
mod operators;
mod prose;
mod punctuation;
mod quotes;
mod separators;
mod tokens;

use std::rc::Rc;

use super::diagnostic::{Code, Diagnostic, NO_FULL_STOP};
use crate::source::{Place, SourceFile, brief, column, line_around, starts_line};
use crate::syntax::{Ending, Lexer, Problem, Span, Syntax, SyntaxError};
use crate::syntax::{Token, TokenKind, read_term};

/// How many bytes past the error a repair is tried on.
const LOOK_AHEAD: usize = 8000;

pub struct Mistake {
    pub diagnostic: Diagnostic,
    /// Where the next clause really starts.
    pub resume: usize,
}

/// An edit, and what to say if it turns out to be the right one.
struct Repair {
    span: Span,
    replacement: String,
    diagnostic: Diagnostic,
    /// The diagnosis holds even if the text still cannot be read.
    is_certain: bool,
    /// The edit is what the user should write, and not just a way to test the diagnosis.
    is_fix: bool,
}

/// A clause that cannot be read, as tokens.
struct Broken<'a> {
    file: &'a Rc<SourceFile>,
    text: &'a str,
    syntax: &'a Syntax,
    /// It is [`Ending::Optional`] for a query.
    ending: Ending,
    /// Never empty: the last is a full stop, which has no width if the text had none.
    tokens: Vec<Token>,
    problem: Problem,
    /// The index of the first token that makes no sense.
    at: usize,
}

/// Explains why the text at `clause` could not be read.
pub fn diagnose(
    file: &Rc<SourceFile>,
    clause: Span,
    error: SyntaxError,
    syntax: &Syntax,
    ending: Ending,
) -> Mistake {
    let broken = Broken::new(file, clause, error, syntax, ending);
    let operator = operators::find(&broken).map(|found| broken.unrepaired(found));
    let mistake = operator.or_else(|| prose::find(&broken)).unwrap_or_else(|| broken.best_repair());
    Mistake { resume: mistake.resume.max(broken.tokens[0].span.end.min(clause.end)), ..mistake }
}

/// Where the term at the start of a text ends, or else its leftmost error.
fn first_error(text: &str, syntax: &Syntax, ending: Ending) -> Result<usize, SyntaxError> {
    let Some(read) = read_term(text, 0, syntax, ending) else { return Ok(text.len()) };
    read.result.map(|_| read.span.end).map_err(|error| leftmost(text, read.span, error, syntax))
}

/// The reader reports a bad token wherever it is, and an unclosed bracket where it opens.
/// This is where reading from the left comes to a stop.
fn leftmost(text: &str, clause: Span, error: SyntaxError, syntax: &Syntax) -> SyntaxError {
    if error.problem == Problem::UnclosedBracket {
        let stop = clause.end - usize::from(clause.of(text).ends_with('.'));
        return SyntaxError { span: Span { start: stop, end: clause.end }, ..error };
    }
    let before = text.get(..error.span.start).unwrap_or_default();
    let earlier = read_term(before, clause.start, syntax, Ending::Optional)
        .and_then(|read| read.result.err());
    earlier
        .filter(|earlier| {
            matches!(earlier.problem, Problem::OperatorExpected | Problem::UnmatchedBracket)
        })
        .unwrap_or(error)
}

impl Repair {
    fn certain(self) -> Repair {
        Repair { is_certain: true, ..self }
    }

    fn note(self, text: &str) -> Repair {
        Repair { diagnostic: self.diagnostic.note(text), ..self }
    }

    fn help(self, text: impl Into<String>) -> Repair {
        Repair { diagnostic: self.diagnostic.help(text), ..self }
    }
}

impl<'a> Broken<'a> {
    fn new(
        file: &'a Rc<SourceFile>,
        clause: Span,
        error: SyntaxError,
        syntax: &'a Syntax,
        ending: Ending,
    ) -> Self {
        let text = &file.text[..clause.end];
        let mut tokens: Vec<Token> = Lexer::new(text, clause.start, syntax.dialect).collect();
        if tokens.last().is_none_or(|last| last.kind != TokenKind::End) {
            tokens.push(Token { kind: TokenKind::End, span: point(clause.end) });
        }
        let error = leftmost(text, clause, error, syntax);
        let at = tokens.partition_point(|token| token.span.start < error.span.start);
        let at = at.min(tokens.len() - 1);
        Broken { file, text: &file.text, syntax, ending, tokens, problem: error.problem, at }
    }

    fn best_repair(&self) -> Mistake {
        let repairs = [quotes::repairs, habits::repairs, punctuation::repairs, brackets::repairs];
        let mut hopeful = None;
        for repair in repairs.into_iter().flat_map(|propose| propose(self)) {
            match self.attempt(&repair) {
                Ok(resume) => return Mistake { diagnostic: self.with_edit(repair), resume },
                Err(_) if repair.is_certain => return self.unrepaired(repair.diagnostic),
                // The clause may have a second mistake.
                Err(next) if next > self.span(self.at).end && hopeful.is_none() => {
                    hopeful = Some(repair.diagnostic);
                }
                Err(_) => {}
            }
        }
        self.unrepaired(hopeful.unwrap_or_else(|| self.plain_description()))
    }

    /// The repair's message with its edit, less the spaces that the text has already.
    fn with_edit(&self, repair: Repair) -> Diagnostic {
        let Repair { span, replacement, diagnostic, is_fix, .. } = repair;
        let (before, after) = (&self.text[..span.start], &self.text[span.end..]);
        let mut text = replacement.as_str();
        let is_apart = |mark: char| mark.is_whitespace() || "()[],.".contains(mark);
        if before.ends_with(char::is_whitespace) || text == " " && before.ends_with(is_apart) {
            text = text.trim_start_matches(' ');
        }
        if after.is_empty()
            || after.starts_with(char::is_whitespace)
            || text == " " && after.starts_with(is_apart)
        {
            text = text.trim_end_matches(' ');
        }
        if is_fix { diagnostic.edit(Place::new(self.file, span), text) } else { diagnostic }
    }

    /// Where the repaired clause ends, or else where its next error is, in the original text.
    fn attempt(&self, repair: &Repair) -> Result<usize, usize> {
        let start = self.span(0).start;
        let end = self
            .text
            .floor_char_boundary(self.span(self.at).start.max(repair.span.end) + LOOK_AHEAD);
        let (before, after) =
            (&self.text[start..repair.span.start], &self.text[repair.span.end..end]);
        let patched = [before, &repair.replacement, after].concat();
        let original = |offset: usize| match offset.checked_sub(patched.len() - after.len()) {
            Some(past) => repair.span.end + past,
            None if offset > before.len() => repair.span.end,
            None => start + offset,
        };
        let outcome = first_error(&patched, self.syntax, self.ending);
        outcome.map(original).map_err(|error| original(error.span.start))
    }

    /// Finds the clause's end by its layout, since its tokens cannot be trusted.
    fn unrepaired(&self, diagnostic: Diagnostic) -> Mistake {
        let mistake = diagnostic.place().map_or(0, |place| place.span.start);
        let from = mistake.max(self.span(0).start);
        let stop = self.span(self.tokens.len() - 1).end;
        let mut line = line_around(self.text, from);
        while line.end < stop && self.problem != Problem::UnclosedComment {
            let code = line.of(self.text).split('%').next().unwrap_or_default().trim_end();
            if code.ends_with('.') && self.starts_clause(line.end) {
                return Mistake { diagnostic, resume: line.end };
            }
            line = line_around(self.text, line.end + 1);
        }
        Mistake { diagnostic, resume: stop }
    }

    /// Whether what follows an offset is laid out as a new clause.
    fn starts_clause(&self, offset: usize) -> bool {
        Lexer::new(self.text, offset, self.syntax.dialect).next().is_none_or(|next| {
            starts_line(self.text, next.span.start)
                && column(self.text, next.span.start) <= self.column(0)
                && !matches!(next.kind, TokenKind::Punctuation(_))
        })
    }

    fn plain_description(&self) -> Diagnostic {
        let (found, previous) = (brief(self.word(self.at)), brief(self.word_before(self.at)));
        let (title, label) = match self.problem {
            Problem::TermExpected if self.at == 0 => {
                (format!("a clause cannot start with `{found}`"), "a name is needed here".into())
            }
            Problem::TermExpected => (
                format!("something is missing after `{previous}`"),
                "a term is needed before this".into(),
            ),
            Problem::PriorityClash => (
                format!("`{found}` cannot be used here without brackets"),
                "put round brackets around the part that belongs together".into(),
            ),
            Problem::MissingFullStop => (NO_FULL_STOP.into(), "add `.` here".into()),
            _ => (
                format!("`{found}` cannot follow `{previous}`"),
                String::from("a comma, an operator or a full stop is needed before this"),
            ),
        };
        self.error(title, self.span(self.at), label)
    }

    fn error(&self, title: impl Into<String>, span: Span, label: impl Into<String>) -> Diagnostic {
        Diagnostic::error(Code::Syntax, title).at(Place::new(self.file, span), label)
    }

    /// A repair whose message points at the text that it changes.
    fn replace(&self, span: Span, replacement: &str, title: impl Into<String>) -> Repair {
        let found = Diagnostic::error(Code::Syntax, title)
            .replacing(Place::new(self.file, span), replacement);
        // The edit is offered only once it has been tried.
        repair(span, replacement, Diagnostic { edits: Vec::new(), ..found })
    }
}

fn repair(span: Span, replacement: &str, diagnostic: Diagnostic) -> Repair {
    Repair { span, replacement: replacement.into(), diagnostic, is_certain: false, is_fix: true }
}

/// An edit that only tests a diagnosis.
fn probe(span: Span, replacement: &str, diagnostic: Diagnostic) -> Repair {
    Repair { is_fix: false, ..repair(span, replacement, diagnostic) }
}

fn point(offset: usize) -> Span {
    Span { start: offset, end: offset }
}
