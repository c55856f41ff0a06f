//! Judges how a query ends: with no more answers, with an error, or cut short.

use super::finding::{Doubt, Finding, Grade, TOO_SLOW};
use super::{ANSWERS_SHOWN, Expecting, Judge, QueryError};
use crate::transcript::reading::chatter::RowKind;
use crate::transcript::reading::directions::AnswerOrder;
use crate::transcript::reading::script::{Authority, ScriptRow};
use crate::transcript::reading::shown::{is_equation, is_sentence, is_spoilt_answer};
use crate::world::Machine;

/// How a query came to its end.
pub enum Finish {
    /// It has no further answer, or none was asked for.
    Answered,
    Raised(QueryError),
    /// By `halt/0` or `abort/0`.
    Left,
    TimedOut,
    PrintedTooMuch,
}

impl Judge {
    /// `reads_terms` tells whether the query can reach `read/1`.
    pub fn end(mut self, machine: &mut Machine, finish: &Finish, reads_terms: bool) -> Finding {
        self.tracker.end_line();
        let is_unchecked = self.tracker.is_bare || self.shows_only_prose(machine);
        let (agreed_so_far, is_cut_off) =
            (self.tracker.difference.is_none(), self.expecting == Expecting::Nothing);
        match finish {
            Finish::Answered if self.pool.is_some() => self.finish_pool(),
            Finish::Answered => self.finish(),
            Finish::Raised(raised) => self.raise(machine, raised),
            Finish::Left
                if self.answers == 0
                    && self.pool.is_none()
                    && self.tracker.next_text().is_none() => {}
            Finish::Left => self.stop("the program halts"),
            Finish::TimedOut => self.stop(TOO_SLOW),
            Finish::PrintedTooMuch => self.stop("the query prints too much"),
        }
        let grade = match finish {
            Finish::TimedOut => Grade::TimedOut,
            _ if is_unchecked && self.tracker.found.replies.is_empty() => Grade::NotChecked,
            _ if self.tracker.difference.is_some() => Grade::Failed,
            _ => Grade::Passed,
        };
        let raised = if let Finish::Raised(raised) = finish { Some(raised) } else { None };
        let is_whole = matches!(finish, Finish::Answered) || raised.is_some();
        let mut finding = Finding::new(grade, &self, is_whole);
        finding.has_succeeded =
            self.answers > 0 && raised.is_none() || matches!(finish, Finish::Left);
        finding.lacks_program =
            raised.is_some_and(QueryError::lacks_program) && !finding.rewrites.is_empty();
        if grade == Grade::NotChecked {
            finding.reason = match raised {
                Some(raised) => raised.message.lines().next().unwrap_or_default(),
                None if self.manner.may_set_up && self.answers > 0 => {
                    "it sets something up; write `true.` under it to check it"
                }
                None if self.answers == 0 && is_whole => "no answer is shown, and it fails",
                None => "no answer is shown",
            }
            .to_owned();
        }
        let (tracker, typing) = (&self.tracker, &self.tracker.typing);
        if grade == Grade::Failed {
            let is_unreadable = agreed_so_far
                && !typing.has_printed_since
                && raised.is_some_and(QueryError::is_about_input);
            if let Some(input) = typing.unstopped.filter(|_| reads_terms) {
                finding.blame_input(
                    &tracker.script,
                    input,
                    "this input lacks the full stop that read/1 waits for",
                );
            } else if let Some(&input) = tracker.found.inputs.last().filter(|_| is_unreadable) {
                (finding.line, finding.reason) =
                    (tracker.script.row(input).number, "the program cannot read this input".into());
            }
            finding.unmarked_input = typing.refused.map(|place| tracker.script.row(place).number);
        }
        let is_endless = !is_whole
            || is_cut_off
            || tracker.is_incomplete
            || raised.is_some_and(QueryError::is_out_of_memory);
        finding.doubt = match self.manner.fills_in {
            Some(most)
                if most > ANSWERS_SHOWN && self.extra_answers >= ANSWERS_SHOWN && is_endless =>
            {
                Some(Doubt::Endless)
            }
            Some(_)
                if finding.has_failed()
                    && self.pool.is_some()
                    && self.manner.order != AnswerOrder::AsShown =>
            {
                Some(Doubt::Unordered)
            }
            _ => (finding.has_failed() && typing.passed_empty_line).then_some(Doubt::EmptyLine),
        };
        finding.roles = self.tracker.found;
        finding
    }

    /// Whether the text under a query that shows no reply is a remark, and not its output.
    fn shows_only_prose(&self, machine: &Machine) -> bool {
        let (tracker, script) = (&self.tracker, &self.tracker.script);
        let first = script.lines_from(0).find(|line| line.1.is_checked());
        let Some((first, RowKind::Text)) = first.filter(|_| script.last_reply.is_none()) else {
            return false;
        };
        let line = script.line_from(first).trim_start();
        let joins_queries = script.runs_into_query && line.chars().all(char::is_lowercase);
        let is_key =
            script.authority != Authority::Program || self.manner.is_marking && !script.in_comment;
        if is_key || is_spoilt_answer(line) && !(script.in_comment && joins_queries) {
            return false;
        }
        if script.has_gap(0, first) {
            return tracker.found.printed.is_empty();
        }
        let stands_for_bindings =
            !script.variables.is_empty() && line.ends_with(['.', ')']) && self.answers > 0;
        tracker.lines_printed == 0
            && (script.in_comment || stands_for_bindings)
            && !is_quoted_in_program(machine, line)
    }

    fn finish(&mut self) {
        if self.expecting == Expecting::Reply {
            self.fail();
        } else if self.expecting == Expecting::NoMoreAnswers
            && self.tracker.actual.len() > self.ending.end
        {
            if !self.tracker.ignores_output {
                self.tracker
                    .differ_at(self.tracker.at, "the query prints more after its last answer");
            }
            self.set_ending(" ;");
            self.tracker.add_line("false.");
        }
        self.check_what_is_left();
    }

    /// Prose may follow the last reply, but another reply may not, unless a label makes it a remark.
    fn check_what_is_left(&mut self) {
        let (tracker, script) = (&self.tracker, &self.tracker.script);
        let Some(place) = tracker.next_text().filter(|_| !tracker.found.replies.is_empty()) else {
            return;
        };
        let is_key = script.authority != Authority::Program;
        let is_adjacent = script.row_index(place) <= script.row_index(tracker.at) + 1;
        let reply = |place| {
            let (start, line) = (tracker.reply_at(place)?, script.line_from(place).trim_start());
            let is_remark =
                script.after_label(line) != line || is_sentence(line) && !script.starts_error(line);
            (!is_remark).then_some(start)
        };
        // A reply after what may be a query with no prompt, or in a comment's next paragraph, is not this query's.
        let is_related = |row: &&ScriptRow| {
            let line = script.line_from(row.at.start.max(place));
            is_key
                || !(line.contains("?-")
                    || line.ends_with(").")
                    || script.in_comment && (line.is_empty() || !is_adjacent))
        };
        let later = script.rows[script.row_index(place)..].iter().take_while(is_related).skip(1);
        let later =
            later.filter(|row| row.kind == RowKind::Text).find_map(|row| reply(row.at.start));
        let is_open = self.expecting == Expecting::Nothing
            && self.ending.is_empty()
            && !script.text[..tracker.at].ends_with('.');
        if let Some(start) = reply(place).filter(|_| {
            !script.has_gap(tracker.at, place) || is_key || self.expecting != Expecting::Nothing
        }) {
            self.tracker.differ("an answer is missing");
            self.tracker.skip_replies(start);
        } else if is_open && is_adjacent && is_equation(script.line_from(place).trim_start()) {
            let end = script.row(place).at.end;
            self.tracker.differ("the answer differs");
            self.tracker.skip_to(end);
        } else if let Some(start) = later {
            // What passed for the answer may have been output. It may also be prose, so it stays.
            self.tracker.is_incomplete = true;
            self.tracker.differ("some text is missing");
            self.tracker.skip_replies(start);
        }
    }

    fn fail(&mut self) {
        let how = if self.answers == 0 { "the query fails" } else { "an answer is missing" };
        let before = self.tracker.actual.len();
        let Some(start) = self.tracker.move_to_reply() else {
            return self.differ_with(how, "false.");
        };
        if let Some(failure) =
            self.tracker.script.answer(start).filter(|shown| shown.parts.is_none())
        {
            return self.tracker.accept(failure.ending.end);
        }
        self.tracker.differ(how);
        self.tracker.skip_replies(start);
        if self.answers > 0 && !self.had_choice_point {
            self.tracker.actual.truncate(before);
            self.set_ending(".");
        } else {
            self.tracker.actual.push_str("false.");
        }
    }

    fn raise(&mut self, machine: &mut Machine, raised: &QueryError) {
        const HOW: &str = "the query raises an error";
        let message = &match self.manner.writes_key {
            true => raised.key_line(machine),
            false => raised.message.trim_end().to_owned(),
        };
        if self.expecting == Expecting::NoMoreAnswers {
            self.set_ending(" ;");
            self.tracker.differ_at(self.tracker.at, HOW);
            return self.tracker.add_line(message);
        }
        let (tracker, script) = (&self.tracker, &self.tracker.script);
        // A line is an expected error only if no answer follows it. SWI-Prolog says `false` after an unknown procedure.
        let is_expected = |&start: &usize| {
            let next =
                tracker.reply_after(script.reply_end(start).0).and_then(|next| script.answer(next));
            script.starts_error(&script.text[start..])
                && next.is_none_or(|next| {
                    next.parts.is_none() && script.line_from(start).contains(" procedure")
                })
        };
        // Where output may differ, any message may be the one. Otherwise it is among the next lines.
        let places: Vec<usize> = match tracker.ignores_output || tracker.difference.is_some() {
            true => script.lines_from(tracker.at).map(|line| line.0).collect(),
            false => tracker.places().collect(),
        };
        let errors: Vec<usize> = places
            .into_iter()
            .filter_map(|place| tracker.reply_at(place))
            .filter(is_expected)
            .collect();
        // Of several messages, the query's own need not be the first.
        let heads = errors.iter().filter(|&start| {
            Some(start) == errors.first()
                || script.text[*start..].starts_with("error: ")
                || tracker.has_reported_error
        });
        let Judge { manner, .. } = &*self;
        let found = heads.copied().find(|&start| {
            raised.is_shown_by(machine, script.line_from(start), &manner.leeway, manner.is_marking)
        });
        if let Some(start) = found {
            if !self.tracker.places().any(|place| self.tracker.reply_at(place) == Some(start))
                || !self.tracker.is_in_step()
            {
                self.tracker.add_line("");
                self.tracker.skip_to(start);
            }
            self.tracker.found.replies.push(start);
            return self.tracker.accept(self.tracker.script.reply_end(start).0);
        }
        if !script.last_reply.is_some_and(|last| script.row(last).kind == RowKind::Error) {
            self.tracker.differ(HOW);
        }
        let Some(start) = self.tracker.move_to_reply() else {
            return self.differ_with(HOW, message);
        };
        self.tracker.differ(if errors.is_empty() { HOW } else { "the error differs" });
        let is_output = errors.is_empty() && self.tracker.script.answer(start).is_none();
        self.tracker.skip_replies(start);
        if let Some(next) = self.tracker.reply_after(self.tracker.at).filter(|_| is_output) {
            self.tracker.skip_replies(next);
        }
        self.tracker.actual.push_str(message);
    }

    fn differ_with(&mut self, how: &str, text: &str) {
        self.tracker.differ(how);
        self.skip_text();
        self.tracker.add_line(text);
    }

    /// Ends a query that was cut short. That outweighs any difference before it.
    fn stop(&mut self, how: &str) {
        self.tracker.differ(how);
        self.tracker.difference.iter_mut().for_each(|difference| difference.how = how.to_owned());
        match self.tracker.reply_after(self.tracker.at) {
            _ if self.expecting != Expecting::Reply => {}
            Some(start) => self.tracker.skip_replies(start),
            None => self.skip_text(),
        }
    }
}

/// Whether a loaded program has text in quotes that starts with the first two words of the line,
/// or with the first and then a `format/2` directive. Then the line is output that went missing.
fn is_quoted_in_program(machine: &Machine, line: &str) -> bool {
    let mut words = line.split(' ');
    let Some((first, second)) = words.next().zip(words.next()) else { return false };
    let starts =
        ['\'', '"'].map(|quote| [second, "~"].map(|next| format!("{quote}{first} {next}")));
    let is_quoted =
        |start: &String| machine.world.files.iter().any(|file| file.text.contains(start));
    starts.as_flattened().iter().any(is_quoted)
}
