//! Mistakes that show only once the whole program is known.

use rustc_hash::FxHashSet;

use super::{Program, loops};
use crate::explain::diagnostic::{Diagnostic, indicator};
use crate::explain::goals::{self, Goal};
use crate::explain::names::{slip, system_predicates, unknown_procedure};

use crate::explain::runtime::{changes_static, not_a_function};
use crate::explain::written::{Parsed, Written};
use crate::machine::Machine;
use crate::machine::database::Definition;
use crate::term::arithmetic::{Binary, Constant, Unary};
use crate::term::{Atom, Functor, atoms};

/// Each suggestion looks at every predicate, so only this many are made.
const MOST_UNKNOWN: usize = 200;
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
    let mut found = [loops::left_recursions(program), loops::missing_base_cases(program)].concat();
    for (index, rule) in &program.rules {
        // The arguments of a predicate that replaces the library's need not be goals.
        let mut replaced: Option<Written> = None;
        for goal in goals::of_clause(rule.root()) {
            if replaced.is_some_and(|outer| outer.contains(goal.term)) {
                continue;
            }
            if program.first_clauses.contains_key(&goal.functor) {
                replaced = Some(goal.term);
                let is_provided =
                    machine.database.resolve(atoms::USER, goal.functor) != Definition::None;
                found.extend(
                    too_early(program, rule.root(), goal)
                        .filter(|_| !is_provided)
                        .map(|found| (*index, found)),
                );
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

/// A directive that calls a predicate whose clauses come further down.
fn too_early(program: &Program, clause: Written, goal: Goal) -> Option<Diagnostic> {
    let first =
        program.first_clauses.get(&goal.functor).filter(|_| clause.directive().is_some())?;
    let is_later = first.file.path == clause.file.path && first.span.start > goal.term.span().start;
    let is_declared = [&program.dynamic, &program.excused, &program.discontiguous]
        .iter()
        .any(|set| set.contains(&goal.functor));
    let title =
        format!("`{}` is not defined yet when this directive runs", indicator(goal.functor));
    (is_later && !goal.is_nested && !is_declared && !program.allows_unknown).then(|| {
        Diagnostic::error("unknown-procedure", title)
            .at(goal.term.place(), "")
            .at(first.clone(), "its clauses start here")
            .help(format!(
                "move the directive to the end, or write `:- initialization({}).`",
                goal.term.brief()
            ))
    })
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
    let declares = |(_, rule): &(usize, Parsed)| {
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
