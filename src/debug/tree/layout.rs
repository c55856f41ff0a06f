//! Places the nodes of a search tree, in columns of characters and in levels.
//!
//! A node stands centred under its edge, whose label is to the right of it. Subtrees are pushed
//! together until their outlines would touch, and a parent is centred over its children.

use textwrap::core::display_width;

use crate::world::debugger::{NodeKind, SearchTree};

/// The widths at which a node's goals and an edge's bindings go on to another line.
const NODE_WIDTH: usize = 36;
const LABEL_WIDTH: usize = 14;
/// The columns between neighbours, and between an edge and its label.
const GAP: i64 = 3;
pub const LABEL_OFFSET: i64 = 2;

pub struct Placed {
    /// The column of its centre.
    pub column: i64,
    pub level: usize,
    pub lines: Vec<String>,
    pub label: Vec<String>,
    pub children: Vec<usize>,
}

pub struct Layout {
    /// One for each node of the tree.
    pub nodes: Vec<Placed>,
    pub width: usize,
    /// For each level, the most lines that a label has, and that a node has.
    pub heights: Vec<(usize, usize)>,
}

pub fn widest(lines: &[String]) -> i64 {
    lines.iter().map(|line| display_width(line)).max().unwrap_or(0) as i64
}

/// Puts as many items on each line as fit. An item is never split.
fn packed(items: impl Iterator<Item = String>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items.filter(|item| !item.is_empty()) {
        match lines.last_mut() {
            Some(line) if display_width(line) + display_width(&item) < width => {
                *line = format!("{line} {item}");
            }
            _ => lines.push(item),
        }
    }
    lines
}

impl Layout {
    pub fn of(tree: &SearchTree) -> Layout {
        let mut nodes: Vec<Placed> = Vec::new();
        let mut heights: Vec<(usize, usize)> = Vec::new();
        for (index, node) in tree.nodes.iter().enumerate() {
            let level = node.parent.map_or(0, |parent| nodes[parent].level + 1);
            node.parent.into_iter().for_each(|parent| nodes[parent].children.push(index));
            let lines = packed(node.goals.iter().cloned(), NODE_WIDTH);
            let label =
                packed([&node.edge].into_iter().chain(&node.bindings).cloned(), LABEL_WIDTH);
            heights.resize(heights.len().max(level + 1), (0, 0));
            heights[level] = (heights[level].0.max(label.len()), heights[level].1.max(lines.len()));
            nodes.push(Placed { column: 0, level, lines, label, children: Vec::new() });
        }
        // A cut can prune a node's later branches before its current one has been drawn.
        let rank = |&child: &usize| usize::from(tree.nodes[child].kind == NodeKind::Pruned);
        nodes.iter_mut().for_each(|node| node.children.sort_by_cached_key(rank));
        let outline = push_together(&mut nodes);
        let left = outline.iter().map(|extent| extent.0).min().unwrap_or(0);
        let right = outline.iter().map(|extent| extent.1).max().unwrap_or(0);
        for (index, node) in tree.nodes.iter().enumerate() {
            nodes[index].column += node.parent.map_or(-left, |parent| nodes[parent].column);
        }
        Layout { nodes, width: (right - left) as usize, heights }
    }
}

/// Gives each node its column relative to its parent. Returns the outline of the whole: for each
/// level, the first column that it takes and the one after its last.
fn push_together(nodes: &mut [Placed]) -> Vec<(i64, i64)> {
    let mut outlines: Vec<Vec<(i64, i64)>> = vec![Vec::new(); nodes.len()];
    // Children come after their parents, so this order meets them first.
    for index in (0..nodes.len()).rev() {
        let children = nodes[index].children.clone();
        let mut below: Vec<(i64, i64)> = Vec::new();
        let mut shift = 0;
        for &child in &children {
            let outline = std::mem::take(&mut outlines[child]);
            let needed = below.iter().zip(&outline).map(|(left, right)| left.1 + GAP - right.0);
            shift = needed.max().unwrap_or(0);
            nodes[child].column = shift;
            for (level, (from, to)) in outline.into_iter().enumerate() {
                match below.get_mut(level) {
                    Some(extent) => extent.1 = to + shift,
                    None => below.push((from + shift, to + shift)),
                }
            }
        }
        let centre = shift / 2;
        children.iter().for_each(|&child| nodes[child].column -= centre);
        let (width, label) = (widest(&nodes[index].lines), widest(&nodes[index].label));
        let own = (-(width / 2), (width - width / 2).max(LABEL_OFFSET + label));
        let below = below.into_iter().map(|(from, to)| (from - centre, to - centre));
        outlines[index] = [own].into_iter().chain(below).collect();
    }
    outlines.into_iter().next().unwrap_or_default()
}
