//! `tarologic replay`, `mark` and `--record`, through the real binary.

mod forms;
mod keeping;
mod marking;
mod properties;
mod writing;

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use tempfile::TempDir;

/// A working folder of its own.
struct Scratch(TempDir);

struct Run {
    status: i32,
    output: String,
    errors: String,
}

impl Scratch {
    fn new() -> Scratch {
        Scratch(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Scratch {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn run(&self, arguments: &[&str]) -> Run {
        self.type_into(arguments, "")
    }

    fn type_into(&self, arguments: &[&str], input: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tarologic"));
        let output =
            command.args(arguments).current_dir(&self.0).write_stdin(input).output().unwrap();
        let [stdout, errors] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { status: output.status.code().unwrap_or(-1), output: stdout, errors }
    }
}

impl Run {
    #[track_caller]
    fn expect(&self, status: i32, text: &str) -> &Run {
        let all = format!("{}{}", self.errors, self.output);
        assert!(
            self.status == status && all.contains(text),
            "status {}, wanted {text:?} in:\n{all}",
            self.status
        );
        self
    }
}

fn fixture_path(name: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name).display().to_string()
}

fn fixture(name: &str) -> String {
    fs::read_to_string(fixture_path(name)).unwrap()
}

/// The ways of putting a dialogue in a file: its extension, and its text.
fn framings(dialogue: &str) -> [(&'static str, String); 6] {
    let each =
        |margin: &str| dialogue.lines().map(|line| format!("{margin}{line}\n")).collect::<String>();
    [
        ("txt", dialogue.to_owned()),
        ("pl", each("% ")),
        ("block.pl", format!("/*\n{}*/\n", each("\t"))),
        ("stars.pl", format!("/** Examples\n{} */\n", each(" * "))),
        ("md", format!("# Notes\n\n```\n{}```\nThe end.\n", each(""))),
        ("indented.md", format!("Notes:\n\n{}\nThe end.\n", each("    "))),
    ]
}
