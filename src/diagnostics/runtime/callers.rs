//! Turns a backtrace into places in the user's text.

use std::rc::Rc;

use super::values;
use crate::diagnostics::calls::{self, Call};
use crate::diagnostics::slips::own_predicates;
use crate::machine::Activation;
use crate::machine::database::{Clause, Definition};
use crate::prolog::games::GAMES;
use crate::source::{Parsed, Written};
use crate::syntax::NodeId;
use crate::term::{Cell, Functor, atoms};
use crate::world::Machine;

/// How many predicates and rules a search for lost callers may look at.
const MOST_PREDICATES: usize = 50;
const MOST_RULES: usize = 200;

/// A goal that was running.
#[derive(Clone)]
pub struct Caller {
    pub clause: Rc<Parsed>,
    id: NodeId,
    /// What it calls.
    pub functor: Option<Functor>,
    /// It is the goal that the machine's newest activation had reached.
    pub is_newest: bool,
}

impl Caller {
    /// Another goal of the same clause, or this one.
    pub fn moved_to(&self, goal: Call) -> Caller {
        let is_newest = self.is_newest && goal.term.id == self.id;
        Caller { is_newest, ..Caller::new(&self.clause, goal) }
    }

    fn new(clause: &Rc<Parsed>, goal: Call) -> Caller {
        let (id, functor) = (goal.term.id, Some(goal.functor));
        Caller { clause: clause.clone(), id, functor, is_newest: false }
    }

    pub fn goal(&self) -> Written<'_> {
        self.clause.root().with(self.id)
    }

    pub fn is_typed(&self) -> bool {
        self.clause.file.name.is_empty()
    }

    pub fn is_same(&self, other: &Caller) -> bool {
        Rc::ptr_eq(&self.clause.file, &other.clause.file)
            && self.goal().span() == other.goal().span()
    }

    /// Every goal of the clause or query that holds this one.
    pub fn clause_goals(&self, machine: &Machine) -> Vec<Call<'_>> {
        let root = self.clause.root();
        let is_query = self.is_typed() || root.body().is_none();
        if is_query { calls::of_body(machine, root) } else { calls::of_clause(machine, root) }
    }

    /// The goal itself and those inside it.
    fn goals(&self, machine: &Machine) -> Vec<Call<'_>> {
        self.clause_goals(machine)
            .into_iter()
            .filter(|goal| self.goal().contains(goal.term))
            .collect()
    }
}

/// The goals that were running, innermost first. The last is in `origin`.
pub fn chain(
    machine: &mut Machine,
    activations: &[Activation],
    origin: Option<Parsed>,
    culprit: Option<Functor>,
    failed: Option<Cell>,
) -> Vec<Caller> {
    let located = activations.iter().enumerate().filter_map(|(index, activation)| {
        Some(Caller { is_newest: index == 0, ..locate(machine, activation)? })
    });
    let mut known: Vec<Caller> = located.collect();
    known.extend(origin.map(|clause| {
        let root = clause.root();
        let goal = root.directive().filter(|_| !clause.file.name.is_empty()).unwrap_or(root);
        Caller { id: goal.id, functor: goal.functor(), is_newest: false, clause: Rc::new(clause) }
    }));
    let mut sites: Vec<Caller> = Vec::new();
    for site in known {
        let found = match sites.last().and_then(|callee| callee.clause.root().predicate()) {
            Some(callee) => descend(machine, &site, &|goal| goal.functor == callee),
            None => innermost(machine, &site, culprit, failed),
        };
        sites.extend(found.unwrap_or_else(|| vec![site]));
    }
    // The games are the user's only as far as the goal that calls them.
    let is_bundled = |site: &Caller| {
        site.clause.file.path.is_none()
            && GAMES.iter().any(|game| site.clause.file.name.ends_with(game.0))
    };
    sites.retain(|site| !is_bundled(site));
    sites
}

fn read_clause(machine: &Machine, clause: &Clause) -> Option<Rc<Parsed>> {
    let parsed = clause.source?.read(&machine.world.files)?;
    let is_unchanged =
        parsed.root().predicate() == Some(machine.database.predicate(clause.predicate).functor);
    is_unchanged.then(|| Rc::new(parsed))
}

fn locate(machine: &mut Machine, activation: &Activation) -> Option<Caller> {
    let clause = read_clause(machine, &activation.clause)?;
    let (root, path) = (clause.root(), activation.goal.as_deref().unwrap_or_default());
    let stored = machine.heap.load(&activation.clause.term);
    let reached = path.iter().fold(stored, |term, &step| machine.heap.argument(term, step));
    let functor = machine.heap.functor(reached);
    let id = if root.key() == (":-", 2) && !path.is_empty() {
        values::follow(root, path).id
    } else {
        // A grammar rule was translated, so only the goal's name and arity are a guide.
        let goal =
            calls::of_clause(machine, root).into_iter().find(|goal| Some(goal.functor) == functor);
        goal.map(|goal| goal.term).or(root.body()).unwrap_or(root).id
    };
    Some(Caller { clause, id, functor, is_newest: false })
}

/// The goal that raised the error, and the last calls that led from `site` to it.
fn innermost(
    machine: &mut Machine,
    site: &Caller,
    culprit: Option<Functor>,
    failed: Option<Cell>,
) -> Option<Vec<Caller>> {
    let is_culprit = |goal: &Call| {
        let uses_function = |sum: &Written| sum.subterms().any(|term| term.functor() == culprit);
        Some(goal.functor) == culprit
            || culprit.is_some() && goal.expressions().iter().any(uses_function)
    };
    let fitting = site.goals(machine).into_iter().filter(is_culprit);
    let mut fitting = fitting.filter(|goal| {
        failed.is_none_or(|failed| {
            !goal.is_whole()
                || machine.heap.functor(failed) != culprit
                || values::matched(machine, goal.term, failed).is_some()
        })
    });
    if let Some(goal) = fitting.next() {
        return Some(vec![site.moved_to(goal)]);
    }
    let is_library = |goal: Call| {
        let is_control = matches!(goal.key().0, "!" | "initialization");
        !is_control
            && matches!(machine.database.resolve(atoms::USER, goal.functor), Definition::Library(_))
    };
    let is_own = |goal: &Call| rules(machine, goal.functor).is_some();
    // Only a last call into the library leaves no trace of the clause that made it.
    let inside_library = || {
        descend(machine, site, &is_library)
            .filter(|found| found.len() > 1 || !site.goals(machine).iter().any(is_own))
    };
    descend(machine, site, &|goal| is_culprit(&goal)).or_else(inside_library)
}

/// The rules of one of the user's predicates.
fn rules(machine: &Machine, functor: Functor) -> Option<Vec<Rc<Clause>>> {
    let predicate = match machine.database.resolve(atoms::USER, functor) {
        Definition::Clauses(id) => machine.database.predicate(id),
        Definition::None => own_predicates(machine).find(|other| other.functor == functor)?,
        _ => return None,
    };
    Some(predicate.clauses().into_iter().filter(|clause| clause.is_rule).take(MOST_RULES).collect())
}

/// The way from a site to a goal that passes the test, innermost first, if there is just one.
/// A clause is gone from the backtrace once it has made its last call, so those are followed.
fn descend(machine: &Machine, site: &Caller, test: &dyn Fn(Call) -> bool) -> Option<Vec<Caller>> {
    let mut found: Vec<Vec<Caller>> = Vec::new();
    let mut ways: Vec<Vec<Caller>> = Vec::new();
    for goal in site.goals(machine) {
        let way = vec![site.moved_to(goal)];
        if test(goal) { found.push(way) } else { ways.push(way) }
    }
    if let Some(direct) = found.pop() {
        return Some(direct).filter(|_| found.is_empty());
    }
    let (mut seen, mut next) = (Vec::new(), 0);
    while let Some(way) = ways.get(next).cloned().filter(|_| seen.len() < MOST_PREDICATES) {
        next += 1;
        let Some(functor) = way[0].functor.filter(|functor| !seen.contains(functor)) else {
            continue;
        };
        seen.push(functor);
        for (site, passes) in last_calls(machine, functor, test) {
            let longer = [&[site][..], &way].concat();
            if passes { found.push(longer) } else { ways.push(longer) }
        }
    }
    found.pop().filter(|_| found.is_empty())
}

/// The goals that end a predicate's rules and those inside them, and whether each passes the test.
fn last_calls(
    machine: &Machine,
    functor: Functor,
    test: &dyn Fn(Call) -> bool,
) -> Vec<(Caller, bool)> {
    let mut sites = Vec::new();
    let rules = rules(machine, functor).unwrap_or_default();
    for clause in rules.iter().filter_map(|rule| read_clause(machine, rule)) {
        let goals = calls::of_clause(machine, clause.root());
        let last: Vec<&Call> = goals.iter().filter(|goal| goal.is_last).collect();
        let ends =
            goals.iter().filter(|goal| last.iter().any(|last| last.term.contains(goal.term)));
        sites.extend(ends.map(|&goal| (Caller::new(&clause, goal), test(goal))));
    }
    sites
}
