//! What the user's variables held when a goal raised an error.

use super::sites::Site;
use crate::explain::names::system_predicates;
use crate::explain::written::Written;
use crate::machine::{Activation, Machine};
use crate::syntax::Shape;
use crate::term::Cell;

/// The subterm at a path. It stops early at a variable, which was stored as `call/1`.
pub fn follow<'a>(root: Written<'a>, path: &[usize]) -> Written<'a> {
    let step = |term: Written<'a>, &step: &usize| term.arguments().nth(step).ok_or(term);
    path.iter().try_fold(root, step).unwrap_or_else(|reached| reached)
}

/// The variables of a written term with their values in `instance`, if it is one.
pub fn matched(machine: &Machine, term: Written, instance: Cell) -> Option<Vec<(usize, Cell)>> {
    let (mut values, mut pending) = (Vec::new(), vec![(term, instance)]);
    while let Some((term, value)) = pending.pop() {
        match term.shape() {
            Shape::Variable(index) => values.push((*index, value)),
            Shape::Number(number) if machine.heap.as_number(value)?.compare(number)?.is_ne() => {
                return None;
            }
            Shape::Number(_) | Shape::Text(..) => {}
            _ if term.functor() != machine.heap.functor(value) => return None,
            _ => {
                let values: Vec<Cell> = machine.heap.arguments(value).collect();
                pending.extend(term.arguments().zip(values).rev());
            }
        }
    }
    Some(values)
}

/// The known values of the variables in a site's goal, by their index in its tree.
pub fn at(
    machine: &mut Machine,
    site: &Site,
    newest: Option<&Activation>,
    failed: Option<Cell>,
) -> Vec<(usize, Cell)> {
    let (root, goal) = (site.clause.root(), site.goal());
    let saved = newest
        .and_then(|activation| activation.values.as_ref())
        .filter(|_| site.is_newest && root.key() == (":-", 2));
    let mut values = match (failed.and_then(|failed| matched(machine, goal, failed)), saved) {
        (Some(values), _) => values,
        (None, Some(saved)) => {
            let named = |(path, value): &(Vec<usize>, _)| {
                Some((follow(root, path).variable()?, machine.heap.load(value)))
            };
            let live: Vec<(usize, Cell)> = saved.iter().filter_map(named).collect();
            let mut value_of = |index| {
                live.iter()
                    .find(|live| live.0 == index)
                    .map_or_else(|| machine.heap.new_variable(), |live| live.1)
            };
            goal.variables()
                .filter_map(Written::variable)
                .map(|index| (index, value_of(index)))
                .collect()
        }
        (None, None) => Vec::new(),
    };
    let mut seen = rustc_hash::FxHashSet::default();
    values.retain(|value| seen.insert(value.0));
    values
}

/// The variables that lacked a value which the goal needs, with what they held if that is known.
pub fn needed_variables<'a>(
    machine: &Machine,
    site: &'a Site,
    values: &[(usize, Cell)],
) -> Vec<(Written<'a>, Option<Cell>)> {
    let (root, goal) = (site.clause.root(), site.goal());
    let signature = system_predicates(machine)
        .into_iter()
        .find(|predicate| Some(predicate.0) == goal.functor());
    let modes = signature.and_then(|found| found.1.split_once('(')).map_or("", |parts| parts.1);
    let is_input = |mode: &str| mode.trim_start().starts_with(['+', ':']);
    let inputs: Vec<Written> = goal
        .arguments()
        .zip(modes.split(','))
        .filter(|pair| is_input(pair.1))
        .map(|pair| pair.0)
        .collect();
    let lacking = |terms: Vec<Written<'a>>, is_wholly: bool| {
        let mut found: Vec<(Written, Option<Cell>)> = Vec::new();
        for variable in terms.into_iter().flat_map(Written::variables).take(100) {
            let value = values
                .iter()
                .find(|value| Some(value.0) == variable.variable())
                .map(|value| value.1);
            let first = root.variables().find(|other| other.variable() == variable.variable());
            let lacks = match value {
                Some(value) => {
                    value.is_variable()
                        || !is_wholly && machine.heap.contains(value, Cell::is_variable)
                }
                None => first.is_some_and(|first| goal.contains(first)),
            };
            if lacks && found.iter().all(|other| other.0.variable() != variable.variable()) {
                found.push((variable, value));
            }
        }
        Some(found).filter(|found| !found.is_empty())
    };
    if goal.variable().is_some() {
        return vec![(goal, None)];
    }
    let is_own = signature.is_none() && !goal.is_list_cell();
    let any = || {
        lacking(vec![goal], true).filter(|_| !is_own && (inputs.is_empty() || !values.is_empty()))
    };
    lacking(inputs.clone(), true)
        .or_else(|| lacking(inputs.clone(), false))
        .or_else(any)
        .unwrap_or_default()
}
