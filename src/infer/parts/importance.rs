//! Importance sampling from a mixture that adapts to what it finds.
//!
//! A share of the draws comes from the prior, which bounds the weights (Hesterberg 1995). Between
//! rounds the mixture is refined on its own weighted draws, and gains a component wherever a draw or
//! a known posterior point is poorly covered (as in Raftery and Bao 2010).

use super::appraisal;
use super::fold::Fold;
use super::kernel::Particles;
use super::laplace;
use super::mixture::{Mixture, Share};
use crate::infer::task::GLIMPSE_SIZE;
use crate::infer::{Estimate, Run, Site, Task};
use crate::math::random::{self, Rng};
use crate::math::special::log_add;
use crate::math::stats::{PARETO_K_LIMIT, kish_ess, log_sum_exp, pareto_k};
use crate::math::{Points, lanes};
use crate::model::{Density, Target};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

const PRIOR_SHARE: f64 = 0.04;
/// The share of the draws that is spread evenly over the components, so that light modes stay in view.
const EVEN_SHARE: f64 = 0.08;
const N_BATCHES: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
pub struct Proposal {
    /// Its weights are the best estimate of each component's share of the posterior.
    pub fitted: Mixture,
    pub fold: Fold,
    /// Taken from every log likelihood, so that a huge one does not swamp the other terms.
    pub offset: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Weigh {
    pub rng: Rng,
    pub proposal: Rc<Proposal>,
    pub n_draws: usize,
}

/// Draws of zero weight are counted but not kept.
#[derive(Serialize, Deserialize)]
pub struct Weighed {
    pub points: Points,
    pub log_weights: Vec<f64>,
    pub n_draws: usize,
}

impl Task for Weigh {
    type Output = Weighed;

    async fn perform(mut self, site: &mut Site) -> Weighed {
        const BATCH: usize = 1024;
        let (mixture, mut target) = (self.proposal.drawn_from(), site.target.clone());
        let mut kept = Particles::new(target.dim());
        for first in (0..self.n_draws).step_by(BATCH) {
            let points = self.draw(&mixture, &mut target, BATCH.min(self.n_draws - first));
            let share = first as f64 / self.n_draws as f64;
            kept.add_possible(&points, site.densities(&mut target, &points, share).await);
        }
        Weighed { log_weights: self.proposal.log_weights(&kept), points: kept.points, n_draws: self.n_draws }
    }
}

impl Weigh {
    /// Of `n` draws, those whose components are in order.
    #[inline(never)]
    fn draw(&mut self, mixture: &Mixture, target: &mut Target, n: usize) -> Points {
        let (fold, mut points, mut u) =
            (&self.proposal.fold, Points::new(target.dim()), vec![0.0; target.dim()]);
        for _ in 0..n {
            if random::uniform(&mut self.rng) < PRIOR_SHARE {
                target.draw_prior(&mut self.rng, &mut u);
                fold.sort(&mut u);
            } else {
                mixture.draw(&mut self.rng, &mut u);
            }
            if fold.is_ordered(&u) {
                points.push(&u);
            }
        }
        points
    }
}

impl Proposal {
    fn drawn_from(&self) -> Mixture {
        let even = EVEN_SHARE / self.fitted.weights.len() as f64;
        Mixture::new(
            self.fitted.components().map(|(weight, shape)| ((1.0 - EVEN_SHARE) * weight + even, shape)),
        )
    }

    pub fn log_weights(&self, particles: &Particles) -> Vec<f64> {
        self.log_weights_from(self.drawn_from().log_densities(&particles.points), particles)
    }

    /// The same, by all the workers.
    pub async fn shared_log_weights(&self, run: &mut Run, particles: &Particles) -> Vec<f64> {
        let log_mixtures = appraisal::log_densities(run, &self.drawn_from(), &particles.points).await;
        self.log_weights_from(log_mixtures, particles)
    }

    fn log_weights_from(&self, log_mixtures: Vec<f64>, particles: &Particles) -> Vec<f64> {
        let (log_copies, shares) = (self.fold.log_copies(), [PRIOR_SHARE.ln(), (1.0 - PRIOR_SHARE).ln()]);
        let log_weight = |(log_mixture, density): (f64, &Density)| {
            let log_prior = density.log_prior + log_copies;
            (density.log_likelihood - self.offset) - log_add(shares[0], shares[1] + log_mixture - log_prior)
        };
        let weights = log_mixtures.into_iter().zip(&particles.densities).map(log_weight);
        weights.map(|weight| if weight.is_nan() { f64::NEG_INFINITY } else { weight }).collect()
    }

    /// Adds about `n_draws` to `weighed`.
    pub async fn weigh(&self, run: &mut Run, n_draws: usize, weighed: &mut Weighed) {
        let (proposal, n_draws) = (Rc::new(self.clone()), n_draws.div_ceil(N_BATCHES));
        for batch in run.round(N_BATCHES, |_, rng| Weigh { rng, proposal: proposal.clone(), n_draws }).await {
            weighed.points.append(&batch.points);
            weighed.log_weights.extend(batch.log_weights);
            weighed.n_draws += batch.n_draws;
        }
        if !weighed.points.is_empty() {
            run.site.show(&|| weighed.resampled(GLIMPSE_SIZE, &mut random::stream(0, &[])));
        }
    }

    /// Refines the mixture on its draws. The largest weights are clipped, so that one cannot hijack it.
    pub async fn refine(
        &mut self,
        weighed: &Weighed,
        mut shares: impl AsyncFnMut(&Mixture, &Points) -> Vec<Share>,
    ) {
        let ceiling = weighed.log_mean() + 0.5 * (weighed.n_draws as f64).ln();
        // Light draws are pooled, in order, into fewer that each have half the mean weight.
        let (least, mut pooled) = (0.5 * (weighed.log_mean() - ceiling).exp(), 0.0);
        let (mut kept, mut weights) = (Vec::new(), Vec::new());
        for (idx, weight) in lanes::exp_each(&weighed.log_weights, -ceiling).into_iter().enumerate() {
            pooled += weight.min(least);
            if pooled >= least {
                pooled -= least;
                kept.push(idx);
                weights.push(weight.max(least).min(1.0));
            }
        }
        let points = weighed.points.select(kept);
        if !points.is_empty() {
            let mut refined = self.drawn_from();
            for _ in 0..2 {
                refined = refined.refined(&points, &weights, &shares(&refined, &points).await);
            }
            self.fitted = Mixture::new(refined.components().filter(|(weight, _)| *weight > 1e-7));
        }
    }

    /// Adds a component at each of these points in turn, unless an earlier addition covers it.
    pub fn cover(&mut self, target: &mut Target, points: &Points, max_added: usize) {
        let reach = points.dim() as f64 + 2.0 * (points.dim() as f64).sqrt();
        let mut added: Vec<crate::math::Gaussian> = Vec::new();
        for point in points.iter() {
            if added.len() < max_added && added.iter().all(|shape| shape.distance(point) > 2.0 * reach) {
                added.push(laplace::around(target, point));
            }
        }
        let weight = 0.5 / (self.fitted.weights.len() + added.len()).max(10) as f64;
        self.fitted = self.fitted.with(added, weight);
    }
}

impl Weighed {
    pub fn new(dim: usize) -> Self {
        Self { points: Points::new(dim), log_weights: Vec::new(), n_draws: 0 }
    }

    /// ln of the mean weight, which is the log evidence less the proposal's offset.
    pub fn log_mean(&self) -> f64 {
        log_sum_exp(&self.log_weights) - (self.n_draws as f64).ln()
    }

    /// They add up to 1.
    pub fn weights(&self) -> Vec<f64> {
        lanes::exp_each(&self.log_weights, -log_sum_exp(&self.log_weights))
    }

    /// Draws of equal weight.
    pub fn resampled(&self, n: usize, rng: &mut Rng) -> Points {
        self.points.select(random::resample(rng, &self.weights(), n))
    }

    pub fn ess(&self) -> f64 {
        if self.log_mean().is_finite() { kish_ess(&self.log_weights) } else { 0.0 }
    }

    pub fn evidence(&self, offset: f64) -> Estimate {
        Estimate {
            value: offset + self.log_mean(),
            error: (1.0 / self.ess() - 1.0 / self.n_draws as f64).max(0.0).sqrt(),
        }
    }

    /// The tail's Pareto k, and whether it is harmless: light, or made of weights too small to matter.
    pub fn tail(&self) -> (f64, bool) {
        let k = pareto_k(&self.log_weights);
        let greatest = self.log_weights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let greatest_share = (greatest - log_sum_exp(&self.log_weights)).exp();
        (k, greatest_share < if k < PARETO_K_LIMIT { 0.02 } else { 0.003 })
    }
}

/// The points whose log weights are above `threshold`, greatest first.
pub fn heavier_than(threshold: f64, points: &Points, log_weights: &[f64]) -> Points {
    let mut heavy: Vec<usize> = (0..points.len()).filter(|&idx| log_weights[idx] > threshold).collect();
    heavy.sort_by(|&a, &b| log_weights[b].total_cmp(&log_weights[a]));
    points.select(heavy)
}
