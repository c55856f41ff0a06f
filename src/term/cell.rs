//! The 64-bit word that every term is made of.

use super::Atom;
use super::atom::PASSING;

/// The low three bits of a cell. Those that hold a heap address have the next four bits set, which
/// puts their lowest byte above that of any other cell. So one comparison of a byte tells a
/// pointer's tag, or whether it is a pointer or a variable at all.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Tag {
    /// Zero, so that small integers add and compare as they are.
    Int = 0,
    /// The first cell of a structure or a box; never a term.
    Header = 1,
    /// A float, big integer or string. It is laid out like a structure whose
    /// arguments are small integers, so copying and collecting need no special case.
    Boxed = 2,
    /// Two cells, head and tail, with no header.
    List = 3,
    Structure = 4,
    /// A reference. An unbound variable refers to itself.
    Variable = 5,
    /// Like `Variable`; the next cell holds its attributes.
    Attributed = 6,
    Atom = 7,
}

/// What a term is, as a user sees it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    Variable,
    Integer,
    Float,
    String,
    /// `[]` in SWI-Prolog's dialect, where it is atomic but no atom.
    EmptyList,
    Atom,
    Compound,
}

/// A term, or a pointer to one. It is valid until the next collection or backtrack.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Cell(u64);

const TAG_BITS: u32 = 3;
const TAG_MASK: u64 = 7;
/// A pointer has its tag in one byte, a variable's depth in the next, and then the address.
const ADDRESS_SHIFT: u32 = 16;
const POINTER_MARK: i8 = 0x78;
const FORWARD_MARK: u64 = 8 | Tag::Atom as u64;

impl Cell {
    pub const NIL: Cell = Cell::atom(super::atoms::NIL);
    pub const ZERO: Cell = Cell(0);
    /// Equal to no term and to no header.
    pub const NONE: Cell = Cell(16 | Tag::Atom as u64);
    /// Follows a variable that has lost its attributes, and keeps their place.
    pub(super) const VACANT: Cell = Cell(32 | Tag::Atom as u64);

    #[inline(always)]
    pub fn tag(self) -> Tag {
        match self.0 & TAG_MASK {
            0 => Tag::Int,
            1 => Tag::Header,
            2 => Tag::Boxed,
            3 => Tag::List,
            4 => Tag::Structure,
            5 => Tag::Variable,
            6 => Tag::Attributed,
            _ => Tag::Atom,
        }
    }

    #[inline(always)]
    pub fn is(self, tag: Tag) -> bool {
        match tag {
            Tag::Int | Tag::Atom | Tag::Header => self.0 & TAG_MASK == tag as u64,
            _ => self.0 as i8 == POINTER_MARK | tag as i8,
        }
    }

    pub const fn atom(atom: Atom) -> Cell {
        Cell((atom.0 as u64) << 32 | Tag::Atom as u64)
    }

    /// The atom with this text.
    pub fn named(text: &str) -> Cell {
        Cell::atom(Atom::new(text))
    }

    /// A length, position or other count, which always fits a small integer.
    #[inline(always)]
    pub const fn count(value: usize) -> Cell {
        Cell((value as u64) << TAG_BITS)
    }

    /// Up to 61 bits of data that is no term, disguised as a small integer.
    #[inline(always)]
    pub const fn packed(bits: u64) -> Cell {
        Cell(bits << TAG_BITS)
    }

    #[inline(always)]
    pub fn unpacked(self) -> u64 {
        self.0 >> TAG_BITS
    }

    /// The integer, if it fits in a cell's 61 bits.
    #[inline(always)]
    pub fn small(value: i64) -> Option<Cell> {
        value.checked_mul(1 << TAG_BITS).map(|bits| Cell(bits as u64))
    }

    #[inline(always)]
    pub const fn pointer(tag: Tag, address: usize) -> Cell {
        Cell((address as u64) << ADDRESS_SHIFT | (POINTER_MARK | tag as i8) as u64)
    }

    #[inline(always)]
    pub const fn variable(address: usize) -> Cell {
        Cell::pointer(Tag::Variable, address)
    }

    /// Where a pointer points.
    #[inline(always)]
    pub fn address(self) -> usize {
        debug_assert!(!self.is(Tag::Int));
        (self.0 >> ADDRESS_SHIFT) as usize
    }

    /// For an unbound variable: about how long the longest run of references to it is. A reference
    /// may hold an older figure, which dereferencing brings up to date.
    pub(super) fn depth(self) -> u8 {
        (self.0 >> u8::BITS) as u8
    }

    pub(super) fn with_depth(self, depth: u8) -> Cell {
        Cell(self.0 & !0xff00 | u64::from(depth) << u8::BITS)
    }

    /// The value of a [`Cell::count`].
    #[inline(always)]
    pub fn as_count(self) -> usize {
        debug_assert!(self.is(Tag::Int));
        (self.0 >> TAG_BITS) as usize
    }

    #[inline(always)]
    pub fn is_variable(self) -> bool {
        self.0 as i8 >= POINTER_MARK | Tag::Variable as i8
    }

    #[inline(always)]
    pub fn is_pointer(self) -> bool {
        self.0 as i8 >= POINTER_MARK | Tag::Boxed as i8
    }

    #[inline(always)]
    pub fn is_compound(self) -> bool {
        self.is(Tag::List) || self.is(Tag::Structure)
    }

    /// Whether a variable is an attributed one.
    #[inline(always)]
    pub fn has_attributes(self) -> bool {
        self.0 & 2 != 0
    }

    /// Whether it is a compound term or a box.
    #[inline(always)]
    pub fn has_parts(self) -> bool {
        self.is_pointer() && !self.is_variable()
    }

    /// Sixteen well-mixed bits.
    #[inline(always)]
    pub fn short_hash(self) -> usize {
        (self.0.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as usize
    }

    #[inline(always)]
    pub fn as_small(self) -> Option<i64> {
        self.is(Tag::Int).then_some(self.0 as i64 >> TAG_BITS)
    }

    /// The atom, which from now on is never freed.
    #[inline(always)]
    pub fn as_atom(self) -> Option<Atom> {
        self.as_passing().map(Atom::make_lasting);
        self.is(Tag::Atom).then_some(self.index())
    }

    #[inline(always)]
    pub(super) fn as_passing(self) -> Option<Atom> {
        let mark = u64::from(PASSING) << 32;
        (self.0 & (mark | 0xff) == mark | Tag::Atom as u64).then_some(self.index())
    }

    #[inline(always)]
    pub(super) fn index(self) -> Atom {
        Atom((self.0 >> 32) as u32)
    }

    /// The raw word. For small integers it is eight times the value.
    #[inline(always)]
    pub fn bits(self) -> i64 {
        self.0 as i64
    }

    #[inline(always)]
    pub fn from_bits(bits: i64) -> Cell {
        Cell(bits as u64)
    }

    /// The same cell after its block has moved up by `distance` cells.
    #[inline(always)]
    pub fn moved(self, distance: usize) -> Cell {
        let shift = if self.is_pointer() { distance as u64 } else { 0 };
        Cell(self.0 + (shift << ADDRESS_SHIFT))
    }

    /// Stands in a variable's place while it is copied, and says where the copy is.
    pub(super) fn forward(index: usize) -> Cell {
        Cell((index as u64) << 32 | FORWARD_MARK)
    }

    pub(super) fn as_forward(self) -> Option<usize> {
        (self.0 & 15 == FORWARD_MARK).then_some((self.0 >> 32) as usize)
    }

    /// Reads a cell tagged [`Tag::Header`].
    #[inline(always)]
    pub fn as_header(self) -> Functor {
        Functor(self.0)
    }
}

/// What a box holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Float = 1,
    BigInteger = 2,
    String = 3,
}

/// A name and an arity, packed as a header cell: 32 bits of name, 27 of arity, 2 of
/// [`Content`] and the tag. A box keeps other data in place of the name.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Functor(u64);

impl Functor {
    pub const MAX_ARITY: usize = (1 << 27) - 1;

    #[inline(always)]
    pub const fn new(name: Atom, arity: usize) -> Functor {
        Functor((name.0 as u64) << 32 | (arity as u64) << 5 | Tag::Header as u64)
    }

    pub fn named(name: &str, arity: usize) -> Functor {
        Functor::new(Atom::new(name), arity)
    }

    pub(super) fn of_box(content: Content, data: u32, length: usize) -> Functor {
        Functor(Functor::new(Atom(data), length).0 | (content as u64) << TAG_BITS)
    }

    #[inline(always)]
    pub fn name(self) -> Atom {
        Atom((self.0 >> 32) as u32)
    }

    #[inline(always)]
    pub fn arity(self) -> usize {
        (self.0 as u32 >> 5) as usize
    }

    #[inline(always)]
    pub fn cell(self) -> Cell {
        Cell(self.0)
    }

    /// A pointer to this header, placed at `address`.
    #[inline(always)]
    pub fn at(self, address: usize) -> Cell {
        let tag = if self.content().is_some() { Tag::Boxed } else { Tag::Structure };
        Cell::pointer(tag, address)
    }

    #[inline(always)]
    pub(super) fn content(self) -> Option<Content> {
        match self.0 >> TAG_BITS & 3 {
            0 => None,
            1 => Some(Content::Float),
            2 => Some(Content::BigInteger),
            _ => Some(Content::String),
        }
    }
}
