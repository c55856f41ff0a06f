//! The display of the tracer and of `why/1`.

use crate::machine::Builtin;

pub const TABLES: &[&[Builtin]] = &[];
