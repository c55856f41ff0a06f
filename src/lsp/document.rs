//! A text that the client has open.

use std::cell::OnceCell;
use std::path::PathBuf;

use lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Url};

use super::disk::path_of;
use super::loaders::Names;
use super::positions::{Encoding, Lines};

pub struct Document {
    pub uri: Url,
    pub path: PathBuf,
    pub version: i32,
    /// Exactly as the client has it.
    pub text: String,
    names: OnceCell<Names>,
}

impl Document {
    pub fn new(TextDocumentItem { uri, version, text, .. }: TextDocumentItem) -> Document {
        Document { path: path_of(&uri), uri, version, text, names: OnceCell::new() }
    }

    pub fn change(&mut self, change: TextDocumentContentChangeEvent, encoding: Encoding) {
        self.names.take();
        let Some(range) = change.range else { return self.text = change.text };
        let lines = Lines::of(&self.text, encoding);
        let [start, end] = [range.start, range.end].map(|at| lines.offset(&self.text, at));
        self.text.replace_range(start.min(end)..start.max(end), &change.text);
    }

    pub fn names(&self) -> &Names {
        self.names.get_or_init(|| Names::of(&self.text))
    }

    /// The text as a file, with a byte-order mark so that its encoding is not guessed.
    pub fn bytes(&self) -> Vec<u8> {
        format!("\u{feff}{}", self.text).into()
    }
}
