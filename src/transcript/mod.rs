//! Finds, replays, records and marks transcripts. `grammar/transcript.ebnf` describes their form.

mod body;
mod chatter;
mod compare;
mod cursor;
mod errors;
pub mod find;
pub mod outcome;
mod player;
mod query;
mod record;
mod regions;
mod screen;
pub mod session;
mod shown;
mod update;

pub use find::{Format, Transcript};
pub use outcome::Verdict;
pub use record::Recorder;
pub use session::{Replay, Setup, replay};
pub use update::{Edit, edited_bytes};
