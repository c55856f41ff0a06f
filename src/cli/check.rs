//! Reports mistakes without running the program.

#[derive(clap::Args)]
pub struct Arguments {}

/// Returns the exit status.
pub fn run(_arguments: Arguments) -> i32 {
    super::WRONG_USAGE
}
