//! Lets a built-in read the frames of what is left to do, and push them again later.

use std::ops::Range;
use std::rc::Rc;

use super::database::Clause;
use super::stacks::read_header;
use super::{Machine, code};
use crate::compile::{Address, FrameShape, Set};
use crate::term::Cell;

/// A frame that a compiled clause pushed.
#[derive(Clone, Copy)]
pub struct Frame {
    pub resume: Address,
    /// The places of the terms that are the marks of cuts.
    pub marks: Set,
    header: usize,
    count: usize,
    previous: usize,
}

impl<W> Machine<W> {
    pub fn choice_count(&self) -> usize {
        self.stacks.choices.len()
    }

    /// The next older frame, or the newest. It is `None` at a frame of the machine's own.
    pub fn frame_below(&self, above: Option<&Frame>) -> Option<Frame> {
        let header = above.map_or(self.stacks.frame, |frame| frame.previous).checked_sub(1)?;
        let (previous, resume) = read_header(self.stacks.cells[header]);
        let (start, block) = self.code.block_at(resume)?;
        let shape = block.frames.iter().find(|shape| start + shape.offset == resume);
        let FrameShape { count, marks, .. } = *shape?;
        Some(Frame { resume, marks, header, count: count.into(), previous })
    }

    pub fn frame_terms(&self, frame: &Frame) -> &[Cell] {
        &self.stacks.cells[frame.header - frame.count..frame.header]
    }

    /// The clause that resumes here and the path to its goal. Its code is then never reclaimed.
    pub fn keep_code_at(&mut self, resume: Address) -> Option<(Rc<Clause>, Vec<usize>)> {
        let (start, block) = self.code.block_at(resume)?;
        let clause = block.clause.clone();
        self.code.pin(start);
        let path = clause.term.path_to(self.code.site_at(resume)?.goal? as usize)?;
        Some((clause, path))
    }

    /// The catcher and the recovery goal of a running catch, and whether it reports.
    pub fn running_catch(&self, exited: Cell) -> Option<(Cell, Cell, bool)> {
        let is_own = |&index: &usize| self.is_catch(index) && self.saved(index) == [exited];
        let index = (0..self.choice_count()).rfind(is_own)?;
        let [catcher, recovery, _] = self.saved(index);
        Some((catcher, recovery, self.stacks.choices[index].alternative == code::REPORTING_CATCH))
    }

    /// Pushes a frame of the terms at these heap addresses. The running clause returns to it.
    #[inline]
    pub fn push_frame_again(&mut self, slots: Range<usize>, resume: Address) {
        let (top, count) = (self.stack_top(), slots.len());
        self.stacks.cells[top..top + count].copy_from_slice(&self.heap.cells[slots]);
        self.finish_frame(top + count, resume);
    }

    /// Makes the running clause return again each time that it is backtracked into. That takes no
    /// call, and so checks no limit: the loop must end by itself.
    pub fn push_endless_choice(&mut self) {
        self.push_choice_with(&[], code::PROCEED);
    }

    /// Makes a choice point that has nothing to try, and returns the mark that removes it.
    pub fn push_spent_choice(&mut self) -> usize {
        self.push_choice_with(&[], code::DISCARDED);
        self.choice_count() - 1
    }
}
