//! The standard order of terms.

use std::cmp::Ordering;

use super::cycles::Revisits;
use super::{Cell, Heap, Kind, Tag};

impl Heap {
    /// Compares two terms, which need not be dereferenced.
    #[inline]
    pub fn compare(&mut self, left: Cell, right: Cell) -> Ordering {
        let (left, right) = (self.deref(left), self.deref(right));
        match self.compare_tops(left, right) {
            Ordering::Equal if left != right && left.is_compound() => {
                self.compare_arguments(left, right)
            }
            order => order,
        }
    }

    /// `==/2`, which need not look at the text of atoms.
    #[inline]
    pub fn identical(&mut self, left: Cell, right: Cell) -> bool {
        let (left, right) = (self.deref(left), self.deref(right));
        left == right
            || left.tag() == right.tag()
                && matches!(left.tag(), Tag::Boxed | Tag::List | Tag::Structure)
                && self.compare(left, right).is_eq()
    }

    #[inline(never)]
    fn compare_arguments(&mut self, mut left: Cell, mut right: Cell) -> Ordering {
        let mut revisits = Revisits::new(self);
        self.pairs.clear();
        loop {
            let mut first = None;
            if left != right
                && left.is_compound()
                && !revisits.is_repeat(left, right, self.slots(left).len())
            {
                for (left, right) in self.slots(left).zip(self.slots(right)).rev() {
                    if self.cells[left] != self.cells[right] {
                        self.pairs.extend(first.replace((self.cells[left], self.cells[right])));
                    }
                }
            }
            let Some(pair) = first.or_else(|| self.pairs.pop()) else { return Ordering::Equal };
            (left, right) = (self.deref(pair.0), self.deref(pair.1));
            let order = self.compare_tops(left, right);
            if order.is_ne() {
                return order;
            }
        }
    }

    /// Compares everything but the arguments of compound terms.
    #[inline(always)]
    fn compare_tops(&self, left: Cell, right: Cell) -> Ordering {
        let both = |tag| left.is(tag) && right.is(tag);
        if left == right || both(Tag::Int) || left.is_variable() && right.is_variable() {
            left.bits().cmp(&right.bits())
        } else if both(Tag::Atom) && left != Cell::NIL && right != Cell::NIL {
            left.compare_names(right)
        } else if both(Tag::List) || both(Tag::Structure) && self.header(left) == self.header(right)
        {
            Ordering::Equal
        } else {
            self.compare_unlike(left, right)
        }
    }

    fn compare_unlike(&self, left: Cell, right: Cell) -> Ordering {
        let rank = |term| match self.kind(term) {
            Kind::Variable => 0,
            Kind::Float if self.dialect.orders_floats_first() => 1,
            Kind::Integer | Kind::Float => 2,
            Kind::String => 3,
            Kind::EmptyList => 4,
            Kind::Atom => 5,
            Kind::Compound => 6,
        };
        rank(left).cmp(&rank(right)).then_with(|| match self.kind(left) {
            Kind::Integer | Kind::Float => {
                self.compare_big(left, right).unwrap_or_else(|| self.compare_numbers(left, right))
            }
            Kind::String => self.compare_strings(left, right),
            _ => {
                let key = |term| self.functor(term).map(|top| (top.arity(), top.name().text()));
                key(left).cmp(&key(right))
            }
        })
    }

    /// By value, with not-a-number first and a float before an equal integer.
    fn compare_numbers(&self, left: Cell, right: Cell) -> Ordering {
        let (Some(left), Some(right)) = (self.as_number(left), self.as_number(right)) else {
            return Ordering::Equal;
        };
        let (left_float, right_float) = (left.to_float(), right.to_float());
        (right_float.is_nan().cmp(&left_float.is_nan()))
            .then(left_float.partial_cmp(&right_float).unwrap_or(Ordering::Equal))
            .then(right.is_float().cmp(&left.is_float()))
            .then(right_float.is_sign_negative().cmp(&left_float.is_sign_negative()))
            .then_with(|| left.compare(&right).unwrap_or(Ordering::Equal))
    }
}
