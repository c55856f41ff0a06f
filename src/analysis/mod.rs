//! Reads a program without running it, and reports what is wrong with it.

mod calls;
mod declarations;
mod loops;

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostics::diagnostic::Diagnostic;
use crate::diagnostics::lints::Review;
use crate::diagnostics::loading::{guessed_encoding, scattered};
use crate::source::{Parsed, Place, SourceFile, Written};
use crate::syntax::{Ending, Syntax, read_term};
use crate::term::{Atom, Functor};
use crate::world::Machine;

#[derive(Default)]
struct Program {
    /// One for each file, with what was found in it.
    reviews: Vec<(Review, Vec<Diagnostic>)>,
    paths: FxHashSet<PathBuf>,
    /// Files that the program loads while it runs.
    waiting: Vec<PathBuf>,
    /// Rules and directives, with the index of their review.
    rules: Vec<(usize, Parsed)>,
    /// Each predicate with the head of its first clause, in order.
    defined: Vec<Functor>,
    first_clauses: FxHashMap<Functor, Place>,
    with_facts: FxHashSet<Functor>,
    dynamic: FxHashSet<Functor>,
    /// Predicates that may be missing or spread out: declared, asserted, or asked about.
    excused: FxHashSet<Functor>,
    discontiguous: FxHashSet<Functor>,

    /// Names that appear in facts, from which a program could build clauses.
    data: FxHashSet<Atom>,
    /// Clauses may come from somewhere that cannot be seen.
    is_open: bool,
    allows_unknown: bool,
    has_modules: bool,
}

/// The order of the predicates in one file.
#[derive(Default)]
struct Order {
    previous: Option<Functor>,
    /// Each predicate's first head, until it has had a warning.
    first_heads: FxHashMap<Functor, Option<Place>>,
}

/// Checks files as one program, in the order in which they would be consulted.
/// The error is a file that could not be read.
pub fn check<'a>(
    machine: &mut Machine,
    paths: &'a [PathBuf],
) -> Result<Vec<Diagnostic>, (&'a Path, io::Error)> {
    let (mut program, mut syntax) = (Program::default(), machine.world.syntax.clone());
    for path in paths {
        program.read_file(path, machine, &mut syntax).map_err(|error| (path.as_path(), error))?;
    }
    while let Some(path) = program.waiting.pop() {
        program.is_open |= program.read_file(&path, machine, &mut syntax).is_err();
    }
    let found = [loops::missing_base_cases(&program), calls::find(&program, machine)];
    for (index, diagnostic) in found.into_iter().flatten() {
        program.report(index, Some(diagnostic));
    }
    let mut all = Vec::new();
    for (_, mut found) in program.reviews {
        found.sort_by_key(|found| found.place().map_or(usize::MAX, |place| place.span.start));
        all.extend(found);
    }
    Ok(all)
}

impl Program {
    fn is_declared(&self, functor: Functor) -> bool {
        [&self.dynamic, &self.excused, &self.discontiguous].iter().any(|set| set.contains(&functor))
    }

    fn report(&mut self, index: usize, diagnostic: Option<Diagnostic>) {
        let (review, found) = &mut self.reviews[index];
        found.extend(diagnostic.and_then(|diagnostic| review.admit(diagnostic)));
    }

    fn read_file(&mut self, path: &Path, machine: &Machine, syntax: &mut Syntax) -> io::Result<()> {
        let (file, encoding) = SourceFile::read(&crate::host::System, path)?;
        if self.paths.insert(file.path.clone().unwrap_or_default()) {
            let index = self.add_file(Rc::new(file), encoding, syntax);
            let double_quotes = syntax.double_quotes;
            self.read_clauses(index, machine, syntax);
            syntax.double_quotes = double_quotes;
        }
        Ok(())
    }

    /// Returns the index of its review.
    fn add_file(&mut self, file: Rc<SourceFile>, guess: Option<&str>, syntax: &Syntax) -> usize {
        let index = self.reviews.len();
        let mut review = Review::new(file.clone());
        review.is_expanded = self.first_clauses.contains_key(&Functor::named("term_expansion", 2));
        let whole = review.whole_file(syntax);
        self.is_open |= whole.is_some();
        self.reviews.push((review, Vec::from_iter(whole)));
        if let Some(encoding) = guess {
            let start = file.text.find(|character: char| !character.is_ascii()).unwrap_or(0);
            self.report(
                index,
                Some(guessed_encoding(encoding, Some(Place::character(&file, start)))),
            );
        }
        index
    }

    fn read_clauses(&mut self, index: usize, machine: &Machine, syntax: &mut Syntax) {
        let file = self.reviews[index].0.file.clone();
        let (mut offset, mut order) = (0, Order::default());
        while let Some(read) = read_term(&file.text, offset, syntax, Ending::FullStop) {
            let review = &mut self.reviews[index].0;
            let tree = match read.result {
                Ok(tree) => tree,
                Err(error) => {
                    let diagnostic;
                    (diagnostic, offset) = review.unreadable(read.span, error, syntax);
                    self.report(index, diagnostic);
                    continue;
                }
            };
            offset = read.span.end;
            let diagnostic = review.clause(machine, &tree, syntax);
            let is_explained = review.is_explained(read.span.start);
            self.is_open |= review.is_expanded;
            self.report(index, diagnostic);
            let parsed = Parsed { file: file.clone(), tree };
            let clause = parsed.root();
            if clause.key() == ("end_of_file", 0) {
                break;
            }
            self.note_effects(index, clause, is_explained, machine, syntax);
            if !is_explained {
                let apart = self.note_definition(clause, &mut order);
                let stray = |apart| self.reviews[index].0.stray_clause().unwrap_or(apart);
                self.report(index, apart.map(stray));
            }
            if clause.body().is_none() {
                self.with_facts.extend(clause.predicate());
            } else if !is_explained {
                self.rules.push((index, parsed));
            }
        }
    }

    /// Warns of the first clause of a predicate that is apart from the others.
    fn note_definition(&mut self, clause: Written, order: &mut Order) -> Option<Diagnostic> {
        let (head, functor) = (clause.head()?.place(), clause.predicate()?);
        if order.previous.replace(functor) == Some(functor) {
            return None;
        }
        self.first_clauses.entry(functor).or_insert_with(|| {
            self.defined.push(functor);
            head.clone()
        });
        let Some(first) = order.first_heads.get_mut(&functor) else {
            order.first_heads.insert(functor, Some(head));
            return None;
        };
        let may_be_apart = self.discontiguous.contains(&functor) || self.dynamic.contains(&functor);
        Some(scattered(functor, Some(head), Some(first.take_if(|_| !may_be_apart)?)))
    }
}
