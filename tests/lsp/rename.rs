//! Renaming predicates and variables.

use crate::FAMILY;
use crate::client::Client;

/// Applies a rename, or returns why it was refused.
fn rename(client: &mut Client, name: &str, around: &str, new: &str) -> Result<(), String> {
    let mut params = client.at(name, around);
    params["newName"] = new.into();
    let reply = client.request("textDocument/rename", params);
    let edit = reply.get("result").ok_or_else(|| reply["error"]["message"].to_string())?;
    client.apply(edit);
    Ok(())
}

#[test]
fn a_predicate_is_renamed_in_every_program_that_has_it() {
    let mut client = Client::start(FAMILY);
    client.open_saved("main.pl");
    let range = client.ask_at("prepareRename", "main.pl", "par‸ent");
    assert_eq!(client.marked("main.pl", &range), "parent");
    rename(&mut client, "main.pl", "par‸ent", "père").unwrap();
    for &(name, text) in FAMILY {
        let new = if name == "unrelated.pl" { "parent" } else { "père" };
        assert_eq!(client.text(name), text.replace("parent", new));
        assert_eq!(client.problems(name), [""; 0]);
    }
    assert_eq!(client.shown(), "");
}

#[test]
fn every_way_to_name_a_predicate_is_renamed() {
    let text = ":- module(m, [NAME//0]).\n:- dynamic NAME/2.\nNAME --> [a], NAME.\nold(1).\n\
                p(L) :- phrase(NAME, L), m:NAME(L, []), \\+ call(NAME(L), []), retract(NAME(_, _)), old(_).\n";
    let mut client = Client::editing(&text.replace("NAME", "old"));
    rename(&mut client, "a.pl", "‸old -->", "'New one'").unwrap();
    assert_eq!(client.text("a.pl"), text.replace("NAME", "'New one'"));
    rename(&mut client, "a.pl", "New‸ one", "new").unwrap();
    assert_eq!(client.text("a.pl"), text.replace("NAME", "new"));
}

#[test]
fn the_user_is_told_where_the_old_name_stays() {
    let mut client = Client::editing("p(1).\nq :- G = p(_), G.\n/*\np(2).\n*/\n");
    rename(&mut client, "a.pl", "‸p(1", "r").unwrap();
    assert!(client.shown().contains("`a.pl:2` and `a.pl:4`"), "{}", client.shown());
}

#[test]
fn a_variable_is_renamed_in_its_clause() {
    let mut client = Client::editing("p(X, _, _) :- q('X😀', X).\nq(X, X).\n");
    rename(&mut client, "a.pl", "', X‸", "Who").unwrap();
    rename(&mut client, "a.pl", "‸_", "_Age").unwrap();
    assert_eq!(client.text("a.pl"), "p(Who, _Age, _) :- q('X😀', Who).\nq(X, X).\n");
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let text = ":- op(700, xfx, likes).\nann likes bob.\np(X, Y) :- q(X, Y), write(X).\nq(a, b).\nr.\ns :- r, (.\n";
    let mut client = Client::editing(text);
    let cases = [
        ("‸p(X", "q", "in use"),
        ("‸p(X", "length", "in use"),
        ("‸p(X", "Big", "small letter"),
        ("‸p(X", "two words", "small letter"),
        ("‸p(X", "", "small letter"),
        ("‸p(X", "dynamic", "is an operator"),
        ("ann ‸likes", "loves", "written as an operator"),
        ("‸write", "print", "not the program's own"),
        ("q(‸a", "c", "no predicate or variable"),
        ("‸X", "Y", "already"),
        ("‸X", "_", "different variable"),
        ("‸X", "x", "capital letter"),
        ("‸r.", "t", "a.pl:6 cannot be read"),
        ("‸r, (", "t", "a.pl:6 cannot be read"),
    ];
    for (around, new, reason) in cases {
        let refusal = rename(&mut client, "a.pl", around, new).expect_err(new);
        assert!(refusal.contains(reason), "{around} to {new}: {refusal}");
    }
}
