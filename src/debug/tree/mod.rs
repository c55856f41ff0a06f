//! Takes the nodes that `library/search_tree.pl` has found, and draws them as text or as SVG.

mod layout;
mod svg;
mod text;

use super::instance::{line_of, quote, short_place};
use super::wording::{show, strings};
use crate::diagnostics::printable;
use crate::source::{Parsed, Source};
use crate::term::{Atom, Cell, Error, Fallible};
use crate::world::debugger::{Node, NodeKind, Picture, SearchTree};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$show_search_tree(+Nodes, +Notes)", "Draws a list of node(Parent, Kind, Goals, Edge, Bindings).", show_tree),
    det("$search_tree_svg(+Nodes, +Notes, -Text)", "Text is the picture of those nodes.", tree_svg),
];

/// The lines beside the clauses stand in one column, unless a clause is wider than this.
const ALIGNED: usize = 64;

fn show_tree(machine: &mut Machine, &[nodes, notes, ..]: &Arguments) -> Fallible<bool> {
    let tree = read(machine, nodes, notes).ok_or(Error::Type("search_tree", nodes))?;
    show(machine, Picture::SearchTree(tree))
}

fn tree_svg(machine: &mut Machine, &[nodes, notes, text, ..]: &Arguments) -> Fallible<bool> {
    let tree = read(machine, nodes, notes).ok_or(Error::Type("search_tree", nodes))?;
    let picture = machine.heap.string(&tree.svg());
    machine.unify(text, picture)
}

/// A node's parent is its position in the list. Its edge is a clause's source, or else some words.
fn read(machine: &Machine, nodes: Cell, notes: Cell) -> Option<SearchTree> {
    let (heap, files) = (&machine.heap, &machine.world.files);
    let nodes = heap.list_items(nodes).0.into_iter();
    let nodes: Vec<[Cell; 5]> =
        nodes.map(|node| heap.unwrap(node, Atom::new("node"))).collect::<Option<_>>()?;
    // The clauses are numbered in the order of the program.
    let mut used: Vec<Source> =
        nodes.iter().filter_map(|node| Source::from_term(heap, node[3])).collect();
    used.sort_by_cached_key(|source| source.offset as usize);
    used.sort_by_cached_key(|source| source.file as usize);
    used.dedup();
    let clauses: Vec<_> = used.iter().map(|source| source.read(files)).collect::<Option<_>>()?;
    let texts = |list| strings(machine, list).iter().map(|text| printable(text)).collect();
    let node = |[parent, kind, goals, edge, bindings]: [Cell; 5]| {
        let source = Source::from_term(heap, edge);
        let index = used.iter().position(|&known| Some(known) == source);
        Some(Node {
            parent: parent.as_small().map(|parent| parent as usize),
            kind: NodeKind::named(kind.as_atom()?.text())?,
            goals: texts(goals),
            edge: index.map(|index| format!("({})", index + 1)).or(heap.as_string(edge))?,
            bindings: texts(bindings),
            clause: index.map(|index| clauses[index].root().place()),
        })
    };
    let is_one_file = used.iter().all(|source| source.file == used[0].file);
    let quoted =
        |(clause, number): (&Parsed, usize)| format!("({number}) {}.", quote(clause.root()));
    let quoted: Vec<String> = clauses.iter().zip(1..).map(quoted).collect();
    let column =
        quoted.iter().map(|text| text.chars().count()).filter(|&width| width <= ALIGNED).max();
    let legend = clauses.iter().zip(quoted).map(|(clause, text)| {
        let (place, column) = (clause.root().place(), column.unwrap_or(0));
        let at =
            if is_one_file { format!("line {}", line_of(&place)) } else { short_place(&place) };
        printable(&format!("{text:column$}   % {at}"))
    });
    Some(SearchTree {
        legend: legend.chain(strings(machine, notes)).collect(),
        nodes: nodes.into_iter().map(node).collect::<Option<_>>()?,
    })
}

impl NodeKind {
    fn named(name: &str) -> Option<NodeKind> {
        use NodeKind::*;
        [Goals, Success, Failure, Error, Pruned, CutOff]
            .into_iter()
            .find(|kind| kind.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            NodeKind::Goals => "goals",
            NodeKind::Success => "success",
            NodeKind::Failure => "failure",
            NodeKind::Error => "error",
            NodeKind::Pruned => "pruned",
            NodeKind::CutOff => "cut_off",
        }
    }
}
