//! Writes terms so that they read back, with the brackets and spaces that SWI-Prolog uses.

mod options;
mod spacing;

use std::borrow::Cow;

pub use options::{Lists, WriteOptions};
use spacing::After;

use super::spelling::{quoted_atom, quoted_with, try_number_text};
use super::{Fixity, Operator, Syntax, is_alphanumeric, starts_variable};
use crate::term::{Atom, Cell, Error, Fallible, Functor, Heap, Kind, atoms};

const ARGUMENT_PRIORITY: u16 = 999;

/// A small term with shared parts can stand for an astronomically long text.
const MAX_REPEATED_PIECES: usize = 40_000_000;
const MAX_TEXT_BYTES: usize = 1 << 29;
/// A caller that limits the depth wants a glance, and is given no more pieces than this.
const GLANCE_PIECES: usize = 100_000;
const PIECES_BETWEEN_CHECKS: usize = 4096;

/// The text of a term, for a message. If it is too long to make, it is cut short with `...`.
pub fn write_term(heap: &mut Heap, term: Cell, syntax: &Syntax, options: &WriteOptions) -> String {
    let most = if options.max_depth == 0 { most_pieces(heap) } else { GLANCE_PIECES };
    match write_pieces(heap, term, syntax, options, most, &mut || Ok(())) {
        (text, Ok(())) => text,
        (text, Err(_)) => text.chars().take(GLANCE_PIECES).collect::<String>() + "...",
    }
}

/// The whole text of a term, or an error. `check` is called now and then, and may end the work.
pub fn try_write_term(
    heap: &mut Heap,
    term: Cell,
    syntax: &Syntax,
    options: &WriteOptions,
    check: &mut dyn FnMut() -> Fallible<()>,
) -> Fallible<String> {
    let (text, outcome) = write_pieces(heap, term, syntax, options, most_pieces(heap), check);
    outcome.map(|()| text)
}

/// Without sharing, no cell of the heap makes more than three pieces.
fn most_pieces(heap: &Heap) -> usize {
    heap.top().saturating_mul(3).saturating_add(MAX_REPEATED_PIECES)
}

/// A cyclic term is written as `@(Skeleton, Equations)`.
fn write_pieces(
    heap: &mut Heap,
    term: Cell,
    syntax: &Syntax,
    options: &WriteOptions,
    most: usize,
    check: &mut dyn FnMut() -> Fallible<()>,
) -> (String, Fallible<()>) {
    let mut term = heap.deref(term);
    if options.max_depth == 0
        && let (skeleton, equations) = heap.unroll_cycles(term)
        && !equations.is_empty()
    {
        let equations: Vec<Cell> = (equations.into_iter())
            .map(|(variable, value)| heap.compound(atoms::EQUALS, &[variable, value]))
            .collect();
        let equations = heap.list(equations);
        term = heap.term("@", &[skeleton, equations]);
    }
    let mut writer = Writer {
        heap,
        syntax,
        options,
        out: String::new(),
        pending: Vec::new(),
        after: After::Token,
        check,
        outcome: Ok(()),
    };
    let place = Place { limit: options.priority, depth: 1, is_operand: options.priority < 999 };
    writer.term(term, place);
    let mut count = 0;
    while writer.outcome.is_ok()
        && let Some(piece) = writer.pending.pop()
    {
        writer.piece(piece);
        count += 1;
        if count + writer.pending.len() > most || writer.out.len() > MAX_TEXT_BYTES {
            return (writer.out, Err(Error::Resource("text_size")));
        }
        if count % PIECES_BETWEEN_CHECKS == 0 && writer.outcome.is_ok() {
            writer.outcome = (writer.check)();
        }
    }
    (writer.out, writer.outcome)
}

#[derive(Clone, Copy)]
struct Place {
    limit: u16,
    depth: usize,
    /// Beside an operator, where an atom that is an operator needs brackets.
    is_operand: bool,
}

/// Something still to be written.
enum Piece {
    Term(Cell, Place),
    /// What follows an element of a list.
    Tail(Cell, usize),
    Infix(Atom),
    Postfix(Atom),
    Punctuation(&'static str),
    Comma,
}

struct Writer<'a> {
    heap: &'a Heap,
    syntax: &'a Syntax,
    options: &'a WriteOptions,
    out: String,
    pending: Vec<Piece>,
    after: After,
    check: &'a mut dyn FnMut() -> Fallible<()>,
    /// An error from `check` ends the writing.
    outcome: Fallible<()>,
}

impl Writer<'_> {
    fn piece(&mut self, piece: Piece) {
        match piece {
            Piece::Term(term, place) => self.term(term, place),
            Piece::Tail(tail, depth) => self.tail(tail, depth),
            Piece::Infix(atoms::COMMA) | Piece::Comma => self.separator(","),
            Piece::Infix(atoms::BAR) => self.separator("|"),
            Piece::Infix(name) => {
                self.after = if self.atom(name) { After::SpacedInfix } else { After::Infix };
            }
            Piece::Postfix(name) => _ = self.atom(name),
            Piece::Punctuation(text) => _ = self.token(text),
        }
    }

    fn separator(&mut self, text: &str) {
        self.token(text);
        if self.options.spaced {
            self.out.push(' ');
        }
    }

    fn atom(&mut self, atom: Atom) -> bool {
        if !self.options.quoted {
            return self.token(atom.text());
        }
        match quoted_atom(atom) {
            Cow::Borrowed(plain) if !self.options.quote_non_ascii || plain.is_ascii() => {
                self.token(plain)
            }
            Cow::Owned(quoted) if !self.options.unicode_escapes => self.token(&quoted),
            _ => self.token(&quoted_with(atom.text(), '\'', self.options.unicode_escapes)),
        }
    }

    fn is_too_deep(&self, depth: usize) -> bool {
        self.options.max_depth != 0 && depth > self.options.max_depth
    }

    fn term(&mut self, term: Cell, place: Place) {
        if self.is_too_deep(place.depth) {
            self.token("...");
        } else if let Some(text) = term.passing_text().filter(|_| !self.options.quoted) {
            // It can be no operator, and asking for its atom would keep it for ever.
            self.token(&text);
        } else if let Some(atom) = term.as_atom() {
            // In SWI-Prolog `.` is an operator, for dicts.
            let is_operator = self.syntax.operators.is_operator(atom)
                || atom == atoms::DOT && self.syntax.dialect.has_extra_operators();
            self.bracket_if(place.is_operand && is_operator);
            self.atom(atom);
        } else if let Some(functor) = self.heap.functor(term) {
            self.compound(term, functor, place);
        } else if let Some(number) = self.heap.as_number(term) {
            match try_number_text(&number, self.check) {
                Ok(text) => _ = self.token(&text),
                Err(error) => self.outcome = Err(error),
            }
        } else if let Some(text) = self.heap.as_string(term) {
            match self.options.quoted {
                true => self.token(&quoted_with(&text, '"', self.options.unicode_escapes)),
                false => self.token(&text),
            };
        } else if let Some(name) = self.options.variable_names.get(&term) {
            self.token(name);
        } else {
            self.token(&format!("_{}", term.address()));
        }
    }

    /// Opens a bracket that closes after whatever is written or scheduled next.
    fn bracket_if(&mut self, condition: bool) {
        if condition {
            self.token("(");
            self.pending.push(Piece::Punctuation(")"));
        }
    }

    fn argument(&mut self, term: Cell, depth: usize) {
        let place = Place { limit: ARGUMENT_PRIORITY, depth, is_operand: false };
        self.pending.push(Piece::Term(term, place));
    }

    fn compound(&mut self, term: Cell, functor: Functor, place: Place) {
        let depth = place.depth + 1;
        let keeps_brackets = self.options.lists == Lists::Brackets
            && !(self.options.ignore_ops && self.syntax.dialect.writes_lists_as_terms());
        if let Some((head, tail)) = self.heap.as_cons(term).filter(|_| keeps_brackets) {
            self.token("[");
            self.pending.extend([Piece::Punctuation("]"), Piece::Tail(tail, depth)]);
            self.argument(head, depth);
        } else if let Some(name) = self.variable_name(term) {
            self.token(&name);
        } else if let Some([inner]) = self.heap.unwrap(term, atoms::CURLY)
            && self.options.brace_terms.unwrap_or(!self.options.ignore_ops)
        {
            self.token("{");
            let place = Place { limit: 1200, depth, is_operand: false };
            self.pending.extend([Piece::Punctuation("}"), Piece::Term(inner, place)]);
        } else if let Some(operator) = self.operator(term) {
            self.bracket_if(operator.priority > place.limit);
            self.operation(term, functor.name(), operator, depth);
        } else {
            match self.options.lists == Lists::Dots && self.heap.as_cons(term).is_some() {
                true => self.token("."),
                false => self.atom(functor.name()),
            };
            self.out.push('(');
            self.pending.push(Piece::Punctuation(")"));
            for (index, argument) in self.heap.arguments(term).enumerate().rev() {
                self.argument(argument, depth);
                self.pending.extend((index > 0).then_some(Piece::Comma));
            }
        }
    }

    fn tail(&mut self, tail: Cell, depth: usize) {
        match self.heap.as_cons(tail) {
            _ if tail == Cell::NIL => {}
            Some(_) if self.is_too_deep(depth + 1) => self.out.push_str("|..."),
            Some((head, rest)) => {
                self.separator(",");
                self.pending.push(Piece::Tail(rest, depth + 1));
                self.argument(head, depth + 1);
            }
            None => {
                self.token("|");
                self.argument(tail, depth);
            }
        }
    }

    fn variable_name(&self, term: Cell) -> Option<String> {
        let [label] =
            self.heap.unwrap(term, atoms::NUMBERED_VARIABLE).filter(|_| self.options.numbervars)?;
        let number = match (label.as_small(), label.as_atom().map(Atom::text)) {
            (Some(number @ 0..), _) => number,
            _ if !self.syntax.dialect.has_named_variable_labels() => return None,
            (Some(negative), _) => return Some(format!("S_{}", -negative)),
            (_, name) => {
                let is_name = |name: &&str| {
                    name.starts_with(starts_variable) && name.chars().all(is_alphanumeric)
                };
                return name.filter(is_name).map(String::from);
            }
        };
        let letter = char::from(b'A' + (number % 26) as u8);
        Some(if number < 26 { letter.into() } else { format!("{letter}{}", number / 26) })
    }

    /// The operator that the term is written with, if any.
    fn operator(&self, term: Cell) -> Option<Operator> {
        let functor = self.heap.functor(term).filter(|_| !self.options.ignore_ops)?;
        let get = |fixity| self.syntax.operators.get(functor.name(), fixity);
        match functor.arity() {
            _ if self.heap.as_cons(term).is_some() || self.variable_name(term).is_some() => None,
            1 => get(Fixity::Prefix).or(get(Fixity::Postfix)),
            2 => get(Fixity::Infix),
            _ => None,
        }
    }

    fn operation(&mut self, term: Cell, name: Atom, operator: Operator, depth: usize) {
        let operand = |term, limit| Piece::Term(term, Place { limit, depth, is_operand: true });
        let first = self.heap.argument(term, 0);
        match operator.specifier.fixity() {
            Fixity::Prefix => {
                self.atom(name);
                self.after = After::Prefix(name);
                let is_ambiguous = name == atoms::MINUS && self.would_read_as_number(first);
                self.bracket_if(is_ambiguous);
                self.pending
                    .push(operand(first, if is_ambiguous { 1200 } else { operator.right() }));
                return;
            }
            Fixity::Infix => {
                let second = operand(self.heap.argument(term, 1), operator.right());
                self.pending.extend([second, Piece::Infix(name)]);
            }
            Fixity::Postfix => self.pending.push(Piece::Postfix(name)),
        }
        // In `(fy 1)yf` the priorities allow no brackets, but the reader would group to the right.
        let captures = self.operator(first).is_some_and(|inner| {
            inner.specifier.fixity() != Fixity::Postfix && inner.right() >= operator.priority
        });
        self.pending.push(operand(first, if captures { 0 } else { operator.left() }));
    }

    /// Whether the standard needs brackets around this operand of a minus sign.
    fn would_read_as_number(&self, operand: Cell) -> bool {
        let is_unsigned = || {
            self.heap.as_number(operand).is_some_and(|number| number.to_float().is_sign_positive())
        };
        self.syntax.dialect.joins_minus_across_layout()
            && match self.heap.kind(operand) {
                Kind::Compound => self
                    .operator(operand)
                    .is_some_and(|inner| inner.specifier.fixity() != Fixity::Prefix),
                _ => is_unsigned(),
            }
    }
}
