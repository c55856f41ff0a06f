//! Reads a file as text, a chunk at a time.

use std::io::{self, Read, Seek, SeekFrom};

use encoding_rs::UTF_8;

use super::{Charset, Encoding};
use crate::host::File;
use crate::source::{Decoder, encoding_of};

const CHUNK_BYTES: usize = 1 << 16;
/// How much of a file is looked at to tell its encoding.
const EVIDENCE_BYTES: u64 = 1 << 26;

pub struct FileReader {
    file: Box<dyn File>,
    /// A file on disk can be read ahead without waiting for anyone. A pipe cannot.
    is_on_disk: bool,
    /// Whether a byte-order mark at the start is obeyed and dropped.
    pub heeds_mark: bool,
    pub had_mark: bool,
    /// What the bytes turned out to be in. Until one is not ASCII, nothing needs to be decided.
    pub detected: Option<&'static encoding_rs::Encoding>,
    decoder: Option<Decoder>,
    /// Bytes that are too few to tell the encoding from.
    held: Vec<u8>,
    /// Where in the file the decoding began, and how far the file has been read.
    origin: u64,
    read_to: u64,
    /// The length of all the text that has been given since `origin`.
    given: usize,
}

impl FileReader {
    pub fn new(file: Box<dyn File>, is_on_disk: bool) -> FileReader {
        FileReader {
            file,
            is_on_disk,
            heeds_mark: true,
            had_mark: false,
            detected: None,
            decoder: None,
            held: Vec::new(),
            origin: 0,
            read_to: 0,
            given: 0,
        }
    }

    /// More text, which may be empty, or `None` at the end.
    pub fn next_chunk(&mut self, encoding: Encoding) -> io::Result<Option<String>> {
        let mut chunk = vec![0; CHUNK_BYTES];
        let length = self.file.read(&mut chunk)?;
        let has_ended = length == 0;
        let is_at_start = self.read_to == self.held.len() as u64;
        self.read_to += length as u64;
        let mut bytes = std::mem::take(&mut self.held);
        bytes.extend_from_slice(&chunk[..length]);

        let is_plain = encoding.charset == Charset::Detected && bytes.is_ascii();
        if self.decoder.is_none() && !encoding.is_bytewise() && !is_plain {
            // A byte-order mark has up to three bytes.
            if bytes.len() < 3 && !bytes.is_ascii() && !has_ended {
                self.held = bytes;
                return Ok(Some(String::new()));
            }
            let chosen = match encoding.charset.unicode().or(self.detected) {
                Some(known) => known,
                None => self.detect(&bytes, has_ended)?,
            };
            if let Some((marked, length)) = encoding_rs::Encoding::for_bom(&bytes)
                && is_at_start
                && self.heeds_mark
                && marked == chosen
            {
                bytes.drain(..length);
                (self.had_mark, self.origin) = (true, length as u64);
            }
            self.decoder = Some(Decoder::new(chosen));
        }
        let text = decode(self.decoder.as_mut(), &bytes, has_ended, encoding);
        self.given += text.len();
        if has_ended {
            // A decoder cannot go on after the end, and the file may yet grow.
            self.decoder = None;
        }
        Ok((!has_ended || !text.is_empty()).then_some(text))
    }

    /// Judges the rest of the file as a whole, as a program's text is judged.
    fn detect(
        &mut self,
        first: &[u8],
        mut has_ended: bool,
    ) -> io::Result<&'static encoding_rs::Encoding> {
        let mut bytes = first.to_vec();
        if self.is_on_disk {
            let ahead = (&mut self.file).take(EVIDENCE_BYTES).read_to_end(&mut bytes)?;
            self.file.seek(SeekFrom::Start(self.read_to))?;
            has_ended = (ahead as u64) < EVIDENCE_BYTES;
        }
        let detected = match str::from_utf8(&bytes) {
            Err(error) if has_ended || error.error_len().is_some() => encoding_of(&bytes),
            _ => UTF_8,
        };
        Ok(*self.detected.insert(detected))
    }

    /// Where in the file the text starts that has been given but is still `unread`.
    pub fn offset(&mut self, unread: &str, encoding: Encoding) -> io::Result<u64> {
        let chosen = encoding.charset.unicode().or(self.detected);
        if !encoding.has_dos_lines && (encoding.is_bytewise() || chosen.is_none()) {
            return Ok(self.read_to - (self.held.len() + unread.chars().count()) as u64);
        }
        // Text does not tell how many bytes it came from, so they are decoded again, one by one.
        let chosen = chosen.filter(|_| !encoding.is_bytewise());
        let mut decoder = chosen.map(Decoder::new);
        let mut offset = self.file.seek(SeekFrom::Start(self.origin))?;
        let mut bytes = io::BufReader::new(&mut self.file).bytes();
        let mut left = self.given.saturating_sub(unread.len());
        while left > 0
            && let Some(byte) = bytes.next()
        {
            left = left.saturating_sub(decode(decoder.as_mut(), &[byte?], false, encoding).len());
            offset += 1;
        }
        self.file.seek(SeekFrom::Start(self.read_to))?;
        Ok(offset)
    }

    /// Starts to decode afresh from another place, and tells where that is.
    pub fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        let offset = self.file.seek(place)?;
        (self.origin, self.read_to, self.given, self.decoder) = (offset, offset, 0, None);
        self.held.clear();
        Ok(offset)
    }

    /// Whether nothing has been read, so that another encoding needs no seek.
    pub fn is_untouched(&self) -> bool {
        self.read_to == 0
    }
}

/// With no decoder, each byte is the character of its number.
fn decode(
    decoder: Option<&mut Decoder>,
    bytes: &[u8],
    is_last: bool,
    encoding: Encoding,
) -> String {
    let text = match decoder {
        None => encoding_rs::mem::decode_latin1(bytes).into_owned(),
        Some(decoder) => decoder.decode(bytes, is_last),
    };
    if encoding.has_dos_lines { text.replace('\r', "") } else { text }
}
