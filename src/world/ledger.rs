//! What has been consulted, and what is being consulted now.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compile::PredicateId;
use crate::machine::database::Clause;
use crate::source::{FileId, Source, Text};
use crate::syntax::{Operator, Operators, TextAs};
use crate::term::{Atom, Functor};

/// An index into [`Ledger::units`].
pub type UnitId = usize;

/// A file or a named text, with all that it includes. Loading it again replaces its clauses.
pub struct Unit {
    /// The absolute path or the text's name. Each `[user]` is a new unit, and has none.
    pub key: Option<Atom>,
    /// The module that first asked for it.
    pub asker: Atom,
    /// The module that it declares.
    pub module: Option<Atom>,
    /// Its files, and when each had last been changed.
    pub stamps: Vec<(PathBuf, Option<Duration>)>,
}

/// A unit that is being read.
pub struct Load {
    pub unit: UnitId,
    /// The module whose operators were in force before it.
    pub outer_scope: Atom,
    /// Where its clauses go.
    pub module: Atom,
    /// The next place to read in the text, and in each that includes it. The innermost is last.
    pub places: Vec<Source>,
    /// The term that was read last.
    pub current: Option<Source>,
    /// When the texts run out, more is read from the console.
    pub is_typed: bool,
    pub checks_scattering: bool,
    /// It is an alternative that a rule might load, so it is no news that it replaces clauses.
    pub is_aside: bool,
    pub previous: Option<PredicateId>,
    /// The first clause of each predicate so far, or `None` once it has been reported as scattered.
    pub seen: FxHashMap<PredicateId, Option<Source>>,
    pub refused: FxHashSet<Functor>,
    pub unsupported: Vec<&'static str>,
    /// Clauses from elsewhere that came after those that this load replaces.
    pub followers: Vec<Rc<Clause>>,
    /// The flag's value outside, if this is a module. As in SWI-Prolog, other files set it for good.
    pub double_quotes: Option<TextAs>,
}

/// How a predicate calls one of its arguments.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Called {
    /// As a goal, with this many more arguments.
    Goal(usize),
    /// As the body of a grammar rule.
    Grammar,
}

#[derive(Default)]
pub struct Ledger {
    /// What `meta_predicate/1` has declared: the positions, from 0, of the arguments that are called.
    pub meta_predicates: FxHashMap<PredicateId, Vec<(usize, Called)>>,
    /// Programs are being read without being run.
    pub is_rehearsal: bool,
    /// Texts that are loaded in place of the files with these absolute paths.
    pub stand_ins: FxHashMap<PathBuf, Text>,
    /// `arithmetic_function/1` has been used, so goals must be expanded.
    pub has_own_functions: bool,
    /// The module whose operators are in force, if it is not `user`, and the operators of `user`.
    pub scope: Option<(Atom, Operators)>,
    /// What each module has changed in the operators of `user`.
    pub local_operators: FxHashMap<Atom, Vec<(Atom, Operator)>>,
    /// The names that `use_module/2` asked for one by one, which a module may not define.
    pub named_imports: FxHashSet<PredicateId>,
    /// For each predicate of `=>` rules, the clause that raises the error when none matches.
    pub last_resorts: FxHashMap<PredicateId, Rc<Clause>>,
    /// The first text that replaced an older copy, since the program was last reviewed.
    pub reloaded: Option<FileId>,
    /// The changes on disk that the user has been told of.
    pub changes_told: FxHashSet<(PathBuf, Duration)>,
    pub units: Vec<Unit>,
    pub loads: Vec<Load>,
    pub owners: FxHashMap<FileId, UnitId>,
    /// The unit that defined each predicate. Another that has clauses for it replaces them all.
    pub homes: FxHashMap<PredicateId, UnitId>,
    /// Where the last load stopped, if it was cut short.
    pub unread: Option<Source>,
    /// The games that go when a file is consulted.
    pub stepping_aside: Vec<UnitId>,
}

impl Ledger {
    pub fn unit_named(&self, key: Atom) -> Option<UnitId> {
        self.units.iter().position(|unit| unit.key == Some(key))
    }

    pub fn owner(&self, clause: &Clause) -> Option<UnitId> {
        self.owners.get(&clause.source?.file).copied()
    }
}
