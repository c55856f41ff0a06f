//! Turns a clause into instructions, and a predicate's clauses into the code that picks one.
//!
//! `goals` reads the body, `emit` and `branches` walk it, `terms` and `expressions` handle its data,
//! and `registers` decides where each variable lives.

mod body;
mod branches;
mod emit;
mod expressions;
mod goals;
mod guards;
mod instruction;
mod registers;
mod select;
mod terms;

pub use body::{is_control, prepare_body};
pub use goals::{Action, Goal, Test};
pub use guards::{Commits, Guard, foresee, foresee_arguments};
pub use instruction::*;
pub use registers::Set;
pub use select::{Candidate, MAX_LOOK_ALIKES, MAX_POSITION, selection_code};

use std::rc::Rc;

use crate::term::{Atom, Cell, Functor, Heap, Record, atoms};

/// The compiler recurses, so a deeper or larger clause is interpreted instead.
const MAX_DEPTH: usize = 300;
const MAX_CELLS: usize = 20_000;

/// What a goal's name stands for in a module.
#[derive(Clone, Copy)]
pub enum Callee {
    /// A built-in written in Rust, which runs without a call.
    Builtin(u16),
    /// A predicate that the system provides.
    Library(PredicateId),
    /// A predicate that the program defines, or may define later.
    Own(PredicateId),
}

/// Given a clause's head and body, returns a body that means the same and is quicker.
pub type Rewriter = fn(&mut Heap, Cell, Vec<Goal>) -> Vec<Goal>;

pub trait Linker {
    fn rewriter(&self) -> Rewriter;
    fn callee(&mut self, module: Atom, functor: Functor) -> Callee;
}

/// The start of one goal's code. Errors are traced back through sites, and woken goals run at them.
#[derive(Clone, Debug)]
pub struct Site {
    pub offset: Address,
    /// Where the goal stands in the clause's record; see [`Record::path_to`].
    pub goal: Option<u32>,
    pub variables: Live,
}

/// The variables that are still needed: each one's slot in the clause's record, and its register.
pub type Live = Rc<[(u32, Register)]>;

/// What the frame that is popped at an offset holds. A frame itself records nothing of this.
#[derive(Clone, Copy)]
pub struct FrameShape {
    pub offset: Address,
    pub count: u8,
    /// The places of the terms that are the marks of cuts.
    pub marks: Set,
}

pub struct Compiled {
    /// Labels count from the first instruction, except [`FAIL`].
    pub instructions: Vec<Instruction>,
    pub sites: Vec<Site>,
    pub frames: Vec<FrameShape>,
}

/// Whether the module is part of the system. Only such a module sees names that start with `$`.
pub fn is_system_module(module: Atom) -> bool {
    module != atoms::USER && module.text().starts_with('$')
}

/// Compiles a stored fact or rule whose body runs in `module`.
pub fn compile_clause(
    heap: &mut Heap,
    clause: &Record,
    module: Atom,
    linker: &mut dyn Linker,
) -> Compiled {
    let base = heap.top();
    let compiled =
        (clause.cells().len() <= MAX_CELLS).then(|| heap.load(clause)).and_then(|term| {
            is_shallow(heap, term).then_some(())?;
            let rule = heap.unwrap::<2>(term, atoms::NECK);
            let head = rule.map_or(term, |[head, _]| head);
            let mut body = goals::separate_repeats(heap, head, base, linker);
            if rule.is_some() {
                let goals = goals::read_body(heap, term.address() + 2, module, linker);
                body.extend(linker.rewriter()(heap, head, goals));
            }
            emit::emit_clause(heap, base, head, &body)
        });
    heap.cells.truncate(base);
    compiled.unwrap_or_else(|| Compiled {
        instructions: vec![Instruction::Leave(Service::InterpretClause)],
        sites: Vec::new(),
        frames: Vec::new(),
    })
}

fn is_shallow(heap: &Heap, term: Cell) -> bool {
    let mut pending = vec![(term, 0)];
    // Shared subterms make a record larger as a tree than it is in memory.
    for _ in 0..MAX_CELLS {
        let Some((term, depth)) = pending.pop() else { return true };
        if depth > MAX_DEPTH {
            break;
        }
        pending.extend(heap.arguments(term).map(|argument| (argument, depth + 1)));
    }
    false
}
