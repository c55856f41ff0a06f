//! Takes what a program reads from the text at the cursor.

use super::Cursor;
use crate::transcript::body::plain_spaces;
use crate::transcript::chatter::{Kind, port_line};

pub const INPUT_PROMPT: &str = "|:";
pub const END_OF_INPUT: &str = "^D";

impl Cursor {
    /// The line that was typed here, or `None` at the end of the input.
    pub fn read_line(&mut self) -> Option<String> {
        if let Some(key) = self.tracer_key() {
            return Some(key.into());
        }
        self.end_error_line();
        let printed = std::mem::take(&mut self.pending);
        let prompt = plain_spaces(&printed);
        self.lines_printed += usize::from(!prompt.is_empty());
        let mut start = if self.is_in_step() { self.input_at(&prompt) } else { None };
        let is_in_step = start.is_some();
        if !is_in_step && (self.unmatched.0 > 0 || !prompt.is_empty()) {
            self.differ("the prompt differs");
            start = self.recover(&prompt);
            self.add_line(&printed);
        }
        let Some(start) = start else {
            self.is_incomplete |= self.difference.is_some() || self.body.last_text.is_none();
            return None;
        };
        self.lines_matched += usize::from(is_in_step && !prompt.is_empty());
        let line = self.body.line_from(start);
        let blanks = if prompt.is_empty() { 0 } else { printed.len() - printed.trim_end().len() };
        let typed = match line.trim_start().strip_prefix(INPUT_PROMPT) {
            Some(typed) => typed.strip_prefix(' ').unwrap_or(typed),
            None => &line[blanks.min(line.len() - line.trim_start_matches(' ').len())..],
        };
        let before = line.len() - typed.len();
        let typed = typed[..self.input_length(typed)].to_owned();
        let end = start + before + typed.len();
        if !is_in_step {
            self.skip_to(if prompt.is_empty() { start } else { start + before });
        }
        self.accept(end);
        (!typed.trim_start().starts_with(END_OF_INPUT)).then_some(typed)
    }

    /// The key that answered the tracer, if it is asking. It echoes the key's word itself.
    pub fn tracer_key(&self) -> Option<char> {
        port_line(&self.pending)?;
        let question = plain_spaces(&self.pending);
        let end = self
            .places()
            .find_map(|place| self.printed_at(place, &question))
            .filter(|_| self.is_in_step());
        Some(
            end.and_then(|end| self.body.line_from(end).trim_start().chars().next()).unwrap_or('c'),
        )
    }

    /// Where the input starts, if the program's prompt stands at the cursor.
    fn input_at(&mut self, prompt: &str) -> Option<usize> {
        if !prompt.is_empty() {
            return self.places().find_map(|place| self.printed_at(place, prompt));
        }
        let place = self.next_text();
        let next_row = self.body.rows.get(self.body.row_index(self.at) + 1);
        let empty = next_row
            .filter(|row| row.kind == Kind::Blank && self.body.line_from(self.at).is_empty());
        let is_marked = place
            .is_some_and(|place| self.body.line_from(place).trim_start().starts_with(INPUT_PROMPT));
        if let Some(empty) = empty.filter(|_| !is_marked && place.is_some()) {
            self.passed_empty_line = true;
            if self.types_empty_lines {
                return Some(empty.at.start);
            }
        }
        // A program that only reads must not pass by swallowing what it should have printed.
        let is_the_end = |&place: &usize| {
            let line = self.body.line_from(place).trim_start().to_lowercase();
            let could_be_typed = line.starts_with("yes") || line.starts_with("no");
            place == self.body.row(place).at.start
                && (Some(place) == self.body.last_text
                    || Some(place) == self.body.last_answer && !could_be_typed)
                && !self.body.loose
                || self.body.loose
                    && self
                        .body
                        .lines_from(place + self.input_length(self.body.line_from(place)))
                        .next()
                        .is_none()
        };
        place.filter(|place| is_marked || !is_the_end(place))
    }

    /// Guesses where the input is after the output has differed, so that the rest can be shown.
    fn recover(&self, prompt: &str) -> Option<usize> {
        let lines =
            || self.body.lines_from(self.at).filter(|line| line.1 == Kind::Text).map(|line| line.0);
        let text = |place| self.body.line_from(place);
        let after = |line: &str| lines().find_map(|place| self.printed_at(place, line));
        let counted = lines().nth(self.unmatched.0);
        if !prompt.is_empty() {
            return after(prompt).or_else(|| {
                let (place, line) = counted.map(|place| (place, text(place)))?;
                Some(place + line.rfind([':', '?', '>']).or_else(|| line.rfind(' '))? + 1)
            });
        }
        let marked = lines().find(|&place| text(place).starts_with(INPUT_PROMPT));
        marked
            .or_else(|| Some(self.body.lines_from(after(&self.unmatched.1)?).next()?.0))
            .or(counted)
    }

    /// Where line breaks are lost, what was typed ends at the first blank outside brackets.
    fn input_length(&self, line: &str) -> usize {
        let mut depth = 0;
        let blanks = line.len() - line.trim_start().len();
        let word = line[blanks..].find(|next| {
            depth += i64::from("([{".contains(next)) - i64::from(")]}".contains(next));
            next == ' ' && depth <= 0
        });
        let word = &line[..word.map_or(line.len(), |length| blanks + length)];
        let has_lost_breaks = self.body.rows[0].kind == Kind::Text || word.ends_with(['.', ']']);
        if self.body.loose && has_lost_breaks { word.len() } else { line.len() }
    }
}
