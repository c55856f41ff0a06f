//! Type tests.

use crate::compile::Kinds;
use crate::term::{Cell, Error, Fallible, Kind};
use crate::world::{Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("var(@Term)", "Term is an unbound variable.", |m, a| is(m, "var", a[0])),
    det("nonvar(@Term)", "Term is not an unbound variable.", |m, a| is(m, "nonvar", a[0])),
    det("atom(@Term)", "Term is an atom.", |m, a| is(m, "atom", a[0])),
    det("integer(@Term)", "Term is an integer.", |m, a| is(m, "integer", a[0])),
    det("rational(@Term)", "Term is an integer, the only kind of rational number here.", |m, a| is(m, "integer", a[0])),
    det("float(@Term)", "Term is a floating-point number.", |m, a| is(m, "float", a[0])),
    det("number(@Term)", "Term is an integer or a float.", |m, a| is(m, "number", a[0])),
    det("string(@Term)", "Term is a string.", |m, a| is(m, "string", a[0])),
    det("atomic(@Term)", "Term is an atom, a number or a string.", |m, a| is(m, "atomic", a[0])),
    det("compound(@Term)", "Term is a compound term, such as `f(x)` or `[a]`.", |m, a| is(m, "compound", a[0])),
    det("callable(@Term)", "Term is an atom or a compound term.", |m, a| is(m, "callable", a[0])),
    det("is_list(@Term)", "Term is a list that ends in `[]`.", |m, a| Ok(m.heap.skip_list(a[0]).1 == Cell::NIL)),
    det("ground(@Term)", "Term holds no unbound variable.", |m, a| Ok(!m.heap.contains(a[0], Cell::is_variable))),
    det("cyclic_term(@Term)", "Term, or a part of it, contains itself.", |m, a| Ok(m.heap.is_cyclic(a[0]))),
    det("acyclic_term(@Term)", "Term is finite.", |m, a| Ok(!m.heap.is_cyclic(a[0]))),
    det("$must_be_callable(@Goal)", "Raises an error unless Goal, less its module, is callable.", |m, a| m.callable(m.in_module(a[0]).1).map(|_| true)),
    det("$must_be_integer(@Term)", "Raises an error unless Term is an integer.", |m, a| must_be_integer(m, a[0])),
];

fn is(machine: &Machine, test: &str, term: Cell) -> Fallible<bool> {
    Ok(Kinds::named(test).is_some_and(|kinds| kinds.contains(machine.heap.kind(term))))
}

fn must_be_integer(machine: &Machine, term: Cell) -> Fallible<bool> {
    if machine.heap.kind(term) == Kind::Integer {
        Ok(true)
    } else {
        Err(Error::expected("integer", term))
    }
}
