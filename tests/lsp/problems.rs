//! Diagnostics as the text changes, and their fixes.

use serde_json::{Value, json};

use crate::FAMILY;
use crate::client::Client;

const NONE: [&str; 0] = [];

#[test]
fn diagnostics_follow_the_unsaved_text() {
    let mut client = Client::start(&[("a.pl", "saved :- nothing.\n")]);
    client.open("a.pl", "likes(ann, bob).\np(X) :- like(X, Y).\n");
    assert_eq!(client.problems("a.pl"), ["2 unknown-procedure like(X, Y)", "2 singleton Y"]);
    let found = client.diagnostics("a.pl");
    assert_eq!([&found[0]["severity"], &found[1]["severity"]], [1, 2]);
    assert!(found[0]["message"].as_str().unwrap().contains("likes"));
    client.change("a.pl", "p(1).\n");
    assert_eq!(client.problems("a.pl"), NONE);
    client.change("a.pl", "p(1, \n");
    assert_eq!(client.problems("a.pl").len(), 1);
    client.notify("textDocument/didClose", client.about("a.pl"));
    assert_eq!(client.problems("a.pl"), NONE);
}

#[test]
fn a_document_need_not_be_a_file() {
    let mut client = Client::start(&[]);
    client.open("untitled:Untitled-1", "p :- q.\n");
    client.open("untitled:Untitled-2", "q.\n\0");
    assert_eq!(client.problems("untitled:Untitled-1"), ["1 unknown-procedure q"]);
    assert!(client.diagnostics("untitled:Untitled-2")[0]["message"].to_string().contains("binary"));
    client.change("untitled:Untitled-2", "q.\n");
    assert_eq!(client.problems("untitled:Untitled-2"), NONE);
}

#[test]
fn each_fix_removes_its_mistake() {
    let cases = [
        ("p('😀').\r\nq('😀', 1)\r\nr(2).\r\n", "p('😀').\r\nq('😀', 1).\r\nr(2).\r\n"),
        ("likes(a).\np :- like(a).\n", "likes(a).\np :- likes(a).\n"),
        ("p(X) :- X <= 3.\n", "p(X) :- X =< 3.\n"),
    ];
    for (wrong, right) in cases {
        let mut client = Client::editing(wrong);
        let found = client.diagnostics("a.pl");
        let mut params = client.about("a.pl");
        params["range"] = found[0]["range"].clone();
        params["context"] = json!({"diagnostics": found});
        let actions = client.ask("textDocument/codeAction", params.clone());
        assert_eq!(actions[0]["diagnostics"], json!(found));
        params["context"]["only"] = json!(["refactor"]);
        assert_eq!(client.ask("textDocument/codeAction", params), Value::Null);
        client.apply(&actions[0]["edit"]);
        assert_eq!(client.text("a.pl"), right);
        assert_eq!(client.problems("a.pl"), NONE);
    }
}

#[test]
fn a_file_is_checked_as_part_of_the_program_that_loads_it() {
    let mut client = Client::start(FAMILY);
    client.open_saved("rules.pl");
    assert_eq!(client.problems("rules.pl"), NONE);
    client.open("main.pl", "main.\n");
    assert_eq!(client.problems("rules.pl"), ["5 unknown-procedure show(X)"]);
    client.change("main.pl", ":- [rules].\nshow(_).\n");
    assert_eq!(client.problems("rules.pl"), NONE);

    client.save("data/mes faits.pl", "parent(ann, bob).\nparent(X, cy).\n");
    client.notify("workspace/didChangeWatchedFiles", json!({"changes": []}));
    assert_eq!(client.problems("data/mes faits.pl"), ["2 singleton X"]);
    client.open("data/mes faits.pl", "");
    assert_eq!(client.problems("data/mes faits.pl"), NONE);
    assert_eq!(client.problems("rules.pl"), ["5 unknown-procedure parent(X, Y)"]);
}

#[test]
fn a_file_of_tests_goes_with_the_program_of_its_name() {
    let mut client = Client::start(&[("a.pl", "p(1).\n")]);
    client.open("a.plt", ":- begin_tests(a).\ntest(one) :- p(1), q.\n:- end_tests(a).\n");
    assert_eq!(client.problems("a.plt"), ["2 unknown-procedure q"]);
}

#[test]
fn options_choose_the_dialect_and_the_games() {
    for (options, count) in [(&[][..], 1), (&["--games"], 0), (&["--games", "--iso"], 1)] {
        let mut client = Client::launch(options, &[]);
        client.initialize(json!({}));
        client.open("a.pl", "p :- deal_game(ann, bob).\nq(`a`).\n");
        assert_eq!(client.problems("a.pl").len(), count, "{options:?}");
    }
}

#[test]
fn editing_runs_nothing() {
    let mut client = Client::start(&[("kept", "")]);
    let [kept, made] = ["kept", "made"].map(|name| format!("{:?}", client.path(name)));
    let goals = [
        &format!("delete_file({kept})"),
        &format!("initialization(tell({made}))"),
        "write(noise), nl, halt",
        "repeat, fail",
        "[user]",
        "read(_)",
    ];
    client.open("a.pl", &goals.map(|goal| format!(":- {goal}.\n")).concat());
    assert_eq!(client.problems("a.pl"), NONE);
    assert!(client.path("kept").exists() && !client.path("made").exists());
    if cfg!(unix) {
        client.change("a.pl", ":- consult('/dev/stdin').\n");
        assert_eq!(client.problems("a.pl").len(), 1);
    }
}
