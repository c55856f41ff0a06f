//! The consoles of the command line: a person at a keyboard, and a pipe.

mod completion;
mod editing;
mod external_editor;
mod keyboard;
mod outputs;
mod pipe;

use std::io::{self, IsTerminal};

use console::Term;
use editing::QueryHelper;
use keyboard::Keyboard;
use outputs::Outputs;
pub use pipe::Pipe;

use crate::session::Frontend;
use crate::session::input::take_request_for_more;
use crate::streams::{Console, Pending};
use crate::world::Machine;

const CONTINUATION_PROMPT: &str = "|    ";
/// A longer unfinished line of output is not a prompt, and is not drawn again.
const MAX_PROMPT_BYTES: usize = 4096;

pub struct Terminal {
    outputs: Outputs,
    /// Standard output is the terminal too, and not a file.
    shows_output: bool,
    uses_colour: bool,
    /// Made when input is first wanted, so that a script does not pay for it.
    keyboard: Option<Keyboard>,
    /// The output since the last line break. The editor clears that line, so it must redraw it.
    last_line: String,
    /// The next query to run was typed just now, rather than earlier in a pasted block.
    is_query_on_screen: bool,
}

impl Terminal {
    pub fn new(uses_colour: bool) -> Terminal {
        Terminal {
            outputs: Outputs::default(),
            shows_output: io::stdout().is_terminal(),
            uses_colour,
            keyboard: None,
            last_line: String::new(),
            is_query_on_screen: false,
        }
    }

    /// Sends on the output, which must be seen before anything is typed.
    fn keyboard(&mut self) -> io::Result<&mut Keyboard> {
        self.outputs.flush()?;
        let keyboard = self.keyboard.take().map_or_else(|| Keyboard::new(self.uses_colour), Ok)?;
        Ok(self.keyboard.insert(keyboard))
    }

    /// Returns the prompt that the editor is to draw: the unfinished line of output, to whose start
    /// the cursor goes back, or else `usual`. Where there is no editor, the prompt is printed.
    fn prompt(&mut self, usual: &str) -> io::Result<String> {
        let line = console::strip_ansi_codes(&self.last_line).into_owned();
        let fits = console::measure_text_width(&line) < self.width();
        if !self.keyboard()?.edits() {
            self.write(if line.is_empty() { usual } else { "" })?;
        } else if self.shows_output && !line.is_empty() {
            self.write(if fits { "\r" } else { "\n" })?;
        }
        self.last_line.clear();
        Ok(if fits && !line.is_empty() { line } else { usual.into() })
    }

    fn track(&mut self, text: &str) {
        if text.contains(['\n', '\r']) {
            self.last_line.clear();
        }
        if self.last_line.len() < MAX_PROMPT_BYTES {
            self.last_line.push_str(text.rsplit(['\n', '\r']).next().unwrap_or_default());
        }
    }
}

impl Console for Terminal {
    fn write(&mut self, text: &str) -> io::Result<()> {
        self.track(text);
        self.outputs.write(text)?;
        if self.shows_output { self.outputs.flush() } else { Ok(()) }
    }

    fn write_error(&mut self, text: &str) {
        if self.shows_output && io::stderr().is_terminal() {
            self.track(text);
        }
        self.outputs.write_error(text);
    }

    fn flush(&mut self) -> io::Result<()> {
        self.outputs.flush()
    }

    fn width(&self) -> usize {
        Term::stdout().size().1.into()
    }

    fn edit(&mut self, file: &str, line: usize) -> io::Result<()> {
        self.outputs.flush()?;
        external_editor::edit(file, line)
    }

    fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        let prompt = self.prompt(prompt)?;
        self.keyboard()?.read_input(&prompt)
    }

    fn read_key(&mut self) -> io::Result<Option<char>> {
        self.keyboard()?.read_key()
    }
}

impl Frontend for Terminal {
    fn read_query_line(
        &mut self,
        machine: &Machine,
        prompt: &str,
        unfinished: &str,
    ) -> io::Result<Option<String>> {
        self.start_line(0)?;
        self.is_query_on_screen = true;
        let prompt =
            self.prompt(if unfinished.is_empty() { prompt } else { CONTINUATION_PROMPT })?;
        self.keyboard()?.read_query(&prompt, QueryHelper::new(machine, unfinished))
    }

    fn wants_more(&mut self, typed: &mut Pending) -> io::Result<bool> {
        if typed.is_empty() {
            match self.read_key()? {
                Some(key) => return Ok(matches!(key, ';' | ' ' | '\t' | 'n' | 'r')),
                None => typed.push_str(&self.read_line("")?.unwrap_or_default()),
            }
        }
        Ok(take_request_for_more(typed))
    }

    fn begin_query(&mut self, query: &str) {
        if !std::mem::take(&mut self.is_query_on_screen) {
            _ = self.write(&format!("?- {query}\n"));
        }
        if let Some(Err(cause)) = self.keyboard.as_mut().map(|keyboard| keyboard.remember(query)) {
            self.write_error(&format!("warning: history is not saved: {cause}\n"));
        }
    }

    /// The user's Enter moves the cursor too, so the column that was written is no guide.
    fn start_line(&mut self, _column: usize) -> io::Result<()> {
        if self.last_line.is_empty() { Ok(()) } else { self.write("\n") }
    }
}
