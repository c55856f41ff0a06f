//! Runs a suite with the command line that exercism's Prolog track gives to `swipl`.

use assert_cmd::Command;

const SUITE: &str = r#"
pending :- current_prolog_flag(argv, ['--all'|_]).
pending :- write('PENDING'), fail.

:- begin_tests(double).
    test("the first one", condition(true)) :- double(2, Result), Result == 4.
    test('leaves a choice', [condition(pending)]) :- member(X, [1, 2]), double(X, 2).
    test(no_number, [fail, condition(pending)]) :- double(two, _).
:- end_tests(double).
"#;

/// The exit status, and what the suite printed.
fn run(solution: &str, arguments: &[&str]) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("double.pl"), solution).unwrap();
    std::fs::write(folder.path().join("double_tests.plt"), SUITE).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_tarologic"))
        .args(["-f", "double.pl", "-s", "double_tests.plt", "-g", "run_tests,halt"])
        .args(["-t", "halt(1)", "--on-error=status"])
        .args(arguments)
        .current_dir(&folder)
        .output()
        .unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn only_a_right_solution_passes() {
    let right = "double(X, Y) :- number(X), Y is 2 * X.\n";
    assert_eq!(run(right, &["--", "--all"]), (0, String::new()));
    for wrong in ["", "double(2, 4).\n", &format!("{right}oops(.\n")] {
        assert_eq!(run(wrong, &["--", "--all"]), (1, String::new()), "{wrong}");
    }
}

#[test]
fn pending_tests_run_only_when_all_are_asked_for() {
    assert_eq!(run("double(2, 4).\n", &[]), (0, "PENDINGPENDING".into()));
}
