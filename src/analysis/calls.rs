//! Mistakes in goals that show only once the whole program is known.

use rustc_hash::FxHashSet;

use super::Program;
use crate::diagnostics::calls::{self, Call};
use crate::diagnostics::diagnostic::Diagnostic;
use crate::diagnostics::names::{slip, system_predicates};
use crate::diagnostics::runtime::{changes_static, not_a_function};
use crate::diagnostics::unknown::Unknown;
use crate::machine::database::Definition;
use crate::source::Written;
use crate::syntax::indicator;
use crate::term::arithmetic::{Binary, Constant, Unary};
use crate::term::{Atom, Functor, atoms};
use crate::world::Machine;

/// Each suggestion looks at every predicate, so only this many are made.
const MOST_UNKNOWN: usize = 200;

struct Calls<'a> {
    program: &'a Program,
    machine: &'a Machine,
    own: Vec<Functor>,
    system: Vec<(Functor, &'static str)>,
    /// The names of clauses that could not be read.
    skipped: FxHashSet<Atom>,
    /// Predicates that have had their message.
    told: FxHashSet<Functor>,
}

/// Each diagnostic comes with the index of its file's review.
pub(super) fn find(program: &Program, machine: &Machine) -> Vec<(usize, Diagnostic)> {
    let skipped = program.reviews.iter().flat_map(|entry| &entry.0.skipped);
    let mut calls = Calls {
        program,
        machine,
        own: [program.defined.clone(), sorted(&program.dynamic), sorted(&program.excused)].concat(),
        system: system_predicates(machine),
        skipped: skipped.map(|skipped| skipped.0).collect(),
        told: FxHashSet::default(),
    };
    let mut found = Vec::new();
    for (index, rule) in &program.rules {
        // The arguments of a predicate that replaces the library's need not be goals.
        let mut own_call: Option<Written> = None;
        for goal in calls::of_clause(machine, rule.root()) {
            if own_call.is_some_and(|outer| outer.contains(goal.term)) {
                continue;
            }
            let mistake = if program.first_clauses.contains_key(&goal.functor) {
                own_call = Some(goal.term);
                calls.too_early(goal)
            } else if calls.is_known(goal) {
                calls.change_of_static(goal).or_else(|| bad_arithmetic(goal))
            } else {
                calls.unknown(goal)
            };
            found.extend(mistake.map(|mistake| (*index, mistake)));
        }
    }
    found
}

fn sorted(set: &FxHashSet<Functor>) -> Vec<Functor> {
    let is_word = |functor: &Functor| functor.name().text().starts_with(char::is_alphabetic);
    let mut all: Vec<Functor> = set.iter().copied().filter(is_word).collect();
    all.sort_by_key(|functor| (functor.name().text(), functor.arity()));
    all
}

impl Calls<'_> {
    /// Whether a predicate can be called although the program has no clause for it.
    fn needs_no_clause(&self, functor: Functor) -> bool {
        self.program.is_declared(functor)
            || self.machine.database.resolve(atoms::USER, functor) != Definition::None
    }

    fn is_known(&self, goal: Call) -> bool {
        let is_for_loader = matches!(
            goal.key(),
            ("module", 2)
                | ("include" | "if" | "elif" | "encoding" | "meta_predicate", 1)
                | ("else" | "endif", 0)
        );
        self.needs_no_clause(goal.functor)
            || self.skipped.contains(&goal.functor.name())
            || goal.term.is_list_cell()
            || goal.key() == ("^", 2)
            || is_for_loader && goal.term.root().directive().is_some()
    }

    /// A directive that calls a predicate whose clauses come further down.
    fn too_early(&self, goal: Call) -> Option<Diagnostic> {
        goal.term.root().directive()?;
        let first = self.program.first_clauses.get(&goal.functor)?;
        let is_later =
            first.file.path == goal.term.file.path && first.span.start > goal.term.span().start;
        let may_work = self.needs_no_clause(goal.functor) || self.program.allows_unknown;
        if !is_later || goal.is_nested || may_work {
            return None;
        }
        let (name, call) = (indicator(goal.functor), goal.term.brief());
        let title = format!("`{name}` is not defined yet when this directive runs");
        let help = format!("move the directive to the end, or write `:- initialization({call}).`");
        let diagnostic = Diagnostic::error("unknown-procedure", title).at(goal.term.place(), "");
        Some(diagnostic.at(first.clone(), "its clauses start here").help(help))
    }

    fn unknown(&mut self, goal: Call) -> Option<Diagnostic> {
        let (program, functor) = (self.program, goal.functor);
        if program.allows_unknown || self.told.len() >= MOST_UNKNOWN || !self.told.insert(functor) {
            return None;
        }
        let unknown =
            Unknown { functor, call: Some(goal.term), defined: &self.own, system: &self.system };
        let (diagnostic, _) = unknown.explain(Some(goal.term.place()));
        // Where clauses can come from outside, only a likely slip is worth a word.
        let name = functor.name().text();
        let is_slip = |known: &Functor| {
            let other = known.name().text();
            known.arity() == functor.arity()
                && slip(other, name) == Some(1)
                && other.trim_end_matches('s') != name.trim_end_matches('s')
        };
        let is_misspelt = || {
            name.len() > 4
                && !program.data.contains(&functor.name())
                && program.defined.iter().any(is_slip)
        };
        (diagnostic.code == "unsupported" || !program.is_open || is_misspelt())
            .then_some(diagnostic)
    }

    fn change_of_static(&mut self, goal: Call) -> Option<Diagnostic> {
        let ("assert" | "asserta" | "assertz" | "retract" | "retractall", 1) = goal.term.key()
        else {
            return None;
        };
        let (program, clause) = (self.program, goal.term.root());
        let functor = goal.term.argument(0).predicate()?;
        let first = program.first_clauses.get(&functor)?;
        if program.dynamic.contains(&functor) || program.has_modules || program.is_open {
            return None;
        }
        let is_caught = goal.is_nested && clause.subterms().any(|term| term.key() == ("catch", 3));
        // A change in a directive above the clauses makes the predicate dynamic.
        let is_early = clause.directive().is_some() && goal.term.span().start < first.span.start;
        let clears = |term: Written| {
            matches!(term.key(), ("retractall" | "abolish", 1 | 2))
                && term.text().contains(functor.name().text())
        };
        let directives = program.rules.iter().filter_map(|(_, rule)| rule.root().directive());
        let is_mistake = !is_caught
            && !is_early
            && self.told.insert(functor)
            && !directives.flat_map(Written::subterms).any(clears);
        is_mistake.then(|| changes_static(functor, Some(first.clone()), Some(goal.term.place())))
    }
}

fn bad_arithmetic(goal: Call) -> Option<Diagnostic> {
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
