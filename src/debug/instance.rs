//! A running clause beside its source text: the user's variable names, and each goal's span.

use std::ops::ControlFlow;

use crate::source::{Parsed, Place, Source, Written};
use crate::syntax::{Fixity, WriteOptions};
use crate::term::{Atom, Cell, Heap, atoms};
use crate::world::Machine;

/// How deep a term is written, and the most characters that it may take.
const MAX_DEPTH: usize = 12;
const MAX_WIDTH: usize = 160;
/// For how many variables of a constraint the domain is shown.
const MAX_DOMAINS: usize = 10;
/// How many operators inside each other get spaces around them.
pub const SPACED_LEVELS: usize = 8;
/// How much of each argument is searched for variables, which is more than is ever written.
const MAX_SEARCHED: usize = 300;

/// One use of a clause. It knows nothing if the clause was asserted, or is the library's.
#[derive(Default)]
pub struct Instance {
    text: Option<Parsed>,
    /// Each named variable and its value, in the order of the text.
    pub variables: Vec<(Atom, Cell)>,
    /// The goal that is running, as argument positions from 0.
    path: Vec<usize>,
}

impl Instance {
    /// Reads the solver's `clause(Head, Body, Source)`.
    pub fn of(machine: &Machine, clause: Cell) -> Instance {
        let heap = &machine.heap;
        let Some([head, body, source]) = heap.unwrap(clause, Atom::new("clause")) else {
            return Instance::default();
        };
        let text = Source::from_term(heap, source).and_then(|at| at.read(&machine.world.files));
        let mut variables = Vec::new();
        if let Some(root) = text.as_ref().map(Parsed::root) {
            root.head().into_iter().for_each(|part| pair(heap, part, head, &mut variables));
            root.body().into_iter().for_each(|part| pair(heap, part, body, &mut variables));
        }
        Instance { text, variables, path: Vec::new() }
    }

    /// Reads the solver's `site(Clause, Path, Rest)`.
    pub fn at(machine: &Machine, site: Cell) -> Instance {
        let Some([clause, path, _]) = machine.heap.unwrap(site, Atom::new("site")) else {
            return Instance::default();
        };
        let path = machine.heap.list_items(path).0.into_iter().rev();
        let path = path.map(|position| position.as_count().saturating_sub(1)).collect();
        Instance { path, ..Instance::of(machine, clause) }
    }

    /// A clause of compiled code, at the goal that it had reached.
    pub fn reached(machine: &Machine, source: Source, path: Vec<usize>) -> Instance {
        Instance { text: source.read(&machine.world.files), variables: Vec::new(), path }
    }

    pub fn head(&self) -> Option<Written<'_>> {
        self.text.as_ref()?.root().head()
    }

    /// The goal at the site, as near as the text has it. A fact, or the path `[1]`, gives the head.
    pub fn goal(&self) -> Option<Written<'_>> {
        let root = self.text.as_ref()?.root();
        let (Some(mut goal), Some((1, path))) = (root.body(), self.path.split_first()) else {
            return self.head();
        };
        // Translating a grammar rule keeps only its control constructs, and what is in braces.
        let mut is_translated = root.is_grammar_rule();
        for &position in path {
            let is_control = matches!(goal.key().0, "," | ";" | "|" | "->" | "*->" | "{}");
            if position >= goal.arguments().len() || is_translated && !is_control {
                break;
            }
            is_translated &= goal.key() != ("{}", 1);
            goal = goal.argument(position);
        }
        Some(goal)
    }

    /// `with X = 1, Y = 2`, for the variables that have values.
    pub fn bindings(&self, machine: &mut Machine) -> Option<String> {
        let bound = self.variables.iter().filter(|variable| !variable.1.is_variable());
        let equations: Vec<String> = bound
            .map(|&(name, value)| format!("{name} = {}", self.write(machine, value, 699)))
            .collect();
        (!equations.is_empty()).then(|| format!("with {}", equations.join(", ")))
    }

    /// `with X in 1..3`, for a list of `Variable-Domain`.
    pub fn domains(&self, machine: &mut Machine, domains: Cell) -> Option<String> {
        let all = machine.heap.list_items(domains).0;
        let domain = |&pair: &Cell| {
            let sides = [0, 1].map(|side| machine.heap.argument(pair, side));
            sides.map(|side| self.write(machine, side, 699)).join(" in ")
        };
        let shown: Vec<String> = all.iter().take(MAX_DOMAINS).map(domain).collect();
        let more = if all.len() > MAX_DOMAINS { ", ..." } else { "" };
        (!all.is_empty()).then(|| format!("with {}{more}", shown.join(", ")))
    }

    /// A term with this clause's names for its variables, and `_` for any others.
    pub fn show(&self, machine: &mut Machine, term: Cell) -> String {
        self.write(machine, term, 999)
    }

    fn write(&self, machine: &mut Machine, term: Cell, priority: u16) -> String {
        let names = self.variables.iter().map(|&(name, value)| (value, name.text().into()));
        write_with_names(machine, term, priority, names.collect())
    }
}

/// Walks the text and the term side by side. A nonterminal has two arguments more than its text.
fn pair(heap: &Heap, text: Written, term: Cell, variables: &mut Vec<(Atom, Cell)>) {
    let is_grammar = text.root().is_grammar_rule();
    let mut pending = vec![(text, term)];
    while let Some((text, term)) = pending.pop() {
        let (name, arity) = heap.functor(term).map_or(("", 0), |f| (f.name().text(), f.arity()));
        if let Some(index) = text.variable() {
            let name = text.tree.variables[index].0;
            if !name.text().starts_with('_') && variables.iter().all(|known| known.0 != name) {
                variables.push((name, term));
            }
        } else if is_grammar && text.key() == ("{}", 1) && (name, arity) == (",", 2) {
            pending.push((text.argument(0), heap.argument(term, 0)));
        } else if is_grammar && text.is_list_cell() && (name, arity) == ("=", 2) {
            pending.push((text, heap.argument(term, 1)));
        } else if text.key().0 == name
            && (text.key().1 == arity || is_grammar && text.key().1 + 2 == arity)
        {
            let arguments = text.arguments().enumerate().rev();
            pending.extend(arguments.map(|(index, part)| (part, heap.argument(term, index))));
        }
    }
}

/// A term cut to a readable length. A variable gets the first of its names, or else `_`.
fn write_with_names(
    machine: &mut Machine,
    term: Cell,
    priority: u16,
    names: Vec<(Cell, String)>,
) -> String {
    let mut options = WriteOptions { max_depth: MAX_DEPTH, priority, ..WriteOptions::spaced() };
    let arguments = term.is_compound().then(|| machine.heap.arguments(term));
    for part in arguments.into_iter().flatten().take(MAX_SEARCHED).chain([term]) {
        let mut searched = 0;
        machine.heap.walk(part, |cell| {
            if cell.is_variable() {
                options.variable_names.insert(cell, "_".into());
            }
            searched += 1;
            if searched < MAX_SEARCHED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }
    options.variable_names.extend(names.into_iter().rev());
    clipped(machine.show(term, &options))
}

/// As [`write_with_names`], with the spaces that people put around `:-`, `;`, `=` and their like.
pub fn write_spaced(
    machine: &mut Machine,
    term: Cell,
    priority: u16,
    names: &[(Cell, String)],
    levels: usize,
) -> String {
    let functor = machine.heap.functor(term).filter(|functor| functor.arity() == 2 && levels > 0);
    let operators = &machine.world.syntax.operators;
    let infix = functor.and_then(|f| Some((f.name(), operators.get(f.name(), Fixity::Infix)?)));
    let Some((name, operator)) = infix.filter(|infix| infix.1.priority >= 700) else {
        return write_with_names(machine, term, priority, names.to_vec());
    };
    let [left, right] = [(0, operator.left()), (1, operator.right())].map(|(side, priority)| {
        write_spaced(machine, machine.heap.argument(term, side), priority, names, levels - 1)
    });
    let gap = if name == atoms::COMMA { "" } else { " " };
    let text = clipped(format!("{left}{gap}{name} {right}"));
    if operator.priority > priority { format!("({text})") } else { text }
}

/// The text of a term as the user wrote it, on one line.
pub fn quote(term: Written) -> String {
    // A `%` between two subterms starts a comment, which would swallow the lines joined to it.
    let is_in_leaf = |offset| {
        let mut leaves = term.subterms().filter(|part| part.arguments().len() == 0);
        leaves.any(|leaf| (leaf.span().start..leaf.span().end).contains(&offset))
    };
    let (mut offset, mut words) = (term.span().start, Vec::new());
    for line in term.text().split_inclusive('\n').take(MAX_WIDTH) {
        let mut comments = line.match_indices('%').map(|found| found.0).take(MAX_WIDTH);
        let end = comments.find(|&at| !is_in_leaf(offset + at)).unwrap_or(line.len());
        words.extend(line[..end].split_whitespace());
        offset += line.len();
    }
    clipped(words.join(" "))
}

pub fn line_of(place: &Place) -> usize {
    place.file.line_at(place.span.start)
}

/// The file's name, without its folder, and the line.
pub fn short_place(place: &Place) -> String {
    let name = place.file.name.rsplit(['/', '\\']).next().unwrap_or_default();
    format!("{name}:{}", line_of(place))
}

fn clipped(text: String) -> String {
    match text.char_indices().nth(MAX_WIDTH) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}
