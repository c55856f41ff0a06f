//! Terms: atoms, cells, numbers, the heap that holds them, and what can be done to them.
//!
//! A term is a [`Cell`]: one 64-bit word, whose lowest bits are a [`Tag`]. An atom or a small
//! integer fits in the word itself. Any other term points into the [`Heap`], which is one vector of
//! cells. A structure there is a header, with its name and arity, followed by its arguments. A list
//! cell is so common that it has a tag of its own, and needs no header. This is `f(X, [a], X)`:
//!
//! ```text
//! the term: Structure 1
//!
//! address   1       2            3        4            5     6
//! cell      f/3     Variable 2   List 5   Variable 2   a     []
//! ```
//!
//! A variable is a heap cell that points to itself, as cell 2 does. Binding it overwrites that cell
//! with the value. Other cells, such as cell 4, still point there, so a term must be *dereferenced*
//! before it is inspected: [`Heap::deref`] follows pointers to variables until it reaches a value or
//! an unbound variable.
//!
//! Backtracking must undo bindings. New cells are always added at the end of the heap, so those made
//! since a choice point are dropped by shortening the vector. A change to an older cell is noted,
//! with the old value, on the *trail*.
//!
//! Floats, big integers and strings are *boxes*: they look like structures whose arguments are small
//! integers, so copying and collecting need no special case. A term that must outlive backtracking,
//! such as a clause, is copied into a [`Record`], which has the same layout as the heap.

pub mod arithmetic;
mod atom;
mod boxes;
mod cell;
mod cycles;
mod dialect;
mod error;
mod heap;
mod number;
mod order;
mod pace;
mod record;
mod unify;
mod variables;
mod walk;

pub use atom::{Atom, atoms, free_atoms};
pub use cell::{Cell, Functor, Kind, Tag};
pub use cycles::Revisits;
pub use dialect::Dialect;
pub use error::{Error, Fallible, Stop, Wait};
pub use heap::{Heap, Trailed, deref_in, slots_in, top_key};
pub use number::{Number, as_size};
pub use pace::{Detour, Pace, Paced, require};
pub use record::{Attributes, Record};
pub use unify::OccursCheck;
