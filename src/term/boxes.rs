//! Numbers and strings on the heap. What does not fit in a cell is packed in a box.

use std::cmp::Ordering;
use std::ops::Range;

use dashu_int::{IBig, Sign, Word};

use super::arithmetic::{Binary, MAX_BITS};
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

const LIMB_MASK: u64 = (1 << LIMB_BITS) - 1;

/// Cuts a number's digits of `FROM` bits, lowest first, into digits of `TO` bits.
#[inline(always)]
fn regroup<const FROM: u32, const TO: u32>(
    digits: impl Iterator<Item = u64>,
    mut put: impl FnMut(u64),
) {
    let (mut waiting, mut count) = (0_u128, 0);
    for digit in digits {
        waiting |= u128::from(digit) << (count % 64);
        count += FROM;
        while count >= TO {
            put(waiting as u64 & u64::MAX >> (64 - TO));
            waiting >>= TO;
            count -= TO;
        }
    }
    put(waiting as u64);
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
        let words = words.iter().map(|&word| word.into());
        regroup::<{ Word::BITS }, LIMB_BITS>(words, |limb| self.cells.push(Cell::packed(limb)));
        self.finish_big_integer(start, sign == Sign::Negative)
    }

    /// Puts the header before the limbs. Equal numbers must have equal cells, so leading zeros go.
    fn finish_big_integer(&mut self, start: usize, is_negative: bool) -> Cell {
        while self.cells.pop_if(|limb| *limb == Cell::ZERO).is_some() {}
        let header =
            Functor::of_box(Content::BigInteger, is_negative.into(), self.top() - start - 1);
        self.cells[start] = header.cell();
        header.at(start)
    }

    /// The sign and the limbs' addresses, if the term is a big integer.
    fn limbs(&self, term: Cell) -> Option<(bool, Range<usize>)> {
        let header = term.is(Tag::Boxed).then(|| self.header(term))?;
        (header.content() == Some(Content::BigInteger))
            .then(|| (header.name().0 == 1, self.slots(term)))
    }

    fn read_big_integer(&self, boxed: Cell) -> IBig {
        let limbs = &self.cells[self.slots(boxed)];
        let sign = if self.header(boxed).name().0 == 1 { Sign::Negative } else { Sign::Positive };
        if let [low, high] = limbs {
            let magnitude = u128::from(high.unpacked()) << LIMB_BITS | u128::from(low.unpacked());
            return IBig::from_parts(sign, magnitude.into());
        }
        let mut words = Vec::with_capacity(limbs.len() * 2);
        let limbs = limbs.iter().map(|limb| limb.unpacked());
        regroup::<LIMB_BITS, { Word::BITS }>(limbs, |word| words.push(word as Word));
        IBig::from_sign_words(sign, &words)
    }

    /// Compares two integers where they lie, if at least one is big.
    pub fn compare_big(&self, left: Cell, right: Cell) -> Option<Ordering> {
        let outwards =
            |is_negative: bool, order: Ordering| if is_negative { order.reverse() } else { order };
        Some(match (self.limbs(left), self.limbs(right)) {
            (Some((is_negative, left)), Some((other_sign, right))) if is_negative == other_sign => {
                let digits = |limbs: Range<usize>| {
                    self.cells[limbs].iter().rev().map(|limb| limb.unpacked())
                };
                outwards(
                    is_negative,
                    left.len().cmp(&right.len()).then_with(|| digits(left).cmp(digits(right))),
                )
            }
            (Some((is_negative, _)), _) if self.kind(right) == Kind::Integer => {
                outwards(is_negative, Ordering::Greater)
            }
            (_, Some((is_negative, _))) if left.is(Tag::Int) => {
                outwards(is_negative, Ordering::Less)
            }
            _ => return None,
        })
    }

    /// Adds two big integers of the same sign where they lie, since unpacking them would take longer.
    pub fn add_big(&mut self, left: Cell, right: Cell) -> Option<Cell> {
        let ((is_negative, left), (other_sign, right)) = (self.limbs(left)?, self.limbs(right)?);
        let (long, short) = if left.len() < right.len() { (right, left) } else { (left, right) };
        let start = (is_negative == other_sign).then(|| self.start_big_integer(long))??;
        let (old, sum) = self.cells.split_at_mut(start + 1);
        let (paired, rest) = sum.split_at_mut(short.len());
        let mut carry = 0;
        let mut add = |limb: &mut Cell, other: u64| {
            let total = limb.unpacked() + other + carry;
            (*limb, carry) = (Cell::packed(total & LIMB_MASK), total >> LIMB_BITS);
        };
        paired.iter_mut().zip(&old[short]).for_each(|(limb, other)| add(limb, other.unpacked()));
        rest.iter_mut().for_each(|limb| add(limb, 0));
        Some(self.finish_big_integer(start, is_negative))
    }

    /// Likewise multiplies a big integer by a small one that is positive.
    pub fn scale_big(&mut self, big: Cell, factor: Cell) -> Option<Cell> {
        let factor = factor.as_small().filter(|&factor| factor > 0)? as u128;
        let (is_negative, limbs) = self.limbs(big)?;
        let (start, mut carry) = (self.start_big_integer(limbs)?, 0);
        for limb in &mut self.cells[start + 1..] {
            // Splitting the product before the carry is added keeps each step from waiting on the last.
            let product = u128::from(limb.unpacked()) * factor;
            let low = (product as u64 & LIMB_MASK) + carry;
            *limb = Cell::packed(low & LIMB_MASK);
            carry = (product >> LIMB_BITS) as u64 + (low >> LIMB_BITS);
        }
        Some(self.finish_big_integer(start, is_negative))
    }

    /// Works on short integers without moving them, which would take longer than the work.
    pub fn combine_big(&mut self, function: Binary, left: Cell, right: Cell) -> Option<Cell> {
        let is_short = |term| self.kind(term) == Kind::Integer && self.slots(term).len() < 64;
        let read =
            |term: Cell| term.as_small().map_or_else(|| self.read_big_integer(term), IBig::from);
        (is_short(left) && is_short(right)).then_some(())?;
        let value = function.apply_big(&read(left), &read(right));
        let value = value.as_ref().ok()?;
        Some(
            i64::try_from(value)
                .ok()
                .and_then(Cell::small)
                .unwrap_or_else(|| self.big_integer(value)),
        )
    }

    /// Copies limbs into a new box with room for one more, unless that might pass the limit.
    fn start_big_integer(&mut self, limbs: Range<usize>) -> Option<usize> {
        let start = Some(self.top()).filter(|_| limbs.len() < MAX_BITS / LIMB_BITS as usize)?;
        self.cells.push(Cell::NIL);
        self.cells.extend_from_within(limbs);
        self.cells.push(Cell::ZERO);
        Some(start)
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
        let mut bytes = Vec::with_capacity(part.len() + 2 * BYTES_PER_CELL);
        self.append_part(string, part, &mut bytes);
        String::from_utf8(bytes).unwrap_or_default()
    }

    fn append_part(&self, string: Cell, part: Range<usize>, bytes: &mut Vec<u8>) {
        let (payload, start) = (&self.cells[self.slots(string)], bytes.len());
        for cell in &payload[part.start / BYTES_PER_CELL..part.end.div_ceil(BYTES_PER_CELL)] {
            bytes.extend_from_slice(&cell.unpacked().to_le_bytes()[..BYTES_PER_CELL]);
        }
        bytes.drain(start..start + part.start % BYTES_PER_CELL);
        bytes.truncate(start + part.len());
    }

    /// Compares two strings where they lie. The order of their bytes is that of their characters.
    pub(super) fn compare_strings(&self, left: Cell, right: Cell) -> Ordering {
        let length = |string| self.measures(string).0;
        let words = |string| {
            let cells = &self.cells[self.slots(string)][..length(string).div_ceil(BYTES_PER_CELL)];
            cells.iter().map(|cell| cell.unpacked().swap_bytes())
        };
        words(left).cmp(words(right)).then(length(left).cmp(&length(right)))
    }

    /// The texts of two strings joined, with no copy of either on the way.
    pub fn joined_strings(&self, strings: [Cell; 2]) -> Option<String> {
        let length = |term| (self.kind(term) == Kind::String).then(|| self.measures(term).0);
        let lengths = [length(strings[0])?, length(strings[1])?];
        let mut bytes = Vec::with_capacity(lengths[0] + lengths[1] + BYTES_PER_CELL);
        for (string, length) in strings.into_iter().zip(lengths) {
            self.append_part(string, 0..length, &mut bytes);
        }
        String::from_utf8(bytes).ok()
    }

    /// How many characters a string has, found without reading them.
    pub fn string_length(&self, term: Cell) -> Option<usize> {
        let (bytes, table) = (self.kind(term) == Kind::String).then(|| self.measures(term))?;
        Some(table.last().map_or(bytes, |count| count.as_count()))
    }

    /// The characters of a string in a range that lies within [`Heap::string_length`].
    pub fn string_part(&self, string: Cell, part: Range<usize>) -> String {
        let (bytes, [stops @ .., _]) = self.measures(string) else {
            return self.unpack(string, part);
        };
        let offset = |stop: usize| stops.get(stop).map_or(bytes, |offset| offset.as_count());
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
        let header = term.is(Tag::Boxed).then(|| self.header(term))?;
        let bits = || u64::from(header.name().0) << 32 | self.cells[term.address() + 1].unpacked();
        (header.content() == Some(Content::Float)).then(|| f64::from_bits(bits()))
    }

    #[inline]
    pub fn as_number(&self, term: Cell) -> Option<Number> {
        if !term.is(Tag::Boxed) {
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
