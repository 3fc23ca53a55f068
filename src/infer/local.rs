//! Inference about one mode whose place is roughly known. With no search of the prior, it takes
//! milliseconds where `auto` takes a second.

use super::parts::climb::{Lbfgs, Summit};
use super::parts::fold::Fold;
use super::parts::importance::{Proposal, Weigh};
use super::parts::laplace;
use super::parts::mixture::Mixture;
use super::{Site, Task};
use crate::math::random::{self, Rng};
use crate::math::{Gaussian, Points, dot};
use crate::model::{Model, Target};
use futures::FutureExt;
use std::rc::Rc;

/// The Laplace approximation at a mode, in the unconstrained space.
pub struct Local {
    target: Target,
    shape: Gaussian,
    /// Every quantity at the mode.
    pub values: Vec<f64>,
    pub log_likelihood: f64,
    pub log_evidence: f64,
}

/// What importance sampling makes of a mode.
pub struct Weighted {
    /// Every quantity at each draw.
    pub draws: Points,
    pub weights: Vec<f64>,
    pub log_evidence: f64,
    /// Whether there are enough effective draws, and none of them counts for too much.
    pub is_sound: bool,
}

impl Local {
    /// Climbs from these values of the parameters. `None` if the model is impossible there.
    pub fn climb(model: Model, start: &[f64]) -> Option<Self> {
        const MAX_RESTARTS: usize = 12;
        let mut target = Target::new(Rc::new(model));
        let point = target.coordinates_of(start);
        let height = target.density(&point).log_posterior();
        let mut summit = height.is_finite().then_some(Summit { point, height })?;
        let mut shape = laplace::around(&mut target, &summit.point);
        for _ in 0..MAX_RESTARTS {
            let (mut ascent, mut n_idle) =
                (Lbfgs::new(&mut target, Target::gradient, Some(shape), summit), 0);
            let mut has_settled = false;
            for _ in 0..20 + 3 * target.dim() {
                let before = ascent.summit.height;
                let goes_on = ascent.step(&mut target);
                n_idle = if ascent.summit.height - before < 1e-3 { n_idle + 1 } else { 0 };
                has_settled = !goes_on || n_idle == 2;
                if has_settled {
                    break;
                }
            }
            summit = ascent.summit;
            shape = laplace::around(&mut target, &summit.point);
            // What a Newton step would still gain.
            let mut gradient = vec![0.0; target.dim()];
            target.gradient(&summit.point, &mut gradient);
            shape.whiten_gradient(&mut gradient);
            if has_settled && dot(&gradient, &gradient) < 0.05 {
                break;
            }
        }
        Some(Self {
            values: target.quantities(&summit.point).to_vec(),
            log_likelihood: target.density(&summit.point).log_likelihood,
            log_evidence: summit.height - shape.log_peak(),
            target,
            shape,
        })
    }

    pub fn model(&self) -> &Model {
        &self.target.model
    }

    /// Importance sampling from the approximation, which adapts until it gives `ess` effective draws.
    pub fn weigh(&self, ess: usize, rng: &mut Rng) -> Weighted {
        const MAX_ROUNDS: usize = 5;
        let mut site = Site::new(self.target.clone(), Rc::new(|_| None));
        let fitted = Mixture::new([(1.0, self.shape.clone())]);
        let mut proposal = Proposal { fitted, fold: Fold::default(), offset: self.log_likelihood };
        let mut round = 1;
        let weighed = loop {
            let n_draws = 2 * ess * round;
            let task = Weigh { rng: random::fork(rng), proposal: Rc::new(proposal.clone()), n_draws };
            let weighed = task.perform(&mut site).now_or_never().expect("this site never pauses");
            if weighed.ess() >= ess as f64 || round == MAX_ROUNDS {
                break weighed;
            }
            // A curved or skewed posterior needs more than one Gaussian.
            if round == 1 && !weighed.points.is_empty() {
                let seeds = weighed.resampled(3, rng);
                let added = seeds.iter().map(|point| self.shape.moved_to(point)).collect();
                proposal.fitted = proposal.fitted.with(added, 0.4);
            }
            proposal.refine(&weighed);
            round += 1;
        };
        let (weights, mut draws) = (weighed.weights(), Points::new(self.values.len()));
        weighed.points.iter().for_each(|u| draws.push(site.target.quantities(u)));
        Weighted {
            log_evidence: weighed.evidence(self.log_likelihood).value,
            is_sound: weighed.ess() >= 0.15 * ess as f64,
            draws,
            weights,
        }
    }
}
