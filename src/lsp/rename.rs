//! Renames a predicate in every program that has it, or a variable in its clause. A rename that
//! would change what the program means is refused, with the reason.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use lsp_server::{ErrorCode, ResponseError};
use lsp_types::{
    MessageType, PrepareRenameResponse, RenameParams, TextDocumentPositionParams, TextEdit, Url,
    WorkspaceEdit,
};

use super::navigation::{everywhere, variable_at};
use super::program::{Page, Program};
use super::workspace::{View, Workspace};
use super::{Reply, error, transport};
use crate::analysis::symbols::Symbol;
use crate::diagnostics::Severity;
use crate::diagnostics::diagnostic::listed;
use crate::machine::database::{Definition, is_protected};
use crate::session::catalogue::commented_entries;
use crate::source::{Place, Written};
use crate::syntax::{Lexer, Span, TokenKind, indicator, is_alphanumeric, quoted_atom};
use crate::term::{Atom, Functor};

enum Target<'a> {
    /// With each of its appearances.
    Variable(Vec<Span>),
    Predicate(&'a Symbol),
}

fn refusal(reason: String) -> ResponseError {
    error(ErrorCode::RequestFailed, reason)
}

/// What is to be renamed, and its name at the offset.
fn target(view: &View, offset: usize) -> Reply<(Target<'_>, Span)> {
    let (index, file) = (&view.program.index, &view.page().file);
    if let Some(spans) = variable_at(view, offset) {
        let here = spans.iter().rfind(|span| span.start <= offset).copied().unwrap_or_default();
        return Ok((Target::Variable(spans), here));
    }
    let nothing = || refusal("There is no predicate or variable here to rename.".into());
    let mention = index.mention_at(file, offset).ok_or_else(nothing)?;
    if index.clause_at(file, offset).is_none() {
        return Err(unreadable(&Place::new(file, mention.span)));
    }
    let symbol = *mention.symbols.first().ok_or_else(nothing)?;
    if symbol.is_system || index.analysis.machine.database.games.contains(&symbol.module) {
        let name = indicator(symbol.functor);
        return Err(refusal(format!(
            "`{name}` is not the program's own, so it cannot be renamed."
        )));
    }
    Ok((Target::Predicate(symbol), mention.span))
}

fn unreadable(place: &Place) -> ResponseError {
    refusal(format!("The clause at {} cannot be read. Correct it first.", place.file_and_line()))
}

pub fn prepare(
    workspace: &mut Workspace,
    asked: TextDocumentPositionParams,
) -> Reply<Option<PrepareRenameResponse>> {
    let Some((view, offset)) = workspace.cursor(&asked) else { return Ok(None) };
    Ok(Some(PrepareRenameResponse::Range(view.page().range(target(&view, offset)?.1))))
}

pub fn rename(workspace: &mut Workspace, asked: RenameParams) -> Reply<Option<WorkspaceEdit>> {
    // Edits must fit the files as they are now.
    workspace.forget();
    let Some((view, offset)) = workspace.cursor(&asked.text_document_position) else {
        return Ok(None);
    };
    let (page, typed) = (view.page(), asked.new_name.trim());
    let token = Lexer::new(typed, 0, view.program.index.dialect()).next();
    let kind = token.filter(|token| token.span.of(typed) == typed).map(|token| token.kind);
    let changes = match (target(&view, offset)?, kind) {
        ((_, here), _) if here.of(&page.file.text) == typed => HashMap::new(),
        ((Target::Variable(spans), _), Some(TokenKind::Variable)) => {
            check_variable(&view, &spans, typed)?;
            let edits = spans.into_iter().map(|span| page.edit(span, typed));
            HashMap::from([(page.uri.clone(), edits.collect())])
        }
        ((Target::Variable(_), _), _) => {
            let rule = "A variable's name is one word that starts with a capital letter or `_`";
            return Err(refusal(format!("{rule}, which `{typed}` is not.")));
        }
        (
            (Target::Predicate(symbol), here),
            Some(TokenKind::Name(name) | TokenKind::QuotedName(name)),
        ) if typed.starts_with(|first| first == '\'' || is_alphanumeric(first)) => {
            let uses = everywhere(workspace, symbol, &Place::new(&page.file, here));
            rename_predicate(&uses, name)?
        }
        ((Target::Predicate(_), _), _) => {
            let rule =
                "A predicate's name is quoted, or is one word that starts with a small letter";
            return Err(refusal(format!("{rule}. `{typed}` is neither.")));
        }
    };
    Ok(Some(WorkspaceEdit::new(changes)))
}

fn check_variable(view: &View, spans: &[Span], name: &str) -> Reply<()> {
    let clause = view.program.index.clause_at(&view.page().file, spans[0].start);
    let is_taken = clause.is_some_and(|it| it.root().variables().any(|other| other.text() == name));
    match name {
        "_" if spans.len() > 1 => Err(refusal("Each `_` is a different variable.".into())),
        "_" => Ok(()),
        _ if is_taken => Err(refusal(format!("This clause has a variable `{name}` already."))),
        _ => Ok(()),
    }
}

fn rename_predicate(uses: &[(View, usize)], name: Atom) -> Reply<HashMap<Url, Vec<TextEdit>>> {
    let uses = || uses.iter().map(|(view, at)| (&view.program, &view.program.index.symbols()[*at]));
    let mut edits: BTreeMap<(&Url, usize), TextEdit> = BTreeMap::new();
    for (program, symbol) in uses() {
        check_name(program, symbol, name)?;
        let names = symbol.names().filter_map(|place| Some((program.page_of(place)?, place.span)));
        for (page, span) in names.chain(commented_names(program, symbol)) {
            edits.insert((&page.uri, span.start), page.edit(span, &quoted_atom(name)));
        }
    }
    let mut left = BTreeSet::new();
    for (program, symbol) in uses() {
        for page in &program.pages {
            let others = other_words(program, page, symbol.functor.name());
            for span in others.filter(|span| !edits.contains_key(&(&page.uri, span.start))) {
                let place = Place::new(&page.file, span);
                if is_in_broken_clause(program, &place) {
                    return Err(unreadable(&place));
                }
                left.insert((page.file.name.clone(), page.range(span).start.line + 1));
            }
        }
    }
    if !left.is_empty() {
        let places = Vec::from_iter(left.iter().map(|(file, line)| format!("{file}:{line}")));
        let advice = "where it is data or a comment. Check whether it means the predicate there";
        let message = format!("The old name stays at {}, {advice}.", listed(&places, "and"));
        transport::show(MessageType::WARNING, message);
    }
    let mut changes: HashMap<Url, Vec<TextEdit>> = HashMap::new();
    edits
        .into_iter()
        .for_each(|((uri, _), edit)| changes.entry(uri.clone()).or_default().push(edit));
    Ok(changes)
}

fn check_name(program: &Program, symbol: &Symbol, name: Atom) -> Reply<()> {
    let (index, functor) = (&program.index, Functor::new(name, symbol.functor.arity()));
    let machine = &index.analysis.machine;
    let is_defined = |module| machine.database.resolve(module, functor) != Definition::None;
    let is_taken = is_protected(functor)
        || symbol.names().any(|place| {
            place.file.reading_at(place.span.start).is_some_and(|it| is_defined(it.module))
        })
        || index
            .symbols()
            .iter()
            .any(|other| other.functor == functor && other.module == symbol.module);
    if is_taken {
        return Err(refusal(format!("The name `{}` is in use already.", indicator(functor))));
    }
    for place in symbol.names() {
        let Some(reading) = place.file.reading_at(place.span.start) else { continue };
        let (operators, old) = (&reading.syntax.operators, symbol.functor.name());
        if operators.is_operator(name) {
            return Err(refusal(format!("`{}` is an operator.", quoted_atom(name))));
        }
        if operators.is_operator(old) && is_written_as_operator(program, place) {
            let (old, at) = (quoted_atom(old), place.file_and_line());
            return Err(refusal(format!("`{old}` is written as an operator at {at}.")));
        }
    }
    Ok(())
}

fn is_written_as_operator(program: &Program, name: &Place) -> bool {
    let has_bracket = name.file.text[name.span.end..].starts_with('(');
    let is_operation = |term: Written| {
        let is_plain = has_bracket && term.span().start == name.span.start;
        term.arguments().len() > 0 && term.name().span == name.span && !is_plain
    };
    let clause = program.index.clause_at(&name.file, name.span.start);
    clause.is_some_and(|clause| clause.root().subterms().any(is_operation))
}

/// A predicate's name in its `%!` comments.
fn commented_names<'a>(program: &'a Program, symbol: &Symbol) -> Vec<(&'a Page, Span)> {
    let name = quoted_atom(symbol.functor.name());
    let mut found = Vec::new();
    for page in &program.pages {
        let (text, mut names) = (&page.file.text, symbol.names());
        let mut homes = names.by_ref().take(symbol.clauses.len().max(1));
        if homes.any(|home| home.file.path == page.file.path) {
            for entry in commented_entries(text) {
                if entry.functor == symbol.functor && entry.signature.starts_with(&*name) {
                    let start = entry.signature.as_ptr().addr() - text.as_ptr().addr();
                    found.push((page, Span { start, end: start + name.len() }));
                }
            }
        }
    }
    found
}

/// Where a name is a word of a text, and is not known to be the name of a predicate.
fn other_words<'a>(
    program: &Program,
    page: &'a Page,
    name: Atom,
) -> impl Iterator<Item = Span> + 'a {
    let text = &page.file.text;
    let namesakes = program.index.symbols().iter().filter(|other| other.functor.name() == name);
    let known = namesakes.flat_map(Symbol::names).filter(|place| place.file.path == page.file.path);
    let known = BTreeSet::from_iter(known.map(|place| place.span.start));
    text.match_indices(name.text()).filter_map(move |(start, word)| {
        let (before, end) = (&text[..start], start + word.len());
        let is_whole =
            !before.ends_with(is_alphanumeric) && !text[end..].starts_with(is_alphanumeric);
        let is_known = known.contains(&before.strip_suffix('\'').unwrap_or(before).len());
        (is_whole && !is_known).then_some(Span { start, end })
    })
}

fn is_in_broken_clause(program: &Program, word: &Place) -> bool {
    let (index, start) = (&program.index, word.span.start);
    let has_error = index.analysis.diagnostics.iter().any(|found| {
        found.severity == Severity::Error
            && found.place().is_some_and(|at| at.file.path == word.file.path)
    });
    let is_code = || {
        let mut tokens = Lexer::new(&word.file.text, 0, index.dialect());
        tokens.find(|token| token.span.end > start).is_some_and(|token| token.span.start <= start)
    };
    has_error && index.clause_at(&word.file, start).is_none() && is_code()
}
