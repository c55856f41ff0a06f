//! Terms: atoms, cells, numbers, the heap that holds them, and what can be done to them.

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
mod record;
mod unify;
mod walk;

pub use atom::{Atom, atoms};
pub use cell::{Cell, Functor, Kind, Tag};
pub use dialect::Dialect;
pub use error::{Error, Fallible, Stop};
pub use heap::{Heap, Trailed, deref_in, slots_in};
pub use number::Number;
pub use record::{Attributes, Record};
