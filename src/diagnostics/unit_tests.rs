//! Words what went wrong with a unit test: where it is, what was expected, and what came.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::diagnostic::{Code, Diagnostic};
use super::runtime::{self, Origin, show};
use crate::source::{Parsed, Place, Source, Written};
use crate::syntax::WriteOptions;
use crate::term::{Atom, Cell, atoms};
use crate::world::Machine;

/// A difference can lie deep inside a value, so far more is shown than a sentence would quote.
const MAX_DEPTH: usize = 200;
const MAX_CHARACTERS: usize = 1000;

const OPTIONS: &str = "a test takes `true`, `all`, `set`, `fail`, `throws`, `error`, `nondet`, \
    `forall`, `fixme` and `sto`; a test or a unit takes `setup`, `cleanup`, `condition` and `blocked`";

/// The test or the unit that a report is about.
struct Subject {
    /// Such as "test `adds`".
    name: String,
    /// The test's clause, or the unit's directive.
    text: Option<Parsed>,
    place: Option<Place>,
}

impl Subject {
    fn read(machine: &mut Machine, term: Cell) -> Subject {
        let (kind, parts) = split(machine, term);
        let source = Source::from_term(&machine.heap, parts[1]);
        Subject {
            name: format!("{kind} `{}`", test_name(machine, parts[0])),
            text: source.and_then(|source| source.read(&machine.world.files)),
            place: source.and_then(|source| source.place(&machine.world.files)),
        }
    }

    fn error(&self, what: &str) -> Diagnostic {
        Diagnostic::error(Code::Test, format!("{} {what}", self.name))
    }

    /// The term among the options that has one of these names, if there is just one.
    fn option(&self, names: &[&str]) -> Option<Written<'_>> {
        let root = self.text.as_ref()?.root();
        let options = root.head().or(root.directive())?.arguments().nth(1)?;
        let unwrapped = options.items().into_iter().map(|option| match option.key() {
            ("true", 1) if !names.contains(&"true") => option.argument(0),
            _ => option,
        });
        let mut named = unwrapped.filter(|term| names.contains(&term.key().0));
        named.next().filter(|_| named.next().is_none())
    }

    /// The goal at a position of the body, from 1. A term expansion may have made it up.
    fn goal(&self, position: usize) -> Option<Written<'_>> {
        let body = self.text.as_ref()?.root().body()?;
        let rest =
            (1..position).try_fold(body, |rest, _| Some(rest.unwrap::<2>(atoms::COMMA)?[1]))?;
        Some(rest.unwrap(atoms::COMMA).map_or(rest, |[first, _]| first))
    }

    fn place_of(&self, part: Option<Written>) -> Option<Place> {
        part.map(Written::place).or(self.place.clone())
    }

    fn error_at_option(&self, what: &str, names: &[&str]) -> Diagnostic {
        self.error(what).at(self.place_of(self.option(names)), "")
    }
}

/// The name of a test or a unit, without quotes.
pub fn test_name(machine: &mut Machine, name: Cell) -> String {
    machine.show(name, &WriteOptions { max_depth: MAX_DEPTH, ..WriteOptions::plain() })
}

/// The message for `test_report(Subject, Case, Problem)`, which `library/plunit.pl` makes. It must
/// be asked for before another goal runs, while the machine still has the test's backtrace.
pub fn describe_test(machine: &mut Machine, report: Cell) -> Diagnostic {
    let [subject, case, problem] = [0, 1, 2].map(|index| machine.heap.argument(report, index));
    let subject = Subject::read(machine, subject);
    let found = describe_problem(machine, subject, problem);
    match machine.heap.unwrap(case, Atom::new("case")) {
        Some([generator]) => found.note(format!("in the case `{}`", value(machine, generator))),
        None => found,
    }
}

fn describe_problem(machine: &mut Machine, subject: Subject, problem: Cell) -> Diagnostic {
    const THROWS: &[&str] = &["throws", "error", "exception"];
    let (kind, parts) = split(machine, problem);
    let first_word = parts.first().map_or("", |&first| split(machine, first).0);
    match (kind, &parts[..]) {
        ("no_solution", &[position, goal]) => {
            let written = subject.goal(position.as_count());
            let written = written.filter(|written| written.functor() == machine.heap.functor(goal));
            let found = subject.error("failed").at(subject.place_of(written), "this goal failed");
            with_failed_goal(machine, found, written, goal)
        }
        ("wrong_answer", &[check]) => {
            let written = subject.option(&[first_word]);
            let found = subject.error("gave the wrong answer").at(subject.place_of(written), "");
            match comparison(machine, check) {
                Some([left, right]) if !written.is_some_and(is_constant_first) => {
                    contrast(found, value(machine, right), value(machine, left))
                }
                _ => with_failed_goal(machine, found, written, check),
            }
        }
        ("wrong_solutions", &[_, wanted, got]) => {
            let found = subject.error_at_option("gave the wrong solutions", &[first_word]);
            contrast(found, value(machine, wanted), value(machine, got))
        }
        ("assertion", &[goal]) => {
            let goal = machine.heap.strip_module(atoms::USER, goal).1;
            let found = subject.error("failed").at(subject.place, "");
            found.note(format!("the assertion `{}` does not hold", value(machine, goal)))
        }
        ("succeeded", []) => subject.error_at_option("should fail, but succeeded", &["fail"]),
        ("no_error", &[wanted, ending]) => {
            let found = subject.error_at_option("should raise an exception", THROWS);
            contrast(found, value(machine, wanted), value(machine, ending))
        }
        ("wrong_error", &[wanted, ball]) => {
            let found = subject.error_at_option("raised the wrong exception", THROWS);
            contrast(found, value(machine, wanted), value(machine, ball))
        }
        ("raised", &[_, ball]) => raised(machine, subject, first_word, ball),
        ("step_failed", _) if first_word == "cleanup" => {
            let title = format!("the clean-up of {} did not succeed", subject.name);
            Diagnostic::warning(Code::Test, title)
                .at(subject.place_of(subject.option(&["cleanup"])), "")
        }
        ("step_failed", _) => subject.error_at_option("could not be set up", &[first_word]),
        ("left_choice", []) => Diagnostic::warning(
            Code::Test,
            format!("{} passed, but left a choice point", subject.name),
        )
        .at(subject.place, "")
        .help("if more answers are meant to be possible, give the test the option `nondet`"),
        _ => malformed(machine, &subject, kind, &parts),
    }
}

/// A mistake in how the tests are written, which loading finds.
fn malformed(machine: &mut Machine, subject: &Subject, kind: &str, parts: &[Cell]) -> Diagnostic {
    let names: Vec<&str> = parts.iter().map(|&part| split(machine, part).0).collect();
    match (kind, parts) {
        ("bad_option", &[option]) => {
            let what = format!("cannot take the option `{}`", show(machine, option));
            subject.error_at_option(&what, &names).help(OPTIONS)
        }
        ("contradiction", &[one, other]) => {
            let [one, other] = [one, other].map(|option| show(machine, option));
            subject.error_at_option(&format!("asks for both `{one}` and `{other}`"), &names[1..])
        }
        ("not_open", &[open]) => {
            let found = subject.error("is ended here, but was not begun");
            let found = found.at(subject.place.clone(), "");
            match machine.heap.as_cons(open) {
                Some((unit, _)) => {
                    found.note(format!("the open unit is `{}`", show(machine, unit)))
                }
                None => found,
            }
        }
        _ => Diagnostic::error(Code::Test, "the name of a test cannot hold a variable")
            .at(subject.place.clone(), ""),
    }
}

/// An exception that the test did not ask for is explained like any other.
fn raised(machine: &mut Machine, subject: Subject, step: &str, ball: Cell) -> Diagnostic {
    let Subject { name, text, place } = subject;
    let mut found = runtime::explain(machine, ball, Origin { text, place: place.clone() });
    found.title = match step {
        "body" => format!("{name} failed: {}", found.title),
        option => format!("{name} failed in its `{option}` option: {}", found.title),
    };
    // The test is named as a label, in place of a note about a caller called `test/1`.
    found.notes.retain(|note| !note.contains(" from `test/"));
    let is_shown =
        |at: &Place| found.place().is_some_and(|first| first.file_and_line() == at.file_and_line());
    let place = place.filter(|place| !is_shown(place));
    found.at(place, "in this test")
}

/// Adds the values that a goal had when it failed, unless its text already shows them.
fn with_failed_goal(
    machine: &mut Machine,
    found: Diagnostic,
    written: Option<Written>,
    goal: Cell,
) -> Diagnostic {
    let is_constant = |term: Written| term.variables().next().is_none();
    match (comparison(machine, goal), written) {
        (_, Some(written)) if is_constant(written) => found,
        (Some([left, right]), Some(written)) if is_constant_first(written) => {
            contrast(found, value(machine, left), value(machine, right))
        }
        (Some([left, right]), Some(written)) if written.arguments().any(is_constant) => {
            contrast(found, value(machine, right), value(machine, left))
        }
        _ => found.note(format!("it was called as `{}`", value(machine, goal))),
    }
}

/// As in `3 == X`, where the expected value is on the left.
fn is_constant_first(comparison: Written) -> bool {
    let has_variables = comparison.arguments().map(|side| side.variables().next().is_some());
    has_variables.eq([false, true])
}

fn comparison(machine: &Machine, goal: Cell) -> Option<[Cell; 2]> {
    ["=", "==", "=:=", "=@="]
        .into_iter()
        .find_map(|name| machine.heap.unwrap(goal, Atom::new(name)))
}

fn contrast(found: Diagnostic, expected: String, got: String) -> Diagnostic {
    found.note(format!("expected: {expected}")).note(format!("     got: {got}"))
}

/// A term with `_A`, `_B` and so on for the variables that it repeats, and `_` for the others.
fn value(machine: &mut Machine, term: Cell) -> String {
    if machine.heap.is_cyclic(term) {
        return show(machine, term);
    }
    let mut letters = ('A'..='Z').map(|letter| format!("_{letter}"));
    let mut variable_names = FxHashMap::<Cell, String>::default();
    machine.heap.walk(term, |part| {
        match variable_names.get_mut(&part) {
            Some(name) if name == "_" => *name = letters.next().unwrap_or("_".into()),
            None if part.is_variable() => _ = variable_names.insert(part, "_".into()),
            _ => {}
        }
        ControlFlow::<()>::Continue(())
    });
    let options = WriteOptions { max_depth: MAX_DEPTH, variable_names, ..WriteOptions::spaced() };
    let text = machine.show(term, &options);
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text,
    }
}

fn split(machine: &Machine, term: Cell) -> (&'static str, Vec<Cell>) {
    let name = machine.heap.functor(term).map_or("", |functor| functor.name().text());
    (name, machine.heap.arguments(term).collect())
}
