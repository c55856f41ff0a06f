//! Streams as built-ins meet them: as terms, and with failures as Prolog errors.

use std::io;

use crate::streams::{Direction, StreamId, USER_ERROR, cause};
use crate::term::{Atom, Cell, Error, Fallible, atoms};
use crate::world::Machine;

impl Machine {
    pub fn stream_handle(&mut self, id: StreamId) -> Cell {
        self.heap.compound(atoms::STREAM, &[Cell::count(id)])
    }

    /// What errors call a stream: the console's go by their aliases.
    pub fn stream_culprit(&mut self, id: StreamId) -> Cell {
        match id {
            ..=USER_ERROR => Cell::atom(self.world.streams.aliases[id].0),
            _ => self.stream_handle(id),
        }
    }

    /// The open stream that a handle or an alias stands for.
    pub fn any_stream(&self, term: Cell) -> Fallible<StreamId> {
        let streams = &self.world.streams;
        let found = if let Some(alias) = term.as_atom() {
            streams.aliased(alias).or_else(|| match alias.text() {
                "current_input" => Some(streams.input),
                "current_output" => Some(streams.output),
                _ => None,
            })
        } else if let Some([id]) = self.heap.unwrap(term, atoms::STREAM) {
            id.as_small().map(|id| id as StreamId).filter(|id| streams.is_open(*id))
        } else if term.is_variable() {
            return Err(Error::Instantiation);
        } else {
            return Err(Error::Domain("stream_or_alias", term));
        };
        found.ok_or(Error::Existence("stream", term))
    }

    /// As [`Machine::any_stream`], for a stream that must go one way. `None` is the current one.
    pub fn stream(&mut self, term: Option<Cell>, direction: Direction) -> Fallible<StreamId> {
        let is_input = direction == Direction::Input;
        let Some(term) = term else {
            return Ok(if is_input { self.world.streams.input } else { self.world.streams.output });
        };
        let id = match term.as_atom() {
            Some(atoms::USER) => self.world.streams.aliases[usize::from(!is_input)].1,
            _ => self.any_stream(term)?,
        };
        match self.world.streams.get(id).direction() == direction {
            true => Ok(id),
            false => Err(Error::Permission(direction.name(), "stream", term)),
        }
    }

    pub fn write_to(&mut self, id: StreamId, text: &str) -> Fallible<()> {
        self.world.streams.put(id, text).map_err(|error| self.stream_error("write", id, error))
    }

    pub fn flush_stream(&mut self, id: StreamId) -> Fallible<()> {
        self.world.streams.flush(id).map_err(|error| self.stream_error("write", id, error))
    }

    /// `io_error(Action, Stream)`, unless the failure ends the query or is a lack of memory.
    pub fn stream_error(&mut self, action: &str, id: StreamId, error: io::Error) -> Error {
        let cause = cause(&error);
        match Error::from(error) {
            error @ (Error::Stop(_) | Error::Wait(_) | Error::Resource("memory")) => error,
            _ => {
                let parts = [Cell::named(action), self.stream_culprit(id)];
                self.error_because("io_error", &parts, &cause)
            }
        }
    }

    /// The error for a file that the system would not let `action` be done to.
    pub fn file_error(&mut self, action: &str, kind: &str, file: Cell, error: &io::Error) -> Error {
        use io::ErrorKind::*;
        let parts = [Cell::named(action), Cell::named(kind), file];
        match error.kind() {
            NotFound | NotADirectory | IsADirectory | AlreadyExists => {
                self.error_because("existence_error", &parts[1..], &cause(error))
            }
            _ => self.error_because("permission_error", &parts, &cause(error)),
        }
    }

    pub(super) fn error_because(&mut self, name: &str, parts: &[Cell], cause: &str) -> Error {
        Error::Because(self.heap.term(name, parts), Atom::new(cause))
    }
}
