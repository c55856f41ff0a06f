//! A database for another machine.

use super::{Clause, Database, End, Predicate};
use crate::compile::LINK;

impl Database {
    /// The same predicates, under the same numbers and with the same clauses, but with no code.
    pub fn copy(&self) -> Database {
        let empty = |predicate: &Predicate| Predicate {
            meta_arguments: predicate.meta_arguments.clone(),
            entry: LINK,
            code: LINK,
            settling: Default::default(),
            clauses: Default::default(),
            ..*predicate
        };
        let mut copy = Database {
            runs_inline: self.runs_inline.clone(),
            games: self.games.clone(),
            loaded_libraries: self.loaded_libraries.clone(),
            predicates: self.predicates.iter().map(empty).collect(),
            linked: Vec::new(),
            ids: self.ids.clone(),
            exports: self.exports.clone(),
            relied_on: Default::default(),
            bytes: 0,
            numbered: Default::default(),
            ..*self
        };
        for clause in self.predicates.iter().flat_map(Predicate::clauses) {
            let Clause { is_rule, predicate, module, source, .. } = *clause;
            let (term, birth) = (clause.term.clone(), copy.generation + 1);
            let clause = Clause::new(term, is_rule, predicate, module, source, birth, End::Back);
            copy.insert(clause, End::Back);
        }
        copy
    }
}
