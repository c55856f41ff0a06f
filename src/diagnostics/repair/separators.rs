//! Two terms that stand side by side. The layout tells what belongs between them.

use super::{Broken, Repair, point, probe};
use crate::diagnostics::diagnostic::NO_FULL_STOP;
use crate::source::brief;
use crate::syntax::{Problem, TokenKind};

const COMPARISONS: &str =
    "the comparisons are `=`, `\\=`, `==`, `\\==`, `<`, `>`, `=<`, `>=`, `=:=` and `=\\=`";

pub(super) fn repairs(broken: &Broken) -> Vec<Repair> {
    let (at, word) = (broken.at, broken.word(broken.at));
    if word.is_empty() || word == ":-" && broken.starts_line(at) {
        return vec![insert(broken, ". ", NO_FULL_STOP)];
    }
    if broken.problem == Problem::PriorityClash {
        return Vec::new();
    }
    let open = broken.open_brackets().last().copied();
    let is_in_arguments =
        open.is_some_and(|open| broken.word(open) != "(" || broken.opens_arguments(open));
    let mut repairs = Vec::from_iter(spaced_name(broken).filter(|_| !is_in_arguments));
    repairs.extend(no_operator(broken).filter(|_| !(is_in_arguments && broken.is_word(at))));
    if is_in_arguments {
        repairs.push(argument_comma(broken));
    } else if open.is_some() || broken.is_query() {
        repairs.push(goal_comma(broken));
    } else {
        repairs.extend(outside_brackets(broken).into_iter().flatten());
    }
    repairs
}

fn insert(broken: &Broken, text: &str, title: impl Into<String>) -> Repair {
    broken.replace(point(broken.span(broken.at - 1).end), text, title)
}

fn are_words(broken: &Broken) -> bool {
    !broken.starts_line(broken.at) && broken.is_word(broken.at - 1) && broken.is_word(broken.at)
}

/// As in `grand parent(X, Y)`.
fn spaced_name(broken: &Broken) -> Option<Repair> {
    let at = broken.at;
    let (previous, word) = (brief(broken.word(at - 1)), brief(broken.word(at)));
    let is_name = are_words(broken)
        && broken.is_name(at - 1)
        && broken.opens_arguments(at + 1)
        && (at == 1 || previous != "nl");
    let span = broken.span(at - 1).to(broken.span(at));
    is_name
        .then(|| broken.replace(span, &format!("{previous}_{word}"), "a name cannot hold a space"))
}

/// As in `X likes Y`.
fn no_operator(broken: &Broken) -> Option<Repair> {
    let (at, word) = (broken.at, brief(broken.word(broken.at)));
    let has_operand =
        !broken.is_infix(at + 1) && !broken.starts_line(at + 1) && !broken.opens_arguments(at + 1);
    if broken.starts_line(at) || !broken.is_name(at) || !has_operand || word == "!" {
        return None;
    }
    let help = match word.as_str() {
        "in" => "write `member(Element, List)`".into(),
        "?-" => "if it is a prompt that was copied, leave out all before the goal".into(),
        _ if word.contains(['=', '<', '>']) => COMPARISONS.into(),
        _ => format!("write `{word}(Left, Right)`, or declare it with `:- op(700, xfx, {word}).`"),
    };
    let diagnostic = broken.error(format!("`{word}` is not an operator"), broken.span(at), "");
    Some(probe(broken.span(at), " - ", diagnostic.help(help)))
}

fn argument_comma(broken: &Broken) -> Repair {
    let at = broken.at;
    let (previous, word) = (brief(broken.word(at - 1)), brief(broken.word(at)));
    let comma =
        insert(broken, ",", format!("a comma is missing between `{previous}` and `{word}`"));
    let is_number = |index| matches!(broken.token(index).kind, TokenKind::Number(_));
    if !are_words(broken)
        || broken.opens_arguments(at + 1)
        || is_number(at - 1) && !broken.is_name(at)
    {
        return comma;
    }
    // The two words may be meant as one term, so a comma is only one of the fixes.
    let found = match is_number(at - 1) {
        true => (broken.error(format!("`{word}` cannot follow `{previous}`"), broken.span(at), ""))
            .help("if these are two arguments, put a comma between them")
            .help(format!(
                "if they are one, write `{word}({previous})`, or declare `:- op(200, xf, {word}).`"
            )),
        false => comma
            .diagnostic
            .help(format!("if it is one name, put it in quotes: `'{previous} {word}'`")),
    };
    probe(comma.span, ",", found)
}

fn goal_comma(broken: &Broken) -> Repair {
    insert(broken, ",", "a comma is missing between two goals")
}

/// A comma or a `:-` if the clause seems to go on, and a full stop if another may start.
fn outside_brackets(broken: &Broken) -> [Option<Repair>; 2] {
    let at = broken.at;
    let is_same_line = !broken.starts_line(at);
    let is_outdented = !is_same_line && broken.column(at) <= broken.column(0);
    let may_start_clause = !is_same_line || broken.is_name(at) && broken.is_word(at);
    let full_stop = may_start_clause.then(|| insert(broken, ". ", NO_FULL_STOP));
    if !broken.is_in_body() {
        let has_variable = (0..at).any(|index| broken.token(index).kind == TokenKind::Variable);
        let is_rule = !is_outdented && (has_variable || !is_same_line && at == 1);
        let neck = insert(broken, " :- ", "this rule has no `:-` after its head");
        return [is_rule.then_some(neck), full_stop];
    }
    let line = broken.line_start(at - 1);
    let body_is_flush =
        line > 0 && broken.column(line) <= broken.column(0) && broken.word(line) != ")";
    let follows_blank_line = broken.gap_before(at).of(broken.text).matches('\n').count() > 1;
    if is_outdented && (!body_is_flush || follows_blank_line) {
        return [None, full_stop];
    }
    // A full stop would also hide a second missing comma, so it needs some other sign.
    let has_neck =
        (at..broken.tokens.len()).any(|index| matches!(broken.word(index), ":-" | "-->"));
    [Some(goal_comma(broken)), full_stop.filter(|_| has_neck || is_outdented)]
}
