//! What `replay` and `mark` share: finding and reading transcripts, and the options in them.

pub mod saving;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, Command, FromArgMatches, ValueHint};

use super::cannot;
use super::choices::Choices;
use crate::source::read_text;
use crate::transcript::{Format, Setup, Transcript};

// The options that a transcript can also give itself, on a `% replay:` line.
#[derive(Args, Default)]
pub struct Start {
    /// Load FILE first. May be given several times
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    consult: Vec<PathBuf>,
    /// Run GOAL before the first query. May be given several times
    #[arg(short, long = "goal", value_name = "GOAL")]
    goals: Vec<String>,
    #[command(flatten)]
    choices: Choices,
}

impl Start {
    /// These options, and then those of the transcript at `path`.
    pub fn setup(&self, path: &Path, transcript: &Transcript) -> Result<Setup, String> {
        let line = Command::new("replay").no_binary_name(true).disable_help_flag(true);
        let given = Start::augment_args(line).try_get_matches_from(&transcript.options);
        let own = given.and_then(|given| Start::from_arg_matches(&given)).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.lines().next().unwrap_or_default().trim_start_matches("error: ");
            format!("the `replay:` line of {} is wrong: {cause}", path.display())
        })?;
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        let files = match self.consult.is_empty() {
            true => own.consult.iter().map(|file| folder.join(file)).collect(),
            false => self.consult.clone(),
        };
        let choices = self.choices.or(&own.choices);
        let goals = [own.goals, self.goals.clone()].concat();
        Ok(Setup {
            settings: choices.settings(),
            keeps_games: choices.games,
            files,
            goals,
            folder,
            ..Setup::default()
        })
    }
}

pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "expected seconds, from 0.001 to 1000000".into())
}

/// A file that has been read.
pub struct Document {
    pub path: PathBuf,
    pub text: String,
    pub format: Format,
    pub transcript: Transcript,
}

impl Document {
    pub fn read(path: &Path, loose: bool) -> Result<Document, String> {
        let text = read_text(&crate::host::System, path)
            .map_err(|error| cannot("read", path, &error))?
            .text;
        let format = Format::of(path).unwrap_or(Format::Plain);
        Ok(Document {
            path: path.to_owned(),
            transcript: Transcript::find(&text, format, loose),
            text,
            format,
        })
    }
}

/// The transcripts and programs in a folder and its subfolders, in order, but for hidden ones.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        let entries = fs::read_dir(&folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        for entry in entries.map_err(|error| cannot("read", &folder, &error))? {
            let path = entry.path();
            if entry.file_name().to_string_lossy().starts_with('.') {
                continue;
            } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(path);
            } else if path.is_file() && Format::of(&path).is_some() {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}
