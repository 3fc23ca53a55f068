//! The evidence from chains, by the optimal bridge of Meng and Wong (1996) to a Gaussian. The first
//! half of each chain shapes the Gaussian, and the second half goes into the estimate.

use super::fold::Fold;
use crate::infer::{Estimate, Run, Site, Task};
use crate::math::random::Rng;
use crate::math::special::log_add;
use crate::math::stats::{ess_mean, log_sum_exp, mean_and_sd};
use crate::math::{Gaussian, Moments, Points};
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// Gives ln(posterior / Gaussian) at a chain's points, and at fresh draws from the Gaussian.
#[derive(Serialize, Deserialize)]
pub struct Evaluate {
    rng: Rng,
    gaussian: Rc<Gaussian>,
    points: Points,
    fold: Fold,
}

impl Task for Evaluate {
    type Output = [Vec<f64>; 2];

    async fn perform(mut self, site: &mut Site) -> Self::Output {
        let (mut ratios, mut u) = ([Vec::new(), Vec::new()], self.gaussian.mean.clone());
        for (idx, point) in self.points.iter().enumerate() {
            let mut log_ratio = |u: &[f64]| match self.fold.is_ordered(u) {
                true => {
                    site.target.density(u).log_posterior() + self.fold.log_copies()
                        - self.gaussian.log_density(u)
                }
                false => f64::NEG_INFINITY,
            };
            ratios[0].push(log_ratio(point));
            for _ in 0..2 {
                self.gaussian.draw_about(&self.gaussian.mean, 1.0, &mut self.rng, &mut u);
                ratios[1].push(log_ratio(&u));
            }
            site.breathe(idx as f64 / self.points.len() as f64).await;
        }
        ratios
    }
}

/// The chains are folded by `fold`.
pub async fn evidence(run: &mut Run, chains: &[Points], fold: &Fold) -> Estimate {
    const MAX_PER_CHAIN: usize = 4000;
    let half = chains[0].len() / 2;
    let part = |chain: &Points, first: usize| chain.select(first..first + half).thinned(MAX_PER_CHAIN);
    let gaussian = Rc::new(shrunk_gaussian(&chains.iter().map(|chain| part(chain, 0)).collect::<Vec<_>>()));
    run.stage("Finding the evidence", 0.8);
    let task = |unit: usize, rng| Evaluate {
        rng,
        gaussian: gaussian.clone(),
        points: part(&chains[unit], half),
        fold: fold.clone(),
    };
    let ratios = run.round(chains.len(), task).await;
    let [at_posterior, at_gaussian] =
        [0, 1].map(|side| ratios.iter().flat_map(|pair| pair[side].clone()).collect::<Vec<_>>());

    let (share, mut value) = (1.0f64 / 3.0, mean_and_sd(&at_posterior, None).0);
    // ln of the bridge over the posterior, and over the Gaussian.
    let terms = |value: f64| -> [Vec<f64>; 2] {
        let blend = |ratio: f64| log_add(share.ln() + ratio - value, (1.0 - share).ln());
        [
            at_posterior.iter().map(|&ratio| -blend(ratio)).collect(),
            at_gaussian.iter().map(|&ratio| ratio - value - blend(ratio)).collect(),
        ]
    };
    for _ in 0..200 {
        let [below, above] = terms(value).map(|terms| log_sum_exp(&terms) - (terms.len() as f64).ln());
        value += above - below;
        if (above - below).abs() < 1e-6 {
            break;
        }
    }
    // The relative variance of each mean (Frühwirth-Schnatter 2004).
    let variances = terms(value).map(|terms| {
        let terms: Vec<f64> = terms.iter().map(|term| term.exp()).collect();
        let (mean, sd) = mean_and_sd(&terms, None);
        let ess = ess_mean(&terms.chunks(terms.len() / chains.len()).collect::<Vec<_>>());
        (sd / mean).powi(2) / ess.min(terms.len() as f64)
    });
    Estimate { value, error: (variances[0] + variances[1]).sqrt() }
}

/// The Gaussian of these chains, with correlations shrunk by whatever factor best predicts one half
/// of the chains from the other. In many dimensions, raw correlations are mostly noise.
pub fn shrunk_gaussian(chains: &[Points]) -> Gaussian {
    let moments = |chains: &[Points]| Moments::of(chains.iter().flat_map(Points::iter));
    let shrunk = |moments: &Moments, keep: f64| {
        let covariance = moments.covariance();
        let diagonal = DMatrix::from_diagonal(&covariance.diagonal());
        Gaussian::new(moments.mean(), covariance * keep + diagonal * (1.0 - keep))
    };
    let (training, held_out) = chains.split_at(chains.len() / 2);
    let (training, held_out) = (moments(training), held_out[0].thinned(300));
    let score = |keep: f64| {
        let gaussian = shrunk(&training, keep);
        held_out.iter().map(|point| gaussian.log_density(point)).sum::<f64>()
    };
    let scored = [0.0, 0.3, 0.6, 0.9, 0.99, 1.0].map(|keep| (score(keep), keep));
    let best = scored.into_iter().filter(|(score, _)| !score.is_nan()).max_by(|a, b| a.0.total_cmp(&b.0));
    shrunk(&moments(chains), best.map_or(0.0, |(_, keep)| keep))
}
