//! The query loop, turned inside out: the page says what happens next, and it never waits.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::browser::{Browser, Worker};
use super::json;
use super::screen::{Screen, Shown, Wish};
use crate::session::input::skip_rest_of_line;
use crate::session::{self, Outcome, Session, Settings, Step, without_prompt};
use crate::streams::{Extent, Scanner};
use crate::syntax::{Lexer, TokenKind};
use crate::term::{Dialect, Stop};
use crate::world::Machine;

/// A time limit that only makes the machine watch the stopwatch, and so notice Stop.
const YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// Stop is noticed only at a check of the limits, and one call can be slow, as in a loop that
/// sorts a long list. So checks come more often than usual, and at every call after a slow stretch.
const MAX_CALLS_BETWEEN_CHECKS: u32 = 256;
const SLOW_MILLISECONDS: f64 = 4.0;

#[wasm_bindgen]
pub struct Prompt {
    machine: Machine,
    worker: Worker,
    screen: Rc<RefCell<Screen>>,
    /// What is running, or else how it ended.
    session: Option<Result<Session, Outcome>>,
    /// `None` while a program is being loaded.
    query: Option<String>,
    answers: usize,
}

/// Where [`Prompt::resume`] has got to.
#[derive(Serialize)]
#[serde(tag = "state", rename_all = "camelCase")]
enum Status {
    Running,
    /// An answer is on the screen, and there may be another.
    Answered,
    Reading(Wish),
    /// `unread` was typed, and neither the prompt nor the program has taken it.
    Ended {
        ending: Ending,
        unread: String,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum Ending {
    Finished,
    Stopped,
    Halted,
}

#[wasm_bindgen]
impl Prompt {
    #[wasm_bindgen(constructor)]
    pub fn new(worker: Worker, files: &str) -> Result<Prompt, JsError> {
        let screen = Rc::new(RefCell::new(Screen::new(worker.clone())));
        let mut machine =
            Settings::default().machine(Browser::new(&worker, files)?, screen.clone());
        machine.world.debugger.pictures = Some(Vec::new());
        Ok(Prompt { machine, worker, screen, session: None, query: None, answers: 0 })
    }

    /// Starts to consult one of the files.
    pub fn load(&mut self, name: &str) {
        self.prepare(None);
        self.session = Some(Ok(session::start_consulting(&mut self.machine, name)));
    }

    /// Starts on the first query of a text, and returns it. The rest is there for it to read.
    /// A `tool` is the name of a predicate to give the query to.
    pub fn ask(&mut self, text: &str, tool: Option<String>) -> String {
        let (text, dialect) = (without_prompt(text), self.machine.world.syntax.dialect);
        let (query, rest) = match Scanner::default().scan(text, dialect) {
            Extent::Ended(end) => text.split_at(end),
            _ => (text.trim_end(), ""),
        };
        let query = tool.map_or(query.into(), |tool| given_to(&tool, query, dialect));
        self.prepare(Some(query.clone()));
        let typed = &mut self.machine.world.streams.typed;
        typed.push_str(&format!("{rest}\n"));
        skip_rest_of_line(typed);
        self.session = Some(Session::ask(&mut self.machine, &query).map_err(Outcome::Unreadable));
        query
    }

    /// Runs for about so many milliseconds at most, and returns a [`Status`].
    pub fn resume(&mut self, time: f64) -> String {
        let status = self.run_for(time);
        self.screen.borrow_mut().pass_on();
        json(&status)
    }

    /// Shows the message for how it ended. Finding the cause of a loop takes a while, so the page
    /// hears of the end first.
    #[wasm_bindgen(js_name = lastWord)]
    pub fn last_word(&mut self) {
        let Some(Err(outcome)) = &self.session else { return };
        let message = match &self.query {
            Some(query) => outcome.last_word(&mut self.machine, query, self.answers),
            None => outcome.message(&mut self.machine, None),
        };
        if let Some(message) = message {
            self.screen.borrow_mut().show(&Shown::Message { text: message.trim_start() });
        }
    }

    /// Gives the program the line or the key that it wants, or else the end of the input.
    pub fn reply(&mut self, text: Option<String>) {
        self.screen.borrow_mut().reply = Some(text);
        self.machine.world.streams.column = 0;
    }

    pub fn decline(&mut self) {
        self.session.iter_mut().flatten().for_each(Session::decline);
    }

    pub fn stop(&mut self) {
        self.session.iter_mut().flatten().for_each(|session| session.stop(Stop::Interrupt));
    }
}

impl Prompt {
    fn prepare(&mut self, query: Option<String>) {
        (self.query, self.answers) = (query, 0);
        self.screen.borrow_mut().reply = None;
        self.machine.world.streams.column = 0;
        self.machine.world.streams.reset();
        self.machine.limits.interrupt.store(false, Ordering::Relaxed);
        self.machine.set_time_limit(Some(YEAR));
        self.machine.limits.calls_between_checks = 1;
    }

    fn run_for(&mut self, time: f64) -> Status {
        let mut now = self.worker.now();
        let deadline = now + time;
        loop {
            let step = match &mut self.session {
                Some(Ok(session)) => session.resume(&mut self.machine),
                other => {
                    Step::Ended(other.take().and_then(Result::err).unwrap_or(Outcome::Answered))
                }
            };
            self.show_pictures();
            match step {
                Step::Answer(_) if self.query.is_none() => self.decline(),
                Step::Answer(answer) => {
                    self.answers += 1;
                    let (text, more) = (&answer.text(&mut self.machine), answer.may_have_more);
                    self.screen.borrow_mut().show(&Shown::Answer { text, more });
                    self.machine.world.streams.column = 0;
                    if more {
                        return Status::Answered;
                    }
                }
                Step::WantsInput => return Status::Reading(self.screen.borrow().wish.clone()),
                Step::Paused => {
                    let before = std::mem::replace(&mut now, self.worker.now());
                    self.pace_checks(now - before > SLOW_MILLISECONDS);
                    if now >= deadline {
                        return Status::Running;
                    }
                }
                Step::Ended(outcome) => return self.end(outcome),
            }
        }
    }

    fn pace_checks(&mut self, was_slow: bool) {
        let calls = &mut self.machine.limits.calls_between_checks;
        *calls = if was_slow { 1 } else { MAX_CALLS_BETWEEN_CHECKS.min(2 * *calls) };
        if was_slow {
            self.machine.check_limits_soon();
        }
    }

    fn show_pictures(&mut self) {
        for picture in self.machine.world.debugger.pictures.iter_mut().flat_map(std::mem::take) {
            self.screen.borrow_mut().show(&Shown::from(&picture));
        }
    }

    fn end(&mut self, outcome: Outcome) -> Status {
        if matches!(outcome, Outcome::Failed) {
            self.screen.borrow_mut().show(&Shown::False);
        }
        let ending = match outcome {
            Outcome::Stopped(Stop::Halt(_)) => Ending::Halted,
            Outcome::Stopped(_) => Ending::Stopped,
            _ => Ending::Finished,
        };
        self.session = Some(Err(outcome));
        let unread = std::mem::take(&mut self.machine.world.streams.typed).trim().into();
        Status::Ended { ending, unread }
    }
}

/// The query `tool(Query).`, with a second pair of brackets unless Query is one plain goal.
fn given_to(tool: &str, query: &str, dialect: Dialect) -> String {
    let (mut depth, mut outermost, mut end) = (0_usize, 0, 0);
    for token in Lexer::new(query, 0, dialect).take_while(|token| token.kind != TokenKind::End) {
        end = token.span.end;
        match token.kind {
            TokenKind::Punctuation('(') => depth += 1,
            TokenKind::Punctuation(')') => depth = depth.saturating_sub(1),
            _ => outermost += usize::from(depth == 0),
        }
    }
    let goal = &query[..end];
    if outermost > 1 { format!("{tool}(({goal})).") } else { format!("{tool}({goal}).") }
}
