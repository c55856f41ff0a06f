//! The host of a program that is being marked.
//!
//! Its files are a tree in memory, which starts with the files that were put there. So no path can
//! lead to anything else, and what the program writes is gone with it. Its clock counts only the
//! program's own work and sleep, so a busy computer changes nothing.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use path_clean::PathClean;

use super::{Change, Entry, File, Folder, Host, Mode};

const TEMPORARY: &str = "/tmp";
/// The most that a program's files may hold, those that it has only read included.
const MAX_BYTES: usize = 64 << 20;
/// What a name costs of that.
const BYTES_FOR_A_NAME: usize = 4096;

type Contents = Rc<RefCell<Vec<u8>>>;

#[derive(Clone)]
enum SandboxItem {
    Folder,
    /// A file of the outer host that has not been opened yet.
    Original(PathBuf),
    File(Contents),
}

pub struct Sandbox {
    /// It has the clock, and the originals of files.
    outer: Rc<dyn Host>,
    items: RefCell<BTreeMap<PathBuf, SandboxItem>>,
    current: RefCell<PathBuf>,
    room: Rc<Cell<usize>>,
    /// The calendar's time when the stopwatch read zero.
    epoch: Duration,
    slept: Cell<Duration>,
}

impl Sandbox {
    /// A sandbox whose current folder has this absolute name, and is empty.
    pub fn new(outer: Rc<dyn Host>, current: &Path) -> Sandbox {
        let folders = current.ancestors().chain([Path::new(TEMPORARY)]);
        let mut items = BTreeMap::new();
        items.extend(folders.map(|folder| (folder.into(), SandboxItem::Folder)));
        Sandbox {
            items: RefCell::new(items),
            current: RefCell::new(current.into()),
            room: Rc::new(Cell::new(MAX_BYTES)),
            epoch: outer.now().saturating_sub(outer.cpu_time()),
            outer,
            slept: Cell::default(),
        }
    }

    /// Puts a copy of one of the outer host's files at `path`. It is read when it is first opened.
    pub fn put_copy(&self, path: &Path, original: &Path) {
        self.put(path, SandboxItem::Original(original.into()));
    }

    pub fn put_bytes(&self, path: &Path, bytes: Vec<u8>) {
        self.put(path, SandboxItem::File(Rc::new(RefCell::new(bytes))));
    }

    fn put(&self, path: &Path, item: SandboxItem) {
        let (path, mut items) = (self.absolute(path), self.items.borrow_mut());
        items.extend(path.ancestors().skip(1).map(|folder| (folder.into(), SandboxItem::Folder)));
        items.insert(path, item);
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        self.current.borrow().join(path).clean()
    }

    fn item(&self, path: &Path) -> io::Result<SandboxItem> {
        let item = self.items.borrow().get(&self.absolute(path)).cloned();
        item.ok_or_else(|| io::Error::new(ErrorKind::NotFound, "No such file or directory"))
    }

    fn is_folder(&self, path: &Path) -> bool {
        matches!(self.item(path), Ok(SandboxItem::Folder))
    }

    fn create(&self, path: &Path, item: SandboxItem) -> io::Result<()> {
        let path = self.absolute(path);
        if self.is_folder(&path) {
            return Err(ErrorKind::AlreadyExists.into());
        }
        path.parent().filter(|folder| self.is_folder(folder)).ok_or(ErrorKind::NotFound)?;
        if self.item(&path).is_err() {
            spend(&self.room, BYTES_FOR_A_NAME + path.as_os_str().len())?;
        }
        self.items.borrow_mut().insert(path, item);
        Ok(())
    }

    fn remove(&self, path: &Path) {
        if let Some(SandboxItem::File(contents)) =
            self.items.borrow_mut().remove(&self.absolute(path))
            && Rc::strong_count(&contents) == 1
        {
            self.room.set(self.room.get() + contents.borrow().len());
        }
    }
}

fn spend(room: &Cell<usize>, bytes: usize) -> io::Result<()> {
    room.set(room.get().checked_sub(bytes).ok_or(ErrorKind::StorageFull)?);
    Ok(())
}

impl Host for Sandbox {
    fn now(&self) -> Duration {
        self.epoch + self.stopwatch()
    }

    fn cpu_time(&self) -> Duration {
        self.outer.cpu_time()
    }

    fn stopwatch(&self) -> Duration {
        self.outer.cpu_time() + self.slept.get()
    }

    fn sleep(&self, time: Duration) -> bool {
        self.slept.set(self.slept.get() + time);
        true
    }

    fn folder(&self, which: Folder) -> Option<PathBuf> {
        match which {
            Folder::Current => Some(self.current.borrow().clone()),
            Folder::Temporary => Some(TEMPORARY.into()),
            Folder::Home => None,
        }
    }

    fn open(&self, path: &Path, mode: Mode) -> io::Result<Box<dyn File>> {
        let mut bytes = Vec::new();
        let contents = match self.item(path) {
            Ok(SandboxItem::Folder) => {
                return Err(io::Error::new(ErrorKind::IsADirectory, "Is a directory"));
            }
            Ok(SandboxItem::File(contents)) => contents,
            Ok(SandboxItem::Original(real)) => {
                self.outer
                    .open(&real, Mode::Read)?
                    .take(MAX_BYTES as u64)
                    .read_to_end(&mut bytes)?;
                spend(&self.room, bytes.len())?;
                Rc::new(RefCell::new(bytes))
            }
            Err(error) if mode == Mode::Read => return Err(error),
            Err(_) => Contents::default(),
        };
        self.create(path, SandboxItem::File(Rc::clone(&contents)))?;
        if mode == Mode::Write {
            self.room.set(self.room.get() + contents.take().len());
        }
        let position = if mode == Mode::Append { contents.borrow().len() as u64 } else { 0 };
        Ok(Box::new(OpenFile { contents, position, room: Rc::clone(&self.room) }))
    }

    fn inspect(&self, path: &Path) -> io::Result<Entry> {
        let (is_file, bytes) = match self.item(path)? {
            SandboxItem::Folder => (false, 0),
            SandboxItem::Original(real) => (true, self.outer.inspect(&real)?.bytes),
            SandboxItem::File(contents) => (true, contents.borrow().len() as u64),
        };
        Ok(Entry {
            is_file,
            is_folder: !is_file,
            is_executable: !is_file,
            bytes,
            changed: self.epoch,
        })
    }

    fn allows(&self, path: &Path, mode: Mode) -> bool {
        self.item(path).is_ok() || mode != Mode::Read && self.is_folder(&path.join(".."))
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        self.item(path).map(|_| self.absolute(path))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        let (folder, items) = (self.resolve(folder)?, self.items.borrow());
        let inside = items.keys().filter(|path| path.parent() == Some(&folder));
        Ok(inside.filter_map(|path| Some(path.file_name()?.to_string_lossy().into())).collect())
    }

    fn change(&self, path: &Path, change: Change) -> io::Result<()> {
        match (change, self.item(path)) {
            (Change::MakeFolder, Ok(_)) => return Err(ErrorKind::AlreadyExists.into()),
            (Change::MakeFolder, Err(_)) => self.create(path, SandboxItem::Folder)?,
            (_, Err(error)) => return Err(error),
            (Change::Enter, Ok(SandboxItem::Folder)) => {
                _ = self.current.replace(self.absolute(path))
            }
            (
                Change::Enter | Change::DeleteFolder,
                Ok(SandboxItem::File(_) | SandboxItem::Original(_)),
            ) => {
                return Err(ErrorKind::NotADirectory.into());
            }
            (Change::Delete, Ok(SandboxItem::Folder)) => return Err(ErrorKind::IsADirectory.into()),
            _ if !self.list(path)?.is_empty() => return Err(ErrorKind::DirectoryNotEmpty.into()),
            (Change::RenameTo(new), Ok(item)) if self.absolute(new) != self.absolute(path) => {
                self.create(new, item)?;
                self.remove(path);
            }
            (Change::RenameTo(_), _) => {}
            (Change::Delete | Change::DeleteFolder, _) => self.remove(path),
        }
        Ok(())
    }
}

struct OpenFile {
    contents: Contents,
    position: u64,
    room: Rc<Cell<usize>>,
}

impl OpenFile {
    fn with<T>(&mut self, action: impl FnOnce(&mut io::Cursor<&mut Vec<u8>>) -> T) -> T {
        let mut bytes = self.contents.borrow_mut();
        let mut cursor = io::Cursor::new(&mut *bytes);
        cursor.set_position(self.position);
        let result = action(&mut cursor);
        self.position = cursor.position();
        result
    }
}

impl Read for OpenFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with(|cursor| cursor.read(buffer))
    }
}

impl Write for OpenFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let end = usize::try_from(self.position).unwrap_or(usize::MAX).saturating_add(bytes.len());
        spend(&self.room, end.saturating_sub(self.contents.borrow().len()))?;
        self.with(|cursor| cursor.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for OpenFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.with(|cursor| cursor.seek(to))
    }
}
