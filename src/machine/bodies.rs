//! Compiles the control constructs that a program builds and calls again and again.
//!
//! Bodies that differ only in their goals' arguments have one *outline*, and share a clause: for
//! `call((p(1, X), q(X)))` that is `'$body'(A, B, C) :- p(A, B), q(C)`.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Machine;
use super::database::{Clause, Database, End, INTERPRETED_CALLS, Origin};
use super::run::{Exit, Next};
use crate::compile::{Address, Callee, FAIL, Linker, MAX_PREDICATE_ARITY, Rewriter};
use crate::compile::{compile_clause, is_control, prepare_body};
use crate::term::{Atom, Cell, Fallible, Functor, Heap, atoms};

/// A longer outline is interpreted, and so is a cyclic one.
const MAX_LENGTH: usize = 100;
/// With more outlines than this, all are forgotten.
const MAX_OUTLINES: usize = 1000;

#[derive(Default)]
pub(super) struct Bodies {
    /// The module of the body in hand, and then its constructs and goals in prefix order.
    outline: Vec<Functor>,
    /// How often each has been interpreted, and its clause.
    known: FxHashMap<Vec<Functor>, (u8, Option<Rc<Clause>>)>,
}

/// Runs no goal inline, so that errors and the tracer see the calls that the interpreter makes.
struct CallsOnly<'a>(&'a mut Database);

impl Linker for CallsOnly<'_> {
    fn rewriter(&self) -> Rewriter {
        |_, _, body| body
    }

    fn callee(&mut self, module: Atom, functor: Functor) -> Callee {
        Callee::Own(self.0.predicate_id(module, functor))
    }
}

impl<W> Machine<W> {
    #[inline(never)]
    pub(super) fn call_body(&mut self, body: Cell, module: Atom) -> Next {
        self.bodies.outline.clear();
        self.bodies.outline.push(Functor::new(module, 0));
        if self.spread(body, 0).is_some() {
            match self.bodies.known.get_mut(&self.bodies.outline) {
                Some((_, Some(clause))) if clause.code.get() != FAIL => {
                    return Ok(clause.code.get());
                }
                Some((_, Some(clause))) => return Err(Exit::CompileBody(clause.clone())),
                Some((calls @ ..INTERPRETED_CALLS, _)) => *calls += 1,
                _ => self.note_outline(body, module)?,
            }
        }
        let body = prepare_body(&mut self.heap, body)?;
        Ok(self.interpret(body, module))
    }

    /// Extends the outline, and puts the goals' arguments in the registers from `first`. Returns the
    /// next register, unless the body must be interpreted.
    fn spread(&mut self, body: Cell, first: usize) -> Option<usize> {
        let functor = self.heap.functor(body).filter(|functor| functor.name() != atoms::COLON)?;
        self.bodies.outline.push(functor);
        if is_control(functor) {
            (self.bodies.outline.len() < MAX_LENGTH).then_some(())?;
            let next = self.spread(self.heap.argument(body, 0), first)?;
            return self.spread(self.heap.argument(body, 1), next);
        }
        let registers =
            self.registers[..MAX_PREDICATE_ARITY].get_mut(first..first + functor.arity())?;
        for (register, slot) in registers.iter_mut().zip(self.heap.slots(body)) {
            *register = self.heap.cells[slot];
        }
        Some(first + functor.arity())
    }

    /// Starts to count the calls of a new outline, or gives a known one its clause.
    #[cold]
    fn note_outline(&mut self, body: Cell, module: Atom) -> Fallible<()> {
        let Machine { bodies: Bodies { outline, known }, heap, database, .. } = self;
        let mut clause = None;
        if known.contains_key(outline) {
            let mut variables = Vec::new();
            let parts = [Cell::atom(module), generalise(heap, body, &mut variables)];
            let parts = [heap.term("$body", &variables), heap.compound(atoms::COLON, &parts)];
            let rule = heap.compound(atoms::NECK, &parts);
            clause = Some(database.add(heap, atoms::SYSTEM, rule, End::Back, Origin::Asserted)?);
        } else if known.len() == MAX_OUTLINES {
            known
                .drain()
                .filter_map(|(_, (_, clause))| clause)
                .for_each(|old| database.erase(&old));
        }
        known.insert(outline.clone(), (1, clause));
        Ok(())
    }

    pub(super) fn compile_body(&mut self, clause: &Rc<Clause>) -> Address {
        let linker = &mut CallsOnly(&mut self.database);
        let compiled = compile_clause(&mut self.heap, &clause.term, clause.module, linker);
        self.code.install_clause(clause, compiled)
    }
}

/// A copy of a body in which each argument of a goal is a new variable.
fn generalise(heap: &mut Heap, body: Cell, variables: &mut Vec<Cell>) -> Cell {
    let Some(functor) = heap.functor(body).filter(|_| body.is_compound()) else { return body };
    if is_control(functor) {
        let parts = [0, 1].map(|index| generalise(heap, heap.argument(body, index), variables));
        return heap.compound(functor.name(), &parts);
    }
    let goal = heap.skeleton(functor);
    variables.extend(heap.arguments(goal));
    goal
}
