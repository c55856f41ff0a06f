//! Runs the examples of a transcript on the real top level, with the transcript as its console.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use super::cursor::Cursor;
use super::errors::Raised;
use super::find::{Example, Step, Transcript};
use super::outcome::{self, Verdict};
use super::player::{End, Manner, Player};
use super::regions::Frame;
use super::screen::Screen;
use crate::diagnostics;
use crate::host::{Host, Sandbox, System};
use crate::session::{self, Games, Outcome, Settings, consult_text};
use crate::source::{find_source, read_text};
use crate::syntax::quoted_atom;
use crate::term::{Atom, Stop};
use crate::world::Machine;

/// How many more bytes a query may print than its example holds.
const MAX_EXTRA_OUTPUT: usize = 1 << 20;
/// How many directives of a file may halt or loop before the rest of it is given up.
pub const MAX_STOPS: usize = 3;

/// All that is done before the first query, and how queries are run.
#[derive(Clone, Default)]
pub struct Setup {
    pub settings: Settings,
    pub keeps_games: bool,
    pub files: Vec<PathBuf>,
    pub goals: Vec<String>,
    pub timeout: Duration,
    /// Where the transcript is.
    pub folder: PathBuf,
    pub fills_in: bool,
    /// The file or folder of a submission that is being marked. Nothing else can be read.
    pub submission: Option<PathBuf>,
}

pub struct Replay<'a> {
    /// Every example but `halt.`
    pub outcomes: Vec<(&'a Example, outcome::Outcome)>,
    /// What loading wrote to standard error.
    pub messages: String,
    pub is_loaded: bool,
}

impl Replay<'_> {
    fn count(&self, verdict: Verdict) -> usize {
        self.outcomes.iter().filter(|(_, outcome)| outcome.verdict == verdict).count()
    }
}

pub fn replay<'a>(transcript: &'a Transcript, setup: &Setup) -> Replay<'a> {
    let first = replay_once(transcript, setup, false);
    // Empty lines do not count, but a program can take one for input. Only trying tells which it was.
    let is_in_doubt =
        |outcome: &outcome::Outcome| outcome.has_failed() && outcome.passed_empty_line;
    if !first.outcomes.iter().any(|(_, outcome)| is_in_doubt(outcome)) {
        return first;
    }
    let second = replay_once(transcript, setup, true);
    if second.count(Verdict::Passed) > first.count(Verdict::Passed) { second } else { first }
}

fn replay_once<'a>(
    transcript: &'a Transcript,
    setup: &Setup,
    types_empty_lines: bool,
) -> Replay<'a> {
    let working_folder = std::env::current_dir();
    let mut session = Session::start(transcript, setup);
    session.types_empty_lines = types_empty_lines;
    let mut replay =
        Replay { outcomes: Vec::new(), messages: session.messages(), is_loaded: session.is_loaded };
    for step in &transcript.steps {
        match step {
            Step::Program { name, text } => {
                session.load_text(name.as_deref().unwrap_or("program"), text)
            }
            Step::Example(example) => {
                let outcome = session.play(example);
                if example.query != "halt." || outcome.verdict != Verdict::NotChecked {
                    replay.outcomes.push((example, outcome));
                }
            }
        }
    }
    session.machine.world.streams.finish();
    _ = working_folder.and_then(std::env::set_current_dir);
    replay
}

pub struct Session<'a> {
    transcript: &'a Transcript,
    setup: &'a Setup,
    machine: Machine,
    screen: Rc<RefCell<Screen>>,
    is_loaded: bool,
    types_empty_lines: bool,
}

impl<'a> Session<'a> {
    pub fn start(transcript: &'a Transcript, setup: &'a Setup) -> Session<'a> {
        let screen = Rc::new(RefCell::new(Screen::default()));
        let host: Rc<dyn Host> = match &setup.submission {
            Some(path) => Rc::new(Sandbox::new([path])),
            None => Rc::new(System),
        };
        let machine = setup.settings.machine(host, screen.clone());
        let mut session = Session {
            transcript,
            setup,
            machine,
            screen,
            is_loaded: true,
            types_empty_lines: false,
        };
        let has_program = !setup.files.is_empty() || session.programs().next().is_some();
        if setup.submission.is_none() && (setup.keeps_games || !has_program) {
            let games = if setup.keeps_games { Games::Stay } else { Games::StepAside };
            session::load_games(&mut session.machine, games);
        }
        for file in &setup.files {
            session.load(file);
        }
        session.is_loaded &= diagnostics::load_errors(&mut session.machine) == 0;
        for goal in &setup.goals {
            session.prepare(&format!("the goal `{goal}`"), Some(goal), |machine| {
                session::run_goal(machine, goal)
            });
        }
        session
    }

    pub fn messages(&self) -> String {
        std::mem::take(&mut self.screen.borrow_mut().messages)
    }

    /// The names of the transcript's own programs.
    fn programs(&self) -> impl Iterator<Item = Option<&str>> {
        self.transcript.steps.iter().filter_map(|step| match step {
            Step::Program { name, .. } => Some(name.as_deref()),
            Step::Example(_) => None,
        })
    }

    fn run(&mut self, action: impl FnOnce(&mut Machine) -> Outcome) -> Outcome {
        self.machine.world.streams.reset();
        self.machine.world.streams.typed.clear();
        self.machine.world.streams.column = 0;
        self.machine.set_time_limit(Some(self.setup.timeout));
        let outcome = action(&mut self.machine);
        self.machine.set_time_limit(None);
        outcome
    }

    fn prepare(
        &mut self,
        what: &str,
        goal: Option<&str>,
        action: impl FnOnce(&mut Machine) -> Outcome,
    ) {
        let message = match self.run(action) {
            Outcome::Answered | Outcome::Stopped(Stop::Halt(_)) => return,
            Outcome::Stopped(Stop::TimeLimit) => {
                format!("error: {what} did not finish within the time limit\n")
            }
            outcome => outcome
                .message(&mut self.machine, goal)
                .unwrap_or_else(|| format!("error: {what} failed\n")),
        };
        self.is_loaded = false;
        self.screen.borrow_mut().messages.push_str(&message);
    }

    /// A directive that halts or loops does not cost the clauses after it.
    fn load(&mut self, path: &Path) {
        let file = &path.to_string_lossy();
        let what = format!("loading {file}");
        // No atom can hold a name that is not Unicode, as those from a Windows archive may be.
        let unnamed = path.to_str().is_none().then(|| read_text(&System, path).ok()).flatten();
        self.prepare(&what, None, |machine| match unnamed {
            Some(read) => consult_text(machine, file, &read.text),
            None => session::consult(machine, file),
        });
        for _ in 0..MAX_STOPS {
            let Some(place) = crate::load::unread(&mut self.machine) else { return };
            let source = Rc::clone(&self.machine.world.files[place.file as usize]);
            let line = source.line_at(place.offset as usize);
            let rest = "\n".repeat(line - 1)
                + source.text.get(place.offset as usize..).unwrap_or_default();
            let name = format!("{file} after line {line}");
            self.prepare(&what, None, |machine| consult_text(machine, &name, &rest));
        }
    }

    /// A page's own program gives way to files, or the files would never be what is tested.
    fn load_text(&mut self, name: &str, text: &str) {
        if self.setup.files.is_empty() {
            self.run(|machine| consult_text(machine, name, text));
        }
    }

    pub fn play(&mut self, example: &Example) -> outcome::Outcome {
        let query = self.relocated(example).unwrap_or_else(|| example.query.clone());
        let manner =
            Manner { is_marking: self.setup.submission.is_some(), fills_in: self.setup.fills_in };
        let player = Player::new(Cursor::new(example.body.clone(), self.types_empty_lines), manner);
        let room = 2 * example.body.text.len() + MAX_EXTRA_OUTPUT;
        let screen = Rc::clone(&self.screen);
        *screen.borrow_mut() = Screen { player: Some(player), messages: String::new(), room };
        let ended = self.run(|machine| {
            session::run_query(machine, &query, &mut |machine, answer| {
                screen
                    .borrow_mut()
                    .player
                    .as_mut()
                    .is_some_and(|player| player.answer(machine, answer))
            })
        });
        let player = screen.borrow_mut().player.take().unwrap_or_default();
        let message = &ended.message(&mut self.machine, Some(&query)).unwrap_or_default();
        let end = match &ended {
            Outcome::Answered | Outcome::Failed => End::Finished,
            Outcome::Unreadable(_) => End::Raised(Raised { ball: None, message }),
            Outcome::Exception(ball) => {
                End::Raised(Raised { ball: Some(self.machine.heap.load(ball)), message })
            }
            Outcome::Stopped(Stop::Halt(_) | Stop::Abort) => End::Left,
            Outcome::Stopped(Stop::TimeLimit) => End::TimedOut,
            Outcome::Stopped(Stop::Interrupt) => End::PrintedTooMuch,
        };
        let mut outcome = player.end(&mut self.machine, &end);
        let is_missing =
            matches!(&end, End::Raised(raised) if raised.is_about_something_missing(&self.machine));
        let has_program = !self.setup.files.is_empty() || self.programs().next().is_some();
        let may_be_games = !has_program && !self.setup.keeps_games && outcome.has_failed();
        outcome.lacks_program = !outcome.edits.is_empty()
            && (is_missing || may_be_games && self.names_a_game(&example.query));
        if example.frame == Frame::BlockComment
            && outcome.edits.iter().any(|edit| edit.text.contains("*/") || edit.text.contains("/*"))
        {
            outcome.edits.clear();
        }
        // Whoever halted on purpose started Prolog again.
        let is_meant = outcome.verdict == Verdict::Passed || example.query == "halt.";
        if is_meant && matches!(ended, Outcome::Stopped(Stop::Halt(_))) {
            self.machine.world.streams.finish();
            let types_empty_lines = self.types_empty_lines;
            *self = Session { types_empty_lines, ..Session::start(self.transcript, self.setup) };
        }
        outcome
    }

    fn names_a_game(&self, query: &str) -> bool {
        let database = &self.machine.database;
        let words: Vec<&str> = query.split(|next| !crate::syntax::is_alphanumeric(next)).collect();
        database.predicates().any(|(_, predicate)| {
            predicate.is_exported
                && database.games.contains(&predicate.module)
                && words.contains(&predicate.functor.name().text())
        })
    }

    /// A query that consults files named them as they were on its author's machine. This is the
    /// query for where they are now.
    fn relocated(&self, example: &Example) -> Option<String> {
        let names = example.consulted()?;
        let mut goals = Vec::new();
        for name in names.iter().filter(|_| self.setup.submission.is_none()) {
            let base = name.rsplit(['/', '\\']).next().unwrap_or(name);
            let is_named = |path: &Path| path.file_stem() == Path::new(base).file_stem();
            if self.setup.files.is_empty()
                && self.programs().flatten().any(|name| is_named(Path::new(name)))
            {
                continue;
            }
            let loaded = self.setup.files.iter().find(|file| is_named(file)).cloned();
            let path = (loaded.or_else(|| find_source(&System, name, &self.setup.folder)))
                .or_else(|| find_source(&System, name, Path::new("")))
                .or_else(|| find_source(&System, base, &self.setup.folder))?;
            goals.push(format!("consult({})", quoted_atom(Atom::new(&path.to_string_lossy()))));
        }
        Some(if goals.is_empty() { "true".to_owned() } else { goals.join(", ") })
    }
}
