//! The console that a transcript stands in for.

use std::io;

use super::player::Player;
use crate::streams::Console;

/// How many bytes of messages are kept from loading.
const MAX_MESSAGES: usize = 1 << 14;

/// Between examples it has no input, and keeps only messages.
#[derive(Default)]
pub struct Screen {
    pub player: Option<Player>,
    pub messages: String,
    /// How many more bytes the query may print.
    pub room: usize,
}

impl Console for Screen {
    fn write(&mut self, text: &str) -> io::Result<()> {
        let Some(Player { cursor, .. }) = &mut self.player else { return Ok(()) };
        match self.room.checked_sub(text.len()) {
            Some(room) => self.room = room,
            None if cursor.body.last_text.is_none() => {
                cursor.is_incomplete = true;
                return Ok(());
            }
            None => return Err(io::ErrorKind::Interrupted.into()),
        }
        cursor.print(text);
        Ok(())
    }

    fn write_error(&mut self, text: &str) {
        match &mut self.player {
            Some(player) => player.cursor.print_error(text),
            None if self.messages.len() < MAX_MESSAGES => {
                self.messages.extend(text.chars().take(MAX_MESSAGES))
            }
            None => {}
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn read_line(&mut self, _prompt: &str) -> io::Result<Option<String>> {
        Ok(self
            .player
            .as_mut()
            .and_then(|player| player.cursor.read_line())
            .map(|line| line + "\n"))
    }

    fn read_key(&mut self) -> io::Result<Option<char>> {
        Ok(self.player.as_ref().and_then(|player| player.cursor.tracer_key()))
    }
}
