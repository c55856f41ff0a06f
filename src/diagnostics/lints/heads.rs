//! Terms that are no clauses, or that define something their author never meant to.

use crate::diagnostics::diagnostic::uncapitalised;
use crate::diagnostics::diagnostic::{Code, Diagnostic, NO_FULL_STOP, Severity, ends_with};
use crate::machine::database::is_protected;
use crate::source::{Place, Written, column, starts_line};
use crate::syntax::{Shape, Span, indicator};
use crate::term::{Functor, atoms};

pub fn is_declaration(goal: Written) -> bool {
    let first = || goal.argument(0);
    match goal.key() {
        ("dynamic" | "discontiguous" | "initialization" | "multifile" | "ensure_loaded", 1) => true,
        ("use_module" | "set_prolog_flag", 1 | 2) | ("initialization", 2) => true,
        ("op", 3) => first().is_number(),
        ("table", 1) => first().key() == ("/", 2),
        ("consult", 1) => first().text().contains(".pl"),
        ("module", 2) => {
            goal.argument(1).is_list_cell() && goal.argument(1).argument(0).key() == ("/", 2)
        }
        _ => false,
    }
}

/// As in `:- dynamic score.`
pub fn missing_arity(directive: Written) -> Option<Diagnostic> {
    let ("dynamic" | "discontiguous" | "multifile", 1) = directive.key() else { return None };
    let bare = directive.argument(0).items().into_iter().find(|item| item.is_atom())?;
    let label = format!("write its number of arguments too, as in `{}/1`", bare.brief());
    let title = "a predicate is declared by its name and arity";
    Some(Diagnostic::error(Code::Directive, title).at(bare.place(), label))
}

pub fn redefinition(functor: Functor, place: Option<Place>) -> Diagnostic {
    let name = functor.name().text();
    let label = match name.starts_with(char::is_alphabetic) {
        true => format!("give yours another name, such as `my_{name}`"),
        false => String::new(),
    };
    let title = format!("`{}` is built in, and cannot be redefined", indicator(functor));
    Diagnostic::error(Code::BuiltIn, title)
        .at(place, label)
        .note("its clauses in this file are left out")
}

pub fn misshapen(clause: Written, head: Written) -> Option<Diagnostic> {
    let is_refused = head.functor().is_none_or(is_protected);
    let severity = if is_refused { Severity::Error } else { Severity::Warning };
    let is_joined = |term: &Written| {
        let joins = match term.key() {
            (":", 2) => matches!(term.argument(0).shape(), Shape::Compound(..)),
            ("," | ";" | "|" | "->" | "=" | "is", 2) => true,
            (":=" | "-", 2) => !clause.is_rule() && (is_refused || term.text().contains('\n')),
            _ => false,
        };
        joins && term.is_infix()
    };
    let spine = std::iter::successors(Some(head).filter(is_joined), |term| {
        Some(term.argument(0)).filter(is_joined)
    });
    swallowed_directive(clause).or_else(|| false_fact(clause, head, severity)).or_else(|| {
        spine.last().map_or_else(|| bad_head(head), |joined| wrong_neck(clause, joined, severity))
    })
}

/// A fact with no full stop, above a directive.
fn swallowed_directive(clause: Written) -> Option<Diagnostic> {
    let [head, body] = clause.unwrap(atoms::NECK).filter(|[_, body]| is_declaration(*body))?;
    let is_flush = column(&clause.file.text, head.operator_before(body).span.start) == 0;
    let end = Span { start: head.span().end, end: head.span().end };
    (is_flush && clause.tree.variables.is_empty()).then(|| {
        Diagnostic::warning(Code::FullStop, NO_FULL_STOP)
            .at(Place::new(clause.file, end), "add `.` here")
            .edit(Place::new(clause.file, end), ".")
            .note("without it, the directive below becomes its body")
    })
}

/// A directive without its `:-`, or a pasted answer.
fn false_fact(clause: Written, head: Written, severity: Severity) -> Option<Diagnostic> {
    if clause.is_rule() {
        return None;
    }
    let is_command = matches!(
        head.key(),
        ("write" | "writeln" | "format" | "assert" | "assertz" | "asserta" | "retractall", 1)
            | ("nl" | "halt", 0)
    );
    let first = head.unwrap(atoms::COMMA).map_or(head, |[first, _]| first);
    if is_declaration(first) || is_command && head.tree.variables.is_empty() {
        let title = "this directive has no `:-`, so it is read as a fact and does not run";
        let label = format!("write `:- {}.`", clause.brief());
        return Some(
            Diagnostic::new(severity, Code::Directive, title)
                .at(head.place(), label)
                .edit(clause.place().start(), ":- "),
        );
    }
    let is_answer = matches!(head.key(), ("true" | "false", 0))
        || head.key() == ("=", 2) && head.argument(0).variable().is_some();
    let help = "if it is an answer that Prolog gave, put `%` in front of it; \
        a value is stored as a fact, such as `limit(10).`";
    let title = "this is not a fact or a rule";
    is_answer.then(|| Diagnostic::error(Code::NotAClause, title).at(head.place(), "").help(help))
}

fn bad_head(head: Written) -> Option<Diagnostic> {
    let (title, label) = match head.shape() {
        Shape::Variable(_) => (
            format!("`{}` is a variable, so it cannot start a clause", head.brief()),
            lower_case_label(head),
        ),
        Shape::Number(_) | Shape::Text(..) => (
            format!("`{}` is not a fact or a rule", head.brief()),
            "if it is a comment, put `%` in front of it".into(),
        ),
        _ if head.key() == ("\\+", 1) => (
            "a clause cannot say that something is false".into(),
            "leave it out: whatever cannot be proved counts as false".into(),
        ),
        _ => return None,
    };
    Some(Diagnostic::error(Code::NotAClause, title).at(head.place(), label))
}

/// For a variable in the place of a name.
pub fn lower_case_label(variable: Written) -> String {
    format!("a name starts with a lower-case letter, as in `{}`", uncapitalised(&variable.brief()))
}

/// A clause whose first term is followed by an operator other than `:-`.
fn wrong_neck(clause: Written, joined: Written, severity: Severity) -> Option<Diagnostic> {
    let (left, right) = (joined.argument(0), joined.argument(1));
    let (text, place) = (&clause.file.text, joined.operator());
    let is_next_clause = starts_line(text, right.span().start) && right.column() <= left.column();
    let is_same_predicate =
        right.items().first().is_some_and(|next| next.functor() == left.functor());
    let say = |title: &str| Diagnostic::new(severity, Code::NotAClause, title);
    let misspelt_neck = |mut place: Place| {
        if right.text().starts_with('-') {
            place.span.end = right.span().start + 1;
        }
        let written = place.span.of(text);
        say(&format!("a rule's \"if\" is written `:-` in Prolog, not `{written}`"))
            .replacing(place, ":-")
    };
    Some(match joined.key().0 {
        ";" if right.text().starts_with('-') => misspelt_neck(place),
        "=" if clause.key() == (",", 2) && left.functor().is_some() => misspelt_neck(place),
        mark @ ("," | ";") if is_next_clause || is_same_predicate && !clause.is_rule() => {
            let later = std::iter::successors(Some(right), |term| term.arguments().nth(1));
            let later = later.take_while(|term| {
                term.key() == (mark, 2) && term.argument(0).functor() == left.functor()
            });
            later.fold(say(&ends_with(mark)).replacing(place, "."), |found, term| {
                found.edit(term.operator(), ".")
            })
        }
        "," | ";" | "|" if clause.is_rule() => say("a rule can have only one head")
            .at(place, "write a rule of its own for each conclusion"),
        "," | ";" | "|" => say("these goals belong to no rule")
            .at(joined.place(), "")
            .help("a rule is `head :- goal, goal.` and a directive is `:- goal, goal.`"),
        "=" | "is" => say("a predicate cannot be defined by an equation")
            .at(place, "")
            .help("give it an argument for its result, as in `double(X, Y) :- Y is 2 * X.`"),
        "->" => say("`->` does not make a rule")
            .at(place, "")
            .help("a rule is `conclusion :- condition.` and a grammar rule is `phrase --> parts.`"),
        _ => left.functor().map(|_| misspelt_neck(place))?,
    })
}
