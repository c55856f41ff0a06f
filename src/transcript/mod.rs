//! Finds, replays, records and marks transcripts.
