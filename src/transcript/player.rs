//! Judges one example, as its query prints, reads, answers and ends.

use std::ops::Range;

use super::chatter::{Kind, starts_error};
use super::compare::same_answer;
use super::cursor::{Cursor, reply_at};
use super::errors::{Raised, same_error};
use super::outcome::{Outcome, Verdict};
use super::shown::{Ending, is_equation, is_sentence, is_spoilt_answer};
use crate::machine::Machine;
use crate::syntax::is_symbol;
use crate::toplevel::Answer;

/// How many answers are shown beyond those of the transcript.
const MAX_EXTRA_ANSWERS: usize = 10;

/// How a query came to its end.
pub enum End<'a> {
    /// It has no further answer, or none was asked for.
    Finished,
    Raised(Raised<'a>),
    /// By `halt/0` or `abort/0`.
    Left,
    TimedOut,
    PrintedTooMuch,
}

/// What the transcript expects next.
#[derive(Clone, Copy, PartialEq, Default)]
enum Expecting {
    #[default]
    Reply,
    NoMoreAnswers,
    Nothing,
}

#[derive(Clone, Copy, Default)]
pub struct Manner {
    pub is_marking: bool,
    /// Collect the answers of a query that shows none.
    pub fills_in: bool,
}

#[derive(Default)]
pub struct Player {
    pub cursor: Cursor,
    manner: Manner,
    expecting: Expecting,
    answers: usize,
    extra_answers: usize,
    had_choice_point: bool,
    /// Where the latest answer's ending is in the actual text.
    ending: Range<usize>,
}

impl Player {
    pub fn new(cursor: Cursor, manner: Manner) -> Player {
        Player { cursor, manner, ..Player::default() }
    }

    /// Judges an answer, and tells whether to look for another.
    pub fn answer(&mut self, machine: &mut Machine, answer: &Answer) -> bool {
        let text = answer.text(machine);
        // A full stop would join a name such as `@`.
        let text = &if text.ends_with(is_symbol) { text + " " } else { text };
        self.cursor.end_line();
        self.answers += 1;
        self.had_choice_point = answer.may_have_more;
        if self.expecting == Expecting::NoMoreAnswers {
            self.cursor.differ("there is a further answer");
            self.set_ending(" ;");
            return self.add_answer(text);
        }
        let Some(start) = self.cursor.move_to_reply() else { return self.unshown_answer(text) };
        let shown = self.cursor.body.reader().answer(start);
        let Some((parts, shown)) =
            shown.as_ref().and_then(|shown| Some((shown.parts.as_ref()?, shown)))
        else {
            let how = if shown.is_some() && self.answers > 1 {
                "there is a further answer"
            } else {
                "the query succeeds"
            };
            self.cursor.differ(how);
            self.cursor.skip_replies();
            self.cursor.actual.push_str(text);
            return self.close_answer();
        };
        // `'$VAR'('_')` and its like do not read back, but the text is still what a screen shows.
        let is_same = self.cursor.body.text[start..shown.ending_at.start] == *text
            || same_answer(machine, parts, &answer.bindings, &answer.residual_goals);
        let (ending, at) = (shown.ending, shown.ending_at.clone());
        let is_yes =
            self.cursor.body.text[start..].starts_with(['y', 'Y', '(']) && parts.is_empty();
        if is_same {
            self.cursor.accept(at.start);
        } else {
            self.cursor.differ("the answer differs");
            self.cursor.actual.push_str(text);
            self.cursor.skip_to(at.start);
            self.cursor.actual.push_str(if is_yes && at.is_empty() { " ." } else { "" });
        }
        let before = self.cursor.actual.len();
        self.cursor.accept(at.end);
        self.ending = before..self.cursor.actual.len();
        self.expecting = match ending {
            Ending::More if self.cursor.shows_more() => Expecting::Reply,
            Ending::Last => Expecting::NoMoreAnswers,
            Ending::More | Ending::Stopped => Expecting::Nothing,
        };
        self.cursor.has_ended = self.expecting != Expecting::Reply;
        self.expecting != Expecting::Nothing
    }

    /// An answer where the transcript shows none, which is right after output alone.
    fn unshown_answer(&mut self, text: &str) -> bool {
        let cursor = &mut self.cursor;
        let left = cursor.next_text_in_comment().map(|place| cursor.body.line_from(place));
        let is_spoilt = left.is_some_and(is_spoilt_answer)
            && cursor.body.last_answer.is_none()
            && cursor.difference.is_none();
        let is_bare = cursor.body.last_text.is_none();
        if cursor.printed_an_answer {
            cursor.differ("the program prints what should be its answer");
        } else if left.is_some() {
            cursor.differ("some text is missing");
        } else if cursor
            .body
            .last_text
            .is_some_and(|last| cursor.body.row(last).kind == Kind::Error)
        {
            cursor.differ("the query raises no error");
        }
        let is_wanted =
            cursor.printed_an_answer || self.answers > 1 || is_spoilt && cursor.lines_printed == 0;
        if is_wanted || is_bare && self.manner.fills_in {
            self.skip_text();
            return self.add_answer(text);
        }
        self.skip_text();
        self.expecting = Expecting::Nothing;
        false
    }

    fn add_answer(&mut self, text: &str) -> bool {
        self.cursor.add_line(text);
        self.close_answer()
    }

    /// Ends an answer that the transcript lacks. Tells whether to look for another.
    fn close_answer(&mut self) -> bool {
        self.extra_answers += 1;
        let goes_on = self.extra_answers < MAX_EXTRA_ANSWERS || !self.had_choice_point;
        self.expecting = if goes_on { Expecting::NoMoreAnswers } else { Expecting::Nothing };
        self.ending = self.cursor.actual.len()..self.cursor.actual.len();
        self.set_ending(if goes_on { "." } else { " ." });
        goes_on
    }

    fn set_ending(&mut self, ending: &str) {
        self.cursor.actual.replace_range(self.ending.clone(), ending);
        self.ending.end = self.ending.start + ending.len();
    }

    /// Passes what is left of output that no answer follows.
    fn skip_text(&mut self) {
        let (cursor, body) = (&self.cursor, &self.cursor.body);
        let last = if self.answers > 1 {
            cursor.next_text()
        } else {
            cursor.next_text().and(body.last_text)
        };
        if let Some(last) = last {
            self.cursor.skip_to(body.row(last).at.end.max(cursor.at));
        }
    }

    pub fn end(mut self, machine: &mut Machine, end: &End) -> Outcome {
        self.cursor.end_line();
        let is_prose = self.is_prose(end);
        match end {
            End::Finished => self.finish(),
            End::Raised(raised) => self.raise(machine, raised),
            End::Left
                if self.expecting == Expecting::Reply
                    && self.answers == 0
                    && self.cursor.next_text().is_none()
                    && !self.cursor.printed_an_answer => {}
            End::Left => self.stop("the program halts"),
            End::TimedOut => self.stop("the query does not finish within the time limit"),
            End::PrintedTooMuch => self.stop("the query prints too much"),
        }
        let has_checked = self.cursor.replies + self.cursor.lines_matched > 0;
        let verdict = match end {
            End::TimedOut => Verdict::TimedOut,
            _ if is_prose && self.cursor.replies == 0 => Verdict::NotChecked,
            _ if self.cursor.difference.is_some() => Verdict::Failed,
            _ if has_checked => Verdict::Passed,
            _ => Verdict::NotChecked,
        };
        let is_whole = matches!(end, End::Finished | End::Raised(_));
        let mut outcome = Outcome::new(verdict, &self.cursor, is_whole);
        if verdict == Verdict::NotChecked {
            outcome.reason = match end {
                End::Raised(raised) => raised.message.lines().next().unwrap_or_default().to_owned(),
                _ => "no answer is shown".to_owned(),
            };
        }
        outcome
    }

    /// Whether nothing that follows the query can be taken for its output.
    fn is_prose(&self, end: &End) -> bool {
        let (cursor, body) = (&self.cursor, &self.cursor.body);
        let first = body.lines_from(0).find(|line| line.1 == Kind::Text);
        let could_be_prose =
            body.in_comment || !body.variables.is_empty() && matches!(end, End::Finished);
        body.last_text.is_none()
            || body.last_answer.is_none()
                && !first.is_some_and(|line| is_spoilt_answer(body.line_from(line.0).trim_start()))
                && (could_be_prose && cursor.lines_printed == 0
                    || body.rows.get(1).is_some_and(|row| row.is_gap) && cursor.lines_matched == 0)
    }

    fn finish(&mut self) {
        if self.expecting == Expecting::Reply {
            self.fail();
        } else if self.expecting == Expecting::NoMoreAnswers
            && self.cursor.actual.len() > self.ending.end
        {
            self.cursor.differ("the query prints more after its last answer");
            self.set_ending(" ;");
            self.cursor.add_line("false.");
        }
        // Prose may follow the last answer, but another answer may not.
        let (cursor, body) = (&self.cursor, &self.cursor.body);
        let Some(place) = cursor.next_text().filter(|_| self.cursor.replies > 0) else { return };
        let line = body.line_from(place).trim_start();
        let is_open = !body.text[..cursor.at].ends_with('.')
            && cursor.body.row_index(place) <= body.row_index(cursor.at) + 1;
        let start = reply_at(body, place)
            .filter(|&start| !is_sentence(&body.text[start..]) || starts_error(line));
        let end = body.row(place).at.end;
        let is_binding = is_open
            && self.expecting == Expecting::Nothing
            && self.ending.is_empty()
            && is_equation(line);
        self.cursor.has_ended = false;
        if let Some(start) = start {
            self.cursor.differ("an answer is missing");
            self.cursor.skip_to(start);
            self.cursor.skip_replies();
        } else if is_binding {
            self.cursor.differ("the answer differs");
            self.cursor.skip_to(end);
        }
    }

    fn fail(&mut self) {
        let how = if self.answers == 0 { "the query fails" } else { "an answer is missing" };
        let before = self.cursor.actual.len();
        let Some(start) = self.cursor.move_to_reply() else {
            return self.differ_with(how, "false.");
        };
        let shown = self.cursor.body.reader().answer(start);
        if let Some(failure) = shown.filter(|shown| shown.parts.is_none()) {
            return self.cursor.accept(failure.ending_at.end);
        }
        self.cursor.differ(how);
        self.cursor.skip_replies();
        if self.answers > 0 && !self.had_choice_point {
            self.cursor.actual.truncate(before);
            self.set_ending(".");
        } else {
            self.cursor.actual.push_str("false.");
        }
    }

    fn raise(&mut self, machine: &mut Machine, raised: &Raised) {
        const HOW: &str = "the query raises an error";
        let message = raised.message.trim_end();
        if self.expecting == Expecting::NoMoreAnswers {
            self.set_ending(" ;");
            self.cursor.differ(HOW);
            return self.cursor.add_line(message);
        }
        let (cursor, body) = (&self.cursor, &self.cursor.body);
        let error =
            |place| reply_at(body, place).filter(|&start| starts_error(&body.text[start..]));
        let errors: Vec<usize> = cursor.places().filter_map(error).collect();
        // Of several messages, the query's own need not be the first.
        let is_head = |&&start: &&usize| {
            Some(&start) == errors.first()
                || body.text[start..].starts_with("error: ")
                || cursor.has_reported_error
        };
        let is_marking = self.manner.is_marking;
        let found = errors
            .iter()
            .filter(is_head)
            .find(|&&start| same_error(machine, body.line_from(start), raised, is_marking));
        if let Some(&start) = found.filter(|_| cursor.is_in_step()) {
            self.cursor.replies += 1;
            return self.cursor.accept(self.cursor.reply_end(start).0);
        }
        if !body.last_answer.is_some_and(|last| body.row(last).kind == Kind::Error) {
            self.cursor.differ(HOW);
        }
        let Some(start) = self.cursor.move_to_reply() else {
            return self.differ_with(HOW, message);
        };
        let shown = self.cursor.body.line_from(start);
        if starts_error(shown) && same_error(machine, shown, raised, is_marking) {
            return self.cursor.accept(self.cursor.reply_end(start).0);
        }
        self.cursor.differ(if starts_error(shown) { "the error differs" } else { HOW });
        self.cursor.skip_replies();
        self.cursor.actual.push_str(message);
    }

    fn differ_with(&mut self, how: &str, text: &str) {
        self.cursor.differ(how);
        self.skip_text();
        self.cursor.add_line(text);
    }

    /// Ends a query that was cut short. That outweighs any difference before it.
    fn stop(&mut self, how: &str) {
        self.cursor.differ(how);
        if let Some(difference) = &mut self.cursor.difference {
            difference.how = how.to_owned();
        }
        let body = &self.cursor.body;
        let reply = body.lines_from(self.cursor.at).find_map(|line| reply_at(body, line.0));
        match reply {
            _ if self.expecting != Expecting::Reply => {}
            Some(start) => {
                self.cursor.skip_to(start);
                self.cursor.skip_replies();
            }
            None => self.skip_text(),
        }
    }
}
