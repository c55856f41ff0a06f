//! The goals that a body calls, also through control constructs and meta-predicates.

use crate::load::called_arguments;
use crate::source::Written;
use crate::syntax::Shape;
use crate::term::{Atom, Functor};
use crate::world::{Called, Machine};

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub term: Written<'a>,
    /// Where its name is looked up.
    pub module: Atom,
    /// With the arguments that a grammar rule or a meta-predicate adds.
    pub functor: Functor,
    /// It is an argument of another goal, such as `catch/3`.
    pub is_nested: bool,
    /// Nothing is left to do in the clause after it.
    pub is_last: bool,
}

/// The goals of a clause or a directive, in order.
pub fn of_clause<'a>(machine: &Machine, clause: Written<'a>) -> Vec<Call<'a>> {
    let role = if clause.is_grammar_rule() { Called::Grammar } else { Called::Goal(0) };
    clause.body().map_or(Vec::new(), |body| walk(machine, body, role))
}

pub fn of_body<'a>(machine: &Machine, body: Written<'a>) -> Vec<Call<'a>> {
    walk(machine, body, Called::Goal(0))
}

fn walk<'a>(machine: &Machine, body: Written<'a>, role: Called) -> Vec<Call<'a>> {
    let mut calls = Vec::new();
    let mut pending = vec![(body, role, body.module(), false, true)];
    while let Some((term, role, module, is_nested, is_last)) = pending.pop() {
        let mut part = |index, role, is_last| {
            pending.push((term.argument(index), role, module, is_nested, is_last))
        };
        match (term.key(), role) {
            ((name @ ("," | ";" | "|" | "->" | "*->"), 2), Called::Goal(0) | Called::Grammar) => {
                part(1, role, is_last);
                part(0, role, is_last && matches!(name, ";" | "|"));
            }
            (("\\+", 1), Called::Goal(0) | Called::Grammar) => part(0, role, false),
            ((":", 2), _) if let Shape::Atom(inner) = term.argument(0).shape() => {
                pending.push((term.argument(1), role, *inner, is_nested, is_last));
            }
            // What a goal means depends on its module, which is not known yet.
            ((":", 2), _) if term.argument(0).variable().is_some() => {}
            (("{}", 1), Called::Grammar) => part(0, Called::Goal(0), false),
            (("[]" | "{}" | "!", 0) | ("[|]" | ".", 2), Called::Grammar) => {}
            ((">>", 2), Called::Goal(extra)) => {
                part(1, Called::Goal(extra.saturating_sub(parameter_count(term))), false);
            }
            _ => {
                let Some(written) = term.functor() else { continue };
                let extra = if let Called::Goal(extra) = role { extra } else { 2 };
                let functor = Functor::new(written.name(), written.arity() + extra);
                calls.push(Call { term, module, functor, is_nested, is_last });
                for (index, role) in called_arguments(machine, module, functor).into_iter().rev() {
                    if index < written.arity() {
                        pending.push((term.argument(index), role, module, true, false));
                    }
                }
            }
        }
    }
    calls
}

/// Of `Parameters>>Body` or `Free/Parameters>>Body`.
fn parameter_count(lambda: Written) -> usize {
    let left = lambda.argument(0);
    let list = if left.key() == ("/", 2) { left.argument(1) } else { left };
    let cells =
        std::iter::successors(Some(list), |cell| cell.is_list_cell().then(|| cell.argument(1)));
    cells.count() - 1
}

impl<'a> Call<'a> {
    pub fn key(self) -> (&'static str, usize) {
        (self.functor.name().text(), self.functor.arity())
    }

    /// Whether every argument is written out.
    pub fn is_whole(self) -> bool {
        self.term.functor() == Some(self.functor)
    }

    pub fn computes_with(self, variable: Written) -> bool {
        self.expressions().iter().any(|expression| expression.mentions(variable))
    }

    /// The arguments that it evaluates as arithmetic.
    pub fn expressions(self) -> Vec<Written<'a>> {
        match self.term.key() {
            _ if !self.is_whole() => Vec::new(),
            ("is", 2) => vec![self.term.argument(1)],
            ("<" | ">" | "=<" | ">=" | "=:=" | "=\\=", 2) => self.term.arguments().collect(),
            _ => Vec::new(),
        }
    }
}
