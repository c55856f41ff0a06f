//! `help/0`, `help/1` and `apropos/1`.

use std::fmt::Write;

use super::articles::{self, Article};
use crate::syntax::indicator;
use crate::term::{Fallible, atoms};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("help", "Shows how to use the prompt.", overview),
    det("help(+Topic)", "Describes the predicates that Topic names: Name, Name/Arity or Name//Arity.", help),
    det("apropos(+Word)", "Lists the predicates whose name or description holds Word.", apropos),
];

/// Longer help on a name, which follows that of its predicates.
const GUIDES: [(&str, &str); 2] =
    [("format", include_str!("guides/format.txt")), ("-->", include_str!("guides/grammars.txt"))];

const OVERVIEW: &str = "\
Type a query and end it with a full stop. After an answer, ; looks for the next and Enter stops.

  [family].               Load family.pl
  make.                   Load again the files that have changed
  edit.                   Open the file in your editor, and then load it again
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

fn overview(machine: &mut Machine, _: &Arguments) -> Fallible<bool> {
    let mut text = OVERVIEW.to_string();
    let articles = articles::of_program(machine, atoms::USER);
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
    let mut articles = articles::callable(machine, atoms::USER);
    articles.retain(|article| article.functor.name() == wanted.name());
    // With the wrong arity, the other arities are the best help.
    if topic.is_compound() && articles.iter().any(|article| article.functor == wanted) {
        articles.retain(|article| article.functor == wanted);
    }
    let mut text: String = articles.iter().map(Article::to_string).collect();
    let name = wanted.name().text();
    text.extend(GUIDES.iter().filter(|guide| guide.0 == name).map(|guide| guide.1));
    if text.is_empty() {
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
    for Article { functor, description, .. } in articles::callable(machine, atoms::USER) {
        let (indicator, description) = (indicator(functor), description.join(" "));
        if format!("{indicator} {description}").to_lowercase().contains(&word) {
            _ = writeln!(text, "{indicator:<24} {description}");
        }
    }
    text
}
