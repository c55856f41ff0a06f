//! Text that has arrived and has not been read yet.

use std::ops::Deref;

/// A queue of text. Taking from its front costs nothing, however long the rest is.
#[derive(Default)]
pub struct Pending {
    text: String,
    start: usize,
}

impl Pending {
    pub fn push_str(&mut self, more: &str) {
        if self.start > self.len() {
            self.text.drain(..std::mem::take(&mut self.start));
        }
        self.text.push_str(more);
    }

    /// Removes the first `length` bytes.
    pub fn take(&mut self, length: usize) -> &str {
        self.start += length;
        &self.text[self.start - length..self.start]
    }

    pub fn clear(&mut self) {
        *self = Pending::default();
    }
}

impl Deref for Pending {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text[self.start..]
    }
}
