//! The digits of a large integer, found by multiplying, which is quicker than dividing.
//!
//! The number is cut into blocks of bits, and each block is turned into *limbs* of 17 decimal digits.
//! Neighbours are then joined as `high * 2^bits + low`, in decimal, until one is left. Limbs leave
//! seven bits of a word unused, so a product needs no carries until it is complete.

use std::ops::Range;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

const LIMB_DIGITS: usize = 17;
const BASE: u64 = 10_u64.pow(LIMB_DIGITS as u32);
/// So many bytes always fit in a limb.
const LIMB_BYTES: usize = 7;
/// The most limbs in a first block, and in a product that is not split.
const BLOCK: usize = 32;
/// How many limbs of one factor are multiplied in one pass over the other.
const ROWS: usize = 4;

/// Above these sizes, the seven spare bits would not be enough. Below them, the library is quicker.
const SUITABLE_BITS: Range<usize> = 4_000..(BLOCK << 8) * 8 * LIMB_BYTES;

pub fn integer_text(value: &IBig) -> String {
    // Only a 64-bit processor multiplies two limbs in one step.
    if usize::BITS < 64 || !SUITABLE_BITS.contains(&value.bit_len()) {
        return value.to_string();
    }
    String::from(if *value < IBig::ZERO { "-" } else { "" }) + &digits(&value.unsigned_abs())
}

fn digits(value: &UBig) -> String {
    let limb = |bytes: &[u8]| bytes.iter().rfold(0, |limb, &byte| limb << 8 | u64::from(byte));
    let mut binary: Vec<u64> = value.to_le_bytes().chunks(LIMB_BYTES).map(limb).collect();
    let blocks = binary.len().div_ceil(BLOCK).next_power_of_two();
    let size = binary.len().div_ceil(blocks);
    binary.resize(size * blocks, 0);

    // Row N holds limb N of the weight of each place in a block.
    let (mut weights, mut power) = (vec![[0; BLOCK]; size], vec![0; size]);
    power[0] = 1;
    for place in 0..size {
        weights.iter_mut().zip(&power).for_each(|(row, &limb)| row[place] = limb);
        carry(&mut power[..=place], |_, limb| u128::from(limb) << (8 * LIMB_BYTES));
    }
    let mut limbs = vec![0; binary.len()];
    for (block, source) in limbs.chunks_mut(size).zip(binary.chunks(size)) {
        carry(block, |at, _| dot(&source[at..], &weights[at][at..]));
    }

    while power.len() < limbs.len() {
        let half = power.len();
        for pair in limbs.chunks_mut(2 * half) {
            let sums = product(&pair[half..], &power);
            carry(pair, |at, limb| sums[at] + u128::from(if at < half { limb } else { 0 }));
        }
        let sums = if 2 * half < limbs.len() { product(&power, &power) } else { break };
        power.resize(2 * half, 0);
        carry(&mut power, |at, _| sums[at]);
    }

    let mut text = vec![0; limbs.len() * LIMB_DIGITS];
    for (digits, mut limb) in text.as_chunks_mut::<LIMB_DIGITS>().0.iter_mut().rev().zip(limbs) {
        for digit in digits.iter_mut().rev() {
            (*digit, limb) = (b'0' + (limb % 10) as u8, limb / 10);
        }
    }
    str::from_utf8(&text).unwrap_or_default().trim_start_matches('0').into()
}

/// Replaces each limb, lowest first, by the sum for its place, and carries what is over.
fn carry(limbs: &mut [u64], sum: impl Fn(usize, u64) -> u128) {
    const RECIPROCAL: u128 = (1 << 120) / BASE as u128;
    let (mut most, mut rest) = (0, 0);
    for (at, limb) in limbs.iter_mut().enumerate() {
        let total = sum(at, *limb) + most;
        // A total is below 2^125, so this falls less than 80 short of the quotient.
        most = (u128::from((total >> 62) as u64) * RECIPROCAL) >> 58;
        let left = (total - most * u128::from(BASE)) as u64 + rest;
        (rest, *limb) = (left / BASE, left % BASE);
    }
}

#[inline(always)]
fn dot(x: &[u64], y: &[u64]) -> u128 {
    x.iter().zip(y).fold(0, |sum, (&x, &y)| sum.wrapping_add(u128::from(x) * u128::from(y)))
}

/// The sum for each place in the product of two numbers of the same length.
fn product(x: &[u64], y: &[u64]) -> Vec<u128> {
    let mut sums = vec![0; 2 * x.len()];
    multiply(x, y, &mut sums);
    sums
}

/// Karatsuba's method, into zeros. A sum may wrap around on the way, but the final ones fit.
fn multiply(x: &[u64], y: &[u64], sums: &mut [u128]) {
    if x.len() <= BLOCK {
        let mut padded = [0; BLOCK + 2 * ROWS];
        padded[ROWS - 1..][..x.len()].copy_from_slice(x);
        for (pass, rows) in y.chunks(ROWS).enumerate() {
            let rows: [u64; ROWS] =
                std::array::from_fn(|at| *rows.get(ROWS - 1 - at).unwrap_or(&0));
            let windows = padded[..x.len() + 2 * (ROWS - 1)].array_windows::<ROWS>();
            for (sum, window) in sums[pass * ROWS..].iter_mut().zip(windows) {
                *sum = sum.wrapping_add(dot(window, &rows));
            }
        }
        return;
    }
    let half = x.len() / 2;
    let (low, high) = sums.split_at_mut(2 * half);
    multiply(&x[..half], &y[..half], low);
    multiply(&x[half..], &y[half..], high);
    let folded = |x: &[u64]| x.iter().zip(&x[half..]).map(|(x, y)| x + y).collect::<Vec<_>>();
    let mut middle = product(&folded(x), &folded(y));
    for ((sum, low), high) in middle.iter_mut().zip(low).zip(high) {
        *sum = sum.wrapping_sub(*low).wrapping_sub(*high);
    }
    sums[half..].iter_mut().zip(middle).for_each(|(sum, more)| *sum = sum.wrapping_add(more));
}

#[cfg(test)]
mod tests {
    use super::{IBig, SUITABLE_BITS, integer_text};

    #[test]
    fn they_are_the_same_as_the_librarys() {
        for bits in (SUITABLE_BITS.start..30_000).step_by(997).chain([SUITABLE_BITS.end - 1]) {
            let (two, ten) = (IBig::ONE << bits, IBig::from(10).pow(bits * 30_102 / 100_000));
            for value in [&two - 1, two / -7, &ten - 1, ten] {
                assert_eq!(integer_text(&value), value.to_string(), "{bits}");
            }
        }
    }
}
