//! Runs, reads and retracts clauses found through a predicate's indexes.

use std::rc::Rc;

use super::database::{Clause, Cursor, Definition, Found, is_protected};
use super::run::{Exit, Next};
use super::{Machine, code};
use crate::compile::{Address, FAIL, PredicateId, Purpose, Register, is_system_module};
use crate::source::Source;
use crate::term::{Atom, Cell, Error, Fallible, Pace, atoms};

/// The state behind a choice point that has more clauses to try. A cut leaves it here,
/// to be dropped when a later search passes by.
pub(super) struct Search {
    choice: usize,
    cursor: Cursor,
    purpose: Purpose,
    /// How many registers the choice point saved.
    saved: u8,
}

impl<W> Machine<W> {
    #[inline(never)]
    pub(super) fn search_to_call(&mut self, id: PredicateId) -> Next {
        let predicate = self.database.predicate_mut(id);
        if let Some(code) = predicate.settling.code {
            return Ok(code);
        } else if predicate.has_settled() {
            return Err(Exit::Settle(id));
        }
        let arity = predicate.functor.arity();
        let found = self.database.find_to_call(id, &self.heap, &self.registers[..arity]);
        self.start_search(found, Purpose::Call, arity as u8)
    }

    /// Starts `clause(Head, Body)`, one of its forms with a third argument, or `retract(Clause)`.
    #[inline(never)]
    pub(super) fn inspect(&mut self, purpose: Purpose, module: Atom) -> Next {
        let (module, term) = self.heap.strip_module(module, self.term(0));
        let [head, body] = match purpose {
            Purpose::Retract => {
                self.heap.unwrap(term, atoms::NECK).unwrap_or([term, Cell::atom(atoms::TRUE)])
            }
            _ => [term, self.term(1)],
        };
        let (module, head) = self.heap.strip_module(module, head);
        if purpose == Purpose::Clause && !body.is_variable() {
            self.callable(body)?;
        }
        let Some(id) = self.inspectable(module, head, purpose)? else { return Ok(FAIL) };
        self.registers[..2].copy_from_slice(&[head, body]);
        let found = self.database.find(id, &self.heap, &self.heap.cells[self.heap.slots(head)]);
        let has_third = matches!(purpose, Purpose::Source | Purpose::Reference);
        self.start_search(found, purpose, 2 + u8::from(has_third))
    }

    /// The predicate whose clauses are wanted, or `None` if there is no such predicate.
    fn inspectable(
        &mut self,
        module: Atom,
        head: Cell,
        purpose: Purpose,
    ) -> Fallible<Option<PredicateId>> {
        let functor = self.callable(head)?;
        match self.database.resolve(module, functor) {
            Definition::None => return Ok(None),
            Definition::Clauses(id) => {
                let predicate = self.database.predicate(id);
                let may_read_static = || match purpose {
                    Purpose::Clause => !self.heap.dialect.checks_strictly(),
                    Purpose::Source => !is_system_module(predicate.module),
                    _ => purpose == Purpose::Reference,
                };
                if predicate.is_dynamic() || may_read_static() {
                    return Ok(Some(id));
                }
            }
            // Students keep facts under names such as `last/2`, and retract before they assert.
            _ if purpose == Purpose::Retract && !is_protected(functor) => return Ok(None),
            Definition::Builtin(_) | Definition::Library(_) => {}
        }
        let indicator = self.heap.indicator(functor);
        match purpose {
            Purpose::Source | Purpose::Reference => Ok(None),
            Purpose::Retract => Err(Error::Permission("modify", "static_procedure", indicator)),
            _ => Err(Error::Permission("access", "private_procedure", indicator)),
        }
    }

    /// Drops the searches whose choice points are gone. A list of
    /// clauses can only be trimmed in place when no search holds it.
    #[inline]
    pub fn drop_finished_searches(&mut self) {
        while self
            .stacks
            .searches
            .pop_if(|search| search.choice >= self.stacks.choices.len())
            .is_some()
        {}
    }

    #[inline(always)]
    fn start_search(&mut self, found: Found, purpose: Purpose, saved: u8) -> Next {
        let mut cursor = match found {
            Found::AtMostOne(None) => return Ok(FAIL),
            Found::AtMostOne(Some(clause)) => return self.use_clause(clause, purpose),
            Found::Several(cursor) => cursor,
        };
        let Some(clause) = cursor.take_next() else { return Ok(FAIL) };
        self.drop_finished_searches();
        if cursor.has_more() {
            self.stacks.searches.push(Search {
                choice: self.stacks.choices.len(),
                cursor,
                purpose,
                saved,
            });
            _ = self.save_arguments(Pace::Careful, saved, saved.into(), code::NEXT_CLAUSE);
        }
        self.use_clause(clause, purpose)
    }

    #[inline(never)]
    pub(super) fn next_clause(&mut self) -> Next {
        self.drop_finished_searches();
        let search = self.stacks.searches.last_mut().expect("a search outlives its choice point");
        let clause = search.cursor.take_next().expect("a search with a choice point has a clause");
        let (has_more, purpose, saved) = (search.cursor.has_more(), search.purpose, search.saved);
        _ = self.restore_arguments(Pace::Careful, saved, saved.into());
        if !has_more {
            self.stacks.searches.pop();
            self.keep_choices(self.position.entry_mark);
        }
        self.use_clause(clause, purpose)
    }

    #[inline(always)]
    fn use_clause(&mut self, clause: Rc<Clause>, purpose: Purpose) -> Next {
        let matched = match purpose {
            Purpose::Call if clause.is_rule => {
                return match clause.code.get() {
                    FAIL if clause.is_still_new() => Ok(self.interpret_rule(&clause)),
                    FAIL => Err(Exit::Compile(clause)),
                    code => Ok(code),
                };
            }
            // A fact needs no code: matching its stored arguments is all there is to do.
            Purpose::Call => self.match_arguments(&clause).is_some(),
            _ => self.match_text(&clause, purpose),
        };
        Ok(if matched { code::PROCEED } else { FAIL })
    }

    /// Runs a rule without its code.
    pub(super) fn interpret_rule(&mut self, clause: &Clause) -> Address {
        self.match_arguments(clause).map_or(FAIL, |body| self.interpret(body, clause.module))
    }

    /// Unifies the registers with the clause's head, and returns its body.
    #[inline(always)]
    fn match_arguments(&mut self, clause: &Clause) -> Option<Cell> {
        if let Some(constants) = clause.constant_arguments() {
            for (register, &constant) in constants.iter().enumerate() {
                self.get_constant(Pace::Careful, register as Register, constant).ok()?;
            }
            return Some(Cell::atom(atoms::TRUE));
        }
        let [head, body] = clause.load(&mut self.heap);
        let mut pairs = self.heap.slots(head).zip(0..);
        pairs
            .all(|(slot, register)| self.heap.unify(self.get(register), self.heap.cells[slot]))
            .then_some(body)
    }

    fn match_text(&mut self, clause: &Rc<Clause>, purpose: Purpose) -> bool {
        let [head, body] = clause.load(&mut self.heap);
        if !self.heap.unify(self.get(0), head) || !self.heap.unify(self.get(1), body) {
            return false;
        }
        let third = match purpose {
            Purpose::Source => {
                let source = Source::optional_term(clause.source, &mut self.heap);
                self.heap.compound(atoms::COLON, &[Cell::atom(clause.module), source])
            }
            Purpose::Reference => self.heap.integer(self.database.number_for(clause) as i64),
            Purpose::Retract => {
                self.database.erase(clause);
                return true;
            }
            Purpose::Call | Purpose::Clause => return true,
        };
        self.heap.unify(self.get(2), third)
    }
}
