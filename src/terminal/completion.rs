//! What Tab offers: the names of predicates, and of files.

use std::collections::BTreeSet;
use std::path::is_separator;

use rustyline::completion::Pair;

use crate::session::lookup::started_name;
use crate::syntax::{Lexer, Problem, TokenKind, quoted_atom};
use crate::term::{Atom, Dialect};

/// Text after which a bare name is a program's.
const LOADERS: [&str; 4] = ["consult(", "reconsult(", "ensure_loaded(", "use_module("];

/// Where the last word of `typed` starts, and what may replace it.
pub fn complete(
    typed: &str,
    predicates: &BTreeSet<String>,
    dialect: Dialect,
) -> (usize, Vec<Pair>) {
    if let Some(token) = Lexer::new(typed, 0, dialect).last()
        && token.kind == TokenKind::Bad(Problem::UnclosedQuote)
    {
        let (quote, path) = typed[token.span.start..].split_at(1);
        let (folder, prefix) = path.split_at(path.rfind(is_separator).map_or(0, |end| end + 1));
        let offer = |name: String| {
            let ending = if name.ends_with('/') { "" } else { quote };
            let escaped = name.replace(quote, &quote.repeat(2));
            Pair { replacement: escaped + ending, display: name }
        };
        return (
            typed.len() - prefix.len(),
            files(folder, prefix).into_iter().map(offer).collect(),
        );
    }
    let Some(prefix) = started_name(typed, dialect) else { return (typed.len(), Vec::new()) };
    let before = &typed[..typed.len() - prefix.len()];
    let offer = |name: &str| Pair {
        display: name.into(),
        replacement: quoted_atom(Atom::new(name)).into(),
    };
    let is_in_list = before.trim_start().starts_with('[') && !before.contains([']', '(']);
    let mut offers: Vec<Pair> = Vec::new();
    if is_in_list || LOADERS.iter().any(|loader| before.ends_with(loader)) {
        offers.extend(
            files("", prefix).iter().filter_map(|name| name.strip_suffix(".pl")).map(offer),
        );
    }
    if offers.is_empty() && !prefix.is_empty() {
        offers.extend(
            predicates
                .iter()
                .map(String::as_str)
                .filter(|name| name.starts_with(prefix))
                .map(offer),
        );
    }
    (before.len(), offers)
}

/// The names in a folder that start with `prefix`. A folder's ends in `/`.
fn files(folder: &str, prefix: &str) -> BTreeSet<String> {
    let entries = std::fs::read_dir(if folder.is_empty() { "." } else { folder });
    let names = entries.into_iter().flatten().flatten().filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        Some(if entry.path().is_dir() { name + "/" } else { name })
    });
    let is_hidden = |name: &str| prefix.is_empty() && name.starts_with('.');
    names.filter(|name| name.starts_with(prefix) && !is_hidden(name)).collect()
}
