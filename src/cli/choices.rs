//! The options that shape a machine, at the prompt and in `replay` alike.

use crate::session::Settings;
use crate::term::Dialect;

#[derive(clap::Args, Default)]
pub struct Choices {
    /// Keep the games loaded beside your own files
    #[arg(long)]
    pub games: bool,
    /// Make every random choice repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Follow the ISO standard where SWI-Prolog departs from it
    #[arg(long)]
    iso: bool,
    /// The most memory for stacks, clauses and atoms together [default: 1g]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    stack_limit: Option<usize>,
}

impl Choices {
    pub fn settings(&self) -> Settings {
        let dialect = if self.iso { Dialect::Iso } else { Dialect::Swi };
        Settings { dialect, seed: self.seed, stack_limit: self.stack_limit }
    }
}

/// Reads a number of bytes, such as `512m` or `2G`.
pub fn parse_size(text: &str) -> Result<usize, String> {
    let size = parse_size::Config::new().with_binary().parse_size(text).ok();
    match size.and_then(|bytes| usize::try_from(bytes).ok()) {
        None => Err("expected a size such as 512m or 2g".into()),
        Some(bytes) if bytes < 1 << 20 => Err("the least is 1m".into()),
        Some(bytes) => Ok(bytes),
    }
}
