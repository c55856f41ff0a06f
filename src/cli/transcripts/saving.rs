//! Writes to users' files, and refuses to where that would destroy what someone wrote.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::path_from;
use crate::cli::cannot;
use crate::host::{Host, Mode, System};
use crate::source::{decode, find_source};
use crate::streams::Console;

use crate::transcript::{FileKind, Opening, Recorder, Rewrite, Tape, directions, edited_bytes};

/// Makes the edits to the file that decodes as `text`. It is replaced whole or not at all.
pub fn update(path: &Path, text: &str, edits: &[Rewrite]) -> io::Result<()> {
    let path = dunce::canonicalize(path)?;
    let bytes = fs::read(&path)?;
    if decode(&bytes)?.text != text {
        return Err(io::Error::other("it changed while it was being replayed"));
    }
    // Renaming needs only the folder's permission, so the file's own is asked for here.
    let permissions = fs::metadata(&path)?.permissions();
    if permissions.readonly() || !System.allows(&path, Mode::Write) {
        return Err(io::Error::other("it is read-only"));
    }
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(&edited_bytes(&bytes, edits)?)?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}

/// Records a session with these programs in a file that is new or empty.
pub fn recorder<F: Console>(
    frontend: F,
    path: &Path,
    opening: &Opening,
    programs: &[String],
) -> io::Result<Recorder<F>> {
    refuse_to_replace(path)?;
    if !System.allows(path, Mode::Write) {
        return Err(io::Error::other("its folder is missing, or it is read-only"));
    }
    let found = programs.iter().filter_map(|name| find_source(&System, name, Path::new("")));
    let model: Vec<String> = found.map(|program| path_from(path, &program)).collect();
    let tape = Recording { path: std::path::absolute(path)?, file: None };
    Ok(Recorder::new(frontend, Box::new(tape), directions::header(opening, &model, false) + "\n"))
}

fn refuse_to_replace(path: &Path) -> io::Result<()> {
    match fs::metadata(path).is_ok_and(|old| old.is_dir() || old.is_file() && old.len() > 0) {
        true => Err(io::Error::other("it exists: remove it first, or choose another name")),
        false => Ok(()),
    }
}

/// A file that is made when it is first written to.
struct Recording {
    path: PathBuf,
    file: Option<BufWriter<File>>,
}

impl Write for Recording {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.file.is_none() {
            refuse_to_replace(&self.path)?;
            self.file = Some(BufWriter::new(File::create(&self.path)?));
        }
        self.file.as_mut().map_or(Ok(0), |file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.as_mut().map_or(Ok(()), Write::flush)
    }
}

impl Tape for Recording {
    fn rewind_to(&mut self, bytes: u64) -> io::Result<()> {
        let Some(file) = &mut self.file else { return Ok(()) };
        io::Seek::seek(file, io::SeekFrom::Start(bytes))?;
        file.get_ref().set_len(bytes)
    }
}

/// The one absolute name of a file, which need not exist yet. Links are followed.
pub fn real_path(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let mut path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    for _ in 0..MAX_LINKS {
        if let Ok(real) = dunce::canonicalize(&path) {
            return real;
        }
        let Some(folder) = path.parent() else { break };
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return real_path(folder).join(path.file_name().unwrap_or("..".as_ref())),
        }
    }
    path
}

/// The places that reports may be written to.
pub struct Destinations {
    /// The real paths of the files that are read.
    inputs: FxHashSet<PathBuf>,
    taken: FxHashSet<PathBuf>,
}

impl Destinations {
    pub fn new(inputs: FxHashSet<PathBuf>) -> Destinations {
        Destinations { inputs, taken: FxHashSet::default() }
    }

    /// Checks that a report which starts with `opening` may go to `path`. Looking at what the file
    /// holds protects it under every name that it has, hard links included.
    pub fn claim(&mut self, path: &Path, opening: &str) -> Result<(), String> {
        let real = real_path(path);
        let reason = if self.inputs.contains(&real) || FileKind::of(&real) == Some(FileKind::Prolog)
        {
            "is a program, a submission or the key"
        } else if self.taken.contains(&real) {
            "is named for another report"
        } else if real.is_dir() {
            "is a folder"
        } else if holds_other_text(&real, opening).map_err(|error| cannot("read", path, &error))? {
            "holds something else than an earlier report"
        } else {
            self.taken.insert(real);
            return Ok(());
        };
        Err(format!("{} {reason}, and so is not a place for the marks", path.display()))
    }
}

fn holds_other_text(path: &Path, opening: &str) -> io::Result<bool> {
    let mut start = Vec::new();
    if path.is_file() {
        File::open(path)?.take(256).read_to_end(&mut start)?;
    }
    // A spreadsheet may have saved the report again, with its own quotes.
    let start = String::from_utf8_lossy(&start).replace(['\u{feff}', '"'], "").replace(';', ",");
    Ok(!start.is_empty() && !start.starts_with(&opening.replace('"', "")))
}
