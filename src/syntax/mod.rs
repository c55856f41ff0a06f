//! Prolog text: reading it into trees with spans, and writing terms back.

mod characters;
mod error;
mod lexer;
mod numbers;
mod operators;
mod parser;
mod quoted;
mod reader;
mod signatures;
mod spelling;
#[cfg(test)]
mod tests;
mod tree;
mod writer;

pub use characters::{is_alphanumeric, is_layout, is_symbol, starts_name, starts_variable};
pub use error::{Problem, SyntaxError};
pub use lexer::{Lexer, Quote, Span, Token, TokenKind, comment_end, skip_layout};
pub use numbers::{integer_value, parse_number};
pub use operators::{Fixity, Operator, Operators, Specifier, operator_rows};
pub use reader::{Ending, Read, read_term, try_read_term};
pub use signatures::{read_signature, signatures};
pub use spelling::{indicator, quoted_atom, try_number_text};
pub use tree::{Node, NodeId, Shape, TextAs, Tree};
pub use writer::{Lists, WriteOptions, try_write_term, write_term};

use std::collections::BTreeMap;

use crate::term::{Atom, Dialect};

/// Everything that decides how text is read and written, and that a program can change.
#[derive(Clone, PartialEq)]
pub struct Syntax {
    pub operators: Operators,
    pub double_quotes: TextAs,
    pub list_name: Atom,
    pub dialect: Dialect,
    /// The table of `char_conversion/2`, and the flag that switches it on.
    pub conversions: BTreeMap<char, char>,
    pub converts_characters: bool,
}

impl Syntax {
    pub fn new(dialect: Dialect) -> Syntax {
        Syntax {
            operators: Operators::standard(dialect),
            double_quotes: TextAs::named(dialect.double_quotes()).unwrap_or(TextAs::Codes),
            list_name: dialect.list_name(),
            dialect,
            conversions: BTreeMap::new(),
            converts_characters: false,
        }
    }
}
