//! Lets the comparisons of `library(clpfd)` run as plain arithmetic when their values are known.
//!
//! `X #= Y + 1` becomes `( integer(Y) -> X is Y + 1 ; X #= Y + 1 )`. Courses use `#=` in place of
//! `is`, and a call would take many times as long.

use rustc_hash::FxHashSet;

use crate::compile::{Action, Comparison, Goal, Kinds, Test};
use crate::term::{Cell, Heap, Kind};

/// A deeper expression is left to the library.
const MAX_DEPTH: usize = 16;

/// Rewrites the constraints in the body of a clause.
pub fn add_shortcuts(heap: &mut Heap, head: Cell, goals: Vec<Goal>) -> Vec<Goal> {
    if !has_constraint(heap, &goals) {
        return goals;
    }
    Rewriter { seen: heap.variables(head).into_iter().collect(), heap }.sequence(goals)
}

/// The comparison and the two sides of a goal that calls one of the library's constraints.
fn as_constraint(heap: &Heap, goal: &Goal) -> Option<(&'static str, Cell, Cell)> {
    // Only a program's call to the library keeps its frame.
    let Action::Call { keeps_frame: true, arguments, .. } = &goal.action else { return None };
    let &[left, right] = &arguments[..] else { return None };
    let comparison = match heap.functor(heap.at(goal.slot))?.name().text() {
        "#=" => "=:=",
        "#\\=" => "=\\=",
        "#<" => "<",
        "#>" => ">",
        "#=<" => "=<",
        "#>=" => ">=",
        _ => return None,
    };
    Some((comparison, left, right))
}

fn has_constraint(heap: &Heap, goals: &[Goal]) -> bool {
    goals.iter().any(|goal| match &goal.action {
        Action::Either(first, second) | Action::Choose { then: first, otherwise: second, .. } => {
            has_constraint(heap, first) || has_constraint(heap, second)
        }
        _ => as_constraint(heap, goal).is_some(),
    })
}

/// Neighbouring constraints as arithmetic, and the tests under which the two mean the same.
#[derive(Default)]
struct Shortcut {
    tests: Vec<Test>,
    actions: Vec<Goal>,
    /// The variables that are integers once the tests and the actions have run.
    integers: Vec<Cell>,
}

struct Rewriter<'a> {
    heap: &'a mut Heap,
    /// The variables met so far. Any other is still unbound.
    seen: FxHashSet<Cell>,
}

impl Rewriter<'_> {
    fn sequence(&mut self, goals: Vec<Goal>) -> Vec<Goal> {
        let (mut rest, mut done) = (goals.into_iter().peekable(), Vec::new());
        while let Some(mut goal) = rest.next() {
            let slot = goal.slot;
            if let Some(mut shortcut) = self.shortcut(&goal, &[]) {
                let mut otherwise = vec![goal];
                while let Some(more) =
                    rest.peek().and_then(|next| self.shortcut(next, &shortcut.integers))
                    && more.tests.is_empty()
                {
                    shortcut.actions.extend(more.actions);
                    shortcut.integers = more.integers;
                    otherwise.extend(rest.next());
                }
                goal = choose(shortcut.tests, shortcut.actions, otherwise, slot);
            } else if let Action::Mark(mark) = goal.action
                && let Some(Goal { action: Action::Either(first, second), .. }) = rest.peek_mut()
                && let Some(goals) = self.conditional(mark, first, second)
            {
                rest.next();
                done.extend(goals);
                continue;
            } else if let Action::Either(first, second)
            | Action::Choose { then: first, otherwise: second, .. } = &mut goal.action
            {
                *first = self.sequence(std::mem::take(first));
                *second = self.sequence(std::mem::take(second));
            }
            goal.each_term(&mut |term| self.seen.extend(self.heap.variables(term)));
            done.push(goal);
        }
        done
    }

    /// Spares `( Constraint -> Then ; Else )` its choice point, by first working out a flag.
    fn conditional(
        &mut self,
        mark: Cell,
        first: &mut Vec<Goal>,
        second: &mut Vec<Goal>,
    ) -> Option<[Goal; 2]> {
        let [condition, Goal { action: Action::Cut(own), .. }, ..] = &first[..] else {
            return None;
        };
        let (comparison, left, right) =
            as_constraint(self.heap, condition).filter(|_| *own == mark)?;
        let mut shortcut = Shortcut::default();
        self.require_value(left, &mut shortcut, MAX_DEPTH)?;
        self.require_value(right, &mut shortcut, MAX_DEPTH)?;
        let (slot, flag) = (condition.slot, self.heap.new_variable());
        let set = |value| Goal { action: Action::Unify(flag, Cell::count(value)), slot };
        let compare = Test::Compare(Comparison::named(comparison)?, left, right);
        let is_set = Test::Compare(Comparison::named("=:=")?, flag, Cell::count(1));
        let then = self.sequence(first.split_off(2));
        let otherwise = self.sequence(std::mem::take(second));
        first.push(set(1));
        let by_call = [Action::Mark(mark), Action::Either(std::mem::take(first), vec![set(0)])];
        let by_call = by_call.map(|action| Goal { action, slot }).into();
        let by_arithmetic = vec![choose(vec![compare], vec![set(1)], vec![set(0)], slot)];
        Some([
            choose(shortcut.tests, by_arithmetic, by_call, slot),
            choose(vec![is_set], then, otherwise, slot),
        ])
    }

    fn shortcut(&self, goal: &Goal, integers: &[Cell]) -> Option<Shortcut> {
        let (comparison, left, right) = as_constraint(self.heap, goal)?;
        let mut shortcut = Shortcut { integers: integers.to_vec(), ..Shortcut::default() };
        let is_open =
            |side: Cell| comparison == "=:=" && side.is_variable() && !integers.contains(&side);
        let (result, expression) = if is_open(left) { (left, right) } else { (right, left) };
        self.require_value(expression, &mut shortcut, MAX_DEPTH)?;
        let action = if is_open(result) {
            if self.seen.contains(&result) {
                shortcut
                    .tests
                    .push(Test::Kind(Kinds::named("var")?.or(Kinds::named("integer")?), result));
            }
            shortcut.integers.push(result);
            Action::Is(result, expression)
        } else {
            self.require_value(result, &mut shortcut, MAX_DEPTH)?;
            Action::Test(Test::Compare(Comparison::named(comparison)?, left, right))
        };
        shortcut.actions.push(Goal { action, slot: goal.slot });
        Some(shortcut)
    }

    /// Adds the tests under which `is/2` gives an expression the value that the library would.
    fn require_value(&self, term: Cell, shortcut: &mut Shortcut, depth: usize) -> Option<()> {
        if self.heap.kind(term) == Kind::Integer || shortcut.integers.contains(&term) {
            return Some(());
        } else if self.seen.contains(&term) {
            shortcut.tests.push(Test::Kind(Kinds::named("integer")?, term));
            shortcut.integers.push(term);
            return Some(());
        }
        let functor = self.heap.functor(term).filter(|_| depth > 0)?;
        let guard = match (functor.name().text(), functor.arity()) {
            ("+" | "-" | "*" | "min" | "max" | "/\\" | "\\/" | "xor", 2) | ("-" | "abs", 1) => None,
            ("//" | "div" | "mod" | "rem", 2) => Comparison::named("=\\="),
            ("^" | "<<" | ">>", 2) => Comparison::named(">="),
            _ => return None,
        };
        self.heap
            .arguments(term)
            .try_for_each(|part| self.require_value(part, shortcut, depth - 1))?;
        let last = self.heap.arguments(term).next_back()?;
        if last.as_small().is_none_or(|value| value <= 0) {
            shortcut.tests.extend(guard.map(|guard| Test::Compare(guard, last, Cell::ZERO)));
        }
        Some(())
    }
}

fn choose(tests: Vec<Test>, then: Vec<Goal>, otherwise: Vec<Goal>, slot: usize) -> Goal {
    let tests = tests.into_iter().map(|test| Goal { action: Action::Test(test), slot }).collect();
    Goal { action: Action::Choose { tests, then, otherwise }, slot }
}
