//! Binding, unification and undoing them.

use super::cycles::Revisits;
use super::{Cell, Heap, Tag, Trailed, atoms};

/// How many levels of a term are unified by recursion, which is quickest for small terms.
const QUICK_DEPTH: u32 = 4;

/// What unification does about making a cyclic term: the values of the flag `occurs_check`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OccursCheck {
    Off,
    Fail,
    Error,
}

impl Heap {
    /// Binds an unbound variable.
    #[inline(always)]
    pub fn bind(&mut self, variable: Cell, value: Cell) {
        let address = variable.address();
        self.cells[address] = value;
        if address < self.boundary {
            self.trail.push(Trailed { address, old: variable });
        }
        if variable.tag() == Tag::Attributed {
            self.wake(address, value);
        }
    }

    #[cold]
    #[inline(never)]
    fn wake(&mut self, address: usize, value: Cell) {
        self.woken.push((self.cells[address + 1], value));
    }

    /// Overwrites any cell until backtracking restores it.
    pub fn assign(&mut self, address: usize, value: Cell) {
        let old = std::mem::replace(&mut self.cells[address], value);
        if address < self.boundary {
            self.trail.push(Trailed { address, old });
        }
    }

    /// Undoes changes until the trail has this length.
    #[inline(always)]
    pub fn undo_to(&mut self, length: usize) {
        while self.trail.len() > length {
            if let Some(Trailed { address, old }) = self.trail.pop() {
                self.cells[address] = old;
            }
        }
    }

    /// Runs `action`, then undoes its bindings and forgets the goals that they woke.
    pub fn tentatively<T>(&mut self, action: impl FnOnce(&mut Heap) -> T) -> T {
        let (trail, woken) = (self.trail.len(), self.woken.len());
        let boundary = std::mem::replace(&mut self.boundary, usize::MAX);
        let result = action(self);
        self.undo_to(trail);
        self.woken.truncate(woken);
        self.boundary = boundary;
        result
    }

    /// Unifies two terms, which need not be dereferenced. Failure can leave bindings behind.
    #[inline(never)]
    pub fn unify(&mut self, left: Cell, right: Cell) -> bool {
        match self.occurs_check {
            OccursCheck::Off => self.unify_inline(left, right),
            mode => self.unify_finitely(left, right, mode),
        }
    }

    /// Joining many constrained variables in turn leaves a long chain of references. This points each
    /// link that `term` leads through straight to the end.
    #[inline(always)]
    pub fn shorten_chain(&mut self, term: Cell) {
        let mut link = if term.tag() == Tag::Variable { self.cells[term.address()] } else { term };
        if link.tag() == Tag::Attributed {
            let end = self.deref(link);
            while link != end && self.cells[link.address()] != end {
                let next = self.cells[link.address()];
                self.assign(link.address(), end);
                link = next;
            }
        }
    }

    /// Unifies, but refuses to bind a variable to a term that contains it.
    #[inline(never)]
    pub fn unify_finitely(&mut self, left: Cell, right: Cell, mode: OccursCheck) -> bool {
        // For a moment every binding is trailed, so that the trail lists them all.
        let (start, boundary) =
            (self.trail.len(), std::mem::replace(&mut self.boundary, usize::MAX));
        let unifies = self.unify_inline(left, right);
        self.boundary = boundary;
        let mut bindings = self.trail[start..].iter().filter(|_| unifies);
        if let Some(&Trailed { address, old }) =
            bindings.find(|made| self.holds_itself(made.address))
        {
            let value = self.cells[address];
            self.undo_to(start);
            if mode == OccursCheck::Error {
                let parts = [self.term("occurs_check", &[old, value]), self.new_variable()];
                let ball = self.compound(atoms::ERROR, &parts);
                let goal = self.term("throw", &[ball]);
                self.woken.push((Cell::atom(atoms::CALL), goal));
            }
            return mode == OccursCheck::Error;
        }
        self.trail.extract_if(start.., |made| made.address >= boundary).for_each(drop);
        unifies
    }

    /// Whether the value of the variable at `address` leads back to that variable.
    fn holds_itself(&self, address: usize) -> bool {
        let (mut pending, mut revisits) = (Vec::new(), Revisits::new(self));
        let mut next = Some(self.at(address)).filter(|value| value.is_compound());
        while let Some(term) = next.take().or_else(|| pending.pop()) {
            let slots = self.slots(term);
            if revisits.is_repeat(term, term, slots.len()) {
                continue;
            }
            for mut slot in slots {
                while slot != address
                    && self.cells[slot].is_variable()
                    && self.cells[slot].address() != slot
                {
                    slot = self.cells[slot].address();
                }
                if slot == address {
                    return true;
                } else if self.cells[slot].is_compound() {
                    pending.extend(next.replace(self.cells[slot]));
                }
            }
        }
        false
    }

    /// [`Heap::unify`] for the run loop, which should not pay for a call.
    #[inline(always)]
    pub fn unify_inline(&mut self, left: Cell, right: Cell) -> bool {
        let (left, right) = (self.deref(left), self.deref(right));
        self.unify_shallow(left, right)
            .unwrap_or_else(|| self.unify_inside(left, right, QUICK_DEPTH))
    }

    /// Settles every case but two compound terms or two boxes.
    #[inline(always)]
    fn unify_shallow(&mut self, left: Cell, right: Cell) -> Option<bool> {
        if left == right {
            Some(true)
        } else if left.is_variable() {
            // A plain variable gives way to an attributed one, and a newer to an older.
            let rank = |cell: Cell| (cell.tag() == Tag::Variable, cell.address());
            if right.is_variable() && rank(right) > rank(left) {
                self.bind(right, left);
            } else {
                self.bind(left, right);
            }
            Some(true)
        } else if right.is_variable() {
            self.bind(right, left);
            Some(true)
        } else if left.tag() != right.tag() || !left.is_pointer() {
            Some(false)
        } else {
            None
        }
    }

    #[inline(never)]
    fn unify_inside(&mut self, left: Cell, right: Cell, depth: u32) -> bool {
        let (mut slot, mut other) = (left.address(), right.address());
        let mut end = slot + 2;
        if left.tag() != Tag::List {
            let header = self.header(left);
            if header != self.header(right) {
                return false;
            }
            (slot, other, end) = (slot + 1, other + 1, slot + 1 + header.arity());
        }
        if depth == 0 {
            return self.unify_deep(left, right);
        }
        while slot < end {
            let (left, right) = (self.at(slot), self.at(other));
            if !self
                .unify_shallow(left, right)
                .unwrap_or_else(|| self.unify_inside(left, right, depth - 1))
            {
                return false;
            }
            (slot, other) = (slot + 1, other + 1);
        }
        true
    }

    /// Needs no native stack, and ends on cyclic terms.
    #[inline(never)]
    fn unify_deep(&mut self, mut left: Cell, mut right: Cell) -> bool {
        let mut revisits = Revisits::new(self);
        self.pairs.clear();
        loop {
            if left.tag() != Tag::List && self.header(left) != self.header(right) {
                return false;
            }
            let slots = self.slots(left);
            let distance = right.address().wrapping_sub(left.address());
            let mut nested = None;
            if !revisits.is_repeat(left, right, slots.len()) {
                for slot in slots {
                    let (left, right) = (self.at(slot), self.at(slot.wrapping_add(distance)));
                    match self.unify_shallow(left, right) {
                        Some(true) => {}
                        Some(false) => return false,
                        None if nested.is_none() => nested = Some((left, right)),
                        None => self.pairs.push((left, right)),
                    }
                }
            }
            match nested.or_else(|| self.pairs.pop()) {
                Some(pair) => (left, right) = pair,
                None => return true,
            }
        }
    }

    /// The attributes of an attributed variable.
    pub fn attributes(&self, variable: Cell) -> Option<Cell> {
        (variable.tag() == Tag::Attributed).then(|| self.at(variable.address() + 1))
    }

    /// Replaces an unbound variable's attributes. With `[]` it becomes plain again.
    pub fn set_attributes(&mut self, variable: Cell, attributes: Cell) {
        match (variable.tag() == Tag::Attributed, attributes == Cell::NIL) {
            (true, false) => self.assign(variable.address() + 1, attributes),
            (true, true) => {
                let plain = self.new_variable();
                self.assign(variable.address(), plain);
            }
            (false, false) => {
                let attributed = Cell::pointer(Tag::Attributed, self.top());
                self.cells.extend_from_slice(&[attributed, attributes]);
                self.bind(variable, attributed);
            }
            (false, true) => {}
        }
    }
}
