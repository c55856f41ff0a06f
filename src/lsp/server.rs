//! What the server offers, and which function answers each request.

use std::io;
use std::sync::mpsc::Sender;

use lsp_server::{ErrorCode, RequestId};
use lsp_types::notification::{
    Cancel, DidChangeTextDocument, DidChangeWatchedFiles, DidChangeWorkspaceFolders,
    DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument, LogMessage, Notification,
};
use lsp_types::request::{
    CodeActionRequest, CodeLensRequest, Completion, DocumentHighlightRequest,
    DocumentSymbolRequest, GotoDefinition, HoverRequest, PrepareRenameRequest, References, Rename,
    Request,
};
use lsp_types::{
    CodeLensParams, DidChangeTextDocumentParams, DidChangeWorkspaceFoldersParams,
    DidCloseTextDocumentParams, DidOpenTextDocumentParams, InitializeParams, LogMessageParams,
    MessageType, TextDocumentSyncKind,
};
use serde_json::{Value, json};

use super::lenses::{self, Results};
use super::positions::Encoding;
use super::problems::{self, Publisher};
use super::transport::{self, parameters};
use super::workspace::Workspace;
use super::{Event, Options, Reply, error, navigation, rename};

pub struct Server {
    workspace: Workspace,
    publisher: Publisher,
    /// The client takes an outline as a tree, and not only as a list of places.
    nests_symbols: bool,
    results: Results,
    /// How often the client has been asked to refresh its lenses, if it can be.
    refreshes: Option<i32>,
}

impl Server {
    pub fn new(options: Options, client: InitializeParams) -> Server {
        let offered = client.capabilities.general.and_then(|general| general.position_encodings);
        let mut workspace = Workspace::new(options, Encoding::agree(&offered.unwrap_or_default()));
        #[expect(deprecated, reason = "some clients name their folder only in this way")]
        let root = client.root_uri;
        let folders = client.workspace_folders.into_iter().flatten().map(|folder| folder.uri);
        workspace.change_folders(folders.chain(root), []);
        let outline = client.capabilities.text_document.and_then(|text| text.document_symbol);
        let nests = outline.and_then(|outline| outline.hierarchical_document_symbol_support);
        let lenses = client.capabilities.workspace.and_then(|workspace| workspace.code_lens);
        Server {
            workspace,
            publisher: Publisher::default(),
            nests_symbols: nests == Some(true),
            results: Results::default(),
            refreshes: (lenses.and_then(|lenses| lenses.refresh_support) == Some(true))
                .then_some(0),
        }
    }

    /// The reply to `initialize`.
    pub fn description(&self) -> Value {
        json!({
            "serverInfo": {"name": "tarologic", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": self.workspace.encoding.kind(),
                "textDocumentSync":
                    {"openClose": true, "change": TextDocumentSyncKind::INCREMENTAL, "save": true},
                "codeActionProvider": {"codeActionKinds": ["quickfix"]},
                "codeLensProvider": {},
                "executeCommandProvider": {"commands": [lenses::RUN]},
                "completionProvider": {},
                "definitionProvider": true,
                "documentHighlightProvider": true,
                "documentSymbolProvider": true,
                "hoverProvider": true,
                "referencesProvider": true,
                "renameProvider": {"prepareProvider": true},
                "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
            },
        })
    }

    pub fn answer(&mut self, request: lsp_server::Request) -> Reply<Value> {
        let (given, nests) = (request.params, self.nests_symbols);
        match request.method.as_str() {
            CodeActionRequest::METHOD => self.call::<CodeActionRequest>(given, problems::fixes),
            CodeLensRequest::METHOD => {
                let CodeLensParams { text_document, .. } = parameters(given)?;
                transport::result(lenses::lenses(
                    &mut self.workspace,
                    &self.results,
                    &text_document.uri,
                ))
            }
            Completion::METHOD => self.call::<Completion>(given, navigation::completion),
            DocumentHighlightRequest::METHOD => {
                self.call::<DocumentHighlightRequest>(given, navigation::highlights)
            }
            DocumentSymbolRequest::METHOD => self
                .call::<DocumentSymbolRequest>(given, |workspace, asked| {
                    navigation::outline(workspace, &asked.text_document.uri, nests)
                }),
            GotoDefinition::METHOD => self.call::<GotoDefinition>(given, navigation::definition),
            HoverRequest::METHOD => self.call::<HoverRequest>(given, navigation::hover),
            PrepareRenameRequest::METHOD => {
                self.call::<PrepareRenameRequest>(given, rename::prepare)
            }
            References::METHOD => self.call::<References>(given, navigation::references),
            Rename::METHOD => self.call::<Rename>(given, rename::rename),
            other => Err(error(ErrorCode::MethodNotFound, format!("there is no method `{other}`"))),
        }
    }

    pub fn start_run(&mut self, request: lsp_server::Request, events: Sender<Event>) -> Reply<()> {
        let asked = parameters(request.params)?;
        lenses::start(&mut self.workspace, &mut self.results, request.id, asked, events)
    }

    /// Shows the results of a run, and returns the reply to its request.
    pub fn end_run(&mut self, request: &RequestId, output: &[u8]) -> io::Result<Reply<Value>> {
        let reply = self.results.record(request, output);
        self.publisher.is_stale = true;
        self.publish()?;
        if let Some(count) = &mut self.refreshes {
            *count += 1;
            transport::refresh_lenses(*count)?;
        }
        Ok(reply)
    }

    fn call<R: Request>(
        &mut self,
        given: Value,
        handler: impl FnOnce(&mut Workspace, R::Params) -> Reply<R::Result>,
    ) -> Reply<Value> {
        transport::result(handler(&mut self.workspace, parameters(given)?)?)
    }

    /// A notification gets no reply, so what is wrong with one goes to the client's log.
    pub fn hear(&mut self, news: lsp_server::Notification) -> io::Result<()> {
        self.apply(&news.method, news.params).or_else(|wrong| {
            let message = format!("{}: {}", news.method, wrong.message);
            transport::notify::<LogMessage>(LogMessageParams { typ: MessageType::ERROR, message })
        })
    }

    fn apply(&mut self, method: &str, given: Value) -> Reply<()> {
        match method {
            DidOpenTextDocument::METHOD => {
                let opened: DidOpenTextDocumentParams = parameters(given)?;
                self.publisher.expect(opened.text_document.uri.clone());
                self.workspace.open(opened.text_document);
            }
            DidChangeTextDocument::METHOD => {
                let changed: DidChangeTextDocumentParams = parameters(given)?;
                self.workspace.change(&changed.text_document, changed.content_changes)?;
                self.results.clear();
                self.publisher.expect(changed.text_document.uri);
            }
            DidCloseTextDocument::METHOD => {
                let closed: DidCloseTextDocumentParams = parameters(given)?;
                self.results.clear();
                self.workspace.close(&closed.text_document.uri);
            }
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => self.workspace.forget(),
            DidChangeWorkspaceFolders::METHOD => {
                let DidChangeWorkspaceFoldersParams { event } = parameters(given)?;
                let [added, removed] = [event.added, event.removed]
                    .map(|folders| folders.into_iter().map(|folder| folder.uri));
                self.workspace.change_folders(added, removed);
            }
            Cancel::METHOD => self.results.cancel(&parameters(given["id"].clone())?),
            _ => return Ok(()),
        }
        self.publisher.is_stale = true;
        Ok(())
    }

    pub fn publish(&mut self) -> io::Result<()> {
        self.publisher.publish(&mut self.workspace, &self.results)
    }
}
