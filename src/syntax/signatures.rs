//! The signatures of predicates. Every start-up reads those of the whole library and the built-ins.

use memchr::{memchr, memchr_iter, memchr2};

use crate::term::Functor;

/// The signatures on the `%!` lines of a text, such as `last(?List, ?Last) is nondet.`
pub fn signatures(text: &str) -> impl Iterator<Item = &str> {
    // A `!` is rarer than a line break.
    let is_marker = |at: &usize| matches!(text.as_bytes()[..*at], [b'%'] | [.., b'\n', b'%']);
    let markers = memchr_iter(b'!', text.as_bytes()).filter(is_marker).map(|at| &text[at + 1..]);
    markers.map(|rest| rest[..memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())].trim_ascii())
}

/// The functor of a signature, and the positions of its `:` arguments.
pub fn read_signature(signature: &str) -> (Functor, Vec<u8>) {
    let end = memchr2(b'(', b' ', signature.as_bytes()).unwrap_or(signature.len());
    let (name, rest) = (signature[..end].trim_matches('\''), &signature.as_bytes()[end..]);
    let modes = rest.strip_prefix(b"(").and_then(|rest| Some(&rest[..memchr(b')', rest)?]));
    let Some(modes) = modes else { return (Functor::named(name, 0), Vec::new()) };
    let place = |at: usize| modes[..at].iter().filter(|&&byte| byte == b',').count();
    let is_mode = |at: &usize| matches!(modes[..*at].trim_ascii_end(), [] | [.., b',']);
    let meta = memchr_iter(b':', modes).filter(is_mode).map(|at| place(at) as u8);
    (Functor::named(name, place(modes.len()) + 1), meta.collect())
}

#[cfg(test)]
mod tests {
    use super::{Functor, read_signature, signatures};

    #[test]
    fn marked_lines_give_names_arities_and_goals() {
        let text =
            "%!  nl is det.\r\nnl :- !. %! no\n%!  '$a'(:Goal, +M:N, :Goal/2) is det.\n%!  !";
        let expected = [("nl", 0, vec![]), ("$a", 3, vec![0, 2]), ("!", 0, vec![])]
            .map(|(name, arity, goals)| (Functor::named(name, arity), goals));
        assert_eq!(signatures(text).map(read_signature).collect::<Vec<_>>(), expected);
    }
}
