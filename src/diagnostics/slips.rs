//! What the user may have meant by a name that means nothing.

use super::diagnostic::{Code, Diagnostic};
use crate::compile::is_system_module;
use crate::machine::database::Predicate;
use crate::prolog::{Import, LIBRARY};
use crate::source::Place;
use crate::syntax::{read_signature, signatures};
use crate::term::Functor;
use crate::world::Machine;

pub const ONE_AT_A_TIME: &str =
    "`write/1` prints one term: call it for each, or use `format(\"~w ~w\", [X, Y])`";

/// How Prolog spells what another notation spells differently.
pub struct Habit {
    pub right: &'static str,
    meaning: &'static str,
}

impl Habit {
    pub fn title(&self, written: &str) -> String {
        format!("{} is written `{}` in Prolog, not `{written}`", self.meaning, self.right)
    }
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
    Some(Habit { right, meaning })
}

/// For a predicate or an operator of a library that has not been imported. `clause` uses it.
pub fn missing_import(import: &Import, name: &str, clause: Place) -> Diagnostic {
    let directive = format!(":- use_module(library({})).", import.name);
    let title =
        format!("`{name}` belongs to library({}), which has not been imported", import.name);
    let found = Diagnostic::error(Code::Import, title);
    let is_mentioned =
        clause.file.text[..clause.span.start].lines().any(|line| line.starts_with(&directive[3..]));
    if clause.file.name.is_empty() {
        found.help(format!("run `{}` first, or add `{directive}` to your file", &directive[3..]))
    } else if is_mentioned {
        found.help(format!("the import above is not run until it is written `{directive}`"))
    } else {
        found
            .help(format!("add `{directive}` at the top of the file"))
            .edit(clause.start(), directive + "\n")
    }
}

pub fn unsupported(feature: &'static str) -> Diagnostic {
    let diagnostic = Diagnostic::error(
        Code::Unsupported(feature),
        format!("Tarologic does not support {feature}"),
    );
    match feature {
        "transparent predicates" => {
            diagnostic.help("declare the arguments that are goals with `meta_predicate/1`")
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
    let all = machine.builtins.iter().map(|builtin| builtin.signature).chain(library);
    let named = all.map(|signature| (read_signature(signature).0, signature));
    named
        .filter(|(functor, _)| {
            machine.database.export(*functor).is_some() && !functor.name().text().starts_with('$')
        })
        .collect()
}

pub fn system_functors(machine: &Machine) -> Vec<Functor> {
    system_predicates(machine).iter().map(|predicate| predicate.0).collect()
}

/// The predicates that the program defines or declares, in any module.
pub fn own_predicates(machine: &Machine) -> impl Iterator<Item = &Predicate> {
    let all = machine.database.predicates().map(|entry| entry.1);
    all.filter(|predicate| predicate.is_defined() && !is_system_module(predicate.module))
}
