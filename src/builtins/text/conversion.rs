//! Converting between atoms, numbers, strings and lists of characters.

use crate::machine::{Arguments, Builtin, Machine, det};
use crate::syntax::number_text;
use crate::term::{Error, Fallible};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("number_codes(+Number, ?Codes)", "Codes spell Number.", number_codes),
];

fn number_codes(machine: &mut Machine, &[number, codes, ..]: &Arguments) -> Fallible<bool> {
    let number = machine.heap.as_number(number).ok_or_else(|| Error::expected("number", number))?;
    let spelled = machine.heap.codes(&number_text(&number));
    machine.unify(codes, spelled)
}
