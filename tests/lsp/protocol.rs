//! The life of a server, bad messages, and how positions are counted.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::client::Client;

#[test]
fn requests_are_answered_only_between_initialize_and_shutdown() {
    let mut client = Client::launch(&["--stdio"], &[]);
    assert_eq!(client.request("textDocument/hover", json!({}))["error"]["code"], -32002);
    assert_eq!(client.request("initialize", json!(7))["error"]["code"], -32602);
    assert_eq!(client.initialize(json!({}))["positionEncoding"], "utf-16");
    assert_eq!(client.request("initialize", json!({"capabilities": {}}))["error"]["code"], -32600);
    assert_eq!(client.ask("shutdown", Value::Null), Value::Null);
    assert_eq!(client.request("textDocument/hover", json!({}))["error"]["code"], -32600);
    client.notify("exit", Value::Null);
    assert_eq!(client.child.wait().unwrap().code(), Some(0));

    let mut client = Client::start(&[]);
    client.notify("exit", Value::Null);
    assert_eq!(client.child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_malformed_request_gets_an_error_and_the_server_goes_on() {
    let mut client = Client::editing("p :- q.\nq.\n");
    for body in [&b"{\"id\": 1, \"method\""[..], b"", b"[]", b"{\"id\": 1}", b"\xff\xfe"] {
        client.send(body);
        let reply = client.reply();
        assert_eq!(
            (reply.get("id"), &reply["error"]["code"]),
            (Some(&Value::Null), &json!(-32700))
        );
    }
    assert_eq!(client.request("no/such", json!({}))["error"]["code"], -32601);
    let mut negative = client.at("a.pl", "‸q");
    negative["position"]["line"] = json!(-1);
    for params in [Value::Null, json!({"textDocument": {"uri": "no address"}}), negative] {
        assert_eq!(client.request("textDocument/hover", params)["error"]["code"], -32602);
    }
    client.notify("textDocument/didOpen", json!({"textDocument": 3}));
    client.send_changes("closed.pl", json!([{"text": ""}]));
    let mut far = client.at("a.pl", "‸q");
    far["position"] = json!({"line": 4_000_000_000_u32, "character": 4_000_000_000_u32});
    assert_eq!(client.ask("textDocument/hover", far), Value::Null);
    assert_eq!(client.ask("textDocument/documentSymbol", client.about("missing.pl")), Value::Null);
    let found = client.ask_at("definition", "a.pl", "‸q");
    assert_eq!(client.places(&found), ["a.pl:2 q"]);
    assert_eq!(client.heard.iter().filter(|news| news["method"] == "window/logMessage").count(), 2);
}

#[test]
fn positions_count_in_the_agreed_unit() {
    let cases =
        [(json!([]), 13), (json!(["utf-8", "utf-16"]), 16), (json!(["utf-7", "utf-32"]), 12)];
    for (offered, character) in cases {
        let mut client = Client::launch(&[], &[]);
        client.initialize(json!({"general": {"positionEncodings": offered}}));
        client.open("a.pl", "q.\r\n\rp('é😀') :-  missing.\n");
        let start = json!({"line": 2, "character": character});
        assert_eq!(client.diagnostics("a.pl")[0]["range"]["start"], start);
        let end = json!({"line": 2, "character": character + 7});
        client.send_changes("a.pl", json!([{"range": {"start": start, "end": end}, "text": "q"}]));
        assert_eq!(client.problems("a.pl"), [""; 0]);
    }
}

#[test]
fn a_byte_order_mark_counts_only_where_the_client_has_it() {
    let mut client = Client::start(&[("b.pl", "\u{feff}q.\n")]);
    client.open("a.pl", "\u{feff}p :- q, missing.\n:- [b].\n");
    assert_eq!(client.problems("a.pl"), ["1 unknown-procedure missing"]);
    assert_eq!(client.ask_at("definition", "a.pl", "‸q")[0]["range"]["start"]["character"], 0);
}

#[test]
fn half_written_text_never_stops_the_server() {
    #[rustfmt::skip]
    let pieces = [
        "p", "q(", "X", ")", "(", ", ", " :- ", ":- ", ".\n", ".\r\n", "'", "\"", "é😀", "%! ", "/*", "*/", "[", "]",
        " --> ", "{", "}", " is ", "0'", "\\+", "m:", "dynamic ", "/1", "//", "%?- ", "\n", "\r", "\0", "\u{feff}",
        "p(X) :- q(X).\n", "assertz(", "''", " = ", "|",
    ];
    let texts = prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..14);
    let client = std::cell::RefCell::new(Client::editing(""));
    let config = Config {
        cases: 60,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome =
        TestRunner::new(config).run(&(texts, 0..2, 0..10), |(pieces, line, character)| {
            let mut client = client.borrow_mut();
            client.change("a.pl", &pieces.concat());
            let (mut params, position) =
                (client.about("a.pl"), json!({"line": line, "character": character}));
            params["range"] = json!({"start": position, "end": position});
            params["position"] = position;
            params["newName"] = json!("r");
            params["context"] =
                json!({"includeDeclaration": true, "triggerKind": 1, "diagnostics": []});
            for method in
                "hover completion definition references documentSymbol codeAction rename".split(' ')
            {
                let reply = client.request(&format!("textDocument/{method}"), params.clone());
                prop_assert!(reply.get("result").is_some() || reply["error"]["code"] == -32803);
            }
            Ok(())
        });
    outcome.unwrap();
}
