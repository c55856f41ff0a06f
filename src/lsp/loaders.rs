//! Finds the files that may load a file. Only an analysis of one can tell whether it does.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::disk::{Stamp, files_in, stamp};
use crate::host::System;
use crate::source::{read_text, source_candidates};
use crate::syntax::{Lexer, TokenKind};
use crate::term::{Dialect, atoms};
use crate::transcript::FileKind;

/// A larger file is taken to hold only data.
const MOST_BYTES: u64 = 1 << 20;

/// All in a text that could be the name of a file: its atoms, its strings, and paths such as `lib/a`.
#[derive(Default)]
pub struct Names(BTreeSet<String>);

impl Names {
    pub fn of(text: &str) -> Names {
        let (mut names, mut path) = (BTreeSet::new(), String::new());
        for token in Lexer::new(text, 0, Dialect::Swi) {
            let part = match &token.kind {
                TokenKind::Name(name) | TokenKind::QuotedName(name) => name.text(),
                TokenKind::Text(_, string) => string,
                _ => "",
            };
            let goes_on = token.kind == TokenKind::Name(atoms::SLASH) || path.ends_with('/');
            if part.is_empty() || !goes_on {
                path.clear();
            }
            path.push_str(part);
            if !text[token.span.end..].starts_with('(') {
                names.insert(path.clone());
            }
        }
        Names(names)
    }

    /// Whether one of them means a file, when it is looked for in these folders.
    pub fn include(&self, file: &Path, folders: &[&Path]) -> bool {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let paths = |name| folders.iter().flat_map(move |folder| source_candidates(name, folder));
        (self.0.iter().filter(|name| name.contains(&*stem)))
            .flat_map(|name| paths(name))
            .any(|path| path_clean::clean(path) == file)
    }
}

/// The Prolog files on disk that have been looked at.
#[derive(Default)]
pub struct Survey {
    pub files: BTreeMap<PathBuf, (Stamp, Names)>,
    /// The folders that need not be searched again.
    searched: BTreeSet<PathBuf>,
}

impl Survey {
    pub fn forget(&mut self) {
        self.searched.clear();
    }

    /// Looks at the files in a folder, to this depth.
    pub fn search(&mut self, folder: &Path, depth: usize) {
        if !self.searched.insert(folder.into()) {
            return;
        }
        self.files.retain(|path, (then, _)| stamp(path) == *then);
        for path in
            files_in(folder, depth).filter(|path| FileKind::of(path) == Some(FileKind::Prolog))
        {
            self.files.entry(path).or_insert_with_key(|path| {
                let now = stamp(path);
                let is_small = now.is_some_and(|(_, bytes)| bytes <= MOST_BYTES);
                let read = is_small.then(|| read_text(&System, path).ok()).flatten();
                (now, read.map(|read| Names::of(&read.text)).unwrap_or_default())
            });
        }
    }
}
