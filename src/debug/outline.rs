//! Builds, shortens and draws an [`Outline`].

use super::instance::short_place;
use crate::source::Place;
use crate::world::debugger::{Line, Outline};

/// The most lines that an explanation has, not counting their notes.
pub const MAX_LINES: usize = 60;
/// What shortening keeps: so many first lines, and so many before and after the deepest.
const KEPT: (usize, usize, usize) = (14, 14, 8);

impl Line {
    pub fn new(text: String) -> Line {
        Line { text, ..Line::default() }
    }

    /// A line with the file and line of a place beside it.
    pub fn placed(text: String, place: Option<Place>) -> Line {
        Line { remark: place.as_ref().map(short_place), place, ..Line::new(text) }
    }
}

impl Outline {
    pub fn leaf(text: String) -> Outline {
        Outline(vec![Line::new(text)])
    }

    pub fn node(root: Line, children: Outline) -> Outline {
        let mut lines = vec![root];
        lines.extend(children.0.into_iter().map(|line| Line { depth: line.depth + 1, ..line }));
        Outline(lines)
    }

    pub fn append(&mut self, mut siblings: Outline) {
        self.0.append(&mut siblings.0);
    }

    fn len(&self) -> usize {
        self.0.len()
    }

    /// Cuts the middle out of a long outline. Its top and its deepest cause stay.
    pub fn shortened(self) -> Outline {
        if self.len() <= MAX_LINES {
            return self;
        }
        let deepest = (0..self.len()).rev().max_by_key(|&index| self.0[index].depth).unwrap_or(0);
        let around = deepest.saturating_sub(KEPT.1)..=deepest + KEPT.2;
        let mut lines: Vec<Line> = Vec::new();
        for (index, line) in self.0.into_iter().enumerate() {
            let is_top = line.depth <= 1 && lines.len() < MAX_LINES - KEPT.1 - KEPT.2 - 3;
            let hidden = line.hidden.max(1);
            match lines.last_mut() {
                _ if line.hidden == 0 && (index < KEPT.0 || is_top || around.contains(&index)) => {
                    lines.push(line);
                }
                Some(gap) if gap.hidden > 0 => gap.hidden += hidden,
                _ => lines.push(Line { depth: line.depth, hidden, ..Line::default() }),
            }
        }
        // Each line goes directly under the nearest of its ancestors that is left.
        let mut ancestors: Vec<usize> = Vec::new();
        for line in &mut lines {
            while ancestors.pop_if(|depth| *depth >= line.depth).is_some() {}
            ancestors.push(line.depth);
            line.depth = ancestors.len() - 1;
        }
        Outline(lines)
    }

    pub fn draw(&self) -> String {
        let mut drawing = String::new();
        for (index, line) in self.0.iter().enumerate() {
            let goes_on = |depth| {
                let next = self.0[index + 1..].iter().find(|later| later.depth <= depth);
                next.is_some_and(|next| next.depth == depth)
            };
            let stems = |levels: std::ops::Range<usize>| -> String {
                levels.map(|depth| if goes_on(depth) { "│  " } else { "   " }).collect()
            };
            drawing += &stems(1..line.depth);
            if line.depth > 0 {
                drawing += if goes_on(line.depth) { "├─ " } else { "└─ " };
            }
            match line.hidden {
                0 => match &line.remark {
                    Some(remark) => drawing += &format!("{}   % {remark}\n", line.text),
                    None => drawing += &format!("{}\n", line.text),
                },
                1 => drawing += "... 1 line left out\n",
                hidden => drawing += &format!("... {hidden} lines left out\n"),
            }
            if let Some(note) = &line.note {
                drawing += &format!("{}{note}\n", stems(1..line.depth + 2));
            }
        }
        drawing
    }
}
