//! Operators that belong to a module.
//!
//! `World::syntax` holds the operators in force: those of `user`, with the additions of the module
//! that is being loaded, if there is one.

use crate::syntax::{Operator, Operators};
use crate::term::{Atom, atoms};
use crate::world::Machine;

/// The operators that a module's clauses are read with.
pub fn operators_of(machine: &Machine, module: Atom) -> Operators {
    let ledger = &machine.world.ledger;
    let mut operators = match &ledger.scope {
        Some((_, of_user)) => of_user.clone(),
        None => machine.world.syntax.operators.clone(),
    };
    for &(name, operator) in ledger.local_operators.get(&module).into_iter().flatten() {
        operators.define(name, operator);
    }
    operators
}

/// The module whose operators are in force.
pub(super) fn scope(machine: &Machine) -> Atom {
    machine.world.ledger.scope.as_ref().map_or(atoms::USER, |scope| scope.0)
}

/// Puts a module's operators in force.
pub(super) fn enter_scope(machine: &mut Machine, module: Atom) {
    let (of_user, own) = (operators_of(machine, atoms::USER), operators_of(machine, module));
    machine.world.ledger.scope = (module != atoms::USER).then_some((module, of_user));
    machine.world.syntax.operators = own;
}

/// Defines an operator in a module, or else in the one that is being loaded.
pub fn define_operator(
    machine: &mut Machine,
    module: Option<Atom>,
    name: Atom,
    operator: Operator,
) {
    let (current, ledger) = (scope(machine), &mut machine.world.ledger);
    // A unit of tests has a module of its own, and shares the operators of its file.
    let is_being_read =
        |module: &Atom| ledger.loads.last().is_some_and(|load| load.module == *module);
    let module = module.filter(|module| !is_being_read(module)).unwrap_or(current);
    if module != atoms::USER && module != atoms::SYSTEM {
        let local = ledger.local_operators.entry(module).or_default();
        local
            .retain(|old| old.0 != name || old.1.specifier.fixity() != operator.specifier.fixity());
        local.push((name, operator));
    } else if let Some((_, of_user)) = &mut ledger.scope {
        of_user.define(name, operator);
    } else {
        return machine.world.syntax.operators.define(name, operator);
    }
    enter_scope(machine, current);
}

/// Reads or writes with a module's operators, if a module is given.
pub fn with_operators_of<T>(
    machine: &mut Machine,
    module: Option<Atom>,
    work: impl FnOnce(&mut Machine) -> T,
) -> T {
    let Some(own) = module.map(|module| operators_of(machine, module)) else {
        return work(machine);
    };
    let usual = std::mem::replace(&mut machine.world.syntax.operators, own);
    let result = work(machine);
    machine.world.syntax.operators = usual;
    result
}
