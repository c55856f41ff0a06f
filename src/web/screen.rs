//! The console of the playground. It collects what is to be shown, and never waits for input.

use std::io;

use serde::{Serialize, Serializer};

use super::browser::Worker;
use super::json;
use super::pictures::{OutlineLine, TreeNode};
use crate::streams::Console;

/// Output is passed on once there is this much, even from a built-in that never pauses.
const MAX_HELD_BYTES: usize = 1 << 16;

/// More than the page keeps of one text. The whole might be more than a browser's string can hold.
const MAX_SHOWN_BYTES: usize = 1 << 20;

fn ending<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
    text[text.ceil_char_boundary(text.len().saturating_sub(MAX_SHOWN_BYTES))..]
        .serialize(serializer)
}

/// One thing for the page to add to the dialogue.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Shown<'a> {
    Output {
        #[serde(serialize_with = "ending")]
        text: &'a str,
    },
    Message {
        #[serde(serialize_with = "ending")]
        text: &'a str,
    },
    Answer {
        #[serde(serialize_with = "ending")]
        text: &'a str,
        more: bool,
    },
    False,
    Outline {
        lines: Vec<OutlineLine<'a>>,
    },
    SearchTree {
        svg: String,
        nodes: Vec<TreeNode>,
    },
}

/// What a program is waiting to read.
#[derive(Clone, Serialize)]
#[serde(tag = "wants", rename_all = "camelCase")]
pub enum Wish {
    Line { prompt: String },
    Key,
}

pub struct Screen {
    worker: Worker,
    held: String,
    pub wish: Wish,
    /// What was typed for the wish. `Some(None)` is the end of the input.
    pub reply: Option<Option<String>>,
}

impl Screen {
    pub fn new(worker: Worker) -> Screen {
        Screen { worker, held: String::new(), wish: Wish::Key, reply: None }
    }

    /// Shows something, after the output that came before it.
    pub fn show(&mut self, shown: &Shown) {
        self.pass_on();
        self.worker.show(&json(shown));
    }

    pub fn pass_on(&mut self) {
        if !self.held.is_empty() {
            self.worker.show(&json(&Shown::Output { text: &std::mem::take(&mut self.held) }));
        }
    }

    fn take_reply(&mut self, wish: Wish) -> io::Result<Option<String>> {
        self.wish = wish;
        self.reply.take().ok_or(io::ErrorKind::WouldBlock.into())
    }
}

impl Console for Screen {
    fn write(&mut self, text: &str) -> io::Result<()> {
        self.held.push_str(text);
        if self.held.len() > MAX_HELD_BYTES {
            self.pass_on();
        }
        Ok(())
    }

    fn write_error(&mut self, text: &str) {
        self.show(&Shown::Message { text });
    }

    fn flush(&mut self) -> io::Result<()> {
        self.pass_on();
        Ok(())
    }

    fn width(&self) -> usize {
        80
    }

    fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        Ok(self.take_reply(Wish::Line { prompt: prompt.into() })?.map(|line| line + "\n"))
    }

    fn read_key(&mut self) -> io::Result<Option<char>> {
        // The end of the input is Ctrl-D, as on a terminal.
        let key = self.take_reply(Wish::Key)?.and_then(|text| text.chars().next());
        Ok(Some(key.unwrap_or('\x04')))
    }
}
