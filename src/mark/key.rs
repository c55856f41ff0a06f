//! A key, with all that was learnt by reading it once.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::syntax::{Operator, Operators, Specifier, Syntax, TextAs};
use crate::term::{Atom, Dialect, Functor};
use crate::transcript::{FileKind, Opening, Reached, Rules, ScriptRoles, Transcript};

/// All that a worker is told about the key.
#[derive(Serialize, Deserialize)]
pub struct Paper {
    /// As the teacher wrote it.
    pub name: String,
    /// Absolute. Unlike a path, an `OsString` is serialized even if it is not Unicode.
    pub folder: OsString,
    pub text: String,
    pub kind: FileKind,
    pub loose: bool,
    pub opening: Opening,
    pub timeout: Duration,
    pub surveyed: Surveyed,
}

/// What running the model has shown.
#[derive(Default, Serialize, Deserialize)]
pub struct Surveyed {
    pub checks: Vec<KeyCheck>,
    pub notations: Vec<Notation>,
    /// The notation that a key's unit tests are read in, if it has some.
    pub tests: Option<usize>,
    /// What a submission is asked to define.
    pub exercises: Vec<PredicateName>,
    /// What the key's own queries add clauses to.
    pub asserted: Vec<PredicateName>,
    /// The names without an extension that a submission's file is likely to have.
    pub file_names: Vec<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum CheckKind {
    /// An index into the transcript's examples.
    Example(usize),
    /// An index into the key's unit tests.
    Test(usize),
}

impl CheckKind {
    /// The line that shows a query or a test of this title in a report.
    pub fn heading(self, title: &str) -> String {
        format!("{} {title}", if matches!(self, CheckKind::Test(_)) { "test" } else { "?-" })
    }
}

/// One query or test of a key.
#[derive(Serialize, Deserialize)]
pub struct KeyCheck {
    pub subject: CheckKind,
    pub line: usize,
    pub title: String,
    /// Otherwise it only sets something up.
    pub earns_marks: bool,
    /// It shows nothing to compare with.
    pub is_bare: bool,
    /// A submission with which it does not succeed is reported.
    pub should_succeed: bool,
    /// What it calls that a submission must define itself.
    pub asked: Vec<PredicateName>,
    /// The model's.
    pub roles: Option<ScriptRoles>,
    /// Indexes into [`Surveyed::notations`], for before it runs and after.
    pub notations: [usize; 2],
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PredicateName {
    module: String,
    name: String,
    arity: usize,
}

impl PredicateName {
    pub fn of((module, functor): Reached) -> PredicateName {
        let [module, name] = [module, functor.name()].map(|atom| atom.text().to_owned());
        PredicateName { module, name, arity: functor.arity() }
    }

    pub fn functor(&self) -> Functor {
        Functor::named(&self.name, self.arity)
    }

    pub fn callee(&self) -> Reached {
        (Atom::new(&self.module), self.functor())
    }
}

/// The operators and the meaning of double quotes that a text is read with.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Notation {
    operators: Vec<(u16, String, String)>,
    double_quotes: String,
}

impl Notation {
    pub fn of(syntax: &Syntax) -> Notation {
        let row = |(name, operator): (Atom, Operator)| {
            (operator.priority, operator.specifier.name().into(), name.text().into())
        };
        Notation {
            operators: syntax.operators.all().into_iter().map(row).collect(),
            double_quotes: syntax.double_quotes.name().into(),
        }
    }

    pub fn syntax(&self, is_iso: bool) -> Syntax {
        let mut syntax = Syntax::new(if is_iso { Dialect::Iso } else { Dialect::Swi });
        syntax.operators = Operators::default();
        for (priority, specifier, name) in &self.operators {
            if let Some(specifier) = Specifier::named(specifier) {
                syntax
                    .operators
                    .define(Atom::new(name), Operator { priority: *priority, specifier });
            }
        }
        syntax.double_quotes = TextAs::named(&self.double_quotes).unwrap_or(syntax.double_quotes);
        syntax
    }
}

pub struct MarkingKey {
    pub paper: Paper,
    pub transcript: Transcript,
}

/// Some checks that are scored and shown together.
pub struct Question {
    pub name: String,
    /// Indexes into [`Surveyed::checks`], and the points of each.
    pub checks: Vec<(usize, f64)>,
    pub needs_all: bool,
    pub is_hidden: bool,
}

impl MarkingKey {
    pub fn new(paper: Paper) -> Result<MarkingKey, String> {
        let transcript = Transcript::find(&paper.text, paper.kind, paper.loose);
        let transcript =
            transcript.map_err(|(line, cause)| format!("{}:{line}: {cause}", paper.name))?;
        Ok(MarkingKey { paper, transcript })
    }

    pub fn checks(&self) -> &[KeyCheck] {
        &self.paper.surveyed.checks
    }

    pub fn rules(&self, check: usize) -> &Rules {
        self.transcript.directions.at(self.checks()[check].line)
    }

    /// The key's name without its folder, which students need not know.
    pub fn file_name(&self) -> String {
        Path::new(&self.paper.name).file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// The real file that the key means by a name.
    pub fn file(&self, name: &str) -> PathBuf {
        Path::new(&self.paper.folder).join(name)
    }

    /// The models and the given files, as the key names them.
    pub fn named_files(&self) -> impl Iterator<Item = &String> {
        self.transcript.directions.all().flat_map(|rules| rules.model.iter().chain(&rules.given))
    }

    /// Whether students may see nothing of a check. One hidden query hides its whole question.
    pub fn is_hidden(&self, check: usize) -> bool {
        let own = self.rules(check);
        let shares = |rules: &Rules| own.question.is_some() && rules.question == own.question;
        own.hidden || self.transcript.directions.all().any(|rules| rules.hidden && shares(rules))
    }

    /// A check with no `--name` is a question by itself, unless `--all` joins it to the next.
    pub fn questions(&self) -> Vec<Question> {
        let marked: Vec<usize> =
            (0..self.checks().len()).filter(|&index| self.checks()[index].earns_marks).collect();
        let groups = marked.chunk_by(|&before, &next| {
            let [before, next] = [before, next].map(|index| self.rules(index));
            before.question == next.question && (next.question.is_some() || before.all && next.all)
        });
        let question = |group: &[usize]| {
            let (first, is_hidden) =
                (&self.checks()[group[0]], group.iter().any(|&index| self.is_hidden(index)));
            let name = match &self.rules(group[0]).question {
                Some((_, name)) => name.clone(),
                None if is_hidden => format!("line {}", first.line),
                None => format!("line {}: {}", first.line, first.title),
            };
            let checks = group.iter().map(|&index| (index, self.rules(index).points())).collect();
            Question {
                name,
                checks,
                needs_all: group.iter().any(|&index| self.rules(index).all),
                is_hidden,
            }
        };
        groups.map(question).collect()
    }
}
