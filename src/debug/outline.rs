//! Builds, shortens and draws an [`Outline`].

use textwrap::{Options, WordSplitter};

use super::instance::short_place;
use crate::source::Place;
use crate::world::debugger::{Line, Outline};

/// The most lines that an explanation has, not counting their notes.
pub const MAX_LINES: usize = 60;
/// The room that indentation always leaves for a line's text.
const MIN_TEXT_WIDTH: usize = 46;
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

    /// Long lines are wrapped. Where the tree gets too deep for the width, it starts again at the
    /// left, with the number of levels that are not drawn before each line.
    pub fn draw(&self, width: usize) -> String {
        let levels = (width.saturating_sub(MIN_TEXT_WIDTH) / 3).max(2);
        // Whether a later line has the same parent, and then the same for each open level.
        let mut has_next = vec![false; self.len()];
        let mut open: Vec<bool> = Vec::new();
        for (index, line) in self.0.iter().enumerate().rev() {
            open.resize(line.depth + 1, false);
            has_next[index] = std::mem::replace(&mut open[line.depth], true);
        }
        let mut drawing = String::new();
        for (index, line) in self.0.iter().enumerate() {
            open.resize(line.depth + 1, false);
            open[line.depth] = has_next[index];
            let stem = |goes_on: bool| if goes_on { "│  " } else { "   " };
            let skipped = line.depth.saturating_sub(1) / levels * levels;
            let mut above = if skipped > 0 { format!("+{skipped} ") } else { String::new() };
            above.extend((skipped + 1..line.depth).map(|depth| stem(open[depth])));
            let (branch, beside) = match (line.depth, has_next[index]) {
                (0, _) => ("", ""),
                (_, true) => ("├─ ", stem(true)),
                (_, false) => ("└─ ", stem(false)),
            };
            let has_children = self.0.get(index + 1).is_some_and(|next| next.depth > line.depth);
            let (first, under) = (above.clone() + branch, above + beside + stem(has_children));
            let text = match (line.hidden, &line.remark) {
                (0, Some(remark)) => format!("{}   % {remark}", line.text),
                (0, None) => line.text.clone(),
                (1, _) => "... 1 line left out".into(),
                (hidden, _) => format!("... {hidden} lines left out"),
            };
            let further = format!("{under}  ");
            for (text, start) in [(&text, &first)].into_iter().chain(line.note.iter().zip([&under]))
            {
                let options = wrapping(width).initial_indent(start).subsequent_indent(&further);
                drawing += &(textwrap::fill(text, options) + "\n");
            }
        }
        drawing
    }
}

/// Breaks lines at spaces, and never at a minus sign.
pub fn wrapping<'a>(width: usize) -> Options<'a> {
    Options::new(width).word_splitter(WordSplitter::NoHyphenation)
}
