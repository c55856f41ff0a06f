//! Time as it passes: clocks, waiting and alarms.

use std::time::Duration;

use crate::streams::USER_OUTPUT;
use crate::term::{Cell, Error, Fallible};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("get_time(-Time)", "Time is now, in seconds since 1970.", |m, a| unify_float(m, a[0], m.host.now().as_secs_f64())),
    det("sleep(+Seconds)", "Waits for this long.", sleep),
    det("statistics(+Key, -Value)", "Value is a measure such as cputime, runtime, walltime or inferences.", statistics),
    det("garbage_collect", "Frees the memory of terms that are no longer in use.", |m, _| { m.collect_soon(); Ok(true) }),
    det("$push_alarm(+Seconds)", "Throws time_limit_exceeded after this long.", push_alarm),
    det("$pop_alarm", "Cancels the newest alarm.", pop_alarm),
];

/// How soon a sleep notices Ctrl-C.
const NAP: Duration = Duration::from_millis(10);
/// Stands for any longer time, which the clock might not be able to hold.
const CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 60 * 60);

pub fn unify_float(machine: &mut Machine, term: Cell, value: f64) -> Fallible<bool> {
    let value = machine.heap.float(value);
    machine.unify(term, value)
}

pub fn seconds(machine: &Machine, term: Cell) -> Fallible<f64> {
    Ok(machine.heap.as_number(term).ok_or_else(|| Error::expected("float", term))?.to_float())
}

fn from_now(machine: &Machine, term: Cell) -> Fallible<Duration> {
    let wait = Duration::try_from_secs_f64(seconds(machine, term)?.max(0.0));
    Ok(machine.host.now() + wait.map_or(CENTURY, |wait| wait.min(CENTURY)))
}

fn sleep(machine: &mut Machine, &[time, ..]: &Arguments) -> Fallible<bool> {
    let end = from_now(machine, time)?;
    machine.flush_stream(USER_OUTPUT)?;
    loop {
        machine.check_clock()?;
        let left = end.saturating_sub(machine.host.now());
        if left.is_zero() || !machine.host.sleep(NAP.min(left)) {
            return Ok(true);
        }
    }
}

fn push_alarm(machine: &mut Machine, &[time, ..]: &Arguments) -> Fallible<bool> {
    let (outer, end) = (machine.limits.alarm, from_now(machine, time)?);
    machine.world.clocks.outer_alarms.push(outer);
    machine.limits.alarm = Some(outer.map_or(end, |outer| outer.min(end)));
    Ok(true)
}

fn pop_alarm(machine: &mut Machine, _: &Arguments) -> Fallible<bool> {
    let has_rung = machine.limits.alarm.is_none();
    let outer = machine.world.clocks.outer_alarms.pop().flatten();
    // If it was the outer one that rang, it must not ring again.
    machine.limits.alarm = outer.filter(|&outer| !has_rung || outer > machine.host.now());
    Ok(true)
}

fn statistics(machine: &mut Machine, &[key, value, ..]: &Arguments) -> Fallible<bool> {
    let (cpu, now) = (machine.host.cpu_time(), machine.host.now());
    let used = machine.memory_used();
    let started = machine.world.clocks.started;
    let mut lap = |index: usize, now: u64| {
        let last = std::mem::replace(&mut machine.world.clocks.last_readings[index], now);
        machine.heap.list([now, now.saturating_sub(last)].map(Cell::packed))
    };
    let reading = match key.as_atom().ok_or_else(|| Error::expected("atom", key))?.text() {
        "runtime" => lap(0, cpu.as_millis() as u64),
        "walltime" => lap(1, now.saturating_sub(started).as_millis() as u64),
        "real_time" => lap(2, now.as_secs()),
        "cputime" | "process_cputime" => machine.heap.float(cpu.as_secs_f64()),
        "epoch" | "process_epoch" => machine.heap.float(started.as_secs_f64()),
        "inferences" => machine.heap.integer(machine.inferences() as i64),
        "stack" | "heapused" | "localused" => Cell::count(used),
        "globalused" => Cell::count(machine.heap.top() * size_of::<Cell>()),
        "stack_limit" => Cell::count(machine.limits.memory),
        "memory" | "core" | "program" | "global_stack" | "local_stack" => {
            machine.heap.list([used, machine.limits.memory.saturating_sub(used)].map(Cell::count))
        }
        _ => return Err(Error::Domain("statistics_key", key)),
    };
    machine.unify(value, reading)
}
