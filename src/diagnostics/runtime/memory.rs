//! Tells what used up the memory.

use super::callers::Caller;
use crate::diagnostics::calls::Call;
use crate::diagnostics::diagnostic::{Code, Diagnostic, Severity};
use crate::diagnostics::recursion::{first_call, left_recursion};
use crate::diagnostics::slips::own_predicates;
use crate::machine::MAX_MEMORY;
use crate::source::Place;
use crate::syntax::indicator;
use crate::term::Atom;
use crate::world::Machine;

pub fn explain(machine: &mut Machine, sites: &[Caller]) -> Diagnostic {
    let tables = super::tables::overflow(machine, sites);
    tables.unwrap_or_else(|| cause(machine, sites)).note(memory_limit_note(machine))
}

pub fn memory_limit_note(machine: &Machine) -> String {
    let limit = machine.limits.memory;
    let size = match limit {
        0x10_0000.. => format!("{} MiB", limit >> 20),
        _ => format!("{limit} bytes"),
    };
    let remedy = if limit < MAX_MEMORY { "; `--stack-limit` sets it" } else { "" };
    format!("the memory limit of {size} was reached{remedy}")
}

fn error(title: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::Memory, title)
}

fn cause(machine: &Machine, sites: &[Caller]) -> Diagnostic {
    let newest = sites.first().map(|site| site.goal().place());
    if machine.database.bytes > machine.limits.memory / 2 {
        return growing_predicate(machine, sites, newest);
    }
    if Atom::table_bytes() > machine.limits.memory / 2 {
        return error("out of memory: new atoms keep being made").at(newest, "this was running");
    }
    let repeats = |site: &&Caller| sites.iter().filter(|other| other.is_same(site)).count();
    let deepest = sites.iter().rev().max_by_key(repeats).filter(|site| repeats(site) > 8);
    // A loop of last calls leaves only one activation.
    let looping = || {
        let site = sites.first().filter(|site| !site.is_typed())?;
        let own = site.clause.root().predicate()?;
        let goal = site.clause_goals(machine).into_iter().find(|goal| goal.functor == own)?;
        Some(endless_recursion(machine, &site.moved_to(goal)))
    };
    (deepest.map(|site| endless_recursion(machine, site)))
        .or_else(|| sites.iter().find_map(|site| endless_solutions(machine, site)))
        .or_else(looping)
        .unwrap_or_else(|| error("out of memory").at(newest, "this needed more than there is"))
}

fn growing_predicate(machine: &Machine, sites: &[Caller], newest: Option<Place>) -> Diagnostic {
    let largest = own_predicates(machine).max_by_key(|predicate| predicate.clause_count());
    let name = largest.map(|predicate| indicator(predicate.functor)).unwrap_or_default();
    let mut goals = sites.iter().flat_map(|site| site.clause_goals(machine));
    let asserts = goals.find(|goal| goal.key().0.starts_with("assert"));
    error(format!("out of memory: clauses keep being added to `{name}`"))
        .at(asserts.map(|goal| goal.term.place()).or(newest), "this is run again and again")
        .help("make the loop that asserts them stop, and free the memory with `retractall/1`")
}

fn endless_solutions(machine: &Machine, site: &Caller) -> Option<Diagnostic> {
    let collects = |goal: &Call| {
        matches!(goal.key().0, "findall" | "bagof" | "setof" | "aggregate_all")
            && (goal.term.contains(site.goal()) || site.goal().contains(goal.term))
    };
    let goal = site.clause_goals(machine).into_iter().find(collects)?;
    let found = error(format!("out of memory: `{}` keeps finding more solutions", goal.key().0))
        .at(goal.term.place(), "its goal seems to have no last solution");
    Some(found.help("bound the goal, or take only the first solutions with `limit/2`"))
}

fn endless_recursion(machine: &Machine, site: &Caller) -> Diagnostic {
    let clause = site.clause.root();
    if let Some(goal) = first_call(machine, clause)
        && goal.term.id == site.goal().id
        && clause.predicate() == Some(goal.functor)
    {
        return left_recursion(machine, Severity::Error, clause, goal);
    }
    let name = clause.predicate().map(indicator).unwrap_or_default();
    let through = match site.functor.filter(|&callee| Some(callee) != clause.predicate()) {
        Some(callee) => format!(" through `{}`", indicator(callee)),
        None => String::new(),
    };
    let help = "check that a clause ends the recursion, that each call gets closer to it, \
        and that a test such as `N > 0` stops this one from going past it";
    error(format!("out of memory: `{name}` keeps calling itself{through}"))
        .at(site.goal().place(), "this call is made again and again")
        .help(help)
}
