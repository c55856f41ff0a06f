//! Calling, throwing and stopping, and the steps that `library/control.pl` is built from.

use crate::compile::{Instruction, is_control, prepare_body};
use crate::term::{Atom, Cell, Error, Fallible, Stop, atoms};
use crate::world::{Arguments, Builtin, Event, Machine, det, instruction};

const CALL_WITH_MORE: &str = "Runs Goal with more arguments added at its end.";

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("true", "Succeeds.", |_, _| Ok(true)),
    det("otherwise", "Succeeds.", |_, _| Ok(true)),
    det("fail", "Fails.", |_, _| Ok(false)),
    det("false", "Fails.", |_, _| Ok(false)),
    instruction("call(:Goal)", "Runs Goal. A cut inside it is local.", call),
    instruction("call(:Goal/1, ?A)", CALL_WITH_MORE, call),
    instruction("call(:Goal/2, ?A, ?B)", CALL_WITH_MORE, call),
    instruction("call(:Goal/3, ?A, ?B, ?C)", CALL_WITH_MORE, call),
    instruction("call(:Goal/4, ?A, ?B, ?C, ?D)", CALL_WITH_MORE, call),
    instruction("call(:Goal/5, ?A, ?B, ?C, ?D, ?E)", CALL_WITH_MORE, call),
    instruction("call(:Goal/6, ?A, ?B, ?C, ?D, ?E, ?F)", CALL_WITH_MORE, call),
    instruction("call(:Goal/7, ?A, ?B, ?C, ?D, ?E, ?F, ?G)", CALL_WITH_MORE, call),
    instruction("call(:Goal/8, ?A, ?B, ?C, ?D, ?E, ?F, ?G, ?H)", CALL_WITH_MORE, call),
    instruction("call(:Goal/9, ?A, ?B, ?C, ?D, ?E, ?F, ?G, ?H, ?I)", CALL_WITH_MORE, call),
    instruction("call(:Goal/10, ?A, ?B, ?C, ?D, ?E, ?F, ?G, ?H, ?I, ?J)", CALL_WITH_MORE, call),
    instruction("$call(+Goal, +Module)", "As call(Module:Goal), without building that.", |_, _| Instruction::CallGoal { extra: 0, module: None }),
    det("throw(+Ball)", "Abandons the work in hand, back to the nearest catch/3 that takes Ball.", throw),
    det("abort", "Abandons the query and returns to the prompt.", |_, _| Err(Error::Stop(Stop::Abort))),
    det("halt", "Leaves Prolog.", |_, _| Err(Error::Stop(Stop::Halt(0)))),
    det("halt(+Status)", "Leaves Prolog with an exit status.", halt),
    det("$mark(-Mark)", "Counts the choice points, for '$cut'/1. Always compiled inline.", |_, _| Ok(false)),
    det("$cut(+Mark)", "Cuts back to Mark. Always compiled inline.", |_, _| Ok(false)),
    det("$qualified_body(+Goal, -Module, -Body)", "Goal is Module:Body, where Body is a cut or may hold one.", qualified_body),
    det("$soft_cut(+Mark)", "Gives up the one choice point at Mark.", soft_cut),
    det("$push_catch(?Catcher, +Recovery, -Exited, +Kind)", "Enters a catch.", push_catch),
    det("$exit_catch(?Exited)", "Leaves a catch.", exit_catch),
    det("$push_cleanup(+Goal)", "Has Goal run when this point is cut or backtracked into.", push_cleanup),
    det("$pop_cleanup", "Takes the newest clean-up off duty without running it.", |m, _| { m.pop_cleanup(); Ok(true) }),
    det("$open_bag(-Bag)", "Starts collecting solutions.", open_bag),
    det("$add_to_bag(+Bag, +Term)", "Keeps a copy of Term.", add_to_bag),
    det("$close_bag(+Bag, -List, +Tail)", "Ends the collecting.", close_bag),
    det("$swap_call_limit(-Old, +New)", "Sets the count of inferences at which the limit is passed.", swap_call_limit),
    det("$report(+Message)", "Passes an error or a warning to the reporter.", report),
    det("$checks_strictly", "The dialect is ISO.", |machine, _| Ok(machine.heap.dialect.checks_strictly())),
];

fn call(module: Atom, arity: usize) -> Instruction {
    Instruction::CallGoal { extra: arity as u8 - 1, module: Some(module) }
}

fn throw(machine: &mut Machine, &[ball, ..]: &Arguments) -> Fallible<bool> {
    machine.reserve_copy(ball)?;
    Err(if ball.is_variable() { Error::Instantiation } else { Error::Ball(ball) })
}

fn halt(machine: &mut Machine, &[status, ..]: &Arguments) -> Fallible<bool> {
    let status = machine.integer(status)? as i32;
    machine.world.has_chosen_status = true;
    Err(Error::Stop(Stop::Halt(status)))
}

fn qualified_body(machine: &mut Machine, &[goal, module, body, ..]: &Arguments) -> Fallible<bool> {
    let (name, inner) = machine.in_module(goal);
    if inner != Cell::atom(atoms::CUT) && !machine.heap.functor(inner).is_some_and(is_control) {
        return Ok(false);
    }
    let prepared = prepare_body(&mut machine.heap, inner)?;
    Ok(machine.heap.unify(module, Cell::atom(name)) && machine.heap.unify(body, prepared))
}

fn swap_call_limit(machine: &mut Machine, &[old, new, ..]: &Arguments) -> Fallible<bool> {
    let previous = machine.heap.integer(machine.limits.most_calls.min(1 << 59) as i64);
    machine.heap.unify(old, previous);
    machine.limits.most_calls = machine.evaluate_to_cell(new)?.as_small().unwrap_or(1 << 59) as u64;
    machine.check_limits_soon();
    Ok(true)
}

fn soft_cut(machine: &mut Machine, &[mark, ..]: &Arguments) -> Fallible<bool> {
    machine.soft_cut(mark.as_count());
    Ok(true)
}

fn push_catch(
    machine: &mut Machine,
    &[catcher, recovery, exited, kind, ..]: &Arguments,
) -> Fallible<bool> {
    machine.push_catch(catcher, recovery, exited, machine.atom(kind)?.text() == "reports");
    Ok(true)
}

fn exit_catch(machine: &mut Machine, &[exited, ..]: &Arguments) -> Fallible<bool> {
    machine.exit_catch(exited);
    Ok(true)
}

fn push_cleanup(machine: &mut Machine, &[goal, ..]: &Arguments) -> Fallible<bool> {
    let goal = machine.in_system(goal);
    machine.push_cleanup(goal);
    Ok(true)
}

fn open_bag(machine: &mut Machine, &[bag, ..]: &Arguments) -> Fallible<bool> {
    let number = machine.open_bag();
    machine.unify(bag, Cell::count(number))
}

fn add_to_bag(machine: &mut Machine, &[bag, term, ..]: &Arguments) -> Fallible<bool> {
    machine.reserve_copy(term)?;
    machine.add_to_bag(bag.as_count(), term);
    Ok(true)
}

fn close_bag(machine: &mut Machine, &[bag, list, tail, ..]: &Arguments) -> Fallible<bool> {
    let solutions = machine.close_bag(bag.as_count(), tail);
    if machine.heap.dialect.checks_strictly() {
        machine.partial_list(list)?;
    }
    machine.unify(list, solutions)
}

fn report(machine: &mut Machine, &[message, ..]: &Arguments) -> Fallible<bool> {
    machine.report(Event::Message(message));
    Ok(true)
}
