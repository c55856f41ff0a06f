//! Lists the unit tests that have been loaded, and runs them one at a time, for the tools that
//! show each result in their own way.

use super::{Answer, Outcome, Session};
use crate::diagnostics::diagnostic::Diagnostic;
use crate::diagnostics::runtime::{self, Origin};
use crate::diagnostics::{describe_test, test_name};
use crate::source::Source;
use crate::term::{Atom, Cell, Stop};
use crate::world::Machine;

#[derive(Clone)]
pub struct UnitTest {
    pub unit: String,
    pub name: String,
    pub source: Source,
    /// What messages call its file.
    pub file: String,
    pub line: usize,
    /// How many tests come before it from the same clause, through `term_expansion/2`.
    siblings_before: usize,
}

impl UnitTest {
    /// This holds across machines, where the same file may have another number.
    fn shares_clause_with(&self, other: &UnitTest) -> bool {
        self.file == other.file && self.source.offset == other.source.offset
    }
}

pub enum Verdict {
    Passed,
    /// It is blocked, is known to fail, or has a condition that does not hold. This is the reason.
    Skipped(String),
    Failed(Box<Diagnostic>),
    Stopped(Stop),
}

/// The tests, in the order that `run_tests/0` takes them.
pub fn list(machine: &mut Machine) -> Vec<UnitTest> {
    let session = ask(machine, "$unit_tests", &[]);
    read_to_end(machine, session, |machine, ending| {
        let list = ending.map_or(Cell::NIL, |answer| answer.bindings[0].1);
        let mut tests: Vec<UnitTest> = Vec::new();
        for term in machine.heap.list_items(list).0 {
            tests.extend(read_test(machine, term, tests.last()));
        }
        tests
    })
}

fn read_test(machine: &mut Machine, term: Cell, previous: Option<&UnitTest>) -> Option<UnitTest> {
    let [unit, _, name, source] = machine.heap.unwrap(term, Atom::new("test"))?;
    let source = Source::from_term(&machine.heap, source)?;
    let [unit, name] = [unit, name].map(|term| test_name(machine, term));
    let text = &machine.world.files[source.file as usize];
    let (file, line) = (text.name.clone(), text.line_at(source.offset as usize));
    let sibling = previous.filter(|previous| previous.source == source);
    let siblings_before = sibling.map_or(0, |sibling| sibling.siblings_before + 1);
    Some(UnitTest { unit, name, source, file, line, siblings_before })
}

/// Runs every case of one test, between its unit's set-up and clean-up. The test may have been
/// listed on another machine that loaded its file.
pub fn run(machine: &mut Machine, test: &UnitTest) -> Verdict {
    let session = start(machine, test);
    read_to_end(machine, session, verdict)
}

/// Starts what [`run`] does, for a driver that must be able to pause or stop it. Give its first
/// answer, or else its outcome, to [`verdict`] before resuming it again.
pub fn start(machine: &mut Machine, test: &UnitTest) -> Session {
    let loaded = list(machine);
    let first = loaded.iter().position(|other| other.shares_clause_with(test));
    let index = first.map_or(loaded.len(), |first| first + test.siblings_before);
    ask(machine, "$run_unit_test", &[Cell::count(index)])
}

pub fn verdict(machine: &mut Machine, ending: Result<&Answer, &Outcome>) -> Verdict {
    let result = match ending {
        Ok(answer) => answer.bindings[0].1,
        Err(&Outcome::Stopped(stop)) => return Verdict::Stopped(stop),
        Err(Outcome::Exception(ball)) => {
            let ball = machine.heap.load(ball);
            let origin = Origin { text: None, place: None };
            return Verdict::Failed(runtime::explain(machine, ball, origin).into());
        }
        Err(_) => return Verdict::Skipped("it is not loaded".into()),
    };
    if let Some([report]) = machine.heap.unwrap(result, Atom::new("failed")) {
        Verdict::Failed(describe_test(machine, report).into())
    } else if let Some([reason]) = machine.heap.unwrap(result, Atom::new("skipped")) {
        Verdict::Skipped(test_name(machine, reason))
    } else {
        Verdict::Passed
    }
}

/// Calls a predicate of the library with one more argument, which is the answer's only variable.
fn ask(machine: &mut Machine, name: &str, inputs: &[Cell]) -> Session {
    let output = machine.heap.new_variable();
    let goal = machine.heap.term(name, &[inputs, &[output]].concat());
    let goal = machine.in_system(goal);
    Session::start(machine, goal, &[(Atom::new("Output"), output)])
}

fn read_to_end<T>(
    machine: &mut Machine,
    mut session: Session,
    read: impl FnOnce(&mut Machine, Result<&Answer, &Outcome>) -> T,
) -> T {
    let ending = session.next_answer(machine);
    let found = read(machine, ending.as_ref());
    session.decline();
    session.once(machine);
    found
}
