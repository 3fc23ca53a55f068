//! Residuals that are alike from row to row, and the change to a model that allows for them.

use crate::math::dot;
use crate::math::stats::{mean_and_sd, significant};
use crate::model::{Model, Observations};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Remedy {
    /// How the model differs, as in "with correlated noise".
    pub difference: String,
    pub text: String,
}

pub(super) struct Likeness {
    /// Between neighbouring residuals.
    pub correlation: f64,
    /// The same, for what an AR(1) process leaves of them.
    left_over: f64,
    n_rows: f64,
    is_sequential: bool,
}

impl Likeness {
    pub fn of(observations: &Observations, best: &[f64]) -> Option<Self> {
        let residuals = super::curves::residuals(observations, best);
        let correlation = neighbour_correlation(&residuals).filter(|_| residuals.len() >= 10)?;
        let fresh: Vec<f64> = residuals.array_windows().map(|&[a, b]| b - correlation * a).collect();
        let (n_rows, is_sequential) = (residuals.len() as f64, observations.is_sequential());
        Some(Self { correlation, left_over: neighbour_correlation(&fresh)?, n_rows, is_sequential })
    }

    fn matters(&self, correlation: f64) -> bool {
        correlation > 0.15 && correlation * self.n_rows.sqrt() > 3.5
    }

    /// A warning and a remedy, where the correlation calls for them.
    ///
    /// AR(1) noise is offered only if it leaves the residuals uncorrelated. Otherwise it would narrow the errors of
    /// whatever changes quickly, without cause. A weight widens them all by as much as the worst case needs.
    pub fn advice(&self, model: &Model, likelihood: usize, best: &[f64]) -> (Option<String>, Option<Remedy>) {
        let (rho, own) = (self.correlation, &model.parts.likelihoods[likelihood]);
        if !self.matters(rho) {
            return (None, None);
        }
        // The curve has taken up the smoothest part of the misfit, so what is left has several pieces for each parameter.
        let most = self.n_rows / (4.0 * best.len().max(1) as f64);
        let n_alike = ((1.0 + rho) / (1.0 - rho)).min(most).ceil().max(2.0);
        let found = format!("The residuals of `{}` are correlated from row to row ({rho:.2})", own.name);
        if n_alike * own.weight < 1.5 {
            return (
                Some(format!(
                    "{found}, so the curve may be missing something. The `weight` allows for that."
                )),
                None,
            );
        }
        let warning = format!(
            "{found}{}, so the uncertainties are too small, by up to about {} times. Improve the curve, or allow for it.",
            if self.is_sequential { " beyond what this noise allows" } else { "" },
            significant((n_alike * own.weight).sqrt(), 2)
        );
        let remedy = |difference: &str, text| Remedy { difference: difference.to_owned(), text };
        let is_enough = !self.is_sequential && !self.matters(self.left_over);
        let noise = is_enough.then(|| model.with_correlated_noise(likelihood)).flatten();
        let weight =
            || Some(remedy("with fewer independent rows", model.with_weight(likelihood, n_alike, best)?));
        (Some(warning), noise.map(|text| remedy("with correlated noise", text)).or_else(weight))
    }
}

fn neighbour_correlation(values: &[f64]) -> Option<f64> {
    let mean = mean_and_sd(values, None).0;
    let centred: Vec<f64> = values.iter().map(|value| value - mean).collect();
    Some(dot(&centred, centred.get(1..)?) / dot(&centred, &centred)).filter(|rho| rho.is_finite())
}
