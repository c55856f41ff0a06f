//! Definitions, references, the outline, hover and completion.

use std::collections::BTreeSet;

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionParams, CompletionResponse, DocumentHighlight,
    DocumentHighlightParams, DocumentSymbol, DocumentSymbolResponse, Documentation,
    GotoDefinitionParams, GotoDefinitionResponse, Hover, HoverContents, HoverParams, Location,
    MarkupContent, MarkupKind, ReferenceParams, SymbolInformation, SymbolKind, Url,
};

use super::Reply;
use super::program::Program;
use super::workspace::{View, Workspace};
use crate::analysis::symbols::{Symbol, SymbolClause};
use crate::session::articles::Article;
use crate::source::{Place, Written};
use crate::syntax::{Span, indicator, quoted_atom};

/// Each appearance in its clause of the variable at an offset, from left to right.
pub fn variable_at(view: &View, offset: usize) -> Option<Vec<Span>> {
    let clause = view.program.index.clause_at(&view.page().file, offset)?;
    let is_here = |term: &Written| (term.span().start..=term.span().end).contains(&offset);
    let variable = clause.root().variables().find(is_here)?;
    let all = clause.root().variables().filter(|other| other.is_same_variable(variable));
    Some(all.map(Written::span).collect())
}

pub fn symbols_at(view: &View, offset: usize) -> Vec<&Symbol> {
    let mention = view.program.index.mention_at(&view.page().file, offset);
    mention.map(|mention| mention.symbols).unwrap_or_default()
}

/// A predicate in every program that has it: each view with an index into its program's symbols.
/// Two programs have the same predicate if they find its name at the same place.
pub fn everywhere(workspace: &mut Workspace, symbol: &Symbol, here: &Place) -> Vec<(View, usize)> {
    let mut found = Vec::new();
    let home = symbol.names().next().filter(|home| home.file.path != here.file.path);
    let own = symbol.names().find(|name| name.file.path == here.file.path);
    for anchor in home.into_iter().chain(own) {
        let is_anchor =
            |name: &Place| name.span == anchor.span && name.file.path == anchor.file.path;
        for view in anchor.file.path.iter().flat_map(|path| workspace.views(path)) {
            let mut symbols = view.program.index.symbols().iter();
            let index = symbols.position(|other| other.names().any(is_anchor));
            found.extend(index.map(|index| (view, index)));
        }
    }
    found
}

pub fn definition(
    workspace: &mut Workspace,
    asked: GotoDefinitionParams,
) -> Reply<Option<GotoDefinitionResponse>> {
    let Some((view, offset)) = workspace.cursor(&asked.text_document_position_params) else {
        return Ok(None);
    };
    let found = match variable_at(&view, offset) {
        Some(spans) => spans.iter().take(1).map(|&span| view.page().location(span)).collect(),
        None => Vec::from_iter(
            (symbols_at(&view, offset).into_iter())
                .flat_map(|symbol| beginnings(&view.program, symbol))
                .filter_map(|place| view.program.location(place)),
        ),
    };
    Ok((!found.is_empty()).then(|| found.into()))
}

/// A predicate's first clause in each file or, if it has none, where it is declared or asserted.
fn beginnings<'a>(program: &Program, symbol: &'a Symbol) -> Vec<&'a Place> {
    let mut firsts = Vec::from_iter(symbol.clauses.iter().map(|clause| &clause.name));
    firsts.dedup_by_key(|place| place.file.path.clone());
    let is_inside = |names: &[&str], place: &Place| {
        program.index.clause_at(&place.file, place.span.start).is_some_and(|clause| {
            let holds =
                |term: Written| (term.span().start..term.span().end).contains(&place.span.start);
            clause.root().subterms().any(|term| names.contains(&term.key().0) && holds(term))
        })
    };
    for names in [&["dynamic", "thread_local"][..], &["assert", "asserta", "assertz"]] {
        if firsts.is_empty() && !symbol.is_system {
            firsts.extend(symbol.references.iter().find(|place| is_inside(names, place)));
        }
    }
    firsts
}

pub fn references(
    workspace: &mut Workspace,
    asked: ReferenceParams,
) -> Reply<Option<Vec<Location>>> {
    // Another file may have come to use this one.
    workspace.forget();
    let Some((view, offset)) = workspace.cursor(&asked.text_document_position) else {
        return Ok(None);
    };
    let with_heads = asked.context.include_declaration;
    if let Some(spans) = variable_at(&view, offset) {
        let wanted = spans.into_iter().skip(usize::from(!with_heads));
        return Ok(Some(wanted.map(|span| view.page().location(span)).collect()));
    }
    let here = Place::character(&view.page().file, offset);
    let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
    for symbol in symbols_at(&view, offset) {
        for (View { program, .. }, index) in everywhere(workspace, symbol, &here) {
            let symbol = &program.index.symbols()[index];
            let names = symbol.names().skip(if with_heads { 0 } else { symbol.clauses.len() });
            let new = names.filter(|name| seen.insert((name.file.path.clone(), name.span.start)));
            found.extend(new.filter_map(|name| program.location(name)));
        }
    }
    found.sort_by(|one, other| (&one.uri, one.range.start).cmp(&(&other.uri, other.range.start)));
    Ok(Some(found))
}

pub fn highlights(
    workspace: &mut Workspace,
    asked: DocumentHighlightParams,
) -> Reply<Option<Vec<DocumentHighlight>>> {
    Ok(workspace.cursor(&asked.text_document_position_params).map(|(view, offset)| {
        let page = view.page();
        let spans = variable_at(&view, offset).unwrap_or_else(|| {
            let names = symbols_at(&view, offset).into_iter().flat_map(Symbol::names);
            names.filter(|name| name.file.path == page.file.path).map(|name| name.span).collect()
        });
        let highlight = |span| DocumentHighlight { range: page.range(span), kind: None };
        spans.into_iter().map(highlight).collect()
    }))
}

/// An entry for each run of clauses of one predicate.
#[expect(deprecated, reason = "the types have a field that is deprecated, and no default")]
pub fn outline(
    workspace: &mut Workspace,
    uri: &Url,
    is_nested: bool,
) -> Reply<Option<DocumentSymbolResponse>> {
    let Some(view) = workspace.view(uri) else { return Ok(None) };
    let (page, symbols) = (view.page(), view.program.index.symbols());
    let mut clauses: Vec<(&Symbol, &SymbolClause)> = (symbols.iter())
        .flat_map(|symbol| symbol.clauses.iter().map(move |clause| (symbol, clause)))
        .filter(|(_, clause)| clause.name.file.path == page.file.path)
        .collect();
    clauses.sort_by_key(|(_, clause)| clause.whole.span.start);
    let entries = clauses.chunk_by(|one, next| std::ptr::eq(one.0, next.0)).map(|run| {
        let ((Symbol { functor, .. }, first), (_, last)) = (run[0], run[run.len() - 1]);
        let name = match first.is_grammar_rule {
            true => format!("{}//{}", quoted_atom(functor.name()), functor.arity() - 2),
            false => indicator(*functor),
        };
        DocumentSymbol {
            name,
            kind: SymbolKind::FUNCTION,
            range: page.range(first.whole.span.to(last.whole.span)),
            selection_range: page.range(first.name.span),
            detail: None,
            tags: None,
            deprecated: None,
            children: None,
        }
    });
    let flat = |DocumentSymbol { name, kind, range, .. }| {
        let location = Location::new(page.uri.clone(), range);
        SymbolInformation {
            name,
            kind,
            location,
            tags: None,
            deprecated: None,
            container_name: None,
        }
    };
    Ok(Some(match is_nested {
        true => DocumentSymbolResponse::Nested(entries.collect()),
        false => DocumentSymbolResponse::Flat(entries.map(flat).collect()),
    }))
}

pub fn hover(workspace: &mut Workspace, asked: HoverParams) -> Reply<Option<Hover>> {
    Ok(workspace.cursor(&asked.text_document_position_params).and_then(|(view, offset)| {
        let (span, articles) = view.program.index.hover(&view.page().file, offset)?;
        let texts =
            articles.iter().map(|one| format!("{}\n{}", one.heading, one.description.join(" ")));
        // A comment is not Markdown, and must not be able to show a picture or a link.
        let value = Vec::from_iter(texts).join("\n\n");
        let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::PlainText, value });
        Some(Hover { contents, range: Some(view.page().range(span)) })
    }))
}

pub fn completion(
    workspace: &mut Workspace,
    asked: CompletionParams,
) -> Reply<Option<CompletionResponse>> {
    Ok(workspace.cursor(&asked.text_document_position).map(|(view, end)| {
        let (start, articles) = view.program.index.complete(&view.page().file, end);
        let item = |(rank, article): (usize, Article)| CompletionItem {
            label: article.name(),
            kind: Some(CompletionItemKind::FUNCTION),
            text_edit: Some(view.page().edit(Span { start, end }, &article.name()).into()),
            // The program's own predicates come first.
            sort_text: Some(format!("{rank:06}")),
            documentation: Some(Documentation::String(article.description.join(" "))),
            label_details: Some(lsp_types::CompletionItemLabelDetails {
                detail: Some(format!("/{}", article.functor.arity())),
                description: None,
            }),
            detail: Some(article.heading),
            ..CompletionItem::default()
        };
        CompletionResponse::Array(articles.into_iter().enumerate().map(item).collect())
    }))
}
