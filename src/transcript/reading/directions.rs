//! The lines of options in a transcript: `% replay:` and `% mark:`.

use serde::{Deserialize, Serialize};

use super::FileKind;
use super::regions::{FileLine, is_unseen};

/// How a session starts.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Opening {
    pub seed: Option<u64>,
    pub iso: bool,
    pub games: bool,
    pub stack_limit: Option<usize>,
    pub consult: Vec<String>,
    pub goals: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Default)]
pub enum AnswerOrder {
    #[default]
    AsShown,
    /// Any order, and repeats do not count.
    Set,
    /// Any order.
    Bag,
}

/// What the `% mark:` lines say about one query.
#[derive(Clone, Default)]
pub struct Rules {
    /// The line that starts its question, and that question's name.
    pub question: Option<(usize, String)>,
    pub model: Vec<String>,
    pub given: Vec<String>,
    pub file: Option<String>,
    points: Option<f64>,
    pub all: bool,
    pub hidden: bool,
    pub order: AnswerOrder,
    pub ignores_output: bool,
    pub tolerance: Option<f64>,
    /// Names, and the arity of each unless any is meant.
    pub forbidden: Vec<(String, Option<usize>)>,
}

impl Rules {
    pub fn points(&self) -> f64 {
        self.points.unwrap_or(1.0)
    }

    /// The given files that are loaded. The others are data.
    pub fn programs_given(&self) -> Vec<String> {
        let is_program = |name: &&String| FileKind::of(name.as_ref()) == Some(FileKind::Prolog);
        self.given.iter().filter(is_program).cloned().collect()
    }

    /// Whether a query under these rules runs on the program that the one before it left.
    pub fn continues(&self, before: &Rules) -> bool {
        (&self.question, &self.model, &self.given, &self.file)
            == (&before.question, &before.model, &before.given, &before.file)
    }

    fn set(&mut self, words: &mut Words, option: &str, line: usize) -> Result<(), String> {
        match option {
            "--name" => self.question = Some((line, words.value()?)),
            "--model" => self.model.push(words.value()?),
            "--given" => self.given.push(words.value()?),
            "--file" => self.file = Some(words.value()?),
            "--points" => self.points = Some(words.amount()?),
            "--tolerance" => self.tolerance = Some(words.amount()?),
            "--all" => self.all = true,
            "--hidden" => self.hidden = true,
            "--answers" => {
                let orders = [AnswerOrder::Set, AnswerOrder::Bag, AnswerOrder::AsShown];
                self.order = orders[words.one_of(&["set", "bag", "list"])?];
            }
            "--output" => self.ignores_output = words.one_of(&["ignore", "check"])? == 0,
            "--forbid" => {
                for item in words.value()?.split([',', ' ']).filter(|item| !item.is_empty()) {
                    self.forbidden.push(predicate(item));
                }
            }
            _ => return Err(unexpected(option)),
        }
        Ok(())
    }
}

/// Reads `name`, `name/2`, `(;)/2` or `name//0`.
fn predicate(text: &str) -> (String, Option<usize>) {
    let split = text.rsplit_once('/').and_then(|(name, arity)| Some((name, arity.parse().ok()?)));
    let (name, arity) = match split {
        Some((name, arity)) => name
            .strip_suffix('/')
            .map_or((name, Some(arity)), |name| (name, Some(usize::saturating_add(arity, 2)))),
        None => (text, None),
    };
    (name.trim_matches(['(', ')', '\'']).to_owned(), arity)
}

impl Opening {
    fn set(&mut self, words: &mut Words, option: &str) -> Result<(), String> {
        match option {
            "--iso" => self.iso = true,
            "--games" => self.games = true,
            "--consult" => self.consult.push(words.value()?),
            "-g" | "--goal" => self.goals.push(words.value()?),
            "--seed" => {
                let seed = words.parsed("a whole number", |text| text.parse().ok())?;
                self.seed = self.seed.or(Some(seed));
            }
            "--stack-limit" => {
                let size =
                    |text: &str| parse_size::Config::new().with_binary().parse_size(text).ok();
                let bytes = |text: &str| {
                    Some(size(text)?.try_into().unwrap_or(usize::MAX))
                        .filter(|&bytes| bytes >= 1 << 20)
                };
                self.stack_limit = Some(words.parsed("a size of 1m or more", bytes)?);
            }
            _ => return Err(unexpected(option)),
        }
        Ok(())
    }

    /// The options that say this, `--consult` aside.
    pub fn words(&self) -> String {
        let mut words = Vec::from_iter(self.seed.map(|seed| format!("--seed {seed}")));
        words.extend(self.stack_limit.map(|bytes| format!("--stack-limit {bytes}")));
        words.extend(self.iso.then(|| "--iso".into()));
        words.extend(self.games.then(|| "--games".into()));
        words.extend(
            self.goals.iter().map(|goal| format!("-g {}", quoted(&goal.replace('\n', " ")))),
        );
        words.join(" ")
    }
}

/// The lines that open a key with these options and this model.
pub fn header(opening: &Opening, model: &[String], is_markdown: bool) -> String {
    let model: Vec<String> = model.iter().map(|file| format!("--model {}", quoted(file))).collect();
    let [open, close] = if is_markdown { ["<!--", " -->"] } else { ["%", ""] };
    let lines = [("replay", opening.words()), ("mark", model.join(" "))];
    let lines = lines.iter().filter(|(_, words)| !words.is_empty());
    lines.map(|(command, words)| format!("{open} {command}: {words}{close}\n")).collect()
}

fn quoted(word: &str) -> String {
    match word.chars().all(|next| next.is_alphanumeric() || "._-/".contains(next)) {
        true => word.to_owned(),
        false => format!("\"{}\"", word.replace('"', r#""'"'""#)),
    }
}

fn unexpected(option: &str) -> String {
    format!("unexpected argument '{option}'")
}

/// The words of one line, last first.
struct Words {
    left: Vec<String>,
    option: String,
}

impl Words {
    fn split(text: &str) -> Result<Words, String> {
        // In Prolog and in the paths of Windows a backslash is itself, so the splitter never sees one.
        let words = shlex::split(&text.replace('\\', "\0").replace('\u{a0}', " "));
        let words = words.ok_or("a quote is not closed")?;
        let left = words.iter().rev().map(|word| word.replace('\0', "\\")).collect();
        Ok(Words { left, option: String::new() })
    }

    fn next_option(&mut self) -> Option<String> {
        let word = self.left.pop()?;
        let joined = match word.strip_prefix("-g").filter(|goal| !goal.is_empty()) {
            Some(goal) => Some(("-g", goal.strip_prefix('=').unwrap_or(goal))),
            None => word.split_once('='),
        };
        self.left.extend(joined.map(|(_, value)| value.to_owned()));
        self.option = joined.map_or(word.as_str(), |(option, _)| option).to_owned();
        Some(self.option.clone())
    }

    fn value(&mut self) -> Result<String, String> {
        let value = self.left.pop().filter(|word| !word.starts_with("--"));
        value.ok_or_else(|| format!("{} needs a value", self.option))
    }

    fn parsed<T>(&mut self, what: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, String> {
        let value = self.value()?;
        parse(&value).ok_or_else(|| format!("{} needs {what}, not '{value}'", self.option))
    }

    fn amount(&mut self) -> Result<f64, String> {
        let parse = |text: &str| text.parse().ok().filter(|amount| (0.0..=1e9).contains(amount));
        self.parsed("a number of 0 or more, such as 2 or 0.5", parse)
    }

    fn one_of(&mut self, names: &[&str]) -> Result<usize, String> {
        self.parsed(&names.join(" or "), |text| names.iter().position(|name| *name == text))
    }
}

/// All the lines of options in a text.
#[derive(Default)]
pub struct Directions {
    pub opening: Opening,
    /// The rules before the first question.
    pub defaults: Rules,
    /// The number of each line, and the rules from there on.
    lines: Vec<(usize, Rules)>,
    before_any: Rules,
}

impl Directions {
    pub fn read(lines: &[FileLine]) -> Result<Directions, (usize, String)> {
        let mut directions = Directions::default();
        for line in lines {
            if let Some((command, options)) = option_line(line.text) {
                let wrong =
                    |cause| (line.number, format!("the `{command}:` line is wrong: {cause}"));
                directions.add(line.number, command, options).map_err(wrong)?;
            }
        }
        Ok(directions)
    }

    fn add(&mut self, line: usize, command: &str, options: &str) -> Result<(), String> {
        let mut words = Words::split(options)?;
        let has = |option| words.left.iter().any(|word| word.split('=').next() == Some(option));
        let mut rules = if has("--name") { &self.defaults } else { self.at(line) }.clone();
        if has("--model") {
            rules.model.clear();
        }
        while let Some(option) = words.next_option() {
            match command {
                "mark" => rules.set(&mut words, &option, line)?,
                _ => self.opening.set(&mut words, &option)?,
            }
        }
        if rules.question.is_none() {
            self.defaults = rules.clone();
        }
        self.lines.push((line, rules));
        Ok(())
    }

    pub fn all(&self) -> impl Iterator<Item = &Rules> {
        self.lines.iter().map(|entry| &entry.1)
    }

    pub fn has(&self, line: usize) -> bool {
        self.lines.binary_search_by_key(&line, |entry| entry.0).is_ok()
    }

    pub fn at(&self, line: usize) -> &Rules {
        let earlier = &self.lines[..self.lines.partition_point(|entry| entry.0 < line)];
        earlier.last().map_or(&self.before_any, |entry| &entry.1)
    }
}

/// The command that a line names, and its options. Without a dash it is an ordinary comment.
fn option_line(line: &str) -> Option<(&'static str, &str)> {
    let line = line.trim_matches(is_unseen);
    let comment = match line.strip_prefix("<!--") {
        Some(comment) => comment.strip_suffix("-->")?,
        None => line.strip_prefix('%')?.trim_start_matches('%'),
    };
    let (word, options) = comment.split_once(':')?;
    let command =
        ["replay", "mark"].into_iter().find(|name| name.eq_ignore_ascii_case(word.trim()))?;
    let options = options.trim();
    (options.starts_with(['-', '–', '—']) && options.contains(char::is_alphabetic))
        .then_some((command, options))
}
