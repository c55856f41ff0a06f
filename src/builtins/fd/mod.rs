//! Constraints over integers: the part of `library(clpfd)` that is written in Rust.
//!
//! The library's files in `prolog/library/clpfd` call the built-ins below. Each of those narrows
//! domains or posts propagators in the [`Store`], which then runs propagators until they all rest.

mod creeping;
mod domain;
mod expressions;
mod fixpoint;
mod int;
mod narrowing;
mod propagators;
mod relations;
mod search;
mod shortcuts;
mod store;

use domain::Domain;
use expressions::Sum;
use int::Int;
use propagators::Rule;
use relations::Relation;
use search::Selection;
pub use shortcuts::add_shortcuts;
use store::{Event, Failed, Narrowed, Store, require};

use crate::term::{Cell, Error, Fallible};
use crate::world::{Arguments, Builtin, Machine, det};

pub const TABLES: &[&[Builtin]] = &[BUILTINS];

#[rustfmt::skip]
const BUILTINS: &[Builtin] = &[
    det("$fd_equal(?A, ?B)", "The expression A equals B.", |m, a| relate(m, Relation::Equal, a)),
    det("$fd_different(?A, ?B)", "The expression A differs from B.", |m, a| relate(m, Relation::Different, a)),
    det("$fd_at_most(?A, ?B)", "The expression A is at most B.", |m, a| relate(m, Relation::AtMost, a)),
    det("$fd_below(?A, ?B)", "The expression A is less than B.", |m, a| relate(m, Relation::Below, a)),
    det("$fd_weigh(+Factors, +Items, +Relation, ?Expression)", "The sum of the products is `=`, `\\=`, `=<`, `<`, `>=` or `>` Expression.", weigh),
    det("$fd_name(?Expression, -Name)", "Name is a variable or an integer that equals Expression.", name),
    det("$fd_items(+Items)", "Each of Items is an integer, or a variable that must become one.", items),
    det("$fd_in(+Items, +Domain)", "Each of Items is in Domain.", items_in),
    det("$fd_post(+Constraint, -Propagator)", "Posts the rule that Constraint names, which watches all its variables.", post),
    det("$fd_bound(+State, ?Value)", "A variable with this state has been bound to Value.", bound),
    det("$fd_choose(+Selection, +IsDown, +Items, -Rest, -Variable, -Value)", "Variable is the next to label, or `[]`. Rest starts at the first variable.", choose),
    det("$fd_fix(?X, +Value)", "X is the integer Value.", |m, &[x, value, ..]| Store::solve(m, |store| store.equate(x, value))),
    det("$fd_exclude(?X, +Value)", "X is not the integer Value.", exclude),
    det("$fd_variable(@X)", "X is a constrained variable.", |m, a| Store::solve(m, |store| require(store.place(a[0]).is_some()))),
    det("$fd_extent(@X, -Min, -Max, -Size)", "The domain of X has these bounds and this many values.", extent),
    det("$fd_domain(@X, -Domain)", "Domain is that of X.", domain),
    det("$fd_set(+Domain, +IsComplement, -Normal, -Intervals)", "Normal is Domain, or its complement, in the plainest form. Intervals lists its `Low-High`.", set),
    det("$fd_degree(@X, -Count)", "X has this many propagators.", degree),
    det("$fd_take_constraints(@X, -Constraints)", "Constraints are those on X that have not been taken yet. Only backtracking puts them back.", take_constraints),
    det("$fd_watch(?X, +Propagator)", "Any change to X wakes Propagator.", watch),
    det("$fd_signal(+Propagator, +Signal)", "Has Propagator `run` or `retire`, or tests that it is `alive`.", signal),
];

fn relate(
    machine: &mut Machine,
    relation: Relation,
    &[left, right, ..]: &Arguments,
) -> Fallible<bool> {
    Store::solve(machine, |store| store.relate(relation, left, right))
}

fn weigh(
    machine: &mut Machine,
    &[factors, items, relation, expression, ..]: &Arguments,
) -> Fallible<bool> {
    let (factors, items) = (machine.list(factors)?, machine.list(items)?);
    let (relation, sign) = match machine.atom(relation)?.text() {
        "=" => (Relation::Equal, 1),
        "=<" => (Relation::AtMost, 1),
        "<" => (Relation::Below, 1),
        ">=" => (Relation::AtMost, -1),
        ">" => (Relation::Below, -1),
        _ => (Relation::Different, 1),
    };
    Store::solve(machine, |store| {
        require(factors.len() == items.len())?;
        let mut sum = Sum::constant(Int::ZERO);
        for (factor, item) in factors.into_iter().zip(items) {
            let factor = store.value(factor).ok_or_else(|| Error::expected("integer", factor));
            sum.products.push((store.checked(factor)?, store.admit(item)?));
        }
        let difference = sum.minus(store.read_expression(expression)?.0);
        store.compare_with_zero(relation, difference.times(&Int::Small(sign)))
    })
}

fn name(machine: &mut Machine, &[expression, name, ..]: &Arguments) -> Fallible<bool> {
    Store::solve(machine, |store| {
        let own = store.name_expression(expression)?;
        store.unify(name, own)
    })
}

fn items(machine: &mut Machine, &[items, ..]: &Arguments) -> Fallible<bool> {
    let items = machine.list(items)?;
    Store::solve(machine, |store| {
        items.into_iter().try_for_each(|item| store.admit(item).map(drop))
    })
}

fn items_in(machine: &mut Machine, &[items, domain, ..]: &Arguments) -> Fallible<bool> {
    let (items, domain) = (machine.list(items)?, Domain::read(&machine.heap, domain)?);
    Store::solve(machine, |store| {
        items.iter().try_for_each(|&item| store.admit(item).map(drop))?;
        items.into_iter().try_for_each(|item| match domain.intervals() {
            [(low, high)] => store.confine(item, low, high),
            _ => store.restrict(item, &domain),
        })
    })
}

fn post(machine: &mut Machine, &[constraint, handle, ..]: &Arguments) -> Fallible<bool> {
    let rule = Rule::named(machine.callable(constraint)?.name().text());
    let rule = rule.ok_or(Error::Domain("propagator", constraint))?;
    Store::solve(machine, |store| {
        let arguments = store.items(constraint);
        if rule == Rule::Custom {
            let propagator = store.new_propagator(rule, &arguments);
            return store.unify(handle, propagator);
        }
        let watched = match rule {
            // A table's rows hold no variables, and many tuples may share them.
            Rule::Tuple => store.heap().variables(arguments[0]),
            Rule::Compares => arguments[..2].to_vec(),
            _ => store.heap().variables(constraint),
        };
        let propagator = store.post_watching(rule, &arguments, &watched)?;
        if matches!(rule, Rule::AllDistinct | Rule::Circuit) {
            store.all_different(propagator)?;
        }
        store.unify(handle, propagator)
    })
}

fn bound(machine: &mut Machine, &[state, value, ..]: &Arguments) -> Fallible<bool> {
    Store::solve(machine, |store| store.hand_over(store.as_state(state).ok_or(Failed)?, value))
}

fn choose(
    machine: &mut Machine,
    &[selection, is_down, items, rest, variable, value, ..]: &Arguments,
) -> Fallible<bool> {
    Store::solve(machine, |store| {
        let Some((unlabelled, chosen)) = store.select(Selection::numbered(selection), items) else {
            return store.unify(variable, Cell::NIL);
        };
        let bound = store
            .place(chosen)
            .map(|place| if is_down == Cell::ZERO { place.min } else { place.max });
        let bound =
            store.checked(bound.filter(|&bound| bound != Cell::NIL).ok_or(Error::Instantiation))?;
        store.unify(rest, unlabelled)?;
        store.unify(variable, chosen)?;
        store.unify(value, bound)
    })
}

fn exclude(machine: &mut Machine, &[x, value, ..]: &Arguments) -> Fallible<bool> {
    Store::solve(machine, |store| store.exclude(x, &store.value(value).ok_or(Failed)?))
}

fn check_item(store: &mut Store, item: Cell) -> Narrowed {
    if item.is_variable() { Ok(()) } else { store.admit(item).map(drop) }
}

fn extent(machine: &mut Machine, &[x, min, max, size, ..]: &Arguments) -> Fallible<bool> {
    Store::solve(machine, |store| {
        check_item(store, x)?;
        let (low, high) = store.bounds(x);
        [(min, low), (max, high), (size, store.size(x))].into_iter().try_for_each(
            |(term, value)| {
                let value = store.integer(&value);
                store.unify(term, value)
            },
        )
    })
}

fn domain(machine: &mut Machine, &[x, domain, ..]: &Arguments) -> Fallible<bool> {
    Store::solve(machine, |store| {
        check_item(store, x)?;
        let own = store.domain(x).term(&mut store.machine.heap);
        store.unify(domain, own)
    })
}

fn set(
    machine: &mut Machine,
    &[domain, is_complement, normal, intervals, ..]: &Arguments,
) -> Fallible<bool> {
    let heap = &mut machine.heap;
    let read = Domain::read(heap, domain)?;
    let domain = if is_complement == Cell::named("true") { read.complement() } else { read };
    let pair = |(low, high): &(Int, Int)| {
        let ends = [low.term(heap), high.term(heap)];
        heap.term("-", &ends)
    };
    let pairs: Vec<Cell> = domain.intervals().iter().map(pair).collect();
    let (term, pairs) = (domain.term(heap), heap.list(pairs));
    Ok(heap.unify(normal, term) && heap.unify(intervals, pairs))
}

fn degree(machine: &mut Machine, &[x, count, ..]: &Arguments) -> Fallible<bool> {
    Store::solve(machine, |store| store.unify(count, Cell::count(store.degree(x))))
}

fn take_constraints(machine: &mut Machine, &[x, list, ..]: &Arguments) -> Fallible<bool> {
    Store::solve(machine, |store| {
        let mut constraints = Vec::new();
        for propagator in store.propagators(x) {
            let arguments = store.heap().cells[store.slots(propagator)].to_vec();
            let rule = store.rule(propagator);
            let arguments = if rule == Rule::Shown { &[][..] } else { &arguments };
            let constraint = match rule {
                Rule::SumEquals | Rule::SumAtMost | Rule::SumDiffers => {
                    let items = store.machine.heap.list(arguments.iter().copied());
                    store.machine.heap.term(rule.name(), &[items])
                }
                _ => store.machine.heap.term(rule.name(), arguments),
            };
            constraints.push(constraint);
            store.set_rule(propagator, Rule::Shown);
        }
        let constraints = store.machine.heap.list(constraints);
        store.unify(list, constraints)
    })
}

/// Users hold the propagators that they write themselves, and could pass anything for one.
fn check_custom(store: &mut Store, propagator: Cell) -> Narrowed {
    let is_custom = store.heap().unwrap::<3>(propagator, store.name).is_some()
        && matches!(store.rule(propagator), Rule::Custom | Rule::Retired);
    store.checked(if is_custom { Ok(()) } else { Err(Error::expected("propagator", propagator)) })
}

fn watch(machine: &mut Machine, &[x, propagator, ..]: &Arguments) -> Fallible<bool> {
    Store::solve(machine, |store| {
        check_custom(store, propagator)?;
        let x = store.admit(x)?;
        store.watch(x, Event::Domain, propagator);
        Ok(())
    })
}

fn signal(machine: &mut Machine, &[propagator, signal, ..]: &Arguments) -> Fallible<bool> {
    let signal = machine.atom(signal)?;
    Store::solve(machine, |store| {
        check_custom(store, propagator)?;
        match signal.text() {
            "run" => store.enqueue(propagator),
            "retire" => store.retire(propagator),
            _ => require(store.is_alive(propagator))?,
        }
        Ok(())
    })
}
