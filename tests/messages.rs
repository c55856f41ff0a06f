//! Compares every message with its golden text in `fixtures/messages`.
//!
//! A case is a `=== name` line, a program, and then sections that start with `--- `:
//! `input` is typed at the prompt, and `corrected` is a program that must get no message.
//! `run` and `check` hold the messages, and `edited` the lines that the first message's own edits
//! change. `TAROLOGIC_UPDATE=1` rewrites those three. Only a case whose name ends in `(silent)` may
//! get no message.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;

/// The exit status, standard output and standard error.
fn tarologic(folder: &Path, arguments: &[&str], input: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tarologic"));
    let output = command.current_dir(folder).args(arguments).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn folder_with(program: impl AsRef<[u8]>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.pl"), program).unwrap();
    folder
}

fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let found: Vec<_> = paths.filter(|path| path.extension() == Some(extension.as_ref())).collect();
    assert!(!found.is_empty(), "{folder} has no .{extension} file");
    found
}

/// What `check` finds in a file, as JSON.
fn found_in(folder: &Path, file: &str) -> Vec<Value> {
    serde_json::from_str(&tarologic(folder, &["check", "--format", "json", file], "").1).unwrap()
}

fn with_edits(program: &str, edits: &[Value]) -> String {
    let offset = |edit: &Value, keys: [&str; 2]| {
        let [line, column] = keys.map(|key| edit[key].as_u64().unwrap() as usize - 1);
        let start: usize = program.split_inclusive('\n').take(line).map(str::len).sum();
        start + program[start..].chars().take(column).map(char::len_utf8).sum::<usize>()
    };
    let mut edits = Vec::from_iter(edits.iter().map(|edit| {
        (offset(edit, ["line", "column"]), offset(edit, ["end_line", "end_column"]), &edit["text"])
    }));
    edits.sort_by_key(|edit| std::cmp::Reverse(edit.0));
    let mut text = program.to_owned();
    for (start, end, new) in edits {
        text.replace_range(start..end, new.as_str().unwrap());
    }
    text
}

/// Applies the edits of each message in turn, which must remove it. Returns what the first changes.
fn edited_lines(name: &str, program: &str) -> String {
    let found = found_in(folder_with(program).path(), "main.pl");
    let mut changed = Vec::new();
    for message in found.iter().filter(|message| message["edits"] != serde_json::json!([])) {
        let edited = with_edits(program, message["edits"].as_array().unwrap());
        let alike =
            |all: &[Value]| all.iter().filter(|one| one["message"] == message["message"]).count();
        let left = found_in(folder_with(&edited).path(), "main.pl");
        assert!(alike(&left) < alike(&found), "{name}: the edit is no fix:\n{edited}");
        let is_new = |line: &&str| !program.lines().any(|old| old == *line);
        changed.push(edited.lines().filter(is_new).map(|line| format!("{line}\n")).collect());
    }
    changed.into_iter().next().unwrap_or_default()
}

/// The case as it should stand, with the messages that the program gets today.
fn rewritten(case: &str) -> String {
    let (name, rest) = case.split_once('\n').unwrap();
    let rest = format!("\n{}", rest.trim_end());
    let mut sections = rest.split("\n--- ");
    let program = format!("{}\n", sections.next().unwrap()).split_off(1);
    let sections: Vec<_> = sections.filter_map(|section| section.split_once('\n')).collect();
    let section = |name| sections.iter().find(|found| found.0 == name).map(|found| found.1);
    let mut text = format!("=== {name}\n{program}");
    for name in ["input", "corrected"] {
        text.extend(section(name).map(|content| format!("--- {name}\n{content}\n")));
    }
    if let Some(corrected) = section("corrected") {
        let said = tarologic(folder_with(corrected).path(), &["check", "main.pl"], "");
        assert_eq!(said, (0, String::new(), String::new()), "{name}, corrected");
    }
    let folder = folder_with(&program);
    let input = section("input").unwrap_or_default();
    let run = tarologic(folder.path(), &["--stack-limit", "8m", "main.pl"], input).2;
    let check = tarologic(folder.path(), &["check", "main.pl"], "").2;
    assert_eq!(run.is_empty() && check.is_empty(), name.ends_with("(silent)"), "{name}");
    let edited = if check.is_empty() { String::new() } else { edited_lines(name, &program) };
    let mut parts = match run == check {
        true => vec![("run and check", run)],
        false => vec![("run", run), ("check", check)],
    };
    parts.push(("edited", edited));
    for (title, messages) in parts.into_iter().filter(|part| !part.1.is_empty()) {
        text += &format!("--- {title}\n{messages}");
    }
    text
}

#[test]
fn messages_match_their_goldens() {
    for path in files_in("fixtures/messages", "txt") {
        let golden = fs::read_to_string(&path).unwrap();
        let marked = format!("\n{golden}");
        let cases: Vec<String> = marked.split("\n=== ").skip(1).map(rewritten).collect();
        let actual = cases.join("\n");
        if std::env::var_os("TAROLOGIC_UPDATE").is_some() {
            fs::write(&path, actual).unwrap();
        } else {
            let difference = similar::TextDiff::from_lines(&golden, &actual);
            assert!(golden == actual, "{}\n{}", path.display(), difference.unified_diff());
        }
    }
}

#[test]
fn correct_programs_get_no_message() {
    for folder in ["fixtures/messages", "src/prolog/games"] {
        for path in files_in(folder, "pl") {
            let said = tarologic(Path::new("."), &["check", path.to_str().unwrap()], "");
            assert_eq!(said, (0, String::new(), String::new()), "{}", path.display());
        }
    }
}

#[test]
fn correct_programs_load_in_silence() {
    for path in files_in("fixtures/messages", "pl") {
        let (status, _, errors) = tarologic(Path::new("."), &[path.to_str().unwrap()], "");
        assert_eq!((status, errors.as_str()), (0, ""), "{}", path.display());
    }
}

#[test]
fn coursework_gets_only_the_messages_that_it_was_written_to_get() {
    for path in files_in("fixtures/programs/coursework", "pl") {
        let found = found_in(Path::new("."), path.to_str().unwrap());
        let meant: &[&str] = match path.file_name().unwrap().to_str() {
            Some("family.pl") => &["scattered", "singleton"],
            Some("lists.pl") => &["built-in"],
            _ => &[],
        };
        let codes =
            BTreeSet::from_iter(found.iter().map(|message| message["code"].as_str().unwrap()));
        assert_eq!(Vec::from_iter(codes), meant, "{}", path.display());
    }
}

#[test]
fn the_clauses_around_a_mistake_are_loaded() {
    for broken in
        ["n(2)", "n('two).", "n(2.", "n(2) :- true,", "# two", "Here are more", "n(‘two’)."]
    {
        let folder = folder_with(format!("n(1).\n{broken}\nn(3) :- true.\nn('four').\n"));
        let (status, output, errors) =
            tarologic(folder.path(), &["main.pl"], "findall(X, n(X), L).");
        assert_eq!((status, output.trim()), (1, "L = [1, 3, four]."), "{broken}");
        assert_eq!(errors.matches("-->").count(), 1, "{errors}");
    }
}

#[test]
fn json_has_its_documented_shape() {
    let folder = folder_with("née(a).\nnée(b)\nnée(c).\n");
    let (status, output, _) =
        tarologic(folder.path(), &["check", "--format", "json", "main.pl"], "");
    let expected = serde_json::json!([{
        "file": "main.pl", "line": 2, "column": 7, "end_line": 2, "end_column": 7,
        "severity": "error", "code": "syntax", "message": "this clause has no full stop",
        "hints": ["add `.` here"],
        "edits": [{"file": "main.pl", "line": 2, "column": 7, "end_line": 2, "end_column": 7, "text": "."}],
    }]);
    assert_eq!((status, serde_json::from_str(&output).ok()), (1, Some(expected)));
}

#[test]
fn check_runs_nothing_and_follows_loaded_files() {
    let folder = folder_with(":- tell(made), write(x), told.\n:- [other].\ngo :- a likes b.\n");
    fs::write(folder.path().join("other.pl"), ":- op(700, xfx, likes).\na likes B.\n").unwrap();
    let (status, _, errors) = tarologic(folder.path(), &["check", "main.pl"], "");
    assert_eq!((status, errors.matches("-->").count()), (0, 1), "{errors}");
    assert!(errors.contains("other.pl:2:9") && !folder.path().join("made").exists());
    assert_eq!(tarologic(folder.path(), &["check", "absent.pl"], "").0, 2);
}

/// The line and the code of each message.
fn summary(files: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let found = found_in(folder.path(), files[0].0);
    let brief = |one: &Value| format!("{} {}", one["line"], one["code"].as_str().unwrap());
    Vec::from_iter(found.iter().map(brief)).join(", ")
}

#[test]
fn check_sees_a_program_as_loading_does() {
    let others = [
        ("m.pl", ":- module(m, [shown/0, op(700, xfx, likes)]).\nshown :- hidden.\nhidden.\n"),
        ("part.pl", "n(2).\n"),
    ];
    for (program, expected) in [
        (
            ":- if(false).\na(b c).\na :- x.\n:- else.\na :- y.\n:- endif.\nb :- z.",
            "5 unknown-procedure, 7 unknown-procedure",
        ),
        (
            "fast.\n:- if((fast, \\+ current_predicate(a/0))).\na.\n:- endif.\nb :- a, z.",
            "5 unknown-procedure",
        ),
        ("p :- nl.\n:- if(p).\na.\n:- else.\nb.\n:- endif.\nc :- a, b, z.", "7 unknown-procedure"),
        (":- if(true).\na.", "1 directive"),
        ("a(L) :- findnsols(2, X, z(X), L).", "1 unknown-procedure"),
        (
            ":- meta_predicate each(1, ?).\neach(G, L) :- maplist(G, L).\na :- each(z, [1]).",
            "3 unknown-procedure",
        ),
        ("include(a, b, c).\nd :- include(a, _, _).", ""),
        (
            ":- use_module(m).\na :- shown, m:hidden, X = (b likes c), write(X).\nb :- hidden.",
            "3 unknown-procedure",
        ),
        (":- module(n, [absent/0]).", "1 unknown-procedure"),
        ("n(1).\n:- include(part).\nn(3).", ""),
        ("n(1).\n:- [part].", "1 redefined"),
        ("go :- consult(part), n(_), z.", "1 unknown-procedure"),
        ("go :- consult(absent), z.", ""),
        (":- [user].\ngo :- z.", ""),
        (":- [absent].\ngo :- z.", "1 exception"),
        ("setup :- op(700, xfx, is_a).\n:- setup.\ncat is_a pet.", ""),
        (":- retractall(n(_)).\nn(1).\nadd :- assertz(n(2)).", ""),
        ("s -> np, vp.\na :- np.", "1 not-a-clause, 2 unknown-procedure"),
        (":- use_module(library(clpb)).\na(~ X # X).", "1 unsupported"),
        (
            ":- begin_tests(t).\ntest(a) :- h.\nh :- z.\ntest(b).\n:- end_tests(t).",
            "3 unknown-procedure",
        ),
    ] {
        let files = [&[("main.pl", program)][..], &others].concat();
        assert_eq!(summary(&files), expected, "{program}");
    }
}

#[test]
fn an_error_keeps_its_place_when_the_operators_have_changed() {
    let folder = folder_with(
        ":- op(700, xfx, likes).\ngo(X) :-\n    X = (a likes b),\n    atom_length(_, _).\n:- op(0, xfx, likes).\n",
    );
    let errors = tarologic(folder.path(), &["main.pl"], "go(_).\n").2;
    assert!(errors.contains("main.pl:4:"), "{errors}");
}

#[test]
fn windows_1252_gets_a_warning() {
    let folder = folder_with(b"drink(tea).\ndrink(caf\xe9).\n");
    for arguments in [&["main.pl"][..], &["check", "main.pl"]] {
        let (status, _, errors) = tarologic(folder.path(), arguments, "");
        assert!(status == 0 && errors.contains("windows-1252"), "{errors}");
        assert!(errors.contains("main.pl:2:10") && errors.contains("drink(café)."), "{errors}");
    }
}

#[test]
fn floods_of_mistakes_stay_readable() {
    let one_line = format!("big([{}1 2]).\n", "1,".repeat(50_000));
    for program in
        ["p(a b).\n".repeat(5000), "p(a)\n".repeat(5000), "p(X).\n".repeat(5000), one_line]
    {
        for arguments in [&["main.pl"][..], &["check", "main.pl"]] {
            let errors = tarologic(folder_with(&program).path(), arguments, "").2;
            assert!((50..8000).contains(&errors.len()), "{errors}");
        }
    }
}

#[test]
fn a_pasted_prompt_is_accepted() {
    let folder = folder_with("parent(ann, bob).\n");
    for prompt in ["?- ", "?-", "| ?- ", "12 ?- "] {
        let query = format!("{prompt}parent(ann, X).\n");
        let (status, output, errors) = tarologic(folder.path(), &["main.pl"], &query);
        assert_eq!((status, output.trim(), errors.as_str()), (0, "X = bob.", ""), "{query}");
    }
}

#[cfg(unix)]
#[test]
fn a_terminal_gets_notes_on_a_misleading_false() -> Result<(), rexpect::error::Error> {
    let folder = folder_with("has(X, [X|_]).\nhas(X, [_|T]) :- has(X, T).\n");
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tarologic"));
    command.arg("main.pl").current_dir(folder.path());
    command.env("HOME", folder.path()).env_remove("XDG_DATA_HOME");
    command.env("TERM", "xterm").env("NO_COLOR", "1");
    let mut session = rexpect::session::spawn_command(command, Some(30_000))?;
    // The line editor turns bracketed paste on once it is reading keys.
    let ready = "\x1b[?2004h";
    for (keys, expected) in [
        ("", ready),
        ("has(a, [a, b]).\r", "true "),
        (";", "this `false` only says that there are no more answers"),
        ("", ready),
        ("3 = 1 + 2.\r", "to compare values, write `3 =:= 1 + 2`"),
        ("", ready),
        ("N = 1, N is N + 1.\r", "`N` cannot be given a new value"),
    ] {
        session.send(keys)?;
        session.flush()?;
        session.exp_string(expected)?;
    }
    Ok(())
}
