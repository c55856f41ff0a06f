//! The language server. `docs/editors.md` says what it offers.
//!
//! `workspace` holds the open documents, and analyses the programs that they belong to. The other
//! files turn what an analysis knows into the protocol's replies.

mod disk;
mod document;
mod lenses;
mod loaders;
mod navigation;
mod positions;
mod problems;
mod program;
mod rename;
mod server;
mod transport;
mod worker;
mod workspace;

use std::io;
use std::sync::mpsc;

use lsp_server::{ErrorCode, Message, Request, RequestId, ResponseError};
use lsp_types::notification::{Exit, Notification};
use lsp_types::request::{ExecuteCommand, Initialize, Request as _, Shutdown};
use serde_json::Value;

use crate::term::Dialect;
use server::Server;
pub use worker::{WORKER, work};

/// How programs are read.
#[derive(Clone, Copy)]
pub struct Options {
    pub dialect: Dialect,
    /// They may call the bundled games.
    pub has_games: bool,
}

enum Event {
    Message(Message),
    /// What is wrong with a message that could not be read.
    Malformed(io::Error),
    /// A request's worker has ended, with this output.
    Ran(RequestId, Vec<u8>),
    InputEnded,
}

enum Stage {
    Starting,
    Serving(Box<Server>),
    ShutDown,
}

type Reply<T> = Result<T, ResponseError>;

fn error(code: ErrorCode, message: impl Into<String>) -> ResponseError {
    ResponseError { code: code as i32, message: message.into(), data: None }
}

/// Serves the client on standard input and output. Tells whether it asked for a shutdown.
pub fn serve(options: Options) -> io::Result<bool> {
    let (sender, events) = mpsc::channel();
    transport::listen(sender.clone());
    let mut stage = Stage::Starting;
    loop {
        let waiting = events.try_recv().ok();
        // Of a burst of changes, only the last is analysed.
        let is_in_burst = matches!(waiting, Some(Event::Message(Message::Notification(_))));
        if let Stage::Serving(server) = &mut stage
            && !is_in_burst
        {
            server.publish()?;
        }
        match waiting.or_else(|| events.recv().ok()).unwrap_or(Event::InputEnded) {
            Event::Message(Message::Request(request)) => {
                let id = Some(request.id.clone());
                let reply = match &mut stage {
                    Stage::Serving(server) if request.method == ExecuteCommand::METHOD => {
                        server.start_run(request, sender.clone()).err().map(Err)
                    }
                    stage => Some(answer(stage, options, request)),
                };
                reply.map_or(Ok(()), |reply| transport::reply(id, reply))?;
            }
            Event::Ran(request, output) => {
                let reply = match &mut stage {
                    Stage::Serving(server) => server.end_run(&request, &output)?,
                    _ => Err(lenses::cancelled()),
                };
                transport::reply(Some(request), reply)?;
            }
            Event::Message(Message::Notification(news)) if news.method == Exit::METHOD => break,
            Event::Message(Message::Notification(news)) => {
                if let Stage::Serving(server) = &mut stage {
                    server.hear(news)?;
                }
            }
            Event::Message(Message::Response(_)) => {}
            Event::Malformed(cause) => {
                transport::reply(None, Err(error(ErrorCode::ParseError, cause.to_string())))?;
            }
            Event::InputEnded => break,
        }
    }
    Ok(matches!(stage, Stage::ShutDown))
}

fn answer(stage: &mut Stage, options: Options, request: Request) -> Reply<Value> {
    match (&mut *stage, request.method.as_str()) {
        (Stage::Starting, Initialize::METHOD) => {
            let server = Server::new(options, transport::parameters(request.params)?);
            let description = server.description();
            *stage = Stage::Serving(Box::new(server));
            transport::result(description)
        }
        (Stage::Starting, _) => {
            Err(error(ErrorCode::ServerNotInitialized, "the first request must be `initialize`"))
        }
        (Stage::Serving(_), Initialize::METHOD) => {
            Err(error(ErrorCode::InvalidRequest, "the server is initialized already"))
        }
        (Stage::Serving(_), Shutdown::METHOD) => {
            *stage = Stage::ShutDown;
            Ok(Value::Null)
        }
        (Stage::Serving(server), _) => server.answer(request),
        (Stage::ShutDown, _) => Err(error(ErrorCode::InvalidRequest, "the server has shut down")),
    }
}
