//! Finds the code for a call, loading and compiling it on first use.

use std::rc::Rc;

use super::database::{Clause, Definition, Reach};
use super::{Machine, code};
use crate::compile::{
    Address, Candidate, FAIL, Instruction, LINK, MAX_LOOK_ALIKES, MAX_POSITION, PredicateId,
};
use crate::compile::{Commits, compile_clause, foresee, is_system_module, selection_code};
use crate::term::{Error, Fallible, OccursCheck};

/// A static predicate with more clauses is searched through hash indexes, like a dynamic one.
const MAX_SELECTED_CLAUSES: usize = 128;
/// A searched predicate that is larger never gets code, which would keep its clauses for ever.
const MAX_SETTLED_CELLS: usize = 30_000;

impl<W> Machine<W> {
    pub(super) fn last_called(&self) -> PredicateId {
        match self.code.instructions[self.position.call_site as usize] {
            Instruction::Execute { predicate, .. } => predicate,
            _ => unreachable!("a call site holds a call"),
        }
    }

    /// The code that runs when a module calls a name.
    pub(super) fn link(&mut self, id: PredicateId) -> Fallible<Address> {
        let predicate = self.database.predicate(id);
        let (module, functor) = (predicate.module, predicate.functor);
        if predicate.entry != LINK {
            return Ok(predicate.entry);
        }
        let entry = match self.database.resolve(module, functor) {
            Definition::Clauses(defined) => self.entry_from(id, defined),
            Definition::Library(file) => {
                let defined = self.load_library_predicate(file, functor);
                self.entry_from(id, defined)
            }
            Definition::Builtin(index) => {
                let count = functor.arity();
                let first = match self.builtins[usize::from(index)].instruction {
                    Some(make) => make(module, count),
                    None => Instruction::Builtin {
                        index,
                        module,
                        arguments: (0..count as u8).collect(),
                    },
                };
                self.code.install_stub(vec![first, Instruction::Jump { target: code::PROCEED }])
            }
            Definition::None if self.database.unknown_fails => return Ok(FAIL),
            Definition::None => {
                let culprit = super::Database::culprit(&mut self.heap, module, functor);
                return Err(Error::Existence("procedure", culprit));
            }
        };
        let entry = self.intercepted(id, entry);
        self.database.predicate_mut(id).entry = entry;
        self.database.linked.push(id);
        Ok(entry)
    }

    /// The code of `defined`, behind whatever tells a meta-predicate who its caller is.
    fn entry_from(&mut self, caller: PredicateId, defined: PredicateId) -> Address {
        let target =
            self.predicate_code(self.database.predicate(defined).redirect.unwrap_or(defined));
        let module = self.database.predicate(caller).module;
        let qualify = |&argument| Instruction::Qualify { argument, module };
        let mut stub: Vec<Instruction> =
            self.database.predicate(defined).meta_arguments.iter().map(qualify).collect();
        if stub.is_empty() {
            return target;
        }
        stub.push(Instruction::Jump { target });
        self.code.install_stub(stub)
    }

    fn predicate_code(&mut self, id: PredicateId) -> Address {
        let predicate = self.database.predicate(id);
        if predicate.code != LINK {
            return predicate.code;
        }
        let is_small = !predicate.is_dynamic() && predicate.clause_count() <= MAX_SELECTED_CLAUSES;
        let selection = is_small.then(|| self.selection(id, MAX_LOOK_ALIKES)).flatten();
        let code = selection.unwrap_or_else(|| self.search_code(id));
        self.database.predicate_mut(id).code = code;
        code
    }

    fn search_code(&mut self, predicate: PredicateId) -> Address {
        self.code.install_stub(vec![Instruction::Search { predicate }])
    }

    /// Gives a searched predicate its code, if that suits it, and starts the call again.
    pub(super) fn settle(&mut self, id: PredicateId) -> Address {
        let predicate = self.database.predicate(id);
        let cells: usize = predicate.clauses().iter().map(|clause| clause.term.cells().len()).sum();
        // The library's facts can hold constraints, which code would lose.
        let is_suited = cells <= MAX_SETTLED_CELLS && !is_system_module(predicate.module);
        // The code must tell clauses apart as well as the indexes did.
        let is_narrow = predicate.functor.arity() <= MAX_POSITION;
        let code = (is_suited && is_narrow).then(|| self.selection(id, 1)).flatten();
        let settling = &mut self.database.predicate_mut(id).settling;
        (settling.code, settling.times) = (code, settling.times + 1);
        self.search_code(id)
    }

    /// The code that picks among the clauses that a predicate has now, unless too many look alike to it.
    fn selection(&mut self, id: PredicateId, most_alike: usize) -> Option<Address> {
        let predicate = self.database.predicate(id);
        let (arity, clauses) = (predicate.functor.arity(), predicate.clauses());
        let mut candidates = Vec::new();
        for clause in &clauses {
            let code = self.clause_code(clause);
            self.code.pin(code);
            let (cells, arguments) = (clause.term.cells(), clause.patterns(Reach::Body));
            let (guard, commits) =
                match clause.is_rule && self.heap.occurs_check == OccursCheck::Off {
                    true => foresee(cells),
                    false => (None, Commits::Unknown),
                };
            candidates.push(Candidate { code, guard, commits, cells, arguments });
        }
        let (code, look_alikes) =
            selection_code(&candidates, arity, &mut |stub| self.code.install_stub(stub));
        (look_alikes <= most_alike).then_some(code)
    }

    pub(super) fn clause_code(&mut self, clause: &Rc<Clause>) -> Address {
        if clause.code.get() != FAIL {
            return clause.code.get();
        }
        let compiled =
            compile_clause(&mut self.heap, &clause.term, clause.module, &mut self.database);
        self.code.install_clause(clause, compiled)
    }

    /// Changes the flag `occurs_check`, on which all compiled code depends.
    pub fn set_occurs_check(&mut self, mode: OccursCheck) {
        self.heap.occurs_check = mode;
        // The error is thrown by a woken goal, so the run loop must watch for those.
        self.database.may_hold_attributes |= mode == OccursCheck::Error;
        self.heap.has_attributes |= mode == OccursCheck::Error;
        (self.database.links_are_stale, self.database.code_is_stale) = (true, true);
    }

    /// Forgets every link, after a change that may have made some of them wrong.
    pub(super) fn refresh_links(&mut self) {
        if self.database.code_is_stale {
            self.code.forget_compilations();
        }
        self.database.unlink_predicates();
        self.code.drop_chains();
    }
}
