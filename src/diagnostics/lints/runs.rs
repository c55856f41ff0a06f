//! Runs of neighbouring clauses that belong to one predicate.

use std::rc::Rc;

use crate::diagnostics::diagnostic::{Code, Diagnostic, counted};
use crate::diagnostics::slips::slip;
use crate::source::{Place, SourceFile, Written};
use crate::syntax::{Span, indicator};
use crate::term::Functor;

#[derive(Default)]
pub struct Runs {
    /// The last three, newest last.
    recent: [Option<Run>; 3],
    /// A bit for each argument that is a number in any clause of the newest run.
    pub numbered: u64,
}

#[derive(Clone, Copy)]
struct Run {
    functor: Functor,
    first_head: Span,
    is_single: bool,
}

impl Runs {
    pub fn note(&mut self, clause: Written, head: Written) {
        match (&mut self.recent[2], clause.predicate()) {
            (Some(run), Some(functor)) if run.functor == functor => run.is_single = false,
            (_, functor) => {
                let run = |functor| Run { functor, first_head: head.span(), is_single: true };
                self.recent = [self.recent[1], self.recent[2], functor.map(run)];
                self.numbered = 0;
            }
        }
        for (index, argument) in head.arguments().take(64).enumerate() {
            self.numbered |= u64::from(argument.is_number()) << index;
        }
    }

    /// The one clause between two runs of a predicate, if it looks as if it was meant to belong.
    pub fn stray_clause(&self, file: &Rc<SourceFile>) -> Option<Diagnostic> {
        let [Some(before), Some(stray), Some(after)] = self.recent else { return None };
        if before.functor != after.functor || !stray.is_single {
            return None;
        }
        let (name, meant) = (stray.functor.name().text(), after.functor.name().text());
        let is_fact = file.text[stray.first_head.end..].starts_with('.');
        let label = if name == meant && is_fact {
            format!("the others have {}", counted(after.functor.arity(), "argument"))
        } else {
            let is_series = name.contains(|mark: char| mark.is_ascii_digit()) || name.len() < 5;
            let is_slip = matches!(slip(name, meant), Some(0 | 1)) && !is_series;
            (is_slip && stray.functor.arity() == after.functor.arity())
                .then(|| format!("did you mean `{meant}`?"))?
        };
        let [stray_name, name] = [stray.functor, after.functor].map(indicator);
        let title = format!("this clause of `{stray_name}` stands among those of `{name}`");
        let found = Diagnostic::warning(Code::Scattered, title)
            .at(Place::new(file, stray.first_head), label);
        let written = Span {
            end: stray.first_head.start + stray.functor.name().text().len(),
            ..stray.first_head
        };
        let is_renamed = stray.functor.name() != after.functor.name()
            && file.text.get(written.start..written.end) == Some(stray.functor.name().text());
        Some(if is_renamed { found.edit(Place::new(file, written), meant) } else { found })
    }
}
