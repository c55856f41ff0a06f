//! Finding and opening what is to be consulted.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::loader::{self, load, qualified, report_at};
use super::modules::remove_games;
use crate::host::{Folder, Host, shown};
use crate::source::source_candidates;
use crate::source::{Source, SourceFile, Text, read_bytes};
use crate::term::{Atom, Cell, Error, Fallible, atoms};
use crate::world::{Arguments, Builtin, Machine, det};
use crate::world::{Ledger, UnitId};
use crate::world::{unsupported_feature, unsupported_library};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("$find_source(+Name, -Path)", "The file that Name means to the file that is being loaded.", find),
    det("$begin_load(:What)", "Starts on `file(Path)`, `text(Name, String)` or `typed`.", begin_load),
    det("$end_load", "Ends the innermost load.", |machine, _| { loader::end(machine); Ok(true) }),
    det("$set_aside", "Lets the innermost load replace predicates without a warning.", |m, _| load(m).map(|load| load.is_aside = true).map(|()| true)),
    det("$unload(+Key)", "Removes what a file added, and forgets that it was loaded.", unload),
    det("$include(+Path)", "Reads a file before the rest of this one.", include),
    det("$unit(+Key, -Module, -State)", "A file's module or `[]`, and `loading`, `loaded`, `changed` or `text`.", unit),
    det("$units(-Units)", "Lists `unit(Key, Asker, State)` for all that has been loaded.", units),
    det("$loading(-Depth, -Module, -Source)", "Describes the innermost load, if there is one.", loading),
    det("$check_scattering(+Boolean)", "Turns the warning on or off for the rest of the file.", check_scattering),
    det("$unsupported(+Kind, +Name)", "The `library` or `predicate` Name belongs to an unsupported feature. Says so, once for each file.", unsupported),
];

/// The one name of a file, which need not exist.
fn absolute(host: &dyn Host, path: &Path) -> PathBuf {
    let here = || host.folder(Folder::Current).unwrap_or_default();
    host.resolve(path).unwrap_or_else(|_| path_clean::clean(here().join(path)))
}

/// Has a text loaded whenever the file of its name is asked for. Returns that file's path.
pub fn stand_in(machine: &mut Machine, text: Text) -> Cell {
    let path = absolute(&*machine.host, text.name.as_ref());
    let name = Cell::named(&shown(&path));
    machine.world.ledger.stand_ins.insert(path, text);
    machine.heap.term("$path", &[name])
}

fn find(machine: &mut Machine, &[spec, path, ..]: &Arguments) -> Fallible<bool> {
    if let Some([known]) = machine.heap.unwrap(spec, Atom::new("$path")) {
        return machine.unify(path, known);
    }
    let name = path_text(machine, spec)?;
    let name = match name.strip_prefix("~/").zip(machine.host.folder(Folder::Home)) {
        Some((rest, home)) => home.join(rest).display().to_string(),
        None => name,
    };
    let asker = load(machine).ok().and_then(|load| load.current);
    let asker = asker.and_then(|source| machine.world.files[source.file as usize].path.clone());
    let folders = asker.as_deref().and_then(Path::parent).into_iter().chain([Path::new("")]);
    let candidates: Vec<PathBuf> =
        folders.flat_map(|folder| source_candidates(&name, folder)).collect();
    let host = machine.host.clone();
    let stand_ins = &machine.world.ledger.stand_ins;
    let is_file = |path: &&PathBuf| {
        host.inspect(path).is_ok_and(|entry| !entry.is_folder)
            || !stand_ins.is_empty() && stand_ins.contains_key(&absolute(&*host, path))
    };
    // A folder is taken only so that opening it can say what is wrong.
    let folder = || candidates.iter().find(|path| host.inspect(path).is_ok());
    let Some(found) = candidates.iter().find(is_file).or_else(folder) else {
        return Err(match host.inspect(&candidates[2]) {
            Err(refusal) if refusal.kind() == io::ErrorKind::PermissionDenied => {
                machine.file_error("open", "source_sink", spec, &refusal)
            }
            _ => Error::Existence("source_sink", spec),
        });
    };
    machine.unify(path, Cell::named(&shown(absolute(&*host, found))))
}

/// The text of a file's name, which may be written `folder/name`.
fn path_text(machine: &mut Machine, spec: Cell) -> Fallible<String> {
    if machine.heap.is_cyclic(spec) {
        return Err(Error::Representation("acyclic_term"));
    }
    let (mut segments, mut pending) = (Vec::new(), vec![spec]);
    while let Some(part) = pending.pop() {
        match machine.heap.unwrap(part, atoms::SLASH) {
            Some([folder, name]) => pending.extend([name, folder]),
            None if machine.heap.contains(part, Cell::is_variable) => {
                return Err(Error::Instantiation);
            }
            None => segments.push(
                machine.text(part).map_err(|_| Error::Existence("source_sink", spec))?.into_owned(),
            ),
        }
    }
    Ok(segments.join("/"))
}

/// A file that has been read, its encoding if that is a guess, and when it had last been changed.
struct Opened(SourceFile, Option<&'static str>, Option<Duration>);

fn open(machine: &mut Machine, path: Cell) -> Fallible<Opened> {
    let (path, host) = (Path::new(machine.atom(path)?.text()), &*machine.host);
    let here = host.folder(Folder::Current).unwrap_or_default();
    let short =
        path.strip_prefix(here).ok().filter(|rest| rest.file_name().is_some()).unwrap_or(path);
    let stamp = last_change(host, path);
    let read = || Ok(Text { name: shown(short), bytes: read_bytes(host, path)? });
    let text = machine.world.ledger.stand_ins.get(path).cloned().map_or_else(read, Ok);
    text.and_then(|text| SourceFile::decode(&text, path))
        .map(|(file, guess)| Opened(file, guess, stamp))
        .map_err(|error| {
            machine.file_error("open", "source_sink", Cell::named(&shown(short)), &error)
        })
}

fn last_change(host: &dyn Host, path: &Path) -> Option<Duration> {
    host.inspect(path).ok().map(|entry| entry.changed)
}

fn enter_file(machine: &mut Machine, Opened(text, guess, stamp): Opened) -> Fallible<bool> {
    let guessed = (guess.filter(|_| !text.text.contains(":- encoding(")))
        .zip(text.text.find(|character: char| !character.is_ascii()));
    let unit = load(machine)?.unit;
    machine.world.ledger.units[unit].stamps.extend(text.path.clone().map(|path| (path, stamp)));
    let file = loader::enter(machine, text)?;
    if let Some((encoding, offset)) = guessed {
        report_at(
            machine,
            "guessed_encoding",
            &[Cell::named(encoding)],
            Some(Source { file, offset: offset as u32 }),
        );
    }
    Ok(true)
}

fn begin_load(machine: &mut Machine, &[what, ..]: &Arguments) -> Fallible<bool> {
    let (module, what) = qualified(machine, what);
    let entered = if let Some([path]) = machine.heap.unwrap(what, Atom::new("file")) {
        // Nothing is replaced until the new text is in hand.
        let opened = open(machine, path)?;
        remove_games(machine);
        loader::begin(machine, path.as_atom(), module);
        enter_file(machine, opened)
    } else if let Some([name, text]) = machine.heap.unwrap(what, Atom::new("text")) {
        let (key, text) = (machine.atom(name)?, machine.text(text)?.into_owned());
        loader::begin(machine, Some(key), module);
        loader::enter(machine, SourceFile::new(key.text(), None, text)).map(|_| true)
    } else {
        loader::begin(machine, None, module);
        Ok(true)
    };
    entered.inspect_err(|_| loader::end(machine))
}

fn include(machine: &mut Machine, &[path, ..]: &Arguments) -> Fallible<bool> {
    let opened = open(machine, path)?;
    let places = load(machine)?.places.clone();
    if places.iter().any(|place| machine.world.files[place.file as usize].path == opened.0.path) {
        return Err(Error::Permission("include", "source_sink", Cell::named(&opened.0.name)));
    }
    enter_file(machine, opened)
}

fn unload(machine: &mut Machine, &[key, ..]: &Arguments) -> Fallible<bool> {
    let Some(unit) = machine.world.ledger.unit_named(machine.atom(key)?) else { return Ok(true) };
    if machine.world.ledger.loads.iter().any(|load| load.unit == unit) {
        return Err(Error::Permission("unload", "source_sink", key));
    }
    machine.drop_finished_searches();
    loader::unload(machine, unit);
    machine.world.ledger.units[unit].key = None;
    Ok(true)
}

/// The loaded files that have changed on disk. Each change is told only once.
pub fn newly_changed_files(machine: &mut Machine) -> Vec<PathBuf> {
    let Ledger { units, changes_told, .. } = &mut machine.world.ledger;
    let is_new = |(path, then): &&(PathBuf, Option<Duration>)| {
        let now = last_change(&*machine.host, path).filter(|&now| Some(now) != *then);
        now.is_some_and(|now| changes_told.insert((path.clone(), now)))
    };
    units.iter().flat_map(|unit| &unit.stamps).filter(is_new).map(|stamp| stamp.0.clone()).collect()
}

fn state_of(machine: &Machine, id: UnitId) -> Cell {
    let ledger = &machine.world.ledger;
    let stamps = &ledger.units[id].stamps;
    let has_changed = |(path, then): &(PathBuf, _)| {
        last_change(&*machine.host, path).is_some_and(|now| Some(now) != *then)
    };
    Cell::named(match () {
        () if ledger.loads.iter().any(|load| load.unit == id) => "loading",
        () if stamps.is_empty() => "text",
        () if stamps.iter().any(has_changed) => "changed",
        () => "loaded",
    })
}

fn unit(machine: &mut Machine, &[key, module, state, ..]: &Arguments) -> Fallible<bool> {
    let key = machine.atom(key)?;
    let ledger = &machine.world.ledger;
    let Some(id) = ledger.unit_named(key) else { return Ok(false) };
    let (declared, found) =
        (ledger.units[id].module.map_or(Cell::NIL, Cell::atom), state_of(machine, id));
    Ok(machine.heap.unify(module, declared) && machine.heap.unify(state, found))
}

fn units(machine: &mut Machine, &[list, ..]: &Arguments) -> Fallible<bool> {
    let ledger = &machine.world.ledger;
    let rows: Vec<[Cell; 3]> = (ledger.units.iter().enumerate())
        .filter_map(|(id, unit)| {
            Some([Cell::atom(unit.key?), Cell::atom(unit.asker), state_of(machine, id)])
        })
        .collect();
    let rows: Vec<Cell> = rows.iter().map(|row| machine.heap.term("unit", row)).collect();
    let rows = machine.heap.list(rows);
    machine.unify(list, rows)
}

fn loading(machine: &mut Machine, &[depth, module, source, ..]: &Arguments) -> Fallible<bool> {
    let loads = &machine.world.ledger.loads;
    let Some(load) = loads.last() else { return Ok(false) };
    let (count, name, current) = (Cell::count(loads.len()), Cell::atom(load.module), load.current);
    let current = Source::optional_term(current, &mut machine.heap);
    let heap = &mut machine.heap;
    Ok(heap.unify(depth, count) && heap.unify(module, name) && heap.unify(source, current))
}

fn check_scattering(machine: &mut Machine, &[is_on, ..]: &Arguments) -> Fallible<bool> {
    if let Ok(load) = load(machine) {
        load.checks_scattering = is_on == Cell::atom(atoms::TRUE);
    }
    Ok(true)
}

fn unsupported(machine: &mut Machine, &[kind, name, ..]: &Arguments) -> Fallible<bool> {
    let find =
        if kind == Cell::named("library") { unsupported_library } else { unsupported_feature };
    let Some(feature) = find(machine.atom(name)?.text()) else { return Ok(false) };
    let mut source = None;
    if let Ok(load) = load(machine) {
        if load.unsupported.contains(&feature) {
            return Ok(true);
        }
        load.unsupported.push(feature);
        source = load.current;
    }
    report_at(machine, "unsupported", &[Cell::named(feature)], source);
    Ok(true)
}
