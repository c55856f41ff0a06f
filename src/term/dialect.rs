//! Every point on which `--iso` departs from SWI-Prolog. The rest of the code asks here.

use super::{Atom, atoms};

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Dialect {
    #[default]
    Swi,
    Iso,
}

impl Dialect {
    /// The name of a list cell.
    pub fn list_name(self) -> Atom {
        match self {
            Dialect::Swi => atoms::CONS,
            Dialect::Iso => atoms::DOT,
        }
    }

    /// The first value of the flag `double_quotes`.
    pub fn double_quotes(self) -> &'static str {
        match self {
            Dialect::Swi => "string",
            Dialect::Iso => "codes",
        }
    }

    /// `4/2` is `2` and `2**3` is `8`, not `2.0` and `8.0`; `2^ -1` is `0.5`, not an error.
    pub fn keeps_integers_exact(self) -> bool {
        self == Dialect::Swi
    }

    /// Tokens beyond the standard's: `\e`, `\u20AC`, `1e9`, `1_000`, `16'FF`, `0''`, back quotes, and
    /// line breaks and tabs inside quotes.
    pub fn has_extra_tokens(self) -> bool {
        self == Dialect::Swi
    }

    /// Terms beyond the standard's: `f(a:-b)`, `- = x` and `foo()`.
    pub fn has_loose_terms(self) -> bool {
        self == Dialect::Swi
    }

    /// `- 1` is a number, so `-(1)` must be written `- (1)`.
    pub fn joins_minus_across_layout(self) -> bool {
        self == Dialect::Iso
    }

    /// `floor(3)` is a type error, and `log(0)` is undefined rather than an overflow.
    pub fn checks_function_domains(self) -> bool {
        self == Dialect::Iso
    }

    /// Every float comes before every integer in the standard order, whatever their values.
    pub fn orders_floats_first(self) -> bool {
        self == Dialect::Iso
    }

    /// The atom that a program means by this text. Only the standard takes `'[]'` for `[]`.
    pub fn atom_spelled(self, text: &str) -> Atom {
        if text == "[]" && self == Dialect::Swi { atoms::BRACKETS } else { Atom::new(text) }
    }

    /// `atom([])` succeeds.
    pub fn has_empty_list_as_atom(self) -> bool {
        self == Dialect::Iso
    }

    /// `write_canonical([a])` gives `'.'(a,[])`.
    pub fn writes_lists_as_terms(self) -> bool {
        self == Dialect::Iso
    }

    /// `-({a})` is written `- {a}`, since SWI-Prolog reads `-{a}` as a dict.
    pub fn parts_braces_from_names(self) -> bool {
        self == Dialect::Swi
    }

    /// `'$VAR'('Name')` is written `Name`, and `'$VAR'(-1)` is written `S_1`.
    pub fn has_named_variable_labels(self) -> bool {
        self == Dialect::Swi
    }

    /// `number_codes/2` skips a comment before the number.
    pub fn has_comments_in_numbers(self) -> bool {
        self == Dialect::Iso
    }

    /// `dynamic` and the other operators that the standard lacks are defined.
    pub fn has_extra_operators(self) -> bool {
        self == Dialect::Swi
    }

    /// Built-ins raise the standard's errors where SWI-Prolog converts or fails.
    pub fn checks_strictly(self) -> bool {
        self == Dialect::Iso
    }
}
