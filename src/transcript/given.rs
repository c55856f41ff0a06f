//! Keeps the teacher's code as the teacher wrote it, whatever a program defines.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::reach::goal_arguments;
use crate::compile::PredicateId;
use crate::machine::database::{Clause, Definition, End, Origin};
use crate::term::{Atom, Cell, Functor, atoms};
use crate::world::{Called, Machine};

struct Kept {
    id: PredicateId,
    clauses: Vec<Rc<Clause>>,
    /// Its name means this predicate in `user`, though it may be in a module.
    is_visible: bool,
}

/// The predicates of the given files.
#[derive(Default)]
pub struct Given {
    pub ids: FxHashSet<PredicateId>,
    kept: Vec<Kept>,
}

impl Given {
    /// Takes in each predicate that has a clause which passes the test.
    pub fn add(&mut self, machine: &Machine, is_given: impl Fn(&Clause) -> bool) {
        for id in machine.database.user_predicates() {
            let predicate = machine.database.predicate(id);
            let clauses = predicate.clauses();
            if clauses.iter().any(|clause| is_given(clause)) {
                let is_visible =
                    machine.database.defined_in(atoms::USER, predicate.functor) == Some(id);
                self.ids.insert(id);
                self.kept.retain(|kept| kept.id != id);
                self.kept.push(Kept { id, clauses, is_visible });
            }
        }
    }

    /// Puts back what a program has replaced, and has it call the library's own of the `shadowed`.
    pub fn restore(&self, machine: &mut Machine, shadowed: &[Functor]) {
        for Kept { id, clauses, is_visible } in &self.kept {
            let predicate = machine.database.predicate(*id);
            let (module, functor, now) = (predicate.module, predicate.functor, predicate.clauses());
            let rival = machine.database.defined_in(atoms::USER, functor);
            if let Some(rival) = rival.filter(|rival| *is_visible && rival != id) {
                machine.database.abolish(rival);
                machine.database.import(atoms::USER, functor.name(), *id);
            }
            let is_intact = now.iter().map(Rc::as_ptr).eq(clauses.iter().map(Rc::as_ptr));
            if is_intact && (shadowed.is_empty() || clauses.iter().all(|clause| !clause.is_rule)) {
                continue;
            }
            now.iter().for_each(|clause| machine.database.erase(clause));
            for clause in clauses {
                let [head, body] = clause.load(&mut machine.heap);
                let head = qualify(machine, module, head);
                let body = with_library(machine, clause.module, body, 0, shadowed);
                let term = machine.heap.compound(atoms::NECK, &[head, body]);
                _ = machine.database.add(
                    &mut machine.heap,
                    clause.module,
                    term,
                    End::Back,
                    Origin::Loaded(clause.source),
                );
            }
        }
    }

    /// The library's predicates that a program has replaced, though they are no part of the exercise.
    pub fn shadowed(&self, machine: &Machine, exercises: &[Functor]) -> Vec<Functor> {
        let database = &machine.database;
        let functors =
            database.predicates().filter(|(_, predicate)| predicate.module == atoms::USER);
        let is_shadowed = |functor: &Functor| {
            database.export(*functor).is_some()
                && matches!(database.resolve(atoms::USER, *functor), Definition::Clauses(id) if !self.ids.contains(&id))
                && !exercises.contains(functor)
        };
        functors.map(|(_, predicate)| predicate.functor).filter(is_shadowed).collect()
    }
}

fn qualify(machine: &mut Machine, module: Atom, term: Cell) -> Cell {
    machine.heap.compound(atoms::COLON, &[Cell::atom(module), term])
}

/// A goal of `module` in which each call of a `shadowed` predicate goes to the library.
pub fn with_library(
    machine: &mut Machine,
    module: Atom,
    goal: Cell,
    added: usize,
    shadowed: &[Functor],
) -> Cell {
    let Some(written) = machine.heap.functor(goal).filter(|_| !shadowed.is_empty()) else {
        return goal;
    };
    let is_shadowed = shadowed.contains(&Functor::new(written.name(), written.arity() + added));
    let viewpoint = if is_shadowed { Atom::new("system") } else { module };
    let mut arguments: Vec<Cell> = machine.heap.arguments(goal).collect();
    for (index, called) in goal_arguments(machine, viewpoint, goal, added) {
        let Some(argument) = arguments.get_mut(index) else { continue };
        if let Called::Goal(added) = called {
            *argument = with_library(machine, module, *argument, added, shadowed);
        }
        if is_shadowed {
            *argument = qualify(machine, module, *argument);
        }
    }
    let goal =
        if arguments.is_empty() { goal } else { machine.heap.compound(written.name(), &arguments) };
    if is_shadowed { qualify(machine, viewpoint, goal) } else { goal }
}
