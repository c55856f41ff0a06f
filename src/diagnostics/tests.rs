//! No text may make a diagnosis, a lint or the layout of a message panic.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::lints::Review;
use super::repair::diagnose;
use super::written::typed;
use crate::syntax::{Ending, Syntax, read_term};
use crate::term::Dialect;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "foo", "foo(X)", "bar(X, Y)", "write(", "X", "Sum", "Sun", "_", "1", "0'", "1.0e999", " ",
    " ", "\n", "\n    ", "\t", "(", ")", "[", "]", "{", "}", ",", ", ", "|", ".", ". ", ".\n",
    ".\n", ":-", " :- ", ":", "-", "-->", "->", ";", "!", "=", " is ", "<", "<=", "+", "not ",
    " if ", "'", "'", "\"", "`", "\\", "%", "/*", "*/", "#", "//", "#=", "?", "‘", "’", "“", "é",
    "É", "–", "，", "字", "\u{1b}", "\r", "\u{200b}", "\u{a0}", "\u{301}", "\u{9b}", "clauses",
    "dynamic ", "@",
];

fn read_whole(text: &str, dialect: Dialect) {
    let (file, syntax) = (typed(text), Syntax::new(dialect));
    let mut review = Review::new(file.clone());
    let mut found = Vec::from_iter(review.whole_file(&syntax));
    let mut offset = 0;
    while found.len() < 6
        && let Some(read) = read_term(text, offset, &syntax, Ending::FullStop)
    {
        let (diagnostic, resume) = match read.result {
            Ok(tree) => (review.clause(&tree, &syntax), read.span.end),
            Err(error) => {
                found.push(diagnose(&file, read.span, error, &syntax, Ending::Optional).diagnostic);
                review.unreadable(read.span, error, &syntax)
            }
        };
        assert!(resume > read.span.start && text.is_char_boundary(resume));
        found.extend(diagnostic);
        offset = resume;
    }
    for diagnostic in found {
        let text = diagnostic.render(false);
        let is_obeyed = |shown: char| shown.is_control() && shown != '\n' && shown != '\t';
        assert!(!text.contains(is_obeyed), "{text:?}");
        assert!(diagnostic.to_json()["line"].is_u64());
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 20_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_text_gets_printable_messages_and_is_read_to_its_end(
        pieces in prop::collection::vec(prop::sample::select(PIECES), 1..16),
        repeats in prop::sample::select([[1; 19].as_slice(), &[25]].concat()),
        dialect in prop::sample::select(vec![Dialect::Swi, Dialect::Swi, Dialect::Iso]),
    ) {
        read_whole(&pieces.concat().repeat(repeats), dialect);
    }
}
