//! One program that sits one question: a model or a submission, loaded in a sandbox of its own.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::choosing::{self, loaded_by};
use super::class::Handed;
use super::key::{CheckKind, KeyCheck, MarkingKey, PredicateName};
use crate::host::{Host, Sandbox, System};
use crate::machine::database::Definition;
use crate::session::unit_tests::UnitTest;
use crate::syntax::{Syntax, indicator};
use crate::transcript::{
    AsKey, Doubt, Finding, Grade, Reach, Reached, Rules, RunPurpose, Runner, Setup,
};

/// Where a program's files are in its sandbox.
const HOME: &str = "/submission";

pub struct Sitting<'a> {
    key: &'a MarkingKey,
    pub runner: Runner,
    pub tests: Vec<UnitTest>,
    has_run_a_query: bool,
}

impl<'a> Sitting<'a> {
    /// What it takes to load those of `files` that are `chosen`. The first one's folder is the
    /// current one, and holds the given files too.
    pub fn prepare(
        key: &MarkingKey,
        rules: &Rules,
        files: &[Handed],
        chosen: &[String],
    ) -> (Rc<dyn Host>, Setup) {
        let home = Path::new(HOME);
        let first = chosen.first().map(|name| home.join(name));
        let current = first.as_deref().and_then(Path::parent).unwrap_or(home);
        let sandbox = Sandbox::new(Rc::new(System), current);
        // A file of tests that loads the program by name finds that it has been loaded already.
        for name in key.paper.surveyed.tests.iter().flat_map(|_| loaded_by(&key.paper.text)) {
            sandbox.put_bytes(&Path::new(&name).with_extension("pl"), Vec::new());
        }
        // A second upload of `cards.pl` is called `cards-1.pl`, and is still loaded as `cards`.
        for file in files {
            let original =
                Path::new(&file.name).with_file_name(choosing::original_name(&file.name));
            sandbox.put_copy(&home.join(original), file.real.as_ref());
        }
        files.iter().for_each(|file| sandbox.put_copy(&home.join(&file.name), file.real.as_ref()));
        let bare = |name: &String| PathBuf::from(Path::new(name).file_name().unwrap_or_default());
        rules.given.iter().for_each(|name| sandbox.put_copy(&bare(name), &key.file(name)));
        let near = |path: PathBuf| path.strip_prefix(current).map_or(path.clone(), Path::to_owned);
        let mut files: Vec<PathBuf> = chosen.iter().map(|name| near(home.join(name))).collect();
        files.rotate_left(chosen.len().min(1));
        let setup = Setup {
            opening: key.paper.opening.clone(),
            given: rules.programs_given().iter().map(bare).collect(),
            files,
            timeout: key.paper.timeout,
            purpose: RunPurpose::Mark,
            ..Setup::default()
        };
        (Rc::new(sandbox), setup)
    }

    pub fn start(key: &'a MarkingKey, host: Rc<dyn Host>, setup: Setup) -> Sitting<'a> {
        Sitting {
            key,
            runner: Runner::start(host, setup),
            tests: Vec::new(),
            has_run_a_query: false,
        }
    }

    /// Loads the key's own unit tests, in `syntax` if that is given.
    pub fn load_tests(&mut self, syntax: Option<&Syntax>) {
        let world = &mut self.runner.machine.world;
        let own = syntax.map(|syntax| std::mem::replace(&mut world.syntax, syntax.clone()));
        self.tests = self.runner.load_tests(&self.key.file_name(), &self.key.paper.text);
        if let Some(own) = own {
            self.runner.machine.world.syntax = own;
        }
    }

    pub fn reach(
        &mut self,
        subject: CheckKind,
        as_key: Option<&AsKey>,
        is_deep: bool,
    ) -> Option<Reach> {
        match subject {
            CheckKind::Example(index) => {
                self.runner.reach(&self.key.transcript.examples[index].query, as_key, is_deep)
            }
            CheckKind::Test(index) => self.runner.reach_of_test(self.tests.get(index)?, is_deep),
        }
    }

    pub fn run(
        &mut self,
        subject: CheckKind,
        line: usize,
        as_key: Option<&AsKey>,
        doubts: &[Doubt],
    ) -> Finding {
        let example = match subject {
            CheckKind::Example(index) => &self.key.transcript.examples[index],
            CheckKind::Test(index) => {
                let Some(test) = self.tests.get(index).filter(|test| test.line == line) else {
                    return Finding::plain(
                        Grade::Failed,
                        line,
                        "the test does not load after this program",
                    );
                };
                return self.runner.run_test(test, self.key.transcript.directions.at(line));
            }
        };
        if example.consulted().is_none() {
            self.has_run_a_query = true;
            return self.runner.play(example, &example.query, as_key, doubts);
        }
        // Whatever files the teacher consulted, the program under test stands for them.
        if std::mem::take(&mut self.has_run_a_query) {
            self.runner.load_program();
        }
        Finding { has_succeeded: true, ..Finding::plain(Grade::NotChecked, line, "") }
    }

    /// Whether the program itself defines a predicate. One that the key's queries have `asserted`
    /// needs a clause in the program's files.
    pub fn owns(&self, (module, functor): Reached, asserted: &[PredicateName]) -> bool {
        let database = &self.runner.machine.database;
        let Definition::Clauses(id) = database.resolve(module, functor) else { return false };
        !self.runner.given.ids.contains(&id)
            && (asserted.iter().all(|name| name.functor() != functor)
                || database.predicate(id).clauses().iter().any(|clause| clause.source.is_some()))
    }

    /// Runs a check on a submission. It earns its mark only by way of the submission's own code.
    pub fn sit(&mut self, check: &KeyCheck, syntaxes: &[Syntax]) -> Finding {
        let as_key = AsKey {
            roles: check.roles.as_ref(),
            syntaxes: check.notations.map(|index| &syntaxes[index]),
        };
        let was_lacking = self.lack(check, &as_key);
        let mut finding = self.run(check.subject, check.line, Some(&as_key), &[]);
        if check.is_bare && finding.grade == Grade::Failed {
            finding.grade = Grade::NotChecked;
        }
        // The query itself may have made the predicate, by asserting it.
        match was_lacking
            .filter(|_| finding.grade == Grade::Passed)
            .and_then(|_| self.lack(check, &as_key))
        {
            Some(reason) => Finding {
                has_succeeded: true,
                ..Finding::plain(Grade::Failed, check.line, &reason)
            },
            None => finding,
        }
    }

    /// What a submission lacks for a check to be a test of it.
    fn lack(&mut self, check: &KeyCheck, as_key: &AsKey) -> Option<String> {
        let asserted = &self.key.paper.surveyed.asserted;
        let mut asked = check.asked.iter().map(PredicateName::callee);
        let mut missing = asked.find(|&callee| !self.owns(callee, asserted));
        if check.earns_marks
            && missing.is_none()
            && (check.asked.is_empty() || check.roles.is_none())
        {
            let reach = self.reach(check.subject, Some(as_key), false).unwrap_or_default();
            let is_unknown = |callee: &Reached| {
                self.runner.machine.database.resolve(callee.0, callee.1) == Definition::None
            };
            missing = reach.entries.iter().copied().find(is_unknown);
            if missing.is_none()
                && !reach
                    .entries
                    .iter()
                    .chain(&reach.possible_entries)
                    .any(|&callee| self.owns(callee, asserted))
            {
                return Some("the query reaches none of the submission's own code".into());
            }
        }
        missing
            .filter(|_| check.earns_marks)
            .map(|callee| format!("the submission does not define {}", indicator(callee.1)))
    }
}
