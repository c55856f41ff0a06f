//! Options, exit statuses and piped input, through the real binary.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};
use std::time::Duration;

const BINARY: &str = env!("CARGO_BIN_EXE_tarologic");

const PROGRAMS: &[(&str, &str)] = &[
    ("good.pl", "%!  p(?N) is multi.\n%\n%   N is small.\np(1).\np(2).\n"),
    ("broken.pl", "p(1) p(2).\nq(3).\n"),
    ("halts.pl", ":- write(a), halt(3).\n:- write(b).\n"),
    (
        "script.pl",
        ":- initialization(main, main).\nmain :- current_prolog_flag(argv, [_|A]), A \\= [], print(A).\n",
    ),
];

struct Run {
    status: i32,
    output: String,
    errors: String,
}

/// Runs in a folder that holds [`PROGRAMS`].
fn run(arguments: &[&str], input: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in PROGRAMS {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut command = assert_cmd::Command::new(BINARY);
    command.current_dir(&folder).timeout(Duration::from_secs(60));
    let result = command.args(arguments).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let status = result.status.code().unwrap();
    Run { status, output: text(result.stdout), errors: text(result.stderr) }
}

#[test]
fn exit_statuses() {
    let cases: &[(&[&str], &str, i32)] = &[
        (&["-g", "write(a)", "-g", "write(b).", "-t", "halt"], "ab", 0),
        (&["-t", "write(a)"], "a", 0),
        (&["-g", "fail", "-g", "write(a)"], "", 1),
        (&["-t", "fail"], "", 1),
        (&["-g", "write(a), throw(ball)"], "a", 2),
        (&["-g", "foo("], "", 2),
        (&["-g", ""], "", 2),
        (&["-g", "halt(7)"], "", 7),
        (&["-g", "p(X), write(X)", "good.pl"], "1", 0),
        (&["good", "-g", "p(2)"], "", 0),
        (&["broken.pl", "-g", "q(X), write(X)", "-t", "halt"], "3", 1),
        (&["broken.pl", "-g", "halt"], "", 1),
        (&["broken.pl", "-g", "halt(0)"], "", 0),
        (&["-f", "good.pl", "-s", "broken.pl", "-g", "p(1), q(3)", "--on-error=status"], "", 1),
        (&["-f", "none", "-s", "broken.pl", "-g", "write(a)", "--on-error=print"], "a", 0),
        (&["-g", "print_message(error, format(a, []))", "--on-error=status"], "", 1),
        (&["-g", "print_message(warning, format(a, []))", "--on-error=status"], "", 0),
        (&["-g", "print_message(warning, format(a, []))", "--on-warning=status"], "", 1),
        (&["broken.pl", "-g", "write(a)", "--on-error=halt"], "", 2),
        (&["halts.pl"], "a", 3),
        (&["script.pl", "--", "a", "-b"], "[a,'-b']", 0),
        (
            &["-s", "good.pl", "-g", "current_prolog_flag(argv, A), print(A)", "--", "--all"],
            "['--all']",
            0,
        ),
        (&["script.pl"], "", 1),
        (&["missing.pl"], "", 2),
        (&["."], "", 2),
        (&["--no-such-option"], "", 2),
        (&["--stack-limit", "lots"], "", 2),
        (&["--iso", "-g", "X is 4/2, write(X)"], "2.0", 0),
        (&["good.pl", "-g", "figure(_)"], "", 2),
        (&["good.pl", "--games", "-g", "figure(_), p(1)"], "", 0),
    ];
    for &(arguments, output, status) in cases {
        let run = run(arguments, "");
        assert_eq!((run.output.as_str(), run.status), (output, status), "{arguments:?}");
        assert!(status != 2 || run.errors.contains("error"), "{arguments:?} gave no message");
    }
}

#[test]
fn errors_at_the_prompt_do_not_change_the_status() {
    let run = run(&[], "foo(.\nthrow(ball).\n[broken].\nq(X).\nhalt.\nwrite(late).\n");
    assert_eq!((run.output.trim(), run.status), ("true.\n\nX = 3.", 0));
    assert!(run.errors.matches("error").count() >= 3, "{}", run.errors);
}

#[test]
fn piped_input() {
    let cases = [
        ("p(X).\n;\n", "X = 1 ;\nX = 2.\n\n"),
        ("p(X).\r\n ; \r\n;\r\nY = 3", "X = 1 ;\nX = 2.\n\nY = 3.\n\n"),
        ("p(X).\np(2).\n", "X = 1 .\n\ntrue.\n\n"),
        ("p(X). p(Y). % both\n;\n", "X = 1 .\n\nY = 1 ;\nY = 2.\n\n"),
        ("p(X), X < 2.\n;\n", "X = 1 ;\nfalse.\n\n"),
        ("\u{feff}/* a.\n*/\n;\n?- X =\n'a.\nb'.\n", "X = 'a.\\nb'.\n\n"),
        ("read(X), p(Y).\nhello.\n;\n", "X = hello,\nY = 1 ;\nX = hello,\nY = 2.\n\n"),
        ("get_char(X). \na\n", "X = a.\n\n"),
        ("write(a).\nwrite(b), fail.\n", "a\ntrue.\n\nb\nfalse.\n\n"),
        ("help(p).\n", "p(?N) is multi.\n    N is small.\ntrue.\n\n"),
    ];
    for (input, output) in cases {
        let run = run(&["good.pl"], input);
        assert_eq!((run.output.as_str(), run.errors.as_str()), (output, ""), "{input:?}");
    }
}

#[test]
fn a_quote_that_never_closes_costs_one_query() {
    assert_eq!(run(&[], "X = 'a.\nY = 1.\n").output.trim(), "Y = 1.");
}

/// The expected text is SWI-Prolog's.
#[test]
fn answers() {
    let cases = [
        ("X = Y, Y = Z", "X = Y, Y = Z."),
        ("X = 1, Y = 1", "X = Y, Y = 1."),
        ("X = f(A), A = B", "X = f(B),\nA = B."),
        ("X = f(A, _B, _), _C = 1", "X = f(A, _B, _),\n_C = 1."),
        ("length(L, 2), M = f(L)", "L = [_A, _B],\nM = f([_A, _B])."),
        ("X = (a:-b), Y = \"s\", Z = 'a b'", "X = (a:-b),\nY = \"s\",\nZ = 'a b'."),
        ("X = @@ ", "X = @@ ."),
        ("X = [1|X], Y = f(X)", "X = [1|X],\nY = f(X)."),
        ("dif(X, f(_))", "dif(X, f(_))."),
        ("freeze(X, true), Y = f(X)", "Y = f(X),\nfreeze(X, true)."),
    ];
    let queries: String = cases.iter().map(|(query, _)| format!("{query}.\n")).collect();
    let expected: String = cases.iter().map(|(_, answer)| format!("{answer}\n\n")).collect();
    assert_eq!(run(&[], &queries).output, expected);
}

#[test]
fn an_answer_is_whole_up_to_its_limit() {
    assert!(run(&[], "numlist(1, 50000, L).").output.ends_with("49999, 50000].\n\n"));
    let longer = run(&[], "numlist(1, 50001, L).").output;
    assert!(longer.ends_with("|...].\n\n") && longer.len() < 1000, "{longer}");
    // Written whole, this term would have 2^60 leaves.
    let doubling = "assertz(d(0, _)), assertz((d(N, X-X) :- M is N-1, d(M, X))).\nonce(d(60, X)).";
    assert!(run(&[], doubling).output.contains("..."));
}

#[test]
fn a_list_goes_to_the_hook_or_is_consulted() {
    let output = run(&[], "[card(king, hearts),\ncard(4, spades)]\n[good].\np(X).\n").output;
    assert!(output.ends_with("3 points\ntrue.\n\ntrue.\n\nX = 1 .\n\n"), "{output}");
}

#[test]
fn a_seed_repeats_random_choices() {
    let draw = |seed| run(&["--seed", seed], "X is random(1 << 60).").output;
    assert_eq!(draw("1"), draw("1"));
    assert_ne!(draw("1"), draw("2"));
}

#[test]
fn the_stack_limit_is_obeyed() {
    let query = "catch((length(_, 1000000), E = none), error(E, _), true).";
    assert_eq!(run(&[], query).output, "E = none.\n\n");
    assert!(run(&["--stack-limit", "4m"], query).output.starts_with("E = resource_error("));
}

#[test]
fn help_and_completions_name_the_options() {
    assert!(run(&["--help"], "").output.contains("Examples:"));
    assert!(run(&["completions", "bash"], "").output.contains("--stack-limit"));
}

fn spawn(goal: &str, output: Stdio) -> std::process::Child {
    let mut command = Command::new(BINARY);
    command.args(["-g", goal]).stdin(Stdio::piped()).stdout(output).stderr(Stdio::piped());
    command.spawn().unwrap()
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut child = spawn("repeat, writeln(a), fail", Stdio::piped());
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let result = child.wait_with_output().unwrap();
    assert_eq!((result.status.code(), result.stderr), (Some(0), Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let result = spawn("writeln(a)", full.into()).wait_with_output().unwrap();
    assert_eq!(result.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&result.stderr).contains("No space left"));
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let result = Command::new(BINARY).arg("--help").stdout(full).output().unwrap();
    assert_eq!(result.status.code(), Some(1));
}

fn wait_for_line(child: &mut std::process::Child) -> String {
    let mut line = String::new();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    line
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_script_by_the_signal_wherever_it_is() {
    use std::os::unix::process::ExitStatusExt;

    let shared =
        "assertz(d(0, true)), assertz((d(N, (G, G)) :- N > 0, M is N - 1, d(M, G))), d(40, Goal)";
    for stuck in [
        "read(_)",
        "open('/dev/stdin', read, S), read(S, _)",
        "repeat, writeln(unread), fail",
        "repeat, format(user_error, 'unread~n', []), fail",
        "repeat, fail",
        &format!("{shared}, assertz((p :- Goal)), call(Goal)"),
    ] {
        let mut child = spawn(&format!("writeln(ready), {stuck}"), Stdio::piped());
        let _open_input = child.stdin.take();
        wait_for_line(&mut child);
        // This gives a pipe time to fill. The result is the same either way.
        std::thread::sleep(Duration::from_millis(100));
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(2), "{stuck}");
    }
}

#[test]
fn piped_output_is_sent_while_the_program_runs_on() {
    let mut child = spawn("writeln(hello), repeat, fail", Stdio::piped());
    assert_eq!(wait_for_line(&mut child), "hello\n");
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn a_closed_standard_error_ends_the_run() {
    let mut child = spawn("trace, repeat, fail", Stdio::null());
    child.stderr.take().unwrap().read_exact(&mut [0]).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn help_has_guides_to_format_and_to_grammars() {
    let output = run(&[], "help(format/2).\nhelp(-->).\n").output;
    assert!(output.contains("~Nf") && output.contains("phrase(greeting"), "{output}");
    assert!(!output.contains("No predicate"), "{output}");
}

#[cfg(unix)]
#[test]
fn edit_opens_the_editor_and_loads_what_it_saved() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.pl"), "p(old).\n").unwrap();
    // The date is set, since the file may be saved within one tick of the clock.
    let editor = r#"sh -c 'echo "p($(basename "$0" .pl))." > "$0"; touch -t 203001010000 "$0"'"#;
    let mut command = assert_cmd::Command::new(BINARY);
    command.current_dir(&folder).env("VISUAL", editor).arg("main.pl");
    let result = command.write_stdin("edit(p/1).\np(X).\nedit(other).\np(X).\n").output().unwrap();
    let output = String::from_utf8(result.stdout).unwrap();
    assert_eq!(output, "true.\n\nX = main.\n\ntrue.\n\nX = other.\n\n");
}
