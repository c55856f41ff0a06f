//! Arguments and exit status.

use std::cell::RefCell;
use std::process::ExitCode;
use std::rc::Rc;

use clap::Parser;

use crate::explain;
use crate::machine::{Machine, Unfinished};
use crate::syntax::{Ending, read_term};
use crate::term::{Cell, Dialect, Stop};
use crate::toplevel::{Pipe, new_machine};

#[derive(Parser)]
#[command(version, about)]
struct Options {
    files: Vec<String>,
    #[arg(short = 'g')]
    goals: Vec<String>,
    #[arg(short = 't')]
    toplevel: Option<String>,
    #[arg(short = 'q')]
    quiet: bool,
    #[arg(long)]
    iso: bool,
}

pub fn main() -> ExitCode {
    let options = Options::parse();
    let dialect = if options.iso { Dialect::Iso } else { Dialect::Swi };
    let mut machine = new_machine(Rc::new(RefCell::new(Pipe::default())), dialect);
    let status = run(&mut machine, &options).err().unwrap_or(0);
    _ = machine.streams.console.borrow_mut().flush();
    std::process::exit(status)
}

fn run(machine: &mut Machine, options: &Options) -> Result<(), i32> {
    for file in &options.files {
        let goal = machine.heap.term("consult", &[Cell::named(file)]);
        run_goal(machine, goal)?;
    }
    for text in options.goals.iter().chain(&options.toplevel) {
        let read = read_term(text, 0, &machine.syntax, Ending::Optional).ok_or(2)?;
        let tree = read.result.map_err(|error| {
            eprint!("{}", explain::unreadable_query(machine, text, error));
            2
        })?;
        let goal = tree.build(&mut machine.heap).0;
        run_goal(machine, goal)?;
    }
    Ok(())
}

fn run_goal(machine: &mut Machine, goal: Cell) -> Result<(), i32> {
    match machine.once(goal) {
        Ok(true) => Ok(()),
        Ok(false) | Err(Unfinished::Stopped(Stop::Abort | Stop::Interrupt | Stop::TimeLimit)) => {
            Err(1)
        }
        Err(Unfinished::Stopped(Stop::Halt(status))) => Err(status),
        Err(Unfinished::Exception(ball)) => {
            let message = explain::uncaught(machine, &ball, None);
            machine.streams.console.borrow_mut().write_error(&message);
            Err(2)
        }
    }
}
