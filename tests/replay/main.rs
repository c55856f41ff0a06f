//! `tarologic replay`, `mark` and `--record`, through the real binary.

mod class;
mod forms;
mod keeping;
mod marking;
mod options;
mod plunit;
mod properties;
mod released;
mod trust;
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

    /// The rows of a CSV file, without its heading.
    fn rows(&self, name: &str) -> Vec<Vec<String>> {
        let rows = csv::Reader::from_path(self.path(name)).unwrap().into_records();
        rows.map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
    }

    /// Marks one submission against `key.txt`. Returns a letter for each query, as the table has
    /// them, and the row's problem.
    #[track_caller]
    fn marks(&self, submission: &str) -> (String, String) {
        self.marks_by("key.txt", submission)
    }

    #[track_caller]
    fn marks_by(&self, key: &str, submission: &str) -> (String, String) {
        let run = self.run(&["mark", key, submission, "--stack-limit=8m", "--csv=marks.csv"]);
        assert!(run.status < 2, "{}", run.errors);
        let row = self.rows("marks.csv").remove(0);
        let letter =
            |cell: &String| if cell == "pass" { '.' } else { cell.to_uppercase().remove(0) };
        (row[3..row.len() - 4].iter().map(letter).collect(), row[row.len() - 1].clone())
    }

    /// The letters that a program gets against a key, in both of which `¶` is a line break.
    #[track_caller]
    fn letters(&self, key: &str, program: &str) -> String {
        self.write("key.txt", key.replace('¶', "\n")).write("s.pl", program.replace('¶', "\n"));
        self.marks("s.pl").0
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
