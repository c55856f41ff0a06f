//! A folder of `src` imports only from the folders below it.

use std::fs;
use std::path::{Path, PathBuf};

const TOP_TO_BOTTOM: &[&str] = &[
    "cli",
    "lsp",
    "web",
    "mark",
    "terminal",
    "api",
    "transcript",
    "session",
    "debug",
    "analysis",
    "diagnostics",
    "builtins",
    "load",
    "world",
    "machine",
    "streams",
    "source",
    "host",
    "compile",
    "syntax",
    "term",
    "bignum",
    "prolog",
];

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let found =
        entries(folder).flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    found.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

fn rank(folder: &str) -> Option<usize> {
    TOP_TO_BOTTOM.iter().position(|name| *name == folder)
}

#[test]
fn folders_import_only_downwards() {
    for folder in entries(Path::new("src")).filter(|path| path.is_dir()) {
        let own =
            rank(folder.file_name().unwrap().to_str().unwrap()).expect("a folder with no rank");
        for file in rust_files(&folder) {
            let text = fs::read_to_string(&file).unwrap();
            let depth = file.components().count() - 1 - usize::from(file.ends_with("mod.rs"));
            for root in ["crate::".to_string(), "super::".repeat(depth)] {
                for path in text.split(&root).skip(1) {
                    let group = path.strip_prefix('{').and_then(|rest| rest.split(';').next());
                    let words = group.unwrap_or(path).split(|next: char| !next.is_alphanumeric());
                    let names: Vec<&str> =
                        words.take(if group.is_some() { usize::MAX } else { 1 }).collect();
                    let upper =
                        names.into_iter().find(|name| rank(name).is_some_and(|used| used < own));
                    assert_eq!(upper, None, "{} imports upwards", file.display());
                }
            }
        }
    }
}
