//! The instructions that build lists and structures and take them apart.

use super::Machine;
use crate::compile::{FIRST_ARGUMENTS, Instruction, Register};
use crate::term::{Cell, Functor, Tag};

enum Mode {
    /// Take this term apart.
    Read(Cell),
    /// Build a term, and bind this variable to it.
    Write(Cell),
    Clash,
}

impl<W> Machine<W> {
    #[inline(always)]
    pub(super) fn get(&self, register: Register) -> Cell {
        self.registers[usize::from(register)]
    }

    /// The register's term, dereferenced.
    #[inline(always)]
    pub(super) fn term(&self, register: Register) -> Cell {
        self.heap.deref(self.get(register))
    }

    /// Dereferences a register only as far as it takes to tell how to match it with a term of this tag.
    #[inline(always)]
    fn mode(&self, tag: Tag, register: Register) -> Mode {
        let mut term = self.get(register);
        while term.tag() != tag {
            if !term.is_variable() {
                return Mode::Clash;
            }
            let next = self.heap.cells[term.address()];
            if next == term {
                return Mode::Write(term);
            }
            term = next;
        }
        Mode::Read(term)
    }

    #[inline(always)]
    pub(super) fn set(&mut self, register: Register, value: Cell) {
        self.registers[usize::from(register)] = value;
    }

    /// The cell for an argument that is being built at `address`.
    #[inline(always)]
    fn written(&mut self, register: Register, is_fresh: bool, address: usize) -> Cell {
        if is_fresh {
            self.set(register, Cell::variable(address));
        }
        self.get(register)
    }

    /// Matches an argument that is being read.
    #[inline(always)]
    fn read(&mut self, register: Register, is_fresh: bool, cell: Cell) -> bool {
        if is_fresh {
            self.set(register, cell);
            return true;
        }
        self.heap.unify_inline(self.get(register), cell)
    }

    #[inline(always)]
    pub(super) fn get_constant(&mut self, from: Register, value: Cell) -> bool {
        let term = self.term(from);
        if term.is_variable() {
            self.heap.bind(term, value);
            return true;
        }
        term == value
    }

    #[inline(always)]
    pub(super) fn put_list(&mut self, fresh: u8, head: Register, tail: Register) -> Cell {
        let top = self.heap.top();
        let head = self.written(head, fresh & 1 != 0, top);
        let tail = self.written(tail, fresh & 2 != 0, top + 1);
        self.heap.cons(head, tail)
    }

    #[inline(always)]
    pub(super) fn get_list(
        &mut self,
        from: Register,
        fresh: u8,
        head: Register,
        tail: Register,
    ) -> bool {
        match self.mode(Tag::List, from) {
            Mode::Read(list) => self.read_two(list.address(), fresh, head, tail),
            Mode::Write(variable) => {
                self.heap.bind(variable, Cell::pointer(Tag::List, self.heap.top()));
                self.put_list(fresh, head, tail);
                true
            }
            Mode::Clash => false,
        }
    }

    #[inline(always)]
    fn read_two(&mut self, address: usize, fresh: u8, left: Register, right: Register) -> bool {
        let (second, first) = (self.heap.cells[address + 1], self.heap.cells[address]);
        self.read(left, fresh & 1 != 0, first) && self.read(right, fresh & 2 != 0, second)
    }

    #[inline(always)]
    pub(super) fn put_pair(
        &mut self,
        header: Functor,
        fresh: u8,
        left: Register,
        right: Register,
    ) -> Cell {
        let top = self.heap.top();
        let left = self.written(left, fresh & 1 != 0, top + 1);
        let right = self.written(right, fresh & 2 != 0, top + 2);
        self.heap.cells.extend_from_slice(&[header.cell(), left, right]);
        Cell::pointer(Tag::Structure, top)
    }

    #[inline(always)]
    pub(super) fn get_pair(
        &mut self,
        from: Register,
        header: Functor,
        fresh: u8,
        left: Register,
        right: Register,
    ) -> bool {
        match self.mode(Tag::Structure, from) {
            Mode::Read(pair) => {
                self.heap.header(pair) == header
                    && self.read_two(pair.address() + 1, fresh, left, right)
            }
            Mode::Write(variable) => {
                self.heap.bind(variable, Cell::pointer(Tag::Structure, self.heap.top()));
                self.put_pair(header, fresh, left, right);
                true
            }
            Mode::Clash => false,
        }
    }

    #[inline(always)]
    pub(super) fn put_structure(
        &mut self,
        header: Functor,
        fresh: u8,
        arguments: &[Register; FIRST_ARGUMENTS],
    ) -> Cell {
        let (top, count) = (self.heap.top(), header.arity().min(FIRST_ARGUMENTS));
        // Appending a fixed block and trimming it is quicker than pushing each cell.
        self.heap.cells.extend_from_slice(&[header.cell(); FIRST_ARGUMENTS + 1]);
        let block = &mut self.heap.cells[top + 1..top + 1 + FIRST_ARGUMENTS];
        for index in 0..count {
            let register = &mut self.registers[usize::from(arguments[index])];
            if fresh >> index & 1 != 0 {
                *register = Cell::variable(top + 1 + index);
            }
            block[index] = *register;
        }
        self.heap.cells.truncate(top + 1 + count);
        self.position.next_argument = 0;
        Cell::pointer(Tag::Structure, top)
    }

    #[inline(never)]
    pub(super) fn put_ground(&mut self, to: Register, data: &[Instruction]) {
        let base = self.heap.top();
        self.heap.cells.extend(data.iter().map(|slot| match slot {
            Instruction::Data(cell) => cell.moved(base),
            _ => Cell::NIL,
        }));
        self.set(to, self.heap.cells[base]);
    }

    #[inline(always)]
    pub(super) fn get_structure(
        &mut self,
        from: Register,
        header: Functor,
        fresh: u8,
        arguments: &[Register; FIRST_ARGUMENTS],
    ) -> bool {
        match self.mode(Tag::Structure, from) {
            Mode::Read(term) => {
                let count = header.arity().min(FIRST_ARGUMENTS);
                self.heap.header(term) == header
                    && self.read_arguments(term.address() + 1, fresh, &arguments[..count])
            }
            Mode::Write(variable) => {
                self.heap.bind(variable, Cell::pointer(Tag::Structure, self.heap.top()));
                self.put_structure(header, fresh, arguments);
                true
            }
            Mode::Clash => false,
        }
    }

    #[inline(always)]
    fn read_arguments(&mut self, first: usize, fresh: u8, arguments: &[Register]) -> bool {
        self.position.next_argument = first + arguments.len();
        for (index, &register) in arguments.iter().enumerate() {
            if !self.read(register, fresh >> index & 1 != 0, self.heap.cells[first + index]) {
                return false;
            }
        }
        true
    }

    #[inline(always)]
    pub(super) fn load_argument(
        &mut self,
        to: Register,
        position: Register,
        from: Register,
    ) -> bool {
        let index =
            self.term(position).as_small().and_then(|place| usize::try_from(place - 1).ok());
        let slot = index.and_then(|index| self.heap.slots(self.term(from)).nth(index));
        slot.map(|slot| self.set(to, self.heap.cells[slot])).is_some()
    }

    #[inline(always)]
    pub(super) fn load_functor(&mut self, name: Register, arity: Register, from: Register) {
        let term = self.term(from);
        let functor = term.is_compound().then(|| self.heap.functor(term)).flatten();
        self.set(name, functor.map_or(term, |functor| Cell::atom(functor.name())));
        self.set(arity, Cell::count(functor.map_or(0, Functor::arity)));
    }

    #[inline(never)]
    pub(super) fn more_arguments(&mut self, fresh: u8, arguments: &[Register]) -> bool {
        if self.position.next_argument != 0 {
            return self.read_arguments(self.position.next_argument, fresh, arguments);
        }
        for (index, &register) in arguments.iter().enumerate() {
            let cell = self.written(register, fresh >> index & 1 != 0, self.heap.top());
            self.heap.cells.push(cell);
        }
        true
    }
}
