//! What is documented: the rows of the built-ins, and `%!` comments. Help, completion and the
//! reference page all read it.

use crate::prolog::LIBRARY;
use crate::syntax::read_signature;
use crate::term::Functor;
use crate::world::Builtin;

/// The compiler runs these itself, so they have no row.
const CONTROL_CONSTRUCTS: &str = "\
%!  ,(:First, :Second)
%   First holds, and then Second does.
%!  ;(:Either, :Or)
%   Either holds, or else Or does. `(If -> Then ; Else)` runs Else only if If fails.
%!  ->(:If, :Then)
%   Then holds for the first solution of If.
%!  *->(:If, :Then)
%   Then holds for some solution of If. With `; Else`, Else runs only if If has none.
";

pub struct Entry<'a> {
    pub functor: Functor,
    /// Such as `last(?List, ?Last) is nondet.`
    pub signature: &'a str,
    pub description: Vec<&'a str>,
}

/// Every predicate that the system offers to programs, by name and arity.
pub fn system_entries(builtins: &[&'static Builtin]) -> Vec<Entry<'static>> {
    let rows = builtins.iter().map(|row| Entry {
        functor: row.functor(),
        signature: row.signature,
        description: vec![row.help],
    });
    let comments = LIBRARY
        .iter()
        .map(|file| file.text)
        .chain([CONTROL_CONSTRUCTS])
        .flat_map(commented_entries);
    let mut entries: Vec<Entry> = rows.chain(comments).collect();
    entries.retain(|entry| !entry.functor.name().text().starts_with('$'));
    entries.sort_by_cached_key(|entry| (entry.functor.name().text(), entry.functor.arity()));
    entries
}

/// Each `%!` line of a program, with the `%` lines below it. Adjacent `%!` lines share those.
pub fn commented_entries(text: &str) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    let mut lines = text.lines().peekable();
    while lines.peek().is_some() {
        let signatures: Vec<&str> = std::iter::from_fn(|| lines.next_if(is_signature)).collect();
        if signatures.is_empty() {
            lines.next();
            continue;
        }
        let is_comment = |line: &&str| line.starts_with('%') && !is_signature(line);
        let description: Vec<&str> = std::iter::from_fn(|| lines.next_if(is_comment))
            .map(|line| line.trim_start_matches('%').trim())
            .filter(|line| !line.is_empty())
            .collect();
        entries.extend(signatures.into_iter().map(|line| {
            let signature = line["%!".len()..].trim();
            Entry { functor: functor_of(signature), signature, description: description.clone() }
        }));
    }
    entries
}

fn is_signature(line: &&str) -> bool {
    line.starts_with("%!")
}

/// Also reads what programs write and the library does not: `main.`, `p/2` and `noun(?N)//`.
fn functor_of(signature: &str) -> Functor {
    let hidden_arguments = if signature.contains("//") { 2 } else { 0 };
    let functor = read_signature(signature.trim_end_matches('.')).0;
    let (name, arity) = match functor.name().text().split_once('/') {
        Some((name, arity)) if !name.is_empty() => {
            (name, arity.trim_matches(['/', ':']).parse::<u8>().unwrap_or(0).into())
        }
        _ => (functor.name().text(), functor.arity()),
    };
    Functor::named(name, arity + hidden_arguments)
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use super::*;
    use crate::session::setup::tables;

    const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/predicates.md");
    const INTRODUCTION: &str = "\
# Predicates

Every predicate below is ready without an import. `help(Name)` shows the same text at the prompt.

| Mode | The argument is |
|---|---|
| `+` | given |
| `-` | a result |
| `?` | either |
| `@` | inspected and left unbound |
| `:` | a goal, or belongs to a module. `:Goal/2` is called with two more arguments |

`det` succeeds once, `semidet` at most once, `multi` at least once, and `nondet` any number of times.
Operators are shown in the canonical form: `is(-Number, +Expression)` is `Number is Expression`.

This page is generated from the source: `TAROLOGIC_UPDATE=1 cargo test --lib reference_page`.
";

    fn entries() -> Vec<Entry<'static>> {
        system_entries(&tables().into_iter().flatten().collect::<Vec<_>>())
    }

    fn reference_page() -> String {
        let initial = |entry: &Entry| {
            entry.functor.name().text().chars().next().filter(char::is_ascii_lowercase)
        };
        let mut entries = entries();
        entries.sort_by_key(initial);
        let mut page = INTRODUCTION.to_string();
        for section in entries.chunk_by(|one, other| initial(one) == initial(other)) {
            let title = initial(&section[0])
                .map_or("Symbols".into(), |letter| letter.to_uppercase().to_string());
            _ = writeln!(page, "\n## {title}\n\n| Predicate | Meaning |\n|---|---|");
            for entry in section {
                let cells = [
                    format!("`{}`", entry.signature.trim_end_matches('.')),
                    entry.description.join(" "),
                ];
                _ = writeln!(
                    page,
                    "| {} |",
                    cells.map(|cell| cell.replace('|', "\\|")).join(" | ")
                );
            }
        }
        page
    }

    #[test]
    fn reference_page_is_current() {
        let page = reference_page();
        if std::env::var_os("TAROLOGIC_UPDATE").is_some() {
            std::fs::write(PAGE, &page).unwrap();
        }
        let saved = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
        assert!(saved == page, "stale: run TAROLOGIC_UPDATE=1 cargo test --lib reference_page");
    }

    #[test]
    fn every_predicate_is_described_once() {
        let entries = entries();
        let bare = entries.iter().filter(|entry| entry.description.concat().is_empty());
        let repeated = entries.windows(2).filter(|pair| pair[0].functor == pair[1].functor);
        let faults = bare.chain(repeated.flatten()).map(|entry| entry.signature);
        assert_eq!(faults.collect::<Vec<_>>(), [""; 0]);
    }
}
