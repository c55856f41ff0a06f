//! Why a predicate that is called does not exist.

use super::diagnostic::{Code, Diagnostic, counted, listed};
use super::slips::{ONE_AT_A_TIME, habit, missing_import, own_predicates, slip, unsupported};
use crate::machine::database::Definition;
use crate::machine::library::exports_of;
use crate::prolog::Import;
use crate::prolog::games::GAMES;
use crate::source::{Place, SourceFile, Written, brief};
use crate::syntax::{indicator, quoted_atom, read_signature, signatures};
use crate::term::{Atom, Functor};
use crate::world::{Machine, is_in_swi_prolog, unsupported_feature, unsupported_library};

const GAMES_HELP: &str = "it belongs to the bundled games, which step aside for your own file: \
    start with `--games` to keep them";

/// A message with no place yet, and a label for the call.
type Cause = (Diagnostic, String);

/// How much a message knows of why a predicate is missing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Known,
    /// A predicate with a like name may have been meant.
    Guessed,
    None,
}

/// A call of a predicate that does not exist.
pub struct Unknown<'a> {
    functor: Functor,
    call: Option<Written<'a>>,
    /// The program's own predicates that the caller can see.
    defined: Vec<Functor>,
    /// A module that has the predicate, and keeps it from the caller.
    hidden_in: Option<Atom>,
    system: &'a [Functor],
}

pub fn unknown_procedure(functor: Functor) -> Diagnostic {
    Diagnostic::error(Code::UnknownProcedure, format!("unknown procedure `{}`", indicator(functor)))
}

impl<'a> Unknown<'a> {
    pub fn new(
        machine: &Machine,
        module: Atom,
        functor: Functor,
        call: Option<Written<'a>>,
        system: &'a [Functor],
    ) -> Self {
        let is_visible = |&other: &Functor| {
            matches!(machine.database.resolve(module, other), Definition::Clauses(_))
        };
        Unknown {
            functor,
            call,
            defined: own_predicates(machine).map(|own| own.functor).filter(is_visible).collect(),
            hidden_in: own_predicates(machine)
                .find(|own| own.functor == functor)
                .map(|own| own.module),
            system,
        }
    }

    /// Adds predicates that will exist once the program runs.
    pub fn also_knows(&mut self, others: impl Iterator<Item = Functor>) {
        let mut others: Vec<Functor> = others
            .filter(|other| !self.defined.contains(other) && !self.system.contains(other))
            .collect();
        others.sort_by_cached_key(|functor| (functor.name().text(), functor.arity()));
        self.defined.extend(others);
    }

    pub fn explain(&self, place: Option<Place>) -> (Diagnostic, Certainty) {
        let (name, arity) = (self.name(), self.functor.arity());
        let mut games = GAMES.iter().flat_map(|game| signatures(game.1));
        let is_game = games.any(|line| read_signature(line).0 == self.functor);
        let feature = || Some(unsupported(unsupported_feature(name)?));
        let known = |cause: Option<Cause>| Some((cause?, Certainty::Known));
        let guessed = |cause: Option<Cause>| Some((cause?, Certainty::Guessed));
        let cause =
            known(self.hidden().or_else(|| self.without_braces()))
                .or_else(|| guessed(self.other_arity(&self.defined)))
                .or_else(|| known(self.not_a_goal()))
                .or_else(|| {
                    known(feature().map(|found| {
                        (found, format!("`{}` is part of it", indicator(self.functor)))
                    }))
                })
                .or_else(|| guessed(self.near(&self.defined, true)))
                .or_else(|| known(self.elsewhere()))
                .or_else(|| guessed(self.other_arity(self.system)))
                .or_else(|| guessed(is_game.then(|| self.labelled("not defined"))))
                .or_else(|| known(foreign_name(name, arity).map(|advice| self.labelled(advice))))
                .or_else(|| guessed(self.near_system()))
                .or_else(|| guessed(self.near(&self.defined, false)))
                .or_else(|| guessed(self.bare_word()));
        let Some(((mut diagnostic, label), certainty)) = cause else {
            return (
                unknown_procedure(self.functor).at(place, "no clause defines it"),
                Certainty::None,
            );
        };
        if diagnostic.helps.is_empty() {
            let help = if is_game { Some(GAMES_HELP) } else { surplus_arguments(name, arity) };
            diagnostic.helps.extend(help.map(String::from));
        }
        let operator = self.call.filter(|call| call.is_infix() && habit(name, true).is_some());
        (diagnostic.at(operator.map(Written::operator).or(place), label), certainty)
    }

    fn hidden(&self) -> Option<Cause> {
        let (module, name) = (self.hidden_in?, indicator(self.functor));
        let label = format!("the module `{module}` has one, but it is not imported here");
        let help = format!(
            "export `{name}` from `{module}` and load that with `use_module/1`, or write `{module}:` before the call"
        );
        Some((unknown_procedure(self.functor).help(help), label))
    }

    /// A predicate that a library has once it is imported, or that only SWI-Prolog has.
    fn elsewhere(&self) -> Option<Cause> {
        let name = indicator(self.functor);
        let has_it = |import: &&Import| {
            import.files().flat_map(exports_of).any(|export| export.0 == self.functor)
        };
        let own = format!("if `{name}` is meant to be your own, define it");
        if let Some(import) = Import::supported().find(has_it) {
            let clause = self
                .call
                .map_or(Place::character(&SourceFile::typed(""), 0), |call| call.root().place());
            return Some((missing_import(import, &name, clause), String::new()));
        }
        let title = format!("Tarologic does not have SWI-Prolog's `{name}`");
        let found = Diagnostic::error(Code::Unsupported(self.name()), title).help(own);
        is_in_swi_prolog(self.functor).then(|| (found, String::new()))
    }

    /// Offers another name for the call.
    fn renamed(&self, found: Diagnostic, name: &str) -> Diagnostic {
        match self.call.filter(|call| call.key().0 == self.name()) {
            Some(call) => found.edit(call.name(), name),
            None => found,
        }
    }

    fn not_a_goal(&self) -> Option<Cause> {
        let (name, arity) = (self.name(), self.functor.arity());
        let is_equation =
            |goal: Written| goal.key() == ("=", 2) && goal.arguments().any(Written::is_operation);
        if let Some(braces) = self.call.filter(|call| call.key() == ("{}", 1))
            && braces.argument(0).items().into_iter().any(is_equation)
        {
            let found = unsupported(unsupported_library("clpr")?)
                .help("to compute one unknown from the others, use `is`");
            return Some((found, "an equation in braces is a constraint over the reals".into()));
        }
        not_a_goal(name, arity).or_else(|| {
            let habit = habit(name, true)
                .filter(|_| arity == 2 && !name.starts_with(char::is_alphabetic))?;
            let found = Diagnostic::error(Code::UnknownProcedure, habit.title(name));
            Some((self.renamed(found, habit.right), format!("write `{}` here", habit.right)))
        })
    }

    /// The system has a thousand names, so many a word is near one of them by chance.
    fn near_system(&self) -> Option<Cause> {
        let name = self.name();
        let is_slip = |other: &Functor| {
            let other = other.name().text();
            if !other.starts_with(|first| name.starts_with(first)) {
                return false;
            }
            let is_other_word = name.len() <= 5 && strsim::hamming(name, other) == Ok(1);
            let allowed = if name.len() > 9 { 2 } else { 1 };
            slip(name, other).is_some_and(|distance| {
                distance == 0 || distance <= allowed && name.len() > 3 && !is_other_word
            })
        };
        self.near(&Vec::from_iter(self.system.iter().copied().filter(is_slip)), true)
    }

    fn name(&self) -> &'static str {
        self.functor.name().text()
    }

    fn labelled(&self, label: impl Into<String>) -> Cause {
        (unknown_procedure(self.functor), label.into())
    }

    /// The call, if a grammar rule has given it two more arguments.
    fn nonterminal(&self) -> Option<Written<'_>> {
        self.call.filter(|call| {
            call.root().is_grammar_rule() && call.key().1 + 2 == self.functor.arity()
        })
    }

    /// As in `n(X) --> [Y], X is Y + 1.`
    fn without_braces(&self) -> Option<Cause> {
        let call = self.nonterminal()?;
        let mut known = self.system.iter().chain(&self.defined);
        let meant = call.functor().filter(|meant| known.any(|other| other == meant))?;
        let help =
            format!("to call `{}` as it is, write `{{ {} }}`", indicator(meant), call.brief());
        let label = "a grammar rule gives this two more arguments".into();
        let found =
            unknown_procedure(self.functor).edit(call.place(), format!("{{ {} }}", call.text()));
        Some((found.help(help), label))
    }

    /// As in `article --> the.`
    fn bare_word(&self) -> Option<Cause> {
        let word = self.nonterminal().filter(|call| call.key().1 == 0)?.brief();
        let help = format!("if it is a word that the rule reads, write `[{word}]`");
        Some((unknown_procedure(self.functor).help(help), "no rule defines it".into()))
    }

    fn near(&self, known: &[Functor], has_same_arity: bool) -> Option<Cause> {
        let name = Some(self.name()).filter(|name| name.starts_with(char::is_alphabetic))?;
        let scored = (known.iter())
            .filter(|other| (other.arity() == self.functor.arity()) == has_same_arity)
            .filter_map(|other| Some((slip(name, other.name().text())?, *other)));
        let (_, best) = scored.min_by_key(|scored| scored.0)?;
        let (found, label) = self.labelled(format!("did you mean `{}`?", indicator(best)));
        Some((
            if has_same_arity { self.renamed(found, &quoted_atom(best.name())) } else { found },
            label,
        ))
    }

    fn other_arity(&self, known: &[Functor]) -> Option<Cause> {
        let others: Vec<Functor> =
            known.iter().copied().filter(|other| other.name() == self.functor.name()).collect();
        let hidden = if self.nonterminal().is_some() { 2 } else { 0 };
        let given = self.functor.arity() - hidden;
        let label = match others[..] {
            [] => return None,
            [only] if only.arity() >= hidden => {
                let taken = counted(only.arity() - hidden, "argument");
                format!("`{}` takes {taken}, but here it has {given}", brief(self.name()))
            }
            _ => format!("here it has {}", counted(given, "argument")),
        };
        let names = listed(&Vec::from_iter(others.into_iter().map(indicator)), "and");
        let note =
            format!("the number of arguments is part of the name, and there is only {names}");
        let mut diagnostic = unknown_procedure(self.functor).note(note);
        if hidden > 0 {
            diagnostic = diagnostic.note("a grammar rule adds two arguments to those written");
        }
        Some((diagnostic, label))
    }
}

fn surplus_arguments(name: &str, arity: usize) -> Option<&'static str> {
    match (name, arity) {
        ("write" | "writeln" | "print", 2..) => Some(ONE_AT_A_TIME),
        ("assert" | "asserta" | "assertz", 2..) => {
            Some("a rule needs brackets of its own: `assertz((Head :- Goal, Goal))`")
        }
        ("format", 4..) => Some("the values go in one list: `format(\"~w ~w\", [X, Y])`"),
        _ => None,
    }
}

/// Terms that are called by mistake.
fn not_a_goal(name: &str, arity: usize) -> Option<Cause> {
    let say = |title: &str, label: &str| {
        Some((Diagnostic::error(Code::UnknownProcedure, title), label.into()))
    };
    match (name, arity) {
        (":-" | "-->", 2) => say(
            "a rule cannot be run as a goal",
            "put it in a file, or add it with `assertz((Head :- Body))`",
        ),
        (":-" | "?-", 1) => {
            say(&format!("`{name}` is not part of a goal"), &format!("leave out the `{name}`"))
        }
        ("+" | "-" | "*" | "/" | "//" | "**" | "^" | "mod", 2) => say(
            "arithmetic is not a goal, so it cannot be run",
            "write `Result is` in front of it to compute its value",
        ),
        ("{}", 1) => say("braces group goals only in a grammar rule", "use round brackets"),
        (".", 2) => say("a full stop needs a space or a line break after it", ""),
        _ => None,
    }
}

/// Names that other languages, and other Prolog systems, have taught.
fn foreign_name(name: &str, arity: usize) -> Option<&'static str> {
    Some(match (name, arity) {
        ("println" | "printLine" | "puts" | "echo", 1) => "did you mean `writeln/1`?",
        ("printf", 1..) => "did you mean `format/2`?",
        ("len" | "size", 2) => "did you mean `length/2`?",
        ("concat", 3) => "did you mean `append/3` for lists, or `atom_concat/3` for atoms?",
        ("input" | "readint" | "readchar" | "scanf", 1) => "did you mean `read/1`?",
        ("quit" | "exit" | "bye", 0) => "to leave, write `halt.`",
        ("load" | "import", 1) => "to load a file, write `consult('name.pl')`",
        ("return", 1) => "a predicate returns nothing: give it an argument for its result",
        ("if", 1..) | ("else" | "then", 0 | 1) => "write `( Condition -> Then ; Else )`",
        ("for" | "while", 1..) => "Prolog repeats by recursion, or with `forall/2` and `between/3`",
        ("yes", 0) => "write `true`",
        ("no", 0) => "write `false`",
        ("max" | "min" | "mod", 2 | 3) | ("abs" | "sqrt", 1 | 2) => {
            "this is an arithmetic function, so use it after `is`"
        }
        _ => return None,
    })
}
