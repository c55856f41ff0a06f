//! Finds the examples in a file: each query, and the text that follows it.

use std::path::Path;

use super::body::Body;
use super::query::{Query, prompt, split_at_prompts};
use super::regions::{self, Frame, Line, Region};
use crate::syntax::{Lexer, TokenKind};
use crate::term::Dialect;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Format {
    Plain,
    Prolog,
    Markdown,
}

impl Format {
    /// What a file holds, if its name tells.
    pub fn of(path: &Path) -> Option<Format> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "pl" | "pro" | "prolog" | "plt" | "p" => Some(Format::Prolog),
            "md" | "markdown" => Some(Format::Markdown),
            "txt" | "log" | "transcript" => Some(Format::Plain),
            _ => None,
        }
    }
}

pub struct Example {
    pub line: usize,
    /// Ends with a full stop, even if none was written.
    pub query: String,
    pub frame: Frame,
    pub body: Body,
}

impl Example {
    /// The query on one line.
    pub fn title(&self) -> String {
        self.query.lines().map(str::trim).collect::<Vec<_>>().join(" ")
    }

    /// The files that the query consults, if it does nothing else.
    pub fn consulted(&self) -> Option<Vec<String>> {
        let list = self.query.strip_prefix("re").unwrap_or(&self.query);
        let list = list.strip_prefix("consult").or(list.starts_with('[').then_some(list))?;
        let mut names = Vec::new();
        for token in Lexer::new(list, 0, Dialect::Swi) {
            match token.kind {
                TokenKind::Name(name) | TokenKind::QuotedName(name) => {
                    names.push(name.text().to_owned())
                }
                TokenKind::Text(_, name) => names.push(name),
                TokenKind::Punctuation('(') if token.span.start == 0 => {}
                TokenKind::Punctuation('[' | ',')
                    if !list[..token.span.start].contains([']', ')']) => {}
                TokenKind::Punctuation(']' | ')') | TokenKind::End => {}
                _ => return None,
            }
        }
        let is_file = |name: &String| name != "user" && name.contains(char::is_alphanumeric);
        (!names.is_empty() && names.iter().all(is_file)).then_some(names)
    }

    /// Whether a submission can earn a mark for it.
    pub fn is_marked(&self) -> bool {
        let has_text = self.body.last_text.is_some() && !self.body.in_comment;
        (has_text || self.body.last_answer.is_some()) && self.consulted().is_none()
    }
}

pub enum Step {
    /// A program on a Markdown page.
    Program {
        name: Option<String>,
        text: String,
    },
    Example(Example),
}

pub struct Transcript {
    pub steps: Vec<Step>,
    /// The words of its `% replay:` lines.
    pub options: Vec<String>,
}

impl Transcript {
    /// With `loose`, a prompt in the middle of a line starts a query too.
    pub fn find(text: &str, format: Format, loose: bool) -> Transcript {
        let lines = regions::lines(text);
        let options =
            lines.iter().filter_map(|line| options(line.text, format)).flatten().collect();
        let finder = Finder { source: text, loose };
        let steps = match format {
            Format::Plain => finder.examples(vec![lines]),
            Format::Prolog => finder.examples(regions::comments(&lines)),
            Format::Markdown => {
                let blocks = regions::code_blocks(&lines);
                let blocks = blocks.iter().filter(|block| !block.tags.contains(&"ignore"));
                blocks.flat_map(|block| finder.block(block)).collect()
            }
        };
        Transcript { steps, options }
    }

    pub fn examples(&self) -> impl Iterator<Item = &Example> {
        self.steps.iter().filter_map(|step| match step {
            Step::Example(example) => Some(example),
            Step::Program { .. } => None,
        })
    }
}

fn options(line: &str, format: Format) -> Option<Vec<String>> {
    let comment = match format {
        Format::Markdown => line.strip_prefix("<!--")?.trim_end().strip_suffix("-->")?,
        _ => line.strip_prefix('%')?,
    };
    let options = comment.trim().strip_prefix("replay:")?.trim();
    let mut quote = None;
    let mut words = vec![String::new()];
    for next in options.starts_with('-').then_some(options)?.chars() {
        match quote {
            Some(open) if open == next => quote = None,
            None if next == '"' || next == '\'' => quote = Some(next),
            None if next.is_whitespace() => words.push(String::new()),
            _ => words.last_mut()?.push(next),
        }
    }
    words.retain(|word| !word.is_empty());
    Some(words)
}

struct Finder<'a> {
    source: &'a str,
    loose: bool,
}

impl Finder<'_> {
    fn block(&self, block: &regions::Block) -> Vec<Step> {
        let mut steps = Vec::new();
        let length = block.lines.iter().take_while(|line| prompt(line.text).is_none()).count();
        let (program, dialogue) = block.lines.split_at(length);
        let is_prolog = ["prolog", "pl"]
            .iter()
            .any(|tag| block.tags.iter().any(|given| given.eq_ignore_ascii_case(tag)));
        if is_prolog && let Some(first) = program.iter().find(|line| !line.is_blank()) {
            let name = first.text.trim().strip_prefix('%').map(str::trim);
            let name = name.filter(|name| name.ends_with(".pl") && !name.contains(' '));
            let text = program.iter().flat_map(|line| [line.text, "\n"]).collect();
            steps.push(Step::Program { name: name.map(str::to_owned), text });
            steps.extend(self.examples(regions::comments(program)));
        }
        let commands = dialogue.split(|line| line.text.trim_start().starts_with("$ "));
        steps.extend(self.examples(commands.map(<[Line]>::to_vec).collect()));
        steps
    }

    fn examples(&self, regions: Vec<Region>) -> Vec<Step> {
        let mut steps = Vec::new();
        for mut region in regions {
            if self.loose {
                region = region.into_iter().flat_map(split_at_prompts).collect();
            }
            let chunks = region.chunk_by(|_, next| prompt(next.text).is_none());
            steps.extend(chunks.filter_map(|lines| self.example(lines)).map(Step::Example));
        }
        steps
    }

    /// Reads the lines from one prompt up to the next.
    fn example(&self, lines: &[Line]) -> Option<Example> {
        let (first, mut rest) = lines.split_first()?;
        let mut line = first.tail(prompt(first.text)?);
        let mut query = Query::default();
        let mut length = query.add(line.text);
        while let [next, after @ ..] = rest
            && let Some(text) = query.continuation(next.text)
        {
            (line, rest) = (next.tail(text), after);
            length = query.add(text);
        }
        let text = query.finished()?;
        let body =
            Body::new(self.source, query.variables, *first, line.from(length), rest, self.loose);
        // SWI-Prolog offers to mend a misspelt name, and then runs the mended query.
        let offer = rest.first().and_then(|line| line.text.trim().strip_prefix("Correct to: \""));
        let mended = offer.and_then(|offer| offer.strip_suffix("\"? yes"));
        Some(Example {
            line: first.number,
            query: mended.map_or(text, |mended| format!("{mended}.")),
            frame: first.frame,
            body,
        })
    }
}
