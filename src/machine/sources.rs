//! The texts that have been consulted, and places in them.

use std::io;
use std::path::{Path, PathBuf};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::term::{Atom, Cell, Heap};

/// A larger file would overflow [`Source::offset`] once decoded.
const MAX_FILE_BYTES: u64 = 1 << 30;

/// An index into `Machine::files`. Consulting a file again gives it a new one.
pub type FileId = u32;

pub struct SourceFile {
    /// What messages call it.
    pub name: String,
    /// Absolute. Text that was typed or is built in has none.
    pub path: Option<PathBuf>,
    /// Decoded, with `\n` line ends. Spans count bytes of this.
    pub text: String,
}

impl SourceFile {
    /// Reads a program. A `#!` line becomes a comment.
    pub fn read(path: &Path) -> io::Result<(SourceFile, Encoding)> {
        let Decoded { mut text, encoding } = read_text(path)?;
        if text.starts_with("#!") {
            text.replace_range(..1, "%");
        }
        let absolute = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        Ok((SourceFile { name: path.display().to_string(), path: Some(absolute), text }, encoding))
    }

    /// The line, from 1, that holds a byte offset.
    pub fn line_at(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
    }
}

/// The paths that a name such as `a3` may mean, best first.
pub fn source_candidates(name: &str, folder: &Path) -> [PathBuf; 3] {
    [".pl", ".prolog", ""].map(|extension| folder.join(format!("{name}{extension}")))
}

/// The file that a name such as `a3` means in a folder.
pub fn find_source(name: &str, folder: &Path) -> Option<PathBuf> {
    source_candidates(name, folder).into_iter().find(|path| path.is_file())
}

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

/// Each feature that programs ask for and do not get, with the libraries, directives and
/// predicates that belong to it.
#[rustfmt::skip]
const UNSUPPORTED: &[(&str, &str)] = &[
    ("CLP(FD)", "clpfd clp/clpfd bounds clp/bounds clpz #= #\\= #< #> #=< #>= ins all_different all_distinct labeling fd_domain fd_labeling fd_all_different"),
    ("constraint solving", "clpr clpq clpb clp/clpr clp/clpq clp/clpb simplex"),
    ("tabling", "table tabling abolish_all_tables tnot"),
    ("plunit", "plunit begin_tests end_tests run_tests"),
    ("CHR", "chr chr_constraint chr_type chr_option"),
    ("dicts", "dicts get_dict put_dict del_dict dict_pairs dict_create is_dict"),
    ("threads", "thread thread_pool thread_create thread_join thread_self thread_send_message thread_get_message message_queue_create mutex_create with_mutex concurrent concurrent_maplist concurrent_forall first_solution"),
    ("sockets", "socket tcp_socket tcp_connect udp_socket http_server http_open"),
    ("shell", "shell process process_create"),
];

/// The unsupported feature that a library, a directive or a predicate of this name belongs to.
pub fn unsupported_feature(name: &str) -> Option<&'static str> {
    let name = if name.starts_with("http/") { "socket" } else { name };
    UNSUPPORTED
        .iter()
        .find(|(_, names)| names.split(' ').any(|known| known == name))
        .map(|row| row.0)
}

/// Where a clause or directive starts. Reading again from there gives its spans.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Source {
    pub file: FileId,
    pub offset: u32,
}

impl Source {
    /// `source(File, Offset)`, which is how Prolog code passes it on.
    pub fn to_term(self, heap: &mut Heap) -> Cell {
        heap.term("source", &[Cell::count(self.file as usize), Cell::count(self.offset as usize)])
    }

    pub fn from_term(heap: &Heap, term: Cell) -> Option<Source> {
        let [file, offset] = heap.unwrap(term, Atom::new("source"))?;
        Some(Source { file: file.as_small()? as FileId, offset: offset.as_small()? as u32 })
    }
}
