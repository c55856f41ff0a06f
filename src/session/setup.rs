//! What happens before the first query: making a machine, loading programs, running goals.

use std::rc::Rc;

use super::{Outcome, Session, run_query};
use crate::diagnostics::Messages;
use crate::host::Host;
use crate::machine::MAX_MEMORY;
use crate::prolog::games::GAMES;
use crate::streams::SharedConsole;
use crate::term::{Cell, Dialect, atoms};
use crate::world::World;
use crate::world::{Builtin, Machine};

/// The choices that a machine is made with.
#[derive(Clone, Copy, Default)]
pub struct Settings {
    pub dialect: Dialect,
    pub seed: Option<u64>,
    /// In bytes.
    pub stack_limit: Option<usize>,
}

impl Settings {
    pub fn machine(&self, host: Rc<dyn Host>, console: SharedConsole) -> Machine {
        let mut machine = new_machine(host, console, self.dialect);
        if let Some(seed) = self.seed {
            machine.seed(seed);
        }
        machine.limits.memory = self.stack_limit.unwrap_or(machine.limits.memory).min(MAX_MEMORY);
        machine
    }
}

/// A machine with every built-in, whose messages go to the console.
pub fn new_machine(host: Rc<dyn Host>, console: SharedConsole, dialect: Dialect) -> Machine {
    let world = World::new(&*host, console, Rc::new(Messages::default()), dialect);
    let mut machine = Machine::new(tables().into_iter().flatten().collect(), dialect, host, world);
    machine.database.rewriter = |heap, head, goals| {
        let goals = crate::load::spell_out_head(heap, head, goals);
        crate::builtins::add_shortcuts(heap, head, goals)
    };
    machine
}

pub(super) fn tables() -> Vec<&'static [Builtin]> {
    [
        &crate::builtins::tables(),
        crate::debug::TABLES,
        &[crate::analysis::BUILTINS, super::help::BUILTINS],
    ]
    .concat()
}

/// What the games do when the user consults a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Games {
    StepAside,
    Stay,
}

pub fn load_games(machine: &mut Machine, games: Games) -> Outcome {
    let heap = &mut machine.heap;
    let pair = |(name, text): &(&str, &str)| {
        let text = heap.string(text);
        heap.term("-", &[Cell::named(name), text])
    };
    let pairs: Vec<Cell> = GAMES.iter().map(pair).collect();
    let mode = Cell::named(if games == Games::Stay { "stay" } else { "step_aside" });
    let pairs = heap.list(pairs);
    Messages::of(machine).trusts_clauses.set(true);
    let outcome = call_system(machine, "$load_games", &[pairs, mode]);
    Messages::of(machine).trusts_clauses.set(false);
    outcome
}

/// Loads a file into `user`, even if the program has its own `consult/1`.
pub fn consult(machine: &mut Machine, file: &str) -> Outcome {
    start_consulting(machine, file).once(machine)
}

/// As [`consult`], for a caller that goes a step at a time.
pub fn start_consulting(machine: &mut Machine, file: &str) -> Session {
    let file = machine.heap.compound(atoms::COLON, &[Cell::atom(atoms::USER), Cell::named(file)]);
    Session::in_system(machine, "consult", &[file])
}

/// Loads a program that is in no file.
pub fn consult_text(machine: &mut Machine, name: &str, text: &str) -> Outcome {
    let arguments = [Cell::named(name), machine.heap.string(text)];
    call_system(machine, "$consult_text", &arguments)
}

/// Sets the flag `argv` to these words.
pub fn set_arguments(machine: &mut Machine, words: &[String]) -> Outcome {
    let words = machine.heap.list(words.iter().map(|word| Cell::named(word)));
    call_system(machine, "set_prolog_flag", &[Cell::named("argv"), words])
}

/// Runs the goal of `initialization(Goal, main)` and halts, if a file asked for that.
pub fn run_main(machine: &mut Machine) -> Outcome {
    call_system(machine, "$run_main", &[])
}

fn call_system(machine: &mut Machine, name: &str, arguments: &[Cell]) -> Outcome {
    Session::in_system(machine, name, arguments).once(machine)
}

/// Runs the text of a goal once, and shows no answer.
pub fn run_goal(machine: &mut Machine, text: &str) -> Outcome {
    run_query(machine, text, &mut |_, _| false)
}
