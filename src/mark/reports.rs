//! The marks as a table, as CSV and as JUnit XML. Nothing in a submission can be more than text in them.

use std::fmt::Write;
use std::io;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Key, Sheet};
use crate::diagnostics::printable;
use crate::transcript::outcome::{Outcome, Verdict};

const MAX_MESSAGE_LINES: usize = 20;

/// Its letter in the table, and its word in CSV.
fn mark(outcome: &Outcome) -> (char, &'static str) {
    match outcome.verdict {
        Verdict::Passed => ('.', "pass"),
        Verdict::TimedOut => ('T', "timeout"),
        Verdict::Failed | Verdict::NotChecked => ('F', "fail"),
    }
}

/// Nor does a report hold a tab, or the two characters that XML forbids.
fn as_text(text: &str) -> String {
    printable(text).replace('\t', " ").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn one_line(text: &str) -> String {
    as_text(text).replace('\n', "\\n")
}

/// The table, then what differed for each submission.
pub fn table(key: &Key, sheets: &[Sheet]) -> String {
    let names: Vec<String> = sheets.iter().map(|sheet| one_line(&sheet.name)).collect();
    let width = names.iter().map(|name| name.chars().count()).fold("submission".len(), usize::max);
    let mut text = format!("{:width$}   passed  queries (F failed, T timed out)\n", "submission");
    for (sheet, name) in sheets.iter().zip(&names) {
        let score = format!("{}/{}", sheet.passed(), sheet.outcomes.len());
        let letters: String = sheet.outcomes.iter().map(|outcome| mark(outcome).0).collect();
        _ = writeln!(text, "{name:width$}  {score:>7}  {letters}");
    }
    for (sheet, name) in sheets.iter().zip(&names) {
        if sheet.is_perfect() && !sheet.messages.lines().any(|line| line.starts_with("error")) {
            continue;
        }
        _ = writeln!(text, "\n== {name}");
        let mut details: String =
            sheet.messages.lines().take(MAX_MESSAGE_LINES).flat_map(|line| [line, "\n"]).collect();
        for (example, outcome) in key.questions().zip(&sheet.outcomes) {
            if outcome.verdict != Verdict::Passed {
                details += &outcome.describe(&key.name, &example.title());
            }
        }
        // Indented, so that a message cannot pose as a row of the table.
        text.extend(
            as_text(&details).lines().map(|line| format!("  {line}").trim_end().to_owned() + "\n"),
        );
    }
    text
}

pub fn csv(key: &Key, sheets: &[Sheet]) -> io::Result<Vec<u8>> {
    // A spreadsheet would run a cell that starts like a formula.
    let cell = |text: &str| {
        let text = one_line(text);
        if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    let queries = key.questions().map(|example| cell(&example.title()));
    writer.write_record(
        ["submission", "passed", "total"].map(String::from).into_iter().chain(queries),
    )?;
    for sheet in sheets {
        let totals =
            [cell(&sheet.name), sheet.passed().to_string(), sheet.outcomes.len().to_string()];
        let marks = sheet.outcomes.iter().map(|outcome| mark(outcome).1.to_owned());
        writer.write_record(totals.into_iter().chain(marks))?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}

pub fn junit(key: &Key, sheets: &[Sheet]) -> io::Result<Vec<u8>> {
    let mut report = Report::new(one_line(&key.name));
    for sheet in sheets {
        let mut suite = TestSuite::new(one_line(&sheet.name));
        for (example, outcome) in key.questions().zip(&sheet.outcomes) {
            let mut status = TestCaseStatus::success();
            if outcome.verdict != Verdict::Passed {
                status = TestCaseStatus::non_success(NonSuccessKind::Failure);
                status.set_type(mark(outcome).1).set_message(one_line(&outcome.reason));
                status.set_description(as_text(&outcome.describe(&key.name, &example.title())));
            }
            let mut case = TestCase::new(
                one_line(&format!("line {}: {}", example.line, example.title())),
                status,
            );
            case.set_classname(one_line(&sheet.name));
            suite.add_test_case(case);
        }
        if !sheet.messages.is_empty() {
            suite.set_system_err(as_text(&sheet.messages));
        }
        report.add_test_suite(suite);
    }
    report.to_string().map(String::into_bytes).map_err(io::Error::other)
}
