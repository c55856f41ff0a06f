//! Goals that run between two goals of a clause: coroutines, and the clean-ups that a cut sets off.

use super::stacks::read_header;
use super::{Machine, code};
use crate::compile::Address;
use crate::term::{Cell, Tag, atoms};

impl<W> Machine<W> {
    #[inline(always)]
    pub(super) fn must_watch(&self) -> bool {
        self.heap.has_attributes || !self.heap.woken.is_empty()
    }

    /// Replaces a variable's attributes: `att(Module, Value, More)`, or `[]` for none.
    pub fn put_attributes(&mut self, variable: Cell, attributes: Cell) {
        self.heap.has_attributes = true;
        // While `call_residue_vars/2` runs, a global variable lists those that gain attributes.
        if variable.is(Tag::Variable)
            && let Some(holder) = self.globals.get(&atoms::RESIDUE).map(|holder| holder.address())
            && self.heap.at(holder).is_compound()
        {
            let longer = self.heap.cons(variable, self.heap.at(holder));
            self.heap.assign(holder, longer);
        }
        self.heap.set_attributes(variable, attributes);
    }

    /// Has a goal run as soon as the current built-in has succeeded.
    pub fn schedule(&mut self, goal: Cell) {
        self.heap.woken.push((Cell::atom(atoms::CALL), goal));
    }

    /// Suspends the clause at `pc`, if goals are waiting and can run there.
    pub(super) fn wake(&mut self) -> Address {
        let live = self.code.live_at(self.position.pc).filter(|_| !self.heap.woken.is_empty());
        let Some(live) = live.cloned() else { return self.position.pc };
        let place = [self.position.entry_mark, self.position.pc as usize].map(Cell::count);
        let top = self.stack_top();
        for (slot, &(_, register)) in self.stacks.cells[top..].iter_mut().zip(live.iter()) {
            *slot = self.registers[usize::from(register)];
        }
        self.stacks.cells[top + live.len()..][..2].copy_from_slice(&place);
        self.finish_frame(top + live.len() + 2, code::RESUME);
        self.registers[0] = Cell::NIL;
        while let Some((attributes, value)) = self.heap.woken.pop() {
            let pair = self.heap.compound(atoms::MINUS, &[attributes, value]);
            self.registers[0] = self.heap.cons(pair, self.registers[0]);
        }
        code::WAKE
    }

    pub(super) fn resume_clause(&mut self) -> Address {
        let header = self.stacks.frame - 1;
        let pc = self.stacks.cells[header - 1].as_count() as Address;
        self.position.entry_mark = self.stacks.cells[header - 2].as_count();
        let live = self.code.live_at(pc).expect("a clause is suspended at a site");
        let values = &self.stacks.cells[header - 2 - live.len()..];
        for (&(_, register), &value) in live.iter().zip(values) {
            self.registers[usize::from(register)] = value;
        }
        self.stacks.frame = read_header(self.stacks.cells[header]).0;
        pc
    }

    /// Makes a choice point that runs `goal` when it is cut or backtracked into.
    pub fn push_cleanup(&mut self, goal: Cell) {
        self.push_choice_with(&[goal, Cell::count(self.stacks.cleanup_level)], code::CLEAN_UP);
        self.stacks.cleanup_level = self.stacks.choices.len();
    }

    /// Removes the newest clean-up with all newer choice points, and returns its goal.
    pub fn pop_cleanup(&mut self) -> Cell {
        let index = self.stacks.cleanup_level - 1;
        let [goal, outer_level] = self.saved(index);
        self.stacks.cleanup_level = outer_level.as_count();
        self.keep_choices(index);
        goal
    }

    /// Cuts as far as the newest clean-up, and has that run. Older ones stay on duty, so that they
    /// still run if this one throws.
    pub(super) fn cut_to_cleanup(&mut self) {
        let goal = self.pop_cleanup();
        self.schedule(goal);
    }

    /// Backtracking has reached a clean-up: runs it, and goes on failing.
    pub(super) fn clean_up_after_failure(&mut self) -> Address {
        self.cut_to_cleanup();
        self.push_terms(&[], crate::compile::FAIL);
        code::PROCEED
    }

    /// Gives up the choice point at `mark` but keeps the newer ones, for `*->`.
    pub fn soft_cut(&mut self, mark: usize) {
        if mark + 1 == self.stacks.choices.len() {
            self.keep_choices(mark);
        } else if let Some(choice) = self.stacks.choices.get_mut(mark) {
            choice.alternative = code::DISCARDED;
        }
    }
}
