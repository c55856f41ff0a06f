//! How one atom, string or number is written.

use std::borrow::Cow;
use std::fmt::Write;

use dashu_int::IBig;
use dashu_int::ops::{Abs, BitTest, DivRem};

use super::characters::{is_alphanumeric, is_invisible, is_symbol, starts_name};
use super::quoted::ESCAPES;
use crate::bignum::integer_text;
use crate::term::{Atom, Fallible, Functor, Number, atoms};

/// The atom's text, in quotes if it would not read back without them.
pub fn quoted_atom(atom: Atom) -> Cow<'static, str> {
    let text = atom.text();
    let is_plain = match text {
        "[]" => atom == atoms::NIL,
        "{}" | "!" | ";" => true,
        "" | "." => false,
        _ if text.starts_with(starts_name) => text.chars().all(is_alphanumeric),
        _ => text.chars().all(is_symbol) && !text.starts_with("/*"),
    };
    if is_plain { Cow::Borrowed(text) } else { Cow::Owned(in_quotes(text, '\'')) }
}

/// Such as `parent/2`.
pub fn indicator(functor: Functor) -> String {
    format!("{}/{}", quoted_atom(functor.name()), functor.arity())
}

pub(super) fn in_quotes(text: &str, quote: char) -> String {
    quoted_with(text, quote, false)
}

/// A character that cannot be seen is written as `\x1B\`, or else as `\u001B`.
pub(super) fn quoted_with(text: &str, quote: char, has_unicode_escapes: bool) -> String {
    let mut out = String::from(quote);
    for character in text.chars() {
        match ESCAPES.iter().find(|escape| escape.1 == character) {
            Some(&(letter, _)) => out.extend(['\\', letter]),
            None if character == quote || character == '\\' => out.extend(['\\', character]),
            None if is_invisible(character) => {
                _ = match character as u32 {
                    code if !has_unicode_escapes => write!(out, "\\x{code:X}\\"),
                    code @ ..=0xFFFF => write!(out, "\\u{code:04X}"),
                    code => write!(out, "\\U{code:08X}"),
                }
            }
            None => out.push(character),
        }
    }
    out.push(quote);
    out
}

pub fn number_text(number: &Number) -> String {
    match number {
        Number::Int(value) => value.to_string(),
        Number::Big(value) => integer_text(value),
        Number::Float(value) => float_text(*value),
    }
}

/// As [`number_text`]. A huge integer takes seconds, so it is done in parts, with a `check` between them.
pub fn try_number_text(
    number: &Number,
    check: &mut dyn FnMut() -> Fallible<()>,
) -> Fallible<String> {
    let Number::Big(value) = number else { return Ok(number_text(number)) };
    if value.bit_len() < 1 << 21 {
        return Ok(integer_text(value));
    }
    let low_digits = value.bit_len() / 7;
    let (high, low) = value.div_rem(IBig::from(10).pow(low_digits));
    check()?;
    let (high, low) =
        (try_number_text(&high.into(), check)?, try_number_text(&low.abs().into(), check)?);
    Ok(high + &"0".repeat(low_digits - low.len()) + &low)
}

/// The shortest digits that read back, with an exponent below 0.0001 and for whole numbers from 1e15.
fn float_text(value: f64) -> String {
    if value.is_nan() {
        return "1.5NaN".into();
    }
    if value.is_infinite() {
        return if value < 0.0 { "-1.0Inf" } else { "1.0Inf" }.into();
    }
    let is_plain = match value.fract() == 0.0 {
        true => value.abs() < 1e15,
        false => value.abs() >= 1e-4,
    };
    let mut text = if is_plain { format!("{value}") } else { format!("{value:e}") };
    // Of two last digits that are equally near, the even one wins.
    if let Some((_, fraction)) = text.split_once('.').filter(|_| is_plain && text.len() > 16)
        && let even = format!("{value:.*}", fraction.len())
        && even.parse() == Ok(value)
    {
        text = even;
    }
    if is_plain && text.contains('.') {
        return text;
    }
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, ""));
    let point = if digits.contains('.') { "" } else { ".0" };
    let mark = match exponent {
        "" => "",
        _ if exponent.starts_with('-') => "e",
        _ => "e+",
    };
    format!("{digits}{point}{mark}{exponent}")
}
