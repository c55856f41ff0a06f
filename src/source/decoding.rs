//! Turns bytes into text, for programs, transcripts and data alike.

use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::decoder::{Decoder, likeliest};
use crate::host::{Host, Mode};

/// A larger file would overflow [`super::Source::offset`] once decoded.
const MAX_FILE_BYTES: u64 = 1 << 30;

pub struct Decoded {
    pub text: String,
    pub encoding: &'static Encoding,
}

impl Decoded {
    /// The encoding's name, if the bytes were not Unicode and so it is only a guess.
    pub fn guess(&self) -> Option<&'static str> {
        (![UTF_8, UTF_16LE, UTF_16BE].contains(&self.encoding)).then(|| self.encoding.name())
    }
}

/// The encoding that a byte-order mark states, or else the likeliest one.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    Encoding::for_bom(bytes).map_or_else(|| likeliest(bytes), |marked| marked.0)
}

/// Reads and decodes a file, with an error that says why if it holds no text.
pub fn read_text(host: &dyn Host, path: &Path) -> io::Result<Decoded> {
    decode(&read_bytes(host, path)?)
}

pub fn read_bytes(host: &dyn Host, path: &Path) -> io::Result<Vec<u8>> {
    let entry = host.inspect(path)?;
    if entry.is_folder {
        return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder, not a file"));
    }
    let mut bytes = Vec::new();
    // A device can be endless, so the size that it reports is not enough.
    let is_too_large = entry.bytes >= MAX_FILE_BYTES
        || host.open(path, Mode::Read)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes)? as u64
            == MAX_FILE_BYTES;
    match is_too_large {
        true => Err(io::Error::new(io::ErrorKind::FileTooLarge, "it is larger than 1 GiB")),
        false => Ok(bytes),
    }
}

/// The text of a file however it was saved: `\n` line ends, no byte-order mark, no closing Ctrl-Z.
pub fn decode(bytes: &[u8]) -> io::Result<Decoded> {
    let Decoded { text, encoding } = decode_verbatim(bytes)?;
    let text = text.trim_start_matches('\u{feff}');
    let body = text.trim_end_matches(['\u{1a}', '\r', '\n']);
    let text =
        &text[..body.len() + text[body.len()..].find('\u{1a}').unwrap_or(text.len() - body.len())];
    Ok(Decoded { text: text.replace("\r\n", "\n").replace('\r', "\n"), encoding })
}

/// Keeps every character, the byte-order mark too, so that [`encode`] gives the bytes back.
pub fn decode_verbatim(bytes: &[u8]) -> io::Result<Decoded> {
    let encoding = encoding_of(bytes);
    let text = Decoder::new(encoding).decode(bytes, true);
    if text.contains('\0') {
        let cause =
            "it is a binary file, or UTF-16 without a byte-order mark: save it as UTF-8 text";
        return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
    }
    Ok(Decoded { text, encoding })
}

/// The bytes of a text, with nothing added. `None` if the encoding lacks one of its characters.
pub fn encode(text: &str, encoding: &'static Encoding) -> Option<Vec<u8>> {
    if encoding == UTF_16LE || encoding == UTF_16BE {
        return Some(encode_utf16(text, encoding));
    }
    let (bytes, _, is_lossy) = encoding.encode(text);
    (!is_lossy).then(|| bytes.into())
}

/// The library decodes UTF-16, but does not encode it.
pub fn encode_utf16(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    let order = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
    text.encode_utf16().flat_map(order).collect()
}
