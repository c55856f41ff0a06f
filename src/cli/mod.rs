//! Arguments and exit status.

mod check;
mod choices;
mod ctrl_c;
#[cfg(feature = "lsp")]
mod lsp;
mod mark;
mod replay;
mod session;
mod transcripts;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::diagnostics::printable;

const SUCCESS: i32 = 0;
/// A failed goal, an error while loading, a transcript that differs or a `check` error.
const FAILURE: i32 = 1;
/// Also an uncaught exception or a missing file.
const WRONG_USAGE: i32 = 2;
/// What shells report after Ctrl-C.
const INTERRUPTED: i32 = 130;

const EXAMPLES: &str = "\
Examples:
  tarologic                              Ask queries, with the two games loaded
  tarologic family.pl                    Load a program, then ask queries
  tarologic -g main -t halt script.pl    Run main/0 and leave
  tarologic --seed 7 -g 'game(ann,bob)'  Play a game that can be repeated
  tarologic check family.pl              Find mistakes without running it
  tarologic replay family.pl             Check the examples in its comments
  tarologic mark key.txt class/*.pl      Mark a class against a transcript

Exit status: 0 for success; 1 for a failed goal, an error while loading, a transcript that
differs or a check error; 2 for an uncaught exception, wrong usage or a missing file.";

#[derive(Parser)]
#[command(version, about, after_help = EXAMPLES)]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    session: session::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Check that transcripts, and the examples in comments, still come out the same
    Replay(replay::Arguments),
    /// Report mistakes in programs without running them
    Check(check::Arguments),
    /// Replay a teacher's transcript against each submission
    Mark(mark::Arguments),
    #[command(name = mark::WORKER, hide = true)]
    MarkWorker,
    /// Serve an editor, by the Language Server Protocol on standard input and output
    #[cfg(feature = "lsp")]
    Lsp(lsp::Arguments),
    #[cfg(feature = "lsp")]
    #[command(name = crate::lsp::WORKER, hide = true)]
    LspWorker,
    /// Print the script that makes a shell complete these options
    Completions { shell: clap_complete::Shell },
}

/// Runs the `tarologic` command, and ends the process.
pub fn main() -> ExitCode {
    std::process::exit(
        CommandLine::try_parse_from(wild::args_os()).map_or_else(|usage| print_usage(&usage), run),
    )
}

fn run(CommandLine { command, session }: CommandLine) -> i32 {
    match command {
        None => session::run(session),
        Some(Command::Replay(arguments)) => replay::run(arguments),
        Some(Command::Check(arguments)) => check::run(arguments),
        Some(Command::Mark(arguments)) => mark::run(arguments),
        Some(Command::MarkWorker) => mark::work(),
        #[cfg(feature = "lsp")]
        Some(Command::Lsp(arguments)) => lsp::run(arguments),
        #[cfg(feature = "lsp")]
        Some(Command::LspWorker) => crate::lsp::work().map_or(FAILURE, |()| SUCCESS),
        Some(Command::Completions { shell }) => print_completions(shell),
    }
}

/// Prints the help, the version or what is wrong with the arguments.
fn print_usage(usage: &clap::Error) -> i32 {
    let printed = usage.print().map_or_else(|error| console_failed(&error), |()| SUCCESS);
    printed.max(usage.exit_code())
}

fn print_completions(shell: clap_complete::Shell) -> i32 {
    // The generator panics if it cannot write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut CommandLine::command(), "tarologic", &mut script);
    io::stdout().write_all(&script).map_or_else(|error| console_failed(&error), |()| SUCCESS)
}

fn cannot(verb: &str, path: &Path, error: &io::Error) -> String {
    format!("cannot {verb} {}: {error}", path.display())
}

/// Reports an error, and returns the exit status.
fn complain(message: &str) -> i32 {
    _ = writeln!(io::stderr(), "error: {}", printable(message));
    WRONG_USAGE
}

/// Reports that standard input or output broke, and returns the exit status.
fn console_failed(error: &io::Error) -> i32 {
    match error.kind() {
        io::ErrorKind::BrokenPipe => SUCCESS,
        io::ErrorKind::Interrupted | crate::host::CANCELLED => INTERRUPTED,
        _ => {
            _ = writeln!(io::stderr(), "error: cannot use standard input or output: {error}");
            FAILURE
        }
    }
}

/// Whether a stream should be coloured.
fn wants_colour(stream: &impl anstream::stream::RawStream) -> bool {
    anstream::AutoStream::choice(stream) != anstream::ColorChoice::Never
}
