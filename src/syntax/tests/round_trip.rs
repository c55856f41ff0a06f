//! What is written reads back as the same term, whatever the operators.

use super::*;
use crate::syntax::{Fixity, Operator, Specifier, TextAs};
use crate::term::{Atom, Cell, Number};

/// Names that may become operators.
const NAMES: &[&str] = &[
    "a", "e", "b1", "xor", "mod", "dynamic", "-", "+", "*", "\\+", ":-", "=", ";", "!", ".", "..",
    "/*", "", "A b", "it's", "\n", "é", "→", "\u{a0}", "0",
];
const RESERVED: &[&str] = &[",", "|", "[]", "{}", "[|]"];
const SPECIFIERS: &[&str] = &["fx", "fy", "xfx", "xfy", "yfx", "xf", "yf"];
const PRIORITIES: &[u16] = &[0, 1, 200, 200, 201, 500, 500, 700, 999, 1000, 1001, 1200];

fn random_syntax(random: &mut Random, dialect: Dialect) -> Syntax {
    let mut syntax = Syntax { double_quotes: TextAs::String, ..Syntax::new(dialect) };
    for _ in 0..random.random_range(0..20) {
        let name = Atom::new(pick::<&str>(random, NAMES));
        let specifier = Specifier::named(pick::<&str>(random, SPECIFIERS)).unwrap();
        // The standard forbids a name to be both infix and postfix, which would be ambiguous.
        let is_taken = |fixity| syntax.operators.get(name, fixity).is_some();
        let clashes = match specifier.fixity() {
            Fixity::Infix => is_taken(Fixity::Postfix),
            Fixity::Postfix => is_taken(Fixity::Infix),
            Fixity::Prefix => false,
        };
        if !clashes {
            let priority = *pick(random, PRIORITIES);
            syntax.operators.define(name, Operator { priority, specifier });
        }
    }
    syntax
}

fn random_term(random: &mut Random, heap: &mut Heap, depth: u32) -> Cell {
    let names = if random.random_ratio(1, 6) { RESERVED } else { NAMES };
    let name = Atom::new(pick::<&str>(random, names));
    match random.random_range(0..if depth == 0 { 7 } else { 24 }) {
        0..=2 => Cell::atom(name),
        3 | 4 => heap.integer(*pick(random, &[0, 1, -1, 16, 100, i64::MIN])),
        5 => {
            let any = Some(f64::from_bits(random.random())).filter(|value| value.is_finite());
            let floats = [0.0, -0.0, 1.5, -2.0, random.random::<f64>() * 1e16, any.unwrap_or(1e22)];
            heap.number(&Number::Float(*pick(random, &floats)))
        }
        6 => heap.string(name.text()),
        choice => {
            let arity = *pick(random, &[1, 1, 1, 2, 2, 2, 3]);
            let parts: Vec<Cell> =
                (0..arity).map(|_| random_term(random, heap, depth - 1)).collect();
            if choice == 7 { heap.list(parts) } else { heap.compound(name, &parts) }
        }
    }
}

#[test]
fn written_terms_read_back_under_random_operators() {
    let canonical = WriteOptions { ignore_ops: true, ..WriteOptions::quoted() };
    let styles = [WriteOptions::quoted(), WriteOptions::spaced(), canonical];
    for (seed, dialect) in (0..1000).zip(DIALECTS.into_iter().cycle()) {
        let random = &mut Random::seed_from_u64(seed);
        let syntax = random_syntax(random, dialect);
        let heap = &mut Heap::new(dialect);
        for (depth, style) in (0..60).map(|round| round % 4 + 1).zip(styles.iter().cycle()) {
            let term = random_term(random, heap, depth);
            let text = write_term(heap, term, &syntax, style);
            let read = read_term(&text, 0, &syntax, Ending::Optional).unwrap().result;
            let again = read.map(|tree| tree.build(heap).0);
            if !again.is_ok_and(|again| heap.identical(term, again)) {
                let mut show = |term| write_term(heap, term, &syntax, &styles[2]);
                let (term, again) = (show(term), again.map(show));
                panic!("seed {seed}, {dialect:?}: {term} was written {text} and read as {again:?}");
            }
        }
    }
}
