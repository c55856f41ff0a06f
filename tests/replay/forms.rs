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
        .expect(2, "a.txt:1: the `replay:` line is wrong: unexpected argument '--sead'");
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
    let key = fixture("marking/released/assignment.txt");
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

#[test]
fn remarks_and_answers_in_nearby_comments_are_told_apart() {
    let scratch = Scratch::new();
    let replay =
        |text: &str| scratch.write("a.pl", format!("p(1).\n{text}")).run(&["replay", "a.pl"]);
    replay("% ?- p(1).\n% and\n% ?- p(1).\n% should both succeed.\n")
        .expect(0, "1 passed, 1 not checked");
    replay("% ?- p(2).\n% should succeed\n% ?- p(2).\n% should fail.\n")
        .expect(1, "1 passed, 1 failed");
    replay("% ?- p(X).\n/*\nX = 1.\n*/\n").expect(0, "1 passed\n");
    replay("% ?- p(X).\n/*\nX = 2.\n*/\n").expect(1, "a.pl:4: the answer differs");
    replay("% ?- p(X).\n% X = 1.\n/*\nfalse\n*/\n").expect(0, "1 passed\n");
    scratch
        .write("a.pl", "p(1). p(3).\n% ?- p(X).\n/*\nX = 2.\n*/\n")
        .run(&["replay", "--update", "a.pl"]);
    assert_eq!(scratch.read("a.pl"), "p(1). p(3).\n% ?- p(X).\n/*\nX = 1 ;\nX = 3.\n*/\n");
}

#[test]
fn a_block_in_a_quotation_or_a_list_is_checked() {
    let scratch = Scratch::new();
    let page = "> ```\n> ?- member(X, [1, 2]).\n> X = 1.\n> ```\n\n1. Try:\n\n   ```\n   ?- X = 1.\n   X = 1.\n   ```\n";
    scratch
        .write("a.md", page)
        .run(&["replay", "--update", "a.md"])
        .expect(0, "1 passed, 1 updated");
    assert_eq!(scratch.read("a.md"), page.replacen("X = 1.", "X = 1 ;\n> X = 2.", 1));
}

#[test]
fn input_that_cannot_be_read_is_blamed_on_its_own_line() {
    let (scratch, sample) = (Scratch::new(), fixture_path("games/assignment-sample.txt"));
    let run = scratch.run(&["replay", &fixture_path("marking/submissions/right.pl"), &sample]);
    run.expect(1, "assignment-sample.txt:3: this input lacks the full stop that read/1 waits for");
    scratch.write(
        "a.txt",
        "?- read(X), writeln(a), read(Y).\n|: one.\na\n|: t wo.\nX = one,\nY = two.\n",
    );
    scratch.run(&["replay", "a.txt"]).expect(1, "a.txt:4: the program cannot read this input");
}

#[test]
fn lines_that_look_alike_are_told_apart() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "?- writeln('caf\u{e9}').\ncafe\u{301}\n");
    let note = "column 4 has U+00E9 in place of U+0065 U+0301 (an accent can be composed";
    scratch.run(&["replay", "a.txt"]).expect(1, note);
}

#[test]
fn any_goal_can_be_left_over_in_an_answer() {
    let scratch = Scratch::new();
    let program = ":- module(range, [in/2, op(700, xfx, in), op(450, xfx, ..)]).\n\
        X in R :- put_attr(X, range, R).\nattribute_goals(X) --> { get_attr(X, range, R) }, [X in R].\n";
    scratch
        .write("range.pl", program)
        .write("model.pl", ":- use_module(range).\nr(X) :- X in 1..3 ; X in 5..6.\n");
    let key = "?- r(X).\nX in 1..3 ;\nX in 5..6.\n";
    scratch.write("key.txt", key).run(&["replay", "model.pl", "key.txt"]).expect(0, "1 passed");
    scratch.write("ann/range.pl", program).write("ann/a.pl", scratch.read("model.pl"));
    scratch.write("bob.pl", "r(_) :- writeln('X in 1..3 ;'), writeln('X in 5..6.').");
    for header in ["", "% mark: --model model.pl\n"] {
        scratch.write("key.txt", format!("{header}{key}"));
        assert_eq!([scratch.marks("ann").0, scratch.marks("bob.pl").0], [".", "F"]);
    }
    scratch
        .write("key.txt", key.replace('6', "7"))
        .run(&["replay", "model.pl", "key.txt"])
        .expect(1, "the answer differs");
}
