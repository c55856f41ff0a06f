//! Files, folders and the environment.

use std::io;
use std::path::Path;

use super::clock::unify_float;
use crate::host::{Change, Entry, Folder, Mode, shown};
use crate::term::{Cell, Error, Fallible};
use crate::world::{Arguments, Builtin, Machine, det};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    det("exists_file(+File)", "File exists, and is not a folder.", |m, a| Ok(inspect(m, a[0])?.is_ok_and(|found| found.is_file))),
    det("exists_directory(+Folder)", "Folder exists, and is a folder.", |m, a| Ok(inspect(m, a[0])?.is_ok_and(|found| found.is_folder))),
    det("access_file(+File, +Mode)", "File allows Mode: read, write, append, exist or none.", access_file),
    det("size_file(+File, -Bytes)", "File holds this many bytes.", size_file),
    det("time_file(+File, -Time)", "File was last changed at Time, in seconds since 1970.", time_file),
    det("delete_file(+File)", "Deletes File.", |m, a| change(m, a[0], "delete", "file", Change::Delete)),
    det("rename_file(+Old, +New)", "Gives the file Old the name New.", rename_file),
    det("make_directory(+Folder)", "Makes Folder.", |m, a| change(m, a[0], "create", "directory", Change::MakeFolder)),
    det("delete_directory(+Folder)", "Deletes Folder, which must be empty.", |m, a| change(m, a[0], "delete", "directory", Change::DeleteFolder)),
    det("directory_files(+Folder, -Names)", "Names are all that Folder holds, `.` and `..` included.", directory_files),
    det("working_directory(-Old, +New)", "Changes the folder that relative names start from.", working_directory),
    det("absolute_file_name(+File, -Absolute)", "Absolute names File from the root.", absolute_file_name),
    det("is_absolute_file_name(+File)", "File is named from the root.", |m, a| Ok(file_name(m, a[0]).is_ok_and(|name| Path::new(&name).has_root()))),
    det("file_base_name(+Path, -Name)", "Name is the last part of Path.", |m, a| part(m, a, |path| split(path).1)),
    det("file_directory_name(+Path, -Folder)", "Folder is Path without its last part.", |m, a| part(m, a, |path| split(path).0)),
    det("file_name_extension(?Base, ?Extension, ?File)", "File is Base with Extension.", file_name_extension),
    det("tmp_file(+Base, -File)", "File is an unused name in the folder for temporary files.", tmp_file),
    det("$edit(+File, +Line)", "Opens File in the user's editor, and waits until that is closed.", edit),
    det("getenv(+Name, -Value)", "The environment variable Name has Value.", getenv),
];

/// A file's name: any text but a number, or `folder/file` written as a term.
pub fn file_name(machine: &Machine, term: Cell) -> Fallible<String> {
    let heap = &machine.heap;
    if heap.as_number(term).is_some() || heap.is_cyclic(term) {
        return Err(Error::Type("text", term));
    }
    let (mut first, mut parts) = (term, Vec::new());
    while let Some([folder, name]) = heap.unwrap(first, crate::term::atoms::SLASH) {
        parts.push(machine.text(name)?);
        first = folder;
    }
    parts.push(machine.text(first)?);
    parts.reverse();
    Ok(parts.join("/"))
}

fn unify_path(machine: &mut Machine, term: Cell, path: impl AsRef<Path>) -> Fallible<bool> {
    machine.unify(term, Cell::named(&shown(path)))
}

fn inspect(machine: &Machine, file: Cell) -> Fallible<io::Result<Entry>> {
    let name = file_name(machine, file)?;
    Ok(machine.host.inspect(name.as_ref()))
}

fn metadata(machine: &mut Machine, file: Cell) -> Fallible<Entry> {
    inspect(machine, file)?.map_err(|error| machine.file_error("access", "file", file, &error))
}

fn size_file(machine: &mut Machine, &[file, size, ..]: &Arguments) -> Fallible<bool> {
    let bytes = metadata(machine, file)?.bytes;
    machine.unify(size, Cell::count(bytes as usize))
}

fn time_file(machine: &mut Machine, &[file, time, ..]: &Arguments) -> Fallible<bool> {
    let changed = metadata(machine, file)?.changed;
    unify_float(machine, time, changed.as_secs_f64())
}

fn access_file(machine: &mut Machine, &[file, mode, ..]: &Arguments) -> Fallible<bool> {
    let name = file_name(machine, file)?;
    let found = inspect(machine, file)?;
    Ok(match machine.atom(mode)?.text() {
        "none" => true,
        "exist" => found.is_ok(),
        "read" => machine.host.allows(name.as_ref(), Mode::Read),
        "search" | "execute" => found.is_ok_and(|found| found.is_executable),
        "write" | "append" => machine.host.allows(name.as_ref(), Mode::Append),
        _ => return Err(Error::Domain("io_mode", mode)),
    })
}

fn change(
    machine: &mut Machine,
    file: Cell,
    action: &str,
    kind: &str,
    change: Change,
) -> Fallible<bool> {
    let name = file_name(machine, file)?;
    let changed = machine.host.change(name.as_ref(), change);
    changed.map(|()| true).map_err(|error| machine.file_error(action, kind, file, &error))
}

fn rename_file(machine: &mut Machine, &[old, new, ..]: &Arguments) -> Fallible<bool> {
    let new = file_name(machine, new)?;
    change(machine, old, "rename", "file", Change::RenameTo(new.as_ref()))
}

fn directory_files(machine: &mut Machine, &[folder, names, ..]: &Arguments) -> Fallible<bool> {
    let name = file_name(machine, folder)?;
    let entries = (machine.host.list(name.as_ref()))
        .map_err(|error| machine.file_error("read", "file", folder, &error))?;
    let mut found = vec![".".to_owned(), "..".to_owned()];
    found.extend(entries);
    found.sort();
    let list = machine.heap.list(found.iter().map(|name| Cell::named(name)));
    machine.unify(names, list)
}

fn working_directory(machine: &mut Machine, &[old, new, ..]: &Arguments) -> Fallible<bool> {
    // Joining nothing adds the final slash.
    let current = machine.host.folder(Folder::Current).unwrap_or_default().join("");
    if !unify_path(machine, old, &current)? {
        return Ok(false);
    }
    let new = machine.heap.deref(new);
    let name = file_name(machine, new)?;
    if !name.is_empty() && Path::new(&name) != current {
        (machine.host.change(name.as_ref(), Change::Enter))
            .map_err(|error| machine.file_error("chdir", "directory", new, &error))?;
    }
    Ok(true)
}

/// Works on the name alone, and never looks at the disk.
fn absolute_file_name(machine: &mut Machine, &[file, absolute, ..]: &Arguments) -> Fallible<bool> {
    let whole =
        machine.host.folder(Folder::Current).unwrap_or_default().join(file_name(machine, file)?);
    unify_path(machine, absolute, path_clean::clean(whole))
}

/// The folder and the last name.
fn split(path: &str) -> (&str, &str) {
    let is_separator = std::path::is_separator;
    match path.trim_end_matches(is_separator) {
        "" if !path.is_empty() => ("/", "/"),
        trimmed => match trimmed.rsplit_once(is_separator) {
            Some(("", name)) => ("/", name),
            Some(parts) => parts,
            None => (".", trimmed),
        },
    }
}

fn part(machine: &mut Machine, arguments: &Arguments, pick: fn(&str) -> &str) -> Fallible<bool> {
    let path = file_name(machine, arguments[0])?;
    machine.unify_text(arguments[1], pick(&path), crate::syntax::TextAs::Atom)
}

fn file_name_extension(machine: &mut Machine, arguments: &Arguments) -> Fallible<bool> {
    let &[base, extension, file, ..] = arguments;
    if file.is_variable() {
        let (base, extension) = (machine.text(base)?, machine.text(extension)?);
        let suffix = format!(".{}", extension.trim_start_matches('.'));
        let is_complete = suffix == "." || base.ends_with(&suffix);
        let whole = format!("{base}{}", if is_complete { "" } else { &suffix });
        return machine.unify(file, Cell::named(&whole));
    }
    let name = file_name(machine, file)?;
    let (stem, ending) = (name.rsplit_once('.'))
        .filter(|(_, ending)| !ending.contains(std::path::is_separator))
        .unwrap_or((&name, ""));
    let ending_fits = match extension.is_variable() {
        true => unify_path(machine, extension, ending)?,
        false => machine.text(extension)?.trim_start_matches('.') == ending,
    };
    let base = machine.heap.deref(base);
    Ok(ending_fits && machine.unify_text(base, stem, crate::syntax::TextAs::Atom)?)
}

fn tmp_file(machine: &mut Machine, &[base, file, ..]: &Arguments) -> Fallible<bool> {
    let name = format!("tarologic_{}_{:016x}", machine.text(base)?, machine.host.entropy());
    let folder = machine.host.folder(Folder::Temporary);
    unify_path(machine, file, folder.ok_or(Error::Permission("create", "file", base))?.join(name))
}

fn getenv(machine: &mut Machine, &[name, value, ..]: &Arguments) -> Fallible<bool> {
    match machine.host.variable(&machine.text(name)?) {
        Some(found) => machine.unify(value, Cell::named(&found)),
        None => Ok(false),
    }
}

fn edit(machine: &mut Machine, &[file, line, ..]: &Arguments) -> Fallible<bool> {
    let (name, line) = (file_name(machine, file)?, machine.natural(line)?);
    let edited = machine.world.streams.console.borrow_mut().edit(&name, line);
    edited.map(|()| true).map_err(|error| machine.file_error("edit", "file", file, &error))
}
