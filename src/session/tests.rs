//! Drives a session as a browser does: on a host with no files, clock or terminal, and without
//! ever blocking.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;

use super::{Outcome, Session, Settings, Step};
use crate::host::Bare;
use crate::streams::Console;
use crate::term::Stop;
use crate::world::Machine;

#[derive(Default)]
struct Page {
    shown: String,
    typed: Option<String>,
}

impl Console for Page {
    fn write(&mut self, text: &str) -> io::Result<()> {
        self.shown.push_str(text);
        Ok(())
    }

    fn write_error(&mut self, text: &str) {
        self.shown.push_str(text);
    }

    fn read_line(&mut self, _prompt: &str) -> io::Result<Option<String>> {
        self.typed.take().map(Some).ok_or(io::ErrorKind::WouldBlock.into())
    }
}

fn start(query: &str) -> (Machine, Rc<RefCell<Page>>, Session) {
    let page = Rc::new(RefCell::new(Page::default()));
    let mut machine = Settings::default().machine(Rc::new(Bare), page.clone());
    let session = Session::ask(&mut machine, query).unwrap();
    (machine, page, session)
}

/// Describes the next step that is not a pause.
fn step(session: &mut Session, machine: &mut Machine) -> String {
    loop {
        return match session.resume(machine) {
            Step::Paused => continue,
            Step::Answer(answer) => answer.text(machine),
            Step::WantsInput => "input?".into(),
            Step::Ended(outcome) => format!("{outcome:?}"),
        };
    }
}

#[test]
fn a_read_waits_for_its_lines_and_nothing_runs_twice() {
    let (mut machine, page, mut session) = start("write(ask), read(L), member(X, L), dif(Y, X)");
    for line in ["[a,\n", "b].\n"] {
        assert_eq!(step(&mut session, &mut machine), "input?");
        page.borrow_mut().typed = Some(line.into());
    }
    assert_eq!(step(&mut session, &mut machine), "L = [a, b],\nX = a,\ndif(Y, a)");
    assert_eq!(step(&mut session, &mut machine), "L = [a, b],\nX = b,\ndif(Y, b)");
    assert_eq!(step(&mut session, &mut machine), "Answered");
    assert_eq!(page.borrow().shown, "ask");
}

#[test]
fn an_endless_loop_pauses_and_can_be_stopped_with_the_database_kept() {
    let query = "assertz(kept), call_cleanup((repeat, fail), write(tidied))";
    let (mut machine, page, mut session) = start(query);
    for _ in 0..200 {
        assert!(matches!(session.resume(&mut machine), Step::Paused));
    }
    session.stop(Stop::Interrupt);
    assert_eq!(step(&mut session, &mut machine), "Stopped(Interrupt)");
    assert_eq!(page.borrow().shown, "tidied");
    let check = Session::ask(&mut machine, "kept").unwrap();
    assert!(matches!(check.once(&mut machine), Outcome::Answered));
}

#[test]
fn a_clean_up_may_read_after_the_answers_are_declined() {
    let query = "call_cleanup(member(X, [1, 2]), (read(Word), write(Word)))";
    let (mut machine, page, mut session) = start(query);
    assert_eq!(step(&mut session, &mut machine), "X = 1");
    session.decline();
    assert_eq!(step(&mut session, &mut machine), "input?");
    page.borrow_mut().typed = Some("bye.\n".into());
    assert_eq!(step(&mut session, &mut machine), "Answered");
    assert_eq!(page.borrow().shown, "bye");
}

#[test]
fn there_are_no_files() {
    let (mut machine, _, mut session) =
        start("catch(open('Cargo.toml', read, _), error(E, _), true)");
    assert_eq!(step(&mut session, &mut machine), "E = existence_error(source_sink, 'Cargo.toml')");
}
