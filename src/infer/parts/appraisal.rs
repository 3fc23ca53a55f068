//! A mixture's account of many points, worked out by all the workers. No bit depends on how many there are.

use super::mixture::{Mixture, Share};
use crate::infer::{Run, Site, Task};
use crate::math::Points;
use serde::{Deserialize, Serialize};

/// The multiplications that are worth a message to a worker.
const LEAST_WORK: usize = 2_000_000;

#[derive(Serialize, Deserialize)]
pub struct Appraise {
    mixture: Mixture,
    points: Points,
    wants_shares: bool,
}

impl Task for Appraise {
    /// Only what is wanted is filled in.
    type Output = (Vec<f64>, Vec<Share>);

    async fn perform(self, _: &mut Site) -> Self::Output {
        match self.wants_shares {
            true => (Vec::new(), self.mixture.shares(&self.points)),
            false => (self.mixture.log_densities(&self.points), Vec::new()),
        }
    }
}

pub async fn log_densities(run: &mut Run, mixture: &Mixture, points: &Points) -> Vec<f64> {
    appraise(run, mixture, points, false).await.0
}

pub async fn shares(run: &mut Run, mixture: &Mixture, points: &Points) -> Vec<Share> {
    appraise(run, mixture, points, true).await.1
}

async fn appraise(
    run: &mut Run,
    mixture: &Mixture,
    points: &Points,
    wants_shares: bool,
) -> <Appraise as Task>::Output {
    let work_each = mixture.weights.len() * (points.dim().pow(2) / 2 + 20);
    let limit = points.len().div_ceil(run.n_workers()).max(LEAST_WORK / work_each);
    let task = |batch| Appraise { mixture: mixture.clone(), points: points.part(batch), wants_shares };
    let outputs = run.share(points.batches(limit).map(task).collect()).await;
    let (mut densities, mut shares) = (Vec::new(), Vec::new());
    for (batch, output) in points.batches(limit).zip(outputs) {
        densities.extend(output.0);
        shares.extend(output.1.into_iter().map(|own| Share { point: batch.start + own.point, ..own }));
    }
    (densities, shares)
}
