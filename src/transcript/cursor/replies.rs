//! Moves the cursor to and over replies: the answers, failures and errors that a transcript shows.

use super::Cursor;
use crate::transcript::body::Body;
use crate::transcript::chatter::{Kind, starts_error};
use crate::transcript::shown::{Ending, is_spoilt_answer};

impl Cursor {
    /// Whether anything but prose follows a `;`.
    pub fn shows_more(&self) -> bool {
        let body = &self.body;
        body.last_answer.is_some_and(|last| last > self.at)
            || self.next_text_in_comment().map(|place| body.line_from(place)).is_some_and(|line| {
                body.starts_reply(line)
                    || is_spoilt_answer(line)
                    || body.loose && body.rows.len() == 1 && line != "..."
            })
    }

    /// The next text, unless it starts another comment.
    pub fn next_text_in_comment(&self) -> Option<usize> {
        let between =
            |place| &self.body.rows[self.body.row_index(self.at)..self.body.row_index(place)];
        self.next_text().filter(|&place| !between(place).iter().any(|row| row.is_gap))
    }

    /// Moves to the next answer or error that is shown. Text on the way there is missing output.
    pub fn move_to_reply(&mut self) -> Option<usize> {
        let body = &self.body;
        let reply = |place| reply_at(body, place);
        let answer = |place| reply(place).filter(|&start| !starts_error(&body.text[start..]));
        let near = self.places().find_map(answer).or_else(|| self.places().find_map(reply));
        let start = near.or_else(|| body.lines_from(self.at).find_map(|line| reply(line.0)))?;
        self.replies += 1;
        if near.is_some() && self.is_in_step() {
            self.accept(start);
        } else {
            let label = body.text[body.row(start).at.start.max(self.at)..start].to_owned();
            self.differ("some text is missing");
            self.add_line(&label);
            self.skip_to(start);
        }
        Some(start)
    }

    /// Where the answer or the error message that starts at an offset ends, and whether another follows.
    pub fn reply_end(&self, start: usize) -> (usize, bool) {
        let body = &self.body;
        if let Some(shown) = body.reader().answer(start) {
            return (shown.ending_at.end, shown.ending == Ending::More);
        }
        let later = body.lines_from(start).skip(1).take_while(|line| line.1 == Kind::Error);
        (body.row(later.last().map_or(start, |line| line.0)).at.end, false)
    }

    /// Passes the reply at the cursor, and all that follow from it.
    pub fn skip_replies(&mut self) {
        let mut start = Some(self.at);
        while let Some((end, has_more)) = start.map(|start| self.reply_end(start)) {
            self.skip_to(end);
            let body = &self.body;
            start = body
                .lines_from(end)
                .take_while(|_| has_more)
                .find_map(|line| reply_at(body, line.0));
        }
    }
}

/// Where an answer or an error starts, if the line at `place` holds one.
pub fn reply_at(body: &Body, place: usize) -> Option<usize> {
    let line = body.line_from(place);
    let mut text = line.trim_start();
    if place == 0 && body.rows[0].kind == Kind::Text {
        text = text.trim_start_matches(['%', ' ']);
    }
    // SWI-Prolog can leave a prompt before an answer. Typed input looks the same, so only there.
    let is_last = body.last_text == Some(place);
    text =
        text.strip_prefix("|: ").filter(|_| is_last || body.last_answer.is_none()).unwrap_or(text);
    let is_passed_over = body.row(place).kind == Kind::Chatter && body.row_index(place) > 0;
    (!is_passed_over && body.starts_reply(text))
        .then(|| place + line.len() - body.after_label(text).len())
}
