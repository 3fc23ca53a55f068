//! Elementary functions over a block of numbers, four at a time.
//!
//! Each reduces its arguments in one pass and evaluates a polynomial in another. A processor
//! overlaps the short steps of two passes far better than the long steps of one. They are good to two units in
//! the last place, and `erfc` to six. Arguments outside the reduction's range go to `libm`. No kernel fuses a
//! multiply with an add, so every processor and browser gives the same bits.
//!
//! A stored recipe stands for the rows that it simulates, so `lasting_exp`, `ln`, `sin` and `cos` must never
//! change a bit. The others serve samplers alone.

use std::f64::consts::{FRAC_1_PI, FRAC_1_SQRT_2, LOG2_E};
use std::ops::Range;
use std::sync::LazyLock;
use wide::u64x4;

pub type Lane = wide::f64x4;
pub const WIDTH: usize = 4;
/// As many lanes as leave a processor registers to spare.
pub type Tile = [Lane; TILE];
pub const TILE: usize = 4;

const ALL: Lane = Lane::splat(f64::from_bits(!0));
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
/// The same for |r| ≤ ln 2 / 512.
const SHORT_EXP: [f64; 3] = [1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0];
/// What to add to the bits of 2ⁿ (1 + j / 256) to make those of 2ⁿ 2^(j / 256).
static CURVATURES: LazyLock<[u64; 256]> = LazyLock::new(|| {
    let curvature = |x: f64| libm::exp2(x).to_bits().wrapping_sub((1.0 + x).to_bits());
    std::array::from_fn(|j| curvature(j as f64 / 256.0))
});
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

/// exp(z²) erfc(z) / t as a polynomial in 2 t − 1, where t = 4 / (4 + z) and 0 ≤ z ≤ 27.5.
/// Its three parts are evaluated side by side.
const ERFC: ([f64; 8], [f64; 8], [f64; 6]) = (
    [
        0.27399891525012277,
        0.2441371822702205,
        0.19330217556631119,
        0.13521345782830896,
        0.08271289696939892,
        0.04350273431001823,
        0.019095378729535803,
        0.006592513333761073,
    ],
    [
        0.0015280138900775238,
        7.023973558809109e-05,
        -0.00011376302355599331,
        -4.420335074681366e-05,
        -9.093418307949282e-07,
        4.715867779923739e-06,
        1.1748368596315498e-06,
        -3.5776908771323804e-07,
    ],
    [
        -2.131211083114378e-07,
        2.1601424579253585e-08,
        3.192591403222633e-08,
        -2.5642919278048895e-09,
        -3.76330003005108e-09,
        8.186003775907366e-10,
    ],
);

#[inline(never)]
pub fn lasting_exp(out: &mut [Lane], xs: &[Lane]) {
    let coefficients = splat(&EXP);
    for (y, x) in out.chunks_mut(1).zip(xs.chunks(1)) {
        let shifted = x[0] * LOG2_E + (ROUNDER + 1023.0);
        let k = shifted - (ROUNDER + 1023.0);
        let (r, in_range) = ((x[0] - k * LN_2[0]) - k * LN_2[1], x[0].abs().simd_lt(708.0));
        let power = Lane::from_bits(shifted.to_bits() << 52u32);
        y[0] = ((polynomial(r, coefficients) * (r * r) + r + 1.0) * power) & in_range;
        if !(in_range | x[0].simd_lt(-746.0)).all() {
            mend(y, x, (-708f64).next_up()..708.0, libm::exp);
        }
    }
}

/// It is twice as quick as `lasting_exp`.
#[inline(never)]
pub fn exp(out: &mut [Lane], xs: &[Lane]) {
    // The power of two is built 2⁵⁴ times too large, so that it stays normal down to where the result is zero.
    // The far wings of a peak underflow all the time, so they must not take the slow path.
    const HIGHEST: f64 = 670.0;
    const BIAS: f64 = 1023.0 + 54.0;
    let [lowest, highest, steps_per_unit, rounder, step, rest_of_step, correction] = splat(&[
        -BIAS / LOG2_E,
        HIGHEST,
        256.0 * LOG2_E,
        ROUNDER + 256.0 * BIAS,
        LN_2[0] / 256.0,
        LN_2[1] / 256.0,
        f64::EPSILON / 4.0,
    ]);
    let mut are_usual = ALL;
    for (shifted, &x) in out.iter_mut().zip(xs) {
        are_usual &= x.simd_lt(highest);
        *shifted = x.fast_max(lowest) * steps_per_unit + rounder;
    }
    let (coefficients, curvatures) = (splat(&SHORT_EXP), &*CURVATURES);
    for (y, &x) in out.iter_mut().zip(xs) {
        let k = *y - rounder;
        let r = (x.fast_max(lowest) - k * step) - k * rest_of_step;
        let bits: &[u64; WIDTH] = wide::bytemuck::cast_ref(y);
        let curvature = u64x4::from(std::array::from_fn(|idx| curvatures[usize::from(bits[idx] as u8)]));
        let power = Lane::from_bits((y.to_bits() << 44u32) + curvature);
        *y = (power + power * (r + r * r * polynomial(r, coefficients))) * correction;
    }
    if !are_usual.all() {
        mend(out, xs, f64::NEG_INFINITY..HIGHEST, libm::exp);
    }
}

/// exp(x + `shift`) for each of some plain numbers.
pub fn exp_each(xs: &[f64], shift: f64) -> Vec<f64> {
    let shifted: Vec<Lane> = packed(xs).map(|x| x + shift).collect();
    let mut out = shifted.clone();
    exp(&mut out, &shifted);
    flatten(&out)[..xs.len()].to_vec()
}

#[inline(never)]
pub fn ln(out: &mut [Lane], xs: &[Lane]) {
    const OFFSET: f64 = f64::from_bits(1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let [offset, mantissa, root, one, lowest, highest] =
        splat(&[OFFSET, f64::from_bits((1 << 52) - 1), FRAC_1_SQRT_2, 1.0, f64::MIN_POSITIVE, f64::MAX]);
    // Write x as 2ᵏ (1 + f) with 1 + f in [√½, √2).
    let fraction = |bits| Lane::from_bits((bits & mantissa.to_bits()) + root.to_bits()) - one;
    let mut are_usual = ALL;
    for (s, &x) in out.iter_mut().zip(xs) {
        are_usual &= x.simd_ge(lowest) & x.simd_lt(highest);
        let f = fraction(x.to_bits() + offset.to_bits());
        *s = f / (f + (one + one));
    }
    let (coefficients, [rounder, bias, ln_2, rest_of_ln_2]) =
        (splat(&ATANH), splat(&[ROUNDER, ROUNDER + 1023.0, LN_2[0], LN_2[1]]));
    for (s, &x) in out.iter_mut().zip(xs) {
        let bits = x.to_bits() + offset.to_bits();
        let (f, k, z) =
            (fraction(bits), Lane::from_bits((bits >> 52u32) | rounder.to_bits()) - bias, *s * *s);
        *s = k * ln_2 + (f + (k * rest_of_ln_2 - *s * (f - z * polynomial(z, coefficients))));
    }
    if !are_usual.all() {
        mend(out, xs, f64::MIN_POSITIVE..f64::MAX, libm::log);
    }
}

pub fn sin(out: &mut [Lane], xs: &[Lane]) {
    sine(out, xs, 0.0, libm::sin);
}

pub fn cos(out: &mut [Lane], xs: &[Lane]) {
    sine(out, xs, 0.5, libm::cos);
}

/// sin(x + π `lead`).
#[inline(never)]
fn sine(out: &mut [Lane], xs: &[Lane], lead: f64, exact: fn(f64) -> f64) {
    const NEAR: f64 = 1e6;
    const FARTHEST: f64 = 6e9;
    let mut are_usual = true;
    if !reduce(out, xs, lead, &PI, NEAR) {
        let far = out.chunks_mut(1).zip(xs.chunks(1)).filter(|(_, x)| !x[0].abs().simd_lt(NEAR).all());
        far.for_each(|(r, x)| are_usual &= reduce(r, x, lead, &FINER_PI, FARTHEST));
    }
    let coefficients = splat(&SIN);
    for r in &mut *out {
        let z = *r * *r;
        *r += *r * z * polynomial(z, coefficients);
    }
    if !are_usual {
        mend(out, xs, (-FARTHEST).next_up()..FARTHEST, exact);
    }
}

/// The angles within π / 2 of zero that have the same sines. Returns whether every x is within `reach`.
#[inline(never)]
fn reduce<const N: usize>(out: &mut [Lane], xs: &[Lane], lead: f64, pi: &[f64; N], reach: f64) -> bool {
    let (pi, [inverse, rounder], mut are_within) = (splat(pi), splat(&[FRAC_1_PI, ROUNDER]), ALL);
    for (r, &x) in out.iter_mut().zip(xs) {
        are_within &= x.abs().simd_lt(reach);
        let shifted = (x * inverse + lead) + rounder;
        let k = (shifted - rounder) - lead;
        *r = pi.iter().fold(x, |r, &piece| r - k * piece) ^ Lane::from_bits(shifted.to_bits() << 63u32);
    }
    are_within.all()
}

/// `factor` erfc(`scale` x). It overwrites `spare`, which is as long as the others.
#[inline(never)]
pub fn erfc(out: &mut [Lane], xs: &[Lane], [factor, scale]: [f64; 2], spare: &mut [Lane]) {
    let [farthest, one, four, upper_bits] = splat(&[27.5, 1.0, 4.0, f64::from_bits(!0 << 27)]);
    let distance = |x: Lane| (x * scale).abs().simd_gt(farthest).select(farthest, (x * scale).abs());
    for (exponent, &x) in spare.iter_mut().zip(xs) {
        *exponent = -(distance(x) * distance(x));
    }
    exp(out, spare);
    for ((y, t), &x) in out.iter_mut().zip(&mut *spare).zip(xs) {
        // What z² lost to rounding (Dekker 1971).
        let z = distance(x);
        let (high, low) = (z & upper_bits, z - (z & upper_bits));
        *y -= *y * ((high * high + *t) + low * (high + z));
        *t = four / (four + z);
    }
    let coefficients = (splat(&ERFC.0), splat(&ERFC.1), splat(&ERFC.2));
    for ((y, &t), &x) in out.iter_mut().zip(&*spare).zip(xs) {
        let u = (t + t) - one;
        let (u_4, (low, middle, high)) = ((u * u) * (u * u), coefficients);
        let sum =
            polynomial(u, low) + (u_4 * u_4) * (polynomial(u, middle) + (u_4 * u_4) * polynomial(u, high));
        let tail = *y * (t * sum);
        *y = (x * scale).simd_lt(0.0).select((one + one) - tail, tail) * factor;
    }
}

/// Hidden from the compiler, constants stay in memory. Chromium rebuilds a vector constant from integer
/// registers at each use, which is a third slower than loading it.
#[inline(always)]
fn splat<const N: usize>(constants: &[f64; N]) -> [Lane; N] {
    std::hint::black_box(constants).map(Lane::splat)
}

/// Evaluates the even and odd terms as two chains, which halves the latency of Horner's rule.
#[inline(always)]
fn polynomial<const N: usize>(x: Lane, coefficients: [Lane; N]) -> Lane {
    let chain = |last: usize| {
        let mut sum = coefficients[last];
        for step in 1..=last / 2 {
            sum = sum * (x * x) + coefficients[last - 2 * step];
        }
        sum
    };
    let (even, odd) = if N.is_multiple_of(2) { (N - 2, N - 1) } else { (N - 1, N - 2) };
    chain(even) + x * chain(odd)
}

#[cold]
#[inline(never)]
fn mend(out: &mut [Lane], xs: &[Lane], usual: Range<f64>, exact: fn(f64) -> f64) {
    for (y, x) in flatten_mut(out).iter_mut().zip(flatten(xs)).filter(|(_, x)| !usual.contains(x)) {
        *y = exact(*x);
    }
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

pub fn flatten_mut(lanes: &mut [Lane]) -> &mut [f64] {
    wide::bytemuck::cast_slice_mut(lanes)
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

    fn check(kernel: fn(&mut [Lane], &[Lane]), reference: fn(f64) -> f64, n_places: f64) {
        for xs in pack(&arguments()).chunks(3) {
            let mut out = xs.to_vec();
            kernel(&mut out, xs);
            for (&x, &found) in flatten(xs).iter().zip(flatten(&out)) {
                let expected = reference(x);
                let is_same = found == expected || found.is_nan() && expected.is_nan();
                let last_place = f64::EPSILON * expected.abs().max(f64::MIN_POSITIVE);
                let is_close = (found - expected).abs() <= n_places * last_place;
                assert!(is_same || is_close && expected.is_finite(), "at {x:e}: {found:e}, not {expected:e}");
            }
        }
    }

    #[test]
    fn the_kernels_that_simulate_data_keep_their_bits() {
        let xs = pack(&(1..=20_000).map(|idx| f64::from(idx) / 27.0 - 40.0).collect::<Vec<_>>());
        let checksum = |kernel: fn(&mut [Lane], &[Lane])| {
            let mut out = xs.clone();
            kernel(&mut out, &xs);
            flatten(&out)
                .iter()
                .filter(|y| !y.is_nan())
                .fold(0, |sum: u64, y| sum.rotate_left(7) ^ y.to_bits())
        };
        assert_eq!(
            [lasting_exp, ln, sin, cos].map(checksum),
            [6593562750749512867, 7673377865768116826, 4218072157881635058, 2974522908452728863]
        );
    }

    #[test]
    fn exp_matches_libm_over_the_whole_range() {
        check(exp, libm::exp, 2.0);
        check(lasting_exp, libm::exp, 2.0);
    }

    #[test]
    fn ln_matches_libm_over_the_whole_range() {
        check(ln, libm::log, 2.0);
    }

    #[test]
    fn sin_and_cos_match_libm_over_the_whole_range() {
        check(sin, libm::sin, 2.0);
        check(cos, libm::cos, 2.0);
    }

    #[test]
    fn erfc_matches_libm_over_the_whole_range() {
        check(|out, xs| erfc(out, xs, [1.0; 2], &mut xs.to_vec()), libm::erfc, 6.0);
    }
}
