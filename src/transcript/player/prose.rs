//! Tells a remark under a query from output that the query should have printed.

use super::{End, Player};
use crate::transcript::body::Row;
use crate::transcript::chatter::Kind;
use crate::transcript::cursor::reply_at;
use crate::transcript::shown::{is_sentence, is_spoilt_answer};
use crate::world::Machine;

/// Words by which people speak of a query, and programs seldom do.
const COMMENTARY: &str = "above below binds checks computes example expect finds gives note \
    predicate prints query returns should shows succeeds test these this todo try would yields";

impl Player {
    /// Whether nothing that follows the query can be taken for its answer or its output.
    pub(super) fn shows_only_prose(&self, machine: &Machine, end: &End) -> bool {
        let (cursor, body) = (&self.cursor, &self.cursor.body);
        if body.last_text.is_none() || body.last_answer.is_some() {
            return body.last_text.is_none();
        }
        let first = body.lines_from(0).find(|line| line.1 == Kind::Text);
        let line = first.map_or("", |line| body.line_from(line.0).trim_start());
        if is_spoilt_answer(line) {
            return false;
        }
        if body.rows.get(1).is_some_and(|row| row.is_gap) {
            return cursor.lines_matched == 0;
        }
        // Outside comments, all text is dialogue unless it plainly stands in for the bindings.
        let stands_for_bindings = !body.variables.is_empty()
            && matches!(end, End::Finished)
            && !self.manner.is_marking
            && is_commentary(line);
        cursor.lines_printed == 0
            && (body.in_comment || stands_for_bindings)
            && !starts_a_quotation(machine, line)
    }

    /// An answer that follows the text at `place`, and so shows that text to be no closing remark.
    /// It does not count after what may be a query with no prompt, or in a comment's next paragraph.
    pub(super) fn answer_after_text(&self, place: usize) -> Option<usize> {
        let body = &self.cursor.body;
        let is_related = |row: &&Row| {
            let line = body.line_from(row.at.start.max(place));
            !(line.contains("?-") || line.ends_with(").") || body.in_comment && line.is_empty())
        };
        let is_in_paragraph = body.row_index(place) <= body.row_index(self.cursor.at) + 1;
        let rows = body.rows[body.row_index(place)..].iter().take_while(is_related).skip(1);
        let mut replies = rows
            .filter(|row| row.kind == Kind::Text)
            .filter_map(|row| reply_at(body, row.at.start));
        replies
            .find(|&start| !is_sentence(&body.text[start..]))
            .filter(|_| is_in_paragraph || !body.in_comment)
    }
}

fn is_commentary(line: &str) -> bool {
    let is_listed =
        |word: &str| COMMENTARY.split(' ').any(|known| known.eq_ignore_ascii_case(word));
    line.starts_with(['(', '#'])
        || line.starts_with("...")
        || line.split(|next: char| !next.is_alphabetic()).any(is_listed)
}

/// Whether a loaded program has text in quotes that starts with the first two words of the line,
/// or with the first and then a `format/2` directive. Then the line is output that went missing.
fn starts_a_quotation(machine: &Machine, line: &str) -> bool {
    let mut words = line.split(' ');
    let Some((first, second)) = words.next().zip(words.next()) else { return false };
    let starts =
        ['\'', '"'].map(|quote| [second, "~"].map(|next| format!("{quote}{first} {next}")));
    let is_quoted =
        |start: &String| machine.world.files.iter().any(|file| file.text.contains(start));
    starts.as_flattened().iter().any(is_quoted)
}
