//! Frames and choice points: how the machine remembers what to do next, and what to try instead.
//!
//! When a clause calls a goal that is not its last, it must go on afterwards. So it pushes a
//! *frame*: the values of the variables that it still needs, and then a header that holds the
//! previous frame and the address at which to resume. The header is packed into a small integer,
//! so the whole stack consists of valid terms and the collector needs no map of it. A frame is
//! never changed. When the call returns, the values go back into registers.
//!
//! When a call has several clauses to try, it pushes a *choice point*: its arguments, the address
//! of the next clause, and the sizes of the heap and the trail. Failing returns to the newest
//! choice point, undoes the bindings made since, and cuts the heap back. A cut simply forgets the
//! choice points above some count, which is called a *mark*.
//!
//! Frames and saved arguments share one vector. A frame that has been popped may be needed again
//! after backtracking, so nothing below the newest choice point's top is overwritten:
//!
//! ```text
//! | frame of p | frame of q | arguments of r | free ...
//!              ^ frame                       ^ protected
//! ```
//!
//! Here `q` has returned to `p`, but `r`, which it called, has another clause. The next frame goes
//! above `protected`, and its header points back to the frame of `p`.

use super::bags::Bag;
use super::run::Exit;
use super::search::Search;
use super::{Machine, Unfinished};
use crate::compile::{Address, Register};
use crate::term::{Attributes, Cell, Pace, Paced};

const ADDRESS_BITS: u32 = 29;
/// The stack always has this much room above its top: enough for the widest frame, or for all the
/// arguments of a predicate.
const WINDOW: usize = 264;

#[derive(Default)]
pub(super) struct Stacks {
    /// Frames, and the arguments that choice points have saved.
    pub cells: Vec<Cell>,
    /// Just past the newest frame.
    pub frame: usize,
    /// The cells below this belong to choice points.
    pub protected: usize,
    pub choices: Vec<Choice>,
    /// Backtracking keeps the heap below this. A choice point learns so when it becomes the newest.
    pub lasting_top: usize,
    /// One more than the index of the newest clean-up's choice point, or 0.
    pub cleanup_level: usize,
    pub searches: Vec<Search>,
    pub bags: Vec<Bag>,
    /// The exceptions that are waiting for a clean-up to finish.
    pub unwinding: Vec<Unfinished>,
}

#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub alternative: Address,
    pub frame: u32,
    /// The saved arguments lie just below this.
    pub stack_top: usize,
    pub heap_top: usize,
    pub trail_top: usize,
}

#[inline(always)]
fn frame_header(previous: usize, resume: Address) -> Cell {
    Cell::packed((previous as u64) << ADDRESS_BITS | u64::from(resume))
}

/// The previous frame, and where to resume.
#[inline(always)]
pub(super) fn read_header(header: Cell) -> (usize, Address) {
    let bits = header.unpacked();
    ((bits >> ADDRESS_BITS) as usize, bits as Address & ((1 << ADDRESS_BITS) - 1))
}

impl<W> Machine<W> {
    #[inline(always)]
    pub(super) fn stack_top(&self) -> usize {
        self.stacks.frame.max(self.stacks.protected)
    }

    /// Leaves a window's room above a new top.
    #[inline(always)]
    pub(super) fn make_room(&mut self, top: usize) {
        _ = self.need_room(Pace::Careful, top);
    }

    #[inline(always)]
    fn need_room(&mut self, pace: Pace, top: usize) -> Paced {
        if top + WINDOW > self.stacks.cells.len() {
            pace.slow_down()?;
            self.stacks.cells.resize(top + 16 * WINDOW, Cell::ZERO);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn newest_header(&self, pace: Pace) -> Paced<(usize, Address)> {
        Ok(read_header(*pace.sure(self.stacks.cells.get(self.stacks.frame.wrapping_sub(1)))?))
    }

    #[inline(always)]
    pub(super) fn push_frame(&mut self, pace: Pace, saved: &[Register], resume: Address) -> Paced {
        let (top, previous) = (self.stack_top() as u32 as usize, self.stacks.frame);
        let end = top + saved.len() + 1;
        self.need_room(pace, end)?;
        let frame = &mut self.stacks.cells[top..end];
        for (slot, &register) in frame.iter_mut().zip(saved) {
            *slot = self.registers[usize::from(register)];
        }
        frame[saved.len()] = frame_header(previous, resume);
        self.stacks.frame = end;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn pop_frame(&mut self, pace: Pace, saved: &[Register]) -> Paced {
        let start = self.stacks.frame.wrapping_sub(1 + saved.len()) as u32 as usize;
        let frame = pace.sure(self.stacks.cells.get(start..start + 1 + saved.len()))?;
        for (&register, &value) in saved.iter().zip(frame) {
            self.registers[usize::from(register)] = value;
        }
        self.stacks.frame = read_header(frame[saved.len()]).0;
        Ok(())
    }

    /// Pushes a frame that holds any terms.
    pub(super) fn push_terms(&mut self, terms: &[Cell], resume: Address) {
        let top = self.stack_top();
        self.stacks.cells[top..][..terms.len()].copy_from_slice(terms);
        self.finish_frame(top + terms.len(), resume);
    }

    /// Makes a frame of the terms that have been put between the stack's top and `end`.
    pub(super) fn finish_frame(&mut self, end: usize, resume: Address) {
        self.stacks.cells[end] = frame_header(self.stacks.frame, resume);
        self.stacks.frame = end + 1;
        self.make_room(self.stacks.frame);
    }

    /// Makes a choice point that saves the first `arity` registers, by copying `width` of them.
    #[inline(always)]
    pub(super) fn save_arguments(
        &mut self,
        pace: Pace,
        arity: u8,
        width: usize,
        alternative: Address,
    ) -> Paced {
        let top = self.stack_top() as u32 as usize;
        self.need_room(pace, top + width)?;
        self.stacks.cells[top..top + width].copy_from_slice(&self.registers[..width]);
        self.push_choice_at(pace, top + usize::from(arity), alternative)
    }

    /// Makes a choice point out of the newest frame.
    #[inline(always)]
    pub(super) fn branch(&mut self, pace: Pace, alternative: Address) -> Paced {
        let previous = self.newest_header(pace)?.0;
        self.push_choice_at(pace, self.stacks.frame, alternative)?;
        self.stacks.frame = previous;
        Ok(())
    }

    /// Makes a choice point that protects the stack up to `stack_top`, above which there is room.
    #[inline(always)]
    fn push_choice_at(&mut self, pace: Pace, stack_top: usize, alternative: Address) -> Paced {
        let (heap_top, trail_top) = (self.heap.top(), self.heap.trail.len());
        let frame = self.stacks.frame as u32;
        let choice = Choice { alternative, frame, stack_top, heap_top, trail_top };
        pace.push(&mut self.stacks.choices, choice)?;
        (self.stacks.protected, self.heap.boundary) = (stack_top, heap_top);
        Ok(())
    }

    /// Makes a choice point that saves some terms instead of registers.
    #[inline(always)]
    pub(super) fn push_choice_with(&mut self, terms: &[Cell], alternative: Address) {
        let top = self.stack_top();
        self.stacks.cells[top..][..terms.len()].copy_from_slice(terms);
        self.make_room(top + terms.len());
        _ = self.push_choice_at(Pace::Careful, top + terms.len(), alternative);
    }

    /// The terms that the choice point at `index` saved.
    pub(super) fn saved<const N: usize>(&self, index: usize) -> [Cell; N] {
        let start = self.stacks.choices[index].stack_top - N;
        std::array::from_fn(|offset| self.heap.deref(self.stacks.cells[start + offset]))
    }

    /// Reloads the registers from the newest choice point, after backtracking to it.
    #[inline(always)]
    pub(super) fn restore_arguments(&mut self, pace: Pace, arity: u8, width: usize) -> Paced {
        let start = self.stacks.protected.wrapping_sub(arity.into()) as u32 as usize;
        self.registers[..width]
            .copy_from_slice(pace.sure(self.stacks.cells.get(start..start + width))?);
        self.position.entry_mark = self.stacks.choices.len() - 1;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn cut(&mut self, pace: Pace, at: Address, mark: usize) -> Paced {
        if mark < self.stacks.cleanup_level {
            pace.slow_down()?;
            // The cut is made again once the clean-up has run.
            self.cut_to_cleanup();
            return Err(self.leave(at, Exit::Wake));
        } else if mark < self.stacks.choices.len() {
            self.keep_choices(mark);
        }
        Ok(())
    }

    /// Keeps only the oldest `count` choice points. None of the others may be a clean-up.
    #[inline(always)]
    pub(super) fn keep_choices(&mut self, count: usize) {
        self.stacks.choices.truncate(count);
        (self.stacks.protected, self.heap.boundary) = match self.stacks.choices.last_mut() {
            Some(choice) => {
                choice.heap_top = choice.heap_top.max(self.stacks.lasting_top);
                (choice.stack_top, choice.heap_top)
            }
            None => (0, 0),
        };
    }

    /// Returns to the state of the newest choice point, and gives its alternative.
    #[inline(never)]
    pub(super) fn backtrack(&mut self) -> Address {
        self.heap.woken.clear();
        let choice = self.stacks.choices.last().expect("a query keeps its own choice point");
        self.heap.undo_to(choice.trail_top);
        self.heap.cells.truncate(choice.heap_top);
        self.stacks.frame = choice.frame as usize;
        choice.alternative
    }

    /// A copy of a term that survives any backtracking, for `nb_setval/2` and its like.
    pub fn lasting_copy(&mut self, term: Cell) -> Cell {
        if !term.is_pointer() {
            return term;
        }
        let copy = self.heap.copy(term, Attributes::Keep);
        self.stacks.lasting_top = self.heap.top();
        self.keep_choices(self.stacks.choices.len());
        copy
    }
}
