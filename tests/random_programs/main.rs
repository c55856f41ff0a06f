//! Random programs with cut, negation, if-then-else and catch must give the same answers
//! however they are run.

mod generator;

use std::fmt::Write;
use std::ops::Range;
use std::process::Command;

const TAROLOGIC: &str = env!("CARGO_BIN_EXE_tarologic");

/// How a clause is put in the file.
type Form = fn(&str) -> String;
const COMPILED: Form = |clause| format!("{clause}.");
const ASSERTED: Form = |clause| format!("asserted(({clause})).");
/// A clause that is too deep for the compiler is interpreted.
const INTERPRETED: Form = |clause| {
    let neck = if clause.contains(":-") { "," } else { ":-" };
    format!("{clause} {neck} _ = {}z{}.", "s(".repeat(310), ")".repeat(310))
};

fn answers(prolog: &mut Command, seeds: Range<u64>, form: Form, mode: &str) -> String {
    let mut text = String::from(":- style_check(-singleton).\n:- dynamic(asserted/1).\n");
    let programs: Vec<_> = seeds.map(|seed| (seed, generator::program(seed))).collect();
    for clause in programs.iter().flat_map(|(_, program)| &program.clauses) {
        writeln!(text, "{}", form(clause)).unwrap();
    }
    for (seed, program) in &programs {
        program.queries.iter().for_each(|goal| writeln!(text, "query({seed}, ({goal})).").unwrap());
    }
    let file = tempfile::Builder::new().suffix(".pl").tempfile().unwrap();
    std::fs::write(&file, text + include_str!("driver.pl")).unwrap();
    let run = prolog.args(["-q", "-g", &format!("main({mode})"), "-t", "halt"]).arg(file.path());
    let ended = run.output().unwrap();
    let output = String::from_utf8(ended.stdout).unwrap();
    let queries: usize = programs.iter().map(|(_, program)| program.queries.len()).sum();
    assert_eq!(output.lines().count(), queries, "{}", String::from_utf8_lossy(&ended.stderr));
    output
}

fn assert_same(expected: &str, actual: &str) {
    for (expected, actual) in expected.lines().zip(actual.lines()) {
        let program = || generator::program(expected.split(':').next().unwrap().parse().unwrap());
        assert_eq!(
            expected,
            actual,
            "\n{}.\n{:#?}",
            program().clauses.join(".\n"),
            program().queries
        );
    }
}

fn agrees_with_compiled(prolog: &mut Command, seeds: Range<u64>, form: Form, mode: &str) {
    let compiled = answers(&mut Command::new(TAROLOGIC), seeds.clone(), COMPILED, "plain");
    assert_same(&compiled, &answers(prolog, seeds, form, mode));
}

#[test]
fn asserted() {
    agrees_with_compiled(&mut Command::new(TAROLOGIC), 0..300, ASSERTED, "plain");
}

#[test]
fn interpreted() {
    agrees_with_compiled(&mut Command::new(TAROLOGIC), 300..500, INTERPRETED, "plain");
}

#[test]
fn traced() {
    agrees_with_compiled(&mut Command::new(TAROLOGIC), 500..600, COMPILED, "traced");
}

#[test]
fn collected_at_every_call() {
    let mut collecting = Command::new(TAROLOGIC);
    agrees_with_compiled(
        collecting.env("TAROLOGIC_COLLECT_EVERY", "1"),
        600..700,
        COMPILED,
        "plain",
    );
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn in_swi_prolog() {
    // Its optimisation of a body's first unifications is known to change answers.
    let mut swipl = Command::new("swipl");
    swipl.args(["-f", "tests/random_programs/plain_unification.pl"]);
    agrees_with_compiled(&mut swipl, 1000..11_000, COMPILED, "plain");
}
