//! Loads a program, and runs examples on the real top level with their own text as its console.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use super::given::{Given, with_library};
use super::judging::{
    ANSWERS_SHOWN, Doubt, Finding, Finish, Grade, Judge, Leeway, Manner, QueryError,
};
use super::reach::Reach;
use super::reading::directions::{AnswerOrder, Opening, Rules};
use super::reading::{Example, ScriptRoles};
use super::screen::Screen;
use crate::diagnostics;
use crate::host::Host;
use crate::machine::database::Definition;
use crate::session::{self, Games, Outcome, Session, Settings};
use crate::syntax::{Ending, Syntax, Tree, indicator, read_term};
use crate::term::{Dialect, Functor, Stop, atoms};
use crate::world::Machine;

/// How many more bytes a query may print than its example holds.
const MAX_EXTRA_OUTPUT: usize = 1 << 20;
/// How many answers an update writes down at most.
pub const MAX_ANSWERS: usize = 1000;

#[derive(Clone, Copy, PartialEq, Default)]
pub enum RunPurpose {
    #[default]
    Check,
    Update,
    /// The program is a model or a submission.
    Mark,
}

/// All that is done before the first query, and how queries are run.
#[derive(Clone, Default)]
pub struct Setup {
    pub opening: Opening,
    /// The games are there until a file is consulted.
    pub offers_games: bool,
    pub given: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
    pub timeout: Duration,
    pub purpose: RunPurpose,
    /// For a submission, what it is asked to define. The teacher's code calls the library's own of
    /// every other name.
    pub exercises: Option<Vec<Functor>>,
}

impl Setup {
    /// How many directives of a file may halt or loop before the rest of it is given up.
    const MAX_STOPS: usize = 3;

    /// The longest that loading can take.
    pub fn loading_time(&self) -> Duration {
        let steps = (self.given.len() + self.files.len()) * (1 + Setup::MAX_STOPS)
            + self.opening.goals.len();
        self.timeout.saturating_mul(steps as u32 + 1)
    }
}

/// What was learnt about an example of a key before any submission was loaded.
pub struct AsKey<'a> {
    /// The model's.
    pub roles: Option<&'a ScriptRoles>,
    /// Before the query, and after it.
    pub syntaxes: [&'a Syntax; 2],
}

pub struct Runner {
    pub machine: Machine,
    pub setup: Setup,
    pub is_loaded: bool,
    pub given: Given,
    screen: Rc<RefCell<Screen>>,
}

impl Runner {
    pub fn start(host: Rc<dyn Host>, setup: Setup) -> Runner {
        let Opening { seed, iso, games, stack_limit, ref goals, .. } = setup.opening;
        let (dialect, goals) = (if iso { Dialect::Iso } else { Dialect::Swi }, goals.clone());
        let screen = Rc::new(RefCell::new(Screen::default()));
        let mut machine = Settings { dialect, seed, stack_limit }.machine(host, screen.clone());
        if games || setup.offers_games {
            session::load_games(&mut machine, if games { Games::Stay } else { Games::StepAside });
        }
        let mut runner =
            Runner { machine, setup, is_loaded: true, given: Given::default(), screen };
        let games = runner.machine.world.files.len();
        for file in runner.setup.given.clone() {
            runner.load(&file.to_string_lossy());
            runner.given.add(&runner.machine, |clause| {
                clause.source.is_none_or(|source| source.file as usize >= games)
            });
        }
        runner.load_program();
        for goal in &goals {
            runner.prepare(&format!("the goal `{goal}`"), Some(goal), |machine| {
                session::run_goal(machine, goal)
            });
        }
        runner
    }

    pub fn load_program(&mut self) {
        for file in self.setup.files.clone() {
            self.load(&file.to_string_lossy());
        }
        self.is_loaded &= diagnostics::load_errors(&mut self.machine) == 0;
        // A `:- trace.` that was left in a submission would slow every query.
        if self.setup.purpose == RunPurpose::Mark
            && !crate::debug::prompt_label(&mut self.machine).is_empty()
        {
            self.timed(|machine| Session::in_system(machine, "nodebug", &[]).once(machine));
        }
        self.restore_given();
    }

    pub fn shadowed(&self) -> Vec<Functor> {
        let exercises = self.setup.exercises.as_deref();
        exercises.map(|exercises| self.given.shadowed(&self.machine, exercises)).unwrap_or_default()
    }

    pub fn restore_given(&mut self) {
        let shadowed = self.shadowed();
        self.given.restore(&mut self.machine, &shadowed);
    }

    /// What loading has written to standard error since this was last asked.
    pub fn messages(&self) -> String {
        std::mem::take(&mut self.screen.borrow_mut().messages)
    }

    /// Does something under the time limit, on a console that is ready for a new query.
    pub fn timed<T>(&mut self, action: impl FnOnce(&mut Machine) -> T) -> T {
        self.machine.world.streams.reset();
        self.machine.world.streams.typed.clear();
        self.machine.world.streams.column = 0;
        self.machine.set_time_limit(Some(self.setup.timeout));
        let result = action(&mut self.machine);
        self.machine.set_time_limit(None);
        result
    }

    pub fn prepare(
        &mut self,
        what: &str,
        goal: Option<&str>,
        action: impl FnOnce(&mut Machine) -> Outcome,
    ) {
        let message = match self.timed(action) {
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
    fn load(&mut self, file: &str) {
        let what = format!("loading {file}");
        self.prepare(&what, None, |machine| session::consult(machine, file));
        for _ in 0..Setup::MAX_STOPS {
            let Some(place) = crate::load::unread(&mut self.machine) else { return };
            let source = Rc::clone(&self.machine.world.files[place.file as usize]);
            let line = source.line_at(place.offset as usize);
            let rest = "\n".repeat(line - 1)
                + source.text.get(place.offset as usize..).unwrap_or_default();
            let name = format!("{file} after line {line}");
            self.prepare(&what, None, |machine| session::consult_text(machine, &name, &rest));
        }
    }

    /// Reads a query with a key's syntax, or where that cannot, with the program's.
    fn parse(&self, query: &str, key: Option<&AsKey>) -> Option<Tree> {
        let mut syntaxes =
            key.map(|key| key.syntaxes[0]).into_iter().chain([&self.machine.world.syntax]);
        syntaxes.find_map(|syntax| read_term(query, 0, syntax, Ending::Optional)?.result.ok())
    }

    /// What a query can reach, or `None` if it cannot be read.
    pub fn reach(&mut self, query: &str, key: Option<&AsKey>, is_deep: bool) -> Option<Reach> {
        let goal = self.parse(query, key)?.build(&mut self.machine.heap).0;
        Some(Reach::of(&mut self.machine, atoms::USER, goal, &self.given.ids, is_deep))
    }

    /// Makes a pass a failure if the program's own code can reach a predicate that is forbidden.
    pub fn forbid(
        &mut self,
        finding: &mut Finding,
        rules: &Rules,
        reach: impl FnOnce(&mut Runner) -> Option<Reach>,
    ) {
        if finding.grade != Grade::Passed || rules.forbidden.is_empty() {
            return;
        }
        for ((module, functor), caller) in reach(self).unwrap_or_default().inner {
            let is_listed = |(name, arity): &(String, Option<usize>)| {
                name == functor.name().text() && arity.is_none_or(|arity| arity == functor.arity())
            };
            let is_own = matches!(self.machine.database.resolve(module, functor), Definition::Clauses(id) if !self.given.ids.contains(&id));
            if !is_own && rules.forbidden.iter().any(is_listed) {
                finding.grade = Grade::Failed;
                finding.reason = format!(
                    "{} calls {}, which is forbidden here",
                    indicator(caller),
                    indicator(functor)
                );
                return;
            }
        }
    }

    fn manner(&mut self, example: &Example, key: Option<&AsKey>, doubts: &[Doubt]) -> Manner {
        let (rules, updates) = (&example.rules, self.setup.purpose == RunPurpose::Update);
        let writes_key = updates && !example.script.in_comment && !self.setup.files.is_empty();
        let has_effects = |runner: &mut Runner| {
            runner.reach(&example.query, None, true).is_some_and(|reach| reach.has_effects())
        };
        let most = if doubts.contains(&Doubt::Endless) { ANSWERS_SHOWN } else { MAX_ANSWERS };
        Manner {
            leeway: Leeway {
                tolerance: rules.tolerance,
                syntax: key.map(|key| key.syntaxes[1].clone()),
            },
            order: if doubts.contains(&Doubt::Unordered) {
                AnswerOrder::AsShown
            } else {
                rules.order
            },
            ignores_output: rules.ignores_output,
            takes_empty_lines: doubts.contains(&Doubt::EmptyLine),
            is_marking: self.setup.purpose == RunPurpose::Mark,
            fills_in: updates.then_some(most),
            writes_key,
            may_set_up: writes_key && example.script.is_bare() && has_effects(self),
        }
    }

    /// Runs `query` in the example's place, and judges it by the example's script.
    pub fn play(
        &mut self,
        example: &Example,
        query: &str,
        key: Option<&AsKey>,
        doubts: &[Doubt],
    ) -> Finding {
        let script =
            key.map_or_else(|| example.script.clone(), |key| example.script.as_key(key.roles));
        let room = 2 * script.text.len() + MAX_EXTRA_OUTPUT;
        let judge = Some(Judge::new(script, self.manner(example, key, doubts)));
        let (screen, tree, shadowed) =
            (Rc::clone(&self.screen), self.parse(query, key), self.shadowed());
        *screen.borrow_mut() = Screen { judge, messages: String::new(), room };
        let outcome = self.timed(|machine| {
            let session = match tree {
                Some(tree) if shadowed.is_empty() => Ok(Session::ask_parsed(machine, &tree)),
                Some(tree) => {
                    let (goal, variables) = tree.build_named(&mut machine.heap);
                    let goal = with_library(machine, atoms::USER, goal, 0, &shadowed);
                    Ok(Session::start(machine, goal, &variables))
                }
                None => Session::ask(machine, query),
            };
            session.map_or_else(Outcome::Unreadable, |session| {
                session.run(machine, &mut |machine, answer| {
                    screen
                        .borrow_mut()
                        .judge
                        .as_mut()
                        .is_some_and(|judge| judge.answer(machine, answer))
                })
            })
        });
        let judge = screen.borrow_mut().judge.take().unwrap_or_default();
        let message = outcome.message(&mut self.machine, Some(query)).unwrap_or_default();
        let reads_terms = judge.tracker.typing.unstopped.is_some()
            && self.reach(query, key, true).is_some_and(|reach| {
                reach.callees().any(|callee| matches!(callee.1.name().text(), "read" | "read_term"))
            });
        let finish = match &outcome {
            Outcome::Answered | Outcome::Failed => Finish::Answered,
            Outcome::Unreadable(_) => Finish::Raised(QueryError::new(&self.machine, None, message)),
            Outcome::Exception(ball) => {
                let ball = self.machine.heap.load(ball);
                Finish::Raised(QueryError::new(&self.machine, Some(ball), message))
            }
            Outcome::Stopped(Stop::Halt(_) | Stop::Abort) => Finish::Left,
            Outcome::Stopped(Stop::TimeLimit) => Finish::TimedOut,
            Outcome::Stopped(Stop::Interrupt) => Finish::PrintedTooMuch,
        };
        let mut finding = judge.end(&mut self.machine, &finish, reads_terms);
        // Whoever halted on purpose started Prolog again.
        let is_meant = finding.grade == Grade::Passed || example.query == "halt.";
        self.forbid(&mut finding, &example.rules, |runner| runner.reach(query, key, true));
        if is_meant && matches!(outcome, Outcome::Stopped(Stop::Halt(_))) {
            self.machine.world.streams.finish();
            *self = Runner::start(Rc::clone(&self.machine.host), self.setup.clone());
        }
        finding
    }
}
