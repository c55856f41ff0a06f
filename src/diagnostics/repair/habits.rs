//! Spellings that come from other languages, from mathematics, or from a word processor.

use super::{Broken, Repair, point, probe};
use crate::diagnostics::diagnostic::uncapitalised;
use crate::diagnostics::slips::habit;
use crate::source::{brief, line_around};
use crate::syntax::{Problem, Span, TokenKind};

pub(super) fn repairs(broken: &Broken) -> Vec<Repair> {
    let single =
        [lookalike, update, sigil, conditional, negation, capital, unquoted_text, remainder, chain];
    let mut repairs = operators(broken);
    repairs.extend(single.into_iter().filter_map(|propose| propose(broken)));
    // An `if` before a condition is not the `if` that stands for `:-`.
    repairs.sort_by_cached_key(|repair| usize::from(!repair.is_certain));
    repairs
}

/// Tries each run of up to three tokens around the error as a misspelt operator.
fn operators(broken: &Broken) -> Vec<Repair> {
    let mut repairs = Vec::new();
    for length in [3, 2, 1] {
        for first in broken.at.saturating_sub(length + 1)..=broken.at {
            let span = broken.span(first).to(broken.span(first + length - 1));
            let written = span.of(broken.text);
            let Some(habit) = habit(written, broken.is_in_body()) else { continue };
            // Only a name can start a head.
            if habit.right == ":-" && matches!(broken.token(0).kind, TokenKind::Number(_)) {
                continue;
            }
            let mut repair =
                broken.replace(span, &format!(" {} ", habit.right), habit.title(written));
            if habit.right == "\\=" {
                repair = repair.help("to compare the values of arithmetic, write `=\\=`");
            }
            // A word or a `!` may be there in its own right.
            let is_blamed = (first..first + length).contains(&broken.at) && first > 0;
            repair.is_certain = is_blamed && written.len() > 1 && !broken.is_word(first);
            if is_blamed || first + length == broken.at || written.starts_with(':') && length > 1 {
                repairs.push(repair);
            }
        }
    }
    repairs
}

fn lookalike(broken: &Broken) -> Option<Repair> {
    let plain = |character: char| match character {
        '‐'..='―' | '−' => Some('-'),
        '！'..='～' => char::from_u32(character as u32 - 0xfee0),
        '。' => Some('.'),
        '、' => Some(','),
        '×' | '∗' => Some('*'),
        '÷' => Some('/'),
        '∣' | '¦' => Some('|'),
        _ => None,
    };
    let index = (broken.at.saturating_sub(1)..=broken.at).find(|&index| {
        broken.is_name(index) && broken.word(index).chars().any(|mark| plain(mark).is_some())
    })?;
    let word = broken.word(index);
    let right: String = word.chars().map(|mark| plain(mark).unwrap_or(mark)).collect();
    let odd = word.chars().find(|&mark| plain(mark).is_some())?;
    let (code, meant) = (odd as u32, plain(odd)?);
    let title = format!("`{odd}` (U+{code:04X}) only looks like the `{meant}` that Prolog reads");
    Some(broken.replace(broken.span(index), &right, title).certain())
}

/// As in `Sum += X` or `N++`.
fn update(broken: &Broken) -> Option<Repair> {
    let (span, name) = (broken.span(broken.at), brief(broken.word_before(broken.at)));
    let word = broken.word(broken.at).trim_end_matches('.');
    let operand = match word {
        "++" | "--" if broken.touches_previous(broken.at) => "1",
        "+=" | "-=" | "*=" => "...",
        _ => return None,
    };
    let title = format!("Prolog has no `{word}`, because a variable keeps its first value");
    let help = format!("use a new variable: `{name}1 is {name} {} {operand}`", &word[..1]);
    let diagnostic = broken.error(title, span, "").help(help);
    let stop = if word == broken.word(broken.at) { " " } else { "." };
    Some(probe(span, stop, diagnostic).certain())
}

fn quoted(broken: &Broken, span: Span, title: impl Into<String>) -> Repair {
    broken.replace(span, &format!("'{}'", span.of(broken.text)), title)
}

/// As in `£3` or `?x`.
fn sigil(broken: &Broken) -> Option<Repair> {
    let previous = broken
        .at
        .checked_sub(1)
        .filter(|_| broken.touches_previous(broken.at) && broken.is_word(broken.at))?;
    let mark = broken.word(previous);
    let span = broken.span(previous).to(broken.span(broken.at));
    let title = format!("a name with `{mark}` in it needs quotes");
    matches!(mark, "?" | "@" | "#" | "&" | "£" | "€").then(|| {
        quoted(broken, span, title)
            .help("a variable needs no mark: it starts with a capital letter")
    })
}

fn conditional(broken: &Broken) -> Option<Repair> {
    let is_keyword = |index: &usize| match broken.word(*index) {
        "if" => matches!(broken.word_before(*index), ":-" | "," | "(" | ";" | ""),
        word => matches!(word, "then" | "else" | "elif") && *index == broken.at,
    };
    let span =
        broken.span((broken.line_start(broken.at.saturating_sub(1))..=broken.at).find(is_keyword)?);
    let diagnostic = broken
        .error("Prolog has no `if`, `then` or `else`", span, "")
        .help("write `( Condition -> Then ; Else )`, or one clause for each case");
    Some(probe(span, span.of(broken.text), diagnostic).certain())
}

fn negation(broken: &Broken) -> Option<Repair> {
    let word = broken.word_before(broken.at);
    let is_glued_bracket = word == "not" && broken.word(broken.at) == "(";
    if is_glued_bracket && broken.holds_several(broken.at) {
        let title =
            "`not` is not an operator; to negate several goals, write `\\+` before their brackets";
        return Some(broken.replace(broken.span(broken.at - 1), "\\+", title).certain());
    }
    if !matches!(word, "not" | "!" | "~" | "¬" | "/+" | "+\\")
        || is_glued_bracket
        || broken.starts_line(broken.at)
    {
        return None;
    }
    if word == "!" && !broken.touches_previous(broken.at) {
        return None;
    }
    let title = match word {
        "not" => "`not` is not an operator, so it cannot stand in front of a goal".into(),
        _ => format!("negation is written `\\+` in Prolog, not `{word}`"),
    };
    let repair = broken.replace(broken.span(broken.at - 1), "\\+ ", title);
    Some(if word == "not" { repair.help("`not(Goal)`, with brackets, works too") } else { repair })
}

/// A variable or a number in the place of a name.
fn capital(broken: &Broken) -> Option<Repair> {
    let previous = broken.at.checked_sub(1)?;
    let (span, name) = (broken.span(previous), broken.word(previous));
    let is_attached = broken.touches_previous(broken.at);
    let (found, shown) = (broken.word(broken.at), brief(name));
    let in_arithmetic = (broken.line_start(broken.at)..broken.at)
        .any(|index| matches!(broken.word(index), "is" | "=:="));
    let is_used_elsewhere = (0..previous).any(|index| broken.word(index) == name);
    Some(match broken.token(previous).kind {
        TokenKind::Variable | TokenKind::Number(_)
            if in_arithmetic
                && is_attached
                && (found == "(" || broken.is_word(broken.at))
                && (is_used_elsewhere
                    || name.starts_with(|first: char| first.is_ascii_digit())) =>
        {
            broken.replace(point(span.end), "*", "multiplication needs a `*`")
        }
        TokenKind::Variable if found == "(" && is_used_elsewhere && is_attached => {
            let title = format!("the variable `{shown}` cannot be the name of a goal or a term");
            let diagnostic =
                broken.error(title, span, format!("to call it, write `call({shown}, ...)`"));
            probe(span, "call", diagnostic).certain()
        }
        TokenKind::Variable if found == "(" && (is_attached || previous == 0) => {
            let title = format!(
                "`{shown}` cannot be a name, because a name starts with a lower-case letter"
            );
            let right = if name.chars().any(char::is_lowercase) {
                uncapitalised(name)
            } else {
                name.to_lowercase()
            };
            let note = "a word that starts with a capital or `_` is a variable";
            broken.replace(span, &right, title).note(note).certain()
        }
        TokenKind::Variable if found == "[" && is_attached => {
            let title = "a list cannot be indexed with `[ ]`";
            let help = format!(
                "use `nth0(Index, {shown}, Element)`, or match the list with `[First|Rest]`"
            );
            probe(point(span.end), "-", broken.error(title, broken.span(broken.at), "").help(help))
        }
        TokenKind::Number(_) if is_attached && broken.is_word(broken.at) => {
            let title = "a name that starts with a digit needs quotes";
            quoted(broken, span.to(broken.span(broken.at)), title)
        }
        _ => return None,
    })
}

/// As in `write(Hello, world!)`.
fn unquoted_text(broken: &Broken) -> Option<Repair> {
    let open = *broken.open_brackets().last()?;
    let is_output = matches!(broken.word_before(open), "write" | "writeln" | "print" | "format");
    let is_file = matches!(broken.word_before(open), "consult" | "ensure_loaded" | "see" | "tell");
    let close =
        (open + 1..broken.tokens.len()).find(|&index| matches!(broken.word(index), "(" | ")"))?;
    let span = Span { start: broken.span(open).end, end: broken.span(close).start };
    let inside = span.of(broken.text);
    let is_plain = broken.word(close) == ")" && !inside.contains(['\'', '"', '\n']);
    let has_marks = (open + 1..close).contains(&broken.at)
        && broken.touches_previous(broken.at)
        && matches!(broken.word(broken.at), "." | "@" | "&" | "$" | "#" | "?" | "!")
        && broken.is_word(broken.at - 1);
    if is_plain && (is_output || is_file) {
        let title = "text with spaces or punctuation needs quotes";
        return Some(broken.replace(span, &format!("'{}'", inside.replace('\\', "/")), title));
    }
    let is_apart = |index: &usize| {
        !broken.touches_previous(*index) || matches!(broken.word(*index), "," | ")" | "]")
    };
    let first = (open + 1..broken.at)
        .rfind(|&index| index == open + 1 || is_apart(&index) || broken.word(index - 1) == ",")?;
    let last = (broken.at..=close).find(is_apart)? - 1;
    let span = broken.span(first).to(broken.span(last));
    let title = format!("a name with `{}` in it needs quotes", broken.word(broken.at));
    let is_name = has_marks && broken.word(first).starts_with(char::is_lowercase);
    is_name.then(|| quoted(broken, span, title))
}

/// As in `X % 2 =:= 0`, where the rest of the line is a comment.
fn remainder(broken: &Broken) -> Option<Repair> {
    let from = broken.gap_before(broken.at).start;
    let rest = &broken.text[from..line_around(broken.text, from).end];
    let operand = rest.trim_start().strip_prefix('%')?.trim_start();
    let start = from + rest.find('%')?;
    let ends_as_code = operand.trim_end().ends_with(['.', ',', '>']);
    let span = Span { start, end: start + 1 };
    if !ends_as_code || broken.at == 0 || !broken.is_word(broken.at - 1) {
        return None;
    }
    if start == from && operand.starts_with([')', ',']) {
        let title = "this `%` starts a comment, which hides the rest of the line";
        return Some(broken.replace(span, " ", title));
    }
    let title = "`%` starts a comment in Prolog; the remainder is written `mod`";
    let is_operand =
        operand.starts_with(|first: char| first.is_ascii_digit() || first.is_uppercase());
    is_operand.then(|| broken.replace(span, " mod ", title))
}

/// As in `1 < X < 10`.
fn chain(broken: &Broken) -> Option<Repair> {
    let compares = |word: &str| {
        matches!(
            word,
            "<" | ">" | "=<" | ">=" | "=" | "\\=" | "==" | "\\==" | "=:=" | "=\\=" | "is"
        )
    };
    let at = broken.at;
    if broken.problem != Problem::PriorityClash || !compares(broken.word(at)) {
        return None;
    }
    let earlier =
        (0..at).rfind(|&index| compares(broken.word(index))).filter(|&index| index + 1 < at)?;
    let middle = brief(broken.span(earlier + 1).to(broken.span(at - 1)).of(broken.text));
    let (first, second) = (broken.word(earlier), broken.word(at));
    let diagnostic = broken
        .error(format!("`{first}` and `{second}` cannot be chained"), broken.span(at), "")
        .help(format!("write two goals: `... {first} {middle}, {middle} {second} ...`"));
    Some(probe(point(broken.span(at).start), ", a ", diagnostic))
}
