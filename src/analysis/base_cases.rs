//! Recursion over a list that has no way to end.

use rustc_hash::FxHashMap;

use super::program::Program;
use crate::diagnostics::slips::{own_predicates, slip};
use crate::diagnostics::{Code, Diagnostic};
use crate::machine::database::Predicate;
use crate::source::{FileId, Written};
use crate::syntax::indicator;

/// Predicates whose every clause goes on to the tail of a list, so that none matches `[]`.
pub(super) fn missing(program: &Program) -> Vec<(FileId, Diagnostic)> {
    let (mut walking, mut found) = (FxHashMap::default(), Vec::new());
    for (file, rule) in program.rules.iter().filter(|rule| walks_list(rule.1.root())) {
        let (rule, machine) = (rule.root(), program.machine);
        let Some((head, functor)) = rule.head().zip(rule.predicate()) else { continue };
        let Some(predicate) = program.predicate(rule.module(), functor) else { continue };
        let (first, count) = walking.entry((predicate.module, functor)).or_insert((head, 0));
        *count += 1;
        let may_grow = predicate.is_dynamic()
            || predicate.is_multifile
            || program.unread.contains(&functor.name());
        if *count != predicate.clause_count() || may_grow || found.len() >= 100 {
            continue;
        }
        let title = format!(
            "`{}` can never succeed, because every clause calls it again",
            indicator(functor)
        );
        let is_meant = |other: &&Predicate| {
            let distance = slip(other.functor.name().text(), functor.name().text());
            other.functor.name() == functor.name() || matches!(distance, Some(0 | 1))
        };
        let meant = own_predicates(machine).filter(is_meant).find_map(|other| {
            let fact = other.clauses().into_iter().find(|clause| !clause.is_rule)?;
            let label =
                format!("this is `{}`, which is another predicate", indicator(other.functor));
            Some((fact.source?.place(&machine.world.files)?, label))
        });
        let mut warning = Diagnostic::warning(Code::NoBaseCase, title);
        warning.labels.extend(meant);
        let warning = warning
            .at(first.place(), "this needs a list with at least one element")
            .help("add a clause that ends the recursion, such as one for `[]`");
        found.push((*file, warning));
    }
    found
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
