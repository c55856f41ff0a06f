//! Judges answers that may come in any order.

use super::tracker::Tracker;
use super::{ANSWERS_SHOWN, Judge};
use crate::session::Answer;
use crate::transcript::reading::chatter::RowKind;
use crate::transcript::reading::directions::AnswerOrder;
use crate::transcript::reading::shown::AnswerEnding;
use crate::world::Machine;

struct Pooled {
    start: usize,
    text: String,
    has_come: bool,
}

/// The answers that a script shows, taken out of its lines.
pub struct Pool {
    shown: Vec<Pooled>,
    /// The script stops asking before the end, so there may be other answers too.
    is_open: bool,
    unexpected: Vec<String>,
}

impl Pool {
    /// `None` if order counts, or if the script shows an error or no answer.
    pub fn of(tracker: &mut Tracker, order: AnswerOrder) -> Option<Pool> {
        let mut pool = Pool { shown: Vec::new(), is_open: true, unexpected: Vec::new() };
        let mut spans = Vec::new();
        let mut next = tracker.reply_after(0).filter(|_| order != AnswerOrder::AsShown);
        while let Some(start) = next {
            let shown = tracker.script.answer(start)?;
            let text = tracker.script.text[start..shown.ending.start].to_owned();
            pool.is_open = shown.parts.is_some() && shown.sequel != AnswerEnding::Last;
            pool.shown.extend(shown.parts.map(|_| Pooled { start, text, has_come: false }));
            next = tracker.reply_after(shown.ending.end);
            spans.push(start..shown.ending.end);
        }
        pool.shown.first()?;
        for span in spans {
            let rows = tracker.script.row_index(span.start)..=tracker.script.row_index(span.end);
            tracker.script.rows[rows].iter_mut().for_each(|row| row.kind = RowKind::Aside);
            tracker.found.replies.push(span.start);
        }
        Some(pool)
    }

    /// The answers that did not come, and those that came in their place.
    pub fn sides(&self) -> [Vec<&str>; 2] {
        let missing = self.shown.iter().filter(|shown| !shown.has_come);
        [
            missing.flat_map(|shown| shown.text.lines()).collect(),
            self.unexpected.iter().flat_map(|text| text.lines()).collect(),
        ]
    }
}

impl Judge {
    /// Tells whether to look for another answer.
    pub(super) fn pooled_answer(
        &mut self,
        machine: &mut Machine,
        answer: &Answer,
        text: &str,
    ) -> bool {
        let Some(mut pool) = self.pool.take() else { return false };
        let is_set = self.manner.order == AnswerOrder::Set;
        // Equal texts are found first, which spares reading every shown answer for each real one.
        let has_twin =
            pool.shown.iter().any(|shown| shown.text == text && (is_set || !shown.has_come));
        let mut is_expected = false;
        for shown in pool.shown.iter_mut().filter(|shown| !has_twin || shown.text == text) {
            if (is_set || !shown.has_come && !is_expected)
                && self.compare(machine, shown.start, answer, text).is_ok()
            {
                (shown.has_come, is_expected) = (true, true);
            }
        }
        if !is_expected && !pool.is_open {
            pool.unexpected.push(text.to_owned());
        }
        let is_complete = pool.is_open && pool.shown.iter().all(|shown| shown.has_come);
        let goes_on = !is_complete && pool.unexpected.len() < ANSWERS_SHOWN;
        self.pool = Some(pool);
        goes_on
    }

    pub(super) fn finish_pool(&mut self) {
        let Some(pool) = &self.pool else { return };
        let first = pool.shown[0].start;
        match pool.sides().map(|side| side.is_empty()) {
            [true, true] => {}
            [false, true] => self.tracker.differ_at(first, "an answer is missing"),
            [true, false] => self.tracker.differ_at(first, "there is a further answer"),
            [false, false] => self.tracker.differ_at(first, "the answers differ"),
        }
        let last = self.tracker.found.replies.last().copied().unwrap_or(first);
        if self.tracker.next_text().is_some_and(|place| place < last) {
            self.tracker.differ_in_output("some text is missing");
            self.tracker.skip_to(last);
        }
    }
}
