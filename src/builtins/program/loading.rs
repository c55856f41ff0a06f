//! The steps that `library/loading.pl` is built from.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::machine::database::{End, Origin};
use crate::machine::{Arguments, Builtin, Event, FileId, Machine, Source, SourceFile, det};
use crate::syntax::{Ending, read_term};
use crate::term::{Cell, Error, Fallible};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$open_source(+Path, -File)", "Reads a file's text.", open_source),
    det("$open_text(+Name, +Text, -File)", "Treats a string as a file's text.", open_text),
    det("$read_clause(+File, -Term, -Source)", "Reads the next term, reporting and skipping syntax errors.", read_clause),
    det("$add_clause(:Clause, +Source)", "Adds a clause that was read from a file.", add_clause),
];

/// How far each file has been read.
#[derive(Default)]
struct Progress(FxHashMap<FileId, usize>);

fn open_source(machine: &mut Machine, &[path, file, ..]: &Arguments) -> Fallible<bool> {
    let name = machine.atom(path)?.text();
    let text = std::fs::read_to_string(name).map_err(|_| Error::Existence("source_sink", path))?;
    machine.files.push(Rc::new(SourceFile { name: name.into(), path: Some(name.into()), text }));
    machine.unify(file, Cell::count(machine.files.len() - 1))
}

fn open_text(machine: &mut Machine, &[name, text, file, ..]: &Arguments) -> Fallible<bool> {
    let name = machine.atom(name)?.text().into();
    let text = machine.heap.as_string(text).ok_or(Error::Type("string", text))?;
    machine.files.push(Rc::new(SourceFile { name, path: None, text }));
    machine.unify(file, Cell::count(machine.files.len() - 1))
}

fn read_clause(machine: &mut Machine, &[file, term, source, ..]: &Arguments) -> Fallible<bool> {
    let file = machine.natural(file)? as FileId;
    let text = &machine.files[file as usize].clone().text;
    let mut offset = *machine.state::<Progress>().0.entry(file).or_default();
    while let Some(read) = read_term(text, offset, &machine.syntax, Ending::FullStop) {
        offset = read.span.end;
        machine.state::<Progress>().0.insert(file, offset);
        match read.result {
            Err(error) => {
                offset = machine
                    .report(Event::SyntaxError { file, error, clause: read.span })
                    .unwrap_or(offset)
            }
            Ok(tree) => {
                machine.report(Event::ClauseRead { file, tree: &tree });
                let clause = tree.build(&mut machine.heap).0;
                let start =
                    Source { file, offset: read.span.start as u32 }.to_term(&mut machine.heap);
                return Ok(machine.heap.unify(term, clause) && machine.heap.unify(source, start));
            }
        }
    }
    machine.unify(term, Cell::named("end_of_file"))
}

fn add_clause(machine: &mut Machine, &[clause, source, ..]: &Arguments) -> Fallible<bool> {
    let origin = Origin::Loaded(Source::from_term(&machine.heap, source));
    machine
        .database
        .add(&mut machine.heap, machine.context_module, clause, End::Back, origin)
        .map(|_| true)
}
