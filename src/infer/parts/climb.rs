//! Polishing a point into the nearest maximum of the posterior density in the user's own parameters.

use super::evolution::evolve;
use super::laplace;
use crate::infer::{Peak, Site, Task};
use crate::math::random::Rng;
use crate::math::{Gaussian, Points, dot};
use crate::model::{Density, Target};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Climb {
    pub rng: Rng,
    pub start: Vec<f64>,
    /// Points about the start, from which evolution sets out where the likelihood has steps.
    pub company: Points,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Summit {
    pub point: Vec<f64>,
    /// The log likelihood plus the log prior. Never NaN.
    pub height: f64,
}

impl Task for Climb {
    type Output = Summit;

    async fn perform(mut self, site: &mut Site) -> Summit {
        if site.target.model.has_steps() && self.company.len() >= 4 {
            self.company.push(&self.start);
            // The top is often the edge of a step, where the ascent can do no more.
            self.start = evolve(site, self.company, 300, &mut self.rng).await;
        }
        ascend(site, self.start).await
    }
}

/// Quasi-Newton ascent, restarted from the local curvature for as long as that gains anything.
pub async fn ascend(site: &mut Site, point: Vec<f64>) -> Summit {
    const MAX_RESTARTS: usize = 20;
    const MAX_DIM_FOR_CURVATURE: usize = 40;
    let mut summit = Summit { height: site.target.objective(&point).log_posterior(), point };
    if !summit.height.is_finite() {
        return summit;
    }
    for _ in 0..MAX_RESTARTS {
        let dim = summit.point.len();
        let frame = (dim <= MAX_DIM_FOR_CURVATURE).then(|| laplace::around(&mut site.target, &summit.point));
        let (before, mut ascent) =
            (summit.height, Lbfgs::new(&mut site.target, Target::objective_gradient, frame, summit));
        let mut n_steps = 0;
        while n_steps < 40 + 5 * dim && ascent.step(&mut site.target) {
            n_steps += 1;
            site.breathe(0.5).await;
        }
        summit = ascent.summit;
        if n_steps < 40 + 5 * dim && summit.height - before < 50.0
            || summit.height - before < 1e-6
            || dim > MAX_DIM_FOR_CURVATURE
        {
            break;
        }
    }
    summit
}

/// The density to climb, with its gradient.
type Slope = fn(&mut Target, &[f64], &mut [f64]) -> Density;

/// Limited-memory BFGS (Nocedal 1980) with a backtracking search, in the coordinates that `frame` whitens.
pub struct Lbfgs {
    slope: Slope,
    frame: Option<Gaussian>,
    pub summit: Summit,
    gradient: Vec<f64>,
    /// Recent steps, each with the fall in the gradient over it.
    history: Vec<(Vec<f64>, Vec<f64>)>,
}

impl Lbfgs {
    const MEMORY: usize = 16;

    pub fn new(target: &mut Target, slope: Slope, frame: Option<Gaussian>, summit: Summit) -> Self {
        let mut ascent = Self { slope, frame, summit, gradient: Vec::new(), history: Vec::new() };
        ascent.gradient = ascent.evaluate(target, &vec![0.0; target.dim()]).1;
        ascent
    }

    fn evaluate(&self, target: &mut Target, step: &[f64]) -> (Summit, Vec<f64>) {
        let (mut point, mut gradient) = (step.to_vec(), vec![0.0; step.len()]);
        match &self.frame {
            Some(frame) => frame.colour(&mut point, &self.summit.point),
            None => point.iter_mut().zip(&self.summit.point).for_each(|(x, origin)| *x += origin),
        }
        let height = (self.slope)(target, &point, &mut gradient).log_posterior();
        self.frame.iter().for_each(|frame| frame.whiten_gradient(&mut gradient));
        (Summit { point, height }, gradient)
    }

    fn direction(&self) -> Vec<f64> {
        let add = |sum: &mut [f64], factor: f64, other: &[f64]| {
            sum.iter_mut().zip(other).for_each(|(x, y)| *x += factor * y)
        };
        let (mut direction, mut alphas) = (self.gradient.clone(), Vec::new());
        for (s, y) in self.history.iter().rev() {
            alphas.push(dot(s, &direction) / dot(s, y));
            add(&mut direction, -alphas[alphas.len() - 1], y);
        }
        if let Some((s, y)) = self.history.last() {
            direction.iter_mut().for_each(|x| *x *= dot(s, y) / dot(y, y));
        }
        for ((s, y), alpha) in self.history.iter().zip(alphas.iter().rev()) {
            let beta = dot(y, &direction) / dot(s, y);
            add(&mut direction, alpha - beta, s);
        }
        direction
    }

    /// Returns whether there is more to gain.
    pub fn step(&mut self, target: &mut Target) -> bool {
        let mut step = self.direction();
        for _ in 0..25 {
            let promised = dot(&step, &self.gradient);
            if !(1e-10..f64::INFINITY).contains(&promised) {
                return false;
            }
            let (summit, gradient) = self.evaluate(target, &step);
            if summit.height > self.summit.height + 1e-4 * promised {
                let fall: Vec<f64> =
                    self.gradient.iter().zip(&gradient).map(|(old, new)| old - new).collect();
                if dot(&step, &fall) > 1e-10 * promised {
                    self.history.drain(..self.history.len().saturating_sub(Self::MEMORY - 1));
                    self.history.push((step, fall));
                }
                (self.summit, self.gradient) = (summit, gradient);
                return true;
            }
            step.iter_mut().for_each(|x| *x *= 0.25);
        }
        false
    }
}

/// The summit in the user's terms, or the reason that the density has no highest point.
pub fn peak(target: &mut Target, summit: &Summit, typical: &[f64]) -> Result<Peak, String> {
    let is_unbounded = |target: &mut Target, from: &[f64], axis: usize, sign: f64| {
        let heights = [7.0, 9.0, 11.0, 13.0].map(|distance| {
            let mut u = from.to_vec();
            u[axis] = sign * distance;
            target.objective(&u).log_posterior()
        });
        let gains = [heights[1] - heights[0], heights[2] - heights[1], heights[3] - heights[2]];
        gains[0] > 1e-3 && gains[1] > 0.95 * gains[0] && gains[2] > 0.95 * gains[1] && heights[3].is_finite()
    };
    for (axis, sign) in (0..target.dim()).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
        // The summit of a finite peak far from the prior's centre looks the same from nearby, so it must have run away too.
        let mut beyond = summit.point.clone();
        beyond[axis] += sign;
        let still_rises = !(target.objective(&beyond).log_posterior() - summit.height).is_sign_negative()
            || !target.objective(&beyond).is_possible();
        if still_rises
            && (is_unbounded(target, &summit.point, axis, sign)
                || is_unbounded(target, typical, axis, sign) && sign * summit.point[axis] > 7.0)
        {
            let name = &target.model.parameter_of(axis).name;
            return Err(format!(
                "The posterior density grows without limit as `{name}` nears an end of its range, so there is no MAP."
            ));
        }
    }
    Ok(Peak {
        log_likelihood: target.objective(&summit.point).log_likelihood,
        values: target.quantities(&summit.point).to_vec(),
    })
}
