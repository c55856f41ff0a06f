//! The ways in which a step can go wrong. The machine turns these into `error/2` terms.

use super::{Atom, Cell, Functor};

pub type Fallible<T> = Result<T, Error>;

#[derive(Debug)]
pub enum Error {
    Instantiation,
    /// The expected type, and the culprit.
    Type(&'static str, Cell),
    Domain(&'static str, Cell),
    Existence(&'static str, Cell),
    /// The action, the kind of object, and the culprit.
    Permission(&'static str, &'static str, Cell),
    Representation(&'static str),
    Evaluation(&'static str),
    Resource(&'static str),
    /// An error of this arithmetic function, which the context then names.
    InFunction(Functor, Box<Error>),
    /// Any other first argument of `error/2`.
    Formal(Cell),
    /// Likewise, with words for the cause, which go in the context.
    Because(Cell, Atom),
    /// A whole ball, thrown as it is.
    Ball(Cell),
    Stop(Stop),
    /// No fault at all: the step is to be tried again when the query is resumed.
    Wait(Wait),
}

/// Why a query hands control back before it has an answer.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Wait {
    /// It has run for a while, and can go on at once.
    Pause,
    /// A built-in needs input that has not come yet.
    Input,
}

/// Ends a query in a way that `catch/3` does not see.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Stop {
    Halt(i32),
    Abort,
    Interrupt,
    TimeLimit,
}
