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
use super::search::Search;
use super::{Machine, Unfinished};
use crate::compile::{Address, FRAME_REGISTERS, Register};
use crate::term::{Attributes, Cell};

const ADDRESS_BITS: u32 = 28;
/// Copying this many registers unconditionally is quicker than counting them.
const EAGER: usize = 4;
/// Room for the widest frame, or for all the arguments of a predicate.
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
pub(super) fn frame_header(previous: usize, resume: Address) -> Cell {
    Cell::packed((previous as u64) << ADDRESS_BITS | u64::from(resume))
}

/// The previous frame, and where to resume.
#[inline(always)]
pub(super) fn read_header(header: Cell) -> (usize, Address) {
    let bits = header.unpacked();
    ((bits >> ADDRESS_BITS) as usize, bits as Address & ((1 << ADDRESS_BITS) - 1))
}

/// The stack from `start` up. It always has this much room above its top.
#[inline(always)]
fn window(stack: &mut [Cell], start: usize) -> &mut [Cell; WINDOW] {
    // Positions fit in 32 bits, and saying so leaves a single bounds check.
    let start = start as u32 as usize;
    (&mut stack[start..start + WINDOW]).try_into().expect("the slice is one window long")
}

impl<W> Machine<W> {
    #[inline(always)]
    pub(super) fn stack_top(&self) -> usize {
        self.stacks.frame.max(self.stacks.protected)
    }

    /// Leaves a window's room above a new top.
    #[inline(always)]
    pub(super) fn make_room(&mut self, top: usize) {
        if top + WINDOW > self.stacks.cells.len() {
            self.grow_stack(top);
        }
    }

    #[cold]
    #[inline(never)]
    fn grow_stack(&mut self, top: usize) {
        self.stacks.cells.resize(top + 16 * WINDOW, Cell::ZERO);
    }

    #[inline(always)]
    pub(super) fn newest_header(&self) -> (usize, Address) {
        read_header(self.stacks.cells[self.stacks.frame - 1])
    }

    #[inline(always)]
    pub(super) fn push_frame(
        &mut self,
        count: u8,
        saved: &[Register; FRAME_REGISTERS],
        resume: Address,
    ) {
        let (top, count) = (self.stack_top(), usize::from(count));
        let slots = window(&mut self.stacks.cells, top);
        each_slot(count, |index| slots[index] = self.registers[usize::from(saved[index])]);
        slots[count] = frame_header(self.stacks.frame, resume);
        self.stacks.frame = top + count + 1;
        self.make_room(self.stacks.frame);
    }

    #[inline(always)]
    pub(super) fn pop_frame(&mut self, count: u8, saved: &[Register; FRAME_REGISTERS]) {
        let count = usize::from(count);
        let slots = window(&mut self.stacks.cells, self.stacks.frame - 1 - count);
        each_slot(count, |index| self.registers[usize::from(saved[index])] = slots[index]);
        self.stacks.frame = read_header(slots[count]).0;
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

    /// Makes a choice point that saves the first `arity` registers.
    #[inline(always)]
    pub(super) fn push_choice(&mut self, arity: u8, alternative: Address) {
        let (top, arity) = (self.stack_top(), usize::from(arity));
        copy_arguments(window(&mut self.stacks.cells, top), &self.registers, arity);
        self.push_choice_at(top + arity, alternative);
    }

    /// Makes a choice point that protects the stack up to `stack_top`.
    #[inline(always)]
    pub(super) fn push_choice_at(&mut self, stack_top: usize, alternative: Address) {
        let (heap_top, trail_top) = (self.heap.top(), self.heap.trail.len());
        let frame = self.stacks.frame as u32;
        self.stacks.choices.push(Choice { alternative, frame, stack_top, heap_top, trail_top });
        self.stacks.protected = stack_top;
        self.heap.boundary = heap_top;
        self.make_room(stack_top);
    }

    /// Makes a choice point that saves some terms instead of registers.
    #[inline(always)]
    pub(super) fn push_choice_with(&mut self, terms: &[Cell], alternative: Address) {
        let top = self.stack_top();
        window(&mut self.stacks.cells, top)[..terms.len()].copy_from_slice(terms);
        self.push_choice_at(top + terms.len(), alternative);
    }

    /// The terms that the choice point at `index` saved.
    pub(super) fn saved<const N: usize>(&self, index: usize) -> [Cell; N] {
        let start = self.stacks.choices[index].stack_top - N;
        std::array::from_fn(|offset| self.heap.deref(self.stacks.cells[start + offset]))
    }

    /// Reloads the registers from the newest choice point, after backtracking to it.
    #[inline(always)]
    pub(super) fn restore_arguments(&mut self, arity: u8) {
        let arity = usize::from(arity);
        copy_arguments(
            &mut self.registers,
            window(&mut self.stacks.cells, self.stacks.protected - arity),
            arity,
        );
        self.position.entry_mark = self.stacks.choices.len() - 1;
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
    #[inline(always)]
    pub(super) fn backtrack(&mut self) -> Address {
        let choice = *self.stacks.choices.last().expect("a query keeps its own choice point");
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

/// Visits the first `count` slots of a frame, and perhaps a few more: unused ones name the
/// scratch register.
#[inline(always)]
fn each_slot(count: usize, mut visit: impl FnMut(usize)) {
    (0..3).for_each(&mut visit);
    if count > 3 {
        (3..6).for_each(&mut visit);
        if count > 6 {
            (6..FRAME_REGISTERS).for_each(visit);
        }
    }
}

/// May copy more than `arity` cells, where nothing live is in the way.
#[inline(always)]
fn copy_arguments<const TO: usize, const FROM: usize>(
    to: &mut [Cell; TO],
    from: &[Cell; FROM],
    arity: usize,
) {
    to[..EAGER].copy_from_slice(&from[..EAGER]);
    if arity > EAGER {
        to[EAGER..2 * EAGER].copy_from_slice(&from[EAGER..2 * EAGER]);
        if arity > 2 * EAGER {
            to[..arity].copy_from_slice(&from[..arity]);
        }
    }
}
