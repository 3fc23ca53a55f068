//! The Voigt profile, by the rational series for the complex error function of Weideman (1994),
//! "Computation of the complex error function". Built from arithmetic alone, it vectorises and has
//! a gradient. With 32 terms the error is below 1e-12 of the peak.

use crate::model::engine::Expr;
use std::f64::consts::{FRAC_2_SQRT_PI, PI, SQRT_2, TAU};

const N_TERMS: i32 = 32;

pub fn voigt<'g>(x: Expr<'g>, sigma: Expr<'g>, gamma: Expr<'g>) -> Expr<'g> {
    let l = (f64::from(N_TERMS) / SQRT_2).sqrt();
    let sigma = sigma.positive();
    // The square root and its square make a negative width undefined, while allowing zero.
    let (re, im) = (x / (SQRT_2 * sigma), (gamma + 0.0 * gamma.sqrt()) / (SQRT_2 * sigma));
    let times = |[a, b]: [Expr<'g>; 2], [c, d]: [Expr<'g>; 2]| [a * c - b * d, a * d + b * c];

    // With r = 1 / (L − iz) and Z = (L + iz) r, w(z) = r (2 r Σ aₙ Zⁿ⁻¹ + 1 / √π).
    let norm = 1.0 / ((l + im).square() + re.square());
    let r = [(l + im) * norm, re * norm];
    let z = [2.0 * l * r[0] - 1.0, 2.0 * l * r[1]];
    let highest = [coefficient(N_TERMS, l), 0.0].map(|part| x.graph.constant(part));
    let series = (1..N_TERMS).rev().fold(highest, |sum, n| {
        let [re, im] = times(sum, z);
        [re + coefficient(n, l), im]
    });
    let [re, im] = times(series, r);
    times([2.0 * re + FRAC_2_SQRT_PI / 2.0, 2.0 * im], r)[0] / (TAU.sqrt() * sigma)
}

/// The nth Fourier coefficient of (L² + t²) exp(−t²), with t = L tan(θ / 2).
fn coefficient(n: i32, l: f64) -> f64 {
    let m = 2 * N_TERMS;
    let term = |k: i32| {
        let theta = PI * f64::from(k) / f64::from(m);
        let t = l * (theta / 2.0).tan();
        (l * l + t * t) * (-t * t).exp() * (f64::from(n) * theta).cos()
    };
    (1 - m..m).map(term).sum::<f64>() / f64::from(2 * m)
}
