//! What a name means in a module.

use super::{Database, Definition, Predicate};
use crate::compile::{Callee, Linker, PredicateId, Rewriter, is_system_module};
use crate::machine::library::exports_of;
use crate::prolog::{Import, LIBRARY};
use crate::term::{Atom, Cell, Functor, Heap, atoms};

impl Database {
    /// What the system provides under a name, whether or not the user has replaced it.
    pub fn export(&self, functor: Functor) -> Option<Definition> {
        self.exports.get(&functor).copied()
    }

    /// `Name/Arity` for an error term, with its module unless that is `user` or the system's.
    pub fn culprit(heap: &mut Heap, module: Atom, functor: Functor) -> Cell {
        let indicator = heap.indicator(functor);
        match module == atoms::USER || is_system_module(module) {
            true => indicator,
            false => heap.compound(atoms::COLON, &[Cell::atom(module), indicator]),
        }
    }

    /// Adds the predicates of a library that has waited to be imported to what the system provides.
    pub fn offer(&mut self, import: &Import) {
        for (functor, definition) in import.files().flat_map(exports_of) {
            if self.exports.insert(functor, definition) != Some(definition) {
                self.note_new_meaning(functor);
            }
        }
    }

    /// Looks in the module and its imports, then in `user`, then among the exports.
    /// The system's own modules skip `user`, so replacing `append/3` cannot break them.
    #[inline]
    pub fn resolve(&self, module: Atom, functor: Functor) -> Definition {
        if let Some(id) = self.defined_in(module, functor) {
            return Definition::Clauses(id);
        }
        let is_system = is_system_module(module);
        let is_private = !is_system && functor.name().text().starts_with('$');
        let export = self.export(functor).filter(|_| !is_private);
        // `lists:append(...)` means the library's, even where the user has another.
        let names_library =
            || module.text() == "system" || LIBRARY.iter().any(|file| file.name == module.text());
        let skips_user = is_system
            || export.is_some()
                && module != atoms::USER
                && (names_library() || self.games.contains(&module));
        let inherited = self.defined_in(atoms::USER, functor).filter(|_| !skips_user);
        // `clpfd:label(Xs)` needs no import.
        let waiting = || {
            let mut exports = Import::named(module.text())?.files().flat_map(exports_of);
            exports.find(|export| export.0 == functor).map(|export| export.1)
        };
        inherited.map(Definition::Clauses).or(export).or_else(waiting).unwrap_or(Definition::None)
    }

    /// Whether the module's own record of a name has a redirect, even if it has no clauses yet.
    pub fn is_redirected(&self, module: Atom, functor: Functor) -> bool {
        self.ids.get(&(module, functor)).is_some_and(|&id| self.predicate(id).redirect.is_some())
    }

    /// The module's own predicate of this name, or the one that it imports.
    #[inline]
    pub fn defined_in(&self, module: Atom, functor: Functor) -> Option<PredicateId> {
        let id = *self.ids.get(&(module, functor))?;
        let predicate = self.predicate(id);
        let imported = || predicate.import.filter(|&origin| self.predicate(origin).is_defined());
        if predicate.is_defined() { Some(id) } else { imported() }
    }

    /// Makes a predicate of another module callable in `module` as `name`, without a prefix.
    pub fn import(&mut self, module: Atom, name: Atom, origin: PredicateId) {
        let exported = self.predicate(origin);
        let origin = exported.import.filter(|_| !exported.is_defined).unwrap_or(origin);
        let functor = Functor::new(name, exported.functor.arity());
        let id = self.predicate_id(module, functor);
        self.predicate_mut(id).import = Some(origin).filter(|_| id != origin);
        self.note_new_meaning(functor);
        self.links_are_stale = true;
    }

    /// Removes a game's predicate that `id` hides, so that the game too calls the user's.
    pub fn displace_import(&mut self, id: PredicateId) {
        let Predicate { module, import, .. } = *self.predicate(id);
        if let Some(origin) =
            import.filter(|&origin| module == atoms::USER && self.belongs_to_game(origin))
        {
            self.abolish(origin);
        }
    }

    pub(super) fn belongs_to_game(&self, id: PredicateId) -> bool {
        self.games.contains(&self.predicate(id).module)
    }

    pub(super) fn note_new_meaning(&mut self, functor: Functor) {
        self.links_are_stale |= self.exports.contains_key(&functor);
        self.code_is_stale |= self.relied_on.contains(&functor);
    }
}

impl Linker for Database {
    fn rewriter(&self) -> Rewriter {
        self.rewriter
    }

    fn callee(&mut self, module: Atom, functor: Functor) -> Callee {
        let definition = self.resolve(module, functor);
        if matches!(definition, Definition::Clauses(_) | Definition::None) {
            return Callee::Own(self.predicate_id(module, functor));
        }
        if !is_system_module(module) {
            self.relied_on.insert(functor);
        }
        match definition {
            Definition::Builtin(index) if self.runs_inline[usize::from(index)] => {
                Callee::Builtin(index)
            }
            _ => Callee::Library(self.predicate_id(module, functor)),
        }
    }
}
