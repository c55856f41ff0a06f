//! The console for a person at a keyboard: line editing, history and single keys.

mod completion;
mod editing;
mod pipe;

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::path::PathBuf;

use console::{Key, Term};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, ColorMode, CompletionType, Config, Editor};

use crate::session::Frontend;
use crate::session::input::take_request_for_more;
use crate::streams::Console;
use crate::streams::Pending;
use crate::world::Machine;
use editing::QueryHelper;
pub use pipe::Pipe;

const CONTINUATION_PROMPT: &str = "|    ";
const HISTORY_ENTRIES: usize = 1000;
/// A longer unfinished line of output is not a prompt, and is not drawn again.
const MAX_PROMPT_BYTES: usize = 4096;

type LineEditor = Editor<QueryHelper, FileHistory>;

pub struct Terminal {
    output: BufWriter<Stdout>,
    /// Standard output is the terminal too, and not a file.
    shows_output: bool,
    uses_colour: bool,
    /// Made when a line is first read, so that a script does not pay for it.
    editor: Option<LineEditor>,
    history_file: Option<PathBuf>,
    /// The output since the last line break. The editor clears that line, so it must redraw it.
    last_line: String,
    /// The next query to run was typed just now, rather than earlier in a pasted block.
    is_query_on_screen: bool,
}

impl Terminal {
    pub fn new(uses_colour: bool) -> Terminal {
        Terminal {
            output: BufWriter::new(io::stdout()),
            shows_output: io::stdout().is_terminal(),
            uses_colour,
            editor: None,
            history_file: dirs::data_dir().map(|data| data.join("tarologic").join("history.txt")),
            last_line: String::new(),
            is_query_on_screen: false,
        }
    }

    fn editor(&mut self) -> io::Result<&mut LineEditor> {
        let editor = match self.editor.take() {
            Some(editor) => editor,
            None => self.new_editor().map_err(io::Error::other)?,
        };
        Ok(self.editor.insert(editor))
    }

    fn new_editor(&self) -> rustyline::Result<LineEditor> {
        let config = Config::builder()
            .behavior(if self.shows_output { Behavior::Stdio } else { Behavior::PreferTerm })
            .color_mode(if self.uses_colour { ColorMode::Enabled } else { ColorMode::Disabled })
            .completion_type(CompletionType::List)
            .max_history_size(HISTORY_ENTRIES)?;
        let mut editor = LineEditor::with_config(config.build())?;
        if let Some(file) = &self.history_file {
            // There is none on the first run.
            _ = editor.load_history(file);
        }
        Ok(editor)
    }

    fn edit_line(
        &mut self,
        prompt: &str,
        helper: Option<QueryHelper>,
    ) -> io::Result<Option<String>> {
        self.output.flush()?;
        self.last_line.clear();
        let editor = self.editor()?;
        editor.set_helper(helper);
        loop {
            return match editor.readline(prompt) {
                Ok(line) => Ok(Some(line + "\n")),
                Err(ReadlineError::Eof) => Ok(None),
                Err(ReadlineError::Interrupted) => Err(io::ErrorKind::Interrupted.into()),
                // A key that is not UTF-8 costs the line, not the session.
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    continue;
                }
                Err(error) => Err(io::Error::other(error)),
            };
        }
    }

    /// Takes the cursor back to the start of the unfinished line of output, and returns that
    /// line for the editor to draw as its prompt.
    fn reclaim_line(&mut self) -> io::Result<String> {
        let line = console::strip_ansi_codes(&self.last_line).into_owned();
        let columns = usize::from(Term::stdout().size().1);
        let fits = console::measure_text_width(&line) < columns;
        if self.shows_output && !line.is_empty() {
            self.write(if fits { "\r" } else { "\n" })?;
        }
        Ok(if fits { line } else { String::new() })
    }

    fn remember(&mut self, query: &str) {
        let Some(editor) = &mut self.editor else { return };
        _ = editor.add_history_entry(query);
        let Some(file) = &self.history_file else { return };
        _ = file.parent().map(std::fs::create_dir_all);
        if let Err(error) = editor.append_history(file) {
            let warning = format!("warning: history is not saved: {}: {error}\n", file.display());
            self.history_file = None;
            self.write_error(&warning);
        }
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
        self.output.write_all(text.as_bytes())?;
        if self.shows_output { self.output.flush() } else { Ok(()) }
    }

    fn write_error(&mut self, text: &str) {
        _ = self.output.flush();
        if self.shows_output && io::stderr().is_terminal() {
            self.track(text);
        }
        _ = io::stderr().write_all(text.as_bytes());
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }

    fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        let own_prompt = self.reclaim_line()?;
        self.edit_line(if own_prompt.is_empty() { prompt } else { &own_prompt }, None)
    }

    fn read_key(&mut self) -> io::Result<Option<char>> {
        self.output.flush()?;
        let term = if self.shows_output { Term::stdout() } else { Term::stderr() };
        if !term.is_term() {
            return Ok(None);
        }
        loop {
            return Ok(Some(match term.read_key_raw()? {
                Key::CtrlC => return Err(io::ErrorKind::Interrupted.into()),
                Key::Char(key) => key,
                Key::Enter => '\r',
                Key::Tab => '\t',
                Key::Escape => '\x1b',
                Key::Backspace => '\x7f',
                _ => continue,
            }));
        }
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
        let prompt = if unfinished.is_empty() { prompt } else { CONTINUATION_PROMPT };
        self.edit_line(prompt, Some(QueryHelper::new(machine, unfinished)))
    }

    fn wants_more(&mut self, typed: &mut Pending) -> io::Result<bool> {
        if !typed.is_empty() {
            return Ok(take_request_for_more(typed));
        }
        Ok(matches!(self.read_key()?, Some(';' | ' ' | '\t' | 'n' | 'r')))
    }

    fn begin_query(&mut self, query: &str) {
        if !std::mem::take(&mut self.is_query_on_screen) {
            _ = self.write(&format!("?- {query}\n"));
        }
        self.remember(query);
    }

    /// The user's Enter moves the cursor too, so the column that was written is no guide.
    fn start_line(&mut self, _column: usize) -> io::Result<()> {
        if self.last_line.is_empty() { Ok(()) } else { self.write("\n") }
    }
}
