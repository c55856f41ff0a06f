//! Every built-in, called with arguments of every kind, succeeds, fails or raises a Prolog
//! error, and that error can be explained. None may panic.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use super::Machine;
use crate::host::{Sandbox, System};
use crate::prolog::LIBRARY;
use crate::syntax::{quoted_atom, read_signature, signatures};

const SETUP: &str = "Loop = f(Loop), Ring = [a|Ring], freeze(Frozen, true)";

#[rustfmt::skip]
const ARGUMENTS: &[&str] = &[
    "_", "_", "_", "_", "_", "X", "X", "Frozen", "Loop", "Ring",
    "a", "a", "''", "[]", "'é€😀'", "true", "user_output", "user_input", "read", "xfx", "'~a~*c~t~2|'",
    "0", "1", "1", "2", "-1", "55296", "1152921504606846975", "9223372036854775807", "-9223372036854775808",
    "100000000000000000000", "1.5", "-0.0", "1.0e300", "1.0Inf", "1.5NaN", "\"text\"", "\"\"",
    "f(X)", "f()", "a-1", "a/1", "a:b", "X:X", "(a :- b)", "(X, 1)", "{a}", "'$VAR'(-1)", "member(X)", "[X]>>true",
    "[a, b]", "[1, 2, 3]", "[a|_]", "[a|b]", "[_, _]", "[a-1, b-X]", "[[1], []]", "[0'a, -5]", "[quoted(x)]",
];

fn sandboxed_machine() -> Machine {
    let mut machine = Machine::on_host(Rc::new(Sandbox::new(Rc::new(System), "/".as_ref())));
    machine.set_memory_limit(8 << 20);
    // Some calls rightly never end, such as last/2 on a cyclic list.
    machine.set_time_limit(Some(Duration::from_millis(3)));
    machine
}

/// `TAROLOGIC_FUZZ_ROUNDS` makes the search longer.
#[test]
fn no_call_panics() {
    let rounds =
        std::env::var("TAROLOGIC_FUZZ_ROUNDS").map_or(25, |rounds| rounds.parse().unwrap());
    let mut random = Xoshiro256PlusPlus::seed_from_u64(rounds);
    let rows = Machine::new().engine.builtins.clone();
    let rows = rows.iter().map(|builtin| builtin.signature);
    let all = rows.chain(LIBRARY.iter().flat_map(|file| signatures(file.text)));
    let functors = all.map(|signature| read_signature(signature).0);
    let (mut panics, mut answers) = (Vec::new(), 0);
    for functor in functors.filter(|functor| !functor.name().text().starts_with('$')) {
        let mut machine = sandboxed_machine();
        for _ in 0..if functor.arity() == 0 { 1 } else { rounds } {
            let arguments = (0..functor.arity()).map(|_| *ARGUMENTS.choose(&mut random).unwrap());
            let arguments = arguments.collect::<Vec<_>>().join(", ");
            let query = format!("{SETUP}, {}({arguments})", quoted_atom(functor.name()));
            let run = || machine.query(&query).unwrap().take(3).filter(Result::is_ok).count();
            match catch_unwind(AssertUnwindSafe(run)) {
                Ok(count) => answers += count,
                Err(_) => {
                    panics.push(query);
                    machine = sandboxed_machine();
                }
            }
        }
    }
    assert_eq!(panics, [""; 0]);
    assert!(answers > 100, "the calls hardly ran");
}
