//! Seeded properties of the transcript reader.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::{Scratch, fixture, framings};

/// Queries, and replies in which every word and number is checked.
const EXAMPLES: &[(&str, &str)] = &[
    ("q(X).", "X = 1 ;\nX = 2 ;\nfalse."),
    ("w(X).", "1\nX = 1 ? ;\n2\nX = 2 ?"),
    ("X = f(a, [10, 2.5]), Y = \"text\".", "X = f(a, [10, 2.5]),\nY = \"text\"."),
    ("X = a, Y = b.", "X = a\nY = b"),
    ("X = Y, dif(Y, z).", "X = Y,\ndif(Y, z)."),
    ("numlist(1, 20, L).", "L = [1, 2, 3|...]."),
    ("ask(X).", "Name? bob.\nX = bob."),
    ("hil, hil.", "hello\nhello"),
    ("format('The total is ~d points.', [12]).", "The total is 12 points.\ntrue."),
    ("p(1).", "yes"),
    ("p(4).", "false."),
];

fn tokens(text: &str) -> Vec<&str> {
    let is_word = |next: char| next.is_alphanumeric();
    text.split(|next| !is_word(next)).filter(|token| !token.is_empty()).collect()
}

#[test]
fn altering_any_checked_token_fails() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(4);
    let scratch = Scratch::new();
    scratch.write("program.pl", fixture("pasted/program.pl"));
    let mut altered = 0;
    for (number, (query, reply)) in EXAMPLES.iter().enumerate() {
        for (extension, text) in framings(&format!("?- {query}\n{reply}")) {
            scratch.write(&format!("same/{number}.{extension}"), text);
        }
        for token in tokens(reply) {
            let start = token.as_ptr().addr() - reply.as_ptr().addr();
            let letter = char::from(random.random_range(b'a'..=b'z'));
            let others = [
                format!("{token}{letter}"),
                format!("{letter}{token}"),
                random.random_range(30..999).to_string(),
                "Other".into(),
            ];
            let opposite = [("true", "false"), ("false", "true"), ("yes", "no")]
                .iter()
                .find(|pair| pair.0 == token);
            for other in others.iter().map(String::as_str).chain(opposite.map(|pair| pair.1)) {
                let reply = [&reply[..start], other, &reply[start + token.len()..]].concat();
                let framings = framings(&format!("?- {query}\n{reply}"));
                let (extension, text) = framings.choose(&mut random).unwrap();
                scratch.write(&format!("altered/{altered}.{extension}"), text);
                altered += 1;
            }
        }
    }
    let replay = |folder| scratch.run(&["replay", "--consult=program.pl", folder]);
    replay("same").expect(0, &format!("{} passed\n", EXAMPLES.len() * 6));
    replay("altered").expect(1, &format!("\n0 passed, {altered} failed\n"));
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\n", "\n\n", " ", "\t", "\u{a0}", "\r\n", "é", "→", "\u{1b}", "\n?- ", "| ?- ", "?-",
    "\n?- p(X).\n", "\n?- w(X).\n", "\n?- ask(X).\n", "\n?- ask3(X, Y).", "\n?- hi.", "\n% ?- hil, q(X).\n% ",
    "\n?- X is a.\n", "\n?- get_char(X), hi.\n", "X = 1", "X = 2", "X = ", "Y =", " ;", " ;\n", ".", ".\n", " ?", ",",
    "true", "false", "yes", "no", "hello", "Name? ", "|:", "|: a.", "^D", "ERROR: ", "error: ", "Warning: ", "%", "% ",
    "/*", "*/", " * ", "```", "\n```\n", "    ", "(", ")", "[", "|...]", "'", "\"", "0'", "_1", "-> ", "Result: ", "[write]",
    "dif(", "Call: (1) ", "1", "@",
];

#[test]
fn no_text_crashes_the_reader() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
    let rounds = std::env::var("TAROLOGIC_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    for options in [&["--loose"][..], &["--update"], &["--loose", "--update"]].repeat(rounds) {
        let scratch = Scratch::new();
        scratch.write("program.pl", fixture("pasted/program.pl"));
        for number in 0..300 {
            let pieces =
                (0..random.random_range(1..80)).map(|_| *PIECES.choose(&mut random).unwrap());
            let text: String = pieces.collect();
            scratch
                .write(&format!("texts/{number}.{}", ["txt", "txt", "pl", "md"][number % 4]), text);
        }
        let run = scratch.run(&[&["replay", "--consult=program.pl", "texts"], options].concat());
        let last_words: Vec<&str> = run.errors.lines().rev().take(5).collect();
        assert!(
            run.status == 1 && run.output.contains(" passed, "),
            "{last_words:?} in {:?}",
            scratch.0.keep()
        );
        assert!(!run.output.contains('\u{1b}'));
    }
}

/// What a program may print that a transcript also has other uses for.
#[rustfmt::skip]
const PRINTED: &[&str] = &[
    "hello", "?- p(X).", "1 ?- ", "true.", "false.", "yes", "no", "X = 1", "X = 1 ;", "X = 2.", "X in 1..3.", "% note",
    "% mark: --points 9", "% replay: --iso", "|: a.", "|:", "|> b", "ERROR: boom", "Error: none", "error: x", "Warning: w",
    "  indented", "    deep", ";", ".", ", and", "-> true", "Result: true", "Name? ", "> ", "```", "$ ls", "GNU Prolog rules",
    "", "\\t", "a\\rb", "\\0\\", "\\e[31mred", "é", "_G1", "[eclipse 1]: a.", "p0(X).", "= help", "% 1 inferences, 0 CPU in 0",
];
const LAST_GOALS: &[&str] = &[
    "true",
    "true",
    "fail",
    "X = 1",
    "X = 'a. ?- b'",
    "member(X, [1, 2, 1])",
    "random(X)",
    "between(1, 14, X)",
    "between(1, inf, X)",
    "dif(X, a)",
    "X is foo",
    "throw(up)",
    "(X = 1 ; X is _)",
    "length(X, 2)",
    "(X = 1 ; writeln(no), fail)",
    "X = (@)",
    "X = [\"s\"|_]",
];

/// A program that prints, perhaps reads, and then answers, and what is typed for each of its queries.
fn model(random: &mut Xoshiro256PlusPlus, reads: bool) -> (String, Vec<String>) {
    let (mut program, mut sessions) = (String::new(), Vec::new());
    for number in 0..40 {
        let (mut goals, mut typed) = (Vec::new(), format!("p{number}(X).\n"));
        for _ in 0..random.random_range(0..4) {
            let text = PRINTED.choose(random).unwrap();
            goals.push(format!(
                "{}('{text}')",
                ["writeln", "writeln", "write"].choose(random).unwrap()
            ));
            if reads && random.random_bool(0.3) {
                goals.push(
                    "read_line_to_string(user_input, Line), writeq(Line), nl"
                        .replace("Line", &format!("L{}", goals.len())),
                );
                typed += ["y\n", "\n", "true.\n", "?- a.\n", "% b\n", "X = 1.\n"]
                    .choose(random)
                    .unwrap();
            }
        }
        let last = LAST_GOALS.choose(random).unwrap();
        program += &format!(
            "p{number}(X) :- var(X), {}.\n",
            [&goals[..], &[last.to_string()]].concat().join(", ")
        );
        sessions.push(
            typed + if last.contains([';', '[']) && !last.contains('"') { ";\n" } else { "" },
        );
    }
    (program, sessions)
}

#[test]
fn a_model_has_full_marks_on_its_own_key_and_an_empty_file_has_none() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(12);
    let rounds = std::env::var("TAROLOGIC_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    for is_recorded in [false, true].repeat(3 * rounds) {
        let scratch = Scratch::new();
        let (program, sessions) = model(&mut random, is_recorded);
        scratch.write("model.pl", program).write("empty.pl", "");
        if is_recorded {
            scratch.type_into(&["model.pl", "--record=key.txt"], &sessions.concat());
        } else {
            let queries: String = sessions
                .iter()
                .map(|typed| format!("?- {}\n", typed.lines().next().unwrap()))
                .collect();
            scratch
                .write("key.txt", queries)
                .run(&["replay", "--update", "model.pl", "key.txt"])
                .expect(0, "40 updated");
            // The key of a model that has since changed is put right too.
            scratch.write("model.pl", model(&mut random, false).0);
            scratch.run(&["replay", "--update", "key.txt"]).expect(0, " updated");
        }
        scratch.run(&["replay", "key.txt"]).expect(0, "40 passed\n");
        let key = scratch.read("key.txt");
        for key in [key.clone(), key.replace("% mark: --model model.pl\n", "")] {
            let run =
                scratch.write("key.txt", key).run(&["mark", "key.txt", "model.pl", "empty.pl"]);
            run.expect(1, "model.pl      40/40").expect(1, "empty.pl       0/40");
        }
    }
}
