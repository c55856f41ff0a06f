//! Definitions, references, the outline, hover and completion.

use serde_json::{Value, json};

use crate::FAMILY;
use crate::client::{Client, line_of};

fn places(client: &mut Client, method: &str, name: &str, around: &str) -> Vec<String> {
    let found = client.ask_at(method, name, around);
    client.places(&found)
}

fn hover(client: &mut Client, name: &str, around: &str) -> String {
    client.ask_at("hover", name, around)["contents"]["value"].as_str().unwrap_or("").into()
}

fn offers(client: &mut Client, name: &str, around: &str) -> Vec<String> {
    let items = client.ask_at("completion", name, around);
    items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().into()).collect()
}

#[test]
fn definitions_are_found_across_files() {
    let mut client = Client::start(FAMILY);
    client.open_saved("rules.pl");
    let mut definition = |around| places(&mut client, "definition", "rules.pl", around);
    assert_eq!(definition("par‸ent(X"), ["data/mes faits.pl:2 parent"]);
    assert_eq!(definition("show‸("), ["main.pl:2 show"]);
    assert_eq!(definition("‸ancestor(Y"), ["rules.pl:5 ancestor"]);
    assert_eq!(definition("ancestor(Y, ‸Z"), ["rules.pl:6 Z"]);
    assert_eq!(definition("‸ensure_loaded"), [""; 0]);
    client.save("main.pl", "\n\n:- [rules].\nshow(_).\n");
    assert_eq!(places(&mut client, "definition", "rules.pl", "‸show"), ["main.pl:4 show"]);
}

#[test]
fn a_predicate_without_clauses_is_defined_where_it_is_declared_or_asserted() {
    let mut client =
        Client::editing("p :- seen(1), met(1).\n:- dynamic seen/1.\nq :- assertz(met(2)).\n");
    assert_eq!(places(&mut client, "definition", "a.pl", "‸seen(1"), ["a.pl:2 seen"]);
    assert_eq!(places(&mut client, "definition", "a.pl", "‸met(1"), ["a.pl:3 met"]);
}

#[test]
fn references_come_from_every_program_that_has_the_predicate() {
    let mut client = Client::start(FAMILY);
    client.open_saved("main.pl");
    let all = ["data/mes faits.pl:2", "data/mes faits.pl:3", "main.pl:3", "other/count.pl:2"];
    let all = all.iter().chain(&["rules.pl:5", "rules.pl:6"]).map(|at| format!("{at} parent"));
    let all = Vec::from_iter(all);
    assert_eq!(places(&mut client, "references", "main.pl", "‸parent"), all);
    let mut params = client.at("main.pl", "‸parent");
    params["context"] = json!({"includeDeclaration": false});
    let calls = client.ask("textDocument/references", params);
    assert_eq!(client.places(&calls), all[2..]);
    let marked = client.ask_at("documentHighlight", "main.pl", "ann, ‸X");
    assert_eq!(
        Vec::from_iter(marked.as_array().unwrap().iter().map(|it| line_of(&it["range"]))),
        [3, 3]
    );
}

#[test]
fn modules_keep_their_predicates_apart() {
    let stack =
        ":- module(stack, [push/1]).\npush(X) :- helper(X).\n%!  helper(+Inner)\nhelper(_).\n";
    let mut client = Client::start(&[("stack.pl", stack)]);
    client.open("a.pl", ":- use_module(stack).\nhelper(1).\np :- helper(1), push(2).\n");
    let mut references = |around| places(&mut client, "references", "a.pl", around);
    assert_eq!(references("‸helper"), ["a.pl:2 helper", "a.pl:3 helper"]);
    assert_eq!(references("‸push"), ["a.pl:3 push", "stack.pl:1 push", "stack.pl:2 push"]);
    assert!(hover(&mut client, "stack.pl", "‸helper(X").starts_with("helper(+Inner)"));
    assert!(hover(&mut client, "a.pl", "‸helper").starts_with("helper/1"));
}

#[test]
fn the_outline_has_each_run_of_clauses() {
    let text = "p(1).\np(2).\nbroken( :- .\n'a b' --> [].\np(3) :-\n    true.\n";
    let mut client = Client::editing(text);
    let outline = client.ask("textDocument/documentSymbol", client.about("a.pl"));
    let describe = |entry: &Value| {
        format!("{} {}", entry["name"].as_str().unwrap(), client.marked("a.pl", &entry["range"]))
    };
    let entries = Vec::from_iter(outline.as_array().unwrap().iter().map(describe));
    assert_eq!(entries, ["p/1 p(1).\np(2)", "'a b'//0 'a b' --> []", "p/1 p(3) :-\n    true"]);

    let mut plain = Client::launch(&[], &[("a.pl", text)]);
    plain.initialize(json!({}));
    let list = plain.ask("textDocument/documentSymbol", plain.about("a.pl"));
    assert_eq!(list[1]["location"]["range"], outline[1]["range"]);
}

#[test]
fn hover_describes_own_and_built_in_predicates() {
    let mut client = Client::start(FAMILY);
    client.open(
        "a.pl",
        ":- [main].\np(last) :- maplist(append([]), [], _), ancestor(_, _).\nq :- length(",
    );
    let own = client.ask_at("hover", "a.pl", "anc‸estor");
    let value = "ancestor(?Old, ?Young) is nondet.\nOld comes <b>before</b> Young.";
    assert_eq!(own["contents"], json!({"kind": "plaintext", "value": value}));
    assert_eq!(client.marked("a.pl", &own["range"]), "ancestor");
    let closure = hover(&mut client, "a.pl", "‸append");
    assert_eq!(closure.lines().next().unwrap().matches(',').count(), 2, "{closure}");
    assert!(hover(&mut client, "a.pl", "len‸gth").starts_with("length("));
    assert_eq!(hover(&mut client, "a.pl", "‸last"), "");
}

#[test]
fn completion_works_in_a_half_written_clause() {
    let mut client = Client::editing("% atom_l\np('atom_l', Atom_l) :- atom_l\n\natom_like(_).\n");
    assert_eq!(offers(&mut client, "a.pl", ":- atom_l‸"), ["atom_like", "atom_length"]);
    let item = &client.ask_at("completion", "a.pl", ":- atom_l‸")[1];
    assert_eq!(client.marked("a.pl", &item["textEdit"]["range"]), "atom_l");
    assert!(item["detail"].as_str().unwrap().starts_with("atom_length("));
    for elsewhere in ["% atom_l‸", "'atom_l‸", "Atom_l‸"] {
        assert_eq!(offers(&mut client, "a.pl", elsewhere), [""; 0], "{elsewhere}");
    }
    assert!(offers(&mut client, "a.pl", ":- ‸").contains(&"findall".into()));
}
