//! Predicates that are missing, or that may not be changed.

use super::callers::Caller;
use super::read_functor;
use crate::diagnostics::diagnostic::{Code, Diagnostic, uncapitalised};
use crate::diagnostics::reporter::Messages;
use crate::diagnostics::slips::{own_predicates, system_functors};
use crate::diagnostics::unknown::{Certainty, Unknown, unknown_procedure};
use crate::machine::database::Predicate;
use crate::source::{Place, Written, find_source};
use crate::syntax::indicator;
use crate::term::{Atom, Cell, Functor};
use crate::world::Machine;

/// How many rules are searched for a goal that asserts a missing predicate.
const MOST_RULES: usize = 2000;

pub fn unknown(
    machine: &mut Machine,
    module: Atom,
    missing: Functor,
    site: Option<&Caller>,
    place: Option<Place>,
) -> Diagnostic {
    if let Some(mistake) = Messages::of(machine).skipped(missing.name()) {
        let at = mistake.file_and_line();
        let note = format!("its clause at {at} was left out, because of the mistake there");
        return unknown_procedure(missing).at(place, "").note(note);
    }
    let call = site.map(Caller::goal);
    if let Some(change) = asserting_goal(machine, missing) {
        let help = format!(
            "write `:- dynamic {}.` at the top, so that it fails while it has no clauses",
            indicator(missing)
        );
        let found = unknown_procedure(missing).at(place, "it has no clauses yet");
        return found.at(change, "this would add one, but has not run").help(help);
    }
    let (found, cause) =
        Unknown::new(machine, module, missing, call, &system_functors(machine)).explain(place);
    let own = || own_predicates(machine);
    let Some(site) = site else { return found };
    let (goal, name) = (site.goal(), missing.name().text());
    let namesake = own().find(|own| own.functor.name() == missing.name());
    let is_fact = site.is_typed()
        && goal.id == goal.root().id
        && goal.variables().next().is_none()
        && missing.arity() > 0
        && cause != Certainty::Known;
    if namesake.is_some_and(|own| is_grammar(machine, own)) && !goal.root().is_grammar_rule() {
        found.help(format!("`{name}` is a grammar rule, which is run with `phrase(Rule, List)`"))
    } else if is_fact && namesake.is_none() {
        let fix = format!("assertz({}).", goal.brief());
        let help =
            format!("to add it as a fact, write `{fix}`, or put it in a file and consult that");
        found.note("what you type at the prompt is run as a question, and is not stored").help(help)
    } else if cause != Certainty::None {
        found
    } else {
        found.help(how_to_define(machine, missing, site))
    }
}

/// A goal in one of the program's rules that asserts a clause of a predicate.
fn asserting_goal(machine: &Machine, functor: Functor) -> Option<Place> {
    let rules =
        own_predicates(machine).flat_map(Predicate::clauses).filter(|clause| clause.is_rule);
    let asserts = |goal: &Written| {
        matches!(goal.key(), ("assert" | "asserta" | "assertz", 1))
            && goal.argument(0).predicate() == Some(functor)
    };
    let mut texts =
        rules.take(MOST_RULES).filter_map(|rule| rule.source?.read(&machine.world.files));
    texts.find_map(|rule| {
        Some(rule.root().subterms().find(asserts).filter(|_| rule.file.path.is_some())?.place())
    })
}

fn is_grammar(machine: &Machine, predicate: &Predicate) -> bool {
    let source = predicate.clauses().first().and_then(|clause| clause.source);
    let clause = source.and_then(|source| source.read(&machine.world.files));
    clause.is_some_and(|clause| clause.root().is_grammar_rule())
}

fn how_to_define(machine: &Machine, missing: Functor, site: &Caller) -> String {
    if site.is_typed() {
        let path = find_source(&*machine.host, &uncapitalised(missing.name().text()), ".".as_ref());
        let file = path.as_ref().and_then(|path| path.file_name()?.to_str()).unwrap_or("file.pl");
        format!("load its file with `consult('{file}').`, or add a fact with `assertz/1`")
    } else if site.clause.root().directive().is_some() {
        "a directive runs as soon as it is read, so put it below the clauses that it calls".into()
    } else {
        let fix = format!(":- dynamic {}.", indicator(missing));
        format!("define it, or write `{fix}` if its clauses are added while the program runs")
    }
}

pub fn not_dynamic(
    machine: &mut Machine,
    culprit: Cell,
    place: Option<Place>,
) -> Option<Diagnostic> {
    let functor = read_functor(machine, culprit)?;
    let predicate = own_predicates(machine).find(|predicate| predicate.functor == functor)?;
    let first =
        predicate.clauses().first()?.source.and_then(|source| source.place(&machine.world.files));
    let place = place.filter(|place| first.is_none() || !place.file.name.is_empty());
    Some(changes_static(functor, first, place))
}

pub fn changes_static(
    functor: Functor,
    first_clause: Option<Place>,
    change: Option<Place>,
) -> Diagnostic {
    let name = indicator(functor);
    let title = format!("`{name}` cannot be changed, because it is not declared dynamic");
    let mut found = Diagnostic::error(Code::NotDynamic, title);
    if let Some(first) = &first_clause {
        found = found.edit(first.start(), format!(":- dynamic({name}).\n"));
    }
    found
        .at(first_clause, format!("add `:- dynamic {name}.` above this"))
        .at(change, "this goal changes it")
}
