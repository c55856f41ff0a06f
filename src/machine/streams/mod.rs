//! The open streams.

use super::SharedConsole;
use crate::syntax::{Lexer, Problem, TokenKind};
use crate::term::{Dialect, Error, Fallible, Stop};

pub struct Streams {
    pub console: SharedConsole,
    /// What the console has delivered and nobody has read yet. The top level reads from it too.
    pub typed: String,
    /// How many characters the console's current output line holds.
    pub column: usize,
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        match error.kind() {
            std::io::ErrorKind::Interrupted => Error::Stop(Stop::Interrupt),
            std::io::ErrorKind::BrokenPipe => Error::Stop(Stop::Halt(0)),
            _ => Error::Resource("io"),
        }
    }
}

impl Streams {
    pub fn new(console: SharedConsole) -> Streams {
        Streams { console, typed: String::new(), column: 0 }
    }

    /// Writes to the current output.
    pub fn write(&mut self, text: &str) -> Fallible<()> {
        self.column = match text.rsplit_once('\n') {
            Some((_, last_line)) => last_line.chars().count(),
            None => self.column + text.chars().count(),
        };
        Ok(self.console.borrow_mut().write(text)?)
    }

    /// Takes the current input up to its next full stop, or to its end.
    pub fn take_clause_text(&mut self, dialect: Dialect) -> Fallible<String> {
        let mut scanned = 0;
        loop {
            for token in Lexer::new(&self.typed, scanned, dialect) {
                match token.kind {
                    TokenKind::End => return Ok(self.typed.drain(..token.span.end).collect()),
                    TokenKind::Bad(Problem::UnclosedQuote | Problem::UnclosedComment) => break,
                    _ => scanned = token.span.end,
                }
            }
            match self.console.borrow_mut().read_line("|: ")? {
                Some(line) => self.typed.push_str(&line),
                None => return Ok(std::mem::take(&mut self.typed)),
            }
        }
    }

    /// Makes the console the current input and output again, as after each query.
    pub fn reset(&mut self) {}
}
