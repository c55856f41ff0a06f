//! What the machine and the loader have to tell the user. Wording it is up to `diagnostics`.

use std::any::Any;

use super::Machine;
use crate::source::FileId;
use crate::syntax::{Span, SyntaxError, Tree};
use crate::term::Cell;

pub enum Event<'a> {
    /// A text is about to be read.
    Opened { file: FileId },
    /// The text at `clause` could not be read, and was skipped.
    SyntaxError { file: FileId, error: SyntaxError, clause: Span },
    /// A clause or directive was read, and is about to be added or run.
    ClauseRead { file: FileId, tree: &'a Tree },
    /// The argument of `'$report'/1`.
    Message(Cell),
}

pub trait Reporter: Any {
    /// After a syntax error it may return where reading should go on, which must be past the
    /// clause's start. Otherwise reading goes on at the clause's end.
    fn report(&self, machine: &mut Machine, event: Event) -> Option<usize>;
}
