//! Start-up, memory, and how time grows with size.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::systems::{Run, System, mean, of_same_dialect, print_heading, together};

const WORKLOADS: &str = "benches/peers/workloads.pl";

/// Written piece by piece: a child's peak memory counts what its parent held when it started.
fn generated(path: PathBuf, count: usize, piece: impl Fn(usize) -> String) -> PathBuf {
    let mut file = BufWriter::new(File::create(&path).unwrap());
    (1..=count).for_each(|index| file.write_all(piece(index).as_bytes()).unwrap());
    path
}

fn facts(folder: &Path, count: usize) -> PathBuf {
    let fact = |index| format!("fact(name{index}, {}, colour{}).\n", 7 * index, index % 100);
    generated(folder.join(format!("facts{count}.pl")), count, fact)
}

fn long_line(folder: &Path, count: usize) -> PathBuf {
    let piece = |index| match index {
        1 => "row([1".to_string(),
        _ if index == count => "]).".to_string(),
        _ => format!(", f({index})"),
    };
    generated(folder.join(format!("line{count}.pl")), count, piece)
}

fn cell(runs: &[Run]) -> String {
    let figures = mean(runs, |run| Some(run.seconds)).zip(mean(runs, |run| Some(run.megabytes)));
    figures.map_or("-".into(), |(seconds, megabytes)| format!("{seconds:.4} s, {megabytes:.0} MB"))
}

pub fn compare() {
    let scratch = tempfile::tempdir().unwrap();
    let systems = of_same_dialect();
    print_heading(
        &["Work"].into_iter().chain(systems.iter().map(|system| system.name())).collect::<Vec<_>>(),
    );
    let (workloads, facts) = (Path::new(WORKLOADS), facts(scratch.path(), 200_000));
    let rows: [(&str, &[&Path], &str, usize); 7] = [
        ("Start-up, games included", &[], "true", 30),
        ("Consult 200,000 facts, 100,000 look-ups", &[workloads, &facts], "look_ups(100000)", 3),
        ("50 million steps that make garbage", &[workloads], "garbage(50000000)", 1),
        ("5 million updates of a counter", &[workloads], "count_up(5000000)", 1),
        ("5 million short-lived atoms", &[workloads], "atoms(5000000)", 1),
        ("20 million setarg/3 inside catch/3", &[workloads], "assigning(20000000)", 1),
        ("5 million b_setval/2", &[workloads], "setting(5000000)", 1),
    ];
    for (name, files, goal, rounds) in rows {
        let command = |system: &System| system.command(files, goal, scratch.path());
        let runs = together(rounds, systems.iter().map(command));
        println!(
            "| {name} | {} |",
            runs.iter().map(|runs| cell(runs)).collect::<Vec<_>>().join(" | ")
        );
    }
}

pub fn growth() {
    let scratch = tempfile::tempdir().unwrap();
    print_heading(&["Work", "N", "At N", "At 10 N", "Time grows by"]);
    let row = |name: &str, size: usize, work: &dyn Fn(usize) -> (PathBuf, String)| {
        let command = |(file, goal): (PathBuf, String)| {
            System::Tarologic.command(&[&file], &goal, scratch.path())
        };
        let runs = together(2, [size, 10 * size].map(work).map(command));
        let seconds = |index: usize| mean(&runs[index], |run| Some(run.seconds)).expect(name);
        let factor = seconds(1) / seconds(0);
        println!("| {name} | {size} | {} | {} | {factor:.1} |", cell(&runs[0]), cell(&runs[1]));
    };
    row("Consulting facts", 100_000, &|size| (facts(scratch.path(), size), "true".into()));
    row("Consulting one long line", 100_000, &|size| {
        (long_line(scratch.path(), size), "true".into())
    });
    row("Consulting clauses, each called at once", 10_000, &|size| {
        let pair = |index| format!("step{index}(a).\n:- step{index}(a).\nstep{index}(b).\n");
        (generated(scratch.path().join(format!("called{size}.pl")), size, pair), "true".into())
    });
    row("Look-ups in a lexicon of grammar rules", 20_000, &|size| {
        let rule = |index| format!("noun(n({index})) --> [w{index}].\n");
        let goal =
            format!("forall(between(1, {size}, I), (atom_concat(w, I, W), noun(_, [W], _)))");
        (generated(scratch.path().join(format!("nouns{size}.pl")), size, rule), goal)
    });
    let goals = [
        ("findall/3", "findall_only", 500_000),
        ("findall/3 and sort/2", "sorting", 500_000),
        ("assertz/1", "asserting", 200_000),
        ("atom_codes/2", "spelling", 500_000),
        ("New atoms", "atoms", 500_000),
        ("Retract and assert a counter", "count_up", 500_000),
        ("Retract and assert a queue", "queue", 500_000),
        ("A stack beside a running reader", "stack", 100_000),
        ("Look-ups in a lexicon of difference lists", "lexicon", 50_000),
        ("Look-ups in a grid, by row and column", "grid", 50_000),
        ("Erasing the first clause by its reference", "erasing", 50_000),
        ("Recursion with `=>` rules", "matching", 1_000_000),
        ("Joining constrained variables", "joining", 50_000),
        ("Joining them in one unification", "joining_at_once", 50_000),
        ("Joining variables in pairs, and reading them all", "joining_pairs", 200_000),
        ("Joining clpfd variables", "joining_integers", 20_000),
        ("Walking a string that is not ASCII", "walking", 200_000),
        ("Cyclic terms beside a large heap", "cycles", 20_000),
        ("gcd, by bits", "divisor", 800_000),
    ];
    for (name, goal, size) in goals {
        row(name, size, &|size| (WORKLOADS.into(), format!("{goal}({size})")));
    }
}
