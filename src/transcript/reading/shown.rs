//! Reads an answer as the top levels of SWI-Prolog, SICStus, GNU Prolog and ECLiPSe show it.

use rustc_hash::FxHashSet;

use super::script::Script;
use crate::syntax::{Lexer, TokenKind, is_alphanumeric, is_symbol};
use crate::term::Dialect;

/// What an answer says of the answers after it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum AnswerEnding {
    /// The next was asked for.
    More,
    /// There is none.
    Last,
    /// Nobody asked.
    Stopped,
}

/// A binding, or with no name a residual goal.
pub struct ShownPart<'a> {
    pub name: Option<&'a str>,
    pub term: &'a str,
}

pub struct ShownAnswer<'a> {
    /// `None` for a failure.
    pub parts: Option<Vec<ShownPart<'a>>>,
    pub sequel: AnswerEnding,
    /// Where the full stop or the `;` after it is.
    pub ending: std::ops::Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Word {
    True,
    Yes,
    False,
    /// ECLiPSe's `Yes` for an answer that may not be the last.
    More,
}

impl Script {
    pub fn starts_answer(&self, text: &str) -> bool {
        self.word(text).is_some()
            || binding(text).is_some_and(|(name, _)| self.is_variable(name))
            || self.starts_residual_goal(text)
    }

    fn is_variable(&self, name: &str) -> bool {
        self.has_every_variable || self.variables.contains(name)
    }

    /// Whether the first line is a goal about the query's variables that ends as an answer does,
    /// such as `dif(X, a),` or `X in 1..3.` Operators need not be known: at the top of a term, what
    /// stands between two operands is a name.
    fn starts_residual_goal(&self, text: &str) -> bool {
        let line = text.split('\n').next().unwrap_or_default();
        let may_be_goal = line
            .starts_with(|first: char| is_alphanumeric(first) || "([-#".contains(first))
            && line.contains(|next: char| next.is_uppercase() || next == '_');
        if !may_be_goal || line.contains(": ") || equation(line).is_some() {
            return false;
        }
        let (goal, rest) = line.split_at(term_length(line));
        let (mut depth, mut run, mut previous_end) = (0_usize, 0, None);
        let (mut has_variable, mut has_structure) = (false, false);
        for token in Lexer::new(goal, 0, Dialect::Swi) {
            let written = token.span.of(goal);
            let is_argument_list =
                written == "(" && run > 0 && previous_end == Some(token.span.start);
            has_variable |= token.kind == TokenKind::Variable
                && (self.is_variable(written) || written.starts_with('_'));
            has_structure |= is_argument_list || written.contains(is_symbol) && written != ":";
            if depth == 0 && !is_argument_list {
                run = if written.chars().all(is_symbol) { 0 } else { run + 1 };
                if run > 0 && run % 2 == 0 && !matches!(token.kind, TokenKind::Name(_)) {
                    return false;
                }
            }
            depth = (depth + usize::from("([{".contains(written)))
                .saturating_sub(usize::from(")]}".contains(written)));
            previous_end = Some(token.span.end);
        }
        let is_ended = matches!(rest.trim(), "." | "," | ";" | "?" | "? ;")
            || self.loose && rest.trim_start().starts_with(['.', ',', ';', '?']);
        has_variable && has_structure && depth == 0 && run % 2 == 1 && is_ended
    }

    /// The answer or the failure that starts at an offset.
    pub fn answer(&self, start: usize) -> Option<ShownAnswer<'_>> {
        let text = &self.text[start..];
        let (parts, rest) = match self.word(text) {
            Some((Word::True, rest)) => (Some(Vec::new()), rest),
            Some((word, rest)) => {
                let parts = (word != Word::False).then(Vec::new);
                let ending = self.offset(rest)..self.offset(full_stop(rest).unwrap_or(rest));
                let sequel =
                    if word == Word::More { AnswerEnding::More } else { AnswerEnding::Stopped };
                return Some(ShownAnswer { parts, sequel, ending });
            }
            None if self.starts_answer(text) => {
                let (parts, rest) = self.parts(text);
                (Some(parts), rest)
            }
            None => return None,
        };
        let has_bindings = parts.as_ref().is_some_and(|parts| !parts.is_empty());
        let (sequel, end) = self.ending(rest, has_bindings);
        Some(ShownAnswer { parts, sequel, ending: self.offset(rest)..self.offset(end) })
    }

    fn offset(&self, rest: &str) -> usize {
        self.text.len() - rest.len()
    }

    /// `true`, `no` and their like, where the word is not the start of a sentence.
    fn word<'t>(&self, text: &'t str) -> Option<(Word, &'t str)> {
        let timed = text
            .strip_prefix('(')
            .map(|time| time.trim_start_matches(|digit: char| digit.is_ascii_digit()));
        let text = timed.and_then(|time| time.strip_prefix(" ms) ")).unwrap_or(text);
        // People say `should both succeed`, whose first word has been taken for a label.
        let text = ["both ", "all ", "also "]
            .iter()
            .find_map(|word| text.strip_prefix(word).filter(|_| self.in_comment))
            .unwrap_or(text);
        let (word, rest) = split_word(text);
        let timing =
            rest.split('\n').next().filter(|line| line.starts_with(" (") && line.contains("s cpu"));
        let word = match word.to_lowercase().as_str() {
            "yes" | "more"
                if timing.is_some_and(|line| word == "More" || line.contains("more")) =>
            {
                Word::More
            }
            "true" => Word::True,
            "yes" => Word::Yes,
            "false" | "no" => Word::False,
            "fail" if full_stop(rest).is_some() => Word::False,
            "succeed" | "succeeds" if self.in_comment => Word::Yes,
            "fail" | "fails" if self.in_comment => Word::False,
            _ => return None,
        };
        let rest = &rest[timing.map_or(0, str::len)..];
        let next = rest.trim_start_matches(' ');
        let stands_alone = next.is_empty()
            || next.starts_with(['\n', ';', '?', '%'])
            || full_stop(next).is_some()
            || self.loose && next.len() < rest.len();
        stands_alone.then_some((word, rest))
    }

    pub fn parts<'a>(&self, mut text: &'a str) -> (Vec<ShownPart<'a>>, &'a str) {
        let mut parts = Vec::new();
        let mut names = FxHashSet::default();
        loop {
            let (name, value) =
                binding(text).map_or((None, text), |(name, value)| (Some(name), value));
            let (term, rest) = value.split_at(term_length(value));
            names.insert(name);
            parts.push(ShownPart { name, term });
            let next = skip_layout(rest);
            let is_new =
                |(name, _): (&str, _)| self.is_variable(name) && !names.contains(&Some(name));
            text = if let Some(more) = next.strip_prefix(',') {
                skip_layout(more)
            } else if let Some(again) =
                ["[write]", "[print]"].iter().find_map(|key| next.strip_prefix(key))
            {
                // SWI-Prolog was asked to show the same answer in full.
                parts.clear();
                names.clear();
                skip_layout(again)
            } else if binding(next).is_some_and(is_new) {
                next
            } else {
                return (parts, rest);
            };
        }
    }

    fn ending<'a>(&self, text: &'a str, has_bindings: bool) -> (AnswerEnding, &'a str) {
        let mut rest = text;
        let mut closed = None;
        if let Some(after) = full_stop(skip_layout(text)) {
            let ending =
                if text.starts_with('.') { AnswerEnding::Last } else { AnswerEnding::Stopped };
            (closed, rest) = (Some(ending), after);
        } else if let Some(after) = skip_layout(text).strip_prefix('?') {
            // GNU Prolog's key for all the answers, and SICStus's for the next and for no more.
            rest = match after.strip_prefix(' ').map(split_word) {
                Some(("a" | "n", after_key)) => return (AnswerEnding::More, after_key),
                Some(("y", after_key)) => after_key,
                _ => after,
            };
        }
        let next = skip_layout(rest);
        match (self.word(next), next.strip_prefix(';')) {
            (_, Some(after)) | (Some((Word::More, after)), _) => (AnswerEnding::More, after),
            (Some((Word::False, _)), _) if closed != Some(AnswerEnding::Stopped) => {
                (AnswerEnding::More, rest)
            }
            (Some((word, after)), _)
                if word == Word::Yes || word == Word::True && has_bindings && closed.is_none() =>
            {
                (closed.unwrap_or(AnswerEnding::Stopped), full_stop(after).unwrap_or(after))
            }
            _ if closed.is_none()
                && self.starts_answer(next)
                && !is_sentence(next)
                && !self.starts_residual_goal(next) =>
            {
                (AnswerEnding::More, rest)
            }
            _ => (closed.unwrap_or(AnswerEnding::Stopped), rest),
        }
    }
}

/// How much of the text is one value or goal. No operator table is needed, since top levels
/// put brackets around whatever holds a comma or a semicolon.
fn term_length(text: &str) -> usize {
    let (mut depth, mut length, mut count) = (0_usize, 0, 0);
    let mut follows_operator = false;
    for token in Lexer::new(text, 0, Dialect::Swi) {
        let (gap, rest) = text[length..].split_at(token.span.start - length);
        let written = token.span.of(text);
        if depth == 0 {
            let is_over = count > 0
                && (gap.contains('\n') && (!follows_operator || count == 1)
                    || !follows_operator && cannot_continue(&text[..length], count, written, rest));
            if is_over
                || matches!(written, "," | ";")
                || token.kind == TokenKind::End
                || count > 0 && written == "?"
            {
                break;
            }
            // In `X = @.` the full stop joins the name.
            if written.len() > 1
                && written != "..."
                && written.ends_with('.')
                && written.chars().all(is_symbol)
                && full_stop(&rest[written.len() - 1..]).is_some()
                && written != "=.."
            {
                return token.span.end - 1;
            }
        }
        match token.kind {
            TokenKind::Punctuation('(' | '[' | '{') => depth += 1,
            TokenKind::Punctuation(')' | ']' | '}') => depth = depth.saturating_sub(1),
            TokenKind::End => break,
            _ => {}
        }
        follows_operator = written.chars().all(is_symbol);
        (length, count) = (token.span.end, count + 1);
    }
    length
}

/// Whether `token`, which starts `rest`, is no part of a value that has `count` tokens so far.
fn cannot_continue(value: &str, count: usize, token: &str, rest: &str) -> bool {
    match token {
        "yes" | "no" | "Yes" | "No" if count == 1 && !value.ends_with("not") => true,
        "yes" | "no" | "Yes" | "No" if !value.ends_with(char::is_alphabetic) => true,
        "More" if rest.starts_with("More (") => true,
        "?" | "..." | "?." => true,
        // A remark, as in `X = 7 (correct)` and `X = 7 <- the only one`.
        "(" => value.ends_with([']', ')']) || value.trim().parse::<f64>().is_ok_and(f64::is_finite),
        "<-" | "<--" | "←" => rest[token.len()..].starts_with(' '),
        _ => binding(rest).is_some() || rest.starts_with("[write]") || rest.starts_with("[print]"),
    }
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|next| !is_alphanumeric(next)).unwrap_or(text.len()))
}

/// A word and what follows its `=`.
fn equation(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = split_word(text);
    let value = rest.trim_start_matches([' ', '\t', '\u{a0}']).strip_prefix('=')?;
    (!name.is_empty() && !value.starts_with(['=', '<', '>', ':'])).then_some((name, value))
}

fn binding(text: &str) -> Option<(&str, &str)> {
    equation(text)
        .filter(|(name, _)| name.starts_with(|first: char| first == '_' || first.is_uppercase()))
}

/// Whether the first line is `word = value`, whatever the word.
pub fn is_equation(text: &str) -> bool {
    equation(text).is_some() && !is_sentence(text)
}

/// Whether the first line runs on in words, as `X = 1 is the only answer` does.
pub fn is_sentence(text: &str) -> bool {
    let line = text.split(['\n', '%']).next().unwrap_or_default();
    let is_word = |kind: &TokenKind| matches!(kind, TokenKind::Name(name) if name.text().starts_with(char::is_alphabetic));
    let tokens = Lexer::new(line, 0, Dialect::Swi).map(|token| token.kind);
    let tokens: Vec<TokenKind> =
        tokens.take_while(|kind| *kind != TokenKind::End).take(100).collect();
    tokens.windows(3).any(|three| three.iter().all(is_word))
}

/// Whether a line that is no answer is so like one that it must be a slip, such as `ture.`
pub fn is_spoilt_answer(line: &str) -> bool {
    let (word, rest) = split_word(line);
    is_equation(line) || !word.is_empty() && word != "etc" && matches!(rest.trim(), "" | "." | ";")
}

/// The text after a full stop that starts it.
fn full_stop(text: &str) -> Option<&str> {
    text.strip_prefix('.')
        .filter(|rest| rest.chars().next().is_none_or(|next| next.is_whitespace() || next == '%'))
}

fn skip_layout(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        match text.strip_prefix('%') {
            Some(comment) => text = comment.trim_start_matches(|next| next != '\n'),
            None => return text,
        }
    }
}
