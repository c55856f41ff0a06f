//! Runs Prolog from Rust: `cargo run --example family`

use std::time::Duration;

use tarologic::{Error, Machine};

const PROGRAM: &str = "
parent(ann, bob).
parent(bob, cat).
parent(bob, dan).

ancestor(Old, Young) :- parent(Old, Young).
ancestor(Old, Young) :- parent(Old, Child), ancestor(Child, Young).
";

fn main() -> Result<(), Error> {
    let mut machine = Machine::new();
    machine.set_time_limit(Some(Duration::from_secs(1)));
    machine.consult(PROGRAM)?;
    for answer in machine.query("ancestor(ann, Who)")? {
        for (variable, value) in answer?.bindings() {
            println!("{variable} = {value}");
        }
    }
    Ok(())
}
