//! Recursion over a list that has no way to end.

use super::Program;
use crate::diagnostics::diagnostic::Diagnostic;
use crate::diagnostics::names::slip;
use crate::source::Written;
use crate::syntax::indicator;
use crate::term::Functor;

/// Predicates whose every clause goes on to the tail of a list, so that none matches `[]`.
pub(super) fn missing_base_cases(program: &Program) -> Vec<(usize, Diagnostic)> {
    let rules = || program.rules.iter().map(|(index, rule)| (*index, rule.root()));
    let mut can_end = program.with_facts.clone();
    can_end
        .extend(rules().filter(|rule| !walks_list(rule.1)).filter_map(|rule| rule.1.predicate()));
    let endless = rules().filter_map(|(index, rule)| {
        let functor = rule.predicate().filter(|&functor| can_end.insert(functor))?;
        let is_skipped =
            program.reviews[index].0.skipped.iter().any(|skipped| skipped.0 == functor.name());
        let head = rule.head().filter(|_| !is_skipped && !program.is_declared(functor))?;
        Some((index, no_base_case(program, functor, head)))
    });
    endless.take(100).collect()
}

fn no_base_case(program: &Program, functor: Functor, head: Written) -> Diagnostic {
    let title =
        format!("`{}` can never succeed, because every clause calls it again", indicator(functor));
    let mut diagnostic = Diagnostic::warning("no-base-case", title);
    let is_meant = |other: &&Functor| {
        let distance = slip(other.name().text(), functor.name().text());
        program.with_facts.contains(other)
            && (other.name() == functor.name() || matches!(distance, Some(0 | 1)))
    };
    if let Some(meant) = program.defined.iter().find(is_meant) {
        let label = format!("this is `{}`, which is another predicate", indicator(*meant));
        diagnostic = diagnostic.at(program.first_clauses[meant].clone(), label);
    }
    diagnostic
        .at(head.place(), "this needs a list with at least one element")
        .help("add a clause that ends the recursion, such as one for `[]`")
}

fn walks_list(rule: Written) -> bool {
    let (Some(head), Some(body), (":-", 2)) = (rule.head(), rule.body(), rule.key()) else {
        return false;
    };
    let takes_tail = |(outer, inner): (Written, Written)| {
        outer.is_list_cell() && outer.argument(1).is_same_variable(inner)
    };
    body.items().into_iter().any(|goal| {
        goal.functor() == head.functor() && head.arguments().zip(goal.arguments()).any(takes_tail)
    })
}
