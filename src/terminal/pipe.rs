//! The console for input that is not a terminal.

use std::io::{self, BufRead, BufReader, BufWriter, Cursor, Read, Stdout, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use crate::session::Frontend;
use crate::session::input::{MAX_QUERY_BYTES, take_request_for_more};
use crate::streams::Console;
use crate::streams::Pending;
use crate::world::Machine;

const CHUNK_BYTES: usize = 1 << 16;
/// How often a read that is waiting looks for Ctrl-C.
const POLL: Duration = Duration::from_millis(50);

pub struct Pipe {
    input: BufReader<Input>,
    output: BufWriter<Stdout>,
}

impl Default for Pipe {
    fn default() -> Pipe {
        Pipe::new(Arc::default())
    }
}

impl Pipe {
    /// Setting `interrupt` ends a read that is waiting.
    pub fn new(interrupt: Arc<AtomicBool>) -> Pipe {
        let input = Input { chunks: None, chunk: Cursor::default(), interrupt };
        Pipe { input: BufReader::new(input), output: BufWriter::new(io::stdout()) }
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

    fn keeps_trace_apart(&self) -> bool {
        true
    }

    fn read_line(&mut self, _prompt: &str) -> io::Result<Option<String>> {
        self.output.flush()?;
        let mut bytes = Vec::new();
        let length =
            match (&mut self.input).take(MAX_QUERY_BYTES as u64).read_until(b'\n', &mut bytes) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    return Err(io::ErrorKind::Interrupted.into());
                }
                length => length?,
            };
        let line = String::from_utf8_lossy(&bytes);
        Ok((length > 0).then(|| line.trim_start_matches('\u{feff}').replace("\r\n", "\n")))
    }
}

impl Frontend for Pipe {
    fn read_query_line(&mut self, _: &Machine, _: &str, _: &str) -> io::Result<Option<String>> {
        match self.read_line("") {
            // There is no query to stop and no prompt to return to.
            Err(error) if error.kind() == io::ErrorKind::Interrupted => Ok(None),
            line => line,
        }
    }

    fn wants_more(&mut self, typed: &mut Pending) -> io::Result<bool> {
        if typed.is_empty() {
            typed.push_str(&self.read_line("")?.unwrap_or_default());
        }
        Ok(take_request_for_more(typed))
    }
}

/// Standard input, read by a thread of its own, because a signal does not end a blocked read.
struct Input {
    /// The thread starts when input is first wanted.
    chunks: Option<Receiver<io::Result<Vec<u8>>>>,
    chunk: Cursor<Vec<u8>>,
    interrupt: Arc<AtomicBool>,
}

impl Read for Input {
    /// Ctrl-C is reported as `WouldBlock`, since `read_until` would retry after `Interrupted`.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.fill_buf()?.is_empty() {
            match self.chunks.get_or_insert_with(start_reading).recv_timeout(POLL) {
                Ok(chunk) => self.chunk = Cursor::new(chunk?),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
                Err(RecvTimeoutError::Timeout) if self.interrupt.swap(false, Ordering::Relaxed) => {
                    return Err(io::ErrorKind::WouldBlock.into());
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        self.chunk.read(buffer)
    }
}

fn start_reading() -> Receiver<io::Result<Vec<u8>>> {
    let (sender, receiver) = sync_channel(1);
    let on_failure = sender.clone();
    let started = std::thread::Builder::new().spawn(move || {
        let mut buffer = vec![0; CHUNK_BYTES];
        loop {
            let chunk = io::stdin().read(&mut buffer).map(|length| buffer[..length].to_vec());
            let is_last = !chunk.as_ref().is_ok_and(|chunk| !chunk.is_empty());
            if sender.send(chunk).is_err() || is_last {
                return;
            }
        }
    });
    if let Err(error) = started {
        _ = on_failure.send(Err(error));
    }
    receiver
}
