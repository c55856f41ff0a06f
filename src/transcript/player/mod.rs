//! Judges one example, as its query prints, reads, answers and ends.

mod end;
mod prose;

pub use end::End;

use std::ops::Range;

use super::chatter::Kind;
use super::compare::same_answer;
use super::cursor::Cursor;
use super::shown::{Ending, is_spoilt_answer};
use crate::session::Answer;
use crate::syntax::is_symbol;
use crate::world::Machine;

/// How many answers are shown beyond those of the transcript.
const MAX_EXTRA_ANSWERS: usize = 10;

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
        let written = &self.cursor.body.text[start..shown.ending_at.start];
        let how = match written.contains(['‘', '’', '“', '”']) {
            true => "the answer differs, and is written with curly quotes",
            false => "the answer differs",
        };
        // A stream handle or `'$VAR'('_')` does not read back, but its text is still what a screen shows.
        let is_same = written == text
            || same_answer(machine, parts, &answer.bindings, &answer.residual_goals);
        let (ending, at) = (shown.ending, shown.ending_at.clone());
        let is_yes =
            self.cursor.body.text[start..].starts_with(['y', 'Y', '(']) && parts.is_empty();
        if is_same {
            self.cursor.accept(at.start);
        } else {
            self.cursor.differ(how);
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
        self.skip_text();
        if is_wanted || is_bare && self.manner.fills_in {
            return self.add_answer(text);
        }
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
}
