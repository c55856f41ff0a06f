//! How a stream's characters are kept as bytes.

use std::borrow::Cow;
use std::io;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub struct Encoding {
    pub charset: Charset,
    /// A line ends with `\r\n` when written, and `\r` is dropped when read.
    pub has_dos_lines: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Charset {
    /// Nobody has stated one. It is told from the bytes when reading, and is UTF-8 when writing.
    #[default]
    Detected,
    Utf8,
    Utf16Le,
    Utf16Be,
    Ascii,
    Latin1,
    /// Bytes that are not text.
    Octet,
}

/// The values of the option `encoding`. A charset's first is its own name.
const NAMES: &[(&str, Charset)] = &[
    ("utf8", Charset::Utf8),
    ("utf16le", Charset::Utf16Le),
    ("utf16be", Charset::Utf16Be),
    ("ascii", Charset::Ascii),
    ("iso_latin_1", Charset::Latin1),
    ("octet", Charset::Octet),
    ("unicode_le", Charset::Utf16Le),
    ("unicode_be", Charset::Utf16Be),
    ("UTF-8", Charset::Utf8),
    ("utf-8", Charset::Utf8),
    ("ISO-8859-1", Charset::Latin1),
    ("iso-8859-1", Charset::Latin1),
    ("text", Charset::Detected),
    ("default", Charset::Detected),
];

impl Charset {
    pub fn named(name: &str) -> Option<Charset> {
        NAMES.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    pub fn name(self) -> &'static str {
        let own = NAMES.iter().find(|entry| entry.1 == self && self != Charset::Detected);
        own.map_or("utf8", |entry| entry.0)
    }

    pub(super) fn unicode(self) -> Option<&'static encoding_rs::Encoding> {
        match self {
            Charset::Utf8 => Some(UTF_8),
            Charset::Utf16Le => Some(UTF_16LE),
            Charset::Utf16Be => Some(UTF_16BE),
            _ => None,
        }
    }
}

impl Encoding {
    /// One byte stands for each character.
    pub fn is_bytewise(self) -> bool {
        matches!(self.charset, Charset::Ascii | Charset::Latin1 | Charset::Octet)
    }

    pub fn is_utf8(self) -> bool {
        matches!(self.charset, Charset::Detected | Charset::Utf8)
    }

    pub fn encode(self, text: &str) -> io::Result<Cow<'_, [u8]>> {
        if self.has_dos_lines {
            let plain = Encoding { has_dos_lines: false, ..self };
            return Ok(plain.encode(&text.replace('\n', "\r\n"))?.into_owned().into());
        }
        let bytes = match self.charset {
            Charset::Detected | Charset::Utf8 => Some(text.as_bytes().into()),
            Charset::Ascii => text.is_ascii().then(|| text.as_bytes().into()),
            Charset::Latin1 | Charset::Octet => {
                text.chars().map(|character| u8::try_from(character).ok()).collect()
            }
            wide => wide.unicode().map(|wide| crate::source::encode_utf16(text, wide).into()),
        };
        bytes.ok_or_else(|| io::Error::other("Encoding cannot represent character"))
    }
}
