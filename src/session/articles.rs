//! The predicates that a module can call, and what is said of each. Help, hover and completion
//! all show these.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::catalogue::{Entry, commented_entries, system_entries};
use crate::compile::is_system_module;
use crate::machine::database::{Definition, Predicate};
use crate::source::FileId;
use crate::syntax::{indicator, quoted_atom};
use crate::term::{Atom, Functor};
use crate::world::Machine;

/// What is said of one predicate, or of one of its modes.
pub struct Article {
    pub functor: Functor,
    pub heading: String,
    pub description: Vec<String>,
}

impl Article {
    /// As a program writes it.
    pub fn name(&self) -> String {
        quoted_atom(self.functor.name()).into()
    }
}

impl From<&Entry<'_>> for Article {
    fn from(entry: &Entry) -> Article {
        let description = entry.description.iter().map(|&line| line.into()).collect();
        Article { functor: entry.functor, heading: entry.signature.into(), description }
    }
}

impl fmt::Display for Article {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}", self.heading)?;
        self.description.iter().try_for_each(|line| writeln!(out, "    {line}"))
    }
}

/// The program's predicates, then those of the system's that it has not replaced.
pub fn callable(machine: &Machine, module: Atom) -> Vec<Article> {
    let mut articles = of_program(machine, module);
    articles.extend(provided(machine, module).iter().map(Article::from));
    articles
}

/// The names of the predicates of [`callable`], which are found without reading the program's text.
pub fn callable_names(machine: &Machine, module: Atom) -> BTreeSet<String> {
    let own = own_predicates(machine, module).map(|(functor, _)| functor);
    let functors = own.chain(provided(machine, module).into_iter().map(|entry| entry.functor));
    functors.map(|functor| functor.name().text().into()).collect()
}

/// The predicates that a program defined, in the order of their source.
pub fn of_program(machine: &Machine, module: Atom) -> Vec<Article> {
    let mut by_file: BTreeMap<Option<FileId>, Vec<(u32, Functor, Functor)>> = BTreeMap::new();
    for (functor, predicate) in own_predicates(machine, module) {
        let source = predicate.clauses().iter().find_map(|clause| clause.source);
        let place = (source.map_or(0, |source| source.offset), functor, predicate.functor);
        by_file.entry(source.map(|source| source.file)).or_default().push(place);
    }
    let mut articles = Vec::new();
    for (file, mut places) in by_file {
        let file = file.map(|file| &machine.world.files[file as usize]);
        let entries = file.map_or(Vec::new(), |file| commented_entries(&file.text));
        places.sort_by_cached_key(|place| place.0 as usize);
        for (_, functor, defined_as) in places {
            let count = articles.len();
            let comments = entries.iter().filter(|entry| entry.functor == defined_as);
            articles.extend(comments.map(|entry| Article { functor, ..entry.into() }));
            if articles.len() == count {
                let description = vec![match file {
                    Some(file) => format!("Defined in {}, with no %! comment.", file.name),
                    None => "A dynamic predicate of the program.".into(),
                }];
                articles.push(Article { functor, heading: indicator(functor), description });
            }
        }
    }
    articles
}

fn provided(machine: &Machine, module: Atom) -> Vec<Entry<'static>> {
    let mut entries = system_entries(&machine.builtins);
    entries.retain(|entry| {
        !matches!(machine.database.resolve(module, entry.functor), Definition::Clauses(_))
    });
    entries
}

/// Each with the name that the module calls it by, which an import may have changed.
fn own_predicates(machine: &Machine, module: Atom) -> impl Iterator<Item = (Functor, &Predicate)> {
    let (database, mut seen) = (&machine.database, rustc_hash::FxHashSet::default());
    let functors = (database.predicates().map(|(_, predicate)| predicate))
        .filter(|predicate| !is_system_module(predicate.module))
        .map(|predicate| predicate.functor)
        .filter(move |&functor| seen.insert(functor));
    functors.filter_map(move |functor| match database.resolve(module, functor) {
        Definition::Clauses(id) => Some((functor, database.predicate(id))),
        _ => None,
    })
}
