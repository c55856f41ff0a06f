//! Proofs and search trees, as the page draws them.

use serde::Serialize;

use super::places::Range;
use super::screen::Shown;
use crate::source::Place;
use crate::world::debugger::{Line, Node, Picture};

/// The text that a line or a node is about.
#[derive(Serialize)]
pub struct Excerpt {
    #[serde(flatten)]
    range: Range,
    line: usize,
    text: String,
}

#[derive(Serialize)]
pub struct OutlineLine<'a> {
    depth: usize,
    text: &'a str,
    remark: Option<&'a str>,
    note: Option<&'a str>,
    hidden: usize,
    source: Option<Excerpt>,
}

#[derive(Serialize)]
pub struct TreeNode {
    goals: String,
    bindings: String,
    source: Option<Excerpt>,
}

impl From<&Place> for Excerpt {
    fn from(place: &Place) -> Excerpt {
        let (line, text) = (place.file.line_at(place.span.start), place.span.of(&place.file.text));
        Excerpt { range: place.into(), line, text: text.into() }
    }
}

impl<'a> From<&'a Line> for OutlineLine<'a> {
    fn from(line: &'a Line) -> OutlineLine<'a> {
        OutlineLine {
            depth: line.depth,
            text: &line.text,
            remark: line.remark.as_deref(),
            note: line.note.as_deref(),
            hidden: line.hidden,
            source: line.place.as_ref().map(Excerpt::from),
        }
    }
}

impl From<&Node> for TreeNode {
    fn from(node: &Node) -> TreeNode {
        let source = node.clause.as_ref().map(Excerpt::from);
        TreeNode { goals: node.goals.join(" "), bindings: node.bindings.join(" "), source }
    }
}

impl<'a> From<&'a Picture> for Shown<'a> {
    fn from(picture: &'a Picture) -> Shown<'a> {
        match picture {
            Picture::Outline(outline) => {
                Shown::Outline { lines: outline.0.iter().map(OutlineLine::from).collect() }
            }
            Picture::SearchTree(tree) => Shown::SearchTree {
                svg: tree.svg(),
                nodes: tree.nodes.iter().map(TreeNode::from).collect(),
            },
        }
    }
}
