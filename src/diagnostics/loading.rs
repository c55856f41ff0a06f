//! Words what the loader reports.

use super::diagnostic::{Code, Diagnostic, Severity};
use super::runtime::{self, Origin, show};
use super::{lints, slips};
use crate::source::{Place, Source};
use crate::syntax::indicator;
use crate::world::Machine;

use crate::term::{Cell, Functor, atoms};

/// How grave a message of the loader's is, by its name.
pub fn severity_of(name: &str) -> Severity {
    match name {
        "scattered" | "redefined" | "hides_import" | "directive_failed" | "guessed_encoding" => {
            Severity::Warning
        }
        _ => Severity::Error,
    }
}

/// The message for an argument of `'$report'/1`, whose last argument is its source.
pub fn describe(machine: &mut Machine, message: Cell, source: Option<Source>) -> Diagnostic {
    let parts: Vec<Cell> = machine.heap.arguments(message).collect();
    let name = machine.heap.functor(message).map_or("", |functor| functor.name().text());
    let place = source.and_then(|source| source.place(&machine.world.files));
    let functor = parts.first().and_then(|&first| machine.read_indicator(first).ok());
    let word = parts.first().and_then(|first| first.as_atom()).map_or("", |atom| atom.text());
    let earlier = |machine: &Machine, term| {
        Source::from_term(&machine.heap, term)?.place(&machine.world.files)
    };
    match (name, &parts[..], functor) {
        ("load_error", &[ball, _], _) => {
            let clause = source.and_then(|source| source.read(&machine.world.files));
            runtime::explain(machine, ball, Origin { text: clause, place })
        }
        ("test_report", [_, _, _], _) => super::describe_test(machine, message),
        ("protected", _, Some(functor)) => lints::redefinition(functor, place),
        ("unsupported", _, _) => slips::unsupported(word).at(place, ""),
        ("unmatched_conditional", _, _) => {
            let partner = if word == "if" { "endif" } else { "if" };
            Diagnostic::error(Code::Directive, format!("this `:- {word}` has no `:- {partner}`"))
                .at(place, "")
        }
        ("undefined_export", _, Some(functor)) => {
            let title =
                format!("the module exports `{}`, but does not define it", indicator(functor));
            Diagnostic::error(Code::UnknownProcedure, title).at(place, "")
        }
        ("import_clash", &[_, from, first, _], Some(functor)) => {
            let (name, [from, first]) =
                (indicator(functor), [from, first].map(|module| show(machine, module)));
            let title = format!(
                "`{name}` is not imported from `{from}`, because it already comes from `{first}`"
            );
            let help =
                format!("write `{from}:` before its calls, or import it with `{name} as NewName`");
            Diagnostic::error(Code::Import, title).at(place, "").help(help)
        }
        ("hides_import" | "redefines_import", &[_, from, _], Some(functor)) => {
            let (shown, from) = (indicator(functor), show(machine, from));
            let title = match name {
                "hides_import" => {
                    format!("this program's own `{shown}` hides the one that `{from}` exports")
                }
                _ => format!(
                    "`{shown}` was imported from `{from}` by name, so it cannot be defined here"
                ),
            };
            let help = format!(
                "give one of them another name, or import `{from}` with `except([{shown}])`"
            );
            Diagnostic::new(severity_of(name), Code::Import, title).at(place, "").help(help)
        }
        ("directive_failed", &[goal, _], _) => {
            let goal = machine.heap.strip_module(atoms::USER, goal).1;
            let label = format!("`{}` has no solution", show(machine, goal));
            Diagnostic::warning(Code::Directive, "this directive failed").at(place, label)
        }
        ("scattered", &[_, first, _], Some(functor)) => {
            scattered(functor, place, earlier(machine, first))
        }
        ("redefined", &[_, first, _], Some(functor)) => {
            redefined(functor, place, earlier(machine, first))
        }
        ("guessed_encoding", &[encoding, _], _) => guessed_encoding(
            encoding.as_atom().map_or("", |name| name.text()),
            source.map(|source| {
                Place::character(&machine.world.files[source.file as usize], source.offset as usize)
            }),
        ),
        ("games_stepped_aside", _, _) => {
            let title = "the bundled games have stepped aside for your program; \
                start with `--games` to keep them";
            Diagnostic::new(Severity::Note, Code::Games, title)
        }
        ("message", &[_, text], _) => {
            let severity = if word == "error" { Severity::Error } else { Severity::Warning };
            match machine.heap.as_string(text) {
                Some(text) => Diagnostic::new(severity, Code::Message, text),
                None => Diagnostic { severity, ..runtime::describe(machine, text) },
            }
        }
        _ => Diagnostic::warning(Code::Message, show(machine, message)).at(place, ""),
    }
}

fn scattered(functor: Functor, place: Option<Place>, earlier: Option<Place>) -> Diagnostic {
    let name = indicator(functor);
    let mut found =
        Diagnostic::warning(Code::Scattered, format!("the clauses of `{name}` are not together"));
    if let Some(first) = &earlier {
        found = found.edit(first.start(), format!(":- discontiguous({name}).\n"));
    }
    found
        .at(place, "this one comes after clauses of another predicate")
        .at(earlier, "an earlier one is here")
        .help(format!("move them together, or write `:- discontiguous {name}.` above them"))
}

fn redefined(functor: Functor, place: Option<Place>, earlier: Option<Place>) -> Diagnostic {
    let name = indicator(functor);
    Diagnostic::warning(Code::Redefined, format!("`{name}` was already defined in another file"))
        .at(place, "these clauses replace the earlier ones")
        .at(earlier, "first defined here")
        .help(format!("to keep both, write `:- multifile {name}.` in each file"))
}

/// `place` is the first character that is not ASCII.
fn guessed_encoding(encoding: &str, place: Option<Place>) -> Diagnostic {
    Diagnostic::warning(
        Code::Encoding,
        format!("this file is not UTF-8, so it was read as {encoding}"),
    )
    .at(place, "check that this is the character that you meant")
    .help("save the file as UTF-8")
}
