//! Saves a live dialogue as a transcript that leaves no doubt about what was typed and printed.

use std::collections::VecDeque;
use std::io::{self, Write};

use super::judging::{END_OF_INPUT, as_input};
use super::reading::as_output;
use super::reading::chatter::{Classifier, RowKind, port_line};
use super::reading::script::{plain_spaces, uncoloured};
use crate::session::Frontend;
use crate::streams::{Console, Pending};
use crate::world::Machine;

/// An endless line is written down as it comes, and only this much of it is looked at.
const MAX_LINE_BYTES: usize = 1 << 20;

/// Where a recording goes.
pub trait Tape: Write {
    /// Drops all but the first `bytes`.
    fn rewind_to(&mut self, bytes: u64) -> io::Result<()>;
}

/// Passes everything on to another console, and writes down what the screen shows.
pub struct Recorder<F> {
    frontend: F,
    /// `None` once writing has failed.
    tape: Option<Box<dyn Tape>>,
    length: u64,
    /// It is written with the first query, so that a false start leaves nothing behind.
    header: String,
    /// The latest query, and where it starts on the tape.
    query: Option<(String, u64)>,
    /// The line that is not finished. It is on the tape already, in case the program ends now.
    line: String,
    /// The top level is writing, and not the program.
    is_replying: bool,
    /// Standard error, which waits for that line to end.
    messages: String,
    classifier: Classifier,
    /// Lines that were pasted together. They are given out one by one, to see who reads each.
    pasted: VecDeque<String>,
}

impl<F: Console> Recorder<F> {
    pub fn new(frontend: F, tape: Box<dyn Tape>, header: String) -> Recorder<F> {
        Recorder {
            frontend,
            tape: Some(tape),
            length: 0,
            header,
            query: None,
            line: String::new(),
            is_replying: false,
            messages: String::new(),
            classifier: Classifier::default(),
            pasted: VecDeque::new(),
        }
    }

    /// A recording that fails must not end the session.
    fn on_tape(&mut self, action: impl FnOnce(&mut dyn Tape) -> io::Result<()>) {
        if let Some(tape) = &mut self.tape
            && let Err(error) = action(tape.as_mut())
        {
            self.tape = None;
            self.frontend.write_error(&format!("warning: the recording stops here: {error}\n"));
        }
    }

    fn put(&mut self, text: &str) {
        self.length += text.len() as u64;
        self.on_tape(|tape| tape.write_all(text.as_bytes()));
    }

    fn rewind_to(&mut self, length: u64) {
        self.length = length;
        self.on_tape(|tape| tape.rewind_to(length));
    }

    /// Ends the unfinished line, as `shown` has it.
    fn finish_line(&mut self, shown: &str) {
        let line = std::mem::take(&mut self.line);
        match shown.strip_prefix(&line) {
            _ if line.len() >= MAX_LINE_BYTES => {}
            Some(rest) => self.put(rest),
            None => {
                self.rewind_to(self.length - line.len() as u64);
                self.put(shown);
            }
        }
        self.put("\n");
        self.save_messages();
    }

    fn save(&mut self, text: &str) {
        for part in text.split_inclusive('\n').filter(|_| self.query.is_some()).collect::<Vec<_>>()
        {
            let start = part.strip_suffix('\n').unwrap_or(part);
            self.put(start);
            if self.line.len() < MAX_LINE_BYTES {
                self.line.push_str(start);
            }
            if start != part {
                let is_own = self.is_replying || port_line(&self.line).is_some();
                self.finish_line(&if is_own {
                    self.line.clone()
                } else {
                    as_output(&plain_spaces(&self.line))
                });
            }
        }
    }

    /// Of a message, only the first line is kept, since the rest quotes the program's source. What
    /// would be read as part of the dialogue is left out, as standard error may be.
    fn save_messages(&mut self) {
        let whole =
            self.messages.rfind('\n').filter(|_| self.line.is_empty()).map_or(0, |end| end + 1);
        for line in self.messages.drain(..whole).collect::<String>().lines().map(plain_spaces) {
            let is_kept = match self.classifier.kind(&line) {
                _ if self.classifier.has_continued => false,
                RowKind::Error | RowKind::Warning | RowKind::Aside => true,
                _ => !line.is_empty() && as_output(&line) == line,
            };
            if is_kept {
                self.put(&format!("{line}\n"));
            }
        }
    }

    fn end_line(&mut self) {
        if !self.line.is_empty() {
            self.save("\n");
        }
    }

    fn save_typed(&mut self, typed: &str) {
        // The tracer echoes its keys itself.
        if self.query.is_some() && port_line(&self.line).is_none() {
            self.finish_line(&as_input(&self.line, typed, true));
        }
    }

    /// Nothing could interrupt a replay at the same point, so the query becomes a comment.
    fn withdraw_query(&mut self) {
        let Some((query, start)) = self.query.take() else { return };
        self.line.clear();
        self.rewind_to(start);
        self.put(&format!("% Interrupted: {}\n\n", query.replace('\n', " ")));
    }

    fn next_line(
        &mut self,
        read: impl FnOnce(&mut F) -> io::Result<Option<String>>,
    ) -> io::Result<Option<String>> {
        if self.pasted.is_empty() {
            self.on_tape(|tape| tape.flush());
            let text = read(&mut self.frontend)?.unwrap_or_default();
            self.pasted.extend(text.split_inclusive('\n').map(str::to_owned));
        }
        Ok(self.pasted.pop_front())
    }
}

impl<F: Console> Console for Recorder<F> {
    fn write(&mut self, text: &str) -> io::Result<()> {
        self.save(text);
        self.is_replying &= text != ";\n";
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
            self.messages.push_str(text);
            self.save_messages();
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.on_tape(|tape| tape.flush());
        self.frontend.flush()
    }

    fn keeps_trace_apart(&self) -> bool {
        self.frontend.keeps_trace_apart()
    }

    fn edit(&mut self, file: &str, line: usize) -> io::Result<()> {
        self.frontend.edit(file, line)
    }

    fn width(&self) -> usize {
        self.frontend.width()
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

    fn is_piped(&self) -> bool {
        self.frontend.is_piped()
    }

    fn start_line(&mut self, column: usize) -> io::Result<()> {
        self.end_line();
        self.is_replying = true;
        self.frontend.start_line(column)
    }

    fn begin_query(&mut self, query: &str) {
        self.frontend.begin_query(query);
        self.end_line();
        self.messages.clear();
        let header = std::mem::take(&mut self.header);
        self.put(&header);
        (self.query, self.is_replying) = (Some((query.to_owned(), self.length)), false);
        let lines: Vec<&str> = query.lines().filter(|line| !line.trim().is_empty()).collect();
        self.put(&format!("?- {}\n", lines.join("\n|    ")));
    }
}
