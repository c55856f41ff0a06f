//! Shows a port, and asks the user how to go on.

use super::goals::{definition, is_meta};
use super::spying::{Mode, Tracer, set_mode};
use crate::machine::database::Definition;
use crate::prolog::LIBRARY;
use crate::streams::{StreamId, USER_ERROR, USER_INPUT, USER_OUTPUT};
use crate::syntax::WriteOptions;
use crate::term::{Atom, Cell, Error, Fallible, Stop};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$goal_text(+Goal, -Text)", "Text is how a port shows Goal as it is now.", goal_text),
    det("$port(+Port, +Frame)", "Shows a port if the mode asks for it, and obeys the user's key.", port),
];

pub const PORTS: [&str; 5] = ["Call", "Exit", "Redo", "Fail", "Exception"];
/// How deep a goal is written, as in SWI-Prolog.
const MAX_DEPTH: usize = 10;

#[derive(Clone, Copy, PartialEq)]
enum Command {
    Creep,
    Skip,
    Leap,
    NoDebug,
    Abort,
    Help,
}

/// Each command's name, whose first letter is its key, and what it does.
const COMMANDS: [(Command, &str, &str); 6] = [
    (Command::Creep, "creep", "go on to the next port (also Enter or Space)"),
    (Command::Skip, "skip", "run this goal without showing its insides"),
    (Command::Leap, "leap", "run on to the next spy point"),
    (Command::NoDebug, "no debug", "run on without the tracer"),
    (Command::Abort, "abort", "give up the query"),
    (Command::Help, "help", "list these keys"),
];

fn goal_text(machine: &mut Machine, &[goal, text, ..]: &Arguments) -> Fallible<bool> {
    let shown = show(machine, goal);
    let shown = machine.heap.string(&shown);
    machine.unify(text, shown)
}

fn show(machine: &mut Machine, goal: Cell) -> String {
    let options = WriteOptions { max_depth: MAX_DEPTH, ..WriteOptions::spaced() };
    machine.show(machine.in_module(goal).1, &options)
}

fn port(machine: &mut Machine, &[port, frame, ..]: &Arguments) -> Fallible<bool> {
    let name = machine.atom(port)?.text();
    let index = PORTS.iter().position(|port| port.eq_ignore_ascii_case(name)).unwrap_or(0);
    let Some([depth, goal, text]) = machine.heap.unwrap(frame, Atom::new("frame")) else {
        return Ok(true);
    };
    // The query itself has a frame, but no text and no ports.
    let Some(called) = machine.heap.as_string(text) else { return Ok(true) };
    let depth = machine.natural(depth)?;
    if !is_shown(machine, name == "redo", depth, goal) {
        return Ok(true);
    }
    set_mode(machine, Mode::Trace);
    machine.state::<Tracer>().redone = (name == "redo").then_some(depth);
    let text = if name == "exit" { show(machine, goal) } else { called };
    let mark = if is_meta(machine, goal) { '^' } else { ' ' };
    let line = format!("{mark}  {}: ({depth}) {}{text}", PORTS[index], library_of(machine, goal));
    let output = trace_stream(machine);
    if output == USER_OUTPUT && machine.world.streams.column > 0 {
        machine.write_to(output, "\n")?;
    }
    if machine.state::<Tracer>().unleashed[index] {
        return machine.write_to(output, &(line + "\n")).map(|()| true);
    }
    match ask(machine, &line)? {
        Command::Skip if matches!(name, "call" | "redo") => {
            machine.state::<Tracer>().skipped = Some(depth);
        }
        Command::Leap => set_mode(machine, Mode::Debug),
        Command::NoDebug => set_mode(machine, Mode::NoDebug),
        Command::Abort => {
            set_mode(machine, Mode::Debug);
            return Err(Error::Stop(Stop::Abort));
        }
        _ => {}
    }
    Ok(true)
}

fn trace_stream(machine: &Machine) -> StreamId {
    if machine.world.streams.console.borrow().keeps_trace_apart() {
        USER_ERROR
    } else {
        USER_OUTPUT
    }
}

fn is_shown(machine: &mut Machine, is_redo: bool, depth: usize, goal: Cell) -> bool {
    let functor = machine.heap.functor(machine.in_module(goal).1);
    let tracer = machine.state::<Tracer>();
    match (tracer.mode, tracer.skipped) {
        (Mode::NoDebug, _) => false,
        (Mode::Debug, _) => functor.is_some_and(|functor| tracer.spied.contains(&functor)),
        (Mode::Trace, Some(skipped)) => depth < skipped || depth == skipped && !is_redo,
        // A goal that was skipped is redone from outside, and then once more for its next clause.
        (Mode::Trace, None) => !is_redo || tracer.redone != Some(depth),
    }
}

/// The prefix with which SWI-Prolog shows the predicates of its commonest libraries.
fn library_of(machine: &Machine, goal: Cell) -> String {
    let name = machine.heap.functor(machine.in_module(goal).1).map(|functor| functor.name().text());
    match definition(machine, goal) {
        Definition::Library(file)
            if matches!(LIBRARY[file].name, "lists" | "apply")
                && !matches!(name, Some("length" | "memberchk")) =>
        {
            format!("{}:", LIBRARY[file].name)
        }
        _ => String::new(),
    }
}

fn ask(machine: &mut Machine, line: &str) -> Fallible<Command> {
    let output = trace_stream(machine);
    loop {
        machine.write_to(output, &format!("{line} ? "))?;
        machine.flush_stream(USER_OUTPUT)?;
        let key = machine.world.streams.console.borrow_mut().read_key()?;
        let key = match key.map_or_else(|| piped_key(machine), Ok)? {
            ' ' | '\r' | '\n' => 'c',
            '?' => 'h',
            '\x04' => 'a',
            key => key,
        };
        match COMMANDS.iter().find(|command| command.1.starts_with(key)) {
            Some((Command::Help, ..)) => {
                let row = |(_, name, effect): (_, &str, _)| {
                    format!("      {}  {name:<9} {effect}\n", &name[..1])
                };
                machine.write_to(output, &format!("help\n{}", COMMANDS.map(row).concat()))?;
            }
            Some(&(command, name, _)) => {
                return machine.write_to(output, &format!("{name}\n")).map(|()| command);
            }
            None => machine.write_to(output, "Unknown option (h for help)\n")?,
        }
    }
}

/// Without a keyboard the tracer creeps. It takes a line of input only if that is a command,
/// or is empty and leads up to one, so queries and the program's own input stay.
fn piped_key(machine: &mut Machine) -> Fallible<char> {
    let mut has_text = false;
    let length = machine.look_ahead(USER_INPUT, |character| {
        has_text |= !character.is_whitespace();
        has_text && character == '\n'
    })?;
    let word = machine.pending(USER_INPUT)[..length].trim();
    if !COMMANDS.iter().any(|&(_, name, _)| word == name || word == &name[..1]) {
        return Ok('c');
    }
    let line = machine.take_through(USER_INPUT, |character| character == '\n')?;
    Ok(line.trim().chars().next().unwrap_or('c'))
}
