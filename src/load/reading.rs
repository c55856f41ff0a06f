//! Reading the terms of a load, and adding its clauses.

use std::rc::Rc;

use super::imports::may_define;
use super::loader::{self, load, qualified, report_at};
use super::matching;
use crate::compile::PredicateId;
use crate::machine::database::{Clause, End, Origin, Predicate, is_protected};
use crate::source::{Source, SourceFile};
use crate::streams::USER_INPUT;
use crate::syntax::Ending;
use crate::term::{Atom, Cell, Fallible, Functor, atoms};
use crate::world::{Arguments, Builtin, Event, Machine, det};

/// Ctrl-C and the limits are checked in Prolog, so it must get a turn this often.
const CLAUSES_IN_A_TURN: usize = 1024;

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$load_clauses(-Next)", "Adds plain clauses. Next is `term(Module, Term, Source)`, `more` or `end`.", load_clauses),
    det("$skip_term(-Term)", "Reads a term without reporting on it. Fails at the end of the text.", skip_term),
    det("$is_for_loader(+Directive)", "Directive speaks to the loader, and is no goal.", |m, a| Ok(m.heap.functor(a[0]).is_some_and(is_for_loader))),
    det("$has_expansions(+Module)", "The program rewrites the clauses of Module.", |m, a| Ok(has_expansions(m, m.atom(a[0])?))),
    det("$note_own_functions", "Has goals expanded from now on.", |machine, _| { machine.world.ledger.has_own_functions = true; Ok(true) }),
    det("$is_rehearsal", "Programs are being read without being run.", |machine, _| Ok(machine.world.ledger.is_rehearsal)),
    det("$add_clause(:Clause, +Source)", "Adds a clause of the innermost load.", add),
];

const EXPANSIONS: [(&str, usize); 4] =
    [("term_expansion", 2), ("term_expansion", 4), ("goal_expansion", 2), ("goal_expansion", 4)];

/// Whether the program rewrites the clauses of a module as they are read.
pub fn has_expansions(machine: &Machine, module: Atom) -> bool {
    expands_with(machine, module, &EXPANSIONS.map(|(name, arity)| Functor::named(name, arity)))
}

fn expands_with(machine: &Machine, module: Atom, expansions: &[Functor]) -> bool {
    let has_clauses = |&functor: &Functor| {
        let homes = [module, atoms::USER, atoms::SYSTEM].into_iter();
        let mut hooks = homes.filter_map(|home| machine.database.defined_in(home, functor));
        hooks.any(|id| machine.database.predicate(id).clause_count() > 0)
    };
    machine.world.ledger.has_own_functions || expansions.iter().any(has_clauses)
}

/// Whether a directive speaks to the loader, and is no goal.
pub fn is_for_loader(directive: Functor) -> bool {
    matches!(
        (directive.name().text(), directive.arity()),
        ("module", 2)
            | ("include" | "if" | "elif" | "encoding", 1)
            | ("else" | "endif", 0)
            | ("module_transparent" | "public" | "mode" | "index" | "volatile" | "license", _)
    )
}

/// The next term that can be read, or `None` at the end of the load. Skipping stays in one text.
fn next_term(machine: &mut Machine, is_skipping: bool) -> Fallible<Option<(Cell, Source)>> {
    loop {
        let current = load(machine)?;
        let Some(&Source { file, offset }) = current.places.last() else {
            if !current.is_typed {
                return Ok(None);
            }
            let text = machine.take_clause_text(USER_INPUT)?;
            load(machine)?.is_typed = machine.read_term(&text, 0, Ending::FullStop)?.is_some();
            loader::enter(machine, SourceFile::new("user", None, text))?;
            continue;
        };
        let is_typed = current.is_typed && current.places.len() == 1;
        let module = current.module;
        machine.world.files[file as usize].note_reading(
            offset as usize,
            module,
            &machine.world.syntax,
        );
        let text = &machine.world.files[file as usize].text;
        let Some(read) = machine.read_term(text, offset as usize, Ending::FullStop)? else {
            if is_skipping && !is_typed {
                return Ok(None);
            }
            load(machine)?.places.pop();
            continue;
        };
        let source = Source { file, offset: read.span.start as u32 };
        load(machine)?.current = Some(source);
        let (mut resume, mut term) = (read.span.end, None);
        match read.result {
            Ok(tree) => {
                if !is_skipping {
                    machine.report(Event::ClauseRead { file, tree: &tree });
                }
                term = Some(tree.build(&mut machine.heap).0);
            }
            Err(_) if is_skipping => {}
            Err(error) => {
                let better = machine.report(Event::SyntaxError { file, error, clause: read.span });
                resume = better.filter(|&offset| offset > read.span.start).unwrap_or(resume);
            }
        }
        let is_end = term.and_then(Cell::as_atom).is_some_and(|atom| atom.text() == "end_of_file");
        let current = load(machine)?;
        current.places.pop();
        if is_end {
            current.is_typed &= !is_typed;
        } else {
            current.places.push(Source { file, offset: resume as u32 });
            if let Some(term) = term {
                return Ok(Some((term, source)));
            }
        }
    }
}

fn skip_term(machine: &mut Machine, &[term, ..]: &Arguments) -> Fallible<bool> {
    Ok(next_term(machine, true)?.is_some_and(|(read, _)| machine.heap.unify(term, read)))
}

fn load_clauses(machine: &mut Machine, &[next, ..]: &Arguments) -> Fallible<bool> {
    let module = load(machine)?.module;
    let expansions = EXPANSIONS.map(|(name, arity)| Functor::named(name, arity));
    let special = [(":-", 1), ("?-", 1), ("-->", 2), (machine.world.syntax.list_name.text(), 2)]
        .map(|(name, arity)| Functor::named(name, arity));
    let mut expands = expands_with(machine, module, &expansions);
    machine.check_limits_soon();
    for _ in 0..CLAUSES_IN_A_TURN {
        let top = machine.heap.top();
        let Some((term, source)) = next_term(machine, false)? else {
            return machine.unify(next, Cell::named("end"));
        };
        let is_plain =
            machine.heap.functor(term).is_some_and(|functor| !special.contains(&functor))
                && !expands;
        // Prolog tries a faulty clause again, and reports the error.
        if !is_plain || add_clause(machine, module, term, Some(source)).is_err() {
            let source = source.to_term(&mut machine.heap);
            let found = machine.heap.term("term", &[Cell::atom(module), term, source]);
            return machine.unify(next, found);
        }
        let added_to = load(machine)?.previous.map(|id| machine.database.predicate(id).functor);
        expands = added_to.is_some_and(|functor| expansions.contains(&functor));
        machine.heap.cells.truncate(top);
    }
    machine.unify(next, Cell::named("more"))
}

fn add(machine: &mut Machine, &[clause, source, ..]: &Arguments) -> Fallible<bool> {
    let (module, clause) = qualified(machine, clause);
    let source = Source::from_term(&machine.heap, source);
    add_clause(machine, module, clause, source).map(|()| true)
}

fn add_clause(
    machine: &mut Machine,
    module: Atom,
    term: Cell,
    source: Option<Source>,
) -> Fallible<()> {
    let heap = &machine.heap;
    let (inner, clause) = heap.strip_module(module, term);
    let ordinary = || heap.unwrap(clause, atoms::NECK).map_or(clause, |[head, _]| head);
    let head = matching::parts(heap, clause).map_or_else(ordinary, |[head, ..]| head);
    let (inner, head) = heap.strip_module(inner, head);
    let functor = machine.callable(head)?;
    let id = machine.database.predicate_id(inner, functor);
    if source.is_some() && load(machine)?.previous != Some(id) {
        if is_protected(functor) {
            if load(machine)?.refused.insert(functor) {
                let indicator = machine.heap.indicator(functor);
                report_at(machine, "protected", &[indicator], source);
            }
            return Ok(());
        }
        if !may_define(machine, inner, functor) {
            return Ok(());
        }
        turn_to(machine, id, source)?;
    }
    matching::store(machine, module, term, End::Back, Origin::Loaded(source)).map(drop)
}

/// Deals with a clause that belongs to another predicate than the one before it.
fn turn_to(machine: &mut Machine, id: PredicateId, source: Option<Source>) -> Fallible<()> {
    let Predicate { functor, is_discontiguous, is_multifile, .. } = *machine.database.predicate(id);
    let current = load(machine)?;
    current.previous = Some(id);
    let problem = match current.seen.get_mut(&id) {
        _ if is_multifile => None,
        Some(_) if is_discontiguous || !current.checks_scattering => None,
        Some(first) => first.take().map(|first| ("scattered", Some(first))),
        None => {
            current.seen.insert(id, source);
            let is_aside = current.is_aside;
            let replaced = take_over(machine, id)?;
            replaced.first().filter(|_| !is_aside).map(|replaced| ("redefined", replaced.source))
        }
    };
    if let Some((name, earlier)) = problem {
        let arguments =
            [machine.heap.indicator(functor), Source::optional_term(earlier, &mut machine.heap)];
        report_at(machine, name, &arguments, source);
    }
    Ok(())
}

/// Makes a predicate belong to the current unit. Returns the clauses that this removes.
fn take_over(machine: &mut Machine, id: PredicateId) -> Fallible<Vec<Rc<Clause>>> {
    machine.database.displace_import(id);
    let unit = load(machine)?.unit;
    if machine.world.ledger.homes.insert(id, unit) == Some(unit) {
        return Ok(Vec::new());
    }
    let clauses = machine.database.predicate(id).clauses();
    clauses.iter().for_each(|clause| machine.database.erase(clause));
    Ok(clauses)
}
