//! The host that is the computer itself.

use std::fs::{self, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant, UNIX_EPOCH};

use cpu_time::ProcessTime;
use faccess::PathExt;
use jiff::tz::TimeZone;

use super::cancellable::Cancellable;
use super::{Change, Entry, File, Folder, Host, Mode};

static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);
pub(super) static INTERRUPT: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub struct System;

impl Host for System {
    fn now(&self) -> Duration {
        UNIX_EPOCH.elapsed().unwrap_or_default()
    }

    fn cpu_time(&self) -> Duration {
        ProcessTime::try_now().map(|time| time.as_duration()).unwrap_or_default()
    }

    fn stopwatch(&self) -> Duration {
        STARTED.elapsed()
    }

    fn sleep(&self, time: Duration) -> bool {
        std::thread::sleep(time);
        true
    }

    fn run_aside(&self, work: Box<dyn FnOnce() + Send>) {
        _ = std::thread::Builder::new().spawn(work);
    }

    fn time_zone(&self) -> TimeZone {
        TimeZone::system()
    }

    fn entropy(&self) -> u64 {
        rand::random()
    }

    fn interrupt(&self) -> Arc<AtomicBool> {
        INTERRUPT.clone()
    }

    fn variable(&self, name: &str) -> Option<String> {
        Some(std::env::var_os(name)?.to_string_lossy().into())
    }

    fn folder(&self, which: Folder) -> Option<PathBuf> {
        match which {
            Folder::Current => std::env::current_dir().ok(),
            Folder::Home => std::env::home_dir(),
            Folder::Temporary => Some(std::env::temp_dir()),
        }
    }

    fn open(&self, path: &Path, mode: Mode) -> io::Result<Box<dyn File>> {
        let mut how = OpenOptions::new();
        match mode {
            Mode::Read => how.read(true),
            Mode::Write => how.write(true).create(true).truncate(true),
            Mode::Append => how.append(true).create(true),
            Mode::Update => how.write(true).create(true),
        };
        if path.is_dir() {
            return Err(io::Error::new(io::ErrorKind::IsADirectory, "Is a directory"));
        }
        let file = how.open(path)?;
        // Windows has no metadata for a device such as `NUL`.
        let is_file = file.metadata().is_ok_and(|found| found.is_file());
        Ok(if is_file { Box::new(file) } else { Box::new(Cancellable(file)) })
    }

    fn inspect(&self, path: &Path) -> io::Result<Entry> {
        let found = fs::metadata(path)?;
        Ok(Entry {
            is_file: found.is_file(),
            is_folder: found.is_dir(),
            is_executable: path.executable(),
            bytes: found.len(),
            changed: found.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default(),
        })
    }

    fn allows(&self, path: &Path, mode: Mode) -> bool {
        if mode == Mode::Read {
            return path.readable();
        }
        let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
        match path.exists() {
            true => path.writable(),
            false => folder.is_dir() && folder.writable(),
        }
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        dunce::canonicalize(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into())).collect()
    }

    fn change(&self, path: &Path, change: Change) -> io::Result<()> {
        match change {
            Change::Delete => fs::remove_file(path),
            Change::RenameTo(new) => fs::rename(path, new),
            Change::MakeFolder => fs::create_dir(path),
            Change::DeleteFolder => fs::remove_dir(path),
            Change::Enter => std::env::set_current_dir(path),
        }
    }
}
