//! Finds each student's files: in a file, a folder or a zip, or in the download of a whole class.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use walkdir::WalkDir;
use zip::ZipArchive;

use super::choosing::is_program;
use crate::host::shown;

/// What a zip may unpack to, in MiB and in files.
const MOST_FOR_A_STUDENT: (u64, usize) = (64, 10_000);
const MOST_FOR_A_CLASS: (u64, usize) = (2048, 200_000);
/// What systems put in folders of their own accord, besides hidden files.
const LITTER: [&str; 3] = ["__MACOSX", "Thumbs.db", "desktop.ini"];

/// A file that was handed in.
#[derive(Clone, Serialize, Deserialize)]
pub struct Handed {
    /// Its path inside the submission, with `/` between the parts.
    pub name: String,
    pub real: OsString,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Submission {
    pub name: String,
    /// The number by which Moodle or Canvas knows the student.
    pub id: String,
    pub files: Vec<Handed>,
    /// The teacher named this very file, so it is a program whatever it is called.
    pub is_one_file: bool,
    pub problems: Vec<String>,
}

/// A name in a folder or a zip.
struct Listed {
    parts: Vec<String>,
    /// `Ok(None)` is a folder, and an error says why a file cannot be used.
    real: Result<Option<PathBuf>, &'static str>,
}

fn is_litter(name: &str) -> bool {
    name.starts_with('.') || LITTER.contains(&name)
}

fn is_zip(name: &str) -> bool {
    name.to_lowercase().ends_with(".zip")
}

fn parts_of(path: &Path) -> Vec<String> {
    path.iter().map(|part| part.to_string_lossy().into()).collect()
}

/// All that a folder holds. A link counts only if it leads to a file in its own folder of the first
/// `own_depth` levels.
fn list_folder(folder: &Path, own_depth: usize, max_depth: usize) -> impl Iterator<Item = Listed> {
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .max_depth(max_depth)
        .max_open(1)
        .sort_by(|left, right| left.file_name().cmp(right.file_name()));
    let entries =
        walk.into_iter().filter_entry(|entry| !is_litter(&entry.file_name().to_string_lossy()));
    entries.filter_map(move |entry| {
        let path = entry.as_ref().map_or_else(|error| error.path(), |entry| Some(entry.path()))?;
        let inside = path.strip_prefix(folder).ok()?;
        let own = folder.join(inside.iter().take(own_depth).collect::<PathBuf>());
        let real = match entry.as_ref().map(|entry| entry.file_type()) {
            Ok(kind) if kind.is_dir() => Ok(None),
            Ok(kind) if kind.is_file() => Ok(Some(path.to_owned())),
            Ok(_) => dunce::canonicalize(path)
                .ok()
                .filter(|real| real.starts_with(own) && real.is_file())
                .map(Some)
                .ok_or("is not a file of the submission's own"),
            Err(_) => Err("cannot be read"),
        };
        Some(Listed { parts: parts_of(inside), real })
    })
}

/// The files of a model and those near the first, which it may load, and the names of the model's.
pub fn files_near(model: &[PathBuf]) -> (Vec<Handed>, Vec<String>) {
    const DEPTH: usize = 3;
    const MOST: usize = 20_000;
    let Some(folder) = model.first().and_then(|first| first.parent()) else {
        return Default::default();
    };
    let handed = |listed: Listed| {
        Some(Handed { name: listed.parts.join("/"), real: listed.real.ok()??.into() })
    };
    let mut files: Vec<Handed> =
        list_folder(folder, 0, DEPTH).take(MOST).filter_map(handed).collect();
    let name = |path: &PathBuf| {
        shown(path.strip_prefix(folder).unwrap_or(path.file_name().unwrap_or_default().as_ref()))
    };
    let mut names: Vec<String> = model.iter().map(name).collect();
    files.extend(
        names
            .iter()
            .zip(model)
            .map(|(name, real)| Handed { name: name.clone(), real: real.into() }),
    );
    // The main file comes first and is loaded last.
    names.rotate_right(1);
    (files, names)
}

/// Finds submissions, and keeps what it unpacks for as long as it lives.
#[derive(Default)]
pub struct Collector {
    /// The key and its files, which no submission may hold.
    pub secrets: Vec<PathBuf>,
    /// The reports, which may lie among the submissions.
    pub outputs: Vec<PathBuf>,
    scratch: Option<TempDir>,
    unpacked: (u64, usize),
}

impl Collector {
    /// The submission that is one file, folder or zip.
    pub fn submission(&mut self, given: &Path) -> io::Result<Submission> {
        let mut submission = Submission { name: shown(given), ..Submission::default() };
        let Ok(path) = dunce::canonicalize(given) else {
            // A broken link is one student's mistake, and a wrong name is the teacher's.
            given.symlink_metadata()?;
            submission.problems.push("the link leads nowhere".into());
            return Ok(submission);
        };
        if path.is_dir() {
            list_folder(&path, 0, usize::MAX).for_each(|listed| self.add(&mut submission, listed));
        } else {
            submission.is_one_file = !is_zip(&submission.name);
            let real = if path.is_file() { Ok(Some(path)) } else { Err("is not a file") };
            self.add(
                &mut submission,
                Listed { parts: parts_of(given.file_name().unwrap_or_default().as_ref()), real },
            );
        }
        Ok(self.checked(submission))
    }

    /// One submission for each student in a folder or a zip.
    pub fn class(&mut self, given: &Path) -> io::Result<Vec<Submission>> {
        let path = dunce::canonicalize(given)?;
        let mut all = match path.is_dir() {
            true => list_folder(&path, 1, usize::MAX).collect(),
            false => self.unpack(&path, MOST_FOR_A_CLASS)?,
        };
        let is_teachers = |listed: &Listed| {
            let top = path.join(listed.parts.first().map_or("", String::as_str));
            self.outputs.contains(&top) || self.secrets.contains(&top)
        };
        all.retain(|listed| !listed.parts.is_empty() && !is_teachers(listed));
        // A folder that was zipped whole has its own name around the class.
        if !path.is_dir()
            && all.iter().all(|listed| {
                listed.parts[0] == all[0].parts[0] && student_in(&listed.parts[0], false).is_none()
            })
            && all.iter().any(|listed| {
                listed.parts.len() > 1 && listed.parts[1..] != all[all.len() - 1].parts[1..]
            })
        {
            all.retain_mut(|listed| !listed.parts.remove(0).is_empty() && !listed.parts.is_empty());
        }
        let mut students: BTreeMap<(String, String), Submission> = BTreeMap::new();
        for mut listed in all {
            let top = listed.parts.remove(0);
            let is_file = listed.parts.is_empty() && listed.real != Ok(None);
            let (name, id, file) =
                student_in(&top, is_file).unwrap_or((top.clone(), String::new(), top));
            listed.parts.extend(is_file.then_some(file));
            let student = students.entry((name.clone(), id.clone())).or_insert(Submission {
                name,
                id,
                ..Submission::default()
            });
            self.add(student, listed);
        }
        Ok(students.into_values().map(|student| self.checked(student)).collect())
    }

    fn add(&mut self, submission: &mut Submission, Listed { parts, real }: Listed) {
        let name = parts.join("/");
        match real {
            Ok(Some(real)) if is_zip(&name) => match self.unpack(&real, MOST_FOR_A_STUDENT) {
                Ok(all) => {
                    // Zips inside it stay packed.
                    for inner in all.into_iter().filter(|inner| !is_zip(&inner.parts.join("/"))) {
                        let parts = [&parts[..parts.len() - 1], &inner.parts].concat();
                        self.add(submission, Listed { parts, real: inner.real });
                    }
                }
                Err(error) => submission.problems.push(format!("{name} was not unpacked: {error}")),
            },
            Ok(Some(real)) => {
                if submission.files.iter().any(|other| other.name == name) && is_program(&name) {
                    submission
                        .problems
                        .push(format!("it holds {name} twice, and the last was taken"));
                }
                submission.files.retain(|other| other.name != name);
                submission.files.push(Handed { name, real: real.into() });
            }
            Ok(None) => {}
            Err(cause) => submission.problems.push(format!("{name} {cause}")),
        }
    }

    fn checked(&self, mut submission: Submission) -> Submission {
        let is_key = |file: &Handed| self.secrets.first().is_some_and(|key| *key == file.real);
        if submission.files.iter().any(is_key) {
            submission.files.clear();
            submission.problems.insert(0, "the submission holds the key".into());
        }
        submission
    }

    /// Each file is written under a number, so no name in the zip ever reaches the disk.
    fn unpack(
        &mut self,
        zip: &Path,
        (most_mebibytes, most_files): (u64, usize),
    ) -> io::Result<Vec<Listed>> {
        let archive = ZipArchive::new(io::BufReader::new(File::open(zip)?));
        let mut archive =
            archive.map_err(|_| io::Error::other("it is not a zip, or is damaged"))?;
        let mut bytes = 0_u64;
        for index in 0..archive.len().min(most_files) {
            bytes = bytes.saturating_add(archive.by_index_raw(index)?.size());
        }
        if bytes > most_mebibytes << 20 || archive.len() > most_files {
            return Err(io::Error::other(format!(
                "it holds more than {most_mebibytes} MiB or {most_files} files"
            )));
        }
        if self.unpacked.0 + bytes > (2 * MOST_FOR_A_CLASS.0) << 20 {
            return Err(io::Error::other(format!(
                "the zips together hold more than {} MiB",
                2 * MOST_FOR_A_CLASS.0
            )));
        }
        self.unpacked.0 += bytes;
        let scratch = match &mut self.scratch {
            Some(scratch) => scratch,
            none => none.insert(tempfile::tempdir()?),
        };
        let mut all = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index)?;
            let (name, size, is_folder, is_link) =
                (entry.name()?.into_owned(), entry.size(), entry.is_dir(), entry.is_symlink());
            drop(entry);
            let is_outside = name.split(['/', '\\']).any(|part| part == "..");
            let parts = name.split(['/', '\\']).filter(|part| !["", ".", ".."].contains(part));
            let parts: Vec<String> = parts.map(str::to_owned).collect();
            if parts.iter().any(|part| is_litter(part)) {
                continue;
            }
            self.unpacked.1 += 1;
            let path = scratch.path().join(self.unpacked.1.to_string());
            let real = match archive.by_index(index) {
                _ if is_folder => Ok(None),
                _ if is_link || is_outside => Err("leads outside the zip"),
                Ok(entry) => {
                    let mut file = File::create(&path)?;
                    let is_whole = io::copy(&mut entry.take(size + 1), &mut file)
                        .is_ok_and(|copied| copied == size);
                    if is_whole { Ok(Some(path)) } else { Err("is damaged") }
                }
                Err(_) => Err("is encrypted, or packed in a way that cannot be read"),
            };
            all.push(Listed { parts, real });
        }
        Ok(all)
    }
}

/// The student's name and number, and the file's own name, in a name that Moodle or Canvas made.
fn student_in(name: &str, is_file: bool) -> Option<(String, String, String)> {
    if let Some((student, rest)) = name.split_once("_assignsubmission_") {
        let (student, id) = student.rsplit_once('_')?;
        return Some((
            student.into(),
            id.into(),
            rest.split_once('_').map_or(rest, |(_, file)| file).into(),
        ));
    }
    let parts: Vec<&str> = name.strip_prefix("LATE_").unwrap_or(name).split('_').collect();
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    // After the student's number comes the attachment's, unless only text or a link was handed in.
    let id = (1..parts.len().saturating_sub(1)).filter(|_| is_file).find(|&at| {
        (is_number(parts[at]) || at == 1 && parts[0] == "anon")
            && (is_number(parts[at + 1]) && at + 2 < parts.len()
                || ["text.html", "link.html"].contains(&parts[at + 1]))
    })?;
    let student = parts[..id].strip_suffix(&["LATE"]).unwrap_or(&parts[..id]).join("_");
    let student = if student == "anon" { format!("anon_{}", parts[id]) } else { student };
    Some((student, parts[id].into(), parts[(id + 2).min(parts.len() - 1)..].join("_")))
}
