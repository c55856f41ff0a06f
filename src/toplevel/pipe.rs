//! The console for input that is not a terminal.

use std::io::{self, BufRead, BufWriter, Stdout, Write};

use super::Frontend;
use super::input::take_request_for_more;
use crate::machine::streams::Pending;
use crate::machine::{Console, Machine};

pub struct Pipe {
    output: BufWriter<Stdout>,
}

impl Default for Pipe {
    fn default() -> Pipe {
        Pipe { output: BufWriter::new(io::stdout()) }
    }
}

impl Console for Pipe {
    fn write(&mut self, text: &str) -> io::Result<()> {
        self.output.write_all(text.as_bytes())
    }

    fn write_error(&mut self, text: &str) {
        _ = self.output.flush();
        _ = io::stderr().write_all(text.as_bytes());
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }

    fn read_line(&mut self, _prompt: &str) -> io::Result<Option<String>> {
        self.output.flush()?;
        let mut line = Vec::new();
        let length = io::stdin().lock().read_until(b'\n', &mut line)?;
        Ok((length > 0).then(|| String::from_utf8_lossy(&line).into_owned()))
    }
}

impl Frontend for Pipe {
    fn read_query_line(&mut self, _: &Machine, _: &str, _: &str) -> io::Result<Option<String>> {
        self.read_line("")
    }

    fn wants_more(&mut self, typed: &mut Pending) -> io::Result<bool> {
        if typed.is_empty() {
            typed.push_str(&self.read_line("")?.unwrap_or_default());
        }
        Ok(take_request_for_more(typed))
    }
}
