//! Finds where a clause or a query ends, in input that arrives a few lines at a time.

use crate::syntax::{Lexer, Problem, Token, TokenKind};
use crate::term::Dialect;

/// How far a clause has got.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Extent {
    /// Only layout and comments.
    #[default]
    Empty,
    /// It ends with a full stop at this offset.
    Ended(usize),
    /// A quote or comment that opens at this offset is still open.
    Unclosed(usize),
    /// Its last bracket has just closed, so it may be a list that needs no full stop.
    AfterList,
    Unfinished,
}

/// Looks for the end of a clause that grows by whole lines, without reading it all again.
#[derive(Default)]
pub struct Scanner {
    scanned: usize,
    open_lists: usize,
    extent: Extent,
    /// Where a quote or comment that is still open starts.
    unclosed: Option<usize>,
}

impl Scanner {
    pub fn scan(&mut self, text: &str, dialect: Dialect) -> Extent {
        let mut offset = std::mem::replace(&mut self.scanned, text.len());
        if let Some(start) = self.unclosed {
            // Only the new lines are looked at, behind a copy of what opened the quote or comment.
            let opening = if text[start..].starts_with("/*") { "/*" } else { &text[start..=start] };
            let probe = format!("{opening}{}", &text[offset..]);
            if Lexer::new(&probe, 0, dialect)
                .next()
                .is_some_and(|token| token.span.start == 0 && is_open(&token, &probe))
            {
                return Extent::Unclosed(start);
            }
            (offset, self.unclosed) = (start, None);
        }
        for token in Lexer::new(text, offset, dialect) {
            self.extent = match token.kind {
                TokenKind::End => return Extent::Ended(token.span.end),
                _ if is_open(&token, text) => {
                    self.unclosed = Some(token.span.start);
                    return Extent::Unclosed(token.span.start);
                }
                TokenKind::Punctuation('[') => {
                    self.open_lists += 1;
                    Extent::Unfinished
                }
                TokenKind::Punctuation(']') => {
                    self.open_lists = self.open_lists.saturating_sub(1);
                    if self.open_lists == 0 { Extent::AfterList } else { Extent::Unfinished }
                }
                _ => Extent::Unfinished,
            };
        }
        self.extent
    }
}

fn is_open(token: &Token, text: &str) -> bool {
    matches!(token.kind, TokenKind::Bad(Problem::UnclosedQuote | Problem::UnclosedComment))
        && token.span.end == text.len()
}
