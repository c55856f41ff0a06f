//! Recursion that cannot end well.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Program;
use crate::explain::diagnostic::{Diagnostic, Severity, indicator};
use crate::explain::goals::{self, Goal};
use crate::explain::names::slip;
use crate::explain::recursion::{first_call, left_recursion};
use crate::explain::written::Written;
use crate::term::Functor;

/// The longest ring of rules that is recognised as left recursion.
const LONGEST_RING: usize = 8;

pub(super) fn left_recursions(program: &Program) -> Vec<(usize, Diagnostic)> {
    let mut calls: FxHashMap<Functor, Vec<Functor>> = FxHashMap::default();
    let mut candidates = Vec::new();
    let mut guarded: FxHashSet<Functor> = program.tabled.clone();
    for (index, rule) in &program.rules {
        let clause = rule.root();
        let Some(predicate) = clause.predicate().filter(|predicate| !guarded.contains(predicate))
        else {
            continue;
        };
        if let Some(goal) = first_call(clause).filter(|&goal| !is_generator(program, clause, goal))
        {
            calls.entry(predicate).or_default().push(goal.functor);
            candidates.push((*index, predicate, clause, goal));
        }
        // A cut in an earlier clause may keep the later ones from being tried.
        if clause.subterms().any(|term| term.key() == ("!", 0)) {
            guarded.insert(predicate);
        }
    }
    let mut told = FxHashSet::default();
    let mut found = Vec::new();
    for (index, predicate, clause, goal) in candidates {
        let mut reached = vec![goal.functor];
        for step in 0..LONGEST_RING {
            let callees = reached.get(step).and_then(|functor| calls.get(functor));
            reached.extend(callees.into_iter().flatten().take(LONGEST_RING));
        }
        if reached.contains(&predicate) && told.insert(predicate) {
            told.insert(goal.functor);
            found.push((index, left_recursion(Severity::Warning, clause, goal)));
        }
    }
    found
}

/// As in `nat(0). nat(N) :- nat(M), N is M + 1.`, which is meant to go on for ever.
fn is_generator(program: &Program, clause: Written, goal: Goal) -> bool {
    let first = program.first_clauses.get(&goal.functor);
    let has_base = first.is_some_and(|first| first.span.start < clause.span().start);
    let head = clause.head().unwrap_or(clause);
    let counts = goals::of_clause(clause)
        .iter()
        .any(|goal| matches!(goal.key(), ("is" | "succ" | "=", 2) | ("append", 3)));
    let is_fresh = goal.term.variables().all(|variable| !head.mentions(variable));
    has_base
        && clause.predicate() == Some(goal.functor)
        && !clause.is_grammar_rule()
        && (counts || is_fresh)
}

/// Predicates whose every clause goes on to the tail of a list, so that none matches `[]`.
pub(super) fn missing_base_cases(program: &Program) -> Vec<(usize, Diagnostic)> {
    let mut can_end = program.with_facts.clone();
    can_end.extend(program.dynamic.iter().chain(&program.excused).chain(&program.discontiguous));
    let rules = || program.rules.iter().map(|(index, rule)| (*index, rule.root()));
    can_end
        .extend(rules().filter(|rule| !walks_list(rule.1)).filter_map(|rule| rule.1.predicate()));
    let endless = rules().filter_map(|(index, rule)| {
        let functor = rule.predicate().filter(|&functor| can_end.insert(functor))?;
        let name = functor.name().text();
        let is_skipped =
            program.reviews[index].0.skipped.iter().any(|skipped| skipped.0 == functor.name());
        let is_near = |other: &&Functor| {
            **other != functor
                && (other.name() == functor.name()
                    || slip(other.name().text(), name).is_some_and(|distance| distance < 2))
        };
        let near =
            program.defined.iter().filter(|other| program.with_facts.contains(other)).find(is_near);
        let title = format!(
            "`{}` can never succeed, because every clause calls it again",
            indicator(functor)
        );
        let label =
            near.map(|near| format!("this is `{}`, which is another predicate", indicator(*near)));
        let diagnostic = Diagnostic::warning("no-base-case", title)
            .at(near.map(|near| program.first_clauses[near].clone()), label.unwrap_or_default())
            .at(rule.head()?.place(), "this needs a list with at least one element")
            .help("add a clause that ends the recursion, such as one for `[]`");
        (!is_skipped).then_some((index, diagnostic))
    });
    endless.take(100).collect()
}

fn walks_list(rule: Written) -> bool {
    let (Some(head), Some(body), (":-", 2)) = (rule.head(), rule.body(), rule.key()) else {
        return false;
    };
    let takes_tail = |(outer, inner): (Written, Written)| {
        outer.is_list_cell()
            && inner.variable().is_some()
            && outer.argument(1).variable() == inner.variable()
    };
    body.items().into_iter().any(|goal| {
        goal.functor() == head.functor() && head.arguments().zip(goal.arguments()).any(takes_tail)
    })
}
