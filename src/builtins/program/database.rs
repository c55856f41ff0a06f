//! Adding, reading and removing clauses.

use crate::compile::{Instruction, Purpose};
use crate::machine::database::{End, Origin};
use crate::machine::{Arguments, Builtin, Machine, det, instruction};
use crate::term::{Cell, Fallible};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("assertz(:Clause)", "Adds Clause after the others of its predicate.", |m, a| assert(m, a[0], End::Back)),
    det("assert(:Clause)", "The old name of assertz/1.", |m, a| assert(m, a[0], End::Back)),
    det("asserta(:Clause)", "Adds Clause before the others of its predicate.", |m, a| assert(m, a[0], End::Front)),
    instruction("clause(:Head, ?Body)", "`Head :- Body` is a clause. A fact has the body `true`.", |module, _| Instruction::Inspect { purpose: Purpose::Clause, module }),
    instruction("retract(:Clause)", "Removes a clause that unifies with Clause, and the next on backtracking.", |module, _| Instruction::Inspect { purpose: Purpose::Retract, module }),
    instruction("$clause(:Head, ?Body, -Origin)", "As clause/2, for any predicate of the user's. Origin is the body's module, `:`, and the source or `none`.", |module, _| Instruction::Inspect { purpose: Purpose::Source, module }),
    det("dynamic(:Indicator)", "Lets the program change the predicate's clauses.", dynamic),
];

fn assert(machine: &mut Machine, clause: Cell, end: End) -> Fallible<bool> {
    machine.drop_finished_searches();
    let before = machine.database.bytes;
    machine.database.add(
        &mut machine.heap,
        machine.context_module,
        clause,
        end,
        Origin::Asserted,
    )?;
    machine.note_stored(machine.database.bytes - before);
    Ok(true)
}

fn dynamic(machine: &mut Machine, &[indicator, ..]: &Arguments) -> Fallible<bool> {
    let (module, indicator) = machine.in_module(indicator);
    let functor = machine.read_indicator(indicator)?;
    machine.database.make_dynamic(&mut machine.heap, module, functor).map(|_| true)
}
