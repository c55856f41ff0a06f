//! A term as the user wrote it, with its place in the text.

use std::rc::Rc;

use super::{Place, SourceFile, brief, column};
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

    /// Reads a consulted clause again, with the operators and flags that it was first read with.
    pub fn again(file: &Rc<SourceFile>, offset: usize) -> Option<Parsed> {
        Parsed::read(file, offset, &file.reading_at(offset)?.syntax)
    }

    pub fn root(&self) -> Written<'_> {
        Written { file: &self.file, tree: &self.tree, id: self.tree.root() }
    }
}

impl<'a> Written<'a> {
    pub fn with(self, id: NodeId) -> Written<'a> {
        Written { id, ..self }
    }

    /// The whole clause or query.
    pub fn root(self) -> Written<'a> {
        self.with(self.tree.root())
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

    /// How often a variable appears in its clause. Other terms give 0.
    pub fn uses(self) -> usize {
        self.variable().map_or(0, |index| self.tree.variables[index].1)
    }

    /// The module that was being loaded when it was read.
    pub fn module(self) -> Atom {
        self.file.reading_at(self.span().start).map_or(atoms::USER, |reading| reading.module)
    }

    /// The module that a prefix gives it, as in `lists:append(X, Y, Z)`, or else `outer`.
    pub fn module_within(self, outer: Atom) -> Atom {
        let prefix = |parent: Written| match parent.unwrap(atoms::COLON) {
            Some([module, inner]) if inner.id == self.id && module.is_atom() => module.functor(),
            _ => None,
        };
        // A parent comes straight after its last argument.
        let parent = (self.id < self.tree.root()).then(|| self.with(self.id + 1));
        parent.and_then(prefix).map_or(outer, Functor::name)
    }

    /// Where the name of an atom or a compound term is written, with any quotes.
    pub fn name(self) -> Place {
        let (span, text) = (self.span(), &self.file.text);
        let end = match self.arguments().next() {
            _ if self.is_infix() => return self.operator(),
            None => span.end,
            Some(only) if only.span().start == span.start || self.text().starts_with('(') => {
                let name =
                    text[only.span().end..span.end].trim_start_matches([')', ' ', '\t', '\n']);
                return Place::new(self.file, Span { start: span.end - name.len(), ..span });
            }
            Some(first) => {
                let name =
                    text[span.start..first.span().start].split('%').next().unwrap_or_default();
                span.start + name.trim_end_matches(['(', ' ', '\t', '\n']).len()
            }
        };
        Place::new(self.file, Span { end, ..span })
    }

    /// The predicate that `Name/Arity` or `Name//Arity` stands for.
    pub fn indicated(self) -> Option<Functor> {
        let (slash @ ("/" | "//"), 2) = self.key() else { return None };
        let name = Some(self.argument(0).without_module()).filter(|name| name.is_atom())?;
        let arity = usize::from(self.argument(1).text().parse::<u8>().ok()?);
        Some(Functor::new(name.functor()?.name(), arity + 2 * (slash.len() - 1)))
    }

    pub fn is_same_variable(self, other: Written) -> bool {
        self.variable().is_some() && self.variable() == other.variable()
    }

    /// Whether a variable's first appearance in its clause is inside this term.
    pub fn introduces(self, variable: Written) -> bool {
        let first = self.root().variables().find(|other| other.is_same_variable(variable));
        first.is_some_and(|first| self.contains(first))
    }

    pub fn is_atom(self) -> bool {
        matches!(self.shape(), Shape::Atom(_))
    }

    pub fn is_operation(self) -> bool {
        matches!(self.key(), ("+" | "-" | "*" | "/" | "//" | "mod", 2))
    }

    /// Whether its name is written between its two arguments.
    pub fn is_infix(self) -> bool {
        let before = || {
            &self.file.text[self.span().start..self.argument(0).span().start.max(self.span().start)]
        };
        self.key().1 == 2 && before().trim_start_matches(['(', '[', ' ', '\t', '\n']).is_empty()
    }

    /// The operator of an infix term.
    pub fn operator(self) -> Place {
        self.argument(0).operator_before(self.argument(1))
    }

    /// The operator between this operand and the next, without layout and brackets.
    pub fn operator_before(self, right: Written) -> Place {
        let gap = Span { start: self.span().end, end: right.span().start };
        let is_padding = |mark: char| mark == ')' || mark.is_whitespace();
        let inside = gap.of(&self.file.text).trim_start_matches(is_padding);
        let word = inside.split([' ', '\n', '\t', '%', '(']).next().unwrap_or_default();
        let start = gap.end - inside.len();
        Place::new(self.file, Span { start, end: start + word.len() })
    }

    /// The column in which it starts.
    pub fn column(self) -> usize {
        column(&self.file.text, self.span().start)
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
            && module.is_atom()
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
        let added = if self.is_grammar_rule() { 2 } else { 0 };
        Some(Functor::new(functor.name(), functor.arity() + added))
    }
}
