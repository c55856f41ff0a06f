//! Standard output and standard error, as both consoles write them.

use std::io::{self, BufWriter, Write};

use crate::host::CANCELLED;

pub struct Outputs {
    output: BufWriter<Box<dyn Write>>,
    errors: Box<dyn Write>,
    /// Standard error has closed, or Ctrl-C ended a wait for it. The next flush says so.
    error_failure: Option<io::Error>,
}

impl Default for Outputs {
    #[cfg(unix)]
    fn default() -> Outputs {
        use crate::host::Cancellable;
        Outputs::new(Box::new(Cancellable(io::stdout())), Box::new(Cancellable(io::stderr())))
    }

    /// A Windows console may need escape sequences turned into calls.
    #[cfg(not(unix))]
    fn default() -> Outputs {
        use anstream::AutoStream;
        let output = Box::new(AutoStream::always(io::stdout()));
        Outputs::new(output, Box::new(AutoStream::always(io::stderr())))
    }
}

impl Outputs {
    fn new(output: Box<dyn Write>, errors: Box<dyn Write>) -> Outputs {
        Outputs { output: BufWriter::new(output), errors, error_failure: None }
    }

    pub fn write(&mut self, text: &str) -> io::Result<()> {
        self.output.write_all(text.as_bytes())
    }

    pub fn write_error(&mut self, text: &str) {
        let ends_query =
            |error: &io::Error| matches!(error.kind(), io::ErrorKind::BrokenPipe | CANCELLED);
        let flushed = self.output.flush().err().filter(|error| error.kind() == CANCELLED);
        let failure = flushed.or_else(|| self.errors.write_all(text.as_bytes()).err());
        self.error_failure = failure.filter(ends_query).or(self.error_failure.take());
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.output.flush()?;
        self.error_failure.take().map_or(Ok(()), Err)
    }
}
