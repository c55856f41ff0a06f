//! Quoted atoms and strings, and the escapes inside them.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while_m_n};
use nom::character::complete::{anychar, char, hex_digit1, oct_digit1, satisfy};
use nom::combinator::{opt, value};
use nom::sequence::preceded;

use super::lexer::Lexed;
use super::{Problem, Quote, TokenKind, is_layout};
use crate::term::Dialect;

/// The escapes that both dialects have, as a letter and its character.
pub(super) const ESCAPES: [(char, char); 7] = [
    ('a', '\x07'),
    ('b', '\x08'),
    ('t', '\t'),
    ('n', '\n'),
    ('v', '\x0b'),
    ('f', '\x0c'),
    ('r', '\r'),
];

/// Reads from an opening quote to its partner, even past a bad escape.
pub(super) fn quoted(input: &str, quote: char, dialect: Dialect) -> (&str, TokenKind) {
    let mut rest = &input[1..];
    let mut text = String::new();
    let mut problem = None;
    loop {
        let plain = rest.find(|next: char| next == quote || next == '\\' || next.is_control());
        let (plain, after) = rest.split_at(plain.unwrap_or(rest.len()));
        text.push_str(plain);
        rest = after;
        if let Ok((after, character)) = character(rest, quote, dialect) {
            text.push(character);
            rest = after;
        } else if let Ok((after, ())) = continuation(rest, dialect) {
            rest = after;
        } else if let Ok((after, _)) = (char('\\'), code, char('\\')).parse(rest) {
            // No character has this code. The closing backslash must not escape what follows.
            problem = Some(Problem::BadEscape);
            rest = after;
        } else {
            let mut characters = rest.chars();
            match characters.next() {
                Some(next) if next == quote => break,
                Some('\\') => problem = Some(Problem::BadEscape),
                None | Some('\n') => return (rest, TokenKind::Bad(Problem::UnclosedQuote)),
                Some(_) => problem = Some(Problem::IllegalCharacter),
            }
            rest = characters.as_str();
        }
    }
    let kind = match (problem, quote) {
        (Some(problem), _) => TokenKind::Bad(problem),
        (None, '"') => TokenKind::Text(Quote::Double, text),
        (None, '`') => TokenKind::Text(Quote::Back, text),
        (None, _) => TokenKind::QuotedName(dialect.atom_spelled(&text)),
    };
    (&rest[1..], kind)
}

/// One character between quotes: plain, escaped, or the quote doubled.
pub(super) fn character(input: &str, quote: char, dialect: Dialect) -> Lexed<'_, char> {
    let is_plain = |next: char| {
        next != quote && next != '\\' && (dialect.has_extra_tokens() || !next.is_control())
    };
    alt((
        satisfy(is_plain),
        preceded(char(quote), char(quote)),
        preceded(char('\\'), |input| escape(input, dialect)),
    ))
    .parse(input)
}

/// The digits of a numeric escape, and their radix.
fn code(input: &str) -> Lexed<'_, (&str, u32)> {
    alt((
        preceded(char('x'), hex_digit1).map(|digits| (digits, 16)),
        oct_digit1.map(|digits| (digits, 8)),
    ))
    .parse(input)
}

fn escape(input: &str, dialect: Dialect) -> Lexed<'_, char> {
    let extra = dialect.has_extra_tokens();
    let decode = |digits, radix| u32::from_str_radix(digits, radix).ok().and_then(char::from_u32);
    let closed_code = (code, opt(char('\\'))).map_opt(|((digits, radix), closed)| {
        decode(digits, radix).filter(|_| extra || closed.is_some())
    });
    let hex_digits = |count| take_while_m_n(count, count, |digit: char| digit.is_ascii_hexdigit());
    let unicode = alt((preceded(char('u'), hex_digits(4)), preceded(char('U'), hex_digits(8))))
        .map_opt(|digits| decode(digits, 16).filter(|_| extra));
    let letter = anychar.map_opt(|letter| match letter {
        '\\' | '\'' | '"' | '`' => Some(letter),
        'e' if extra => Some('\x1b'),
        's' if extra => Some(' '),
        _ => ESCAPES.iter().find(|escape| escape.0 == letter).map(|escape| escape.1),
    });
    alt((closed_code, unicode, letter)).parse(input)
}

/// An escape that stands for nothing: a backslash that ends the line, or `\c`. In SWI-Prolog
/// the layout after it goes too.
fn continuation(input: &str, dialect: Dialect) -> Lexed<'_, ()> {
    let line_end = || alt((tag("\\\n"), tag("\\\r\n")));
    if !dialect.has_extra_tokens() {
        return value((), line_end()).parse(input);
    }
    let indent = take_while(|next| is_layout(next) && next != '\n');
    value((), alt(((line_end(), indent), (tag("\\c"), take_while(is_layout))))).parse(input)
}
