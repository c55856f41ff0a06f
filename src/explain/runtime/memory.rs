//! Tells what used up the memory.

use super::sites::Site;
use crate::compile::is_system_module;
use crate::explain::diagnostic::{Diagnostic, Severity, indicator};
use crate::explain::goals::Goal;
use crate::explain::recursion::{first_call, left_recursion};
use crate::machine::Machine;
use crate::term::Atom;

pub fn explain(machine: &mut Machine, sites: &[Site]) -> Diagnostic {
    let limit = machine.limits.memory;
    let size = match limit {
        0x10_0000.. => format!("{} MiB", limit >> 20),
        _ => format!("{limit} bytes"),
    };
    cause(machine, sites)
        .note(format!("the memory limit of {size} was reached; `--stack-limit` sets it"))
}

fn cause(machine: &Machine, sites: &[Site]) -> Diagnostic {
    let error = |title: String| Diagnostic::error("memory", title);
    let newest = sites.first().map(|site| site.goal().place());
    if machine.database.bytes > machine.limits.memory / 2 {
        let own = machine
            .database
            .predicates()
            .map(|entry| entry.1)
            .filter(|predicate| !is_system_module(predicate.module));
        let largest = own.max_by_key(|predicate| predicate.clause_count());
        let name = largest.map(|predicate| indicator(predicate.functor)).unwrap_or_default();
        let asserts = sites.iter().find_map(|site| {
            let all = site.whole();
            all.goals()
                .into_iter()
                .find(|goal| goal.key().0.starts_with("assert"))
                .map(|goal| goal.term.place())
        });
        return error(format!("out of memory: clauses keep being added to `{name}`"))
            .at(asserts.or(newest), "this is run again and again")
            .help("make the loop that asserts them stop, and free the memory with `retractall/1`");
    }
    if Atom::table_bytes() > machine.limits.memory / 2 {
        return error("out of memory: new atoms keep being made".into())
            .at(newest, "this was running");
    }
    let repeats = |site: &Site| sites.iter().filter(|other| other.is_same(site)).count();
    let deepest =
        sites.iter().rev().max_by_key(|site| repeats(site)).filter(|site| repeats(site) > 8);
    let collector = sites.iter().find_map(|site| {
        let all = site.whole();
        let collects = |name| matches!(name, "findall" | "bagof" | "setof" | "aggregate_all");
        let is_around =
            |goal: &Goal| goal.term.contains(site.goal()) || site.goal().contains(goal.term);
        let goal =
            all.goals().into_iter().find(|goal| collects(goal.key().0) && is_around(goal))?;
        Some((goal.key().0, goal.term.place()))
    });
    if let (None, Some((name, place))) = (deepest, collector) {
        return error(format!("out of memory: `{name}` keeps finding more solutions"))
            .at(place, "its goal seems to have no last solution")
            .help("bound the goal, or take only the first solutions with `limit/2`");
    }
    // A loop of last calls leaves only one activation.
    let looping = || {
        let site = sites.first()?;
        let all = site.whole();
        let goal = all.goals().into_iter().find(|goal| {
            Some(goal.functor) == site.clause.root().predicate() && !site.is_typed()
        })?;
        Some(Site::new(&site.clause, goal))
    };
    let Some(site) = deepest.cloned().or_else(looping) else {
        return error("out of memory".into()).at(newest, "this needed more than there is");
    };
    let clause = site.clause.root();
    if let Some(goal) = first_call(clause)
        .filter(|goal| goal.term.id == site.goal().id && clause.predicate() == Some(goal.functor))
    {
        return left_recursion(Severity::Error, clause, goal);
    }
    let name = clause.predicate().map(indicator).unwrap_or_default();
    let through = match site.functor.filter(|&callee| Some(callee) != clause.predicate()) {
        Some(callee) => format!(" through `{}`", indicator(callee)),
        None => String::new(),
    };
    error(format!("out of memory: `{name}` keeps calling itself{through}"))
        .at(site.goal().place(), "this call is made again and again")
        .help("check that a clause ends the recursion, that each call gets closer to it, and that a test such as `N > 0` stops this one from going past it")
}
