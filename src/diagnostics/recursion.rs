//! Rules that call themselves before anything has changed.

use rustc_hash::FxHashMap;

use super::calls::{self, Call};
use super::diagnostic::{Code, Diagnostic, Severity};
use crate::source::Written;
use crate::syntax::indicator;
use crate::term::Functor;
use crate::world::Machine;

/// The longest ring of rules that is recognised as left recursion.
const LONGEST_RING: usize = 8;

/// What each predicate of a file calls first, in the clauses read so far.
#[derive(Default)]
pub struct FirstCalls(FxHashMap<Functor, Callees>);

#[derive(Default)]
struct Callees {
    functors: Vec<Functor>,
    /// It has had its warning, or a cut may keep its later clauses from being tried.
    is_settled: bool,
}

impl FirstCalls {
    /// Warns if this clause closes a ring.
    pub fn note(&mut self, machine: &Machine, clause: Written) -> Option<Diagnostic> {
        let predicate = clause.predicate()?;
        // A table ends any ring that passes through it.
        if machine.database.is_redirected(clause.head()?.module_within(clause.module()), predicate)
        {
            return None;
        }
        let has_base = self.0.contains_key(&predicate);
        let callees = self.0.entry(predicate).or_default();
        let body = clause.body().filter(|_| !callees.is_settled)?;
        callees.is_settled = body.subterms().any(|term| term.key() == ("!", 0));
        let goal = first_call(machine, clause)
            .filter(|&goal| !(has_base && is_generator(machine, clause, goal)))?;
        callees.functors.push(goal.functor);
        let mut reached = vec![goal.functor];
        for step in 0..LONGEST_RING {
            let Some(callees) = reached.get(step).map(|functor| self.0.get(functor)) else { break };
            reached.extend(callees.iter().flat_map(|next| &next.functors).take(LONGEST_RING));
        }
        reached.contains(&predicate).then(|| {
            self.0.insert(predicate, Callees { functors: Vec::new(), is_settled: true });
            left_recursion(machine, Severity::Warning, clause, goal)
        })
    }
}

/// As in `nat(N) :- nat(M), N is M + 1.`, which is meant to go on for ever.
fn is_generator(machine: &Machine, clause: Written, goal: Call) -> bool {
    let head = clause.head().unwrap_or(clause);
    let builds = |goal: &Call| matches!(goal.key(), ("is" | "succ" | "=", 2) | ("append", 3));
    let is_fresh = || goal.term.variables().all(|variable| !head.mentions(variable));
    clause.predicate() == Some(goal.functor)
        && !clause.is_grammar_rule()
        && (calls::of_clause(machine, clause).iter().any(builds) || is_fresh())
}

/// A rule's first goal, if the rule hands it only variables, or parts of the head as they are.
pub fn first_call<'a>(machine: &Machine, clause: Written<'a>) -> Option<Call<'a>> {
    let (head, mut first) = (clause.head()?, clause.body()?);
    while matches!(first.key(), ("," | ";" | "->", 2)) {
        first = first.argument(0);
    }
    let is_kept = |from: Written, to: Written| {
        from.arguments().all(|argument| {
            argument.variable().is_some()
                || to.arguments().any(|other| other.text() == argument.text())
        })
    };
    // `other:p :- p.` calls the `p` of this module.
    let is_foreign = clause.argument(0).id != head.id;
    if is_foreign || head.arguments().len() >= 100 || !is_kept(head, first) || !is_kept(first, head)
    {
        return None;
    }
    calls::of_clause(machine, clause).first().copied().filter(|goal| goal.term.id == first.id)
}

/// Explains a rule whose first goal, `goal`, leads straight back to it.
pub fn left_recursion(
    machine: &Machine,
    severity: Severity,
    clause: Written,
    goal: Call,
) -> Diagnostic {
    let name = clause.predicate().map(indicator).unwrap_or_default();
    let label = match clause.predicate() == Some(goal.functor) {
        true => "this call comes first, with nothing made smaller".into(),
        false => format!("this call comes first, and leads straight back to `{name}`"),
    };
    let help = match calls::of_clause(machine, clause).get(1) {
        _ if clause.is_grammar_rule() => {
            "make the rule read something before it calls itself".into()
        }
        Some(next) if next.functor != goal.functor && next.expressions().is_empty() => {
            format!("take a step first: put a goal such as `{}` before the call", next.term.brief())
        }
        _ => "give the facts a name of their own, and let the rule start by calling them".into(),
    };
    let title = format!("`{name}` calls itself for ever (left recursion)");
    let table = format!("or, if its answers are finitely many, write `:- table {name}.` above it");
    let found = Diagnostic::new(severity, Code::LeftRecursion, title).at(goal.term.place(), label);
    found.help(help).help(table)
}
