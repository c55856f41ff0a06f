//! The greatest common divisor of huge integers, in less than quadratic time.
//!
//! Euclid's first quotients depend only on the leading bits. So they are found from the leading
//! half, by recursion, and applied to the whole numbers at once as a matrix. A matrix that is a
//! little wrong does no harm: any series of Euclid's steps keeps the divisor.

use dashu_int::IBig;
use dashu_int::ops::{Abs, BitTest, Gcd, UnsignedAbs};

/// Below this many bits, the library's quadratic method is quicker.
const DIRECT_BITS: usize = 1 << 19;
/// Up to this many bits, quotients are found a machine word at a time.
const SHORT_BITS: usize = 4000;

/// A number, and the multiples of the two starting numbers that add up to it.
type Row = [IBig; 3];

pub fn gcd(x: IBig, y: IBig) -> IBig {
    gcd_above(x, y, DIRECT_BITS)
}

fn gcd_above(x: IBig, y: IBig, direct_bits: usize) -> IBig {
    let (mut x, mut y) = (x.abs(), y.abs());
    while x.bit_len().min(y.bit_len()) > direct_bits {
        let [[larger, ..], [smaller, ..]] = halve(x, y, 0);
        if smaller.is_zero() {
            return larger;
        }
        (y, x) = (larger % &smaller, smaller);
    }
    if x.is_zero() { y } else { x.gcd(y).into() }
}

/// Takes steps until the smaller number has lost half the bits of the larger. The multiples start as
/// `unit`, which is 0 if they are not wanted.
fn halve(x: IBig, y: IBig, unit: u8) -> [Row; 2] {
    let bits = x.bit_len().max(y.bit_len());
    if let (Ok(x), Ok(y)) = (i128::try_from(&x), i128::try_from(&y)) {
        return halve_words([x, 1, 0], [y, 0, 1], bits).map(|row| row.map(IBig::from));
    }
    let mut rows = ordered([[x, unit.into(), IBig::ZERO], [y, IBig::ZERO, unit.into()]]);
    let most_leading = if bits > SHORT_BITS { bits / 2 } else { 127 };
    while rows[1][0].bit_len() > bits / 2 {
        let (length, smaller) = (rows[0][0].bit_len(), rows[1][0].bit_len());
        let leading = (2 * (length - bits / 2)).min(most_leading).min(length);
        if length - smaller < leading / 4 {
            let shift = length - leading;
            let [x, y] = [0, 1].map(|at| (&rows[at][0]).unsigned_abs().split_bits(shift));
            let combine = |[high, p, q]: Row| {
                let mix = |at: usize| &p * &rows[0][at] + &q * &rows[1][at];
                [(high << shift) + &p * &x.0 + &q * &y.0, mix(1), mix(2)]
            };
            let next = ordered(halve(x.1.into(), y.1.into(), 1).map(combine));
            if next[1][0] < rows[1][0] {
                rows = next;
                continue;
            }
        }
        let quotient = &rows[0][0] / &rows[1][0];
        let [first, second] = &mut rows;
        first.iter_mut().zip(second).for_each(|(own, other)| *own -= &quotient * &*other);
        rows.swap(0, 1);
    }
    rows
}

fn halve_words(mut first: [i128; 3], mut second: [i128; 3], bits: usize) -> [[i128; 3]; 2] {
    while second[0] >> (bits / 2) > 0 {
        let quotient = first[0] / second[0];
        (first, second) = (second, std::array::from_fn(|at| first[at] - quotient * second[at]));
    }
    [first, second]
}

/// Makes both numbers positive, and puts the larger first.
fn ordered(rows: [Row; 2]) -> [Row; 2] {
    let [x, y] = rows.map(|row| if row[0] < IBig::ZERO { row.map(|part| -part) } else { row });
    if x[0] < y[0] { [y, x] } else { [x, y] }
}

#[cfg(test)]
mod tests {
    use super::{Gcd, IBig, gcd_above};

    #[test]
    fn it_agrees_with_the_direct_method() {
        let power = |base: u8, exponent| IBig::from(base).pow(exponent);
        for size in [1, 22, 40, 45, 90, 300, 1000, 4000, 9000] {
            let common = power(11, size / 3) + 2;
            let others = [
                power(3, size) + 1,
                power(2, size) - 1,
                -power(7, size),
                power(7, size) + 1,
                power(5, 9),
            ];
            for other in others {
                let (x, y): (IBig, IBig) = (power(7, size) * &common, other * &common);
                assert_eq!(gcd_above(x.clone(), y.clone(), 0), x.gcd(y).into());
            }
        }
    }
}
