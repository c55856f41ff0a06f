//! What the tracer, `why/1` and `search_tree/1` keep between steps. `debug` works on it.

use crate::source::Place;
use crate::term::Functor;

#[derive(Default)]
pub struct Debugger {
    pub tracer: Tracer,
    pub inquiry: Inquiry,
    /// If a front end sets this, what would be drawn on the console is put here for it instead.
    pub pictures: Option<Vec<Picture>>,
    /// How many machines this one is a throw-away copy of, one inside the other.
    pub replica_nesting: usize,
}

pub enum Picture {
    /// From `why/1` or `why_all/1`.
    Outline(Outline),
    SearchTree(SearchTree),
}

pub struct SearchTree {
    /// In the order of execution, so the root is first and a parent is before its children.
    pub nodes: Vec<Node>,
    /// The numbered clauses, and a note for each limit that was met.
    pub legend: Vec<String>,
}

/// A node of an SLD tree, with the edge that leads to it. The texts are parts of one line.
pub struct Node {
    pub parent: Option<usize>,
    pub kind: NodeKind,
    pub goals: Vec<String>,
    /// The number of a clause, such as `(2)`, or words, such as `else`.
    pub edge: String,
    pub bindings: Vec<String>,
    /// The clause that the edge stands for.
    #[allow(dead_code, reason = "only a front end that takes the data reads it")]
    pub clause: Option<Place>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NodeKind {
    Goals,
    Success,
    Failure,
    Error,
    /// A branch that a cut discarded.
    Pruned,
    /// A branch that goes on beyond a limit.
    CutOff,
}

#[derive(Clone, Copy, PartialEq, Default)]
pub enum Mode {
    #[default]
    NoDebug,
    /// Tracing starts at a spy point.
    Debug,
    Trace,
}

pub const PORTS: [&str; 5] = ["Call", "Exit", "Redo", "Fail", "Exception"];

#[derive(Default)]
pub struct Tracer {
    pub mode: Mode,
    pub spied: Vec<Functor>,
    pub unleashed: [bool; PORTS.len()],
    /// The depth of the goal whose insides are not being shown.
    pub skipped: Option<usize>,
    /// The depth of the last port shown, if it was a Redo.
    pub redone: Option<usize>,
}

/// What `why/1` keeps through backtracking: the goals that have yet to succeed, and how far
/// each has got. A goal that has succeeded once is never the reason for a failure.
#[derive(Default)]
pub struct Inquiry {
    /// One for each depth, from the query down. Goals whose failure would not be news have none.
    pub trials: Vec<Trial>,
    pub steps: usize,
}

/// A goal that has not succeeded yet.
#[derive(Default)]
pub struct Trial {
    pub number: usize,
    pub attempts: Vec<Attempt>,
    /// How many more clauses were tried than `attempts` has room for.
    pub unrecorded: usize,
    pub is_followed: bool,
}

/// The furthest that one clause has got.
#[derive(Default)]
pub struct Attempt {
    /// How many steps had succeeded, and the branches of `;` that have failed from there.
    pub furthest: Option<(usize, Vec<usize>)>,
    /// How often backtracking came that far again.
    pub retries: usize,
    pub title: Option<Line>,
    pub steps: Outline,
}

/// A tree kept as its lines from top to bottom, which is easy to join, shorten and draw.
#[derive(Clone, Default)]
pub struct Outline(pub Vec<Line>);

#[derive(Clone, Default)]
pub struct Line {
    /// The line's parent is the nearest one above it whose depth is less.
    pub depth: usize,
    pub text: String,
    /// Goes beside the text, such as `family.pl:3`.
    pub remark: Option<String>,
    /// Goes under the text, such as `with X = 1`.
    pub note: Option<String>,
    /// The clause or the goal that the line is about.
    #[allow(dead_code, reason = "only a front end that takes the data reads it")]
    pub place: Option<Place>,
    /// How many lines this one stands for, if it marks a gap.
    pub hidden: usize,
}
