//! Reads a file as text, a chunk at a time.

use std::io::{self, Read};

use encoding_rs::{Decoder, UTF_8, WINDOWS_1252};

use super::Encoding;
use crate::host::File;

const CHUNK_BYTES: usize = 1 << 16;

pub struct FileReader {
    pub file: Box<dyn File>,
    /// Chosen from the first chunk: UTF-8, UTF-16 with a byte-order mark, or else Windows-1252.
    pub decoder: Option<Decoder>,
}

impl FileReader {
    pub fn new(file: Box<dyn File>) -> FileReader {
        FileReader { file, decoder: None }
    }

    pub fn next_chunk(&mut self, encoding: Encoding) -> io::Result<Option<String>> {
        let mut bytes = vec![0; CHUNK_BYTES];
        let length = self.file.read(&mut bytes)?;
        let bytes = &bytes[..length];
        if encoding == Encoding::Latin1 || length == 0 {
            return Ok((length > 0).then(|| encoding_rs::mem::decode_latin1(bytes).into()));
        }
        let decoder = self.decoder.get_or_insert_with(|| {
            let is_legacy = str::from_utf8(bytes).is_err_and(|error| error.error_len().is_some());
            if is_legacy { WINDOWS_1252 } else { UTF_8 }.new_decoder()
        });
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(length).unwrap_or(0));
        _ = decoder.decode_to_string(bytes, &mut text, false);
        Ok(Some(text))
    }
}
