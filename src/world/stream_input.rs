//! Reading: characters, lines and the text of terms, and what happens at the end of the input.

use std::io::{self, Seek, SeekFrom};

use crate::streams::{AtEnd, Device, MAX_HELD_BYTES, Pending, Position, StreamId, USER_INPUT};
use crate::streams::{Extent, Scanner};
use crate::term::{Cell, Error, Fallible, Stop};
use crate::world::Machine;

/// A program that is given the end of a stream more often than this in a row is stuck.
const MAX_ENDS_READ: usize = 100;
/// How often it may then catch the error and try again, before the query is ended.
const MAX_RETRIES: usize = 10;
const RAN_OUT: &str = "the input ran out, but the program kept asking for more";

impl Machine {
    /// What has arrived on an input stream and is still unread.
    pub fn pending(&mut self, id: StreamId) -> &mut Pending {
        if id == USER_INPUT {
            &mut self.world.streams.typed
        } else {
            &mut self.world.streams.get(id).pending
        }
    }

    /// Waits for more text, and tells whether any came.
    fn fill(&mut self, id: StreamId) -> Fallible<bool> {
        if self.pending(id).len() > MAX_HELD_BYTES {
            return Err(Error::Resource("memory"));
        }
        // Whatever the program has printed must be seen before it waits. A failure shows later.
        _ = self.world.streams.console.borrow_mut().flush();
        let stream = self.world.streams.get(id);
        let more = match &mut stream.device {
            _ if stream.has_ended => Ok(None),
            Device::Reader(reader) => reader.next_chunk(stream.encoding),
            Device::Keyboard => {
                let prompt =
                    self.world.streams.next_prompt.take().unwrap_or(self.world.streams.prompt);
                self.world.streams.console.borrow_mut().read_line(prompt.text())
            }
            _ => Ok(None),
        };
        let more = more.map_err(|error| self.stream_error("read", id, error))?;
        self.world.streams.get(id).has_ended = more.is_none();
        if let Some(text) = &more {
            self.world.streams.get(id).ends_read = 0;
            self.pending(id).push_str(text);
            if id == USER_INPUT {
                self.world.streams.copy_to_protocol(text);
            }
        }
        Ok(more.is_some())
    }

    /// Reads `length` bytes of what is pending.
    pub fn take_text(&mut self, id: StreamId, length: usize) -> String {
        let text = self.pending(id).take(length).to_owned();
        self.world.streams.position(id).advance(&text);
        text
    }

    /// Checks that the stream's `eof_action` allows another read.
    pub fn check_not_past_end(&mut self, id: StreamId) -> Fallible<()> {
        let stream = self.world.streams.get(id);
        if stream.ends_read > 0 && stream.at_end == AtEnd::Error {
            return Err(Error::Permission("input", "past_end_of_stream", self.stream_culprit(id)));
        }
        Ok(())
    }

    /// Notes that a read is about to report the end. The next one asks the device again, since
    /// a terminal goes on after Ctrl-D.
    pub fn pass_end(&mut self, id: StreamId) -> Fallible<()> {
        self.check_not_past_end(id)?;
        let stream = self.world.streams.get(id);
        stream.has_ended = false;
        stream.ends_read += 1;
        match stream.ends_read.saturating_sub(MAX_ENDS_READ) {
            0 => Ok(()),
            1..=MAX_RETRIES => {
                let stream = self.stream_culprit(id);
                let parts = [Cell::named("input"), Cell::named("past_end_of_stream"), stream];
                Err(self.error_because("permission_error", &parts, RAN_OUT))
            }
            _ => {
                self.world.streams.console.borrow_mut().write_error(&format!("error: {RAN_OUT}\n"));
                Err(Error::Stop(Stop::Abort))
            }
        }
    }

    pub fn peek_char(&mut self, id: StreamId) -> Fallible<Option<char>> {
        while self.pending(id).is_empty() && self.fill(id)? {}
        Ok(self.pending(id).chars().next())
    }

    pub fn get_char(&mut self, id: StreamId) -> Fallible<Option<char>> {
        let next = self.peek_char(id)?;
        match next {
            Some(character) => {
                self.pending(id).take(character.len_utf8());
                self.world.streams.position(id).advance(character.encode_utf8(&mut [0; 4]));
            }
            None => self.pass_end(id)?,
        }
        Ok(next)
    }

    /// How many bytes there are up to and including the first character that passes the test,
    /// or else to the end.
    pub fn look_ahead(
        &mut self,
        id: StreamId,
        mut is_last: impl FnMut(char) -> bool,
    ) -> Fallible<usize> {
        let mut scanned = 0;
        loop {
            for character in self.pending(id)[scanned..].chars() {
                scanned += character.len_utf8();
                if is_last(character) {
                    return Ok(scanned);
                }
            }
            if !self.fill(id)? {
                return Ok(scanned);
            }
        }
    }

    /// Reads as far as [`Machine::look_ahead`] looks. The text is empty only at the end.
    pub fn take_through(
        &mut self,
        id: StreamId,
        is_last: impl FnMut(char) -> bool,
    ) -> Fallible<String> {
        let length = self.look_ahead(id, is_last)?;
        if length == 0 {
            self.pass_end(id)?;
        }
        Ok(self.take_text(id, length))
    }

    /// Reads up to the next full stop, or to the end. No text is scanned more than a few times.
    pub fn take_clause_text(&mut self, id: StreamId) -> Fallible<String> {
        let dialect = self.heap.dialect;
        // A dot that ends a chunk may turn out to be part of a longer token.
        if let Extent::Ended(end) = Scanner::default().scan(self.pending(id), dialect)
            && end < self.pending(id).len()
        {
            return Ok(self.take_text(id, end));
        }
        let mut scanner = Scanner::default();
        loop {
            let seen = self.pending(id).len();
            let has_more = self.fill(id)?;
            let text: &str = self.pending(id);
            let whole_lines = match text[seen..].rfind('\n') {
                Some(newline) => seen + newline + 1,
                None if has_more => continue,
                None => text.len(),
            };
            match scanner.scan(&text[..whole_lines], dialect) {
                Extent::Ended(end) => return Ok(self.take_text(id, end)),
                _ if !has_more => return Ok(self.take_text(id, whole_lines)),
                _ => {}
            }
        }
    }

    pub fn reposition(&mut self, id: StreamId, position: Position) -> Fallible<()> {
        let stream = self.world.streams.get(id);
        let is_bytewise = stream.encoding.is_bytewise() && !stream.encoding.has_dos_lines;
        let offset = if is_bytewise { position.characters } else { position.bytes };
        // Where a character starts in a text file depends on the decoder, so that is run again.
        let mut unread = 0;
        let moved = match &mut stream.device {
            Device::Writer(file) => file.seek(SeekFrom::Start(offset as u64)),
            Device::Reader(reader) => {
                unread = if is_bytewise { 0 } else { position.characters };
                reader.seek(SeekFrom::Start(if is_bytewise { offset as u64 } else { 0 }))
            }
            _ => Err(io::ErrorKind::NotSeekable.into()),
        };
        stream.pending.clear();
        stream.forget_end();
        moved.map_err(|error| self.stream_error("seek", id, error))?;
        while unread > 0 && self.peek_char(id)?.is_some() {
            let skipped = self.pending(id).chars().take(unread);
            let length = skipped.inspect(|_| unread -= 1).map(char::len_utf8).sum();
            self.pending(id).take(length);
        }
        *self.world.streams.position(id) = position;
        Ok(())
    }
}
