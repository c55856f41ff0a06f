//! Loops over single built-ins: the CPU time that each reports, as a ratio to `swipl`'s.

use std::path::Path;

use crate::systems::{System, measure, print_heading};

const LOOPS: &str = "benches/peers/builtins.pl";
const ROUNDS: usize = 2;

pub fn compare() {
    let scratch = tempfile::tempdir().unwrap();
    let seconds = |system: System, name: &str| {
        let goal = format!("time_bench({name})");
        let run = measure(&mut system.command(&[Path::new(LOOPS)], &goal, scratch.path()))?;
        run.output.split_whitespace().last()?.parse::<f64>().ok()
    };
    print_heading(&["Loop", "Tarologic, seconds", "swipl, seconds", "Ratio"]);
    let text = std::fs::read_to_string(LOOPS).unwrap();
    let mut ratios = Vec::new();
    for name in text.lines().filter_map(|line| line.strip_prefix("bench(")?.split(',').next()) {
        let rounds: Vec<[Option<f64>; 2]> = (0..ROUNDS)
            .map(|_| [System::Tarologic, System::Swi].map(|system| seconds(system, name)))
            .collect();
        let best = |side: usize| rounds.iter().filter_map(|round| round[side]).reduce(f64::min);
        let own = best(0).expect(name);
        match best(1) {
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
