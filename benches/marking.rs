//! Marks 1,000 small submissions against 30 queries, two at a time.
//!
//!     cargo bench --bench marking

use std::fs;
use std::process::Command;
use std::time::Instant;

const SUBMISSIONS: usize = 1000;
const RUNS: usize = 3;
/// Those that end by themselves, and the marks that they earn. A time-out would only measure its limit.
const MODELS: [(&str, usize); 4] =
    [("right", 30), ("catch_all", 25), ("early_floor", 27), ("slips", 6)];
/// With the 14 queries of the worked example.
const MORE_QUERIES: usize = 16;

fn main() {
    let class = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tarologic"));
    command.args(["mark", "--jobs", "2", "--csv"]).arg(class.path().join("marks.csv"));
    let mut key =
        fs::read_to_string("fixtures/marking/key.txt").unwrap() + "% mark: --name Kings\n";
    for kings in 1..=MORE_QUERIES {
        let stack = "card(king, hearts), ".repeat(kings);
        key += &format!("?- value([{stack}card(4, spades)], P).\nP = {} .\n", 3 * kings);
    }
    fs::write(class.path().join("key.txt"), key).unwrap();
    fs::copy("fixtures/marking/submissions/right.pl", class.path().join("model.pl")).unwrap();
    command.arg(class.path().join("key.txt"));
    let models = || MODELS.iter().cycle().take(SUBMISSIONS);
    for (student, (model, _)) in models().enumerate() {
        let file = class.path().join(format!("{student}.pl"));
        fs::copy(format!("fixtures/marking/submissions/{model}.pl"), &file).unwrap();
        command.arg(file);
    }
    for _ in 0..RUNS {
        let start = Instant::now();
        command.output().unwrap();
        let seconds = start.elapsed().as_secs_f64();
        let mut marks = csv::Reader::from_path(class.path().join("marks.csv")).unwrap();
        let marks = marks.records().map(|row| row.unwrap()[1].parse::<usize>().unwrap());
        assert!(marks.eq(models().map(|model| model.1)), "the marks are wrong");
        println!("{SUBMISSIONS} submissions in {seconds:.2} s");
    }
}
