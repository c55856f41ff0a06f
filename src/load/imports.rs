//! Importing a predicate, and what happens when its name is taken.

use super::loader::{qualified, report_at};
use crate::compile::PredicateId;
use crate::term::{Atom, Cell, Fallible, Functor};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$import(:Indicator, +Into, +Name)", "Lets the module Into call a predicate, as Name.", import),
    det("$import_export(:Indicator, +Into, +Name, +How)", "As '$import'/3, unless the name is taken. How is `named` or `all`.", import_export),
];

pub(super) fn predicate_named(machine: &mut Machine, indicator: Cell) -> Fallible<PredicateId> {
    let (module, indicator) = qualified(machine, indicator);
    let functor = machine.read_indicator(indicator)?;
    Ok(machine.database.predicate_id(module, functor))
}

fn import(machine: &mut Machine, &[indicator, into, name, ..]: &Arguments) -> Fallible<bool> {
    let origin = predicate_named(machine, indicator)?;
    machine.database.import(machine.atom(into)?, machine.atom(name)?, origin);
    Ok(true)
}

/// The module whose predicate a name already means. The games give way to anything.
fn holder(machine: &Machine, module: Atom, functor: Functor) -> Option<(Atom, PredicateId)> {
    let id = machine.database.defined_in(module, functor)?;
    let home = machine.database.predicate(id).module;
    (!machine.database.games.contains(&home)).then_some((home, id))
}

/// Reports `name(Name/Arity, Modules...)` at the term that is being loaded.
fn report(machine: &mut Machine, name: &str, functor: Functor, modules: &[Atom]) {
    let mut arguments = vec![machine.heap.indicator(functor)];
    arguments.extend(modules.iter().copied().map(Cell::atom));
    let source = machine.world.ledger.loads.last().and_then(|load| load.current);
    report_at(machine, name, &arguments, source);
}

fn import_export(
    machine: &mut Machine,
    &[indicator, into, name, how, ..]: &Arguments,
) -> Fallible<bool> {
    let (exported, into) = (predicate_named(machine, indicator)?, machine.atom(into)?);
    let predicate = machine.database.predicate(exported);
    let (from, functor) =
        (predicate.module, Functor::new(machine.atom(name)?, predicate.functor.arity()));
    let origin = machine.database.defined_in(from, predicate.functor);
    match holder(machine, into, functor).filter(|held| Some(held.1) != origin) {
        Some((home, _)) if home == into => report(machine, "hides_import", functor, &[from]),
        Some((home, _)) => report(machine, "import_clash", functor, &[from, home]),
        None => {
            machine.database.import(into, functor.name(), exported);
            if how == Cell::named("named") {
                let id = machine.database.predicate_id(into, functor);
                machine.world.ledger.named_imports.insert(id);
            }
        }
    }
    Ok(true)
}

/// Whether a module may define a name. One that it has imported is given up with a warning, but
/// not if the import asked for it by name.
pub fn may_define(machine: &mut Machine, module: Atom, functor: Functor) -> bool {
    let imported = holder(machine, module, functor).filter(|held| held.0 != module);
    let Some((from, _)) = imported.filter(|held| machine.database.predicate(held.1).is_exported)
    else {
        return true;
    };
    let id = machine.database.predicate_id(module, functor);
    let is_kept = machine.world.ledger.named_imports.contains(&id);
    let is_news =
        machine.world.ledger.loads.last_mut().is_none_or(|load| load.refused.insert(functor));
    if is_news {
        report(
            machine,
            if is_kept { "redefines_import" } else { "hides_import" },
            functor,
            &[from],
        );
    }
    !is_kept
}
