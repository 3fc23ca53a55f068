//! Evidences for the peaks of the model-selection lab by Laplace's method, in milliseconds.

use credence::math::random;
use credence::math::special::phi;
use credence::math::stats::log_sum_exp;
use nalgebra::{DMatrix, DVector};
use std::f64::consts::TAU;

const LINE_VOLUME: f64 = 10.0 * 14.0;
const PEAK_VOLUME: f64 = 273.0 * 4.0 * 3.9;

pub struct Spectrum<'s> {
    pub x: &'s [f64],
    pub y: Vec<f64>,
    pub dy: &'s [f64],
}

impl Spectrum<'_> {
    /// Moves the line and peaks to their best fit, and gives ln Z of that one mode, less the noise's constant.
    pub fn laplace(&self, values: &mut [f64], n_steps: usize) -> f64 {
        let (n, mut log_evidence) = (values.len(), f64::NAN);
        for _ in 0..n_steps {
            let (mut slopes, mut residuals) = (DMatrix::zeros(self.x.len(), n), DVector::zeros(self.x.len()));
            for (row, (&x, &dy)) in self.x.iter().zip(self.dy).enumerate() {
                let mut mean = values[0] + values[1] * x;
                (slopes[(row, 0)], slopes[(row, 1)]) = (1.0 / dy, x / dy);
                for at in (2..n).step_by(3) {
                    let z = (x - values[at + 1]) / values[at + 2];
                    let shape = (-z * z).exp();
                    let sideways = 2.0 * values[at] * shape * z / values[at + 2];
                    mean += values[at] * shape;
                    for (idx, slope) in [shape, sideways, sideways * z].into_iter().enumerate() {
                        slopes[(row, at + idx)] = slope / dy;
                    }
                }
                residuals[row] = (self.y[row] - mean) / dy;
            }
            let Some(curvature) = slopes.tr_mul(&slopes).cholesky() else { return f64::NEG_INFINITY };
            // The intercept is the one parameter whose prior cuts into the posterior.
            let sd = curvature.inverse()[(0, 0)].sqrt();
            let inside = phi((10.0 - values[0]) / sd) - phi(-values[0] / sd);
            let volume = LINE_VOLUME * PEAK_VOLUME.powi(n as i32 / 3);
            log_evidence = (n as f64 * TAU.ln() - curvature.ln_determinant() - residuals.norm_squared())
                / 2.0
                + (inside / volume).ln();
            for (idx, step) in curvature.solve(&slopes.tr_mul(&residuals)).iter().enumerate() {
                values[idx] += if idx > 2 && idx % 3 != 2 { step.clamp(-0.04, 0.04) } else { *step };
            }
        }
        log_evidence
    }

    /// The log Bayes factors of two peaks over none, one and three.
    ///
    /// A spare peak's posterior is nothing like a Gaussian, so that peak is importance-sampled: from low
    /// peaks anywhere, and from slices of the two real ones. Laplace's method does the other parameters.
    pub fn margins(&self) -> [f64; 3] {
        const N_EACH: usize = 150;
        const BOXES: [[(f64, f64); 3]; 5] = [
            [(10.0, 40.0), (3.0, 7.0), (0.1, 4.0)],
            [(10.0, 16.0), (3.0, 7.0), (0.1, 4.0)],
            [(10.0, 30.0), (4.2, 6.2), (0.1, 1.2)],
            [(10.0, 105.0), (4.7, 5.3), (0.35, 0.7)],
            [(10.0, 32.0), (5.55, 6.05), (0.1, 0.4)],
        ];
        let mut best = [4.0, 10.0, 200.0, 5.0, 0.5, 60.0, 5.8, 0.2];
        let two = self.laplace(&mut best, 8) + 2f64.ln();
        let mut rng = random::stream(1, &[]);
        let weight = |sides: &[(f64, f64); 3]| {
            let spare = sides.map(|(low, high)| low + (high - low) * random::uniform(&mut rng));
            let density = |sides: &[(f64, f64); 3]| -> f64 {
                let along = |(&(low, high), at): (&(f64, f64), f64)| {
                    f64::from((low..=high).contains(&at)) / (high - low)
                };
                sides.iter().zip(spare).map(along).product()
            };
            let less = |(x, y): (&f64, &f64)| y - spare[0] * (-((x - spare[1]) / spare[2]).powi(2)).exp();
            let (rest, mut others) =
                (Self { y: self.x.iter().zip(&self.y).map(less).collect(), ..*self }, best);
            let found = rest.laplace(&mut others, 4);
            // Of two peaks that share a line, only the lower counts as the spare one.
            let is_spare = others[5] > 10.0 && spare[0] < others[if spare[1] < 5.55 { 2 } else { 5 }];
            let draws = N_EACH as f64 * PEAK_VOLUME * BOXES.iter().map(density).sum::<f64>();
            if is_spare { found - draws.ln() } else { f64::NEG_INFINITY }
        };
        let weights: Vec<f64> = BOXES.iter().flat_map(|sides| [sides; N_EACH]).map(weight).collect();
        let one = self.laplace(&mut [2.0, 10.0, 190.0, 5.0, 0.57], 10);
        [two - self.line(), two - one, two - log_sum_exp(&weights) - 6f64.ln()]
    }

    /// The log likelihood of the best straight line, which its ln Z cannot exceed.
    fn line(&self) -> f64 {
        let slopes =
            DMatrix::from_fn(self.x.len(), 2, |row, power| self.x[row].powi(power as i32) / self.dy[row]);
        let scaled = DVector::from_fn(self.x.len(), |row, _| self.y[row] / self.dy[row]);
        let best = slopes.tr_mul(&slopes).cholesky().unwrap().solve(&slopes.tr_mul(&scaled));
        -(scaled - slopes * best).norm_squared() / 2.0
    }
}
