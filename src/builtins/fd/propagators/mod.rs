//! The propagators: one rule for each kind of constraint.
//!
//! A rule may prune as little as it likes, but must fail once its variables all have values that
//! break the constraint. Each prunes what SWI-Prolog's does, and as far as possible no more,
//! because the sizes of domains decide the order in which `labeling([ff], ...)` finds solutions.

mod comparisons;
mod distinct;
mod division;
mod functions;
mod matching;
mod products;
mod reified;
mod scheduling;
mod sums;
mod tables;

use super::store::{Event, Narrowed, Store};
use crate::term::Cell;

macro_rules! rules {
    ($($(#[$doc:meta])* $rule:ident = $name:literal, $cost:literal, [$($event:ident),*], $run:ident;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Rule { $($(#[$doc])* $rule),* }

        impl Rule {
            const ALL: &[Rule] = &[$(Rule::$rule),*];

            /// The name by which the library posts the rule, and gets it back as a residual goal.
            pub fn name(self) -> &'static str {
                match self { $(Rule::$rule => $name),* }
            }

            /// The queue in which it waits.
            #[inline(always)]
            pub fn cost(self) -> usize {
                match self { $(Rule::$rule => $cost),* }
            }

            pub fn events(self) -> &'static [Event] {
                match self { $(Rule::$rule => &[$(Event::$event),*]),* }
            }
        }

        impl Store<'_> {
            #[inline(always)]
            pub fn run(&mut self, rule: Rule, propagator: Cell) -> Narrowed {
                match rule { $(Rule::$rule => self.$run(propagator)),* }
            }
        }
    };
}

// Each row gives the name, the cost, the events that wake the rule, and the method that runs it.
// Capital letters stand for a variable or an integer, and `c` for an integer. A plural stands for
// a structure with one argument for each item.
rules! {
    /// The constraint holds whatever happens. It comes first, so that its number is 0.
    Retired = "retired", 0, [], idle;
    /// It is already among the residual goals that are being collected.
    Shown = "shown", 0, [], idle;
    /// `X, Y, c`: X differs from Y + c.
    Differs = "differs", 0, [Value], differs;
    /// `X, Y, c`: X is at most Y + c.
    AtMost = "at_most", 0, [Bounds], at_most;
    /// `X, Y, c`: the distance between X and Y is not c, which is not negative.
    DistanceDiffers = "distance_differs", 0, [Value], distance_differs;
    /// `X, Y, c`: the distance between X and Y is at least c, which is positive.
    DistanceAtLeast = "distance_at_least", 0, [Value], distance_at_least;
    /// `X, Y, Z`: X + Y is Z. The next eight are alike.
    Plus = "plus", 0, [Bounds], plus;
    Times = "*", 1, [Domain], times;
    Power = "^", 1, [Domain], power;
    Quotient = "//", 1, [Domain], quotient;
    Div = "div", 1, [Domain], div;
    Mod = "mod", 1, [Domain], modulo;
    Rem = "rem", 1, [Domain], remainder;
    Min = "min", 1, [Domain], minimum;
    Max = "max", 1, [Domain], maximum;
    /// `X, Z`: Z is the absolute value of X.
    Abs = "abs", 1, [Domain], absolute;
    /// `expression, Z`: Z is the value of a bitwise function, once its arguments are known.
    Evaluates = "evaluates", 0, [Value], evaluates;
    /// `total, c1, X1, c2, X2, ...`: the sum of the products is the total. The next two are alike.
    SumEquals = "sum_equals", 1, [Bounds], sum_equals;
    SumAtMost = "sum_at_most", 1, [Bounds], sum_at_most;
    SumDiffers = "sum_differs", 1, [Value], sum_differs;
    /// `X, Y, B`: B is 1 if X equals Y, and otherwise 0. The next two are alike.
    IsEqual = "is_equal", 0, [Domain], is_equal;
    IsDifferent = "is_different", 0, [Domain], is_different;
    IsAtLeast = "is_at_least", 0, [Bounds], is_at_least;
    /// `X, domain, B`: B is 1 if X is in the domain, and otherwise 0.
    IsIn = "is_in", 1, [Domain], is_in;
    /// `P, Q, B, table`: B is bit number 2P + Q of the truth table.
    Connective = "connective", 0, [Domain], connective;
    /// `X, Y, order`: the order is bound to `<`, `=` or `>` once the domains decide it.
    Compares = "compares", 0, [Bounds], compares;
    /// `Xs, Ys`: Xs do not come after Ys in dictionary order.
    Precedes = "precedes", 1, [Bounds], precedes;
    /// `Xs`: no two are equal. This rule only removes the values that are taken.
    AllDifferent = "all_different", 0, [Value], all_different;
    /// `Xs`: no two are equal. This rule removes every value that is in no solution.
    AllDistinct = "all_distinct", 2, [Value, Domain], all_distinct;
    /// `Xs`: following each position to the one that it names visits them all.
    Circuit = "circuit", 2, [Value, Domain], circuit;
    /// `Xs, keys, Counts, is_thorough`: each key occurs as often as its count says.
    Cardinality = "cardinality", 2, [Domain], cardinality;
    /// `I, Xs, V`: item number I is V.
    Element = "element", 1, [Domain], element;
    /// `Xs, list of rows`: Xs are one of the rows. The list shrinks as rows are ruled out.
    Tuple = "tuple", 1, [Domain], tuple;
    /// `Starts, durations`: no two tasks overlap.
    Serialized = "serialized", 2, [Bounds], serialized;
    /// `Starts, Ends, Uses, limit`: the tasks that run at any time use at most the limit.
    Cumulative = "cumulative", 2, [Bounds], cumulative;
    /// `constraint`: a propagator that the user wrote in Prolog.
    Custom = "custom", 2, [Domain], custom;
}

impl Rule {
    #[inline(always)]
    pub fn numbered(number: usize) -> Rule {
        Rule::ALL.get(number).copied().unwrap_or(Rule::Retired)
    }

    pub fn named(name: &str) -> Option<Rule> {
        Rule::ALL.iter().copied().find(|rule| rule.name() == name)
    }

    /// Whether a second run straight after the first could prune nothing.
    #[inline(always)]
    pub fn is_idempotent(self) -> bool {
        matches!(self, Rule::AtMost | Rule::AllDistinct)
    }
}

impl Store<'_> {
    /// Tells a propagator that one of its variables has got this value. The commonest rules act
    /// at once, which is cheaper than queueing them.
    #[inline(always)]
    pub fn react(&mut self, propagator: Cell, value: Cell) -> Narrowed {
        match self.rule(propagator) {
            Rule::Retired => Ok(()),
            Rule::Differs => self.differs(propagator),
            Rule::DistanceDiffers => self.distance_differs(propagator),
            Rule::AllDifferent | Rule::AllDistinct | Rule::Circuit => self.take(propagator, value),
            _ => {
                self.enqueue(propagator);
                Ok(())
            }
        }
    }

    fn idle(&mut self, _: Cell) -> Narrowed {
        Ok(())
    }

    fn custom(&mut self, propagator: Cell) -> Narrowed {
        let [goal] = self.arguments(propagator);
        let call = self.machine.heap.term("$fd_run_custom", &[goal, propagator]);
        let call = self.machine.in_system(call);
        self.machine.schedule(call);
        Ok(())
    }
}
