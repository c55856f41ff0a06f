//! Shows a port, and asks the user how to go on.

use std::iter::successors;

use super::goals::{is_meta, library};
use super::spying::set_mode;
use crate::streams::{StreamId, USER_ERROR, USER_INPUT, USER_OUTPUT};
use crate::syntax::WriteOptions;
use crate::term::{Atom, Cell, Error, Fallible, Stop};
use crate::world::debugger::{Mode, PORTS};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$goal_text(+Goal, -Text)", "Text is how a port shows Goal as it is now.", goal_text),
    det("$show_port(+Port, +Frame)", "Shows a port if the mode asks for it, and succeeds if a key is to follow.", show_port),
    det("$port_command(+Port, +Frame, -Command)", "Obeys a key, and leaves `go_on`, `ask`, `retry` or `fail` to be done.", port_command),
];

/// How deep a goal is written, as in SWI-Prolog.
const MAX_DEPTH: usize = 10;
/// How many running goals are listed.
const MAX_GOALS: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Command {
    Creep,
    Skip,
    Up,
    Leap,
    Retry,
    Fail,
    Goals,
    NoDebug,
    Abort,
    Help,
}

/// Each command's name, whose first letter is its key, and what it does.
const COMMANDS: [(Command, &str, &str); 10] = [
    (Command::Creep, "creep", "go on to the next port (also Enter or Space)"),
    (Command::Skip, "skip", "run this goal without showing its insides"),
    (Command::Up, "up", "run on until the goal that called this one is over"),
    (Command::Leap, "leap", "run on to the next spy point"),
    (Command::Retry, "retry", "start this goal again, from its Call"),
    (Command::Fail, "fail", "make this goal fail"),
    (Command::Goals, "goals", "list the goals that are running"),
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

/// The term `frame/5` of `library/tracer.pl`. The query itself has none, and no ports.
struct Frame {
    depth: usize,
    goal: Cell,
    /// The goal as it was called.
    text: String,
    caller: Cell,
}

impl Frame {
    fn read(machine: &Machine, frame: Cell) -> Option<Frame> {
        let [depth, goal, text, caller, _] = machine.heap.unwrap(frame, Atom::new("frame"))?;
        Some(Frame { depth: depth.as_count(), goal, text: machine.heap.as_string(text)?, caller })
    }

    fn line(&self, machine: &mut Machine, port: usize) -> String {
        let text = if PORTS[port] == "Exit" { show(machine, self.goal) } else { self.text.clone() };
        let mark = if is_meta(machine, self.goal) { '^' } else { ' ' };
        let library = library_prefix(machine, self.goal);
        format!("{mark}  {}: ({}) {library}{text}", PORTS[port], self.depth)
    }

    /// This goal and its callers, innermost first, with their present bindings.
    fn goals(self, machine: &mut Machine) -> String {
        let frames = successors(Some(self), |frame| Frame::read(machine, frame.caller));
        let frames: Vec<Frame> = frames.collect();
        let row =
            |frame: &Frame| format!("      [{}] {}\n", frame.depth, show(machine, frame.goal));
        let rows: String = frames.iter().take(MAX_GOALS).map(row).collect();
        match frames.len().saturating_sub(MAX_GOALS) {
            0 => rows,
            more => format!("{rows}      ... and {more} more\n"),
        }
    }
}

fn port_index(machine: &Machine, port: Cell) -> Fallible<usize> {
    let name = machine.atom(port)?.text();
    Ok(PORTS.iter().position(|port| port.eq_ignore_ascii_case(name)).unwrap_or(0))
}

fn show_port(machine: &mut Machine, &[port, frame, ..]: &Arguments) -> Fallible<bool> {
    let port = port_index(machine, port)?;
    let is_redo = PORTS[port] == "Redo";
    let Some(frame) = Frame::read(machine, frame) else { return Ok(false) };
    if !is_shown(machine, is_redo, frame.depth, frame.goal) {
        return Ok(false);
    }
    set_mode(machine, Mode::Trace);
    machine.world.debugger.tracer.redone = is_redo.then_some(frame.depth);
    let output = trace_stream(machine);
    let start = if output == USER_OUTPUT && machine.world.streams.column > 0 { "\n" } else { "" };
    let waits = !machine.world.debugger.tracer.unleashed[port];
    let (line, end) = (frame.line(machine, port), if waits { " ? " } else { "\n" });
    machine.write_to(output, &format!("{start}{line}{end}"))?;
    machine.flush_stream(USER_OUTPUT).map(|()| waits)
}

fn port_command(machine: &mut Machine, &[port, frame, next, ..]: &Arguments) -> Fallible<bool> {
    // The key comes first, since a built-in that has to wait for input is run again.
    let key = machine.world.streams.console.borrow_mut().read_key()?;
    let key = match key.map_or_else(|| piped_key(machine), Ok)? {
        ' ' | '\r' | '\n' => 'c',
        '?' => 'h',
        '\x04' => 'a',
        key => key,
    };
    let (port, output) = (port_index(machine, port)?, trace_stream(machine));
    let Some(frame) = Frame::read(machine, frame) else { return Ok(false) };
    let (line, depth) = (frame.line(machine, port), frame.depth);
    let chosen = COMMANDS.iter().find(|command| command.1.starts_with(key));
    let echo = chosen.map_or("Unknown option (h for help)", |command| command.1);
    machine.write_to(output, &format!("{echo}\n"))?;
    let is_entered = matches!(PORTS[port], "Call" | "Redo");
    let has_caller = Frame::read(machine, frame.caller).is_some();
    let (mut left, mut listing) = ("go_on", None);
    match chosen.map(|command| command.0) {
        Some(Command::Up) if has_caller => machine.world.debugger.tracer.skipped = Some(depth - 1),
        Some(Command::Skip | Command::Up) if is_entered => {
            machine.world.debugger.tracer.skipped = Some(depth);
        }
        Some(Command::Leap) => set_mode(machine, Mode::Debug),
        Some(Command::NoDebug) => set_mode(machine, Mode::NoDebug),
        Some(Command::Retry) => left = "retry",
        Some(Command::Fail) if PORTS[port] != "Fail" => left = "fail",
        Some(Command::Abort) => {
            set_mode(machine, Mode::Debug);
            return Err(Error::Stop(Stop::Abort));
        }
        Some(Command::Goals) => listing = Some(frame.goals(machine)),
        Some(Command::Help) => {
            let row = |(_, name, effect): (_, &str, _)| {
                format!("      {}  {name:<9} {effect}\n", &name[..1])
            };
            listing = Some(COMMANDS.map(row).concat());
        }
        None => listing = Some(String::new()),
        Some(_) => {}
    }
    if let Some(listing) = listing {
        left = "ask";
        machine.write_to(output, &format!("{listing}{line} ? "))?;
        machine.flush_stream(USER_OUTPUT)?;
    }
    machine.unify(next, Cell::named(left))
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
    let tracer = &machine.world.debugger.tracer;
    match (tracer.mode, tracer.skipped) {
        (Mode::NoDebug, _) => false,
        (Mode::Debug, _) => functor.is_some_and(|functor| tracer.spied.contains(&functor)),
        (Mode::Trace, Some(skipped)) => depth < skipped || depth == skipped && !is_redo,
        // A goal that was skipped is redone from outside, and then once more for its next clause.
        (Mode::Trace, None) => !is_redo || tracer.redone != Some(depth),
    }
}

/// The prefix with which SWI-Prolog shows the predicates of its commonest libraries.
fn library_prefix(machine: &Machine, goal: Cell) -> String {
    let name = machine.heap.functor(machine.in_module(goal).1).map(|functor| functor.name().text());
    match library(machine, goal) {
        Some(file @ ("lists" | "apply")) if !matches!(name, Some("length" | "memberchk")) => {
            format!("{file}:")
        }
        _ => String::new(),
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
