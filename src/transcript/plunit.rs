//! Runs unit tests beside the examples, with findings of the same kind.

use super::given::with_library;
use super::judging::{Finding, Grade, TOO_SLOW};
use super::reach::Reach;
use super::reading::directions::Rules;
use super::runner::Runner;
use crate::machine::database::{End, Origin};
use crate::session::unit_tests::{self, UnitTest, Verdict};
use crate::session::{self};
use crate::term::{Atom, Cell, Functor, Stop, atoms};

/// The options of a test that hold a goal.
const GOAL_OPTIONS: [&str; 5] = ["setup", "cleanup", "condition", "forall", "true"];

impl Runner {
    /// The tests that have been loaded. They all run, as exercism's do only when given `--all`.
    pub fn tests(&mut self) -> Vec<UnitTest> {
        session::set_arguments(&mut self.machine, &["--all".into()]);
        unit_tests::list(&mut self.machine)
    }

    /// Loads a key that is a file of tests, as the teacher's code, and lists its tests.
    pub fn load_tests(&mut self, name: &str, text: &str) -> Vec<UnitTest> {
        for hook in ["term_expansion", "goal_expansion"] {
            let own = self.machine.database.defined_in(atoms::USER, Functor::named(hook, 2));
            own.filter(|id| !self.given.ids.contains(id))
                .into_iter()
                .for_each(|id| self.machine.database.abolish(id));
        }
        let file = self.machine.world.files.len();
        self.prepare(&format!("loading {name}"), None, |machine| {
            session::consult_text(machine, name, text)
        });
        self.given.add(&self.machine, |clause| {
            clause.source.is_some_and(|source| source.file as usize == file)
        });
        self.restore_given();
        let mut tests = self.tests();
        tests.retain(|test| test.source.file as usize == file);
        // A test's options run in its unit too, so the unit is given the library's own predicates.
        let (shadowed, machine) = (self.shadowed(), &mut self.machine);
        for unit in tests.iter().map(|test| Atom::new(&format!("plunit_{}", test.unit))) {
            for &functor in &shadowed {
                if machine.database.defined_in(unit, functor).is_none() {
                    let head = machine.heap.skeleton(functor);
                    let body = with_library(machine, unit, head, 0, &shadowed);
                    let clause = machine.heap.compound(atoms::NECK, &[head, body]);
                    let added = machine.database.add(
                        &mut machine.heap,
                        unit,
                        clause,
                        End::Back,
                        Origin::Loaded(None),
                    );
                    self.given.ids.extend(added.map(|clause| clause.predicate));
                }
            }
        }
        tests
    }

    /// What a test's body and options can reach.
    pub fn reach_of_test(&mut self, test: &UnitTest, is_deep: bool) -> Option<Reach> {
        let machine = &mut self.machine;
        let tests = [1, 2].map(|arity| {
            machine.database.defined_in(Atom::new("plunit"), Functor::named("test", arity))
        });
        let mut clauses =
            tests.into_iter().flatten().flat_map(|id| machine.database.predicate(id).clauses());
        let clause = clauses.find(|clause| clause.source == Some(test.source))?;
        let [head, mut goal] = clause.load(&mut machine.heap);
        let heap = &mut machine.heap;
        let options: Vec<Cell> = heap
            .arguments(head)
            .skip(1)
            .flat_map(|list| [vec![list], heap.list_items(list).0].concat())
            .collect();
        for option in options {
            if let Some([inner]) =
                GOAL_OPTIONS.iter().find_map(|name| heap.unwrap(option, Atom::new(name)))
            {
                goal = heap.compound(atoms::COMMA, &[goal, inner]);
            }
        }
        Some(Reach::of(machine, clause.module, goal, &self.given.ids, is_deep))
    }

    pub fn run_test(&mut self, test: &UnitTest, rules: &Rules) -> Finding {
        let plain = |grade, reason: &str| Finding::plain(grade, test.line, reason);
        let mut finding = match self.timed(|machine| unit_tests::run(machine, test)) {
            Verdict::Passed => Finding { has_succeeded: true, ..plain(Grade::Passed, "") },
            Verdict::Skipped(reason) => {
                plain(Grade::NotChecked, &format!("it is skipped: {reason}"))
            }
            Verdict::Stopped(Stop::TimeLimit) => plain(Grade::TimedOut, TOO_SLOW),
            Verdict::Stopped(_) => plain(Grade::Failed, "the program halts"),
            Verdict::Failed(diagnostic) => {
                let diff = diagnostic
                    .render(false)
                    .lines()
                    .skip(1)
                    .map(|line| format!("    {line}\n"))
                    .collect();
                Finding { diff, ..plain(Grade::Failed, &diagnostic.title) }
            }
        };
        self.forbid(&mut finding, rules, |runner| runner.reach_of_test(test, true));
        finding
    }
}
