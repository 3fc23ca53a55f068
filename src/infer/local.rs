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

/// A sample of a mode.
pub struct Weighted {
    /// Every quantity at each draw.
    pub draws: Points,
    pub weights: Vec<f64>,
    pub log_evidence: f64,
    /// Whether there are enough effective draws.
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

    /// Draws about `ess` effective points: by importance sampling if the approximation is good enough
    /// for its weights to be sound, and otherwise along trajectories.
    pub fn sample(&self, ess: usize, rng: &mut Rng) -> Weighted {
        let mut site = Site::new(self.target.clone(), Rc::new(|_| None));
        let fitted = Mixture::new([(1.0, self.shape.clone())]);
        let mut proposal = Proposal { fitted, fold: Fold::default(), offset: self.log_likelihood };
        let mut weigh = |proposal: &Proposal, n_draws: usize| {
            let task = Weigh { rng: random::fork(rng), proposal: Rc::new(proposal.clone()), n_draws };
            task.perform(&mut site).now_or_never().expect("this site never pauses")
        };
        let mut weighed = weigh(&proposal, 2 * ess);
        if (0.15 * ess as f64..0.8 * ess as f64).contains(&weighed.ess()) {
            let refining = proposal.refine(&weighed, async |mixture, points| mixture.shares(points));
            refining.now_or_never().expect("nothing is delegated");
            weighed = weigh(&proposal, 3 * ess);
        }
        let (points, weights, log_evidence, is_sound) = if weighed.ess() >= 0.6 * ess as f64 {
            let (weights, evidence) = (weighed.weights(), weighed.evidence(self.log_likelihood));
            (weighed.points, weights, evidence.value, true)
        } else {
            let (points, is_sound) = glide(&mut site.target, &self.shape, ess / 2, rng);
            let weights = vec![1.0 / points.len() as f64; points.len()];
            (points, weights, self.log_evidence, is_sound)
        };
        Weighted { draws: site.target.quantities_at(&points), weights, log_evidence, is_sound }
    }
}

/// Hamiltonian Monte Carlo (Neal 2011) in the coordinates that `frame` whitens, where a trajectory of
/// length π/2 gives a new draw. Also says whether the trajectories were mostly that long.
fn glide(target: &mut Target, frame: &Gaussian, n_draws: usize, rng: &mut Rng) -> (Points, bool) {
    const N_WARM_UP: usize = 25;
    const MAX_STEPS: usize = 12;
    let mut visit = |z: Vec<f64>| {
        let (mut u, mut gradient) = (z.clone(), z.clone());
        frame.colour(&mut u, &frame.mean);
        let height = target.gradient(&u, &mut gradient).log_posterior();
        frame.whiten_gradient(&mut gradient);
        (z, u, gradient, height)
    };
    let moved = |from: &[f64], by: f64, along: &[f64]| -> Vec<f64> {
        from.iter().zip(along).map(|(x, y)| x + by * y).collect()
    };
    let (mut here, mut points) = (visit(vec![0.0; frame.dim()]), Points::new(frame.dim()));
    let (mut step, mut n_accepted): (f64, usize) = (0.35, 0);
    for idx in 0..N_WARM_UP + n_draws {
        // A random step gets through narrow places.
        let length = step * (0.4 + 0.9 * random::uniform(rng));
        let mut momentum: Vec<f64> = (0..frame.dim()).map(|_| random::normal(rng)).collect();
        let (mut there, before) = (here.clone(), here.3 - 0.5 * dot(&momentum, &momentum));
        for _ in 0..((1.7 / step).ceil() as usize).min(MAX_STEPS) {
            momentum = moved(&momentum, 0.5 * length, &there.2);
            there = visit(moved(&there.0, length, &momentum));
            momentum = moved(&momentum, 0.5 * length, &there.2);
        }
        let is_accepted = random::accept(rng, there.3 - 0.5 * dot(&momentum, &momentum) - before);
        if is_accepted {
            here = there;
        }
        if idx < N_WARM_UP {
            step = (step * if is_accepted { 1.06 } else { 0.78 }).min(0.6);
        } else {
            n_accepted += usize::from(is_accepted);
            points.push(&here.1);
        }
    }
    (points, n_accepted as f64 * (step * MAX_STEPS as f64).min(1.0) > 0.2 * n_draws as f64)
}
