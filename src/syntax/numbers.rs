//! Number tokens. nom's own float parser would accept `1.` and `inf`.

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{char, digit1, multispace0, one_of};
use nom::combinator::{opt, recognize, value, verify};
use nom::multi::many0_count;
use nom::sequence::{preceded, terminated};

use super::lexer::{Lexed, skip_layout};
use super::{Problem, TokenKind, quoted};
use crate::term::arithmetic::MAX_BITS;
use crate::term::{Dialect, Fallible, Number};

/// Finding the value of more digits can take longer than Ctrl-C should wait.
const MANY_DIGITS: usize = 100_000;

/// Does the work of [`integer_value`] for a [`TokenKind::LongInteger`], unless it is stopped first.
pub type Convert<'a> = &'a dyn Fn(String, u32) -> Fallible<Option<Number>>;

/// Reads a whole text as a number, with an optional sign, as `number_codes/2` does.
pub fn parse_number(text: &str, dialect: Dialect, convert: Convert) -> Fallible<Option<Number>> {
    let (text, sign) = opt(one_of::<_, _, ()>("+-")).parse(text).unwrap_or((text, None));
    let is_apart = sign == Some('-') && dialect.joins_minus_across_layout();
    let magnitude = match number(if is_apart { skip_layout(text) } else { text }, dialect) {
        Ok(("", TokenKind::Number(number))) => Some(number),
        Ok(("", TokenKind::LongInteger(digits, radix))) => convert(digits, radix)?,
        _ => None,
    };
    Ok(if sign == Some('-') { magnitude.map(Number::negated) } else { magnitude })
}

pub(super) fn number(input: &str, dialect: Dialect) -> Lexed<'_, TokenKind> {
    let (rest, digits) = digit1(input)?;
    // Most numbers are plain digits, and need none of the attempts below.
    if !rest.starts_with(|next: char| next.is_alphanumeric() || "'._ ".contains(next)) {
        return Ok((rest, integer(digits, 10)));
    }
    alt((
        (|input| character_code(input, dialect)).map(TokenKind::Number),
        |input| prefixed_integer(input, dialect),
        (|input| float(input, dialect)).map(token_for),
        |input| grouped_digits(input, 10, dialect),
    ))
    .parse(input)
}

pub(super) fn token_for(number: Option<Number>) -> TokenKind {
    number.map_or(TokenKind::Bad(Problem::IllegalNumber), TokenKind::Number)
}

fn character_code(input: &str, dialect: Dialect) -> Lexed<'_, Number> {
    let (input, _) = tag("0'").parse(input)?;
    let (rest, character) = match quoted::character(input, '\'', dialect) {
        Err(_) if dialect.has_extra_tokens() => char('\'').parse(input)?,
        other => other?,
    };
    Ok((rest, Number::Int(character as i64)))
}

/// `0xFF`, `0o17`, `0b11` and `16'FF`.
fn prefixed_integer(input: &str, dialect: Dialect) -> Lexed<'_, TokenKind> {
    let written_radix = terminated(digit1, char('\'')).map_opt(|digits: &str| {
        digits.parse().ok().filter(|radix| (2..=36).contains(radix) && dialect.has_extra_tokens())
    });
    let (input, radix) =
        alt((value(16, tag("0x")), value(8, tag("0o")), value(2, tag("0b")), written_radix))
            .parse(input)?;
    grouped_digits(input, radix, dialect)
}

/// `1_000_000`, with any layout after each `_`, and `1 000 000`. After a space there must be
/// three digits, so that `[1 2]` is reported as a missing comma.
fn grouped_digits(input: &str, radix: u32, dialect: Dialect) -> Lexed<'_, TokenKind> {
    let digits = || take_while1(|digit: char| digit.is_digit(radix));
    if !dialect.has_extra_tokens() {
        return digits().map(|digits| integer(digits, radix)).parse(input);
    }
    let thousands = verify(digit1, |group: &str| radix == 10 && group.len() == 3);
    let group = alt((preceded((char('_'), multispace0), digits()), preceded(char(' '), thousands)));
    recognize((digits(), many0_count(group)))
        .map(|text: &str| integer(&text.replace(|mark: char| !mark.is_digit(radix), ""), radix))
        .parse(input)
}

#[inline]
fn integer(digits: &str, radix: u32) -> TokenKind {
    match i64::from_str_radix(digits, radix) {
        Ok(small) => TokenKind::Number(Number::Int(small)),
        Err(_) if digits.len() > MANY_DIGITS => TokenKind::LongInteger(digits.into(), radix),
        Err(_) => token_for(integer_value(digits, radix)),
    }
}

/// The value of some digits, unless it is too large.
pub fn integer_value(digits: &str, radix: u32) -> Option<Number> {
    // Converting a huge number takes long, so its length is looked at first.
    let places = digits.trim_start_matches('0').len().saturating_sub(1);
    if places as f64 * f64::from(radix).log2() >= MAX_BITS as f64 {
        return None;
    }
    let value = IBig::from_str_radix(digits, radix).ok()?;
    (value.bit_len() <= MAX_BITS).then(|| value.into())
}

fn float(input: &str, dialect: Dialect) -> Lexed<'_, Option<Number>> {
    let exponent = || (one_of("eE"), opt(one_of("+-")), digit1);
    let finite =
        |text: &str| text.parse().ok().filter(|value: &f64| value.is_finite()).map(Number::Float);
    let mut standard = recognize((digit1, char('.'), digit1, opt(exponent()))).map(finite);
    if !dialect.has_extra_tokens() {
        return standard.parse(input);
    }
    alt((
        value(Some(Number::Float(f64::INFINITY)), tag("1.0Inf")),
        value(Some(Number::Float(f64::NAN)), tag("1.5NaN")),
        standard,
        recognize((digit1, exponent())).map(finite),
    ))
    .parse(input)
}
