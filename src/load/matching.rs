//! Rules written `Head, Guard => Body`, whether they are loaded or asserted.
//!
//! Each becomes `Call :- subsumes_term(Head, Call), Head = Call, Guard, !, Body`. One more clause
//! is kept behind them all, to raise the error for a call that no rule matches.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::compile::{Action, Goal, Kinds, Test};
use crate::machine::database::{Clause, End, Origin};
use crate::term::{Atom, Cell, Error, Fallible, Heap, atoms};
use crate::world::Machine;

/// The head, the guard and the body of a `=>` rule.
#[inline]
pub(super) fn parts(heap: &Heap, term: Cell) -> Option<[Cell; 3]> {
    heap.functor(term).filter(|functor| functor.arity() == 2 && functor.name().text() == "=>")?;
    let (left, body) = (heap.argument(term, 0), heap.argument(term, 1));
    let [head, guard] = heap.unwrap(left, atoms::COMMA).unwrap_or([left, Cell::atom(atoms::TRUE)]);
    Some([head, guard, body])
}

/// Adds a fact or a rule of either kind.
#[inline]
pub fn store(
    machine: &mut Machine,
    module: Atom,
    term: Cell,
    end: End,
    origin: Origin,
) -> Fallible<Rc<Clause>> {
    let (module, term) = machine.heap.strip_module(module, term);
    if let Some(parts) = parts(&machine.heap, term) {
        return store_rule(machine, module, parts, end, origin);
    }
    let added = machine.database.add(&mut machine.heap, module, term, end, origin)?;
    match !machine.world.ledger.last_resorts.is_empty() && last_resort(machine, &added).is_some() {
        true => Err(mixed(machine, &added)),
        false => Ok(added),
    }
}

fn last_resort(machine: &Machine, sibling: &Clause) -> Option<Rc<Clause>> {
    let clause = machine.world.ledger.last_resorts.get(&sibling.predicate)?;
    (!clause.is_erased()).then(|| clause.clone())
}

/// Takes back a clause whose predicate has clauses of the other kind.
fn mixed(machine: &mut Machine, added: &Clause) -> Error {
    machine.database.erase(added);
    let indicator = machine.heap.indicator(machine.database.predicate(added.predicate).functor);
    let parts = [Cell::named("assert"), Cell::named("procedure"), indicator];
    let cause = Atom::new("a predicate cannot have both `=>` rules and ordinary clauses");
    Error::Because(machine.heap.term("permission_error", &parts), cause)
}

#[cold]
fn store_rule(
    machine: &mut Machine,
    module: Atom,
    [head, guard, body]: [Cell; 3],
    end: End,
    origin: Origin,
) -> Fallible<Rc<Clause>> {
    let (home, head) = machine.heap.strip_module(module, head);
    let functor = machine.callable(head)?;
    let heap = &mut machine.heap;
    let call = if functor.arity() == 0 { head } else { heap.skeleton(functor) };
    let steps = [
        heap.term("subsumes_term", &[head, call]),
        heap.term("=", &[head, call]),
        guard,
        Cell::named("!"),
    ];
    let body =
        steps.into_iter().rfold(body, |rest, step| heap.compound(atoms::COMMA, &[step, rest]));
    let formal = heap.term("existence_error", &[Cell::named("matching_rule"), call]);
    let ball = [formal, heap.new_variable()];
    let ball = heap.compound(atoms::ERROR, &ball);
    let throw = heap.term("throw", &[ball]);
    let call = heap.compound(atoms::COLON, &[Cell::atom(home), call]);
    let [rule, last] = [body, throw].map(|body| heap.compound(atoms::NECK, &[call, body]));

    let added = machine.database.add(&mut machine.heap, module, rule, end, origin)?;
    match last_resort(machine, &added) {
        Some(old) => machine.database.erase(&old),
        None if machine.database.predicate(added.predicate).clause_count() > 1 => {
            return Err(mixed(machine, &added));
        }
        None => {}
    }
    let origin = if matches!(origin, Origin::Asserted) { origin } else { Origin::Loaded(None) };
    let last = machine.database.add(&mut machine.heap, module, last, End::Back, origin)?;
    machine.world.ledger.last_resorts.insert(added.predicate, last);
    Ok(added)
}

/// Replaces the two goals that match a rule's head by a test for each part of it, since
/// `subsumes_term/2` would read the whole of every argument.
pub fn spell_out_head(heap: &mut Heap, call: Cell, mut goals: Vec<Goal>) -> Vec<Goal> {
    let start = goals.iter().take_while(|goal| matches!(goal.action, Action::MarkEntry(_))).count();
    let Some(head) = matched_head(heap, call, &goals[start..]) else { return goals };
    let mut pending: Vec<(Cell, Cell)> = heap.arguments(head).zip(heap.arguments(call)).collect();
    let (slot, mut seen, mut actions) = (goals[start].slot, FxHashSet::default(), Vec::new());
    while let Some((pattern, value)) = pending.pop() {
        if let Some(functor) = heap.functor(pattern).filter(|_| pattern.is_compound()) {
            let opened = heap.skeleton(functor);
            actions.extend([
                Action::Test(Test::Kind(Kinds::VALUE, value)),
                Action::Unify(value, opened),
            ]);
            pending.extend(heap.arguments(pattern).zip(heap.arguments(opened)));
        } else if pattern.is_variable() && seen.insert(pattern) {
            actions.push(Action::Unify(pattern, value));
        } else {
            actions.push(Action::Test(Test::Identical(true, value, pattern)));
        }
    }
    goals.splice(start..start + 2, actions.into_iter().map(|action| Goal { action, slot }));
    goals
}

/// The head of the `=>` rule that these goals start.
fn matched_head(heap: &mut Heap, call: Cell, goals: &[Goal]) -> Option<Cell> {
    let [Goal { action: Action::Builtin { .. }, slot: test }, next, ..] = goals else {
        return None;
    };
    let [head, tested] = heap.unwrap(heap.at(*test), Atom::new("subsumes_term"))?;
    let [left, right] = heap.unwrap(heap.at(next.slot), atoms::EQUALS)?;
    let own = heap.variables(call);
    let is_rule = heap.functor(head) == heap.functor(call)
        && heap.arguments(call).eq(own.iter().copied())
        && !heap.variables(head).iter().any(|variable| own.contains(variable))
        && [(tested, call), (left, head), (right, call)].iter().all(|&(a, b)| heap.identical(a, b));
    is_rule.then_some(head)
}
