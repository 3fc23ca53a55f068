//! Leave-one-out cross-validation by Pareto smoothed importance sampling.
//!
//! See Vehtari, Gelman and Gabry (2017), "Practical Bayesian model evaluation using leave-one-out
//! cross-validation and WAIC", arXiv:1507.04544. Draws are taken to be independent, as with ArviZ's `reff=1`.

use serde::{Deserialize, Serialize};

use super::moments::mean_and_sd;
use super::pareto::{PARETO_K_LIMIT, log_sum_exp, smooth};

/// The totals over observations, which are added one at a time so that no table of all draws is ever held.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Loo {
    pointwise: Vec<PointwiseLoo>,
}

impl Loo {
    /// Adds the next observation.
    pub fn push(&mut self, observation: PointwiseLoo) {
        self.pointwise.push(observation);
    }

    /// The observations, in the order they were added.
    pub fn pointwise(&self) -> &[PointwiseLoo] {
        &self.pointwise
    }

    /// The expected log predictive density for as many new observations. Higher is better.
    pub fn elpd(&self) -> f64 {
        self.pointwise.iter().map(|point| point.elpd).sum()
    }

    /// The standard error of [`Self::elpd`], which is NaN for fewer than two observations.
    pub fn standard_error(&self) -> f64 {
        error_of_sum(self.pointwise.iter().map(|point| point.elpd))
    }

    /// The effective number of parameters.
    pub fn p_loo(&self) -> f64 {
        self.pointwise.iter().map(|point| point.lpd - point.elpd).sum()
    }

    /// How many observations have `k` above [`PARETO_K_LIMIT`].
    pub fn n_unreliable(&self) -> usize {
        self.pointwise.iter().filter(|point| point.k > PARETO_K_LIMIT).count()
    }

    /// The standard error of the difference in [`Self::elpd`] from another model of the same observations.
    pub fn difference_error(&self, other: &Self) -> f64 {
        assert_eq!(self.pointwise.len(), other.pointwise.len(), "models must share their observations");
        error_of_sum(self.pointwise.iter().zip(&other.pointwise).map(|(a, b)| a.elpd - b.elpd))
    }
}

impl FromIterator<PointwiseLoo> for Loo {
    fn from_iter<I: IntoIterator<Item = PointwiseLoo>>(observations: I) -> Self {
        Self { pointwise: observations.into_iter().collect() }
    }
}

/// How well one observation is predicted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PointwiseLoo {
    /// Its log predictive density given all the others.
    pub elpd: f64,
    /// Its log predictive density given all the observations, itself included.
    pub lpd: f64,
    /// The Pareto shape of the weights that leave it out.
    pub k: f64,
}

impl PointwiseLoo {
    /// Takes the observation's log likelihood at each of many posterior draws of equal weight.
    ///
    /// If one is not finite, `k` is +inf, and `elpd` is -inf if a draw rules the observation out or else NaN.
    pub fn of(log_likelihoods: &[f64]) -> Self {
        let lpd = log_sum_exp(log_likelihoods) - (log_likelihoods.len() as f64).ln();
        if log_likelihoods.is_empty() || !log_likelihoods.iter().all(|value| value.is_finite()) {
            let elpd =
                if log_likelihoods.contains(&f64::NEG_INFINITY) { f64::NEG_INFINITY } else { f64::NAN };
            return Self { elpd, lpd, k: f64::INFINITY };
        }
        let log_ratios: Vec<f64> = log_likelihoods.iter().map(|log_likelihood| -log_likelihood).collect();
        let (mut terms, k) = smooth(&log_ratios);
        terms.iter_mut().zip(log_likelihoods).for_each(|(term, log_likelihood)| *term += log_likelihood);
        Self { elpd: log_sum_exp(&terms), lpd, k }
    }
}

/// This is `sqrt(n * variance)`, where the variance divides by `n` as ArviZ's does.
fn error_of_sum(terms: impl Iterator<Item = f64>) -> f64 {
    let terms: Vec<f64> = terms.collect();
    mean_and_sd(&terms, None).1 * (terms.len() as f64 - 1.0).sqrt()
}
