//! Reading terms, lines and strings.

use super::characters::typed_stream;
use super::options::{Setting, settings};
use super::properties::position_term;
use crate::load::with_operators_of;
use crate::machine::MAX_MEMORY;
use crate::streams::{Direction, Position, StreamId};
use crate::syntax::{Ending, Read, SyntaxError, TextAs, Tree};
use crate::term::{Atom, Cell, Error, Fallible, atoms};
use crate::world::{Arguments, Builtin, Event, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("read(-Term)", "Reads a term that ends with a full stop, or gives end_of_file.", |m, a| read_term(m, None, a[0], Cell::NIL)),
    det("read(+Stream, -Term)", "Reads a term from Stream.", |m, a| read_term(m, Some(a[0]), a[1], Cell::NIL)),
    det("read_term(-Term, +Options)", "Reads a term, with options such as variable_names(Names).", |m, a| read_term(m, None, a[0], a[1])),
    det("read_term(+Stream, -Term, +Options)", "Reads a term from Stream, with options.", |m, a| read_term(m, Some(a[0]), a[1], a[2])),
    det("read_term_from_atom(+Text, -Term, +Options)", "Reads Term from Text, which needs no full stop.", read_from_text),
    det("read_line_to_string(+Stream, -String)", "Reads a line without its ending, or gives end_of_file.", |m, a| read_line(m, a, TextAs::String)),
    det("read_line_to_codes(+Stream, -Codes)", "Reads a line as character codes, or gives end_of_file.", |m, a| read_line(m, a, TextAs::Codes)),
    det("read_string(+Stream, ?Length, -String)", "Reads Length characters, or all that are left.", read_string),
    det("read_string(+Stream, +Separators, +Padding, -Separator, -String)", "Reads up to one of Separators, and strips Padding from both ends.", read_field),
    det("peek_string(+Stream, +Length, -String)", "String is the next Length characters, which stay unread.", peek_string),
];

fn text_input(machine: &mut Machine, stream: Option<Cell>) -> Fallible<StreamId> {
    typed_stream(machine, stream, Direction::Input, false)
}

/// The options of `read_term/3`.
struct Wishes {
    double_quotes: TextAs,
    /// `error`, `fail`, `quiet` or `dec10`.
    on_error: &'static str,
    module: Option<Atom>,
    results: Vec<Setting>,
}

impl Wishes {
    fn read(machine: &Machine, options: Cell) -> Fallible<Wishes> {
        let double_quotes = machine.world.syntax.double_quotes;
        let mut wishes =
            Wishes { double_quotes, on_error: "error", module: None, results: Vec::new() };
        for setting in settings(machine, options, "read_option")? {
            match (setting.name, setting.word()) {
                ("singletons", "warning") => return Err(setting.unsupported()),
                ("variables" | "variable_names" | "singletons" | "term_position", _)
                | ("quasi_quotations", _) => {
                    wishes.results.push(setting);
                }
                ("double_quotes", word) => {
                    wishes.double_quotes = TextAs::named(word).ok_or_else(|| setting.bad_word())?;
                }
                ("syntax_errors", word @ ("error" | "fail" | "quiet" | "dec10")) => {
                    wishes.on_error = word;
                }
                ("syntax_errors", _) => return Err(setting.bad_word()),
                // This is how terms are always read.
                ("backquoted_string" | "cycles" | "dotlists" | "var_prefix", "false")
                | ("character_escapes", "true")
                | ("back_quotes", "codes") => {}
                ("module", _) => wishes.module = Some(machine.atom(setting.value)?),
                _ => return Err(setting.unsupported()),
            }
        }
        Ok(wishes)
    }

    fn parse(&self, machine: &mut Machine, text: &str, ending: Ending) -> Fallible<Option<Read>> {
        // Tokens and trees take many times the room of their text.
        if text.len() > MAX_MEMORY / 32 {
            return Err(Error::Resource("memory"));
        }
        let flag = std::mem::replace(&mut machine.world.syntax.double_quotes, self.double_quotes);
        let read =
            with_operators_of(machine, self.module, |machine| machine.read_term(text, 0, ending));
        machine.world.syntax.double_quotes = flag;
        read
    }

    /// Unifies the term and the options that ask about it. No tree means the end of the file.
    fn grant(
        &self,
        machine: &mut Machine,
        tree: Option<Tree>,
        term: Cell,
        start: Position,
    ) -> bool {
        let heap = &mut machine.heap;
        let (built, cells) = tree
            .as_ref()
            .map_or_else(|| (Cell::named("end_of_file"), Vec::new()), |tree| tree.build(heap));
        let variables = tree.map(|tree| tree.variables).unwrap_or_default();
        self.results.iter().all(|wish| {
            let value = match wish.name {
                "variables" => heap.list(cells.iter().copied()),
                "quasi_quotations" => Cell::NIL,
                "term_position" => position_term(heap, start),
                _ => {
                    let mut pairs = Vec::new();
                    for (&(name, count), &cell) in variables.iter().zip(&cells) {
                        let is_wanted =
                            name.text() != "_" && (count == 1 || wish.name != "singletons");
                        if is_wanted {
                            pairs.push(heap.compound(atoms::EQUALS, &[Cell::atom(name), cell]));
                        }
                    }
                    heap.list(pairs)
                }
            };
            heap.unify(wish.value, value)
        }) && heap.unify(term, built)
    }

    /// Raises the error, or reports it, or keeps quiet.
    fn complain(&self, machine: &mut Machine, error: SyntaxError, place: Cell) -> Fallible<()> {
        let formal = machine.heap.term("syntax_error", &[Cell::named(error.problem.name())]);
        let ball = machine.heap.compound(atoms::ERROR, &[formal, place]);
        match self.on_error {
            "error" => return Err(Error::Ball(ball)),
            "quiet" => {}
            _ => _ = machine.report(Event::Message(ball)),
        }
        Ok(())
    }
}

fn read_term(
    machine: &mut Machine,
    stream: Option<Cell>,
    term: Cell,
    options: Cell,
) -> Fallible<bool> {
    let id = text_input(machine, stream)?;
    let wishes = Wishes::read(machine, options)?;
    loop {
        let mut position = *machine.world.streams.position(id);
        let text = machine.take_clause_text(id)?;
        let Some(read) = wishes.parse(machine, &text, Ending::FullStop)? else {
            machine.pass_end(id)?;
            return Ok(wishes.grant(machine, None, term, position));
        };
        let error = match read.result {
            Err(error) => error,
            Ok(tree) => {
                position.advance(&text[..read.span.start]);
                return Ok(wishes.grant(machine, Some(tree), term, position));
            }
        };
        position.advance(text.get(..error.span.start).unwrap_or(&text));
        let (kind, source) = match machine.world.streams.get(id).file_name {
            Some(name) => ("file", Cell::atom(name)),
            None => ("stream", machine.stream_culprit(id)),
        };
        let [line, column, offset] =
            [position.line_ends + 1, position.column, position.characters.saturating_sub(1)]
                .map(Cell::count);
        let place = machine.heap.term(kind, &[source, line, column, offset]);
        wishes.complain(machine, error, place)?;
        if wishes.on_error != "dec10" {
            return Ok(false);
        }
    }
}

fn read_from_text(machine: &mut Machine, &[text, term, options, ..]: &Arguments) -> Fallible<bool> {
    let is_atom = text == Cell::NIL && machine.heap.dialect.has_empty_list_as_atom();
    let text = if is_atom { "[]".into() } else { machine.text(text)? };
    let wishes = Wishes::read(machine, options)?;
    match wishes.parse(machine, &text, Ending::Optional)?.map(|read| read.result).transpose() {
        Ok(tree) => Ok(wishes.grant(machine, tree, term, Position::default())),
        Err(error) => {
            let before = text.get(..error.span.start).unwrap_or(&text).chars().count();
            let shown = machine.heap.string(&format!("{text} . "));
            let place =
                machine.heap.term("string", &[shown, Cell::count(before.saturating_sub(1))]);
            wishes.complain(machine, error, place).map(|()| false)
        }
    }
}

fn unify_text(machine: &mut Machine, term: Cell, kind: TextAs, text: &str) -> Fallible<bool> {
    let built = machine.new_text(text, kind)?;
    machine.unify(term, built)
}

fn read_line(
    machine: &mut Machine,
    &[stream, line, ..]: &Arguments,
    kind: TextAs,
) -> Fallible<bool> {
    let id = text_input(machine, Some(stream))?;
    match machine.take_through(id, |character| character == '\n')?.lines().next() {
        Some(text) => unify_text(machine, line, kind, text),
        None => machine.unify(line, Cell::named("end_of_file")),
    }
}

/// A test that the character with this number passes, counting from 1.
fn is_number(mut count: usize) -> impl FnMut(char) -> bool {
    move |_| {
        count -= 1;
        count == 0
    }
}

fn read_string(machine: &mut Machine, &[stream, length, string, ..]: &Arguments) -> Fallible<bool> {
    let id = text_input(machine, Some(stream))?;
    let text = match if length.is_variable() { usize::MAX } else { machine.natural(length)? } {
        0 => String::new(),
        count => machine.take_through(id, is_number(count))?,
    };
    if length.is_variable() {
        machine.heap.unify(length, Cell::count(text.chars().count()));
    }
    unify_text(machine, string, TextAs::String, &text)
}

fn peek_string(machine: &mut Machine, &[stream, length, string, ..]: &Arguments) -> Fallible<bool> {
    let id = text_input(machine, Some(stream))?;
    let bytes = match machine.natural(length)? {
        0 => 0,
        count => machine.look_ahead(id, is_number(count))?,
    };
    let text = machine.pending(id)[..bytes].to_owned();
    unify_text(machine, string, TextAs::String, &text)
}

fn read_field(machine: &mut Machine, arguments: &Arguments) -> Fallible<bool> {
    let &[stream, separators, padding, separator, string, ..] = arguments;
    let id = text_input(machine, Some(stream))?;
    let (separators, padding) = (machine.text(separators)?, machine.text(padding)?);
    let (mut has_begun, mut code) = (false, -1);
    let mut text = machine.take_through(id, |character| {
        has_begun |= !padding.contains(character);
        if has_begun && separators.contains(character) {
            code = character as i64;
        }
        code >= 0
    })?;
    if code >= 0 {
        text.pop();
    }
    let code = machine.heap.integer(code);
    let field = text.trim_matches(|character| padding.contains(character));
    Ok(machine.heap.unify(separator, code) && unify_text(machine, string, TextAs::String, field)?)
}
