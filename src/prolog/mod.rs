//! Prolog source that is built into the binary.

pub mod games;
mod imports;

pub use imports::{Import, is_library};

pub struct LibraryFile {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! library {
    ($($name:literal,)*) => {
        &[$(LibraryFile { name: $name, text: include_str!(concat!("library/", $name, ".pl")) }),*]
    };
}

#[rustfmt::skip]
pub const LIBRARY: &[LibraryFile] = library![
    "aggregate",
    "apply",
    "assoc",
    "atoms",
    "calls",
    "charsio",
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
    "modules",
    "nb_set",
    "observe",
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
