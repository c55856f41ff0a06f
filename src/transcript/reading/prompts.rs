//! Reads a prompt and the query after it, which may run over several lines or lack its full stop.

use super::regions::{FileLine, is_unseen};
use super::shown::is_equation;
use crate::syntax::{Lexer, TokenKind, is_symbol};
use crate::term::Dialect;

/// Word processors turn the hyphen into a dash.
const PROMPTS: [&str; 4] = ["?-", "?–", "?—", "?−"];

/// A query, as its lines are read.
#[derive(Default)]
pub struct QueryText {
    text: String,
    pub variables: Vec<String>,
    depth: usize,
    /// Its last token needs a term after it.
    is_waiting: bool,
    /// Its full stop or its answer has been reached.
    is_over: bool,
}

impl QueryText {
    /// Adds a line up to its full stop, answer or comment, and tells how many bytes that was.
    pub fn add(&mut self, line: &str) -> usize {
        let mut length = 0;
        for token in Lexer::new(line, 0, Dialect::Swi) {
            let text = token.span.of(line);
            if self.depth == 0 && line[..length].ends_with(')') && is_answer(&line[length..]) {
                self.is_over = true;
                break;
            }
            length = token.span.end;
            self.is_waiting = matches!(text, "," | ";" | "is" | "mod")
                || text.chars().all(is_symbol) && !text.ends_with('.');
            match token.kind {
                TokenKind::Punctuation('(' | '[' | '{') => self.depth += 1,
                TokenKind::Punctuation(')' | ']' | '}') => {
                    self.depth = self.depth.saturating_sub(1)
                }
                TokenKind::Variable => self.variables.push(text.to_owned()),
                TokenKind::End => {
                    self.is_over = true;
                    break;
                }
                _ => {}
            }
        }
        self.text.extend([&line[..length], "\n"]);
        length
    }

    /// The text with a full stop, unless there is none.
    pub fn finished(&self) -> Option<String> {
        let text = self.text.trim();
        let stop = match text.chars().next_back()? {
            '.' => "",
            last if is_symbol(last) => " .",
            _ => ".",
        };
        Some(format!("{text}{stop}"))
    }

    /// What the next line adds to the query, if it is part of it.
    pub fn continuation<'a>(&self, line: &'a str) -> Option<&'a str> {
        let text = line.trim_start();
        if self.is_over || text.is_empty() || self.text.trim_start().is_empty() {
            return None;
        }
        let prompted = text.strip_prefix("|    ").or_else(|| text.strip_prefix("| "));
        let joins =
            [",", ";", "->"].iter().any(|start| text.starts_with(start)) || text.trim_end() == ".";
        prompted.or((self.depth > 0 || self.is_waiting || joins).then_some(line))
    }
}

/// Whether the rest of a line, after a goal with no full stop, is that goal's answer.
fn is_answer(rest: &str) -> bool {
    let text = rest.trim_start();
    let is_word = |word: &&str| text.trim_end_matches(['.', ' ']).eq_ignore_ascii_case(word);
    text.starts_with(char::is_uppercase) && is_equation(text)
        || ["true", "false", "yes", "no"].iter().any(is_word)
}

/// What follows the prompt, if the line starts with one, or with a label and then one.
pub fn prompt(line: &str) -> Option<&str> {
    // ECLiPSe's is `[eclipse 2]:`.
    let numbered =
        line.trim_start().strip_prefix("[eclipse ").and_then(|rest| rest.split_once("]:"));
    let (before, mut query) = numbered
        .map(|(_, query)| ("", query))
        .or_else(|| PROMPTS.iter().find_map(|prompt| line.split_once(prompt)))?;
    while let Some(again) = query.trim_start().strip_prefix("?-") {
        query = again;
    }
    let label = before.trim_matches(is_unseen);
    let is_quoted_source =
        label.strip_suffix('|').is_some_and(|number| number.trim().parse::<u32>().is_ok());
    let label = label.trim_end_matches('|').trim_end();
    let is_message = ["%", "|>", "=", "error", "warning", "help:", "note:"]
        .iter()
        .any(|start| label.to_lowercase().starts_with(start))
        || label.contains("|:")
        || label.starts_with(char::is_uppercase) && is_equation(label);
    let is_number = |word: &str| word.contains(|character: char| character.is_ascii_digit());
    let words: Vec<&str> = label.split_whitespace().collect();
    let is_label = match words[..] {
        [] => true,
        [.., last] if last.ends_with([':', ')', ']']) => true,
        [last] | [_, last] | [_, _, last] => {
            is_number(last)
                || last.ends_with(['.', '-', '*', '>', '•'])
                || ["example", "query", "test", "e.g", "eg"]
                    .contains(&label.to_lowercase().as_str())
        }
        _ => false,
    };
    (is_label && !is_message && !is_quoted_source).then_some(query)
}

/// Breaks a line before each prompt that stands alone in it.
pub fn split_at_prompts(line: FileLine) -> Vec<FileLine> {
    let mut parts = Vec::new();
    let mut start = 0;
    let is_labelled = prompt(line.text).is_some();
    for (at, _) in line.text.match_indices("?-").skip(usize::from(is_labelled)) {
        let before = &line.text[start..at];
        let (text, is_alone) = (before.trim_end(), before.ends_with(char::is_whitespace));
        if is_alone && !text.ends_with("run") && !text.ends_with("use") && !text.ends_with(". or") {
            let end = start + text.strip_suffix('|').unwrap_or(text).len();
            parts.push(line.part(start..end));
            start = end;
        }
    }
    parts.push(line.from(start));
    parts
}
