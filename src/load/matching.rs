//! Rules written `Head, Guard => Body`, whether they are loaded or asserted.
//!
//! Each becomes `Call :- subsumes_term(Head, Call), Head = Call, Guard, !, Body`. One more clause
//! is kept behind them all, to raise the error for a call that no rule matches.

use std::rc::Rc;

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
