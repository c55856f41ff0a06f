//! Decides what a name is where it stands: a functor, an operator, a sign or an atom.

use super::{Construct, Parser, Step};
use crate::syntax::TokenKind::{self, Punctuation};
use crate::syntax::{Fixity, Problem, Shape, Span, SyntaxError, Token, quoted_atom};
use crate::term::{Atom, atoms};

impl Parser<'_> {
    /// A name that starts a term: a functor, a minus sign, a prefix operator or an atom.
    pub(super) fn name(&mut self, name: Atom, span: Span) -> Step {
        let next = self.peek(0);
        if self.opens_arguments(0) {
            self.advance();
            if self.is_loose() && matches!(self.peek(0).kind, Punctuation(')')) {
                let end = self.advance().span;
                return self.leaf(Shape::Compound(name, Vec::new()), span.to(end));
            }
            return self.open(
                Construct::Arguments(name),
                span.to(next.span),
                self.argument_limit(),
            );
        }
        if let TokenKind::Number(number) = &next.kind
            && self.is_sign(name, span, next)
        {
            self.advance();
            return self.leaf(Shape::Number(number.clone().negated()), span.to(next.span));
        }
        let operators = &self.syntax.operators;
        let clash = SyntaxError { problem: Problem::PriorityClash, span };
        if let Some(prefix) = operators.get(name, Fixity::Prefix)
            && !self.is_plain_quoted(self.position - 1)
            && self.starts_operand(0)
        {
            if prefix.priority > self.current.limit {
                return Err(clash);
            }
            return self.open(Construct::Prefix(name, prefix.priority), span, prefix.right());
        }
        if !self.is_loose() && operators.is_operator(name) && !self.stands_alone() {
            return Err(clash);
        }
        self.leaf(Shape::Atom(name), span)
    }

    /// Whether a name and the next token make a negative number.
    fn is_sign(&self, name: Atom, span: Span, next: &Token) -> bool {
        name == atoms::MINUS
            && matches!(next.kind, TokenKind::Number(_))
            && (self.syntax.dialect.joins_minus_across_layout()
                || span.end == next.span.start && span.of(self.text) == "-")
    }

    /// SWI-Prolog reads `'-'` as a plain atom, but names that need their quotes as operators.
    fn is_plain_quoted(&self, position: usize) -> bool {
        matches!(self.tokens[position].kind, TokenKind::QuotedName(name)
            if self.is_loose() && !quoted_atom(name).starts_with('\''))
    }

    /// Whether the token `ahead` begins an operand, rather than ending one or joining it to another.
    pub(super) fn starts_operand(&self, ahead: usize) -> bool {
        match self.peek(ahead).kind {
            TokenKind::Name(name) if self.only_follows_operands(ahead) => {
                let is_infix = self.syntax.operators.get(name, Fixity::Infix).is_some();
                // With no operand after it, as in `\+ is = a`, it is an atom itself.
                is_infix && (self.ends_operand(ahead + 1) || self.only_follows_operands(ahead + 1))
            }
            _ => !self.ends_operand(ahead),
        }
    }

    fn ends_operand(&self, ahead: usize) -> bool {
        matches!(self.peek(ahead).kind, TokenKind::End | Punctuation(')' | ']' | '}' | ',' | '|'))
    }

    /// Whether the token `ahead` is an infix or postfix operator, and can be nothing else.
    fn only_follows_operands(&self, ahead: usize) -> bool {
        let operators = &self.syntax.operators;
        matches!(self.peek(ahead).kind, TokenKind::Name(name) if operators.is_operator(name)
            && operators.get(name, Fixity::Prefix).is_none()
            && !self.opens_arguments(ahead + 1)
            && !self.is_sign(name, self.peek(ahead).span, self.peek(ahead + 1)))
    }

    /// Whether the atom just read is a whole argument, element or bracketed term.
    fn stands_alone(&self) -> bool {
        match (self.current.construct, &self.peek(0).kind) {
            (Construct::Prefix(..) | Construct::Infix(..), _) => false,
            (_, Punctuation(mark @ (',' | '|'))) => self.current.separators.contains(*mark),
            (_, Punctuation(')' | ']' | '}') | TokenKind::End) => true,
            _ => false,
        }
    }

    /// The name of the next token, if it could be an infix or postfix operator here.
    pub(super) fn operator_name(&self) -> Option<Atom> {
        match self.peek(0).kind {
            TokenKind::Name(name) => Some(name),
            TokenKind::QuotedName(name) => (name != atoms::COMMA).then_some(name),
            Punctuation(',') if self.current.separators.is_empty() => Some(atoms::COMMA),
            Punctuation('|') if !self.current.separators.contains('|') => Some(atoms::BAR),
            _ => None,
        }
    }
}
