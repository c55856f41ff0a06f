//! The one input and output that the top level and the program share.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

pub type SharedConsole = Rc<RefCell<dyn Console>>;

/// A terminal, a pipe or a transcript. An error of kind `Interrupted` stands for Ctrl-C. One of
/// kind `WouldBlock` says that input has not come yet: the query then waits, and asks again later.
/// The defaults describe a console with neither input nor output.
pub trait Console {
    /// Writes the program's output.
    fn write(&mut self, _text: &str) -> io::Result<()> {
        Ok(())
    }

    /// Writes to standard error, after any output that is still waiting.
    fn write_error(&mut self, _text: &str) {}

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }

    /// Whether the tracer writes to standard error, so that the program's output stays clean.
    /// On a screen, it is part of the dialogue.
    fn keeps_trace_apart(&self) -> bool {
        false
    }

    /// How many characters fit on a line. Only a screen has a limit.
    fn width(&self) -> usize {
        usize::MAX
    }

    /// The next line that the program reads, with its `\n`, or `None` at the end of the input.
    /// A terminal shows `prompt` if the program has not printed one of its own.
    fn read_line(&mut self, _prompt: &str) -> io::Result<Option<String>> {
        Ok(None)
    }

    /// One key press, for `get_single_char/1`. `None` means that only whole lines can be read.
    fn read_key(&mut self) -> io::Result<Option<char>> {
        Ok(None)
    }

    /// Opens a file at a line in the user's editor, and waits until that is closed.
    fn edit(&mut self, _file: &str, _line: usize) -> io::Result<()> {
        Err(io::Error::other("an editor can be opened only from the command line"))
    }
}
