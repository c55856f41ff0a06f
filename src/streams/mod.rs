//! The open streams: the console's three, files, and text in memory.

mod console;
mod encoding;
mod pending;
mod protocol;
mod reader;
mod scanner;
mod stream;

use std::collections::BTreeMap;
use std::io::{self, Write};

pub use console::{Console, SharedConsole};
pub use encoding::{Charset, Encoding};
pub use pending::Pending;
pub use protocol::Protocol;
pub use reader::FileReader;
pub use scanner::{Extent, Scanner};
pub use stream::{AtEnd, Device, Direction, Position, Stream};

use crate::host::CANCELLED;
use crate::term::{Atom, Error, Fallible, Stop, Wait};

/// Never used twice, so a closed stream's handle stays dead.
pub type StreamId = usize;

pub const USER_INPUT: StreamId = 0;
pub const USER_OUTPUT: StreamId = 1;
pub const USER_ERROR: StreamId = 2;
const STANDARD_ALIASES: [&str; 3] = ["user_input", "user_output", "user_error"];
/// The most text that one stream holds in memory: a line, a term, or captured output.
pub const MAX_HELD_BYTES: usize = 256 << 20;

pub struct Streams {
    pub console: SharedConsole,
    /// What the console has delivered and nobody has read yet. The top level reads from it too.
    pub typed: Pending,
    /// How many characters the console's current output line holds.
    pub column: usize,
    pub input: StreamId,
    pub output: StreamId,
    pub prompt: Atom,
    /// Replaces `prompt` for one line.
    pub next_prompt: Option<Atom>,
    pub protocol: Option<Protocol>,
    /// In the order in which they were given.
    pub aliases: Vec<(Atom, StreamId)>,
    open: BTreeMap<StreamId, Stream>,
    next_id: StreamId,
    /// The memory that streams took when they were opened, until they are closed.
    pub bytes: usize,
    /// As in SWI-Prolog, the console's streams share one position, which typing moves too.
    console_position: Position,
    /// `column` as it was last set here. Any other value comes from the top level, and wins.
    known_column: usize,
}

impl Streams {
    pub fn new(console: SharedConsole) -> Streams {
        let devices = [Device::Keyboard, Device::Screen, Device::Diagnostics];
        let mut open = BTreeMap::new();
        open.extend(devices.map(Stream::new).into_iter().enumerate());
        open.entry(USER_INPUT).and_modify(|keyboard| keyboard.at_end = AtEnd::Reset);
        Streams {
            console,
            typed: Pending::default(),
            column: 0,
            input: USER_INPUT,
            output: USER_OUTPUT,
            prompt: Atom::new("|: "),
            next_prompt: None,
            protocol: None,
            aliases: STANDARD_ALIASES.map(Atom::new).into_iter().zip(0..).collect(),
            next_id: open.len(),
            open,
            bytes: 0,
            console_position: Position::default(),
            known_column: 0,
        }
    }

    pub fn add(&mut self, mut stream: Stream) -> StreamId {
        stream.bytes = 2 * size_of::<Stream>() + stream.pending.len();
        self.bytes += stream.bytes;
        self.open.insert(self.next_id, stream);
        self.next_id += 1;
        self.next_id - 1
    }

    /// A stream that is known to be open.
    pub fn get(&mut self, id: StreamId) -> &mut Stream {
        self.open.get_mut(&id).expect("handles are checked when they are read")
    }

    pub fn is_open(&self, id: StreamId) -> bool {
        self.open.contains_key(&id)
    }

    pub fn ids(&self) -> impl Iterator<Item = StreamId> + '_ {
        self.open.keys().copied()
    }

    pub fn aliased(&self, alias: Atom) -> Option<StreamId> {
        self.aliases.iter().find(|entry| entry.0 == alias).map(|entry| entry.1)
    }

    pub fn set_alias(&mut self, alias: Atom, id: StreamId) {
        match self.aliases.iter_mut().find(|entry| entry.0 == alias) {
            Some(entry) => entry.1 = id,
            None => self.aliases.push((alias, id)),
        }
    }

    pub fn position(&mut self, id: StreamId) -> &mut Position {
        if id > USER_ERROR {
            return &mut self.get(id).position;
        }
        if self.column != self.known_column {
            (self.known_column, self.console_position.column) = (self.column, self.column);
        }
        &mut self.console_position
    }

    /// Writes to the current output.
    pub fn write(&mut self, text: &str) -> Fallible<()> {
        Ok(self.put(self.output, text)?)
    }

    /// Notes text that the console has shown, if a protocol is being kept.
    pub fn copy_to_protocol(&self, text: &str) {
        if let Some(protocol) = &self.protocol {
            protocol.copy(text);
        }
    }

    pub fn put(&mut self, id: StreamId, text: &str) -> io::Result<()> {
        if id <= USER_ERROR {
            self.copy_to_protocol(text);
        }
        self.position(id).advance(text);
        let Some(stream) = self.open.get_mut(&id) else { return Ok(()) };
        match &mut stream.device {
            Device::Screen => {
                self.column = match text.rsplit_once('\n') {
                    Some((_, last_line)) => last_line.chars().count(),
                    None => self.column + text.chars().count(),
                };
                self.known_column = self.column;
                self.console.borrow_mut().write(text)?;
            }
            Device::Diagnostics => self.console.borrow_mut().write_error(text),
            Device::Writer(file) => {
                file.write_all(&stream.encoding.encode(text)?)?;
                if stream.flushes_at_once {
                    file.flush()?;
                }
            }
            Device::Memory(held) if held.len() + text.len() > MAX_HELD_BYTES => {
                return Err(io::ErrorKind::OutOfMemory.into());
            }
            Device::Memory(held) => held.push_str(text),
            Device::Null | Device::Keyboard | Device::Reader(_) | Device::Text => {}
        }
        Ok(())
    }

    pub fn flush(&mut self, id: StreamId) -> io::Result<()> {
        match &mut self.get(id).device {
            Device::Screen => self.console.borrow_mut().flush(),
            Device::Writer(file) => file.flush(),
            _ => Ok(()),
        }
    }

    /// Forgets a stream without flushing it. The console's streams stay open.
    pub fn remove(&mut self, id: StreamId) {
        if id <= USER_ERROR {
            return;
        }
        for (standard, entry) in self.aliases[..=USER_ERROR].iter_mut().enumerate() {
            entry.1 = if entry.1 == id { standard } else { entry.1 };
        }
        self.aliases.retain(|entry| entry.1 != id);
        self.input = if self.input == id { USER_INPUT } else { self.input };
        self.output = if self.output == id { USER_OUTPUT } else { self.output };
        self.bytes -= self.open.remove(&id).map_or(0, |stream| stream.bytes);
    }

    /// Readies the console for a new query. A `see/1` or `tell/1` of an earlier one still holds.
    pub fn reset(&mut self) {
        (self.known_column, self.console_position.column) = (self.column, self.column);
        self.get(USER_INPUT).forget_end();
    }

    /// Makes the console the current input and output again, after a query that went wrong.
    pub fn return_to_console(&mut self) {
        (self.input, self.output) = (USER_INPUT, USER_OUTPUT);
    }

    /// Flushes everything, as the program ends. Reports each stream that lost output, and
    /// tells whether all was well. A pipe that nobody reads any more is no fault.
    pub fn finish(&mut self) -> bool {
        let mut is_saved = true;
        for id in self.ids().collect::<Vec<_>>() {
            if let Err(error) = self.flush(id)
                && !matches!(error.kind(), io::ErrorKind::BrokenPipe | CANCELLED)
            {
                let name = self.get(id).file_name.map_or("the output", Atom::text);
                let message = format!("error: cannot write {name}: {}\n", cause(&error));
                self.console.borrow_mut().write_error(&message);
                is_saved = false;
            }
        }
        if let Some(protocol) = self.protocol.take()
            && let (name, Err(error)) = (protocol.name.clone(), protocol.close())
        {
            let message = format!("error: cannot write {name}: {}\n", cause(&error));
            self.console.borrow_mut().write_error(&message);
            is_saved = false;
        }
        is_saved
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        match error.kind() {
            io::ErrorKind::Interrupted | CANCELLED => Error::Stop(Stop::Interrupt),
            io::ErrorKind::WouldBlock => Error::Wait(Wait::Input),
            io::ErrorKind::TimedOut => Error::Stop(Stop::TimeLimit),
            io::ErrorKind::BrokenPipe => Error::Stop(Stop::Halt(0)),
            io::ErrorKind::OutOfMemory => Error::Resource("memory"),
            io::ErrorKind::StorageFull => Error::Resource("disk_space"),
            _ => Error::Resource("io"),
        }
    }
}

/// The system's own words, such as `No space left on device`.
pub fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}
