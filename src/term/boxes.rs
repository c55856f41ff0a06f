//! Numbers and strings on the heap. What does not fit in a cell is packed in a box.

use std::ops::Range;

use dashu_int::{IBig, Sign, Word};

use super::cell::Content;
use super::{Cell, Functor, Heap, Kind, Number, Tag};

/// How many bytes of a string fit in one small integer.
const BYTES_PER_CELL: usize = 7;

/// Set beside a string's length in bytes if they are all ASCII.
const ASCII_MARK: u32 = 1 << 31;

/// Any other string ends in a table: where each run of this many characters starts, then how many
/// characters there are.
const CHARACTERS_PER_STOP: usize = 32;

/// How many bits of a big integer fit in one small integer.
const LIMB_BITS: u32 = 60;

/// Cuts a number's digits of `from` bits, lowest first, into digits of `to` bits.
#[inline(always)]
fn regroup(digits: impl ExactSizeIterator<Item = u64>, from: u32, to: u32) -> Vec<u64> {
    let mut regrouped = Vec::with_capacity(digits.len() * from as usize / to as usize + 1);
    let (mut waiting, mut count) = (0_u128, 0);
    for digit in digits {
        waiting |= u128::from(digit) << (count % 64);
        count += from;
        while count >= to {
            regrouped.push(waiting as u64 & u64::MAX >> (64 - to));
            waiting >>= to;
            count -= to;
        }
    }
    regrouped.push(waiting as u64);
    regrouped
}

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

    /// Packs the magnitude into limbs, and keeps the sign in the header.
    #[allow(clippy::useless_conversion, reason = "a word has 32 bits on some platforms")]
    fn big_integer(&mut self, value: &IBig) -> Cell {
        let (sign, words) = value.as_sign_words();
        let start = self.top();
        self.cells.push(Cell::NIL);
        let limbs = regroup(words.iter().map(|&word| word.into()), Word::BITS, LIMB_BITS);
        self.cells.extend(limbs.into_iter().map(Cell::packed));
        let is_negative = u32::from(sign == Sign::Negative);
        let header = Functor::of_box(Content::BigInteger, is_negative, self.top() - start - 1);
        self.cells[start] = header.cell();
        header.at(start)
    }

    fn read_big_integer(&self, boxed: Cell) -> IBig {
        let limbs = self.cells[self.slots(boxed)].iter().map(|limb| limb.unpacked());
        let words: Vec<Word> =
            regroup(limbs, LIMB_BITS, Word::BITS).into_iter().map(|word| word as Word).collect();
        let is_negative = self.header(boxed).name().0 == 1;
        IBig::from_sign_words(if is_negative { Sign::Negative } else { Sign::Positive }, &words)
    }

    pub fn string(&mut self, text: &str) -> Cell {
        let (bytes, start) = (text.as_bytes(), self.top());
        self.cells.push(Cell::NIL);
        self.cells.extend(bytes.chunks(BYTES_PER_CELL).map(|chunk| {
            Cell::packed(chunk.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)))
        }));
        let mark = if bytes.is_ascii() { ASCII_MARK } else { 0 };
        if mark == 0 {
            let stops = text.char_indices().step_by(CHARACTERS_PER_STOP).map(|stop| stop.0);
            self.cells.extend(stops.chain([text.chars().count()]).map(Cell::count));
        }
        let length = self.top() - start - 1;
        let header = Functor::of_box(Content::String, bytes.len() as u32 | mark, length);
        self.cells[start] = header.cell();
        header.at(start)
    }

    /// A string's length in bytes, and its table, which is empty if it is all ASCII.
    fn measures(&self, string: Cell) -> (usize, &[Cell]) {
        let bytes = (self.header(string).name().0 & !ASCII_MARK) as usize;
        (bytes, &self.cells[self.slots(string)][bytes.div_ceil(BYTES_PER_CELL)..])
    }

    fn unpack(&self, string: Cell, part: Range<usize>) -> String {
        let payload = &self.cells[self.slots(string)];
        let mut bytes = Vec::with_capacity(part.len() + 2 * BYTES_PER_CELL);
        for cell in &payload[part.start / BYTES_PER_CELL..part.end.div_ceil(BYTES_PER_CELL)] {
            bytes.extend_from_slice(&cell.unpacked().to_le_bytes()[..BYTES_PER_CELL]);
        }
        bytes.drain(..part.start % BYTES_PER_CELL);
        bytes.truncate(part.len());
        String::from_utf8(bytes).unwrap_or_default()
    }

    /// How many characters a string has, found without reading them.
    pub fn string_length(&self, term: Cell) -> Option<usize> {
        let (bytes, table) = (self.kind(term) == Kind::String).then(|| self.measures(term))?;
        Some(table.last().map_or(bytes, |count| count.address()))
    }

    /// The characters of a string in a range that lies within [`Heap::string_length`].
    pub fn string_part(&self, string: Cell, part: Range<usize>) -> String {
        let (bytes, [stops @ .., _]) = self.measures(string) else {
            return self.unpack(string, part);
        };
        let offset = |stop: usize| stops.get(stop).map_or(bytes, |offset| offset.address());
        let runs = offset(part.start / CHARACTERS_PER_STOP)
            ..offset(part.end.div_ceil(CHARACTERS_PER_STOP));
        self.unpack(string, runs)
            .chars()
            .skip(part.start % CHARACTERS_PER_STOP)
            .take(part.len())
            .collect()
    }

    /// The character at an index below [`Heap::string_length`].
    pub fn string_character(&self, string: Cell, index: usize) -> char {
        if self.header(string).name().0 & ASCII_MARK == 0 {
            return self.string_part(string, index..index + 1).parse().unwrap_or_default();
        }
        let word = self.cells[string.address() + 1 + index / BYTES_PER_CELL].unpacked();
        char::from(word.to_le_bytes()[index % BYTES_PER_CELL])
    }

    #[inline]
    pub fn as_float(&self, term: Cell) -> Option<f64> {
        let header = (term.tag() == Tag::Boxed).then(|| self.header(term))?;
        let bits = || u64::from(header.name().0) << 32 | self.cells[term.address() + 1].unpacked();
        (header.content() == Some(Content::Float)).then(|| f64::from_bits(bits()))
    }

    #[inline]
    pub fn as_number(&self, term: Cell) -> Option<Number> {
        if term.tag() != Tag::Boxed {
            return term.as_small().map(Number::Int);
        }
        match self.header(term).content()? {
            Content::BigInteger => Some(Number::from(self.read_big_integer(term))),
            Content::Float | Content::String => self.as_float(term).map(Number::Float),
        }
    }

    pub fn as_string(&self, term: Cell) -> Option<String> {
        (self.kind(term) == Kind::String).then(|| self.unpack(term, 0..self.measures(term).0))
    }
}
