//! Searches and merges by the standard order of terms, for ordered sets and association lists.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use crate::term::{Cell, Error, Fallible, Heap, Tag};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("ord_memberchk(+Element, +Set)", "Element is identical to an element of the ordered set.", ord_memberchk),
    det("ord_union(+Set, +Other, -Union)", "Union has the elements of both ordered sets.", |m, a| merge(m, a, &[Less, Equal, Greater])),
    det("ord_intersection(+Set, +Other, -Common)", "Common has the elements that are in both ordered sets.", |m, a| merge(m, a, &[Equal])),
    det("ord_subtract(+Set, +Other, -Rest)", "Rest has the elements of the ordered set that are not in Other.", |m, a| merge(m, a, &[Less])),
    det("ord_symdiff(+Set, +Other, -Unshared)", "Unshared has the elements that are in just one of the ordered sets.", |m, a| merge(m, a, &[Less, Greater])),
    det("get_assoc(+Key, +Assoc, ?Value)", "Assoc gives Value for Key.", get_assoc),
];

/// The head and tail of a list, or `None` at its end.
#[inline]
fn next(heap: &Heap, list: Cell) -> Fallible<Option<(Cell, Cell)>> {
    match heap.as_cons(list) {
        None if list != Cell::NIL => Err(Error::expected("list", list)),
        parts => Ok(parts),
    }
}

// Each loop below is bounded by the size of the heap, which only a cyclic term can outlast.

fn ord_memberchk(machine: &mut Machine, &[element, set, ..]: &Arguments) -> Fallible<bool> {
    let (heap, mut rest) = (&mut machine.heap, set);
    for _ in 0..heap.top() {
        let Some((head, tail)) = next(heap, rest)? else { return Ok(false) };
        match heap.compare(head, element) {
            Less => rest = tail,
            order => return Ok(order == Equal),
        }
    }
    Err(Error::Type("list", set))
}

/// Keeps the elements only on the left (`Less`), on both sides, or only on the right (`Greater`).
fn merge(machine: &mut Machine, arguments: &Arguments, keep: &[Ordering]) -> Fallible<bool> {
    let [mut left, mut right, result, ..] = *arguments;
    let (heap, mut kept) = (&mut machine.heap, Vec::new());
    for _ in 0..heap.top() {
        let (Some(one), Some(other)) = (next(heap, left)?, next(heap, right)?) else {
            let (side, rest) = if left == Cell::NIL { (Greater, right) } else { (Less, left) };
            let tail = if keep.contains(&side) { rest } else { Cell::NIL };
            let merged = heap.list_with_tail(kept, tail);
            return machine.unify(result, merged);
        };
        let order = heap.compare(one.0, other.0);
        if keep.contains(&order) {
            kept.push(if order == Greater { other.0 } else { one.0 });
        }
        left = if order == Greater { left } else { one.1 };
        right = if order == Less { right } else { other.1 };
    }
    Err(Error::Type("list", if heap.skip_list(left).1 == Cell::NIL { right } else { left }))
}

fn get_assoc(machine: &mut Machine, &[key, assoc, value, ..]: &Arguments) -> Fallible<bool> {
    let (heap, mut tree) = (&mut machine.heap, assoc);
    for _ in 0..heap.top() {
        if !tree.is(Tag::Structure) || heap.header(tree).arity() != 5 {
            break;
        }
        tree = match heap.compare(key, heap.argument(tree, 0)) {
            Less => heap.argument(tree, 3),
            Greater => heap.argument(tree, 4),
            Equal => return Ok(heap.unify(value, heap.argument(tree, 1))),
        };
    }
    match tree.as_atom() {
        Some(leaf) if leaf.text() == "t" => Ok(false),
        _ => Err(Error::expected("btree", tree)),
    }
}
