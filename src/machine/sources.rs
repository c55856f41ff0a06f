//! The texts that have been consulted, and places in them.

use std::path::PathBuf;

use crate::term::{Atom, Cell, Heap};

/// An index into `Machine::files`. Consulting a file again gives it a new one.
pub type FileId = u32;

pub struct SourceFile {
    /// What messages call it.
    pub name: String,
    /// Absolute. Text that was typed or is built in has none.
    pub path: Option<PathBuf>,
    /// Decoded, with `\n` line ends. Spans count bytes of this.
    pub text: String,
}

impl SourceFile {
    /// The line, from 1, that holds a byte offset.
    pub fn line_at(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
    }
}

/// Where a clause or directive starts. Reading again from there gives its spans.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Source {
    pub file: FileId,
    pub offset: u32,
}

impl Source {
    /// `source(File, Offset)`, which is how Prolog code passes it on.
    pub fn to_term(self, heap: &mut Heap) -> Cell {
        heap.term("source", &[Cell::count(self.file as usize), Cell::count(self.offset as usize)])
    }

    pub fn from_term(heap: &Heap, term: Cell) -> Option<Source> {
        let [file, offset] = heap.unwrap(term, Atom::new("source"))?;
        Some(Source { file: file.as_small()? as FileId, offset: offset.as_small()? as u32 })
    }
}
