//! Finds, replays, updates and records transcripts. `docs/transcripts.md` states the rules, and
//! `grammar/transcript.ebnf` the form.
//!
//! `reading` finds the examples in a text. A `Runner` runs the query of each on a machine whose
//! console is the example's own text, and `judging` compares the two as the query goes. Files and
//! the clock are reached only through the machine's host.

mod given;
mod judging;
mod plunit;
mod reach;
mod reading;
mod recorder;
mod replaying;
mod runner;
mod screen;
mod update;

pub use judging::{Doubt, Finding, Grade, TOO_SLOW};
pub use reach::{Reach, Reached};
pub use reading::directions::{self, Opening, Rules};
pub use reading::{FileKind, ScriptRoles, Transcript};
pub use recorder::{Recorder, Tape};
pub use replaying::{Checked, Replay, Replayed};
pub use runner::{AsKey, RunPurpose, Runner, Setup};
pub use update::{Rewrite, edited_bytes, keeps_code};
