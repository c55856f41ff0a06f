//! Takes whole queries from the input that the top level shares with the program.

use std::cell::RefCell;
use std::io;

use super::Frontend;
use super::running::{is_prompt_term, without_prompt};
use crate::streams::{Extent, Pending, Scanner};
use crate::world::Machine;

/// Endless input with no full stop must not fill the memory.
pub const MAX_QUERY_BYTES: usize = 256 << 20;

/// The text of the next query, or `None` at the end of the input.
pub(super) fn next_query(
    machine: &mut Machine,
    frontend: &RefCell<dyn Frontend>,
    prompt: &str,
) -> io::Result<Option<String>> {
    let mut scanner = Scanner::default();
    loop {
        if machine.world.streams.typed.len() >= MAX_QUERY_BYTES {
            return Err(io::Error::other("a query is longer than 256 MiB"));
        }
        let extent = scanner.scan(&machine.world.streams.typed, machine.world.syntax.dialect);
        let typed = &mut machine.world.streams.typed;
        match extent {
            Extent::Ended(end) => return Ok(Some(take_query(typed, end))),
            // A request for another answer, after the last one.
            _ if extent == Extent::Empty || typed.trim() == ";" => {
                typed.clear();
                scanner = Scanner::default();
            }
            Extent::AfterList if without_prompt(typed).starts_with('[') => {
                let text = typed.to_string();
                if is_prompt_term(machine, &text) {
                    return Ok(Some(take_query(&mut machine.world.streams.typed, text.len())));
                }
            }
            _ => {}
        }
        let line =
            frontend.borrow_mut().read_query_line(machine, prompt, &machine.world.streams.typed)?;
        let typed = &mut machine.world.streams.typed;
        match line {
            Some(line) => typed.push_str(&line),
            None if typed.is_empty() => return Ok(None),
            None => {
                // A quote that never closes must not take the later queries with it.
                let end = match extent {
                    Extent::Unclosed(start) => typed[start..].find('\n').map(|end| start + end),
                    _ => None,
                };
                let end = end.unwrap_or(typed.len());
                return Ok(Some(take_query(typed, end)));
            }
        }
    }
}

fn take_query(typed: &mut Pending, end: usize) -> String {
    let query = typed.take(end).trim().to_string();
    skip_rest_of_line(typed);
    query
}

/// Drops what is left of the current line, if that is only blanks or a comment.
pub fn skip_rest_of_line(typed: &mut Pending) {
    let rest = typed.trim_start_matches(|blank: char| blank.is_whitespace() && blank != '\n');
    if rest.is_empty() || rest.starts_with(['\n', '%']) {
        let kept = rest.split_once('\n').map_or(0, |(_, later)| later.len());
        typed.take(typed.len() - kept);
    }
}

/// Takes the next line if it holds only `;`.
pub fn take_request_for_more(typed: &mut Pending) -> bool {
    let line = typed.split_inclusive('\n').next().unwrap_or_default();
    let (is_request, length) = (line.trim() == ";", line.len());
    if is_request {
        typed.take(length);
    }
    is_request
}
