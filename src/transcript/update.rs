//! Rewrites the expected text of a transcript in place.

use std::fs;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use crate::source::{Decoded, decode, decode_verbatim, encode};

/// A change to the decoded text of a file.
#[derive(Clone)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

/// Makes the edits, which are in order, to the file that decodes as `text`. Its encoding, line
/// ends and every other byte stay as they are, and it is replaced whole or not at all.
pub fn update(path: &Path, text: &str, edits: &[Edit]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let bytes = fs::read(&path)?;
    if decode(&bytes)?.text != text {
        return Err(io::Error::other("it changed while it was being replayed"));
    }
    let permissions = fs::metadata(&path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let Decoded { text: saved, encoding } = decode_verbatim(&bytes)?;
    let kept = encode(&saved, encoding).and_then(|same| bytes.strip_prefix(same.as_slice()));
    let kept = kept.ok_or_else(|| io::Error::other("it mixes encodings"))?;
    let updated = encode(&edited(&saved, edits), encoding);
    let updated = updated
        .ok_or_else(|| io::Error::other("its encoding lacks a character of the new text"))?;

    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(&[&updated, kept].concat())?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    file.persist(&path)?;
    Ok(())
}

/// Decoding dropped the byte-order mark and made each line end one byte, so offsets differ in `saved`.
fn edited(saved: &str, edits: &[Edit]) -> String {
    let first_break = saved.find(['\r', '\n']).map_or("", |at| &saved[at..]);
    let line_end =
        ["\r\n", "\r"].into_iter().find(|end| first_break.starts_with(end)).unwrap_or("\n");
    let (mut decoded, mut at) = (0, saved.len() - saved.trim_start_matches('\u{feff}').len());
    let mut locate = |offset: usize| {
        for _ in decoded..offset {
            at += 1 + usize::from(saved.as_bytes()[at..].starts_with(b"\r\n"));
        }
        decoded = decoded.max(offset);
        at
    };
    let (mut result, mut copied) = (String::new(), 0);
    for edit in edits {
        result.push_str(&saved[copied..locate(edit.range.start)]);
        result.push_str(&edit.text.replace('\n', line_end));
        copied = locate(edit.range.end);
    }
    result + &saved[copied..]
}
