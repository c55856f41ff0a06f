//! Goals that run between two goals of a clause: coroutines, and the clean-ups that a cut sets off.

use super::stacks::read_header;
use super::{Machine, code};
use crate::compile::Address;
use crate::term::{Cell, atoms};

impl<W> Machine<W> {
    #[inline(always)]
    pub(super) fn must_watch(&self) -> bool {
        self.has_attributes || !self.heap.woken.is_empty()
    }

    /// Replaces a variable's attributes: `att(Module, Value, More)`, or `[]` for none.
    pub fn put_attributes(&mut self, variable: Cell, attributes: Cell) {
        if !self.must_watch() {
            self.heap.woken.clear();
        }
        self.has_attributes = true;
        self.heap.set_attributes(variable, attributes);
    }

    /// Has a goal run as soon as the current built-in has succeeded.
    pub fn schedule(&mut self, goal: Cell) {
        self.heap.woken.push((Cell::atom(atoms::CALL), goal));
    }

    pub fn schedule_resource_error(&mut self, resource: &str) {
        let parts =
            [self.heap.term("resource_error", &[Cell::named(resource)]), self.heap.new_variable()];
        let ball = self.heap.compound(atoms::ERROR, &parts);
        let goal = self.heap.term("throw", &[ball]);
        self.schedule(goal);
    }

    /// Suspends the clause at `pc`, if goals are waiting and can run there.
    pub(super) fn wake(&mut self) -> Address {
        let site = self.code.site_at(self.pc).filter(|_| !self.heap.woken.is_empty());
        let Some((site, true)) = site else { return self.pc };
        let mut saved: Vec<Cell> = site.variables.iter().map(|live| self.get(live.1)).collect();
        saved.extend([Cell::count(self.entry_mark), Cell::count(self.pc as usize)]);
        self.push_terms(&saved, code::RESUME);
        let woken: Vec<Cell> = (std::mem::take(&mut self.heap.woken).into_iter())
            .map(|(attributes, value)| self.heap.compound(atoms::MINUS, &[attributes, value]))
            .collect();
        self.registers[0] = self.heap.list(woken);
        code::WAKE
    }

    pub(super) fn resume(&mut self) -> Address {
        let header = self.frame - 1;
        let pc = self.stack[header - 1].address() as Address;
        self.entry_mark = self.stack[header - 2].address();
        let (site, _) = self.code.site_at(pc).expect("a clause is suspended at a site");
        let values = &self.stack[header - 2 - site.variables.len()..];
        for (&(_, register), &value) in site.variables.iter().zip(values) {
            self.registers[usize::from(register)] = value;
        }
        self.frame = read_header(self.stack[header]).0;
        pc
    }

    /// Makes a choice point that runs `goal` when it is cut or backtracked into.
    pub fn push_cleanup(&mut self, goal: Cell) {
        self.push_choice_with(&[goal, Cell::count(self.cleanup_level)], code::CLEAN_UP);
        self.cleanup_level = self.choices.len();
    }

    /// Takes the clean-ups above `mark` off duty, and returns their goals, newest first.
    pub(super) fn take_cleanups(&mut self, mark: usize) -> Vec<Cell> {
        let mut goals = Vec::new();
        while self.cleanup_level > mark {
            let [goal, outer_level] = self.saved(self.cleanup_level - 1);
            self.cleanup_level = outer_level.address();
            goals.push(goal);
        }
        goals
    }

    /// Keeps the oldest `mark` choice points, and schedules the clean-ups among the others.
    pub(super) fn cut(&mut self, mark: usize) {
        self.take_cleanups(mark).into_iter().for_each(|goal| self.schedule(goal));
        self.keep_choices(mark);
    }

    /// Backtracking has reached a clean-up: runs it, and goes on failing.
    pub(super) fn clean_up_after_failure(&mut self) -> Address {
        self.cut(self.choices.len() - 1);
        self.push_terms(&[], crate::compile::FAIL);
        code::PROCEED
    }

    /// Gives up the choice point at `mark` but keeps the newer ones, for `*->`.
    pub fn soft_cut(&mut self, mark: usize) {
        if mark + 1 == self.choices.len() {
            self.keep_choices(mark);
        } else if let Some(choice) = self.choices.get_mut(mark) {
            choice.alternative = code::DISCARDED;
        }
    }
}
