//! Checks all the examples of a transcript, and the unit tests of its program.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::judging::{Doubt, Finding, Grade};
use super::reading::directions::Rules;
use super::reading::{Example, Transcript};
use super::runner::{MAX_ANSWERS, Runner, Setup};
use crate::host::{Change, Folder, Host};
use crate::machine::database::Definition;
use crate::session::consult_text;
use crate::source::find_source;
use crate::syntax::quoted_atom;
use crate::term::Atom;

/// An example or a unit test, and what came of it.
pub struct Checked {
    pub line: usize,
    /// The query with its prompt, or the test's name.
    pub title: String,
    pub finding: Finding,
}

#[derive(Default)]
pub struct Replayed {
    /// Every example but `halt.`, and then the tests.
    pub checked: Vec<Checked>,
    /// What loading wrote to standard error.
    pub messages: String,
    pub has_load_errors: bool,
    /// Some query made a random choice.
    pub used_seed: bool,
    /// Some query calls a predicate of the program.
    pub used_program: bool,
}

/// A transcript, and what it is checked against.
pub struct Replay<'a> {
    pub host: Rc<dyn Host>,
    pub transcript: &'a Transcript,
    /// The transcript's own file, which names other files from its folder.
    pub path: &'a Path,
    /// Its files come after the model's, if `uses_model`.
    pub setup: Setup,
    pub uses_model: bool,
    /// The transcript is a program, and its own unit tests are run too.
    pub has_tests: bool,
}

impl Replay<'_> {
    pub fn run(&self) -> Replayed {
        let passed = |replayed: &Replayed| {
            replayed.checked.iter().filter(|checked| checked.finding.grade == Grade::Passed).count()
        };
        let doubts = |replayed: &Replayed| -> Vec<(usize, Doubt)> {
            replayed
                .checked
                .iter()
                .filter_map(|checked| Some((checked.line, checked.finding.doubt?)))
                .collect()
        };
        let (mut best, mut settled) = (self.run_once(&[]), Vec::new());
        // Empty lines do not count, but a program can take one for input. Only trying tells which it was.
        let empty: Vec<_> =
            doubts(&best).into_iter().filter(|doubt| doubt.1 == Doubt::EmptyLine).collect();
        if !empty.is_empty()
            && let second = self.run_once(&empty)
            && passed(&second) > passed(&best)
        {
            (best, settled) = (second, empty);
        }
        loop {
            let mut new = doubts(&best);
            new.retain(|doubt| doubt.1 != Doubt::EmptyLine && !settled.contains(doubt));
            if new.is_empty() {
                return best;
            }
            settled.extend(new);
            best = self.run_once(&settled);
        }
    }

    fn start(&self, rules: &Rules, replayed: &mut Replayed) -> Runner {
        let near = |names: &[String]| -> Vec<PathBuf> {
            names.iter().map(|name| self.folder().join(name)).collect()
        };
        let mut setup = Setup { given: near(&rules.programs_given()), ..self.setup.clone() };
        setup.files.splice(..0, near(&rules.model).into_iter().filter(|_| self.uses_model));
        setup.offers_games =
            setup.files.is_empty() && setup.given.is_empty() && self.transcript.programs.is_empty();
        let runner = Runner::start(Rc::clone(&self.host), setup);
        let messages = runner.messages();
        if !replayed.messages.contains(&messages) {
            replayed.messages += &messages;
        }
        replayed.has_load_errors |= !runner.is_loaded;
        runner
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    fn run_once(&self, doubts: &[(usize, Doubt)]) -> Replayed {
        let (mut replayed, working_folder) =
            (Replayed::default(), self.host.folder(Folder::Current));
        let go_back =
            || _ = working_folder.as_ref().map(|folder| self.host.change(folder, Change::Enter));
        for question in
            self.transcript.examples.chunk_by(|before, next| next.rules.continues(&before.rules))
        {
            let mut runner = self.start(&question[0].rules, &mut replayed);
            let mut programs = self.transcript.programs.iter().peekable();
            for example in question {
                // A page's own program gives way to files, or the files would never be what is tested.
                while let Some(program) = programs.next_if(|program| {
                    program.line <= example.line && runner.setup.files.is_empty()
                }) {
                    runner.timed(|machine| {
                        consult_text(
                            machine,
                            program.name.as_deref().unwrap_or("program"),
                            &program.text,
                        )
                    });
                }
                let doubts =
                    doubts.iter().filter(|doubt| doubt.0 == example.line).map(|doubt| doubt.1);
                self.play(&mut runner, example, &doubts.collect::<Vec<_>>(), &mut replayed);
            }
            runner.machine.world.streams.finish();
            go_back();
        }
        if self.has_tests {
            let mut runner = self.start(&self.transcript.directions.defaults, &mut replayed);
            let own = self.host.resolve(self.path).ok();
            for test in runner.tests() {
                if runner.machine.world.files[test.source.file as usize].path == own {
                    let finding = runner.run_test(&test, self.transcript.directions.at(test.line));
                    replayed.checked.push(Checked {
                        line: test.line,
                        title: format!("test {}:{}", test.unit, test.name),
                        finding,
                    });
                }
            }
            runner.machine.world.streams.finish();
            go_back();
        }
        replayed
    }

    fn play(
        &self,
        runner: &mut Runner,
        example: &Example,
        doubts: &[Doubt],
        replayed: &mut Replayed,
    ) {
        let query = self.relocated(&runner.setup, example).unwrap_or_else(|| example.query.clone());
        let random = runner.machine.random.clone();
        let mut finding = runner.play(example, &query, None, doubts);
        replayed.used_seed |= runner.machine.random != random && example.query != "halt.";
        if runner.setup.purpose == super::RunPurpose::Update {
            let entries = runner.reach(&query, None, false).unwrap_or_default().entries;
            let database = &runner.machine.database;
            let modules =
                entries.iter().filter_map(|entry| match database.resolve(entry.0, entry.1) {
                    Definition::Clauses(id)
                        if database
                            .predicate(id)
                            .clauses()
                            .iter()
                            .any(|clause| clause.source.is_some()) =>
                    {
                        Some(database.predicate(id).module)
                    }
                    _ => None,
                });
            for module in modules {
                replayed.used_program = true;
                // The games have predicates of the very names that coursework asks for.
                finding.lacks_program |= finding.has_failed()
                    && database.games.contains(&module)
                    && !runner.setup.opening.games;
            }
        }
        if doubts.contains(&Doubt::Endless) {
            finding.diff += &format!(
                "    note:     it may have more than {MAX_ANSWERS} answers, so only the first ten are checked\n"
            );
        }
        if example.query != "halt." || finding.grade != Grade::NotChecked {
            replayed.checked.push(Checked {
                line: example.line,
                title: format!("?- {}", example.title()),
                finding,
            });
        }
    }

    /// A query that consults files named them as they were on its author's machine. This is the
    /// query for where they are now.
    fn relocated(&self, setup: &Setup, example: &Example) -> Option<String> {
        let mut goals = Vec::new();
        for name in &example.consulted()? {
            let base = name.rsplit(['/', '\\']).next().unwrap_or(name);
            let is_named = |path: &Path| path.file_stem() == Path::new(base).file_stem();
            let mut on_page =
                self.transcript.programs.iter().filter_map(|program| program.name.as_deref());
            if setup.files.is_empty() && on_page.any(|name| is_named(Path::new(name))) {
                continue;
            }
            let find = |name, folder| find_source(&*self.host, name, folder);
            let path = (setup.files.iter().find(|file| is_named(file)).cloned())
                .or_else(|| find(name, self.folder()))
                .or_else(|| find(name, Path::new("")))
                .or_else(|| find(base, self.folder()))?;
            goals.push(format!("consult({})", quoted_atom(Atom::new(&path.to_string_lossy()))));
        }
        Some(if goals.is_empty() { "true".to_owned() } else { goals.join(", ") })
    }
}
