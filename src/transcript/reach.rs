//! The predicates that a query can reach, found by reading clauses and running none.

use rustc_hash::FxHashSet;

use crate::compile::{PredicateId, is_control};
use crate::load::called_arguments;
use crate::machine::database::Definition;
use crate::term::{Atom, Cell, Functor, atoms};
use crate::world::{Called, Machine};

/// The built-ins that change what later queries find.
const EFFECTS: &str = "abolish assert asserta assertz chdir consult dynamic ensure_loaded erase flag \
    nb_setval op recorda recordz reset_gensym retract retractall see seen set_flag set_prolog_flag \
    set_random tell told open use_module working_directory abolish_all_tables trace notrace nodebug";

/// A predicate, as a module sees it.
pub type Reached = (Atom, Functor);

/// The query and the given files are the teacher's code. Every other clause is the program's own.
#[derive(Default)]
pub struct Reach {
    /// What the teacher's code calls, other than itself and the control constructs.
    pub entries: Vec<Reached>,
    /// Where it calls a goal that it builds: the predicates that its terms name.
    pub possible_entries: Vec<Reached>,
    /// What the teacher's code adds clauses to.
    pub asserted: Vec<Functor>,
    /// What the program's own clauses call or may call, and the predicate that does.
    pub inner: Vec<(Reached, Functor)>,
}

impl Reach {
    /// Walks from a goal through the `given` predicates, and with `is_deep` through all others too.
    pub fn of(
        machine: &mut Machine,
        module: Atom,
        goal: Cell,
        given: &FxHashSet<PredicateId>,
        is_deep: bool,
    ) -> Reach {
        let mut reach = Reach::default();
        let mut seen = FxHashSet::default();
        let mut bodies = vec![(module, goal, None)];
        // For the teacher's code and for the program's: whether it calls a variable, and its other terms.
        let mut sides: [(bool, Vec<_>); 2] = Default::default();
        while let Some((module, body, caller)) = bodies.pop() {
            let found = BodyCalls::of(machine, module, body);
            let (is_open, data) = &mut sides[usize::from(caller.is_some())];
            *is_open |= found.is_open;
            data.extend(found.data.into_iter().map(|term| (module, term, caller)));
            reach.asserted.extend(found.asserted.into_iter().filter(|_| caller.is_none()));
            let mut calls: Vec<_> =
                found.goals.into_iter().map(|callee| (callee, caller, true)).collect();
            for (module, term, caller) in data.drain(..if *is_open { data.len() } else { 0 }) {
                calls.extend(
                    named_in(machine, module, term)
                        .into_iter()
                        .map(|callee| (callee, caller, false)),
                );
            }
            for (callee, caller, is_certain) in calls {
                let id = match machine.database.resolve(callee.0, callee.1) {
                    Definition::Clauses(id) => Some(id),
                    _ => None,
                };
                let is_given = id.is_some_and(|id| given.contains(&id));
                match caller {
                    Some(caller) => reach.inner.push((callee, caller)),
                    None if is_given || is_control(callee.1) => {}
                    None if is_certain => reach.entries.push(callee),
                    None => reach.possible_entries.push(callee),
                }
                let Some(id) = id.filter(|&id| (is_deep || is_given) && seen.insert(id)) else {
                    continue;
                };
                let owner = (!is_given).then_some(callee.1);
                for clause in
                    machine.database.predicate(id).clauses().iter().filter(|clause| clause.is_rule)
                {
                    bodies.push((clause.module, clause.load(&mut machine.heap)[1], owner));
                }
            }
        }
        reach
    }

    pub fn callees(&self) -> impl Iterator<Item = Reached> {
        self.entries.iter().copied().chain(self.inner.iter().map(|call| call.0))
    }

    pub fn has_effects(&self) -> bool {
        self.callees().any(|callee| Reach::is_effect(callee.1))
    }

    pub fn is_effect(functor: Functor) -> bool {
        EFFECTS.split(' ').any(|name| name == functor.name().text())
    }
}

/// The arguments that a goal calls, when it is itself given `added` more.
pub fn goal_arguments(
    machine: &Machine,
    module: Atom,
    goal: Cell,
    added: usize,
) -> Vec<(usize, Called)> {
    let heap = &machine.heap;
    let Some(written) = heap.functor(goal) else { return Vec::new() };
    match (written.name().text(), written.arity()) {
        ("," | ";" | "|" | "->" | "*->", 2) => vec![(0, Called::Goal(0)), (1, Called::Goal(0))],
        ("\\+", 1) => vec![(0, Called::Goal(0))],
        ("call", arity @ 1..) => vec![(0, Called::Goal(arity - 1 + added))],
        ("apply", 2) => vec![(0, Called::Goal(heap.list_items(heap.argument(goal, 1)).0.len()))],
        (">>", 2) => {
            let left = heap.argument(goal, 0);
            let parameters = heap.unwrap(left, Atom::new("/")).map_or(left, |[_, list]| list);
            vec![(1, Called::Goal(added.saturating_sub(heap.list_items(parameters).0.len())))]
        }
        (_, arity) => {
            called_arguments(machine, module, Functor::new(written.name(), arity + added))
        }
    }
}

/// What one body calls.
#[derive(Default)]
struct BodyCalls {
    goals: Vec<Reached>,
    asserted: Vec<Functor>,
    /// It calls a goal that is not written out.
    is_open: bool,
    /// The arguments that are not goals.
    data: Vec<Cell>,
}

impl BodyCalls {
    fn of(machine: &Machine, module: Atom, body: Cell) -> BodyCalls {
        let (heap, mut found) = (&machine.heap, BodyCalls::default());
        let mut pending = vec![(module, body, Called::Goal(0))];
        // An asserted clause can share its parts, or be cyclic.
        let mut seen = FxHashSet::default();
        while let Some((module, term, called)) = pending.pop() {
            let (module, term) = heap.strip_module(module, heap.deref(term));
            found.is_open |= term.is_variable();
            let Some(written) =
                heap.functor(term).filter(|_| !term.is_compound() || seen.insert(term))
            else {
                continue;
            };
            let arguments: Vec<Cell> = heap.arguments(term).collect();
            let added = match (called, written.name().text(), &arguments[..]) {
                (Called::Goal(added), ..) => added,
                (_, "," | ";" | "|" | "->", [_, _]) | (_, "\\+", [_]) => {
                    pending.extend(arguments.iter().map(|&part| (module, part, called)));
                    continue;
                }
                (_, "{}", &[goal]) => {
                    pending.push((module, goal, Called::Goal(0)));
                    continue;
                }
                _ if term == Cell::NIL || heap.as_cons(term).is_some() => continue,
                (_, name, _) => 2 * usize::from(name != "!"),
            };
            if written.name().text() != ">>" {
                found.goals.push((module, Functor::new(written.name(), written.arity() + added)));
            }
            let goals = goal_arguments(machine, module, term, added);
            // In `call(findall, X, Goal, All)` the goal is not where findall/3 has it.
            found.is_open |= goals.iter().any(|goal| goal.0 >= arguments.len());
            for (index, &argument) in arguments.iter().enumerate() {
                match goals.iter().find(|goal| goal.0 == index) {
                    Some(&(_, called)) => pending.push((module, argument, called)),
                    None => found.data.push(argument),
                }
            }
            if let ("assert" | "asserta" | "assertz" | "retractall", &[clause]) =
                (written.name().text(), &arguments[..])
            {
                let rule = heap.unwrap(clause, atoms::NECK);
                found.asserted.extend(heap.functor(rule.map_or(clause, |[head, _]| head)));
                pending.extend(rule.map(|[_, body]| (module, body, Called::Goal(0))));
            }
        }
        found.goals.reverse();
        found
    }
}

/// The predicates that some part of a term would call, if it were given enough arguments.
fn named_in(machine: &Machine, module: Atom, term: Cell) -> FxHashSet<Reached> {
    const MOST_ADDED: usize = 7;
    let mut named = FxHashSet::default();
    machine.heap.walk::<()>(term, |part| {
        if let Some(written) =
            machine.heap.functor(part).filter(|_| machine.heap.as_cons(part).is_none())
        {
            let functors =
                (0..=MOST_ADDED).map(|added| Functor::new(written.name(), written.arity() + added));
            let exists =
                |&functor: &Functor| machine.database.resolve(module, functor) != Definition::None;
            named.extend(functors.filter(exists).map(|functor| (module, functor)));
        }
        std::ops::ControlFlow::Continue(())
    });
    named
}
