//! Serves an editor.

use super::{FAILURE, SUCCESS, console_failed};
use crate::lsp::{Options, serve};
use crate::term::Dialect;

#[derive(clap::Args)]
pub struct Arguments {
    /// Programs may call the bundled games
    #[arg(long)]
    games: bool,
    /// Read programs as the ISO standard does
    #[arg(long)]
    iso: bool,
    /// Many clients add this. There is no other transport
    #[arg(long, hide = true)]
    stdio: bool,
}

/// Returns the exit status. The protocol asks for 1 if the client leaves without a shutdown.
pub fn run(arguments: Arguments) -> i32 {
    let dialect = if arguments.iso { Dialect::Iso } else { Dialect::Swi };
    match serve(Options { dialect, has_games: arguments.games }) {
        Ok(true) => SUCCESS,
        Ok(false) => FAILURE,
        Err(error) => console_failed(&error),
    }
}
