//! The texts that have been consulted, and places in them.

mod decoding;

use std::io;
use std::path::{Path, PathBuf};

pub use decoding::{Decoded, decode, decode_verbatim, encode, read_text};

use crate::host::Host;
use crate::term::{Atom, Cell, Heap};

/// An index into `World::files`. Consulting a file again gives it a new one.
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
    /// Reads a program, and names its encoding if that is a guess. A `#!` line becomes a comment.
    pub fn read(host: &dyn Host, path: &Path) -> io::Result<(SourceFile, Option<&'static str>)> {
        let decoded = read_text(host, path)?;
        let (guess, mut text) = (decoded.guess(), decoded.text);
        if text.starts_with("#!") {
            text.replace_range(..1, "%");
        }
        let absolute = host.resolve(path).unwrap_or_else(|_| path.into());
        Ok((SourceFile { name: path.display().to_string(), path: Some(absolute), text }, guess))
    }

    /// The line, from 1, that holds a byte offset.
    pub fn line_at(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
    }
}

/// The paths that a name such as `a3` may mean, best first.
pub fn source_candidates(name: &str, folder: &Path) -> [PathBuf; 3] {
    [".pl", ".prolog", ""].map(|extension| folder.join(format!("{name}{extension}")))
}

/// The file that a name such as `a3` means in a folder.
pub fn find_source(host: &dyn Host, name: &str, folder: &Path) -> Option<PathBuf> {
    source_candidates(name, folder)
        .into_iter()
        .find(|path| host.inspect(path).is_ok_and(|entry| entry.is_file))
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

    /// As [`Source::to_term`], or `none` for what was not read from a file.
    pub fn optional_term(source: Option<Source>, heap: &mut Heap) -> Cell {
        source.map_or(Cell::named("none"), |source| source.to_term(heap))
    }

    pub fn from_term(heap: &Heap, term: Cell) -> Option<Source> {
        let [file, offset] = heap.unwrap(term, Atom::new("source"))?;
        Some(Source { file: file.as_small()? as FileId, offset: offset.as_small()? as u32 })
    }
}
