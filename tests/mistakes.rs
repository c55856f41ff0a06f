//! Programs that run and are wrong: what `why/1` says of them, and how a loop is shown.
//!
//! A case in `fixtures/mistakes` is a line `=== name, at line N`, a program, and then sections that
//! start with `--- `. `query` is given to `why/1`, whose `note` must point at that line.
//! `corrected` is a program that must get none. `TAROLOGIC_UPDATE=1` rewrites the notes.

use std::fs;
use std::path::Path;

use assert_cmd::Command;

/// Standard output and standard error.
fn run(folder: &Path, program: &str, input: &str) -> (String, String) {
    fs::write(folder.join("main.pl"), program).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tarologic"));
    command.current_dir(folder).args(["--stack-limit", "8m", "main.pl"]).write_stdin(input);
    let output = command.output().unwrap();
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap()).into()
}

fn said(program: &str, input: &str) -> (String, String) {
    run(tempfile::tempdir().unwrap().path(), program, input)
}

fn note_on(program: &str, query: &str) -> String {
    let errors = said(program, &format!("why(({query})).\n")).1;
    // Warnings from loading may come before it, and an error after it.
    let is_inside =
        |line: &&str| line.starts_with(|c: char| c.is_ascii_digit() || " .".contains(c));
    let mut lines = errors.lines().skip_while(|line| !line.starts_with("note: "));
    let title = lines.next();
    Vec::from_iter(title.into_iter().chain(lines.take_while(is_inside))).join("\n")
}

fn rewritten(case: &str) -> String {
    let asked = case.split("\n--- note\n").next().unwrap().trim_end();
    let (name, rest) = asked.split_once('\n').unwrap();
    let (program, rest) = rest.split_once("--- query\n").unwrap();
    let query = rest.lines().next().unwrap();
    if let Some((_, corrected)) = rest.split_once("--- corrected\n") {
        assert_eq!(note_on(corrected, query), "", "{name}, corrected");
    }
    let note = note_on(program, query);
    let line = name.rsplit_once(", at line ").unwrap().1;
    assert!(note.contains(&format!("--> main.pl:{line}:")), "{name}:\n{note}");
    format!("=== {asked}\n--- note\n{note}\n")
}

fn matches_golden(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/mistakes").join(name);
    let golden = fs::read_to_string(&path).unwrap();
    let cases: Vec<String> = format!("\n{golden}").split("\n=== ").skip(1).map(rewritten).collect();
    let actual = cases.join("\n");
    if std::env::var_os("TAROLOGIC_UPDATE").is_some() {
        fs::write(&path, actual).unwrap();
    } else {
        let difference = similar::TextDiff::from_lines(&golden, &actual);
        assert!(golden == actual, "{}", difference.unified_diff());
    }
}

#[test]
fn mistakes_from_coursework_are_named() {
    matches_golden("coursework.txt");
}

#[test]
fn so_are_others_like_them() {
    matches_golden("variations.txt");
}

#[test]
fn a_failed_model_names_its_constraint() {
    matches_golden("constraints.txt");
}

#[test]
fn correct_programs_get_no_note() {
    let said = said(include_str!("../fixtures/mistakes/correct.pl"), "ask_all.\n");
    assert_eq!((said.0.trim(), said.1.as_str()), ("true.", ""));
}

#[test]
fn looking_for_a_mistake_has_no_side_effects() {
    let folder = tempfile::tempdir().unwrap();
    let program = "
        :- dynamic(seen/1).
        man(tom). man(bob). married(tom).
        single(X) :- assertz(seen(1)), flag(runs, N, N + 1), write(ran), \\+ married(X), man(X).
        logs :- open('log.txt', append, S), write(S, once), close(S), read(Word), write(Word), fail.";
    let input =
        "\\+ why(single(_)), findall(X, seen(X), L), flag(runs, N, N).\nwhy(logs).\nhello.\n";
    let (output, errors) = run(folder.path(), program, input);
    assert!(errors.contains("move it after `man(X)`"), "{errors}");
    assert!(output.starts_with("ran\nsingle(_) fails"), "{output}");
    assert!(output.contains("L = [1],\nN = 1."), "{output}");
    assert!(output.contains("hello\nlogs fails"), "{output}");
    assert_eq!(fs::read_to_string(folder.path().join("log.txt")).unwrap(), "once");
}

#[test]
fn an_error_under_why_keeps_its_place() {
    let errors = said("digit(D) :-\n    D >= 0.\n", "why(digit(X)).\n").1;
    assert!(errors.contains("`D` has no value yet\n --> main.pl:2:5"), "{errors}");
}

#[test]
fn an_overflow_shows_the_cycle() {
    let program = "door(x, y). door(y, x).\ngo(A, B) :- door(A, C), go(C, B), true(B).\ntrue(_).\n";
    let errors = said(program, "go(x, z).\n").1;
    assert!(errors.contains("the cycle is `go(x, z)`, `go(y, z)`, `go(x, z)`"), "{errors}");
    assert!(errors.contains("--> main.pl:2:25"), "{errors}");
}

#[test]
fn a_recursion_that_is_only_deep_is_not_called_endless() {
    let program = "sum(0, 0) :- !.\nsum(N, S) :- M is N - 1, sum(M, R), S is R + N.\n";
    let errors = said(program, "sum(100000000, S).\n").1;
    assert!(errors.contains("out of memory") && !errors.contains("for ever"), "{errors}");
}

#[test]
fn a_picture_of_the_search_keeps_terms_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let program = "p('<script>&\\x1\\') :- 1 < 2.\n";
    let errors = run(folder.path(), program, "search_tree(p(X), 'tree.svg').\n").1;
    assert_eq!(errors, "");
    let picture = fs::read_to_string(folder.path().join("tree.svg")).unwrap();
    assert!(picture.starts_with("<svg ") && picture.ends_with("</svg>\n"));
    assert!(picture.contains("&lt;script&gt;&amp;") && picture.contains("1 &lt; 2"), "{picture}");
    assert!(!picture.contains("<script") && !picture.contains('\x01'));
}
