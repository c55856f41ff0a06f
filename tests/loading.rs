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
fn loading_again_says_so_and_warns_as_check_does() {
    let edit =
        "sleep(0.05), tell('my file.pl'), writeln('go :- helpr.'), writeln('helper.'), told.\n";
    let told = |reload: &str| {
        run("go :- absent.", &["my file"], &format!("{edit}true.\n{reload}.\ntrue.\n"))
    };
    for (reload, report) in [("make", 1), ("['my file']", 0)] {
        let run = told(reload);
        let counts = [
            "note: `my file.pl` has changed",
            "% Reloading my file.pl",
            "warning: unknown procedure `helpr/0`",
        ];
        assert_eq!(counts.map(|start| run.count(start)), [1, report, 1], "{}", run.messages);
    }
    assert_eq!(
        run_goal("go :- absent.", "make").messages,
        "% No file has changed since it was loaded\n"
    );
}

#[test]
fn an_error_in_a_directive_is_marked_in_its_own_file() {
    let program =
        "go :- tell('other.pl'), write(':- X is 1/0, write(X).'), told,\n    consult(other), true.";
    let messages = run_goal(program, "go").messages;
    assert!(messages.contains("--> other.pl:1:4") && !messages.contains("my file"), "{messages}");
}

#[test]
fn listing_shows_the_librarys_clauses() {
    let listed = run_goal("", "listing(append/3)").output;
    let again = run_goal(listed.replace("append", "mine"), "mine(X, [b], [a, b]), write(X)");
    assert_eq!(again.output, "[a]", "{listed}");
}

#[test]
fn what_is_listed_from_a_module_loads_back() {
    let program = ":- module(m, [p/1, s/1]).\n:- dynamic p/1.\np(X) :- hidden(X).\nhidden(1).\ns(X), X > 0 => hidden(X).";
    let goal = "tell(saved), listing(p/1), listing(s/1), told, retractall(p(_)), consult(saved), \
                p(X), s(X), write(X)";
    assert_eq!(run_goal(program, goal).output, "1");
}

#[test]
fn a_term_is_read_and_written_with_the_operators_of_a_module() {
    let goal = "term_string(T, \"a and b\", [module(m)]), writeq(T), write_term(T, [module(m)])";
    assert_eq!(
        run_goal(":- module(m, []).\n:- op(200, xfy, and).", goal).output,
        "and(a,b)a and b"
    );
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

#[test]
fn paths_are_shown_with_slashes_on_every_system() {
    let goal = "source_file(p, File), working_directory(Here, Here), \
        absolute_file_name('my file.pl', File), directory_file_path(Here, 'my file.pl', File), \
        tmp_file(a, Temporary), expand_file_name(~, [Home]), exists_directory(Home), \
        write(File-Temporary)";
    let shown = run_goal("p.\n", goal).output;
    assert!(shown.contains("/my file.pl-") && !shown.contains('\\'), "{shown}");
}
