//! What the reader could not make sense of. Working out the real mistake is left to `explain`.

use super::Span;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct SyntaxError {
    pub problem: Problem,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Problem {
    IllegalCharacter,
    IllegalNumber,
    BadEscape,
    UnclosedQuote,
    UnclosedComment,
    /// A term was needed here.
    TermExpected,
    /// A term ended, and this token cannot follow it.
    OperatorExpected,
    PriorityClash,
    /// The span is the opening bracket.
    UnclosedBracket,
    /// A closing bracket that matches nothing.
    UnmatchedBracket,
    /// The text ended with no full stop.
    MissingFullStop,
}

impl Problem {
    /// The argument of `syntax_error/1`.
    pub fn name(self) -> &'static str {
        match self {
            Problem::IllegalCharacter => "illegal_character",
            Problem::IllegalNumber => "illegal_number",
            Problem::BadEscape => "undefined_char_escape",
            Problem::UnclosedQuote => "end_of_file_in_quoted",
            Problem::UnclosedComment => "end_of_file_in_block_comment",
            Problem::TermExpected | Problem::UnmatchedBracket => "cannot_start_term",
            Problem::OperatorExpected => "operator_expected",
            Problem::PriorityClash => "operator_clash",
            Problem::UnclosedBracket => "end_of_clause",
            Problem::MissingFullStop => "end_of_file",
        }
    }
}
