//! The language server, through the real binary.

#![cfg(feature = "lsp")]

mod client;
mod lenses;
mod navigation;
mod problems;
mod protocol;
mod rename;

/// A program in three files, and a second one that shares the last.
const FAMILY: &[(&str, &str)] = &[
    (
        "main.pl",
        ":- consult(rules).\nshow(X) :- write(X), nl.\nmain :- ancestor(ann, X), parent(X, _).\n",
    ),
    (
        "rules.pl",
        ":- ensure_loaded(data/'mes faits').\n\
         %!  ancestor(?Old, ?Young) is nondet.\n%\n%   Old comes <b>before</b> Young.\n\
         ancestor(X, Y) :- parent(X, Y), show(X).\n\
         ancestor(X, Z) :- parent(X, Y), ancestor(Y, Z).\n",
    ),
    ("data/mes faits.pl", "%!  parent(?Old, ?Young)\r\nparent(ann, bob).\r\nparent(bob, cy).\r\n"),
    ("other/count.pl", ":- ['../data/mes faits.pl'].\nall(L) :- maplist(parent, L, _).\n"),
    ("unrelated.pl", "parent(rules, main).\n"),
];
