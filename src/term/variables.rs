//! Joining unbound variables, and giving them attributes.
//!
//! Each join adds a link to the runs of references that lead to a variable. A variable knows how
//! long those are, so that dereferencing can be kept to logarithmic time.

use super::{Cell, Heap, Pace, Paced, Tag};

/// So many references in a row are quick to follow.
const SHORT_RUN: u8 = 16;

impl Heap {
    /// Of two unbound variables: the one to bind, and its value. A plain variable gives way to an
    /// attributed one, and a newer to an older, unless that would lengthen a long run of references.
    #[inline(never)]
    pub fn prepare_join(&mut self, left: Cell, right: Cell) -> (Cell, Cell) {
        let rank = |cell: Cell| (!cell.has_attributes(), cell.bits());
        let (mut gone, mut kept) =
            if rank(right) > rank(left) { (right, left) } else { (left, right) };
        if gone.depth() > kept.depth().max(SHORT_RUN) && gone.tag() == kept.tag() {
            (gone, kept) = (kept, gone);
            // The attributes change places too, so that the same hooks run.
            if let Some((one, other)) = self.attributes(gone).zip(self.attributes(kept)) {
                self.assign(gone.address() + 1, other);
                self.assign(kept.address() + 1, one);
            }
        }
        kept = kept.with_depth(kept.depth().max(gone.depth().saturating_add(1)));
        self.cells[kept.address()] = kept;
        (gone, kept)
    }

    #[inline(always)]
    pub(super) fn join(&mut self, pace: Pace, left: Cell, right: Cell) -> Paced {
        let (newer, older) = if left.bits() > right.bits() { (left, right) } else { (right, left) };
        let (variable, value) = if newer.is(Tag::Variable) && newer.depth() == 0 {
            // The usual case: a plain variable that nothing is bound to yet.
            let older = older.with_depth(older.depth() | 1);
            *pace.sure(self.cells.get_mut(older.address()))? = older;
            (newer, older)
        } else {
            pace.slow_down().map(|()| self.prepare_join(left, right))?
        };
        self.bind_at(pace, variable, value)
    }

    /// The attributes of an attributed variable.
    pub fn attributes(&self, variable: Cell) -> Option<Cell> {
        variable.is(Tag::Attributed).then(|| self.at(variable.address() + 1))
    }

    /// Replaces an unbound variable's attributes. With `[]` it becomes plain again.
    pub fn set_attributes(&mut self, variable: Cell, attributes: Cell) {
        let address = variable.address();
        let attributed = |at| Cell::pointer(Tag::Attributed, at).with_depth(variable.depth());
        match (variable.is(Tag::Attributed), attributes == Cell::NIL) {
            (true, false) => self.assign(address + 1, attributes),
            (true, true) => {
                self.assign(address, Cell::variable(address).with_depth(variable.depth()));
                self.assign(address + 1, Cell::VACANT);
            }
            // Moving each time would leave an ever longer run of references.
            (false, false) if self.cells.get(address + 1) == Some(&Cell::VACANT) => {
                self.assign(address, attributed(address));
                self.assign(address + 1, attributes);
            }
            (false, false) => {
                let moved = attributed(self.top());
                self.cells.extend_from_slice(&[moved, attributes]);
                self.bind(variable, moved);
            }
            (false, true) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Cell, Heap};
    use crate::term::Dialect;

    fn run_length(heap: &Heap, start: Cell) -> usize {
        let link = |&cell: &Cell| Some(heap.cells[cell.address()]).filter(|&next| next != cell);
        std::iter::successors(Some(start), link).count()
    }

    #[test]
    fn runs_of_references_stay_short() {
        for attributes in [Cell::NIL, Cell::ZERO] {
            let mut heap = Heap::new(Dialect::Swi);
            let variables = [(); 1000].map(|()| heap.new_variable());
            for variable in variables.into_iter().chain([variables[0]; 100]) {
                heap.set_attributes(heap.deref(variable), Cell::NIL);
                heap.set_attributes(heap.deref(variable), attributes);
            }
            assert!(variables.windows(2).rev().all(|pair| heap.unify(pair[0], pair[1])));
            assert!(variables.iter().all(|&variable| run_length(&heap, variable) < 24));
        }
    }
}
