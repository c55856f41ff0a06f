//! Writing terms.

use crate::machine::{Builtin, Machine, det};
use crate::syntax::WriteOptions;
use crate::term::{Cell, Fallible};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("write(+Term)", "Writes Term, without quotes.", |m, a| write(m, a[0], WriteOptions::plain())),
    det("writeq(+Term)", "Writes Term so that it can be read back.", |m, a| write(m, a[0], WriteOptions::quoted())),
    det("nl", "Ends the line.", |m, _| m.streams.write("\n").map(|()| true)),
];

fn write(machine: &mut Machine, term: Cell, options: WriteOptions) -> Fallible<bool> {
    let text = machine.show(term, &options);
    machine.streams.write(&text).map(|()| true)
}
