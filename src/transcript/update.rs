//! Rewrites the expected text of a transcript in place.

use std::io;
use std::ops::Range;

use crate::source::{Decoded, decode_verbatim, encode};
use crate::syntax::Lexer;
use crate::term::Dialect;

/// A change to the decoded text of a file.
#[derive(Clone)]
pub struct Rewrite {
    pub range: Range<usize>,
    pub text: String,
}

/// Makes the edits, which are in order, to a file's bytes. Its encoding, its line ends and every
/// other byte stay as they are.
pub fn edited_bytes(bytes: &[u8], edits: &[Rewrite]) -> io::Result<Vec<u8>> {
    let Decoded { text: saved, encoding } = decode_verbatim(bytes)?;
    let kept = encode(&saved, encoding).and_then(|same| bytes.strip_prefix(same.as_slice()));
    let kept = kept.ok_or_else(|| io::Error::other("it mixes encodings"))?;
    let updated = encode(&edited(&saved, edits), encoding);
    let updated = updated
        .ok_or_else(|| io::Error::other("its encoding lacks a character of the new text"))?;
    Ok([&updated, kept].concat())
}

/// Whether a program has the same clauses after the edits, so that none of them left its comment.
pub fn keeps_code(program: &str, edits: &[Rewrite]) -> bool {
    fn tokens(text: &str) -> impl Iterator<Item = &str> {
        Lexer::new(text, 0, Dialect::Swi).map(|token| token.span.of(text))
    }
    edits.is_empty() || tokens(program).eq(tokens(&edited(program, edits)))
}

/// Decoding dropped the byte-order mark and made each line end one byte, so offsets differ in `saved`.
fn edited(saved: &str, edits: &[Rewrite]) -> String {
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
