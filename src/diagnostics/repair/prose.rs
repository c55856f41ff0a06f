//! Lines that were never meant as Prolog: other languages' comments, and plain words.

use super::{Broken, Mistake, first_error};
use crate::diagnostics::Diagnostic;
use crate::source::{Place, brief, line_around};
use crate::syntax::{Problem, Span, TokenKind, is_alphanumeric};

const FOREIGN_COMMENTS: [&str; 4] = ["//", "#", "--", ";;"];
const TURBO_SECTIONS: [&str; 5] = ["domains", "predicates", "clauses", "database", "goal"];

pub(super) fn find(broken: &Broken) -> Option<Mistake> {
    if broken.is_query() {
        return None;
    }
    foreign_comment(broken)
        .or_else(|| label(broken))
        .or_else(|| block(broken))
        .or_else(|| turbo_section(broken))
        .or_else(|| reversed_comment(broken))
        .or_else(|| words(broken))
}

fn foreign_comment(broken: &Broken) -> Option<Mistake> {
    let first = broken.line_start(broken.at.saturating_sub(1));
    let (index, marker) = (first..=broken.at).find_map(|index| {
        let word = broken.word(index);
        let marker = FOREIGN_COMMENTS.into_iter().find(|marker| match *marker {
            "//" | "#" => {
                word.starts_with(marker) && word.chars().all(|mark| marker.contains(mark))
            }
            _ => {
                index == 0 && broken.text[broken.span(0).start..].starts_with(&format!("{marker} "))
            }
        })?;
        let is_between_goals =
            matches!(broken.word_before(index), "" | "," | ":-" | ";" | "->" | "-->");
        (is_between_goals || broken.starts_line(index)).then_some((index, marker))
    })?;
    let start = broken.span(index).start;
    let span = Span { start, end: start + marker.len() };
    let repair =
        broken.replace(span, "%", format!("`{marker}` does not start a comment in Prolog"));
    if index > 0 {
        return Some(match broken.attempt(&repair) {
            Ok(resume) => Mistake { diagnostic: broken.with_edit(repair), resume },
            Err(_) => broken.unrepaired(repair.diagnostic),
        });
    }
    let resume = skip_lines(broken.text, start, |line| line.starts_with(marker));
    let starts = broken.text[start..resume].match_indices('\n').map(|found| start + found.0 + 1);
    let marks = starts.filter_map(|line| {
        Some(
            line + broken.text[line..line_around(broken.text, line).end]
                .find(marker)
                .filter(|_| line < resume)?,
        )
    });
    let edit = |found: Diagnostic, start| {
        found.edit(Place::new(broken.file, Span { start, end: start + marker.len() }), "%")
    };
    Some(Mistake { diagnostic: marks.fold(broken.with_edit(repair), edit), resume })
}

/// As in `a) parent(ann, bob).`
fn label(broken: &Broken) -> Option<Mistake> {
    let span = broken.span(0).to(broken.span(1));
    let is_label = broken.at == 1 && broken.word(1) == ")" && broken.word(0).len() <= 2;
    let diagnostic =
        broken.error("this label is not Prolog", span, "remove it, or put it in a comment");
    (is_label && broken.opens_arguments(3)).then_some(Mistake { diagnostic, resume: span.end })
}

/// As in `go(X) { ... }`.
fn block(broken: &Broken) -> Option<Mistake> {
    let span = broken.span(broken.at);
    if broken.word(broken.at) != "{" || broken.word_before(broken.at) != ")" || broken.is_in_body()
    {
        return None;
    }
    let diagnostic = broken
        .error("the body of a rule does not go in braces", span, "write `:-` here")
        .help("a rule is `head :- goal, goal.`");
    let resume = span.end + broken.text[span.end..].find('}').map_or(0, |found| found + 1);
    let resume = resume + usize::from(broken.text[resume..].starts_with('.'));
    Some(Mistake { diagnostic, resume })
}

/// The end of the line at `offset`, and of those after it that are blank or pass the test.
fn skip_lines(text: &str, offset: usize, test: impl Fn(&str) -> bool) -> usize {
    let end = line_around(text, offset).end;
    let lines = text[end..].split_inclusive('\n');
    let skipped = lines.take_while(|line| line.trim().is_empty() || test(line.trim()));
    end + skipped.map(str::len).sum::<usize>()
}

/// Whether a line starts as a clause does, or is a real comment.
fn looks_like_code(line: &str) -> bool {
    let rest = line.trim_start_matches(is_alphanumeric);
    let has_name = rest.len() < line.len() && line.starts_with(char::is_alphabetic);
    let code = line.split('%').next().unwrap_or_default().trim_end();
    let ends_as_code = [").", "),", "].", ":-"].iter().any(|end| code.ends_with(end));
    ["%", "/*", ":-", "?-"].iter().any(|start| line.starts_with(start))
        || line.contains(":-")
        || line.contains("-->")
        || has_name && rest.starts_with('(')
        || has_name && code.ends_with(").") && !code.contains('(')
        || has_name && rest == "." && line.starts_with(char::is_lowercase)
        || ends_as_code
            && code.split('(').next().is_some_and(|head| head.split_whitespace().count() <= 2)
}

/// From the start of the clause to the end of that line, without the blanks there.
fn first_line(broken: &Broken) -> Span {
    let start = broken.span(0).start;
    let line = &broken.text[start..line_around(broken.text, start).end];
    Span { start, end: start + line.trim_end().len() }
}

fn turbo_section(broken: &Broken) -> Option<Mistake> {
    let (text, line) = (broken.text, first_line(broken));
    let name = line.of(text);
    if !TURBO_SECTIONS.contains(&name.to_lowercase().as_str())
        || broken.problem == Problem::MissingFullStop
    {
        return None;
    }
    let title = format!("`{name}` starts a section in Turbo Prolog, which is another language");
    let help = "keep only the clauses: standard Prolog has no sections and declares no types";
    let clauses = text[line.start..].to_ascii_lowercase().find("clauses").unwrap_or(0);
    let resume = line_around(text, line.start + clauses).end;
    Some(Mistake { diagnostic: broken.error(title, line, "").help(help), resume })
}

/// As in `*/ a comment /*`.
fn reversed_comment(broken: &Broken) -> Option<Mistake> {
    let start = broken.span(0).start;
    let (inside, after) = broken.text[start..].strip_prefix("*/")?.split_once("/*")?;
    // A `/*` with words after it, or with code before it, opens a comment of its own.
    let ends_line = after.lines().next().is_none_or(|rest| rest.trim().is_empty());
    let has_code = inside.lines().any(|line| looks_like_code(line.trim()));
    if !ends_line || has_code || inside.trim().is_empty() {
        return None;
    }
    let resume = broken.text.len() - after.len();
    let title = "the marks around this comment are the wrong way round";
    let diagnostic = broken
        .error(title, Span { start, end: start + 2 }, "write `/*` here")
        .at(Place::new(broken.file, Span { start: resume - 2, end: resume }), "and `*/` here");
    Some(Mistake { diagnostic, resume })
}

fn words(broken: &Broken) -> Option<Mistake> {
    let (text, line) = (broken.text, first_line(broken));
    let (start, shown) = (line.start, line.of(text));
    let is_nearby = broken.at == 0 || broken.line_start(broken.at - 1) == 0;
    let is_lone_name = broken.is_name(0) && broken.is_word(0) && shown == broken.word(0);
    let starts_clause = is_lone_name
        && (broken.column(1) > broken.column(0) || broken.problem == Problem::MissingFullStop);
    let is_bracketed =
        broken.open_brackets().first().is_some_and(|&index| broken.opens_arguments(index));
    let starts_oddly = matches!(broken.word(0), "," | ";" | "." | ")" | "]" | "}" | "[" | "|")
        || matches!(broken.token(0).kind, TokenKind::Bad(Problem::IllegalCharacter));
    if looks_like_code(shown) || !is_nearby || starts_clause || is_bracketed || starts_oddly {
        return None;
    }
    let resume = skip_lines(text, start, |line| {
        !looks_like_code(line) && first_error(line, broken.syntax, broken.ending).is_err()
            || line.starts_with(char::is_uppercase) && !looks_like_code(line)
    });
    if let Some(found) = text[start..resume].find("*/") {
        let span = Span { start: start + found, end: start + found + 2 };
        let diagnostic = broken
            .error("this `*/` has no comment to close", span, "")
            .note("a comment starts with `/*` and ends with one `*/`");
        return Some(Mistake { diagnostic, resume: span.end });
    }
    let title = "this text is not Prolog, and is not in a comment";
    let mut diagnostic = broken.error(title, line, "put `%` in front of it to make it a comment");
    let sentence = shown.strip_suffix('.').filter(|_| shown.starts_with(char::is_lowercase));
    let parts: Vec<&str> = sentence.unwrap_or_default().split_whitespace().take(4).collect();
    if let [subject, verb, object] = parts[..] {
        let fact = brief(&format!("{verb}({subject}, {object})."));
        diagnostic = diagnostic.help(format!("if it is a fact, its name comes first: `{fact}`"));
    } else if is_lone_name {
        diagnostic = diagnostic.help("if it is a fact, end it with a full stop");
    } else if text[line.end..resume].trim().contains('\n') {
        diagnostic = diagnostic.help("put `/*` before a longer text and `*/` after it");
    }
    Some(Mistake { diagnostic, resume })
}
