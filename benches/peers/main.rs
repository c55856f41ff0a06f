//! Measures Tarologic beside the other Prologs that are installed, and prints Markdown tables.
//!
//!     cargo bench --bench peers [-- programs | builtins | constraints | tabling | scale]

mod builtins;
mod programs;
mod scale;
mod systems;

fn main() {
    let chosen: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let wants = |part: &str| chosen.is_empty() || chosen.iter().any(|word| word == part);
    if wants("programs") {
        programs::compare("benches/programs", &systems::installed());
        programs::compare("benches/larger", &systems::installed());
    }
    if wants("builtins") {
        builtins::compare();
    }
    if wants("constraints") {
        programs::compare("benches/fd", &systems::of_same_dialect());
    }
    if wants("tabling") {
        programs::compare("benches/tabling", &systems::of_same_dialect());
    }
    if wants("scale") {
        scale::compare();
        scale::growth();
    }
}
