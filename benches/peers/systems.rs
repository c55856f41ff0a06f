//! The Prologs to compare, and how one run is measured.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use wait4::Wait4;

#[derive(Clone, Copy, PartialEq)]
pub enum System {
    Tarologic,
    Swi,
    SwiOptimised,
    Gnu,
    GnuNative,
}

pub struct Run {
    pub output: String,
    /// User and system time together.
    pub seconds: f64,
    pub megabytes: f64,
}

pub fn installed() -> Vec<System> {
    let all =
        [System::Tarologic, System::Swi, System::SwiOptimised, System::Gnu, System::GnuNative];
    let runs = |system: &System| Command::new(system.program()).arg("--version").output().is_ok();
    all.into_iter().filter(runs).collect()
}

/// Tarologic, and `swipl` if it is installed.
pub fn of_same_dialect() -> Vec<System> {
    installed()
        .into_iter()
        .filter(|system| matches!(system, System::Tarologic | System::Swi))
        .collect()
}

impl System {
    pub fn name(self) -> &'static str {
        match self {
            System::Tarologic => "Tarologic",
            System::SwiOptimised => "swipl -O",
            _ => self.program(),
        }
    }

    fn program(self) -> &'static str {
        match self {
            System::Tarologic => env!("CARGO_BIN_EXE_tarologic"),
            System::Swi | System::SwiOptimised => "swipl",
            System::Gnu => "gprolog",
            System::GnuNative => "gplc",
        }
    }

    /// The command that loads the files and runs the goal. `gplc` compiles into `scratch` first.
    pub fn command(self, files: &[&Path], goal: &str, scratch: &Path) -> Command {
        let mut command = Command::new(self.program());
        match self {
            System::Tarologic | System::Swi | System::SwiOptimised => {
                command.args((self == System::SwiOptimised).then_some("-O"));
                command.args(["-q", "-g", goal, "-t", "halt"]).args(files);
            }
            System::Gnu => {
                for file in files {
                    command.arg("--consult-file").arg(file);
                }
                command.args(["--entry-goal", goal, "--entry-goal", "halt"]);
            }
            System::GnuNative => {
                let (start, binary) = (scratch.join("start.pl"), scratch.join("native"));
                std::fs::write(&start, format!(":- initialization(({goal})).\n")).unwrap();
                command.args(["--no-top-level", "-o"]).arg(&binary).args(files).arg(start);
                _ = std::fs::remove_file(&binary);
                command.output().unwrap();
                command = Command::new(binary);
            }
        }
        // GNU Prolog has no garbage collector, and its default stacks are too small.
        command.env("GLOBALSZ", "1000000").env("LOCALSZ", "500000").env("TRAILSZ", "500000");
        command
    }
}

/// `None` if the program cannot start or ends in failure.
fn measure(command: &mut Command) -> Option<Run> {
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let mut output = String::new();
    child.stdout.take()?.read_to_string(&mut output).ok()?;
    let ended = child.wait4().ok().filter(|ended| ended.status.success())?;
    let seconds = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
    Some(Run { output, seconds, megabytes: ended.rusage.maxrss as f64 / 1e6 })
}

/// Repeats all the commands at the same time, until each has run `rounds` times, so that a slow spell
/// of the machine falls on all alike. A command that fails has no runs.
pub fn together(rounds: usize, commands: impl IntoIterator<Item = Command>) -> Vec<Vec<Run>> {
    let commands = Vec::from_iter(commands);
    let unfinished = &AtomicUsize::new(commands.len());
    let repeat = |mut command: Command| {
        let runs: Option<Vec<Run>> = (0..rounds).map(|_| measure(&mut command)).collect();
        unfinished.fetch_sub(1, Ordering::Relaxed);
        let mut runs = runs?;
        while unfinished.load(Ordering::Relaxed) > 0 {
            runs.push(measure(&mut command)?);
        }
        Some(runs)
    };
    std::thread::scope(|scope| {
        let threads = Vec::from_iter(
            commands.into_iter().map(|command| scope.spawn(move || repeat(command))),
        );
        threads.into_iter().map(|thread| thread.join().unwrap().unwrap_or_default()).collect()
    })
}

/// The mean of some figure, if there are runs and each has it.
pub fn mean(runs: &[Run], figure: impl Fn(&Run) -> Option<f64>) -> Option<f64> {
    let sum: f64 = runs.iter().map(figure).sum::<Option<_>>()?;
    (!runs.is_empty()).then(|| sum / runs.len() as f64)
}

pub fn print_heading(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
