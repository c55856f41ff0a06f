//! What a clause would do to the program, as far as that can be told without running it.

use std::path::Path;

use super::Program;
use crate::diagnostics::diagnostic::{Diagnostic, uncapitalised};
use crate::diagnostics::{calls, names};
use crate::prolog::Import;
use crate::source::{Written, find_source};
use crate::syntax::{Operator, Shape, Specifier, Syntax, TextAs};
use crate::term::Functor;
use crate::world::{Machine, unsupported_feature};

/// How deep files may load each other.
const MOST_FILES: usize = 500;

/// The predicates that `name/1, other//2` or a list of such names.
fn indicators(term: Written<'_>) -> impl Iterator<Item = Functor> {
    term.items().into_iter().filter_map(|item| {
        let item = if item.key() == ("as", 2) { item.argument(0) } else { item }.without_module();
        let extra = match item.key() {
            ("/", 2) => 0,
            ("//", 2) => 2,
            _ => return item.functor(),
        };
        let arity: u8 = item.argument(1).text().parse().ok()?;
        let name = item.argument(0).without_module().functor()?.name();
        Some(Functor::new(name, usize::from(arity) + extra))
    })
}

/// A file's name, written as an atom, a string or `folder/name`.
fn file_name(term: Written) -> Option<String> {
    match term.shape() {
        Shape::Atom(name) => Some(name.text().into()),
        Shape::Text(_, text) => Some(text.clone()),
        _ if matches!(term.key(), ("/" | ".", 2)) && term.variables().next().is_none() => {
            Some(term.text().replace('\'', ""))
        }
        _ => None,
    }
}

fn define_operators(goal: Written, syntax: &mut Syntax) {
    let priority = goal.argument(0).text().parse().ok().filter(|priority| *priority <= 1200);
    let Some((priority, specifier)) = priority.zip(Specifier::named(goal.argument(1).key().0))
    else {
        return;
    };
    for name in
        goal.argument(2).items().into_iter().filter_map(|name| name.without_module().functor())
    {
        syntax.operators.define(name.name(), Operator { priority, specifier });
    }
}

/// As in `:- dynamic score.`
fn missing_arity(declared: Written) -> Option<Diagnostic> {
    let bare = declared.items().into_iter().find(|item| item.is_atom())?;
    let label = format!("write its number of arguments too, as in `{}/1`", bare.brief());
    let title = "a predicate is declared by its name and arity";
    Some(Diagnostic::error("directive", title).at(bare.place(), label))
}

impl Program {
    /// `is_mistaken` says that the clause may be a directive or goals that lost their place.
    pub(super) fn note_effects(
        &mut self,
        index: usize,
        clause: Written,
        is_mistaken: bool,
        machine: &Machine,
        syntax: &mut Syntax,
    ) {
        let is_directive = clause.directive().is_some();
        let goals = if is_mistaken {
            calls::of_body(machine, clause)
        } else {
            calls::of_clause(machine, clause)
        };
        if is_mistaken {
            let variable = clause.head().filter(|head| head.variable().is_some());
            self.excused
                .extend(variable.map(|head| Functor::named(&uncapitalised(head.text()), 0)));
            let first = clause
                .subterms()
                .filter_map(Written::functor)
                .find(|functor| functor.name().text().starts_with(char::is_alphabetic));
            self.excused.extend(first.into_iter().chain(goals.iter().map(|goal| goal.functor)));
        }
        for goal in goals {
            if !goal.is_whole() {
                self.is_open |= goal.key().0.starts_with("assert");
            } else {
                self.note_goal(index, goal.term, is_directive && !goal.is_nested, machine, syntax);
            }
        }
        if clause.body().is_none() && clause.tree.nodes.len() > clause.arguments().len() + 1 {
            let compounds = clause.subterms().skip(1).filter(|term| term.arguments().len() > 0);
            self.data.extend(compounds.filter_map(Written::functor).map(Functor::name));
        }
        // A goal may also be built as a term, and be called later.
        for term in clause.body().into_iter().flat_map(Written::subterms) {
            if let ("assert" | "asserta" | "assertz" | "retractall", 1) = term.key() {
                let predicate = term.argument(0).without_module().predicate();
                self.is_open |= predicate.is_none() && term.key().0 != "retractall";
                self.excused.extend(predicate);
            }
        }
    }

    fn note_goal(
        &mut self,
        index: usize,
        goal: Written,
        is_directive: bool,
        machine: &Machine,
        syntax: &mut Syntax,
    ) {
        let first = || goal.argument(0);
        match goal.key() {
            ("dynamic" | "thread_local", 1) => {
                self.dynamic.extend(indicators(first()));
                self.report(index, missing_arity(first()));
                self.is_open |= first().variables().next().is_some();
            }
            ("discontiguous" | "multifile", 1) => self.discontiguous.extend(indicators(first())),

            ("current_predicate", 1) => self.excused.extend(indicators(first())),
            ("predicate_property", 2) | ("catch", 3) => self.excused.extend(first().functor()),

            ("op", 3) => define_operators(goal, syntax),
            ("module", 2) if is_directive => {
                self.has_modules = true;
                let operators =
                    goal.argument(1).items().into_iter().filter(|item| item.key() == ("op", 3));
                operators.for_each(|operator| define_operators(operator, syntax));
            }
            ("if", 1) if is_directive => (self.allows_unknown, self.has_modules) = (true, true),
            ("set_prolog_flag", 2) => match (first().key().0, goal.argument(1).key().0) {
                ("unknown", value) => self.allows_unknown |= value != "error",
                ("double_quotes", value) => {
                    syntax.double_quotes = TextAs::named(value).unwrap_or(syntax.double_quotes)
                }
                _ => {}
            },
            ("unknown", 2) => self.allows_unknown = true,
            ("consult" | "reconsult" | "ensure_loaded" | "include", 1)
            | ("use_module" | "reexport" | "load_files", 1 | 2) => {
                self.load_all(index, first(), is_directive, machine, syntax)
            }
            _ if goal.is_list_cell() => self.load_all(index, goal, is_directive, machine, syntax),
            _ => {}
        }
    }

    fn load_all(
        &mut self,
        index: usize,
        files: Written,
        is_now: bool,
        machine: &Machine,
        syntax: &mut Syntax,
    ) {
        for file in files.items() {
            if file.key() != ("library", 1) {
                self.load(index, file, is_now, machine, syntax);
            } else if let Some(name) = file_name(file.argument(0)) {
                syntax
                    .operators
                    .define_rows(Import::named(&name).map_or("", |import| import.operators));
                self.allows_unknown |= Import::named(&name).is_some();
                if let Some(feature) = unsupported_feature(&name) {
                    self.report(index, Some(names::unsupported(feature).at(file.place(), "")));
                    self.allows_unknown = true;
                }
            }
        }
    }

    fn load(
        &mut self,
        index: usize,
        file: Written,
        is_now: bool,
        machine: &Machine,
        syntax: &mut Syntax,
    ) {
        let folder = Path::new(&file.file.name).parent().unwrap_or(Path::new(""));
        let name = file_name(file).filter(|name| name != "user" && self.reviews.len() < MOST_FILES);
        let find = |name: &String| {
            find_source(&crate::host::System, name, folder)
                .or_else(|| find_source(&crate::host::System, name, Path::new("")))
        };
        match name.as_ref().and_then(find) {
            Some(path) if is_now => self.is_open |= self.read_file(&path, machine, syntax).is_err(),
            Some(path) => self.waiting.push(path),
            None => {
                self.is_open = true;
                let missing = name.filter(|_| is_now).map(|name| {
                    Diagnostic::error("directive", format!("the file `{name}` does not exist"))
                        .at(file.place(), "it is looked for beside this file")
                });
                self.report(index, missing);
            }
        }
    }
}
