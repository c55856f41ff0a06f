//! Predicates that are missing, or that may not be changed.

use super::read_functor;
use super::sites::Site;
use crate::compile::is_system_module;
use crate::explain::diagnostic::{Diagnostic, Place, indicator, uncapitalised};
use crate::explain::written::place_of;
use crate::explain::{Session, names};
use crate::machine::database::Definition;
use crate::machine::{Machine, find_source};
use crate::term::{Cell, Functor, atoms};

pub fn unknown(
    machine: &mut Machine,
    missing: Functor,
    site: Option<&Site>,
    place: Option<Place>,
) -> Diagnostic {
    let own = || {
        machine
            .database
            .predicates()
            .map(|entry| entry.1)
            .filter(|predicate| predicate.is_defined() && !is_system_module(predicate.module))
    };
    let is_visible = |functor: &Functor| {
        matches!(machine.database.resolve(atoms::USER, *functor), Definition::Clauses(_))
    };
    let defined: Vec<Functor> =
        own().map(|predicate| predicate.functor).filter(is_visible).collect();
    let hidden =
        own().find(|predicate| predicate.functor == missing).map(|predicate| predicate.module);
    let (mut diagnostic, has_cause) = names::unknown_procedure(
        missing,
        place.clone(),
        &defined,
        &names::system_predicates(machine),
    );
    let name = indicator(missing);
    let plain = Diagnostic::error("unknown-procedure", format!("unknown procedure `{name}`"));
    if let Some(mistake) = machine.state::<Session>().skipped(missing.name()) {
        let note = format!(
            "its clause at {} was left out, because of the mistake there",
            mistake.file_and_line()
        );
        return plain.at(place, "").note(note);
    }
    if let Some(module) = hidden {
        diagnostic
            .notes
            .push(format!("the module `{module}` has one, but does not export it to here"));
    }
    let Some(site) = site else { return diagnostic };
    let (clause, goal) = (site.clause.root(), site.goal());
    let is_fact = site.is_typed() && goal.id == clause.id && diagnostic.title == plain.title;
    let is_ground = goal.variables().next().is_none() && missing.arity() > 0;
    if is_fact && is_ground && names::foreign_name(missing.name().text()).is_none() {
        diagnostic.note("what you type at the prompt is run as a question, and is not stored").help(
            format!(
                "to add it as a fact, write `assertz({}).`, or put it in a file and consult that",
                goal.brief()
            ),
        )
    } else if has_cause {
        diagnostic
    } else if site.is_typed() {
        let file = find_source(&uncapitalised(missing.name().text()), ".".as_ref());
        let file = file.map_or("file.pl".into(), |path| {
            path.file_name().unwrap_or_default().display().to_string()
        });
        diagnostic.help(format!(
            "load its file with `consult('{file}').`, or add a fact with `assertz/1`"
        ))
    } else if clause.directive().is_some() {
        diagnostic.help(
            "a directive runs as soon as it is read, so put it below the clauses that it calls",
        )
    } else {
        diagnostic.help(format!("define it, or write `:- dynamic {name}.` if its clauses are added while the program runs"))
    }
}

pub fn not_dynamic(
    machine: &mut Machine,
    culprit: Cell,
    place: Option<Place>,
) -> Option<Diagnostic> {
    let functor = read_functor(machine, culprit)?;
    let mut own = machine.database.predicates().map(|entry| entry.1);
    let predicate = own.find(|predicate| {
        predicate.functor == functor
            && predicate.is_defined()
            && !is_system_module(predicate.module)
    })?;
    let first = predicate.clauses().first()?.source.and_then(|source| place_of(machine, source));
    let place = place.filter(|place| first.is_none() || !place.file.name.is_empty());
    Some(changes_static(functor, first, place))
}

pub fn changes_static(
    functor: Functor,
    first_clause: Option<Place>,
    change: Option<Place>,
) -> Diagnostic {
    let name = indicator(functor);
    Diagnostic::error(
        "not-dynamic",
        format!("`{name}` cannot be changed, because it is not declared dynamic"),
    )
    .at(first_clause, format!("add `:- dynamic {name}.` above this"))
    .at(change, "this goal changes it")
}
