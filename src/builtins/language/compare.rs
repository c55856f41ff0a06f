//! Unifying and comparing, by value and by the standard order.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use crate::compile::Comparison;
use crate::term::{Cell, Error, Fallible, Heap, OccursCheck, Revisits, atoms};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("=(?A, ?B)", "A and B unify.", |m, a| m.unify(a[0], a[1])),
    det("\\=(@A, @B)", "A and B do not unify.", not_unifiable),
    det("unify_with_occurs_check(?A, ?B)", "A and B unify without making a cyclic term.", |m, a| Ok(m.heap.unify_finitely(a[0], a[1], OccursCheck::Fail))),
    det("subsumes_term(@General, @Specific)", "Binding only General's variables can make it Specific.", subsumes_term),
    det("=@=(@A, @B)", "A and B are the same but for the names of their variables.", variant),
    det("\\=@=(@A, @B)", "A and B differ in more than the names of their variables.", |m, a| Ok(!variant(m, a)?)),
    det("variant(@A, @B)", "Another name for =@=/2.", variant),
    det("subsumes_chk(@General, @Specific)", "The old name of subsumes_term/2.", subsumes_term),
    det("?=(@A, @B)", "A and B are identical or cannot unify, so no binding can change that.", is_decided),
    det("is(-Number, +Expression)", "Number is the value of Expression.", is),
    det("=:=(+A, +B)", "The two expressions have equal values.", |m, a| holds(m, "=:=", a)),
    det("=\\=(+A, +B)", "The two expressions have different values.", |m, a| holds(m, "=\\=", a)),
    det("<(+A, +B)", "The value of A is less than that of B.", |m, a| holds(m, "<", a)),
    det(">(+A, +B)", "The value of A is greater than that of B.", |m, a| holds(m, ">", a)),
    det("=<(+A, +B)", "The value of A is at most that of B.", |m, a| holds(m, "=<", a)),
    det(">=(+A, +B)", "The value of A is at least that of B.", |m, a| holds(m, ">=", a)),
    det("==(@A, @B)", "A and B are identical as they stand.", |m, a| Ok(m.heap.identical(a[0], a[1]))),
    det("\\==(@A, @B)", "A and B are not identical.", |m, a| Ok(!m.heap.identical(a[0], a[1]))),
    det("@<(@A, @B)", "A comes before B in the standard order of terms.", |m, a| Ok(m.heap.compare(a[0], a[1]).is_lt())),
    det("@>(@A, @B)", "A comes after B in the standard order of terms.", |m, a| Ok(m.heap.compare(a[0], a[1]).is_gt())),
    det("@=<(@A, @B)", "A comes before B or is identical to it.", |m, a| Ok(m.heap.compare(a[0], a[1]).is_le())),
    det("@>=(@A, @B)", "A comes after B or is identical to it.", |m, a| Ok(m.heap.compare(a[0], a[1]).is_ge())),
    det("compare(?Order, @A, @B)", "Order is `<`, `=` or `>`, by the standard order of terms.", compare),
];

/// `\+ Left = Right`, for when the goals that wait on variables must have the last word.
fn denial(heap: &mut Heap, left: Cell, right: Cell) -> Cell {
    let equation = heap.compound(atoms::EQUALS, &[left, right]);
    heap.term("\\+", &[equation])
}

fn not_unifiable(machine: &mut Machine, &[left, right, ..]: &Arguments) -> Fallible<bool> {
    let (unifies, wakes) =
        machine.heap.tentatively(|heap| (heap.unify(left, right), !heap.woken.is_empty()));
    if unifies && wakes {
        let denial = denial(&mut machine.heap, left, right);
        machine.schedule(denial);
    }
    Ok(!unifies || wakes)
}

fn subsumes_term(machine: &mut Machine, &[general, specific, ..]: &Arguments) -> Fallible<bool> {
    machine.reserve_variables(specific)?;
    let variables = machine.heap.variables(specific);
    let (subsumes, wakes) = machine.heap.tentatively(|heap| {
        let unifies = heap.unify(general, specific);
        let mut values: Vec<Cell> = variables.iter().map(|&old| heap.deref(old)).collect();
        values.sort_unstable_by_key(|value| value.bits());
        let subsumes = unifies
            && values.iter().all(|value| value.is_variable())
            && values.windows(2).all(|pair| pair[0] != pair[1]);
        (subsumes, !heap.woken.is_empty())
    });
    if subsumes && wakes {
        let denial = denial(&mut machine.heap, general, specific);
        let confirmation = machine.heap.term("\\+", &[denial]);
        machine.schedule(confirmation);
    }
    Ok(subsumes)
}

fn variant(machine: &mut Machine, &[left, right, ..]: &Arguments) -> Fallible<bool> {
    machine.reserve_variables(left)?;
    Ok(are_variants(&mut machine.heap, left, right))
}

/// Whether two terms are the same up to renaming of variables, attributes included.
pub fn are_variants(heap: &mut Heap, left: Cell, right: Cell) -> bool {
    let (mut to_right, mut to_left) = (FxHashMap::default(), FxHashMap::default());
    let (mut pending, mut revisits) = (vec![(left, right)], Revisits::new(heap));
    while let Some((left, right)) = pending.pop() {
        let (left, right) = (heap.deref(left), heap.deref(right));
        if left.tag() != right.tag() {
            return false;
        } else if left.is_variable() {
            match (to_right.insert(left, right), to_left.insert(right, left)) {
                (None, None) => pending.extend(heap.attributes(left).zip(heap.attributes(right))),
                (partner, _) if partner == Some(right) => {}
                _ => return false,
            }
        } else if !left.is_compound() {
            if !heap.identical(left, right) {
                return false;
            }
        } else if heap.functor(left) != heap.functor(right) {
            return false;
        } else if !revisits.is_repeat(left, right, heap.slots(left).len()) {
            pending.extend(heap.arguments(left).zip(heap.arguments(right)).rev());
        }
    }
    true
}

fn is_decided(machine: &mut Machine, &[left, right, ..]: &Arguments) -> Fallible<bool> {
    Ok(machine.heap.identical(left, right)
        || !machine.heap.tentatively(|heap| heap.unify(left, right)))
}

fn is(machine: &mut Machine, &[result, expression, ..]: &Arguments) -> Fallible<bool> {
    let value = machine.evaluate_to_cell(expression)?;
    machine.unify(result, value)
}

#[inline(always)]
fn holds(machine: &mut Machine, name: &str, &[left, right, ..]: &Arguments) -> Fallible<bool> {
    Comparison::named(name).map_or(Ok(false), |test| machine.holds(test, left, right))
}

fn compare(machine: &mut Machine, &[order, left, right, ..]: &Arguments) -> Fallible<bool> {
    if !order.is_variable()
        && !matches!(machine.atom(order)?, atoms::LESS | atoms::EQUALS | atoms::GREATER)
    {
        return Err(Error::Domain("order", order));
    }
    let name = match machine.heap.compare(left, right) {
        Ordering::Less => atoms::LESS,
        Ordering::Equal => atoms::EQUALS,
        Ordering::Greater => atoms::GREATER,
    };
    machine.unify(order, Cell::atom(name))
}
