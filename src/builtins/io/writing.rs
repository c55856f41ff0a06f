//! Writing terms.

use rustc_hash::FxHashMap;

use super::options::{Setting, settings};
use crate::streams::{Direction, StreamId};
use crate::syntax::{Lists, TextAs, WriteOptions, is_alphanumeric, is_symbol, starts_variable};
use crate::term::{Cell, Error, Fallible, Number, Tag, as_size, atoms};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("write(+Term)", "Writes Term, without quotes.", |m, a| write(m, None, a[0], WriteOptions::plain(), "")),
    det("write(+Stream, +Term)", "Writes Term to Stream, without quotes.", |m, a| write(m, Some(a[0]), a[1], WriteOptions::plain(), "")),
    det("writeln(+Term)", "Writes Term and ends the line.", |m, a| write(m, None, a[0], WriteOptions::plain(), "\n")),
    det("writeln(+Stream, +Term)", "Writes Term to Stream and ends the line.", |m, a| write(m, Some(a[0]), a[1], WriteOptions::plain(), "\n")),
    det("writeq(+Term)", "Writes Term so that it can be read back.", |m, a| write(m, None, a[0], WriteOptions::quoted(), "")),
    det("writeq(+Stream, +Term)", "Writes Term to Stream so that it can be read back.", |m, a| write(m, Some(a[0]), a[1], WriteOptions::quoted(), "")),
    det("write_canonical(+Term)", "Writes Term with quotes and without operators.", |m, a| write(m, None, a[0], canonical(m, a[0]), "")),
    det("write_canonical(+Stream, +Term)", "Writes Term to Stream with quotes and without operators.", |m, a| write(m, Some(a[0]), a[1], canonical(m, a[1]), "")),
    det("nl", "Ends the line.", |m, _| repeat(m, None, "\n", 1)),
    det("nl(+Stream)", "Ends the line on Stream.", |m, a| repeat(m, Some(a[0]), "\n", 1)),
    det("tab(+Count)", "Writes Count spaces.", |m, a| tab(m, None, a[0])),
    det("tab(+Stream, +Count)", "Writes Count spaces to Stream.", |m, a| tab(m, Some(a[0]), a[1])),
    det("$write_term(+Stream, +Term, +Options)", "As write_term/3, leaving out portray/1.", write_term),
    det("$portrays(+Options)", "The options ask for portray/1, or a goal like it, to be tried.", |m, a| Ok(portrays(m, a[0]))),
    det("$term_text(+Term, +Options, -String)", "String is what write_term/2 would write.", term_text),
];

/// An output stream that takes text.
pub fn text_output(machine: &mut Machine, stream: Option<Cell>) -> Fallible<StreamId> {
    super::characters::typed_stream(machine, stream, Direction::Output, false)
}

fn write(
    machine: &mut Machine,
    stream: Option<Cell>,
    term: Cell,
    options: WriteOptions,
    ending: &str,
) -> Fallible<bool> {
    let id = text_output(machine, stream)?;
    if term.is(Tag::Atom) && term != Cell::NIL && !options.quoted {
        machine.write_to(id, &machine.atomic_text(term, "atom")?)?;
        return if ending.is_empty() {
            Ok(true)
        } else {
            machine.write_to(id, ending).map(|()| true)
        };
    }
    let text = machine.term_text(term, &options)? + ending;
    machine.write_to(id, &text).map(|()| true)
}

fn repeat(machine: &mut Machine, stream: Option<Cell>, text: &str, count: usize) -> Fallible<bool> {
    let id = text_output(machine, stream)?;
    machine.reserve(count)?;
    machine.write_to(id, &text.repeat(count)).map(|()| true)
}

fn tab(machine: &mut Machine, stream: Option<Cell>, count: Cell) -> Fallible<bool> {
    match machine.evaluate(count)? {
        Number::Int(count) => repeat(machine, stream, " ", as_size(count)),
        _ => Err(Error::Type("integer_expression", count)),
    }
}

/// Names each variable with a letter, or with `_` if it appears only once.
pub fn canonical(machine: &Machine, term: Cell) -> WriteOptions {
    let heap = &machine.heap;
    let mut options =
        WriteOptions { ignore_ops: true, numbervars: false, ..WriteOptions::quoted() };
    if heap.dialect.checks_strictly() || heap.is_cyclic(term) {
        return options;
    }
    // Each compound term is entered at most twice, which is enough to tell once from more.
    let mut appearances: FxHashMap<Cell, usize> = FxHashMap::default();
    let mut unvisited = vec![term];
    while let Some(part) = unvisited.pop() {
        if part.is_variable() || part.is_compound() {
            let count = appearances.entry(part).or_default();
            *count += 1;
            unvisited.extend(heap.arguments(part).filter(|_| *count <= 2));
        }
    }
    let (shared, single): (Vec<Cell>, _) =
        heap.variables(term).into_iter().partition(|variable| appearances[variable] > 1);
    let names =
        (0..).map(|number: usize| match (char::from(b'A' + (number % 26) as u8), number / 26) {
            (letter, 0) => letter.to_string(),
            (letter, round) => format!("{letter}{round}"),
        });
    options.variable_names.extend(shared.into_iter().zip(names));
    options.variable_names.extend(single.into_iter().map(|variable| (variable, "_".into())));
    options
}

fn write_term(machine: &mut Machine, &[stream, term, options, ..]: &Arguments) -> Fallible<bool> {
    let id = text_output(machine, Some(stream))?;
    let text = text_with_options(machine, term, options)?;
    machine.write_to(id, &text).map(|()| true)
}

fn term_text(machine: &mut Machine, &[term, options, string, ..]: &Arguments) -> Fallible<bool> {
    let text = text_with_options(machine, term, options)?;
    let text = machine.new_text(&text, TextAs::String)?;
    machine.unify(string, text)
}

pub fn portrays(machine: &Machine, options: Cell) -> bool {
    let asks = |setting: &Setting| match setting.name {
        "portray" | "portrayed" => setting.flag().unwrap_or(false),
        name => name == "portray_goal",
    };
    settings(machine, options, "write_option").is_ok_and(|all| all.iter().any(asks))
}

pub fn text_with_options(machine: &mut Machine, term: Cell, list: Cell) -> Fallible<String> {
    let mut options = WriteOptions { numbervars: false, ..WriteOptions::plain() };
    if !machine.heap.dialect.checks_strictly() {
        (options.brace_terms, options.unicode_escapes) = (Some(true), true);
    }
    let (mut ends_clause, mut ends_line, mut allows_cycles) = (false, false, true);
    let mut module = None;
    for setting in settings(machine, list, "write_option")? {
        match setting.name {
            "quoted" => options.quoted = setting.flag()?,
            "ignore_ops" => options.ignore_ops = setting.flag()?,
            "numbervars" => options.numbervars = setting.flag()?,
            "portray" | "portrayed" => options.numbervars |= setting.flag()?,
            "portray_goal" => options.numbervars = true,
            "brace_terms" => options.brace_terms = Some(setting.flag()?),
            "dotlists" | "no_lists" if !setting.flag()? => {}
            "dotlists" => options.lists = Lists::Dots,
            "no_lists" => options.lists = Lists::Terms,
            "character_escapes_unicode" => options.unicode_escapes = setting.flag()?,
            "quote_non_ascii" => options.quote_non_ascii = setting.flag()?,
            "cycles" => allows_cycles = setting.flag()?,
            "fullstop" => ends_clause = setting.flag()?,
            "nl" => ends_line = setting.flag()?,
            "max_depth" => options.max_depth = as_size(machine.integer(setting.value)?),
            "priority" => match machine.integer(setting.value)? {
                priority @ 0..=1200 => options.priority = priority as u16,
                _ => return Err(setting.refuse(Error::Domain("operator_priority", setting.value))),
            },
            "spacing" => match setting.word() {
                word @ ("standard" | "next_argument") => options.spaced = word != "standard",
                _ => return Err(setting.bad_word()),
            },
            "variable_names" => add_names(machine, &setting, &mut options)?,
            "$portrayed" => add_names(machine, &setting, &mut options)?,
            // This is how terms are always written.
            "character_escapes" if setting.flag()? => {}
            "partial" if !setting.flag()? => {}
            "back_quotes" if matches!(setting.word(), "codes" | "chars") => {}
            "attributes" if setting.word() == "ignore" => {}
            "module" => module = Some(machine.atom(setting.value)?),
            // These make no difference to a term that has no blob and no attribute.
            "blobs" => {}
            "attributes" if !machine.heap.contains(term, |part| part.is(Tag::Attributed)) => {}
            _ => return Err(setting.unsupported()),
        }
    }
    if !allows_cycles && options.max_depth == 0 && machine.heap.is_cyclic(term) {
        return Err(Error::Domain("cyclic_term", term));
    }
    let mut text = crate::load::with_operators_of(machine, module, |machine| {
        machine.term_text(term, &options)
    })?;
    if ends_clause {
        text += if text.ends_with(is_symbol) { " ." } else { "." };
    }
    if ends_clause || ends_line {
        text.push(if ends_line { '\n' } else { ' ' });
    }
    Ok(text)
}

fn add_names(machine: &Machine, setting: &Setting, options: &mut WriteOptions) -> Fallible<()> {
    let refuse = |error| match error {
        Error::Instantiation => error,
        _ => setting.refuse(error),
    };
    for pair in machine.list(setting.value).map_err(refuse)? {
        let [name, variable] = (machine.heap.unwrap(pair, atoms::EQUALS))
            .ok_or_else(|| refuse(Error::expected("variable_assignment", pair)))?;
        let text = machine.atom(name).map_err(refuse)?.text();
        let is_name = text.starts_with(starts_variable) && text.chars().all(is_alphanumeric);
        if !is_name && setting.name == "variable_names" && !machine.heap.dialect.checks_strictly() {
            return Err(Error::Domain("variable_name", name));
        }
        options.variable_names.entry(variable).or_insert_with(|| text.into());
    }
    Ok(())
}
