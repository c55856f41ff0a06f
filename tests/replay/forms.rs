//! The forms that people write, and near misses of them.

use crate::{Scratch, fixture, fixture_path, framings};

#[test]
fn each_form_gets_its_verdict_in_each_kind_of_file() {
    let scratch = Scratch::new();
    scratch.write("program.pl", fixture("pasted/program.pl"));
    let cases = fixture("pasted/forms.cases");
    let mut wrong = String::new();
    for (verdict, dialogue) in cases.lines().skip(2).filter_map(|line| line.split_once("  ")) {
        let (status, summary) = match verdict {
            "pass" => (0, " passed"),
            "fail" => (1, "1 failed"),
            _ => (1, "Nothing was checked"),
        };
        let mut arguments = vec!["replay".to_owned(), "--consult=program.pl".to_owned()];
        for (extension, text) in framings(&dialogue.replace('¶', "\n")) {
            arguments.push(format!("case.{extension}"));
            scratch.write(&format!("case.{extension}"), text);
        }
        let summary = summary.replace('1', &(arguments.len() - 2).to_string());
        let run = scratch.run(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
        if run.status != status || !run.output.contains(&summary) {
            wrong += &format!("== {verdict} {dialogue}\n{}", run.output);
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn sessions_copied_from_other_prologs_replay() {
    for (name, dialect, summary) in
        [("swi", "--seed=1", "44 passed\n"), ("gnu", "--iso", "21 passed\n")]
    {
        for (extension, text) in framings(&fixture(&format!("pasted/{name}.txt"))) {
            let (scratch, file) = (Scratch::new(), format!("session.{extension}"));
            scratch.write("program.pl", fixture("pasted/program.pl")).write(&file, text);
            scratch.run(&["replay", dialect, "--consult=program.pl", &file]).expect(0, summary);
        }
    }
}

#[test]
fn a_failure_shows_its_line_and_both_texts() {
    let scratch = Scratch::new();
    scratch.write("a3.pl", "p(1). p(2).\n\n% ?- p(X).\n% X = 1 ;\n% X = 3.\nq. % ?- q.\n");
    assert_eq!(
        scratch.run(&["replay", "a3.pl"]).expect(1, "").output,
        "a3.pl:5: the answer differs\n    ?- p(X).\n    expected: X = 3.\n    actual:   X = 2.\n\
         a3.pl:6: not checked: ?- q. (no answer is shown)\n0 passed, 1 failed, 1 not checked\n"
    );
}

#[test]
fn an_endless_query_is_reported_and_the_rest_still_run() {
    let scratch = Scratch::new();
    scratch.write("loop.txt", "?- catch((repeat, fail), _, true).\ntrue.\n?- X = 1.\nX = 1.\n");
    let run = scratch.run(&["replay", "--timeout=0.5", "loop.txt"]);
    run.expect(1, "loop.txt:2: the query does not finish within").expect(1, "1 passed, 1 failed");
    scratch.write("flood.txt", "?- repeat, write(aaaaaaaaaaaaaaaa), fail.\ntrue.\n");
    scratch.run(&["replay", "--timeout=60", "flood.txt"]).expect(1, "prints too much");
}

#[test]
fn a_program_never_borrows_from_the_games_or_from_another() {
    let scratch = Scratch::new();
    scratch.write("class/a.pl", "own.\n% ?- own.\n% true.\n% ?- figure(king).\n% true.\n");
    scratch.write("class/more/b.pl", "% ?- own.\n% true.\n").write("class/notes.doc", [0, 1]);
    scratch.run(&["replay", "class"]).expect(1, "1 passed, 2 failed");
    scratch.run(&["replay", "--games", "class/a.pl"]).expect(0, "2 passed");
    scratch.run(&["replay", "class/c.pl"]).expect(2, "cannot read class/c.pl");
    scratch.run(&["replay", "class/a.pl", "--consult=c.pl"]).expect(2, "cannot read c.pl");
}

#[test]
fn a_page_loads_its_own_program_unless_a_file_is_given() {
    let scratch = Scratch::new();
    scratch.write(
        "page.md",
        "```prolog\n% a.pl\nv(1).\n```\n```\n?- [a].\ntrue.\n?- v(X).\nX = 1.\n```\n",
    );
    scratch.run(&["replay", "page.md"]).expect(0, "2 passed");
    scratch
        .write("a.pl", "v(2).\n")
        .run(&["replay", "a.pl", "page.md"])
        .expect(1, "actual:   X = 2.");
}

#[test]
fn the_next_comment_is_not_missing_output() {
    let scratch = Scratch::new();
    let example = "hi :- writeln(hello).\n% ?- hi.\n% hello\n\n% bye/0 comes next.\n";
    scratch.write("a.pl", example).run(&["replay", "a.pl"]).expect(0, "1 passed");
    scratch
        .write("a.pl", example.replace("\n\n", "\n%\n"))
        .run(&["replay", "a.pl"])
        .expect(1, "missing");
}

#[test]
fn options_are_explained_and_a_wrong_one_is_named() {
    let scratch = Scratch::new();
    scratch.run(&["replay", "--help"]).expect(0, "--consult <FILE>");
    scratch.write("a.txt", "% replay: --sead 1\n?- true.\ntrue.\n");
    scratch
        .run(&["replay", "a.txt"])
        .expect(2, "line of a.txt is wrong: unexpected argument '--sead'");
}

#[test]
fn comment_marks_in_quotes_start_no_comment() {
    let scratch = Scratch::new();
    scratch.write(
        "a.pl",
        "a('/*', 0'%, \"% ?- a. true.\").\n% ?- a(X, _, _). X = '/*'.\nb.\n%?- b.\n%@ true.\n",
    );
    scratch.run(&["replay", "a.pl"]).expect(0, "2 passed\n");
}

#[test]
fn loose_replays_a_dialogue_that_lost_its_line_breaks() {
    let scratch = Scratch::new();
    let game = fixture("pasted/noughts-1991.one-line.txt");
    scratch
        .run(&["replay", "--loose", &fixture_path("pasted/noughts-1991.one-line.txt")])
        .expect(0, "2 passed");
    scratch.write("game.txt", &game).run(&["replay", "game.txt"]).expect(1, "0 passed");
    for (right, wrong) in
        [("square 7", "square 9"), ("X = [its_a_draw]", "X = [a_draw]"), ("o | o | o", "o |o | o")]
    {
        scratch.write("game.txt", game.replace(right, wrong));
        scratch.run(&["replay", "--loose", "game.txt"]).expect(1, "1 passed, 1 failed");
    }
    let key = fixture("marking/key.txt");
    let words = key.lines().filter(|line| !line.starts_with('%')).collect::<Vec<_>>().join(" ");
    scratch.write("key.txt", words).run(&["replay", "--loose", "key.txt"]).expect(0, "14 passed");
}

#[test]
fn a_program_that_stops_printing_fails() {
    let scratch = Scratch::new();
    let replay = |name, text: &str| scratch.write(name, text).run(&["replay", name]);
    replay("a.txt", "?- true.\ntrue.\n?- N = 3.\nThe total is 3 points\n")
        .expect(1, "a.txt:4: some text is missing");
    let program = "hi :- fail, format('Hello ~w~n', [ann]).\nhi.\n% ?- true.\n% true.\n% ?- hi.\n";
    replay("a.pl", &format!("{program}% Hello ann\n")).expect(1, "1 passed, 1 failed");
    replay("a.pl", &format!("{program}% Greets the user\n")).expect(0, "1 passed, 1 not checked");
    scratch.write("key.txt", "?- hi, N = 1.\nThis is the hall\n");
    scratch.run(&["mark", "key.txt", "a.pl"]).expect(1, "expected: This is the hall");
}

#[test]
fn comments_of_one_line_each_hold_one_example() {
    let scratch = Scratch::new();
    let program = "p(1).\n/* ?- p(X).          */\n/* should be X = 1.  */\nq.\n";
    scratch.write("a.pl", program).run(&["replay", "a.pl"]).expect(0, "1 passed\n");
    scratch.write("a.pl", program.replace("p(1)", "p(2)"));
    scratch.run(&["replay", "a.pl"]).expect(1, "1 failed");
}

#[test]
fn curly_quotes_in_an_answer_are_named() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "?- X = 'A b'.\nX = ‘A b’.\n");
    scratch.run(&["replay", "a.txt"]).expect(1, "curly quotes");
}

#[test]
fn a_rule_in_the_margin_ends_an_example() {
    let scratch = Scratch::new();
    let replay = |text| scratch.write("a.pl", text).run(&["replay", "a.pl"]);
    replay("% ?- write(hi).\n% hi\n%--------\n% Part two\n").expect(0, "1 passed\n");
    replay("/* ?- write(hi). */\n/* hi */\n/*********/\n").expect(0, "1 passed\n");
    replay("% ?- write(hi).\n% hi\n% --------\n").expect(1, "some text is missing");
}

#[test]
fn block_comments_nest_and_no_update_opens_one() {
    let scratch = Scratch::new();
    scratch.write("a.pl", "/* old /* older */\n?- X = 1.\nX = 2.\n*/\n");
    scratch.run(&["replay", "a.pl"]).expect(1, "1 failed");
    let program = "p('/*').\n/*\n?- p(X).\nX = a.\n*/\n";
    scratch.write("a.pl", program).run(&["replay", "--update", "a.pl"]).expect(1, "1 failed");
    assert_eq!(scratch.read("a.pl"), program);
}
