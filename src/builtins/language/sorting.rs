//! Sorting by the standard order of terms. Every sort is stable.

use crate::machine::Limits;
use crate::term::{Cell, Error, Fallible, Heap, atoms};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("sort(+List, -Sorted)", "Sorted is List in standard order, without duplicates.", |m, a| sort(m, a[0], a[1], Key::Whole, "@<")),
    det("msort(+List, -Sorted)", "Sorted is List in standard order, with its duplicates.", |m, a| sort(m, a[0], a[1], Key::Whole, "@=<")),
    det("keysort(+Pairs, -Sorted)", "Sorted is the Key-Value pairs ordered by key. Equal keys keep their order.", |m, a| sort(m, a[0], a[1], Key::OfPair, "@=<")),
    det("sort(+Key, +Order, +List, -Sorted)", "Sorts on argument Key (0 for the whole term). `@<` and `@>` drop duplicates; `@=<` and `@>=` keep them.", sort_on),
];

/// So few are sorted by insertion.
const FEW: usize = 6;
const STEPS_BETWEEN_CHECKS: usize = 1 << 10;

#[derive(Clone, Copy)]
enum Key {
    Whole,
    OfPair,
    Argument(usize),
}

impl Key {
    /// The key of an item that [`key_of`] has accepted.
    fn within(self, heap: &Heap, item: Cell) -> Cell {
        match self {
            Key::Whole => item,
            Key::OfPair => heap.argument(item, 0),
            Key::Argument(index) => heap.argument(item, index),
        }
    }
}

/// An item after the [`rank`] of its key.
type Ranked = (u64, Cell);

const UNRANKED: u64 = 0;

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
    let is_descending = order.contains('>');
    let mut prefix: Option<Vec<u8>> = None;
    for (index, &item) in items.iter().enumerate() {
        check_clock_at(index, &machine.limits)?;
        with_name(key_of(heap, item, key)?, |name| {
            let prefix = prefix.get_or_insert_with(|| name.into());
            prefix.truncate(prefix.iter().zip(name).take_while(|(x, y)| x == y).count());
        });
    }
    let shared = prefix.map_or(0, |prefix| prefix.len());
    let with_rank = |item| {
        let rank = rank(key.within(heap, item), shared);
        (if is_descending { rank.wrapping_neg() } else { rank }, item)
    };
    let mut ranked: Vec<Ranked> = items.into_iter().map(with_rank).collect();
    let mut compare = |left: Ranked, right: Ranked| {
        if left.0 != right.0 && left.0 != UNRANKED && right.0 != UNRANKED {
            return left.0.cmp(&right.0);
        }
        let (left, right) = (key.within(heap, left.1), key.within(heap, right.1));
        if is_descending { heap.compare(right, left) } else { heap.compare(left, right) }
    };
    let is_after = &mut |left, right| compare(left, right).is_gt();
    merge_sort(&mut ranked, &mut Vec::new(), is_after, &machine.limits)?;
    if !order.contains('=') {
        ranked.dedup_by(|left, right| {
            left.0 == right.0 && heap.identical(key.within(heap, left.1), key.within(heap, right.1))
        });
    }
    let result = heap.list(ranked.into_iter().map(|(_, item)| item));
    machine.unify(sorted, result)
}

/// A number that orders small integers, and atoms by the bytes after those that all of them share.
fn rank(key: Cell, shared: usize) -> u64 {
    if let Some(value) = key.as_small() {
        return (value + (1 << 62)) as u64;
    }
    let start = |name: &[u8]| {
        let bytes = name[shared..].iter().zip((0..8).rev());
        bytes.map(|(&byte, at)| u64::from(byte) << (8 * at)).sum::<u64>()
    };
    with_name(key, start).map_or(UNRANKED, |start| 1 << 63 | start >> 1)
}

/// Uses the text of an atom, and leaves a passing one so.
#[inline]
fn with_name<T>(key: Cell, using: impl FnOnce(&[u8]) -> T) -> Option<T> {
    match key.passing_text() {
        Some(text) => Some(using(text.as_bytes())),
        None => Some(using(key.as_atom().filter(|_| key != Cell::NIL)?.text().as_bytes())),
    }
}

/// The standard library's sort cannot be interrupted, and panics on cyclic terms, which have no
/// total order.
fn merge_sort(
    pairs: &mut [Ranked],
    spare: &mut Vec<Ranked>,
    is_after: &mut impl FnMut(Ranked, Ranked) -> bool,
    limits: &Limits,
) -> Fallible<()> {
    if pairs.len() <= FEW {
        for next in 1..pairs.len() {
            let mut place = next;
            while place > 0 && is_after(pairs[place - 1], pairs[place]) {
                pairs.swap(place - 1, place);
                place -= 1;
            }
        }
        return Ok(());
    }
    let middle = pairs.len() / 2;
    merge_sort(&mut pairs[..middle], spare, is_after, limits)?;
    merge_sort(&mut pairs[middle..], spare, is_after, limits)?;
    if !is_after(pairs[middle - 1], pairs[middle]) {
        return Ok(());
    }
    spare.clear();
    spare.extend_from_slice(&pairs[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle && right < pairs.len() {
        let place = left + right - middle;
        check_clock_at(place, limits)?;
        let takes_right = is_after(spare[left], pairs[right]);
        pairs[place] = if takes_right { pairs[right] } else { spare[left] };
        (left, right) = (left + usize::from(!takes_right), right + usize::from(takes_right));
    }
    pairs[left + right - middle..right].copy_from_slice(&spare[left..]);
    Ok(())
}

#[inline(always)]
fn check_clock_at(step: usize, limits: &Limits) -> Fallible<()> {
    match step % STEPS_BETWEEN_CHECKS == STEPS_BETWEEN_CHECKS - 1 {
        true => limits.check_clock(),
        false => Ok(()),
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
