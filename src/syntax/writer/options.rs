//! The choices that a caller of the writer has.

use rustc_hash::FxHashMap;

use crate::term::Cell;

/// How `[a]` is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lists {
    Brackets,
    /// As `.(a,[])`.
    Dots,
    /// As `'[|]'(a,[])`.
    Terms,
}

#[derive(Clone)]
pub struct WriteOptions {
    pub quoted: bool,
    pub ignore_ops: bool,
    pub lists: Lists,
    /// Whether `{}(a)` is written as `{a}`. By default it is, unless operators are ignored.
    pub brace_terms: Option<bool>,
    /// Write `\u001B` for `\x1B\`.
    pub unicode_escapes: bool,
    pub quote_non_ascii: bool,
    /// Write `'$VAR'(1)` as `B`.
    pub numbervars: bool,
    /// A space after each comma, as in answers and listings.
    pub spaced: bool,
    /// Deeper terms and longer lists are cut short with `...`. 0 means no limit.
    pub max_depth: usize,
    /// Operators above this priority get brackets.
    pub priority: u16,
    pub variable_names: FxHashMap<Cell, String>,
}

impl WriteOptions {
    /// As `write/1`.
    pub fn plain() -> WriteOptions {
        WriteOptions {
            quoted: false,
            ignore_ops: false,
            lists: Lists::Brackets,
            brace_terms: None,
            unicode_escapes: false,
            quote_non_ascii: false,
            numbervars: true,
            spaced: false,
            max_depth: 0,
            priority: 1200,
            variable_names: FxHashMap::default(),
        }
    }

    /// As `writeq/1`.
    pub fn quoted() -> WriteOptions {
        WriteOptions { quoted: true, ..WriteOptions::plain() }
    }

    /// As in answers and listings.
    pub fn spaced() -> WriteOptions {
        WriteOptions { spaced: true, ..WriteOptions::quoted() }
    }
}
