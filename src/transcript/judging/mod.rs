//! Judges one example, as its query prints, reads, answers and ends.

mod endings;
mod equality;
mod finding;
mod raised;
mod tracker;
mod typing;
mod unordered;

use std::ops::Range;

pub use endings::Finish;
pub use equality::Leeway;
use equality::{ELLIPSIS, same_answer};
pub use finding::{Doubt, Finding, Grade, TOO_SLOW};
pub use raised::QueryError;
use tracker::Tracker;
pub use typing::{END_OF_INPUT, as_input};
use unordered::Pool;

use super::reading::chatter::RowKind;
use super::reading::directions::AnswerOrder;
use super::reading::script::Script;
use super::reading::shown::{AnswerEnding, is_spoilt_answer};
use crate::session::Answer;
use crate::syntax::is_symbol;
use crate::world::Machine;

/// How many answers are shown beyond those of the script.
pub const ANSWERS_SHOWN: usize = 10;

/// What the script expects next.
#[derive(Clone, Copy, PartialEq, Default)]
enum Expecting {
    #[default]
    Reply,
    NoMoreAnswers,
    Nothing,
}

/// How an example is judged.
#[derive(Default)]
pub struct Manner {
    pub leeway: Leeway,
    pub order: AnswerOrder,
    pub ignores_output: bool,
    pub takes_empty_lines: bool,
    pub is_marking: bool,
    /// How many answers to write down where the script lacks them, if it is being updated.
    pub fills_in: Option<usize>,
    /// What is written down will be read by students.
    pub writes_key: bool,
    /// A bare query that only succeeds stays bare.
    pub may_set_up: bool,
}

#[derive(Default)]
pub struct Judge {
    pub tracker: Tracker,
    manner: Manner,
    pool: Option<Pool>,
    expecting: Expecting,
    answers: usize,
    extra_answers: usize,
    had_choice_point: bool,
    /// Where the latest answer's ending is in the actual text.
    ending: Range<usize>,
}

impl Judge {
    pub fn new(script: Script, manner: Manner) -> Judge {
        let mut tracker = Tracker::new(script);
        tracker.ignores_output = manner.ignores_output;
        tracker.tolerance = manner.leeway.tolerance;
        tracker.typing.takes_empty_lines = manner.takes_empty_lines;
        Judge { pool: Pool::of(&mut tracker, manner.order), tracker, manner, ..Judge::default() }
    }

    /// Judges an answer, and tells whether to look for another.
    pub fn answer(&mut self, machine: &mut Machine, answer: &Answer) -> bool {
        let text = &self.text_of(machine, answer);
        self.tracker.end_line();
        self.answers += 1;
        self.had_choice_point = answer.may_have_more;
        if self.pool.is_some() {
            return self.pooled_answer(machine, answer, text);
        }
        if self.expecting == Expecting::NoMoreAnswers {
            self.tracker.differ_at(self.tracker.at, "there is a further answer");
            self.set_ending(" ;");
            return self.add_answer(text);
        }
        let Some(start) = self.tracker.move_to_reply() else { return self.unshown_answer(text) };
        let shown = self.tracker.script.answer(start);
        let Some(shown) = shown.filter(|shown| shown.parts.is_some()) else {
            let is_further = self.answers > 1 && self.tracker.script.answer(start).is_some();
            self.tracker.differ(if is_further {
                "there is a further answer"
            } else {
                "the query succeeds"
            });
            self.tracker.skip_replies(start);
            self.tracker.actual.push_str(text);
            return self.close_answer();
        };
        let (sequel, ending) = (shown.sequel, shown.ending);
        if let Err(how) = self.compare(machine, start, answer, text) {
            let is_yes = self.tracker.script.text[start..].starts_with(['y', 'Y', '(']);
            self.tracker.differ(how);
            self.tracker
                .actual
                .extend([text.as_str(), if is_yes && ending.is_empty() { " ." } else { "" }]);
            self.tracker.skip_to(ending.start);
        }
        self.tracker.accept(ending.start);
        let before = self.tracker.actual.len();
        self.tracker.accept(ending.end);
        self.ending = before..self.tracker.actual.len();
        self.expecting = match sequel {
            AnswerEnding::More if self.shows_more() => Expecting::Reply,
            AnswerEnding::Last => Expecting::NoMoreAnswers,
            AnswerEnding::More | AnswerEnding::Stopped => Expecting::Nothing,
        };
        self.expecting != Expecting::Nothing
    }

    /// An answer's text, under the key's own operators if it has them.
    fn text_of(&mut self, machine: &mut Machine, answer: &Answer) -> String {
        let mut swap = |machine: &mut Machine| {
            if let Some(syntax) = &mut self.manner.leeway.syntax {
                std::mem::swap(syntax, &mut machine.world.syntax);
            }
        };
        swap(machine);
        let text = answer.text(machine);
        swap(machine);
        // A full stop would join a name such as `@`.
        if text.ends_with(is_symbol) { text + " " } else { text }
    }

    /// Compares an answer, whose text is `text`, with the one that is shown at `start`.
    fn compare(
        &mut self,
        machine: &mut Machine,
        start: usize,
        answer: &Answer,
        text: &str,
    ) -> Result<(), &'static str> {
        let (script, leeway) = (&self.tracker.script, &self.manner.leeway);
        let shown = script.answer(start).ok_or("the query succeeds")?;
        let written = &script.text[start..shown.ending.start];
        // A stream handle or `'$VAR'('_')` does not read back, but its text is still what a screen shows.
        if written != text
            && !same_answer(machine, &shown.parts.unwrap_or_default(), answer, leeway)
        {
            return Err("the answer differs");
        }
        if let Some((_, full)) = script.roles.in_full.iter().find(|full| full.0 == start)
            && full != text
        {
            let mut parts = script.parts(full).0;
            parts.retain(|part| {
                part.name.is_none_or(|name| !name.starts_with('_') || written.contains(name))
            });
            if !same_answer(machine, &parts, answer, leeway) {
                return Err("the answer differs in the part that `...` stands for");
            }
        }
        if written.contains(ELLIPSIS) && written != text {
            self.tracker.found.in_full.push((start, text.to_owned()));
        }
        Ok(())
    }

    /// Whether anything but prose follows a `;`.
    fn shows_more(&self) -> bool {
        let script = &self.tracker.script;
        let next = self.tracker.next_text_in_comment().map(|place| script.line_from(place));
        script.last_reply.is_some_and(|last| last > self.tracker.at)
            || next.is_some_and(|line| {
                script.starts_reply(line)
                    || is_spoilt_answer(line)
                    || script.loose && script.rows.len() == 1 && line != ELLIPSIS
            })
    }

    /// An answer where the script shows none, which is right after output alone.
    fn unshown_answer(&mut self, text: &str) -> bool {
        let (tracker, script) = (&self.tracker, &self.tracker.script);
        let left = tracker.next_text_in_comment().map(|place| script.line_from(place));
        let is_slip = left.is_some_and(is_spoilt_answer)
            && script.last_reply.is_none()
            && tracker.lines_printed == 0;
        let is_set_up = self.manner.may_set_up && text == "true" && tracker.lines_printed == 0;
        let is_filled_in = tracker.is_bare && self.manner.fills_in.is_some() && !is_set_up;
        if left.is_some() {
            self.tracker.differ_in_output("some text is missing");
        } else if script.last_text.is_some_and(|last| {
            script.row(last).kind == RowKind::Error && !tracker.found.printed.contains(&last)
        }) {
            self.tracker.differ("the query raises no error");
        }
        self.skip_text();
        if self.answers > 1 || is_slip || is_filled_in {
            return self.add_answer(text);
        }
        self.expecting = Expecting::Nothing;
        false
    }

    fn add_answer(&mut self, text: &str) -> bool {
        self.tracker.add_line(text);
        self.close_answer()
    }

    /// Ends an answer that the script lacks. Tells whether to look for another.
    fn close_answer(&mut self) -> bool {
        self.extra_answers += 1;
        let goes_on = self.extra_answers < self.manner.fills_in.unwrap_or(ANSWERS_SHOWN)
            || !self.had_choice_point;
        self.expecting = if goes_on { Expecting::NoMoreAnswers } else { Expecting::Nothing };
        self.ending = self.tracker.actual.len()..self.tracker.actual.len();
        self.set_ending(if goes_on { "." } else { " ." });
        goes_on
    }

    fn set_ending(&mut self, ending: &str) {
        self.tracker.actual.replace_range(self.ending.clone(), ending);
        self.ending.end = self.ending.start + ending.len();
    }

    /// Passes what is left of output that no reply follows.
    fn skip_text(&mut self) {
        let (tracker, script) = (&self.tracker, &self.tracker.script);
        let in_comment = |&place: &usize| !script.has_gap(tracker.at, place);
        let texts =
            script.lines_from(tracker.at).filter(|line| line.1.is_checked()).map(|line| line.0);
        let last =
            texts.take_while(in_comment).take(if self.answers > 1 { 1 } else { usize::MAX }).last();
        if let Some(last) = last.filter(|_| tracker.next_text().is_some()) {
            self.tracker.skip_to(script.row(last).at.end);
        }
    }
}
