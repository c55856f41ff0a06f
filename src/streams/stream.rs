//! One stream: what it is connected to, and how far it has come.

use std::io::BufWriter;

use super::{Encoding, FileReader, Pending};
use crate::host::File;
use crate::term::Atom;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Input,
    Output,
}

impl Direction {
    pub fn name(self) -> &'static str {
        if self == Direction::Input { "input" } else { "output" }
    }
}

pub enum Device {
    Keyboard,
    Screen,
    /// Standard error.
    Diagnostics,
    Reader(Box<FileReader>),
    Writer(BufWriter<Box<dyn File>>),
    /// Input that is all in [`Stream::pending`].
    Text,
    /// Output that is being captured.
    Memory(String),
    Null,
}

/// What reading past the end does: the values of `eof_action`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AtEnd {
    Code,
    Error,
    Reset,
}

pub struct Stream {
    pub device: Device,
    pub file_name: Option<Atom>,
    /// `read`, `write`, `append` or `update`.
    pub mode: &'static str,
    pub is_binary: bool,
    pub encoding: Encoding,
    /// Only what `set_stream/2` was told.
    pub is_terminal: bool,
    pub flushes_at_once: bool,
    pub can_reposition: bool,
    pub at_end: AtEnd,
    pub pending: Pending,
    /// How many reads in a row have been given the end of the file.
    pub ends_read: usize,
    /// The device has reported an end that no read has been given yet.
    pub has_ended: bool,
    pub position: Position,
    /// Its share of `Streams::bytes`.
    pub bytes: usize,
}

impl Stream {
    pub fn new(device: Device) -> Stream {
        Stream {
            mode: match device {
                Device::Keyboard | Device::Reader(_) | Device::Text => "read",
                _ => "write",
            },
            can_reposition: matches!(device, Device::Reader(_) | Device::Writer(_)),
            device,
            file_name: None,
            is_binary: false,
            encoding: Encoding::default(),
            is_terminal: false,
            flushes_at_once: false,
            at_end: AtEnd::Code,
            pending: Pending::default(),
            ends_read: 0,
            has_ended: false,
            position: Position::default(),
            bytes: 0,
        }
    }

    pub fn direction(&self) -> Direction {
        if self.mode == "read" { Direction::Input } else { Direction::Output }
    }

    pub fn forget_end(&mut self) {
        (self.ends_read, self.has_ended) = (0, false);
    }
}

/// Counts of what has passed through a stream.
#[derive(Clone, Copy, Default)]
pub struct Position {
    pub characters: usize,
    pub line_ends: usize,
    pub column: usize,
    /// As UTF-8.
    pub bytes: usize,
}

impl Position {
    pub fn advance(&mut self, text: &str) {
        self.bytes += text.len();
        for character in text.chars() {
            self.characters += 1;
            self.line_ends += usize::from(character == '\n');
            self.column = match character {
                '\n' | '\r' => 0,
                '\t' => (self.column | 7) + 1,
                '\x08' => self.column.saturating_sub(1),
                _ => self.column + 1,
            };
        }
    }
}
