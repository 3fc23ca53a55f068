//! What a method hands back.

use super::Sample;
use crate::model::Problem;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default)]
pub struct Outcome {
    pub sample: Option<Sample>,
    /// The natural logarithm of the evidence.
    pub evidence: Option<Estimate>,
    /// The MAP, or why there is none.
    pub peak: Option<Result<Peak, String>>,
    /// Each says why the result is unreliable, and what to try.
    pub troubles: Vec<String>,
    /// Things worth knowing that do not make it so.
    pub notes: Vec<String>,
    pub details: Details,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub value: f64,
    pub error: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Peak {
    pub log_likelihood: f64,
    /// One for each quantity.
    pub values: Vec<f64>,
}

/// What only some methods report.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    /// How the answer was reached, in a sentence.
    pub route: String,
    /// The share of proposals that each walker or chain accepted.
    pub acceptance: Vec<f64>,
    pub divergences: Option<usize>,
    pub pareto_k: Option<f64>,
    pub ladder: Option<Ladder>,
    pub least_squares: Option<LeastSquares>,
    #[serde(default)]
    pub tuning: Vec<TuningCycle>,
}

impl Details {
    /// A walker or chain that accepts a smaller share of its proposals is stuck.
    pub const STUCK_ACCEPTANCE: f64 = 0.02;
}

/// What the Metropolis chains did while their proposals stayed the same.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TuningCycle {
    /// Of each chain.
    pub acceptance: Vec<f64>,
    /// The worst over all coordinates.
    pub r_hat: f64,
    /// For each chain, the first parameter where it began and then at even intervals.
    pub paths: Vec<Vec<f64>>,
}

impl TuningCycle {
    pub const ACCEPTANCE: std::ops::Range<f64> = 0.15..0.5;
    pub const R_HAT_LIMIT: f64 = 1.1;

    /// Whether the chains agree, and each accepts a good share of its moves.
    pub fn is_tuned(&self) -> bool {
        self.r_hat < Self::R_HAT_LIMIT && self.acceptance.iter().all(|rate| Self::ACCEPTANCE.contains(rate))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ladder {
    /// From 0 up to 1, for the first of the independent ladders.
    pub betas: Vec<f64>,
    pub mean_log_likelihoods: Vec<f64>,
    /// The share of swaps accepted between each rung and the next.
    pub swap_rates: Vec<f64>,
    pub thermodynamic_integration: Estimate,
    pub stepping_stones: Estimate,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LeastSquares {
    /// One for each quantity.
    pub estimates: Vec<Estimate>,
    /// Of the parameters.
    pub covariance: Vec<Vec<f64>>,
    pub correlation: Vec<Vec<f64>>,
    pub chi_squared: f64,
    pub degrees_of_freedom: usize,
    /// The chance of a χ² this large. There is none when the noise level was fitted.
    pub q: Option<f64>,
}

/// Why there is no result at all.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Failure {
    Model(Vec<Problem>),
    Other(String),
}

impl Failure {
    /// `text` is the model's.
    pub fn describe(&self, text: &str) -> String {
        match self {
            Self::Model(problems) => {
                problems.iter().map(|problem| problem.describe(text)).collect::<Vec<_>>().join("\n")
            }
            Self::Other(message) => message.clone(),
        }
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Other(message)
    }
}
