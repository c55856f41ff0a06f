//! Counting on backtracking, with one choice point that is updated in place.

use super::{Machine, code};
use crate::compile::Address;
use crate::term::{Cell, Pace};

impl<W> Machine<W> {
    #[inline(never)]
    pub(super) fn count(&mut self) -> Address {
        let [low, high, variable] = [0, 1, 2].map(|register| self.term(register));
        if low != high {
            self.push_choice_with(&[low, high, variable], code::NEXT_COUNT);
        }
        self.heap.bind(variable, low);
        code::PROCEED
    }

    #[inline(always)]
    pub(super) fn next_count(&mut self) -> Address {
        let saved = &mut self.stacks.cells[self.stacks.protected - 3..][..3];
        saved[0] = Cell::from_bits(saved[0].bits() + Cell::count(1).bits());
        let [next, high, variable] = [saved[0], saved[1], saved[2]];
        // The last step leaves no choice point, and only a real call can check the limits.
        if next == high || self.limits.fuel == 1 {
            _ = self.restore_arguments(Pace::Careful, 3, 3);
            self.keep_choices(self.position.entry_mark);
            return code::COUNT;
        }
        self.limits.fuel -= 1;
        self.heap.bind(variable, next);
        code::PROCEED
    }
}
