//! Brackets that are never closed, closed twice, or closed by the wrong kind.

use super::{Broken, Repair, point, probe, repair};
use crate::source::{Place, brief};
use crate::syntax::Problem;

pub(super) fn repairs(broken: &Broken) -> Vec<Repair> {
    let (span, found) = (broken.span(broken.at), broken.word(broken.at));
    let is_closer = matches!(found, ")" | "]" | "}");
    let open = broken.open_brackets();
    let Some(innermost) = open.last().map(|&last| overrun(broken).unwrap_or(last)) else {
        return Vec::from_iter(is_closer.then(|| unopened(broken).certain()));
    };
    let (opener, closer) = (broken.word(innermost), closer_of(broken, innermost));
    let title = format!("this `{opener}` is never closed");
    let unclosed = broken.error(title, broken.span(innermost), "it opens here");
    let close_before = |index: usize, text: &str| {
        let end = point(broken.span(index - 1).end);
        let label = format!("add `{}`, probably here", brief(text));
        repair(end, text, unclosed.clone().at(Place::new(broken.file, end), label))
    };
    let all_closers: String = open.iter().rev().map(|&index| closer_of(broken, index)).collect();
    let mut repairs = Vec::new();
    if is_closer && found != closer {
        let mut swapped =
            broken.replace(span, closer, format!("`{opener}` is closed by `{found}`"));
        swapped.diagnostic =
            swapped.diagnostic.at(Place::new(broken.file, broken.span(innermost)), "it opens here");
        repairs.push(close_before(broken.at, closer));
        repairs.push(swapped);
        repairs.push(unopened(broken));
    } else if broken.is_end(broken.at) && broken.problem == Problem::UnclosedBracket {
        repairs.push(close_before(likely_end(broken, innermost), closer));
        repairs.push(close_before(broken.at, &all_closers).certain());
    } else if !is_closer {
        repairs.push(close_before(likely_end(broken, innermost), closer));
        if broken.starts_line(broken.at) {
            repairs.push(close_before(broken.at, &format!("{all_closers}. ")));
        }
    }
    repairs
}

fn closer_of(broken: &Broken, opener: usize) -> &'static str {
    match broken.word(opener) {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

/// The first token after an open bracket that seems to lie outside it.
fn likely_end(broken: &Broken, opener: usize) -> usize {
    let indent = broken.column(broken.line_start(opener));
    let holds_goals = broken.word(opener) != "[" && !broken.opens_arguments(opener);
    let name = broken.word_before(opener);
    let takes_one = name.starts_with("assert")
        || matches!(name, "write" | "writeln" | "print" | "read" | "not" | "retract");
    let has_goal_argument = matches!(name, "findall" | "bagof" | "setof" | "forall" | "catch");
    let mut depth = 0;
    for index in opener + 1..broken.at {
        match broken.word(index) {
            "(" | "[" | "{" => depth += 1,
            ";" | "->" | ")" if depth == 0 && !holds_goals && broken.starts_line(index) => {
                return index;
            }
            ")" | "]" | "}" => depth -= 1,
            ":-" | "-->" if depth == 0 && !holds_goals => return index,
            "," if depth == 0 && !holds_goals => {
                let is_outdented =
                    broken.starts_line(index + 1) && broken.column(index + 1) <= indent;
                let starts_goal = matches!(broken.word(index + 1), "nl" | "!")
                    || broken.word(index + 2) == "is"
                    || broken.opens_arguments(index + 2)
                        && broken.is_in_body()
                        && !has_goal_argument;
                let has_neck = (index..broken.at).take(50).any(|later| broken.word(later) == ":-");
                if (is_outdented || takes_one || starts_goal) && !has_neck {
                    return index;
                }
            }
            _ => {}
        }
    }
    broken.at
}

fn unopened(broken: &Broken) -> Repair {
    let span = broken.span(broken.at);
    let title = format!("this `{}` has no bracket to close", broken.word(broken.at));
    probe(span, " ", broken.error(title, span, "remove it, or add the opening bracket"))
}

/// The `(` of a goal that has taken the `)` of the if-then-else around it, as the layout shows.
fn overrun(broken: &Broken) -> Option<usize> {
    let mut open: Vec<usize> = Vec::new();
    for index in (0..broken.at).filter(|_| broken.problem == Problem::UnclosedBracket) {
        let word = broken.word(index);
        if let Some(&last) = open.last()
            && matches!(word, ";" | "->" | ")")
            && broken.starts_line(index)
            && broken.opens_arguments(last)
            && !broken.starts_line(last + 1)
            && broken.column(index) < broken.column(last - 1)
        {
            return Some(last);
        }
        match word {
            "(" | "[" | "{" => open.push(index),
            ")" | "]" | "}" => _ = open.pop(),
            _ => {}
        }
    }
    None
}
