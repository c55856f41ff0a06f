//! Reads the steps that `library/why.pl` has collected, and lays them out.

use super::instance::Instance;
use super::outline::MAX_LINES;
use crate::source::Written;
use crate::term::{Atom, Cell, Heap};
use crate::world::Machine;
use crate::world::debugger::{Line, Outline};

/// The deepest level of a proof that is drawn.
const MAX_LEVELS: usize = 16;

/// How far a body has got. The fields are those of the term `why/5`.
#[derive(Clone, Copy)]
pub struct Progress {
    pub depth: usize,
    pub number: usize,
    pub clause: Cell,
    pub count: usize,
    steps: Cell,
    pub branch: usize,
    pub is_testing: bool,
}

impl Progress {
    pub fn read(heap: &Heap, state: Cell) -> Option<Progress> {
        let [owner, count, steps, branch, tests] = heap.unwrap(state, Atom::new("why"))?;
        let [depth, number, clause] = heap.unwrap(owner, Atom::new("owner"))?;
        Some(Progress {
            depth: depth.as_count(),
            number: number.as_count(),
            clause,
            count: count.as_count(),
            steps,
            branch: branch.as_count(),
            is_testing: tests.as_count() > 0,
        })
    }

    pub fn is_clause(&self) -> bool {
        self.clause.is_compound()
    }

    fn steps(&self, heap: &Heap) -> Vec<Cell> {
        let mut steps = heap.list_items(self.steps).0;
        steps.reverse();
        steps
    }

    /// How many lines the steps take, with so many levels below them. Counting stops at too many.
    fn size(&self, heap: &Heap, levels: usize) -> usize {
        let mut size = 0;
        for step in self.steps(heap) {
            let body = body_of(heap, step).filter(|_| levels > 0 && size <= MAX_LINES);
            size += 1 + body.map_or(0, |body| body.size(heap, levels - 1));
        }
        size
    }

    /// The steps, down to the deepest level that fits.
    pub fn proof(&self, machine: &mut Machine) -> Outline {
        let fits = |&levels: &usize| self.size(&machine.heap, levels) <= MAX_LINES;
        let levels = (1..=MAX_LEVELS).take_while(fits).last().unwrap_or(0);
        self.outline(machine, Detail::Levels(levels))
    }

    /// The steps that came before a failure.
    pub fn summary(&self, machine: &mut Machine) -> Outline {
        self.outline(machine, Detail::Summary)
    }

    fn outline(&self, machine: &mut Machine, detail: Detail) -> Outline {
        let steps = self.steps(&machine.heap);
        let mut outline = Outline::default();
        for &step in &steps {
            outline.append(step_outline(machine, step, detail));
        }
        if self.count > steps.len() {
            outline.append(Outline::leaf(format!("... and {} more", self.count - steps.len())));
        }
        outline
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// Each step with its bindings, and so many levels below it.
    Levels(usize),
    /// A line for each step, and for each that a goal such as `maplist/3` called.
    Summary,
    Brief,
}

fn body_of(heap: &Heap, step: Cell) -> Option<Progress> {
    let [_, _, state] = heap.unwrap(step, Atom::new("proved"))?;
    Progress::read(heap, state)
}

fn step_outline(machine: &mut Machine, step: Cell, detail: Detail) -> Outline {
    let Some(functor) = machine.heap.functor(step).filter(|_| step.is_compound()) else {
        return Outline::leaf("!".into());
    };
    let goal = machine.heap.argument(step, 0);
    let caller = Instance::at(machine, machine.heap.argument(step, 1));
    let mut text = caller.show(machine, goal);
    let body = body_of(&machine.heap, step);
    let used = body.map(|body| Instance::of(machine, body.clause)).unwrap_or_default();
    let (mut note, mut children) = (None, Outline::default());
    match (functor.name().text(), body.filter(|body| body.count > 0), detail) {
        ("untrue", ..) => text += " is not so",
        ("unfollowed", ..) | (_, Some(_), Detail::Levels(0)) => text += " ...",
        (_, Some(body), Detail::Levels(levels)) => {
            children = body.outline(machine, Detail::Levels(levels - 1));
            note = used.bindings(machine);
        }
        (_, Some(body), Detail::Summary) if !body.is_clause() => {
            children = body.outline(machine, Detail::Brief);
        }
        _ => {}
    }
    let has_clause = body.is_some_and(|body| body.is_clause());
    let place = if has_clause { used.head() } else { caller.goal() }.map(Written::place);
    let mut line = Line { note, ..Line::placed(text, place) };
    if has_clause {
        line.remark.get_or_insert("asserted".into());
    }
    Outline::node(line, children)
}
