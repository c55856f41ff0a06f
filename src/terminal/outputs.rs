//! Standard output and standard error, as both consoles write them.

use std::io::{self, BufWriter, Write};

pub struct Outputs {
    output: BufWriter<Box<dyn Write>>,
    errors: Box<dyn Write>,
    /// Standard error has closed. The next flush says so.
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
        _ = self.output.flush();
        let failure = self.errors.write_all(text.as_bytes()).err();
        self.error_failure = failure.filter(|error| error.kind() == io::ErrorKind::BrokenPipe);
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.output.flush()?;
        self.error_failure.take().map_or(Ok(()), Err)
    }
}
