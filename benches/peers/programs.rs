//! Whole programs: CPU time as a ratio to `swipl`'s, for each run that gives the right checksum.

use std::path::Path;

use crate::systems::{Run, System, mean, print_heading, together};

const ROUNDS: usize = 2;

pub fn compare(folder: &str, systems: &[System]) {
    let scratch = tempfile::tempdir().unwrap();
    let baseline = systems.iter().position(|&system| system == System::Swi).unwrap_or(0);
    let seconds_column = format!("{}, seconds", systems[baseline].name());
    let names = systems.iter().map(|system| system.name());
    print_heading(&[folder, &seconds_column].into_iter().chain(names).collect::<Vec<_>>());

    let mut ratios: Vec<Vec<Option<f64>>> = Vec::new();
    let checksums = std::fs::read_to_string(Path::new(folder).join("checksums.tsv")).unwrap();
    for (name, checksum) in checksums.lines().filter_map(|line| line.split_once('\t')) {
        let file = Path::new(folder).join(name).with_extension("pl");
        let command = |system: &System| system.command(&[&file], "main", scratch.path());
        let checked =
            |run: &Run| run.output.lines().any(|line| line == checksum).then_some(run.seconds);
        let runs = together(ROUNDS, systems.iter().map(command));
        let seconds: Vec<Option<f64>> = runs.iter().map(|runs| mean(runs, checked)).collect();
        assert!(seconds[0].is_some(), "{name} did not print {checksum}");
        let row: Vec<Option<f64>> =
            seconds.iter().map(|&own| Some(own? / seconds[baseline]?)).collect();
        println!("| {name} | {} | {} |", cells(&seconds[baseline..=baseline]), cells(&row));
        ratios.push(row);
    }

    let geometric_mean = |column: usize| {
        let logarithms: Option<f64> = ratios.iter().map(|row| Some(row[column]?.ln())).sum();
        Some((logarithms? / ratios.len() as f64).exp())
    };
    let means: Vec<Option<f64>> = (0..systems.len()).map(geometric_mean).collect();
    println!("| **geometric mean** | | {} |", cells(&means));
}

fn cells(values: &[Option<f64>]) -> String {
    let cell = |value: &Option<f64>| value.map_or("-".into(), |value| format!("{value:.3}"));
    values.iter().map(cell).collect::<Vec<_>>().join(" | ")
}
