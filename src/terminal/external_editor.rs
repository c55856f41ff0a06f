//! Runs the user's own editor, for `edit/0,1`.

use std::io;
use std::path::Path;
use std::process::Command;

/// The editors that take `+LINE` before the file.
const TAKE_A_LINE: [&str; 9] =
    ["vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "gedit", "kak"];

pub fn edit(file: &str, line: usize) -> io::Result<()> {
    let chosen = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| std::env::var(name).ok());
    let usual = if cfg!(windows) { "notepad" } else { "nano" };
    let setting = chosen.chain([usual.into()]).find(|text| !text.is_empty()).unwrap_or_default();
    let is_path = Path::new(&setting).is_file();
    let words = if is_path { None } else { shlex::split(&setting) };
    let words = words.filter(|words| !words.is_empty()).unwrap_or(vec![setting]);
    let takes_line = Path::new(&words[0])
        .file_stem()
        .is_some_and(|name| TAKE_A_LINE.iter().any(|known| name == *known));
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).args(takes_line.then(|| format!("+{line}"))).arg(file);
    command.status().map(drop).map_err(|error| {
        io::Error::other(format!(
            "`{}` did not start ({}); set EDITOR to your editor",
            words[0],
            error.kind()
        ))
    })
}
