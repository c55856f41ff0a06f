//! What each instruction does, as a step. See `run`.

use super::Machine;
use super::chains::{Course, Sequel, call_step, return_step};
use super::run::{Chain, Exit, Fork, Onward, SPARES_CODE, make_step};
use super::structures::Shape;
use super::switch::{Case, Cases, MAX_COMPARED_KEYS, hashed};
use crate::compile::{Address, Comparison, FAIL, Instruction, Kinds};
use crate::term::arithmetic::Binary;
use crate::term::{Cell, Tag, require, top_key};

/// Makes a step in which a slice is an array, if it has one of the lengths, so that its loops unroll.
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

/// Makes a step in which `$name` is a constant, if the operand has one of the values.
macro_rules! fixed {
    ($name:ident = $operand:expr, $($value:expr),* => $step:expr) => {
        $(if $operand == $value {
            let $name = || $value;
            $step
        } else)* {
            let operand = $operand;
            let $name = move || operand;
            $step
        }
    };
}

/// Makes a step that goes on to its sequel. One that is `fused` has a call or a return built in.
macro_rules! then {
    ($next:expr, |$m:ident, $pace:pat_param| $action:expr) => {
        Box::new(make_step($next, (), #[inline(always)] move |$m: &mut Machine<W>, $pace, _| {
            $action;
            Ok(Onward::Next)
        })) as Chain<W>
    };
    (fused $next:expr, $($step:tt)*) => {
        match $next {
            Sequel::Call(at, predicate) if !SPARES_CODE => then!(call_step(at, predicate), $($step)*),
            Sequel::Return if !SPARES_CODE => then!(return_step(), $($step)*),
            other => then!(other.into_chain(), $($step)*),
        }
    };
}

impl<W> Machine<W> {
    #[inline(never)]
    pub(super) fn step(
        &self,
        instruction: Instruction,
        at: Address,
        course: Course,
        next: Sequel<W>,
    ) -> Chain<W> {
        use Instruction::*;
        let forked = course.forked();

        // A step that gives an address back to the loop.
        macro_rules! last {
            (|$m:ident| $address:expr) => {
                Box::new(make_step((), (), move |$m: &mut Machine<W>, _, _| {
                    Ok(Onward::Loop($address))
                }))
            };
        }
        macro_rules! step {
            ($($step:tt)*) => { then!(next.into_chain(), $($step)*) };
        }
        macro_rules! fused {
            ($($step:tt)*) => { then!(fused next, $($step)*) };
        }
        // A step that goes on to the next if a condition holds, and elsewhere if not.
        macro_rules! test {
            ($otherwise:expr, |$m:ident, $pace:ident| $condition:expr) => {
                Box::new(make_step(
                    next.into_chain(),
                    Fork::new($otherwise, forked),
                    #[inline(always)]
                    move |$m: &mut Machine<W>, $pace, otherwise| {
                        if $condition { Ok(Onward::Next) } else { otherwise.take($m, $pace) }
                    },
                )) as Chain<W>
            };
        }
        macro_rules! attempt {
            ($m:ident, $result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(exit) => return Ok(Onward::Loop($m.leave(at, Exit::from(exit)))),
                }
            };
        }
        // Knowing which of two arguments are new spares two tests in the commonest steps.
        macro_rules! compound {
            ($header:ident, $arguments:ident, |$m:ident, $pace:ident, $shape:ident| $action:expr) => {
                match ($header, &$arguments[..]) {
                    (None, &[head, tail]) => compound!(head, tail, None, |$m, $pace, $shape| $action),
                    (Some(header), &[left, right]) => compound!(left, right, Some(header), |$m, $pace, $shape| $action),
                    _ => {
                        let header = $header.expect("a list cell has two arguments");
                        unrolled!($arguments, 1 3 4 5 => step!(|$m, $pace| {
                            let $shape = Shape { header: Some(header), arguments: &$arguments, fresh: None };
                            $action
                        }))
                    }
                }
            };
            ($first:ident, $second:ident, $header:expr, |$m:ident, $pace:ident, $shape:ident| $action:expr) => {{
                let arguments = [$first, $second];
                let fresh = u8::from($first.is_fresh) | u8::from($second.is_fresh) << 1;
                fixed!(fresh = fresh, 0b00, 0b01, 0b10, 0b11 => fused!(|$m, $pace| {
                    let $shape = Shape { header: $header, arguments: &arguments, fresh: Some(fresh()) };
                    $action
                }))
            }};
        }
        macro_rules! apply {
            ($function:ident, $to:ident, $left:ident, |$m:ident| $right:expr) => {
                fixed!(function = $function, Binary::Add, Binary::Subtract, Binary::Multiply => fused!(|$m, pace| {
                    let (left, right) = ($m.get($left), $right);
                    let value = match $m.small_pair(pace, left, right)?.and_then(|pair| Self::apply_to_small(function(), pair)) {
                        Some(value) => value,
                        None => {
                            pace.slow_down()?;
                            attempt!($m, $m.apply_generally(function(), left, right))
                        }
                    };
                    $m.set($to, value)
                }))
            };
        }
        macro_rules! compare {
            ($test:ident, $left:ident, $otherwise:ident, |$m:ident| $right:expr) => {
                fixed!(test = $test, Comparison::LESS, Comparison::GREATER, Comparison::AT_MOST, Comparison::UNEQUAL => test!($otherwise, |$m, pace| {
                    let (left, right) = ($m.get($left), $right);
                    match $m.small_pair(pace, left, right)? {
                        Some((x, y)) => test().accepts_integers(x.bits(), y.bits()),
                        None => {
                            pace.slow_down()?;
                            attempt!($m, $m.holds(test(), left, right))
                        }
                    }
                }))
            };
        }
        macro_rules! cut {
            (|$m:ident, $pace:ident| $mark:expr) => {
                fused!(|$m, $pace| {
                    let mark = $mark;
                    if mark < $m.stacks.choices.len() {
                        if mark < $m.stacks.cleanup_level {
                            $pace.slow_down()?;
                            // The cut is made again once the clean-up has run.
                            $m.cut_to_cleanup();
                            return Ok(Onward::Loop($m.leave(at, Exit::Wake)));
                        }
                        $m.keep_choices(mark);
                    }
                })
            };
        }
        // Copying a few cells too many is quicker than counting them.
        macro_rules! with_width {
            ($width:ident >= $arity:expr => $step:expr) => {
                fixed!($width = usize::from($arity).max(2).next_multiple_of(2), 2, 4, 6, 8, 10, 12, 14 => $step)
            };
        }

        match instruction {
            Move(moves) => unrolled!(moves, 1 2 3 4 => fused!(|m, _| {
                moves.iter().for_each(|&(to, from)| m.set(to, m.get(from)))
            })),
            PutConstant { to, value } => fused!(|m, _| m.set(to, value)),
            PutVariable { to } => fused!(|m, pace| {
                let variable = Cell::variable(m.heap.top());
                pace.push(&mut m.heap.cells, variable)?;
                m.set(to, variable)
            }),
            PutCompound { to, header, arguments } => {
                compound!(header, arguments, |m, pace, shape| {
                    let term = m.put_compound(pace, shape)?;
                    m.set(to, term)
                })
            }
            PutGround { to, cells } => step!(|m, _| {
                let term = m.heap.load_cells(&cells);
                m.set(to, term)
            }),

            GetConstant { from, value } => fused!(|m, pace| m.get_constant(pace, from, value)?),
            GetValue { from, other } => {
                fused!(|m, pace| m.heap.unify_at(pace, m.get(from), m.get(other))?)
            }
            GetCompound { from, header, arguments } => {
                compound!(header, arguments, |m, pace, shape| m.get_compound(pace, from, shape)?)
            }

            LoadArgument { to, position, from } => {
                step!(|m, pace| m.load_argument(pace, to, position, from)?)
            }
            LoadFunctor { name, arity, from } => step!(|m, _| m.load_functor(name, arity, from)),

            Evaluate { to, from } => step!(|m, pace| {
                let mut value = m.term(from);
                if !value.is(Tag::Int) {
                    pace.slow_down()?;
                    value = attempt!(m, m.evaluate_to_cell(value));
                }
                m.set(to, value)
            }),
            ApplyUnary { function, to, from } => step!(|m, _| {
                let value = attempt!(m, m.apply_unary(function, m.term(from)));
                m.set(to, value)
            }),
            ApplyBinary { function, to, left, right } => {
                apply!(function, to, left, |m| m.get(right))
            }
            ApplyConstant { function, to, left, value } => {
                apply!(function, to, left, |m| Cell::from_bits(value << 3))
            }

            Compare { test, left, right, otherwise } => {
                compare!(test, left, otherwise, |m| m.get(right))
            }
            CompareConstant { test, left, otherwise, value } => {
                compare!(test, left, otherwise, |m| Cell::from_bits(value << 3))
            }
            TestKind { kinds, from, otherwise } => match kinds {
                Kinds::VARIABLE => test!(otherwise, |m, pace| m.value(pace, from)?.is_err()),
                Kinds::VALUE => test!(otherwise, |m, pace| m.value(pace, from)?.is_ok()),
                _ => test!(otherwise, |m, pace| {
                    let term = m.term_at(pace, from)?;
                    if term.is(Tag::Boxed) {
                        pace.slow_down()?;
                    }
                    kinds.contains(m.heap.kind(term))
                }),
            },
            TestKey { from, otherwise, key } => test!(otherwise, |m, pace| {
                top_key(&m.heap.cells, m.get(from)).is_none_or(|own| own == key)
            }),
            TestSmall { left, right, otherwise } => test!(otherwise, |m, pace| {
                let pair = m.small_pair(pace, m.get(left), m.get(right))?;
                pair.map(|(x, y)| (m.set(left, x), m.set(right, y))).is_some()
            }),
            TestFree { from, otherwise, .. } => {
                test!(otherwise, |m, pace| m.term_at(pace, from)?.is(Tag::Variable))
            }
            TestIdentical { expected, left, right, otherwise } => {
                test!(otherwise, |m, pace| m.are_identical(pace, left, right)? == expected)
            }
            TestOrder { test, left, right, otherwise } => test!(otherwise, |m, pace| {
                test.accepts(Some(m.heap.compare(m.get(left), m.get(right))))
            }),

            PushFrame { saved, resume } => {
                unrolled!(saved, 0 1 2 3 4 5 6 7 8 => fused!(|m, pace| m.push_frame(pace, &saved, resume)?))
            }
            PopFrame { saved } => {
                unrolled!(saved, 0 1 2 3 4 5 6 7 8 => fused!(|m, pace| m.pop_frame(pace, &saved)?))
            }
            Builtin { index, module, arguments } => {
                let function = self.builtins[usize::from(index)].function;
                unrolled!(arguments, 1 2 3 => step!(|m, _| {
                    require(attempt!(m, m.call_builtin(function, module, &arguments)))?;
                    if !m.position.is_watchful && m.must_watch() {
                        return Ok(Onward::Loop(m.leave(at + 1, Exit::Wake)));
                    }
                }))
            }
            Execute { .. } | Proceed | Jump { .. } | Fail => {
                unreachable!("`chains` deals with these")
            }

            Branch { alternative } => step!(|m, pace| m.branch(pace, alternative)?),
            Mark { to } => step!(|m, _| m.set(to, Cell::count(m.stacks.choices.len()))),
            MarkEntry { to } => step!(|m, _| m.set(to, Cell::count(m.position.entry_mark))),
            Cut { mark } => cut!(|m, pace| m.term_at(pace, mark)?.as_count()),
            NeckCut => cut!(|m, pace| m.position.entry_mark),

            Switch { from, unbound, list, cases, otherwise } => {
                let [unbound, list, otherwise] =
                    [unbound, list, otherwise].map(|target| Fork::new(target, forked));
                let case = |index: usize| -> Case<W> {
                    let (key, target) = cases.get(index).copied().unwrap_or((Cell::NONE, FAIL));
                    (key, Fork::new(target, forked))
                };
                macro_rules! switch {
                    ($keyed:expr) => {
                        Box::new(make_step(
                            (),
                            Cases { unbound, list, otherwise, keyed: $keyed },
                            #[inline(always)]
                            move |m: &mut Machine<W>, pace, cases| m.switch(pace, from, cases),
                        ))
                    };
                }
                match cases.len() {
                    ..=1 => switch!([case(0)]),
                    2..=4 => switch!(std::array::from_fn::<_, 4, _>(case)),
                    5..=MAX_COMPARED_KEYS => {
                        switch!(std::array::from_fn::<_, MAX_COMPARED_KEYS, _>(case))
                    }
                    _ => switch!(hashed(&cases, forked)),
                }
            }
            Try { arity, .. } => with_width!(width >= arity => step!(|m, pace| {
                m.save_arguments(pace, arity, width(), at + 1)?
            })),
            Retry { arity, .. } => with_width!(width >= arity => step!(|m, pace| {
                m.restore_arguments(pace, arity, width())?;
                pace.sure(m.stacks.choices.last_mut())?.alternative = at + 1
            })),
            Trust { arity, .. } => with_width!(width >= arity => step!(|m, pace| {
                m.restore_arguments(pace, arity, width())?;
                m.keep_choices(m.position.entry_mark)
            })),
            Search { predicate } => last!(|m| attempt!(m, m.search_to_call(predicate))),
            Inspect { purpose, module } => last!(|m| attempt!(m, m.inspect(purpose, module))),
            NextClause => last!(|m| attempt!(m, m.next_clause())),

            Count => last!(|m| m.count()),
            NextCount => last!(|m| m.next_count()),

            CallGoal { extra, module } => last!(|m| attempt!(m, m.call_goal(extra, module))),
            Qualify { argument, module } => step!(|m, _| m.qualify(argument, module)),
            Intercept { predicate } => last!(|m| m.intercept(predicate, at + 1)),
            Leave(service) => last!(|m| m.leave(at, Exit::Service(service))),
        }
    }
}
