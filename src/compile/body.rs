//! Checks that a term can be run as a body.

use rustc_hash::FxHashMap;

use crate::term::{Cell, Error, Fallible, Functor, Heap, Revisits, Tag, atoms};

/// Whether goals with this functor are made of other goals, and let a cut through.
#[inline]
pub fn is_control(functor: Functor) -> bool {
    functor.arity() == 2
        && matches!(
            functor.name(),
            atoms::COMMA | atoms::SEMICOLON | atoms::ARROW | atoms::SOFT_ARROW | atoms::BAR
        )
}

fn is_control_term(heap: &Heap, term: Cell) -> bool {
    term.is(Tag::Structure) && is_control(heap.header(term))
}

/// Returns the body with each variable goal `G` as `call(G)`, so that binding it later to a
/// cut changes nothing. A goal that is not callable is an error.
pub fn prepare_body(heap: &mut Heap, body: Cell) -> Fallible<Cell> {
    let mut has_variable = false;
    let mut pending = Vec::new();
    let mut next = Some(body);
    let mut revisits = Revisits::new(heap);
    while let Some(goal) = next {
        if is_control_term(heap, goal) && !revisits.is_repeat(goal, goal, 2) {
            pending.push(heap.argument(goal, 1));
            next = Some(heap.argument(goal, 0));
            continue;
        }
        has_variable |= goal.is_variable();
        if !goal.is_variable() && heap.functor(goal).is_none() {
            return Err(Error::Type("callable", body));
        }
        next = pending.pop();
    }
    if revisits.is_wasteful() && heap.is_cyclic(body) {
        return Err(Error::Representation("acyclic_term"));
    }
    Ok(if has_variable { wrap_variables(heap, body) } else { body })
}

fn wrap_variables(heap: &mut Heap, body: Cell) -> Cell {
    let root = heap.top();
    heap.cells.push(body);
    let (mut slots, mut copies) = (vec![root], FxHashMap::default());
    while let Some(slot) = slots.pop() {
        let goal = heap.at(slot);
        if goal.is_variable() {
            heap.cells[slot] = heap.compound(atoms::CALL, &[goal]);
        } else if is_control_term(heap, goal) {
            heap.cells[slot] = *copies.entry(goal).or_insert_with(|| {
                let parts = [heap.argument(goal, 0), heap.argument(goal, 1)];
                let copy = heap.compound(heap.header(goal).name(), &parts);
                slots.extend(heap.slots(copy));
                copy
            });
        }
    }
    heap.at(root)
}
