//! Lays out why a goal failed: each clause that was tried, and where it stopped.

use std::rc::Rc;

use super::goals::own_predicate;
use super::instance::{Instance, line_of, quote, short_place};
use super::proof::Progress;
use crate::compile::Comparison;
use crate::machine::database::Clause;
use crate::source::Written;
use crate::syntax::indicator;
use crate::term::Cell;
use crate::world::Machine;
use crate::world::debugger::{Attempt, Line, Outline, Trial};

/// Each clause of a predicate so small is accounted for.
const FEW_CLAUSES: usize = 8;
/// Near the top of an explanation, a larger predicate is searched for clauses that nearly match.
const SEARCHED: Searched = Searched { depth: 3, clauses: 10_000, shown: 4 };

struct Searched {
    depth: usize,
    clauses: usize,
    shown: usize,
}

impl Attempt {
    /// Whether the failure of the body's next goal would be news.
    pub fn would_note(&self, body: &Progress) -> bool {
        self.furthest.as_ref().is_none_or(|(count, branches)| {
            body.count > *count || body.count == *count && !branches.contains(&body.branch)
        })
    }

    pub fn is_at_furthest(&self, body: &Progress) -> bool {
        self.furthest.as_ref().is_some_and(|furthest| furthest.0 == body.count)
    }

    /// Notes that the body's next goal, which is at `site`, has failed for the reason given.
    pub fn stop(&mut self, machine: &mut Machine, body: &Progress, site: &Instance, why: Outline) {
        if !self.is_at_furthest(body) {
            let text = match site.head().zip(site.goal()) {
                Some((head, goal)) => {
                    let (clause, line) = (short_place(&head.place()), line_of(&goal.place()));
                    format!("the clause at {clause} stops at line {line}: {}", quote(goal))
                }
                None => "an asserted clause stops".into(),
            };
            let (place, note) = (site.goal().map(Written::place), site.bindings(machine));
            *self = Attempt {
                furthest: Some((body.count, Vec::new())),
                retries: 0,
                title: body.is_clause().then(|| Line { place, note, ..Line::new(text) }),
                steps: body.summary(machine),
            };
        }
        self.furthest.iter_mut().for_each(|furthest| furthest.1.push(body.branch));
        self.steps.append(why);
    }

    /// The attempt of `\+ Goal` that ended because Goal has this proof.
    pub fn refuted(proof: Outline) -> Attempt {
        let title = Some(Line::new("because this holds:".into()));
        Attempt { title, steps: proof, ..Attempt::default() }
    }

    pub fn outline(mut self) -> Outline {
        let times = if self.retries == 1 { "time" } else { "times" };
        if self.retries > 0 {
            let text = format!("backtracking got this far {} more {times}, in vain", self.retries);
            self.steps.append(Outline::leaf(text));
        }
        match self.title {
            Some(title) => Outline::node(title, self.steps),
            None => self.steps,
        }
    }
}

impl Trial {
    /// The explanation for `goal`, which is `Module:Goal`, and is called by a body at `depth`.
    pub fn explain(
        self,
        machine: &mut Machine,
        goal: Cell,
        caller: &Instance,
        depth: usize,
    ) -> Outline {
        let plain = machine.in_module(goal).1;
        let mut title = caller.show(machine, plain) + " fails";
        let mut reasons = Outline::default();
        let was_tried = !self.attempts.is_empty();
        let mut attempts = self.attempts.into_iter();
        match own_predicate(machine, goal) {
            None => title += &arithmetic(machine, caller, plain).unwrap_or_default(),
            Some(_) if !self.is_followed => title += ", and was not followed further",
            Some(id) if machine.database.predicate(id).redirect.is_some() && !was_tried => {
                title += ": its table has no such answer";
            }
            Some(id) => {
                let predicate = machine.database.predicate(id);
                let (count, name) = (predicate.clause_count(), indicator(predicate.functor));
                let is_searched = depth < SEARCHED.depth && count <= SEARCHED.clauses;
                if count <= FEW_CLAUSES || is_searched {
                    let clauses = predicate.clauses();
                    reasons = each_clause(machine, plain, &clauses, &mut attempts, self.unrecorded);
                }
                if count == 0 && !was_tried {
                    title += &format!(": {name} has no clauses");
                } else if !was_tried {
                    title += &format!(": no clause of {name} matches");
                }
            }
        }
        attempts.for_each(|attempt| reasons.append(attempt.outline()));
        if self.unrecorded > 0 {
            reasons.append(Outline::leaf(format!("... and {} more that stop", self.unrecorded)));
        }
        let place = caller.goal().map(Written::place);
        Outline::node(Line { place, ..Line::new(title) }, reasons).shortened()
    }
}

/// The attempts in their places among the clauses whose heads do not match.
fn each_clause(
    machine: &mut Machine,
    goal: Cell,
    clauses: &[Rc<Clause>],
    attempts: &mut impl Iterator<Item = Attempt>,
    unrecorded: usize,
) -> Outline {
    let mut outline = Outline::default();
    let mut listed = 0;
    for clause in clauses {
        let head = clause.load(&mut machine.heap)[0];
        let differing = machine.heap.tentatively(|heap| {
            let mut pairs = heap.slots(goal).zip(heap.slots(head));
            pairs.position(|(left, right)| !heap.unify(heap.at(left), heap.at(right)))
        });
        let remark = match differing {
            Some(index) => format!("differs in argument {}", index + 1),
            None => match attempts.next() {
                Some(attempt) => {
                    outline.append(attempt.outline());
                    continue;
                }
                None if unrecorded > 0 => continue,
                None => "is not tried, because of the cut".into(),
            },
        };
        if clauses.len() <= FEW_CLAUSES || differing != Some(0) && listed < SEARCHED.shown {
            listed += 1;
            let text = clause.source.and_then(|source| source.read(&machine.world.files));
            let root = text.as_ref().map(|text| text.root());
            let written = root.and_then(Written::head);
            // A grammar rule's head is written without the arguments that may differ.
            let quoted = written.filter(|head| !head.root().is_grammar_rule()).map(quote);
            let head = quoted.unwrap_or_else(|| Instance::default().show(machine, head));
            outline.0.push(Line::placed(format!("{head} {remark}"), written.map(Written::place)));
        }
    }
    outline
}

/// The values of the sides of a failed `is/2` or comparison.
fn arithmetic(machine: &mut Machine, instance: &Instance, goal: Cell) -> Option<String> {
    let functor = machine.heap.functor(goal).filter(|functor| functor.arity() == 2)?;
    let first = match functor.name().text() {
        "is" => 1,
        _ => Comparison::named(functor.name().text()).map(|_| 0)?,
    };
    // Evaluating again must give the same, and change nothing.
    let varies = |name: &str| name.starts_with("random") || name.ends_with("time");
    let heap = &machine.heap;
    if heap.contains(goal, |term| heap.functor(term).is_some_and(|f| varies(f.name().text()))) {
        return None;
    }
    let mut values = Vec::new();
    for side in (first..2).map(|index| machine.heap.argument(goal, index)).collect::<Vec<_>>() {
        if machine.heap.as_number(side).is_none() {
            let value = machine.evaluate_to_cell(side).ok()?;
            let [side, value] = [side, value].map(|term| instance.show(machine, term));
            values.push(format!("{side} is {value}"));
        }
    }
    (!values.is_empty()).then(|| format!(", since {}", values.join(" and ")))
}
