//! Mistakes inside tokens: quotes, escapes, comments and stray characters.

use super::{Broken, Repair, point, probe, repair};
use crate::source::{Place, brief, line_around};
use crate::syntax::{Ending, Problem, Span, TokenKind, read_term};

const CURLY_SINGLE: [char; 5] = ['‘', '’', '‚', '‛', '´'];
const CURLY_DOUBLE: [char; 6] = ['“', '”', '„', '‟', '«', '»'];

pub(super) fn repairs(broken: &Broken) -> Vec<Repair> {
    let mut repairs = Vec::from_iter(curly_quotes(broken).or_else(|| prime(broken)));
    let line_end = line_around(broken.text, broken.span(broken.at).start).end;
    let mut nearby =
        (0..broken.tokens.len()).take_while(|&index| broken.span(index).start < line_end);
    if let Some(index) = nearby.find(|&index| runs_past_its_line(broken, index)) {
        repairs.extend(unclosed_quote(broken, index));
    }
    repairs.extend(inner_quotes(broken));
    repairs.extend(bad_token(broken));
    repairs
}

fn straightened(character: char) -> char {
    match character {
        _ if CURLY_SINGLE.contains(&character) => '\'',
        _ if CURLY_DOUBLE.contains(&character) => '"',
        _ => character,
    }
}

fn curly_quotes(broken: &Broken) -> Option<Repair> {
    let is_curly = |character| straightened(character) != character;
    // A plain quote that a curly one fails to close runs on to the next lines.
    let index = (broken.at.saturating_sub(1)..=broken.at).find(|&index| {
        let first_line = broken.word(index).lines().next().unwrap_or_default();
        first_line.starts_with(is_curly)
            || runs_past_its_line(broken, index) && first_line.contains(is_curly)
    })?;
    let from = broken.span(index).start;
    let start = from + broken.text[from..].find(is_curly)?;
    let rest = Span { start, end: line_around(broken.text, start).end };
    let mut marks = rest.of(broken.text).match_indices(is_curly);
    let span = |(at, mark): (usize, &str)| Span { start: start + at, end: start + at + mark.len() };
    let first = span(marks.next()?);
    let plain: String = rest.of(broken.text).chars().map(straightened).collect();
    let (curly, straight) = (first.of(broken.text), &plain[..1]);
    let title = format!("`{curly}` is a curly quote, which Prolog does not read");
    let diagnostic = broken
        .error(title, first, format!("write a plain `{straight}` here"))
        .at(marks.next().map(|mark| Place::new(broken.file, span(mark))), "and here")
        .note("word processors, slides and PDF files turn plain quotes into curly ones");
    Some(repair(rest, &plain, diagnostic).certain())
}

/// As in `X'`.
fn prime(broken: &Broken) -> Option<Repair> {
    let variable = broken.token(broken.at.checked_sub(1)?);
    let rest = broken.word(broken.at).strip_prefix('\'')?;
    let name = variable.span.of(broken.text);
    let is_primed = variable.kind == TokenKind::Variable
        && broken.touches_previous(broken.at)
        && !rest.starts_with(char::is_alphabetic);
    let span = Span { end: variable.span.end + 1, ..variable.span };
    let is_known = (0..broken.at - 1).any(|index| broken.word(index) == name);
    (is_primed && is_known).then(|| {
        broken.replace(span, &format!("{name}1"), "a variable's name cannot hold a `'`").certain()
    })
}

fn runs_past_its_line(broken: &Broken, index: usize) -> bool {
    let word = broken.word(index);
    broken.token(index).kind == TokenKind::Bad(Problem::UnclosedQuote)
        || word.starts_with(['\'', '"', '`'])
            && word
                .split_once('\n')
                .is_some_and(|(first, _)| !first.ends_with('\\') && !first.ends_with("\\c"))
}

fn unclosed_quote(broken: &Broken, index: usize) -> Vec<Repair> {
    let (text, start) = (broken.text, broken.span(index).start);
    let opening = Span { start, end: start + 1 };
    let quote = opening.of(text);
    let mut repairs = Vec::new();
    let rest = &text[opening.end..line_around(text, start).end];
    let earlier = (broken.line_start(index)..index).find(|&other| {
        broken.word(other).starts_with(quote)
            && broken.touches_previous(other + 1)
            && broken.is_word(other + 1)
    });
    if let Some(other) = earlier {
        return vec![early_quote(broken, broken.span(other).end)];
    }
    if broken.touches_previous(index) && broken.is_word(index - 1) {
        let before = broken.span(index - 1);
        let tail = rest.len() - rest.trim_start_matches(char::is_alphanumeric).len();
        if tail > 0 {
            let span = Span { start: before.start, end: opening.end + tail };
            let name = format!("'{}'", span.of(text).replace('\'', "''"));
            repairs.push(broken.replace(span, &name, "a name with an apostrophe needs quotes"));
        }
    }
    let argument = (broken.line_start(index)..index)
        .rfind(|&other| matches!(broken.word(other), "(" | "," | "[" | "="));
    if let Some(before) =
        argument.filter(|&before| before + 1 < index && rest.starts_with([')', ',', ']', '.']))
    {
        let title = "this quoted text has no opening quote";
        repairs.push(broken.replace(point(broken.span(before + 1).start), quote, title));
    }
    for (at, other) in rest.rmatch_indices(['\'', '"', '`']).take(2) {
        let span = Span { start: opening.end + at, end: opening.end + at + 1 };
        let title = format!("this text opens with `{quote}` but closes with `{other}`");
        if other != quote && rest[at + 1..].starts_with([')', ',', ']', '.']) {
            repairs.push(broken.replace(span, quote, title));
        }
    }
    let unclosed = broken.error("this quote is never closed", opening, "it opens here");
    let ends = rest.match_indices([')', ']']).chain(rest.rmatch_indices([',', '.']).take(1));
    for (at, _) in ends.take(8) {
        let end = point(opening.end + at);
        let label = format!("add the closing `{quote}`, probably here");
        repairs.push(repair(end, quote, unclosed.clone().at(Place::new(broken.file, end), label)));
    }
    // Quotes may hold line breaks, so the mistake may lie elsewhere.
    if matches!(broken.token(index).kind, TokenKind::Bad(_)) || broken.at == index + 1 {
        let unclosed = unclosed.help(format!("add the closing `{quote}` where the text ends"));
        repairs.push(probe(point(opening.end + rest.len()), quote, unclosed).certain());
    }
    repairs
}

/// As in `"say "hello" to me"`.
fn inner_quotes(broken: &Broken) -> Option<Repair> {
    let quote =
        broken.word_before(broken.at).chars().next().filter(|first| "'\"".contains(*first))?;
    let next = (broken.at..broken.tokens.len()).find(|&index| !broken.is_word(index))?;
    if next == broken.at
        || !broken.touches_previous(broken.at)
        || !broken.word(next).starts_with(quote)
    {
        return None;
    }
    Some(early_quote(broken, broken.span(broken.at).start))
}

/// The quote just before `end` was meant as part of the text.
fn early_quote(broken: &Broken, end: usize) -> Repair {
    let span = Span { start: end - 1, end };
    let quote = span.of(broken.text);
    let title = format!("this `{quote}` ends the quoted text too early");
    let help = format!("between quotes, `{quote}{quote}` stands for one `{quote}`");
    broken.replace(span, &quote.repeat(2), title).help(help).certain()
}

fn bad_token(broken: &Broken) -> Option<Repair> {
    let TokenKind::Bad(problem) = broken.token(broken.at).kind else { return None };
    let (span, word) = (broken.span(broken.at), broken.word(broken.at));
    let diagnostic = match problem {
        Problem::UnclosedComment => {
            let opening = Span { end: span.start + 2, ..span };
            let help = match word[2..].contains("*/") {
                true => "comments nest, so each `/*` inside this one needs a `*/` of its own",
                false => "add `*/` where the comment ends",
            };
            let found = broken.error("this comment is never closed", opening, "it opens here");
            found.note("it hides the rest of the file").help(help)
        }
        Problem::BadEscape => {
            let escape = bad_escape(broken, span);
            let title = format!("`{}` is not an escape that Prolog knows", escape.of(broken.text));
            broken
                .error(title, escape, "write `\\\\` for a backslash")
                .help("in a file's path, `/` works on every system")
        }
        Problem::IllegalNumber => {
            let title = format!("`{}` is not a number that Prolog can hold", brief(word));
            broken.error(title, span, "")
        }
        Problem::UnclosedQuote => broken.error("this quote is never closed", span, "it opens here"),
        _ => {
            let stray = word.char_indices().find(|(_, character)| character.is_control());
            let (at, character) = stray.or(word.char_indices().next())?;
            let start = span.start + at;
            let is_visible = character.is_ascii_graphic() || character == '\u{fffd}';
            let kind = if is_visible { "" } else { "invisible " };
            let title =
                format!("the {kind}character U+{:04X} cannot be used here", character as u32);
            broken.error(title, Span { start, end: start + character.len_utf8() }, "remove it")
        }
    };
    Some(probe(span, " a ", diagnostic).certain())
}

/// The first backslash that the reader refuses, with the character after it.
fn bad_escape(broken: &Broken, token: Span) -> Span {
    let mut characters = token.of(broken.text).char_indices();
    while let Some((at, _)) = characters.find(|(_, character)| *character == '\\') {
        let start = token.start + at;
        let escaped = characters.next().map_or(0, |(_, character)| character.len_utf8());
        let digits = broken.text[start + 1 + escaped..].chars().take_while(char::is_ascii_hexdigit);
        let escape = Span { start, end: start + 1 + escaped };
        let sample = format!("\"{}{}\"", escape.of(broken.text), String::from_iter(digits.take(8)));
        if read_term(&sample, 0, broken.syntax, Ending::Optional)
            .is_some_and(|read| read.result.is_err())
        {
            return escape;
        }
    }
    token
}
