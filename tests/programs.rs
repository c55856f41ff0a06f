//! Runs whole programs. Beside each `NAME.out` in fixtures/programs are `NAME.pl`, whose `main`
//! must print it, and perhaps `NAME.in`. It must exit with 0, or with the number in `NAME.status`.
//! To check the expected output against SWI-Prolog:
//!
//!     cargo test --test programs -- --ignored

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use assert_cmd::Command;

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for path in entries(from) {
        let copy = to.join(path.file_name().unwrap());
        if path.is_dir() { copy_folder(&path, &copy) } else { _ = fs::copy(&path, copy).unwrap() }
    }
}

fn check_all(prolog: &str, checks_status: bool) {
    let (mut checked, mut differences) = (0, String::new());
    for folder in entries(Path::new("fixtures/programs")).filter(|path| path.is_dir()) {
        // Some of the programs write files.
        let scratch = tempfile::tempdir().unwrap();
        copy_folder(&folder, scratch.path());
        for path in entries(&folder).filter(|path| path.extension().is_some_and(|end| end == "out"))
        {
            let output = Command::new(prolog)
                .args(["-q", "-g", "main", "-t", "halt"])
                .arg(path.with_extension("pl").file_name().unwrap())
                .current_dir(scratch.path())
                .env("LANG", "C.UTF-8")
                .write_stdin(fs::read(path.with_extension("in")).unwrap_or_default())
                .timeout(Duration::from_secs(60))
                .output()
                .unwrap();
            let expected = fs::read_to_string(&path).unwrap();
            let actual = String::from_utf8_lossy(&output.stdout).into_owned();
            let diff = similar::TextDiff::from_lines(&expected, &actual);
            differences += &diff.unified_diff().header(&path.to_string_lossy(), prolog).to_string();
            let status = fs::read_to_string(path.with_extension("status")).unwrap_or("0".into());
            if checks_status && output.status.code() != status.trim().parse().ok() {
                differences += &format!("{}: {}\n", path.display(), output.status);
            }
            checked += 1;
        }
    }
    assert!(checked > 0);
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn programs_print_what_is_expected() {
    check_all(env!("CARGO_BIN_EXE_tarologic"), true);
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn swi_prolog_prints_the_same() {
    // SWI-Prolog exits with 0 after an error while loading.
    check_all("swipl", false);
}
