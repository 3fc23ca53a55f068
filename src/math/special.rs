//! Special functions of one number. Each returns NaN outside its domain, and none panics.

use super::allowance;
use statrs::function::{erf, gamma};
use std::f64::consts::{FRAC_1_SQRT_2, LN_2, SQRT_2};

pub const HALF_LN_TAU: f64 = 0.918_938_533_204_672_8;

/// The incomplete functions take about √shape terms, and lose digits in proportion to the shape.
const MAX_BETA_SHAPE: f64 = 1e12;
/// From here on, the normal approximation of Wilson and Hilferty is better than the series.
const LARGE_GAMMA_SHAPE: f64 = 1e8;

/// Φ, the standard normal distribution function.
pub fn phi(x: f64) -> f64 {
    0.5 * libm::erfc(-x * FRAC_1_SQRT_2)
}

/// ln Φ, accurate in both tails.
pub fn ln_phi(x: f64) -> f64 {
    if x > 0.0 {
        (-phi(-x)).ln_1p()
    } else if x > -35.0 {
        phi(x).ln()
    } else {
        let r = 1.0 / (x * x);
        let series = 1.0 - r * (1.0 - 3.0 * r * (1.0 - 5.0 * r * (1.0 - 7.0 * r * (1.0 - 9.0 * r))));
        -0.5 * x * x - HALF_LN_TAU + (series / -x).ln()
    }
}

pub fn phi_inverse(p: f64) -> f64 {
    if (0.0..=1.0).contains(&p) { -SQRT_2 * erf::erfc_inv(2.0 * p) } else { f64::NAN }
}

/// ln(eᵃ + eᵇ).
pub fn log_add(a: f64, b: f64) -> f64 {
    if a == b {
        return a + LN_2;
    }
    let (high, low) = if a > b { (a, b) } else { (b, a) };
    high + (low - high).exp().ln_1p()
}

/// ln(1 − eˣ) for x ≤ 0.
pub fn log_one_minus_exp(x: f64) -> f64 {
    if x > -LN_2 { (-x.exp_m1()).ln() } else { (-x.exp()).ln_1p() }
}

pub fn digamma(x: f64) -> f64 {
    if x.is_finite() && x > -1e15 { gamma::digamma(x) } else { x.ln() }
}

/// The regularised lower incomplete gamma function P(shape, x), which is 0 for x ≤ 0.
pub fn gamma_lower(shape: f64, x: f64) -> f64 {
    gamma_tails_at_extremes(shape, x)
        .map_or_else(|| gamma::checked_gamma_lr(shape, x).unwrap_or(f64::NAN), |[lower, _]| lower)
}

/// Q(shape, x) = 1 − P(shape, x), accurate where it is small.
pub fn gamma_upper(shape: f64, x: f64) -> f64 {
    gamma_tails_at_extremes(shape, x)
        .map_or_else(|| gamma::checked_gamma_ur(shape, x).unwrap_or(f64::NAN), |[_, upper]| upper)
}

/// P and Q, for the arguments that `statrs` refuses or gets wrong.
fn gamma_tails_at_extremes(shape: f64, x: f64) -> Option<[f64; 2]> {
    if shape.is_nan() || shape < 0.0 || x.is_nan() {
        Some([f64::NAN; 2])
    } else if shape == 0.0 || x == f64::INFINITY {
        Some([1.0, 0.0])
    } else if x <= 0.0 {
        Some([0.0, 1.0])
    } else if shape >= LARGE_GAMMA_SHAPE {
        let z = 3.0 * shape.sqrt() * ((x / shape).cbrt() - 1.0 + 1.0 / (9.0 * shape));
        Some([phi(z), phi(-z)])
    } else if x < 1e-10 {
        // A small shape puts much of its mass below the least x that `statrs` tells from zero.
        let ln_lower = (shape * x.ln() - libm::lgamma(shape + 1.0) - x * shape / (shape + 1.0)).min(0.0);
        Some([ln_lower.exp(), -ln_lower.exp_m1()])
    } else {
        (!allowance::spend(20.0 * shape.sqrt())).then_some([f64::NAN; 2])
    }
}

/// The regularised incomplete beta function, with x clamped to [0, 1]. A shape of zero puts all
/// the mass at that end.
pub fn beta_lower(a: f64, b: f64, x: f64) -> f64 {
    if (a + b + x).is_nan() {
        f64::NAN
    } else if a == 0.0 || b == 0.0 {
        f64::from(a == 0.0)
    } else if !(a > 0.0 && b > 0.0 && a + b < MAX_BETA_SHAPE) {
        f64::NAN
    } else if x < (a + 1.0) / (a + b + 2.0) {
        beta_fraction(a, b, x.max(0.0))
    } else {
        1.0 - beta_fraction(b, a, (1.0 - x).max(0.0))
    }
}

/// The continued fraction for the incomplete beta function below its mean, by Lentz's method.
/// `statrs` stops it after 140 terms, which is too few for a binomial of a million trials.
fn beta_fraction(a: f64, b: f64, x: f64) -> f64 {
    const MAX_TERMS: u32 = 100_000;
    let off_zero = |value: f64| if value.abs() < 1e-300 { 1e-300 } else { value };
    let (mut c, mut d) = (1.0, 1.0 / off_zero(1.0 - (a + b) * x / (a + 1.0)));
    let mut fraction = d;
    for m in (1..MAX_TERMS).map(f64::from) {
        let n = a + 2.0 * m;
        for term in [m * (b - m) * x / ((n - 1.0) * n), -(a + m) * (a + b + m) * x / (n * (n + 1.0))] {
            (c, d) = (off_zero(1.0 + term / c), 1.0 / off_zero(1.0 + term * d));
            fraction *= c * d;
        }
        if (c * d - 1.0).abs() < 1e-15 || !allowance::spend(20.0) {
            break;
        }
    }
    let ln_beta = libm::lgamma(a) + libm::lgamma(b) - libm::lgamma(a + b);
    (a * x.ln() + b * (-x).ln_1p() - ln_beta).exp() * fraction / a
}

/// The chance that χ² with `dof` degrees of freedom is at least `chi_squared`.
pub fn chi_squared_tail(chi_squared: f64, dof: f64) -> f64 {
    gamma_upper(dof / 2.0, chi_squared / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ln_phi_is_accurate_in_both_tails() {
        // From mpmath at 60 digits.
        for (x, expected) in [
            (-40.0, -804.608_442_013_753_8),
            (-1.0, -1.841_021_645_009_263_6),
            (10.0, -7.619_853_024_160_525e-24),
        ] {
            assert!((ln_phi(x) / expected - 1.0).abs() < 1e-13, "at {x}: {}", ln_phi(x));
        }
        assert!((ln_phi(-35.0) - phi(-35.0).ln()).abs() < 1e-11);
        assert_eq!(ln_phi(f64::NEG_INFINITY), f64::NEG_INFINITY);
    }

    #[test]
    fn phi_inverse_undoes_phi() {
        for x in (-370..50).map(|i| f64::from(i) / 10.0) {
            assert!((phi_inverse(phi(x)) - x).abs() < 1e-9, "at {x}");
        }
    }

    #[test]
    fn incomplete_functions_hold_for_extreme_shapes() {
        assert!((gamma_lower(0.5, 1e-20) / libm::erf(1e-10) - 1.0).abs() < 1e-13);
        assert!((gamma_upper(0.5, 1e-20) - libm::erfc(1e-10)).abs() < 1e-15);
        // P(a, a) is 1/2 + 1 / (3 √(2πa)), but for a term in a^(−3/2).
        assert!((gamma_lower(1e10, 1e10) - 0.5 - 1e-5 / (3.0 * HALF_LN_TAU.exp())).abs() < 1e-10);
        assert_eq!(gamma_upper(1e300, 20.0), 1.0);
        // The log gammas are near 1e8 here, which leaves eight digits.
        assert!((beta_lower(1e7, 1e7, 0.5) - 0.5).abs() < 1e-7);
        for (a, b) in [(0.1, 0.3), (1.0, 1.0), (2.5, 40.0), (70.0, 0.5)] {
            for x in [0.0, 1e-9, 0.1, 0.5, 0.99, 1.0] {
                let expected = statrs::function::beta::beta_reg(a, b, x);
                assert!((beta_lower(a, b, x) - expected).abs() <= 1e-11 * expected, "{a} {b} {x}");
            }
        }
    }

    #[test]
    fn awkward_arguments_give_an_answer() {
        let awkward =
            [f64::NAN, f64::NEG_INFINITY, -1e300, -1.0, 0.0, 1e-300, 1.0, 1e11, 1e300, f64::INFINITY];
        let is_probability = |p: f64| p.is_nan() || (0.0..=1.0 + 1e-9).contains(&p);
        for a in awkward {
            for x in awkward {
                assert!(is_probability(gamma_lower(a, x)) && is_probability(gamma_upper(a, x)), "{a} {x}");
                assert!(log_add(a, x) >= a.max(x) || (a.is_nan() || x.is_nan()) && log_add(a, x).is_nan());
            }
        }
    }
}
