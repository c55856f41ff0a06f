//! Interned names. Each thread has one table, and atoms are never freed.

use std::cell::RefCell;
use std::fmt;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// A name, as an index into the thread's atom table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Atom(pub(super) u32);

/// What one atom costs beyond its text: its slots in both tables, and their room to grow.
const OVERHEAD_BYTES: usize = 48;
/// Texts are packed into blocks of this size.
const BLOCK_BYTES: usize = 1 << 14;

#[derive(Default)]
struct Table {
    names: Vec<&'static str>,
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
        let mut table = Table::default();
        PREDEFINED.iter().for_each(|text| _ = table.intern(text));
        // Looking up its text finds the empty list, so `BRACKETS` is entered by hand.
        table.names.push("[]");
        let letter = |code: u8| table.intern(char::from(code).encode_utf8(&mut [0; 4]));
        table.letters = (0..128).map(letter).collect();
        RefCell::new(table)
    };
}

impl Table {
    fn intern(&mut self, text: &str) -> Atom {
        let hash = FxBuildHasher.hash_one(text) as u32;
        let widened = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let is_same =
            |&(own, atom): &(u32, Atom)| own == hash && self.names[atom.0 as usize] == text;
        if let Some(&(_, atom)) = self.atoms.find(widened(hash), is_same) {
            return atom;
        }
        let atom = Atom(self.names.len() as u32);
        let kept = self.keep(text);
        self.names.push(kept);
        self.atoms.insert_unique(widened(hash), (hash, atom), |entry| widened(entry.0));
        self.bytes += text.len() + OVERHEAD_BYTES;
        atom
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
        TABLE.with_borrow(|table| table.names[self.0 as usize])
    }

    /// The atom's character, if it has exactly one.
    pub fn as_char(self) -> Option<char> {
        let mut characters = self.text().chars();
        characters.next().filter(|_| characters.next().is_none())
    }

    /// The memory held by all atoms made so far.
    pub fn table_bytes() -> usize {
        TABLE.with_borrow(|table| table.bytes)
    }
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
    USER = "user",
    SYSTEM = "$system",
    // The atom '[]', which is not the empty list. It must stay last.
    BRACKETS = "[]",
}
