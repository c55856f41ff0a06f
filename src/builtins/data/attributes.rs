//! Attributed variables. A variable's attributes are a chain: `att(Module, Value, More)` or `[]`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::term::{Cell, Error, Fallible, Heap, Tag, atoms};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("attvar(@Term)", "Term is a variable with attributes.", |_, a| Ok(a[0].is(Tag::Attributed))),
    det("put_attr(-Variable, +Module, +Value)", "Sets an attribute. Binding Variable then calls `Module:attr_unify_hook(Value, Other)`.", put_attr),
    det("$push_attr(-Variable, +Module, +Item)", "Puts Item in front of an attribute that is a list, or is not set yet.", push_attr),
    det("get_attr(@Variable, +Module, -Value)", "Variable has this attribute.", get_attr),
    det("del_attr(@Variable, +Module)", "Removes an attribute, if Variable has it.", del_attr),
    det("get_attrs(@Variable, -Attributes)", "Attributes are all those of Variable, as `att(Module, Value, More)`.", get_attrs),
    det("del_attrs(@Variable)", "Removes any attributes that Variable has.", del_attrs),
    det("term_attvars(@Term, -Variables)", "Variables lists the attributed variables in Term and in their attributes.", term_attvars),
    det("unifiable(@A, @B, -Bindings)", "A and B would unify by making these `Variable = Value` bindings.", unifiable),
];

/// Each link of a variable's chain. Bounded, because `setarg/3` can tie a chain in a loop.
pub fn links(heap: &Heap, variable: Cell) -> impl Iterator<Item = Cell> + '_ {
    let is_link = |link: &Cell| heap.arguments(*link).len() == 3;
    let first = heap.attributes(variable).filter(is_link);
    std::iter::successors(first, move |&link| Some(heap.argument(link, 2)).filter(is_link))
        .take(heap.top())
}

fn find(machine: &Machine, variable: Cell, module: Cell) -> Fallible<Option<Cell>> {
    machine.atom(module)?;
    Ok(links(&machine.heap, variable).find(|&link| machine.heap.argument(link, 0) == module))
}

/// Gives a variable a new chain: its own without `removed`, and then `end`.
pub fn relink(machine: &mut Machine, variable: Cell, removed: Option<Cell>, end: Cell) {
    let heap = &mut machine.heap;
    let kept: Vec<Cell> = links(heap, variable).filter(|&link| Some(link) != removed).collect();
    let chain = kept.into_iter().rfold(end, |more, link| {
        heap.compound(atoms::ATT, &[heap.argument(link, 0), heap.argument(link, 1), more])
    });
    machine.put_attributes(variable, chain);
}

fn put_attr(machine: &mut Machine, &[variable, module, value, ..]: &Arguments) -> Fallible<bool> {
    if !variable.is_variable() {
        return Err(Error::Formal(machine.heap.term("uninstantiation_error", &[variable])));
    }
    if let Some(link) = find(machine, variable, module)? {
        machine.heap.assign(machine.heap.slots(link).start + 1, value);
    } else {
        let link = machine.heap.compound(atoms::ATT, &[module, value, Cell::NIL]);
        relink(machine, variable, None, link);
    }
    Ok(true)
}

fn push_attr(machine: &mut Machine, arguments: &Arguments) -> Fallible<bool> {
    let mut arguments @ [variable, module, item, ..] = *arguments;
    let link = find(machine, variable, module)?;
    let older = link.map_or(Cell::NIL, |link| machine.heap.argument(link, 1));
    arguments[2] = machine.heap.cons(item, older);
    put_attr(machine, &arguments)
}

fn get_attr(machine: &mut Machine, &[variable, module, value, ..]: &Arguments) -> Fallible<bool> {
    Ok(find(machine, variable, module)?
        .is_some_and(|link| machine.heap.unify(value, machine.heap.argument(link, 1))))
}

fn del_attr(machine: &mut Machine, &[variable, module, ..]: &Arguments) -> Fallible<bool> {
    if let link @ Some(_) = find(machine, variable, module)? {
        relink(machine, variable, link, Cell::NIL);
    }
    Ok(true)
}

fn get_attrs(machine: &mut Machine, &[variable, attributes, ..]: &Arguments) -> Fallible<bool> {
    Ok(machine.heap.attributes(variable).is_some_and(|own| machine.heap.unify(attributes, own)))
}

fn del_attrs(machine: &mut Machine, &[variable, ..]: &Arguments) -> Fallible<bool> {
    if variable.is(Tag::Attributed) {
        machine.put_attributes(variable, Cell::NIL);
    }
    Ok(true)
}

fn term_attvars(machine: &mut Machine, &[term, list, ..]: &Arguments) -> Fallible<bool> {
    let heap = &mut machine.heap;
    // Many variables' attributes may share one large term, so each part is visited only once.
    let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
    let mut pending = Vec::new();
    if heap.contains(term, |inner| inner.is(Tag::Attributed)) {
        pending.push(term);
    }
    let mut searched = 0;
    while let Some(next) = pending.pop() {
        match next.tag() {
            Tag::Attributed if seen.insert(next) => found.push(next),
            Tag::List | Tag::Structure if seen.insert(next) => {
                pending.extend(heap.arguments(next).rev());
            }
            _ => {}
        }
        if pending.is_empty() {
            pending.extend(found.get(searched).and_then(|&variable| heap.attributes(variable)));
            searched += 1;
        }
    }
    let found = heap.list(found);
    machine.unify(list, found)
}

/// The bindings come in the reverse order of their variables' first appearance.
fn unifiable(machine: &mut Machine, &[left, right, list, ..]: &Arguments) -> Fallible<bool> {
    machine.reserve_variables(left).and(machine.reserve_variables(right))?;
    let heap = &mut machine.heap;
    let start = heap.trail.len();
    let bindings = heap.tentatively(|heap| {
        heap.unify(left, right).then(|| {
            let made = heap.trail[start..].iter();
            made.map(|entry| (entry.old, heap.cells[entry.address])).collect::<FxHashMap<_, _>>()
        })
    });
    let Some(bindings) = bindings else { return Ok(false) };
    let both = heap.cons(left, right);
    let mut equations = Cell::NIL;
    for variable in heap.variables(both) {
        if let Some(&value) = bindings.get(&variable) {
            let equation = heap.compound(atoms::EQUALS, &[variable, value]);
            equations = heap.cons(equation, equations);
        }
    }
    machine.unify(list, equations)
}
