//! Takes what a program reads from the script.

use super::tracker::Tracker;
use crate::transcript::reading::as_output;
use crate::transcript::reading::chatter::{RowKind, port_line};
use crate::transcript::reading::script::{Authority, INPUT_MARK, plain_spaces};

pub const END_OF_INPUT: &str = "^D";

#[derive(Default)]
pub struct Typing {
    /// An empty line where the program reads is typed input.
    pub takes_empty_lines: bool,
    pub passed_empty_line: bool,
    /// Since the latest input.
    pub has_printed_since: bool,
    /// The first input that ended like a term with no full stop, after which the program read on.
    pub unstopped: Option<usize>,
    /// Text that a program asked for as input, and that the rules for a key refused it.
    pub refused: Option<usize>,
    latest: String,
}

impl Tracker {
    /// The line that was typed here, or `None` at the end of the input.
    pub fn read_line(&mut self) -> Option<String> {
        if let Some(key) = self.tracer_key() {
            return Some(key.into());
        }
        self.end_error_line();
        let printed = std::mem::take(&mut self.pending);
        let prompt = plain_spaces(&printed);
        self.lines_printed += usize::from(!prompt.is_empty());
        let is_reading_on =
            !std::mem::take(&mut self.typing.has_printed_since) && prompt.is_empty();
        if is_reading_on && self.difference.is_none() && self.lacks_full_stop() {
            self.typing.unstopped = self.typing.unstopped.or(self.found.inputs.last().copied());
        }
        let in_step = if self.is_in_step() { self.input_at(&prompt) } else { None };
        let start = in_step.or_else(|| self.recover(&printed));
        let Some(start) = start else {
            self.is_incomplete |= self.difference.is_some() || self.is_bare;
            return None;
        };
        let line = self.script.line_from(start);
        let blanks = if prompt.is_empty() { 0 } else { printed.len() - printed.trim_end().len() };
        let marked = line.trim_start().strip_prefix(INPUT_MARK);
        let typed = match marked {
            Some(typed) => typed.strip_prefix(' ').unwrap_or(typed),
            None => &line[blanks.min(line.len() - line.trim_start_matches(' ').len())..],
        };
        let before = line.len() - typed.len();
        let typed = typed[..self.input_length(typed)].to_owned();
        let end = start + before + typed.len();
        if in_step.is_none() {
            let needs_mark = marked.is_some() || prompt.is_empty() || !typed.ends_with('.');
            self.add_line(&as_input(&printed, &typed, needs_mark));
            self.skip_to(end);
        }
        self.found.inputs.push(self.first_letter(start));
        self.accept(end);
        self.typing.latest.clone_from(&typed);
        (!typed.trim_start().starts_with(END_OF_INPUT)).then_some(typed)
    }

    fn lacks_full_stop(&self) -> bool {
        let latest = self.typing.latest.trim_end();
        let count = |brackets| latest.matches::<[char; 3]>(brackets).count();
        let next = self.next_text().map_or("", |place| self.script.line_from(place));
        latest.ends_with(|last: char| last.is_alphanumeric() || ")]}'\"".contains(last))
            && latest != END_OF_INPUT
            && count(['(', '[', '{']) == count([')', ']', '}'])
            && !next.trim_start_matches([' ', '|', ':']).starts_with(['.', ',', ';'])
    }

    /// The key that answered the tracer, if it is asking. It echoes the key's word itself.
    pub fn tracer_key(&self) -> Option<char> {
        port_line(&self.pending)?;
        let question = plain_spaces(&self.pending);
        let end = self.places().find_map(|place| self.printed_at(place, &question));
        let word = end.filter(|_| self.is_in_step()).map_or("", |end| self.script.line_from(end));
        Some(word.trim_start().chars().next().unwrap_or('c'))
    }

    fn first_letter(&self, start: usize) -> usize {
        let line = self.script.line_from(start);
        start + line.len() - line.trim_start().len()
    }

    fn is_marked(&self, start: usize) -> bool {
        self.script.line_from(start).trim_start().starts_with(INPUT_MARK)
    }

    /// Where the input starts, if the program's prompt is the next text and input follows it.
    fn input_at(&mut self, prompt: &str) -> Option<usize> {
        let script = &self.script;
        let mut start = self.next_text();
        if !prompt.is_empty() {
            let (place, end) =
                self.places().find_map(|place| Some((place, self.printed_at(place, prompt)?)))?;
            self.found.printed.push(place);
            // A prompt that is marked as output has its input on the next line.
            let is_own_line = script.row(place).kind == RowKind::Output;
            start = if is_own_line {
                script.lines_from(end).next().map(|line| line.0)
            } else {
                Some(end)
            };
        } else if let Some(empty) = script.rows.get(script.row_index(self.at) + 1)
            && empty.kind == RowKind::Blank
            && script.line_from(self.at).is_empty()
            && start.is_some_and(|start| !self.is_marked(start))
        {
            self.typing.passed_empty_line = true;
            if self.typing.takes_empty_lines || script.roles.inputs.contains(&empty.at.start) {
                return Some(empty.at.start);
            }
        }
        let start = start?;
        let line = script.line_from(start);
        let is_input = match script.authority {
            Authority::Model => script.roles.inputs.contains(&self.first_letter(start)),
            _ if self.is_marked(start) => true,
            _ if script.row(start).kind == RowKind::Output
                || line.contains(" |: ") && !script.loose =>
            {
                false
            }
            _ if self.ignores_output && script.text[start..].contains(INPUT_MARK) => false,
            Authority::Program => !prompt.is_empty() || !self.is_closing(start),
            Authority::Rules => {
                let is_prompted = !prompt.is_empty()
                    || script.text[..self.at].ends_with([':', '?', '>'])
                        && self.found.printed.last().is_some()
                    || !self.typing.latest.ends_with('.') && !self.found.inputs.is_empty();
                let is_term = line[..self.input_length(line)].ends_with('.');
                let is_closing = prompt.is_empty() && self.is_closing(start);
                if !(is_closing || is_prompted && is_term) {
                    self.typing.refused.get_or_insert(start);
                }
                is_prompted && is_term && !is_closing
            }
        };
        is_input.then_some(start)
    }

    /// Whether the text at `place` closes the dialogue. A program that only reads must not pass by
    /// swallowing it.
    fn is_closing(&self, place: usize) -> bool {
        let script = &self.script;
        let line = script.line_from(place);
        if script.loose {
            return script.lines_from(place + self.input_length(line)).next().is_none();
        }
        let could_be_typed =
            ["yes", "no"].iter().any(|word| line.trim_start().to_lowercase().starts_with(word));
        Some(place) == script.last_text || Some(place) == script.last_reply && !could_be_typed
    }

    /// Finds the next input when the program's output has not led to it, so that the rest of the
    /// dialogue can be shown.
    fn recover(&mut self, printed: &str) -> Option<usize> {
        let prompt = plain_spaces(printed);
        let has_differed = !self.is_in_step() || !prompt.is_empty();
        let script = &self.script;
        let reply =
            self.reply_after(self.at).filter(|&start| !self.is_marked(script.row(start).at.start));
        let lines =
            || script.lines_from(self.at).filter(|line| line.1 == RowKind::Text).map(|line| line.0);
        let mark = |place| Some(place + script.line_from(place).find(INPUT_MARK)?);
        let after = |line: &str| lines().find_map(|place| self.printed_at(place, line));
        let counted = lines().nth(self.unmatched.0);
        let guessed = || match prompt.is_empty() {
            true => after(&self.unmatched.1)
                .and_then(|end| Some(script.lines_from(end).next()?.0))
                .or(counted),
            false => after(&prompt).or_else(|| {
                let (place, line) = counted.map(|place| (place, script.line_from(place)))?;
                Some(place + line.rfind([':', '?', '>']).or_else(|| line.rfind(' '))? + 1)
            }),
        };
        let start = match script.authority {
            Authority::Model => script.roles.inputs.iter().copied().find(|&start| start >= self.at),
            _ => lines().find_map(mark).or_else(|| has_differed.then(guessed)?),
        };
        let start = start.filter(|&start| has_differed || reply.is_none_or(|reply| start < reply));
        if has_differed || start.is_some() {
            let was_refused = self.typing.refused.is_some() && self.is_in_step();
            self.differ_in_output(if was_refused {
                "the program reads what the key does not mark as input"
            } else {
                "the prompt differs"
            });
        }
        if start.is_none() && !prompt.is_empty() {
            self.add_line(&as_output(&prompt));
        }
        start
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
        let has_lost_breaks =
            self.script.rows[0].kind == RowKind::Text || word.ends_with(['.', ']']);
        if self.script.loose && has_lost_breaks { word.len() } else { line.len() }
    }
}

/// A prompt and what was typed at it, as a transcript shows them.
pub fn as_input(printed: &str, typed: &str, is_marked: bool) -> String {
    let prompt = plain_spaces(printed);
    let (shown, marked) = (as_output(&prompt), format!("{INPUT_MARK} {typed}"));
    let text = match () {
        _ if prompt.is_empty() => marked,
        _ if shown != prompt => format!("{shown}\n{marked}"),
        _ if is_marked => format!("{prompt} {marked}"),
        _ => format!("{prompt}{}{typed}", if printed.ends_with(' ') { " " } else { "" }),
    };
    text.trim_end().to_owned()
}
