//! Picks the files of a submission that are its answer.

use std::cmp::Reverse;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::class::{Handed, Submission};
use super::key::Surveyed;
use crate::host::System;
use crate::source::read_text;
use crate::syntax::{Ending, Shape, Syntax, Tree, read_term};
use crate::term::{Dialect, Functor};
use crate::transcript::{FileKind, Rules};

const LOADERS: [&str; 6] =
    ["consult", "reconsult", "ensure_loaded", "use_module", "include", "load_files"];

/// A file's name as it was before a web site or an editor added to it: `a3.pl` for `a3-1.pl`,
/// `a3 (2).pl` and `a3.pl.txt`.
pub fn original_name(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let inner = name.rsplit_once('.').filter(|(inner, last)| {
        last.eq_ignore_ascii_case("txt") && FileKind::of(inner.as_ref()).is_some()
    });
    let name = inner.map_or(name, |(inner, _)| inner);
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let unnumbered =
        stem.trim_end_matches(')').trim_end_matches(|digit: char| digit.is_ascii_digit());
    let bare =
        unnumbered.strip_suffix(['-', '(']).filter(|bare| unnumbered != stem && !bare.is_empty());
    format!("{}{extension}", bare.map_or(stem, str::trim_end))
}

/// The original name in lower case, without its extension.
pub fn stem(path: &str) -> String {
    let name = original_name(path).to_lowercase();
    name.rsplit_once('.').map_or(name.clone(), |(stem, _)| stem.to_owned())
}

pub fn is_program(path: &str) -> bool {
    FileKind::of(original_name(path).as_ref()) == Some(FileKind::Prolog)
}

fn trees(text: &str) -> impl Iterator<Item = Tree> {
    let (syntax, mut offset) = (Syntax::new(Dialect::Swi), 0);
    let reads = std::iter::from_fn(move || {
        read_term(text, offset, &syntax, Ending::FullStop).inspect(|read| offset = read.span.end)
    });
    reads.filter_map(|read| read.result.ok())
}

fn functor(tree: &Tree, node: usize) -> Option<Functor> {
    match &tree.nodes[node].shape {
        Shape::Atom(name) => Some(Functor::new(*name, 0)),
        Shape::Compound(name, arguments) => Some(Functor::new(*name, arguments.len())),
        _ => None,
    }
}

/// The files that a program's directives load.
pub fn loaded_by(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    for tree in
        trees(text).filter(|tree| functor(tree, tree.root()) == Some(Functor::named(":-", 1)))
    {
        let mut pending = vec![(tree.arguments(tree.root())[0], false)];
        while let Some((node, is_file)) = pending.pop() {
            let arguments = tree.arguments(node);
            match (
                &tree.nodes[node].shape,
                functor(&tree, node).map_or("", |functor| functor.name().text()),
            ) {
                (_, "[|]") => pending.extend(arguments.iter().map(|&item| (item, true))),
                (_, ",") => pending.extend(arguments.iter().map(|&goal| (goal, false))),
                (_, "/") if is_file => names.push(tree.nodes[node].span.of(text).to_owned()),
                (Shape::Atom(_), name) if is_file && name != "[]" => names.push(name.to_owned()),
                (Shape::Text(_, name), _) if is_file => names.push(name.clone()),
                (_, name) if LOADERS.contains(&name) => {
                    pending.extend(arguments.first().map(|&file| (file, true)))
                }
                _ => {}
            }
        }
    }
    names
}

/// The predicates that a program has clauses for.
fn defined_by(text: &str) -> FxHashSet<Functor> {
    let head = |tree: Tree| {
        let (root, arguments) = (functor(&tree, tree.root())?, tree.arguments(tree.root()));
        match (root.name().text(), arguments) {
            (":-" | "?-", [_]) => None,
            (":-" | "=>", &[head, _]) => functor(&tree, head),
            ("-->", &[head, _]) => {
                functor(&tree, head).map(|head| Functor::new(head.name(), head.arity() + 2))
            }
            _ => Some(root),
        }
    };
    trees(text).filter_map(head).collect()
}

struct Contender<'a> {
    name: &'a str,
    stem: String,
    /// The stems of the files that it loads.
    loads: Vec<String>,
    /// With those of the files that it loads.
    defines: FxHashSet<Functor>,
}

/// The files to load with the main one first, and why the choice needs a person's eye.
pub fn choose(
    submission: &Submission,
    rules: &Rules,
    key: &Surveyed,
) -> (Vec<String>, Vec<String>) {
    let is_given = |file: &Handed| rules.given.iter().any(|given| stem(given) == stem(&file.name));
    let mut files: Vec<&Handed> =
        submission.files.iter().filter(|file| is_program(&file.name)).collect();
    if files.iter().any(|file| !is_given(file) && !file.name.ends_with(".plt")) {
        files.retain(|file| !is_given(file) && !file.name.ends_with(".plt"));
    }
    let mut problems = Vec::new();
    let wanted = rules.file.as_deref().map(stem);
    let is_wanted = |file: &&Handed| Some(stem(&file.name)) == wanted;
    let is_named = files.iter().any(is_wanted);
    match &submission.files[..] {
        [only] if submission.is_one_file => return (vec![only.name.clone()], problems),
        _ if files.is_empty() && !submission.problems.is_empty() => return (Vec::new(), problems),
        _ if files.is_empty() => {
            return (Vec::new(), vec!["the submission holds no Prolog file".into()]);
        }
        _ if is_named => files.retain(is_wanted),
        _ => problems.extend(rules.file.iter().map(|name| format!("no file is called {name}"))),
    }
    if let [only] = files[..] {
        return (vec![only.name.clone()], problems);
    }
    let exercises: FxHashSet<Functor> = key.exercises.iter().map(|name| name.functor()).collect();
    let mut contenders = contenders(&files);
    let answered = |contender: &Contender| contender.defines.intersection(&exercises).count();
    // `a3_old.pl` is a copy of `a3.pl`, and `q10.pl` is none of `q1.pl`.
    let is_copy = |copy: &Contender, of: &Contender| {
        copy.stem.len() > of.stem.len()
            && copy.stem.contains(&of.stem)
            && !copy.defines.is_disjoint(&of.defines)
            && answered(of) > 0
            && !copy.loads.contains(&of.stem)
    };
    let copies: Vec<&str> = contenders
        .iter()
        .filter(|copy| contenders.iter().any(|of| is_copy(copy, of)))
        .map(|copy| copy.name)
        .collect();
    contenders.sort_by_key(|contender| {
        let is_likely = key.file_names.contains(&contender.stem);
        let depth = Path::new(contender.name).components().count();
        (
            answered(contender) == 0,
            !is_likely,
            copies.contains(&contender.name),
            Reverse(answered(contender)),
            depth,
            Reverse(contender.defines.len()),
        )
    });
    let folder = Path::new(contenders[0].name).parent();
    let (mut chosen, mut covered): (Vec<&Contender>, FxHashSet<Functor>) = Default::default();
    for contender in &contenders {
        let shared: FxHashSet<Functor> =
            contender.defines.intersection(&covered).copied().collect();
        let adds_answers = answered(contender) > shared.intersection(&exercises).count()
            && !copies.contains(&contender.name);
        let is_beside = Path::new(contender.name).parent() == folder && shared.is_empty();
        if chosen.iter().any(|other| other.loads.contains(&contender.stem)) {
            continue;
        }
        let is_chosen = chosen.is_empty() || !is_named && (adds_answers || is_beside);
        let loads_chosen = chosen.iter().any(|other| contender.loads.contains(&other.stem));
        if !chosen.is_empty()
            && !loads_chosen
            && (is_named
                || is_chosen && !shared.is_empty()
                || !is_chosen && answered(contender) > 0)
        {
            let fate = if is_chosen { "was loaded too" } else { "was left out" };
            problems.push(format!(
                "{} has rival definitions to {}, and {fate}",
                contender.name, chosen[0].name
            ));
        }
        if is_chosen {
            covered.extend(&contender.defines);
            chosen.push(contender);
        }
    }
    (chosen.iter().map(|contender| contender.name.to_owned()).collect(), problems)
}

fn contenders<'a>(files: &[&'a Handed]) -> Vec<Contender<'a>> {
    let read = |file: &&'a Handed| {
        let text = read_text(&System, file.real.as_ref()).map(|read| read.text).unwrap_or_default();
        let loads = loaded_by(&text).iter().map(|name| stem(name)).collect();
        Contender { name: &file.name, stem: stem(&file.name), loads, defines: defined_by(&text) }
    };
    let mut all: Vec<Contender> = files.iter().map(read).collect();
    for index in 0..all.len() {
        let mut next = 0;
        while let Some(name) = all[index].loads.get(next).cloned() {
            let loaded = all.iter().filter(|other| other.stem == name);
            let (defines, loads): (Vec<_>, Vec<_>) =
                loaded.map(|other| (other.defines.clone(), other.loads.clone())).unzip();
            all[index].defines.extend(defines.into_iter().flatten());
            for name in loads.into_iter().flatten() {
                if !all[index].loads.contains(&name) {
                    all[index].loads.push(name);
                }
            }
            next += 1;
        }
    }
    all
}
