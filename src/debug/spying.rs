//! The tracer's settings: its mode, its spy points and its leash.

use crate::compile::is_system_module;
use crate::streams::{USER_ERROR, USER_OUTPUT};
use crate::syntax::indicator;
use crate::term::{Cell, Error, Fallible, Functor, atoms};
use crate::world::debugger::{Mode, PORTS, Tracer};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("tracing", "The tracer is showing each goal.", |m, _| Ok(m.world.debugger.tracer.mode == Mode::Trace)),
    det("debugging", "Prints whether spy points are heeded, and lists them.", debugging),
    det("nospyall", "Removes all spy points.", nospyall),
    det("$debug_mode(+Mode)", "Sets the mode: trace, debug or nodebug.", debug_mode),
    det("$spy(+Predicate, +Boolean)", "Sets or removes spy points.", spy),
    det("$leash(+Port, +Boolean)", "Has the tracer wait at a port, or no longer.", leash),
    det("$tracer_is_idle", "No port could be shown.", |m, _| Ok(m.world.debugger.tracer.is_idle())),
    det("$is_skipping", "The tracer is skipping over a goal.", |m, _| Ok(m.world.debugger.tracer.skipped.is_some())),
];

/// The most arguments that a predicate of the system's takes.
const MAX_SYSTEM_ARITY: usize = 11;

impl Tracer {
    pub fn is_idle(&self) -> bool {
        self.mode == Mode::NoDebug || self.mode == Mode::Debug && self.spied.is_empty()
    }
}

/// What the top level shows before `?- `.
pub fn prompt_label(machine: &mut Machine) -> &'static str {
    match machine.world.debugger.tracer.mode {
        Mode::NoDebug => "",
        Mode::Debug => "[debug]  ",
        Mode::Trace => "[trace]  ",
    }
}

pub fn set_mode(machine: &mut Machine, mode: Mode) {
    let tracer = &mut machine.world.debugger.tracer;
    (tracer.mode, tracer.skipped) = (mode, None);
    update_interception(machine);
}

/// The tracer has calls intercepted only while it could stop somewhere.
fn update_interception(machine: &mut Machine) {
    machine.intercept_calls(!machine.world.debugger.tracer.is_idle());
}

fn debug_mode(machine: &mut Machine, &[name, ..]: &Arguments) -> Fallible<bool> {
    let mode = match machine.atom(name)?.text() {
        "trace" => Mode::Trace,
        "debug" => Mode::Debug,
        _ => Mode::NoDebug,
    };
    set_mode(machine, mode);
    Ok(true)
}

fn spy(machine: &mut Machine, &[predicate, is_on, ..]: &Arguments) -> Fallible<bool> {
    let is_on = is_on == Cell::atom(atoms::TRUE);
    for functor in predicates_meant(machine, machine.in_module(predicate).1)? {
        let spied = &mut machine.world.debugger.tracer.spied;
        spied.retain(|&other| other != functor);
        spied.extend(is_on.then_some(functor));
        let change = if is_on { "on" } else { "removed from" };
        machine.write_to(USER_ERROR, &format!("% Spy point {change} {}\n", indicator(functor)))?;
    }
    update_interception(machine);
    Ok(true)
}

/// The predicates that `Name` or `Name/Arity` stands for. There must be one.
fn predicates_meant(machine: &Machine, term: Cell) -> Fallible<Vec<Functor>> {
    let exact = term.as_atom().is_none().then(|| machine.read_indicator(term)).transpose()?;
    let name = exact.map_or_else(|| machine.atom(term), |functor| Ok(functor.name()))?;
    let own = (machine.database.predicates().map(|entry| entry.1))
        .filter(|predicate| predicate.is_defined() && !is_system_module(predicate.module))
        .map(|predicate| predicate.functor);
    let provided = (0..=MAX_SYSTEM_ARITY)
        .map(|arity| Functor::new(name, arity))
        .filter(|&functor| machine.database.export(functor).is_some());
    let mut found: Vec<Functor> = (own.chain(provided))
        .filter(|&functor| functor.name() == name && exact.is_none_or(|exact| exact == functor))
        .collect();
    found.sort_by_cached_key(|functor| functor.arity());
    found.dedup();
    if found.is_empty() { Err(Error::Existence("procedure", term)) } else { Ok(found) }
}

fn nospyall(machine: &mut Machine, _: &Arguments) -> Fallible<bool> {
    machine.world.debugger.tracer.spied.clear();
    update_interception(machine);
    Ok(true)
}

fn debugging(machine: &mut Machine, _: &Arguments) -> Fallible<bool> {
    let tracer = &machine.world.debugger.tracer;
    let state = if tracer.mode == Mode::NoDebug { "off" } else { "on" };
    let points = tracer.spied.iter().map(|&spied| format!("% Spy point on {}\n", indicator(spied)));
    let text = format!("% Debug mode is {state}\n{}", points.collect::<String>());
    machine.write_to(USER_OUTPUT, &text).map(|()| true)
}

fn leash(machine: &mut Machine, &[ports, is_on, ..]: &Arguments) -> Fallible<bool> {
    let name = machine.atom(ports)?.text();
    let names = match name {
        "all" | "full" => "call exit redo fail exception",
        "tight" => "call redo fail exception",
        "half" => "call redo",
        "loose" => "call",
        _ => name,
    };
    for name in names.split(' ') {
        let port = PORTS.iter().position(|port| port.eq_ignore_ascii_case(name));
        let port = port.ok_or(Error::Domain("port", ports))?;
        machine.world.debugger.tracer.unleashed[port] = is_on != Cell::atom(atoms::TRUE);
    }
    Ok(true)
}
