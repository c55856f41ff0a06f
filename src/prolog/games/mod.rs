//! The bundled games: ordinary programs, consulted like any other.

/// Each file's name and text.
pub const GAMES: &[(&str, &str)] = &[
    ("card_search.pl", include_str!("card_search.pl")),
    ("tarologic.pl", include_str!("tarologic.pl")),
    ("noughts.pl", include_str!("noughts.pl")),
];
