//! Relations between integers that can be run in more than one direction.

use dashu_int::IBig;

use crate::compile::Instruction;
use crate::term::{Cell, Error, Fallible, Number, as_size};
use crate::world::{Arguments, Builtin, Machine, det, instruction};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("succ(?Number, ?Next)", "Next is one more than Number, and neither is negative.", succ),
    det("plus(?A, ?B, ?Sum)", "Sum is A + B. Any two of the integers give the third.", |m, a| plus(m, a[0], a[1], a[2])),
    instruction("$between(+Low, +High, -Value)", "between/3 for small integers in order, and an unbound Value.", |_, _| Instruction::Count),
    det("$integer_root(+Degree, +Integer, -Root)", "Root is the root of Integer, rounded towards zero.", integer_root),
];

/// An integer of any size.
pub(super) fn any_integer(machine: &Machine, term: Cell) -> Fallible<IBig> {
    let integer = machine.heap.as_number(term).and_then(|number| number.to_big());
    integer.ok_or_else(|| Error::expected("integer", term))
}

fn succ(machine: &mut Machine, &[number, next, ..]: &Arguments) -> Fallible<bool> {
    for term in [number, next] {
        let is_plain = term.is_variable() || term.as_small().is_some_and(|value| value >= 0);
        if !is_plain && any_integer(machine, term)? < IBig::ZERO {
            return Err(Error::Domain("not_less_than_zero", term));
        }
    }
    Ok(next != Cell::ZERO && plus(machine, number, Cell::count(1), next)?)
}

fn plus(machine: &mut Machine, left: Cell, right: Cell, sum: Cell) -> Fallible<bool> {
    let (unknown, first, sign, second) = match (left.is_variable(), right.is_variable()) {
        (true, _) => (left, sum, -1, right),
        (_, true) => (right, sum, -1, left),
        _ => (sum, left, 1, right),
    };
    let value = match (first.as_small(), second.as_small()) {
        (Some(first), Some(second)) => machine.heap.integer(first + sign * second),
        _ => {
            let value = any_integer(machine, first)? + sign * any_integer(machine, second)?;
            machine.heap.number(&Number::from(value))
        }
    };
    if !unknown.is_variable() {
        any_integer(machine, unknown)?;
    }
    machine.unify(unknown, value)
}

fn integer_root(machine: &mut Machine, &[degree, integer, root, ..]: &Arguments) -> Fallible<bool> {
    let count = machine.integer(degree)?;
    let integer = any_integer(machine, integer)?;
    if count <= 0 {
        return Err(Error::Domain("not_less_than_one", degree));
    }
    if count % 2 == 0 && integer < IBig::ZERO {
        return Err(Error::Evaluation("undefined"));
    }
    // With more degrees than bits, the root is 1, 0 or -1.
    let is_tiny = as_size(count) > 8 * integer.to_le_bytes().len();
    let is_long = Number::from(integer.clone()).is_huge();
    let take_root =
        move || if is_tiny { integer.signum() } else { integer.nth_root(as_size(count)) };
    let value = machine.limits.compute(is_long, take_root)?;
    let value = machine.heap.number(&Number::from(value));
    machine.unify(root, value)
}
