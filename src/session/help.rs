//! `help/0`, `help/1` and `apropos/1`.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::catalogue::{Entry, commented_entries, system_entries};
use crate::compile::is_system_module;
use crate::machine::database::Definition;
use crate::source::FileId;
use crate::syntax::indicator;
use crate::term::{Fallible, Functor, atoms};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("help", "Shows how to use the prompt.", overview),
    det("help(+Topic)", "Describes the predicates that Topic names: Name, Name/Arity or Name//Arity.", help),
    det("apropos(+Word)", "Lists the predicates whose name or description holds Word.", apropos),
];

const OVERVIEW: &str = "\
Type a query and end it with a full stop. After an answer, ; looks for the next and Enter stops.

  [family].               Load family.pl
  make.                   Load again the files that have changed
  listing(parent).        Show a predicate's clauses
  why(parent(ann, X)).    Show why a goal succeeds or fails
  trace.                  Step through the next query
  help(append/3).         Describe a predicate
  apropos(sort).          Find predicates by a word
  halt.                   Leave, as Ctrl-D does

Tab completes names, the up arrow recalls queries, and Ctrl-C stops a running query.
";
/// How many of the program's predicates the overview names.
const MAX_LISTED: usize = 40;

/// What is said of one predicate.
struct Article {
    functor: Functor,
    heading: String,
    description: Vec<String>,
}

impl From<&Entry<'_>> for Article {
    fn from(entry: &Entry) -> Article {
        let description = entry.description.iter().map(|&line| line.into()).collect();
        Article { functor: entry.functor, heading: entry.signature.into(), description }
    }
}

fn overview(machine: &mut Machine, _: &Arguments) -> Fallible<bool> {
    let mut text = OVERVIEW.to_string();
    let articles = program_articles(machine);
    if !articles.is_empty() {
        text.push_str("\nThe loaded program defines:\n");
    }
    for article in articles.iter().take(MAX_LISTED) {
        _ = writeln!(text, "  {}", article.heading);
    }
    if articles.len() > MAX_LISTED {
        _ = writeln!(text, "  and {} more", articles.len() - MAX_LISTED);
    }
    machine.world.streams.write(&text).map(|()| true)
}

fn help(machine: &mut Machine, &[topic, ..]: &Arguments) -> Fallible<bool> {
    let topic = machine.heap.strip_module(atoms::USER, topic).1;
    let written = machine.callable(topic)?;
    let wanted = match (written.name().text(), written.arity()) {
        ("/" | "//", 2) => machine.read_indicator(topic)?,
        _ => written,
    };
    let mut articles = all_articles(machine);
    articles.retain(|article| article.functor.name() == wanted.name());
    // With the wrong arity, the other arities are the best help.
    if topic.is_compound() && articles.iter().any(|article| article.functor == wanted) {
        articles.retain(|article| article.functor == wanted);
    }
    let mut text = String::new();
    for article in &articles {
        _ = writeln!(text, "{}", article.heading);
        article.description.iter().for_each(|line| _ = writeln!(text, "    {line}"));
    }
    if articles.is_empty() {
        let name = wanted.name().text();
        _ = writeln!(text, "No predicate is called {name}.");
        text.push_str(&summaries(machine, name));
    }
    machine.world.streams.write(&text).map(|()| true)
}

fn apropos(machine: &mut Machine, &[word, ..]: &Arguments) -> Fallible<bool> {
    let word = machine.text(word)?.into_owned();
    let mut text = summaries(machine, &word);
    if text.is_empty() {
        _ = writeln!(text, "No predicate mentions {word}.");
    }
    machine.world.streams.write(&text).map(|()| true)
}

/// A line for each predicate that mentions a word.
fn summaries(machine: &Machine, word: &str) -> String {
    let word = word.to_lowercase();
    let mut text = String::new();
    for Article { functor, description, .. } in all_articles(machine) {
        let (indicator, description) = (indicator(functor), description.join(" "));
        if format!("{indicator} {description}").to_lowercase().contains(&word) {
            _ = writeln!(text, "{indicator:<24} {description}");
        }
    }
    text
}

/// The program's predicates, then those of the system's that it has not replaced.
fn all_articles(machine: &Machine) -> Vec<Article> {
    let mut entries = system_entries(&machine.builtins);
    entries.retain(|entry| {
        !matches!(machine.database.resolve(atoms::USER, entry.functor), Definition::Clauses(_))
    });
    program_articles(machine).into_iter().chain(entries.iter().map(Article::from)).collect()
}

/// The predicates that a query can call and a program defined, in the order of their source.
fn program_articles(machine: &Machine) -> Vec<Article> {
    let database = &machine.database;
    let mut by_file: BTreeMap<Option<FileId>, Vec<(u32, Functor)>> = BTreeMap::new();
    for (id, predicate) in database.predicates() {
        if !is_system_module(predicate.module)
            && database.resolve(atoms::USER, predicate.functor) == Definition::Clauses(id)
        {
            let source = predicate.clauses().iter().find_map(|clause| clause.source);
            let place = (source.map_or(0, |source| source.offset), predicate.functor);
            by_file.entry(source.map(|source| source.file)).or_default().push(place);
        }
    }
    let mut articles = Vec::new();
    for (file, mut places) in by_file {
        let file = file.map(|file| &machine.world.files[file as usize]);
        let entries = file.map_or(Vec::new(), |file| commented_entries(&file.text));
        places.sort_by_key(|place| place.0);
        for (_, functor) in places {
            let count = articles.len();
            articles
                .extend(entries.iter().filter(|entry| entry.functor == functor).map(Article::from));
            if articles.len() == count {
                let description = vec![match file {
                    Some(file) => format!("Defined in {}, with no %! comment.", file.name),
                    None => "A dynamic predicate of the program.".into(),
                }];
                articles.push(Article { functor, heading: indicator(functor), description });
            }
        }
    }
    articles
}
