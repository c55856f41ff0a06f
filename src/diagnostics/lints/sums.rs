//! Arithmetic that is written as if variables could change, or as if it were computed by itself.

use super::unbound;
use crate::diagnostics::calls::Call;
use crate::diagnostics::diagnostic::{Code, Diagnostic};
use crate::source::Written;
use crate::syntax::Shape;

/// Some lints compare each goal with the rest of its clause, so they pass over longer ones.
const MOST_NODES: usize = 2000;

/// `numbered` has a bit for each argument that is a number in an earlier clause.
pub fn find(clause: Written, goals: &[Call], numbered: u64) -> Option<Diagnostic> {
    if clause.tree.nodes.len() > MOST_NODES {
        return None;
    }
    goals.iter().filter(|goal| goal.is_whole() && !goal.is_nested).find_map(|&goal| {
        reassignment(goal.term)
            .or_else(|| backwards(goal.term))
            .or_else(|| list_for_number(goal.term))
            .or_else(|| uncomputed_test(goal.term))
            .or_else(|| unbound::computed(goals, goal))
            .or_else(|| unbound::compared(goal.term))
            .or_else(|| equals_for_is(goals, goal.term, numbered))
            .or_else(|| uncomputed_argument(clause, goals, goal.term, numbered))
    })
}

/// As in `N is N + 1`.
pub fn reassignment(goal: Written) -> Option<Diagnostic> {
    let ("is" | "=", 2) = goal.key() else { return None };
    let (target, value) = (goal.argument(0), goal.argument(1));
    // `X = 1 + X` may be meant as a cyclic term.
    let is_update = matches!(value.key(), ("+" | "-" | "*", 2))
        && (goal.key().0 == "is" || value.argument(0).is_same_variable(target))
        && value.arguments().any(|operand| operand.is_same_variable(target))
        && value.arguments().all(|operand| operand.text() != "0");
    is_update.then(|| {
        let (name, value) = (target.brief(), value.brief());
        Diagnostic::warning(Code::Reassignment, format!("`{name}` cannot be given a new value"))
            .at(goal.place(), format!("this asks whether `{name}` equals `{value}`"))
            .help(format!(
                "a variable keeps its first value, so use a new one: `{name}1 is {value}`"
            ))
    })
}

/// As in `X + 1 is Y`.
fn backwards(goal: Written) -> Option<Diagnostic> {
    let ("is", 2) = goal.key() else { return None };
    let (target, value) = (goal.argument(0), goal.argument(1));
    let (left, right) = (target.brief(), value.brief());
    let label = match target.shape() {
        Shape::Atom(_) => "a variable starts with a capital letter".into(),
        Shape::Compound(..) if value.variable().is_some() => {
            format!("write `{right} is {left}`, or compare with `=:=`")
        }
        Shape::Compound(..) => format!("to compare two values, write `{left} =:= {right}`"),
        _ => return None,
    };
    let title = "this goal always fails, because `is` computes only its right side";
    Some(Diagnostic::warning(Code::Arithmetic, title).at(target.place(), label))
}

/// As in `Queue is [First|_]`.
fn list_for_number(goal: Written) -> Option<Diagnostic> {
    let ("is", 2) = goal.key() else { return None };
    // `[X]` is the code of a character.
    let list = goal.argument(1);
    (list.is_list_cell() && list.argument(1).key() != ("[]", 0)).then(|| {
        Diagnostic::warning(
            Code::Arguments,
            "`is` computes numbers, and cannot match or build a list",
        )
        .replacing(goal.name(), "=")
        .help("`=` matches one term with another")
    })
}

/// As in `X mod 2 = 0`, which compares a term with a number.
fn uncomputed_test(goal: Written) -> Option<Diagnostic> {
    let (name @ ("=" | "==" | "\\=" | "\\=="), 2) = goal.key() else { return None };
    let (left, right) = (goal.argument(0), goal.argument(1));
    let is_test = |sum: Written, other: Written| {
        sum.is_operation() && (other.is_number() || sum.key().0 == "mod" && other.key().0 == "mod")
    };
    let (outcome, meant) =
        if name.starts_with('=') { ("fails", "=:=") } else { ("succeeds", "=\\=") };
    let label = format!("to compare values, write `{} {meant} {}`", left.brief(), right.brief());
    let is_certain = left.is_number() || right.is_number();
    let title = match is_certain {
        true => format!("this test always {outcome}, because `{name}` does not compute arithmetic"),
        false => format!("`{name}` does not compute arithmetic"),
    };
    (goal.root().is_rule() && (is_test(left, right) || is_test(right, left))).then(|| {
        Diagnostic::warning(Code::EqualsForIs, title)
            .at(goal.place(), label)
            .edit(goal.name(), meant)
    })
}

/// As in `len([_|T], N) :- len(T, M), N = M + 1.` Programs that build formulas stay quiet.
fn equals_for_is(goals: &[Call], goal: Written, numbered: u64) -> Option<Diagnostic> {
    let ("=", 2) = goal.key() else { return None };
    let (target, value, head) = (goal.argument(0), goal.argument(1), goal.root().head()?);
    let is_arithmetic =
        |term: Written| term.is_number() || term.variable().is_some() || term.is_operation();
    if !value.is_operation() || !value.subterms().all(is_arithmetic) {
        return None;
    }
    let (left, right) = (target.brief(), value.brief());
    let warning = Diagnostic::warning(Code::EqualsForIs, "`=` does not compute arithmetic");
    let equation = Equation { head, goals, target, value };
    let is_mistake = target.variable().is_some()
        && !equation.is_computed_with(target)
        && (equation.counts_in_recursion(numbered) || equation.is_result(goal));
    let label = format!("this makes `{left}` the term `{right}`, not its value");
    let fixed = format!("{} is {}", target.text(), value.text());
    let warning = warning.at(goal.place(), label).edit(goal.place(), fixed);
    is_mistake.then(|| warning.help(format!("write `{left} is {right}`")))
}

/// `Target = Value` in its clause, with the signs that a number is meant rather than a term.
struct Equation<'a> {
    head: Written<'a>,
    goals: &'a [Call<'a>],
    target: Written<'a>,
    value: Written<'a>,
}

impl Equation<'_> {
    fn is_computed_with(&self, variable: Written) -> bool {
        self.goals.iter().any(|goal| goal.computes_with(variable))
    }

    fn has_number(&self) -> bool {
        self.value.arguments().any(Written::is_number)
    }

    fn has_numeric_operand(&self) -> bool {
        self.value.variables().any(|operand| self.is_computed_with(operand))
    }

    /// `X - Y` and `X / Y` are often pairs.
    fn is_sum(&self) -> bool {
        matches!(self.value.key().0, "+" | "*")
    }

    fn takes_formula(&self) -> bool {
        self.head.arguments().any(|term| term.arguments().len() > 0 && !term.is_list_cell())
    }

    /// Whether it works out an argument of a recursive call, or a result from that call's.
    fn counts_in_recursion(&self, numbered: u64) -> bool {
        let carries = |from: Written, to: Written| {
            to.is_same_variable(self.target)
                && self.value.arguments().any(|operand| operand.is_same_variable(from))
        };
        let calls = self.goals.iter().filter(|goal| goal.term.functor() == self.head.functor());
        let pairs =
            || calls.clone().flat_map(|call| self.head.arguments().zip(call.term.arguments()));
        let goes_down = pairs().any(|(outer, inner)| carries(outer, inner));
        let comes_up = pairs().any(|(outer, inner)| carries(inner, outer));
        let adds_up_list = self.is_sum()
            && self.head.arguments().any(Written::is_list_cell)
            && (goes_down || numbered != 0);
        let is_step = self.has_number() && matches!(self.value.key().0, "+" | "-");
        (goes_down || comes_up)
            && (self.has_number() || self.has_numeric_operand() || adds_up_list)
            && (is_step || !self.takes_formula())
    }

    /// Whether it works out an argument of the head from numbers.
    fn is_result(&self, goal: Written) -> bool {
        let is_counted = |operand: Written| {
            let mut terms = self.goals.iter().map(|goal| goal.term);
            terms.any(|term| {
                matches!(term.key(), ("length" | "sum_list" | "sumlist", 2))
                    && term.argument(1).is_same_variable(operand)
            })
        };
        let is_test = |other: &Call| other.term.id == goal.id || !other.expressions().is_empty();
        let is_quotient = self.value.key().0 == "/" && self.value.argument(0).is_operation();
        let is_calculation = (self.is_sum() || is_quotient)
            && (self.has_number() || self.has_numeric_operand())
            && self.goals.iter().all(is_test);
        self.head.mentions(self.target)
            && !self.takes_formula()
            && (is_calculation
                || self.value.key().0 != "-" && self.value.arguments().all(is_counted))
    }
}

/// As in `fact(N - 1, F)`, which never matches `fact(0, 1)`.
fn uncomputed_argument(
    clause: Written,
    goals: &[Call],
    goal: Written,
    numbered: u64,
) -> Option<Diagnostic> {
    let head = clause.head().filter(|head| head.functor() == goal.functor())?;
    let is_step = |term: Written, from: Written| {
        matches!(term.key(), ("+" | "-", 2))
            && term.argument(0).is_same_variable(from)
            && term.argument(1).is_number()
    };
    // `even(N + 2) :- even(N).` may define numerals.
    let wants_number = || {
        head.arguments().any(Written::is_list_cell)
            || goals.iter().any(|goal| !goal.expressions().is_empty())
    };
    let pairs = head.arguments().zip(goal.arguments()).take(64).enumerate();
    let mut numeric = pairs.filter(|(index, _)| numbered >> index & 1 == 1).map(|pair| pair.1);
    let step = numeric.find_map(|(outer, inner)| {
        let in_head = || (is_step(outer, inner) && wants_number()).then_some(outer);
        is_step(inner, outer).then_some(inner).or_else(in_head)
    })?;
    let (text, name) = (step.brief(), step.argument(0).brief());
    let diagnostic =
        Diagnostic::warning(Code::EqualsForIs, "arithmetic in an argument is not computed")
            .at(step.place(), format!("this stays the term `{text}`, and never matches a number"))
            .help(format!("compute it with `{name}1 is {text}`, and write `{name}1` here"));
    Some(diagnostic)
}
