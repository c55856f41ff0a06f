//! Seeding and shuffling. The other random choices are arithmetic, in `library/random.pl`.

use std::hash::BuildHasher;

use rand::seq::SliceRandom;
use rustc_hash::FxBuildHasher;

use crate::term::{Atom, Cell, Error, Fallible, Number};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("set_random(+Option)", "With `seed(Number)`, makes the random choices repeatable. `seed(random)` starts afresh.", set_random),
    det("$shuffle(+List, -Shuffled)", "Shuffled has the elements of List in a random order.", shuffle),
];

fn set_random(machine: &mut Machine, &[option, ..]: &Arguments) -> Fallible<bool> {
    let Some([seed]) = machine.heap.unwrap(option, Atom::new("seed")) else {
        return Err(match machine.heap.arguments(option).len() {
            1 => Error::Domain("random_option", option),
            _ => Error::expected("random_option", option),
        });
    };
    let seed = match machine.heap.as_number(seed) {
        Some(Number::Int(value)) => value as u64,
        Some(Number::Float(value)) => value.to_bits(),
        Some(Number::Big(value)) => FxBuildHasher.hash_one(value.to_le_bytes()),
        None if seed == Cell::named("random") => machine.host.entropy(),
        None => return Err(Error::expected("seed", seed)),
    };
    machine.seed(seed);
    Ok(true)
}

fn shuffle(machine: &mut Machine, &[list, shuffled, ..]: &Arguments) -> Fallible<bool> {
    let mut items = machine.list(list)?;
    items.shuffle(&mut machine.random);
    let result = machine.heap.list(items);
    machine.unify(shuffled, result)
}
