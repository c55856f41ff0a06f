//! The heap: building terms and taking them apart.
//!
//! Methods that take a term expect it dereferenced, and those that return one dereference it.

use std::ops::Range;
use std::rc::Rc;

use super::cell::Content;
use super::{Atom, Cell, Dialect, Functor, Kind, OccursCheck, Tag};

/// A heap cell that backtracking must restore, and what it held.
#[derive(Clone, Copy)]
pub struct Trailed {
    pub address: usize,
    pub old: Cell,
}

pub struct Heap {
    pub cells: Vec<Cell>,
    pub trail: Vec<Trailed>,
    /// The heap's size at the newest choice point. Only changes below it are trailed.
    pub boundary: usize,
    /// The attributes and new values of attributed variables whose goals have yet to run.
    pub woken: Vec<(Cell, Cell)>,
    /// Whether any attributed variable may exist.
    pub has_attributes: bool,
    pub occurs_check: OccursCheck,
    pub dialect: Dialect,
    /// Scratch space for walks over two terms at once.
    pub(super) pairs: Vec<(Cell, Cell)>,
    _census: Rc<()>,
}

impl Heap {
    pub fn new(dialect: Dialect) -> Heap {
        Heap {
            // No term lives at address 0, so that it can mean "nowhere".
            cells: vec![Cell::NIL],
            trail: Vec::new(),
            boundary: 0,
            woken: Vec::new(),
            has_attributes: false,
            occurs_check: OccursCheck::Off,
            dialect,
            pairs: Vec::new(),
            _census: super::atom::join_census(),
        }
    }

    /// The address of the next cell to be made.
    #[inline(always)]
    pub fn top(&self) -> usize {
        self.cells.len()
    }

    #[inline(always)]
    pub fn deref(&self, cell: Cell) -> Cell {
        deref_in(&self.cells, cell)
    }

    #[inline(always)]
    pub fn new_variable(&mut self) -> Cell {
        let variable = Cell::variable(self.top());
        self.cells.push(variable);
        variable
    }

    #[inline(always)]
    pub fn cons(&mut self, head: Cell, tail: Cell) -> Cell {
        let list = Cell::pointer(Tag::List, self.top());
        self.cells.extend_from_slice(&[head, tail]);
        list
    }

    /// Builds `name(arguments)`, as a list cell if that is what the name says.
    #[inline]
    pub fn compound(&mut self, name: Atom, arguments: &[Cell]) -> Cell {
        if let [head, tail] = *arguments
            && name == self.dialect.list_name()
        {
            return self.cons(head, tail);
        }
        let structure = Cell::pointer(Tag::Structure, self.top());
        self.cells.push(Functor::new(name, arguments.len()).cell());
        self.cells.extend_from_slice(arguments);
        structure
    }

    /// Builds `name(arguments)`, or just the atom if there are none.
    pub fn term(&mut self, name: &str, arguments: &[Cell]) -> Cell {
        match arguments {
            [] => Cell::named(name),
            _ => self.compound(Atom::new(name), arguments),
        }
    }

    /// Builds a compound term whose arguments are all new variables.
    pub fn skeleton(&mut self, functor: Functor) -> Cell {
        let term = if functor == Functor::new(self.dialect.list_name(), 2) {
            Cell::pointer(Tag::List, self.top())
        } else {
            self.cells.push(functor.cell());
            Cell::pointer(Tag::Structure, self.top() - 1)
        };
        let first = self.top();
        self.cells.extend((first..first + functor.arity()).map(Cell::variable));
        term
    }

    /// Builds `Name/Arity`.
    pub fn indicator(&mut self, functor: Functor) -> Cell {
        let parts = [Cell::atom(functor.name()), Cell::count(functor.arity())];
        self.compound(super::atoms::SLASH, &parts)
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = Cell>) -> Cell {
        self.list_with_tail(items, Cell::NIL)
    }

    pub fn list_with_tail(&mut self, items: impl IntoIterator<Item = Cell>, tail: Cell) -> Cell {
        let first = self.top();
        let link = |(index, item)| [item, Cell::pointer(Tag::List, first + 2 * index + 2)];
        self.cells.extend(items.into_iter().enumerate().flat_map(link));
        match self.cells[first..].last_mut() {
            Some(last) => *last = tail,
            None => return tail,
        }
        Cell::pointer(Tag::List, first)
    }

    pub fn codes(&mut self, text: &str) -> Cell {
        match text.is_ascii() {
            true => self.list(text.bytes().map(|code| Cell::count(code.into()))),
            false => self.list(text.chars().map(|character| Cell::count(character as usize))),
        }
    }

    pub fn chars(&mut self, text: &str) -> Cell {
        self.list(text.chars().map(|character| Cell::atom(Atom::from_char(character))))
    }

    /// The header of a structure or a box.
    #[inline(always)]
    pub fn header(&self, term: Cell) -> Functor {
        self.cells[term.address()].as_header()
    }

    #[inline]
    pub fn kind(&self, term: Cell) -> Kind {
        if term.is(Tag::Boxed) {
            return match self.header(term).content() {
                Some(Content::Float) => Kind::Float,
                Some(Content::BigInteger) => Kind::Integer,
                _ => Kind::String,
            };
        } else if term == Cell::NIL && !self.dialect.has_empty_list_as_atom() {
            return Kind::EmptyList;
        }
        // Indexed by tag, because a `match` here would be a jump that is hard to predict.
        use Kind::*;
        [Integer, Atom, Atom, Compound, Compound, Variable, Variable, Atom]
            [term.bits() as usize & 7]
    }

    /// The name and arity of an atom or a compound term.
    #[inline]
    pub fn functor(&self, term: Cell) -> Option<Functor> {
        if term.is(Tag::Structure) {
            Some(self.header(term))
        } else if term.is(Tag::List) {
            Some(Functor::new(self.dialect.list_name(), 2))
        } else {
            term.as_atom().map(|atom| Functor::new(atom, 0))
        }
    }

    /// The addresses of a term's arguments, or of a box's payload.
    #[inline(always)]
    pub fn slots(&self, term: Cell) -> Range<usize> {
        slots_in(&self.cells, term)
    }

    /// The term held at an address.
    #[inline(always)]
    pub fn at(&self, address: usize) -> Cell {
        self.deref(self.cells[address])
    }

    /// An argument of a compound term, counted from 0.
    #[inline]
    pub fn argument(&self, term: Cell, index: usize) -> Cell {
        self.at(term.address() + usize::from(!term.is(Tag::List)) + index)
    }

    /// The arguments of a compound term; none for any other term.
    pub fn arguments(
        &self,
        term: Cell,
    ) -> impl DoubleEndedIterator<Item = Cell> + ExactSizeIterator + '_ {
        let slots = if term.is_compound() { self.slots(term) } else { 0..0 };
        slots.map(|address| self.at(address))
    }

    /// The arguments of `term`, if it is a structure with this name and arity `N`.
    #[inline]
    pub fn unwrap<const N: usize>(&self, term: Cell, name: Atom) -> Option<[Cell; N]> {
        (term.is(Tag::Structure) && self.header(term) == Functor::new(name, N))
            .then(|| std::array::from_fn(|index| self.at(term.address() + 1 + index)))
    }

    #[inline]
    pub fn as_cons(&self, term: Cell) -> Option<(Cell, Cell)> {
        term.is(Tag::List).then(|| (self.at(term.address()), self.at(term.address() + 1)))
    }

    /// A list's length and what ends it: `[]` if it is proper, a list cell if it is cyclic.
    pub fn skip_list(&self, mut list: Cell) -> (usize, Cell) {
        let (mut length, mut landmark, mut next_landmark) = (0, Cell::NONE, 0);
        while list.is(Tag::List) && list != landmark {
            // The landmarks lie ever further apart, so a cycle soon leads back to one.
            if length >= next_landmark {
                (landmark, next_landmark) = (list, 2 * length);
            }
            // Most cells lie end to end, and can then be read without waiting for each other.
            let mut tail = list.address() + 1;
            while self.cells[tail] == Cell::pointer(Tag::List, tail + 1) {
                (tail, length) = (tail + 2, length + 1);
            }
            (list, length) = (self.at(tail), length + 1);
        }
        (length, list)
    }

    /// A list's elements, and what ends it as in [`Heap::skip_list`].
    pub fn list_items(&self, list: Cell) -> (Vec<Cell>, Cell) {
        let (length, end) = self.skip_list(list);
        (self.first_items(list, length).collect(), end)
    }

    /// The first elements of a list that is known to have this many.
    pub fn first_items(&self, mut list: Cell, count: usize) -> impl ExactSizeIterator<Item = Cell> {
        (0..count).map(move |_| {
            let head = self.at(list.address());
            list = self.at(list.address() + 1);
            head
        })
    }

    /// Removes any `Module:` prefixes. The innermost one wins over `module`.
    #[inline(always)]
    pub fn strip_module(&self, module: Atom, term: Cell) -> (Atom, Cell) {
        let has_prefix =
            term.is(Tag::Structure) && self.header(term) == Functor::new(super::atoms::COLON, 2);
        if has_prefix { self.strip_prefixes(module, term) } else { (module, term) }
    }

    fn strip_prefixes(&self, mut module: Atom, mut term: Cell) -> (Atom, Cell) {
        // Bounded, because `X = m:X` never ends.
        for _ in 0..self.top() {
            let Some([prefix, inner]) = self.unwrap(term, super::atoms::COLON) else { break };
            let Some(name) = prefix.as_atom() else { break };
            (module, term) = (name, inner);
        }
        (module, term)
    }
}

/// Follows references within the heap's cells, or a record's.
#[inline(always)]
pub fn deref_in(cells: &[Cell], mut cell: Cell) -> Cell {
    while cell.is_variable() {
        let next = cells[cell.address()];
        if next == cell {
            break;
        }
        cell = next;
    }
    cell
}

/// [`Heap::slots`], within the heap's cells or a record's.
#[inline(always)]
pub fn slots_in(cells: &[Cell], term: Cell) -> Range<usize> {
    if term.is(Tag::List) {
        term.address()..term.address() + 2
    } else if term.has_parts() {
        let first = term.address() + 1;
        first..first + cells[first - 1].as_header().arity()
    } else {
        0..0
    }
}

/// What a term has at its top, or `None` for a variable. `cells` is the heap or a record.
#[inline(always)]
pub fn top_key(cells: &[Cell], term: Cell) -> Option<Cell> {
    let term = deref_in(cells, term);
    if !term.is_pointer() {
        Some(term)
    } else if term.is(Tag::List) {
        Some(Cell::pointer(Tag::List, 0))
    } else if term.is(Tag::Boxed) {
        // Many strings have one header, so its data is mixed with both ends of the box.
        let (start, header) = (term.address(), cells[term.address()]);
        let length = header.as_header().arity();
        let ends =
            cells[start + length.min(1)].short_hash() << 16 | cells[start + length].short_hash();
        Some(Cell::from_bits(header.bits() ^ (ends as i64) << 32))
    } else {
        (!term.is_variable()).then(|| cells[term.address()])
    }
}
