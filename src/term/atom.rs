//! Interned names. Each thread has one table, and atoms are never freed.

use std::cell::RefCell;
use std::fmt;

use rustc_hash::FxHashMap;

/// A name, as an index into the thread's atom table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Atom(pub(super) u32);

/// What one atom costs beyond its text: its slots in both tables and the allocator's header.
const OVERHEAD_BYTES: usize = 80;

struct Table {
    names: Vec<&'static str>,
    atoms: FxHashMap<&'static str, Atom>,
    bytes: usize,
}

thread_local! {
    static TABLE: RefCell<Table> = RefCell::new(Table {
        names: PREDEFINED.to_vec(),
        atoms: PREDEFINED.iter().copied().zip((0..).map(Atom)).collect(),
        bytes: 0,
    });
}

impl Atom {
    pub fn new(text: &str) -> Atom {
        TABLE.with_borrow_mut(|table| {
            if let Some(&atom) = table.atoms.get(text) {
                return atom;
            }
            let atom = Atom(table.names.len() as u32);
            let text: &'static str = Box::leak(text.into());
            table.names.push(text);
            table.atoms.insert(text, atom);
            table.bytes += text.len() + OVERHEAD_BYTES;
            atom
        })
    }

    pub fn from_char(character: char) -> Atom {
        Atom::new(character.encode_utf8(&mut [0; 4]))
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
    FALSE = "false",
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
}
