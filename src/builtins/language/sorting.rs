//! Sorting by the standard order of terms. Every sort is stable.

use std::cmp::Ordering;

use crate::term::{Cell, Error, Fallible, Heap, atoms};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("sort(+List, -Sorted)", "Sorted is List in standard order, without duplicates.", |m, a| sort(m, a[0], a[1], Key::Whole, "@<")),
    det("msort(+List, -Sorted)", "Sorted is List in standard order, with its duplicates.", |m, a| sort(m, a[0], a[1], Key::Whole, "@=<")),
    det("keysort(+Pairs, -Sorted)", "Sorted is the Key-Value pairs ordered by key. Equal keys keep their order.", |m, a| sort(m, a[0], a[1], Key::OfPair, "@=<")),
    det("sort(+Key, +Order, +List, -Sorted)", "Sorts on argument Key (0 for the whole term). `@<` and `@>` drop duplicates; `@=<` and `@>=` keep them.", sort_on),
];

#[derive(Clone, Copy)]
enum Key {
    Whole,
    OfPair,
    Argument(usize),
}

fn sort_on(machine: &mut Machine, &[key, order, list, sorted, ..]: &Arguments) -> Fallible<bool> {
    let key = machine.natural(key)?.checked_sub(1).map_or(Key::Whole, Key::Argument);
    match machine.atom(order)?.text() {
        order @ ("@<" | "@>" | "@=<" | "@>=" | "<" | ">" | "=<" | ">=") => {
            sort(machine, list, sorted, key, order)
        }
        _ => Err(Error::Domain("order", order)),
    }
}

fn sort(machine: &mut Machine, list: Cell, sorted: Cell, key: Key, order: &str) -> Fallible<bool> {
    let items = machine.list(list)?;
    if machine.heap.dialect.checks_strictly() {
        machine.partial_list(sorted)?;
        for item in machine.heap.list_items(sorted).0 {
            if matches!(key, Key::OfPair) && !item.is_variable() {
                key_of(&mut machine.heap, item, key)?;
            }
        }
    }
    let heap = &mut machine.heap;
    let mut keyed: Vec<(Cell, Cell)> = items
        .into_iter()
        .map(|item| Ok((key_of(heap, item, key)?, item)))
        .collect::<Fallible<_>>()?;
    let is_descending = order.contains('>');
    let has_cycle = heap.is_cyclic(list);
    let compare = |left: &(Cell, Cell), right: &(Cell, Cell)| match is_descending {
        true => heap.compare(right.0, left.0),
        false => heap.compare(left.0, right.0),
    };
    if has_cycle {
        insertion_sort(&mut keyed, compare)
    } else {
        keyed.sort_by(compare)
    }
    if !order.contains('=') {
        keyed.dedup_by(|left, right| heap.identical(left.0, right.0));
    }
    let result = heap.list(keyed.into_iter().map(|(_, item)| item));
    machine.unify(sorted, result)
}

/// Cyclic terms have no total order, and the standard library's sort panics when it notices.
fn insertion_sort<T>(items: &mut [T], mut compare: impl FnMut(&T, &T) -> Ordering) {
    for next in 1..items.len() {
        let place = items[..next].partition_point(|earlier| compare(earlier, &items[next]).is_le());
        items[place..=next].rotate_right(1);
    }
}

fn key_of(heap: &mut Heap, item: Cell, key: Key) -> Fallible<Cell> {
    match key {
        Key::Whole => Ok(item),
        Key::OfPair => heap
            .unwrap(item, atoms::MINUS)
            .map(|[key, _]| key)
            .ok_or_else(|| Error::expected("pair", item)),
        Key::Argument(_) if !item.is_compound() => Err(Error::expected("compound", item)),
        Key::Argument(index) => {
            let argument = heap.arguments(item).nth(index);
            let culprit = [Cell::named("argument"), Cell::count(index + 1), item];
            argument.ok_or_else(|| Error::Formal(heap.term("existence_error", &culprit)))
        }
    }
}
