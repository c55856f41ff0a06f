//! A plain sentence for each standard error term.

use super::{Raised, read_functor, show};
use crate::diagnostics::diagnostic::{Code, Diagnostic, counted};
use crate::diagnostics::slips::{own_predicates, slip};
use crate::source::{Written, brief};
use crate::syntax::{indicator, quoted_atom};
use crate::term::Functor;
use crate::term::arithmetic::{Binary, Unary};
use crate::world::Machine;

/// What a type or a domain is called in a sentence.
fn expected(name: &str) -> String {
    let phrase = match name {
        "callable" => "a goal",
        "atomic" => "an atom or a number",
        "compound" => "a compound term",
        "not_less_than_zero" | "nonneg" => "an integer of 0 or more",
        "not_less_than_one" | "positive_integer" => "an integer of 1 or more",
        "predicate_indicator" => "a name and an arity, such as `parent/2`,",
        "character" | "in_character" => "a single character",
        "pair" => "a pair such as `Key-Value`",
        "non_empty_list" => "a list that is not empty",
        "[]" => "a number",
        "stream_or_alias" => "a stream",
        "source_sink" => "a file name",
        "text" => "text",
        "lambda_parameters" => "a lambda with no more parameters than arguments",
        "operator_priority" => "a priority from 0 to 1200",
        "operator_specifier" => "an operator type such as `xfx`",
        "order" => "one of `<`, `=` and `>`",
        _ => {
            let article = if name.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
            return format!("{article} {}", name.replace('_', " "));
        }
    };
    phrase.into()
}

/// The message, which has no place yet, and a label for the goal.
pub(super) fn sentence(
    machine: &mut Machine,
    raised: &Raised,
    goal: Option<Written>,
) -> (Diagnostic, String) {
    if raised.is("type_error", "evaluable")
        && let Some(functor) = read_functor(machine, raised.last())
    {
        return not_a_function(machine, functor, goal);
    }
    let value = show(machine, raised.last());
    let first = match (raised.word(0), raised.parts.first()) {
        ("", Some(&part)) => show(machine, part),
        (word, _) => word.into(),
    };
    let title = title(raised, &first, &value).unwrap_or_else(|| {
        format!("the error `{}` was raised, and nothing caught it", show(machine, raised.formal))
    });
    let is_term = is_missing_file(raised)
        && machine.heap.functor(raised.last()).is_some_and(|functor| {
            functor.arity() > 1 && functor.name().text().starts_with(char::is_alphabetic)
        });
    if is_term {
        let found =
            Diagnostic::error(Code::Exception, format!("`{value}` is not the name of a file"));
        return (
            found.note("a list that is run as a goal loads the files that it names"),
            String::new(),
        );
    }
    let is_absent = is_missing_file(raised) && !value.starts_with("library(");
    let help = match (raised.kind, first.as_str()) {
        _ if is_absent => Some(
            "check its spelling and its folder; \
            a name with a dot, a space or a capital needs quotes",
        ),
        ("type_error", "[]") if value.starts_with('"') => Some(
            "arithmetic works on numbers: \
            `string_concat/3` joins text, and `number_string/2` converts it",
        ),
        ("type_error", "[]") => {
            Some("arithmetic works on numbers: `sum_list/2` adds up a list, and `=` matches one")
        }
        ("type_error", "integer") if machine.heap.as_number(raised.last()).is_some() => {
            Some("`/` can give a fraction: `//` divides integers, and `round/1` makes one")
        }
        ("permission_error", "input") if raised.word(1) == "past_end_of_stream" => {
            Some("stop reading once `end_of_file` has been read")
        }
        ("syntax_error", problem) if problem != "illegal_number" => {
            Some("a term that is read ends with a full stop, and text with spaces needs quotes")
        }
        _ => None,
    };
    let mut diagnostic = Diagnostic::error(Code::Exception, title);
    diagnostic.helps.extend(help.map(String::from));
    if !is_absent && raised.kind != "instantiation_error" {
        diagnostic.notes.extend(raised.detail.clone());
    }
    let label = if raised.kind.ends_with("_error") { raised.kind } else { "" };
    (diagnostic, label.replace('_', " "))
}

fn is_missing_file(raised: &Raised) -> bool {
    (raised.is("existence_error", "source_sink") || raised.is("existence_error", "file"))
        && raised.detail.as_ref().is_none_or(|why| why.to_lowercase().contains("no such"))
}

/// `first` and `value` are the first and the last argument of the error, as they are shown.
fn title(raised: &Raised, first: &str, value: &str) -> Option<String> {
    let (words, file) = (first.replace('_', " "), value.trim_matches('\''));
    Some(match (raised.kind, first, raised.parts.len()) {
        ("instantiation_error", ..) => "a value is needed here, but a variable has none yet".into(),
        ("uninstantiation_error", _, 1) => {
            format!("a fresh variable was expected, but `{value}` was found")
        }
        ("type_error" | "domain_error", _, 2) => {
            format!("{} was expected, but `{value}` was found", expected(first))
        }
        ("existence_error", "source_sink", 2) if value.starts_with("library(") => {
            format!("Tarologic does not have `{value}`")
        }
        ("existence_error", "source_sink" | "file", 2) if is_missing_file(raised) => {
            format!("the file `{file}` does not exist")
        }
        ("existence_error", "source_sink" | "file", 2) => format!("`{file}` cannot be opened"),
        ("existence_error", "procedure", 2) => format!("unknown procedure `{value}`"),
        ("existence_error", "stream", 2) => format!("`{value}` is not an open stream"),
        ("existence_error", "variable", 2) => {
            format!("the global variable `{value}` has not been set")
        }
        ("existence_error", "matching_rule", 2) => match value.strip_prefix("lists:") {
            Some(goal) => format!("a list was expected in `{goal}`"),
            None => format!("no `=>` rule matches `{value}`"),
        },
        ("existence_error", "format_character", 2) => {
            format!("`~{value}` means nothing in a format")
        }
        ("existence_error", _, 2) => format!("there is no {words} `{value}`"),
        ("permission_error", "modify", 3) if raised.word(1) == "static_procedure" => {
            format!("`{value}` is built in, and cannot be changed")
        }
        ("permission_error", "access", 3) => {
            format!("the clauses of `{value}` cannot be inspected")
        }
        ("permission_error", "redefine", 3) => {
            format!("two files cannot both be the module `{value}`")
        }
        ("permission_error", "assert", 3) => format!("this clause cannot be added to `{value}`"),
        ("permission_error", "include", 3) => format!("`{value}` includes itself"),
        ("permission_error", "input", 3) if raised.word(1) == "past_end_of_stream" => {
            "the program tried to read past the end of its input".into()
        }
        ("permission_error", _, 3) => {
            let action = match first {
                "input" => "read from",
                "output" => "write to",
                other => other,
            };
            let object = raised.word(1).replace("source_sink", "file").replace('_', " ");
            format!("it is not allowed to {action} the {object} `{value}`")
        }
        ("evaluation_error", "zero_divisor", _) => "division by zero".into(),
        ("evaluation_error", "undefined", _) => "this arithmetic has no defined result".into(),
        ("evaluation_error", "float_overflow", _) => {
            "the result is too large for a floating-point number".into()
        }
        ("evaluation_error", _, 1) => {
            format!("this arithmetic failed: {words}")
        }
        ("representation_error", "acyclic_term", _) => {
            "a term that contains itself cannot be used here".into()
        }
        ("representation_error", "int64_t", _) => {
            "this integer is too large to be used here".into()
        }
        ("representation_error", "character_code" | "character", _) => {
            "this is not the code of a character".into()
        }
        ("representation_error", _, 1) => format!("a value is beyond the limit `{first}`"),
        ("resource_error", "memory", _) => "out of memory".into(),
        ("resource_error", "integer_size", _) => {
            "the result would have too many digits to hold".into()
        }
        ("resource_error", "disk_space", _) => "the disk is full".into(),
        ("resource_error", "io", _) => "input or output failed".into(),
        ("resource_error", _, 1) => format!("a resource ran out: {words}"),
        ("syntax_error", "illegal_number", _) => "the text is not a number".into(),
        ("syntax_error", _, 1) => {
            format!("the text that was read is not a Prolog term ({words})")
        }
        ("format", _, 1) => {
            format!("the format does not fit its arguments: {}", first.trim_matches('"'))
        }
        ("io_error", _, 2) => format!("could not {first} `{value}`"),
        ("format_argument_type", _, 2) => format!("`~{first}` in a format cannot print `{value}`"),
        ("assertion_error", _, 2) => format!("the assertion `{value}` does not hold"),
        _ => return None,
    })
}

/// Something in arithmetic that has no value. Also returns a label for it.
pub fn not_a_function(
    machine: &Machine,
    functor: Functor,
    goal: Option<Written>,
) -> (Diagnostic, String) {
    let name = functor.name().text();
    let error = |title: String| Diagnostic::error(Code::Arithmetic, title);
    let shown = brief(&quoted_atom(functor.name()));
    if functor.arity() == 0 {
        let written =
            goal.and_then(|goal| goal.subterms().find(|term| term.functor() == Some(functor)));
        let is_assigned =
            |goal: &Written| goal.key() == ("is", 2) && goal.argument(1).functor() == Some(functor);
        let found = error(format!("`{shown}` is not a number"));
        let found = match (name, goal.filter(is_assigned)) {
            ("[]", None) => found.help("arithmetic works on numbers, not on lists"),
            _ if name.parse::<f64>().is_ok() => found.help("it is text: `atom_number/2` turns it into a number"),
            (_, Some(goal)) if name.len() > 1 || shown != name => {
                let fixed = format!("{} = {}", goal.argument(0).brief(), shown);
                found.help(format!("`is` is only for arithmetic: write `{fixed}`")).edit(goal.name(), "=")
            }
            _ if written.is_some() && shown == name => found.help("a variable starts with a capital letter; to match or compare names, use `=` or `==`"),
            _ => found.help("to match or compare names, use `=` or `==`"),
        };
        return (found, "arithmetic needs a number here".into());
    }
    let is_own = |arity| {
        own_predicates(machine).any(|own| own.functor == Functor::new(functor.name(), arity))
    };
    let known = if functor.arity() == 1 { Unary::NAMES } else { Binary::NAMES };
    let near = known
        .iter()
        .filter(|_| functor.arity() <= 2)
        .find(|known| slip(name, known).is_some_and(|distance| distance < 2));
    let help = match (name, near) {
        ("pow" | "power", _) => "a power is written `X ** Y`".into(),
        (",", _) => "a decimal fraction is written with a point, as in `1.5`".into(),
        _ if is_own(functor.arity()) && !is_own(functor.arity() + 1) => format!(
            "a predicate returns no value: call `{shown}` as a goal of its own, \
            and compute with the argument that holds its result"
        ),
        (_, Some(near)) if !is_own(functor.arity() + 1) => format!("did you mean `{near}`?"),
        _ => format!(
            "a predicate returns no value: call `{shown}` as a goal of its own, \
            with {}, the last for its result",
            counted(functor.arity() + 1, "argument")
        ),
    };
    let title = format!("`{}` is not an arithmetic function", indicator(functor));
    (error(title).help(help), "arithmetic cannot compute this".into())
}
