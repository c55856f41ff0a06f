//! `format/3`. The goals of `~p` and `~@` are run by `library/format.pl`: a first pass collects
//! them and writes nothing, and a second is given what they wrote.

mod columns;
mod numbers;

use std::iter::Peekable;
use std::str::Chars;
use std::vec::IntoIter;

use super::characters::char_of_code;
use super::writing::{canonical, portrays, text_output, text_with_options};
use crate::streams::{Device, Stream, StreamId, USER_OUTPUT};
use crate::syntax::{TextAs, WriteOptions};
use crate::term::{Atom, Cell, Error, Fallible, Kind, as_size, atoms};
use crate::world::{Arguments, Builtin, Machine, det};
use columns::Page;

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$format(+Output, +Format, +Arguments, +Written, -Goals)", "Formats, unless there are Goals whose output is not in Written.", format),
    det("$is_sink(+Output)", "Output is a term such as atom(A), not a stream.", |m, a| Ok(sink(m, a[0])?.is_some())),
    det("$begin_capture(-Id, -Previous)", "Keeps what is written to the current output, in the stream numbered Id.", begin_capture),
    det("$captured(+Id, -String)", "String is what that stream has kept.", captured),
    det("$end_capture(+Id, +Previous)", "Drops that stream, and goes back to the output before it.", end_capture),
    det("$fill_sink(+Output, +String)", "Binds the argument of a term such as atom(A).", fill_sink),
];

/// What kind of text a term such as `atom(A)` or `codes(Codes, Tail)` asks for.
fn sink(machine: &Machine, output: Cell) -> Fallible<Option<TextAs>> {
    let Some(functor) = machine.heap.functor(output).filter(|_| output.is_compound()) else {
        return Ok(None);
    };
    match (TextAs::named(functor.name().text()), functor.arity()) {
        (Some(kind), 1) | (Some(kind @ (TextAs::Codes | TextAs::Chars)), 2) => Ok(Some(kind)),
        _ if functor.name() == atoms::STREAM => Ok(None),
        _ => Err(Error::Type("output", output)),
    }
}

fn begin_capture(machine: &mut Machine, &[id, previous, ..]: &Arguments) -> Fallible<bool> {
    let streams = &mut machine.world.streams;
    let added = streams.add(Stream::new(Device::Memory(String::new())));
    let before = std::mem::replace(&mut streams.output, added);
    Ok(machine.heap.unify(id, Cell::count(added))
        && machine.heap.unify(previous, Cell::count(before)))
}

/// The stream of this number, unless the program has closed it.
fn still_open(machine: &Machine, id: Cell) -> Option<StreamId> {
    id.as_small().map(|id| id as StreamId).filter(|&id| machine.world.streams.is_open(id))
}

fn captured(machine: &mut Machine, &[id, string, ..]: &Arguments) -> Fallible<bool> {
    let Some(id) = still_open(machine, id) else {
        return Err(Error::Existence("stream", machine.heap.compound(atoms::STREAM, &[id])));
    };
    let Device::Memory(text) = &machine.world.streams.get(id).device else { return Ok(false) };
    let text = machine.heap.string(text);
    machine.unify(string, text)
}

fn end_capture(machine: &mut Machine, &[id, previous, ..]: &Arguments) -> Fallible<bool> {
    if let Some(id) = still_open(machine, id) {
        machine.world.streams.remove(id);
    }
    machine.world.streams.output = still_open(machine, previous).unwrap_or(USER_OUTPUT);
    Ok(true)
}

fn fill_sink(machine: &mut Machine, &[output, string, ..]: &Arguments) -> Fallible<bool> {
    let text = machine.text(string)?;
    deliver(machine, output, &text)
}

fn deliver(machine: &mut Machine, output: Cell, text: &str) -> Fallible<bool> {
    let Some(kind) = sink(machine, output)? else { return Ok(false) };
    let mut built = machine.new_text(text, kind)?;
    let heap = &mut machine.heap;
    let tail = heap.arguments(output).nth(1);
    if let Some(tail) = tail {
        built = heap.list_with_tail(heap.list_items(built).0, tail);
    }
    Ok(heap.unify(heap.argument(output, 0), built))
}

fn format(machine: &mut Machine, arguments: &Arguments) -> Fallible<bool> {
    let &[output, template, arguments, written, goals, ..] = arguments;
    let stream = match sink(machine, output)? {
        Some(_) => None,
        None => Some(text_output(machine, Some(output))?),
    };
    let template = match machine.heap.kind(template) {
        Kind::Integer | Kind::Float => return Err(Error::Type("text", template)),
        _ => machine.text(template)?,
    };
    let mut formatter = Formatter {
        page: Page::new(stream.map_or(0, |id| machine.world.streams.position(id).column)),
        arguments: machine.list(arguments).unwrap_or_else(|_| vec![arguments]).into_iter(),
        written: machine.list(written)?.into_iter(),
        goals: Vec::new(),
        machine,
    };
    let outcome = formatter.run(template.chars().peekable());
    let Formatter { page, goals: needed, .. } = formatter;
    if !needed.is_empty() {
        let needed = machine.heap.list(needed);
        return machine.unify(goals, needed);
    }
    // What came before a mistake is still written.
    let text = page.finish();
    stream.map_or(Ok(()), |id| machine.write_to(id, &text))?;
    Ok(outcome?
        && machine.heap.unify(goals, Cell::NIL)
        && (stream.is_some() || deliver(machine, output, &text)?))
}

struct Formatter<'a> {
    machine: &'a mut Machine,
    page: Page,
    arguments: IntoIter<Cell>,
    /// For each goal, a string, or `false` if it failed, or `throw(Ball)`.
    written: IntoIter<Cell>,
    goals: Vec<Cell>,
}

impl Formatter<'_> {
    fn run(&mut self, mut template: Peekable<Chars>) -> Fallible<bool> {
        while let Some(character) = template.next() {
            if character != '~' {
                self.page.push_literal(character);
                continue;
            }
            let count = self.count(&mut template)?;
            // Before a number, a colon asks for the locale's digit groups, and there are none.
            let has_colon = template.next_if_eq(&':').is_some();
            match template.next().unwrap_or('\0') {
                letter @ ('t' | '|' | '+') => self.page.lay_out(letter, count, has_colon),
                letter @ ('p' | '@' | 'W') => {
                    if !self.call(letter)? {
                        return Ok(false);
                    }
                }
                letter => self.directive(letter, count)?,
            }
        }
        match self.arguments.next() {
            Some(_) => Err(self.mistake("too many arguments")),
            None => Ok(true),
        }
    }

    /// The number in `~3f`, `~*c` or `` ~`-t ``.
    fn count(&mut self, template: &mut Peekable<Chars>) -> Fallible<Option<usize>> {
        if template.next_if_eq(&'`').is_some() {
            return Ok(template.next().map(|fill| fill as usize));
        }
        let mut count = None;
        if template.next_if_eq(&'*').is_some() {
            let given = self.argument()?.as_small().filter(|&count| count >= 0).map(as_size);
            count =
                Some(given.ok_or_else(|| self.mistake("no or negative integer for `*' argument"))?);
        }
        while let Some(digit) = template.next_if(char::is_ascii_digit) {
            let tens = count.unwrap_or(0).saturating_mul(10);
            count = Some(tens.saturating_add(digit as usize - '0' as usize));
        }
        // A count is a length of text, whose characters may take four bytes each.
        self.machine
            .reserve(count.unwrap_or(0).saturating_mul(4).saturating_add(self.page.bytes()))?;
        Ok(count)
    }

    fn directive(&mut self, letter: char, count: Option<usize>) -> Fallible<()> {
        let text = match letter {
            '~' => "~".into(),
            'n' => "\n".repeat(count.unwrap_or(1)),
            'N' => "\n".repeat(if self.page.column() > 0 { count.unwrap_or(1) } else { 0 }),
            'i' => return self.argument().map(drop),
            _ if "wqkascdDIrRefgEG".contains(letter) => {
                let argument = self.argument()?;
                self.convert(letter, count, argument)?.ok_or_else(|| {
                    self.error(
                        "format_argument_type",
                        &[Cell::atom(Atom::from_char(letter)), argument],
                    )
                })?
            }
            _ => {
                return Err(Error::Existence(
                    "format_character",
                    Cell::atom(Atom::from_char(letter)),
                ));
            }
        };
        self.page.push(&text);
        Ok(())
    }

    /// The text of one argument, or `None` if it does not suit the directive.
    fn convert(
        &mut self,
        letter: char,
        count: Option<usize>,
        term: Cell,
    ) -> Fallible<Option<String>> {
        let machine = &mut *self.machine;
        Ok(match (letter, machine.heap.kind(term)) {
            ('w', _) => Some(machine.term_text(term, &WriteOptions::plain())?),
            ('q', _) => Some(machine.term_text(term, &WriteOptions::quoted())?),
            ('k', _) => Some(machine.term_text(term, &canonical(machine, term))?),
            ('a', Kind::Compound) | ('s', Kind::Integer | Kind::Float) => None,
            ('a', _) if term == Cell::NIL => None,
            ('a', _) => machine.text(term).ok().map(String::from),
            ('s', _) => (machine.text(term).ok())
                .map(|text| text.chars().take(count.unwrap_or(usize::MAX)).collect()),
            ('c', _) => char_of_code(term).map(|code| code.to_string().repeat(count.unwrap_or(1))),
            ('e' | 'f' | 'g' | 'E' | 'G', _) => {
                let (value, places) = (machine.evaluate(term)?, count.unwrap_or(6));
                Some(
                    machine
                        .limits
                        .compute(value.is_huge(), move || numbers::real(letter, places, &value))?,
                )
            }
            ('r' | 'R', _) if count.is_some_and(|radix| !(2..=36).contains(&radix)) => {
                return Err(Error::Domain("radix", Cell::count(count.unwrap_or(0))));
            }
            _ => {
                let value = machine.evaluate(term)?;
                let is_long = value.is_huge();
                machine.limits.compute(is_long, move || {
                    Some(numbers::integer(letter, count, &value.to_big()?))
                })?
            }
        })
    }

    fn call(&mut self, letter: char) -> Fallible<bool> {
        let mut arguments = vec![self.argument()?];
        let name = match letter {
            'p' => "print",
            '@' => "call",
            _ => {
                let options = self.argument()?;
                if !portrays(self.machine, options) {
                    self.page.push(&text_with_options(self.machine, arguments[0], options)?);
                    return Ok(true);
                }
                arguments.push(options);
                "write_term"
            }
        };
        let heap = &mut self.machine.heap;
        let Some(written) = self.written.next() else {
            self.goals.push(heap.term(name, &arguments));
            return Ok(true);
        };
        match heap.unwrap(written, Atom::new("throw")) {
            Some([ball]) => Err(Error::Ball(ball)),
            None => Ok(heap.as_string(written).map(|text| self.page.push(&text)).is_some()),
        }
    }

    fn argument(&mut self) -> Fallible<Cell> {
        self.arguments.next().ok_or_else(|| self.mistake("not enough arguments"))
    }

    fn mistake(&mut self, message: &str) -> Error {
        self.error("format", &[Cell::named(message)])
    }

    fn error(&mut self, name: &str, parts: &[Cell]) -> Error {
        Error::Formal(self.machine.heap.term(name, parts))
    }
}
