//! Numbers and strings on the heap. What does not fit in a cell is packed in a box.

use std::ops::Range;

use dashu_int::IBig;

use super::cell::Content;
use super::{Cell, Functor, Heap, Kind, Number, Tag};

/// How many bytes of a box fit in one small integer.
const BYTES_PER_CELL: usize = 7;

/// Set beside a box's length in bytes if they are all ASCII.
const ASCII_MARK: u32 = 1 << 31;

impl Heap {
    pub fn integer(&mut self, value: i64) -> Cell {
        Cell::small(value).unwrap_or_else(|| self.big_integer(&IBig::from(value)))
    }

    pub fn float(&mut self, value: f64) -> Cell {
        let bits = value.to_bits();
        let header = Functor::of_box(Content::Float, (bits >> 32) as u32, 1);
        self.cells.extend_from_slice(&[header.cell(), Cell::count(bits as u32 as usize)]);
        header.at(self.top() - 2)
    }

    pub fn number(&mut self, number: &Number) -> Cell {
        match number {
            Number::Int(value) => self.integer(*value),
            Number::Big(value) => self.big_integer(value),
            Number::Float(value) => self.float(*value),
        }
    }

    pub fn string(&mut self, text: &str) -> Cell {
        self.pack(Content::String, text.as_bytes())
    }

    fn big_integer(&mut self, value: &IBig) -> Cell {
        self.pack(Content::BigInteger, &value.to_le_bytes())
    }

    fn pack(&mut self, content: Content, bytes: &[u8]) -> Cell {
        let length = bytes.len().div_ceil(BYTES_PER_CELL);
        let mark = if bytes.is_ascii() { ASCII_MARK } else { 0 };
        let header = Functor::of_box(content, bytes.len() as u32 | mark, length);
        let boxed = header.at(self.top());
        self.cells.push(header.cell());
        self.cells.extend(bytes.chunks(BYTES_PER_CELL).map(|chunk| {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            Cell::count(u64::from_le_bytes(word) as usize)
        }));
        boxed
    }

    fn unpack(&self, boxed: Cell) -> Vec<u8> {
        self.unpack_part(boxed, 0..(self.header(boxed).name().0 & !ASCII_MARK) as usize)
    }

    fn unpack_part(&self, boxed: Cell, part: Range<usize>) -> Vec<u8> {
        let payload = &self.cells[self.slots(boxed)];
        let mut bytes = Vec::with_capacity(part.len() + 2 * BYTES_PER_CELL);
        for cell in &payload[part.start / BYTES_PER_CELL..part.end.div_ceil(BYTES_PER_CELL)] {
            bytes.extend_from_slice(&(cell.address() as u64).to_le_bytes()[..BYTES_PER_CELL]);
        }
        bytes.drain(..part.start % BYTES_PER_CELL);
        bytes.truncate(part.len());
        bytes
    }

    /// The length of a string that is all ASCII, found without copying it.
    pub fn ascii_length(&self, term: Cell) -> Option<usize> {
        let data = (self.kind(term) == Kind::String).then(|| self.header(term).name().0)?;
        (data & ASCII_MARK != 0).then_some((data & !ASCII_MARK) as usize)
    }

    /// A part of a string that is all ASCII. It must lie within [`Heap::ascii_length`].
    pub fn ascii_part(&self, string: Cell, part: Range<usize>) -> String {
        self.unpack_part(string, part).into_iter().map(char::from).collect()
    }

    #[inline]
    pub fn as_float(&self, term: Cell) -> Option<f64> {
        let header = (term.tag() == Tag::Boxed).then(|| self.header(term))?;
        let bits =
            || u64::from(header.name().0) << 32 | self.cells[term.address() + 1].address() as u64;
        (header.content() == Some(Content::Float)).then(|| f64::from_bits(bits()))
    }

    #[inline]
    pub fn as_number(&self, term: Cell) -> Option<Number> {
        if term.tag() != Tag::Boxed {
            return term.as_small().map(Number::Int);
        }
        match self.header(term).content()? {
            Content::BigInteger => Some(Number::from(IBig::from_le_bytes(&self.unpack(term)))),
            Content::Float | Content::String => self.as_float(term).map(Number::Float),
        }
    }

    pub fn as_string(&self, term: Cell) -> Option<String> {
        (self.kind(term) == Kind::String).then(|| String::from_utf8(self.unpack(term)).ok())?
    }
}
