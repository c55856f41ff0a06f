//! Full stops, commas and spaces that are missing, doubled or in each other's place.

use super::{Broken, Repair, point, probe, repair, separators};
use crate::diagnostics::diagnostic::ends_with;
use crate::source::brief;
use crate::syntax::{Problem, Span, TokenKind};

pub(super) fn repairs(broken: &Broken) -> Vec<Repair> {
    let mut repairs = Vec::new();
    let propose = [
        swallowed_full_stop,
        missing_opener,
        space_before_bracket,
        odd_full_stop,
        comma_for_full_stop,
        second_neck,
        surplus,
        list_tail,
    ];
    repairs.extend(propose.into_iter().filter_map(|propose| propose(broken)));
    let may_lack_separator = matches!(
        broken.problem,
        Problem::OperatorExpected | Problem::MissingFullStop | Problem::PriorityClash
    );
    if may_lack_separator && broken.at > 0 {
        repairs.extend(separators::repairs(broken));
    }
    repairs
}

/// As in `a :- ???.` or `X = +.`, where the full stop becomes part of a name.
fn swallowed_full_stop(broken: &Broken) -> Option<Repair> {
    let previous = broken.at.checked_sub(1).filter(|&previous| broken.is_name(previous))?;
    let name =
        broken.word(previous).strip_suffix('.').filter(|name| !name.is_empty() && *name != ".")?;
    let span = broken.span(previous);
    if !broken.starts_line(broken.at) && !broken.word(broken.at).is_empty() {
        return None;
    }
    if name.chars().all(|mark| mark == '?' || mark == '.') {
        let title = format!("`{}` is not Prolog", brief(name));
        return Some(probe(
            span,
            " a. ",
            broken.error(title, span, "this gap is still to be filled in"),
        ));
    }
    let title = format!("this full stop is read as part of the name `{}.`", brief(name));
    let stop = Span { start: span.end - 1, ..span };
    Some(repair(stop, " .", broken.error(title, stop, "add a space before it")))
}

/// As in `parent ann, bob).`
fn missing_opener(broken: &Broken) -> Option<Repair> {
    let previous = broken.at.checked_sub(1)?;
    let count = |mark| {
        broken.tokens.iter().filter(|token| token.kind == TokenKind::Punctuation(mark)).count()
    };
    let is_name = broken.is_name(previous) && broken.is_word(previous);
    let title = format!("the `(` after `{}` is missing", brief(broken.word(previous)));
    (is_name && broken.problem == Problem::OperatorExpected && count(')') > count('('))
        .then(|| broken.replace(broken.gap_before(broken.at), "(", title))
}

fn space_before_bracket(broken: &Broken) -> Option<Repair> {
    let previous = broken.at.checked_sub(1)?;
    let is_name =
        matches!(broken.token(previous).kind, TokenKind::Name(_) | TokenKind::QuotedName(_));
    let name = broken.word(previous);
    if !is_name || matches!(name, "!" | "nl" | "true" | "fail") {
        return None;
    }
    if broken.word(broken.at) == "[" && broken.touches_previous(broken.at) {
        let diagnostic = broken
            .error("arguments go in round brackets", broken.span(broken.at), "")
            .help(format!("write `{0}(...)`, or `{0}([...])` to pass a list", brief(name)));
        return Some(probe(point(broken.span(previous).end), "-", diagnostic).certain());
    }
    let gap = broken.gap_before(broken.at);
    let title = format!("there is a space between `{}` and its `(`", brief(name));
    let repair = repair(gap, "", broken.error(title, gap, "remove the space"));
    let is_space = broken.word(broken.at) == "(" && !broken.starts_line(broken.at);
    is_space.then(|| repair.certain())
}

fn odd_full_stop(broken: &Broken) -> Option<Repair> {
    let at = broken.at;
    let (span, word) = (broken.span(at), broken.word(at));
    let is_last = broken.starts_line(at + 1) || at + 2 >= broken.tokens.len();
    if broken.is_end(at) {
        let is_open = broken.problem == Problem::UnclosedBracket && !word.is_empty();
        let title = "this full stop ends the clause while a bracket is still open";
        let next = broken.text[span.end..].trim_start();
        let right = if next.starts_with([')', ']', ';']) { " " } else { "," };
        return (is_open && !broken.starts_clause(span.end))
            .then(|| broken.replace(span, right, title));
    }
    if broken.word_before(at) == "." && word.starts_with(|first: char| first.is_ascii_digit()) {
        let title = "a number needs a digit before its decimal point";
        return Some(broken.replace(point(broken.span(at - 1).start), "0", title));
    }
    let is_inside = !broken.open_brackets().is_empty();
    let stop = Span { end: span.start + 1, ..span };
    match word {
        "." if is_inside && broken.word(at + 1) == ")" => {
            Some(broken.replace(span, "", "a full stop belongs after the last bracket"))
        }
        "." if is_inside => {
            Some(broken.replace(span, ",", "arguments are separated by commas, not by full stops"))
        }
        ".." if is_last && !is_inside => {
            Some(broken.replace(span, ".", "a clause ends with just one full stop"))
        }
        "?" | "!" | ":" if is_last && !is_inside && !broken.starts_line(at) => {
            let title = format!("a clause or a query ends with a full stop, not with `{word}`");
            broken.starts_clause(span.end).then(|| broken.replace(span, ".", title))
        }
        "." if matches!(broken.word(at + 1), "," | ";") => {
            Some(broken.replace(stop, "", "a full stop goes only at the very end of a clause"))
        }
        _ if word.starts_with('.') && !is_inside => {
            let title = "a full stop needs a space or a line break after it";
            Some(repair(stop, ". ", broken.error(title, stop, "add a space after this")))
        }
        _ => None,
    }
}

/// As in `a :- b,` with the next rule on the line below, or with nothing after it.
fn comma_for_full_stop(broken: &Broken) -> Option<Repair> {
    let is_at_end = broken.word(broken.at).is_empty();
    let next = match broken.word(broken.at) {
        ":-" | "-->" | "?-" => broken.line_start(broken.at),
        _ if is_at_end => broken.at,
        _ => return None,
    };
    let mark = broken.word_before(next);
    let title = ends_with(mark);
    (matches!(mark, "," | ";") && broken.open_brackets().is_empty())
        .then(|| broken.replace(broken.span(next - 1), ".", title))
}

fn second_neck(broken: &Broken) -> Option<Repair> {
    let at = broken.at;
    if broken.word(at) != ":-"
        || !broken.is_in_body()
        || broken.is_query()
        || broken.starts_line(at)
    {
        return None;
    }
    let line = broken.line_start(at);
    Some(match broken.word_before(line) {
        ":-" if broken.column(line) <= broken.column(0) => {
            broken.replace(broken.span(line - 1), ".", "this rule has nothing after its `:-`")
        }
        _ => broken.replace(broken.span(at), ",", "a rule has only one `:-`"),
    })
}

/// A comma or an operator with nothing on one side.
fn surplus(broken: &Broken) -> Option<Repair> {
    let at = broken.at;
    let (previous, word) = (broken.word_before(at), broken.word(at));
    if at == 0 && word == "." {
        let diagnostic =
            broken.error("this full stop has no clause before it", broken.span(0), "remove it");
        return Some(probe(broken.span(0), "a.", diagnostic));
    }
    let is_end = broken.is_end(at);
    Some(match (previous, word) {
        (",", ",") => broken.replace(broken.span(at), " ", "there are two commas in a row"),
        ("," | ";", _) if is_end || matches!(word, ")" | "]" | "}" | "|") => {
            broken.replace(broken.span(at - 1), " ", format!("nothing follows this `{previous}`"))
        }
        (":-", _) if is_end => broken
            .replace(broken.span(at - 1), " ", "this rule has nothing after its `:-`")
            .help("a fact needs no `:-`"),
        ("(" | "[" | ":-" | ";" | "->", ",") => {
            broken.replace(broken.span(at), " ", "nothing comes before this comma")
        }
        _ if at >= 2 && broken.word(at - 2) == "," && matches!(previous, ";" | "->" | ":-") => {
            let title = format!("a comma cannot come just before `{previous}`");
            broken.replace(broken.span(at - 2), " ", title)
        }
        _ => return None,
    })
}

fn list_tail(broken: &Broken) -> Option<Repair> {
    let open = *broken.open_brackets().last()?;
    let has_bar = (open..broken.at).any(|index| broken.word(index) == "|");
    if broken.word(open) != "[" || !has_bar || !matches!(broken.word(broken.at), "," | "|") {
        return None;
    }
    let span = broken.span(broken.at);
    let diagnostic = broken
        .error("only the rest of the list can follow `|`", span, "`]` is needed here")
        .help("the elements come first, as in `[First, Second | Rest]`");
    Some(probe(span, "-", diagnostic))
}
