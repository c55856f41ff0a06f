//! Reads `grammar/prolog.ebnf`, makes sentences from it, and recognises them without the parser.

use std::collections::{BTreeSet, HashMap};

use nom::branch::alt;
use nom::bytes::complete::{tag, take_until, take_while1};
use nom::character::complete::{char, multispace1};
use nom::combinator::{all_consuming, opt};
use nom::multi::{many0, many1, separated_list1};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::*;
use crate::syntax::{Lexer, Operators, Token, TokenKind, quoted_atom};

/// The characters that stand for their classes.
pub const ALPHABET: &str = "abenxoEXZÉé_0178 \n\t'\"`\\+-*/.%→(!";

enum Rule {
    Literal(&'static str),
    Class(&'static str),
    Named(&'static str),
    Sequence(Vec<Rule>),
    Choice(Vec<Rule>),
    Optional(Box<Rule>),
    Repeated(Box<Rule>),
    Except(Box<Rule>, Box<Rule>),
}

type Parsed<T> = IResult<&'static str, T, ()>;

fn blank(input: &'static str) -> Parsed<()> {
    let comment = delimited(tag("(*"), take_until("*)"), tag("*)"));
    many0(alt((multispace1, comment))).map(drop).parse(input)
}

fn mark(mark: char) -> impl FnMut(&'static str) -> Parsed<char> {
    move |input| delimited(blank, char(mark), blank).parse(input)
}

fn name(input: &'static str) -> Parsed<&'static str> {
    take_while1(|next: char| next.is_alphanumeric() || next == '_').parse(input)
}

fn choice(input: &'static str) -> Parsed<Rule> {
    let part = (factor, opt(preceded(mark('-'), factor))).map(|(rule, except)| match except {
        Some(except) => Rule::Except(rule.into(), except.into()),
        None => rule,
    });
    let sequence = separated_list1(mark(','), part).map(Rule::Sequence);
    separated_list1(mark('|'), sequence).map(Rule::Choice).parse(input)
}

fn factor(input: &'static str) -> Parsed<Rule> {
    let between = |quote| delimited(tag(quote), take_until(quote), tag(quote));
    alt((
        alt((between("\""), between("'"))).map(Rule::Literal),
        between("?").map(|class: &str| Rule::Class(class.trim())),
        name.map(Rule::Named),
        delimited(mark('('), choice, mark(')')),
        delimited(mark('['), choice, mark(']')).map(|rule| Rule::Optional(rule.into())),
        delimited(mark('{'), choice, mark('}')).map(|rule| Rule::Repeated(rule.into())),
    ))
    .parse(input)
}

pub struct Grammar {
    rules: HashMap<&'static str, Rule>,
    operators: Operators,
}

/// Rules in capitals are made of characters, and the others of tokens.
fn is_token(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

impl Grammar {
    pub fn load() -> Grammar {
        let rule = (name, delimited(mark('='), choice, mark(';')));
        let text = include_str!("../../../grammar/prolog.ebnf");
        let rules = all_consuming(preceded(blank, many1(rule))).parse(text).expect("EBNF").1;
        Grammar { rules: rules.into_iter().collect(), operators: Operators::standard(Dialect::Iso) }
    }

    fn members(&self, class: &str) -> Vec<String> {
        let characters =
            |test: fn(&char) -> bool| ALPHABET.chars().filter(test).map(String::from).collect();
        match class {
            "capital letter" => characters(|c| c.is_uppercase()),
            "other letter" => characters(|c| c.is_lowercase()),
            "other symbol" => characters(|&c| c == '→'),
            "printable character" => characters(|c| !c.is_control()),
            "line break" => characters(|&c| c == '\n'),
            "any character" => characters(|_| true),
            _ => (self.operators.all().into_iter())
                .filter(|(_, op)| {
                    ["operator", &format!("{} {}", op.specifier.name(), op.priority)]
                        .contains(&class)
                })
                .map(|(name, _)| quoted_atom(name).into_owned())
                .collect(),
        }
    }

    fn is_member(&self, class: &str, item: &str) -> bool {
        let character = item.parse::<char>().ok();
        match class {
            "capital letter" => character.is_some_and(char::is_uppercase),
            "other letter" => character.is_some_and(char::is_lowercase),
            "printable character" => character.is_some_and(|c| !c.is_control()),
            "any character" => character.is_some(),
            _ => {
                let plain = match Lexer::new(item, 0, Dialect::Iso).next() {
                    Some(Token { kind: TokenKind::QuotedName(name), span })
                        if span.end == item.len() =>
                    {
                        quoted_atom(name)
                    }
                    _ => item.to_owned().into(),
                };
                self.members(class).iter().any(|member| *member == plain)
            }
        }
    }

    /// The tokens of a random sentence, or for a rule in capitals its one token.
    pub fn sentence(&self, name: &'static str, random: &mut Random) -> Vec<String> {
        self.generate(&Rule::Named(name), false, random, &mut 12)
    }

    /// Once `fuel` is spent, every choice is the first and nothing optional is added.
    fn generate(
        &self,
        rule: &Rule,
        in_token: bool,
        random: &mut Random,
        fuel: &mut u32,
    ) -> Vec<String> {
        let is_free = in_token || *fuel > 0;
        let odds = if in_token { 0.5 } else { 0.15 };
        match rule {
            Rule::Literal(text) => vec![text.to_string()],
            Rule::Class(class) => vec![pick(random, &self.members(class)).clone()],
            Rule::Named(name) if is_token(name) => {
                *fuel = fuel.saturating_sub(u32::from(!in_token));
                vec![self.generate(&self.rules[name], true, random, fuel).concat()]
            }
            Rule::Named(name) => self.generate(&self.rules[name], false, random, fuel),
            Rule::Sequence(parts) => {
                parts.iter().flat_map(|part| self.generate(part, in_token, random, fuel)).collect()
            }
            Rule::Choice(choices) => {
                let is_even = is_free && (in_token || choices.len() > 2 || random.random_bool(0.4));
                let chosen = if is_even { pick(random, choices) } else { &choices[0] };
                self.generate(chosen, in_token, random, fuel)
            }
            Rule::Optional(inner) if is_free && random.random_bool(odds) => {
                self.generate(inner, in_token, random, fuel)
            }
            Rule::Repeated(inner) if is_free && random.random_bool(odds) => [inner, rule]
                .into_iter()
                .flat_map(|part| self.generate(part, in_token, random, fuel))
                .collect(),
            Rule::Optional(_) | Rule::Repeated(_) => Vec::new(),
            Rule::Except(inner, _) => loop {
                let items = self.generate(inner, in_token, random, fuel);
                let parts = if in_token { characters(&items.concat()) } else { items.clone() };
                if self.ends(rule, in_token, &parts, 0).contains(&parts.len()) {
                    break items;
                }
            },
        }
    }

    pub fn accepts(&self, name: &'static str, tokens: &[String]) -> bool {
        self.ends(&Rule::Named(name), false, tokens, 0).contains(&tokens.len())
    }

    /// Every position at which a match that begins at `start` can end.
    fn ends(&self, rule: &Rule, in_token: bool, items: &[String], start: usize) -> BTreeSet<usize> {
        let ends = |rule, start| self.ends(rule, in_token, items, start);
        let one = |test: &dyn Fn(&str) -> bool| {
            items.get(start).filter(|item| test(item)).map(|_| start + 1).into_iter().collect()
        };
        match rule {
            Rule::Literal(text) if in_token => {
                let wanted = characters(text);
                items[start..]
                    .starts_with(&wanted)
                    .then_some(start + wanted.len())
                    .into_iter()
                    .collect()
            }
            Rule::Literal(text) => one(&|item| item == *text),
            Rule::Class(class) => one(&|item| self.is_member(class, item)),
            Rule::Named(name) if is_token(name) && !in_token => one(&|item| {
                let parts = characters(item);
                self.ends(&self.rules[name], true, &parts, 0).contains(&parts.len())
            }),
            Rule::Named(name) => ends(&self.rules[name], start),
            Rule::Sequence(parts) => parts.iter().fold([start].into(), |starts, part| {
                starts.into_iter().flat_map(|start| ends(part, start)).collect()
            }),
            Rule::Choice(choices) => {
                choices.iter().flat_map(|choice| ends(choice, start)).collect()
            }
            Rule::Optional(inner) => ends(inner, start).into_iter().chain([start]).collect(),
            Rule::Repeated(inner) => {
                let further = ends(inner, start).into_iter().flat_map(|next| ends(rule, next));
                further.chain([start]).collect()
            }
            Rule::Except(inner, except) => &ends(inner, start) - &ends(except, start),
        }
    }
}

pub fn characters(text: &str) -> Vec<String> {
    text.chars().map(String::from).collect()
}
