//! Emits the instructions that build terms and match them.

use super::emit::Emitter;
use super::registers::Variable;
use super::{Argument, FAIL, Instruction, NIL_REGISTER, Register};
use crate::term::{Attributes, Cell, Functor, Record, Tag};

/// A term with no variables is copied in one step, if it has this many cells.
const MIN_GROUND_CELLS: usize = 8;

/// A register with a value in it, to be released once an instruction has read it.
#[derive(Clone, Copy)]
pub struct Operand {
    pub register: Register,
    /// The variable that lives there, unless the register is a temporary.
    variable: Option<Variable>,
}

impl Emitter<'_> {
    pub fn temporary(&mut self, wish: Option<Register>) -> Option<Operand> {
        Some(Operand { register: self.registers.take(wish)?, variable: None })
    }

    pub fn make_home(&mut self, variable: Variable, wish: Option<Register>) -> Option<Register> {
        let register = self.registers.take(wish.or(self.registers.wish(variable)))?;
        self.registers.settle(variable, register);
        Some(register)
    }

    /// Counts one mention, and frees the register if it was the last.
    pub fn release(&mut self, operand: Operand) {
        let Some(variable) = operand.variable else { return self.registers.free(operand.register) };
        let mentions = &mut self.mentions[usize::from(variable)];
        *mentions -= 1;
        if *mentions == 0 && !self.later.contains(variable) {
            self.registers.forget(variable);
        }
    }

    /// The variable that `term` is, if it has no value yet.
    pub fn fresh_variable(&self, term: Cell) -> Option<Variable> {
        let variable = self.numbers.get(&term).copied();
        variable.filter(|&variable| self.registers.home(variable).is_none())
    }

    pub fn head(&mut self, head: Cell) -> Option<()> {
        let mut arguments = Vec::new();
        for (argument, register) in
            self.heap.arguments(head).collect::<Vec<_>>().into_iter().zip(0..)
        {
            arguments.push((argument, self.temporary(Some(register))?));
        }
        // Variables keep their registers, and constants fail soonest.
        let rank =
            |term: Cell| if term.is_variable() { 0 } else { 1 + usize::from(term.is_pointer()) };
        arguments.sort_by_cached_key(|&(argument, _)| rank(argument));
        arguments.into_iter().try_for_each(|(argument, from)| self.match_term(argument, from))
    }

    pub fn unify(&mut self, left: Cell, right: Cell) -> Option<()> {
        // Load the side that is cheapest to have, and match the other against it.
        let cost = |term: Cell| match self.fresh_variable(term) {
            Some(_) => 2,
            None => u8::from(!term.is_variable()),
        };
        let (source, pattern) =
            if cost(left) <= cost(right) { (left, right) } else { (right, left) };
        let wish = self.fresh_variable(pattern).and_then(|variable| self.registers.wish(variable));
        let source = self.value(source, wish)?;
        self.match_term(pattern, source)
    }

    pub fn load_argument(&mut self, [position, term, argument]: [Cell; 3]) -> Option<()> {
        let inputs = [self.value(position, None)?, self.value(term, None)?];
        let result = self.result_for(argument)?;
        let [position, from] = inputs.map(|input| input.register);
        let to = result.register;
        self.code.push(Instruction::LoadArgument { to, position, from, otherwise: FAIL });
        inputs.into_iter().for_each(|input| self.release(input));
        self.match_term(argument, result)
    }

    pub fn load_functor(&mut self, [term, parts @ ..]: [Cell; 3]) -> Option<()> {
        let input = self.value(term, None)?;
        let results = [self.result_for(parts[0])?, self.result_for(parts[1])?];
        let (from, [name, arity]) = (input.register, results.map(|result| result.register));
        self.code.push(Instruction::LoadFunctor { name, arity, from, otherwise: FAIL });
        self.release(input);
        self.match_term(parts[0], results[0])?;
        self.match_term(parts[1], results[1])
    }

    /// A register for a value that is then to be matched with `term`.
    fn result_for(&mut self, term: Cell) -> Option<Operand> {
        self.temporary(self.fresh_variable(term).and_then(|variable| self.registers.wish(variable)))
    }

    /// Puts a term in a register.
    pub fn value(&mut self, term: Cell, wish: Option<Register>) -> Option<Operand> {
        if let Some(variable) = self.fresh_variable(term) {
            let to = self.make_home(variable, wish)?;
            self.code.push(Instruction::PutVariable { to });
        }
        if let Some(&variable) = self.numbers.get(&term) {
            Some(Operand { register: self.registers.home(variable)?, variable: Some(variable) })
        } else if term == Cell::NIL {
            Some(Operand { register: NIL_REGISTER, variable: None })
        } else if let Some(record) = self.as_ground(term) {
            let operand = self.temporary(wish)?;
            let cells = record.cells().into();
            self.code.push(Instruction::PutGround { to: operand.register, cells });
            Some(operand)
        } else if term.is_pointer() {
            self.build(term, wish)
        } else {
            let operand = self.temporary(wish)?;
            self.code.push(Instruction::PutConstant { to: operand.register, value: term });
            Some(operand)
        }
    }

    /// Unifies a term with an operand, and releases the operand.
    pub fn match_term(&mut self, term: Cell, operand: Operand) -> Option<()> {
        let from = operand.register;
        if term.is_compound() && self.as_ground(term).is_none() {
            return self.take_apart(term, operand);
        } else if let Some(variable) = self.fresh_variable(term) {
            self.release(operand);
            let is_free = self.registers.is_free(from);
            let to = self.make_home(variable, is_free.then_some(from))?;
            self.code.extend((!is_free).then(|| Instruction::Move([(to, from)].into())));
            self.release(Operand { register: to, variable: Some(variable) });
            return Some(());
        } else if term.is_pointer() {
            let other = self.value(term, None)?;
            self.code.push(Instruction::GetValue { from, other: other.register });
            self.release(other);
        } else {
            self.code.push(Instruction::GetConstant { from, value: term });
        }
        self.release(operand);
        Some(())
    }

    /// A copy of a box, or of a large term with no variables.
    fn as_ground(&mut self, term: Cell) -> Option<Record> {
        let is_ground = term.is_pointer() && !self.heap.contains(term, Cell::is_variable);
        let record = is_ground.then(|| self.heap.record(term, Attributes::Drop))?;
        (term.is(Tag::Boxed) || record.cells().len() >= MIN_GROUND_CELLS).then_some(record)
    }

    fn children(&self, term: Cell) -> Vec<(Cell, Option<Operand>)> {
        self.heap.slots(term).map(|slot| (self.heap.at(slot), None)).collect()
    }

    fn build(&mut self, term: Cell, wish: Option<Register>) -> Option<Operand> {
        let mut children = self.children(term);
        // Inner terms come first, from the right, so that a long list needs few registers.
        for (child, operand) in children.iter_mut().rev() {
            if child.is_pointer() && !child.is_variable() {
                *operand = Some(self.value(*child, None)?);
            }
        }
        self.load_constants(&mut children)?;
        let arguments = self.arguments(&mut children, false)?;
        let (result, header) = (self.temporary(wish)?, self.header(term));
        self.code.push(Instruction::PutCompound { to: result.register, header, arguments });
        Some(result)
    }

    fn take_apart(&mut self, term: Cell, operand: Operand) -> Option<()> {
        let mut children = self.children(term);
        self.load_constants(&mut children)?;
        self.release(operand);
        let (arguments, header) = (self.arguments(&mut children, true)?, self.header(term));
        self.code.push(Instruction::GetCompound { from: operand.register, header, arguments });
        let mut nested =
            children.into_iter().filter_map(|(child, operand)| Some((child, operand?)));
        nested.try_for_each(|(child, operand)| self.match_term(child, operand))
    }

    fn header(&self, term: Cell) -> Option<Functor> {
        term.is(Tag::Structure).then(|| self.heap.header(term))
    }

    fn load_constants(&mut self, children: &mut [(Cell, Option<Operand>)]) -> Option<()> {
        for (child, operand) in children.iter_mut().filter(|child| !child.0.is_pointer()) {
            *operand = Some(self.value(*child, None)?);
        }
        Some(())
    }

    /// Gives each child a register, in the order in which the machine will visit them. One that must
    /// be matched afterwards gets a new variable, and keeps it as its operand.
    fn arguments(
        &mut self,
        children: &mut [(Cell, Option<Operand>)],
        is_matching: bool,
    ) -> Option<Box<[Argument]>> {
        let mut met = Vec::new();
        let argument = |(child, loaded): &mut (Cell, Option<Operand>)| {
            let is_repeat = is_matching && met.contains(child);
            let fresh = self.fresh_variable(*child);
            if let Some(variable) = fresh {
                self.make_home(variable, None)?;
                met.push(*child);
            }
            let operand = match loaded.take() {
                Some(operand) => operand,
                None if child.is_variable() && !is_repeat => self.value(*child, None)?,
                None => {
                    let register = loaded.insert(self.temporary(None)?).register;
                    return Some(Argument { register, is_fresh: true });
                }
            };
            self.release(operand);
            Some(Argument { register: operand.register, is_fresh: fresh.is_some() })
        };
        children.iter_mut().map(argument).collect()
    }
}
