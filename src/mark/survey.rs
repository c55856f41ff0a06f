//! Reads a key once, before any submission: with its model, or else with an empty program.

use super::choosing::{loaded_by, stem};
use super::class::files_near;
use super::key::{CheckKind, KeyCheck, MarkingKey, Notation, PredicateName, Surveyed};
use super::sitting::Sitting;
use crate::machine::database::{Definition, is_protected};
use crate::syntax::indicator;
use crate::term::{Functor, atoms};
use crate::transcript::{Doubt, Grade, Reach, Reached, Rules};

/// Fills in the key's [`Surveyed`], and returns what the teacher should be told about it. The error
/// says why the key cannot be used.
pub fn survey(key: &mut MarkingKey) -> Result<Vec<String>, String> {
    if let Some(name) = key.named_files().find(|name| !key.file(name).is_file()) {
        return Err(format!(
            "{} names {name}, but there is no such file in its folder",
            key.paper.name
        ));
    }
    // A recording names its program on the `% replay:` line, if nowhere else.
    let mut recorded = std::mem::take(&mut key.paper.opening.consult);
    if key.transcript.directions.all().any(|rules| !rules.model.is_empty())
        || !recorded.iter().all(|name| key.file(name).is_file())
    {
        recorded.clear();
    }
    key.paper.surveyed.tests = key.paper.kind.has_tests(&key.paper.text).then_some(0);
    let attempt = |model: &[String]| {
        let run = |doubts| {
            Survey {
                key,
                model,
                doubts,
                found: Surveyed::default(),
                readings: Vec::new(),
                warnings: Vec::new(),
            }
            .run()
        };
        run(&[]).or_else(|error| run(&[Doubt::EmptyLine]).map_err(|_| error))
    };
    let (surveyed, warnings) = match attempt(&recorded) {
        Err(_) if !recorded.is_empty() => {
            let (surveyed, mut warnings) = attempt(&[])?;
            warnings.push(format!(
                "{} does not pass the key, so it is not taken as its model",
                recorded.join(" with ")
            ));
            (surveyed, warnings)
        }
        result => result?,
    };
    key.paper.surveyed = surveyed;
    Ok(warnings)
}

/// What one check showed, which is weighed once the whole key is known.
struct Observation {
    has_model: bool,
    is_bare: bool,
    has_passed: bool,
    /// `None` if only a program's operators can read it.
    reach: Option<Reach>,
    /// Of its entries, those that the model defines, and those that the library has and a program may replace.
    own: Vec<Reached>,
    library: Vec<Reached>,
    /// Its other entries that only a program can define.
    unknown: Vec<Reached>,
    /// It calls something that only a program can define.
    needs_program: bool,
}

struct Survey<'a> {
    key: &'a MarkingKey,
    /// For the questions that name none.
    model: &'a [String],
    doubts: &'a [Doubt],
    found: Surveyed,
    readings: Vec<Observation>,
    warnings: Vec<String>,
}

impl<'a> Survey<'a> {
    fn run(mut self) -> Result<(Surveyed, Vec<String>), String> {
        let (key, directions) = (self.key, &self.key.transcript.directions);
        let examples = key.transcript.examples.iter().enumerate();
        let mut subjects: Vec<_> = examples
            .map(|(index, example)| (CheckKind::Example(index), example.line, example.title()))
            .collect();
        let consulted =
            key.transcript.examples.iter().filter_map(|example| example.consulted()).flatten();
        self.found.file_names = consulted.map(|name| stem(&name)).collect();
        if key.paper.surveyed.tests.is_some() {
            // The comments of a file of tests are about the tests.
            let tests = self.start(&directions.defaults)?.tests.into_iter().enumerate();
            subjects = tests
                .map(|(index, test)| {
                    (CheckKind::Test(index), test.line, format!("{}:{}", test.unit, test.name))
                })
                .collect();
            self.found.file_names = loaded_by(&key.paper.text)
                .iter()
                .chain([&key.file_name()])
                .map(|name| stem(name))
                .collect();
        }
        let mut failures = String::new();
        for question in subjects
            .chunk_by(|before, next| directions.at(next.1).continues(directions.at(before.1)))
        {
            let mut sitting = self.start(directions.at(question[0].1))?;
            for (subject, line, title) in question {
                failures.extend(self.read(&mut sitting, *subject, *line, title));
            }
            self.check_forbidden(&sitting, question.iter().map(|subject| subject.1));
        }
        if !failures.is_empty() {
            return Err(format!(
                "the model does not get full marks, so nothing was marked\n{}",
                failures.trim_end()
            ));
        }
        self.weigh();
        Ok((self.found, self.warnings))
    }

    fn warn(&mut self, line: usize, text: &str) {
        self.warnings.push(format!("{}:{line}: {text}", self.key.paper.name));
    }

    fn notation(&mut self, sitting: &Sitting) -> usize {
        let (notation, known) =
            (Notation::of(&sitting.runner.machine.world.syntax), &mut self.found.notations);
        known.iter().position(|other| *other == notation).unwrap_or_else(|| {
            known.push(notation);
            known.len() - 1
        })
    }

    fn start(&mut self, rules: &Rules) -> Result<Sitting<'a>, String> {
        let model = if rules.model.is_empty() { self.model } else { &rules.model };
        self.found.file_names.extend(model.iter().map(|name| stem(name)));
        let (files, chosen) =
            files_near(&model.iter().map(|name| self.key.file(name)).collect::<Vec<_>>());
        let (host, setup) = Sitting::prepare(self.key, rules, &files, &chosen);
        let mut sitting = Sitting::start(self.key, host, setup);
        let has_tests = self.key.paper.surveyed.tests.is_some();
        if has_tests {
            self.found.tests = Some(self.notation(&sitting));
            sitting.load_tests(None);
        }
        let has_errors = crate::diagnostics::load_errors(&mut sitting.runner.machine) > 0;
        // With no model, the key's goals have nothing to call yet.
        if has_errors || !sitting.runner.is_loaded && !model.is_empty() {
            let what = if model.is_empty() { "the key's own code" } else { "the model" };
            return Err(format!(
                "{what} does not load, so nothing was marked\n{}",
                sitting.runner.messages().trim_end()
            ));
        }
        Ok(sitting)
    }

    /// Runs one check, and returns the model's failure if there is one.
    fn read(
        &mut self,
        sitting: &mut Sitting,
        subject: CheckKind,
        line: usize,
        title: &str,
    ) -> Option<String> {
        let has_model = !sitting.runner.setup.files.is_empty();
        let before = self.notation(sitting);
        let reach = sitting.reach(subject, None, true);
        let finding = sitting.run(subject, line, None, self.doubts);
        let (is_bare, is_skipped) = match subject {
            CheckKind::Example(index) => {
                let example = &self.key.transcript.examples[index];
                let script = &example.script;
                let is_prose = script.in_comment
                    && script.last_reply.is_none()
                    && (!has_model || finding.grade == Grade::NotChecked);
                if !has_model
                    && script.last_reply.is_some()
                    && (script.text.contains("|...") || script.text.contains("(..."))
                {
                    self.warn(line, "what `...` stands for is not checked: write the answer in full, or name a model with `% mark: --model FILE`");
                }
                let comment = script
                    .rows
                    .iter()
                    .zip(script.as_key(None).rows)
                    .find(|(row, as_key)| !row.kind.is_checked() && as_key.kind.is_checked());
                if let Some((row, _)) = comment.filter(|_| !has_model) {
                    self.warn(row.number, "this line stands between a query and its answer, so a submission must print it");
                }
                (
                    script.is_bare() || is_prose,
                    example.consulted().is_some() || example.query == "halt.",
                )
            }
            CheckKind::Test(_) if finding.grade == Grade::NotChecked => {
                self.warn(line, &format!("this test earns no mark, since {}", finding.reason));
                (true, true)
            }
            CheckKind::Test(_) => (false, false),
        };
        self.found.asserted.extend(
            reach
                .iter()
                .flat_map(|reach| &reach.asserted)
                .map(|&functor| PredicateName::of((atoms::USER, functor))),
        );
        let (database, asserted) = (&sitting.runner.machine.database, &self.found.asserted);
        let entries = || reach.iter().flat_map(|reach| &reach.entries).copied();
        let is_library = |&(module, functor): &Reached| {
            matches!(
                database.resolve(module, functor),
                Definition::Library(_) | Definition::Builtin(_)
            ) && !is_protected(functor)
                && !Reach::is_effect(functor)
        };
        let possible = reach
            .iter()
            .flat_map(|reach| &reach.possible_entries)
            .any(|&callee| sitting.owns(callee, asserted));
        let is_open = |(module, functor): Reached| match database.resolve(module, functor) {
            Definition::None => true,
            Definition::Clauses(_) => finding.grade != Grade::Passed,
            _ => false,
        };
        let own: Vec<Reached> =
            entries().filter(|&callee| has_model && sitting.owns(callee, asserted)).collect();
        let needs_program = match has_model {
            true => possible || !own.is_empty(),
            false => {
                entries().any(is_open)
                    || finding.has_failed() && !entries().any(|callee| is_library(&callee))
            }
        };
        let library = entries().filter(is_library).collect();
        let unknown = entries().filter(|&callee| !has_model && is_open(callee)).collect();
        self.readings.push(Observation {
            has_model,
            is_bare,
            has_passed: finding.grade == Grade::Passed,
            own,
            library,
            unknown,
            needs_program,
            reach,
        });
        let failure = (has_model && finding.has_failed())
            .then(|| finding.describe(&self.key.paper.name, &subject.heading(title)));
        let notations = [before, self.notation(sitting)];
        self.found.checks.push(KeyCheck {
            subject,
            line,
            title: title.to_owned(),
            earns_marks: !is_skipped && self.key.transcript.directions.at(line).points() > 0.0,
            is_bare,
            should_succeed: !is_skipped && (finding.has_succeeded || !has_model),
            asked: Vec::new(),
            roles: has_model.then_some(finding.roles),
            notations,
        });
        if has_model {
            let defined =
                database.user_predicates().into_iter().map(|id| database.predicate(id).functor);
            let replaced = defined
                .filter(|&functor| database.export(functor).is_some())
                .map(|functor| (atoms::USER, functor));
            let replaced: Vec<Reached> =
                replaced.filter(|&callee| sitting.owns(callee, &[])).collect();
            self.add_exercises(&replaced);
        }
        failure
    }

    fn add_exercises(&mut self, callees: &[Reached]) {
        for name in callees.iter().map(|&callee| PredicateName::of(callee)) {
            if !self.found.exercises.contains(&name) {
                self.found.exercises.push(name);
            }
        }
    }

    /// A slip in a forbidden name would forbid nothing.
    fn check_forbidden(&mut self, sitting: &Sitting, lines: impl Iterator<Item = usize>) {
        const MOST_ARGUMENTS: usize = 9;
        let database = &sitting.runner.machine.database;
        for (name, arity) in
            lines.flat_map(|line| &self.key.transcript.directions.at(line).forbidden)
        {
            let exists = |functor| {
                is_protected(functor) || database.resolve(atoms::USER, functor) != Definition::None
            };
            let shown = arity.map_or(name.clone(), |arity| format!("{name}/{arity}"));
            let warning =
                format!("{} forbids {shown}, but there is no such predicate", self.key.paper.name);
            let mut arities =
                (0..=MOST_ARGUMENTS).filter(|&count| arity.is_none_or(|arity| arity == count));
            if !arities.any(|count| exists(Functor::named(name, count)))
                && !self.warnings.contains(&warning)
            {
                self.warnings.push(warning);
            }
        }
    }

    /// Settles which checks earn marks, and what each asks a submission to define.
    fn weigh(&mut self) {
        let mut readings = std::mem::take(&mut self.readings);
        // With no model, a library predicate is an exercise if some query calls nothing else, aside
        // from those that the key checks other answers with.
        let beside = readings.iter().filter(|reading| reading.needs_program);
        let checkers: Vec<Reached> = beside.flat_map(|reading| reading.library.clone()).collect();
        let is_checker = |callee: &Reached| checkers.iter().any(|checker| checker.1 == callee.1);
        for reading in readings.iter_mut().filter(|reading| !reading.library.iter().all(is_checker))
        {
            reading.library.retain(|callee| !is_checker(callee));
        }
        let is_about_library = |reading: &&Observation| {
            !reading.has_model && !reading.needs_program && !reading.is_bare
        };
        let alone = readings
            .iter()
            .filter(is_about_library)
            .filter(|reading| reading.library.windows(2).all(|pair| pair[0] == pair[1]));
        let alone: Vec<Reached> =
            alone.flat_map(|reading| reading.library.first().copied()).collect();
        for (index, reading) in readings.iter().enumerate() {
            let KeyCheck { line, earns_marks, .. } = self.found.checks[index];
            let mut asked = reading.own.clone();
            asked.extend(
                reading
                    .library
                    .iter()
                    .filter(|callee| !reading.has_model && alone.contains(callee)),
            );
            let sets_up = reading.reach.as_ref().is_some_and(Reach::has_effects);
            let is_unclear = is_about_library(&reading)
                && asked.is_empty()
                && !reading.library.is_empty()
                && !sets_up;
            let tests_program = reading.needs_program || !asked.is_empty() || is_unclear;
            if earns_marks && is_unclear {
                let names: Vec<String> =
                    reading.library.iter().map(|callee| indicator(callee.1)).collect();
                self.warn(
                    line,
                    &format!(
                        "any of {} may be the exercise: name a model with `% mark: --model FILE`",
                        names.join(", ")
                    ),
                );
                self.add_exercises(&reading.library);
            } else if earns_marks && reading.is_bare && !sets_up {
                self.warn(line, "this query shows no answer, so it earns no mark: write its answer, or put `% mark: --points 0` before it");
            } else if earns_marks && !tests_program && !sets_up && reading.has_passed {
                self.warn(
                    line,
                    "this earns no mark, since it calls nothing that a submission defines",
                );
            }
            self.add_exercises(&asked);
            self.add_exercises(&reading.unknown);
            let check = &mut self.found.checks[index];
            check.earns_marks &= tests_program && !reading.is_bare;
            check.asked = asked.into_iter().map(PredicateName::of).collect();
        }
        let given: Vec<String> = self
            .key
            .transcript
            .directions
            .all()
            .flat_map(|rules| &rules.given)
            .map(|name| stem(name))
            .collect();
        self.found.file_names.retain(|name| !given.contains(name));
    }
}
