//! Saves a live dialogue as a transcript.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::body::uncoloured;
use super::chatter::port_line;
use super::cursor::{END_OF_INPUT, INPUT_PROMPT};
use crate::host::{Host, Mode, System};
use crate::session::{Frontend, Settings};
use crate::streams::Console;
use crate::streams::Pending;
use crate::term::Dialect;
use crate::world::Machine;

const HEADER: &str = "% replay:";

/// Passes everything on to another console, and writes down what the screen shows.
pub struct Recorder<F> {
    frontend: F,
    /// The file and its first line. It is made at the first query, so a false start leaves none.
    unopened: Option<(PathBuf, Vec<u8>)>,
    /// `None` once writing has failed.
    file: Option<BufWriter<File>>,
    /// The latest query, and where it starts in the file.
    query: Option<(String, u64)>,
    /// The start of the output line that is not finished.
    line: String,
    /// Standard error, which waits for that line to end.
    messages: String,
    /// Lines that were pasted together. They are given out one by one, to see who reads each.
    pasted: VecDeque<String>,
}

impl<F> Recorder<F> {
    /// Starts the file with the options that replaying needs. No file is ever replaced.
    pub fn create(
        frontend: F,
        path: &Path,
        settings: Settings,
        keeps_games: bool,
        files: &[String],
    ) -> io::Result<Recorder<F>> {
        if fs::metadata(path).is_ok_and(|old| old.is_dir() || old.is_file() && old.len() > 0) {
            return Err(io::Error::other("it exists: remove it first, or choose another name"));
        }
        if !System.allows(path, Mode::Write) {
            return Err(io::Error::other("its folder is missing, or it is read-only"));
        }
        let mut header = Vec::new();
        write_options(&mut header, path, settings, keeps_games, files)?;
        Ok(Recorder {
            frontend,
            unopened: Some((path.to_owned(), header)),
            file: None,
            query: None,
            line: String::new(),
            messages: String::new(),
            pasted: VecDeque::new(),
        })
    }
}

/// Writes the first line of the recording at `path`.
fn write_options(
    file: &mut impl Write,
    path: &Path,
    settings: Settings,
    keeps_games: bool,
    files: &[String],
) -> io::Result<()> {
    write!(file, "{HEADER}")?;
    settings.seed.map_or(Ok(()), |seed| write!(file, " --seed {seed}"))?;
    settings.stack_limit.map_or(Ok(()), |bytes| write!(file, " --stack-limit {bytes}"))?;
    for (is_given, option) in
        [(settings.dialect == Dialect::Iso, "--iso"), (keeps_games, "--games")]
    {
        if is_given {
            write!(file, " {option}")?;
        }
    }
    let absolute = std::path::absolute(path)?;
    for program in files {
        let program = std::path::absolute(program)?;
        let near = absolute.parent().and_then(|folder| program.strip_prefix(folder).ok());
        let name = near.unwrap_or(&program).to_string_lossy();
        let quote = if name.contains('"') { '\'' } else { '"' };
        write!(file, " --consult {quote}{name}{quote}")?;
    }
    writeln!(file, "\n")?;
    file.flush()
}

impl<F: Console> Recorder<F> {
    /// A recording that fails must not end the session.
    fn with_file<T>(
        &mut self,
        action: impl FnOnce(&mut BufWriter<File>) -> io::Result<T>,
    ) -> Option<T> {
        let result = action(self.file.as_mut()?);
        if let Err(error) = &result {
            self.file = None;
            self.frontend.write_error(&format!("warning: the recording stops here: {error}\n"));
        }
        result.ok()
    }

    fn save(&mut self, text: &str) {
        const KEPT_OF_LINE: usize = 32;
        if self.query.is_none() {
            return;
        }
        self.with_file(|file| file.write_all(text.as_bytes()));
        if text.contains('\n') {
            self.line.clear();
        }
        if self.line.len() < KEPT_OF_LINE {
            self.line
                .extend(text.rsplit('\n').next().unwrap_or_default().chars().take(KEPT_OF_LINE));
        }
        if self.line.is_empty() && self.messages.ends_with('\n') {
            let messages = std::mem::take(&mut self.messages);
            self.with_file(|file| file.write_all(messages.as_bytes()));
        }
    }

    fn end_line(&mut self) {
        if !self.line.is_empty() {
            self.save("\n");
        }
    }

    fn save_typed(&mut self, typed: &str) {
        // The tracer echoes its keys itself.
        if port_line(&self.line).is_none() {
            let prompt = if self.line.trim().is_empty() {
                format!("{INPUT_PROMPT} ")
            } else {
                String::new()
            };
            self.save(&format!("{}\n", format!("{prompt}{typed}").trim_end()));
        }
    }

    /// Nothing could interrupt a replay at the same point, so the query becomes a comment.
    fn withdraw_query(&mut self) {
        let Some((query, start)) = self.query.take() else { return };
        self.with_file(|file| {
            file.seek(SeekFrom::Start(start))?;
            file.get_ref().set_len(start)?;
            writeln!(file, "% Interrupted: {}\n", query.replace('\n', " "))
        });
        self.line.clear();
    }

    fn next_line(
        &mut self,
        read: impl FnOnce(&mut F) -> io::Result<Option<String>>,
    ) -> io::Result<Option<String>> {
        if self.pasted.is_empty() {
            self.with_file(|file| file.flush());
            let text = read(&mut self.frontend)?.unwrap_or_default();
            self.pasted.extend(text.split_inclusive('\n').map(str::to_owned));
        }
        Ok(self.pasted.pop_front())
    }
}

impl<F: Console> Console for Recorder<F> {
    fn write(&mut self, text: &str) -> io::Result<()> {
        self.save(text);
        self.frontend.write(text)
    }

    fn write_error(&mut self, text: &str) {
        self.frontend.write_error(text);
        if text.trim() == "% Interrupted." {
            self.withdraw_query();
        } else if port_line(text).is_some() {
            // On the screen that a transcript stands for, the trace is part of the dialogue.
            self.end_line();
            self.save(&uncoloured(text));
        } else if port_line(&self.line).is_some() {
            self.save(&uncoloured(text));
        } else if self.query.is_some() {
            self.messages.push_str(&uncoloured(text));
            self.save("");
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with_file(|file| file.flush());
        self.frontend.flush()
    }

    fn keeps_trace_apart(&self) -> bool {
        self.frontend.keeps_trace_apart()
    }

    fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        let line = self.next_line(|frontend| frontend.read_line(prompt))?;
        self.save_typed(line.as_deref().unwrap_or(END_OF_INPUT));
        Ok(line)
    }

    fn read_key(&mut self) -> io::Result<Option<char>> {
        let key = self.frontend.read_key()?;
        key.inspect(|key| self.save_typed(&key.to_string()));
        Ok(key)
    }
}

impl<F: Frontend> Frontend for Recorder<F> {
    fn read_query_line(
        &mut self,
        machine: &Machine,
        prompt: &str,
        unfinished: &str,
    ) -> io::Result<Option<String>> {
        self.next_line(|frontend| frontend.read_query_line(machine, prompt, unfinished))
    }

    fn wants_more(&mut self, typed: &mut Pending) -> io::Result<bool> {
        if typed.is_empty() {
            typed.push_str(&self.pasted.pop_front().unwrap_or_default());
        }
        self.frontend.wants_more(typed)
    }

    fn start_line(&mut self, column: usize) -> io::Result<()> {
        self.end_line();
        self.frontend.start_line(column)
    }

    fn begin_query(&mut self, query: &str) {
        self.frontend.begin_query(query);
        if let Some((path, header)) = self.unopened.take() {
            match File::options().append(true).create(true).open(path) {
                Ok(file) => self.file = Some(BufWriter::new(file)),
                Err(error) => {
                    self.frontend.write_error(&format!("warning: cannot record: {error}\n"))
                }
            }
            self.with_file(|file| file.write_all(&header).and_then(|()| file.flush()));
        }
        self.end_line();
        self.messages.clear();
        let start = self.with_file(|file| Ok(file.seek(SeekFrom::End(0)).unwrap_or_default()));
        self.query = Some((query.to_owned(), start.unwrap_or_default()));
        let lines: Vec<&str> = query.lines().filter(|line| !line.trim().is_empty()).collect();
        self.save(&format!("?- {}\n", lines.join("\n|    ")));
    }
}
