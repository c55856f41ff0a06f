//! Mistakes that show only once the whole program is known.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Program;
use crate::explain::diagnostic::{Diagnostic, Severity};
use crate::explain::goals::{self, Goal};
use crate::explain::names::{slip, system_predicates, unknown_procedure};
use crate::explain::recursion::{first_call, left_recursion};
use crate::explain::runtime::{changes_static, not_a_function};
use crate::explain::written::Written;
use crate::machine::Machine;
use crate::machine::database::Definition;
use crate::term::arithmetic::{Binary, Constant, Unary};
use crate::term::{Atom, Functor, atoms};

/// Each suggestion looks at every predicate, so only this many are made.
const MOST_UNKNOWN: usize = 200;
/// The longest ring of rules that is recognised as left recursion.
const LONGEST_RING: usize = 8;

/// Each diagnostic comes with the index of its file's review.
pub(super) fn find(program: &Program, machine: &Machine) -> Vec<(usize, Diagnostic)> {
    let system = system_predicates(machine);
    let skipped: FxHashSet<Atom> = program
        .reviews
        .iter()
        .flat_map(|entry| &entry.0.skipped)
        .map(|skipped| skipped.0)
        .collect();
    let own: Vec<Functor> = program
        .defined
        .iter()
        .copied()
        .chain(sorted(&program.dynamic))
        .chain(sorted(&program.excused))
        .collect();
    let mut told: FxHashSet<Functor> = FxHashSet::default();
    let mut found = left_recursions(program);
    for (index, rule) in &program.rules {
        // The arguments of a predicate that replaces the library's need not be goals.
        let mut replaced: Option<Written> = None;
        for goal in goals::of_clause(rule.root()) {
            if replaced.is_some_and(|outer| outer.contains(goal.term)) {
                continue;
            }
            if program.first_clauses.contains_key(&goal.functor) {
                replaced = Some(goal.term);
                continue;
            }
            let is_directive = rule.root().directive().is_some();
            let is_known = [&program.dynamic, &program.excused, &program.discontiguous]
                .iter()
                .any(|set| set.contains(&goal.functor))
                || machine.database.resolve(atoms::USER, goal.functor) != Definition::None
                || skipped.contains(&goal.functor.name())
                || goal.term.is_list_cell()
                || goal.key() == ("^", 2)
                || is_directive && is_loader_directive(goal);
            if is_known {
                let mistake =
                    change_of_static(program, goal).filter(|mistake| told.insert(mistake.0));
                found.extend(
                    mistake
                        .map(|mistake| mistake.1)
                        .or_else(|| bad_arithmetic(goal))
                        .map(|found| (*index, found)),
                );
            } else if told.len() < MOST_UNKNOWN && told.insert(goal.functor) {
                let (diagnostic, _) =
                    unknown_procedure(goal.functor, Some(goal.term.place()), &own, &system);
                if diagnostic.code == "unsupported" && !program.allows_unknown
                    || is_surely_missing(program, goal.functor)
                {
                    found.push((*index, diagnostic));
                }
            }
        }
    }
    found
}

fn sorted(set: &FxHashSet<Functor>) -> Vec<Functor> {
    let mut all: Vec<Functor> = set
        .iter()
        .copied()
        .filter(|functor| functor.name().text().starts_with(char::is_alphabetic))
        .collect();
    all.sort_by_key(|functor| (functor.name().text(), functor.arity()));
    all
}

/// Directives that the loader obeys itself.
fn is_loader_directive(goal: Goal) -> bool {
    matches!(
        goal.key(),
        ("module", 2)
            | ("include" | "if" | "elif" | "encoding" | "meta_predicate", 1)
            | ("else" | "endif", 0)
    )
}

/// Where clauses can come from outside, only a likely slip is worth a word.
fn is_surely_missing(program: &Program, missing: Functor) -> bool {
    let is_slip = |known: &Functor| {
        known.arity() == missing.arity()
            && missing.name().text().len() > 4
            && slip(known.name().text(), missing.name().text()) == Some(1)
    };
    !program.allows_unknown
        && (!program.is_open
            || !program.data.contains(&missing.name()) && program.defined.iter().any(is_slip))
}

fn change_of_static(program: &Program, goal: Goal) -> Option<(Functor, Diagnostic)> {
    let ("assert" | "asserta" | "assertz" | "retract" | "retractall", 1) = goal.term.key() else {
        return None;
    };
    let functor =
        goal.term.argument(0).predicate().filter(|functor| !program.dynamic.contains(functor))?;
    let first = program
        .first_clauses
        .get(&functor)
        .filter(|_| !program.has_modules && !program.is_open && !goal.is_nested)?;
    // `retractall/1` in a directive above the clauses makes the predicate dynamic.
    let is_directive = goal.term.with(goal.term.tree.root()).directive().is_some();
    let declares = |(_, rule): &(usize, crate::explain::written::Parsed)| {
        let names = |term: Written| {
            matches!(term.key(), ("retractall" | "abolish", 1 | 2))
                && term.text().contains(functor.name().text())
        };
        rule.root().directive().is_some_and(|directive| directive.subterms().any(names))
    };
    let is_early = is_directive && goal.term.span().start < first.span.start;
    (!is_early && !program.rules.iter().any(declares))
        .then(|| (functor, changes_static(functor, Some(first.clone()), Some(goal.term.place()))))
}

fn bad_arithmetic(goal: Goal) -> Option<Diagnostic> {
    let has_value = |functor: Functor| {
        let name = functor.name();
        matches!(name.text(), "random" | "random_float" | "cputime" | "realtime")
            || match functor.arity() {
                0 => Constant::named(name).is_some(),
                1 => Unary::named(name).is_some(),
                2 => Binary::named(name).is_some(),
                _ => false,
            }
    };
    let terms =
        goal.expressions().into_iter().filter(|_| !goal.is_nested).flat_map(Written::subterms);
    let term = terms
        .take_while(|term| !term.is_list_cell())
        .find(|term| term.functor().is_some_and(|functor| !has_value(functor)))?;
    let (diagnostic, label) = not_a_function(term.functor()?);
    Some(diagnostic.at(term.place(), label))
}

fn left_recursions(program: &Program) -> Vec<(usize, Diagnostic)> {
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
