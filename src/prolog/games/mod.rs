//! The bundled games: ordinary programs, consulted like any other.

/// Each game's file name and text.
pub const GAMES: &[(&str, &str)] =
    &[("tarologic.pl", include_str!("tarologic.pl")), ("noughts.pl", include_str!("noughts.pl"))];
