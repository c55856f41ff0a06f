//! Matching regular expressions. The predicates are in `library/pcre.pl`.

use regex_lite::Regex;

use crate::syntax::TextAs;
use crate::term::{Atom, Cell, Error, Fallible, atoms};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$regex_pieces(+Pattern, +Text, +Which, -Pieces)", "Pieces are the strings around the `first` match or `all`, and for each match a list of Key-String for its groups.", pieces),
];

fn pieces(machine: &mut Machine, &[pattern, text, which, list, ..]: &Arguments) -> Fallible<bool> {
    let regex = Regex::new(&machine.text(pattern)?).map_err(|error| {
        let parts = [Cell::named("regular_expression"), pattern];
        Error::Because(machine.heap.term("domain_error", &parts), Atom::new(&error.to_string()))
    })?;
    let text = machine.text(text)?;
    let most = if which == Cell::named("all") { usize::MAX } else { 1 };
    let (mut pieces, mut done, top) = (Vec::new(), 0, machine.heap.top());
    for captures in regex.captures_iter(&text).take(most) {
        machine.check_clock()?;
        machine.reserve((machine.heap.top() - top) * size_of::<Cell>())?;
        let whole = captures.get(0).map_or(done..done, |whole| whole.range());
        pieces.push(machine.new_text(&text[done..whole.start], TextAs::String)?);
        let mut groups = Vec::new();
        for (index, name) in regex.capture_names().enumerate() {
            let group = captures.get(index).map_or("", |group| group.as_str());
            let group = machine.new_text(group, TextAs::String)?;
            for key in [Some(Cell::count(index)), name.map(Cell::named)].into_iter().flatten() {
                groups.push(machine.heap.compound(atoms::MINUS, &[key, group]));
            }
        }
        pieces.push(machine.heap.list(groups));
        done = whole.end;
    }
    pieces.push(machine.new_text(&text[done..], TextAs::String)?);
    let pieces = machine.heap.list(pieces);
    machine.unify(list, pieces)
}
