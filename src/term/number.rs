//! Numbers while they are being computed with, away from the heap.

use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::arithmetic::MAX_BITS;

#[derive(Clone, PartialEq, Debug)]
pub enum Number {
    Int(i64),
    /// Always outside the range of `Int`.
    Big(IBig),
    Float(f64),
}

impl From<IBig> for Number {
    fn from(value: IBig) -> Number {
        i64::try_from(&value).map_or(Number::Big(value), Number::Int)
    }
}

/// A user's integer as a length or a position, or 0 if it is negative. With 32 bits, the largest
/// stands for all that are too large. Two can be added without overflow.
pub fn as_size(integer: i64) -> usize {
    integer.clamp(0, isize::MAX as i64) as usize
}

impl Number {
    /// The nearest float, which is infinite for a huge integer.
    pub fn to_float(&self) -> f64 {
        match self {
            Number::Int(value) => *value as f64,
            Number::Big(value) => value.to_f64().value(),
            Number::Float(value) => *value,
        }
    }

    pub fn to_big(&self) -> Option<IBig> {
        match self {
            Number::Int(value) => Some(IBig::from(*value)),
            Number::Big(value) => Some(value.clone()),
            Number::Float(_) => None,
        }
    }

    /// Whether work on it can take longer than Ctrl-C should wait.
    pub fn is_huge(&self) -> bool {
        matches!(self, Number::Big(value) if value.bit_len() > MAX_BITS / 64)
    }

    pub fn is_float(&self) -> bool {
        matches!(self, Number::Float(_))
    }

    pub fn negated(self) -> Number {
        match self {
            Number::Int(value) => match value.checked_neg() {
                Some(negated) => Number::Int(negated),
                None => Number::Big(-IBig::from(value)),
            },
            Number::Big(value) => Number::from(-value),
            Number::Float(value) => Number::Float(-value),
        }
    }

    /// Compares by value. Not-a-number has no order.
    pub fn compare(&self, other: &Number) -> Option<Ordering> {
        match (self, other) {
            (Number::Int(left), Number::Int(right)) => Some(left.cmp(right)),
            _ if self.is_float() || other.is_float() => {
                self.to_float().partial_cmp(&other.to_float())
            }
            _ => Some(self.to_big().cmp(&other.to_big())),
        }
    }
}
