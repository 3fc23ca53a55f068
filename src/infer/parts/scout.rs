//! Following the gradient out of the region that a proposal covers.
//!
//! Importance weights cannot show mass that no draw comes near, such as the far end of a thin curved
//! ridge. Short runs of Hamiltonian Monte Carlo from the heaviest draws travel along such ridges.
//! Each trajectory takes the nearest component as its metric, which breaks detailed balance slightly.
//! That does no harm, since the points only say where to look, and never enter an estimate.

use super::importance::Proposal;
use super::kernel::Particles;
use crate::infer::{Site, Task};
use crate::math::random::{self, Rng};
use crate::math::{Gaussian, Points, dot};
use crate::model::{Density, Target};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

const N_TRAJECTORIES: usize = 8;
const N_LEAPFROGS: usize = 8;

#[derive(Serialize, Deserialize)]
pub struct Scout {
    pub rng: Rng,
    pub proposal: Rc<Proposal>,
    pub starts: Points,
}

impl Task for Scout {
    /// Where each scout was after each trajectory.
    type Output = Particles;

    async fn perform(mut self, site: &mut Site) -> Particles {
        let mut visited = Particles::new(self.starts.dim());
        for (idx, start) in self.starts.iter().enumerate() {
            let (mut u, mut density, mut step_size) = (start.to_vec(), site.target.density(start), 0.4);
            for _ in 0..N_TRAJECTORIES {
                let metric = self.proposal.fitted.nearest(&u);
                let jittered = step_size * (0.5 + random::uniform(&mut self.rng));
                match trajectory(&mut site.target, metric, &u, jittered, &mut self.rng) {
                    Some(end) => ((u, density), step_size) = (end, (1.3 * step_size).min(0.8)),
                    None => step_size *= 0.5,
                }
                self.proposal.fold.sort(&mut u);
                visited.push(&u, density);
                site.breathe(idx as f64 / self.starts.len() as f64).await;
            }
        }
        visited
    }
}

/// The end of one trajectory, if it is accepted.
fn trajectory(
    target: &mut Target,
    metric: &Gaussian,
    start: &[f64],
    step_size: f64,
    rng: &mut Rng,
) -> Option<(Vec<f64>, Density)> {
    let (mut u, mut gradient) = (start.to_vec(), vec![0.0; start.len()]);
    let mut momentum: Vec<f64> = start.iter().map(|_| random::normal(rng)).collect();
    let (first, kinetic) = (target.gradient(&u, &mut gradient), 0.5 * dot(&momentum, &momentum));
    let kick = |momentum: &mut [f64], gradient: &mut [f64], share: f64| {
        metric.whiten_gradient(gradient);
        momentum.iter_mut().zip(gradient).for_each(|(p, slope)| *p += share * step_size * *slope);
    };
    kick(&mut momentum, &mut gradient, 0.5);
    let mut last = first;
    for leap in 1..=N_LEAPFROGS {
        let mut next: Vec<f64> = momentum.iter().map(|p| step_size * p).collect();
        metric.colour(&mut next, &u);
        u = next;
        last = Some(target.gradient(&u, &mut gradient)).filter(|density| density.is_possible())?;
        kick(&mut momentum, &mut gradient, if leap < N_LEAPFROGS { 1.0 } else { 0.5 });
    }
    random::accept(rng, last.log_ratio(first, 1.0) + kinetic - 0.5 * dot(&momentum, &momentum))
        .then_some((u, last))
}
