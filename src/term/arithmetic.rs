//! The arithmetic functions, on numbers of any size.

use std::cmp::Ordering;
use std::f64::consts;

use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::{Abs, BitTest, EstimatedLog2, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::{Atom, Dialect, Number};
use crate::bignum::gcd;
use Number::{Big, Float, Int};

/// The most bits that a result may have: about 5 million digits. On larger numbers,
/// one operation would take many seconds. A browser has no second thread to work while the first
/// waits for Stop, so there every operation must be brief.
pub const MAX_BITS: usize = if cfg!(target_family = "wasm") { 1 << 18 } else { 1 << 24 };
/// Likewise for `powm`: the exponent's bits, times the square of the modulus's.
const MAX_POWM_WORK: f64 = if cfg!(target_family = "wasm") { 4e10 } else { f64::INFINITY };
/// The library's `powm` keeps a table of powers that grows with the exponent, so it gets only so many bits.
const POWM_TABLE_BITS: usize = 1 << 13;

/// Why a function has no value.
pub enum Fault {
    Type(&'static str, Number),
    Domain(&'static str, Number),
    Evaluation(&'static str),
    TooLarge,
}

type Computed = Result<Number, Fault>;
const ZERO_DIVISOR: Fault = Fault::Evaluation("zero_divisor");
const UNDEFINED: Fault = Fault::Evaluation("undefined");

macro_rules! functions {
    ($(#[$doc:meta])* $family:ident { $($function:ident = $($name:literal)|+,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum $family { $($function),* }

        impl $family {
            #[allow(dead_code, reason = "no message suggests a constant")]
            pub const NAMES: &[&str] = &[$($($name),+),*];

            #[allow(dead_code, reason = "a constant raises no error")]
            pub fn name(self) -> &'static str {
                match self { $($family::$function => [$($name),+][0],)* }
            }

            pub fn named(name: Atom) -> Option<$family> {
                match name.text() {
                    $($($name)|+ => Some($family::$function),)*
                    _ => None,
                }
            }
        }
    };
}

functions! {
    /// Functions of no argument that always give the same value.
    Constant {
        Pi = "pi", E = "e", Infinity = "inf" | "infinite", NotANumber = "nan",
        Epsilon = "epsilon", MaxInteger = "max_integer", MinInteger = "min_integer",
        MaxTagged = "max_tagged_integer", MinTagged = "min_tagged_integer",
    }
}

functions! {
    /// Functions of one argument.
    Unary {
        Negate = "-", Same = "+" | "eval", Abs = "abs", Sign = "sign", Not = "\\",
        Msb = "msb", Lsb = "lsb", Popcount = "popcount", Succ = "succ",
        ToFloat = "float", Round = "round", ToInteger = "integer", Truncate = "truncate",
        Floor = "floor", Ceiling = "ceiling" | "ceil",
        IntegerPart = "float_integer_part", FractionalPart = "float_fractional_part",
        Sqrt = "sqrt", Exp = "exp", Log = "log", Log2 = "log2", Log10 = "log10",
        Sin = "sin", Cos = "cos", Tan = "tan", Asin = "asin", Acos = "acos", Atan = "atan",
        Sinh = "sinh", Cosh = "cosh", Tanh = "tanh",
        Asinh = "asinh", Acosh = "acosh", Atanh = "atanh", Cot = "cot", Acot = "acot",
    }
}

functions! {
    /// Functions of two arguments.
    Binary {
        Add = "+", Subtract = "-", Multiply = "*", Divide = "/",
        Quotient = "//", Mod = "mod", Rem = "rem", Div = "div", Min = "min", Max = "max",
        And = "/\\", Or = "\\/", Xor = "xor", ShiftLeft = "<<", ShiftRight = ">>",
        GetBit = "getbit", Gcd = "gcd", Lcm = "lcm", Power = "**", IntegerPower = "^",
        Atan2 = "atan2" | "atan", CopySign = "copysign", Log = "log",
    }
}

impl Constant {
    pub fn value(self) -> Number {
        match self {
            Constant::Pi => Float(consts::PI),
            Constant::E => Float(consts::E),
            Constant::Infinity => Float(f64::INFINITY),
            Constant::NotANumber => Float(f64::NAN),
            Constant::Epsilon => Float(f64::EPSILON),
            Constant::MaxInteger => Int(i64::MAX),
            Constant::MinInteger => Int(i64::MIN),
            Constant::MaxTagged => Int((1 << 60) - 1),
            Constant::MinTagged => Int(-(1 << 60)),
        }
    }
}

impl Unary {
    pub fn apply(self, x: Number, dialect: Dialect) -> Computed {
        let real = |function: fn(f64) -> f64| finite(function(to_float(&x)?));
        match self {
            Unary::Log if dialect.checks_function_domains() && x.to_float() == 0.0 => {
                Err(UNDEFINED)
            }
            Unary::Round
            | Unary::Truncate
            | Unary::Floor
            | Unary::Ceiling
            | Unary::IntegerPart
            | Unary::FractionalPart
                if dialect.checks_function_domains() && !x.is_float() =>
            {
                Err(Fault::Type("float", x))
            }
            Unary::Negate => Ok(x.negated()),
            Unary::Same => Ok(x),
            Unary::Abs if x.to_float().is_sign_negative() => Ok(x.negated()),
            Unary::Abs => Ok(x),
            Unary::Sign => Ok(match x {
                Float(value) => Float(if value == 0.0 { 0.0 } else { value.signum() }),
                _ => Int(x.compare(&Int(0)).map_or(0, |order| order as i64)),
            }),
            Unary::Not => Ok(Number::from(!integer(&x)?)),
            Unary::Succ => Ok(Number::from(integer(&x)? + 1)),
            Unary::Msb => Ok(Int(positive(&x)?.bit_len() as i64 - 1)),
            Unary::Lsb => Ok(Int(positive(&x)?.trailing_zeros().unwrap_or(0) as i64)),
            Unary::Popcount if integer(&x)? < IBig::ZERO => {
                Err(Fault::Domain("not_less_than_zero", x))
            }
            Unary::Popcount => Ok(Int(integer(&x)?.unsigned_abs().count_ones() as i64)),
            Unary::ToFloat => to_float(&x).map(Float),
            Unary::Round | Unary::ToInteger => rounded(x, f64::round),
            Unary::Truncate => rounded(x, f64::trunc),
            Unary::Floor => rounded(x, f64::floor),
            Unary::Ceiling => rounded(x, f64::ceil),
            Unary::IntegerPart if !x.is_float() => Ok(x),
            Unary::IntegerPart => real(f64::trunc),
            Unary::FractionalPart if !x.is_float() => Ok(Int(0)),
            Unary::FractionalPart => real(f64::fract),
            Unary::Sqrt => real(f64::sqrt),
            Unary::Exp => real(f64::exp),
            Unary::Log => real(f64::ln),
            Unary::Log2 => real(f64::log2),
            Unary::Log10 => real(f64::log10),
            Unary::Sin => real(f64::sin),
            Unary::Cos => real(f64::cos),
            Unary::Tan => real(f64::tan),
            Unary::Asin => real(f64::asin),
            Unary::Acos => real(f64::acos),
            Unary::Atan => real(f64::atan),
            Unary::Sinh => real(f64::sinh),
            Unary::Cosh => real(f64::cosh),
            Unary::Tanh => real(f64::tanh),
            // The library squares the argument, which overflows long before the result would.
            Unary::Asinh if x.to_float().abs() > 1e100 => {
                real(|x| (x.abs().ln() + consts::LN_2).copysign(x))
            }
            Unary::Acosh if x.to_float() > 1e100 => real(|x| x.ln() + consts::LN_2),
            Unary::Asinh => real(f64::asinh),
            Unary::Acosh => real(f64::acosh),
            Unary::Atanh => real(f64::atanh),
            Unary::Cot => real(|angle| angle.tan().recip()),
            Unary::Acot => real(|ratio| ratio.recip().atan()),
        }
    }
}

impl Binary {
    /// The value for machine integers, where it is a machine integer in every dialect.
    #[inline(always)]
    pub fn apply_small(self, x: i64, y: i64) -> Option<i64> {
        match self {
            Binary::Add => x.checked_add(y),
            Binary::Subtract => x.checked_sub(y),
            Binary::Multiply => x.checked_mul(y),
            Binary::Quotient => x.checked_div(y),
            Binary::Rem => x.checked_rem(y),
            Binary::Mod => {
                let rest = x.checked_rem(y)?;
                Some(if rest != 0 && (rest < 0) != (y < 0) { rest + y } else { rest })
            }
            Binary::Div if y > 0 => Some(x.div_euclid(y)),
            Binary::Min => Some(x.min(y)),
            Binary::Max => Some(x.max(y)),
            Binary::And => Some(x & y),
            Binary::Or => Some(x | y),
            Binary::Xor => Some(x ^ y),
            Binary::ShiftLeft if (0..63).contains(&y) => x.checked_mul(1 << y),
            Binary::ShiftRight if y >= 0 => Some(x >> y.min(63)),
            Binary::IntegerPower => x.checked_pow(y.try_into().ok()?),
            _ => None,
        }
    }

    pub fn apply(self, x: Number, y: Number, dialect: Dialect) -> Computed {
        if let (Int(x), Int(y)) = (&x, &y)
            && let Some(value) = self.apply_small(*x, *y)
        {
            return Ok(Int(value));
        }
        let exact = !x.is_float() && !y.is_float();
        let real = |function: fn(f64, f64) -> f64| finite(function(to_float(&x)?, to_float(&y)?));
        match self {
            Binary::Add if !exact => real(|x, y| x + y),
            Binary::Subtract if !exact => real(|x, y| x - y),
            Binary::Multiply if !exact => real(|x, y| x * y),
            Binary::Divide if y.to_float() == 0.0 => {
                Err(if !exact && x.to_float() == 0.0 { UNDEFINED } else { ZERO_DIVISOR })
            }
            Binary::Divide if exact && dialect.keeps_integers_exact() => {
                match Binary::Rem.apply(x.clone(), y.clone(), dialect)? {
                    Int(0) => Binary::Quotient.apply(x, y, dialect),
                    _ => real(|x, y| x / y),
                }
            }
            Binary::Divide => real(|x, y| x / y),
            Binary::Min | Binary::Max if x.compare(&y).is_none() => {
                Ok(if x.to_float().is_nan() { y } else { x })
            }
            Binary::Min | Binary::Max => {
                let keep = if self == Binary::Min { Ordering::Less } else { Ordering::Greater };
                let tie = x.is_float() && x.compare(&y) == Some(Ordering::Equal);
                Ok(if tie || x.compare(&y) == Some(keep) { x } else { y })
            }
            Binary::Power if exact && dialect.keeps_integers_exact() => power(x, y, dialect),
            Binary::IntegerPower if exact => power(x, y, dialect),
            Binary::Power | Binary::IntegerPower => match (x.to_float(), y.to_float()) {
                (0.0, ..0.0) => Err(ZERO_DIVISOR),
                (_, 0.0) if dialect.keeps_integers_exact() => Ok(Int(1)),
                _ if matches!(x, Int(0 | 1)) && dialect.keeps_integers_exact() => Ok(x),
                _ => real(f64::powf),
            },
            Binary::Atan2 => real(f64::atan2),
            Binary::CopySign if !x.is_float() && dialect.keeps_integers_exact() => {
                let is_negative = |number: &Number| number.to_float().is_sign_negative();
                Ok(if is_negative(&x) == is_negative(&y) { x } else { x.negated() })
            }
            Binary::CopySign => real(f64::copysign),
            Binary::Log => real(|base, x| x.ln() / base.ln()),
            _ => self.apply_big(&into_integer(x)?, &into_integer(y)?).map(Number::from),
        }
    }

    pub(super) fn apply_big(self, x: &IBig, y: &IBig) -> Result<IBig, Fault> {
        let floored_rest = || match x % y {
            rest if !rest.is_zero() && rest.sign() != y.sign() => rest + y,
            rest => rest,
        };
        within_limit(match self {
            Binary::Quotient | Binary::Rem | Binary::Mod | Binary::Div if y.is_zero() => {
                return Err(ZERO_DIVISOR);
            }
            Binary::Add => x + y,
            Binary::Subtract => x - y,
            Binary::Multiply if x.bit_len() + y.bit_len() > MAX_BITS + 1 => {
                return Err(Fault::TooLarge);
            }
            Binary::Multiply => x * y,
            Binary::Quotient => x / y,
            Binary::Rem => x % y,
            Binary::Mod => floored_rest(),
            Binary::Div => (x - floored_rest()) / y,
            Binary::And => x & y,
            Binary::Or => x | y,
            Binary::Xor => x ^ y,
            Binary::ShiftLeft => shifted(x.clone(), y.clone())?,
            Binary::ShiftRight => shifted(x.clone(), -y)?,
            Binary::GetBit if *x.min(y) < IBig::ZERO => {
                return Err(Fault::Domain("not_less_than_zero", x.min(y).clone().into()));
            }
            Binary::GetBit => usize::try_from(y).is_ok_and(|place| x.bit(place)).into(),
            Binary::Gcd => gcd(x.clone(), y.clone()),
            Binary::Lcm if x.is_zero() => IBig::ZERO,
            Binary::Lcm => Binary::Multiply.apply_big(&(x / gcd(x.clone(), y.clone())), y)?.abs(),
            _ => return Err(UNDEFINED),
        })
    }
}

/// `powm(Base, Exponent, Modulus)`.
pub fn power_modulo([base, exponent, modulus]: [Number; 3]) -> Computed {
    let natural = |number: Number| {
        UBig::try_from(integer(&number)?).map_err(|_| Fault::Domain("not_less_than_zero", number))
    };
    let (base, exponent) = (natural(base)?, natural(exponent)?);
    let modulus = positive(&modulus)?.unsigned_abs();
    if exponent.bit_len() as f64 * (modulus.bit_len() as f64).powi(2) > MAX_POWM_WORK {
        return Err(Fault::TooLarge);
    }
    let ring = ConstDivisor::new(modulus);
    let base = ring.reduce(base);
    let rest = exponent.bit_len().saturating_sub(POWM_TABLE_BITS);
    let power = (0..rest).rfold(base.pow(&(&exponent >> rest)), |power, bit| {
        if exponent.bit(bit) { power.sqr() * &base } else { power.sqr() }
    });
    Ok(IBig::from(power.residue()).into())
}

fn within_limit(value: IBig) -> Result<IBig, Fault> {
    if value.bit_len() > MAX_BITS { Err(Fault::TooLarge) } else { Ok(value) }
}

fn integer(number: &Number) -> Result<IBig, Fault> {
    number.to_big().ok_or_else(|| Fault::Type("integer", number.clone()))
}

fn into_integer(number: Number) -> Result<IBig, Fault> {
    if let Big(value) = number { Ok(value) } else { integer(&number) }
}

fn positive(number: &Number) -> Result<IBig, Fault> {
    let value = integer(number)?;
    if value > IBig::ZERO {
        Ok(value)
    } else {
        Err(Fault::Domain("not_less_than_one", value.into()))
    }
}

fn to_float(number: &Number) -> Result<f64, Fault> {
    match number {
        Big(_) => finite(number.to_float()).map(|float| float.to_float()),
        _ => Ok(number.to_float()),
    }
}

fn finite(value: f64) -> Computed {
    match value {
        _ if value.is_nan() => Err(UNDEFINED),
        _ if value.is_infinite() => Err(Fault::Evaluation("float_overflow")),
        _ => Ok(Float(value)),
    }
}

fn rounded(number: Number, round: fn(f64) -> f64) -> Computed {
    let Float(value) = number else { return Ok(number) };
    match round(value) {
        whole if whole.abs() < 9e18 => Ok(Int(whole as i64)),
        whole => IBig::try_from(whole).map(Number::from).map_err(|_| UNDEFINED),
    }
}

fn shifted(value: IBig, left_by: IBig) -> Result<IBig, Fault> {
    let distance = usize::try_from((&left_by).unsigned_abs()).unwrap_or(usize::MAX);
    if left_by < IBig::ZERO || value.is_zero() {
        let distance = distance.min(value.bit_len() + 1);
        Ok(value >> distance)
    } else if distance.saturating_add(value.bit_len()) > MAX_BITS {
        Err(Fault::TooLarge)
    } else {
        Ok(value << distance)
    }
}

fn power(base: Number, exponent: Number, dialect: Dialect) -> Computed {
    let (x, y) = (integer(&base)?, integer(&exponent)?);
    match base {
        _ if y.is_zero() => Ok(Int(1)),
        Int(0) if y < IBig::ZERO => Err(ZERO_DIVISOR),
        Int(-1) if !y.bit(0) => Ok(Int(1)),
        Int(-1..=1) => Ok(base),
        _ if y < IBig::ZERO && dialect.keeps_integers_exact() => {
            finite(base.to_float().powf(exponent.to_float()))
        }
        _ if y < IBig::ZERO => Err(Fault::Type("float", base)),
        _ => match usize::try_from(y) {
            Ok(y) if y as f64 * f64::from(x.log2_bounds().0) < MAX_BITS as f64 => {
                within_limit(x.pow(y)).map(Number::from)
            }
            _ => Err(Fault::TooLarge),
        },
    }
}
