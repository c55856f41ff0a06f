//! What each instruction does, as a step. `run` tells how steps follow one another.

use super::Machine;
use super::chains::{Course, Sequel, call_step, return_step};
use super::run::{Chain, Exit, Fork, Onward, SPARES_CODE, make_step};
use super::structures::Shape;
use super::switch;
use crate::compile::{Address, Comparison, Instruction, Kinds};
use crate::term::arithmetic::Binary::{Add, Multiply, Subtract};
use crate::term::{Cell, Tag, require, top_key};

/// Makes a step in which a slice is an array, if it has one of the lengths, so that loops unroll.
macro_rules! unrolled {
    ($slice:ident, $($length:literal)* => $step:expr) => {
        match $slice.len() {
            $($length if !SPARES_CODE => {
                let $slice: [_; $length] = std::array::from_fn(|index| $slice[index]);
                $step
            })*
            _ => $step,
        }
    };
}

/// Makes a step in which `$name()` gives the operand, as a constant if it has one of the values.
macro_rules! fixed {
    ($name:ident = $operand:expr, $($value:expr),* => $step:expr) => {
        match $operand {
            $(operand if !SPARES_CODE && operand == $value => { let $name = || $value; $step })*
            operand => { let $name = move || operand; $step }
        }
    };
}

/// Makes a step for a compound term. Lists and pairs are also made for which arguments are new.
macro_rules! shaped {
    ($shape:ident = $header:ident, $arguments:ident => $kind:ident!(|$m:ident, $pace:ident| $body:expr)) => {
        match ($header, &$arguments[..]) {
            (None, &[head, tail]) => shaped!($shape, None, head, tail, $kind, $m, $pace, $body),
            (Some(header), &[left, right]) => shaped!($shape, Some(header), left, right, $kind, $m, $pace, $body),
            (header, _) => {
                let header = header.expect("a list cell has two arguments");
                unrolled!($arguments, 1 3 4 5 => $kind!(|$m, $pace| {
                    let $shape = Shape { header: Some(header), arguments: &$arguments, fresh: None };
                    $body
                }))
            }
        }
    };
    ($shape:ident, $header:expr, $first:ident, $second:ident, $kind:ident, $m:ident, $pace:ident, $body:expr) => {{
        let arguments = [$first, $second];
        fixed!(fresh = u8::from($first.is_fresh) | u8::from($second.is_fresh) << 1, 0, 1, 2, 3 => $kind!(|$m, $pace| {
            let $shape = Shape { header: $header, arguments: &arguments, fresh: Some(fresh()) };
            $body
        }))
    }};
}

/// Makes a step that copies the arguments of a call. One too many halves the number of such steps.
macro_rules! wide_enough {
    ($width:ident >= $arity:ident => $step:expr) => { wide_enough!($width, $arity, 2 4 6 8 10 12 14, $step) };
    ($width:ident, $arity:ident, $($most:literal)*, $step:expr) => {
        $(if $arity <= $most { let $width = || $most; $step } else)* { let $width = move || $arity.into(); $step }
    };
}

impl<W> Machine<W> {
    #[inline(never)]
    #[rustfmt::skip]
    pub(super) fn step(&self, instruction: Instruction, at: Address, course: Course, next: Sequel<W>) -> Chain<W> {
        use Instruction::*;

        // A step that goes on to `next`, or to the step that is named.
        macro_rules! step {
            (|$m:ident, $pace:pat_param| $body:expr $(, $next:expr)?) => {
                Box::new(make_step!(step!(@after $($next)?), (), |$m, $pace, _| { $body; Onward::Next })) as Chain<W>
            };
            (@after) => { next.into_chain() };
            (@after $next:expr) => { $next };
        }
        // Likewise, with a following call or return built in.
        macro_rules! fused {
            ($($step:tt)*) => {
                match next {
                    Sequel::Call(at, predicate) if !SPARES_CODE => step!($($step)*, call_step(at, predicate)),
                    Sequel::Return if !SPARES_CODE => step!($($step)*, return_step()),
                    _ => step!($($step)*),
                }
            };
        }
        // A step that goes on to `next` if a condition holds, and elsewhere if not.
        macro_rules! test {
            ($otherwise:ident, |$m:ident, $pace:ident| $condition:expr) => {
                Box::new(make_step!(next.into_chain(), Fork::new($otherwise, course), |$m, $pace, otherwise| {
                    if $condition { Onward::Next } else { otherwise.take($m, $pace)? }
                })) as Chain<W>
            };
        }
        // A step that gives an address back to the loop, unless it has a reason to leave that.
        macro_rules! last {
            (|$m:ident| $next:expr) => {
                Box::new(make_step!((), (), |$m, _, _| Onward::Loop($next.map_err(|exit: Exit| $m.leave(at, exit))?)))
            };
        }

        match instruction {
            Move(moves) => unrolled!(moves, 1 2 3 4 => fused!(|m, _| for &(to, from) in &moves { m.set(to, m.get(from)) })),
            PutConstant { to, value } => fused!(|m, _| m.set(to, value)),
            PutVariable { to } => fused!(|m, pace| m.put_variable(pace, to)?),
            PutCompound { to, header, arguments } => shaped!(shape = header, arguments => fused!(|m, pace| {
                m.registers[usize::from(to)] = m.put_compound(pace, shape, None)?
            })),
            PutGround { to, cells } => step!(|m, _| m.registers[usize::from(to)] = m.heap.load_cells(&cells)),

            GetConstant { from, value } => fused!(|m, pace| m.get_constant(pace, from, value)?),
            GetValue { from, other } => fused!(|m, pace| m.heap.unify_at(pace, m.get(from), m.get(other))?),
            GetCompound { from, header, arguments } => {
                shaped!(shape = header, arguments => fused!(|m, pace| m.get_compound(pace, from, shape)?))
            }
            LoadArgument { to, position, from, otherwise } => test!(otherwise, |m, pace| m.load_argument(pace, to, position, from)?),
            LoadFunctor { name, arity, from, otherwise } => test!(otherwise, |m, pace| m.load_functor(pace, name, arity, from)?),

            Evaluate { to, from } => step!(|m, _| {
                m.registers[usize::from(to)] = m.evaluate_to_cell(m.term(from)).map_err(|error| m.leave(at, error))?
            }),
            ApplyUnary { function, to, from } => step!(|m, _| {
                m.registers[usize::from(to)] = m.apply_unary(function, m.term(from)).map_err(|error| m.leave(at, error))?
            }),
            ApplyBinary { function, to, left, right } => fixed!(function = function, Add, Subtract, Multiply => {
                fused!(|m, pace| m.apply(pace, at, function(), to, [m.get(left), m.get(right)])?)
            }),
            ApplyConstant { function, to, left, value } => fixed!(function = function, Add, Subtract, Multiply => {
                fused!(|m, pace| m.apply(pace, at, function(), to, [m.get(left), Cell::from_bits(value << 3)])?)
            }),

            Compare { test, left, right, otherwise } => {
                fixed!(test = test, Comparison::LESS, Comparison::GREATER, Comparison::AT_MOST, Comparison::UNEQUAL => {
                    test!(otherwise, |m, pace| m.compare(pace, at, test(), [m.get(left), m.get(right)])?)
                })
            }
            CompareConstant { test, left, otherwise, value } => fixed!(test = test, Comparison::LESS, Comparison::GREATER => {
                test!(otherwise, |m, pace| m.compare(pace, at, test(), [m.get(left), Cell::from_bits(value << 3)])?)
            }),
            TestKind { kinds: Kinds::VARIABLE, from, otherwise } => test!(otherwise, |m, pace| m.value(pace, from)?.is_err()),
            TestKind { kinds: Kinds::VALUE, from, otherwise } => test!(otherwise, |m, pace| m.value(pace, from)?.is_ok()),
            TestKind { kinds, from, otherwise } => test!(otherwise, |m, pace| kinds.contains(m.kind_at(pace, from)?)),
            TestKey { from, otherwise, key } => {
                test!(otherwise, |m, pace| top_key(&m.heap.cells, m.get(from)).is_none_or(|own| own == key))
            }
            TestSmall { left, right, otherwise } => test!(otherwise, |m, pace| {
                let pair = m.small_pair(pace, [m.get(left), m.get(right)])?;
                pair.map(|(x, y)| (m.set(left, x), m.set(right, y))).is_some()
            }),
            TestFree { from, otherwise, .. } => test!(otherwise, |m, pace| m.term_at(pace, from)?.is(Tag::Variable)),
            TestIdentical { expected, left, right, otherwise } => {
                test!(otherwise, |m, pace| m.are_identical(pace, left, right)? == expected)
            }
            TestOrder { test, left, right, otherwise } => {
                test!(otherwise, |m, pace| test.accepts(Some(m.heap.compare(m.get(left), m.get(right)))))
            }

            PushFrame { saved, resume } => {
                unrolled!(saved, 0 1 2 3 4 5 6 7 8 9 10 => fused!(|m, pace| m.push_frame(pace, &saved, resume)?))
            }
            PopFrame { saved } => unrolled!(saved, 0 1 2 3 4 5 6 7 8 9 10 => fused!(|m, pace| m.pop_frame(pace, &saved)?)),
            Builtin { index, module, arguments } => {
                let function = self.builtins[usize::from(index)].function;
                unrolled!(arguments, 1 2 3 4 5 => step!(|m, _| {
                    require(m.call_builtin(function, module, &arguments).map_err(|error| m.leave(at, error))?)?;
                    if !m.position.is_watchful && m.must_watch() {
                        return Err(m.leave(at + 1, Exit::Wake));
                    }
                }))
            }
            Execute { .. } | Proceed | Jump { .. } | Fail => unreachable!("`chains` deals with these"),

            Branch { alternative } => step!(|m, pace| m.branch(pace, alternative)?),
            Mark { to } => step!(|m, _| m.set(to, Cell::count(m.stacks.choices.len()))),
            MarkEntry { to } => step!(|m, _| m.set(to, Cell::count(m.position.entry_mark))),
            Cut { mark } => fused!(|m, pace| m.cut(pace, at, m.term_at(pace, mark)?.as_count())?),
            NeckCut => fused!(|m, pace| m.cut(pace, at, m.position.entry_mark)?),

            Switch { from, unbound, list, cases, otherwise } => {
                self.open_list(from, list, course, switch::step(from, [unbound, list, otherwise], &cases, course))
            }
            Try { arity, .. } => wide_enough!(width >= arity => step!(|m, pace| m.save_arguments(pace, arity, width(), at + 1)?)),
            Retry { arity, .. } => wide_enough!(width >= arity => step!(|m, pace| {
                m.restore_arguments(pace, arity, width())?;
                pace.sure(m.stacks.choices.last_mut())?.alternative = at + 1
            })),
            Trust { arity, .. } => wide_enough!(width >= arity => step!(|m, pace| {
                m.restore_arguments(pace, arity, width())?;
                m.keep_choices(m.position.entry_mark)
            })),
            Search { predicate } => last!(|m| m.search_to_call(predicate)),
            Inspect { purpose, module } => last!(|m| m.inspect(purpose, module)),
            NextClause => last!(|m| m.next_clause()),

            Count => last!(|m| Ok(m.count())),
            NextCount => last!(|m| Ok(m.next_count())),

            CallGoal { extra, module } => last!(|m| m.call_goal(extra, module)),
            Qualify { argument, module } => step!(|m, _| m.qualify(argument, module)),
            Intercept { predicate } => last!(|m| Ok(m.intercept(predicate, at + 1))),
            Leave(service) => last!(|m| Err(Exit::Service(service))),
        }
    }
}
