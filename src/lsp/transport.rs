//! Messages on standard input and output.
//!
//! The library's own connection ends at the first message that it cannot read, so it is not used.

use std::io::{self, Write};
use std::sync::mpsc::Sender;

use lsp_server::{ErrorCode, Message, Request, RequestId, Response};
use lsp_types::notification::{Notification, ShowMessage};
use lsp_types::request::{CodeLensRefresh, Request as _};
use lsp_types::{MessageType, ShowMessageParams};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Event, Reply, error};

/// Sends each message of the client's as an event, from another thread.
pub fn listen(events: Sender<Event>) {
    std::thread::spawn(move || {
        loop {
            let event = match Message::read(&mut io::stdin().lock()) {
                Ok(Some(message)) => Event::Message(message),
                Err(cause) if cause.kind() == io::ErrorKind::InvalidData => Event::Malformed(cause),
                Ok(None) | Err(_) => break,
            };
            _ = events.send(event);
        }
        _ = events.send(Event::InputEnded);
    });
}

pub fn parameters<T: DeserializeOwned>(value: Value) -> Reply<T> {
    serde_json::from_value(value)
        .map_err(|cause| error(ErrorCode::InvalidParams, format!("wrong parameters: {cause}")))
}

pub fn result(value: impl Serialize) -> Reply<Value> {
    serde_json::to_value(value).map_err(|cause| error(ErrorCode::InternalError, cause.to_string()))
}

/// A message that could not be read has no id.
pub fn reply(id: Option<RequestId>, response_result: Reply<Value>) -> io::Result<()> {
    let mut output = io::stdout().lock();
    if let Some(id) = id {
        return Message::from(Response { id, response_result }).write(&mut output);
    }
    // The library has no way to write a null id.
    let text = json!({"jsonrpc": "2.0", "id": null, "error": response_result.err()}).to_string();
    write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())?;
    output.flush()
}

pub fn notify<N: Notification>(parameters: N::Params) -> io::Result<()> {
    let news = lsp_server::Notification::new(N::METHOD.into(), parameters);
    Message::from(news).write(&mut io::stdout().lock())
}

/// Asks the client for the code lenses to be fetched again. Its reply is of no interest.
pub fn refresh_lenses(id: i32) -> io::Result<()> {
    let request = Request::new(id.into(), CodeLensRefresh::METHOD.into(), ());
    Message::from(request).write(&mut io::stdout().lock())
}

/// Puts a message in front of the user. If the output is broken, the next reply finds that out.
pub fn show(typ: MessageType, message: String) {
    _ = notify::<ShowMessage>(ShowMessageParams { typ, message });
}
