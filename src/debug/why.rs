//! The steps of `why/1`, which keep account of the goals that have yet to succeed.

use super::instance::Instance;
use super::proof::Progress;
use super::wording::show;
use crate::term::{Cell, Error, Fallible};
use crate::world::debugger::{Attempt, Inquiry, Picture, Trial};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$why_is_running", "A goal is being explained.", |m, _| Ok(m.world.debugger.inquiry.is_running())),
    det("$why_start", "Starts an explanation.", |m, _| reset(m, vec![Trial::default()])),
    det("$why_stop", "Ends it.", |m, _| reset(m, Vec::new())),
    det("$why_call(+State, -Depth, -Number, -Follows)", "Numbers a body's next goal, and tells whether to look inside it.", call),
    det("$why_attempt(+Depth, +Number)", "A goal tries its next clause.", attempt),
    det("$why_exit(+Depth, +Number)", "A goal has succeeded.", exit),
    det("$why_fail(+Depth, +Number, +Failure, +State)", "A body's next goal has no more answers. Failure is `Step-Domains`.", fail),
    det("$why_refuted(+State)", "The goal inside a negation has succeeded.", refuted),
    det("$why_show_proof(+State)", "Draws the proof.", show_proof),
    det("$why_show_failure", "Draws what was tried.", show_failure),
];

/// Goals are followed so deep, for so many steps. After those, only the top levels are.
const MAX_DEPTH: usize = 5_000;
const MAX_STEPS: usize = 100_000;
const TOP_LEVELS: usize = 3;
/// For how many of a goal's clauses it is noted where they stopped.
const MAX_ATTEMPTS: usize = 8;

impl Inquiry {
    pub fn is_running(&self) -> bool {
        !self.trials.is_empty()
    }

    fn trial(&mut self, depth: usize, number: usize) -> Option<&mut Trial> {
        self.trials.get_mut(depth).filter(|trial| trial.number == number)
    }

    /// Removes a goal's trial, and any that an exception has left above it.
    fn close(&mut self, depth: usize, number: usize) -> Option<Trial> {
        self.trial(depth, number)?;
        self.trials.drain(depth..).next()
    }

    /// The attempt that a failure in this body would belong to.
    fn attempt(&mut self, body: &Progress) -> Option<&mut Attempt> {
        let trial = self.trial(body.depth, body.number)?;
        trial.attempts.last_mut().filter(|_| trial.unrecorded == 0 && !body.is_testing)
    }
}

fn reset(machine: &mut Machine, trials: Vec<Trial>) -> Fallible<bool> {
    machine.world.debugger.inquiry = Inquiry { trials, steps: 0 };
    Ok(true)
}

fn progress(machine: &Machine, state: Cell) -> Fallible<Progress> {
    Progress::read(&machine.heap, state).ok_or(Error::Type("why_state", state))
}

fn call(machine: &mut Machine, &[state, depth, number, follows, ..]: &Arguments) -> Fallible<bool> {
    let body = progress(machine, state)?;
    let inquiry = &mut machine.world.debugger.inquiry;
    inquiry.steps += 1;
    let steps = inquiry.steps;
    let is_followed = body.depth < if steps < MAX_STEPS { MAX_DEPTH } else { TOP_LEVELS };
    if inquiry.attempt(&body).is_some_and(|attempt| attempt.would_note(&body)) {
        inquiry.trials.truncate(body.depth + 1);
        inquiry.trials.push(Trial { number: steps, is_followed, ..Trial::default() });
    }
    Ok(machine.heap.unify(depth, Cell::count(body.depth + 1))
        && machine.heap.unify(number, Cell::count(steps))
        && machine.heap.unify(follows, Cell::named(if is_followed { "true" } else { "false" })))
}

fn attempt(machine: &mut Machine, &[depth, number, ..]: &Arguments) -> Fallible<bool> {
    match machine.world.debugger.inquiry.trial(depth.as_count(), number.as_count()) {
        Some(trial) if trial.attempts.len() == MAX_ATTEMPTS => trial.unrecorded += 1,
        Some(trial) => trial.attempts.push(Attempt::default()),
        None => {}
    }
    Ok(true)
}

fn exit(machine: &mut Machine, &[depth, number, ..]: &Arguments) -> Fallible<bool> {
    machine.world.debugger.inquiry.close(depth.as_count(), number.as_count());
    Ok(true)
}

fn fail(machine: &mut Machine, &[depth, number, failure, state, ..]: &Arguments) -> Fallible<bool> {
    let body = progress(machine, state)?;
    let inquiry = &mut machine.world.debugger.inquiry;
    let trial = inquiry.close(depth.as_count(), number.as_count());
    let Some(mut attempt) = inquiry.attempt(&body).map(std::mem::take) else { return Ok(true) };
    match trial {
        Some(trial) => {
            let [step, domains] = [0, 1].map(|side| machine.heap.argument(failure, side));
            let [goal, site] = [0, 2].map(|index| machine.heap.argument(step, index));
            let caller = Instance::at(machine, site);
            let mut reason = trial.explain(machine, goal, &caller, body.depth);
            reason.0[0].note = caller.domains(machine, domains);
            attempt.stop(machine, &body, &caller, reason);
        }
        None => attempt.retries += usize::from(attempt.is_at_furthest(&body)),
    }
    replace_attempt(machine, &body, attempt)
}

fn refuted(machine: &mut Machine, &[state, ..]: &Arguments) -> Fallible<bool> {
    let body = progress(machine, state)?;
    if machine.world.debugger.inquiry.attempt(&body).is_none() {
        return Ok(true);
    }
    let attempt = Attempt::refuted(body.proof(machine));
    replace_attempt(machine, &body, attempt)
}

fn replace_attempt(machine: &mut Machine, body: &Progress, new: Attempt) -> Fallible<bool> {
    if let Some(attempt) = machine.world.debugger.inquiry.attempt(body) {
        *attempt = new;
    }
    Ok(true)
}

fn show_proof(machine: &mut Machine, &[state, ..]: &Arguments) -> Fallible<bool> {
    let proof = progress(machine, state)?.proof(machine);
    show(machine, Picture::Outline(proof))
}

fn show_failure(machine: &mut Machine, _: &Arguments) -> Fallible<bool> {
    let query = machine.world.debugger.inquiry.trial(0, 0).and_then(|query| query.attempts.pop());
    show(machine, Picture::Outline(query.unwrap_or_default().outline().shortened()))
}
