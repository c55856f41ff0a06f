//! The marks as a table, as feedback, and for other programs. Nothing in a submission can be more
//! than text in them.

use std::fmt::Write;
use std::io;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use serde::Serialize;

use super::key::{KeyCheck, Question};
use super::{MarkingKey, Sheet};
use crate::diagnostics::printable;
use crate::transcript::{Finding, Grade};

/// How each report starts, by which an earlier one is known.
pub const CSV_OPENING: &str = "submission,passed,";
pub const JUNIT_OPENING: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites";
pub const FEEDBACK_OPENING: &str = "Feedback for ";
pub const GRADESCOPE_OPENING: &str = "{\n  \"score\":";

const MAX_MESSAGE_LINES: usize = 20;

/// Its letter in the table, and its word in CSV.
fn mark(finding: &Finding) -> (char, &'static str) {
    match finding.grade {
        Grade::Passed => ('.', "pass"),
        Grade::TimedOut => ('T', "timeout"),
        Grade::Failed | Grade::NotChecked => ('F', "fail"),
    }
}

/// Nor does a report hold a tab, or the two characters that XML forbids.
fn as_text(text: &str) -> String {
    printable(text).replace('\t', " ").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn one_line(text: &str) -> String {
    as_text(text).replace('\n', "\\n")
}

/// Indented, so that a message cannot pose as a line of the report.
fn indented(text: &str) -> String {
    as_text(text).lines().map(|line| format!("  {line}").trim_end().to_owned() + "\n").collect()
}

/// A sum of points, without the dust that binary fractions leave.
fn total(points: impl Iterator<Item = f64>) -> f64 {
    (points.fold(0.0, |sum, next| sum + next) * 1e6).round() / 1e6
}

impl Question {
    fn is_passed(&self, sheet: &Sheet) -> bool {
        self.checks.iter().all(|check| sheet.findings[check.0].grade == Grade::Passed)
    }

    fn max_score(&self) -> f64 {
        total(self.checks.iter().map(|check| check.1))
    }

    fn score(&self, sheet: &Sheet) -> f64 {
        let passed =
            self.checks.iter().filter(|check| sheet.findings[check.0].grade == Grade::Passed);
        if self.needs_all && !self.is_passed(sheet) {
            0.0
        } else {
            total(passed.map(|check| check.1))
        }
    }
}

impl Sheet {
    /// What loading reported, once however often the program was loaded.
    fn messages(&self, for_student: bool) -> String {
        let mut texts: Vec<&str> = self
            .messages
            .iter()
            .filter(|(_, is_hidden)| !(for_student && *is_hidden))
            .map(|message| message.0.as_str())
            .collect();
        texts.dedup();
        texts.concat().lines().take(MAX_MESSAGE_LINES).flat_map(|line| [line, "\n"]).collect()
    }
}

/// The marks of a class.
pub struct ClassMarks<'a> {
    key: &'a MarkingKey,
    questions: Vec<Question>,
    sheets: &'a [Sheet],
}

impl<'a> ClassMarks<'a> {
    pub fn new(key: &'a MarkingKey, sheets: &'a [Sheet]) -> ClassMarks<'a> {
        ClassMarks { key, questions: key.questions(), sheets }
    }

    pub fn are_all_full(&self) -> bool {
        !self.questions.is_empty() && self.sheets.iter().all(|sheet| self.is_perfect(sheet))
    }

    fn is_perfect(&self, sheet: &Sheet) -> bool {
        self.questions.iter().all(|question| question.is_passed(sheet))
    }

    fn indexes(&self) -> impl Iterator<Item = usize> {
        self.questions.iter().flat_map(|question| &question.checks).map(|check| check.0)
    }

    /// The checks that earn marks, and what came of each.
    fn marked<'s>(&'s self, sheet: &'s Sheet) -> impl Iterator<Item = (&'s KeyCheck, &'s Finding)> {
        self.indexes().map(|index| (&self.key.checks()[index], &sheet.findings[index]))
    }

    fn passed(&self, sheet: &Sheet) -> usize {
        self.marked(sheet).filter(|(_, finding)| finding.grade == Grade::Passed).count()
    }

    fn scores(&self, sheet: &Sheet) -> [f64; 2] {
        let questions = || self.questions.iter();
        [
            total(questions().map(|question| question.score(sheet))),
            total(questions().map(Question::max_score)),
        ]
    }

    /// What went wrong in some checks, with the key called `name`.
    fn failures(&self, sheet: &Sheet, indexes: impl Iterator<Item = usize>, name: &str) -> String {
        let checks = indexes.map(|index| (&self.key.checks()[index], &sheet.findings[index]));
        let failed = checks.filter(|(check, finding)| {
            finding.has_failed() || check.earns_marks && finding.grade != Grade::Passed
        });
        failed
            .map(|(check, finding)| finding.describe(name, &check.subject.heading(&check.title)))
            .collect()
    }

    /// The table, then what differed for each submission.
    pub fn table(&self) -> String {
        let names: Vec<String> = self.sheets.iter().map(|sheet| one_line(&sheet.name)).collect();
        let width =
            names.iter().map(|name| name.chars().count()).fold("submission".len(), usize::max);
        let is_weighted = self.questions.iter().any(|question| {
            question.needs_all || question.checks.iter().any(|check| check.1 != 1.0)
        });
        let column = |text: &str| if is_weighted { format!("{text:>11}") } else { String::new() };
        let mut text = format!(
            "{:width$}{}   passed  queries (F failed, T timed out)\n",
            "submission",
            column("score")
        );
        for (sheet, name) in self.sheets.iter().zip(&names) {
            let [score, most] = self.scores(sheet);
            let passed = format!("{}/{}", self.passed(sheet), self.indexes().count());
            let letters: String = self.marked(sheet).map(|(_, finding)| mark(finding).0).collect();
            _ = writeln!(
                text,
                "{name:width$}{}  {passed:>7}  {letters}",
                column(&format!("{score}/{most}"))
            );
        }
        text += "\npass rate  question\n";
        for question in &self.questions {
            let passed = self.sheets.iter().filter(|sheet| question.is_passed(sheet)).count();
            _ = writeln!(
                text,
                "{:>8}%  {}",
                100 * passed / self.sheets.len().max(1),
                one_line(&question.name)
            );
        }
        let mut heading = "\nThese need a person's eye:\n";
        for (sheet, name) in
            self.sheets.iter().zip(&names).filter(|(sheet, _)| !sheet.problems.is_empty())
        {
            _ = writeln!(
                text,
                "{}  {name}: {}",
                std::mem::take(&mut heading),
                one_line(&sheet.problems.join("; "))
            );
        }
        for (sheet, name) in self.sheets.iter().zip(&names) {
            if !self.is_perfect(sheet) || !sheet.problems.is_empty() {
                let failures = self.failures(sheet, 0..sheet.findings.len(), &self.key.paper.name);
                _ = write!(text, "\n== {name}\n{}", indented(&(sheet.messages(false) + &failures)));
            }
        }
        text
    }

    pub fn csv(&self) -> io::Result<Vec<u8>> {
        // A spreadsheet would run a cell that starts like a formula.
        let cell = |text: &str| {
            if text.trim_start().starts_with(['=', '+', '-', '@']) {
                format!("'{text}")
            } else {
                text.to_owned()
            }
        };
        // One that splits at semicolons heeds only the quotes of the first cell, so in later ones each piece is guarded.
        let later = |text: &str| one_line(text).split(';').map(cell).collect::<Vec<_>>().join(";");
        // Excel takes a file for UTF-8 only after a byte-order mark. Calling `;` the comment mark has it quoted.
        let mut writer = csv::WriterBuilder::new()
            .comment(Some(b';'))
            .from_writer("\u{feff}".as_bytes().to_vec());
        let titles = self.indexes().map(|index| later(&self.key.checks()[index].title));
        let [first, last] =
            [&["submission", "passed", "total"][..], &["id", "score", "max_score", "problem"]]
                .map(|names| names.iter().map(|&name| name.to_owned()));
        writer.write_record(first.chain(titles).chain(last))?;
        for sheet in self.sheets {
            let first = [
                cell(&one_line(&sheet.name)),
                self.passed(sheet).to_string(),
                self.indexes().count().to_string(),
            ];
            let marks = self.marked(sheet).map(|(_, finding)| mark(finding).1.to_owned());
            let [score, most] = self.scores(sheet).map(|score| score.to_string());
            writer.write_record(first.into_iter().chain(marks).chain([
                later(&sheet.id),
                score,
                most,
                later(&sheet.problems.join("; ")),
            ]))?;
        }
        writer.into_inner().map_err(|error| error.into_error())
    }

    pub fn junit(&self) -> io::Result<Vec<u8>> {
        let mut report = Report::new(one_line(&self.key.paper.name));
        for sheet in self.sheets {
            let mut suite = TestSuite::new(one_line(&sheet.name));
            for (check, finding) in self.marked(sheet) {
                let mut status = TestCaseStatus::success();
                if finding.grade != Grade::Passed {
                    status = TestCaseStatus::non_success(NonSuccessKind::Failure);
                    status.set_type(mark(finding).1).set_message(one_line(&finding.reason));
                    status.set_description(as_text(
                        &finding
                            .describe(&self.key.paper.name, &check.subject.heading(&check.title)),
                    ));
                }
                let mut case = TestCase::new(
                    one_line(&format!("line {}: {}", check.line, check.title)),
                    status,
                );
                // Jenkins shows only what follows the last full stop, as it would of a Java class.
                case.set_classname(one_line(&student(sheet)).replace('.', "_"));
                suite.add_test_case(case);
            }
            let notes =
                sheet.problems.iter().map(|problem| format!("{problem}\n")).collect::<String>()
                    + &sheet.messages(false);
            if !notes.is_empty() {
                suite.set_system_err(as_text(&notes));
            }
            report.add_test_suite(suite);
        }
        report.to_string().map(String::into_bytes).map_err(io::Error::other)
    }

    /// What a student may see of one question.
    fn explanation(&self, question: &Question, sheet: &Sheet) -> String {
        let shown = question.checks.iter().map(|check| check.0).filter(|_| !question.is_hidden);
        as_text(&self.failures(sheet, shown, &self.key.file_name()))
    }

    pub fn feedback(&self, sheet: &Sheet) -> String {
        let [score, most] = self.scores(sheet);
        let mut text =
            format!("{FEEDBACK_OPENING}{}\nScore: {score}/{most}\n", one_line(&sheet.name));
        let messages = sheet.messages(true);
        if !messages.is_empty() {
            _ = write!(text, "\nWhile loading:\n{}", indented(&messages));
        }
        for question in &self.questions {
            let rule = if question.needs_all && !question.is_passed(sheet) {
                " (every query must pass)"
            } else {
                ""
            };
            _ = writeln!(
                text,
                "\n{}/{}  {}{rule}",
                question.score(sheet),
                question.max_score(),
                one_line(&question.name)
            );
            text += &indented(&self.explanation(question, sheet));
        }
        text
    }

    /// Gradescope's `results.json`, for the first submission.
    pub fn gradescope(&self) -> io::Result<Vec<u8>> {
        #[derive(Serialize)]
        struct Results {
            score: f64,
            output: String,
            tests: Vec<Scored>,
        }
        #[derive(Serialize)]
        struct Scored {
            name: String,
            score: f64,
            max_score: f64,
            status: &'static str,
            output: String,
            visibility: &'static str,
        }
        let sheet = self.sheets.first().ok_or(io::ErrorKind::InvalidInput)?;
        let scored = |question: &Question| Scored {
            name: one_line(&question.name),
            score: question.score(sheet),
            max_score: question.max_score(),
            status: if question.is_passed(sheet) { "passed" } else { "failed" },
            output: self.explanation(question, sheet),
            visibility: "visible",
        };
        let tests = self.questions.iter().map(scored).collect();
        let results =
            Results { score: self.scores(sheet)[0], output: as_text(&sheet.messages(true)), tests };
        Ok(serde_json::to_vec_pretty(&results)?)
    }
}

/// A submission's name without the extension of a program or a zip, and with the student's number.
fn student(sheet: &Sheet) -> String {
    named(&sheet.name, &sheet.id)
}

fn named(name: &str, id: &str) -> String {
    let is_file = |(_, extension): &(&str, &str)| {
        super::choosing::is_program(name) || extension.eq_ignore_ascii_case("zip")
    };
    let name = name.rsplit_once('.').filter(is_file).map_or(name, |(stem, _)| stem);
    if id.is_empty() { name.to_owned() } else { format!("{name}_{id}") }
}

/// The name of each submission's file of feedback. No two are alike, even where case does not count.
pub fn feedback_names(submissions: &[super::Submission]) -> Vec<String> {
    const MAX_BYTES: usize = 200;
    let paths: Vec<String> =
        submissions.iter().map(|submission| named(&submission.name, &submission.id)).collect();
    let paths: Vec<Vec<&str>> = paths
        .iter()
        .map(|path| path.split(['/', '\\']).filter(|part| !part.is_empty()).collect())
        .collect();
    let is_shared = |&depth: &usize| {
        paths.iter().all(|parts| parts.len() > depth + 1 && parts[depth] == paths[0][depth])
    };
    let shared = (0..paths.first().map_or(0, Vec::len)).take_while(is_shared).count();
    let mut taken = rustc_hash::FxHashSet::default();
    let name = |parts: &Vec<&str>| {
        let is_unsafe = |next: char| next.is_control() || "<>:\"|?*".contains(next);
        let name = parts[shared..].join("_").replace(is_unsafe, "_");
        let name = name[..name.floor_char_boundary(MAX_BYTES)]
            .trim_start_matches(['.', '_', '-'])
            .to_owned();
        let name = if name.is_empty() { "submission".to_owned() } else { name };
        let mut numbered = (1..).map(|number| {
            if number == 1 { format!("{name}.txt") } else { format!("{name} ({number}).txt") }
        });
        numbered.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
    };
    paths.iter().map(name).collect()
}
