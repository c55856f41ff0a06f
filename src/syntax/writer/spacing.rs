//! Puts a space between two tokens only where they would otherwise read differently.

use super::Writer;
use crate::syntax::{is_alphanumeric, is_symbol};
use crate::term::{Atom, atoms};

/// What was written last, where that decides whether a space must follow.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum After {
    Token,
    /// `(` would make it a functor, and a digit would join a minus sign.
    Prefix(Atom),
    /// An infix operator that touches its left operand.
    Infix,
    /// An infix operator that had a space before it.
    SpacedInfix,
}

impl Writer<'_> {
    /// Writes a token, and tells whether a space was needed before it.
    pub(super) fn token(&mut self, text: &str) -> bool {
        let after = std::mem::replace(&mut self.after, After::Token);
        let ends = self.out.chars().next_back().zip(text.chars().next());
        let needs_space = ends.is_some_and(|(last, next)| match (after, next) {
            (After::SpacedInfix, _) | (After::Prefix(_), '(') => true,
            (After::Prefix(_), '{') => self.syntax.dialect.parts_braces_from_names(),
            (After::Prefix(atoms::MINUS), '0'..='9') => true,
            (After::Infix, '(') => false,
            (_, '\'') if self.options.quoted => last == '\'' || last.is_ascii_digit(),
            _ => {
                is_alphanumeric(last) && (is_alphanumeric(next) || next == '(')
                    || is_symbol(last) && is_symbol(next)
            }
        });
        if needs_space {
            self.out.push(' ');
        }
        self.out.push_str(text);
        needs_space
    }
}
