//! What `replay`, `mark` and `--record` share: the real files that transcripts are in.

pub mod saving;

use std::path::{Path, PathBuf};
use std::time::Duration;

use walkdir::WalkDir;

use super::cannot;
use super::choices::Choices;
use crate::host::{System, shown};
use crate::source::read_text;
use crate::term::Dialect;
use crate::transcript::{FileKind, Opening, Transcript};

pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "expected seconds, from 0.001 to 1000000".into())
}

pub fn opening(choices: &Choices) -> Opening {
    let settings = choices.settings();
    let (seed, stack_limit) = (settings.seed, settings.stack_limit);
    Opening {
        seed,
        stack_limit,
        iso: settings.dialect == Dialect::Iso,
        games: choices.games,
        ..Opening::default()
    }
}

pub struct TranscriptFile {
    pub path: PathBuf,
    pub text: String,
    pub kind: FileKind,
    pub transcript: Transcript,
}

impl TranscriptFile {
    pub fn read(path: &Path, loose: bool) -> Result<TranscriptFile, String> {
        let text = read_text(&System, path).map_err(|error| cannot("read", path, &error))?.text;
        let kind = FileKind::of(path).unwrap_or(FileKind::Plain);
        let transcript = Transcript::find(&text, kind, loose);
        let transcript =
            transcript.map_err(|(line, cause)| format!("{}:{line}: {cause}", path.display()))?;
        Ok(TranscriptFile { path: path.to_owned(), text, kind, transcript })
    }

    pub fn has_tests(&self) -> bool {
        self.kind.has_tests(&self.text)
    }
}

/// The transcripts and programs in a folder and its subfolders, in order, but for hidden ones.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .sort_by(|left, right| left.file_name().cmp(right.file_name()));
    let entries = walk
        .into_iter()
        .filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let paths = entries.map(|entry| entry.map(|entry| entry.into_path()));
    let mut paths = paths
        .collect::<Result<Vec<_>, _>>()
        .map_err(|error| cannot("read", folder, &error.into()))?;
    paths.retain(|path| path.is_file() && FileKind::of(path).is_some());
    Ok(paths)
}

/// The name by which a transcript finds a file from its own folder.
pub fn path_from(transcript: &Path, file: &Path) -> String {
    let [folder, file] = [&transcript.with_file_name("."), file].map(saving::real_path);
    let shared = folder
        .ancestors()
        .enumerate()
        .find_map(|(up, shared)| Some((up, file.strip_prefix(shared).ok()?)));
    let Some((up, rest)) = shared else { return shown(file) };
    "../".repeat(up) + &shown(rest)
}
