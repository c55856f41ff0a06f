//! Writes to users' files, and refuses to where that would destroy what someone wrote.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::cli::cannot;
use crate::host::{Host, Mode, System};
use crate::source::decode;
use crate::transcript::{Edit, Format, edited_bytes};

/// Makes the edits to the file that decodes as `text`. It is replaced whole or not at all.
pub fn update(path: &Path, text: &str, edits: &[Edit]) -> io::Result<()> {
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
    /// The files and folders that are read.
    inputs: Vec<PathBuf>,
    taken: Vec<PathBuf>,
}

impl Destinations {
    pub fn new<'a>(inputs: impl Iterator<Item = &'a Path>) -> Destinations {
        Destinations { inputs: inputs.map(real_path).collect(), taken: Vec::new() }
    }

    /// Checks that a report which starts with `opening` may go to `path`. Looking at what the file
    /// holds protects it under every name that it has, hard links included.
    pub fn claim(&mut self, path: &Path, opening: &str) -> Result<(), String> {
        let real = real_path(path);
        let is_input = real.exists() && self.inputs.iter().any(|input| real.starts_with(input));
        let reason = if is_input || Format::of(&real) == Some(Format::Prolog) {
            "is a program, a submission or the key"
        } else if self.taken.contains(&real) {
            "is named for another report"
        } else if real.is_dir() {
            "is a folder"
        } else if holds_other_text(&real, opening).map_err(|error| cannot("read", path, &error))? {
            "holds something else than an earlier report"
        } else {
            self.taken.push(real);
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
