//! The open documents, and the programs that they belong to.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_server::ErrorCode;
use lsp_types::{
    TextDocumentContentChangeEvent, TextDocumentItem, TextDocumentPositionParams, Url,
    VersionedTextDocumentIdentifier,
};

use super::disk::path_of;
use super::document::Document;
use super::loaders::Survey;
use super::positions::Encoding;
use super::program::{Page, Program};
use super::{Options, Reply, error};

pub struct Workspace {
    pub options: Options,
    pub encoding: Encoding,
    folders: BTreeSet<PathBuf>,
    documents: BTreeMap<Url, Document>,
    /// By the file that each was analysed from.
    programs: HashMap<PathBuf, Rc<Program>>,
    survey: Survey,
}

/// A file, seen as a part of one program.
pub struct View {
    pub program: Rc<Program>,
    page: usize,
}

impl View {
    fn of(program: Rc<Program>, path: &Path) -> Option<View> {
        let page = program.pages.iter().position(|page| page.path == path)?;
        Some(View { program, page })
    }

    pub fn page(&self) -> &Page {
        &self.program.pages[self.page]
    }
}

impl Workspace {
    pub fn new(options: Options, encoding: Encoding) -> Workspace {
        let (folders, documents, programs, survey) = Default::default();
        Workspace { options, encoding, folders, documents, programs, survey }
    }

    pub fn change_folders(
        &mut self,
        added: impl IntoIterator<Item = Url>,
        removed: impl IntoIterator<Item = Url>,
    ) {
        removed.into_iter().for_each(|uri| _ = self.folders.remove(&path_of(&uri)));
        self.folders.extend(added.into_iter().map(|uri| path_of(&uri)));
        self.forget();
    }

    pub fn open(&mut self, item: TextDocumentItem) {
        self.documents.insert(item.uri.clone(), Document::new(item));
        self.forget();
    }

    pub fn change(
        &mut self,
        VersionedTextDocumentIdentifier { uri, version }: &VersionedTextDocumentIdentifier,
        changes: Vec<TextDocumentContentChangeEvent>,
    ) -> Reply<()> {
        let unknown = || error(ErrorCode::InvalidParams, format!("{uri} is not open"));
        let document = self.documents.get_mut(uri).ok_or_else(unknown)?;
        changes.into_iter().for_each(|change| document.change(change, self.encoding));
        document.version = *version;
        // A text that could not be decoded has no page, in the programs that load it either.
        let is_loaded = |program: &Rc<Program>| program.page(&document.path).is_some();
        let was_read = self.programs.values().any(is_loaded);
        self.programs.retain(|_, program| was_read && !is_loaded(program));
        Ok(())
    }

    pub fn close(&mut self, uri: &Url) {
        self.documents.remove(uri);
        self.forget();
    }

    /// Drops what is known of the disk, where files may have come or gone.
    pub fn forget(&mut self) {
        self.programs.clear();
        self.survey.forget();
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.documents.values()
    }

    pub fn document_at(&self, path: &Path) -> Option<&Document> {
        self.documents().filter(|document| document.path == path).last()
    }

    /// The workspace's folder that holds a file, or else the file's own.
    pub fn folder_of<'a>(&'a self, path: &'a Path) -> &'a Path {
        let holder = self.folders.iter().find(|folder| path.starts_with(folder));
        holder.map_or(path.parent().unwrap_or(path), PathBuf::as_path)
    }

    /// The folder in which a file's neighbours are looked for, and how deep.
    pub fn extent_of(&self, path: &Path) -> (PathBuf, usize) {
        let folder = self.folder_of(path);
        (folder.into(), if self.folders.contains(folder) { usize::MAX } else { 1 })
    }

    /// The program that a file belongs to: that of the outermost file that loads it, or else its own.
    pub fn program_of(&mut self, path: &Path) -> Rc<Program> {
        let outer = self.possible_roots(path).into_iter().rev().find_map(|root| {
            Some(self.program_from(&root)).filter(|program| program.page(path).is_some())
        });
        outer.unwrap_or_else(|| self.program_from(path))
    }

    pub fn view(&mut self, uri: &Url) -> Option<View> {
        let path = self.documents.get(uri).map_or_else(|| path_of(uri), |open| open.path.clone());
        View::of(self.program_of(&path), &path)
    }

    /// A request's file, and its offset there.
    pub fn cursor(&mut self, at: &TextDocumentPositionParams) -> Option<(View, usize)> {
        let view = self.view(&at.text_document.uri)?;
        let offset = view.page().offset(at.position);
        Some((view, offset))
    }

    /// A file as each program that loads it sees it.
    pub fn views(&mut self, path: &Path) -> Vec<View> {
        let roots = self.possible_roots(path);
        roots.iter().filter_map(|root| View::of(self.program_from(root), path)).collect()
    }

    /// A file and what it loads.
    pub fn program_from(&mut self, root: &Path) -> Rc<Program> {
        if let Some(known) = self.programs.get(root).filter(|known| known.is_current()) {
            return known.clone();
        }
        let program = Rc::new(Program::analyse(self, root));
        self.programs.insert(root.into(), program.clone());
        program
    }

    /// A file, those that name it, those that name one of them, and so on.
    fn possible_roots(&mut self, path: &Path) -> Vec<PathBuf> {
        let (folder, depth) = self.extent_of(path);
        self.survey.search(&folder, depth);
        let closed = || self.survey.files.keys().filter(|file| self.document_at(file).is_none());
        let mut roots = vec![path.to_owned()];
        let mut next = 0;
        while let Some(loaded) = roots.get(next).cloned() {
            // The open documents come last, and so are preferred.
            for file in closed().chain(self.documents().map(|document| &document.path)) {
                if !roots.contains(file) && self.may_load(file, &loaded) {
                    roots.push(file.clone());
                }
            }
            next += 1;
        }
        roots
    }

    fn may_load(&self, file: &Path, loaded: &Path) -> bool {
        let names = self.document_at(file).map(Document::names);
        let names = names.or_else(|| Some(&self.survey.files.get(file)?.1));
        let folders = [file.parent().unwrap_or(file), self.folder_of(file)];
        file == loaded.with_extension("plt")
            || names.is_some_and(|names| names.include(loaded, &folders))
    }
}
