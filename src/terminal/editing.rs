//! What the line editor shows while a query is typed: colours, matching brackets and hints.

use std::borrow::Cow;
use std::collections::BTreeSet;

use rustyline::completion::{Completer, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

use super::completion::complete;
use crate::session::articles::callable_names;
use crate::syntax::{Lexer, Problem, Token, TokenKind};
use crate::term::{Dialect, atoms};
use crate::world::Machine;

const VARIABLE: &str = "\x1b[36m";
const NUMBER: &str = "\x1b[35m";
const QUOTED: &str = "\x1b[32m";
const MISTAKE: &str = "\x1b[31m";
const FAINT: &str = "\x1b[2m";
const MATCHING: &str = "\x1b[1;4m";
const PLAIN: &str = "\x1b[0m";
/// Every key press paints the whole line again, so a longer one stays plain.
const MAX_COLOURED_BYTES: usize = 1 << 14;

pub struct QueryHelper {
    /// The earlier lines of the query.
    unfinished: String,
    dialect: Dialect,
    predicates: BTreeSet<String>,
    /// The line has been entered, so no bracket is to stay marked.
    is_entered: std::cell::Cell<bool>,
}

impl QueryHelper {
    pub fn new(machine: &Machine, unfinished: &str) -> QueryHelper {
        QueryHelper {
            unfinished: unfinished.into(),
            dialect: machine.world.syntax.dialect,
            predicates: callable_names(machine, atoms::USER),
            is_entered: false.into(),
        }
    }
}

impl Helper for QueryHelper {}

impl Validator for QueryHelper {}

impl Completer for QueryHelper {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        end: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        Ok(complete(&line[..end], &self.predicates, self.dialect))
    }
}

/// A hint that the right-arrow key does not insert.
pub struct Advice(&'static str);

impl Hint for Advice {
    fn display(&self) -> &str {
        self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for QueryHelper {
    type Hint = Advice;

    /// Says why the query has not run yet.
    fn hint(&self, line: &str, _: usize, _: &Context) -> Option<Advice> {
        let tokens: Vec<Token> = Lexer::new(&self.unfinished, 0, self.dialect).collect();
        let advice = match tokens.last().filter(|_| line.is_empty())?.kind {
            TokenKind::Bad(Problem::UnclosedQuote) => {
                "% a quote is still open; Ctrl-C starts again"
            }
            TokenKind::Bad(Problem::UnclosedComment) => "% a comment is still open: end it with */",
            _ if Brackets::of(&tokens).unclosed > 0 => "% close the bracket, then add a full stop",
            _ => "% end the query with a full stop",
        };
        Some(Advice(advice))
    }
}

impl Highlighter for QueryHelper {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        let start = self.unfinished.len();
        if start + line.len() > MAX_COLOURED_BYTES {
            return line.into();
        }
        let text = format!("{}{line}", self.unfinished);
        let tokens: Vec<Token> = Lexer::new(&text, 0, self.dialect).collect();
        let brackets = Brackets::of(&tokens);
        let marked = brackets.pair_at(start + cursor).filter(|_| !self.is_entered.get());
        let (mut painted, mut done) = (String::new(), start);
        let mut paint = |end: usize, style: &str| {
            match &text[done..end.max(done)] {
                part if style.is_empty() || part.trim().is_empty() => painted.push_str(part),
                part => painted.extend([style, part, PLAIN]),
            }
            done = end.max(done);
        };
        for Token { kind, span } in &tokens {
            // Only comments lie between tokens.
            paint(span.start, FAINT);
            let style = match kind {
                _ if marked.is_some_and(|pair| pair.contains(&span.start)) => MATCHING,
                _ if brackets.strays.contains(&span.start) => MISTAKE,
                TokenKind::Variable => VARIABLE,
                TokenKind::Number(_) | TokenKind::LongInteger(..) => NUMBER,
                TokenKind::QuotedName(_) | TokenKind::Text(..) => QUOTED,
                TokenKind::Bad(Problem::UnclosedQuote) => QUOTED,
                TokenKind::Bad(Problem::UnclosedComment) => FAINT,
                TokenKind::Bad(_) => MISTAKE,
                TokenKind::Name(_) | TokenKind::Punctuation(_) | TokenKind::End => "",
            };
            paint(span.end, style);
        }
        paint(text.len(), FAINT);
        painted.into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        format!("{FAINT}{hint}{PLAIN}").into()
    }

    fn highlight_char(&self, line: &str, _: usize, kind: CmdKind) -> bool {
        self.is_entered.set(kind == CmdKind::ForcedRefresh);
        line.len() <= MAX_COLOURED_BYTES
    }
}

/// The brackets of a text, by their byte offsets.
#[derive(Default)]
struct Brackets {
    pairs: Vec<[usize; 2]>,
    /// Closing brackets that match nothing.
    strays: Vec<usize>,
    unclosed: usize,
}

impl Brackets {
    fn of(tokens: &[Token]) -> Brackets {
        let mut brackets = Brackets::default();
        let mut open = Vec::new();
        for token in tokens {
            let TokenKind::Punctuation(bracket) = token.kind else { continue };
            if let Some(kind) = "([{".find(bracket) {
                open.push((kind, token.span.start));
            } else if let Some(kind) = ")]}".find(bracket) {
                match open.pop_if(|opening| opening.0 == kind) {
                    Some((_, start)) => brackets.pairs.push([start, token.span.start]),
                    None => brackets.strays.push(token.span.start),
                }
            }
        }
        Brackets { unclosed: open.len(), ..brackets }
    }

    /// The pair with a bracket under the cursor, or else just before it.
    fn pair_at(&self, cursor: usize) -> Option<[usize; 2]> {
        let at = |offset| self.pairs.iter().copied().find(|pair| pair.contains(&offset));
        at(cursor).or_else(|| at(cursor.checked_sub(1)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn painted(unfinished: &str, line: &str) -> String {
        let (dialect, predicates, is_entered) = Default::default();
        let helper = QueryHelper { unfinished: unfinished.into(), dialect, predicates, is_entered };
        helper.highlight(line, line.len()).replace(PLAIN, ">")
    }

    #[test]
    fn a_bracket_in_quotes_is_not_the_match() {
        let expected = format!("p{MATCHING}(>{QUOTED}'('>, {VARIABLE}É>{MATCHING})>");
        assert_eq!(painted("", "p('(', É)"), expected);
    }

    #[test]
    fn earlier_lines_decide_the_colours() {
        assert_eq!(painted("p('a\n", "b']"), format!("{QUOTED}b'>{MISTAKE}]>"));
    }
}
