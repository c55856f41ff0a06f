//! The operator table.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::term::{Atom, Dialect};

const DEFAULT_TABLE: &str = include_str!("../../grammar/operators.txt");

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Fixity {
    Prefix,
    Infix,
    Postfix,
}

/// An operator's type, such as `xfy`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Specifier(&'static str);

impl Specifier {
    pub fn named(name: &str) -> Option<Specifier> {
        let names = ["fx", "fy", "xfx", "xfy", "yfx", "xf", "yf"];
        names.into_iter().find(|known| *known == name).map(Specifier)
    }

    pub fn name(self) -> &'static str {
        self.0
    }

    pub fn fixity(self) -> Fixity {
        match self.0 {
            "fx" | "fy" => Fixity::Prefix,
            "xf" | "yf" => Fixity::Postfix,
            _ => Fixity::Infix,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Operator {
    pub priority: u16,
    pub specifier: Specifier,
}

impl Operator {
    /// The highest priority that the left operand may have.
    pub fn left(self) -> u16 {
        self.priority - u16::from(!self.specifier.0.starts_with('y'))
    }

    pub fn right(self) -> u16 {
        self.priority - u16::from(!self.specifier.0.ends_with('y'))
    }
}

/// Copies share their table until one of them changes, so copying and comparing them is cheap.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Operators(Rc<FxHashMap<Atom, [Option<Operator>; 3]>>);

impl Operators {
    pub fn standard(dialect: Dialect) -> Operators {
        let mut operators = Operators::default();
        for (scope, row) in DEFAULT_TABLE.lines().filter_map(|line| line.split_once(' ')) {
            if scope == "all" || scope == "swi" && dialect.has_extra_operators() {
                operators.define_rows(row);
            }
        }
        operators
    }

    pub fn define_rows(&mut self, rows: &str) {
        operator_rows(rows).for_each(|(name, operator)| self.define(name, operator));
    }

    /// Adds or replaces an operator. Priority 0 removes it.
    pub fn define(&mut self, name: Atom, operator: Operator) {
        let slots = Rc::make_mut(&mut self.0).entry(name).or_default();
        slots[operator.specifier.fixity() as usize] = (operator.priority > 0).then_some(operator);
    }

    pub fn get(&self, name: Atom, fixity: Fixity) -> Option<Operator> {
        self.0.get(&name)?[fixity as usize]
    }

    /// The operators that have this name.
    pub fn named(&self, name: Atom) -> impl Iterator<Item = Operator> {
        self.0.get(&name).into_iter().flatten().flatten().copied()
    }

    pub fn is_operator(&self, name: Atom) -> bool {
        self.named(name).next().is_some()
    }

    /// Every operator, highest priority first, then by name.
    pub fn all(&self) -> Vec<(Atom, Operator)> {
        let mut all: Vec<(Atom, Operator)> = (self.0.iter())
            .flat_map(|(&name, slots)| slots.iter().flatten().map(move |&slot| (name, slot)))
            .collect();
        all.sort_by_cached_key(|(name, operator)| (name.text(), operator.specifier.0.len()));
        all.sort_by_cached_key(|(_, operator)| usize::MAX - usize::from(operator.priority));
        all
    }
}

/// The operators on lines such as `700 xfx #= #<`.
pub fn operator_rows(rows: &str) -> impl Iterator<Item = (Atom, Operator)> {
    let read = |row| {
        let mut words = str::split_whitespace(row);
        let operator = Operator {
            priority: words.next()?.parse().ok()?,
            specifier: Specifier::named(words.next()?)?,
        };
        Some(words.map(move |name| (Atom::new(name), operator)))
    };
    rows.lines().filter_map(read).flatten()
}
