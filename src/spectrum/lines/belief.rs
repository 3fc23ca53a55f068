//! A Gaussian belief about the three coefficients of a linear model, updated by one observation at a time.

use crate::math::dot;

#[derive(Clone, Copy)]
pub struct Belief {
    mean: [f64; 3],
    covariance: [[f64; 3]; 3],
}

impl Belief {
    pub fn new(mean: [f64; 3], [a, b, c]: [f64; 3]) -> Self {
        Self { mean, covariance: [[a * a, 0.0, 0.0], [0.0, b * b, 0.0], [0.0, 0.0, c * c]] }
    }

    /// The mean and standard deviation of an observation with these regressors and this noise.
    pub fn predict(&self, terms: [f64; 3], noise: f64) -> (f64, f64) {
        let variance = dot(&terms, &self.covariance.map(|row| dot(&row, &terms))).max(0.0);
        (dot(&self.mean, &terms), (variance + noise * noise).sqrt())
    }

    /// An outlier counts as noisier than stated, so that it cannot drag the belief far.
    pub fn observe(&mut self, terms: [f64; 3], value: f64, noise: f64) {
        let (mean, sd) = self.predict(terms, noise);
        let variance = (sd * sd).max(((value - mean) / 2.5).powi(2));
        let leverage = self.covariance.map(|row| dot(&row, &terms));
        for (idx, row) in self.covariance.iter_mut().enumerate() {
            self.mean[idx] += leverage[idx] * (value - mean) / variance;
            row.iter_mut()
                .zip(leverage)
                .for_each(|(entry, other)| *entry -= leverage[idx] * other / variance);
        }
    }
}
