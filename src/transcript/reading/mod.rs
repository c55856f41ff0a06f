//! Finds the examples in a text: each query, and what follows it. No machine is needed for this.

pub mod chatter;
pub mod directions;
mod prompts;
mod regions;
pub mod script;
pub mod shown;

use std::path::Path;

use directions::{Directions, Rules};
use prompts::{QueryText, prompt, split_at_prompts};
pub use regions::is_unseen;
use regions::{CodeBlock, FileLine, Region};
use script::Script;
pub use script::ScriptRoles;
use serde::{Deserialize, Serialize};

use crate::syntax::{Lexer, TokenKind};
use crate::term::Dialect;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub enum FileKind {
    Plain,
    Prolog,
    Markdown,
}

impl FileKind {
    /// What a file holds, if its name tells.
    pub fn of(path: &Path) -> Option<FileKind> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "pl" | "pro" | "prolog" | "plt" | "p" => Some(FileKind::Prolog),
            "md" | "markdown" => Some(FileKind::Markdown),
            "txt" | "log" | "transcript" => Some(FileKind::Plain),
            _ => None,
        }
    }

    /// Whether a text of this kind has unit tests.
    pub fn has_tests(self, text: &str) -> bool {
        let mut tokens = Lexer::new(text, 0, Dialect::Swi);
        self == FileKind::Prolog
            && text.contains("begin_tests")
            && tokens.any(|token| token.span.of(text) == "begin_tests")
    }
}

pub struct Example {
    pub line: usize,
    /// Ends with a full stop, even if none was written.
    pub query: String,
    pub script: Script,
    pub rules: Rules,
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
}

/// A program on a Markdown page.
pub struct PageProgram {
    pub line: usize,
    pub name: Option<String>,
    pub text: String,
}

pub struct Transcript {
    pub examples: Vec<Example>,
    pub programs: Vec<PageProgram>,
    pub directions: Directions,
}

impl Transcript {
    /// With `loose`, a prompt in the middle of a line starts a query too. The error is the number of
    /// a line of options, and what is wrong with it.
    pub fn find(text: &str, kind: FileKind, loose: bool) -> Result<Transcript, (usize, String)> {
        let mut lines = regions::lines(text);
        let mut programs = Vec::new();
        let mut found = Vec::new();
        match kind {
            FileKind::Plain => found.push(lines.clone()),
            FileKind::Prolog => found = regions::comments(&lines),
            FileKind::Markdown => {
                for block in regions::code_blocks(text, &lines) {
                    if block.has_tag("ignore") {
                        block.lines.iter().for_each(|line| lines[line.number - 1].text = "");
                    } else {
                        found.extend(split_block(&block, &mut programs));
                    }
                }
            }
        }
        let directions = Directions::read(&lines)?;
        let mut examples = Vec::new();
        let parts =
            found.iter().flat_map(|region| region.split(|line| directions.has(line.number)));
        for part in parts {
            let split = |&line| if loose { split_at_prompts(line) } else { vec![line] };
            let part: Region = part.iter().flat_map(split).collect();
            let mut chunks = part.chunk_by(|_, next| prompt(next.text).is_none()).peekable();
            while let Some(lines) = chunks.next() {
                let rules = directions.at(lines[0].number).clone();
                examples.extend(example(text, lines, rules, loose, chunks.peek().is_some()));
            }
        }
        Ok(Transcript { examples, programs, directions })
    }
}

/// Parts a block into the program that opens it, if it is tagged as one, and its dialogues.
fn split_block<'a>(block: &CodeBlock<'a>, programs: &mut Vec<PageProgram>) -> Vec<Region<'a>> {
    let length = block.lines.iter().take_while(|line| prompt(line.text).is_none()).count();
    let (program, dialogue) = block.lines.split_at(length);
    let mut found = Vec::new();
    if (block.has_tag("prolog") || block.has_tag("pl"))
        && let Some(first) = program.iter().find(|line| !line.is_blank())
    {
        let name = first.text.trim().strip_prefix('%').map(str::trim);
        let name = name.filter(|name| name.ends_with(".pl") && !name.contains(' '));
        let text = program.iter().flat_map(|line| [line.text, "\n"]).collect();
        programs.push(PageProgram { line: first.number, name: name.map(str::to_owned), text });
        found = regions::comments(program);
    }
    let commands = dialogue.split(|line| line.text.trim_start().starts_with("$ "));
    found.extend(commands.map(<[FileLine]>::to_vec));
    found
}

/// Reads the lines from one prompt up to the next, which `has_next` says there is.
fn example(
    source: &str,
    lines: &[FileLine],
    rules: Rules,
    loose: bool,
    has_next: bool,
) -> Option<Example> {
    let (first, mut rest) = lines.split_first()?;
    let mut line = first.tail(prompt(first.text)?);
    let mut query = QueryText::default();
    let mut length = query.add(line.text);
    while let [next, after @ ..] = rest
        && let Some(text) = query.continuation(next.text)
    {
        (line, rest) = (next.tail(text), after);
        length = query.add(text);
    }
    let text = query.finished()?;
    let mut script = Script::new(query.variables, *first, loose);
    script.fill(source, &text, *first, line.from(length), rest);
    script.runs_into_query = has_next && rest.last().is_some_and(|last| !last.is_blank());
    // SWI-Prolog offers to mend a misspelt name, and then runs the mended query.
    let offer = rest.first().and_then(|line| line.text.trim().strip_prefix("Correct to: \""));
    let mended = offer.and_then(|offer| offer.strip_suffix("\"? yes"));
    let query = mended.map_or(text, |mended| format!("{mended}."));
    Some(Example { line: first.number, query, script, rules })
}

/// A line of output as a transcript shows it: behind `|>` if it could be read as anything else.
pub fn as_output(line: &str) -> String {
    let text = line.trim_start();
    let anything = Script { has_every_variable: true, ..Script::default() };
    let is_plain = chatter::Classifier::default().kind(line) == chatter::RowKind::Text
        && prompt(line).is_none()
        && !anything.starts_reply(text)
        && !line.contains(script::INPUT_MARK)
        && !["$ ", "```", "~~~", "<!--", ",", ";", "?", "->", "= "]
            .iter()
            .any(|start| text.starts_with(start))
        && text != ".";
    if is_plain || text.is_empty() {
        line.to_owned()
    } else {
        format!("{} {line}", script::OUTPUT_MARK)
    }
}
