//! What a program that is being marked may do outside the machine.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Change, Entry, File, Folder, Host, Mode, System};

/// Nothing can be changed, the environment is empty, and only some files can be read.
pub struct Sandbox {
    readable: Vec<PathBuf>,
}

impl Sandbox {
    /// Each path is a file, or a folder with all that it holds. A path that is itself a link
    /// stands for its target.
    pub fn new(readable: impl IntoIterator<Item = impl AsRef<Path>>) -> Sandbox {
        let resolved = readable.into_iter().filter_map(|path| path.as_ref().canonicalize().ok());
        Sandbox { readable: resolved.collect() }
    }

    fn can_read(&self, path: &Path) -> bool {
        let Ok(path) = std::path::absolute(path) else { return false };
        let is_inside = |real: &Path| self.readable.iter().any(|root| real.starts_with(root));
        // Each step is resolved, so that neither a link nor `..` can visit a folder outside and
        // so tell whether it exists. Only the folders that lead to a root may be passed through.
        let mut real = PathBuf::new();
        for component in path.components() {
            real.push(component);
            match real.canonicalize() {
                Ok(resolved) => real = resolved,
                Err(_) => return !real.is_symlink() && real.parent().is_some_and(is_inside),
            }
            if !is_inside(&real) && !self.readable.iter().any(|root| root.starts_with(&real)) {
                return false;
            }
        }
        is_inside(&real)
    }

    fn permit(&self, path: &Path, mode: Mode) -> io::Result<()> {
        let reason = match mode {
            Mode::Read if self.can_read(path) => return Ok(()),
            Mode::Read => "A program that is being marked can read only its own files",
            _ => "A program that is being marked cannot write",
        };
        Err(io::Error::new(io::ErrorKind::PermissionDenied, reason))
    }
}

impl Host for Sandbox {
    fn now(&self) -> Duration {
        System.now()
    }

    fn cpu_time(&self) -> Duration {
        System.cpu_time()
    }

    fn stopwatch(&self) -> Duration {
        System.stopwatch()
    }

    fn sleep(&self, time: Duration) -> bool {
        System.sleep(time)
    }

    fn entropy(&self) -> u64 {
        System.entropy()
    }

    fn folder(&self, which: Folder) -> Option<PathBuf> {
        System.folder(which).filter(|_| which == Folder::Current)
    }

    fn open(&self, path: &Path, mode: Mode) -> io::Result<Box<dyn File>> {
        self.permit(path, mode).and_then(|()| System.open(path, mode))
    }

    fn inspect(&self, path: &Path) -> io::Result<Entry> {
        self.permit(path, Mode::Read).and_then(|()| System.inspect(path))
    }

    fn allows(&self, path: &Path, mode: Mode) -> bool {
        self.permit(path, mode).is_ok() && System.allows(path, mode)
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        self.permit(path, Mode::Read).and_then(|()| System.resolve(path))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        self.permit(folder, Mode::Read).and_then(|()| System.list(folder))
    }

    fn change(&self, path: &Path, change: Change) -> io::Result<()> {
        let mode = if matches!(change, Change::Enter) { Mode::Read } else { Mode::Write };
        self.permit(path, mode).and_then(|()| System.change(path, change))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::Sandbox;

    #[test]
    fn only_a_submissions_own_files_can_be_read_or_probed() {
        let class = tempfile::tempdir().unwrap();
        let path = |name: &str| class.path().join(name);
        for folder in ["ann", "ann/data", "anna"] {
            fs::create_dir(path(folder)).unwrap();
            fs::write(path(folder).join("a.pl"), "").unwrap();
        }
        symlink(path("anna/a.pl"), path("ann/borrowed.pl")).unwrap();
        symlink(path("anna/missing.pl"), path("ann/dangling.pl")).unwrap();
        symlink(path("ann/data"), path("ann/shortcut")).unwrap();

        let sandbox = Sandbox::new([path("ann")]);
        for own in ["ann", "ann/a.pl", "ann/missing.pl", "ann/data/../a.pl", "ann/shortcut/a.pl"] {
            assert!(sandbox.can_read(&path(own)), "{own}");
        }
        let links = ["ann/borrowed.pl", "ann/dangling.pl"];
        let detours = ["ann/../anna/a.pl", "anna/../ann/a.pl", "nobody/../ann/a.pl"];
        for other in ["", "anna/a.pl", "missing.pl"].into_iter().chain(links).chain(detours) {
            assert!(!sandbox.can_read(&path(other)), "{other}");
        }
    }
}
