//! Analysis through a host that has no files, as an editor or a web page would ask for it.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Analysis, analyse};
use crate::diagnostics::{Code, Messages};
use crate::host::Bare;
use crate::source::Text;
use crate::streams::Console;
use crate::term::{Dialect, Functor};
use crate::world::{Machine, World};

struct Nothing;

impl Console for Nothing {
    fn write(&mut self, text: &str) -> io::Result<()> {
        panic!("the program ran, and wrote {text:?}")
    }

    fn write_error(&mut self, text: &str) {
        panic!("a message was written: {text}")
    }
}

fn analysed(texts: &[(&str, &str)], dialect: Dialect) -> Analysis {
    let (console, messages) = (Rc::new(RefCell::new(Nothing)), Rc::new(Messages::default()));
    let world = World::new(&Bare, console, messages, dialect);
    let builtins = crate::builtins::tables().into_iter().flatten().chain(super::BUILTINS).collect();
    let text = |&(name, text): &(&str, &str)| Text { name: name.into(), bytes: text.into() };
    analyse(Machine::new(builtins, dialect, Rc::new(Bare), world), texts.iter().map(text).collect())
}

/// The texts after giving the first predicate of a name and arity the name `new`.
fn renamed(texts: &[(&str, &str)], name: &str, arity: usize) -> Vec<String> {
    let symbols = analysed(texts, Dialect::Swi).symbols();
    let symbol =
        symbols.iter().find(|symbol| symbol.functor == Functor::named(name, arity)).unwrap();
    let rename = |&(file, text): &(&str, &str)| {
        let mut spans =
            Vec::from_iter(symbol.names().filter(|at| at.file.name == file).map(|at| at.span));
        spans.sort_by_key(|span| std::cmp::Reverse(span.start));
        let mut text = text.to_owned();
        spans.iter().for_each(|span| text.replace_range(span.start..span.end, "new"));
        text
    };
    texts.iter().map(rename).collect()
}

#[test]
fn texts_load_each_other_without_any_file() {
    let main = ":- use_module(part).\n:- write(ran).\ngo :- shown, hidden.\n";
    let part = ":- module(part, [shown/0]).\nshown :- hidden.\nhidden.\n";
    let found = analysed(&[("main.pl", main), ("part.pl", part)], Dialect::Swi).diagnostics;
    let found =
        Vec::from_iter(found.iter().map(|one| (one.code, one.place().unwrap().file_and_line())));
    assert_eq!(found, [(Code::UnknownProcedure, "main.pl:3".into())]);
}

#[test]
fn a_rename_reaches_every_mention_and_nothing_else() {
    let part = ":- module(part, [@/2]).\n:- dynamic @/2.\n@(1, old(2, 3)).\n\
        add(X) :- assertz(@(X, 0)), retract((@(_, _) :- true)), old(X).\nold(_).\n";
    let main = ":- use_module(part, [@/2]).\n:- op(700, xfx, @).\n\
        go(L) :- maplist(@(1), L), (1) @ 2, part:@(3, 4), findall(X, @(X, old), _), Y = old/2, write(Y).\n\
        word --> @, [old].\n";
    let other = ":- module(other, []).\nold(a, b).\nuse :- old(_, _).\n";
    let with = |name| [part, main, other].map(|text| text.replace('@', name));
    let [part, main, other] = with("old");
    let mut expected = with("new");
    expected[1] = expected[1].replace("xfx, new", "xfx, old");
    assert_eq!(
        renamed(&[("part.pl", &part), ("main.pl", &main), ("other.pl", &other)], "old", 2),
        expected
    );
}

#[test]
fn an_outline_has_each_clause() {
    let symbols =
        analysed(&[("a.pl", "'a b'(1).\n'a b'(X) :-\n  nl, s(X, []).\ns --> [].")], Dialect::Swi)
            .symbols();
    let text = |place: &crate::source::Place| place.span.of(&place.file.text).to_owned();
    let clauses = symbols.iter().flat_map(|symbol| &symbol.clauses);
    let outline = Vec::from_iter(
        clauses.map(|one| (text(&one.name), text(&one.whole).len(), one.is_grammar_rule)),
    );
    assert_eq!(
        outline,
        [("'a b'".into(), 8, false), ("'a b'".into(), 26, false), ("s".into(), 8, true)]
    );
    let system = symbols.iter().filter(|symbol| symbol.is_system);
    assert!(
        system
            .map(|symbol| (symbol.module.text(), symbol.functor.name().text()))
            .eq([("user", "nl")])
    );
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "foo", "foo(X)", "bar(X, Y)", "write(", "X", "Sum", "Sun", "_", "1", "0'", "1.0e999", " ",
    " ", "\n", "\n    ", "\t", "(", ")", "[", "]", "{", "}", ",", ", ", "|", ".", ". ", ".\n",
    ".\n", ":-", " :- ", ":", "-", "-->", "->", ";", "!", "=", " is ", "<", "<=", "+", "not ",
    " if ", "'", "'", "\"", "`", "\\", "%", "/*", "*/", "#", "//", "#=", "?", "‘", "’", "“", "é",
    "É", "–", "，", "字", "\u{1b}", "\r", "\u{200b}", "\u{a0}", "\u{301}", "\u{9b}", "clauses",
    "dynamic ", "@", "format(", "phrase(", "in", "=>", "/", "findall(",
];

proptest! {
    #![proptest_config(Config {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_text_gets_printable_messages(
        pieces in prop::collection::vec(prop::sample::select(PIECES), 1..24),
        repeats in prop::sample::select([[1; 19].as_slice(), &[25]].concat()),
        dialect in prop::sample::select(vec![Dialect::Swi, Dialect::Swi, Dialect::Iso]),
    ) {
        let text = pieces.concat().repeat(repeats);
        let mut analysis = analysed(&[("a.pl", &text)], dialect);
        analysis.symbols();
        let mut shown = Vec::from_iter(analysis.diagnostics.iter().map(|found| found.render(false)));
        let machine = &mut analysis.machine;
        let read = crate::syntax::read_term(&text, 0, &machine.world.syntax, crate::syntax::Ending::Optional);
        if let Some(Err(error)) = read.map(|read| read.result) {
            shown.push(crate::diagnostics::unreadable_query(machine, &text, error));
        }
        let is_obeyed = |shown: char| shown.is_control() && shown != '\n' && shown != '\t';
        assert!(!shown.concat().contains(is_obeyed), "{shown:?}");
    }
}
