//! Splits text into tokens with byte spans. Bad text becomes a token too, so reading can go on.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_until, take_while, take_while1};
use nom::character::complete::{char, one_of, satisfy};
use nom::combinator::{eof, peek, recognize, rest, value};
use nom::{IResult, Parser};

use super::characters::{is_alphanumeric, is_layout, is_symbol, starts_name, starts_variable};
use super::{Problem, numbers, quoted};
use crate::term::{Atom, Dialect, Number};

pub(super) type Lexed<'a, T> = IResult<&'a str, T, ()>;

/// A range of bytes in the text that was read.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// From the start of this span to the end of another.
    pub fn to(self, other: Span) -> Span {
        Span { start: self.start, end: other.end }
    }

    pub fn of(self, text: &str) -> &str {
        text.get(self.start..self.end).unwrap_or_default()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Quote {
    Double,
    Back,
}

// With a tag of one byte, tokens are copied in odd pieces, which stalls the processor.
#[repr(usize)]
#[derive(Clone, PartialEq, Debug)]
pub enum TokenKind {
    Name(Atom),
    QuotedName(Atom),
    Variable,
    Number(Number),
    /// Digits and their radix. There are so many that only the reader finds their value.
    LongInteger(String, u32),
    Text(Quote, String),
    /// One of `( ) [ ] { } , |`.
    Punctuation(char),
    /// The full stop that ends a clause.
    End,
    Bad(Problem),
}

#[derive(Clone, PartialEq, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

/// The tokens of `text`, from a byte offset on.
pub struct Lexer<'a> {
    text: &'a str,
    offset: usize,
    dialect: Dialect,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, offset: usize, dialect: Dialect) -> Lexer<'a> {
        Lexer { text, offset, dialect }
    }

    /// Where the last token ended.
    pub fn offset(&self) -> usize {
        self.offset
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    // Copying a token that has just been returned stalls the processor.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn next(&mut self) -> Option<Token> {
        let input = skip(self.text.get(self.offset..)?, self.dialect);
        let first = input.chars().next()?;
        let (rest, kind) = token(input, first, self.dialect)
            .unwrap_or((&input[first.len_utf8()..], TokenKind::Bad(Problem::IllegalCharacter)));
        self.offset = self.text.len() - rest.len();
        Some(Token { kind, span: Span { start: self.text.len() - input.len(), end: self.offset } })
    }
}

/// What follows the white space and standard comments that start a text.
pub fn skip_layout(input: &str) -> &str {
    skip(input, Dialect::Iso)
}

fn skip(mut input: &str, dialect: Dialect) -> &str {
    loop {
        input = input.trim_ascii_start();
        // Nearly every token starts with one of these.
        if matches!(input.as_bytes().first(), Some(b'&'..=b'.' | b'0'..=b'~')) {
            return input;
        }
        input = input.trim_start_matches(is_layout);
        match input.starts_with(['%', '/']).then(|| comment(input, dialect)) {
            Some(Ok((rest, _))) => input = rest,
            _ => return input,
        }
    }
}

fn comment<'a>(input: &'a str, dialect: Dialect) -> Lexed<'a, &'a str> {
    let line_comment = recognize((char('%'), alt((take_until("\n"), rest))));
    let closing = |inside: &'a str| match comment_end(inside, &mut 1, dialect) {
        Some(end) => Ok((&inside[end + 2..], ())),
        None => Err(nom::Err::Error(())),
    };
    let block_comment = recognize((tag("/*"), closing));
    alt((line_comment, block_comment)).parse(input)
}

/// Where the `*/` is that closes the last of `depth` open comments. SWI-Prolog nests them, and
/// lets the marks overlap: an inner `/*/` opens and closes one.
pub fn comment_end(inside: &str, depth: &mut usize, dialect: Dialect) -> Option<usize> {
    inside.as_bytes().windows(2).position(|pair| {
        match pair {
            b"/*" if dialect.has_extra_tokens() => *depth += 1,
            b"*/" => *depth -= 1,
            _ => {}
        }
        *depth == 0
    })
}

#[inline]
fn token(input: &str, first: char, dialect: Dialect) -> Lexed<'_, TokenKind> {
    let name = |text| TokenKind::Name(Atom::new(text));
    let word = take_while(is_alphanumeric);
    match first {
        '(' | ')' | '[' | ']' | '{' | '}' | ',' | '|' => {
            Ok((&input[1..], TokenKind::Punctuation(first)))
        }
        '0'..='9' => numbers::number(input, dialect),
        '\'' | '"' => Ok(quoted::quoted(input, first, dialect)),
        '`' if dialect.has_extra_tokens() => Ok(quoted::quoted(input, first, dialect)),
        '!' | ';' => recognize(one_of("!;")).map(name).parse(input),
        '/' if input.starts_with("/*") => Ok(("", TokenKind::Bad(Problem::UnclosedComment))),
        _ if starts_variable(first) => value(TokenKind::Variable, word).parse(input),
        _ if starts_name(first) => word.map(name).parse(input),
        _ => alt((full_stop, take_while1(is_symbol).map(name))).parse(input),
    }
}

fn full_stop(input: &str) -> Lexed<'_, TokenKind> {
    let boundary = alt((recognize(satisfy(|next| is_layout(next) || next == '%')), eof));
    value(TokenKind::End, (char('.'), peek(boundary))).parse(input)
}
