//! The ways in which a call to the public interface can go wrong.

use std::fmt;

use super::Term;

/// Why a text could not be read, or a goal neither succeeded nor failed.
/// It displays as the message that the command line would print.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// A query or a term could not be read. Holds the message.
    Syntax(String),
    /// A consulted text had mistakes. Holds their messages.
    Load(String),
    /// The goal threw a term that it did not catch.
    #[non_exhaustive]
    Exception {
        /// The term that was thrown, such as `error(instantiation_error, _)`.
        ball: Term,
        /// What went wrong and where, in words.
        message: String,
    },
    /// The goal ran past the time limit.
    TimeLimit,
    /// The goal called `halt/0,1`. Holds the status. The process and the machine go on.
    Halt(i32),
    /// The goal called `abort/0`, or was stopped for want of input.
    Abort,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Syntax(message) | Error::Load(message) | Error::Exception { message, .. } => {
                formatter.write_str(message.trim_end())
            }
            Error::TimeLimit => formatter.write_str("the goal ran past the time limit"),
            Error::Halt(status) => write!(formatter, "the goal halted with status {status}"),
            Error::Abort => formatter.write_str("the goal was aborted"),
        }
    }
}

impl std::error::Error for Error {}
