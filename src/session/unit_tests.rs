//! Lists the unit tests that have been loaded, and runs them one at a time, for the tools that
//! show each result in their own way.

use crate::diagnostics::diagnostic::Diagnostic;
use crate::diagnostics::runtime::{self, Origin};
use crate::diagnostics::{describe_test, test_name};
use crate::machine::Unfinished;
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
    let read = |machine: &mut Machine, list| {
        let mut tests: Vec<UnitTest> = Vec::new();
        for term in machine.heap.list_items(list).0 {
            tests.extend(read_test(machine, term, tests.last()));
        }
        tests
    };
    ask(machine, "$unit_tests", &[], read).ok().flatten().unwrap_or_default()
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
    let loaded = list(machine);
    let first = loaded.iter().position(|other| other.shares_clause_with(test));
    let index = first.map_or(loaded.len(), |first| first + test.siblings_before);
    let read = |machine: &mut Machine, result| {
        if let Some([report]) = machine.heap.unwrap(result, Atom::new("failed")) {
            Verdict::Failed(describe_test(machine, report).into())
        } else if let Some([reason]) = machine.heap.unwrap(result, Atom::new("skipped")) {
            Verdict::Skipped(test_name(machine, reason))
        } else {
            Verdict::Passed
        }
    };
    match ask(machine, "$run_unit_test", &[Cell::count(index)], read) {
        Ok(verdict) => verdict.unwrap_or_else(|| Verdict::Skipped("it is not loaded".into())),
        Err(Unfinished::Stopped(stop)) => Verdict::Stopped(stop),
        Err(Unfinished::Exception(ball)) => {
            let ball = machine.heap.load(&ball);
            let place = loaded.get(index).and_then(|test| test.source.place(&machine.world.files));
            let origin = Origin { text: None, place };
            Verdict::Failed(runtime::explain(machine, ball, origin).into())
        }
    }
}

/// Calls a predicate of the library with one more argument, and reads what that is bound to.
fn ask<T>(
    machine: &mut Machine,
    name: &str,
    inputs: &[Cell],
    read: impl FnOnce(&mut Machine, Cell) -> T,
) -> Result<Option<T>, Unfinished> {
    let output = machine.heap.new_variable();
    let goal = machine.heap.term(name, &[inputs, &[output]].concat());
    let goal = machine.in_system(goal);
    let mut query = machine.start(goal, output);
    let answered = machine.next_answer(&mut query);
    let output = machine.kept(&query);
    let result = answered.map(|is_answered| is_answered.then(|| read(machine, output)));
    machine.finish(query);
    result
}
