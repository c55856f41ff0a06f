//! Integers of any size, extended with the two infinities that bound an open domain.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};
use std::rc::Rc;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, Gcd};

use crate::term::{Cell, Heap, Number};

/// A power with more bits than this is too large to be worth keeping as a bound.
const MAX_BOUND_BITS: usize = 1 << 16;

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Int {
    Inf,
    Small(i64),
    /// Always outside the range of `Small`.
    Big(Rc<IBig>),
    Sup,
}

use Int::{Big, Inf, Small, Sup};

impl From<IBig> for Int {
    fn from(value: IBig) -> Int {
        i64::try_from(&value).map_or_else(|_| Big(Rc::new(value)), Small)
    }
}

impl Int {
    pub const ZERO: Int = Small(0);
    pub const ONE: Int = Small(1);

    /// The value of a dereferenced term, if it is an integer.
    #[inline]
    pub fn read(heap: &Heap, term: Cell) -> Option<Int> {
        match heap.as_number(term)? {
            Number::Int(value) => Some(Small(value)),
            Number::Big(value) => Some(Big(Rc::new(value))),
            Number::Float(_) => None,
        }
    }

    /// The integer as a term, or the atom `inf` or `sup`.
    pub fn term(&self, heap: &mut Heap) -> Cell {
        match self {
            Inf => Cell::named("inf"),
            Small(value) => heap.integer(*value),
            Big(value) => heap.number(&Number::Big(IBig::clone(value))),
            Sup => Cell::named("sup"),
        }
    }

    /// The value, if one cell can hold it.
    #[inline]
    pub fn as_small(&self) -> Option<i64> {
        match *self {
            Small(value) => Cell::small(value).map(|_| value),
            _ => None,
        }
    }

    pub fn is_finite(&self) -> bool {
        !matches!(self, Inf | Sup)
    }

    pub fn sign(&self) -> i64 {
        match self {
            Inf => -1,
            Small(value) => value.signum(),
            Big(value) if **value < IBig::ZERO => -1,
            Big(_) | Sup => 1,
        }
    }

    pub fn abs(&self) -> Int {
        if self.sign() < 0 { -self } else { self.clone() }
    }

    /// Only for finite values.
    fn big(&self) -> IBig {
        match self {
            Small(value) => IBig::from(*value),
            Big(value) => IBig::clone(value),
            Inf | Sup => IBig::ZERO,
        }
    }

    /// Kept out of line, so that the operators stay small enough to be inlined.
    #[cold]
    #[inline(never)]
    fn apply_big(&self, other: &Int, function: fn(IBig, IBig) -> IBig) -> Int {
        function(self.big(), other.big()).into()
    }

    fn infinity(sign: i64) -> Int {
        match sign {
            ..0 => Inf,
            0 => Int::ZERO,
            1.. => Sup,
        }
    }

    /// Rounds down. The divisor is not zero; an infinite one acts as a very large one.
    pub fn div_floor(&self, divisor: &Int) -> Int {
        let sign = self.sign() * divisor.sign();
        match (self, divisor) {
            (Small(x), Small(y @ 1..)) => Small(x.div_euclid(*y)),
            (Small(x), Small(y @ ..=-1)) if x.min(y) != &i64::MIN => Small((-x).div_euclid(-y)),
            (Inf | Sup, _) => Int::infinity(sign),
            (_, Inf | Sup) => Small(sign.min(0)),
            _ => {
                let (x, y) = (self.big(), divisor.big());
                let falls_short = sign < 0 && !(&x % &y).is_zero();
                Int::from(x / y - IBig::from(falls_short))
            }
        }
    }

    pub fn div_ceil(&self, divisor: &Int) -> Int {
        -&(-self).div_floor(divisor)
    }

    /// Rounds towards zero.
    pub fn div_truncate(&self, divisor: &Int) -> Int {
        if self.sign() == divisor.sign() { self.div_floor(divisor) } else { self.div_ceil(divisor) }
    }

    /// The remainder of [`Int::div_floor`], for finite values.
    pub fn modulo(&self, divisor: &Int) -> Int {
        self - &(&self.div_floor(divisor) * divisor)
    }

    pub fn is_odd(&self) -> bool {
        self.modulo(&Small(2)) == Int::ONE
    }

    /// For finite values that are not both zero.
    pub fn gcd(&self, other: &Int) -> Int {
        if *self == Int::ONE { Int::ONE } else { self.apply_big(other, |x, y| x.gcd(y).into()) }
    }

    /// The power of a base and an exponent that are not negative, or `Sup` if it is enormous.
    pub fn power(&self, exponent: &Int) -> Int {
        match (self, exponent) {
            (_, Small(0)) => Int::ONE,
            (Small(0 | 1), _) => self.clone(),
            (Small(base), &Small(exponent @ ..64))
                if let Some(power) = base.checked_pow(exponent as u32) =>
            {
                Small(power)
            }
            (Small(_) | Big(_), &Small(exponent)) => {
                let exponent = usize::try_from(exponent).unwrap_or(usize::MAX);
                let fits = self.big().bit_len().saturating_mul(exponent) <= MAX_BOUND_BITS;
                if fits { self.big().pow(exponent).into() } else { Sup }
            }
            _ => Sup,
        }
    }

    /// The greatest number whose power does not exceed this one, which is not negative.
    pub fn root(&self, degree: &Int) -> Int {
        match degree {
            _ if *self == Sup || *self == Int::ZERO => self.clone(),
            Small(2) if let Small(square) = self => Small(square.isqrt()),
            &Small(degree) if degree < self.big().bit_len() as i64 => {
                self.big().nth_root(degree as usize).into()
            }
            _ => Int::ONE,
        }
    }

    /// The greatest exponent at which a base above 1 does not exceed this positive number.
    pub fn logarithm(&self, base: &Int) -> Int {
        match self {
            Sup => Sup,
            _ => Small(self.big().ilog(&base.big().into_parts().1) as i64),
        }
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Int) -> Ordering {
        let rank = |int: &Int| match int {
            Small(_) => 0,
            Big(_) => int.sign(),
            Inf | Sup => 2 * int.sign(),
        };
        match (self, other) {
            (Small(x), Small(y)) => x.cmp(y),
            (Big(x), Big(y)) => x.cmp(y),
            _ => rank(self).cmp(&rank(other)),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Int) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Neg for &Int {
    type Output = Int;

    #[inline]
    fn neg(self) -> Int {
        match self {
            Small(value) if *value != i64::MIN => Small(-value),
            Inf => Sup,
            Sup => Inf,
            _ => Int::ZERO.apply_big(self, IBig::sub),
        }
    }
}

/// Opposite infinities are never added: a lower bound only meets other lower bounds.
impl Add for &Int {
    type Output = Int;

    #[inline]
    fn add(self, other: &Int) -> Int {
        match (self, other) {
            (Small(x), Small(y)) if let Some(sum) = x.checked_add(*y) => Small(sum),
            (Inf, _) | (Small(_) | Big(_), Inf) => Inf,
            (Sup, _) | (_, Sup) => Sup,
            _ => self.apply_big(other, IBig::add),
        }
    }
}

impl Add<i64> for &Int {
    type Output = Int;

    #[inline]
    fn add(self, other: i64) -> Int {
        self + &Small(other)
    }
}

impl Sub for &Int {
    type Output = Int;

    #[inline]
    fn sub(self, other: &Int) -> Int {
        match (self, other) {
            (Small(x), Small(y)) if let Some(difference) = x.checked_sub(*y) => Small(difference),
            _ => self + &-other,
        }
    }
}

impl Sub<i64> for &Int {
    type Output = Int;

    #[inline]
    fn sub(self, other: i64) -> Int {
        self - &Small(other)
    }
}

/// Zero times an infinity is zero, since a bound only stands for finite values.
impl Mul for &Int {
    type Output = Int;

    #[inline]
    fn mul(self, other: &Int) -> Int {
        match (self, other) {
            (Small(x), Small(y)) if let Some(product) = x.checked_mul(*y) => Small(product),
            (Inf | Sup, _) | (_, Inf | Sup) => Int::infinity(self.sign() * other.sign()),
            _ => self.apply_big(other, IBig::mul),
        }
    }
}
