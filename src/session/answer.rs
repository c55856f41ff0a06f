//! Lays out an answer as SWI-Prolog does.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::syntax::WriteOptions;
use crate::term::{Atom, Cell, Heap};
use crate::world::Machine;

/// A value with more subterms than this is shortened.
const MAX_SUBTERMS: usize = 100_000;
/// The depths at which a value is tried, until it fits.
const DEPTHS: [usize; 5] = [usize::MAX, 100, 10, 3, 1];
/// A value stands to the right of `=`.
const VALUE_PRIORITY: u16 = 699;
const GOAL_PRIORITY: u16 = 999;

/// One answer to a query. Its cells are void once any goal has run.
pub struct Answer {
    /// Every named variable of the query, bound or not, in order of appearance.
    pub bindings: Vec<(Atom, Cell)>,
    /// What `dif/2` and `freeze/2` still wait for.
    pub residual_goals: Vec<Cell>,
    pub may_have_more: bool,
}

/// `X = Y, Y = value`: the names that share a value. A residual goal has no names.
struct Line {
    names: Vec<String>,
    /// `None` if the names are only aliases of one another.
    value: Option<Cell>,
}

impl Answer {
    /// The bindings and goals, one to a line, or `true`. There is no full stop.
    pub fn text(&self, machine: &mut Machine) -> String {
        let mut options = WriteOptions::spaced();
        let lines = self.lines(&mut machine.heap, &mut options.variable_names);
        let sized: Vec<Option<Extent>> =
            lines.iter().map(|line| Some(Extent::of(&machine.heap, line.value?))).collect();
        let variables = sized.iter().flatten().flat_map(|extent| &extent.variables);
        self.name_the_rest(variables, &mut options.variable_names);

        let mut texts = Vec::new();
        for (Line { names: mut sides, value }, extent) in lines.into_iter().zip(sized) {
            if let Some((value, extent)) = value.zip(extent) {
                options.priority = if sides.is_empty() { GOAL_PRIORITY } else { VALUE_PRIORITY };
                let asked = Some(machine.world.answer_depth).filter(|&depth| depth > 0);
                options.max_depth = extent.depth.into_iter().chain(asked).min().unwrap_or(0);
                sides.push(machine.show(value, &options));
            }
            let equations: Vec<String> = sides.windows(2).map(|pair| pair.join(" = ")).collect();
            match (sides.pop(), value) {
                (Some(goal), Some(_)) if equations.is_empty() => texts.push(goal),
                _ if equations.is_empty() => {}
                _ => texts.push(equations.join(", ")),
            }
        }
        if texts.is_empty() { "true".into() } else { texts.join(",\n") }
    }

    /// Also gives its name to each variable that has one, and to each cycle.
    fn lines(&self, heap: &mut Heap, names: &mut FxHashMap<Cell, String>) -> Vec<Line> {
        let values = self.bindings.iter().map(|binding| binding.1);
        let all = heap.list(values.chain(self.residual_goals.iter().copied()));
        let all = heap.term("answer", &[all]);
        let (all, cycles) = heap.unroll_cycles(all);
        let terms = heap.list_items(heap.argument(all, 0)).0;
        let (values, goals) = terms.split_at(self.bindings.len());
        let mut definitions: FxHashMap<Cell, Cell> = cycles.iter().copied().collect();

        let mut lines = Vec::new();
        for group in groups_of_identical(heap, values) {
            let shared = values[group[0]];
            let group: Vec<String> =
                group.iter().map(|&index| self.bindings[index].0.text().into()).collect();
            let mut value = Some(shared);
            if shared.is_variable() {
                names.extend(group.last().map(|name| (shared, name.clone())));
                value = definitions.remove(&shared);
            }
            lines.push(Line { names: group, value });
        }
        let mut fresh = self.unused((1..).map(|number| format!("_S{number}")));
        for (variable, value) in cycles {
            if definitions.contains_key(&variable) {
                let name = fresh.next().unwrap_or_default();
                names.insert(variable, name.clone());
                lines.push(Line { names: vec![name], value: Some(value) });
            }
        }
        lines.extend(goals.iter().map(|&goal| Line { names: Vec::new(), value: Some(goal) }));
        lines
    }

    /// A nameless variable is `_` if it appears once, and otherwise `_A`, `_B` and so on.
    fn name_the_rest<'a>(
        &self,
        appearances: impl Iterator<Item = &'a Cell> + Clone,
        names: &mut FxHashMap<Cell, String>,
    ) {
        let mut counts: FxHashMap<Cell, usize> = FxHashMap::default();
        for &variable in appearances.clone() {
            *counts.entry(variable).or_default() += 1;
        }
        let mut fresh = self.unused((0..).map(|index: usize| {
            let letter = char::from(b'A' + (index % 26) as u8);
            if index < 26 { format!("_{letter}") } else { format!("_{letter}{}", index / 26) }
        }));
        for variable in appearances {
            names.entry(*variable).or_insert_with(|| match counts[variable] {
                1 => "_".into(),
                _ => fresh.next().unwrap_or_default(),
            });
        }
    }

    /// Skips the names that the query itself uses.
    fn unused(&self, names: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
        let used: FxHashSet<&str> = self.bindings.iter().map(|binding| binding.0.text()).collect();
        names.filter(move |name| !used.contains(name.as_str()))
    }
}

/// The positions of the values, with identical values together, in order of first appearance.
fn groups_of_identical(heap: &mut Heap, values: &[Cell]) -> Vec<Vec<usize>> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&left, &right| heap.compare(values[left], values[right]));
    let mut groups: Vec<Vec<usize>> = order
        .chunk_by(|&left, &right| heap.identical(values[left], values[right]))
        .map(<[usize]>::to_vec)
        .collect();
    groups.sort_by_cached_key(|group| group[0]);
    groups
}

/// How much of a value is shown.
struct Extent {
    /// `None` if all of it is.
    depth: Option<usize>,
    /// One entry for each appearance.
    variables: Vec<Cell>,
}

impl Extent {
    fn of(heap: &Heap, value: Cell) -> Extent {
        let fitting = DEPTHS.into_iter().find_map(|depth| Extent::down_to(heap, value, depth));
        fitting.unwrap_or(Extent { depth: Some(1), variables: Vec::new() })
    }

    fn down_to(heap: &Heap, value: Cell, max_depth: usize) -> Option<Extent> {
        let (mut variables, mut room) = (Vec::new(), MAX_SUBTERMS);
        let mut pending = vec![(value, 1)];
        while let Some((term, depth)) = pending.pop() {
            if term.is_variable() {
                variables.push(term);
            } else if depth < max_depth {
                room = room.checked_sub(heap.arguments(term).len())?;
                pending.extend(heap.arguments(term).rev().map(|inner| (inner, depth + 1)));
            }
        }
        Some(Extent { depth: (max_depth < usize::MAX).then_some(max_depth), variables })
    }
}
