//! Judges how a query ends: with no more answers, with an error, or cut short.

use super::{Expecting, Player};
use crate::transcript::chatter::{Kind, starts_error};
use crate::transcript::cursor::reply_at;
use crate::transcript::errors::{Raised, same_error};
use crate::transcript::outcome::{Outcome, TOO_SLOW, Verdict};
use crate::transcript::shown::{is_equation, is_sentence};
use crate::world::Machine;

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

impl Player {
    pub fn end(mut self, machine: &mut Machine, end: &End) -> Outcome {
        self.cursor.end_line();
        let is_prose = self.shows_only_prose(machine, end);
        match end {
            End::Finished => self.finish(),
            End::Raised(raised) => self.raise(machine, raised),
            End::Left
                if self.expecting == Expecting::Reply
                    && self.answers == 0
                    && self.cursor.next_text().is_none()
                    && !self.cursor.printed_an_answer => {}
            End::Left => self.stop("the program halts"),
            End::TimedOut => self.stop(TOO_SLOW),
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
        self.check_what_is_left();
    }

    /// Prose may follow the last answer, but another answer may not.
    fn check_what_is_left(&mut self) {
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
        } else if let Some(start) = self.answer_after_text(place) {
            // What passed for the answer may have been output. It may also be prose, so it stays.
            self.cursor.is_incomplete = true;
            self.cursor.differ("some text is missing");
            self.cursor.skip_to(start);
            self.cursor.skip_replies();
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
