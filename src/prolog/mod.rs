//! Prolog source that is built into the binary.

pub mod games;
mod imports;

pub use imports::{Import, is_library};

pub struct LibraryFile {
    pub name: &'static str,
    pub text: &'static str,
}

/// A module is one file, and then any parts of it, which are in the folder of the same name.
macro_rules! library {
    ($($name:literal $([$($part:literal),*])?,)*) => {
        &[$(LibraryFile {
            name: $name,
            text: concat!(
                include_str!(concat!("library/", $name, ".pl")),
                $($(include_str!(concat!("library/", $name, "/", $part, ".pl")),)*)?
            ),
        }),*]
    };
}

#[rustfmt::skip]
pub const LIBRARY: &[LibraryFile] = library![
    "aggregate",
    "apply",
    "assoc",
    "atoms",
    "calls",
    "card_search",
    "charsio",
    "clpfd",
    "clpfd/custom",
    "clpfd/globals",
    "clpfd/goals",
    "clpfd/reification",
    "clpfd/search",
    "clpfd/sets",
    "control",
    "coroutines",
    "csv",
    "ctypes",
    "database",
    "dcg",
    "dcg_basics",
    "dcg_high_order",
    "debug",
    "directives",
    "edit",
    "error",
    "expansion",
    "files",
    "flags",
    "format",
    "globals",
    "heaps",
    "integers",
    "legacy",
    "listing",
    "lists",
    "loading",
    "messages",
    "mistakes" ["evidence", "clauses", "repairs", "wording", "control", "values", "arguments",
                "arithmetic", "recursion", "grammars", "loops", "constraints", "answers"],
    "modules",
    "nb_set",
    "observe" ["tables"],
    "option",
    "ordsets",
    "pairs",
    "pcre",
    "plunit",
    "pprint",
    "random",
    "rbtrees",
    "readutil",
    "rehearsal",
    "reshaping",
    "search_tree",
    "solutions",
    "streams",
    "strings",
    "subterms",
    "system",
    "tabling",
    "terms",
    "thread",
    "tracer",
    "ugraphs",
    "why",
    "yall",
];
