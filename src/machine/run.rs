//! The run loop. It only reads the code; whatever changes code, or is rare, happens in `query`.

use super::Machine;
use crate::compile::{Address, Comparison, Instruction, PredicateId, Register, Service, case_slot};
use crate::term::arithmetic::Binary;
use crate::term::{Cell, Error, Tag, top_key};

/// Why the run loop stopped. `pc` is then the instruction that it stopped at.
pub(super) enum Exit {
    Service(Service),
    /// The fuel ran out at a call with this many arguments.
    CheckLimits(u8),
    /// A goal built at run time calls a predicate that is not linked.
    Link(PredicateId),
    /// A search found a clause that has no code yet.
    Compile(std::rc::Rc<super::database::Clause>),
    /// Woken goals must run before the goal at `pc`, or the loop must start watching for them.
    Wake,
    Throw(Error),
}

/// Where to go next, or why to leave the loop.
pub(super) type Next = Result<Address, Exit>;

impl From<Error> for Exit {
    fn from(error: Error) -> Exit {
        Exit::Throw(error)
    }
}

impl<W> Machine<W> {
    /// Runs from `self.position.pc`. Only the `WATCHFUL` copy of the loop looks for woken goals,
    /// so programs without coroutines do not pay for them.
    #[inline(never)]
    pub(super) fn run<const WATCHFUL: bool>(&mut self, code: &[Instruction]) -> Exit {
        use Instruction::*;
        // The address of the next instruction.
        let mut pc = self.position.pc as usize;

        macro_rules! leave {
            ($exit:expr) => {
                leave!($exit, pc as Address - 1)
            };
            ($exit:expr, $address:expr) => {{
                self.position.pc = $address;
                return $exit;
            }};
        }
        macro_rules! attempt {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(exit) => leave!(Exit::from(exit)),
                }
            };
        }
        macro_rules! jump {
            ($target:expr) => {{
                pc = $target as usize;
                continue;
            }};
        }
        // Runs the instruction that usually comes next without going round the loop.
        macro_rules! at_once {
            ($instruction:pat => $action:expr) => {
                if let Some(&$instruction) = code.get(pc) {
                    pc += 1;
                    $action
                }
            };
        }
        macro_rules! require {
            ($condition:expr) => {
                if !$condition {
                    if WATCHFUL {
                        self.heap.woken.clear();
                    }
                    jump!(self.backtrack())
                }
            };
        }
        macro_rules! unless {
            ($condition:expr, $otherwise:expr) => {
                if !$condition {
                    jump!($otherwise)
                }
            };
        }
        macro_rules! cut {
            ($mark:expr) => {{
                let mark = $mark;
                if mark < self.stacks.cleanup_level {
                    // The cut is made again once the clean-up has run.
                    self.cut_to_cleanup();
                    leave!(Exit::Wake)
                }
                self.keep_choices(mark);
            }};
        }
        macro_rules! apply {
            ($function:expr, $to:expr, $left:expr, $right:expr) => {{
                let value = attempt!(self.apply_binary($function, $left, $right));
                self.set($to, value);
            }};
        }

        loop {
            if WATCHFUL && !self.heap.woken.is_empty() && self.code.live_at(pc as Address).is_some()
            {
                leave!(Exit::Wake, pc as Address)
            }
            let instruction = &code[pc];
            pc += 1;
            match *instruction {
                Move { to, from } => self.set(to, self.get(from)),
                MoveTwo { to, from } => {
                    self.set(to[0], self.get(from[0]));
                    self.set(to[1], self.get(from[1]));
                }
                PutConstant { to, value } => self.set(to, value),
                PutVariable { to } => {
                    let variable = self.heap.new_variable();
                    self.set(to, variable);
                }
                PutList { to, fresh, head, tail } => {
                    let list = self.put_list(fresh, head, tail);
                    self.set(to, list);
                }
                PutPair { to, fresh, left, right, header } => {
                    let pair = self.put_pair(header, fresh, left, right);
                    self.set(to, pair);
                }
                PutStructure { to, fresh, ref arguments, header } => {
                    let structure = self.put_structure(header, fresh, arguments);
                    self.set(to, structure);
                }
                PutGround { to, length } => {
                    self.put_ground(to, &code[pc..][..length as usize]);
                    pc += length as usize;
                }

                GetConstant { from, value } => require!(self.get_constant(from, value)),
                GetValue { from, other } if WATCHFUL => {
                    require!(self.heap.unify(self.get(from), self.get(other)))
                }
                GetValue { from, other } => {
                    require!(self.heap.unify_inline(self.get(from), self.get(other)))
                }
                SplitList { from, head, tail } => require!(self.get_list(from, 0b11, head, tail)),
                ExtendList { from, head, tail } => require!(self.get_list(from, 0b10, head, tail)),
                GetList { from, fresh, head, tail } => {
                    require!(self.get_list(from, fresh, head, tail))
                }
                GetPair { from, fresh, left, right, header } => {
                    require!(self.get_pair(from, header, fresh, left, right))
                }
                GetStructure { from, fresh, ref arguments, header } => {
                    require!(self.get_structure(from, header, fresh, arguments));
                }
                MoreArguments { count, fresh, ref arguments } => {
                    require!(self.more_arguments(fresh, &arguments[..usize::from(count)]));
                }

                LoadArgument { to, position, from } => {
                    require!(self.load_argument(to, position, from))
                }
                LoadFunctor { name, arity, from } => self.load_functor(name, arity, from),

                Evaluate { to, from } => {
                    let value = attempt!(self.evaluate_to_cell(self.term(from)));
                    self.set(to, value);
                }
                Add { to, left, right } => apply!(Binary::Add, to, self.get(left), self.get(right)),
                Subtract { to, left, right } => {
                    apply!(Binary::Subtract, to, self.get(left), self.get(right))
                }
                AddConstant { to, left, value } => apply!(Binary::Add, to, self.get(left), value),
                ApplyUnary { function, to, from } => {
                    let value = attempt!(self.apply_unary(function, self.term(from)));
                    self.set(to, value);
                }
                ApplyBinary { function, to, left, right } => {
                    apply!(function, to, self.get(left), self.get(right))
                }
                ApplyConstant { function, to, left, value } => {
                    apply!(function, to, self.get(left), value)
                }

                Compare { test, left, right, otherwise } => {
                    unless!(attempt!(self.holds(test, self.get(left), self.get(right))), otherwise);
                }
                CompareConstant { test, left, otherwise, value } => {
                    unless!(attempt!(self.holds(test, self.get(left), value)), otherwise);
                }
                TestKind { kinds, from, otherwise } => {
                    unless!(kinds.contains(self.heap.kind(self.term(from))), otherwise);
                }
                TestKey { from, otherwise, key } => {
                    let own = top_key(&self.heap.cells, self.get(from));
                    unless!(own.is_none_or(|own| own == key), otherwise);
                }
                TestSmall { left, right, otherwise } => {
                    let Some((x, y)) = self.small_pair(self.get(left), self.get(right)) else {
                        jump!(otherwise)
                    };
                    self.set(left, x);
                    self.set(right, y);
                    at_once!(Compare { test, otherwise, .. } => {
                        unless!(test.accepts(Some(x.bits().cmp(&y.bits()))), otherwise)
                    });
                }
                TestFree { from, target, otherwise } => {
                    jump!(if self.term(from).tag() == Tag::Variable { target } else { otherwise })
                }
                TestIdentical { expected, left, right, otherwise } => {
                    let identical = self.heap.identical(self.get(left), self.get(right));
                    unless!(identical == expected, otherwise);
                }
                TestOrder { test, left, right, otherwise } => {
                    unless!(self.is_in_order(test, left, right), otherwise);
                }

                PushFrame { count, ref saved, resume } => self.push_frame(count, saved, resume),
                PopFrame { count, ref saved } => self.pop_frame(count, saved),
                Execute { arity, target, on_list, .. } => {
                    self.position.call_site = pc as Address - 1;
                    self.position.entry_mark = self.stacks.choices.len();
                    self.limits.fuel -= 1;
                    if self.limits.fuel == 0 {
                        leave!(Exit::CheckLimits(arity))
                    }
                    if WATCHFUL {
                        self.shorten_chains(0..arity);
                    }
                    if self.get(0).tag() == Tag::List {
                        jump!(on_list)
                    }
                    pc = target as usize;
                    at_once!(Switch { from, mask, unbound, list } => {
                        jump!(self.switch(from, unbound, list, mask, &code[pc..]))
                    });
                }
                Proceed => {
                    pc = self.newest_header().1 as usize;
                    at_once!(PopFrame { count, ref saved } => self.pop_frame(count, saved));
                }
                Builtin { count, index, module, ref arguments } => {
                    if WATCHFUL {
                        self.shorten_chains(arguments.iter().copied().take(count.into()));
                    }
                    require!(attempt!(self.call_builtin(index, module, count, arguments)));
                    if !WATCHFUL && self.must_watch() {
                        leave!(Exit::Wake, pc as Address)
                    }
                }
                Jump { target } => jump!(target),
                Fail => require!(false),

                Branch { frames, alternative } => self.branch(frames, alternative),
                Mark { to } => self.set(to, Cell::count(self.stacks.choices.len())),
                MarkEntry { to } => self.set(to, Cell::count(self.position.entry_mark)),
                Cut { mark } => cut!(self.term(mark).address()),
                // Only a woken goal can have left a clean-up since the call.
                NeckCut if WATCHFUL => cut!(self.position.entry_mark),
                NeckCut if self.position.entry_mark == self.stacks.choices.len() => {}
                NeckCut => self.keep_choices(self.position.entry_mark),

                Switch { from, mask, unbound, list } => {
                    jump!(self.switch(from, unbound, list, mask, &code[pc..]))
                }
                Case { .. } | Data(_) => unreachable!("a table is jumped over"),
                Try { arity, target } => {
                    self.push_choice(arity, pc as Address);
                    jump!(target)
                }
                Retry { arity, target } => {
                    self.restore_arguments(arity);
                    self.stacks.choices[self.position.entry_mark].alternative = pc as Address;
                    jump!(target)
                }
                Trust { arity, target } => {
                    self.restore_arguments(arity);
                    self.keep_choices(self.position.entry_mark);
                    jump!(target)
                }
                Search { predicate } => jump!(attempt!(self.search_to_call(predicate))),
                Inspect { purpose, module } => jump!(attempt!(self.inspect(purpose, module))),
                NextClause => jump!(attempt!(self.next_clause())),

                Count => jump!(self.count()),
                NextCount => jump!(self.next_count()),

                CallGoal { extra, module } => jump!(attempt!(self.call_goal(extra, module))),
                Qualify { argument, module } => self.qualify(argument, module),
                Intercept { predicate } => jump!(self.intercept(predicate, pc as Address)),
                Leave(service) => leave!(Exit::Service(service)),
            }
        }
    }

    #[inline(never)]
    fn is_in_order(&mut self, test: Comparison, left: Register, right: Register) -> bool {
        test.accepts(Some(self.heap.compare(self.get(left), self.get(right))))
    }

    #[inline(always)]
    fn branch(&mut self, frames: u8, alternative: Address) {
        self.push_choice_at(self.stacks.frame, alternative);
        for _ in 0..frames {
            self.stacks.frame = self.newest_header().0;
        }
    }

    #[inline(always)]
    fn switch(
        &mut self,
        from: Register,
        unbound: Address,
        list: Address,
        mask: u16,
        cases: &[Instruction],
    ) -> Address {
        let mut wanted = self.get(from);
        if wanted.is_variable() {
            wanted = self.term(from);
            if wanted.is_variable() {
                return unbound;
            }
            self.set(from, wanted);
        }
        if wanted.is_pointer() {
            if wanted.tag() == Tag::List {
                return list;
            }
            wanted = self.heap.header(wanted).cell();
        }
        let mut slot = case_slot(wanted);
        loop {
            match cases[slot & usize::from(mask)] {
                Instruction::Case { target, key } if key == wanted || key == Cell::NONE => {
                    return target;
                }
                _ => slot += 1,
            }
        }
    }
}
