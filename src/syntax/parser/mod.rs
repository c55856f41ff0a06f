//! Builds a tree from tokens by operator precedence.
//!
//! One loop alternates between wanting a term and having one. What is still open (operators
//! and brackets) waits on an explicit stack, so depth costs no native stack and no backtracking.

mod names;

use rustc_hash::FxHashMap;

use super::{Fixity, Node, NodeId, Problem, Quote, Shape, Span, Syntax, SyntaxError};
use super::{TextAs, Token, TokenKind, Tree};
use crate::term::{Atom, atoms};
use TokenKind::Punctuation;

const MAX_PRIORITY: u16 = 1200;
const ARGUMENT_PRIORITY: u16 = 999;

#[derive(Clone, Copy)]
struct Operand {
    node: NodeId,
    priority: u16,
    /// With any round brackets.
    span: Span,
}

#[derive(Clone, Copy)]
enum Construct {
    Clause,
    Prefix(Atom, u16),
    Infix(Atom, u16),
    Arguments(Atom),
    Elements,
    Tail,
    Round,
    Curly,
}

/// A construct that waits for its next term.
#[derive(Clone, Copy)]
struct Open {
    construct: Construct,
    /// Its first token, or for an infix operator its left operand.
    span: Span,
    /// How many finished terms lay on the operand stack when it opened.
    base: usize,
    /// The highest priority that the term may have.
    limit: u16,
    /// Which of `,` and `|` end the term here, instead of being operators.
    separators: &'static str,
}

struct Parser<'a> {
    text: &'a str,
    tokens: &'a [Token],
    position: usize,
    syntax: &'a Syntax,
    tree: Tree,
    names: FxHashMap<&'a str, usize>,
    operands: Vec<Operand>,
    current: Open,
    enclosing: Vec<Open>,
}

/// A finished term, or `None` if something opened and a term is wanted.
type Step = Result<Option<Operand>, SyntaxError>;

/// Parses tokens that end with a full stop and include no bad one.
pub(super) fn parse(text: &str, tokens: &[Token], syntax: &Syntax) -> Result<Tree, SyntaxError> {
    Parser::new(text, tokens, syntax).parse()
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, tokens: &'a [Token], syntax: &'a Syntax) -> Parser<'a> {
        let (construct, span) = (Construct::Clause, tokens[0].span);
        Parser {
            text,
            tokens,
            position: 0,
            syntax,
            tree: Tree { nodes: Vec::with_capacity(tokens.len()), variables: Vec::new() },
            names: FxHashMap::default(),
            operands: Vec::with_capacity(16),
            current: Open { construct, span, base: 0, limit: MAX_PRIORITY, separators: "" },
            enclosing: Vec::with_capacity(16),
        }
    }

    fn parse(mut self) -> Result<Tree, SyntaxError> {
        let mut operand = None;
        loop {
            operand = match operand {
                None => self.start_term()?,
                Some(_)
                    if self.enclosing.is_empty() && matches!(self.peek(0).kind, TokenKind::End) =>
                {
                    return Ok(self.tree);
                }
                Some(operand) => self.continue_term(operand)?,
            };
        }
    }

    /// A token ahead. The last token, the full stop, repeats for ever.
    fn peek(&self, ahead: usize) -> &'a Token {
        &self.tokens[(self.position + ahead).min(self.tokens.len() - 1)]
    }

    fn advance(&mut self) -> &'a Token {
        let token = self.peek(0);
        self.position += 1;
        token
    }

    /// Whether the token `ahead` is a `(` that touches the token before it.
    fn opens_arguments(&self, ahead: usize) -> bool {
        let token = self.peek(ahead);
        matches!(token.kind, Punctuation('('))
            && self.tokens[self.position + ahead - 1].span.end == token.span.start
    }

    fn node(&mut self, shape: Shape, span: Span, priority: u16) -> Operand {
        self.tree.nodes.push(Node { shape, span });
        Operand { node: self.tree.root(), priority, span }
    }

    fn leaf(&mut self, shape: Shape, span: Span) -> Step {
        Ok(Some(self.node(shape, span, 0)))
    }

    fn open(&mut self, construct: Construct, span: Span, limit: u16) -> Step {
        let separators = match construct {
            Construct::Prefix(..) | Construct::Infix(..) => self.current.separators,
            Construct::Arguments(_) => ",",
            Construct::Elements | Construct::Tail => ",|",
            Construct::Clause | Construct::Round | Construct::Curly => "",
        };
        let open = Open { construct, span, base: self.operands.len(), limit, separators };
        self.enclosing.push(std::mem::replace(&mut self.current, open));
        Ok(None)
    }

    /// Ends the current construct, and returns it with the terms that it gathered.
    fn close(&mut self) -> (Open, Vec<NodeId>) {
        let closed = self.current;
        self.current = self.enclosing.pop().unwrap_or(closed);
        (closed, self.operands.drain(closed.base..).map(|operand| operand.node).collect())
    }

    fn is_loose(&self) -> bool {
        self.syntax.dialect.has_loose_terms()
    }

    fn argument_limit(&self) -> u16 {
        if self.is_loose() { MAX_PRIORITY } else { ARGUMENT_PRIORITY }
    }

    fn start_term(&mut self) -> Step {
        let Token { kind, span } = self.advance();
        match (kind, &self.peek(0).kind) {
            (TokenKind::Name(name) | TokenKind::QuotedName(name), _) => self.name(*name, *span),
            (TokenKind::Number(number), _) => self.leaf(Shape::Number(number.clone()), *span),
            (TokenKind::Variable, _) => {
                let index = self.variable(span.of(self.text));
                self.leaf(Shape::Variable(index), *span)
            }
            (TokenKind::Text(quote, text), _) => {
                let kind = match quote {
                    Quote::Double => self.syntax.double_quotes,
                    Quote::Back => TextAs::Codes,
                };
                self.leaf(Shape::Text(kind, text.clone()), *span)
            }
            (Punctuation('['), Punctuation(']')) | (Punctuation('{'), Punctuation('}')) => {
                let name = if *kind == Punctuation('[') { atoms::NIL } else { atoms::CURLY };
                let end = self.advance().span;
                self.name(name, span.to(end))
            }
            (Punctuation('('), _) => self.open(Construct::Round, *span, MAX_PRIORITY),
            (Punctuation('{'), _) => self.open(Construct::Curly, *span, MAX_PRIORITY),
            (Punctuation('['), _) => self.open(Construct::Elements, *span, self.argument_limit()),
            _ => Err(SyntaxError { problem: Problem::TermExpected, span: *span }),
        }
    }

    fn variable(&mut self, name: &'a str) -> usize {
        let next = self.tree.variables.len();
        if next == 0 {
            // Enough for most clauses, so that neither table has to grow.
            self.names.reserve(14);
            self.tree.variables.reserve(14);
        }
        let index = if name == "_" { next } else { *self.names.entry(name).or_insert(next) };
        if index == next {
            self.tree.variables.push((Atom::new(name), 0));
        }
        self.tree.variables[index].1 += 1;
        index
    }

    fn continue_term(&mut self, operand: Operand) -> Step {
        let Some(name) = self.operator_name() else { return self.reduce(operand) };
        let fitting = |fixity| {
            self.syntax.operators.get(name, fixity).filter(|operator| {
                operator.priority <= self.current.limit && operand.priority <= operator.left()
            })
        };
        match (fitting(Fixity::Infix), fitting(Fixity::Postfix)) {
            (Some(infix), postfix) if postfix.is_none() || self.starts_operand(1) => {
                self.advance();
                self.open(Construct::Infix(name, infix.priority), operand.span, infix.right())?;
                self.operands.push(operand);
                Ok(None)
            }
            (_, Some(postfix)) => {
                let span = operand.span.to(self.advance().span);
                let shape = Shape::Compound(name, vec![operand.node]);
                Ok(Some(self.node(shape, span, postfix.priority)))
            }
            _ => self.reduce(operand),
        }
    }

    /// Hands a finished term to the construct that was waiting for it.
    fn reduce(&mut self, operand: Operand) -> Step {
        self.operands.push(operand);
        let token = self.peek(0);
        let (name, priority, end) = match (self.current.construct, &token.kind) {
            (Construct::Prefix(name, priority) | Construct::Infix(name, priority), _) => {
                (name, priority, operand.span)
            }
            (Construct::Arguments(name), Punctuation(')')) => (name, 0, self.advance().span),
            (Construct::Curly, Punctuation('}')) => (atoms::CURLY, 0, self.advance().span),
            (Construct::Round, Punctuation(')')) => {
                let span = self.close().0.span.to(self.advance().span);
                return Ok(Some(Operand { priority: 0, span, ..operand }));
            }
            (Construct::Elements | Construct::Tail, Punctuation(']')) => return self.finish_list(),
            (Construct::Arguments(_) | Construct::Elements, Punctuation(',')) => {
                self.advance();
                return Ok(None);
            }
            (Construct::Elements, Punctuation('|')) => {
                self.advance();
                self.current.construct = Construct::Tail;
                return Ok(None);
            }
            _ => return Err(self.unexpected(token)),
        };
        let (closed, arguments) = self.close();
        Ok(Some(self.node(Shape::Compound(name, arguments), closed.span.to(end), priority)))
    }

    fn finish_list(&mut self) -> Step {
        let end = self.advance().span;
        let mut elements = self.operands.split_off(self.current.base);
        let closed = self.close().0;
        let has_tail = matches!(closed.construct, Construct::Tail);
        let mut list = match elements.pop_if(|_| has_tail) {
            Some(tail) => tail,
            None => self.node(Shape::Atom(atoms::NIL), end, 0),
        };
        let name = self.syntax.list_name;
        while let Some(element) = elements.pop() {
            let start = if elements.is_empty() { closed.span } else { element.span };
            list =
                self.node(Shape::Compound(name, vec![element.node, list.node]), start.to(end), 0);
        }
        Ok(Some(list))
    }

    fn unexpected(&self, token: &Token) -> SyntaxError {
        let is_operator = |name| {
            let get = |fixity| self.syntax.operators.get(name, fixity);
            get(Fixity::Infix).or(get(Fixity::Postfix)).is_some()
        };
        let problem = match token.kind {
            TokenKind::End => {
                let end = self.current.span.end;
                let span = Span { start: end - 1, end };
                return SyntaxError { problem: Problem::UnclosedBracket, span };
            }
            Punctuation(')' | ']' | '}') => Problem::UnmatchedBracket,
            _ if self.operator_name().is_some_and(is_operator) => Problem::PriorityClash,
            _ => Problem::OperatorExpected,
        };
        SyntaxError { problem, span: token.span }
    }
}
