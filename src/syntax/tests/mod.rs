//! Seeded properties of reading and writing.

mod ebnf;
mod grammar;
mod round_trip;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{RngExt, SeedableRng};

use super::{Ending, Syntax, WriteOptions, read_term, write_term};
use crate::term::{Dialect, Heap};

const DIALECTS: [Dialect; 2] = [Dialect::Swi, Dialect::Iso];

fn pick<'a, T>(random: &mut Random, items: &'a [T]) -> &'a T {
    &items[random.random_range(0..items.len())]
}

#[test]
fn any_text_is_read_to_its_end_with_spans_on_character_boundaries() {
    let pieces: Vec<&str> = "a X _ 0 1 ' \" ` \\ ( ) [ ] { } , | . - :- \\+ mod 0' 0x 16' 1.0 e \
        % /* */ \\x \\u é → ’ \u{301} \0 \u{feff} 1_ f("
        .split(' ')
        .chain([" ", " ", "\n", ". "])
        .collect();
    let mut random = Random::seed_from_u64(1);
    for mut syntax in DIALECTS.map(Syntax::new) {
        syntax.conversions.extend([('a', '→'), ('é', '%'), ('e', '\'')]);
        for round in 0..20_000 {
            syntax.converts_characters = round % 4 == 0;
            let text: String = (0..round % 14).map(|_| *pick(&mut random, &pieces)).collect();
            let mut offset = 0;
            while let Some(read) = read_term(&text, offset, &syntax, Ending::FullStop) {
                assert!(read.span.end > offset, "no progress in {text:?}");
                offset = read.span.end;
                let spans = match read.result {
                    Ok(tree) => tree.nodes.iter().map(|node| node.span).collect(),
                    Err(error) => vec![error.span],
                };
                assert!(
                    spans.iter().all(|span| text.get(span.start..span.end).is_some()),
                    "{text:?}"
                );
            }
        }
    }
}

#[test]
fn terms_a_million_deep_are_read_and_written() {
    let syntax = Syntax::new(Dialect::Swi);
    for (before, after) in [("s(", ")"), ("", "+1"), ("a,", ""), ("[", "]")] {
        let text = format!("{}0{}", before.repeat(1_000_000), after.repeat(1_000_000));
        let mut heap = Heap::new(syntax.dialect);
        let tree = read_term(&text, 0, &syntax, Ending::Optional).unwrap().result.unwrap();
        let term = tree.build(&mut heap).0;
        let written = write_term(&mut heap, term, &syntax, &WriteOptions::quoted());
        assert!(written == text, "{before}0{after}");
    }
}
