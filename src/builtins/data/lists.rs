//! The list predicates that are much faster as a loop in Rust. The rest are in `library/lists.pl`.

use super::integers::any_integer;
use crate::term::{Cell, Error, Fallible, Heap, Number, Tag, as_size};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("memberchk(?Element, ?List)", "Element unifies with the first element of List that it can.", memberchk),
    det("numlist(+Low, +High, -Integers)", "Integers lists the integers from Low to High.", numlist),
    det("$nth(+Base, +Index, ?List, ?Element)", "nth0/3 and nth1/3 for a known index.", nth),
    det("$must_be_list(@Term)", "Raises an error unless Term is a complete list.", must_be_list),
    det("$must_be_partial_list(@Term)", "Raises an error unless Term is or could become a list.", |m, a| m.partial_list(a[0]).map(|()| true)),
];

const BYTES_PER_ELEMENT: usize = 2 * size_of::<Cell>();

fn must_be_list(machine: &mut Machine, &[list, ..]: &Arguments) -> Fallible<bool> {
    match machine.heap.skip_list(list).1 {
        Cell::NIL => Ok(true),
        tail if tail.is_variable() => Err(Error::Instantiation),
        _ => Err(Error::Type("list", list)),
    }
}

fn memberchk(machine: &mut Machine, &[element, list, ..]: &Arguments) -> Fallible<bool> {
    let heap = &mut machine.heap;
    let mut rest = list;
    // A list that is longer than the heap is cyclic.
    for _ in 0..heap.top() {
        let Some((head, tail)) = heap.as_cons(rest) else { break };
        if head == element {
            return Ok(true);
        }
        if might_unify(heap, head, element) {
            match heap.tentatively(|heap| (heap.unify(head, element), heap.woken.is_empty())) {
                (false, _) => {}
                (true, true) => return Ok(heap.unify(head, element)),
                (true, false) => {
                    // The goals waiting on the variables may refuse this element.
                    let search = heap.term("member", &[element, rest]);
                    let first = heap.term("once", &[search]);
                    machine.schedule(first);
                    return Ok(true);
                }
            }
        }
        rest = tail;
    }
    if rest.is_variable() {
        let more = heap.new_variable();
        let extension = heap.cons(element, more);
        return Ok(heap.unify(rest, extension));
    }
    if rest == Cell::NIL { Ok(false) } else { Err(Error::Type("list", rest)) }
}

/// Rules out most pairs cheaply, by their tops and those of their first arguments.
#[inline(always)]
fn might_unify(heap: &Heap, left: Cell, right: Cell) -> bool {
    let tops_match = |left: Cell, right: Cell| {
        left == right
            || left.is_variable()
            || right.is_variable()
            || left.is_pointer() && left.tag() == right.tag()
    };
    match (left.tag(), right.tag()) {
        (Tag::Structure, Tag::Structure) if heap.header(left) != heap.header(right) => false,
        (Tag::Structure, Tag::Structure) | (Tag::List, Tag::List) => {
            heap.slots(left).is_empty()
                || tops_match(heap.argument(left, 0), heap.argument(right, 0))
        }
        _ => tops_match(left, right),
    }
}

fn numlist(machine: &mut Machine, &[low, high, list, ..]: &Arguments) -> Fallible<bool> {
    let (first, last) = (any_integer(machine, low)?, any_integer(machine, high)?);
    if first > last {
        return Ok(false);
    }
    let count = usize::try_from(&last - &first + 1).unwrap_or(usize::MAX);
    let integers = if let (Some(low), Some(high)) = (low.as_small(), high.as_small()) {
        machine.reserve(count.saturating_mul(BYTES_PER_ELEMENT))?;
        machine.heap.list((low..=high).filter_map(Cell::small))
    } else {
        let widest = machine.heap.slots(low).len().max(machine.heap.slots(high).len());
        machine.reserve(count.saturating_mul(BYTES_PER_ELEMENT * (2 + widest)))?;
        let integer = |offset| machine.heap.number(&Number::from(&first + offset));
        let integers: Vec<Cell> = (0..count).map(integer).collect();
        machine.heap.list(integers)
    };
    machine.unify(list, integers)
}

fn nth(machine: &mut Machine, &[base, index, list, element, ..]: &Arguments) -> Fallible<bool> {
    let index = index.as_small().map_or_else(|| machine.integer(index), Ok)?;
    let distance @ 0.. = index.saturating_sub(base.as_count() as i64) else { return Ok(false) };
    let (heap, mut ahead) = (&machine.heap, as_size(distance));
    if ahead > heap.top()
        && let (steps, inside) = heap.skip_list(list)
        && inside.is(Tag::List)
    {
        ahead = steps + as_size((distance - steps as i64) % period(heap, inside) as i64);
    }
    let mut rest = list;
    while rest.is(Tag::List) {
        if ahead == 0 {
            return machine.unify(element, heap.argument(rest, 0));
        }
        (rest, ahead) = (heap.argument(rest, 1), ahead - 1);
    }
    if !rest.is_variable() {
        return Ok(false);
    }
    machine.reserve(ahead.saturating_mul(BYTES_PER_ELEMENT))?;
    let heap = &mut machine.heap;
    let more = heap.new_variable();
    let (last, first) = (heap.cons(element, more), heap.top());
    let blanks = (0..ahead).map(|position| Cell::variable(first + 2 * position));
    let extension = heap.list_with_tail(blanks, last);
    machine.unify(rest, extension)
}

/// How many steps lead from a cell in a list's cycle back to that cell.
fn period(heap: &Heap, start: Cell) -> usize {
    let next = |&cell: &Cell| Some(heap.argument(cell, 1)).filter(|&tail| tail != start);
    std::iter::successors(Some(start), next).count()
}
