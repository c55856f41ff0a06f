//! Why a predicate that is called does not exist.

use super::diagnostic::{Diagnostic, counted, listed};
use super::names::{ONE_AT_A_TIME, habit, slip, unsupported};
use crate::machine::library::{read_signature, signatures};
use crate::prolog::games::GAMES;
use crate::source::{Place, Written, brief};
use crate::syntax::indicator;
use crate::term::Functor;
use crate::world::unsupported_feature;

const GAMES_HELP: &str = "it belongs to the bundled games, which step aside for your own file: \
    start with `--games` to keep them";

/// A message with no place yet, and a label for the call.
type Cause = (Diagnostic, String);

/// A call of a predicate that does not exist.
pub struct Unknown<'a> {
    pub functor: Functor,
    pub call: Option<Written<'a>>,
    /// The program's own predicates.
    pub defined: &'a [Functor],
    pub system: &'a [(Functor, &'static str)],
}

pub fn unknown_procedure(functor: Functor) -> Diagnostic {
    Diagnostic::error("unknown-procedure", format!("unknown procedure `{}`", indicator(functor)))
}

impl Unknown<'_> {
    /// The message, and whether it names a likely cause.
    pub fn explain(&self, place: Option<Place>) -> (Diagnostic, bool) {
        let (name, arity) = (self.name(), self.functor.arity());
        let system: Vec<Functor> = self.system.iter().map(|predicate| predicate.0).collect();
        let mut games = GAMES.iter().flat_map(|game| signatures(game.1));
        let is_game = games.any(|line| read_signature(line).0 == self.functor);
        let feature = || Some(unsupported(unsupported_feature(name)?));
        let cause = (self.without_braces(&system))
            .or_else(|| self.other_arity(self.defined))
            .or_else(|| not_a_goal(name, arity))
            .or_else(|| Some((feature()?, format!("`{}` is part of it", indicator(self.functor)))))
            .or_else(|| self.near(self.defined, true))
            .or_else(|| self.other_arity(&system))
            .or_else(|| is_game.then(|| self.labelled("not defined")))
            .or_else(|| foreign_name(name).map(|advice| self.labelled(advice)))
            .or_else(|| self.near(&system, true).filter(|_| name.len() > 3))
            .or_else(|| self.near(self.defined, false))
            .or_else(|| self.bare_word());
        let Some((mut diagnostic, label)) = cause else {
            return (unknown_procedure(self.functor).at(place, "no clause defines it"), false);
        };
        if diagnostic.helps.is_empty() {
            let help = if is_game { Some(GAMES_HELP) } else { surplus_arguments(name, arity) };
            diagnostic.helps.extend(help.map(String::from));
        }
        let operator = self.call.filter(|call| call.is_infix() && habit(name, true).is_some());
        (diagnostic.at(operator.map(Written::operator).or(place), label), true)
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
    fn without_braces(&self, system: &[Functor]) -> Option<Cause> {
        let call = self.nonterminal()?;
        let mut known = system.iter().chain(self.defined);
        let meant = call.functor().filter(|meant| known.any(|other| other == meant))?;
        let help =
            format!("to call `{}` as it is, write `{{ {} }}`", indicator(meant), call.brief());
        let label = "a grammar rule gives this two more arguments".into();
        Some((unknown_procedure(self.functor).help(help), label))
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
        Some(self.labelled(format!("did you mean `{}`?", indicator(best))))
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
        Some((Diagnostic::error("unknown-procedure", title), label.into()))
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
        (_, 2) if !name.starts_with(char::is_alphabetic) => {
            let habit = habit(name, true)?;
            say(&habit.title(name), &format!("write `{}` here", habit.right))
        }
        _ => None,
    }
}

/// Names that other languages, and other Prolog systems, have taught.
pub fn foreign_name(name: &str) -> Option<&'static str> {
    Some(match name {
        "println" | "printLine" | "puts" | "echo" => "did you mean `writeln/1`?",
        "printf" => "did you mean `format/2`?",
        "len" | "size" => "did you mean `length/2`?",
        "concat" => "did you mean `append/3` for lists, or `atom_concat/3` for atoms?",
        "input" | "readint" | "readchar" | "scanf" => "did you mean `read/1`?",
        "quit" | "exit" | "q" | "bye" => "to leave, write `halt.`",
        "load" | "import" => "to load a file, write `consult('name.pl')`",
        "return" => "a predicate returns nothing: give it an argument for its result",
        "if" | "else" | "then" => "write `( Condition -> Then ; Else )`",
        "for" | "while" => "Prolog repeats by recursion, or with `forall/2` and `between/3`",
        "yes" => "write `true`",
        "no" => "write `false`",
        "max" | "min" | "abs" | "sqrt" | "mod" => {
            "this is an arithmetic function, so use it after `is`"
        }
        _ => return None,
    })
}
