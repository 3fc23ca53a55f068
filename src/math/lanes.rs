//! Elementary functions on four numbers at once.
//!
//! Each reduces its argument and evaluates a Chebyshev-fitted polynomial, good to two units in the
//! last place. Arguments outside the reduction's range go to `libm`, one lane at a time. No kernel
//! fuses a multiply with an add, so every processor and browser gives the same bits.

use std::f64::consts::{FRAC_1_PI, FRAC_1_SQRT_2, LOG2_E};
use wide::u64x4;

pub type Lane = wide::f64x4;
pub const WIDTH: usize = 4;

/// Adding this rounds a number below 2⁵¹ to an integer, and leaves that integer in the low bits.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
/// ln 2 and π in pieces short enough that multiplying them by the reduction's integer is exact.
const LN_2: [f64; 2] = [0.6931471803691238, 1.9082149292705877e-10];
const PI: [f64; 4] =
    [3.1415926534682512, 1.2154201012607932e-10, 4.044532497422333e-21, 1.69568553207378e-31];
/// For arguments from a million up, such as Unix times, the pieces must be shorter still.
const FINER_PI: [f64; 5] = [
    3.141592025756836,
    6.278328328335192e-07,
    1.2446738518329115e-13,
    5.825460822935325e-20,
    3.2892513872648515e-26,
];

/// (exp r − 1 − r) / r² for |r| ≤ ln 2 / 2.
const EXP: [f64; 10] = [
    0.5000000000000001,
    0.16666666666666669,
    0.04166666666662413,
    0.008333333333330062,
    0.0013888888917213717,
    0.00019841269863053618,
    2.4801521295954376e-5,
    2.7557268459997064e-6,
    2.7620088445409746e-7,
    2.510038549551032e-8,
];
/// (2 atanh(s) / s − 2) / s² as a polynomial in s².
const ATANH: [f64; 7] = [
    0.666666666666667,
    0.39999999999899444,
    0.2857142862600327,
    0.22222211130259878,
    0.18182889455674947,
    0.15331710618210773,
    0.14616585424888623,
];
/// (sin(r) / r − 1) / r² as a polynomial in r², for |r| ≤ π / 2.
const SIN: [f64; 8] = [
    -0.16666666666666666,
    0.008333333333333316,
    -0.00019841269841254955,
    2.755731921915843e-6,
    -2.5052107616384595e-8,
    1.6058977272815506e-10,
    -7.643969031052769e-13,
    2.731428986122616e-15,
];

#[inline(always)]
pub fn exp(x: Lane) -> Lane {
    let shifted = x * LOG2_E + (ROUNDER + 1023.0);
    let k = shifted - (ROUNDER + 1023.0);
    let r = (x - k * LN_2[0]) - k * LN_2[1];
    let r2 = r * r;
    let y = (polynomial(r, r2, &EXP) * r2 + r + 1.0) * Lane::from_bits(shifted.to_bits() << 52u32);
    let in_range = x.abs().simd_lt(708.0);
    if in_range.all() {
        return y;
    }
    // The far wings of a peak underflow all the time, so they must not take the slow path.
    let is_done = in_range | x.simd_lt(-746.0);
    if is_done.all() { y & in_range } else { mend(x, y & in_range, is_done, libm::exp) }
}

#[inline(always)]
pub fn ln(x: Lane) -> Lane {
    // Write x as 2ᵏ m with m in [√½, √2).
    let bits = x.to_bits() + u64x4::splat(1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let k = Lane::from_bits((bits >> 52u32) | u64x4::splat(ROUNDER.to_bits())) - (ROUNDER + 1023.0);
    let m = Lane::from_bits((bits & u64x4::splat((1 << 52) - 1)) + u64x4::splat(FRAC_1_SQRT_2.to_bits()));
    let f = m - 1.0;
    let s = f / (f + 2.0);
    let z = s * s;
    let y = k * LN_2[0] + (f + (k * LN_2[1] - s * (f - z * polynomial(z, z * z, &ATANH))));
    let in_range = x.simd_ge(f64::MIN_POSITIVE) & x.simd_le(f64::MAX);
    if in_range.all() { y } else { mend(x, y, in_range, libm::log) }
}

#[inline(always)]
pub fn sin(x: Lane) -> Lane {
    let shifted = x * FRAC_1_PI + ROUNDER;
    sine_after(x, shifted - ROUNDER, shifted, libm::sin)
}

#[inline(always)]
pub fn cos(x: Lane) -> Lane {
    let shifted = (x * FRAC_1_PI + 0.5) + ROUNDER;
    sine_after(x, (shifted - ROUNDER) - 0.5, shifted, libm::cos)
}

/// sin(x − kπ), negated where the lowest bit of `parity` is set.
#[inline(always)]
fn sine_after(x: Lane, k: Lane, parity: Lane, exact: fn(f64) -> f64) -> Lane {
    if x.abs().simd_lt(1e6).all() { reduced_sine(x, k, parity, &PI) } else { far_sine(x, k, parity, exact) }
}

#[inline(never)]
fn far_sine(x: Lane, k: Lane, parity: Lane, exact: fn(f64) -> f64) -> Lane {
    let (y, in_range) = (reduced_sine(x, k, parity, &FINER_PI), x.abs().simd_lt(6e9));
    if in_range.all() { y } else { mend(x, y, in_range, exact) }
}

#[inline(always)]
fn reduced_sine<const N: usize>(x: Lane, k: Lane, parity: Lane, pi: &[f64; N]) -> Lane {
    let r = pi.iter().fold(x, |r, &piece| r - k * piece);
    let z = r * r;
    (r + r * z * polynomial(z, z * z, &SIN)) ^ Lane::from_bits(parity.to_bits() << 63u32)
}

/// Evaluates the even and odd terms as two chains, which halves the latency of Horner's rule.
#[inline(always)]
fn polynomial<const N: usize>(x: Lane, x2: Lane, coefficients: &[f64; N]) -> Lane {
    // Hidden from the compiler, the coefficients stay in memory. Chromium rebuilds a vector constant
    // from integer registers at each use, which is a third slower than loading it.
    let coefficients = std::hint::black_box(coefficients);
    let chain = |last: usize| {
        let mut sum = Lane::splat(coefficients[last]);
        for step in 1..=last / 2 {
            sum = sum * x2 + coefficients[last - 2 * step];
        }
        sum
    };
    let (even, odd) = if N.is_multiple_of(2) { (N - 2, N - 1) } else { (N - 1, N - 2) };
    chain(even) + x * chain(odd)
}

#[cold]
#[inline(never)]
fn mend(x: Lane, y: Lane, is_done: Lane, exact: fn(f64) -> f64) -> Lane {
    is_done.select(y, Lane::from_array(x.to_array().map(exact)))
}

/// Packs numbers into lanes. The last lane is filled with copies of the last number, so that the
/// padding takes the same path through each kernel as real data.
pub fn pack(values: &[f64]) -> Vec<Lane> {
    packed(values).collect()
}

/// The same lanes one by one, to be collected without a second copy.
pub fn packed(values: &[f64]) -> impl Iterator<Item = Lane> {
    let lane = |chunk: &[f64]| Lane::from_array(std::array::from_fn(|i| chunk[i.min(chunk.len() - 1)]));
    values.chunks(WIDTH).map(lane)
}

/// The numbers in these lanes, padding included.
pub fn flatten(lanes: &[Lane]) -> &[f64] {
    wide::bytemuck::cast_slice(lanes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::stream;
    use rand::RngExt;

    fn arguments() -> Vec<f64> {
        let mut rng = stream(1, &[]);
        let mut xs =
            vec![0.0, 1.0, f64::INFINITY, f64::NAN, f64::MAX, f64::MIN_POSITIVE, 5e-324, 709.78, 745.1];
        xs.extend((0..200_000).map(|_| f64::from_bits(rng.random())));
        xs.extend((0..200_000).map(|_| rng.random_range(-40.0..40.0f64).exp2()));
        xs.extend((0..200_000).map(|_| rng.random_range(0.0..760.0)));
        xs.extend((0..50_000).map(|_| 1.0 + rng.random_range(-1e-3..1e-3)));
        xs.extend((0..50_000).map(|_| f64::from(rng.random::<u32>()) * std::f64::consts::FRAC_PI_2));
        xs.extend((0..50_000).map(|_| f64::from(rng.random_range(0..600_000)) * std::f64::consts::FRAC_PI_2));
        xs.iter().flat_map(|&x| [x, -x]).collect()
    }

    fn check(kernel: fn(Lane) -> Lane, reference: fn(f64) -> f64) {
        for lane in pack(&arguments()) {
            for (x, found) in lane.to_array().into_iter().zip(kernel(lane).to_array()) {
                let expected = reference(x);
                let is_same = found == expected || found.is_nan() && expected.is_nan();
                let is_close = (found - expected).abs() <= 2.0 * f64::EPSILON * expected.abs();
                assert!(is_same || is_close && expected.is_finite(), "at {x:e}: {found:e}, not {expected:e}");
            }
        }
    }

    #[test]
    fn exp_matches_libm_over_the_whole_range() {
        check(exp, libm::exp);
    }

    #[test]
    fn ln_matches_libm_over_the_whole_range() {
        check(ln, libm::log);
    }

    #[test]
    fn sin_and_cos_match_libm_over_the_whole_range() {
        check(sin, libm::sin);
        check(cos, libm::cos);
    }
}
