//! The prompt, through a real pseudo-terminal.

#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use rexpect::error::Error;
use rexpect::session::{PtySession, spawn_command};

/// The line editor turns bracketed paste on once it is reading keys.
const READY: &str = "\x1b[?2004h";

fn start(home: &Path) -> Result<PtySession, Error> {
    start_in_shell(home, "xterm", r#"exec "$0""#)
}

fn start_in_shell(home: &Path, terminal: &str, script: &str) -> Result<PtySession, Error> {
    let mut command = Command::new("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_tarologic")]);
    command.current_dir(home).env("HOME", home).env_remove("XDG_DATA_HOME");
    command.env("TERM", terminal).env("NO_COLOR", "1");
    spawn_command(command, Some(30_000))
}

fn press(session: &mut PtySession, keys: &str, expected: &str) -> Result<(), Error> {
    session.send(keys)?;
    session.flush()?;
    session.exp_string(expected).map(drop)
}

/// Types at the next prompt.
fn enter(session: &mut PtySession, keys: &str, expected: &str) -> Result<(), Error> {
    session.exp_string(READY)?;
    press(session, keys, expected)
}

#[test]
fn a_session_and_its_history() -> Result<(), Error> {
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("family.pl"), "parent(ann, bob).\n").unwrap();
    let session = &mut start(home.path())?;
    session.exp_string("Type help.")?;

    enter(session, "points(Card, 3).\r", "Card = card(king, hearts) ")?;
    press(session, ";", ";\r\nCard = card(king, diamonds) ")?;
    press(session, "\r", ".\r\n")?;
    enter(session, "[card(king, hearts),card(4,spades)]\r", "The stack has 3 points")?;

    enter(session, "X is 6 * 7\r", "end the query with a full stop")?;
    press(session, ".\r", "X = 42.")?;
    enter(session, "foo(\r", "close the bracket")?;
    press(session, "\x03", "\n")?;

    enter(session, "[fam\t].\r", "true.")?;
    enter(session, "pare\t(P, _).\r", "P = ann.")?;
    enter(session, "\x1b[200~member(A, [1, 2]).\n?- B is 1 + 1.\x1b[201~\r", "A = 1 .")?;
    session.exp_string("B = 2.")?;

    enter(session, "format('Go on ~a: ', ['[y/n]']), read(R).\r", "Go on [y/n]: ")?;
    session.exp_string(READY)?;
    session.exp_string("Go on [y/n]: ")?;
    press(session, "y.\r", "R = y.")?;

    enter(session, "X is 5 * 111, writeln(X), repeat, fail.\r", "555")?;
    press(session, "\x03", "% Interrupted.")?;
    enter(session, "parent(_, C).\r", "C = bob.")?;
    enter(session, "\x04", "\n")?;
    session.exp_eof()?;

    let session = &mut start(home.path())?;
    enter(session, "\x1b[A", "parent(_, C).")
}

#[test]
fn history_that_cannot_be_saved_is_a_warning() -> Result<(), Error> {
    let home = tempfile::tempdir().unwrap();
    for data_folder in [".local", "Library"] {
        std::fs::write(home.path().join(data_folder), "a file, in the folder's way").unwrap();
    }
    let session = &mut start(home.path())?;
    enter(session, "X is 6 * 7.\r", "warning: history is not saved")?;
    session.exp_string("X = 42.").map(drop)
}

#[test]
fn keys_that_are_typed_ahead_go_where_they_were_meant() -> Result<(), Error> {
    let home = tempfile::tempdir().unwrap();
    for script in [r#"exec "$0""#, r#""$0" 2>&1 | tee log"#] {
        let session = &mut start_in_shell(home.path(), "xterm", script)?;
        enter(session, "member(X,[a,b]).\r;get_single_char(K).\rkY is 6 * 7.\r", "X = a ")?;
        for answer in ["X = b.", "K = 107.", "Y = 42."] {
            session.exp_string(answer)?;
        }
    }
    Ok(())
}

#[test]
fn a_program_recalls_its_own_input() -> Result<(), Error> {
    let home = tempfile::tempdir().unwrap();
    let session = &mut start(home.path())?;
    enter(session, "read(X).\rfirst.\rread(Y).\r\x1b[A\r", "Y = first.")
}

#[test]
fn ctrl_c_works_on_a_dumb_terminal() -> Result<(), Error> {
    let home = tempfile::tempdir().unwrap();
    let session = &mut start_in_shell(home.path(), "dumb", r#"exec "$0""#)?;
    session.exp_string("?- ")?;
    press(session, "read(X).\n", "|: ")?;
    press(session, "\x03", "% Interrupted.")?;
    session.exp_string("?- ")?;
    press(session, "foo(\n", "|    ")?;
    press(session, "\x03", "?- ")?;
    press(session, "X is 6 * 7.\n", "X = 42.")
}

#[test]
fn ctrl_c_ends_days_of_work_on_an_integer() -> Result<(), Error> {
    let home = tempfile::tempdir().unwrap();
    let session = &mut start_in_shell(home.path(), "dumb", r#"exec "$0""#)?;
    session.exp_string("?- ")?;
    let query = "X is 1 << 4000000, Y is 6 * 7, print(Y), nl, _ is powm(3, X, X - 3).\n";
    press(session, query, "42")?;
    press(session, "\x03", "% Interrupted.")?;
    session.exp_string("?- ")?;
    press(session, "X is 7 * 7.\n", "X = 49.")
}

#[test]
fn pause_keeps_the_window_until_enter() -> Result<(), Error> {
    let home = tempfile::tempdir().unwrap();
    let script = r#""$0" --pause -g 'halt(3)'; status=$?; read line; echo "$status $line.""#;
    let session = &mut start_in_shell(home.path(), "xterm", script)?;
    session.exp_string("Press Enter")?;
    press(session, "first\nsecond\n", "3 second.")
}
