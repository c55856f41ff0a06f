//! A term as it was written, with a span for every subterm.

use super::Span;
use crate::term::{Atom, Cell, Heap, Number};

/// An index into [`Tree::nodes`].
pub type NodeId = usize;

/// What quoted text stands for: the values of the flag `double_quotes`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TextAs {
    Codes,
    Chars,
    Atom,
    String,
}

impl TextAs {
    pub fn named(name: &str) -> Option<TextAs> {
        [TextAs::Codes, TextAs::Chars, TextAs::Atom, TextAs::String]
            .into_iter()
            .find(|kind| kind.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            TextAs::Codes => "codes",
            TextAs::Chars => "chars",
            TextAs::Atom => "atom",
            TextAs::String => "string",
        }
    }

    pub fn build(self, text: &str, heap: &mut Heap) -> Cell {
        match self {
            TextAs::Codes => heap.codes(text),
            TextAs::Chars => heap.chars(text),
            TextAs::Atom => Cell::atom(heap.dialect.atom_spelled(text)),
            TextAs::String => heap.string(text),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Shape {
    /// An index into [`Tree::variables`].
    Variable(usize),
    Atom(Atom),
    Number(Number),
    Text(TextAs, String),
    /// A name and arguments. Operators and list cells are compound terms too.
    Compound(Atom, Vec<NodeId>),
}

#[derive(Clone, Debug)]
pub struct Node {
    pub shape: Shape,
    /// Leaves out any round brackets around the term.
    pub span: Span,
}

/// The nodes are flat, children before parents, so nothing recurses over a deep term.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    /// Each variable's name and how often it appears. Every `_` is a variable of its own.
    pub variables: Vec<(Atom, usize)>,
}

impl Tree {
    pub fn root(&self) -> NodeId {
        self.nodes.len() - 1
    }

    pub fn arguments(&self, node: NodeId) -> &[NodeId] {
        match &self.nodes[node].shape {
            Shape::Compound(_, arguments) => arguments,
            _ => &[],
        }
    }

    /// Builds the term. Also returns a cell for each of [`Tree::variables`].
    pub fn build(&self, heap: &mut Heap) -> (Cell, Vec<Cell>) {
        let variables: Vec<Cell> = self.variables.iter().map(|_| heap.new_variable()).collect();
        let mut built: Vec<Cell> = Vec::with_capacity(self.nodes.len());
        let mut arguments = Vec::new();
        for node in &self.nodes {
            built.push(match &node.shape {
                Shape::Variable(index) => variables[*index],
                Shape::Atom(atom) => Cell::atom(*atom),
                Shape::Number(number) => heap.number(number),
                Shape::Text(kind, text) => kind.build(text, heap),
                Shape::Compound(name, children) => {
                    arguments.clear();
                    arguments.extend(children.iter().map(|&child| built[child]));
                    heap.compound(*name, &arguments)
                }
            });
        }
        (built[self.root()], variables)
    }

    /// Builds the term. Also returns the variables other than `_`, with their names.
    pub fn build_named(&self, heap: &mut Heap) -> (Cell, Vec<(Atom, Cell)>) {
        let (term, cells) = self.build(heap);
        let named = self.variables.iter().map(|variable| variable.0).zip(cells);
        (term, named.filter(|(name, _)| name.text() != "_").collect())
    }
}
