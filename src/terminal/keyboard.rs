//! Lines and single keys from a terminal, with editing and history where the terminal allows.
//!
//! The line editor reads ahead, so on Unix single keys must come through it too, or those that were
//! typed early would go to the next line instead.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use console::{Key, Term};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, ColorMode, CompletionType, Config, Editor};
use rustyline::{Cmd, ConditionalEventHandler, Event, EventContext, EventHandler, RepeatCount};
use rustyline::{KeyCode, KeyEvent, Modifiers};

use super::editing::QueryHelper;
use super::pipe::Lines;

const HISTORY_ENTRIES: usize = 1000;
/// The terminals that the line editor cannot draw on, such as a buffer in Emacs.
const DUMB_TERMINALS: [&str; 3] = ["dumb", "cons25", "emacs"];

type LineEditor = Editor<QueryHelper, FileHistory>;

pub struct Keyboard {
    editor: LineEditor,
    /// Replaces the editor on a dumb terminal.
    plain_lines: Option<Lines>,
    /// The history that is not in the editor: of queries while a program reads, and the reverse.
    other_history: FileHistory,
    history_file: Option<PathBuf>,
}

impl Keyboard {
    pub fn new(uses_colour: bool) -> io::Result<Keyboard> {
        let config = Config::builder()
            .behavior(if cfg!(unix) { Behavior::Stdio } else { Behavior::PreferTerm })
            .color_mode(if uses_colour { ColorMode::Enabled } else { ColorMode::Disabled })
            .completion_type(CompletionType::List)
            .keyseq_timeout(Some(200))
            .max_history_size(HISTORY_ENTRIES);
        let editor = config.and_then(|config| LineEditor::with_config(config.build()));
        let mut editor = editor.map_err(io::Error::other)?;
        let history_file = dirs::data_dir().map(|data| data.join("tarologic").join("history.txt"));
        if let Some(file) = &history_file {
            // There is none on the first run.
            _ = editor.load_history(file);
        }
        let kind = std::env::var("TERM").unwrap_or_default().to_lowercase();
        let plain_lines = DUMB_TERMINALS.contains(&kind.as_str()).then(Lines::default);
        Ok(Keyboard { editor, plain_lines, other_history: FileHistory::new(), history_file })
    }

    /// Whether it draws its own prompt. If not, the caller prints one.
    pub fn edits(&self) -> bool {
        self.plain_lines.is_none()
    }

    pub fn read_query(&mut self, prompt: &str, helper: QueryHelper) -> io::Result<Option<String>> {
        self.editor.set_helper(Some(helper));
        self.read_line(prompt)
    }

    /// Reads a line for a program, where Up recalls earlier input and not queries.
    pub fn read_input(&mut self, prompt: &str) -> io::Result<Option<String>> {
        self.editor.set_helper(None);
        std::mem::swap(self.editor.history_mut(), &mut self.other_history);
        let line = self.read_line(prompt);
        if let Ok(Some(line)) = &line {
            _ = self.editor.add_history_entry(line.trim_end());
        }
        std::mem::swap(self.editor.history_mut(), &mut self.other_history);
        line
    }

    fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        if let Some(lines) = &mut self.plain_lines {
            return lines.next();
        }
        let screen = (!io::stdout().is_terminal()).then_some(Path::new("/dev/tty"));
        loop {
            return match drawing_on(screen, || self.editor.readline(prompt)) {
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

    /// `None` if only whole lines can be read.
    pub fn read_key(&mut self) -> io::Result<Option<char>> {
        let key = if cfg!(unix) && self.edits() { self.key_from_editor() } else { raw_key()? };
        if key == Some('\x03') { Err(io::ErrorKind::Interrupted.into()) } else { Ok(key) }
    }

    fn key_from_editor(&mut self) -> Option<char> {
        let catcher = KeyCatcher::default();
        self.editor.set_helper(None);
        self.editor.bind_sequence(Event::Any, EventHandler::Conditional(Box::new(catcher.clone())));
        let ended = drawing_on(Some(Path::new("/dev/null")), || self.editor.readline(""));
        self.editor.unbind_sequence(Event::Any);
        catcher
            .0
            .get()
            .copied()
            .or(matches!(ended, Err(ReadlineError::Interrupted)).then_some('\x03'))
    }

    /// Adds a query to the history. An error, given once, says why that is not saved.
    pub fn remember(&mut self, query: &str) -> Result<(), String> {
        _ = self.editor.add_history_entry(query);
        let Some(file) = self.history_file.take() else { return Ok(()) };
        _ = file.parent().map(std::fs::create_dir_all);
        (self.editor.append_history(&file))
            .map_err(|error| format!("{}: {error}", file.display()))?;
        self.history_file = Some(file);
        Ok(())
    }
}

fn raw_key() -> io::Result<Option<char>> {
    let Some(term) = [Term::stdout(), Term::stderr()].into_iter().find(Term::is_term) else {
        return Ok(None);
    };
    loop {
        return Ok(Some(match term.read_key_raw()? {
            Key::CtrlC => '\x03',
            Key::Char(key) => key,
            Key::Enter => '\r',
            Key::Tab => '\t',
            Key::Escape => '\x1b',
            Key::Backspace => '\x7f',
            _ => continue,
        }));
    }
}

/// Runs the editor with standard output, which is where it draws, sent to a device.
#[cfg(unix)]
fn drawing_on<T>(device: Option<&Path>, edit: impl FnOnce() -> T) -> T {
    use rustix::stdio::dup2_stdout;
    let original = device.and_then(|device| {
        let original = rustix::io::dup(io::stdout()).ok()?;
        dup2_stdout(std::fs::File::options().write(true).open(device).ok()?).ok()?;
        Some(original)
    });
    let result = edit();
    _ = original.map(dup2_stdout);
    result
}

#[cfg(not(unix))]
fn drawing_on<T>(_device: Option<&Path>, edit: impl FnOnce() -> T) -> T {
    edit()
}

/// Ends the editor's line at the first key that stands for a character, and keeps that.
#[derive(Clone, Default)]
struct KeyCatcher(Arc<OnceLock<char>>);

impl ConditionalEventHandler for KeyCatcher {
    fn handle(&self, event: &Event, _: RepeatCount, _: bool, _: &EventContext) -> Option<Cmd> {
        let key = match *event.get(0)? {
            KeyEvent(KeyCode::Char('J'), Modifiers::CTRL) | KeyEvent(KeyCode::Enter, _) => '\r',
            KeyEvent(KeyCode::Char(letter), Modifiers::CTRL) => char::from(letter as u8 & 0x1f),
            KeyEvent(KeyCode::Char(key), _) => key,
            KeyEvent(KeyCode::Tab, _) => '\t',
            KeyEvent(KeyCode::Esc, _) => '\x1b',
            KeyEvent(KeyCode::Backspace, _) => '\x7f',
            _ => return Some(Cmd::Noop),
        };
        _ = self.0.set(key);
        Some(Cmd::AcceptLine)
    }
}
