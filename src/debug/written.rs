//! A running clause beside its source text: the user's variable names, and each goal's line.

use std::ops::ControlFlow;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::source::{Source, SourceFile};
use crate::syntax::{Ending, NodeId, Shape, Span, Tree, WriteOptions, read_term};
use crate::term::{Atom, Cell, atoms};
use crate::world::Machine;

/// How deep a term is written, and the most characters that it may take.
const MAX_DEPTH: usize = 12;
const MAX_WIDTH: usize = 160;
/// How much of each argument is searched for variables, which is more than is ever written.
const MAX_SEARCHED: usize = 300;

/// A clause as it stands in its file.
pub struct Text {
    file: Rc<SourceFile>,
    tree: Tree,
    start: usize,
    line: usize,
}

/// The clauses that have been read again during one `why/1`.
#[derive(Default)]
pub struct Texts(FxHashMap<(u32, u32), Option<Rc<Text>>>);

impl Text {
    pub fn read(machine: &mut Machine, source: Source) -> Option<Rc<Text>> {
        let key = (source.file, source.offset);
        if let Some(known) = machine.state::<Texts>().0.get(&key) {
            return known.clone();
        }
        let (file, start) =
            (machine.world.files.get(source.file as usize)?.clone(), key.1 as usize);
        let read = read_term(&file.text, start, &machine.world.syntax, Ending::FullStop)?;
        let line = file.line_at(start);
        let text = read.result.ok().map(|tree| Rc::new(Text { file, tree, start, line }));
        machine.state::<Texts>().0.insert(key, text.clone());
        text
    }

    /// The file's name, without its folder, and the clause's line.
    pub fn place(&self) -> String {
        self.place_of(self.start)
    }

    fn place_of(&self, offset: usize) -> String {
        let name = self.file.name.rsplit(['/', '\\']).next().unwrap_or_default();
        format!("{name}:{}", self.line_of(offset))
    }

    fn line_of(&self, offset: usize) -> usize {
        self.line + self.file.text[self.start..offset].matches('\n').count()
    }

    fn quote(&self, span: Span) -> String {
        clipped(span.of(&self.file.text).split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// The head and the body, if any. A grammar rule has neither in the form that runs.
    fn parts(&self) -> Option<(NodeId, Option<NodeId>)> {
        let root = self.tree.root();
        match (&self.tree.nodes[root].shape, self.tree.arguments(root)) {
            (Shape::Compound(atoms::NECK, _), &[head, body]) => Some((head, Some(body))),
            (Shape::Compound(name, _), [_, _]) if name.text() == "-->" => None,
            _ => Some((root, None)),
        }
    }

    pub fn head(&self) -> Option<String> {
        Some(self.quote(self.tree.nodes[self.parts()?.0].span))
    }
}

/// One use of a clause. It knows nothing if the clause was asserted, or is the library's.
#[derive(Default)]
pub struct Instance {
    text: Option<Rc<Text>>,
    /// Each named variable and its value, in the order of the text.
    variables: Vec<(Atom, Cell)>,
    /// The subterms of the body, and where each is written.
    spans: Vec<(Cell, Span)>,
}

impl Instance {
    /// Reads `clause(Head, Body, Source)`.
    pub fn of(machine: &mut Machine, clause: Cell) -> Instance {
        let mut instance = Instance::default();
        let Some([head, body, source]) = machine.heap.unwrap(clause, Atom::new("clause")) else {
            return instance;
        };
        let source = Source::from_term(&machine.heap, source);
        instance.text = source.and_then(|source| Text::read(machine, source));
        if let Some(text) = instance.text.clone()
            && let Some((head_node, body_node)) = text.parts()
        {
            instance.pair(machine, &text.tree, head_node, head);
            instance.spans.clear();
            body_node.into_iter().for_each(|node| instance.pair(machine, &text.tree, node, body));
        }
        instance
    }

    /// Walks the text and the term side by side.
    fn pair(&mut self, machine: &Machine, tree: &Tree, root: NodeId, term: Cell) {
        let mut pending = vec![(root, term)];
        while let Some((node, term)) = pending.pop() {
            let functor = machine.heap.functor(term);
            match &tree.nodes[node].shape {
                Shape::Variable(index) => {
                    let name = tree.variables[*index].0;
                    if !name.text().starts_with('_')
                        && self.variables.iter().all(|known| known.0 != name)
                    {
                        self.variables.push((name, term));
                    }
                    continue;
                }
                Shape::Compound(name, nodes)
                    if functor.is_some_and(|f| (f.name(), f.arity()) == (*name, nodes.len())) =>
                {
                    let argument = |index| (nodes[index], machine.heap.argument(term, index));
                    pending.extend((0..nodes.len()).rev().map(argument));
                }
                _ => {}
            }
            self.spans.push((term, tree.nodes[node].span));
        }
    }

    pub fn place(&self) -> Option<String> {
        self.text.as_ref().map(|text| text.place())
    }

    fn span_of(&self, goal: Cell) -> Option<(&Text, Span)> {
        Some((self.text.as_deref()?, self.spans.iter().find(|entry| entry.0 == goal)?.1))
    }

    /// The file and line of one of the body's goals.
    pub fn place_of(&self, goal: Cell) -> Option<String> {
        self.span_of(goal).map(|(text, span)| text.place_of(span.start))
    }

    /// The line of one of the body's goals, and the goal as the user wrote it.
    pub fn quote(&self, goal: Cell) -> Option<String> {
        let (text, span) = self.span_of(goal)?;
        Some(format!("line {}: {}", text.line_of(span.start), text.quote(span)))
    }

    /// `with X = 1, Y = 2`, for the variables that have values.
    pub fn bindings(&self, machine: &mut Machine) -> Option<String> {
        let bound = self.variables.iter().filter(|variable| !variable.1.is_variable());
        let equations: Vec<String> = bound
            .map(|&(name, value)| format!("{} = {}", name.text(), self.write(machine, value, 699)))
            .collect();
        (!equations.is_empty()).then(|| format!("with {}", equations.join(", ")))
    }

    /// A term with this clause's names for its variables, and `_` for any others.
    pub fn show(&self, machine: &mut Machine, term: Cell) -> String {
        self.write(machine, term, 999)
    }

    fn write(&self, machine: &mut Machine, term: Cell, priority: u16) -> String {
        let mut options = WriteOptions { max_depth: MAX_DEPTH, priority, ..WriteOptions::spaced() };
        let arguments = term.is_compound().then(|| machine.heap.arguments(term));
        for part in arguments.into_iter().flatten().take(MAX_SEARCHED).chain([term]) {
            let mut searched = 0;
            machine.heap.walk(part, |cell| {
                if cell.is_variable() {
                    options.variable_names.insert(cell, "_".into());
                }
                searched += 1;
                if searched < MAX_SEARCHED {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
        }
        let names = self.variables.iter().rev().map(|&(name, value)| (value, name.text().into()));
        options.variable_names.extend(names);
        clipped(machine.show(term, &options))
    }
}

fn clipped(text: String) -> String {
    match text.char_indices().nth(MAX_WIDTH) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}
