//! Explains an error that nobody caught, at the goal in the user's own text.

mod callers;
mod constraints;
mod memory;
mod procedures;
mod tables;
mod values;
mod wording;

use super::diagnostic::{Code, Diagnostic, listed, uncapitalised};
use super::lints;
use super::reporter::Messages;
use super::slips::ONE_AT_A_TIME;
use crate::source::{Parsed, Place, Written, brief};
use crate::syntax::{WriteOptions, indicator};
use crate::term::{Atom, Cell, Functor, atoms};
use crate::world::Machine;
use callers::Caller;
use procedures::{not_dynamic, unknown};

pub use memory::memory_limit_note;
pub use procedures::changes_static;
pub use wording::not_a_function;

/// How many callers a message names.
const MOST_CALLERS: usize = 4;

/// The query or the directive that was running.
pub struct Origin {
    pub text: Option<Parsed>,
    pub place: Option<Place>,
}

/// The parts of `error(Formal, context(Culprit, Detail))`.
struct Raised {
    kind: &'static str,
    parts: Vec<Cell>,
    formal: Cell,
    /// The predicate that raised it, or that is unknown.
    culprit: Option<Functor>,
    detail: Option<String>,
    /// The detail as it was thrown, which need not be text.
    cause: Cell,
}

/// A term as an answer would show it, cut to a readable length.
pub fn show(machine: &mut Machine, term: Cell) -> String {
    let unbound = machine.heap.variables(term).into_iter().take(1000);
    let variable_names = unbound.map(|variable| (variable, "_".into())).collect();
    let options = WriteOptions { max_depth: 10, variable_names, ..WriteOptions::spaced() };
    brief(&machine.show(term, &options))
}

impl Raised {
    fn read(machine: &mut Machine, ball: Cell) -> Option<Raised> {
        let [formal, context] = machine.heap.unwrap(ball, atoms::ERROR)?;
        let kind = machine.heap.functor(formal)?.name().text();
        let parts: Vec<Cell> = machine.heap.arguments(formal).collect();
        let [culprit, detail] =
            machine.heap.unwrap(context, Atom::new("context")).unwrap_or([Cell::NIL; 2]);
        let cause = detail;
        let text = detail.as_atom().filter(|_| detail != Cell::NIL).map(|atom| atom.text().into());
        let detail = text.or(machine.heap.as_string(detail));
        let mut raised = Raised { kind, parts, formal, culprit: None, detail, cause };
        let is_missing = raised.is("existence_error", "procedure");
        raised.culprit = read_functor(machine, if is_missing { raised.last() } else { culprit });
        raised.culprit = tables::culprit(machine, &raised).or(raised.culprit);
        Some(raised)
    }

    fn word(&self, index: usize) -> &'static str {
        self.parts.get(index).and_then(|part| part.as_atom()).map_or("", Atom::text)
    }

    fn is(&self, kind: &str, first: &str) -> bool {
        self.kind == kind && self.word(0) == first
    }

    /// The value at fault, in the standard's errors.
    fn last(&self) -> Cell {
        self.parts.last().copied().unwrap_or(Cell::NIL)
    }
}

fn read_functor(machine: &mut Machine, indicator: Cell) -> Option<Functor> {
    let [name, arity] =
        machine.heap.unwrap(machine.heap.strip_module(atoms::USER, indicator).1, atoms::SLASH)?;
    let name = machine.heap.strip_module(atoms::USER, name).1.as_atom()?;
    let arity =
        usize::try_from(arity.as_small()?).ok().filter(|&arity| arity <= Functor::MAX_ARITY)?;
    Some(Functor::new(name, arity))
}

/// What a ball means, with no word on where it was thrown.
pub fn describe(machine: &mut Machine, ball: Cell) -> Diagnostic {
    match Raised::read(machine, ball) {
        Some(raised) => wording::sentence(machine, &raised, None).0,
        None => {
            Diagnostic::error(Code::Exception, format!("unknown message `{}`", show(machine, ball)))
        }
    }
}

pub fn explain(machine: &mut Machine, ball: Cell, origin: Origin) -> Diagnostic {
    let backtrace = machine.backtrace.take();
    let raised = Raised::read(machine, ball);
    let failed_goal = backtrace.as_ref().and_then(|backtrace| backtrace.goal.as_ref());
    let failed_goal = failed_goal.map(|goal| machine.heap.load(goal));
    let culprit = match &raised {
        Some(raised) if raised.culprit.is_some() => raised.culprit,
        Some(_) => failed_goal.and_then(|goal| machine.heap.functor(goal)),
        None => Some(Functor::named("throw", 1)),
    };
    let activations = backtrace.map_or(Vec::new(), |backtrace| backtrace.activations);
    let is_overflow = raised.as_ref().is_some_and(|raised| raised.is("resource_error", "memory"));
    let sites = callers::chain(machine, &activations, origin.text, culprit, failed_goal);
    if is_overflow {
        let found = memory::explain(machine, &sites);
        let goal = found.place().cloned();
        return refer_to_warning(machine, found, goal);
    }
    let site = sites.first();
    let place = site.map(|site| site.goal().place()).or(origin.place);
    let values = site.map(|site| values::at(machine, site, activations.first(), failed_goal));
    let found = match &raised {
        Some(raised) => error(machine, raised, site, place.clone(), &values.unwrap_or_default()),
        None => thrown(machine, ball).at(place.clone(), ""),
    };
    let mut found = refer_to_warning(machine, found, place);
    found.notes.extend(callers(&sites));
    found
}

/// A ball that is not an error term.
fn thrown(machine: &mut Machine, ball: Cell) -> Diagnostic {
    if ball == Cell::named("time_limit_exceeded") {
        return Diagnostic::error(Code::Exception, "the time limit was reached");
    }
    let title = format!("`{}` was thrown, and nothing caught it", show(machine, ball));
    Diagnostic::error(Code::Exception, title)
        .help("`catch(Goal, Ball, Recovery)` handles what `throw/1` throws")
}

fn error(
    machine: &mut Machine,
    raised: &Raised,
    site: Option<&Caller>,
    place: Option<Place>,
    values: &[(usize, Cell)],
) -> Diagnostic {
    if let Some(found) = constraints::explain(machine, raised, site, place.clone()) {
        return found;
    }
    let is_unbound = raised.kind == "instantiation_error";
    let special = match (raised.culprit, site) {
        (Some(missing), _) if raised.is("existence_error", "procedure") => {
            let module = machine.heap.strip_module(atoms::USER, raised.last()).0;
            Some(unknown(machine, module, missing, site, place.clone()))
        }
        (_, Some(site)) if is_unbound => unbound(machine, site, values),
        _ if raised.is("permission_error", "modify") => {
            not_dynamic(machine, raised.last(), place.clone())
        }
        _ => tables::explain(machine, raised, place.clone()),
    };
    let mut found = special.unwrap_or_else(|| general(machine, raised, site, place, values));
    if is_unbound && found.notes.is_empty() {
        found.notes.extend(raised.detail.clone());
    }
    found
}

/// If loading warned of the goal's mistake, the error only recalls the cause and the fix.
fn refer_to_warning(
    machine: &mut Machine,
    mut found: Diagnostic,
    goal: Option<Place>,
) -> Diagnostic {
    let warning = goal.and_then(|goal| Messages::of(machine).warning_about(&goal));
    let Some(warning) = warning else { return found };
    let is_cause = match found.code {
        Code::Unbound => {
            warning.foretells_error()
                || matches!(warning.code, Code::MisspeltVariable | Code::Reassignment)
        }
        Code::Exception | Code::UnknownProcedure => warning.code == Code::Arguments,
        code => code == Code::LeftRecursion && warning.code == code,
    };
    if !is_cause {
        return found;
    }
    found.labels.truncate(1);
    found.helps.clone_from(&warning.helps);
    if found.helps.is_empty() {
        found.helps.extend(
            warning.edits.iter().take(1).map(|edit| format!("write `{}`", brief(&edit.text))),
        );
    }
    match warning.code == found.code {
        true => found.note("this is the mistake that loading warned of"),
        false => found.note(format!("loading warned of the likely cause: {}", warning.title)),
    }
}

/// The standard sentence, pointing at the argument or the variable that holds the bad value.
fn general(
    machine: &mut Machine,
    raised: &Raised,
    site: Option<&Caller>,
    place: Option<Place>,
    values: &[(usize, Cell)],
) -> Diagnostic {
    let (diagnostic, label) = wording::sentence(machine, raised, site.map(Caller::goal));
    let Some(goal) = site.map(Caller::goal) else { return diagnostic.at(place, label) };
    let is_evaluable = raised.is("type_error", "evaluable");
    let function = read_functor(machine, raised.last()).filter(|_| is_evaluable);
    let written = goal
        .arguments()
        .rev()
        .flat_map(Written::subterms)
        .find(|term| function.is_some() && term.functor() == function);
    let mut diagnostic = diagnostic.at(written.map(Written::place).or(place), label);
    if raised.is("type_error", "list")
        && goal.key().0 == "phrase"
        && machine.heap.as_string(raised.last()).is_some()
    {
        diagnostic.helps.push(lints::STRING_FOR_GRAMMAR.into());
    }
    if raised.is("existence_error", "stream")
        && matches!(goal.key(), ("write" | "writeln" | "print", 2))
    {
        diagnostic.helps.push(ONE_AT_A_TIME.into());
    }
    for &(index, value) in values.iter().filter(|value| !value.1.is_variable()).take(4) {
        let name = goal.tree.variables[index].0;
        diagnostic.notes.push(format!("`{name}` is `{}`", show(machine, value)));
    }
    diagnostic
}

fn unbound(machine: &mut Machine, site: &Caller, values: &[(usize, Cell)]) -> Option<Diagnostic> {
    let goal = site.goal();
    let needed = values::needed_variables(machine, site, values);
    let &(variable, value) = needed.first()?;
    let names: Vec<&str> = needed.iter().map(|needed| needed.0.text()).collect();
    let title = match (names.len(), value.filter(|value| !value.is_variable())) {
        (_, Some(value)) => {
            format!(
                "`{}` is `{}`, and part of that has no value yet",
                names[0],
                show(machine, value)
            )
        }
        (1, _) => format!("`{}` has no value yet", names[0]),
        _ => format!("{} have no value yet", listed(&names, "and")),
    };
    let is_in_data = goal.is_list_cell() && goal.items().iter().all(|item| item.id != variable.id);
    let label = match goal.key().0 {
        "" => "a goal is needed here".into(),
        "[|]" if is_in_data => "a word that starts with a capital letter is a variable".into(),
        "[|]" => "the name of a file is needed here".into(),
        name => format!("`{name}` needs its value here"),
    };
    let diagnostic = Diagnostic::error(Code::Unbound, title).at(variable.place(), label);
    if is_in_data {
        return Some(
            diagnostic.help(format!("if a name is meant, write `{}`", uncapitalised(names[0]))),
        );
    }
    if site.is_typed() && matches!(goal.key().0, "consult" | "[|]") {
        let help = format!("a name that starts with a capital needs quotes: `'{}'`", names[0]);
        return Some(diagnostic.help(help));
    }
    Some(lints::add_cause(diagnostic, &site.clause_goals(machine), goal, variable))
}

/// A line for each clause that led to the first site. Recursion counts once.
fn callers(sites: &[Caller]) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for site in sites.iter().skip(1).filter(|site| !site.is_typed()) {
        let caller =
            site.clause.root().predicate().map(|functor| format!("`{}`", indicator(functor)));
        let caller = caller.unwrap_or("the directive".into());
        let (goal, at) = (site.goal().brief(), site.goal().place().file_and_line());
        let line = format!("called as `{goal}` from {caller} at {at}");
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    lines.truncate(MOST_CALLERS);
    lines
}
