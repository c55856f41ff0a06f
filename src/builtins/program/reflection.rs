//! What a program can find out about its own predicates.

use crate::compile::is_system_module;
use crate::host::shown;
use crate::load::qualified;
use crate::machine::database::{Definition, is_protected};
use crate::prolog::{Import, LIBRARY};
use crate::source::{Parsed, Source, SourceFile, Written};
use crate::syntax::{Ending, Syntax, read_term};
use crate::term::{Cell, Dialect, Fallible, Functor, atoms};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$definition(:Head, -Definition)", "Definition is `protected`, `built_in` or `clauses(Module, Count, Flags)`.", definition),
    det("$is_own(+Module, +Name, +Arity)", "The program has this predicate in Module itself.", is_own),
    det("$heads(?Name, -Heads)", "Lists Module:Head for each predicate of the user's, imports included.", heads),
    det("$place(+Source, -File, -Line)", "The path, or else the name, and the line.", place),
    det("$library_text(+Head, -Text)", "The clauses of a library predicate as they are written, and those of its helpers.", library_text),
    det("$source_term(+Source, -Term, -Names)", "Reads a term again, with the names of its variables in order.", source_term),
];

fn definition(machine: &mut Machine, &[head, definition, ..]: &Arguments) -> Fallible<bool> {
    let (module, head) = qualified(machine, head);
    let Some(functor) = machine.heap.functor(head) else { return Ok(false) };
    let found = match machine.database.resolve(module, functor) {
        Definition::Clauses(id) => {
            let predicate = machine.database.predicate(id);
            let flags = [
                (predicate.is_dynamic(), "dynamic"),
                (!predicate.is_dynamic(), "static"),
                (predicate.is_discontiguous, "discontiguous"),
                (predicate.is_multifile, "multifile"),
                (predicate.is_exported, "exported"),
                (predicate.redirect.is_some(), "tabled"),
            ];
            let flags = machine
                .heap
                .list(flags.iter().filter(|flag| flag.0).map(|flag| Cell::named(flag.1)));
            let parts =
                [Cell::atom(predicate.module), Cell::count(predicate.clause_count()), flags];
            machine.heap.term("clauses", &parts)
        }
        _ if is_protected(functor) => Cell::named("protected"),
        Definition::None => return Ok(false),
        _ => Cell::named("built_in"),
    };
    machine.unify(definition, found)
}

fn is_own(machine: &mut Machine, &[module, name, arity, ..]: &Arguments) -> Fallible<bool> {
    let arity = arity.as_small().and_then(|arity| u8::try_from(arity).ok());
    let Some(((module, name), arity)) = module.as_atom().zip(name.as_atom()).zip(arity) else {
        return Ok(false);
    };
    Ok(machine.database.defined_in(module, Functor::new(name, arity.into())).is_some())
}

fn heads(machine: &mut Machine, &[name, list, ..]: &Arguments) -> Fallible<bool> {
    let Machine { heap, database, .. } = machine;
    let mut heads = Vec::new();
    for (_, predicate) in database.predicates() {
        let (module, functor) = (predicate.module, predicate.functor);
        let bare = Cell::atom(functor.name());
        if (name.is_variable() || name == bare)
            && !is_system_module(module)
            && database.defined_in(module, functor).is_some()
        {
            let head = if functor.arity() == 0 { bare } else { heap.skeleton(functor) };
            heads.push(heap.compound(atoms::COLON, &[Cell::atom(module), head]));
        }
    }
    let heads = heap.list(heads);
    machine.unify(list, heads)
}

fn place(machine: &mut Machine, &[source, name, line, ..]: &Arguments) -> Fallible<bool> {
    let Some(source) = Source::from_term(&machine.heap, source) else { return Ok(false) };
    let file = &machine.world.files[source.file as usize];
    let path = file.path.as_ref().map_or(file.name.clone(), shown);
    let (path, number) = (Cell::named(&path), Cell::count(file.line_at(source.offset as usize)));
    Ok(machine.heap.unify(name, path) && machine.heap.unify(line, number))
}

fn source_term(machine: &mut Machine, &[source, term, names, ..]: &Arguments) -> Fallible<bool> {
    let source = Source::from_term(&machine.heap, source);
    let Some(Parsed { tree, .. }) = source.and_then(|source| source.read(&machine.world.files))
    else {
        return Ok(false);
    };
    let built = tree.build(&mut machine.heap).0;
    let list = machine.heap.list(tree.variables.iter().map(|variable| Cell::atom(variable.0)));
    Ok(machine.heap.unify(term, built) && machine.heap.unify(names, list))
}

fn library_text(machine: &mut Machine, &[head, text, ..]: &Arguments) -> Fallible<bool> {
    let functor = machine.callable(head)?;
    let Some(Definition::Library(index)) = machine.database.export(functor) else {
        return Ok(false);
    };
    let (file, mut syntax) = (SourceFile::typed(LIBRARY[index].text), Syntax::new(Dialect::Swi));
    syntax.operators.define_rows(Import::of_file(index).map_or("", |import| import.operators));
    let next = |last: &Parsed| {
        let read = read_term(&file.text, last.root().span().start, &syntax, Ending::FullStop)?;
        Parsed::read(&file, read.span.end, &syntax)
    };
    let clauses = Vec::from_iter(std::iter::successors(Parsed::read(&file, 0, &syntax), next));
    let is_helper = |called: &Functor| {
        machine.database.export(*called).is_none()
            && clauses.iter().any(|clause| clause.root().predicate() == Some(*called))
    };
    let (mut wanted, mut parts) = (vec![functor], Vec::new());
    while let Some(&functor) = wanted.get(parts.len()) {
        let mut part = String::new();
        for clause in
            clauses.iter().map(Parsed::root).filter(|clause| clause.predicate() == Some(functor))
        {
            let read = read_term(&file.text, clause.span().start, &syntax, Ending::FullStop);
            part.extend(read.map(|read| format!("{}\n", read.span.of(&file.text))));
            let mentioned =
                clause.body().into_iter().flat_map(Written::subterms).filter_map(Written::functor);
            for helper in mentioned.filter(is_helper) {
                wanted.extend(Some(helper).filter(|helper| !wanted.contains(helper)));
            }
        }
        parts.push(part);
    }
    let listed = machine.heap.string(&parts.join("\n"));
    machine.unify(text, listed)
}
