//! The console that a transcript stands in for.

use std::io;

use super::judging::Judge;
use crate::streams::Console;

/// How many bytes of messages are kept from loading.
const MAX_MESSAGES: usize = 1 << 14;

/// Between examples it has no input, and keeps only messages.
#[derive(Default)]
pub struct Screen {
    pub judge: Option<Judge>,
    pub messages: String,
    /// How many more bytes the query may print.
    pub room: usize,
}

impl Console for Screen {
    fn write(&mut self, text: &str) -> io::Result<()> {
        let Some(Judge { tracker, .. }) = &mut self.judge else { return Ok(()) };
        match self.room.checked_sub(text.len()) {
            Some(room) => self.room = room,
            None if tracker.is_bare => {
                tracker.is_incomplete = true;
                return Ok(());
            }
            None => return Err(io::ErrorKind::Interrupted.into()),
        }
        tracker.print(text);
        Ok(())
    }

    fn write_error(&mut self, text: &str) {
        match &mut self.judge {
            Some(judge) => judge.tracker.print_error(text),
            None if self.messages.len() < MAX_MESSAGES => {
                self.messages.extend(text.chars().take(MAX_MESSAGES))
            }
            None => {}
        }
    }

    fn read_line(&mut self, _prompt: &str) -> io::Result<Option<String>> {
        Ok(self.judge.as_mut().and_then(|judge| judge.tracker.read_line()).map(|line| line + "\n"))
    }

    fn read_key(&mut self) -> io::Result<Option<char>> {
        Ok(self.judge.as_ref().and_then(|judge| judge.tracker.tracer_key()))
    }
}
