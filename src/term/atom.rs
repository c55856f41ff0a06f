//! Interned names. Each thread has one table.
//!
//! An [`Atom`] lasts for ever. But a program can make millions of names as it runs, so those start
//! as *passing* atoms, which exist only inside cells and are freed when no cell holds them. Asking
//! such a cell for its `Atom` makes it last.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::fmt;
use std::hash::BuildHasher;
use std::rc::Rc;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Cell;

/// A name, as an index into the thread's atom table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Atom(pub(super) u32);

/// What one atom costs beyond its text: its slots in both tables, and their room to grow.
const OVERHEAD_BYTES: usize = 48;
/// Texts are packed into blocks of this size.
const BLOCK_BYTES: usize = 1 << 14;
/// Set in the index of an atom that started as a passing one.
pub(super) const PASSING: u32 = 1 << 31;

/// The name of an atom that started as a passing one.
enum Slot {
    Free,
    /// With the number of cells in records that hold it.
    Passing(Rc<str>, usize),
    Kept(&'static str),
}

#[derive(Default)]
struct Table {
    names: Vec<&'static str>,
    slots: Vec<Slot>,
    free_slots: Vec<u32>,
    /// Each heap holds a copy, so the count tells whether another heap may hold passing atoms.
    census: Rc<()>,
    /// Each atom with its hash, so that growing the table reads no text.
    atoms: HashTable<(u32, Atom)>,
    /// The atoms of one ASCII character, which `atom_chars/2` makes by the million.
    letters: Vec<Atom>,
    /// What is left of the newest block.
    spare: &'static mut [u8],
    bytes: usize,
}

thread_local! {
    static TABLE: RefCell<Table> = {
        let mut table = Table { atoms: HashTable::with_capacity(3000), ..Table::default() };
        PREDEFINED.iter().for_each(|text| _ = table.intern(text));
        // Looking up its text finds the empty list, so `BRACKETS` is entered by hand.
        table.names.push("[]");
        let letter = |code: u8| table.intern(char::from(code).encode_utf8(&mut [0; 4]));
        table.letters = (0..128).map(letter).collect();
        RefCell::new(table)
    };
}

fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

fn slot_of(atom: Atom) -> usize {
    (atom.0 & !PASSING) as usize
}

impl Table {
    fn intern(&mut self, text: &str) -> Atom {
        let atom = self.find_or_add(text, |table| {
            let kept = table.keep(text);
            table.names.push(kept);
            Atom(table.names.len() as u32 - 1)
        });
        if atom.0 & PASSING != 0 {
            self.make_lasting(atom);
        }
        atom
    }

    #[inline(always)]
    fn find_or_add(&mut self, text: &str, add: impl FnOnce(&mut Table) -> Atom) -> Atom {
        let hash = FxBuildHasher.hash_one(text) as u32;
        let is_same = |&(own, atom): &(u32, Atom)| own == hash && self.text(atom) == text;
        if let Some(&(_, atom)) = self.atoms.find(widened(hash), is_same) {
            return atom;
        }
        let atom = add(self);
        self.atoms.insert_unique(widened(hash), (hash, atom), |entry| widened(entry.0));
        self.bytes += text.len() + OVERHEAD_BYTES;
        atom
    }

    #[inline(always)]
    fn text(&self, atom: Atom) -> &str {
        self.names.get(atom.0 as usize).copied().unwrap_or_else(|| {
            match &self.slots[slot_of(atom)] {
                Slot::Passing(text, _) => text,
                Slot::Kept(text) => text,
                Slot::Free => "",
            }
        })
    }

    fn make_lasting(&mut self, atom: Atom) -> &'static str {
        let kept = match &self.slots[slot_of(atom)] {
            Slot::Passing(text, _) => self.keep(&Rc::clone(text)),
            Slot::Kept(text) => return text,
            Slot::Free => return "",
        };
        self.slots[slot_of(atom)] = Slot::Kept(kept);
        kept
    }

    fn keep(&mut self, text: &str) -> &'static str {
        if text.len() > BLOCK_BYTES / 16 {
            return Box::leak(text.into());
        }
        if text.len() > self.spare.len() {
            self.spare = vec![0; BLOCK_BYTES].leak();
        }
        let (copy, spare) = std::mem::take(&mut self.spare).split_at_mut(text.len());
        self.spare = spare;
        copy.copy_from_slice(text.as_bytes());
        str::from_utf8(copy).expect("it is a copy of a str")
    }
}

impl Atom {
    pub fn new(text: &str) -> Atom {
        TABLE.with_borrow_mut(|table| table.intern(text))
    }

    pub fn from_char(character: char) -> Atom {
        let letter = TABLE.with_borrow(|table| table.letters.get(character as usize).copied());
        letter.unwrap_or_else(|| Atom::new(character.encode_utf8(&mut [0; 4])))
    }

    pub fn text(self) -> &'static str {
        TABLE
            .with_borrow(|table| table.names.get(self.0 as usize).copied())
            .unwrap_or_else(|| self.make_lasting())
    }

    #[cold]
    pub(super) fn make_lasting(self) -> &'static str {
        TABLE.with_borrow_mut(|table| table.make_lasting(self))
    }

    /// The atom's character, if it has exactly one.
    pub fn as_char(self) -> Option<char> {
        let mut characters = self.text().chars();
        characters.next().filter(|_| characters.next().is_none())
    }

    /// The memory held by all atoms.
    pub fn table_bytes() -> usize {
        TABLE.with_borrow(|table| table.bytes)
    }
}

impl Cell {
    /// The atom with this text. If it is new, it is a passing one.
    pub fn passing_atom(text: &str) -> Cell {
        let add = |table: &mut Table| {
            let index = table.free_slots.pop().unwrap_or_else(|| {
                table.slots.push(Slot::Free);
                table.slots.len() as u32 - 1
            });
            table.slots[index as usize] = Slot::Passing(text.into(), 0);
            Atom(index | PASSING)
        };
        Cell::atom(TABLE.with_borrow_mut(|table| table.find_or_add(text, add)))
    }

    /// The text of an atom that is still a passing one, which leaves it so.
    #[inline]
    pub fn passing_text(self) -> Option<Rc<str>> {
        let slot = slot_of(self.as_passing()?);
        TABLE.with_borrow(|table| match &table.slots[slot] {
            Slot::Passing(text, _) => Some(Rc::clone(text)),
            _ => None,
        })
    }

    /// Compares two atoms by their texts.
    pub(super) fn compare_names(self, other: Cell) -> Ordering {
        TABLE.with_borrow(|table| {
            // Most names differ within a few bytes, sooner than `memcmp` can be called.
            table.text(self.index()).bytes().cmp(table.text(other.index()).bytes())
        })
    }
}

/// Counts the passing atoms among a record's cells as held once more, or once less.
#[inline]
pub(super) fn count_holders(cells: &[Cell], change: isize) {
    for atom in cells.iter().filter_map(|cell| cell.as_passing()) {
        // A record can outlive the table, as its thread ends.
        _ = TABLE.try_with(|table| {
            if let Slot::Passing(_, holders) = &mut table.borrow_mut().slots[slot_of(atom)] {
                *holders = holders.wrapping_add_signed(change);
            }
        });
    }
}

pub(super) fn join_census() -> Rc<()> {
    TABLE.with_borrow(|table| Rc::clone(&table.census))
}

/// Frees the passing atoms that neither a record nor one of these cells holds. The cells must be all
/// of one heap's machine, so nothing is freed while the thread has another heap.
pub fn free_atoms(roots: impl Iterator<Item = Cell>) {
    TABLE.with_borrow_mut(|Table { slots, free_slots, census, atoms, bytes, .. }| {
        let mut is_held = vec![Rc::strong_count(census) > 2; slots.len()];
        roots.filter_map(Cell::as_passing).for_each(|atom| is_held[slot_of(atom)] = true);
        atoms.retain(|&mut (_, atom)| {
            let slot = slot_of(atom);
            let is_candidate = atom.0 & PASSING != 0 && !is_held[slot];
            let Some(Slot::Passing(text, 0)) = is_candidate.then(|| &slots[slot]) else {
                return true;
            };
            *bytes -= text.len() + OVERHEAD_BYTES;
            slots[slot] = Slot::Free;
            free_slots.push(slot as u32);
            false
        });
    });
}

impl fmt::Display for Atom {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.text())
    }
}

impl fmt::Debug for Atom {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.text().fmt(formatter)
    }
}

macro_rules! predefine {
    ($($name:ident = $text:literal,)*) => {
        const PREDEFINED: &[&str] = &[$($text),*];

        /// Atoms that the engine matches on. Other code can simply call [`Atom::new`].
        pub mod atoms {
            #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
            enum Index { $($name),* }
            $(pub const $name: super::Atom = super::Atom(Index::$name as u32);)*
        }
    };
}

predefine! {
    NIL = "[]",
    CONS = "[|]",
    DOT = ".",
    CURLY = "{}",
    COMMA = ",",
    SEMICOLON = ";",
    BAR = "|",
    ARROW = "->",
    SOFT_ARROW = "*->",
    NECK = ":-",
    COLON = ":",
    CUT = "!",
    TRUE = "true",
    CALL = "call",
    MINUS = "-",
    PLUS = "+",
    STAR = "*",
    SLASH = "/",
    EQUALS = "=",
    LESS = "<",
    GREATER = ">",
    ERROR = "error",
    NUMBERED_VARIABLE = "$VAR",
    ATT = "att",
    ATOM = "atom",
    STREAM = "$stream",
    RESIDUE = "$residue",
    USER = "user",
    SYSTEM = "$system",
    // The atom '[]', which is not the empty list. It must stay last.
    BRACKETS = "[]",
}
