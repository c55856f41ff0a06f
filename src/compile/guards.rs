//! What can be told about a clause from the arguments of a call, before the clause is tried.
//!
//! Much Prolog is a series of clauses that each start with a test and a cut. Where that outcome can
//! be foreseen, the selection code needs no choice point.

use rustc_hash::FxHashSet;

use super::{Comparison, Kinds, Register};
use crate::term::{Cell, Functor, Tag, atoms, deref_in, slots_in};

/// A test of arguments with which a clause's body starts.
#[derive(Clone, Copy)]
pub enum Guard {
    Kind(Kinds, Register),
    Compare(Comparison, Register, Register),
    CompareConstant(Comparison, Register, i64),
}

/// When a clause is sure to reach a cut, given that its guard holds and that the key of its
/// first argument, if it has one, is known to match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Commits {
    Always,
    /// If this argument is a plain variable, as the result in `d(U+V, X, DU+DV) :- !, ...` is.
    IfFree(Register),
    Unknown,
}

/// The name of a term in a stored rule.
fn header(rule: &[Cell], term: Cell) -> Option<Functor> {
    term.is(Tag::Structure).then(|| rule[term.address()].as_header())
}

fn parts(rule: &[Cell], term: Cell) -> Vec<Cell> {
    slots_in(rule, term).map(|slot| deref_in(rule, rule[slot])).collect()
}

/// The first goal of a body, and the rest.
fn split(rule: &[Cell], body: Cell) -> (Cell, Cell) {
    match header(rule, body) == Some(Functor::new(atoms::COMMA, 2)) {
        true => (rule[body.address() + 1], rule[body.address() + 2]),
        false => (body, Cell::NONE),
    }
}

/// The arguments of a stored rule, once the unifications that start its body have given values to
/// those that are variables. A grammar's words are such goals, and so is the head of a `=>` rule.
pub fn foresee_arguments(rule: &[Cell]) -> Vec<Cell> {
    let (mut arguments, mut body) = (parts(rule, rule[2]), rule[3]);
    while let (goal, rest) = split(rule, body)
        && header(rule, goal)
            .is_some_and(|name| matches!(name.name().text(), "=" | "subsumes_term"))
        && let [left, right] = parts(rule, goal)[..]
    {
        let pairs = match header(rule, left).is_some_and(|name| header(rule, right) == Some(name)) {
            true => parts(rule, right).into_iter().zip(parts(rule, left)).collect(),
            false => vec![if left.is_variable() { (left, right) } else { (right, left) }],
        };
        let gives_value =
            |(variable, value): &(Cell, Cell)| variable.is_variable() && !value.is_variable();
        for (variable, value) in pairs.into_iter().filter(gives_value) {
            arguments.iter_mut().filter(|held| **held == variable).for_each(|held| *held = value);
        }
        body = rest;
    }
    arguments
}

/// Reads a stored rule, whose cells start with its root, the header of `:-`, its head and its body.
pub fn foresee(rule: &[Cell]) -> (Option<Guard>, Commits) {
    let arguments = parts(rule, rule[2]);
    let (first, rest) = split(rule, rule[3]);
    let guard =
        header(rule, first).and_then(|test| read_guard(test, &parts(rule, first), &arguments));
    if (if guard.is_some() { split(rule, rest).0 } else { first }) != Cell::atom(atoms::CUT) {
        return (guard, Commits::Unknown);
    }
    let mut seen = FxHashSet::default();
    let mut is_new = |term: &Cell| term.is_variable() && seen.insert(*term);
    let mut commits = Commits::Always;
    for (argument, position) in arguments.iter().zip(0..) {
        if position == 0 && !argument.is_variable() {
            if !parts(rule, *argument).iter().all(&mut is_new) {
                return (guard, Commits::Unknown);
            }
        } else if !is_new(argument) {
            let is_only = commits == Commits::Always;
            commits = if is_only { Commits::IfFree(position) } else { Commits::Unknown };
        }
    }
    (guard, commits)
}

fn read_guard(test: Functor, operands: &[Cell], arguments: &[Cell]) -> Option<Guard> {
    let position = |term: Cell| {
        let found = arguments.iter().position(|&argument| argument == term && term.is_variable());
        found.map(|position| position as Register)
    };
    let name = test.name().text();
    Some(match *operands {
        // The other tests belong to the standard, so a program cannot replace them.
        [term] if name != "string" => Guard::Kind(Kinds::named(name)?, position(term)?),
        [left, right] if let Some(value) = right.as_small() => {
            Guard::CompareConstant(Comparison::named(name)?, position(left)?, value)
        }
        [left, right] => {
            Guard::Compare(Comparison::named(name)?, position(left)?, position(right)?)
        }
        _ => return None,
    })
}
