//! Building terms, taking them apart, copying them and changing them in place.

use crate::term::{Attributes, Cell, Error, Fallible, Functor, Kind, Number, as_size, atoms};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("functor(?Term, ?Name, ?Arity)", "Term has this name and number of arguments.", functor),
    det("compound_name_arity(?Term, ?Name, ?Arity)", "As functor/3, for compound terms only, `f()` included.", compound_name_arity),
    det("=..(?Term, ?List)", "List is the name of Term followed by its arguments.", univ),
    det("compound_name_arguments(?Term, ?Name, ?Arguments)", "The compound Term has this name and list of arguments.", compound_name_arguments),
    det("copy_term(+Term, -Copy)", "Copy is Term with new variables.", |m, a| copy(m, a, Attributes::Keep)),
    det("duplicate_term(+Term, -Copy)", "Copy is Term with new variables, and shares nothing with it.", |m, a| copy(m, a, Attributes::Keep)),
    det("copy_term_nat(+Term, -Copy)", "As copy_term/2, without the goals that wait on variables.", |m, a| copy(m, a, Attributes::Drop)),
    det("term_variables(+Term, -Variables)", "Variables lists the variables of Term, from left to right.", term_variables),
    det("term_variables(+Term, -Variables, ?Tail)", "As term_variables/2, with Tail at the end of Variables.", |m, a| list_variables(m, a[0], a[1], a[2])),
    det("numbervars(+Term)", "As numbervars/3, from 0.", |m, a| number_variables(m, a[0], 0).map(|_| true)),
    det("same_term(@A, @B)", "A and B are one term in memory, so setarg/3 on either changes both.", |m, a| Ok(a[0] == a[1] || !a[0].is_compound() && m.heap.identical(a[0], a[1]))),
    det("numbervars(+Term, +Start, -End)", "Binds the variables of Term to '$VAR'(Start) and so on, which print as letters.", numbervars),
    det("setarg(+Position, +Term, +Value)", "Replaces an argument of Term, until backtracking.", setarg),
    det("nb_setarg(+Position, +Term, +Value)", "Replaces an argument of Term with a copy of Value, for good.", nb_setarg),
    det("$arg(+Position, +Term, ?Argument)", "arg/3 for a known position.", arg),
    det("$length(?List, ?Length, -Known, -Tail)", "length/2 if it has one answer, and Tail is []. If not, List has Known elements and then Tail.", length),
];

fn functor(
    machine: &mut Machine,
    arguments @ &[term, name, arity, ..]: &Arguments,
) -> Fallible<bool> {
    if let (true, Some(name), Some(arity @ 1..256)) =
        (term.is_variable(), name.as_atom(), arity.as_small())
    {
        let skeleton = machine.heap.skeleton(Functor::new(name, arity as usize));
        machine.heap.bind(term, skeleton);
        return Ok(true);
    }
    match machine.heap.kind(term) {
        Kind::Compound => compound_name_arity(machine, arguments),
        Kind::Variable if name.is_variable() || arity.is_variable() => Err(Error::Instantiation),
        Kind::Variable if name.is_compound() => Err(Error::Type("atomic", name)),
        Kind::Variable if arity == Cell::ZERO => machine.unify(term, name),
        Kind::Variable => compound_name_arity(machine, arguments),
        _ => Ok(machine.heap.unify(name, term) && machine.heap.unify(arity, Cell::ZERO)),
    }
}

fn compound_name_arity(
    machine: &mut Machine,
    &[term, name, arity, ..]: &Arguments,
) -> Fallible<bool> {
    if term.is_variable() {
        let arity = match machine.integer(arity)? {
            count @ 0.. => as_size(count),
            _ => return Err(Error::Domain("not_less_than_zero", arity)),
        };
        let functor = new_functor(machine, name, arity)?;
        let skeleton = machine.heap.skeleton(functor);
        return machine.unify(term, skeleton);
    }
    let own = compound_functor(machine, term)?;
    Ok(machine.heap.unify(name, Cell::atom(own.name()))
        && machine.heap.unify(arity, Cell::count(own.arity())))
}

fn compound_functor(machine: &Machine, term: Cell) -> Fallible<Functor> {
    machine
        .heap
        .functor(term)
        .filter(|_| term.is_compound())
        .ok_or_else(|| Error::expected("compound", term))
}

fn new_functor(machine: &Machine, name: Cell, arity: usize) -> Fallible<Functor> {
    let name = machine.atom(name)?;
    machine.reserve(arity.saturating_mul(size_of::<Cell>()))?;
    if arity > Functor::MAX_ARITY {
        Err(Error::Representation("max_arity"))
    } else {
        Ok(Functor::new(name, arity))
    }
}

fn univ(machine: &mut Machine, &[term, list, ..]: &Arguments) -> Fallible<bool> {
    if !term.is_variable() {
        machine.partial_list(list)?;
        let heap = &mut machine.heap;
        let name = heap.functor(term).map_or(term, |functor| Cell::atom(functor.name()));
        let arguments = argument_list(machine, term);
        let parts = machine.heap.cons(name, arguments);
        return machine.unify(list, parts);
    }
    let built = match machine.list(list)?[..] {
        [] => return Err(Error::Domain("non_empty_list", list)),
        [only] if only.is_variable() || only.is_compound() => {
            return Err(Error::expected("atomic", only));
        }
        [only] => only,
        [name, ref arguments @ ..] => {
            let functor = new_functor(machine, name, arguments.len())?;
            machine.heap.compound(functor.name(), arguments)
        }
    };
    machine.unify(term, built)
}

fn argument_list(machine: &mut Machine, term: Cell) -> Cell {
    let heap = &mut machine.heap;
    let slots = if term.is_compound() { heap.slots(term) } else { 0..0 };
    slots.rev().fold(Cell::NIL, |rest, slot| heap.cons(heap.cells[slot], rest))
}

fn compound_name_arguments(
    machine: &mut Machine,
    &[term, name, list, ..]: &Arguments,
) -> Fallible<bool> {
    if term.is_variable() {
        let arguments = machine.list(list)?;
        let functor = new_functor(machine, name, arguments.len())?;
        let built = machine.heap.compound(functor.name(), &arguments);
        return machine.unify(term, built);
    }
    let own = Cell::atom(compound_functor(machine, term)?.name());
    let arguments = argument_list(machine, term);
    Ok(machine.heap.unify(name, own) && machine.heap.unify(list, arguments))
}

fn copy(
    machine: &mut Machine,
    &[term, copy, ..]: &Arguments,
    attributes: Attributes,
) -> Fallible<bool> {
    machine.reserve_copy(term)?;
    let fresh = machine.heap.copy(term, attributes);
    machine.unify(copy, fresh)
}

fn term_variables(machine: &mut Machine, &[term, list, ..]: &Arguments) -> Fallible<bool> {
    if machine.heap.dialect.checks_strictly() {
        machine.partial_list(list)?;
    }
    list_variables(machine, term, list, Cell::NIL)
}

fn list_variables(machine: &mut Machine, term: Cell, list: Cell, tail: Cell) -> Fallible<bool> {
    machine.reserve_variables(term)?;
    let variables = machine.heap.variables(term);
    let variables = machine.heap.list_with_tail(variables, tail);
    machine.unify(list, variables)
}

fn numbervars(machine: &mut Machine, &[term, start, end, ..]: &Arguments) -> Fallible<bool> {
    let next = number_variables(machine, term, machine.integer(start)?)?;
    machine.unify(end, next)
}

/// Returns the first number that was not used.
fn number_variables(machine: &mut Machine, term: Cell, mut next: i64) -> Fallible<Cell> {
    machine.reserve_variables(term)?;
    let heap = &mut machine.heap;
    let variables = heap.variables(term);
    if variables.iter().any(|&variable| heap.attributes(variable).is_some()) {
        return Err(Error::Type("free_of_attvar", term));
    }
    for variable in variables {
        let number = heap.integer(next);
        let label = heap.compound(atoms::NUMBERED_VARIABLE, &[number]);
        heap.bind(variable, label);
        next = next.checked_add(1).ok_or(Error::Representation("int64_t"))?;
    }
    Ok(heap.integer(next))
}

/// The address of the argument at a position counted from 1, if there is one.
#[inline]
fn slot(machine: &Machine, position: Cell, term: Cell) -> Fallible<Option<usize>> {
    if let (Some(position @ 1..=255), true) = (position.as_small(), term.is_compound()) {
        return Ok(machine.heap.slots(term).nth(position as usize - 1));
    }
    let position = match machine.heap.as_number(position) {
        Some(Number::Int(..0)) if !machine.heap.dialect.checks_strictly() => 0,
        Some(Number::Big(_)) => 0,
        _ => machine.natural(position)?,
    };
    compound_functor(machine, term)?;
    Ok(position.checked_sub(1).and_then(|index| machine.heap.slots(term).nth(index)))
}

fn arg(machine: &mut Machine, &[position, term, argument, ..]: &Arguments) -> Fallible<bool> {
    Ok(slot(machine, position, term)?
        .is_some_and(|slot| machine.heap.unify(argument, machine.heap.cells[slot])))
}

fn setarg(machine: &mut Machine, &[position, term, value, ..]: &Arguments) -> Fallible<bool> {
    let Some(slot) = slot(machine, position, term)? else { return Ok(false) };
    machine.heap.assign(slot, value);
    Ok(true)
}

fn nb_setarg(machine: &mut Machine, &[position, term, value, ..]: &Arguments) -> Fallible<bool> {
    let Some(slot) = slot(machine, position, term)? else { return Ok(false) };
    machine.reserve_copy(value)?;
    machine.heap.cells[slot] = machine.lasting_copy(value);
    Ok(true)
}

fn length(machine: &mut Machine, &[list, length, known, rest, ..]: &Arguments) -> Fallible<bool> {
    let (count, tail) = machine.heap.skip_list(list);
    if !length.is_variable() && machine.heap.kind(length) != Kind::Integer {
        return Err(Error::Type("integer", length));
    }
    if tail == Cell::NIL {
        if machine.heap.dialect.checks_strictly() && !length.is_variable() {
            machine.natural(length)?;
        }
        return Ok(machine.heap.unify(length, Cell::count(count)) && machine.heap.unify(rest, tail));
    }
    if !tail.is_variable() {
        return Err(Error::Type("list", list));
    }
    if length.is_variable() {
        return Ok(machine.heap.unify(known, Cell::count(count)) && machine.heap.unify(rest, tail));
    }
    let wanted = machine.heap.as_number(length).map_or(0.0, |number| number.to_float());
    if wanted < 0.0 {
        return Err(Error::Domain("not_less_than_zero", length));
    }
    let Some(missing) = (wanted as usize).checked_sub(count) else { return Ok(false) };
    machine.reserve(missing.saturating_mul(2 * size_of::<Cell>()))?;
    let first = machine.heap.top();
    let elements = machine.heap.list((0..missing).map(|index| Cell::variable(first + 2 * index)));
    Ok(machine.heap.unify(tail, elements) && machine.heap.unify(rest, Cell::NIL))
}
