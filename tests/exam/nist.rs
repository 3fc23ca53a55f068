//! NIST's certified nonlinear regressions.

use super::{read, reference, spec};
use credence::project::{Dataset, Spec};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Set {
    pub name: String,
    model: String,
    response: String,
    pub parameters: Vec<String>,
    pub start1: Vec<f64>,
    pub start2: Vec<f64>,
    pub certified_values: Vec<f64>,
    pub certified_sd: Vec<f64>,
    pub certified_rss: f64,
    pub certified_residual_sd: f64,
    pub n_observations: usize,
    csv: String,
}

pub fn sets() -> Vec<Set> {
    serde_json::from_slice(&std::fs::read(reference("data/nist/index.json")).unwrap()).unwrap()
}

impl Set {
    /// Uniform priors that span both starts and the answer, with a tenth to spare on each side.
    /// `noise` is the line that defines `sigma`.
    pub fn spec(&self, noise: &str) -> Spec {
        let prior = |(idx, name): (usize, &String)| {
            let values = [self.start1[idx], self.start2[idx], self.certified_values[idx]];
            let (low, high) =
                (values.into_iter().fold(f64::MAX, f64::min), values.into_iter().fold(f64::MIN, f64::max));
            format!("{name} ~ uniform({:?}, {:?})\n", low - 0.1 * low.abs(), high + 0.1 * high.abs())
        };
        let priors: String = self.parameters.iter().enumerate().map(prior).collect();
        let text = format!(
            "{priors}{noise}\nresponse = {}\nresponse ~ normal({}, sigma)",
            self.response, self.model
        );
        Spec {
            tables: vec![Dataset::of_table("data", read(&reference(&format!("data/nist/{}", self.csv))))],
            ..spec(&text, &[])
        }
    }
}
