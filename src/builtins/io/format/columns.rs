//! Column stops: `~t` marks where padding may go, and `~|` or `~+` puts it there.

use crate::streams::Position;

const DEFAULT_WIDTH: usize = 8;

pub struct Page {
    text: String,
    position: Position,
    /// The column of the previous stop.
    stop: usize,
    /// Places in `text` since that stop, each with its fill character.
    fills: Vec<(usize, char)>,
}

impl Page {
    pub fn new(column: usize) -> Page {
        let position = Position { column, ..Position::default() };
        Page { text: String::new(), position, stop: 0, fills: Vec::new() }
    }

    pub fn column(&self) -> usize {
        self.position.column
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.position.advance(text);
    }

    /// A character of the format itself, where SWI-Prolog counts a tab one column short.
    pub fn push_literal(&mut self, character: char) {
        let before = self.column();
        self.push(character.encode_utf8(&mut [0; 4]));
        if character == '\t' {
            self.position.column = (before + 1) | 7;
        }
    }

    /// With `wraps`, text that has passed the stop is followed by a new line.
    pub fn lay_out(&mut self, letter: char, count: Option<usize>, wraps: bool) {
        match letter {
            't' => {
                let fill = count.and_then(|code| char::from_u32(code as u32));
                self.fills.push((self.text.len(), fill.unwrap_or(' ')));
            }
            '|' => self.pad_to(count.unwrap_or(self.column()), wraps),
            _ => self.pad_to(self.stop + count.unwrap_or(DEFAULT_WIDTH), wraps),
        }
    }

    fn pad_to(&mut self, column: usize, wraps: bool) {
        if wraps && self.column() > column {
            self.push("\n");
            let fill = self.fills.last().map_or(' ', |last| last.1);
            self.fills = vec![(self.text.len(), fill)];
        }
        let padding = column.saturating_sub(self.column());
        if self.fills.is_empty() {
            self.fills.push((self.text.len(), ' '));
        }
        let (count, first) = (self.fills.len(), self.fills[0].0);
        let shares = shares(padding, count);
        let cell = self.text.split_off(first);
        let mut copied = 0;
        for ((place, fill), share) in self.fills.drain(..).zip(shares) {
            self.text.push_str(&cell[copied..place - first]);
            self.text.extend(std::iter::repeat_n(fill, share));
            copied = place - first;
        }
        self.text.push_str(&cell[copied..]);
        // Text that overran the stop pushes the later columns along, and they keep their widths.
        (self.position.column, self.stop) = (column, column);
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// Shares padding evenly. What is left over goes to the middle fill, and then outwards from it
/// in the steps that SWI-Prolog takes: one to the right, two to the left, three to the right.
fn shares(padding: usize, count: usize) -> Vec<usize> {
    let middle = count / 2;
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by_cached_key(|&index| {
        let distance = index.abs_diff(middle);
        if (distance % 2 == 1) == (index > middle) { distance } else { count + distance }
    });
    let mut shares = vec![padding / count; count];
    order[..padding % count].iter().for_each(|&index| shares[index] += 1);
    shares
}
