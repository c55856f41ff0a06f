//! Reads one term at a time from a text, since each clause can change the syntax of the next.

use super::numbers::{Convert, integer_value, token_for};
use super::parser::parse;
use super::{Lexer, Problem, Span, Syntax, SyntaxError, Token, TokenKind, Tree};
use crate::term::Fallible;

/// Whether the text may end without a full stop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    FullStop,
    Optional,
}

/// One attempt to read a term.
pub struct Read {
    pub result: Result<Tree, SyntaxError>,
    /// From the first token to the full stop. The next term starts at its end, even after an error.
    pub span: Span,
}

/// Reads the term that starts at `offset`, or returns `None` if only layout is left.
pub fn read_term(text: &str, offset: usize, syntax: &Syntax, ending: Ending) -> Option<Read> {
    let convert = |digits: String, radix| Ok(integer_value(&digits, radix));
    try_read_term(text, offset, syntax, ending, &convert).ok()?
}

/// As [`read_term`], and can be stopped inside a huge integer.
pub fn try_read_term(
    text: &str,
    offset: usize,
    syntax: &Syntax,
    ending: Ending,
    convert: Convert,
) -> Fallible<Option<Read>> {
    let read = read_verbatim(text, offset, syntax, ending, convert)?;
    let converts = syntax.converts_characters && !syntax.conversions.is_empty();
    let Some(span) = read.as_ref().filter(|_| converts).map(|read| read.span) else {
        return Ok(read);
    };
    // Converted characters can differ in width, so no span is finer than the whole term's.
    let widened = |read: Read| match read.result {
        Ok(mut tree) => {
            tree.nodes.iter_mut().for_each(|node| node.span = span);
            Ok(tree)
        }
        Err(error) => Err(SyntaxError { span, ..error }),
    };
    let read = read_verbatim(&converted(span.of(text), syntax), 0, syntax, ending, convert)?;
    Ok(read.map(|read| Read { result: widened(read), span }))
}

/// Applies `char_conversion/2` to everything that is not quoted.
fn converted(text: &str, syntax: &Syntax) -> String {
    let mut result = String::new();
    let mut done = 0;
    for Token { span, .. } in Lexer::new(text, 0, syntax.dialect) {
        let token = span.of(text);
        let is_quoted = token.contains(['\'', '"', '`']);
        let convert = |from| *syntax.conversions.get(&from).filter(|_| !is_quoted).unwrap_or(&from);
        result.push_str(&text[done..span.start]);
        result.extend(token.chars().map(convert));
        done = span.end;
    }
    result
}

fn read_verbatim(
    text: &str,
    offset: usize,
    syntax: &Syntax,
    ending: Ending,
    convert: Convert,
) -> Fallible<Option<Read>> {
    let mut tokens = Vec::with_capacity(20);
    for token in Lexer::new(text, offset, syntax.dialect) {
        let is_end = matches!(token.kind, TokenKind::End);
        tokens.push(token);
        if is_end {
            break;
        }
    }
    for Token { kind, .. } in &mut tokens {
        if let TokenKind::LongInteger(digits, radix) = kind {
            *kind = token_for(convert(std::mem::take(digits), *radix)?);
        }
    }
    let Some(last) = tokens.last() else { return Ok(None) };
    let span = tokens[0].span.to(last.span);
    let stopped = matches!(last.kind, TokenKind::End);
    let after = Span { start: span.end, end: span.end };
    if !stopped {
        tokens.push(Token { kind: TokenKind::End, span: after });
    }
    let bad = tokens.iter().find_map(|token| match token.kind {
        TokenKind::Bad(problem) => Some(SyntaxError { problem, span: token.span }),
        _ => None,
    });
    let result = match bad.map_or_else(|| parse(text, &tokens, syntax), Err) {
        Ok(_) if !stopped && ending == Ending::FullStop => {
            Err(SyntaxError { problem: Problem::MissingFullStop, span: after })
        }
        result => result,
    };
    Ok(Some(Read { result, span }))
}
