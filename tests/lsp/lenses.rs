//! Running examples and tests.

use serde_json::{Value, json};

use crate::client::{Client, line_of};

const DOUBLE: &str = "\
:- ['lib/two'].
% ?- assertz(seen(1)).
% true.
% ?- seen(X), double(X, Y).
% X = 1, Y = 3.
% ?- double(5, Y).
% Y = 10.
double(X, Y) :- two(Two), Y is X + Two.
:- begin_tests(double).
test(two) :- double(2, 4).
test(five, Y == 10) :- double(5, Y).
:- end_tests(double).
";

fn lenses(client: &mut Client, name: &str) -> Vec<Value> {
    client.ask("textDocument/codeLens", client.about(name)).as_array().unwrap().clone()
}

fn titles(client: &mut Client, name: &str) -> Vec<String> {
    let title = |lens: &Value| {
        format!("{} {}", line_of(&lens["range"]), lens["command"]["title"].as_str().unwrap())
    };
    lenses(client, name).iter().map(title).collect()
}

/// Clicks a lens, and returns each diagnostic's line and code.
fn click(client: &mut Client, name: &str, index: usize) -> Vec<String> {
    let command = lenses(client, name)[index]["command"].clone();
    client.ask("workspace/executeCommand", command);
    let problems = client.problems(name);
    problems.iter().map(|problem| Vec::from_iter(problem.split(' ').take(2)).join(" ")).collect()
}

#[test]
fn a_lens_runs_the_unsaved_text_and_reports_at_its_line() {
    let mut client = Client::start(&[("a.pl", ""), ("lib/two.pl", "two(0).\n")]);
    client.open("lib/two.pl", "two(2).\n");
    client.open("a.pl", &DOUBLE.replace('\n', "\r\n"));
    let expected = [
        "2 Run example",
        "2 Run all",
        "4 Run example",
        "6 Run example",
        "10 Run test",
        "11 Run test",
    ];
    assert_eq!(titles(&mut client, "a.pl"), expected);
    assert_eq!(click(&mut client, "a.pl", 2), ["4 passed"]);
    assert_eq!(click(&mut client, "a.pl", 5), ["4 passed", "11 failed"]);
    assert_eq!(titles(&mut client, "a.pl")[5], "11 Run test (failed)");
    assert_eq!(
        click(&mut client, "a.pl", 1),
        ["2 passed", "4 passed", "6 failed", "10 passed", "11 failed"]
    );
    assert!(client.diagnostics("a.pl")[2]["message"].to_string().contains("Y = 7"));
    client.change("lib/two.pl", "two(5).\n");
    assert_eq!(click(&mut client, "a.pl", 3), ["6 passed"]);
}

#[test]
fn a_file_of_tests_runs_with_its_program() {
    let mut client = Client::start(&[("a.pl", "p(1).\n")]);
    client.open("a.plt", ":- begin_tests(a).\ntest(one) :- p(1).\n:- end_tests(a).\n");
    assert_eq!(click(&mut client, "a.plt", 0), ["2 passed"]);
}

#[test]
fn a_run_reads_files_and_changes_none() {
    let mut client = Client::start(&[("data.txt", "hello.\n")]);
    let text = "% ?- see('data.txt'), read(X), seen, delete_file('data.txt'), tell(made), told.\n% X = hello.\np.\n";
    client.open("a.pl", text);
    assert_eq!(click(&mut client, "a.pl", 0), ["1 passed"]);
    assert!(client.path("data.txt").exists() && !client.path("made").exists());
}

#[test]
fn a_run_has_a_time_limit_and_needs_something_to_run() {
    let mut client = Client::editing("% ?- repeat, sleep(1), fail.\n% false.\np.\n");
    let command = lenses(&mut client, "a.pl")[0]["command"].clone();
    let request = json!({"id": "run", "method": "workspace/executeCommand", "params": command});
    client.send(request.to_string());
    client.send(json!({"id": "other", "method": "no/such"}).to_string());
    let replies = [client.reply(), client.reply()];
    let run = replies.iter().find(|reply| reply["id"] == "run").unwrap();
    assert!(run["result"][0]["message"].to_string().contains("time limit"), "{run}");

    for arguments in [json!([]), json!([client.uri("a.pl"), 2]), json!([client.uri("b.pl")])] {
        let params = json!({"command": "tarologic.run", "arguments": arguments});
        assert_eq!(client.request("workspace/executeCommand", params)["error"]["code"], -32602);
    }
}

#[test]
fn a_run_is_stopped_by_cancelling_by_an_edit_and_by_a_shutdown() {
    // Left alone, it would outlast the client's patience.
    let text = "% ?- repeat, fail.\n% false.\n".repeat(100);
    let stops: [fn(&mut Client); 3] = [
        |client| client.notify("$/cancelRequest", json!({"id": "run"})),
        |client| client.change("a.pl", "p.\n"),
        |client| _ = client.ask("shutdown", Value::Null),
    ];
    for stop in stops {
        let mut client = Client::editing(&text);
        let all = lenses(&mut client, "a.pl")[1]["command"].clone();
        let request = json!({"id": "run", "method": "workspace/executeCommand", "params": all});
        client.send(request.to_string());
        stop(&mut client);
        let reply = client.reply();
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&json!("run"), &json!(-32800)));
        assert!(client.diagnostics("a.pl").is_empty());
    }
}
