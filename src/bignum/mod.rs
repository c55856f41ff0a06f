//! Quicker ways with huge integers than `dashu` has. Nothing here knows of terms.

mod decimal;
mod gcd;

pub use decimal::integer_text;
pub use gcd::gcd;
