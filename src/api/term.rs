//! Terms that outlive the query that made them.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;
use std::str::FromStr;

use super::{Error, Machine, read_whole};
use crate::syntax::{Syntax, WriteOptions, write_term};
use crate::term::{Cell, Heap, Number, Record};

/// An owned Prolog term, of any depth, and perhaps cyclic. Cloning one is cheap.
/// It displays as `writeq/1` would write it.
///
/// ```
/// use tarologic::{Term, Value};
///
/// let stack: Term = "[card(king, hearts),card(4,spades)]".parse()?;
/// let cards = stack.as_list().unwrap();
/// assert_eq!(cards[0].to_string(), "card(king,hearts)");
///
/// let Value::Compound(name, arguments) = cards[1].value() else { panic!() };
/// assert_eq!(name, "card");
/// assert!(matches!(arguments[0].value(), Value::Integer(4)));
/// # Ok::<(), tarologic::Error>(())
/// ```
#[derive(Clone)]
pub struct Term {
    store: Rc<Store>,
    cell: Cell,
}

/// A term and its subterms share one flat heap, so dropping them does not recurse.
struct Store {
    heap: RefCell<Heap>,
    syntax: Syntax,
    options: WriteOptions,
}

/// What a [`Term`] is at its top.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Value {
    /// An unbound variable, and its name. Within one answer or one parsed term, the same
    /// variable has the same name.
    Variable(String),
    /// An atom. The empty list is the atom `[]`.
    Atom(String),
    /// An integer that fits in 64 bits.
    Integer(i64),
    /// A larger integer, in decimal digits.
    BigInteger(String),
    /// A floating-point number.
    Float(f64),
    /// Text in double quotes.
    String(String),
    /// A name and arguments. A list cell has the name `[|]`; see also [`Term::as_list`].
    Compound(String, Vec<Term>),
}

impl Term {
    pub(super) fn from_record(record: &Record, syntax: &Syntax) -> Term {
        let mut heap = Heap::new(syntax.dialect);
        let cell = heap.load(record);
        Term::new(heap, cell, syntax, WriteOptions::quoted())
    }

    fn new(heap: Heap, cell: Cell, syntax: &Syntax, options: WriteOptions) -> Term {
        Term {
            cell,
            store: Rc::new(Store { heap: RefCell::new(heap), syntax: syntax.clone(), options }),
        }
    }

    fn part(&self, cell: Cell) -> Term {
        Term { store: self.store.clone(), cell }
    }

    /// Takes the term apart, one level deep.
    pub fn value(&self) -> Value {
        if self.cell.is_variable() {
            return Value::Variable(self.to_string());
        }
        let heap = self.store.heap.borrow();
        match (heap.functor(self.cell), heap.as_number(self.cell)) {
            (Some(functor), _) if self.cell.is_compound() => {
                let arguments = heap.arguments(self.cell).map(|cell| self.part(cell));
                Value::Compound(functor.name().to_string(), arguments.collect())
            }
            (Some(functor), _) => Value::Atom(functor.name().to_string()),
            (_, Some(Number::Int(value))) => Value::Integer(value),
            (_, Some(Number::Big(value))) => Value::BigInteger(value.to_string()),
            (_, Some(Number::Float(value))) => Value::Float(value),
            (None, None) => Value::String(heap.as_string(self.cell).unwrap_or_default()),
        }
    }

    /// The elements, if the term is a list that ends in `[]`.
    pub fn as_list(&self) -> Option<Vec<Term>> {
        let (items, end) = self.store.heap.borrow().list_items(self.cell);
        (end == Cell::NIL).then(|| items.into_iter().map(|cell| self.part(cell)).collect())
    }
}

/// Reads one term, with or without a full stop, under the default operators.
impl FromStr for Term {
    type Err = Error;

    fn from_str(text: &str) -> Result<Term, Error> {
        thread_local! {
            /// Explaining a syntax error takes a machine, which is too costly to make for each term.
            static READER: RefCell<Machine> = RefCell::default();
        }
        READER.with_borrow_mut(|Machine { engine, .. }| {
            let mut heap = Heap::new(engine.world.syntax.dialect);
            let (cell, variables) = read_whole(engine, text)?.build_named(&mut heap);
            let variable_names =
                variables.into_iter().map(|(name, cell)| (cell, name.to_string())).collect();
            Ok(Term::new(
                heap,
                cell,
                &engine.world.syntax,
                WriteOptions { variable_names, ..WriteOptions::quoted() },
            ))
        })
    }
}

impl fmt::Display for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Store { heap, syntax, options } = &*self.store;
        let text = write_term(&mut heap.borrow_mut(), self.cell, syntax, options);
        formatter.pad(&text)
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
