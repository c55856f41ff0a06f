//! Goals that need what the program does not define: a predicate, a function or a declaration.

use rustc_hash::FxHashSet;

use super::program::Program;
use crate::diagnostics::calls::{self, Call};
use crate::diagnostics::lints::MOST_SHOWN;
use crate::diagnostics::runtime::{changes_static, not_a_function};
use crate::diagnostics::slips::{own_predicates, slip, system_functors};
use crate::diagnostics::unknown::Unknown;
use crate::diagnostics::{Code, Diagnostic};
use crate::load::is_for_loader;
use crate::machine::database::{Definition, Predicate};
use crate::source::{FileId, Place, Written};
use crate::syntax::indicator;
use crate::term::Functor;
use crate::term::arithmetic::{Binary, Constant, Unary};

/// Each suggestion looks at every predicate, so only this many are made.
const MOST_UNKNOWN: usize = 200;

struct Search<'a> {
    program: &'a Program<'a>,
    /// Predicates that have had their message.
    told: FxHashSet<Functor>,
    system: Option<Vec<Functor>>,
}

pub(super) fn find(program: &Program) -> Vec<(FileId, Diagnostic)> {
    let mut search = Search { program, told: FxHashSet::default(), system: None };
    let mut found: Vec<(FileId, Diagnostic)> = Vec::new();
    for (file, rule) in &program.rules {
        if found.iter().rev().take_while(|earlier| earlier.0 == *file).count() > MOST_SHOWN {
            continue;
        }
        let calls = calls::of_clause(program.machine, rule.root());
        let is_obeyed =
            rule.root().directive().and_then(Written::functor).is_some_and(is_for_loader);
        for call in calls.into_iter().filter(|_| !is_obeyed) {
            let mistake = match program.machine.database.resolve(call.module, call.functor) {
                Definition::Clauses(id) => {
                    search.too_early(call, program.machine.database.predicate(id))
                }
                Definition::None => search.unknown(call),
                _ => search.change_of_static(call).or_else(|| search.bad_arithmetic(call)),
            };
            found.extend(mistake.map(|mistake| (*file, mistake)));
        }
    }
    found
}

impl Search<'_> {
    fn first_clause(&self, predicate: &Predicate) -> Option<Place> {
        predicate.clauses().first()?.source?.place(&self.program.machine.world.files)
    }

    /// A directive that calls a predicate whose clauses come further down.
    fn too_early(&self, call: Call, predicate: &Predicate) -> Option<Diagnostic> {
        let (program, goal) = (self.program, call.term.root().directive()?);
        let may_work = predicate.is_dynamic()
            || predicate.is_discontiguous
            || predicate.is_multifile
            || program.excused.contains(&call.functor)
            || program.machine.database.export(call.functor).is_some()
            || program.allows_unknown;
        // In a real load, the directive has run and has had its error.
        if call.is_nested || may_work || !program.machine.world.ledger.is_rehearsal {
            return None;
        }
        let first = self.first_clause(predicate)?;
        if first.file.path != goal.file.path || first.span.start < goal.span().start {
            return None;
        }
        let (name, shown) = (indicator(call.functor), goal.brief());
        let title = format!("`{name}` is not defined yet when this directive runs");
        let help = format!("move the directive to the end, or write `:- initialization({shown}).`");
        let mut found = Diagnostic::error(Code::UnknownProcedure, title).at(call.term.place(), "");
        if goal.id == call.term.id {
            found = found.edit(goal.place(), format!("initialization({})", goal.text()));
        }
        Some(found.at(first, "its clauses start here").help(help))
    }

    fn unknown(&mut self, call: Call) -> Option<Diagnostic> {
        let (program, functor) = (self.program, call.functor);
        let has_run =
            call.term.root().directive().is_some() && !program.machine.world.ledger.is_rehearsal;
        let is_excused = program.allows_unknown
            || program.excused.contains(&functor)
            || program.unread.contains(&functor.name())
            // `initialization(main)` gives a `main/1` the command line's arguments.
            || call.key() == ("main", 0) && program.predicate(call.module, Functor::named("main", 1)).is_some() && call.is_nested;
        if is_excused || has_run || self.told.len() >= MOST_UNKNOWN || !self.told.insert(functor) {
            return None;
        }
        let system = self.system.get_or_insert_with(|| system_functors(program.machine));
        let mut unknown =
            Unknown::new(program.machine, call.module, functor, Some(call.term), system);
        unknown.also_knows(program.excused.iter().copied());
        let found = unknown.explain(Some(call.term.place())).0;
        // Where clauses can come from outside, only a likely slip is worth a word.
        let name = functor.name().text();
        let is_slip = |known: &Predicate| {
            let other = known.functor.name().text();
            known.functor.arity() == functor.arity()
                && slip(other, name) == Some(1)
                && other.trim_end_matches('s') != name.trim_end_matches('s')
        };
        let is_misspelt = || {
            name.len() > 4
                && !program.data.contains(&functor.name())
                && own_predicates(program.machine).any(is_slip)
        };
        (found.code != Code::UnknownProcedure || !program.is_open || is_misspelt()).then_some(found)
    }

    fn change_of_static(&mut self, call: Call) -> Option<Diagnostic> {
        let ("assert" | "asserta" | "assertz" | "retract" | "retractall", 1) = call.term.key()
        else {
            return None;
        };
        let (program, clause, changed) = (self.program, call.term.root(), call.term.argument(0));
        let functor = changed.predicate().filter(|_| !changed.text().starts_with(':'))?;
        let is_qualified = changed.subterms().take(2).any(|term| term.key() == (":", 2));
        let predicate = program.predicate(call.module, functor).filter(|_| !is_qualified)?;
        let is_inherited = program.machine.database.defined_in(call.module, functor).is_none();
        let is_caught = call.is_nested && clause.subterms().any(|term| term.key() == ("catch", 3));
        let has_run = clause.directive().is_some() && !program.machine.world.ledger.is_rehearsal;
        let may_work = predicate.is_dynamic()
            || program.declared.contains(&functor)
            || program.machine.database.games.contains(&predicate.module);
        if may_work
            || is_inherited
            || is_caught
            || has_run
            || program.is_open
            || !self.told.insert(functor)
        {
            return None;
        }
        Some(changes_static(functor, Some(self.first_clause(predicate)?), Some(call.term.place())))
    }

    fn bad_arithmetic(&self, call: Call) -> Option<Diagnostic> {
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
        let may_be_rewritten = crate::load::has_expansions(self.program.machine, call.module);
        let expressions =
            call.expressions().into_iter().filter(|_| !call.is_nested && !may_be_rewritten);
        let term = (expressions.flat_map(Written::subterms))
            .take_while(|term| !term.is_list_cell())
            .find(|term| term.functor().is_some_and(|functor| !has_value(functor)))?;
        let (found, label) = not_a_function(self.program.machine, term.functor()?, Some(call.term));
        Some(found.at(term.place(), label))
    }
}
