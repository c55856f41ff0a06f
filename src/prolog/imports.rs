//! What `:- use_module(library(Name)).` means.
//!
//! Most libraries are there from the start, and importing one does nothing. It is accepted if a file
//! of [`LIBRARY`] has its name, with `_` for `/`, or if [`OTHER_NAMES`] lists it. A library that
//! would take names or operators away from programs waits to be imported, and is in [`IMPORTS`].

use super::LIBRARY;

/// The libraries whose predicates are in files of other names, or are built in.
const OTHER_NAMES: &str = "
    ansi_term apply_macros arithmetic backcomp between codesio date dialect dif edinburgh filesex gensym
    main make occurs pio porter_stem prolog_code prolog_stack pure_input quintus readln shell
    solution_sequences sort statistics time tty varnumbers when writef
";

/// A library whose predicates and operators exist only once a program has imported it.
pub struct Import {
    /// Its files are the one of this name in [`LIBRARY`], and all in the folder of this name.
    /// One that has none is refused, but its operators spare the program more errors.
    pub name: &'static str,
    pub other_names: &'static [&'static str],
    /// Lines of a priority, a type and names. The library's own files are read with them too.
    pub operators: &'static str,
}

const IMPORTS: &[Import] = &[
    Import {
        name: "clpfd",
        other_names: &["clp/clpfd"],
        operators: r"
            760 yfx #<==>
            750 xfy #==>
            750 yfx #<==
            740 yfx #\/
            730 yfx #\
            720 yfx #/\
            710 fy  #\
            700 xfx #> #< #>= #=< #= #\= in ins in_set
            450 xfx ..
            150 fx  #",
    },
    Import {
        name: "bounds",
        other_names: &["clp/bounds", "clpz"],
        operators: r"
            760 yfx #<==> #<=>
            750 xfy #==> #=>
            750 yfx #<== #<=
            740 yfx #\/
            720 yfx #/\
            710 fy  #\
            700 xfx #> #< #>= #=< #= #\= in ins
            450 xfx ..",
    },
    Import { name: "card_search", other_names: &[], operators: "" },
    Import { name: "clpb", other_names: &["clp/clpb"], operators: "300 fy ~\n500 yfx #" },
    Import {
        name: "chr",
        other_names: &[],
        operators: r"
            1200 xfx @
            1190 xfx pragma
            1180 xfx ==> <=>
            1150 fx  chr_constraint chr_type ?
            1130 xfx --->
            1100 xfx \
            500  yfx #",
    },
];

impl Import {
    pub fn named(name: &str) -> Option<&'static Import> {
        IMPORTS.iter().find(|import| import.name == name || import.other_names.contains(&name))
    }

    /// Those that are built in.
    pub fn supported() -> impl Iterator<Item = &'static Import> {
        IMPORTS.iter().filter(|import| import.files().next().is_some())
    }

    /// The import that a file of [`LIBRARY`] waits for.
    pub fn of_file(file: usize) -> Option<&'static Import> {
        Import::named(LIBRARY[file].name.split('/').next()?)
    }

    /// Its files, as indexes into [`LIBRARY`].
    pub fn files(&self) -> impl Iterator<Item = usize> {
        let is_own = |file| Import::of_file(file).is_some_and(|import| import.name == self.name);
        (0..LIBRARY.len()).filter(move |&file| is_own(file))
    }
}

/// Whether `library(Name)` can be imported.
pub fn is_library(name: &str) -> bool {
    let file_name = name.replace('/', "_");
    Import::named(name).is_some_and(|import| import.files().next().is_some())
        || LIBRARY.iter().any(|file| file.name == file_name)
        || OTHER_NAMES.split_whitespace().any(|other| other == name)
}
