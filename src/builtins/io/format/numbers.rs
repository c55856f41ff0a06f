//! The directives for numbers. Floats are rounded exactly, as C's `printf` rounds them.

use dashu_int::IBig;

use crate::bignum::integer_text;
use crate::term::Number;

/// Every digit of a float after this many is 0. Rust refuses a much larger precision.
const EXACT_DIGITS: usize = 1100;

/// `~d`, `~D`, `~I`, `~r` or `~R`.
pub fn integer(letter: char, count: Option<usize>, value: &IBig) -> String {
    let text = match letter {
        'r' | 'R' => value.in_radix(count.unwrap_or(8) as _).to_string(),
        _ => integer_text(value),
    };
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    match letter {
        'r' => text,
        'R' => text.to_uppercase(),
        'I' => format!("{sign}{}", grouped(digits, count.unwrap_or(3).max(1), '_')),
        _ => {
            let places = count.unwrap_or(0);
            let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + digits;
            let (whole, fraction) = digits.split_at(digits.len() - places);
            let whole = if letter == 'D' { grouped(whole, 3, ',') } else { whole.into() };
            format!("{sign}{whole}{}{fraction}", if places > 0 { "." } else { "" })
        }
    }
}

fn grouped(digits: &str, size: usize, separator: char) -> String {
    let mut text = String::new();
    for (index, digit) in digits.char_indices() {
        text.extend(
            (index > 0 && (digits.len() - index).is_multiple_of(size)).then_some(separator),
        );
        text.push(digit);
    }
    text
}

/// `~e`, `~f`, `~g`, `~E` or `~G`.
pub fn real(letter: char, places: usize, number: &Number) -> String {
    let value = number.to_float();
    match (letter, number.to_big()) {
        ('E' | 'G', _) => real(letter.to_ascii_lowercase(), places, number).to_uppercase(),
        ('f', Some(whole)) if places == 0 => whole.to_string(),
        ('f', Some(whole)) => format!("{whole}.{}", "0".repeat(places)),
        _ if !value.is_finite() => value.to_string().to_lowercase(),
        ('f', _) => fixed(value, places),
        ('e', _) => {
            let (mantissa, exponent) = scientific(value, places);
            format!("{mantissa}e{exponent:+03}")
        }
        _ => shortest(value, places.clamp(1, EXACT_DIGITS)),
    }
}

fn fixed(value: f64, places: usize) -> String {
    let exact = places.min(EXACT_DIGITS);
    format!("{value:.exact$}") + &"0".repeat(places - exact)
}

fn scientific(value: f64, places: usize) -> (String, i64) {
    let exact = places.min(EXACT_DIGITS);
    let text = format!("{value:.exact$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (mantissa.to_owned() + &"0".repeat(places - exact), exponent.parse().unwrap_or(0))
}

/// Fixed or scientific, whichever suits the size, without trailing zeros.
fn shortest(value: f64, digits: usize) -> String {
    let trim = |text: String| match text.contains('.') {
        true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => text,
    };
    let (mantissa, exponent) = scientific(value, digits - 1);
    match (-4..digits as i64).contains(&exponent) {
        true => trim(fixed(value, (digits as i64 - 1 - exponent) as usize)),
        false => format!("{}e{exponent:+03}", trim(mantissa)),
    }
}
