//! Questions about the tokens of a broken clause, by their index.

use super::Broken;
use crate::source::column;
use crate::syntax::{Ending, Fixity, Span, Token, TokenKind};

impl<'a> Broken<'a> {
    pub(super) fn is_query(&self) -> bool {
        self.ending == Ending::Optional
    }

    /// Past the end, the full stop repeats.
    pub(super) fn token(&self, index: usize) -> &Token {
        &self.tokens[index.min(self.tokens.len() - 1)]
    }

    pub(super) fn span(&self, index: usize) -> Span {
        self.token(index).span
    }

    pub(super) fn word(&self, index: usize) -> &'a str {
        self.span(index).of(self.text)
    }

    pub(super) fn word_before(&self, index: usize) -> &'a str {
        index.checked_sub(1).map_or("", |previous| self.word(previous))
    }

    /// The layout between a token and the one before it.
    pub(super) fn gap_before(&self, index: usize) -> Span {
        let end = self.span(index).start;
        let start = index.checked_sub(1).map_or(end, |previous| self.span(previous).end);
        Span { start: start.min(end), end }
    }

    pub(super) fn touches_previous(&self, index: usize) -> bool {
        index > 0 && self.gap_before(index).of(self.text).is_empty()
    }

    pub(super) fn starts_line(&self, index: usize) -> bool {
        self.gap_before(index).of(self.text).contains('\n')
    }

    pub(super) fn column(&self, index: usize) -> usize {
        column(self.text, self.span(index).start)
    }

    /// The index of the first token on a token's line.
    pub(super) fn line_start(&self, index: usize) -> usize {
        (1..=index).rev().find(|&index| self.starts_line(index)).unwrap_or(0)
    }

    /// A name without quotes.
    pub(super) fn is_name(&self, index: usize) -> bool {
        matches!(self.token(index).kind, TokenKind::Name(_))
    }

    pub(super) fn is_end(&self, index: usize) -> bool {
        self.token(index).kind == TokenKind::End
    }

    /// A name, a variable or a number.
    pub(super) fn is_word(&self, index: usize) -> bool {
        self.word(index).starts_with(|first: char| first.is_alphanumeric() || first == '_')
    }

    pub(super) fn is_infix(&self, index: usize) -> bool {
        matches!(self.token(index).kind, TokenKind::Name(name)
            if self.syntax.operators.get(name, Fixity::Infix).is_some())
    }

    /// Whether the error comes after the `:-` of a rule or a directive.
    pub(super) fn is_in_body(&self) -> bool {
        self.is_query() || (0..self.at).any(|index| matches!(self.word(index), ":-" | "-->" | "?-"))
    }

    /// The brackets that are open at the error, outermost first.
    pub(super) fn open_brackets(&self) -> Vec<usize> {
        let mut open = Vec::new();
        for index in 0..self.at {
            match self.token(index).kind {
                TokenKind::Punctuation('(' | '[' | '{') => open.push(index),
                TokenKind::Punctuation(')' | ']' | '}') => _ = open.pop(),
                _ => {}
            }
        }
        open
    }

    /// Whether a comma stands directly inside the bracket that opens here.
    pub(super) fn holds_several(&self, opener: usize) -> bool {
        let mut depth = 0;
        for index in opener..self.tokens.len() {
            match self.word(index) {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" if depth == 1 => break,
                ")" | "]" | "}" => depth -= 1,
                "," if depth == 1 => return true,
                _ => {}
            }
        }
        false
    }

    /// Whether a token is the `(` of `name(`.
    pub(super) fn opens_arguments(&self, index: usize) -> bool {
        self.word(index) == "(" && self.touches_previous(index) && self.is_word(index - 1)
    }
}
