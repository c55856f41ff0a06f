//! Operators, character conversions, and the flags whose values the machine itself keeps.

use crate::load::{define_operator, operators_of};
use crate::machine::MAX_MEMORY;
use crate::syntax::{Fixity, Operator, Specifier, TextAs};
use crate::term::{Atom, Cell, Error, Fallible, Kind, OccursCheck, atoms};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("op(+Priority, +Type, +Names)", "Makes a name, or each of a list, an operator of a type such as `xfy`. Priority 0 removes it.", op),
    det("$operators(?Priority, ?Type, ?Name, -List)", "Lists the operators that match, as op(Priority, Type, Name).", operators),
    det("char_conversion(+From, +To)", "While the flag `char_conversion` is on, reads From as To outside quotes.", char_conversion),
    det("$conversions(?From, ?To, -Pairs)", "Lists From-To for one character, or for Latin-1 and all that are converted.", conversions),
    det("$setting(+Flag, ?Value)", "Reads one of the machine's flags.", setting),
    det("$change_setting(+Flag, +Value)", "Changes one of the machine's flags. Fails for any other.", change_setting),
];

const MIN_FREE_BYTES: usize = 1 << 18;

fn priority(machine: &Machine, term: Cell) -> Fallible<u16> {
    match machine.integer(term)? {
        priority @ 0..=1200 => Ok(priority as u16),
        _ => Err(Error::Domain("operator_priority", term)),
    }
}

fn specifier(machine: &Machine, term: Cell) -> Fallible<Specifier> {
    Specifier::named(machine.atom(term)?.text()).ok_or(Error::Domain("operator_specifier", term))
}

fn op(machine: &mut Machine, &[level, kind, names, ..]: &Arguments) -> Fallible<bool> {
    let operator =
        Operator { priority: priority(machine, level)?, specifier: specifier(machine, kind)? };
    let (outer, names) = unqualified(machine, None, names);
    let names =
        if machine.heap.kind(names) == Kind::Atom { vec![names] } else { machine.list(names)? };
    let names = names.into_iter().map(|name| {
        let (module, name) = unqualified(machine, outer, name);
        Ok((module, allowed_name(machine, name, operator)?))
    });
    for (module, name) in names.collect::<Fallible<Vec<_>>>()? {
        define_operator(machine, module, name, operator);
    }
    Ok(true)
}

/// Splits off the module that an operator's name is given, if it is given one.
fn unqualified(machine: &Machine, outer: Option<Atom>, term: Cell) -> (Option<Atom>, Cell) {
    let (module, plain) = machine.in_module(term);
    if plain == term { (outer, term) } else { (Some(module), plain) }
}

fn allowed_name(machine: &Machine, term: Cell, operator: Operator) -> Fallible<Atom> {
    let name = machine.atom(term)?;
    let fixity = operator.specifier.fixity();
    let is_taken =
        |rival| operator.priority > 0 && machine.world.syntax.operators.get(name, rival).is_some();
    let is_refused = match (name, fixity) {
        (atoms::COMMA, _) => return Err(Error::Permission("modify", "operator", term)),
        (atoms::BAR, _) => fixity != Fixity::Infix || (1..=1000).contains(&operator.priority),
        _ if !machine.heap.dialect.checks_strictly() => false,
        (atoms::NIL | atoms::CURLY, _) => true,
        (_, Fixity::Infix) => is_taken(Fixity::Postfix),
        (_, Fixity::Postfix) => is_taken(Fixity::Infix),
        (_, Fixity::Prefix) => false,
    };
    if is_refused { Err(Error::Permission("create", "operator", term)) } else { Ok(name) }
}

fn operators(machine: &mut Machine, &[level, kind, name, list, ..]: &Arguments) -> Fallible<bool> {
    let known = |term: Cell| (!term.is_variable()).then_some(term);
    let is_strict = machine.heap.dialect.checks_strictly();
    let in_domain =
        |domain, term| move |error| if is_strict { Error::Domain(domain, term) } else { error };
    let level = (known(level).map(|term| priority(machine, term)).transpose())
        .map_err(in_domain("operator_priority", level))?;
    let kind = (known(kind).map(|term| specifier(machine, term)).transpose())
        .map_err(in_domain("operator_specifier", kind))?;
    let (module, name) = unqualified(machine, None, name);
    let table = module
        .map_or(machine.world.syntax.operators.clone(), |module| operators_of(machine, module));
    let candidates = match known(name).map(|term| machine.atom(term)).transpose()? {
        Some(name) => table.named(name).map(|found| (name, found)).collect(),
        None => table.all(),
    };
    let mut found = Vec::new();
    for (name, Operator { priority, specifier }) in candidates {
        if level.is_none_or(|level| level == priority) && kind.is_none_or(|kind| kind == specifier)
        {
            let parts =
                [Cell::count(priority.into()), Cell::named(specifier.name()), Cell::atom(name)];
            found.push(machine.heap.term("op", &parts));
        }
    }
    let found = machine.heap.list(found);
    machine.unify(list, found)
}

fn char_conversion(machine: &mut Machine, &[from, to, ..]: &Arguments) -> Fallible<bool> {
    let (from, to) = (machine.character(from)?, machine.character(to)?);
    machine.world.syntax.conversions.insert(from, to);
    Ok(true)
}

fn conversions(machine: &mut Machine, &[from, to, list, ..]: &Arguments) -> Fallible<bool> {
    let known = |term: Cell| (!term.is_variable()).then(|| machine.character(term)).transpose();
    let (from, _) = (known(from)?, known(to)?);
    let (heap, syntax) = (&mut machine.heap, &machine.world.syntax);
    let characters: Vec<char> = match from {
        Some(from) => [from].into(),
        None => ('\0'..='\u{ff}')
            .chain(syntax.conversions.keys().copied().filter(|&from| from > '\u{ff}'))
            .collect(),
    };
    let pair = |from| {
        let ends = [from, syntax.conversions.get(&from).copied().unwrap_or(from)];
        heap.compound(atoms::MINUS, &ends.map(|end| Cell::atom(Atom::from_char(end))))
    };
    let pairs: Vec<Cell> = characters.into_iter().map(pair).collect();
    let pairs = heap.list(pairs);
    machine.unify(list, pairs)
}

fn setting(machine: &mut Machine, &[flag, value, ..]: &Arguments) -> Fallible<bool> {
    let current = match machine.atom(flag)?.text() {
        "double_quotes" => Cell::named(machine.world.syntax.double_quotes.name()),
        "stack_limit" => machine.heap.integer(machine.limits.memory.try_into().unwrap_or(i64::MAX)),
        "max_arity" => Cell::count(crate::term::Functor::MAX_ARITY),
        "max_procedure_arity" => Cell::count(crate::compile::MAX_PREDICATE_ARITY),
        "unix" if cfg!(unix) => Cell::atom(atoms::TRUE),
        "windows" if cfg!(windows) => Cell::atom(atoms::TRUE),
        _ => return Ok(false),
    };
    machine.unify(value, current)
}

fn change_setting(machine: &mut Machine, &[flag, value, ..]: &Arguments) -> Fallible<bool> {
    match machine.atom(flag)?.text() {
        "double_quotes" => {
            let kind = TextAs::named(machine.atom(value)?.text());
            machine.world.syntax.double_quotes =
                kind.ok_or(Error::Domain("double_quotes", value))?;
        }
        "char_conversion" => {
            machine.world.syntax.converts_characters =
                matches!(machine.atom(value)?.text(), "true" | "on")
        }
        "occurs_check" => machine.set_occurs_check(match machine.atom(value)?.text() {
            "true" => OccursCheck::Fail,
            "error" => OccursCheck::Error,
            _ => OccursCheck::Off,
        }),
        "answer_depth" => machine.world.answer_depth = machine.natural(value)?,
        "unknown" => machine.database.unknown_fails = machine.atom(value)?.text() != "error",
        "stack_limit" => match machine.natural(value)? {
            // Below what is in use, not even the query that raises it again could run.
            bytes if bytes < machine.memory_used() + MIN_FREE_BYTES => {
                return Err(Error::Permission("limit", "stacks", value));
            }
            bytes => machine.limits.memory = bytes.min(MAX_MEMORY),
        },
        _ => return Ok(false),
    }
    Ok(true)
}
