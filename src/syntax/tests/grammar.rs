//! The parser accepts the sentences of `grammar/prolog.ebnf`, and refuses what it forbids.

use super::ebnf::{ALPHABET, Grammar, characters};
use super::*;
use crate::syntax::{Fixity, Lexer, Problem, Quote, TokenKind, skip_layout};

/// Removes an item, adds one from `pool`, or both.
fn mutated(items: &[String], pool: &[String], random: &mut Random) -> Vec<String> {
    let mut items = items.to_vec();
    let place = random.random_range(0..items.len());
    let (removed, added) = *pick(random, &[(1, 0), (0, 1), (1, 1)]);
    items.splice(place..place + removed, (0..added).map(|_| pick(random, pool).clone()));
    items
}

/// Whether the tokens are one clause. `None` if some number is out of range, which no grammar says.
fn parses(tokens: &[String], syntax: &Syntax) -> Option<bool> {
    let text = tokens.join(" ");
    let Some(read) = read_term(&text, 0, syntax, Ending::FullStop) else { return Some(false) };
    match read.result {
        Err(error) if matches!(error.problem, Problem::IllegalNumber | Problem::BadEscape) => None,
        result => Some(result.is_ok() && read.span.end == text.len()),
    }
}

#[test]
fn the_parser_agrees_with_the_grammar_on_clauses() {
    let (grammar, random) = (Grammar::load(), &mut Random::seed_from_u64(2));
    let [swi, iso] = DIALECTS.map(Syntax::new);
    let pool: Vec<String> =
        "a X 1 f( ( ) [ ] { } , | . - = :- \\+ ** ^ ;".split(' ').map(String::from).collect();
    let is_infix_and_bracket =
        |token: &String| match Lexer::new(token, 0, Dialect::Iso).next().map(|token| token.kind) {
            Some(TokenKind::Name(name) | TokenKind::QuotedName(name)) => {
                token.ends_with('(') && iso.operators.get(name, Fixity::Infix).is_some()
            }
            _ => false,
        };
    let mut verdicts = [0, 0];
    for _ in 0..400 {
        let sentence = grammar.sentence("clause", random);
        let has_spaced_sign =
            sentence.windows(2).any(|pair| pair[0] == "-" && grammar.accepts("NUMBER", &pair[1..]));
        for syntax in [&iso].into_iter().chain((!has_spaced_sign).then_some(&swi)) {
            assert_ne!(
                parses(&sentence, syntax),
                Some(false),
                "{:?}: {}",
                syntax.dialect,
                sentence.join(" ")
            );
        }
        for _ in 0..3 {
            let changed = mutated(&sentence, &pool, random);
            if let Some(parsed) = parses(&changed, &iso)
                && !changed.iter().any(is_infix_and_bracket)
            {
                assert_eq!(parsed, grammar.accepts("clause", &changed), "{}", changed.join(" "));
                verdicts[usize::from(parsed)] += 1;
            }
        }
    }
    assert!(verdicts[0] > 300 && verdicts[1] > 50, "too few were compared: {verdicts:?}");
}

/// The rule for the one token, or the one comment, that the text is.
fn class_of(text: &str) -> Option<&'static str> {
    let Some(token) = Lexer::new(text, 0, Dialect::Iso).next() else {
        let goes_on =
            |end| text.get(..end).is_some_and(|start| skip_layout(&format!("{start}a")) == "a");
        let is_one = goes_on(text.len()) && !(1..text.len()).any(goes_on);
        return (is_one && text.starts_with(['%', '/'])).then_some("COMMENT");
    };
    match token.kind {
        _ if token.span.of(text) != text => None,
        TokenKind::Name(_) | TokenKind::QuotedName(_) => Some("NAME"),
        TokenKind::Variable => Some("VARIABLE"),
        TokenKind::Number(_) | TokenKind::Bad(Problem::IllegalNumber) => Some("NUMBER"),
        TokenKind::Text(Quote::Double, _) => Some("STRING"),
        _ => None,
    }
}

#[test]
fn the_lexer_agrees_with_the_grammar_on_tokens() {
    let (grammar, random) = (Grammar::load(), &mut Random::seed_from_u64(3));
    let classes = ["NAME", "VARIABLE", "NUMBER", "STRING", "COMMENT"];
    for class in classes.into_iter().cycle().take(5000) {
        let token = grammar.sentence(class, random).concat();
        let changed = mutated(&characters(&token), &characters(ALPHABET), random).concat();
        // A long numeric escape can be beyond Unicode.
        let is_in_range = |text: &String| {
            !text
                .split(|c: char| !c.is_ascii_hexdigit())
                .any(|run| run.len() > 3 && text.contains('\\'))
        };
        for text in [token, changed].into_iter().filter(is_in_range) {
            let expected = classes
                .into_iter()
                .find(|class| grammar.accepts(class, std::slice::from_ref(&text)));
            assert_eq!(class_of(&text), expected, "{text:?}");
        }
    }
}
