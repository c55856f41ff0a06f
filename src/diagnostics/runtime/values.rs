//! What the user's variables held when a goal raised an error.

use super::callers::Caller;
use crate::diagnostics::slips::system_predicates;
use crate::machine::Activation;
use crate::source::Written;
use crate::syntax::Shape;
use crate::term::Cell;
use crate::world::Machine;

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
    site: &Caller,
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
    site: &'a Caller,
    values: &[(usize, Cell)],
) -> Vec<(Written<'a>, Option<Cell>)> {
    let goal = site.goal();
    if goal.variable().is_some() {
        return vec![(goal, None)];
    }
    let system = system_predicates(machine);
    let signature = system.iter().find(|predicate| Some(predicate.0) == goal.functor());
    let modes = signature.and_then(|found| found.1.split_once('(')).map_or("", |parts| parts.1);
    let is_input = |(_, mode): &(Written, &str)| mode.trim_start().starts_with(['+', ':']);
    let inputs = goal.arguments().zip(modes.split(',')).filter(is_input);
    let inputs: Vec<Written> = inputs.map(|pair| pair.0).collect();
    let lacking = |terms: &[Written<'a>], lacks: &dyn Fn(Cell) -> bool| {
        let mut found: Vec<(Written, Option<Cell>)> = Vec::new();
        for variable in terms.iter().flat_map(|term| term.variables()).take(100) {
            let known = values.iter().find(|value| Some(value.0) == variable.variable());
            let value = known.map(|known| known.1);
            let is_listed = found.iter().any(|other| other.0.is_same_variable(variable));
            if !is_listed && value.map_or_else(|| goal.introduces(variable), lacks) {
                found.push((variable, value));
            }
        }
        Some(found).filter(|found| !found.is_empty())
    };
    let is_own = signature.is_none() && !goal.is_list_cell();
    let may_be_any = !is_own && (inputs.is_empty() || !values.is_empty());
    lacking(&inputs, &Cell::is_variable)
        .or_else(|| lacking(&inputs, &|value| machine.heap.contains(value, Cell::is_variable)))
        .or_else(|| lacking(&[goal], &Cell::is_variable).filter(|_| may_be_any))
        .unwrap_or_default()
}
