//! The goals that a body calls, also through control constructs and meta-predicates.

use super::written::Written;

use crate::term::Functor;

#[derive(Clone, Copy)]
pub struct Goal<'a> {
    pub term: Written<'a>,
    /// With the arguments that a grammar rule or a meta-predicate adds.
    pub functor: Functor,
    /// It is an argument of another goal, such as `catch/3`.
    pub is_nested: bool,
    /// Nothing is left to do in the clause after it.
    pub is_last: bool,
}

#[derive(Clone, Copy)]
enum Role {
    /// A goal that gets this many more arguments.
    Called(usize),
    Grammar,
}

/// The arguments of a library predicate that it calls.
fn called_arguments(name: &str, arity: usize) -> Vec<(usize, Role)> {
    let goals = |positions: &[usize]| positions.iter().map(|&at| (at, Role::Called(0))).collect();
    match (name, arity) {
        ("once" | "ignore" | "not" | "time" | "assertion" | "why" | "initialization", 1) => {
            goals(&[0])
        }
        ("initialization", 2) | ("call_with_depth_limit", 3) | ("call_nth", 2) => goals(&[0]),
        ("forall" | "foreach" | "call_cleanup", 2) => goals(&[0, 1]),
        ("findall", 3 | 4) | ("bagof" | "setof" | "aggregate_all" | "aggregate", 3) => goals(&[1]),
        ("^" | "freeze" | "when" | "with_output_to" | "limit" | "call_with_time_limit", 2) => {
            goals(&[1])
        }
        ("catch", 3) => goals(&[0, 2]),
        ("setup_call_cleanup", 3) => goals(&[0, 1, 2]),
        ("call", 1..) | ("maplist", 2..) | ("foldl", 4..) => vec![(0, Role::Called(arity - 1))],
        ("include" | "exclude", 3) | ("partition", 4) => vec![(0, Role::Called(1))],
        ("convlist" | "map_list_to_pairs", 3) => vec![(0, Role::Called(2))],
        ("predsort", 3) => vec![(0, Role::Called(3))],
        ("phrase", 2 | 3) => vec![(0, Role::Grammar)],
        _ => Vec::new(),
    }
}

/// The goals of a clause or a directive, in order.
pub fn of_clause(clause: Written<'_>) -> Vec<Goal<'_>> {
    let role = if clause.is_grammar_rule() { Role::Grammar } else { Role::Called(0) };
    clause.body().map_or(Vec::new(), |body| walk(body, role))
}

pub fn of_body(body: Written<'_>) -> Vec<Goal<'_>> {
    walk(body, Role::Called(0))
}

fn walk(body: Written<'_>, role: Role) -> Vec<Goal<'_>> {
    let mut goals = Vec::new();
    let mut pending = vec![(body, role, false, true)];
    while let Some((term, role, is_nested, is_last)) = pending.pop() {
        let mut part =
            |index, role, is_last| pending.push((term.argument(index), role, is_nested, is_last));
        match (term.key(), role) {
            ((name @ ("," | ";" | "|" | "->" | "*->"), 2), Role::Called(0) | Role::Grammar) => {
                part(1, role, is_last);
                part(0, role, is_last && matches!(name, ";" | "|"));
            }
            (("\\+", 1), Role::Called(0) | Role::Grammar) => part(0, role, false),
            ((":", 2), _) if term.argument(0).is_atom() => part(1, role, is_last),
            // What a goal means depends on its module, which is not known yet.
            ((":", 2), _) if term.argument(0).variable().is_some() => {}
            (("{}", 1), Role::Grammar) => part(0, Role::Called(0), false),
            (("[]" | "{}" | "!", 0) | ("[|]" | ".", 2), Role::Grammar) => {}
            ((">>", 2), Role::Called(extra)) => {
                part(1, Role::Called(extra.saturating_sub(parameter_count(term))), false);
            }
            _ => {
                let Some(written) = term.functor() else { continue };
                let extra = if let Role::Called(extra) = role { extra } else { 2 };
                let functor = Functor::new(written.name(), written.arity() + extra);
                goals.push(Goal { term, functor, is_nested, is_last });
                let called = called_arguments(functor.name().text(), functor.arity());
                for (index, role) in
                    called.into_iter().rev().filter(|called| called.0 < written.arity())
                {
                    pending.push((term.argument(index), role, true, false));
                }
            }
        }
    }
    goals
}

/// Of `Parameters>>Body` or `Free/Parameters>>Body`.
fn parameter_count(lambda: Written) -> usize {
    let left = lambda.argument(0);
    let list = if left.key() == ("/", 2) { left.argument(1) } else { left };
    let cells =
        std::iter::successors(Some(list), |cell| cell.is_list_cell().then(|| cell.argument(1)));
    cells.count() - 1
}

impl<'a> Goal<'a> {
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
