//! A file and all that it loads, analysed, with the means to turn its places into the protocol's.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use lsp_types::{Location, Position, Range, TextEdit, Url};

use super::disk::{ReadOnly, Stamp, stamp};
use super::positions::Lines;
use super::workspace::Workspace;
use crate::analysis::analyse;
use crate::host::shown;
use crate::load::stand_in;
use crate::session::lookup::Index;
use crate::session::unit_tests::{self, UnitTest};
use crate::session::{Games, Settings, load_games};
use crate::source::{Place, SourceFile, Text, read_bytes};
use crate::streams::Console;
use crate::syntax::Span;

/// No text keeps the server busy for longer.
const TIME_LIMIT: Duration = Duration::from_secs(10);

pub struct Program {
    pub index: Index,
    /// The files that are consulted to load it.
    pub roots: Vec<PathBuf>,
    pub pages: Vec<Page>,
    pub tests: Vec<UnitTest>,
}

/// One file of a program.
pub struct Page {
    pub uri: Url,
    pub path: PathBuf,
    pub file: Rc<SourceFile>,
    lines: Lines,
    /// How far a byte-order mark, which the client has and `file` lacks, moves the first line.
    indent: u32,
    line_end: &'static str,
    stamp: Stamp,
}

impl Program {
    pub fn analyse(workspace: &Workspace, root: &Path) -> Program {
        let folder = workspace.folder_of(root);
        let host = Rc::new(ReadOnly { folder: folder.into() });
        let settings = Settings { dialect: workspace.options.dialect, ..Settings::default() };
        let mut machine = settings.machine(host, Rc::new(RefCell::new(Silent)));
        if workspace.options.has_games {
            load_games(&mut machine, Games::Stay);
        }
        let text = |path: &Path, bytes| Text {
            name: shown(path.strip_prefix(folder).unwrap_or(path)),
            bytes,
        };
        for document in workspace.documents() {
            stand_in(&mut machine, text(&document.path, document.bytes()));
        }
        // As in `load_test_files/1`, the tests in `a.plt` are those of `a.pl`.
        let tested =
            root.extension().filter(|end| *end == "plt").map(|_| root.with_extension("pl"));
        let read = |path: PathBuf| match workspace.document_at(&path) {
            Some(document) => Some((text(&path, document.bytes()), path)),
            None => Some((text(&path, read_bytes(&*machine.host, &path).ok()?), path)),
        };
        let (texts, roots) = tested.into_iter().chain([root.into()]).filter_map(read).unzip();
        machine.set_time_limit(Some(TIME_LIMIT));
        let mut analysis = analyse(machine, texts);
        let has_tests =
            analysis.machine.world.files.iter().any(|file| file.text.contains("begin_tests"));
        let tests = if has_tests { unit_tests::list(&mut analysis.machine) } else { Vec::new() };
        let index = Index::new(analysis);
        let pages = index.files().into_iter().filter_map(|file| Page::new(workspace, file));
        Program { pages: pages.collect(), roots, index, tests }
    }

    pub fn page(&self, path: &Path) -> Option<&Page> {
        self.pages.iter().find(|page| page.path == path)
    }

    pub fn page_of(&self, place: &Place) -> Option<&Page> {
        self.page(place.file.path.as_deref()?)
    }

    pub fn location(&self, place: &Place) -> Option<Location> {
        self.page_of(place).map(|page| page.location(place.span))
    }

    /// Whether its files on disk are as they were.
    pub fn is_current(&self) -> bool {
        self.pages.iter().all(|page| stamp(&page.path) == page.stamp)
    }
}

impl Page {
    fn new(workspace: &Workspace, file: Rc<SourceFile>) -> Option<Page> {
        let path = file.path.clone()?;
        let document = workspace.document_at(&path);
        let uri = document.map(|open| open.uri.clone()).or(Url::from_file_path(&path).ok())?;
        let held = document.map_or("", |open| &open.text);
        let marks = &held[..held.len() - held.trim_start_matches('\u{feff}').len()];
        Some(Page {
            lines: Lines::of(&file.text, workspace.encoding),
            indent: workspace.encoding.width(marks),
            line_end: if held.contains("\r\n") { "\r\n" } else { "\n" },
            stamp: stamp(&path),
            uri,
            path,
            file,
        })
    }

    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let character = character.saturating_sub(self.indent_of(line));
        self.lines.offset(&self.file.text, Position { line, character })
    }

    pub fn range(&self, span: Span) -> Range {
        let position = |offset| {
            let Position { line, character } = self.lines.position(&self.file.text, offset);
            Position { line, character: character + self.indent_of(line) }
        };
        Range { start: position(span.start), end: position(span.end) }
    }

    pub fn location(&self, span: Span) -> Location {
        Location { uri: self.uri.clone(), range: self.range(span) }
    }

    pub fn edit(&self, span: Span, text: &str) -> TextEdit {
        TextEdit { range: self.range(span), new_text: text.replace('\n', self.line_end) }
    }

    fn indent_of(&self, line: u32) -> u32 {
        if line == 0 { self.indent } else { 0 }
    }
}

/// Standard input and output belong to the protocol, so an analysis has a console with neither.
struct Silent;

impl Console for Silent {}
