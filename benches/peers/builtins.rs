//! Loops over single built-ins: the CPU time that each reports, as a ratio to `swipl`'s.

use std::path::Path;

use crate::systems::{Run, System, mean, print_heading, together};

const LOOPS: &str = "benches/peers/builtins.pl";
const ROUNDS: usize = 2;

pub fn compare() {
    let scratch = tempfile::tempdir().unwrap();
    let reported = |run: &Run| run.output.split_whitespace().last()?.parse::<f64>().ok();
    print_heading(&["Loop", "Tarologic, seconds", "swipl, seconds", "Ratio"]);
    let text = std::fs::read_to_string(LOOPS).unwrap();
    let mut ratios = Vec::new();
    for name in text.lines().filter_map(|line| line.strip_prefix("bench(")?.split(',').next()) {
        let goal = format!("time_bench({name})");
        let command = |system: System| system.command(&[Path::new(LOOPS)], &goal, scratch.path());
        let runs = together(ROUNDS, [System::Tarologic, System::Swi].map(command));
        let own = mean(&runs[0], reported).expect(name);
        match mean(&runs[1], reported) {
            Some(peer) => {
                println!("| {name} | {own:.3} | {peer:.3} | {:.2} |", own / peer);
                ratios.push(own / peer);
            }
            None => println!("| {name} | {own:.3} | - | - |"),
        }
    }
    if !ratios.is_empty() {
        let mean = ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64;
        println!("| **geometric mean** | | | {:.2} |", mean.exp());
    }
}
