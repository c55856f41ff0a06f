//! What the editor says of a program: its problems, help on a name, and completions.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::browser::{Browser, Worker};
use super::json;
use super::places::{Range, byte_offset, units};
use super::screen::Screen;
use crate::analysis::analyse;
use crate::diagnostics::{Diagnostic, Severity};
use crate::session::Settings;
use crate::session::articles::Article;
use crate::session::lookup::Index;
use crate::source::{SourceFile, Text, read_bytes};
use crate::syntax::Span;

const TIME_LIMIT: Duration = Duration::from_secs(5);

#[wasm_bindgen]
pub struct Review {
    index: Index,
    /// `None` if it could not be read at all.
    file: Option<Rc<SourceFile>>,
}

#[derive(Serialize)]
struct Problem<'a> {
    range: Option<Range>,
    severity: Severity,
    title: &'a str,
    hints: Vec<String>,
    edits: Vec<Edit<'a>>,
}

#[derive(Serialize)]
struct Edit<'a> {
    #[serde(flatten)]
    range: Range,
    insert: &'a str,
}

#[derive(Serialize)]
struct Lookup {
    from: usize,
    to: usize,
    articles: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    name: String,
    arity: usize,
    heading: String,
    description: String,
}

#[wasm_bindgen]
impl Review {
    /// Analyses one of the files. None of its code runs.
    #[wasm_bindgen(constructor)]
    pub fn new(worker: Worker, files: &str, name: &str) -> Result<Review, JsError> {
        let host = Browser::new(&worker, files)?;
        let text = Text { name: name.into(), bytes: read_bytes(&*host, name.as_ref())? };
        let mut machine =
            Settings::default().machine(host, Rc::new(RefCell::new(Screen::new(worker))));
        machine.set_time_limit(Some(TIME_LIMIT));
        let index = Index::new(analyse(machine, vec![text]));
        let file = index.files().into_iter().find(|file| file.name == name);
        Ok(Review { index, file })
    }

    pub fn problems(&self) -> String {
        json(&self.index.analysis.diagnostics.iter().map(Problem::from).collect::<Vec<_>>())
    }

    pub fn hover(&self, at: usize) -> String {
        self.look_up(at, |file, offset| self.index.hover(file, offset))
    }

    pub fn complete(&self, at: usize) -> String {
        self.look_up(at, |file, end| {
            let (start, articles) = self.index.complete(file, end);
            Some((Span { start, end }, articles))
        })
    }
}

impl Review {
    fn look_up(
        &self,
        at: usize,
        find: impl FnOnce(&Rc<SourceFile>, usize) -> Option<(Span, Vec<Article>)>,
    ) -> String {
        json(&self.file.as_ref().and_then(|file| {
            let (span, articles) = find(file, byte_offset(&file.text, at))?;
            let [from, to] = [span.start, span.end].map(|end| units(&file.text[..end]));
            Some(Lookup { from, to, articles: articles.into_iter().map(Entry::from).collect() })
        }))
    }
}

impl<'a> From<&'a Diagnostic> for Problem<'a> {
    fn from(found: &'a Diagnostic) -> Problem<'a> {
        let edits = found.edits.iter();
        Problem {
            range: found.place().map(Range::from),
            severity: found.severity,
            title: &found.title,
            hints: found.hints(),
            edits: edits
                .map(|edit| Edit { range: (&edit.place).into(), insert: &edit.text })
                .collect(),
        }
    }
}

impl From<Article> for Entry {
    fn from(article: Article) -> Entry {
        let (name, arity) = (article.name(), article.functor.arity());
        Entry { name, arity, heading: article.heading, description: article.description.join(" ") }
    }
}
