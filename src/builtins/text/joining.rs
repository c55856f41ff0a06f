//! Joining texts, and splitting them at separators.

use crate::syntax::TextAs;
use crate::term::{Cell, Error, Fallible};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("atomic_list_concat(+List, -Atom)", "Atom is the atoms, strings and numbers of List joined together.", |m, a| join(m, a[0], "", a[1])),
    det("atomic_list_concat(?List, +Separator, ?Atom)", "Atom is List joined with Separator between its elements. Given only Atom, splits it.", join_or_split),
    det("concat_atom(+List, -Atom)", "The old name of atomic_list_concat/2.", |m, a| join(m, a[0], "", a[1])),
    det("concat_atom(?List, +Separator, ?Atom)", "The old name of atomic_list_concat/3.", join_or_split),
    det("atomic_concat(+A, +B, -Atom)", "Atom is the text of A followed by that of B.", atomic_concat),
    det("atomics_to_string(+List, -String)", "String is the atoms, strings and numbers of List joined together.", |m, a| join_as_string(m, a[0], "", a[1])),
    det("atomics_to_string(+List, +Separator, -String)", "As atomics_to_string/2, with Separator between the elements.", |m, a| join_as_string(m, a[0], &m.atomic_text(a[1], "text")?, a[2])),
    det("split_string(+Text, +Separators, +Padding, -Strings)", "Splits Text at each of the characters of Separators, and strips those of Padding from the parts.", split_string),
    det("$atom_concat(?Start, ?End, +Whole)", "atom_concat/3, given two of its arguments.", |m, a| concatenate(m, a, TextAs::Atom)),
    det("$string_concat(?Start, ?End, +Whole)", "string_concat/3, given two of its arguments.", |m, a| concatenate(m, a, TextAs::String)),
];

/// A text this short can be put together before the memory limit is asked.
const UNCHECKED_BYTES: usize = 1 << 12;

fn joined(machine: &Machine, list: Cell, separator: &str) -> Fallible<String> {
    let mut text = String::with_capacity(64);
    for (index, item) in machine.list(list)?.into_iter().enumerate() {
        text.push_str(if index > 0 { separator } else { "" });
        text.push_str(&machine.atomic_text(item, "text")?);
        if text.len() > UNCHECKED_BYTES {
            machine.reserve(text.len())?;
        }
    }
    Ok(text)
}

fn join(machine: &mut Machine, list: Cell, separator: &str, atom: Cell) -> Fallible<bool> {
    let whole = machine.new_text(&joined(machine, list, separator)?, TextAs::Atom)?;
    machine.unify(atom, whole)
}

fn join_as_string(
    machine: &mut Machine,
    list: Cell,
    separator: &str,
    string: Cell,
) -> Fallible<bool> {
    machine.unify_text(string, &joined(machine, list, separator)?, TextAs::String)
}

fn atomic_concat(machine: &mut Machine, &[start, end, atom, ..]: &Arguments) -> Fallible<bool> {
    let list = machine.heap.list([start, end]);
    join(machine, list, "", atom)
}

fn join_or_split(
    machine: &mut Machine,
    &[list, separator, atom, ..]: &Arguments,
) -> Fallible<bool> {
    let between = machine.atomic_text(separator, "text")?;
    match join(machine, list, &between, atom) {
        Err(Error::Instantiation) if !atom.is_variable() => {}
        joined => return joined,
    }
    let whole = machine.atomic_text(atom, "atomic")?;
    if between.is_empty() {
        return Err(Error::Domain("non_empty_atom", separator));
    }
    unify_parts(machine, list, whole.split(&*between), TextAs::Atom)
}

fn unify_parts<'a>(
    machine: &mut Machine,
    list: Cell,
    parts: impl IntoIterator<Item = &'a str>,
    kind: TextAs,
) -> Fallible<bool> {
    let mut built = Vec::new();
    for part in parts {
        if built.len() > UNCHECKED_BYTES {
            machine.reserve(built.len() * 3 * size_of::<Cell>())?;
        }
        built.push(machine.new_text(part, kind)?);
    }
    let built = machine.heap.list(built);
    machine.unify(list, built)
}

/// A separator that is also padding takes the padding after it along, so a run of spaces
/// separates only once.
fn split_string(
    machine: &mut Machine,
    &[text, separators, padding, strings, ..]: &Arguments,
) -> Fallible<bool> {
    let read = |term| match machine.heap.as_number(term) {
        Some(_) => Err(Error::Type("text", term)),
        None => machine.text(term),
    };
    let (text, separators, padding) = (read(text)?, read(separators)?, read(padding)?);
    let is_padding = |character| padding.contains(character);
    let mut unread = Some(text.trim_matches(is_padding));
    let parts = std::iter::from_fn(|| {
        let rest = unread.take()?;
        let Some((part, after)) = rest.split_once(|character| separators.contains(character))
        else {
            return Some(rest.trim_start_matches(is_padding));
        };
        let is_both = rest[part.len()..].starts_with(is_padding);
        unread = Some(if is_both { after.trim_start_matches(is_padding) } else { after });
        Some(part.trim_matches(is_padding))
    });
    unify_parts(machine, strings, parts, TextAs::String)
}

fn concatenate(
    machine: &mut Machine,
    &[start, end, whole, ..]: &Arguments,
    kind: TextAs,
) -> Fallible<bool> {
    if kind == TextAs::String
        && whole.is_variable()
        && let Some(text) = machine.heap.joined_strings([start, end])
    {
        return machine.unify_text(whole, &text, kind);
    }
    let read = |term| machine.optional_text(term, kind, "atomic");
    let (start_text, end_text, whole_text) = (read(start)?, read(end)?, read(whole)?);
    let (unknown, text) = match (start_text.as_deref(), end_text.as_deref(), &whole_text) {
        (Some(start), Some(end), _) => {
            if start.len() + end.len() > UNCHECKED_BYTES {
                machine.reserve(start.len() + end.len())?;
            }
            return machine.unify_text(whole, &[start, end].concat(), kind);
        }
        (Some(start), None, Some(whole)) => (end, whole.strip_prefix(start)),
        (None, Some(end), Some(whole)) => (start, whole.strip_suffix(end)),
        _ => return Err(Error::Instantiation),
    };
    text.map_or(Ok(false), |text| machine.unify_text(unknown, text, kind))
}
