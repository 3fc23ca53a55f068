//! The numbers that describe each quantity.

use crate::infer::{Estimate, Layout, Sample};
use crate::math::stats::{Convergence, Rounded, Sorted, autocorrelation_time, mean_and_sd};
use serde::{Deserialize, Serialize};

/// The probabilities of `Spread::quantiles`.
pub const QUANTILES: [f64; 5] = [0.025, 0.16, 0.5, 0.84, 0.975];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Statistic {
    pub name: String,
    pub mean: f64,
    /// NaN where the method gives none.
    pub sd: f64,
    pub spread: Option<Spread>,
    pub mixing: Option<Mixing>,
}

/// What only draws can give.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    /// Of the mean. NaN for a constant.
    pub ess: f64,
    pub quantiles: [f64; 5],
    /// The shortest intervals that hold 68% and 95%.
    pub hdi: [[f64; 2]; 2],
}

/// What only chains can give. Each is NaN for a constant.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mixing {
    pub r_hat: f64,
    pub ess_bulk: f64,
    pub ess_tail: f64,
    /// In kept steps.
    pub autocorrelation_time: f64,
}

impl Statistic {
    pub fn of_column(name: &str, sample: &Sample, column: &[f64]) -> Self {
        let (mean, sd) = mean_and_sd(column, sample.weights());
        let (sorted, ess, mixing) = match sample.layout {
            Layout::Weighted(_) => (Sorted::new(column, sample.weights()), sample.ess(column), None),
            Layout::Chains { n_chains, n_groups } => {
                let chains = sample.chains(column);
                let between_groups = (n_chains > n_groups).then(|| sample.r_hat(column).unwrap_or(f64::NAN));
                let (Convergence { r_hat, ess_bulk, ess_tail, ess_mean, .. }, sorted) =
                    Convergence::with_sorted(&chains, between_groups);
                (
                    sorted,
                    ess_mean,
                    Some(Mixing {
                        r_hat,
                        ess_bulk,
                        ess_tail,
                        autocorrelation_time: autocorrelation_time(&chains),
                    }),
                )
            }
        };
        let hdi = [0.68, 0.95].map(|probability| sorted.hdi(probability).into());
        Self {
            name: name.to_owned(),
            mean,
            sd,
            spread: Some(Spread { ess, quantiles: QUANTILES.map(|p| sorted.quantile(p)), hdi }),
            mixing,
        }
    }

    pub fn of_estimate(name: &str, estimate: Estimate) -> Self {
        Self { name: name.to_owned(), mean: estimate.value, sd: estimate.error, spread: None, mixing: None }
    }

    pub fn rounded(&self) -> Rounded {
        Rounded::new(self.mean, self.sd)
    }

    /// The Monte Carlo error of the mean.
    pub fn mcse(&self) -> Option<f64> {
        self.spread.as_ref().map(|spread| if self.sd == 0.0 { 0.0 } else { self.sd / spread.ess.sqrt() })
    }
}
