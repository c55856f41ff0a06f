//! Consulting, through the real binary: what is loaded, and how much is said about it.

use std::fs;
use std::time::Duration;

use assert_cmd::Command;

struct Run {
    output: String,
    messages: String,
}

impl Run {
    /// How many messages start with `kind`.
    fn count(&self, kind: &str) -> usize {
        self.messages.lines().filter(|line| line.starts_with(kind)).count()
    }
}

/// Runs in a folder that holds `program` as `my file.pl`.
fn run(program: impl AsRef<[u8]>, arguments: &[&str], input: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("my file.pl"), program).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tarologic"));
    command.current_dir(&folder).args(arguments).timeout(Duration::from_secs(60));
    let output = command.write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { output: text(output.stdout), messages: text(output.stderr) }
}

fn run_goal(program: impl AsRef<[u8]>, goal: &str) -> Run {
    run(program, &["my file", "-g", goal, "-t", "halt"], "")
}

#[test]
fn a_file_loads_the_same_however_it_was_saved() {
    let text = "% drinks\nd('caf\u{e9}').\nd(tea). % last\nd(milk).\n";
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{text}");
    let variants: [(Vec<u8>, usize); 10] = [
        (marked.clone().into(), 0),
        (utf16(&marked, u16::to_le_bytes), 0),
        (utf16(&marked, u16::to_be_bytes), 0),
        (text.chars().map(|character| character as u8).collect(), 1),
        (text.replace('\n', "\r\n").into(), 0),
        (text.replace('\n', "\r").into(), 0),
        (text.trim_end().into(), 0),
        (format!("{}\u{1a}", text.trim_end()).into(), 0),
        (format!("#!/usr/bin/env tarologic\n{text}\u{1a}\r\n").into(), 0),
        (text.replace(' ', "\u{a0}").into(), 0),
    ];
    for (bytes, warnings) in variants {
        let run = run_goal(&bytes, "findall(D, d(D), Ds), write(Ds)");
        assert_eq!(run.output, "[caf\u{e9},tea,milk]", "{bytes:?}");
        assert_eq!((run.count("error"), run.count("warning")), (0, warnings), "{}", run.messages);
    }
}

#[test]
fn what_is_not_a_program_is_named() {
    assert!(run_goal(b"PK\x03\x04\0\0\0\0\xff", "true").messages.contains("binary file"));
    assert!(run("", &["-g", "consult('.')", "-t", "halt"], "").messages.contains("folder"));
}

#[test]
fn one_mistake_gets_one_message() {
    let cases = [
        ("length([], 0).\nlength([_|T], s(N)) :- length(T, N).", "error"),
        (":- use_module(library(clpfd)).\np(X) :- X #= 1, [X] ins 0..9.", "error"),
        (
            ":- use_module(library(chr)).\n:- chr_constraint c/1.\nr @ c(X) \\ c(X) <=> true.",
            "error",
        ),
        (":- include('my file').", "error"),
        (":- endif.", "error"),
        (":- if(true).", "error"),
        (":- module(m, [ok/0, missing/1]).", "error"),
        ("a(1).\nb.\na(2).\nc.\na(3).", "warning"),
        (":- assertz(ok).", "warning"),
        (":- initialization(fail).", "warning"),
    ];
    for (program, kind) in cases {
        let run = run_goal(format!("{program}\nok.\n"), "forall(ok, write(ok))");
        let counts = (run.count(kind), run.count("error") + run.count("warning"));
        assert_eq!((run.output.as_str(), counts), ("ok", (1, 1)), "{program}\n{}", run.messages);
    }
}

#[test]
fn declared_scattering_is_quiet() {
    for directive in ["discontiguous(a/1)", "style_check(-discontiguous)"] {
        assert_eq!(run_goal(format!(":- {directive}.\na(1).\nb.\na(2).\n"), "a(2)").messages, "");
    }
}

#[test]
fn an_abort_ends_the_load_cleanly() {
    let program = ":- module(m, [a/1]).\n:- set_prolog_flag(double_quotes, codes).\n:- write(start).\n:- abort.";
    let queries =
        "['my file'].\n['my file'].\n\\+ prolog_load_context(_, _), string(\"s\"), write(clean).\n";
    let output = run(program, &[], queries).output;
    assert_eq!((output.matches("start").count(), output.contains("clean")), (2, true), "{output}");
}

#[test]
fn make_reloads_only_what_changed() {
    let edit = "sleep(0.05), tell('my file.pl'), writeln('v(new).'), told";
    let goal = format!("make, {edit}, make, forall(v(X), write(X))");
    assert_eq!(run_goal(":- write(once).\nv(old).", &goal).output, "oncenew");
}

#[test]
fn the_games_step_aside_wholly() {
    let goal = "use_module(library(lists)), figure(_), ['my file'], ['my file'], \
                \\+ current_predicate(_:figure/_), findall(P, points(_, P), Ps), write(Ps)";
    let run = run("points(_, 1).", &["-g", goal, "-t", "halt"], "");
    assert_eq!((run.output.as_str(), run.messages.lines().count()), ("[1]", 1), "{}", run.messages);
}

#[test]
fn games_that_stay_use_the_files_predicates_and_their_own_library() {
    let goal = "value([card(2, hearts)], P), write(P)";
    let arguments = ["--games", "my file", "-g", goal, "-t", "halt"];
    let run =
        run("points(_, 100).\nmember(_, _) :- fail.\nmaplist(_, _, _) :- fail.", &arguments, "");
    assert_eq!((run.output.as_str(), run.messages.as_str()), ("100", ""));
}

#[test]
fn a_cyclic_list_of_files_is_refused() {
    let goal = "X = [X], catch(consult(X), error(_, _), write(refused))";
    assert_eq!(run_goal("", goal).output, "refused");
}
