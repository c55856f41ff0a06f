//! The console for input that is not a terminal.

use std::io::{self, BufRead, BufReader, Read, Stdin};

use super::outputs::Outputs;
use crate::host::{CANCELLED, Cancellable};
use crate::session::Frontend;
use crate::session::input::{MAX_QUERY_BYTES, take_request_for_more};
use crate::streams::{Console, Pending};
use crate::world::Machine;

#[derive(Default)]
pub struct Pipe {
    lines: Lines,
    outputs: Outputs,
}

impl Console for Pipe {
    fn write(&mut self, text: &str) -> io::Result<()> {
        self.outputs.write(text)
    }

    fn write_error(&mut self, text: &str) {
        self.outputs.write_error(text);
    }

    fn flush(&mut self) -> io::Result<()> {
        self.outputs.flush()
    }

    fn keeps_trace_apart(&self) -> bool {
        true
    }

    fn edit(&mut self, file: &str, line: usize) -> io::Result<()> {
        self.outputs.flush()?;
        super::external_editor::edit(file, line)
    }

    fn read_line(&mut self, _prompt: &str) -> io::Result<Option<String>> {
        self.outputs.flush()?;
        self.lines.next()
    }
}

impl Frontend for Pipe {
    fn read_query_line(&mut self, _: &Machine, _: &str, _: &str) -> io::Result<Option<String>> {
        // With no query to stop and no prompt to return to, Ctrl-C ends the dialogue.
        self.read_line("").map_err(|error| match error.kind() {
            io::ErrorKind::Interrupted => CANCELLED.into(),
            _ => error,
        })
    }

    fn is_piped(&self) -> bool {
        true
    }

    fn wants_more(&mut self, typed: &mut Pending) -> io::Result<bool> {
        if typed.is_empty() {
            typed.push_str(&self.read_line("")?.unwrap_or_default());
        }
        Ok(take_request_for_more(typed))
    }
}

/// Standard input, a line at a time and with no editing.
pub struct Lines(BufReader<Cancellable<Stdin>>);

impl Default for Lines {
    fn default() -> Lines {
        Lines(BufReader::new(Cancellable(io::stdin())))
    }
}

impl Lines {
    pub fn next(&mut self) -> io::Result<Option<String>> {
        let mut bytes = Vec::new();
        match (&mut self.0).take(MAX_QUERY_BYTES as u64).read_until(b'\n', &mut bytes) {
            Err(error) if error.kind() == CANCELLED => Err(io::ErrorKind::Interrupted.into()),
            Err(error) => Err(error),
            Ok(0) => Ok(None),
            Ok(_) => {
                let line = String::from_utf8_lossy(&bytes);
                Ok(Some(line.trim_start_matches('\u{feff}').replace("\r\n", "\n")))
            }
        }
    }
}
