//! Reports mistakes without running the program.

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::PathBuf;
use std::rc::Rc;

use super::{FAILURE, SUCCESS, WRONG_USAGE, console_failed, wants_colour};
use crate::analysis::analyse;
use crate::diagnostics::{Severity, printable};
use crate::host::{System, shown};
use crate::session::{Games, Settings, load_games};
use crate::source::{Text, decode, read_bytes};
use crate::term::Dialect;
use crate::terminal::Pipe;

#[derive(clap::Args)]
pub struct Arguments {
    /// The files of one program, in the order in which they are loaded
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Text goes to standard error, and JSON to standard output
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// The program may call the bundled games
    #[arg(long)]
    games: bool,
    /// Read the program as the ISO standard does
    #[arg(long)]
    iso: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

/// Returns the exit status.
pub fn run(arguments: Arguments) -> i32 {
    let dialect = if arguments.iso { Dialect::Iso } else { Dialect::Swi };
    let settings = Settings { dialect, ..Settings::default() };
    let mut machine = settings.machine(Rc::new(System), Rc::new(RefCell::new(Pipe::default())));
    if arguments.games {
        load_games(&mut machine, Games::Stay);
    }
    let mut texts = Vec::new();
    for path in &arguments.files {
        match read_bytes(&*machine.host, path).and_then(|bytes| decode(&bytes).map(|_| bytes)) {
            Ok(bytes) => texts.push(Text { name: shown(path), bytes }),
            Err(error) => {
                let message = format!("error: cannot read `{}`: {error}", path.display());
                _ = writeln!(io::stderr(), "{}", printable(&message));
                return WRONG_USAGE;
            }
        }
    }
    let found = analyse(machine, texts).diagnostics;
    let written = match arguments.format {
        Format::Json => {
            let all = Vec::from_iter(found.iter().map(|one| one.to_json()));
            let text = serde_json::to_string_pretty(&all).map_err(io::Error::from);
            text.and_then(|text| writeln!(io::stdout(), "{text}"))
        }
        Format::Text => {
            let colour = wants_colour(&io::stderr());
            let messages: Vec<String> = found.iter().map(|one| one.render(colour)).collect();
            write!(anstream::stderr(), "{}", messages.join("\n"))
        }
    };
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => console_failed(&error),
        _ if found.iter().any(|one| one.severity == Severity::Error) => FAILURE,
        _ => SUCCESS,
    }
}
