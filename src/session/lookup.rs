//! Hover and completion, for the prompt, the language server and the playground.

use std::cell::OnceCell;
use std::rc::Rc;

use super::articles::{self, Article};
use crate::analysis::Analysis;
use crate::analysis::symbols::Symbol;
use crate::diagnostics::Messages;
use crate::source::{Parsed, Place, SourceFile, line_around};
use crate::syntax::{Lexer, Span, TokenKind, is_alphanumeric, starts_name};
use crate::term::{Atom, Dialect, atoms};

/// What is typed so far of the predicate's name that ends a text. It is empty where a name could
/// start. There is none inside a comment, a quotation, a variable or a number.
pub fn started_name(typed: &str, dialect: Dialect) -> Option<&str> {
    let word = &typed[typed.trim_end_matches(is_alphanumeric).len()..];
    let longer = format!("{typed}a");
    let last = Lexer::new(&longer, 0, dialect).last()?.span;
    let is_token = last.start == typed.len() - word.len() && last.end == longer.len();
    (is_token && last.of(&longer).starts_with(starts_name)).then_some(word)
}

/// An analysed program, to be asked about places in its texts.
pub struct Index {
    pub analysis: Analysis,
    symbols: OnceCell<Vec<Symbol>>,
}

/// The name of a predicate in a text.
pub struct Mention<'a> {
    pub span: Span,
    /// A clause that cannot be read gives no arity, so there each predicate of that name is meant.
    pub symbols: Vec<&'a Symbol>,
    /// The name, if it is in such a clause.
    unread: Option<Atom>,
}

impl Index {
    pub fn new(analysis: Analysis) -> Index {
        Index { analysis, symbols: OnceCell::new() }
    }

    pub fn symbols(&self) -> &[Symbol] {
        self.symbols.get_or_init(|| self.analysis.symbols())
    }

    /// The newest copy of each text that was loaded.
    pub fn files(&self) -> Vec<Rc<SourceFile>> {
        let messages = Messages::of(&self.analysis.machine);
        messages.reviews.borrow().values().map(|review| review.file.clone()).collect()
    }

    /// The clause or directive around an offset, if it was read as it was meant.
    pub fn clause_at(&self, file: &Rc<SourceFile>, offset: usize) -> Option<Parsed> {
        let messages = Messages::of(&self.analysis.machine);
        let reviews = messages.reviews.borrow();
        let starts = &reviews.values().find(|review| Rc::ptr_eq(&review.file, file))?.sound;
        let start = starts[..starts.partition_point(|&start| start as usize <= offset)].last()?;
        Parsed::again(file, *start as usize).filter(|clause| offset <= clause.root().span().end)
    }

    /// The name that holds an offset, or else ends at it.
    pub fn mention_at(&self, file: &Rc<SourceFile>, offset: usize) -> Option<Mention<'_>> {
        let touches = |span: Span| (span.start..=span.end).contains(&offset);
        let is_here = |place: &&Place| Rc::ptr_eq(&place.file, file) && touches(place.span);
        let named = self.symbols().iter().flat_map(|symbol| {
            symbol.names().filter(is_here).map(move |place| (place.span, symbol))
        });
        if let Some((span, symbol)) = named.max_by_key(|(span, _)| span.start) {
            return Some(Mention { span, symbols: vec![symbol], unread: None });
        }
        if self.clause_at(file, offset).is_some() {
            return None;
        }
        let line = line_around(&file.text, offset);
        let tokens = Lexer::new(&file.text[..line.end], line.start, self.dialect());
        tokens.filter(|token| touches(token.span)).find_map(|token| {
            let (TokenKind::Name(name) | TokenKind::QuotedName(name)) = token.kind else {
                return None;
            };
            let symbols = self.symbols().iter().filter(|symbol| symbol.functor.name() == name);
            Some(Mention { span: token.span, symbols: symbols.collect(), unread: Some(name) })
        })
    }

    /// The name of the predicate at an offset, and what is said of it.
    pub fn hover(&self, file: &Rc<SourceFile>, offset: usize) -> Option<(Span, Vec<Article>)> {
        let Mention { span, symbols, unread } = self.mention_at(file, offset)?;
        let symbol = symbols.first().filter(|_| unread.is_none());
        let module = symbol.map_or_else(|| module_at(file, offset), |symbol| symbol.module);
        let mut found = articles::callable(&self.analysis.machine, module);
        found.retain(|article| match symbol {
            Some(symbol) => article.functor == symbol.functor,
            None => Some(article.functor.name()) == unread,
        });
        (!found.is_empty()).then_some((span, found))
    }

    /// Where the name starts that is being typed at an offset, and the predicates that it may become.
    pub fn complete(&self, file: &Rc<SourceFile>, offset: usize) -> (usize, Vec<Article>) {
        let Some(started) = started_name(&file.text[..offset], self.dialect()) else {
            return (offset, Vec::new());
        };
        let mut found = articles::callable(&self.analysis.machine, module_at(file, offset));
        found.retain(|article| {
            let name = article.functor.name().text();
            name.starts_with(started) && name.starts_with(starts_name)
        });
        found.dedup_by_key(|article| article.functor);
        (offset - started.len(), found)
    }

    pub fn dialect(&self) -> Dialect {
        self.analysis.machine.world.syntax.dialect
    }
}

fn module_at(file: &SourceFile, offset: usize) -> Atom {
    file.reading_at(offset).map_or(atoms::USER, |reading| reading.module)
}
