//! Replays the project's own transcripts through the real binary, each in a scratch folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn files_in(folder: &str, extensions: &[&str]) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| extensions.iter().any(|wanted| path.extension() == Some(wanted.as_ref())))
        .collect()
}

fn replay_all(files: Vec<PathBuf>, options: &[&str]) {
    assert!(!files.is_empty());
    let mut failures = String::new();
    for file in files {
        let scratch = tempfile::tempdir().unwrap();
        fs::write(scratch.path().join("empty.pl"), "").unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_tarologic"));
        command.args(["replay", "--timeout", "60"]).args(options).arg(&file);
        let output = command.current_dir(&scratch).output().unwrap();
        // An example that is no longer checked would otherwise pass unnoticed.
        let is_unchecked = String::from_utf8_lossy(&output.stdout).contains("not checked");
        if !output.status.success() || is_unchecked {
            let [errors, report] =
                [&output.stderr, &output.stdout].map(|bytes| String::from_utf8_lossy(bytes));
            failures += &format!("== {}\n{errors}{report}", file.display());
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn built_ins() {
    // Consulting a file keeps the games out.
    replay_all(files_in("fixtures/builtins", &["txt"]), &["--consult", "empty.pl"]);
}

#[test]
fn language() {
    replay_all(files_in("fixtures/language", &["txt", "pl"]), &[]);
}

#[test]
fn manual() {
    let has_dialogue = |page: &PathBuf| {
        let text = fs::read_to_string(page).unwrap();
        let blocks = text.split("```").filter(|block| !block.starts_with("text ignore"));
        blocks
            .flat_map(str::lines)
            .any(|line| line.trim_start_matches([' ', '%']).starts_with("?- "))
    };
    let pages = [files_in("", &["md"]), files_in("docs", &["md"])].concat();
    replay_all(pages.into_iter().filter(has_dialogue).collect(), &[]);
}
