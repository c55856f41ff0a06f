//! Compares a shown answer with a real one: as terms, up to the renaming of variables.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::session::Answer;
use crate::syntax::{Ending, Syntax, TextAs, WriteOptions, read_term};
use crate::term::{Atom, Cell, Heap, Kind};
use crate::transcript::reading::shown::ShownPart;
use crate::world::Machine;

/// Stands for the part of a term that a top level left out.
pub const ELLIPSIS: &str = "...";

#[derive(Default)]
pub struct Leeway {
    /// How far apart two numbers may be.
    pub tolerance: Option<f64>,
    /// A key's own operators. The program's read only what these cannot.
    pub syntax: Option<Syntax>,
}

/// Whether the parts say what the bindings and residual goals say.
///
/// The shown equations are solved among themselves, so `X = Y, Y = 1` is `X = 1, Y = 1`.
/// They are never unified with the real answer.
pub fn same_answer(
    machine: &mut Machine,
    parts: &[ShownPart],
    answer: &Answer,
    leeway: &Leeway,
) -> bool {
    let Answer { bindings, residual_goals: goals, .. } = answer;
    let mut names = ShownVariables::default();
    let mut shown_goals = Vec::new();
    for part in parts {
        let name = part.name.map(Atom::new);
        // Besides the query's variables, only those that name a cycle are given values.
        let is_known = |name| {
            names.0.contains_key(&name) && name.text().starts_with('_')
                || bindings.iter().any(|binding| binding.0 == name)
        };
        if !name.is_none_or(is_known) {
            return false;
        }
        let Some(term) = names.read(machine, part.term, leeway) else { return false };
        match name.map(|name| names.variable(&mut machine.heap, name)) {
            Some(variable) if !machine.heap.unify(variable, term) => return false,
            Some(_) => {}
            None => shown_goals.push(term),
        }
    }
    let mut pairs = Vec::new();
    for &(name, value) in bindings {
        if !name.text().starts_with('_') || names.0.contains_key(&name) {
            pairs.push((names.variable(&mut machine.heap, name), value));
        }
    }
    let mut renaming = Renaming::new(&machine.heap, &names, leeway);
    let is_elided = |&(shown, real): &(Cell, Cell)| {
        machine.heap.deref(shown) == Cell::named(ELLIPSIS)
            && machine.heap.deref(real) != Cell::named(ELLIPSIS)
    };
    !pairs.iter().any(is_elided)
        && renaming.extend(machine, pairs)
        && same_goals(machine, renaming, &shown_goals, goals.to_vec())
}

/// Whether a text is this term.
pub fn same_term(machine: &mut Machine, text: &str, real: Cell, leeway: &Leeway) -> Option<bool> {
    let mut names = ShownVariables::default();
    let shown = names.read(machine, text, leeway)?;
    Some(Renaming::new(&machine.heap, &names, leeway).extend(machine, vec![(shown, real)]))
}

/// Whether there are two numbers and a tolerance, and they are within it.
pub fn is_near(numbers: Option<(f64, f64)>, tolerance: Option<f64>) -> bool {
    // The margin keeps 0.3 within 0.1 of 0.4, which binary fractions would not.
    let within =
        |((left, right), most): ((f64, f64), f64)| (left - right).abs() <= most * (1.0 + 1e-9);
    numbers.zip(tolerance).is_some_and(within)
}

/// Systems list residual goals in different orders.
fn same_goals(
    machine: &mut Machine,
    mut renaming: Renaming,
    shown: &[Cell],
    mut real: Vec<Cell>,
) -> bool {
    for &goal in shown {
        let found = real.iter().enumerate().find_map(|(index, &candidate)| {
            let mut attempt = Renaming { ignores_modules: true, ..renaming.clone() };
            attempt.extend(machine, vec![(goal, candidate)]).then_some((index, attempt))
        });
        let Some((index, extended)) = found else { return false };
        real.remove(index);
        renaming = extended;
    }
    real.is_empty()
}

/// The variables of one shown answer.
#[derive(Default)]
struct ShownVariables(FxHashMap<Atom, Cell>);

impl ShownVariables {
    fn variable(&mut self, heap: &mut Heap, name: Atom) -> Cell {
        *self.0.entry(name).or_insert_with(|| heap.new_variable())
    }

    fn read(&mut self, machine: &mut Machine, text: &str, leeway: &Leeway) -> Option<Cell> {
        let read = |syntax: &Syntax| {
            // A top level shows a list as a list, so text in double quotes is a string.
            let syntax = Syntax {
                double_quotes: TextAs::String,
                converts_characters: false,
                ..syntax.clone()
            };
            read_term(text, 0, &syntax, Ending::Optional)?.result.ok()
        };
        let tree = leeway.syntax.iter().chain([&machine.world.syntax]).find_map(read)?;
        let (term, variables) = tree.build_named(&mut machine.heap);
        for (name, variable) in variables {
            let known = self.variable(&mut machine.heap, name);
            machine.heap.unify(variable, known);
        }
        Some(term)
    }
}

/// A one-to-one pairing of shown variables with real ones.
#[derive(Clone, Default)]
struct Renaming {
    real: FxHashMap<Cell, Cell>,
    shown: FxHashMap<Cell, Cell>,
    names: FxHashSet<(Cell, Atom)>,
    ignores_modules: bool,
    tolerance: Option<f64>,
}

impl Renaming {
    fn new(heap: &Heap, names: &ShownVariables, leeway: &Leeway) -> Renaming {
        let names = names.0.iter().map(|(&name, &variable)| (heap.deref(variable), name)).collect();
        Renaming { names, tolerance: leeway.tolerance, ..Renaming::default() }
    }

    fn extend(&mut self, machine: &mut Machine, mut pairs: Vec<(Cell, Cell)>) -> bool {
        let (ellipsis, numbered) = (Cell::named(ELLIPSIS), Atom::new("$VAR"));
        let mut seen = FxHashSet::default();
        while let Some((shown, real)) = pairs.pop() {
            let heap = &machine.heap;
            let bare = |term| match self.ignores_modules {
                true => heap.strip_module(numbered, heap.deref(term)).1,
                false => heap.deref(term),
            };
            let (shown, real) = (bare(shown), bare(real));
            let agrees = match (heap.kind(shown), heap.kind(real)) {
                (Kind::Variable, Kind::Variable) => {
                    *self.real.entry(shown).or_insert(real) == real
                        && *self.shown.entry(real).or_insert(shown) == shown
                }
                (Kind::Variable, _) if heap.unwrap::<1>(real, numbered).is_some() => {
                    let letter = Atom::new(&machine.show(real, &WriteOptions::quoted()));
                    match letter.text() {
                        "_" => self.names.iter().all(|named| named.0 != shown),
                        _ => self.names.contains(&(shown, letter)),
                    }
                }
                _ if shown == ellipsis => true,
                (Kind::Compound, Kind::Compound) if !seen.insert((shown, real)) => true,
                (Kind::Compound, Kind::Compound) => match (heap.as_cons(shown), heap.as_cons(real))
                {
                    // `[a, ...]`
                    (Some(rest), Some(_)) if rest == (ellipsis, Cell::NIL) => true,
                    // `[a|...]` is a longer list than `[a]`.
                    (Some((_, rest)), Some((_, tail)))
                        if rest == ellipsis
                            && (tail == Cell::NIL || heap.kind(tail) == Kind::Variable) =>
                    {
                        false
                    }
                    _ => {
                        pairs.extend(heap.arguments(shown).zip(heap.arguments(real)));
                        heap.functor(shown) == heap.functor(real)
                    }
                },
                (Kind::Variable | Kind::Compound, _) => false,
                _ => {
                    let [left, right] =
                        [shown, real].map(|term| Some(heap.as_number(term)?.to_float()));
                    is_near(left.zip(right), self.tolerance) || machine.heap.identical(shown, real)
                }
            };
            if !agrees {
                return false;
            }
        }
        true
    }
}
