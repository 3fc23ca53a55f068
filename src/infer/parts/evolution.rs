//! Differential evolution (Storn and Price 1997), with the scale and crossover drawn afresh for each
//! trial. It needs no gradient, so steps and plateaus do not stop it.

use crate::infer::Site;
use crate::math::Points;
use crate::math::random::{self, Rng};

/// Members that differ in height by less than this have settled.
const TOLERANCE: f64 = 1e-7;

/// The best member after so many generations, the first included, or once all are at one height.
pub async fn evolve(site: &mut Site, mut members: Points, n_generations: usize, rng: &mut Rng) -> Vec<f64> {
    let (mut target, mut heights) = (site.target.clone(), vec![f64::NEG_INFINITY; members.len()]);
    let mut trials = members.clone();
    for generation in 0..n_generations {
        let share = generation as f64 / n_generations as f64;
        let found = site.evaluate(|batch| target.objectives(batch), &trials, share).await;
        for (idx, height) in found.iter().map(|density| density.log_posterior()).enumerate() {
            if height >= heights[idx] {
                members[idx].copy_from_slice(&trials[idx]);
                heights[idx] = height;
            }
        }
        if generation > 0 && heights.iter().all(|height| (height - heights[0]).abs() < TOLERANCE) {
            break;
        }
        breed(&members, &heights, &mut trials, rng);
    }
    members[(0..heights.len()).max_by(|&a, &b| heights[a].total_cmp(&heights[b])).unwrap_or(0)].to_vec()
}

/// A challenger for each member.
#[inline(never)]
fn breed(members: &Points, heights: &[f64], trials: &mut Points, rng: &mut Rng) {
    for (idx, member) in members.iter().enumerate() {
        let [base, rival, a, b] = [(); 4].map(|()| random::index(rng, members.len()));
        let base = if heights[rival] > heights[base] { rival } else { base };
        let (scale, is_whole) = (0.4 + 0.6 * random::uniform(rng), random::uniform(rng) < 0.7);
        let forced = random::index(rng, member.len());
        for (axis, x) in trials[idx].iter_mut().enumerate() {
            let is_mutant = is_whole || axis == forced || random::uniform(rng) <= 0.3;
            *x = if is_mutant {
                members[base][axis] + scale * (members[a][axis] - members[b][axis])
            } else {
                member[axis]
            };
        }
    }
}
