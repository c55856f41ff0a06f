//! What the user may have meant by a name that means nothing.

use super::diagnostic::{Diagnostic, Place, brief, counted, indicator, listed};
use crate::machine::library::{read_signature, signatures};
use crate::machine::{Machine, unsupported_feature};
use crate::prolog::{LIBRARY, games::GAMES};
use crate::term::Functor;

pub const ONE_AT_A_TIME: &str =
    "`write/1` prints one term: call it for each, or use `format(\"~w ~w\", [X, Y])`";

/// How Prolog spells what another notation spells differently.
pub struct Habit {
    pub right: &'static str,
    pub meaning: &'static str,
    pub also: Option<&'static str>,
}

pub fn habit(written: &str, is_in_body: bool) -> Option<Habit> {
    let (right, meaning) = match written {
        ": -" | ":" | "-:" | ";-" | ":_" | "::-" | ":--" | "=:" | "<-" | "<=" | "←" | "if"
        | ":=" | "=" | "-" | "->" | "::" | ":->"
            if !is_in_body =>
        {
            (":-", "a rule's \"if\"")
        }
        "--->" | "-- >" | "::=" | "- ->" | "→" if !is_in_body => {
            ("-->", "a grammar rule's arrow")
        }
        "<=" | "= <" | "< =" | "≤" => ("=<", "\"less than or equal\""),
        "=>" | "> =" | "= >" | "≥" => (">=", "\"greater than or equal\""),
        "!=" | "<>" | "/=" | "~=" | "≠" | "\\ =" | "=\\" | "=!" | "=/" | "is not" | "not="
        | "not =" => ("\\=", "\"not equal\""),
        "!==" | "/==" => ("\\==", "\"not identical\""),
        "=/=" | "=!=" => ("=\\=", "\"a different number\""),
        "===" | "= =" => ("==", "\"identical\""),
        "&&" | "&" | "and" | "AND" | "∧" => (",", "\"and\""),
        "||" | "or" | "OR" | "∨" => (";", "\"or\""),
        "- >" | "→" => ("->", "\"then\""),
        ":=" | "<-" | "←" | "IS" | "Is" => ("is", "giving a variable a computed value"),
        "MOD" | "Mod" => ("mod", "the remainder"),
        _ => return None,
    };
    let also = (right == "\\=").then_some("to compare the values of arithmetic, write `=\\=`");
    Some(Habit { right, meaning, also })
}

/// The feature that an operator belongs to, such as CLP(FD) for `#=`.
pub fn unsupported_operator(word: &str) -> Option<&'static str> {
    unsupported_feature(word).filter(|_| word.starts_with('#') || word == "ins")
}

pub fn unsupported(feature: &str) -> Diagnostic {
    let diagnostic =
        Diagnostic::error("unsupported", format!("Tarologic does not support {feature}"));
    match feature {
        "CLP(FD)" => diagnostic
            .help("generate numbers with `between/3`, and test them with `is`, `=:=` and `<`"),
        "tabling" => {
            diagnostic.note("the predicate runs without a table, so left recursion will not end")
        }
        "plunit" => {
            diagnostic.help("`tarologic replay` checks the example queries in a file's comments")
        }
        _ => diagnostic,
    }
}

/// How unlike two names are, if one could be a slip for the other.
pub fn slip(one: &str, other: &str) -> Option<usize> {
    if one == other || one.len().max(other.len()) > 60 || one.len().abs_diff(other.len()) > 4 {
        return None;
    }
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let (one, other) = (plain(one), plain(other));
    let allowed = match one.chars().count().max(other.chars().count()) {
        0..=2 => 0,
        3..=5 => 1,
        6..=11 => 2,
        _ => 3,
    };
    Some(strsim::osa_distance(&one, &other)).filter(|distance| *distance <= allowed)
}

/// Every built-in and library predicate that a program can call, with its signature.
pub fn system_predicates(machine: &Machine) -> Vec<(Functor, &'static str)> {
    let library = LIBRARY.iter().flat_map(|file| signatures(file.text));
    let all = machine.database.builtins.iter().map(|builtin| builtin.signature).chain(library);
    let named = all.map(|signature| (read_signature(signature).0, signature));
    named.filter(|(functor, _)| !functor.name().text().starts_with('$')).collect()
}

/// The message for a call of `missing`, and whether it found a likely cause.
/// `defined` are the program's own predicates.
pub fn unknown_procedure(
    missing: Functor,
    place: Option<Place>,
    defined: &[Functor],
    system: &[(Functor, &str)],
) -> (Diagnostic, bool) {
    let (name, arity) = (missing.name().text(), missing.arity());
    let unknown = Diagnostic::error(
        "unknown-procedure",
        format!("unknown procedure `{}`", indicator(missing)),
    );
    let system: Vec<Functor> = system.iter().map(|predicate| predicate.0).collect();
    let near = |known: &[Functor], same_arity: bool| {
        let candidates = known.iter().filter(|other| (other.arity() == arity) == same_arity);
        let scored =
            candidates.filter_map(|other| Some((slip(name, other.name().text())?, *other)));
        let best = scored
            .filter(|_| name.starts_with(char::is_alphabetic))
            .min_by_key(|scored| scored.0)?
            .1;
        Some(unknown.clone().at(place.clone(), format!("did you mean `{}`?", indicator(best))))
    };
    let other_arity = |known: &[Functor]| {
        let others: Vec<Functor> =
            known.iter().copied().filter(|other| other.name() == missing.name()).collect();
        let label = match others[..] {
            [] => return None,
            [only] => format!(
                "`{}` takes {}, but here it has {arity}",
                brief(name),
                counted(only.arity(), "argument")
            ),
            _ => format!("here it has {}", counted(arity, "argument")),
        };
        let names: Vec<String> = others.into_iter().map(indicator).collect();
        let note = format!(
            "the number of arguments is part of the name, and there is only {}",
            listed(&names, "and")
        );
        Some(unknown.clone().at(place.clone(), label).note(note))
    };
    let is_game = GAMES
        .iter()
        .flat_map(|game| signatures(game.1))
        .any(|line| read_signature(line).0 == missing);
    let game = || {
        let help = "it belongs to the bundled games, which step aside for your own file: start with `--games` to keep them";
        is_game.then(|| unknown.clone().at(place.clone(), "not defined").help(help))
    };
    let feature = || {
        Some(
            unsupported(unsupported_feature(name)?)
                .at(place.clone(), format!("`{}` is part of it", indicator(missing))),
        )
    };
    let mut found = other_arity(defined)
        .or_else(|| {
            not_a_goal(name, arity).map(|(title, label)| {
                Diagnostic::error("unknown-procedure", title).at(place.clone(), label)
            })
        })
        .or_else(feature)
        .or_else(|| near(defined, true))
        .or_else(|| other_arity(&system))
        .or_else(game)
        .or_else(|| foreign_name(name).map(|advice| unknown.clone().at(place.clone(), advice)))
        .or_else(|| near(&system, true).filter(|_| name.len() > 3))
        .or_else(|| near(defined, false));
    if let Some(found) = found.as_mut().filter(|found| is_game && found.helps.is_empty()) {
        found.helps.extend(game().into_iter().flat_map(|game| game.helps));
    }
    if let Some(found) = &mut found {
        found.helps.extend(match (name, arity) {
            ("write" | "writeln" | "print", 2..) => Some(ONE_AT_A_TIME.into()),
            ("assert" | "asserta" | "assertz", 2..) => {
                Some("a rule needs brackets of its own: `assertz((Head :- Goal, Goal))`".into())
            }
            ("format", 4..) => {
                Some("the values go in one list: `format(\"~w ~w\", [X, Y])`".into())
            }
            _ => None,
        });
    }
    let has_cause = found.is_some();
    (found.unwrap_or_else(|| unknown.at(place, "no clause defines it")), has_cause)
}

/// Terms that are called by mistake.
fn not_a_goal(name: &str, arity: usize) -> Option<(String, String)> {
    Some(match (name, arity) {
        (":-" | "-->", 2) => (
            "a rule cannot be run as a goal".into(),
            "put it in a file, or add it with `assertz((Head :- Body))`".into(),
        ),
        (":-" | "?-", 1) => {
            (format!("`{name}` is not part of a goal"), format!("leave out the `{name}`"))
        }
        ("+" | "-" | "*" | "/" | "//" | "**" | "^" | "mod", 2) => (
            "arithmetic is not a goal, so it cannot be run".into(),
            "write `Result is` in front of it to compute its value".into(),
        ),
        ("{}", 1) => {
            ("braces group goals only in a grammar rule".into(), "use round brackets".into())
        }
        (".", 2) => ("a full stop needs a space or a line break after it".into(), String::new()),
        (_, 2) => {
            let Habit { right, meaning, .. } =
                habit(name, true).filter(|_| !name.starts_with(char::is_alphabetic))?;
            (
                format!("{meaning} is written `{right}` in Prolog, not `{name}`"),
                format!("write `{right}` here"),
            )
        }
        _ => return None,
    })
}

/// Names that other languages, and other Prolog systems, have taught.
pub fn foreign_name(name: &str) -> Option<&'static str> {
    Some(match name {
        "println" | "printLine" | "puts" | "echo" => "did you mean `writeln/1`?",
        "printf" => "did you mean `format/2`?",
        "len" | "size" => "did you mean `length/2`?",
        "concat" => "did you mean `append/3` for lists, or `atom_concat/3` for atoms?",
        "input" | "readint" | "readchar" | "scanf" => "did you mean `read/1`?",
        "quit" | "exit" | "q" | "bye" => "to leave, write `halt.`",
        "load" | "import" => "to load a file, write `consult('name.pl')`",
        "return" => "a predicate returns nothing: give it an argument for its result",
        "if" | "else" | "then" => "write `( Condition -> Then ; Else )`",
        "for" | "while" => "Prolog repeats by recursion, or with `forall/2` and `between/3`",
        "yes" => "write `true`",
        "no" => "write `false`",
        "max" | "min" | "abs" | "sqrt" | "mod" => {
            "this is an arithmetic function, so use it after `is`"
        }
        _ => return None,
    })
}
