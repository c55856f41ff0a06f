//! The public interface: a machine, its answers, and owned terms.

mod capture;
mod error;
#[cfg(test)]
mod every_builtin;
mod term;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

pub use error::Error;
pub use term::{Term, Value};

use crate::diagnostics;
#[cfg(target_family = "wasm")]
use crate::host::Bare as DefaultHost;
use crate::host::Host;
#[cfg(not(target_family = "wasm"))]
use crate::host::System as DefaultHost;
use crate::session::{Outcome, Session, consult_text, new_machine};
use crate::syntax::{Ending, read_term};
use crate::term::{Attributes, Dialect, Stop};
use crate::world;
use capture::Capture;

/// A Prolog system with its own database, operators and flags.
///
/// What its programs write is captured, and their standard input is empty. They can read and
/// write files, so run only programs that you trust. A machine stays on the thread that made it.
///
/// ```
/// let mut machine = tarologic::Machine::new();
/// machine.consult("parent(ann, bob). parent(ann, cat).")?;
///
/// let mut children = Vec::new();
/// for answer in machine.query("parent(ann, Child)")? {
///     children.push(answer?.get("Child").unwrap().to_string());
/// }
/// assert_eq!(children, ["bob", "cat"]);
/// # Ok::<(), tarologic::Error>(())
/// ```
pub struct Machine {
    engine: world::Machine,
    capture: Rc<RefCell<Capture>>,
    time_limit: Option<Duration>,
    texts_consulted: usize,
}

impl Default for Machine {
    fn default() -> Machine {
        Machine::new()
    }
}

impl Machine {
    /// Makes a machine that has the built-ins and the library, and not the games.
    pub fn new() -> Machine {
        Machine::on_host(Rc::new(DefaultHost))
    }

    fn on_host(host: Rc<dyn Host>) -> Machine {
        let capture = Rc::new(RefCell::new(Capture::default()));
        let engine = new_machine(host, capture.clone(), Dialect::Swi);
        capture.borrow_mut().limit = engine.limits.memory;
        Machine { engine, capture, time_limit: None, texts_consulted: 0 }
    }

    /// Loads a program from its text, as if from a file of its own, and runs its directives.
    ///
    /// # Errors
    ///
    /// [`Error::Load`] if the text has mistakes. The clauses without any are still loaded.
    ///
    /// ```
    /// let mut machine = tarologic::Machine::new();
    /// let error = machine.consult("likes(ann, tea)\nlikes(bob, jam).").unwrap_err();
    /// assert!(error.to_string().contains("full stop"));
    /// ```
    pub fn consult(&mut self, text: &str) -> Result<(), Error> {
        self.texts_consulted += 1;
        let name = format!("text {}", self.texts_consulted);
        let errors_before = diagnostics::load_errors(&mut self.engine);
        let messages_before = self.capture.borrow().messages.len();
        self.start_clock();
        let outcome = consult_text(&mut self.engine, &name, text);
        self.error_for(outcome, None).map_or(Ok(()), Err)?;
        if diagnostics::load_errors(&mut self.engine) == errors_before {
            return Ok(());
        }
        Err(Error::Load(self.capture.borrow_mut().messages.split_off(messages_before)))
    }

    /// Starts a query, with or without its full stop. Each answer is found when it is asked for.
    ///
    /// # Errors
    ///
    /// [`Error::Syntax`] if the text is not one term.
    pub fn query(&mut self, text: &str) -> Result<Answers<'_>, Error> {
        let tree = read_whole(&mut self.engine, text)?;
        let session = Session::ask_parsed(&mut self.engine, &tree);
        Ok(Answers { machine: self, session, text: text.into() })
    }

    /// Takes what programs have written to standard output since the last call.
    ///
    /// ```
    /// let mut machine = tarologic::Machine::new();
    /// machine.consult(":- write(hello), nl.")?;
    /// assert_eq!(machine.take_output(), "hello\n");
    /// # Ok::<(), tarologic::Error>(())
    /// ```
    pub fn take_output(&mut self) -> String {
        std::mem::take(&mut self.capture.borrow_mut().output)
    }

    /// Takes the warnings, and whatever else has gone to standard error, since the last call.
    pub fn take_messages(&mut self) -> String {
        std::mem::take(&mut self.capture.borrow_mut().messages)
    }

    /// Limits the bytes held by stacks, clauses and atoms together, and likewise the output
    /// that has not been taken. The default is 1 GiB. Passing it raises a resource error.
    pub fn set_memory_limit(&mut self, bytes: usize) {
        self.engine.limits.memory = bytes;
        self.capture.borrow_mut().limit = bytes;
    }

    /// Limits the time for each consult and each answer. The default is no limit.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tarologic::{Error, Machine};
    ///
    /// let mut machine = Machine::new();
    /// machine.set_time_limit(Some(Duration::from_millis(10)));
    /// let first = machine.query("repeat, fail")?.next();
    /// assert!(matches!(first, Some(Err(Error::TimeLimit))));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn set_time_limit(&mut self, limit: Option<Duration>) {
        self.time_limit = limit;
    }

    fn start_clock(&mut self) {
        self.engine.set_time_limit(self.time_limit);
    }

    fn error_for(&mut self, outcome: Outcome, query: Option<&str>) -> Option<Error> {
        let message = outcome.message(&mut self.engine, query).unwrap_or_default();
        Some(match outcome {
            Outcome::Answered | Outcome::Failed => return None,
            Outcome::Unreadable(_) => Error::Syntax(message),
            Outcome::Stopped(Stop::Halt(status)) => Error::Halt(status),
            Outcome::Stopped(Stop::TimeLimit) => Error::TimeLimit,
            Outcome::Stopped(_) => Error::Abort,
            Outcome::Exception(ball) => Error::Exception {
                ball: Term::from_record(&ball, &self.engine.world.syntax),
                message,
            },
        })
    }
}

/// Reads a text that holds exactly one term.
fn read_whole(engine: &mut world::Machine, text: &str) -> Result<crate::syntax::Tree, Error> {
    let read = read_term(text, 0, &engine.world.syntax, Ending::Optional)
        .ok_or_else(|| Error::Syntax("error: the text holds no term\n".into()))?;
    let tree = read
        .result
        .map_err(|error| Error::Syntax(diagnostics::unreadable_query(engine, text, error)))?;
    match read_term(text, read.span.end, &engine.world.syntax, Ending::Optional) {
        None => Ok(tree),
        Some(_) => Err(Error::Syntax("error: more text follows the full stop\n".into())),
    }
}

/// The answers to a query. It ends after the last answer or the first error, and dropping it
/// abandons the rest.
pub struct Answers<'a> {
    machine: &'a mut Machine,
    session: Session,
    text: String,
}

impl Iterator for Answers<'_> {
    type Item = Result<Answer, Error>;

    fn next(&mut self) -> Option<Result<Answer, Error>> {
        self.machine.start_clock();
        let engine = &mut self.machine.engine;
        let found = match self.session.next_answer(engine) {
            Ok(found) => found,
            Err(outcome) => return self.machine.error_for(outcome, Some(&self.text)).map(Err),
        };
        // They are stored together, so that a variable has one name in all of them.
        let values = found.bindings.iter().map(|binding| binding.1);
        let all = engine.heap.list(values.chain(found.residual_goals));
        let all = engine.heap.record(all, Attributes::Drop);
        let mut terms = Term::from_record(&all, &engine.world.syntax).as_list()?.into_iter();
        let names = found.bindings.iter().map(|binding| binding.0.to_string());
        let bindings = names.zip(terms.by_ref()).collect();
        Some(Ok(Answer { bindings, residual_goals: terms.collect() }))
    }
}

impl Drop for Answers<'_> {
    fn drop(&mut self) {
        self.machine.start_clock();
        self.session.decline();
        _ = self.session.next_answer(&mut self.machine.engine);
        self.machine.engine.world.streams.reset();
    }
}

/// One answer: a value for each named variable of the query.
#[derive(Clone, Debug)]
pub struct Answer {
    bindings: Vec<(String, Term)>,
    residual_goals: Vec<Term>,
}

impl Answer {
    /// The value of a variable, or `None` if the query has no variable of that name.
    pub fn get(&self, variable: &str) -> Option<&Term> {
        self.bindings().find(|binding| binding.0 == variable).map(|binding| binding.1)
    }

    /// Each variable's name and value, in the order of the query.
    pub fn bindings(&self) -> impl Iterator<Item = (&str, &Term)> {
        self.bindings.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// The constraints that still hold on the answer's variables.
    ///
    /// ```
    /// let mut machine = tarologic::Machine::new();
    /// let answer = machine.query("dif(X, a)")?.next().unwrap()?;
    /// let x = answer.get("X").unwrap();
    /// assert_eq!(answer.residual_goals()[0].to_string(), format!("dif({x},a)"));
    /// # Ok::<(), tarologic::Error>(())
    /// ```
    pub fn residual_goals(&self) -> &[Term] {
        &self.residual_goals
    }
}
