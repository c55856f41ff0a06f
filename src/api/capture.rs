//! A console that keeps what is written to it.

use std::io;

use crate::streams::Console;

#[derive(Default)]
pub struct Capture {
    pub output: String,
    pub messages: String,
    /// The most bytes that either may hold.
    pub limit: usize,
}

impl Console for Capture {
    fn write(&mut self, text: &str) -> io::Result<()> {
        if self.output.len() + text.len() > self.limit {
            return Err(io::Error::other("the captured output has reached the memory limit"));
        }
        self.output.push_str(text);
        Ok(())
    }

    fn write_error(&mut self, text: &str) {
        if self.messages.len() + text.len() <= self.limit {
            self.messages.push_str(text);
        }
    }
}
