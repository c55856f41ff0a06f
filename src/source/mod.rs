//! The texts that have been consulted, and places in them.

mod decoder;
mod decoding;
mod place;
mod written;

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use decoder::Decoder;
pub use decoding::{
    Decoded, decode, decode_verbatim, encode, encode_utf16, encoding_of, read_bytes, read_text,
};
pub use place::{Place, brief, column, line_around, starts_line};
pub use written::{Parsed, Written};

use crate::host::Host;
use crate::syntax::Syntax;
use crate::term::{Atom, Cell, Heap};

/// An index into `World::files`. Consulting a file again gives it a new one.
pub type FileId = u32;

/// The content of a file, whether or not it has been saved.
#[derive(Clone)]
pub struct Text {
    /// Its path, as messages are to show it.
    pub name: String,
    pub bytes: Vec<u8>,
}

pub struct SourceFile {
    /// What messages call it.
    pub name: String,
    /// Absolute. Text that was typed or is built in has none.
    pub path: Option<PathBuf>,
    /// Decoded, with `\n` line ends. Spans count bytes of this.
    pub text: String,
    /// In the order of the text. A directive that changes how clauses are read starts a new one.
    readings: RefCell<Vec<Rc<Reading>>>,
}

/// How the loader read a stretch of a text.
pub struct Reading {
    start: usize,
    pub module: Atom,
    pub syntax: Syntax,
}

impl SourceFile {
    pub fn new(name: impl Into<String>, path: Option<PathBuf>, text: String) -> SourceFile {
        SourceFile { name: name.into(), path, text, readings: RefCell::default() }
    }

    /// Text that was typed. It has no name, so messages give no file for it.
    pub fn typed(text: &str) -> Rc<SourceFile> {
        Rc::new(SourceFile::new("", None, text.into()))
    }

    /// Records how the clause at `start` is read, for [`Parsed::again`].
    pub fn note_reading(&self, start: usize, module: Atom, syntax: &Syntax) {
        let mut readings = self.readings.borrow_mut();
        if readings.last().is_none_or(|last| last.module != module || last.syntax != *syntax) {
            readings.push(Rc::new(Reading { start, module, syntax: syntax.clone() }));
        }
    }

    pub fn reading_at(&self, offset: usize) -> Option<Rc<Reading>> {
        let readings = self.readings.borrow();
        readings[..readings.partition_point(|reading| reading.start <= offset)].last().cloned()
    }

    /// Decodes a program, and names its encoding if that is a guess. A `#!` line becomes a comment.
    pub fn decode(file: &Text, path: &Path) -> io::Result<(SourceFile, Option<&'static str>)> {
        let decoded = decode(&file.bytes)?;
        let (guess, mut text) = (decoded.guess(), decoded.text);
        if text.starts_with("#!") {
            text.replace_range(..1, "%");
        }
        Ok((SourceFile::new(&file.name, Some(path.into()), text), guess))
    }

    /// Both count from 1, and the column counts characters.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[line_around(&self.text, offset).start..offset];
        (self.line_at(offset), before.chars().count() + 1)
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
    /// The clause as it was written. `files` is `World::files`.
    pub fn read(self, files: &[Rc<SourceFile>]) -> Option<Parsed> {
        Parsed::again(files.get(self.file as usize)?, self.offset as usize)
    }

    /// The clause's head, or just its start if it could not be read.
    pub fn place(self, files: &[Rc<SourceFile>]) -> Option<Place> {
        let start = Place::character(files.get(self.file as usize)?, self.offset as usize);
        let head = |clause: Parsed| clause.root().head().unwrap_or(clause.root()).place();
        Some(self.read(files).map_or(start, head))
    }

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
