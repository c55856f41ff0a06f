//! What happens before the first query: making a machine, loading programs, running goals.

use std::rc::Rc;

use super::{Outcome, run_query};
use crate::explain::{self, ConsoleReporter};
use crate::machine::database::Definition;
use crate::machine::{Builtin, Machine, SharedConsole};
use crate::prolog::games::GAMES;
use crate::term::{Cell, Dialect, Functor, atoms};

/// The choices that a machine is made with.
#[derive(Clone, Copy, Default)]
pub struct Settings {
    pub dialect: Dialect,
    pub seed: Option<u64>,
    /// In bytes.
    pub stack_limit: Option<usize>,
}

impl Settings {
    pub fn machine(&self, console: SharedConsole) -> Machine {
        let mut machine = new_machine(console, self.dialect);
        if let Some(seed) = self.seed {
            machine.seed(seed);
        }
        machine.limits.memory = self.stack_limit.unwrap_or(machine.limits.memory);
        machine
    }
}

/// A machine with every built-in, whose messages go to the console.
pub fn new_machine(console: SharedConsole, dialect: Dialect) -> Machine {
    let tables: Vec<&[Builtin]> = [&crate::builtins::tables(), explain::debug::TABLES].concat();
    Machine::new(&tables, console, Rc::new(ConsoleReporter), dialect)
}

/// What the games do when the user consults a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Games {
    StepAside,
    Stay,
}

pub fn load_games(machine: &mut Machine, games: Games) -> Outcome {
    let heap = &mut machine.heap;
    let texts: Vec<[Cell; 2]> =
        GAMES.iter().map(|(name, text)| [Cell::named(name), heap.string(text)]).collect();
    let goal = if machine
        .database
        .export(Functor::named("$load_games", 2))
        .is_some_and(|found| found != Definition::None)
    {
        let pairs: Vec<Cell> = texts.iter().map(|pair| heap.term("-", pair)).collect();
        let mode = Cell::named(if games == Games::Stay { "stay" } else { "step_aside" });
        let pairs = heap.list(pairs);
        heap.term("$load_games", &[pairs, mode])
    } else {
        let goals: Vec<Cell> = texts.iter().map(|pair| heap.term("$consult_text", pair)).collect();
        heap.compound(atoms::COMMA, &goals)
    };
    let goal = machine.in_system(goal);
    Outcome::of(machine.once(goal))
}

/// Loads a file into `user`, even if the program has its own `consult/1`.
pub fn consult(machine: &mut Machine, file: &str) -> Outcome {
    let file = machine.heap.compound(atoms::COLON, &[Cell::atom(atoms::USER), Cell::named(file)]);
    let goal = machine.heap.term("consult", &[file]);
    let goal = machine.in_system(goal);
    Outcome::of(machine.once(goal))
}

/// Runs the text of a goal once, and shows no answer.
pub fn run_goal(machine: &mut Machine, text: &str) -> Outcome {
    run_query(machine, text, &mut |_, _| false)
}
