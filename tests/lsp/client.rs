//! An editor's side of the protocol. It shares no code with the server.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_types::Url;
use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Client {
    pub child: Child,
    input: ChildStdin,
    messages: Receiver<Value>,
    /// The workspace. Its name has a space and an accent.
    pub folder: TempDir,
    /// The open documents, by address.
    texts: BTreeMap<String, String>,
    /// The notifications so far.
    pub heard: Vec<Value>,
    count: i64,
}

impl Client {
    /// Starts a server that has not been initialized, with these files on disk.
    pub fn launch(options: &[&str], files: &[(&str, &str)]) -> Client {
        let folder = tempfile::Builder::new().prefix("José M ").tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_tarologic"));
        command.arg("lsp").args(options).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|one| sender.send(one))
        });
        let input = child.stdin.take().unwrap();
        let (texts, heard, count) = Default::default();
        let client = Client { child, input, messages, folder, texts, heard, count };
        files.iter().for_each(|(name, text)| client.save(name, text));
        client
    }

    pub fn start(files: &[(&str, &str)]) -> Client {
        let mut client = Client::launch(&[], files);
        let outline = json!({"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}});
        client.initialize(json!({"textDocument": outline}));
        client
    }

    /// A server with one document, `a.pl`, that was never saved.
    pub fn editing(text: &str) -> Client {
        let mut client = Client::start(&[]);
        client.open("a.pl", text);
        client
    }

    pub fn initialize(&mut self, capabilities: Value) -> Value {
        let root = self.uri("");
        let reply = self.ask("initialize", json!({"capabilities": capabilities, "rootUri": root}));
        self.notify("initialized", json!({}));
        reply["capabilities"].clone()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        dunce::canonicalize(&self.folder).unwrap().join(name)
    }

    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') {
            name.into()
        } else {
            Url::from_file_path(self.path(name)).unwrap().into()
        }
    }

    pub fn save(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        let saved = || fs::read_to_string(self.path(name)).unwrap();
        self.texts.get(&self.uri(name)).cloned().unwrap_or_else(saved)
    }

    pub fn send(&mut self, body: impl AsRef<[u8]>) {
        let header = format!("Content-Length: {}\r\n\r\n", body.as_ref().len());
        self.input.write_all(&[header.as_bytes(), body.as_ref()].concat()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    pub fn receive(&mut self) -> Value {
        self.messages.recv_timeout(Duration::from_secs(120)).expect("the server is silent")
    }

    /// The next reply. Notifications that come before it are kept.
    pub fn reply(&mut self) -> Value {
        loop {
            match self.receive() {
                news if news.get("method").is_some() => self.heard.push(news),
                reply => return reply,
            }
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        let request =
            json!({"jsonrpc": "2.0", "id": self.count, "method": method, "params": params});
        self.send(request.to_string());
        let reply = self.reply();
        assert_eq!(reply["id"], self.count);
        reply
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let reply = self.request(method, params);
        reply.get("result").unwrap_or_else(|| panic!("{reply}")).clone()
    }

    pub fn open(&mut self, name: &str, text: &str) {
        let item =
            json!({"uri": self.uri(name), "languageId": "prolog", "version": 0, "text": text});
        self.texts.insert(self.uri(name), text.into());
        self.notify("textDocument/didOpen", json!({"textDocument": item}));
    }

    pub fn open_saved(&mut self, name: &str) {
        self.open(name, &self.text(name));
    }

    pub fn change(&mut self, name: &str, text: &str) {
        self.texts.insert(self.uri(name), text.into());
        self.send_changes(name, json!([{"text": text}]));
    }

    pub fn send_changes(&mut self, name: &str, changes: Value) {
        self.count += 1;
        let document = json!({"uri": self.uri(name), "version": self.count});
        let params = json!({"textDocument": document, "contentChanges": changes});
        self.notify("textDocument/didChange", params);
    }

    pub fn about(&self, name: &str) -> Value {
        json!({"textDocument": {"uri": self.uri(name)}})
    }

    /// The parameters for a place, which is given as the text around it with a `‸` in it.
    pub fn at(&self, name: &str, around: &str) -> Value {
        let text = self.text(name);
        let offset = text.find(&around.replace('‸', "")).unwrap() + around.find('‸').unwrap();
        let (line, last) = text[..offset].split('\n').enumerate().last().unwrap();
        let mut params = self.about(name);
        params["position"] = json!({"line": line, "character": last.encode_utf16().count()});
        params
    }

    pub fn ask_at(&mut self, method: &str, name: &str, around: &str) -> Value {
        let mut params = self.at(name, around);
        params["context"] = json!({"includeDeclaration": true, "triggerKind": 1});
        self.ask(&format!("textDocument/{method}"), params)
    }

    /// The newest diagnostics of a file, once the server has dealt with all that it was sent.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.request("$/nothing", Value::Null);
        let uri = self.uri(name);
        let newest = self.heard.iter().rfind(|news| news["params"]["uri"] == uri);
        newest.map_or(Vec::new(), |news| news["params"]["diagnostics"].as_array().unwrap().clone())
    }

    /// Each diagnostic as its line from 1, its code and the text that it marks.
    pub fn problems(&mut self, name: &str) -> Vec<String> {
        let describe = |client: &Client, found: &Value| {
            let (code, range) = (found["code"].as_str().unwrap(), &found["range"]);
            format!("{} {code} {}", line_of(range), client.marked(name, range))
        };
        self.diagnostics(name).iter().map(|found| describe(self, found)).collect()
    }

    pub fn marked(&self, name: &str, range: &Value) -> String {
        let text = self.text(name);
        text[offset(&text, &range["start"])..offset(&text, &range["end"])].into()
    }

    pub fn name_of(&self, uri: &str) -> String {
        let path = Url::parse(uri).unwrap().to_file_path().ok().filter(|_| uri.starts_with("file"));
        let short = |path: PathBuf| path.strip_prefix(self.path("")).unwrap().display().to_string();
        path.map_or(uri.into(), |path| short(path).replace('\\', "/"))
    }

    /// Each location as `file:line text`.
    pub fn places(&self, locations: &Value) -> Vec<String> {
        let describe = |location: &Value| {
            let (name, range) =
                (self.name_of(location["uri"].as_str().unwrap()), &location["range"]);
            format!("{name}:{} {}", line_of(range), self.marked(&name, range))
        };
        locations.as_array().into_iter().flatten().map(describe).collect()
    }

    /// Makes a workspace edit as an editor does, opening the files that it changes.
    pub fn apply(&mut self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let name = self.name_of(uri);
            let mut text = self.text(&name);
            let bounds =
                |edit: &Value| ["start", "end"].map(|end| offset(&text, &edit["range"][end]));
            let edits = edits.as_array().unwrap().iter();
            let mut edits = Vec::from_iter(edits.map(|edit| (bounds(edit), &edit["newText"])));
            edits.sort_by_key(|edit| edit.0);
            for ([start, end], new) in edits.into_iter().rev() {
                text.replace_range(start..end, new.as_str().unwrap());
            }
            if self.texts.contains_key(uri) {
                self.change(&name, &text)
            } else {
                self.open(&name, &text)
            }
        }
    }

    /// The last message that was put in front of the user.
    pub fn shown(&self) -> &str {
        let news = self.heard.iter().rfind(|news| news["method"] == "window/showMessage");
        news.map_or("", |news| news["params"]["message"].as_str().unwrap())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub fn line_of(range: &Value) -> u64 {
    range["start"]["line"].as_u64().unwrap() + 1
}

/// The byte offset of a position in UTF-16.
fn offset(text: &str, position: &Value) -> usize {
    let [line, character] =
        ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let units = Vec::from_iter(text[start..].encode_utf16().take(character));
    let before = String::from_utf16(&units).unwrap();
    assert!(
        units.len() == character && !before.contains(['\r', '\n']),
        "{position} is past its line"
    );
    start + before.len()
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut lines = output.lines().map_while(Result::ok);
    let length = lines.next()?.strip_prefix("Content-Length: ").unwrap().parse().unwrap();
    assert_eq!(lines.next()?, "");
    Some(serde_json::from_reader(output.take(length)).unwrap())
}
