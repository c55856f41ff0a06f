//! The protocol's lines and characters, and the byte offsets that they stand for.

use lsp_types::{Position, PositionEncodingKind};

/// The unit in which a position counts along its line.
#[derive(Clone, Copy)]
pub enum Encoding {
    Utf8,
    Utf16,
    Utf32,
}

impl Encoding {
    /// The client's first choice, or else the protocol's default.
    pub fn agree(offered: &[PositionEncodingKind]) -> Encoding {
        let all = [Encoding::Utf8, Encoding::Utf16, Encoding::Utf32];
        let known = |kind| all.into_iter().find(|encoding| encoding.kind() == kind);
        offered.iter().cloned().find_map(known).unwrap_or(Encoding::Utf16)
    }

    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
            Encoding::Utf32 => PositionEncodingKind::UTF32,
        }
    }

    pub fn width(self, text: &str) -> u32 {
        (match self {
            Encoding::Utf8 => text.len(),
            Encoding::Utf16 => text.encode_utf16().count(),
            Encoding::Utf32 => text.chars().count(),
        }) as u32
    }
}

/// Where the lines of a text start. Each method takes that text again.
pub struct Lines {
    starts: Vec<usize>,
    encoding: Encoding,
}

impl Lines {
    pub fn of(text: &str, encoding: Encoding) -> Lines {
        let ends = text.match_indices(['\n', '\r']).map(|(end, _)| end);
        let later = ends.filter(|&end| !text[end..].starts_with("\r\n")).map(|end| end + 1);
        Lines { starts: [0].into_iter().chain(later).collect(), encoding }
    }

    pub fn position(&self, text: &str, offset: usize) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let before = &text[self.starts[line]..text.floor_char_boundary(offset)];
        Position::new(line as u32, self.encoding.width(before))
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, text: &str, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return text.len() };
        let mut width = 0;
        let is_reached = |next: char| {
            width += self.encoding.width(next.encode_utf8(&mut [0; 4]));
            width > position.character || matches!(next, '\n' | '\r')
        };
        text[start..].find(is_reached).map_or(text.len(), |length| start + length)
    }
}
