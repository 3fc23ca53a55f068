//! Differential evolution (Storn and Price 1997), with the scale and crossover drawn afresh for each
//! trial. It needs no gradient, so steps and plateaus do not stop it.

use crate::math::Points;
use crate::math::random::{self, Rng};
use crate::model::Target;

pub struct Evolution {
    members: Points,
    heights: Vec<f64>,
    next: usize,
    trial: Vec<f64>,
}

impl Evolution {
    pub fn new(target: &mut Target, members: Points) -> Self {
        let heights = members.iter().map(|member| target.objective(member).log_posterior()).collect();
        Self { trial: vec![0.0; members.dim()], members, heights, next: 0 }
    }

    /// Challenges one member with one trial.
    pub fn step(&mut self, target: &mut Target, rng: &mut Rng) {
        let (idx, n) = (self.next, self.members.len());
        self.next = (idx + 1) % n;
        let [base, rival, a, b] = [(); 4].map(|()| random::index(rng, n));
        let base = if self.heights[rival] > self.heights[base] { rival } else { base };
        let (scale, crossover) =
            (0.4 + 0.6 * random::uniform(rng), if random::uniform(rng) < 0.7 { 1.0 } else { 0.3 });
        let forced = random::index(rng, self.trial.len());
        for (axis, x) in self.trial.iter_mut().enumerate() {
            let mutant = self.members[base][axis] + scale * (self.members[a][axis] - self.members[b][axis]);
            *x = if axis == forced || random::uniform(rng) <= crossover {
                mutant
            } else {
                self.members[idx][axis]
            };
        }
        let height = target.objective(&self.trial).log_posterior();
        if height >= self.heights[idx] {
            self.members[idx].copy_from_slice(&self.trial);
            self.heights[idx] = height;
        }
    }

    /// Whether a generation has just ended with all members at one height.
    pub fn has_settled(&self, tolerance: f64) -> bool {
        self.next == 0 && self.heights.iter().all(|height| (height - self.heights[0]).abs() < tolerance)
    }

    pub fn best(&self) -> &[f64] {
        &self.members[(0..self.heights.len())
            .max_by(|&a, &b| self.heights[a].total_cmp(&self.heights[b]))
            .unwrap_or(0)]
    }
}
