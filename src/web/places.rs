//! Places in a text, counted as JavaScript counts: in units of UTF-16.

use serde::Serialize;

use crate::source::Place;

#[derive(Serialize)]
pub struct Range {
    file: String,
    from: usize,
    to: usize,
}

impl From<&Place> for Range {
    fn from(place: &Place) -> Range {
        let from = units(&place.file.text[..place.span.start]);
        let to = from + units(place.span.of(&place.file.text));
        Range { file: place.file.name.clone(), from, to }
    }
}

pub fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

/// The offset in bytes that lies so many units into a text.
pub fn byte_offset(text: &str, units: usize) -> usize {
    let mut passed = 0;
    let is_reached = |next: char| {
        passed += next.len_utf16();
        passed > units
    };
    text.find(is_reached).unwrap_or(text.len())
}
