//! Draws a search tree with characters: from the top down if it fits, and else as an outline.

use textwrap::core::display_width;

use super::layout::{LABEL_OFFSET, Layout};
use crate::debug::outline::wrapping;
use crate::world::debugger::{Line, Outline, SearchTree};

/// Lines that are filled from left to right.
#[derive(Default)]
struct Canvas(Vec<String>);

impl Canvas {
    fn put(&mut self, row: usize, column: i64, text: &str) {
        self.0.resize(self.0.len().max(row + 1), String::new());
        let padding = (column as usize).saturating_sub(display_width(&self.0[row]));
        self.0[row] += &(" ".repeat(padding) + text);
    }
}

impl SearchTree {
    pub fn draw(&self, width: usize) -> String {
        let layout = Layout::of(self);
        let mut drawing = if layout.width <= width {
            from_the_top(&layout)
        } else {
            self.outline(&layout).draw(width)
        };
        if !self.legend.is_empty() {
            drawing.push('\n');
        }
        for line in &self.legend {
            drawing += &(textwrap::fill(line, wrapping(width).subsequent_indent("    ")) + "\n");
        }
        drawing
    }

    fn outline(&self, layout: &Layout) -> Outline {
        let lines = depth_first(layout).into_iter().map(|index| {
            let node = &self.nodes[index];
            let label = format!("{} {}", node.edge, node.bindings.join(" "));
            let text = match label.trim() {
                "" => node.goals.join(" "),
                label => format!("{label}:  {}", node.goals.join(" ")),
            };
            Line { depth: layout.nodes[index].level, ..Line::new(text) }
        });
        Outline(lines.collect())
    }
}

/// The nodes, each before its children, and those from left to right.
fn depth_first(layout: &Layout) -> Vec<usize> {
    let (mut order, mut pending) = (Vec::new(), vec![0]);
    while let Some(index) = pending.pop() {
        order.push(index);
        pending.extend(layout.nodes[index].children.iter().rev());
    }
    order
}

fn from_the_top(layout: &Layout) -> String {
    // A level has a row for the forks above it, if there are any, then its labels and its nodes.
    let mut has_forks = vec![false; layout.heights.len() + 1];
    layout.nodes.iter().for_each(|node| has_forks[node.level + 1] |= node.children.len() > 1);
    let (mut rows, mut next) = (Vec::new(), 0);
    for (level, &(labels, lines)) in layout.heights.iter().enumerate() {
        let label_row = next + usize::from(has_forks[level]);
        let node_row = label_row + labels.max(usize::from(level > 0));
        next = node_row + lines;
        rows.push((label_row, node_row, next));
    }
    let mut canvas = Canvas::default();
    for node in depth_first(layout).into_iter().map(|index| &layout.nodes[index]) {
        let (label_row, node_row, end) = rows[node.level];
        for row in label_row..node_row {
            canvas.put(row, node.column, "│");
            if let Some(line) = node.label.get(row - label_row) {
                canvas.put(row, node.column + LABEL_OFFSET, line);
            }
        }
        for (row, line) in (node_row..).zip(&node.lines) {
            canvas.put(row, node.column - display_width(line) as i64 / 2, line);
        }
        let columns: Vec<i64> = node.children.iter().map(|&at| layout.nodes[at].column).collect();
        let Some(&first) = columns.first() else { continue };
        (node_row + node.lines.len()..end).for_each(|row| canvas.put(row, node.column, "│"));
        if has_forks[node.level + 1] {
            canvas.put(end, first, &fork(node.column, &columns));
        }
    }
    canvas.0.join("\n") + "\n"
}

/// The line that joins a parent to its children.
fn fork(parent: i64, children: &[i64]) -> String {
    let (first, last) = (children[0], children[children.len() - 1]);
    let piece = |column| match (column == parent, children.contains(&column)) {
        _ if first == last => '│',
        _ if column == first => '┌',
        _ if column == last => '┐',
        (true, true) => '┼',
        (true, false) => '┴',
        (false, true) => '┬',
        (false, false) => '─',
    };
    (first..=last).map(piece).collect()
}
