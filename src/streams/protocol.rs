//! The file that `protocol/1` copies the console's dialogue to.

use std::cell::RefCell;
use std::io;

use crate::host::File;

pub struct Protocol {
    pub name: String,
    /// The file, or why writing to it failed. Messages are copied with only a shared borrow.
    file: RefCell<io::Result<Box<dyn File>>>,
}

impl Protocol {
    pub fn new(name: String, file: Box<dyn File>) -> Protocol {
        Protocol { name, file: RefCell::new(Ok(file)) }
    }

    pub fn copy(&self, text: &str) {
        let mut file = self.file.borrow_mut();
        if let Ok(Err(error)) = file.as_mut().map(|file| file.write_all(text.as_bytes())) {
            *file = Err(error);
        }
    }

    /// Tells whether everything was saved.
    pub fn close(self) -> io::Result<()> {
        self.file.into_inner()?.flush()
    }
}
