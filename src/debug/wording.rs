//! What the Prolog side needs to put a run into words: the user's names and text, and the drawing
//! of what it has found.

use super::instance::{Instance, SPACED_LEVELS, line_of, quote, write_spaced};
use super::outline::wrapping;
use crate::diagnostics::{Code, Diagnostic, Severity, rendered};
use crate::source::{Place, Source, Written};
use crate::streams::USER_OUTPUT;
use crate::term::{Atom, Cell, Fallible, atoms};
use crate::world::debugger::{Line, Outline, Picture};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$query_variables(-Names)", "Lists Name=Value for the variables of the running query.", query_variables),
    det("$clause_variables(+Clause, -Names)", "Lists Name=Value for the named variables of the solver's Clause.", clause_variables),
    det("$written(+Site, -Text, -Line)", "The goal at a site as the user wrote it. Fails if it is in no text.", written),
    det("$is_grammar_rule(+Source)", "The clause there is written with `-->`.", is_grammar_rule),
    det("$named_text(+Term, +Names, +Priority, -Text)", "Writes Term briefly, with `_` for a variable that has no name.", named_text),
    det("$edit_distance(+Atom1, +Atom2, -Count)", "Counts the slips in typing that lead from one to the other.", edit_distance),
    det("$show_outline(+Lines)", "Draws a list of line(Depth, Text, Site).", show_outline),
    det("$show_finding(+Finding)", "Writes the message for finding(Kind, Title, Labels, Notes, Helps).", show_finding),
];

const PAGE_WIDTH: usize = 100;
/// What the renderer puts before a note or a help.
const NOTE_MARGIN: usize = "123 = note: ".len();

fn query_variables(machine: &mut Machine, &[names, ..]: &Arguments) -> Fallible<bool> {
    let kept = machine.kept_by_running_query().and_then(|kept| machine.heap.as_cons(kept));
    machine.unify(names, kept.map_or(Cell::NIL, |(_, bindings)| bindings))
}

fn clause_variables(machine: &mut Machine, &[clause, names, ..]: &Arguments) -> Fallible<bool> {
    let variables = Instance::of(machine, clause).variables;
    let list = equations(machine, &variables);
    machine.unify(names, list)
}

/// A list of `Name = Value`.
pub fn equations(machine: &mut Machine, variables: &[(Atom, Cell)]) -> Cell {
    let heap = &mut machine.heap;
    let equation =
        |&(name, value): &(Atom, Cell)| heap.compound(atoms::EQUALS, &[Cell::atom(name), value]);
    let equations: Vec<Cell> = variables.iter().map(equation).collect();
    heap.list(equations)
}

fn written(machine: &mut Machine, &[site, text, line, ..]: &Arguments) -> Fallible<bool> {
    let instance = Instance::at(machine, site);
    let Some(goal) = instance.goal() else { return Ok(false) };
    let (quoted, number) = (machine.heap.string(&quote(goal)), line_of(&goal.place()));
    Ok(machine.heap.unify(text, quoted) && machine.heap.unify(line, Cell::count(number)))
}

fn is_grammar_rule(machine: &mut Machine, &[source, ..]: &Arguments) -> Fallible<bool> {
    let source = Source::from_term(&machine.heap, source);
    let text = source.and_then(|source| source.read(&machine.world.files));
    Ok(text.is_some_and(|text| text.root().is_grammar_rule()))
}

fn named_text(
    machine: &mut Machine,
    &[term, names, priority, text, ..]: &Arguments,
) -> Fallible<bool> {
    let heap = &machine.heap;
    let name = |equation| {
        let [name, value] = heap.unwrap(equation, atoms::EQUALS)?;
        Some((value, name.as_atom()?.text().to_owned()))
    };
    let names: Vec<_> = heap.list_items(names).0.into_iter().filter_map(name).collect();
    let written = write_spaced(machine, term, priority.as_count() as u16, &names, SPACED_LEVELS);
    let written = machine.heap.string(&written);
    machine.unify(text, written)
}

fn edit_distance(machine: &mut Machine, &[one, other, count, ..]: &Arguments) -> Fallible<bool> {
    let distance = strsim::osa_distance(machine.atom(one)?.text(), machine.atom(other)?.text());
    machine.unify(count, Cell::count(distance))
}

pub fn place_of(machine: &Machine, site: Cell) -> Option<Place> {
    Instance::at(machine, site).goal().map(Written::place)
}

/// The strings in a list.
pub fn strings(machine: &Machine, list: Cell) -> Vec<String> {
    let items = machine.heap.list_items(list).0;
    items.into_iter().filter_map(|item| machine.heap.as_string(item)).collect()
}

fn show_outline(machine: &mut Machine, &[lines, ..]: &Arguments) -> Fallible<bool> {
    let line = |line| {
        let [depth, text, site] = machine.heap.unwrap(line, Atom::new("line"))?;
        let placed = Line::placed(machine.heap.as_string(text)?, place_of(machine, site));
        Some(Line { depth: depth.as_count(), ..placed })
    };
    let outline = Outline(machine.list(lines)?.into_iter().filter_map(line).collect());
    show(machine, Picture::Outline(outline))
}

/// Draws on the current output. If that is the console, a front end may take the data instead.
pub fn show(machine: &mut Machine, picture: Picture) -> Fallible<bool> {
    if machine.world.streams.output == USER_OUTPUT
        && let Some(pictures) = &mut machine.world.debugger.pictures
    {
        pictures.push(picture);
        return Ok(true);
    }
    let drawing = match picture {
        Picture::Outline(outline) => outline.draw(machine.world.streams.console.borrow().width()),
        Picture::SearchTree(tree) => tree.draw(page_width(machine)),
    };
    let output = machine.world.streams.output;
    let start = if machine.world.streams.position(output).column > 0 { "\n" } else { "" };
    machine.write_to(output, &format!("{start}{drawing}")).map(|()| true)
}

/// The width for what would be unreadable with no limit, even in a pipe.
fn page_width(machine: &Machine) -> usize {
    let width = machine.world.streams.console.borrow().width();
    if width == usize::MAX { PAGE_WIDTH } else { width }
}

/// Reads `finding(Kind, Title, Labels, Notes, Helps)`, whose labels are `Site-Text`.
pub fn diagnostic(machine: &Machine, finding: Cell, severity: Severity) -> Option<Diagnostic> {
    let heap = &machine.heap;
    let [kind, title, labels, notes, helps] = heap.unwrap(finding, Atom::new("finding"))?;
    let code = if kind == Cell::named("loop") { Code::Loop } else { Code::Logic };
    let width = page_width(machine).saturating_sub(NOTE_MARGIN);
    let fitted = |text: String| wrapped(&text, width);
    let mut found = Diagnostic::new(severity, code, fitted(heap.as_string(title)?));
    for label in heap.list_items(labels).0 {
        let [site, text] = [0, 1].map(|side| heap.argument(label, side));
        found = found.at(place_of(machine, site), heap.as_string(text)?);
    }
    found = strings(machine, notes).into_iter().map(fitted).fold(found, Diagnostic::note);
    Some(strings(machine, helps).into_iter().map(fitted).fold(found, Diagnostic::help))
}

/// Code between backquotes is kept on one line if it fits on one.
fn wrapped(text: &str, width: usize) -> String {
    const NO_BREAK: &str = "\u{a0}";
    let part = |(index, part): (usize, &str)| match index % 2 == 1 && part.len() + 3 < width {
        true => part.replace(' ', NO_BREAK),
        false => part.into(),
    };
    let parts: Vec<String> = text.split('`').enumerate().map(part).collect();
    textwrap::fill(&parts.join("`"), wrapping(width)).replace(NO_BREAK, " ")
}

fn show_finding(machine: &mut Machine, &[finding, ..]: &Arguments) -> Fallible<bool> {
    let Some(found) = diagnostic(machine, finding, Severity::Note) else { return Ok(false) };
    let message = rendered(machine, &found);
    machine.world.streams.console.borrow_mut().write_error(&message);
    Ok(true)
}
