//! Emits a clause's control flow: goals in sequence, and calls.
//!
//! Variables live in registers. A call that is not last saves the live ones in a frame
//! and restores them when it returns, so a frame never changes and holds nothing dead.
//! Methods return `None` when the registers run out.

use rustc_hash::FxHashMap;

use super::goals::{Action, Goal};
use super::registers::{Registers, Set, Variable, parallel_moves};
use super::{Address, Compiled, FAIL, FrameShape, Instruction, PredicateId, Register, Site};
use crate::term::{Cell, Heap};

pub struct Emitter<'a> {
    pub heap: &'a mut Heap,
    pub code: Vec<Instruction>,
    pub registers: Registers,
    /// The variables that goals after the current one need.
    pub later: Set,
    /// How often the current goal has yet to mention each variable.
    pub mentions: Vec<u32>,
    pub numbers: FxHashMap<Cell, Variable>,
    /// Each variable's cell, by number.
    pub variables: Vec<Cell>,
    /// The variables that hold the mark of a cut.
    marks: Set,
    frames: Vec<FrameShape>,
    sites: Vec<Site>,
    /// Where the clause's record was loaded.
    base: usize,
}

/// What follows a sequence of goals.
#[derive(Clone, Copy)]
pub struct Sequel {
    pub needs: Set,
    pub is_return: bool,
}

/// Whether control can reach the end of the code just emitted.
pub type FallsThrough = bool;

/// `base` is where the clause's record was loaded.
pub fn emit_clause(heap: &mut Heap, base: usize, head: Cell, body: &[Goal]) -> Option<Compiled> {
    let mut variables = Vec::new();
    let mut numbers = FxHashMap::default();
    let mut note = |term| {
        each_variable(heap, term, &mut |variable| {
            numbers.entry(variable).or_insert_with(|| {
                variables.push(variable);
                (variables.len() - 1) as Variable
            });
        });
    };
    note(head);
    body.iter().for_each(|goal| goal.each_term(&mut note));
    Variable::try_from(variables.len()).ok()?;
    let mut emitter = Emitter {
        heap,
        code: Vec::new(),
        registers: Registers::default(),
        later: Set::default(),
        mentions: vec![0; variables.len()],
        numbers,
        variables,
        marks: Set::default(),
        frames: Vec::new(),
        sites: Vec::new(),
        base,
    };
    emitter.later = emitter.needs(body);
    emitter.count_mentions(head);
    emitter.plan_for(body);
    emitter.head(head)?;
    emitter.sequence(body, Sequel { needs: Set::default(), is_return: true })?;
    let Emitter { code, sites, frames, .. } = emitter;
    Some(Compiled { instructions: code, sites, frames })
}

fn each_variable(heap: &Heap, term: Cell, visit: &mut impl FnMut(Cell)) {
    if term.is_variable() {
        visit(term);
    }
    heap.arguments(term).for_each(|argument| each_variable(heap, argument, visit));
}

impl Emitter<'_> {
    pub fn here(&self) -> Address {
        self.code.len() as Address
    }

    /// Points the instruction at `index` to the next one to be emitted.
    pub fn patch(&mut self, index: usize) {
        let here = self.here();
        if let Some(label) = self.code[index].label() {
            *label = here;
        }
    }

    pub fn needs(&self, goals: &[Goal]) -> Set {
        let mut set = Set::default();
        for goal in goals {
            goal.each_term(&mut |term| {
                each_variable(self.heap, term, &mut |cell| set.insert(self.numbers[&cell]));
            });
        }
        set
    }

    fn count_mentions(&mut self, term: Cell) {
        each_variable(self.heap, term, &mut |cell| {
            self.mentions[usize::from(self.numbers[&cell])] += 1;
        });
    }

    /// Looks ahead to the next call, so that its arguments are made where it wants them.
    pub fn plan_for(&mut self, goals: &[Goal]) {
        self.registers.wishes.clear();
        self.registers.reserved = 0;
        self.add_wishes(goals);
    }

    fn add_wishes(&mut self, goals: &[Goal]) -> bool {
        goals.iter().any(|goal| match &goal.action {
            Action::Call { arguments, .. } => {
                let registers = &mut self.registers;
                registers.reserved = registers.reserved.max(arguments.len() as Register);
                for (argument, position) in arguments.iter().zip(0..) {
                    registers.wishes.extend(self.numbers.get(argument).map(|&v| (v, position)));
                }
                true
            }
            Action::Either(first, _) => self.add_wishes(first),
            // The call in the other branch of `arg/3` is rare, and is not worth planning for.
            Action::Choose { tests, .. }
                if matches!(tests[..], [Goal { action: Action::Argument(_), .. }]) =>
            {
                false
            }
            Action::Choose { then, otherwise, .. } => {
                self.add_wishes(then) & self.add_wishes(otherwise)
            }
            _ => false,
        })
    }

    /// Drops what is dead, and records a site for the code that follows.
    fn start_goal(&mut self, goal: Option<&Goal>, live: Set) {
        self.registers.retain(live);
        let in_record = |address: usize| (address - self.base) as u32;
        let variables = (self.registers.homes.iter())
            .map(|&(variable, home)| {
                (in_record(self.variables[usize::from(variable)].address()), home)
            })
            .collect();
        let site =
            Site { offset: self.here(), goal: goal.map(|goal| in_record(goal.slot)), variables };
        self.sites.push(site);
    }

    pub fn sequence(&mut self, goals: &[Goal], sequel: Sequel) -> Option<FallsThrough> {
        let mut live = vec![sequel.needs; goals.len() + 1];
        for index in (0..goals.len()).rev() {
            live[index] = live[index + 1] | self.needs(&goals[index..=index]);
        }
        for (index, goal) in goals.iter().enumerate() {
            let rest = &goals[index + 1..];
            let after =
                Sequel { needs: live[index + 1], is_return: sequel.is_return && rest.is_empty() };
            self.start_goal(Some(goal), live[index]);
            if !self.goal(goal, rest, after)? {
                return Some(false);
            }
        }
        if sequel.is_return {
            self.start_goal(None, Set::default());
            self.code.push(Instruction::Proceed);
        }
        Some(!sequel.is_return)
    }

    fn begin_terms(&mut self, goal: &Goal, later: Set) {
        self.later = later;
        self.mentions.fill(0);
        goal.each_term(&mut |term| self.count_mentions(term));
    }

    fn goal(&mut self, goal: &Goal, rest: &[Goal], after: Sequel) -> Option<FallsThrough> {
        // A goal that can raise an error keeps its variables to the end, for the message.
        let keeping = after.needs | self.needs(std::slice::from_ref(goal));
        match &goal.action {
            Action::Either(first, second) => return self.either(first, second, rest, after),
            Action::Choose { tests, then, otherwise } => {
                return self.choose(tests, then, otherwise, rest, after);
            }
            Action::Call { predicate, arguments, keeps_frame } => {
                self.begin_terms(goal, after.needs);
                let is_last = after.is_return && !keeps_frame;
                self.call(*predicate, arguments, rest, is_last)?;
                return Some(!is_last);
            }
            Action::Fail => {
                self.code.push(Instruction::Fail);
                return Some(false);
            }
            Action::Builtin { index, module, arguments: terms } => {
                self.begin_terms(goal, keeping);
                let register = |&term| Some(self.value(term, None)?.register);
                let arguments = terms.iter().map(register).collect::<Option<_>>()?;
                self.code.push(Instruction::Builtin { index: *index, module: *module, arguments });
            }
            Action::Unify(left, right) => {
                self.begin_terms(goal, after.needs);
                self.unify(*left, *right)?;
            }
            Action::Is(result, expression) => {
                self.begin_terms(goal, keeping);
                self.is(*result, *expression, after.needs)?;
            }
            Action::Argument(terms) => {
                self.begin_terms(goal, after.needs);
                self.load_argument(*terms)?;
            }
            Action::Functor(terms) => {
                self.begin_terms(goal, after.needs);
                self.load_functor(*terms)?;
            }
            Action::Test(test) => {
                self.begin_terms(goal, keeping);
                self.test(*test)?;
            }
            Action::Mark(mark) | Action::MarkEntry(mark) => {
                self.begin_terms(goal, after.needs);
                self.marks = self.marks | self.needs(std::slice::from_ref(goal));
                let level = self.temporary(None)?;
                self.code.push(match goal.action {
                    Action::Mark(_) => Instruction::Mark { to: level.register },
                    _ => Instruction::MarkEntry { to: level.register },
                });
                self.match_term(*mark, level)?;
            }
            Action::Cut(mark) => {
                self.begin_terms(goal, keeping);
                let mark = self.value(*mark, None)?.register;
                self.code.push(Instruction::Cut { mark });
            }
            Action::NeckCut => self.code.push(Instruction::NeckCut),
        }
        Some(true)
    }

    fn call(
        &mut self,
        predicate: PredicateId,
        arguments: &[Cell],
        rest: &[Goal],
        is_last: bool,
    ) -> Option<()> {
        let mut moves = Vec::new();
        let mut constants = Vec::new();
        for (&argument, to) in arguments.iter().zip(0..) {
            match argument.is_pointer() {
                true => moves.push((to, self.value(argument, Some(to))?.register)),
                false => constants.push(Instruction::PutConstant { to, value: argument }),
            }
        }
        let push = self.code.len();
        let frame = (!is_last).then(|| self.push_frame(self.later));
        self.code.extend(parallel_moves(moves));
        self.code.extend(constants);
        self.code.push(Instruction::Execute { arity: arguments.len() as u8, predicate });
        if let Some(frame) = frame {
            self.patch(push);
            self.plan_for(rest);
            self.pop_frame(&frame)?;
        }
        Some(())
    }

    /// Saves the variables among `needs` that have a value, and returns them.
    pub fn push_frame(&mut self, needs: Set) -> Vec<Variable> {
        let homes = self.registers.homes.iter().filter(|home| needs.contains(home.0));
        let (frame, saved): (_, Vec<Register>) = homes.copied().unzip();
        self.code.push(Instruction::PushFrame { saved: saved.into(), resume: FAIL });
        frame
    }

    pub fn pop_frame(&mut self, frame: &[Variable]) -> Option<()> {
        self.registers.retain(Set::default());
        let saved = frame.iter().map(|&variable| self.make_home(variable, None));
        let (saved, mut marks) = (saved.collect::<Option<_>>()?, Set::default());
        for (&variable, place) in frame.iter().zip(0..) {
            if self.marks.contains(variable) {
                marks.insert(place);
            }
        }
        self.frames.push(FrameShape { offset: self.here(), count: frame.len() as u8, marks });
        self.code.push(Instruction::PopFrame { saved });
        Some(())
    }
}
