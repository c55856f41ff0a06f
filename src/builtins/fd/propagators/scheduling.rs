//! Tasks that share a resource.

use crate::builtins::fd::domain::Interval;
use crate::builtins::fd::int::Int;
use crate::builtins::fd::store::{Narrowed, Store, require};
use crate::term::Cell;

/// A task of `cumulative/2`, with the bounds that it had when the propagator started.
struct Task {
    start: Interval,
    end: Interval,
    least_use: Int,
}

impl Task {
    /// Whether the task runs at this time wherever it is put.
    fn must_run_at(&self, time: &Int) -> bool {
        self.start.1 <= *time && *time < self.end.0
    }
}

/// The stretches of time in which some task must be running, each with the least that is in use.
fn profile(tasks: &[Task]) -> Vec<(Interval, Int)> {
    let mut changes = Vec::new();
    for task in tasks.iter().filter(|task| task.start.1 < task.end.0) {
        changes.extend([(&task.start.1, task.least_use.clone()), (&task.end.0, -&task.least_use)]);
    }
    changes.sort_unstable();
    let (mut stretches, mut height) = (Vec::new(), Int::ZERO);
    for pair in changes.windows(2) {
        height = &height + &pair[0].1;
        if pair[0].0 < pair[1].0 && height.sign() > 0 {
            stretches.push(((pair[0].0.clone(), pair[1].0.clone()), height.clone()));
        }
    }
    stretches
}

impl Store<'_> {
    /// Of two tasks, one that cannot come first comes second.
    pub(super) fn serialized(&mut self, propagator: Cell) -> Narrowed {
        let [starts, durations] = self.arguments(propagator).map(|structure| self.items(structure));
        let durations: Vec<Int> =
            durations.iter().map(|&duration| self.constant(duration)).collect();
        let bounds: Vec<Interval> = starts.iter().map(|&start| self.bounds(start)).collect();
        let earliest_ends: Vec<Int> =
            bounds.iter().zip(&durations).map(|(start, duration)| &start.0 + duration).collect();
        for late in 0..starts.len() {
            for early in (0..starts.len())
                .filter(|&early| early != late && earliest_ends[late] > bounds[early].1)
            {
                if earliest_ends[early] > bounds[late].0 {
                    self.confine(starts[late], &earliest_ends[early], &Int::Sup)?;
                }
                let latest = &bounds[late].1 - &durations[early];
                if latest < bounds[early].1 {
                    self.confine(starts[early], &Int::Inf, &latest)?;
                }
            }
        }
        Ok(())
    }

    /// Moves each task clear of the times at which the others leave it too little.
    pub(super) fn cumulative(&mut self, propagator: Cell) -> Narrowed {
        let [starts, ends, uses, limit] = self.arguments(propagator);
        let [starts, ends, uses] = [starts, ends, uses].map(|structure| self.items(structure));
        let limit = self.constant(limit);
        let task = |index: usize| Task {
            start: self.bounds(starts[index]),
            end: self.bounds(ends[index]),
            least_use: self.bounds(uses[index]).0,
        };
        let tasks: Vec<Task> = (0..starts.len()).map(task).collect();
        for ((from, to), height) in profile(&tasks) {
            let left = &limit - &height;
            require(left.sign() >= 0)?;
            for (index, task) in tasks.iter().enumerate() {
                if task.must_run_at(&from) {
                    if uses[index].is_variable() {
                        self.confine(uses[index], &Int::Inf, &(&left + &task.least_use))?;
                    }
                } else if task.least_use > left {
                    if from < task.end.0 && to > task.start.0 {
                        self.confine(starts[index], &to, &Int::Sup)?;
                    }
                    if to > task.start.1 && from < task.end.1 {
                        self.confine(ends[index], &Int::Inf, &from)?;
                    }
                }
            }
        }
        Ok(())
    }
}
