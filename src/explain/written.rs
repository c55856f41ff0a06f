//! A term as the user wrote it, with its place in the text.

use std::rc::Rc;

use super::diagnostic::{Place, brief};
use crate::machine::{Machine, Source, SourceFile};
use crate::syntax::{Ending, NodeId, Shape, Span, Syntax, Tree, read_term};
use crate::term::{Atom, Functor, atoms};

/// A clause or a query that has been read.
pub struct Parsed {
    pub file: Rc<SourceFile>,
    pub tree: Tree,
}

/// One subterm of a clause or a query.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub file: &'a Rc<SourceFile>,
    pub tree: &'a Tree,
    pub id: NodeId,
}

impl Parsed {
    pub fn read(file: &Rc<SourceFile>, offset: usize, syntax: &Syntax) -> Option<Parsed> {
        let tree = read_term(&file.text, offset, syntax, Ending::Optional)?.result.ok()?;
        Some(Parsed { file: file.clone(), tree })
    }

    /// Reads a consulted clause again. It may fail if the operators have changed since.
    pub fn at(machine: &Machine, source: Source) -> Option<Parsed> {
        Parsed::read(
            machine.files.get(source.file as usize)?,
            source.offset as usize,
            &machine.syntax,
        )
    }

    pub fn root(&self) -> Written<'_> {
        Written { file: &self.file, tree: &self.tree, id: self.tree.root() }
    }
}

/// Text that was typed. It has no name, so messages give no file for it.
pub fn typed(text: &str) -> Rc<SourceFile> {
    Rc::new(SourceFile { name: String::new(), path: None, text: text.into() })
}

/// The clause at a source, or just its start if it cannot be read again.
pub fn place_of(machine: &Machine, source: Source) -> Option<Place> {
    let offset = source.offset as usize;
    let start = Place::new(
        machine.files.get(source.file as usize)?,
        Span { start: offset, end: offset + 1 },
    );
    Some(
        Parsed::at(machine, source)
            .map_or(start, |clause| clause.root().head().unwrap_or(clause.root()).place()),
    )
}

impl<'a> Written<'a> {
    pub fn with(self, id: NodeId) -> Written<'a> {
        Written { id, ..self }
    }

    pub fn shape(self) -> &'a Shape {
        &self.tree.nodes[self.id].shape
    }

    pub fn span(self) -> Span {
        self.tree.nodes[self.id].span
    }

    pub fn place(self) -> Place {
        Place::new(self.file, self.span())
    }

    pub fn text(self) -> &'a str {
        self.span().of(&self.file.text)
    }

    pub fn brief(self) -> String {
        brief(self.text())
    }

    pub fn functor(self) -> Option<Functor> {
        match self.shape() {
            Shape::Atom(name) => Some(Functor::new(*name, 0)),
            Shape::Compound(name, arguments) => Some(Functor::new(*name, arguments.len())),
            _ => None,
        }
    }

    /// The name and arity, in a form to match on. Other terms give `("", 0)`.
    pub fn key(self) -> (&'static str, usize) {
        self.functor().map_or(("", 0), |functor| (functor.name().text(), functor.arity()))
    }

    pub fn variable(self) -> Option<usize> {
        match self.shape() {
            Shape::Variable(index) => Some(*index),
            _ => None,
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self.shape(), Shape::Number(_))
    }

    pub fn is_list_cell(self) -> bool {
        matches!(self.key(), ("[|]" | ".", 2))
    }

    pub fn contains(self, other: Written) -> bool {
        self.span().start <= other.span().start && other.span().end <= self.span().end
    }

    pub fn argument(self, index: usize) -> Written<'a> {
        self.with(self.tree.arguments(self.id)[index])
    }

    pub fn arguments(self) -> impl DoubleEndedIterator<Item = Written<'a>> + ExactSizeIterator {
        self.tree.arguments(self.id).iter().map(move |&id| self.with(id))
    }

    pub fn unwrap<const N: usize>(self, name: Atom) -> Option<[Written<'a>; N]> {
        (self.functor() == Some(Functor::new(name, N)))
            .then(|| std::array::from_fn(|index| self.argument(index)))
    }

    /// This term and all inside it, from left to right.
    pub fn subterms(self) -> impl Iterator<Item = Written<'a>> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            pending.pop().inspect(|term| pending.extend(term.arguments().rev()))
        })
    }

    /// Every occurrence of a variable.
    pub fn variables(self) -> impl Iterator<Item = Written<'a>> {
        self.subterms().filter(|term| term.variable().is_some())
    }

    pub fn mentions(self, variable: Written) -> bool {
        self.variables().any(|other| other.variable() == variable.variable())
    }

    /// The items of a list or a comma sequence, or else the term alone.
    pub fn items(self) -> Vec<Written<'a>> {
        let (mut items, mut pending) = (Vec::new(), vec![self]);
        while let Some(term) = pending.pop() {
            if term.is_list_cell() || term.key() == (",", 2) {
                pending.extend(term.arguments().rev());
            } else if term.key() != ("[]", 0) {
                items.push(term);
            }
        }
        items
    }

    pub fn without_module(mut self) -> Written<'a> {
        while let Some([module, inner]) = self.unwrap(atoms::COLON)
            && matches!(module.shape(), Shape::Atom(_))
        {
            self = inner;
        }
        self
    }

    /// The goal of `:- Goal` or `?- Goal`.
    pub fn directive(self) -> Option<Written<'a>> {
        matches!(self.key(), (":-" | "?-", 1)).then(|| self.argument(0))
    }

    pub fn is_grammar_rule(self) -> bool {
        self.key() == ("-->", 2)
    }

    pub fn is_rule(self) -> bool {
        matches!(self.key(), (":-" | "-->" | "=>", 2))
    }

    /// A directive has none.
    pub fn head(self) -> Option<Written<'a>> {
        let head = match self.key() {
            (":-" | "?-", 1) => return None,
            (":-", 2) => self.argument(0),
            // A guard or a push-back list may follow the head.
            ("-->" | "=>", 2) => {
                self.argument(0).unwrap(atoms::COMMA).map_or(self.argument(0), |[head, _]| head)
            }
            _ => self,
        };
        Some(head.without_module())
    }

    /// A fact has none.
    pub fn body(self) -> Option<Written<'a>> {
        if self.is_rule() { Some(self.argument(1)) } else { self.directive() }
    }

    /// The predicate that a clause belongs to.
    pub fn predicate(self) -> Option<Functor> {
        let functor = self.head()?.functor()?;
        Some(Functor::new(
            functor.name(),
            functor.arity() + if self.is_grammar_rule() { 2 } else { 0 },
        ))
    }
}
