//! Plays the bundled games through the real binary.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const BINARY: &str = env!("CARGO_BIN_EXE_tarologic");
const SAMPLE_RULES: &[&str] = &["-g", "rules(sample)"];

/// Each golden, its options, and how many of its numbers and names can change to no effect:
/// they are in input that is refused either way, or in a query that does not depend on them.
const GOLDENS: &[(&str, &[&str], usize)] = &[
    ("assignment-sample.txt", SAMPLE_RULES, 0),
    ("assignment-sample.as-pasted.txt", SAMPLE_RULES, 0),
    ("assignment-written-rules.txt", &[], 0),
    ("assignment-faq.txt", &["-g", "rules(faq)"], 0),
    ("dealt.txt", &["--seed", "7"], 0),
    ("ties.txt", &[], 0),
    ("noughts-1991.txt", &[], 0),
    ("noughts.txt", &[], 3),
    ("bad-input.txt", &[], 58),
    ("relations.txt", &[], 2),
    ("own-rules.pl", &["--games"], 0),
];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/games").join(name)
}

fn replay(path: &Path, options: &[&str]) -> (bool, String) {
    let output = Command::new(BINARY).arg("replay").args(options).arg(path).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// Standard output and standard error for some piped input.
fn run(options: &[&str], input: String) -> [String; 2] {
    let output =
        assert_cmd::Command::new(BINARY).args(options).write_stdin(input).output().unwrap();
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

#[test]
fn goldens_replay() {
    for (name, options, _) in GOLDENS {
        let (has_passed, report) = replay(&fixture(name), options);
        assert!(has_passed, "{name}: {report}");
    }
}

/// Headings and remarks aside.
fn ends_of_numbers_and_names(text: &str, is_program: bool) -> Vec<usize> {
    let names =
        "john paul ann bob ace king queen jack hearts diamonds spades clubs x o user computer";
    let (mut ends, mut offset) = (Vec::new(), 0);
    for piece in text.split_inclusive(|character: char| !character.is_alphanumeric()) {
        let word = piece.trim_end_matches(|character: char| !character.is_alphanumeric());
        if word.parse::<u32>().is_ok() || names.split(' ').any(|name| name == word) {
            ends.push(offset + word.len());
        }
        offset += piece.len();
    }
    let line_before = |end: usize| text[..end].rsplit('\n').next().unwrap();
    let is_remark =
        |end| line_before(end).starts_with('%') && !(is_program && text[..end].contains("?-"));
    ends.retain(|&end| !is_remark(end));
    ends
}

/// Changes up to `most` of a golden's numbers and names, one at a time. Returns how many that
/// was, and the text before each change that still passes.
fn mutate(name: &str, options: &[&str], most: usize) -> (usize, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    let text = std::fs::read_to_string(fixture(name)).unwrap();
    let ends = ends_of_numbers_and_names(&text, name.ends_with(".pl"));
    assert!(ends.len() > 10);
    let ends: Vec<usize> = ends.iter().copied().step_by(ends.len().div_ceil(most)).collect();
    let mutant = |end: usize| folder.path().join(format!("{end}-{name}"));
    for &end in &ends {
        std::fs::write(mutant(end), format!("{}7{}", &text[..end], &text[end..])).unwrap();
    }
    let (_, report) = replay(folder.path(), options);
    let has_failed = |end| {
        let start = format!("{}:", mutant(end).display());
        report.lines().any(|line| line.starts_with(&start) && !line.contains("not checked"))
    };
    let survivors = ends.iter().filter(|&&end| !has_failed(end));
    (ends.len(), survivors.map(|&end| text[..end].lines().last().unwrap().to_owned()).collect())
}

#[test]
fn changing_a_number_or_name_fails_a_golden() {
    for (name, options, _) in GOLDENS.iter().filter(|golden| golden.2 == 0) {
        assert_eq!(mutate(name, options, 25).1, [""; 0], "{name}");
    }
}

#[test]
#[ignore = "replays over a thousand dialogues"]
fn changing_any_number_or_name_fails_a_golden() {
    for &(name, options, without_effect) in GOLDENS {
        let (count, survivors) = mutate(name, options, usize::MAX);
        println!("{name}: {} of {count} changes fail", count - survivors.len());
        assert_eq!(survivors.len(), without_effect, "{name}: {survivors:#?}");
    }
}

#[test]
fn every_hand_scores_as_a_model_says() {
    let ranks = "ace king queen jack 10 9 8 7 6 5 4 3 2".split(' ');
    let deck: Vec<_> = ranks
        .flat_map(|rank| ["hearts", "diamonds", "spades", "clubs"].map(|s| (rank, s)))
        .collect();
    for (rules, jack, ace) in [("written", 0, -6), ("sample", 2, -6), ("faq", 0, 0)] {
        let points = |card| match card {
            ("king", _) => 3,
            ("queen", _) => 2,
            ("jack", _) => jack,
            ("ace", "clubs") => ace,
            _ => 0,
        };
        let (mut queries, mut expected) = (String::new(), Vec::new());
        for (index, &a) in deck.iter().enumerate() {
            for &b in &deck[..index] {
                let are_figures = [a, b].iter().all(|c| ["king", "queen", "jack"].contains(&c.0));
                let value = (points(a) + points(b)).max(0) + if are_figures { 5 } else { 0 };
                queries += &format!("value([card({},{}),card({},{})], P).\n", a.0, a.1, b.0, b.1);
                expected.push(format!("P = {value}."));
            }
        }
        let [answers, _] = run(&["-g", &format!("rules({rules})")], queries);
        assert_eq!(expected.len(), 1326);
        assert_eq!(answers.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>(), expected);
    }
}

/// A kind of card: its points, whether it is a figure, and how many there are.
type Kind = (i32, bool, usize);

/// Goals that set up a game, the bonus against a score of 0, and the kinds of card that result.
#[rustfmt::skip]
const DECKS: &[(&str, i32, &[Kind])] = &[
    ("rules(written)", 10, &[(3, true, 4), (2, true, 4), (0, true, 4), (-6, false, 1), (0, false, 39)]),
    ("rules(sample)", 0, &[(3, true, 4), (2, true, 8), (-6, false, 1), (0, false, 39)]),
    ("rules(faq)", 0, &[(3, true, 4), (2, true, 4), (0, true, 4), (0, false, 40)]),
    (
        "asserta(points(card(2,clubs), 20)), asserta(points(card(jack,_), -1))", 10,
        &[(3, true, 4), (2, true, 4), (-1, true, 4), (-6, false, 1), (20, false, 1), (0, false, 38)],
    ),
];

/// Every way to take cards of these kinds, as how many of each, with the stack's score.
fn hands(kinds: &[Kind]) -> Vec<(Vec<usize>, i32)> {
    let mut all = vec![Vec::new()];
    for kind in kinds {
        let extended = |hand: &Vec<usize>| -> Vec<Vec<usize>> {
            (0..=kind.2).map(|count| [&hand[..], &[count]].concat()).collect()
        };
        all = all.iter().flat_map(extended).collect();
    }
    let score = |hand: &[usize]| {
        let held = || kinds.iter().zip(hand).filter(|held| *held.1 > 0);
        let sum: i32 = held().map(|(kind, &count)| kind.0 * count as i32).sum();
        sum.max(0) + if held().count() > 0 && held().all(|held| held.0.1) { 5 } else { 0 }
    };
    all.into_iter().map(|hand| (hand.clone(), score(&hand))).collect()
}

/// Checks that each goal binds `N` to the number beside it at its first answer, or else fails.
fn assert_first_answers(setup: &str, cases: Vec<(String, Option<usize>)>) {
    let query = |goal| format!("\\+ \\+ ( {goal} -> print(N) ; print(none) ), nl.\n");
    let [output, errors] = run(&["-g", setup], cases.iter().map(|case| query(&case.0)).collect());
    let answers: Vec<&str> = output.lines().filter(|line| !["", "true."].contains(line)).collect();
    assert_eq!((answers.len(), errors.as_str()), (cases.len(), ""));
    for ((goal, expected), answer) in cases.iter().zip(answers) {
        assert_eq!(answer.parse().ok(), *expected, "{setup}: {goal}");
    }
}

/// Tries every `step`th score, starting from another for each deck.
fn check_shortest_stacks(step: usize) {
    for (start, (setup, _, kinds)) in DECKS.iter().enumerate() {
        let (hands, mut cases) = (hands(kinds), Vec::new());
        for score in (-1..=42).skip(start % step).step_by(step).chain([1000]) {
            let scoring = || hands.iter().filter(|hand| hand.1 == score).map(|hand| &hand.0);
            let sizes = || scoring().map(|hand| hand.iter().sum::<usize>());
            cases.push((format!("value(S, {score}), length(S, N)"), sizes().min()));
            for size in [6, 45].into_iter().filter(|&size| size == 6 || step == 1) {
                let goal = format!("N = {size}, length(S, N), value(S, {score})");
                cases.push((goal, sizes().find(|&other| other == size)));
            }
            let with_kings = scoring().filter(|hand| hand[0] >= 2).map(|hand| hand.iter().sum());
            let goal =
                format!("S = [card(king,_), card(king,clubs)|_], value(S, {score}), length(S, N)");
            cases.push((goal, with_kings.min()));
        }
        assert_first_answers(setup, cases);
    }
}

fn check_fewest_cards(step: usize) {
    for (setup, bonus, kinds) in DECKS {
        // A second plain card of no points changes no score, so no shortest stack has one.
        let mut hands = hands(kinds);
        hands.retain(|hand| hand.0[kinds.len() - 1] <= 1);
        let mut fewest = BTreeMap::new();
        for ((first, own1), (second, own2)) in
            hands.iter().flat_map(|first| hands.iter().map(move |second| (first, second)))
        {
            let both = || first.iter().zip(second).map(|(one, other)| one + other);
            if both().zip(*kinds).all(|(count, kind)| count <= kind.2) {
                let value = |own: i32, other: i32| own + if other == 0 { *bonus } else { 0 };
                let least = fewest.entry((value(*own1, *own2), value(*own2, *own1))).or_insert(52);
                *least = both().sum::<usize>().min(*least);
            }
        }
        let pairs = (-1..=36).flat_map(|a| [1, 0, 10, 13].map(|b| (a, b))).step_by(step);
        let goal = |(a, b)| format!("values(A, {a}, B, {b}), append(A, B, S), length(S, N)");
        assert_first_answers(setup, pairs.map(|p| (goal(p), fewest.get(&p).copied())).collect());
    }
}

#[test]
fn a_score_gives_a_shortest_stack_or_fails() {
    check_shortest_stacks(9);
    check_fewest_cards(23);
}

#[test]
#[ignore = "asks for over a thousand scores"]
fn every_score_gives_a_shortest_stack_or_fails() {
    check_shortest_stacks(1);
    check_fewest_cards(1);
}

#[test]
fn the_cards_run_backwards_under_the_standard_too() {
    let query =
        "once(values(_A, 12, _B, 0)), length(_A, N), \\+ value(_, 26), write(N), nl, fail.\n";
    let [output, errors] = run(&["--iso"], query.into());
    assert_eq!((output.lines().next(), errors.as_str()), (Some("2"), ""));
}

#[test]
fn a_given_score_keeps_the_answers_and_their_order() {
    for name in ["backwards.pl", "own-value.pl"] {
        let (has_passed, report) = replay(&fixture(name), &["--games", "--timeout", "600"]);
        assert!(has_passed, "{report}");
    }
}

#[test]
fn dealing_repeats_no_card_that_is_in_play() {
    let typed = ["card(king,hearts)", "card(4,spades)"];
    let input = format!("game(a,b).\n[{}]\n\n{}", typed.join(","), "y\n\n\n".repeat(12));
    let [output, errors] = run(&["--seed", "1"], input);
    let dealt = output.lines().filter_map(|line| line.strip_prefix('[')?.strip_suffix(']'));
    let dealt = dealt.flat_map(|stack| stack.split_inclusive(')')).map(|c| c.trim_matches(','));
    let cards: Vec<&str> = dealt.chain(typed).collect();
    assert_eq!((cards.len(), BTreeSet::from_iter(&cards).len(), errors.as_str()), (52, 52, ""));
    assert!(output.contains("Good-bye."));
}

#[test]
fn a_card_in_play_draws_a_warning_and_the_end_of_input_ends_a_game() {
    let stacks = "[card(king,hearts),card(3,clubs)]\n[card(2,hearts),card(3,clubs)]\n";
    for rest in ["", "y\n", "y\n[card(ace,clubs),card(5,clubs)]\n"] {
        let [output, errors] = run(&[], format!("game(a,b).\n{stacks}{rest}"));
        assert_eq!(errors, "warning: card(3,clubs) is already in play\n");
        assert!(output.contains("a is the winner! Good-bye."), "{output}");
    }
    let [output, _] = run(&[], "play(R).\n5.\n".into());
    assert!(output.contains("The input has ended") && output.contains("R = [game_abandoned]."));
}

/// Plays every line of the user's legal choices. Counts the computer's wins, losses and draws.
fn play_every_game(options: &str) -> [usize; 3] {
    let mut child =
        Command::new(BINARY).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut counts = [0; 3];
    let mut openings: Vec<Vec<u8>> = vec![Vec::new()];
    while let Some(mut moves) = openings.pop() {
        writeln!(input, "play(_, [{options}]).").unwrap();
        let (mut free, mut made): (BTreeSet<u8>, _) = ((1..=9).collect(), 0);
        let result = loop {
            let line = lines.next().unwrap();
            if let Some(square) = line.strip_prefix("Computer moves to square ") {
                assert!(free.remove(&square.parse().unwrap()));
            } else if line.starts_with("Enter the number") {
                if made == moves.len() {
                    openings
                        .extend(free.iter().skip(1).map(|&other| [&moves[..], &[other]].concat()));
                    moves.extend(free.first());
                }
                free.remove(&moves[made]);
                writeln!(input, "{}.", moves[made]).unwrap();
                made += 1;
            } else if let Some((_, result)) = line.split_once('[') {
                break result.to_owned();
            }
        };
        let kinds = ["computer_wins", "user_wins", "its_a_draw"];
        counts[kinds.iter().position(|kind| result.starts_with(kind)).unwrap()] += 1;
    }
    drop(input);
    assert!(child.wait().unwrap().success());
    counts
}

#[test]
fn the_classic_computer_plays_537_games() {
    assert_eq!(play_every_game("level(classic)"), [362, 18, 157]);
}

#[test]
fn the_perfect_computer_never_loses() {
    for first in ["user", "computer"] {
        let [wins, losses, draws] = play_every_game(&format!("level(perfect), first({first})"));
        assert!(wins > 0 && draws > 0 && losses == 0, "{wins} {losses} {draws}");
    }
}

#[test]
fn the_tracer_takes_only_commands_from_a_pipe() {
    let input = "trace, card(king, S).\n\ns\nnodebug.\nX = after.\n";
    let [output, trace] = run(&[], input.into());
    assert!(trace.contains("Call: (12) rank(king) ? skip\n"), "{trace}");
    assert!(output.contains("X = after.") && !output.contains("Call:"), "{output}");
}

#[test]
fn the_games_get_no_warning_from_check() {
    let files = ["src/prolog/games/tarologic.pl", "src/prolog/games/noughts.pl"];
    for file in files {
        assert_cmd::Command::new(BINARY).args(["check", file]).assert().success().stderr("");
    }
}
