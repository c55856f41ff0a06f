//! All that a program can learn of, or do to, what lies outside the machine: the clock, files,
//! randomness and the environment.

#[cfg(not(target_family = "wasm"))]
mod cancellable;
mod sandbox;
#[cfg(not(target_family = "wasm"))]
mod system;

use std::io::{self, Read, Seek, Write};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

#[cfg(feature = "cli")]
pub use cancellable::Cancellable;
use jiff::tz::TimeZone;
pub use sandbox::Sandbox;
#[cfg(not(target_family = "wasm"))]
pub use system::System;

/// The error of a read or write that was waiting when the [`Host::interrupt`] flag was set. It is not
/// `Interrupted`, because the standard library answers that by trying again.
pub const CANCELLED: io::ErrorKind = io::ErrorKind::ConnectionAborted;

/// The defaults describe a host that has nothing: its clock stands still and it has no files.
pub trait Host {
    /// The time since 1970.
    fn now(&self) -> Duration {
        Duration::ZERO
    }

    /// The processor time that has been used.
    fn cpu_time(&self) -> Duration {
        self.stopwatch()
    }

    /// The clock that time limits count on. It never goes back.
    fn stopwatch(&self) -> Duration {
        self.now()
    }

    /// Waits, and tells whether it could.
    fn sleep(&self, _time: Duration) -> bool {
        false
    }

    /// Runs long work on another thread, if there can be one.
    fn run_aside(&self, work: Box<dyn FnOnce() + Send>) {
        work();
    }

    fn time_zone(&self) -> TimeZone {
        TimeZone::UTC
    }

    /// A seed for random choices, different each time if the host can manage that.
    fn entropy(&self) -> u64 {
        0
    }

    /// A flag that is set from outside to stop the running query, as Ctrl-C does.
    fn interrupt(&self) -> Arc<AtomicBool> {
        Arc::default()
    }

    /// The value of an environment variable.
    fn variable(&self, _name: &str) -> Option<String> {
        None
    }

    fn folder(&self, _which: Folder) -> Option<PathBuf> {
        None
    }

    /// Opens a file, and never a folder.
    fn open(&self, _path: &Path, _mode: Mode) -> io::Result<Box<dyn File>> {
        Err(no_files())
    }

    fn inspect(&self, _path: &Path) -> io::Result<Entry> {
        Err(no_files())
    }

    /// Whether [`Host::open`] would succeed. Nothing is changed.
    fn allows(&self, _path: &Path, _mode: Mode) -> bool {
        false
    }

    /// The one absolute name of something that exists, with links followed.
    fn resolve(&self, _path: &Path) -> io::Result<PathBuf> {
        Err(no_files())
    }

    /// The names in a folder.
    fn list(&self, _folder: &Path) -> io::Result<Vec<String>> {
        Err(no_files())
    }

    fn change(&self, _path: &Path, _change: Change) -> io::Result<()> {
        Err(no_files())
    }
}

/// The host that has nothing.
#[cfg_attr(not(any(test, target_family = "wasm")), allow(dead_code))]
pub struct Bare;

impl Host for Bare {}

/// A path as programs and messages show it. It has `/` on Windows too, as in SWI-Prolog, so that it
/// can be pasted between quotes and a transcript holds on every system.
pub fn shown(path: impl AsRef<Path>) -> String {
    let text = path.as_ref().to_string_lossy();
    // With this prefix, Windows does not take `/` for a separator.
    if text.starts_with(r"\\?\") { text.into() } else { text.replace(MAIN_SEPARATOR, "/") }
}

fn no_files() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "There are no files here")
}

pub trait File: Read + Write + Seek {}

impl<T: Read + Write + Seek> File for T {}

/// The modes of `open/3`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Read,
    Write,
    Append,
    Update,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Folder {
    /// Where relative names start from.
    Current,
    Home,
    Temporary,
}

/// What a name in a folder stands for. A device or a pipe is neither a file nor a folder.
pub struct Entry {
    pub is_file: bool,
    pub is_folder: bool,
    pub is_executable: bool,
    pub bytes: u64,
    /// When it was last changed, since 1970.
    pub changed: Duration,
}

#[derive(Clone, Copy)]
pub enum Change<'a> {
    Delete,
    RenameTo(&'a Path),
    MakeFolder,
    DeleteFolder,
    /// Makes a folder the current one.
    Enter,
}
