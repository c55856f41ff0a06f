//! Binding, unification and undoing them.

use super::cycles::Revisits;
use super::{Cell, Heap, Pace, Paced, Tag, Trailed, atoms, require};

/// How many compound terms are unified by recursion, which is quickest for small terms.
const QUICK_TERMS: u32 = 32;

/// What unification does about making a cyclic term: the values of the flag `occurs_check`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OccursCheck {
    Off,
    Fail,
    Error,
}

impl Heap {
    #[inline(always)]
    pub fn cell(&self, pace: Pace, address: usize) -> Paced<Cell> {
        pace.sure(self.cells.get(address)).copied()
    }

    /// Dereferences a term: `Ok` with its value, or `Err` with the unbound variable that it leads to.
    #[inline(always)]
    pub fn follow(&self, pace: Pace, mut term: Cell) -> Paced<Result<Cell, Cell>> {
        if !term.is_variable() {
            return Ok(Ok(term));
        }
        loop {
            let next = self.cell(pace, term.address())?;
            if next == term {
                return Ok(Err(term));
            } else if !next.is_variable() {
                return Ok(Ok(next));
            }
            // A second reference is rare, and saying so keeps the first from being laid out as a loop.
            std::hint::cold_path();
            term = next;
        }
    }

    /// Binds an unbound variable.
    #[inline(always)]
    pub fn bind(&mut self, variable: Cell, value: Cell) {
        _ = self.bind_at(Pace::Careful, variable, value);
    }

    #[inline(always)]
    pub fn bind_at(&mut self, pace: Pace, variable: Cell, value: Cell) -> Paced {
        let address = variable.address();
        if variable.has_attributes() {
            pace.slow_down()?;
            self.wake(address, value);
        }
        let cell = pace.sure(self.cells.get_mut(address))?;
        if address < self.boundary {
            pace.push(&mut self.trail, Trailed { address, old: variable })?;
        }
        *cell = value;
        Ok(())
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
            OccursCheck::Off => self.unify_at(Pace::Careful, left, right).is_ok(),
            mode => self.unify_finitely(left, right, mode),
        }
    }

    /// Unifies, but refuses to bind a variable to a term that contains it.
    #[inline(never)]
    pub fn unify_finitely(&mut self, left: Cell, right: Cell, mode: OccursCheck) -> bool {
        // For a moment every binding is trailed, so that the trail lists them all.
        let (start, boundary) =
            (self.trail.len(), std::mem::replace(&mut self.boundary, usize::MAX));
        let unifies = self.unify_at(Pace::Careful, left, right).is_ok();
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

    /// [`Heap::unify`] for steps, which should not pay for a call. It makes no occurs check.
    #[inline(always)]
    pub fn unify_at(&mut self, pace: Pace, left: Cell, right: Cell) -> Paced {
        let Some((left, right)) = self.unify_tops(pace, left, right)? else { return Ok(()) };
        pace.slow_down()?;
        self.unify_parts(left, right, QUICK_TERMS).map(drop)
    }

    /// Settles every case but two compound terms or boxes, which it returns.
    #[inline(always)]
    fn unify_tops(&mut self, pace: Pace, left: Cell, right: Cell) -> Paced<Option<(Cell, Cell)>> {
        match self.follow(pace, left)? {
            Ok(left) => match self.follow(pace, right)? {
                Ok(right) if left == right => {}
                Ok(right) => {
                    require(left.is_pointer() && left.bits() as u8 == right.bits() as u8)?;
                    return Ok(Some((left, right)));
                }
                Err(right) => self.bind_at(pace, right, left)?,
            },
            Err(left) => match self.follow(pace, right)? {
                Ok(right) => self.bind_at(pace, left, right)?,
                Err(right) if left == right => {}
                Err(right) => self.join(pace, left, right)?,
            },
        }
        Ok(None)
    }

    /// Returns how many of the `quick` terms are left.
    #[inline(never)]
    fn unify_parts(&mut self, mut left: Cell, mut right: Cell, mut quick: u32) -> Paced<u32> {
        'terms: while quick > 0 {
            quick -= 1;
            let (mut slot, distance) =
                (left.address(), right.address().wrapping_sub(left.address()));
            let mut end = slot + 2;
            if !left.is(Tag::List) {
                require(self.header(left) == self.header(right))?;
                (slot, end) = (slot + 1, slot + 1 + self.header(left).arity());
            }
            for slot in slot..end {
                let (one, other) = (self.cells[slot], self.cells[slot.wrapping_add(distance)]);
                match self.unify_tops(Pace::Careful, one, other)? {
                    Some(last) if slot + 1 == end => {
                        (left, right) = last;
                        continue 'terms;
                    }
                    Some((one, other)) => quick = self.unify_parts(one, other, quick)?,
                    None => {}
                }
            }
            return Ok(quick);
        }
        self.unify_deep(left, right).map(|()| 0)
    }

    /// Needs no native stack, and ends on cyclic terms.
    #[inline(never)]
    fn unify_deep(&mut self, mut left: Cell, mut right: Cell) -> Paced {
        let mut revisits = Revisits::new(self);
        self.pairs.clear();
        loop {
            require(left.is(Tag::List) || self.header(left) == self.header(right))?;
            let slots = self.slots(left);
            let distance = right.address().wrapping_sub(left.address());
            let mut nested = None;
            if !revisits.is_repeat(left, right, slots.len()) {
                for slot in slots {
                    let (left, right) = (self.cells[slot], self.cells[slot.wrapping_add(distance)]);
                    match self.unify_tops(Pace::Careful, left, right)? {
                        Some(pair) if nested.is_some() => self.pairs.push(pair),
                        pair => nested = nested.or(pair),
                    }
                }
            }
            match nested.or_else(|| self.pairs.pop()) {
                Some(pair) => (left, right) = pair,
                None => return Ok(()),
            }
        }
    }
}
