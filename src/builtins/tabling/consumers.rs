//! Putting the rest of a clause aside until a table has answers, and running it for each.
//!
//! What is left to do is the frames between the call and the table that its clause works for. They
//! are stored as a list of steps that rebuild them, oldest first:
//!
//! - `call(Resume, Term, ...)` is a frame.
//! - `!(Mark)` makes a choice point for a cut to go back to. The one that the cut meant is long
//!   gone, so the cut removes only the choices made since the answer arrived.
//! - `error(Catcher, Recovery, Exited, Reports)` enters a `catch/3` again.

use crate::compile::{Address, is_system_module};
use crate::machine::Frame;
use crate::term::{Attributes, Cell, Error, Fallible, Functor, Heap, atoms};
use crate::world::tables::{FrameKind, Position, Tables};
use crate::world::{Arguments, Builtin, Machine, det};

/// The files of the library whose predicates call goals, and keep no count of their solutions.
const PATIENT_LIBRARIES: &[&str] =
    &["$apply", "$assoc", "$dcg", "$dcg_basics", "$dcg_high_order", "$lists", "$pairs", "$yall"];

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$turn_to_consumer", "Picks a consumer that has answers to read.", |m, _| Ok(m.world.tables.schedule.turn_to_consumer())),
    det("$consumer(-Pattern, -Steps)", "A copy of that consumer.", consumer),
    det("$resume_consumer(+Pattern, +Steps)", "Goes on with the consumer's clause, for its next answer. It must be a clause's last goal. When the turn is over, it removes the endless choice and fails.", resume),
];

/// Makes the call that is running a consumer of an incomplete table.
pub fn wait_for(machine: &mut Machine, table: Position, pattern: Cell) -> Fallible<()> {
    let mut frames: Vec<(Frame, FrameKind)> = Vec::new();
    while frames.last().is_none_or(|(_, kind)| *kind != FrameKind::Producer) {
        // The machine's own frames are those of woken goals, clean-ups and nested queries.
        let frame = machine.frame_below(frames.last().map(|(frame, _)| frame));
        let frame = frame.ok_or_else(|| cannot_wait(machine, table, Cell::named("coroutine")))?;
        match kind_of(machine, frame.resume) {
            FrameKind::Barrier(functor) => {
                let construct = name_barrier(machine, frame, functor);
                return Err(cannot_wait(machine, table, construct));
            }
            kind => frames.push((frame, kind)),
        }
    }
    let (mut steps, mut marks) = (Vec::new(), Vec::new());
    for (frame, kind) in frames.iter().rev() {
        add_steps(machine, frame, *kind, &mut marks, &mut steps);
    }
    let steps = machine.heap.list(steps);
    let consumer = machine.heap.compound(atoms::MINUS, &[pattern, steps]);
    let continuation = machine.heap.record(consumer, Attributes::Keep);
    machine.world.tables.schedule.add_consumer(table, continuation);
    machine.count_tables();
    Ok(())
}

/// `marks` holds each mark of the older frames, and the variable that stands for it.
fn add_steps(
    machine: &mut Machine,
    frame: &Frame,
    kind: FrameKind,
    marks: &mut Vec<(Cell, Cell)>,
    steps: &mut Vec<Cell>,
) {
    let mut parts = vec![Cell::count(frame.resume as usize)];
    parts.extend(machine.frame_terms(frame).iter().map(|&term| machine.heap.deref(term)));
    if kind == FrameKind::Catch {
        let entered =
            parts[1..].iter().find_map(|&term| Some((term, machine.running_catch(term)?)));
        steps.extend(entered.map(|(exited, (catcher, recovery, reports))| {
            let reports = Cell::count(reports.into());
            machine.heap.compound(atoms::ERROR, &[catcher, recovery, exited, reports])
        }));
    }
    let is_mark =
        |index: usize| frame.marks.contains(index as u8) || kind == FrameKind::Interpreter;
    let terms = parts[1..].iter_mut().enumerate();
    let mut own: Vec<&mut Cell> = terms
        .filter_map(|(index, term)| (is_mark(index) && term.as_small().is_some()).then_some(term))
        .collect();
    own.sort_by_cached_key(|mark| mark.as_count());
    for mark in own {
        // Marks only grow towards the newest frame, so the search is short.
        let mut recent =
            marks.iter().rev().take_while(|(old, _)| old.as_count() >= mark.as_count());
        let known = recent.find(|(old, _)| old == mark).map(|(_, variable)| *variable);
        let variable = known.unwrap_or_else(|| machine.heap.new_variable());
        if known.is_none() {
            marks.push((*mark, variable));
            steps.push(machine.heap.compound(atoms::CUT, &[variable]));
        }
        *mark = variable;
    }
    steps.push(machine.heap.compound(atoms::CALL, &parts));
}

fn consumer(machine: &mut Machine, &[pattern, steps, ..]: &Arguments) -> Fallible<bool> {
    machine.count_tables();
    let Machine { heap, world, .. } = machine;
    let Some(kept) = world.tables.schedule.continuation() else { return Ok(false) };
    let loaded = heap.load(kept);
    Ok(heap.unify(pattern, heap.argument(loaded, 0)) && heap.unify(steps, heap.argument(loaded, 1)))
}

fn resume(machine: &mut Machine, &[pattern, mut steps, ..]: &Arguments) -> Fallible<bool> {
    let Tables { terms, schedule, .. } = &mut machine.world.tables;
    let Some(row) = schedule.next_answer() else {
        machine.soft_cut(machine.choice_count() - 1);
        return Ok(false);
    };
    if !terms.unify(&mut machine.heap, pattern, row) {
        return Ok(false);
    }
    while let Some((step, rest)) = machine.heap.as_cons(steps) {
        let first = machine.heap.argument(step, 0);
        if machine.heap.header(step).name() == atoms::CALL {
            let slots = machine.heap.slots(step);
            machine.push_frame_again(slots.start + 1..slots.end, first.as_count() as Address);
        } else if let Some([catcher, recovery, exited, reports]) =
            machine.heap.unwrap(step, atoms::ERROR)
        {
            machine.push_catch(catcher, recovery, exited, reports != Cell::ZERO);
        } else {
            let mark = machine.push_spent_choice();
            machine.heap.unify(first, Cell::count(mark));
        }
        steps = rest;
    }
    Ok(true)
}

fn kind_of(machine: &mut Machine, resume: Address) -> FrameKind {
    if let Some(&known) = machine.world.tables.frame_kinds.get(&resume) {
        return known;
    }
    let kind = classify(machine, resume);
    machine.world.tables.frame_kinds.insert(resume, kind);
    kind
}

fn classify(machine: &mut Machine, resume: Address) -> FrameKind {
    let Some((clause, path)) = machine.keep_code_at(resume) else { return FrameKind::Plain };
    let predicate = machine.database.predicate(clause.predicate);
    let functor = predicate.functor;
    match (predicate.module.text(), functor.name().text()) {
        _ if !is_system_module(predicate.module) => {
            let term = machine.heap.load(&clause.term);
            barrier_around(&machine.heap, term, &path).map_or(FrameKind::Plain, FrameKind::Barrier)
        }
        ("$tabling", "produce") => FrameKind::Producer,
        ("$control", "$interpret" | "either") => FrameKind::Interpreter,
        ("$control", "catch" | "$catch_to_report") => FrameKind::Catch,
        ("$control", "once" | "ignore") | (_, "$body") => FrameKind::Plain,
        (module, _) if PATIENT_LIBRARIES.contains(&module) => FrameKind::Plain,
        _ => FrameKind::Barrier(functor),
    }
}

/// The innermost negation or loop around a goal, of those that the compiler spells out in place.
/// `Goal -> fail` and `Goal, !, fail` are negations too.
fn barrier_around(heap: &Heap, mut term: Cell, path: &[usize]) -> Option<Functor> {
    let is_failure = |goal: Cell| goal == Cell::named("fail") || goal == Cell::named("false");
    let refutes = |mut goals: Cell| loop {
        match heap.unwrap(goals, atoms::COMMA) {
            Some([first, rest]) if first == Cell::atom(atoms::CUT) => break is_failure(rest),
            Some([_, rest]) => goals = rest,
            None => break false,
        }
    };
    let mut barrier = None;
    for &step in path {
        let functor = heap.functor(term)?;
        match (functor.name().text(), functor.arity(), step) {
            ("\\+" | "not", 1, _) | ("forall", 2, _) | ("findall", 3, _) => barrier = Some(functor),
            ("->", 2, 0) if is_failure(heap.argument(term, 1)) => {
                barrier = Some(Functor::named("\\+", 1))
            }
            (",", 2, 0) if refutes(heap.argument(term, 1)) => {
                barrier = Some(Functor::named("\\+", 1))
            }
            _ => {}
        }
        term = heap.argument(term, step);
    }
    barrier
}

/// The indicator of the predicate that the user called, where the barrier is one of its private
/// steps. If that predicate has left no frame, it is `library(File)`.
fn name_barrier(machine: &mut Machine, mut frame: Frame, mut functor: Functor) -> Cell {
    while machine.database.export(functor).is_none()
        && let Some(older) = machine.frame_below(Some(&frame))
        && let FrameKind::Barrier(caller) = kind_of(machine, older.resume)
    {
        (frame, functor) = (older, caller);
    }
    match machine.keep_code_at(frame.resume) {
        Some((clause, _)) if machine.database.export(functor).is_none() => {
            let file = Cell::named(clause.module.text().trim_start_matches('$'));
            machine.heap.term("library", &[file])
        }
        _ => machine.heap.indicator(functor),
    }
}

/// `recursion_through(Construct, Calls)`. The first call is the one inside the construct, each
/// makes the next, and the last one's clause holds the construct.
fn cannot_wait(machine: &mut Machine, table: Position, construct: Cell) -> Error {
    let Machine { heap, world, .. } = machine;
    let Tables { terms, schedule, .. } = &world.tables;
    let load = |position: Position| {
        let slot = terms.load(heap, &[schedule.tables[position].call]);
        heap.argument(heap.at(slot), 1)
    };
    let calls: Vec<Cell> = schedule.chain_from(table).into_iter().map(load).collect();
    let calls = heap.list(calls);
    Error::Formal(heap.term("recursion_through", &[construct, calls]))
}
