//! Reads text however it was saved.

use std::io;
use std::path::Path;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

/// A larger file would overflow [`super::Source::offset`] once decoded.
const MAX_FILE_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
    /// A guess, made because the bytes are not UTF-8.
    Windows1252,
}

impl Encoding {
    /// The bytes of a text, with nothing added. `None` if the encoding lacks one of its characters.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        match self {
            Encoding::Utf8 => Some(text.into()),
            Encoding::Utf16Le => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            Encoding::Utf16Be => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            Encoding::Windows1252 => {
                let (bytes, _, is_lossy) = WINDOWS_1252.encode(text);
                (!is_lossy).then(|| bytes.into())
            }
        }
    }
}

pub struct Decoded {
    pub text: String,
    pub encoding: Encoding,
}

/// Reads and decodes a file, with an error that says why if it holds no text.
pub fn read_text(path: &Path) -> io::Result<Decoded> {
    if path.is_dir() {
        return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder, not a file"));
    }
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path)?;
    // A device can be endless, so the size that it reports is not enough.
    let is_too_large = file.metadata()?.len() >= MAX_FILE_BYTES
        || io::Read::read_to_end(&mut io::Read::take(file, MAX_FILE_BYTES), &mut bytes)? as u64
            == MAX_FILE_BYTES;
    match is_too_large {
        true => Err(io::Error::new(io::ErrorKind::FileTooLarge, "it is larger than 1 GiB")),
        false => decode(&bytes),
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

/// Keeps every character, the byte-order mark too, so that [`Encoding::encode`] gives the bytes back.
pub fn decode_verbatim(bytes: &[u8]) -> io::Result<Decoded> {
    // A copy made on DOS can end with a one-byte Ctrl-Z, whatever its encoding.
    let even = bytes.strip_suffix(b"\x1a").filter(|rest| rest.len() % 2 == 0).unwrap_or(bytes);
    let (text, encoding) = match (utf16_order(bytes), str::from_utf8(bytes)) {
        (Some(Encoding::Utf16Be), _) => {
            (UTF_16BE.decode_without_bom_handling(even).0, Encoding::Utf16Be)
        }
        (Some(order), _) => (UTF_16LE.decode_without_bom_handling(even).0, order),
        (None, Ok(text)) => (text.into(), Encoding::Utf8),
        (None, Err(_)) => {
            let unmarked = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
            (WINDOWS_1252.decode_without_bom_handling(unmarked).0, Encoding::Windows1252)
        }
    };
    if text.contains('\0') || text.starts_with("%PDF-") {
        return Err(io::Error::new(io::ErrorKind::InvalidData, "it is a binary file, not text"));
    }
    Ok(Decoded { text: text.into(), encoding })
}

/// Without a mark, UTF-16 shows in the zero byte that each ASCII character has on one side.
fn utf16_order(bytes: &[u8]) -> Option<Encoding> {
    let zeros =
        |side| bytes.iter().skip(side).step_by(2).take(4096).filter(|&&byte| byte == 0).count();
    match (bytes, zeros(0), zeros(1)) {
        ([0xff, 0xfe, ..], ..) => Some(Encoding::Utf16Le),
        ([0xfe, 0xff, ..], ..) => Some(Encoding::Utf16Be),
        (_, even, odd) if even.max(odd) * 16 <= bytes.len().min(8192) => None,
        (_, even, odd) => Some(if odd > even { Encoding::Utf16Le } else { Encoding::Utf16Be }),
    }
}
