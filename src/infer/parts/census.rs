//! Which replicas reached each part of the posterior, and so how much of it none may have reached.

use super::appraisal;
use super::importance::Weighed;
use super::mixture::{Mixture, Share};
use super::survey::Survey;
use crate::infer::Run;
use crate::math::lanes::exp_each;
use std::ops::RangeInclusive;

/// The least share of the density at a point that puts it within a component.
const WITHIN: f64 = 0.05;
const MAX_DRAWS: usize = 20_000;

pub struct Census {
    /// For each component, a bit for each replica that has a particle in it.
    visitors: Vec<u64>,
    /// For each component, its share of the posterior.
    masses: Vec<f64>,
    /// For each component, a label that it shares with all that it is joined to by probable draws.
    islands: Vec<usize>,
}

impl Census {
    pub async fn new(run: &mut Run, mixture: &Mixture, survey: &Survey, weighed: &Weighed) -> Self {
        let n_components = mixture.weights.len();
        let (mut visitors, mut masses) = (vec![0u64; n_components], vec![0.0; n_components]);
        for Share { point, component, share } in
            appraisal::shares(run, mixture, &survey.particles.points).await
        {
            visitors[component] |= u64::from(share > WITHIN) << (survey.origins[point] % 64);
        }
        let n_draws = weighed.points.len().min(MAX_DRAWS);
        let weights = exp_each(&weighed.log_weights[..n_draws], -weighed.log_mean());
        let (mut islands, mut homes): (Vec<usize>, _) = ((0..n_components).collect(), vec![None; n_draws]);
        let draws = weighed.points.part(0..n_draws);
        for Share { point, component, share } in appraisal::shares(run, mixture, &draws).await {
            let weight = weights[point];
            masses[component] += share * weight;
            if share > WITHIN && weight > 0.1 {
                let [kept, joined] =
                    [*homes[point].get_or_insert(component), component].map(|one| islands[one]);
                if kept != joined {
                    islands.iter_mut().filter(|label| **label == joined).for_each(|label| *label = kept);
                }
            }
        }
        let total: f64 = masses.iter().sum();
        Self { visitors, masses: masses.iter().map(|mass| mass / total).collect(), islands }
    }

    /// The share of the posterior in components that this many replicas reached.
    pub fn share_seen_by(&self, n_replicas: RangeInclusive<u32>) -> f64 {
        let is_counted = |&(_, visitors): &(&f64, &u64)| n_replicas.contains(&visitors.count_ones());
        self.masses.iter().zip(&self.visitors).filter(is_counted).map(|(mass, _)| mass).sum()
    }

    /// The same census, with each component credited with the visitors of its whole island.
    pub fn by_islands(mut self) -> Self {
        let mut visitors = vec![0; self.islands.len()];
        self.islands.iter().zip(&self.visitors).for_each(|(&island, own)| visitors[island] |= own);
        self.visitors = self.islands.iter().map(|&island| visitors[island]).collect();
        self
    }
}
