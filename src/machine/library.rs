//! The library: Prolog text in the binary, each file loaded when it is first needed.
//!
//! A file exports what it documents with a `%!` line, and `:` there marks an argument that
//! is a goal or belongs to a module. Each file is a module of its own, named `$file`.

use rustc_hash::FxHashMap;

use super::Machine;
use super::database::{Definition, End, Origin};
use crate::compile::PredicateId;
use crate::prolog::{Import, LIBRARY};
use crate::syntax::{Ending, Syntax, read_signature, read_term, signatures};
use crate::term::{Atom, Dialect, Functor, atoms};

pub fn exports_of(file: usize) -> impl Iterator<Item = (Functor, Definition)> {
    signatures(LIBRARY[file].text)
        .map(move |line| (read_signature(line).0, Definition::Library(file)))
}

/// What the library offers without an import. Marking makes thousands of machines, so it is read once.
pub(super) fn ready_exports() -> FxHashMap<Functor, Definition> {
    thread_local!(static EXPORTS: Vec<(Functor, Definition)> = {
        let is_ready = |&file: &usize| Import::of_file(file).is_none();
        (0..LIBRARY.len()).filter(is_ready).flat_map(exports_of).collect()
    });
    let mut exports = FxHashMap::default();
    // The built-ins join them.
    exports.reserve(2 * EXPORTS.with(Vec::len));
    EXPORTS.with(|ready| exports.extend(ready.iter().copied()));
    exports
}

pub fn module_of(file: usize) -> Atom {
    Atom::new(&format!("${}", LIBRARY[file].name))
}

impl<W> Machine<W> {
    /// Loads a library file if need be, and returns one of its predicates.
    pub fn load_library_predicate(&mut self, file: usize, functor: Functor) -> PredicateId {
        let module = module_of(file);
        if self.database.loaded_libraries.insert(file) {
            self.load_library(file, module);
            // Its clauses call the exports of the files beside it.
            Import::of_file(file).into_iter().for_each(|import| self.database.offer(import));
        }
        self.database.predicate_id(module, functor)
    }

    /// The only directive that a library file may use is `:- dynamic(Name/Arity).`
    fn load_library(&mut self, file: usize, module: Atom) {
        let text = LIBRARY[file].text;
        for (functor, meta_arguments) in signatures(text).map(read_signature) {
            let id = self.database.predicate_id(module, functor);
            self.database.predicate_mut(id).meta_arguments = meta_arguments;
        }
        // The user's operators and flags must not change how the library reads.
        let list_name = self.heap.dialect.list_name();
        let mut syntax = Syntax { list_name, ..Syntax::new(Dialect::Swi) };
        syntax.operators.define_rows(Import::of_file(file).map_or("", |import| import.operators));
        let (mut offset, top) = (0, self.heap.top());
        while let Some(read) = read_term(text, offset, &syntax, Ending::FullStop) {
            offset = read.span.end;
            let source = read.span.of(text);
            let tree =
                read.result.unwrap_or_else(|error| panic!("{error:?} in {module}: {source}"));
            let term = tree.build(&mut self.heap).0;
            let added = match self.heap.unwrap(term, atoms::NECK) {
                Some([directive]) => self
                    .read_indicator(self.heap.argument(directive, 0))
                    .and_then(|functor| self.database.make_dynamic(&mut self.heap, module, functor))
                    .map(drop),
                None => {
                    let origin = Origin::Loaded(None);
                    self.database.add(&mut self.heap, module, term, End::Back, origin).map(drop)
                }
            };
            added.unwrap_or_else(|error| panic!("{error:?} in {module}: {source}"));
            self.heap.cells.truncate(top);
        }
    }
}
