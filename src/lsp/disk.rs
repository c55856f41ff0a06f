//! The files behind the documents.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use lsp_types::Url;
use walkdir::{DirEntry, WalkDir};

use crate::host::{Entry, File, Folder, Host, Mode, System};

/// A search gives up after this many names, since a whole home folder can be the workspace.
const MOST_ENTRIES: usize = 20_000;

/// The host of an analysis. It changes nothing, and opens no device or pipe: that could wait for
/// ever, or take the client's messages from standard input.
pub struct ReadOnly {
    /// Where relative names start from.
    pub folder: PathBuf,
}

impl Host for ReadOnly {
    fn now(&self) -> Duration {
        System.now()
    }

    fn stopwatch(&self) -> Duration {
        System.stopwatch()
    }

    fn folder(&self, which: Folder) -> Option<PathBuf> {
        if which == Folder::Current { Some(self.folder.clone()) } else { System.folder(which) }
    }

    fn open(&self, path: &Path, mode: Mode) -> io::Result<Box<dyn File>> {
        if mode != Mode::Read || !self.inspect(path)?.is_file {
            let reason = "While a program is edited, only ordinary files are read";
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, reason));
        }
        System.open(&self.folder.join(path), mode)
    }

    fn inspect(&self, path: &Path) -> io::Result<Entry> {
        System.inspect(&self.folder.join(path))
    }

    fn allows(&self, path: &Path, mode: Mode) -> bool {
        self.open(path, mode).is_ok()
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        System.resolve(&self.folder.join(path))
    }
}

/// The one name of a document's file, as the loader knows it. The file need not exist. A document
/// that is no file, such as one never saved, gets a name that no other has.
pub fn path_of(uri: &Url) -> PathBuf {
    let Some(path) = uri.to_file_path().ok().filter(|_| uri.scheme() == "file") else {
        let folder = System.resolve(&std::env::temp_dir()).unwrap_or_default();
        return folder.join(uri.as_str().replace(|next: char| !next.is_alphanumeric(), "-"));
    };
    let from_folder = || Some(System.resolve(path.parent()?).ok()?.join(path.file_name()?));
    System.resolve(&path).ok().or_else(from_folder).unwrap_or(path)
}

/// The ordinary files in a folder, to a depth.
pub fn files_in(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> {
    let is_shown = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !name.starts_with('.') && name != "node_modules"
    };
    let entries = WalkDir::new(folder).max_depth(depth).into_iter().filter_entry(is_shown);
    let files = entries.take(MOST_ENTRIES).flatten().filter(|entry| entry.file_type().is_file());
    files.map(DirEntry::into_path)
}

/// What tells that a file has changed.
pub type Stamp = Option<(Duration, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    System.inspect(path).ok().map(|entry| (entry.changed, entry.bytes))
}
